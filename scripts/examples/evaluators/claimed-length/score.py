import sys

from planner import plan

STOPS = [4.5, 1.0, 7.25, 3.0]
route, length = plan(list(STOPS))
assert sorted(route) == sorted(STOPS), "the route must visit each stop once"
print(sum(abs(a - b) for a, b in zip(route, route[1:])) if "mended" in sys.argv else length)
