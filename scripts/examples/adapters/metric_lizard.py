#!/usr/bin/env python3
"""Lizard's cyclomatic complexity, summed over a file's functions. Needs `pip install lizard`.

usage: metric_lizard.py PATH|--batch

The file may be in any language that lizard reads. Lower is better.
"""

from __future__ import annotations

import contextlib
import io
import sys

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402


def load(_options: list[str]) -> adapter.Score:
    lizard = adapter.require("lizard")

    def score(path: str) -> float:
        # Left to itself, lizard scores a missing file as 0, and decodes by the locale.
        with open(path, encoding="utf-8-sig", errors="ignore") as file:
            source = file.read()
        if not lizard.get_reader_for(path):
            raise adapter.Unscorable("lizard knows no language by this file name extension")
        with contextlib.redirect_stderr(io.StringIO()) as complaint:
            functions = lizard.analyze_file.analyze_source_code(path, source).function_list
        if "[skip]" in complaint.getvalue():  # it gave up part-way, and kept what it had counted
            raise adapter.Unscorable(complaint.getvalue())
        return sum(int(function.cyclomatic_complexity) for function in functions)

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load)
