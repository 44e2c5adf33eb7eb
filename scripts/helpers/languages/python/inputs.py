"""Valid but unusual files, and the families of growing files that a metric is timed on."""

from __future__ import annotations

from codecs import BOM_UTF8

from helpers.languages.interface import EdgeInput, Shape
from helpers.languages.python import parsing, samples

_PLAIN = """\
def clamp(value, low, high):
    if value < low:
        return low
    if value > high:
        return high
    return value
"""
_ACCENTED = _PLAIN + '\n\n# déjà vu\nGREETING = "¡Olé, señor!"\n'
_NON_ASCII = """\
def größe(länge, 幅):
    # Площадь, or 面積
    if länge > 幅:
        return "größer → 🙂"
    return "μικρό"
"""
# Characters at which `str.splitlines` ends a line, but Python does not.
_FALSE_LINE_ENDS = 'SEPARATORS = "a\u2028b\x85c"  # one\u2029line\n'

# Each is used only if the running Python takes it.
_MODERN = {
    "an assignment expression": (
        "def head(items):\n    if (n := len(items)) > 1:\n        return n\n    return 0\n"
    ),
    "positional-only and keyword-only parameters": "def mix(a, /, b, *, c=1):\n    return a + b + c\n",
    "f-strings": 'def label(a, width):\n    return f"{a=} {a!r:>{width}} {{a}}"\n',
    "async code": (
        "async def drain(lock, rows):\n    async with lock:\n        async for row in rows:\n"
        "            await row\n    yield [row async for row in rows]\n"
    ),
    "variable annotations": "class Point:\n    x: int\n    y: 'list[int]' = []\n",
    "`nonlocal`, `yield from` and `raise from`": (
        "def outer(n):\n    def inner():\n        nonlocal n\n        n = yield from range(n)\n"
        "        raise ValueError(n) from None\n    return inner\n"
    ),
    "unpacking, `@` and unusual literals": (
        "def spread(a, b):\n    first, *rest = [*a, *b]\n"
        "    return {**a, 1_000: a @ b, 2j: ..., b'x': lambda: first}, *rest\n"
    ),
    "an expression as a decorator": "HOOKS = [staticmethod]\n\n\n@HOOKS[0]\ndef hooked():\n    return 1\n",
    "context managers in parentheses": (
        "def both(a, b):\n    with (\n        a as first,\n        b as second,\n    ):\n"
        "        return first, second\n"
    ),
    "a `match` statement": (
        "def kind(shape):\n    match shape:\n        case [x, *rest] if x:\n            return rest\n"
        "        case {'size': 1 | 2 as size, **more}:\n            return size, more\n"
        "        case complex(real=0) | None:\n            return 0\n"
        "        case _:\n            return None\n"
    ),
    "`except*`": (
        "def run(task):\n    try:\n        task()\n    except* OSError as group:\n        print(group)\n"
    ),
    "a star in a subscript": "def pick(table, keys):\n    return table[*keys]\n",
    "a `type` statement": "type Pair[T] = tuple[T, T]\n",
    "type parameters": (
        "class Box[T: int, *Ts, **P]:\n    def get[U](self, other: U) -> U:\n        return other\n"
    ),
    "quotes nested in an f-string": 'def name(row):\n    return f"{row["name"]} {f"{row["id"]}"}"\n',
    "defaults of type parameters": "def same[T = int](item: T) -> T:\n    return item\n",
    "a template string": 'def greet(name):\n    return t"hello {name}"\n',
    "`except` without parentheses": (
        "def attempt(task):\n    try:\n        task()\n    except KeyError, OSError:\n        print(task)\n"
    ),
}


def _large() -> str:
    """3,000 branches: half in one function, for a maximum, and half in many, for a sum.

    Nothing is assigned: tools that follow values would slow down, and speed is another check's job.
    """
    groups = [range(1500), *(range(first, first + 5) for first in range(1500, 3000, 5))]
    return "\n".join(
        f"def step_{group[0]}(x):\n" + "".join(f"  if x > {n}:\n    yield {n}\n" for n in group)
        for group in groups
    )


def _many_functions(count: int) -> bytes:
    functions = (samples.function(f"step_{n}", samples.branches("value", 1, n)) for n in range(count))
    return "\n\n".join(functions).encode()


def _long_body(count: int) -> bytes:
    steps = (
        f"step_{n} = value + {n}\nif step_{n} > {2 * n + 1}:\n    value -= step_{n}\n" for n in range(count)
    )
    return samples.function("long", "".join(steps)).encode()


def _long_statement(count: int) -> bytes:
    return ("ROWS = [\n" + "".join(f'    ({n}, "row {n}"),\n' for n in range(count)) + "]\n").encode()


def _deep_nesting(depth: int) -> bytes:
    """One space a level and long conditions, so that the indentation adds little to the size."""
    rows = ["def deep(value):"]
    for level in range(1, depth + 1):
        numbers = ", ".join(str(10000 + 30 * level + n) for n in range(30))
        rows.append(f"{' ' * level}if value not in ({numbers}):")
    return "\n".join([*rows, " " * (depth + 1) + "return value", " return 0\n"]).encode()


SHAPES = (
    Shape("many-functions", "functions", _many_functions, 25, 40_000),
    Shape("long-body", "branches", _long_body, 8, 40_000),
    Shape("long-statement", "rows", _long_statement, 32, 140_000),
    # Python allows 100 levels of indentation.
    Shape("deep-nesting", "levels", _deep_nesting, 6, 96),
)


def _extremes() -> dict[str, str]:
    """Far beyond real code, yet within reach of an ordinary recursive visitor."""
    nested = (
        "".join(f"{'    ' * level}if value > {level}:\n" for level in range(90)) + "    " * 90 + "value = 0\n"
    )
    return {
        "blocks nested 90 deep": samples.function("deep", nested),
        "brackets nested 60 deep": "NESTED = " + "[" * 60 + "1" + "]" * 60 + "\n",
        "a sum of 200 terms": samples.function("total", "value = " + " + ".join(["value"] * 200) + "\n"),
        "a line of 70,000 characters": f'WORDS = "{"many words " * 6000}", {list(range(1000))}\n',
    }


def _extending(probe: str, what: str, addition: str) -> EdgeInput:
    return EdgeInput(
        probe, f"a file with {what}", f"{_PLAIN}\n\n{addition}".encode(), extends=_PLAIN.encode()
    )


def edge_inputs() -> list[EdgeInput]:
    inputs = [
        EdgeInput("empty", "an empty file", b""),
        EdgeInput("empty", "a file with only blank lines", b"\n  \n\n"),
        EdgeInput("minimal", "a file with one statement", b"x = 1\n"),
        EdgeInput("minimal", "a file with only `pass`", b"pass\n"),
        EdgeInput("minimal", "a file with one empty function", b"def f():\n    pass\n"),
        EdgeInput("sparse", "a file with only comments", b"# Nothing here yet.\n# Nor here.\n"),
        EdgeInput("sparse", "a file with only a docstring", b'"""Nothing here yet."""\n'),
        EdgeInput("sparse", "a file with no functions", b"import sys\n\nif sys.argv:\n    print(sys.argv)\n"),
        EdgeInput("sparse", "a file with only an empty class", b"class Empty:\n    pass\n"),
        EdgeInput(
            "unterminated", "a file with no final newline", _PLAIN.rstrip().encode(), extends=_PLAIN.encode()
        ),
        EdgeInput("unterminated", "a file that ends in a comment with no newline", f"{_PLAIN}# end".encode()),
        _extending("non-ascii", "non-ASCII names, strings and comments", _NON_ASCII),
        _extending("non-ascii", "Unicode line separators in a string and a comment", _FALSE_LINE_ENDS),
        EdgeInput("large", "a file with 3,000 branches", _large().encode()),
        EdgeInput(
            "bom", "a file with a byte-order mark", BOM_UTF8 + _PLAIN.encode(), same_as=_PLAIN.encode()
        ),
        # The two declarations are equally long, so that only the encoding differs.
        EdgeInput(
            "encoding",
            "a file declared as Latin-1",
            f"# -*- coding: latin-1 -*-\n{_ACCENTED}".encode("latin-1"),
            same_as=f"# --*- coding: utf-8 -*--\n{_ACCENTED}".encode(),
        ),
    ]
    optional = [_extending("modern-syntax", what, code) for what, code in _MODERN.items()]
    # These extend nothing: a bounded score may honestly be zero on them.
    optional += [
        EdgeInput("extremes", f"a file with {what}", code.encode()) for what, code in _extremes().items()
    ]
    return inputs + [edge for edge in optional if parsing.compiles(edge.data)]
