"""What the Python scripts share: flags, UTF-8 output, and exit code 2 for whatever goes wrong."""

from __future__ import annotations

import io
import os
import sys
from types import SimpleNamespace
from typing import Callable, Mapping, NoReturn

from helpers.base import signals
from helpers.base.errors import HarnessError, printable
from helpers.base.run import VERSION
from helpers.commands.usage import listed
from helpers.inputs.settings.flags import split, value_of
from helpers.inputs.settings.table import LISTS, Setting, flag_of, settings_of

_TIMEOUT = settings_of("audit")["metric_timeout"]
TIMEOUT_FLAGS = {
    "timeout": _TIMEOUT._replace(default=None, meaning="the same as --metric-timeout"),
    "metric_timeout": _TIMEOUT._replace(
        default=None, meaning=f"{_TIMEOUT.meaning}; also METRIC_TIMEOUT (default: {_TIMEOUT.default})"
    ),
}


def parse(about: str | None, usage: str, most: int, table: Mapping[str, Setting]) -> SimpleNamespace:
    """The value of each flag in the table, and the `operands`, of which there may be `most`."""
    arguments = sys.argv[1:]
    asked = set(arguments[: (arguments + ["--"]).index("--")])
    if asked & {"-h", "--help"}:
        head = f"usage: {os.path.basename(sys.argv[0])} {usage}"
        print(head, "", (about or "").strip(), "", *listed(table), "  --help, --version", sep="\n")
        sys.exit(0)
    if "--version" in asked:
        print("metric-validation-harness", VERSION)
        sys.exit(0)
    flags, operands = split(arguments, table)
    if operands[most:]:
        raise HarnessError(f"unexpected argument {operands[most]!r}; see --help")
    options = {key: setting.default for key, setting in table.items()}
    for key, texts in flags.items():
        values = [value_of(flag_of(key), text, table[key].reader) for text in texts]
        options[key] = values if key in LISTS else values[-1]
    return SimpleNamespace(**options, operands=operands)


def timeout_of(options: SimpleNamespace) -> float:
    text = os.environ.get("METRIC_TIMEOUT", "").strip() or str(_TIMEOUT.default)
    return float(
        options.timeout or options.metric_timeout or value_of("METRIC_TIMEOUT", text, _TIMEOUT.reader)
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
