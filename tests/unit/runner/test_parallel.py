"""The order in which rows are handed out."""

import unittest

import support  # noqa: F401
from helpers.base.plan import Row
from helpers.runner.parallel import in_parallel


class HandingOut(unittest.TestCase):
    def test_the_longest_chain_may_go_first_and_each_keeps_its_own_order(self):
        chain = [f"b{n}" for n in range(9)]
        names = ["a0", "c0", "c1", *chain]
        rows = [Row(id=name, subject=name[0]) for name in names]
        for longest_first, expected in ((False, names), (True, [*chain[:2], *names[:3], *chain[2:]])):
            done = []
            in_parallel(rows, 1, done.extend, longest_first)
            self.assertEqual([row.id for row in done], expected)
