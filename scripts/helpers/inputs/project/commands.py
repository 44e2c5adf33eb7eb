"""What can be told from the text of a goal's commands."""

from __future__ import annotations

import os
import re
import shlex
from typing import Iterator

from helpers.base.run import SKILL
from helpers.inputs.goal.model import Goal
from helpers.inputs.settings import values

# Words that start another program, with the options and numbers that they take.
_LAUNCHER = re.compile(
    r"(?:python|pypy)[\d.]*|(?:ba|z|da)?sh|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|Rscript|source|\."
    r"|env|exec|command|uv|poetry|pipenv|npx|coverage|run|time|g?timeout|nice|nohup|stdbuf|taskset"
    r"|-[^cem].*|-m|[0-9][0-9.,-]*[smh]?|\w+=.*"
)
_TEST_RUNNER = re.compile(
    r"\b(?:pytest|unittest|jest|vitest|mocha|tox|nox|rspec|prove|bats|(?:-|\b)test)\b(?! +[-\"'$])"
)
_TEST_FILE = re.compile(
    r"(?i)(?:^|/)(?:(?:__)?(?:tests?|specs?)(?:__)?/|(?:test_|conftest\.)[^/]*$)|[._-](?:tests?|spec)\.\w+$|(?:^|/)tests?\.\w+$"
)
_SYNTAX_CHECK = re.compile(r"sh -\w*n\b|node --check\b|php -l\b")
_RECIPES = {"make": "Makefile", "npm": "package.json", "yarn": "package.json", "pnpm": "package.json"}


def _steps(command: str) -> list[list[str]]:
    """The words of each simple command, without redirections."""
    text = re.sub(r"[0-9&]?>>?\s*(?:/dev/null|&[0-9])", "", values.command(command + "\n ")).replace(
        "\\\n", ""
    )
    steps: list[list[str]] = [[]]
    for line in text.split("\n") if '"' not in text and "'" not in text else [text]:
        lexer = shlex.shlex(line + "\n;", posix=True, punctuation_chars=";&|()")
        lexer.whitespace_split = True
        try:
            for word in lexer:
                steps[-1:] = [steps[-1], []] if word and not word.strip(";&|()") else [[*steps[-1], word]]
        except ValueError:
            steps += [line.split(), []]
    return [step for step in steps if step]


def _started(step: list[str]) -> list[str]:
    """A command's words from its program on, without launchers such as `python3` or `env`."""
    launched = (_LAUNCHER.fullmatch(word) or _LAUNCHER.fullmatch(os.path.basename(word)) for word in step)
    return step[next((at for at, match in enumerate(launched) if not match), len(step)) :]


def scripts_of(command: str, folder: str) -> Iterator[str]:
    """The real paths of the files that a command runs: as a script, as a Python module, or as a recipe."""
    for step in _steps(command):
        words = _started(step)
        if step[0] == "cd" and step[1:]:
            folder = os.path.join(folder, step[1])
        elif words[:1] == ["-c"] and words[1:] and step[0].endswith("sh"):
            yield from scripts_of(words[1], folder)
        elif words and not _SYNTAX_CHECK.search(" ".join(step)):
            module = words[0].replace(".", "/")
            homes = ("", "src/") if "-m" in step else ()
            modules = (home + module + end for home in homes for end in (".py", "/__main__.py"))
            paths = (os.path.join(folder, name) for name in (_RECIPES.get(words[0], words[0]), *modules))
            yield from map(os.path.realpath, filter(os.path.isfile, paths))


def runs_tests(command: str) -> bool:
    return _TEST_RUNNER.search(command) is not None


def is_test(name: str) -> bool:
    return _TEST_FILE.search(name) is not None


def _essence(command: str, folder: str) -> list[str]:
    """A command's words without interpreters, or the spelling of its paths."""
    words = [word for step in _steps(command) for word in (*_started(step), *(w for w in step if "=" in w))]
    paths = (os.path.join(folder, word) for word in words)
    return [os.path.realpath(path) if os.path.exists(path) else word for word, path in zip(words, paths)]


def _is_harness(command: str, goal: Goal) -> bool:
    return os.path.realpath(os.path.join(SKILL, "scripts", "evaluate.py")) in scripts_of(command, goal.folder)


def audited(goal: Goal) -> str:
    """The command to audit: the Evaluator, which a loop calls, unless that is only our evaluate.py."""
    return (
        goal.measure
        if goal.measure and (not goal.evaluator or _is_harness(goal.evaluator, goal))
        else goal.evaluator
    )


def repeats_scorer(command: str, goal: Goal) -> bool:
    scorers = [_essence(one, goal.folder) for one in (goal.measure, goal.evaluator) if one]
    return bool(command) and (_essence(command, goal.folder) in scorers or _is_harness(command, goal))
