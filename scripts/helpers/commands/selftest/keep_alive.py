"""Give a Python example a batch mode: `keep_alive.py SCRIPT [ARGUMENT...]`, then a path a line on stdin.

The small examples take far longer to start than to score, and are clearer without a mode of their own.
"""

from __future__ import annotations

import contextlib
import io
import sys


def serve(script: str, *arguments: str) -> None:
    with open(script, "rb") as file:
        code = compile(file.read(), script, "exec")
    for line in sys.stdin:
        sys.argv = [script, *arguments, line[:-1]]
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                exec(code, {"__name__": "__main__"})
            answer = " ".join(printed.getvalue().split())
        except (Exception, SystemExit):
            answer = "no score"  # the runner then asks a fresh process, and reports what that says
        print(answer, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
