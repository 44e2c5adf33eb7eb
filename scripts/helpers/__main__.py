"""Start one helper: `python3 scripts/helpers VERB RUN [ARGUMENT...]`, where RUN is the scratch folder.

A verb's function takes the Run and its arguments, and returns an exit code or None.
"""

from __future__ import annotations

import errno
import gc
import importlib
import os
import sys

VERBS = {
    "settings": "inputs.settings.resolve:save",
    "usage": "commands.usage:show",
    "schedule": "commands.schedule:next_pass",
    "survey": "commands.survey:survey",
    "propose": "search.planner:propose",
    "measure": "runner.batch:measure",
    "score": "commands.score:score",
    "render": "reports.render:render",
}


def main(verb: str, folder: str, *arguments: str) -> int:
    from helpers.base.errors import HarnessError
    from helpers.base.run import PUBLISHED, Run
    from helpers.base.signals import exit_on_signals

    exit_on_signals()
    run = Run(folder)
    # Verbs that belong to one script only are named in full, as `module:function`.
    module, _, function = VERBS.get(verb, verb).partition(":")
    try:
        code: int = getattr(importlib.import_module("helpers." + module), function)(run, *arguments) or 0
        return code + PUBLISHED * run.published
    except HarnessError as error:
        run.fail(str(error))
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "; make room, or set TMPDIR to a folder on another disk" * full
        run.fail(f"{error.filename or folder or verb}: {error.strerror or error}{remedy}")
    except Exception as error:
        import traceback

        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{os.path.basename(place.filename)}:{place.lineno}"
        run.fail(f"a fault in the harness, not in your metric: {error!r} at {where}; please report it")
    return 2


def resident(folder: str) -> int:
    """Run a verb for each line on descriptor 8, and answer with its exit code on 9; see lib/resident.sh."""
    with open(8) as requests, open(9, "w", buffering=1) as answers:
        for request in requests:
            verb, *arguments = request.split()
            print(main(verb, folder, *arguments), file=answers)
    return 0


def restore_locale() -> None:
    """Python may set LC_CTYPE for itself at start-up. The metric must get the user's."""
    original = os.environ.pop("HARNESS_LC_CTYPE", None)
    if original:
        os.environ["LC_CTYPE"] = original
    elif original is not None:
        os.environ.pop("LC_CTYPE", None)


if __name__ == "__main__":
    package = os.path.dirname(os.path.abspath(__file__))
    sys.path[0] = os.path.dirname(package)
    if sys.argv[2]:
        from helpers.base.bytecode import cache_in

        cache_in(os.path.join(sys.argv[2], "bytecode"), package)
    gc.set_threshold(100_000)  # syntax trees and tables are many objects, and hardly any cycles
    restore_locale()
    exit_code = resident(sys.argv[2]) if sys.argv[1] == "resident" else main(*sys.argv[1:])
    gc.freeze()  # or Python would search every object for cycles on its way out
    sys.exit(exit_code)
