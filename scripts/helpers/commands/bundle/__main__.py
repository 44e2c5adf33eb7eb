"""What bundle.sh starts. It has no run, so it reports its errors itself."""

from __future__ import annotations

import os
import sys


def main(verb: str) -> int:
    from helpers.base.errors import HarnessError, printable
    from helpers.base.signals import exit_on_signals
    from helpers.commands.bundle.archives import dist
    from helpers.commands.bundle.install import install, uninstall

    exit_on_signals()
    try:
        print(printable("\n".join({"install": install, "uninstall": uninstall, "dist": dist}[verb]())))
        return 0
    except HarnessError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename or verb}: {error.strerror}; check the path and its permissions"
    print("error:", printable(problem), file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.path[0] = os.path.abspath(os.path.join(os.path.dirname(__file__), "..", "..", ".."))
    sys.exit(main(sys.argv[1]))
