"""The order in which rows are handed out."""

import unittest

import support  # noqa: F401
from helpers.base.plan import Row
from helpers.runner.parallel import in_parallel


class HandingOut(unittest.TestCase):
    def test_the_longest_chain_may_go_first_and_each_keeps_its_own_order(self):
        rows = [Row(id=name, subject=name[0]) for name in ("a1", "b1", "b2", "b3")]
        for longest_first, expected in ((False, "a1 b1 b2 b3"), (True, "b1 b2 a1 b3")):
            done = []
            in_parallel(rows, 1, done.extend, longest_first)
            self.assertEqual(" ".join(row.id for row in done), expected)
