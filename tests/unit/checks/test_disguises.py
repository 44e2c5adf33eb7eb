"""Decisions that are spelled as arithmetic."""

import random
import unittest

import support  # noqa: F401
from helpers.checks.change.disguises import undisguised


class Undisguising(unittest.TestCase):
    def test_a_decision_is_spelled_plainly(self):
        for new, plain, is_python in (
            (b"if (a === 1 | b) go();\n", b"if (a === 1 || b) go();\n", False),
            (b"x = ['a', 'b'][+!!ok];\r\n", b"x = ['a', 'b'][((+!!ok) ? 1 : 0)];\r\n", False),
            (b"ok = (a > 1) & (b < 2)\n", b"ok = (a > 1) and (b < 2)\n", True),
            (b"n = (d > 14) + 2;\n", b"n = (((d > 14)) ? 1 : 0) + 2;\n", False),
            (b"fee += 5 * (kg > 9)\n", b"fee += 5 * (1 if ((kg > 9)) else 0)\n", True),
        ):
            self.assertEqual(undisguised(b"", new, is_python), plain)
            self.assertEqual(undisguised(new, new, is_python), new)

    def test_bits_texts_and_comments_are_left_alone(self):
        for line in (
            b"if (x & 1) y = a | b;",
            b"if a == ' | ': pass  # a | b",
            b"both = a | b",
            b"f(x)[n + 1]",
        ):
            self.assertEqual(undisguised(b"", line, True), line)

    def test_python_means_what_it_meant(self):
        dice = random.Random(0)

        def test(depth):
            simple = f"({dice.choice('ab')} {dice.choice(['<', '==', '>='])} {dice.randint(0, 3)})"
            return f"({test(depth - 1)} {dice.choice('|&')} {test(depth - 1)})" if depth else simple

        for _ in range(200):
            code = dice.choice(["%s", "(7, 9)[%s]", "4 * %s"]) % test(dice.randint(0, 1))
            given = {"a": dice.randint(0, 3), "b": dice.randint(0, 3)}
            self.assertEqual(eval(undisguised(b"", code.encode(), True), given), eval(code, given), code)
