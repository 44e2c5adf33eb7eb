"""The Guard."""

import unittest

from model import predict


class Predict(unittest.TestCase):
    def test_tells_two_distant_groups_apart(self) -> None:
        rows, labels = [[100.0, 1.0], [900.0, 9.0]], ["raw", "ripe"]
        self.assertEqual(predict(rows, labels, [[899.0, 9.0], [101.0, 1.0]]), ["ripe", "raw"])
