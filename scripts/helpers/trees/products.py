"""Tell by a file's name and first bytes whether it is source code, was built, or was installed."""

from __future__ import annotations

import os
from functools import lru_cache

from helpers.trees.walking import CACHES

# Sources that do not run as they stand.
COMPILED = (
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".cu", ".s", ".m", ".rs", ".go", ".zig", ".swift"),
    *(".java", ".kt", ".scala", ".cs", ".hs", ".ml", ".f90", ".pyx", ".ts", ".tsx", ".jsx"),
)
CODE = (*COMPILED, ".py", ".pth", ".js", ".cjs", ".mjs", ".sh", ".bash", ".rb", ".pl", ".php", ".lua", ".r")
NATIVE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # ELF, and Mach-O in its two forms
_BUILT_SUFFIXES = (".o", ".a", ".so", ".dylib", ".rlib", ".node", ".wasm", ".class", ".jar", ".tsbuildinfo")
_BUILD_FOLDERS = {"build", "_build", "dist", "target", "obj"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def looks_built(root: str, name: str) -> bool:
    """Guess whether an untracked file is a build product. No verdict rests on the guess alone."""
    folders = name.split("/")[:-1]
    if set(CACHES).intersection(folders):
        return False
    if name.endswith(_BUILT_SUFFIXES) or _BUILD_FOLDERS.intersection(folders):
        return True
    return first_bytes(os.path.join(root, name)).startswith(NATIVE)


def stem_of(name: str) -> str:
    """The name without folder or suffixes, which a source usually shares with what is built from it."""
    return os.path.basename(name).partition(".")[0]


def first_bytes(path: str) -> bytes:
    """The first four bytes of an executable file, or nothing for any other."""
    if not (os.access(path, os.R_OK | os.X_OK) and os.path.isfile(path)):
        return b""
    with open(path, "rb") as file:
        return file.read(4)


@lru_cache(maxsize=None)
def is_installed(root: str, folder: str) -> bool:
    """Whether this folder is, or lies in, one of installed packages."""
    return bool(folder) and (
        os.path.basename(folder) == "node_modules"
        or is_installed(root, os.path.dirname(folder))
        or any(os.path.exists(os.path.join(root, folder, mark)) for mark in _ENVIRONMENT_MARKS)
    )
