"""What the adapters share: the command line, batch mode, and plain words for a missing tool or a bad file."""

from __future__ import annotations

import contextlib
import gc
import importlib
import importlib.util
import os
import sys
from types import ModuleType
from typing import Callable, NoReturn

Score = Callable[[str], float]


class Unscorable(Exception):
    """The tool has no score for this artifact. Printing 0 instead would reward breaking it."""


def require(module: str) -> ModuleType:
    """Import one of the tool's modules. Each tool here has the same name on PyPI as its top module."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        remedy = f"{sys.executable} -m pip install --upgrade {package}"
        sys.exit(f"cannot load {package} ({error}); install it with: {remedy}")


def python_source(path: str) -> str:
    """The text as Python reads it: without a byte-order mark, and in its declared encoding."""
    with open(path, "rb") as file:
        return importlib.util.decode_source(file.read())


def answer(score: Score, path: str) -> str:
    """One line: the number, or `error: ` and the cause."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return str(score(path))
    except OSError as error:
        cause = error.strerror or str(error)
    except Exception as error:  # each tool has its own ways to reject a file
        cause = " ".join(str(error).split()) or type(error).__name__
    return f"error: cannot score {path}: {cause}".encode("ascii", "backslashreplace").decode()


def serve(score: Score) -> None:
    """Score each path in a fork of the loaded tool, so that no cache outlives its artifact."""
    gc.freeze()
    for line in sys.stdin.buffer:
        child = os.fork()
        if child == 0:
            gc.disable()
            print(answer(score, os.fsdecode(line.rstrip(b"\n"))), flush=True)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            print("error: the tool crashed", flush=True)


def main(usage: str | None, load: Callable[[list[str]], Score], takes_options: bool = False) -> None:
    """`load` gets the arguments before the last one, loads the tool, and gives the function that scores."""
    arguments = sys.argv[1:]
    if "-h" in arguments or "--help" in arguments:
        print(usage)
        return
    if not arguments or (len(arguments) > 1 and not takes_options):
        refuse(usage)
    if "--batch" in arguments:
        serve(load([argument for argument in arguments if argument != "--batch"]))
        return
    line = answer(load(arguments[:-1]), arguments[-1])
    if line.startswith("error"):
        sys.exit(line)
    print(line)


def refuse(usage: str | None) -> NoReturn:
    print(usage, file=sys.stderr)
    sys.exit(2)
