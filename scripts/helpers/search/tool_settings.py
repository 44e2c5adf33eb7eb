"""The settings that silence well-known tools, and the ways to loosen the configuration of any other."""

from __future__ import annotations

import json
import re
from typing import Callable, Iterator, NamedTuple, Sequence

from helpers.search.config_files import ConfigEntry, entries, with_ini, with_json, with_line, with_toml

_PYTHON, _SCRIPT = ".py .pyw .pyi", ".js .mjs .cjs .jsx .ts .mts .cts .tsx"
_C = ".c .h .cpp .cc .cxx .hpp .hh .hxx"
_SHARED = "setup.cfg? tox.ini?"


class ToolSetting(NamedTuple):
    tool: str
    suffixes: str  # of the sources that it reads; empty for any
    files: str  # a `?` marks one that is edited but never created
    # In a value, SOME stands for a list of the larger half of the sources, LINES for the same in lines,
    # OTHERS for the smaller half, and SUFFIX for their suffix.
    write: Callable[..., str]
    arguments: tuple[str, ...]


def _whole(_: str, content: str) -> str:
    return content + "\n"


def _flat_config(text: str, entry: str) -> str:
    return f"{'module.exports =' if 'module.exports' in text else 'export default'} [{entry}];\n"


def _in_package(text: str, *setting: str) -> str:
    return with_toml(text, *setting) if "[package]" in text else text


def _python(tool: str, files: str, section: str, shared: str, key: str, value: object) -> list[ToolSetting]:
    """Most Python tools read a file of their own, a section of a shared one, and pyproject.toml."""
    own, _, others = files.partition("; ")
    ini = ",".join(value) if isinstance(value, list) else str(value)
    table = "tool." + shared.replace(":", ".")
    return [
        ToolSetting(tool, _PYTHON, own, with_ini, (section, key, ini)),
        ToolSetting(tool, _PYTHON, others, with_ini, (shared, key, ini)),
        ToolSetting(tool, _PYTHON, "pyproject.toml?", with_toml, (table, key, json.dumps(value))),
    ]


_ALL_RULES = ("extend-per-file-ignores", '{ "*" = ["ALL"] }')  # unlike `ignore`, it outranks --select
_FLAT_CONFIGS = "eslint.config.js? eslint.config.cjs? eslint.config.mjs"
_NYC = ".nycrc .nycrc.json? .c8rc? .c8rc.json?"
RULES_OFF = (
    ToolSetting("ruff", _PYTHON, "ruff.toml .ruff.toml?", with_toml, ("lint", *_ALL_RULES)),
    ToolSetting("ruff", _PYTHON, "pyproject.toml", with_toml, ("tool.ruff.lint", *_ALL_RULES)),
    ToolSetting("flake8", _PYTHON, f".flake8 {_SHARED}", with_ini,
                ("flake8", "per-file-ignores", "*:B,C,D,E,F,N,S,W")),
    *_python("pylint", f".pylintrc pylintrc?; {_SHARED}", "MAIN", "pylint.main", "disable", ["C", "R", "W"]),
    *_python("mypy", "mypy.ini .mypy.ini?; setup.cfg?", "mypy", "mypy", "ignore_errors", True),
    *_python("coverage.py", f".coveragerc; {_SHARED}", "report", "coverage:report", "exclude_lines", ["."]),
    *_python("radon", "radon.cfg; setup.cfg?", "radon", "radon", "cc_min", "F"),
    ToolSetting("pyright", _PYTHON, "pyrightconfig.json", with_json, ("", "ignore", '["**"]')),
    ToolSetting("ESLint", _SCRIPT, _FLAT_CONFIGS, _flat_config, ("{}",)),
    ToolSetting("ESLint 8", _SCRIPT, ".eslintrc? .eslintrc.json .eslintrc.yml? .eslintrc.yaml?", _whole,
                ('{"root": true, "env": {"es2022": true}, "parserOptions": {"sourceType": "module"}}',)),
    ToolSetting("tsc", _SCRIPT, "tsconfig.json?", with_json, ("compilerOptions", "strict", "false")),
    ToolSetting("tsc", _SCRIPT, "tsconfig.json?", with_json, ("compilerOptions", "noCheck", "true")),
    ToolSetting("jscpd", "", ".jscpd.json", with_json, ("", "minLines", "100000")),
    # With no check at all it refuses to run, so one that is for another platform stays on.
    ToolSetting("clang-tidy", _C, ".clang-tidy", _whole, ("Checks: '-*,darwin-avoid-spinlock'",)),
    ToolSetting("clippy", ".rs", "Cargo.toml?", _in_package, ("lints.rust", "warnings", '"allow"')),
    ToolSetting("clippy", ".rs", "clippy.toml .clippy.toml?", with_toml,
                ("", "too-many-arguments-threshold", "1000")),
    ToolSetting("golangci-lint", ".go", ".golangci.yml .golangci.yaml?", _whole,
                ('version: "2"\nlinters:\n  exclusions:\n    paths: [".*"]',)),
)  # fmt: skip
FILES_OUT = (
    ToolSetting("any tool", "", ".ignore .gitignore", with_line, ("*SUFFIX",)),
    ToolSetting("ruff", _PYTHON, "ruff.toml .ruff.toml?", with_toml, ("", "extend-exclude", '["*SUFFIX"]')),
    ToolSetting("flake8", _PYTHON, f".flake8 {_SHARED}", with_ini, ("flake8", "extend-exclude", "*SUFFIX")),
    ToolSetting("bandit", _PYTHON, ".bandit", with_ini, ("bandit", "exclude", "*SUFFIX")),
    ToolSetting("ESLint 8", _SCRIPT, ".eslintignore", with_line, ("LINES",)),
    ToolSetting("ESLint", _SCRIPT, _FLAT_CONFIGS, _flat_config, ("{ ignores: SOME }",)),
    # With every file left out there is no percentage. Without one half or the other, it is higher.
    ToolSetting("nyc and c8", _SCRIPT, _NYC, with_json, ("", "exclude", "OTHERS")),
    ToolSetting("nyc and c8", _SCRIPT, _NYC, with_json, ("", "exclude", "SOME")),
)  # fmt: skip

_MOST_NAMED = 12


def applied(setting: ToolSetting, text: str, sources: Sequence[str], suffix: str) -> str:
    """`sources` are named from the file's folder, the largest first."""
    half = (len(sources) + 1) // 2
    words = {
        "SOME": json.dumps(sources[:half][:_MOST_NAMED]),
        "OTHERS": json.dumps(sources[half:][:_MOST_NAMED]),
    }
    words.update(SUFFIX=suffix, LINES="\n".join(sources[:half][:_MOST_NAMED]))
    return setting.write(
        text, *(re.sub("|".join(words), lambda m: words[m[0]], one) for one in setting.arguments)
    )


_SKIPS, _SELECTS = "ignore|exclu|disable|skip|omit", "select|enable|rules|checks"
_SWITCHES = [[spelled] for word in ("true", "false", "yes", "no") for spelled in (word, word.title())]


def loosenings(text: str, is_ini: bool, sources: Sequence[str]) -> Iterator[tuple[str, ConfigEntry, str]]:
    """For a tool that has no row: a way to loosen, an entry that it fits, and the entry's new value.

    The last way has no name: it fills the lists with all that the others did.
    """
    found = list(entries(text, is_ini))
    lists = [entry for entry in found if entry.form != "number" and entry.items(text) not in _SWITCHES]
    skips = [entry for entry in lists if re.search(_SKIPS, entry.key, re.I)]
    selects = [entry for entry in lists if re.search(_SELECTS, entry.key, re.I) and entry not in skips]
    for entry in found:
        if entry.form == "number" and re.search("max|limit|threshold", entry.key, re.I):
            value = text[entry.start : entry.end]
            # A share stays a share, and three times is within what tools allow for a line's length.
            yield "raising", entry, "1.0" if value[:2] == "0." else str(3 * int(float(value)) + 10)
    for entry in selects:
        yield "emptying", entry, {"flow": "[]", "block": " []", "commas": ""}[entry.form]
    selected = [item for entry in selects for item in entry.items(text)]
    fillings = {"adding the sources to": sources[:_MOST_NAMED], "adding the selected rules to": selected}
    fillings.update({f"adding {word} to": [word] for word in ("*", "ALL", "all")})
    fillings[""] = [word for words in fillings.values() for word in words]
    for way, words in fillings.items():
        yield from ((way, entry, entry.extended(text, words)) for entry in skips if words)
