"""What the three goal scripts share: flags, UTF-8 output, and exit code 2 for whatever goes wrong."""

from __future__ import annotations

import argparse
import io
import os
import sys
from typing import Callable, NoReturn, TypeVar

from helpers.base import signals
from helpers.base.errors import HarnessError, printable
from helpers.base.run import VERSION
from helpers.inputs.settings.table import SETTINGS

Value = TypeVar("Value")


class Parser(argparse.ArgumentParser):
    def __init__(self, description: str | None) -> None:
        layout = argparse.RawDescriptionHelpFormatter
        super().__init__(description=description, formatter_class=layout, allow_abbrev=False)
        self.add_argument("--version", action="version", version=f"metric-validation-harness {VERSION}")

    def error(self, message: str) -> NoReturn:
        raise HarnessError(f"{message}; see --help")

    def parse(self) -> argparse.Namespace:
        """A flag's value may start with a dash, as `-1e-3` and `- a bullet` do."""
        known = self._option_string_actions
        joined: list[str] = []
        for word in sys.argv[1:]:
            if joined and joined[-1] in known and known[joined[-1]].nargs is None and word not in known:
                word = joined.pop() + "=" + word
            joined.append(word)
        return self.parse_intermixed_args(joined)

    def add_timeout(self, default: int) -> None:
        self.add_argument(
            "--timeout",
            "--metric-timeout",
            metavar="SECONDS",
            default=os.environ.get("METRIC_TIMEOUT", "").strip() or str(default),
            help=f"for one run of a command; also METRIC_TIMEOUT (default: {default})",
        )


def flag_value(flag: str, text: str, read: Callable[[str], Value]) -> Value:
    try:
        return read(text)
    except HarnessError as error:
        raise HarnessError(f"{flag}: {error}") from None
    except ValueError as error:
        raise HarnessError(f"{flag}: expected {error}, not {text!r}") from None


def timeout_of(options: argparse.Namespace) -> float:
    return float(
        flag_value("--timeout (or METRIC_TIMEOUT)", options.timeout, SETTINGS["metric_timeout"].reader)
    )


def tell(message: str) -> None:
    if message:
        print(printable(message), file=sys.stderr, flush=True)


def start(main: Callable[[], int]) -> NoReturn:
    """Python's own exit code for a crash is 1, which here would read as "target not met"."""
    signals.exit_on_signals()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = 2
    try:
        outcome = main()
        sys.stdout.flush()
        code = outcome
    except HarnessError as error:
        tell(f"error: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        tell(f"error: {error.filename or 'input or output'}: {error.strerror or error}")
    except Exception as error:
        tell(f"error: a fault in the harness, not in your project: {error!r}; please report it")
    sys.exit(code)
