"""The settings' part of --help, and --version."""

from __future__ import annotations

import signal
from typing import Iterator, Mapping

from helpers.base.run import VERSION, Run
from helpers.inputs.settings.table import METRICS, PROJECTS, Setting, command_of, flag_of, settings_of


def listed(table: Mapping[str, Setting]) -> Iterator[str]:
    for key, (_, default, meaning, *_) in table.items():
        shown = ",".join(map(str, default)) if isinstance(default, list) else default
        unset = default is False or shown in (None, "")
        yield f"  {flag_of(key):26}{meaning}{'' if unset else f' (default: {shown})'}"


def show(_run: Run, topic: str, script: str = "") -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly under `| head`
    if topic == "version":
        print("metric-validation-harness", VERSION)
        return
    command = command_of(script)
    applying = {key: one for key, one in settings_of(command).items() if command in one.commands}
    for variable, title in (
        (False, "Each of these is a flag and a key of config.json. It overrides the goal file's field:"),
        (
            True,
            "Settings. Each is a flag, an UPPER_CASE variable and a key of config.json; the first wins:",
        ),
    ):
        group = {key: one for key, one in applying.items() if one.variable == variable}
        if group:
            print("", title, *listed(group), sep="\n")
    print(f"\n  {'--config':26}another config file; also HARNESS_CONFIG")
    if script in ("verify.sh", "compare.sh") or command in PROJECTS:
        parts = "checks" if command in METRICS else "probes or families"
        print(f"  {'--only, --skip':26}the {parts} to run or to leave out, with commas between them")
    print("\nExit codes: 0 no FAIL, 1 a FAIL, 2 could not do the job.")
