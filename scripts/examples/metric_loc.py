#!/usr/bin/env python3
"""Count the non-blank lines of a file, or of every file in a folder. This is the default baseline.

usage: metric_loc.py PATH
"""

from __future__ import annotations

import os
import sys


def count_lines(data: bytes) -> int:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    elif data.startswith(b"\xef\xbb\xbf"):
        data = data[3:]
    return sum(1 for line in data.splitlines() if line.strip())


def score(path: str) -> int:
    if os.path.isdir(path):
        return sum(score(os.path.join(folder, name)) for folder, _, names in os.walk(path) for name in names)
    with open(path, "rb") as file:
        return count_lines(file.read())


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        print(__doc__)
        sys.exit(0 if len(sys.argv) == 2 else 2)
    try:
        print(score(sys.argv[1]))
    except OSError as error:
        sys.exit(f"cannot read {error.filename}: {error.strerror}")
