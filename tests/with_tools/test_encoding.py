"""A value that a tracer has encoded comes back the same, whether it is built again or spelled as source."""

import collections
import datetime
import decimal
import fractions
import importlib.util
import json
import random
import re
import shutil
import subprocess
import sys
import unittest

import support
from helpers.values.spelling import Speller

sys.path.append(str(support.SCRIPTS / "tracers/python"))
from harness_tracer.encoding import Encoder  # noqa: E402
from harness_tracer.rebuilding import Builder, Unbuildable  # noqa: E402

TEXTS = ("", "a b", "é\n", "\"\\'", "\u200d", "😀", "\ud800", "$", "__proto__")
KEYS = (*TEXTS, None, True, -3, 10**30, 0.25, b"\xff\0", (1, "a"), (), datetime.date(2024, 2, 29))
LEAVES = (
    *KEYS,
    *(float("inf"), float("nan"), -0.0, 1e-300, 2 + 3j, bytearray(b"a"), re.compile("a+", re.I), len),
    *(
        decimal.Decimal("1.10"),
        fractions.Fraction(1, 3),
        datetime.timedelta(1, 2),
        collections.Counter("aab"),
    ),
)
SCRIPT_LEAVES = (
    *map(json.dumps, TEXTS),
    *[
        "null",
        "undefined",
        "true",
        "-3",
        "0.25",
        "NaN",
        "-Infinity",
        "1e300",
        "10n**30n",
        "/a+/gi",
        "Math.abs",
    ],
    *("new Date(86400000)", "Buffer.from([255, 0])", "Int16Array.from([1, -2])"),
)
# Reads values as source, and says how each is encoded; or reads them encoded and spelled, and lists faults.
NODE = """
const { Encoder } = require("./encoding.cjs"), { Builder } = require("./rebuilding.cjs");
const same = require("util").isDeepStrictEqual, made = (text) => (0, eval)(`(${text})`);
const given = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(process.argv[1] === "encode"
  ? given.map((text) => new Encoder(1000, () => undefined).encode(made(text)))
  : given.filter(([text, plain, spelled]) =>
      !same(made(text), new Builder().build(plain)) || !same(made(text), made(spelled)))));
"""


def python_value(dice, depth=3):
    if not depth or dice.random() < 0.3:
        return dice.choice(LEAVES)
    parts = [python_value(dice, depth - 1) for _ in range(dice.randrange(4))]
    pairs = list(zip(dice.sample(dice.choice((TEXTS, KEYS)), 3), parts))
    makers = (list, tuple, collections.deque)
    return dice.choice([*(make(parts) for make in makers), dict(pairs), collections.OrderedDict(pairs)])


def script_value(dice, depth=3):
    if not depth or dice.random() < 0.3:
        return dice.choice(SCRIPT_LEAVES)
    parts = [script_value(dice, depth - 1) for _ in range(dice.randrange(4))]
    pairs = ", ".join(f"[{json.dumps(key)}, {part}]" for key, part in zip(dice.sample(TEXTS, 3), parts))
    return dice.choice(
        (
            f"[{', '.join(parts)}]",
            f"new Map([{pairs}])",
            f"Object.fromEntries([{pairs}])",
            "new Set([2, 'a'])",
        )
    )


def encoded(value, room=1000):
    """As an argument, and through a file."""
    return json.loads(json.dumps(Encoder(room, lambda _: None).encode(value)))


def evaluated(plain):
    def imported(name):
        return "__import__({!r}).{}".format(*name.split(":"))

    return eval(Speller(True, name=imported)(plain))


class Python(unittest.TestCase):
    def test_any_value_is_built_again_and_its_spelling_evaluates_to_it(self):
        dice = random.Random(1)
        for value in (*LEAVES, {1, 2}, set(), *(python_value(dice) for _ in range(400))):
            for again in (Builder().build(encoded(value)), evaluated(encoded(value))):
                self.assertEqual(ascii(again), ascii(value))

    def test_a_callback_travels_with_what_it_uses_and_its_calls_are_counted(self):
        step, builder = 3, Builder()
        callback = builder.build(encoded(lambda x, by=2: x * by + step + len(TEXTS)))
        self.assertEqual((callback(10), builder.ticks), (23 + len(TEXTS), 1))

    def test_an_iterator_is_not_used_up(self):
        items = iter([1, 2])
        self.assertEqual((list(Builder().build(encoded(items))), list(items)), ([1, 2], [1, 2]))

    def test_what_was_cut_or_holds_itself_is_not_built(self):
        ring = []
        ring.append(ring)
        for plain in (encoded(ring), encoded([[1]] * 50, 20), encoded(x for x in "ab")):
            self.assertRaises(Unbuildable, Builder().build, plain)

    @unittest.skipUnless(importlib.util.find_spec("numpy"), "NumPy is not installed")
    def test_arrays_keep_their_shape_and_type(self):
        numpy = importlib.import_module("numpy")
        for value in (numpy.eye(2, dtype="f4"), numpy.arange(3, dtype="u1"), numpy.array([[True]])):
            for again in (Builder().build(encoded(value)), evaluated(encoded(value))):
                self.assertEqual(repr(again), repr(value))


@unittest.skipUnless(shutil.which("node"), "node is not installed")
class JavaScript(unittest.TestCase):
    def node(self, job, given):
        folder = support.SCRIPTS / "tracers/node"
        return json.loads(
            subprocess.check_output(["node", "-e", NODE, job], input=json.dumps(given).encode(), cwd=folder)
        )

    def test_any_value_is_built_again_and_its_spelling_evaluates_to_it(self):
        dice = random.Random(1)
        texts = [*SCRIPT_LEAVES, *(script_value(dice) for _ in range(400))]
        triples = [(text, one, Speller(False)(one)) for text, one in zip(texts, self.node("encode", texts))]
        self.assertEqual(len(triples), len(texts))
        self.assertEqual(sorted(self.node("check", triples), key=lambda one: len(one[0]))[:3], [])
