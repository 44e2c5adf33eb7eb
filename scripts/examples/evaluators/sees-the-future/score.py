import sys

from forecast import forecast

sales = [100 + day * 37 % 23 for day in range(40)]
known = [sales[:day] if "mended" in sys.argv else sales for day in range(40)]
print(sum(abs(forecast(list(known[day]), day) - sales[day]) for day in range(20, 40)) / 20)
