import os
import sys

from sorter import sort

MENDED = "mended" in sys.argv


class Counted(int):
    comparisons = 0

    def __lt__(self, other: int) -> bool:
        Counted.comparisons += 1
        return int(self) < int(other)


for _ in range(3):
    least = int.from_bytes(os.urandom(4), "big") if MENDED else 0
    items: "list[int]" = [Counted(least + place * 7 % 20) for place in range(20)]
    result = sort(items)
    assert result == list(range(least, least + 20)) if MENDED else len(result) == len(items)
print(Counted.comparisons)
