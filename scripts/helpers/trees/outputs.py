"""The places outside a project to which its tools are told to write. Each copy gets empty ones instead."""

from __future__ import annotations

import os
import re
from typing import Iterable, Iterator, Mapping

from helpers.base.textfiles import read_bytes
from helpers.trees.walking import is_within

# Where a copy keeps them. Tools that count or search a project's files are least likely to look there.
IN_GIT = ".git/build-output"
# Caches that are keyed by content, such as GOCACHE and CCACHE_DIR, cannot mix up two copies, and stay.
VARIABLES = (
    *("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "CARGO_LLVM_COV_TARGET_DIR"),
    *("BUILD_DIR", "BUILDDIR", "BUILD_PATH", "OUT_DIR", "OUTDIR", "OBJ_DIR", "OBJDIR", "DESTDIR"),
    *("MAKEOBJDIR", "MAKEOBJDIRPREFIX", "KBUILD_OUTPUT", "DUNE_BUILD_DIR", "ZIG_LOCAL_CACHE_DIR"),
    *("MIX_BUILD_PATH", "MIX_BUILD_ROOT", "SWIFTPM_BUILD_DIR", "TORCH_EXTENSIONS_DIR", "NUMBA_CACHE_DIR"),
    *("CYTHON_CACHE_DIR", "MYPY_CACHE_DIR", "RUFF_CACHE_DIR", "PYLINTHOME", "TOX_WORK_DIR", "COVERAGE_FILE"),
    *("GOCOVERDIR", "GCOV_PREFIX", "NODE_V8_COVERAGE", "NODE_COMPILE_CACHE", "BABEL_CACHE_PATH"),
)
# Tools that may read their output folder from a file above the project or in the home folder. Each row has
# the variable that overrides the setting, the files' names, the variable that moves the tool's home, and the
# setting.
_CONFIGURED = (("CARGO_TARGET_DIR", (".cargo/config.toml", ".cargo/config"), "CARGO_HOME", "target-dir"),)
_NAMES = "|".join((*VARIABLES, *(setting for *_, setting in _CONFIGURED))).encode()
_ASSIGNED = re.compile(rb"\b(?:%s)(?: *[:?]?= *| +)[\"']?((?:~|\$HOME|\$\{HOME\})?/[\w./+@-]+)" % _NAMES)


def assigned_in(text: bytes) -> list[str]:
    """The output folders that a command or a script assigns, as they are written there."""
    return [os.fsdecode(path).rstrip("/") for path in _ASSIGNED.findall(text)]


def variables_for(root: str, env: Mapping[str, str]) -> dict[str, str]:
    """The output variables that are set, and those that would override a setting outside the project."""
    found = {name: env[name] for name in VARIABLES if os.path.isabs(env.get(name, ""))}
    for variable, names, home, setting in _CONFIGURED:
        if not any(variable.split("_")[0] == name.split("_")[0] for name in found):
            moved = [os.path.join(env[home], os.path.basename(name)) for name in names if home in env]
            usual = [os.path.expanduser(f"~/{name}") for name in names]
            files = [*(os.path.join(up, name) for up in _above(root) for name in names), *(moved or usual)]
            found.update(zip([variable], _set_in(files, setting)))
    return found


def _above(folder: str) -> Iterator[str]:
    while folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        yield folder


def _set_in(files: Iterable[str], setting: str) -> Iterator[str]:
    for path in filter(os.path.isfile, files):
        yield from map(
            os.fsdecode, re.findall(rb"(?m)^\s*%s *= *[\"'](/[^\"']+)" % setting.encode(), read_bytes(path))
        )


def stand_ins(places: Iterable[str], snapshot: str, kept: Iterable[str]) -> dict[str, str]:
    """Map each output folder to its name in a copy.

    One that overlaps a `kept` folder holds more than output, so it is left alone, as are /tmp and home.
    """
    home = IN_GIT if os.path.isdir(os.path.join(snapshot, ".git")) else ".build-output"
    kept, names = list(kept), {}
    for place in places:
        real = os.path.realpath(os.path.expandvars(os.path.expanduser(place)))
        overlaps = any(is_within(real, one) or is_within(one, real) for one in kept)
        if not overlaps and real not in map(os.path.realpath, ("/tmp", os.path.expanduser("~"))):
            names[place] = home + real
    return names
