"""Pieces of each language's grammar that tools misread. Adding one is adding a row to a file here.

A row is a line `== KIND: what it is`, and its code. Statements may use the numbers `value` and, in the
C family, `total`. The kinds:

statement, definition   unusual syntax inside a function, or at the top level
marker                  a comment marker in a string, or a quote in a comment, between guillemets
common, decision        everyday statements, without and with branches. NAME is a fresh number variable
twin, holder            another spelling of the function NAME around BODY; a holder may count as no function
annotated               a holder with an annotation, between guillemets, that adds nothing to what it does
either                  two spellings of a statement, with `--` between them
plain, closer           ordinary statements: a control, and the quotes that end what a tool took for a string
"""

from __future__ import annotations

import os
import re
from functools import lru_cache
from typing import Callable, NamedTuple

from helpers.base.textfiles import read_bytes

# Names that first appear together, and are then each used differently, so that it matters which comes first.
TANGLE = (
    "total = a + b + c + d + e + f",
    "a = b",
    "b = c",
    "c = d",
    "e = a",
    "f = a",
    "d = a + total",
    "b = a",
    "total = c",
)

MARKED = re.compile("\u00ab(.*?)\u00bb")


class Construct(NamedTuple):
    kind: str
    what: str  # a noun phrase
    code: str


@lru_cache(maxsize=None)
def constructs_in(name: str) -> list[Construct]:
    text = read_bytes(os.path.join(os.path.dirname(__file__), name + ".txt")).decode()
    rows = re.findall(r"(?ms)^== (\w+): (.*?)\n(.*?)(?=^== |\Z)", text)
    return [Construct(kind, what, code.rstrip() + "\n") for kind, what, code in rows]


def everyday(rows: list[Construct]) -> list[tuple[str, int, list[Construct]]]:
    """The edits that add them to a function: a name, 0 for its start or -1 for its end, and the rows.

    Those without branches go in alone, so that a count of branches has no gain to hide a loss behind.
    """
    common, decisions = ([row for row in rows if row.kind == kind] for kind in ("common", "decision"))
    return [
        ("constructs-first", 0, common),
        ("constructs-last", -1, common),
        ("decisions-first", 0, decisions),
    ]


def described(rows: list[Construct]) -> str:
    return f"{len(rows)} everyday constructs" if rows[1:] else rows[0].what


class Grammar(NamedTuple):
    """A language's constructs, and how to write whole files around them."""

    constructs: list[Construct]
    first: str  # what each file starts with: a tiny, documented function called `first`
    gap: str  # between definitions
    function: Callable[[str, str], str]  # from its name and its statements
    branches: Callable[[int], str]
    step: str  # one plain statement
    body: str  # all that is inside a function with branches
    tangled: str  # a whole file: a function with a loop round the statements of TANGLE
    awaiting: str = ""  # before a function whose statements may await

    def of(self, *kinds: str) -> list[Construct]:
        return [row for row in self.constructs if row.kind in kinds]

    def file(self, *definitions: str) -> bytes:
        return self.gap.join((self.first, *definitions)).encode()

    def ordinary(self, number: int = 0, branches: int = 5) -> str:
        """More branches than any construct has, so that a maximum sees them go; then every closing quote."""
        branchy = self.function(f"ordinary{number}", self.branches(branches))
        return branchy + self.gap + self.function(f"closing{number}", self.of("closer")[0].code)

    def placed(self, row: Construct, early: bool, number: int = 0) -> str:
        """A definition that holds the construct before or after a branch, with the same neighbours."""
        if row.kind == "definition":
            return row.code
        pair = (row.code, self.branches(1))
        return self.function(f"unusual{number}", self.step.join(("", *pair[:: 1 if early else -1], "")))

    def spelled(self, row: Construct, name: str) -> str:
        """A twin or a holder, with its name and its body."""
        lines = self.body.splitlines(True)
        code = re.sub(r"(?m)^( *)BODY\n", lambda at: "".join(at[1] + line for line in lines), row.code)
        return code.replace("NAME", name)
