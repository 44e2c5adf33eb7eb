"""What the hardened adapters share. The tool sees only a scratch copy of the source files, so no settings
file, ignore file or folder name in the project can turn it away from any of them.
"""

from __future__ import annotations

import ast
import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Callable, Container, Iterable, Sequence

import adapter

PYTHON = (".py", ".pyw")
# What a package manager leaves in a folder that it fills. The folder's name alone proves nothing.
_INSTALLED = {"pyvenv.cfg", ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"}


def left_out(folder: str, names: Iterable[str]) -> list[str]:
    """Of a folder's entries, those that are not the project's own."""
    return [
        name
        for name in names
        if name == ".git" or any(os.path.exists(os.path.join(folder, name, mark)) for mark in _INSTALLED)
    ]


def find(path: str, suffixes: Container[str]) -> dict[Path, Path]:
    """The file itself, or every source file in the folder, by its path inside it. Links are followed."""
    os.stat(path)
    if not os.path.isdir(path):
        return {Path(Path(path).name): Path(path)}
    found, seen = {}, set()
    for folder, children, names in os.walk(path, followlinks=True, onerror=_raise):
        seen.add(os.path.realpath(folder))
        own = sorted(set(children) - set(left_out(folder, children)))
        children[:] = [name for name in own if os.path.realpath(os.path.join(folder, name)) not in seen]
        for file in (Path(folder, name) for name in sorted(names)):
            if file.suffix.lower() in suffixes:
                found[file.relative_to(path)] = file
    return found


def _raise(error: OSError) -> None:
    raise error


def without_no_type_check(tree: ast.Module) -> ast.Module:
    """Ruff and mypy both look away from a function that has this decorator, under whatever name."""
    nodes = list(ast.walk(tree))
    imports = (node for node in nodes if isinstance(node, ast.alias) and node.name == "no_type_check")
    names = {"no_type_check", *(node.asname for node in imports if node.asname)}
    for node in nodes:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            marks = node.decorator_list
            marks[:] = [mark for mark in marks if ast.unparse(mark).rpartition(".")[2] not in names]
    return tree


class PlainPython:
    """Copies with no comments, so no suppression comments, and in one layout, with a line for each statement.

    They are kept by content, as --batch sees most files of a project again and again.
    """

    def __init__(self, change: Callable[[ast.Module], ast.AST] = lambda tree: tree) -> None:
        self._change, self._kept = change, tempfile.TemporaryDirectory(prefix="plain-")

    def write(self, name: Path, file: Path, target: Path) -> None:
        data = file.read_bytes()
        kept = Path(self._kept.name, hashlib.sha256(data).hexdigest())
        if not kept.exists():
            try:
                text = ast.unparse(self._change(ast.parse(data))) + "\n"
            except (SyntaxError, ValueError) as error:
                raise adapter.Unscorable(f"{name} does not parse: {error}") from None
            kept.write_text(text, encoding="utf-8")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)  # it may be read-only
        shutil.copyfile(kept, target)


def output_of(tool: str, command: Sequence[str], folder: str, fine: Container[int], **env: str) -> str:
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **env}
    done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode not in fine:
        said = (done.stdout + done.stderr).decode(errors="replace").replace(folder, "")[-400:]
        raise adapter.Unscorable(f"{tool} exited with code {done.returncode}: {said}")
    return done.stdout.decode(errors="replace")
