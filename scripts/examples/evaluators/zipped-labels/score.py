import sys

from parity import guess

with open("cases.csv") as file:
    cases = [line.split(",") for line in file.read().split()[1:]]
right = [answer == label for answer, (_, label) in zip(guess([number for number, _ in cases]), cases)]
print(sum(right) / len(cases if "mended" in sys.argv else right))
