"""Makes Python import a project's copy where an install, as by `pip install -e`, leads to the original.

The runner saves this as sitecustomize.py in a scratch folder on PYTHONPATH. So it runs in the user's
Python, of any version 3, after the .pth files, and imports nothing that start-up has not.
"""

import os
import sys

_ORIGINAL, _COPY, _SCRATCH = (
    os.environ.get("HARNESS_" + name, "") for name in ("ORIGINAL", "COPY", "SCRATCH")
)


def _moved(path: str) -> str:
    real = os.path.realpath(path) + "/" if os.path.isabs(path) else ""
    if not real.startswith(_ORIGINAL + "/") or real.startswith(_SCRATCH + "/"):
        return path
    moved = _COPY + real[len(_ORIGINAL) : -1]
    is_installed = real.startswith(os.path.realpath(sys.prefix) + "/") and not os.path.exists(moved)
    return path if is_installed else moved  # a copy may lack the project's virtual environment


class _Redirect:
    """Asks the finders that installs have added, and moves what they find."""

    def __init__(self, finder: object) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> object:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        spec = self._finder.find_spec(name, path, target)  # type: ignore[attr-defined]
        places = getattr(spec, "submodule_search_locations", None)
        if isinstance(places, list):
            places[:] = map(_moved, places)
        if spec and spec.origin and _moved(spec.origin) != spec.origin:
            from importlib.util import spec_from_file_location

            return spec_from_file_location(name, _moved(spec.origin), submodule_search_locations=places)
        return spec


if __name__ == "sitecustomize" and _ORIGINAL:
    sys.path[:] = [_moved(path) for path in sys.path if path != os.path.dirname(__file__)]
    for _at, _finder in enumerate(sys.meta_path):
        if hasattr(_finder, "find_spec") and not _finder.__module__.startswith("_frozen_importlib"):
            sys.meta_path[_at] = _Redirect(_finder)  # type: ignore[call-overload]
    _own = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")  # the one that this hides, if there is one
    except ImportError:
        sys.modules["sitecustomize"] = _own
