"""Keep the helpers' bytecode in the run's scratch folder.

The bundle is read-only, so it has no __pycache__, and compiling would be a third of each helper's time.
sys.pycache_prefix is no way out: it would hide the standard library's own bytecode too.
The selftest and the tests, which start many runs, give them one scratch folder in HARNESS_BYTECODE.
"""

from __future__ import annotations

import marshal
import os
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType


def cache_in(folder: str, package: str) -> None:
    shared = os.environ.get("HARNESS_BYTECODE")
    if shared:  # each Python and each copy of the bundle gets its own folder
        folder = os.path.join(shared, sys.implementation.cache_tag, package.lstrip(os.sep))

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType | None:
            path = os.path.join(folder, fullname + ".code")
            code: CodeType | None
            try:
                with open(path, "rb") as file:
                    code = marshal.loads(file.read())
            except (OSError, EOFError, ValueError):  # not there yet, or another process is writing it
                code = super().get_code(fullname)
                try:
                    os.makedirs(folder, exist_ok=True)
                    with open(path, "wb") as file:
                        file.write(marshal.dumps(code))
                except OSError:  # if the disk is full, a later stage will say so
                    pass
            return code

    def finder(path: str) -> FileFinder:
        if not (path + os.sep).startswith(package + os.sep):
            raise ImportError(path)
        return FileFinder(path, (Loader, [".py"]))

    sys.path_hooks.insert(0, finder)
    sys.path_importer_cache.pop(package, None)
