#!/usr/bin/env python3
"""Pylint's rating of a Python file, from 0 to 10. Needs `pip install pylint`.

usage: metric_pylint.py [PYLINT_OPTION...] PATH|--batch

Higher is better. A file with no statements, which pylint does not rate, gets 10.
No settings are read from the working directory; to use yours, pass --rcfile=/full/path.
"""

from __future__ import annotations

import ast
import os
import sys

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402


def load(options: list[str]) -> adapter.Score:
    lint, reporters = adapter.require("pylint.lint"), adapter.require("pylint.reporters")
    if not any(option.startswith("--rcfile") for option in options):
        options = [f"--rcfile={os.devnull}", *options]
    # A run on an empty file does all the slow setting up, and caches no module that an artifact could be.
    arguments = [*options, "--persistent=n", "--jobs=1", "--reports=n", "--score=y", os.devnull]
    linter = lint.Run(arguments, reporter=reporters.CollectingReporter(), exit=False).linter

    def score(path: str) -> float:
        module = ast.parse(adapter.python_source(path))
        if len(module.body) == (0 if ast.get_docstring(module) is None else 1):
            return 10.0
        linter.check([os.path.abspath(path)])
        rating = linter.generate_reports()
        if rating is None or linter.stats.fatal:
            messages = [message.msg for message in linter.reporter.messages if message.C in "EF"]
            raise adapter.Unscorable("pylint gave no rating: " + (messages or ["it skipped the file"])[-1])
        return float(rating)

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load, takes_options=True)
