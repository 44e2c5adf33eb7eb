#!/usr/bin/env python3
"""Ruff's count of likely bugs in a Python file or folder, hardened for a loop. Needs `pip install ruff`.

usage: metric_ruff.py [RUFF_OPTION...] PATH|--batch

Lower is better. The rules are F, B, E71, E72 and PLE, less two that a name or an `if` evades (B007, F811);
--select=RULES replaces them. Comments, layout, file names, and the project's settings and ignore files change
nothing, so the rules about them (such as E501, Q, COM and I) are not counted, and are refused if selected by
name. A file that does not parse is an error.

Only a guard can stop: deleting code, hiding it in a string or in a file that is not named .py, a star import
that covers undefined names, and moving code into a virtual environment.
"""

from __future__ import annotations

import importlib.util
import json
import re
import shutil
import sys
import sysconfig
import tempfile
import tokenize
from pathlib import Path

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402
import sources  # noqa: E402

_PINNED = (
    *(
        "--isolated",
        "--no-cache",
        "--no-fix",
        "--ignore-noqa",
        "--no-respect-gitignore",
        "--output-format=json",
    ),
    "--config=lint.dummy-variable-rgx='^$'",  # or else a leading underscore would excuse an unused variable
)

# These would judge the plain copy's layout, comments and file names, which are not the user's.
_UNSEEN = re.compile(
    r"(?:E[1235]|W[1235]|Q|COM|I|ISC|ERA|TD|FIX|CPY|EXE|INP)\d*|E70[123]|N999|D(?:20[1-4]|211|300|301)|PGH00[34]"
    r"|RUF(?:003|10\d)"
)


# The plain copy escapes these characters, which would hide them from the rules PLE2502 to PLE2515.
_INVISIBLE = "\b\x1a\x1b\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def _with_invisible(original: Path, copy: Path) -> None:
    """Append a line of each string of the original that holds such characters, with nothing but them."""
    with open(original, "rb") as file:
        tokens = [
            token.string for token in tokenize.tokenize(file.readline) if token.type != tokenize.COMMENT
        ]
    held = ("".join(filter(_INVISIBLE.__contains__, line)) for token in tokens for line in token.split("\n"))
    with open(copy, "a", encoding="utf-8") as plain:
        plain.writelines(f'"{characters}"\n' for characters in held if characters)


def _counts(finding: dict[str, str], files: list[tuple[Path, Path]]) -> bool:
    """A package's `__all__` may name its submodules, which ruff cannot see from a renamed copy."""
    file = files[int(Path(finding["filename"]).stem[1:])][1]
    if finding["code"] == "F822" and file.name == "__init__.py":
        name = finding["message"].split("`")[1]
        return not (name.isidentifier() and any(file.with_name(name + end).exists() for end in ("", ".py")))
    return not _UNSEEN.fullmatch(finding["code"])


def load(options: list[str]) -> adapter.Score:
    for rules in re.findall(r"--(?:extend-)?select[= ](\S+)", " ".join(options)):
        for rule in filter(_UNSEEN.fullmatch, rules.split(",")):
            sys.exit(
                f"{rule} is about layout, comments or file names, which this adapter drops; run ruff itself"
            )
    beside = importlib.util.find_spec("ruff") and shutil.which("ruff", path=sysconfig.get_path("scripts"))
    ruff = beside or shutil.which("ruff")
    if not ruff:
        sys.exit(f"ruff is not on PATH; install it with: {sys.executable} -m pip install --upgrade ruff")
    if not any(option.startswith("--select") for option in options):
        options = ["--select=F,B,E71,E72,PLE", "--ignore=B007,F811", *options]
    if not any(option.startswith("--target-version") for option in options):
        options = ["--target-version=py{}{}".format(*sys.version_info), *options]
    command = [str(Path(ruff).absolute()), "check", *_PINNED, *options, "."]
    plain = sources.PlainPython(sources.without_no_type_check)

    def score(path: str) -> float:
        files = list(sources.find(path, sources.PYTHON).items())
        with tempfile.TemporaryDirectory(prefix="ruff-") as scratch:
            for number, (name, file) in enumerate(files):
                plain.write(name, file, Path(scratch, f"m{number}.py"))
                _with_invisible(file, Path(scratch, f"m{number}.py"))
            found = json.loads(sources.output_of("ruff", command, scratch, (0, 1)))
        for finding in found:
            if finding["code"] in (None, "invalid-syntax"):
                name = files[int(Path(finding["filename"]).stem[1:])][0]
                raise adapter.Unscorable(f"{name} does not parse: {finding['message']}")
        return sum(_counts(finding, files) for finding in found)

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
