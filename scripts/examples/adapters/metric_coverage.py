#!/usr/bin/env python3
"""The statements that a project's tests never run, hardened for a loop. Needs `pip install coverage pytest`.

usage: metric_coverage.py [-m MODULE ARGUMENT...] PATH|--batch

Lower is better: it is a count, since padding raises a percentage. It runs the tests, in a copy of the folder,
with pytest or else as in `-m unittest discover -s tests`. A lone file is run as its own test module.
What a test runs in another Python process counts as run, from coverage.py 7.10 on.
Every .py file counts, tests and files that nothing imports among them. Comments (so `pragma: no cover`),
layout and coverage.py's settings change nothing. A failing test, or a file that does not parse, is an error.
So waive the probe `redefinitions`, whose edit replaces a function and breaks the tests.

Only a guard can stop: tests that assert nothing, deleting code, folding statements into expressions, hiding
code in a file that is not named .py, and tests that write to coverage.py's data.
"""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402
import sources  # noqa: E402

# Coverage.py is imported before the project is on the path, so that a file of the project cannot pose as it.
_START = """import sys
here = sys.path.pop(0)
from coverage.cmdline import main
sys.path.insert(0, here)
sys.exit(main())"""
_NO_TESTS = 5  # the exit code of pytest, and of unittest from Python 3.12


def load(options: list[str]) -> adapter.Score:
    coverage = adapter.require("coverage")
    if not options:
        adapter.require("pytest")
    elif options[0] != "-m" or not options[1:]:
        adapter.refuse(__doc__)
    plain = sources.PlainPython()

    def score(path: str) -> float:
        files, lone = sources.find(path, sources.PYTHON), not os.path.isdir(path)
        with tempfile.TemporaryDirectory(prefix="coverage-") as scratch:
            root, data = Path(scratch, "copy").resolve(), os.path.join(scratch, "data")
            if not lone:
                shutil.copytree(path, root, ignore=sources.left_out, ignore_dangling_symlinks=True)
            copies = [root / ("test_module.py" if lone else name) for name in files]
            for copy, (name, file) in zip(copies, files.items()):
                plain.write(name, file, copy)
            settings = Path(scratch, "settings")
            settings.write_text(
                f"[run]\ndata_file = {data}\ninclude = {root}/*\npatch = subprocess\n", encoding="utf-8"
            )
            command = [
                sys.executable,
                "-c",
                _START,
                "run",
                f"--rcfile={settings}",
                *(options or ["-m", "pytest", "-q"]),
            ]
            paths = os.pathsep.join([str(root / "src"), *filter(None, [os.environ.get("PYTHONPATH")])])
            sources.output_of(
                "the tests", command, str(root), (0, _NO_TESTS), PYTHONPATH=paths, COVERAGE_FILE=data
            )
            measured = coverage.Coverage(data_file=data, config_file=False)
            measured.clear_exclude()
            measured.load()
            measured.combine([scratch])  # each process has written a file of its own
            return sum(len(measured.analysis2(str(copy))[3]) for copy in copies)

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
