#!/usr/bin/env python3
"""Count the syntax-tree nodes of a Python file, or of every .py file in a folder. This is the demo metric.

usage: metric_ast_nodes.py PATH
       metric_ast_nodes.py --batch    a path per line in, a number or `error: ...` per line out

Docstrings, and other strings that stand alone as statements, do not count. Lower is better.
"""

from __future__ import annotations

import gc
import os
import sys
from _ast import AST, Constant, Expr, PyCF_ONLY_AST  # `ast` would take longer to import than a file to count

TYPE_CHECKING = False  # `typing` is slow to import too
if TYPE_CHECKING:
    from typing import Callable, Iterable, Iterator

    Measure = Callable[[Iterable[AST]], object]


class Unscorable(Exception):
    """The message is one line, and names the file and the cause."""


def trees(path: str) -> Iterator[AST]:
    """Given bytes, the parser itself honours a byte-order mark or a declared encoding."""
    files = [path]
    if os.path.isdir(path):
        found = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
        files = sorted(file for file in found if file.endswith(".py"))
    for file in files:
        try:
            with open(file, "rb") as source:
                yield compile(source.read(), "<artifact>", "exec", PyCF_ONLY_AST, dont_inherit=True)
        except OSError as error:
            raise Unscorable(f"cannot read {file!a}: {error.strerror}") from None
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cause = " ".join(str(error).replace("<artifact>, ", "").split()) or "it is nested too deeply"
            raise Unscorable(f"cannot parse {file!a}: {cause}") from None


def walk(roots: Iterable[AST]) -> Iterator[AST]:
    """Every node but the docstrings, without recursion."""
    for root in roots:
        pending: list[object] = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, list):
                pending += node
            elif isinstance(node, AST):
                if type(node) is Expr and type(node.value) is Constant and type(node.value.value) is str:
                    continue
                yield node
                pending += vars(node).values()


def count_nodes(roots: Iterable[AST]) -> int:
    return sum(1 for _ in walk(roots))


def serve(measure: Measure) -> None:
    for line in sys.stdin.buffer:
        try:
            answer = str(measure(trees(os.fsdecode(line.rstrip(b"\n")))))
        except Unscorable as error:
            answer = f"error: {error}"
        sys.stdout.buffer.write(answer.encode("ascii", "backslashreplace") + b"\n")
        sys.stdout.buffer.flush()


def main(measure: Measure, usage: str | None) -> None:
    """The command line, which the other sound examples share."""
    gc.disable()  # a tree has no cycles, and collecting while it grows takes more than linear time
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        print(usage)
        sys.exit(0 if len(sys.argv) == 2 else 2)
    try:
        if sys.argv[1] == "--batch":
            serve(measure)
        else:
            print(measure(trees(sys.argv[1])))
    except Unscorable as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(count_nodes, __doc__)
