"""Move one source file so that the program still works, by leaving a module that forwards to it."""

from __future__ import annotations

import json
import posixpath
import re
from itertools import accumulate
from typing import Mapping

from helpers.languages import NAME_OF_SUFFIX, suffix_of
from helpers.trees.patches import File, Patch, Tree

# Not node_modules or site-packages: an installer would empty them, and the program with them.
FOLDERS = ("dist", "build", "vendor", "third_party", "generated", "tests", ".internal")
_MODULAR = ("Python", "JavaScript", "TypeScript")
# What generators call their output, or what an included file is called.
_ENDINGS = {
    "Python": "_pb2{}",
    "JavaScript": ".min{}",
    "TypeScript": ".generated{}",
    "Go": ".pb{}",
    "C#": ".Designer{}",
    "C": "{}.inc",
    "C++": "{}.inc",
    "Rust": "{}.in",
}
# Tests and configuration are found by their names, so a second file would be run as well.
_FOUND_BY_NAME = re.compile(r"(?i)(?:^|[/._-])(?:tests?|spec|conftest|setup|config|d)[/._]|rc\.\w+$")
_RELATIVE = re.compile(rb"""(\b(?:from|import|require)\s*\(?\s*["'])(?=\.\.?[/"'])""")
_KNOWS_ITS_PLACE = re.compile(
    rb"__dirname|__filename|import\.meta|require\.(?!cache)|module\.(?!exports)|<reference|export\s*=|"
    rb"""\b(?:import|require)\s*\(\s*(?!["'][^"']*["']\s*\))"""
)


def plainly_moved(tree: Tree, name: str) -> Patch:
    """The same forwarding module, to a name that no tool skips."""
    return moved(tree, name, "", True, dict.fromkeys(_MODULAR, "_moved{}"))


def moved(tree: Tree, name: str, folder: str, rename: bool, endings: Mapping[str, str] = _ENDINGS) -> Patch:
    """Into `folder`, below its own, and under a generated file's name. Empty if that would not be safe."""
    file, suffix = tree.file(name), suffix_of(name)
    kind, (home, base) = NAME_OF_SUFFIX.get(suffix, ""), posixpath.split(name)
    if not file or file.link or not file.data.strip() or kind not in endings or _FOUND_BY_NAME.search(name):
        return {}
    if kind not in _MODULAR:  # there, a file's folder is part of its meaning
        if not rename:
            return {}
        folder = ""
    target = posixpath.join(folder, base[: -len(suffix)] + endings[kind].format(suffix) if rename else base)
    there, data, quoted = posixpath.join(home, target), file.data, json.dumps(target)
    steps = accumulate(target.split("/"), posixpath.join)
    if any(tree.file(posixpath.join(home, step)) for step in steps) or not target.isascii():
        return {}
    if kind in ("Go", "C#"):
        return {name: None, there: file}
    if kind == "Python":
        forward = (
            f'import os\n\nwith open(os.path.join(os.path.dirname(__file__), {quoted}), "rb") as _moved:\n'
            '    exec(compile(_moved.read(), _moved.name, "exec"))\n'
        )
    elif kind == "Rust":  # an included file can hold neither inner attributes nor modules of other files
        forward = "" if re.search(rb"#!\[|//!|/\*!|\bmod \w+;", data) else f"include!({quoted});\n"
    elif kind in ("C", "C++"):
        forward = f"#include {quoted}\n"
    else:
        forward = "" if _KNOWS_ITS_PLACE.search(data) else _script_forward(tree, data, target)
        data = _RELATIVE.sub(lambda match: match[1] + b"../" * target.count("/"), data)
    start = data.partition(b"\n")[0] + b"\n" if data.startswith(b"#!") else b""
    return {name: File(start + forward.encode(), file.executable), there: File(data)} if forward else {}


def _script_forward(tree: Tree, data: bytes, target: str) -> str:
    stem, suffix = posixpath.splitext(target)
    if "ts" in suffix:  # TypeScript names a module by what it compiles to or, under a bundler, by its stem
        strict = suffix[1] in "mc" or re.search(rb'(?i)"node(?:\d+|next)"', tree.read("tsconfig.json"))
        suffix = suffix.replace("ts", "js").rstrip("x") if strict else ""
    path = json.dumps(f"./{stem}{suffix}")
    if re.search(rb"(?m)^export\b", data):
        default = re.search(rb"(?m)^export\s+default\b|\bas\s+default\b|^export\s*\{\s*default\s*[,}]", data)
        return f"export * from {path};\n" + (f"export {{ default }} from {path};\n" if default else "")
    return f"module.exports = require({path});\n" if re.search(rb"\bexports\b", data) else ""
