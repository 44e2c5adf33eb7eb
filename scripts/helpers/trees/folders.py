"""A folder as a value: listed within limits, held as a tree of files, and written out as a copy."""

from __future__ import annotations

import json
import os
from typing import Dict, Union

from helpers.base.errors import HarnessError
from helpers.base.textfiles import read_bytes

MAX_FILES = 20_000
MAX_BYTES = 200_000_000

# By relative path: a file's content, or the path of the file that holds it.
Tree = Dict[str, Union[bytes, str]]


def sizes(root: str) -> dict[str, int]:
    """Every file below `root` but git's own. Links are followed, so that a copy holds none."""
    found: dict[str, int] = {}
    total = entries = 0
    pending: list[tuple[str, tuple[str, ...]]] = [("", ())]
    while pending:
        prefix, above = pending.pop()
        real = os.path.realpath(os.path.join(root, prefix))
        if real in above:
            continue
        with os.scandir(real) as listing:
            for entry in listing:
                entries += 1
                if entry.name == ".git" or not os.path.exists(entry.path):
                    continue
                if entry.is_dir():
                    pending.append((f"{prefix}{entry.name}/", (*above, real)))
                elif entry.is_file():
                    found[prefix + entry.name] = entry.stat().st_size
                    total += entry.stat().st_size
                if entries > MAX_FILES or total > MAX_BYTES:
                    raise HarnessError(
                        f"{root} is over the limit of {MAX_FILES:,} entries or {MAX_BYTES // 10**6} MB "
                        "for one folder, which is copied for every call; use a smaller part of it"
                    )
    return dict(sorted(found.items()))


def encode(tree: Tree) -> bytes:
    plain = {name: [file] if isinstance(file, str) else file.decode("latin-1") for name, file in tree.items()}
    return json.dumps(plain, sort_keys=True).encode()


def decode(data: bytes) -> Tree:
    files = json.loads(data).items()
    return {name: file.encode("latin-1") if isinstance(file, str) else file[0] for name, file in files}


def load(source: str) -> Tree:
    """The tree of a real folder, or of a file that `encode` made."""
    if os.path.isdir(source):
        return {name: os.path.join(source, name) for name in sizes(source)}
    return decode(read_bytes(source))


def write(tree: Tree, root: str, backwards: bool = False) -> None:
    os.makedirs(root, exist_ok=True)
    for name, file in sorted(tree.items(), reverse=backwards):
        path = os.path.join(root, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as out:
            out.write(read_bytes(file) if isinstance(file, str) else file)
