"""The Measure: how many comparisons it takes to sort a fixed shuffle."""

from sorter import sort


class Counted(int):
    comparisons = 0

    def __lt__(self, other: int) -> bool:
        Counted.comparisons += 1
        return int(self) < int(other)


sort([Counted(number * 73 % 200) for number in range(200)])
print(Counted.comparisons)
