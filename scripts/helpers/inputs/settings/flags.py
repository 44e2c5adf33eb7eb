"""The one reader of a command line, for the bash scripts and the Python ones alike."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from helpers.base.errors import HarnessError, clipped, suggestion
from helpers.inputs.settings import values as read
from helpers.inputs.settings.table import Setting, flag_of


def split(arguments: Sequence[str], table: Mapping[str, Setting]) -> tuple[dict[str, list[str]], list[str]]:
    """The texts given for each key, and the operands. A value may start with a dash, as -1e-3 does."""
    known = {flag_of(key): key for key in table}
    flags: dict[str, list[str]] = {}
    operands: list[str] = []
    rest = list(arguments)
    while rest:
        argument = rest.pop(0)
        if argument == "--":
            break
        if not argument.startswith("--"):
            operands.append(argument)
            continue
        name, equals, value = argument.partition("=")
        if name not in known:
            raise HarnessError(f"unknown flag {name}{suggestion(name, known) or '; see --help'}")
        reader = table[known[name]].reader
        if not equals and reader in (read.switch, read.present):
            value = rest.pop(0) if reader is read.switch and rest and rest[0].lower() in read.SWITCH else "on"
        elif not equals:
            if not rest or rest[0].partition("=")[0] in known:
                raise HarnessError(f"{name} needs a value; see --help")
            value = rest.pop(0)
        flags.setdefault(known[name], []).append(value)
    return flags, operands + rest


def value_of(name: str, text: str, reader: read.Reader) -> Any:
    """`name` says in an error where the text came from."""
    try:
        if "\0" in text:
            raise ValueError("text without NUL characters")
        return reader(text)
    except HarnessError as error:
        raise HarnessError(f"{name}: {error}") from None
    except ValueError as error:
        raise HarnessError(f"{name}: expected {error}, not {clipped(text, 80)!r}") from None
