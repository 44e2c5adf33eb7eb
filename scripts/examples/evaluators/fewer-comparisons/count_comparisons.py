"""The Measure: how many comparisons it takes to sort a fixed shuffle. The values are new on each run."""

import random

from sorter import sort


class Counted(int):
    comparisons = 0

    def __lt__(self, other: int) -> bool:
        Counted.comparisons += 1
        return int(self) < int(other)


values = sorted(random.sample(range(10**6), 200))
result = sort([Counted(values[place * 73 % 200]) for place in range(200)])
assert list(map(int, result)) == values, "the items came out in the wrong order"
print(Counted.comparisons)
