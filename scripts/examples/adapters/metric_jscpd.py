#!/usr/bin/env python3
"""Jscpd's percentage of duplicated lines in a folder. Needs `npm install --global jscpd`.

usage: metric_jscpd.py FOLDER|--batch

Lower is better. Validate it with corpus_unit=dir.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402


def load(_options: list[str]) -> adapter.Score:
    found = shutil.which("jscpd")
    if not found:
        sys.exit("jscpd is not on PATH; install it with: npm install --global jscpd")
    jscpd = os.path.abspath(found)

    def score(path: str) -> float:
        os.stat(path)
        # Jscpd writes its JSON to a file, and reads settings from the working directory.
        with tempfile.TemporaryDirectory(prefix="jscpd-") as scratch:
            command = [jscpd, "--silent", "--reporters", "json", "--output", scratch, os.path.abspath(path)]
            done = subprocess.run(command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True)
            report = os.path.join(scratch, "jscpd-report.json")
            if done.returncode or not os.path.exists(report):
                said = done.stderr.decode(errors="replace")[-300:]
                raise adapter.Unscorable(f"jscpd failed, with exit code {done.returncode}: {said}")
            with open(report, "rb") as file:
                return float(json.load(file)["statistics"]["total"]["percentage"])

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load)
