"""Code that a change hands to `exec` or `eval` as a fixed string, written out where a tool can read it."""

from __future__ import annotations

import ast
import json
import re
import textwrap
from typing import Iterator

from helpers.languages.python.parsing import parse

_PASSES_IT_ON = ("exec", "compile", "dedent")
_EVAL = re.compile(rb"""(?m)^[ \t]*(?:eval|\(0, *eval\))\(\s*("(?:\\.|[^"\\\n])*"|`[^`\\$]*`)\s*\);?""")


def python_written_out(old: bytes, new: bytes) -> bytes:
    tree = parse(new) if b"exec" in new else None
    if not tree:
        return new
    before = parse(old)
    known = {code for _, code, _ in _executed(before)} if before else set()
    lines = new.splitlines(True)
    edits: dict[ast.stmt, str] = {}
    for node, code, holder in _executed(tree):
        if code not in known:
            edits[node] = code
            if holder:
                edits[holder] = ""
    for node in sorted(edits, key=lambda node: -node.lineno):
        indent = lines[node.lineno - 1][: node.col_offset].decode("latin-1")
        if indent.strip():  # it shares its line with another statement
            return new
        code = textwrap.indent(textwrap.dedent(edits[node]).strip("\n"), indent)
        lines[node.lineno - 1 : node.end_lineno] = [code.encode("utf-8", "replace") + b"\n" * bool(code)]
    written = b"".join(lines)
    return written if parse(written) else new


def _executed(tree: ast.Module) -> Iterator[tuple[ast.stmt, str, ast.stmt | None]]:
    """Each `exec` statement, its code, and the assignment that holds the code if there is one."""
    names = {getattr(one.targets[0], "id", ""): one for one in tree.body if isinstance(one, ast.Assign)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and _runs_in_place(node.value):
            value = node.value
            while isinstance(value, ast.Call) and value.args and _called(value) in _PASSES_IT_ON:
                value = value.args[0]
            holder = names.get(value.id) if isinstance(value, ast.Name) else None
            value = holder.value if holder else value
            if isinstance(value, ast.Constant) and isinstance(value.value, str):
                yield node, value.value, holder


def _runs_in_place(node: ast.expr) -> bool:
    """Code that is run in a namespace of its own could not stand there as code."""
    spaces = node.args[1:] if isinstance(node, ast.Call) else []
    return _called(node) == "exec" and all(_called(one) in ("globals", "locals", "vars") for one in spaces)


def _called(node: ast.expr) -> str:
    called = node.func if isinstance(node, ast.Call) else None
    return str(getattr(called, "id", getattr(called, "attr", "")))


def script_written_out(old: bytes, new: bytes) -> bytes:
    def code(found: re.Match[bytes]) -> bytes:
        try:
            text = found[1][1:-1] if found[1][:1] == b"`" else json.loads(found[1]).encode()
        except ValueError:  # an escape that JavaScript has and JSON lacks
            return found[0]
        return found[0] if found[1] in old else text

    return _EVAL.sub(code, new)
