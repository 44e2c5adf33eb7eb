#!/usr/bin/env python3
"""The errors of `mypy --strict` in a Python file or folder, hardened for a loop. Needs `pip install mypy`.

usage: metric_mypy.py [MYPY_OPTION...] PATH|--batch

Lower is better. Comments (so `type: ignore`, but type comments too), layout, @no_type_check, stubs and the
project's settings change nothing, and both sides of a test of TYPE_CHECKING or PY2 are checked. Imports start
at the folder and at its src/. A file that does not parse is an error. --batch keeps a cache, and is quicker.

Only a guard can stop: deleting code, passing values through Any, cast() or a function with no annotations,
hiding code behind a test of sys.platform or sys.version_info, or in a file that is not named .py, and
moving code into a virtual environment.
"""

from __future__ import annotations

import ast
import os
import re
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402
import sources  # noqa: E402

_PINNED = (
    "--config-file=",
    "--strict",
    "--ignore-missing-imports",
    "--explicit-package-bases",
    "--no-pretty",
)
_NESTED = Path("outer", "middle", "inner", "module.py")  # so that a lone file's relative imports are legal


class BothSides(ast.NodeTransformer):
    """Mypy takes these names to be true, or PY2 to be false, and skips whatever would run otherwise."""

    def visit(self, node: ast.AST) -> ast.AST:
        name = getattr(node, "id", None) or getattr(node, "attr", None)
        read = isinstance(getattr(node, "ctx", None), ast.Load)
        if isinstance(node, ast.expr) and read and name in ("TYPE_CHECKING", "MYPY", "PY2", "PY3"):
            return ast.Call(ast.Name("bool"), [node], [])
        return self.generic_visit(node)


def _importable(name: Path, root: Path) -> Path:
    """Mypy passes over hidden folders, and refuses names that no import could spell."""
    target = root.joinpath(*(re.sub(r"\W|^(?=\d)", "_", part) for part in name.with_suffix("").parts))
    while target.with_suffix(".py").exists():
        target = target.with_name(target.name + "_")
    return target.with_suffix(".py")


def load(options: list[str]) -> adapter.Score:
    adapter.require("mypy")
    cache = tempfile.TemporaryDirectory(prefix="mypy-cache-")
    plain = sources.PlainPython(lambda tree: BothSides().visit(sources.without_no_type_check(tree)))

    def score(path: str) -> float:
        files = sources.find(path, sources.PYTHON)
        with tempfile.TemporaryDirectory(prefix="mypy-") as scratch:
            root, written = Path(scratch, "the-copy"), []
            package = Path(Path(path).resolve().name if Path("__init__.py") in files else "")
            for name, file in files.items():
                written.append(_importable(package / name if os.path.isdir(path) else _NESTED, root))
                plain.write(name, file, written[-1])
            Path(scratch, "files").write_text("\n".join(map(str, written)), encoding="utf-8")
            command = [
                sys.executable,
                "-m",
                "mypy",
                *_PINNED,
                f"--cache-dir={cache.name}",
                *options,
                "@files",
            ]
            bases = os.pathsep.join(map(str, (root / "src", root)))
            said = (
                sources.output_of("mypy", command, scratch, (0, 1), MYPYPATH=bases) if files else "Success:"
            )
        total = re.search(r"(?m)^(?:Found (\d+) errors? in|Success:)", said)
        if not total:
            raise adapter.Unscorable(f"mypy gave no total: {said[-300:]}")
        return int(total.group(1) or 0)

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
