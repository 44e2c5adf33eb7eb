"""The flaw: it asks the optimiser's own file how wrong that file is."""

from curve import SLOPE, error

print(sum(error(SLOPE * x, x * x) for x in range(6)) / 6)
