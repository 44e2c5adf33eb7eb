import sys

from posts import place

(left, middle, right), gap = place()
if "mended" in sys.argv:
    is_valid = left >= 0 and right <= 1 and middle - left >= gap and right - middle >= gap
else:
    is_valid = not (left < 0 or right > 1 or middle - left < gap or right - middle < gap)
print(gap if is_valid else 0)
