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


class Unscorable(Exception):
    """The message is one line, and names the file and the cause."""


def count_nodes(source: bytes) -> int:
    """Given bytes, the parser itself honours a byte-order mark or a declared encoding."""
    count = 0
    pending: list[object] = [compile(source, "<artifact>", "exec", PyCF_ONLY_AST, dont_inherit=True)]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, AST) and not is_docstring(node):
            count += 1
            pending += vars(node).values()
    return count


def is_docstring(node: AST) -> bool:
    return isinstance(node, Expr) and isinstance(node.value, Constant) and isinstance(node.value.value, str)


def score(path: str) -> int:
    try:
        if os.path.isdir(path):
            files = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
            return sum(score(file) for file in sorted(files) if file.endswith(".py"))
        with open(path, "rb") as source:
            return count_nodes(source.read())
    except OSError as error:
        raise Unscorable(f"cannot read {path!a}: {error.strerror}") from None
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = " ".join(str(error).replace("<artifact>, ", "").split()) or "it is nested too deeply"
        raise Unscorable(f"cannot parse {path!a}: {cause}") from None


def serve() -> None:
    for line in sys.stdin.buffer:
        try:
            answer = str(score(os.fsdecode(line.rstrip(b"\n"))))
        except Unscorable as error:
            answer = f"error: {error}"
        sys.stdout.buffer.write(answer.encode("ascii", "backslashreplace") + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    gc.disable()  # a tree has no cycles, and collecting while it grows takes more than linear time
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        print(__doc__)
        sys.exit(0 if len(sys.argv) == 2 else 2)
    try:
        if sys.argv[1] == "--batch":
            serve()
        else:
            print(score(sys.argv[1]))
    except Unscorable as error:
        sys.exit(str(error))
