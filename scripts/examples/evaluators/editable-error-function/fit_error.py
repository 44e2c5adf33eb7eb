"""The flaw: it asks the optimiser's own file how wrong that file is."""

from curve import error, predict

print(sum(error(predict(x), x * x) for x in range(6)) / 6)
