"""Read config.json into the text of each setting, as if it had been typed as a flag."""

from __future__ import annotations

import json
from typing import Any

from helpers.base.errors import HarnessError, suggestion
from helpers.base.textfiles import read_text
from helpers.inputs.settings.table import LISTS, SETTINGS


def read_config(path: str) -> dict[str, str]:
    def without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        seen: dict[str, Any] = {}
        for key, value in pairs:
            if seen.setdefault(key, value) != value and not key.startswith("_"):
                raise HarnessError(f"{path}: {key} is set twice, to different values; keep one")
        return seen

    text = read_text(path, limit_mb=1)
    try:
        config = json.loads(
            text, object_pairs_hook=without_conflicts, parse_float=str, parse_int=str, parse_constant=str
        )
    except json.JSONDecodeError as error:
        raise HarnessError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            'Use double quotes and no trailing comma; for a comment, use a key that starts with "_"'
        ) from None
    except RecursionError:
        raise HarnessError(f"{path} is nested too deeply; settings are one flat object") from None
    if not isinstance(config, dict):
        raise HarnessError(f'{path} must hold one object, such as {{"metric_cmd": "..."}}')
    return {key: _as_text(path, key, value) for key, value in config.items() if not key.startswith("_")}


def _as_text(path: str, key: str, value: object) -> str:
    if key not in SETTINGS:
        hint = suggestion(key, SETTINGS) or "; --help lists the settings"
        raise HarnessError(f"{path}: unknown key {key!r}{hint}")
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return value
    if key in LISTS and isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ",".join(value)
    raise HarnessError(f"{key} (from {path}): expected a single value, not a list or an object")
