"""The settings' part of --help, and --version."""

from __future__ import annotations

import signal

from helpers.base.run import VERSION, Run
from helpers.inputs.settings.table import SETTINGS, flag_of


def show(_run: Run, topic: str) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly under `| head`
    if topic == "version":
        print("metric-validation-harness", VERSION)
        return
    print(
        "\nSettings. Each is a flag, an UPPER_CASE variable and a key of config.json, in that order of rank:"
    )
    for key, setting in SETTINGS.items():
        default = setting.default
        shown = ",".join(map(str, default)) if isinstance(default, list) else default
        unset = default is None or default is False or default == []
        print(f"  {flag_of(key):26}{setting.meaning}{'' if unset else f' (default: {shown})'}")
    print(f"  {'--config':26}another config file; also HARNESS_CONFIG")
    print("\nExit codes: 0 no FAIL, 1 a FAIL, 2 could not do the job.")
