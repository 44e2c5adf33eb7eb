"""The Guard. Like most tests, it tries only a few inputs."""

import unittest

from lists import common


class Common(unittest.TestCase):
    def test_keeps_what_is_wanted(self) -> None:
        self.assertEqual(common([1, 2, 3], [2, 3, 4]), [2, 3])

    def test_nothing_in_common(self) -> None:
        self.assertEqual(common([1], [2]), [])
