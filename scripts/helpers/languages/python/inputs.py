"""Valid but unusual files, and the families of growing files that a metric is timed on."""

from __future__ import annotations

from codecs import BOM_UTF8
from functools import lru_cache

from helpers.languages.constructs import TANGLE, Construct, Grammar, constructs_in
from helpers.languages.interface import EdgeInput, InputShape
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
    InputShape("many-functions", "functions", _many_functions, 25, 40_000),
    InputShape("long-body", "branches", _long_body, 8, 40_000),
    InputShape("long-statement", "rows", _long_statement, 32, 140_000),
    # Python allows 100 levels of indentation.
    InputShape("deep-nesting", "levels", _deep_nesting, 6, 96),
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
    # These are not compared with a smaller file, because a bounded score may honestly be zero on them.
    optional = [
        EdgeInput("extremes", f"a file with {what}", code.encode()) for what, code in _extremes().items()
    ]
    return inputs + [edge for edge in optional if parsing.compiles(edge.data)]


def _is_known(row: Construct) -> bool:
    """Whether the running Python can compile the construct."""
    code = row.code.replace("--\n", "").replace("\u00ab", "").replace("\u00bb", "")
    return parsing.compiles(("async " + samples.function("any", code)).encode())


@lru_cache(maxsize=None)
def grammar() -> Grammar:
    return Grammar(
        list(filter(_is_known, constructs_in("python"))),
        first=samples.function("first", '"""Hand back the value as it came, whatever it may be."""\n'),
        gap="\n\n",
        function=samples.function,
        branches=lambda count: samples.branches("value", count),
        step="value += 1\n",
        body=samples.branches("value", 3) + "return value\n",
        tangled="def tangled(value):\n    while value:\n" + "".join(f"        {step}\n" for step in TANGLE),
        awaiting="async ",
    )
