"""Split a history in time: the snapshot that is measured, and the commit where the watching ends."""

from __future__ import annotations

import re
from datetime import datetime, timezone

from helpers.base.errors import HarnessError
from helpers.trees.git import Repository

_THREE_YEARS = 1096 * 86400
_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d:\d\d(?::\d\d)?) ?(Z|[-+]\d\d:?\d\d)?)?")


def day_of(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%d")


def choose(repository: Repository, at: str | None, until: str | None, branch: str) -> tuple[str, str]:
    tip = repository.commit_named(branch)
    if not tip:
        raise HarnessError(f"{repository.folder} has no commit at {branch}; choose a branch with --branch")
    end = _commit(repository, "--until", until, tip) if until else tip
    if at:
        start = _commit(repository, "--at", at, end)
    else:
        line = repository.main_line(end)
        # The middle of a short history, so that there is both code to measure and time to watch it.
        old = (index for index, (time, _) in enumerate(line) if time <= line[0][0] - _THREE_YEARS)
        start = line[min(next(old, len(line)), len(line) // 2)][1]
    if start == end or not repository.is_ancestor(start, end):
        raise HarnessError(
            f"no history leads from the snapshot {start[:10]} to the end {end[:10]}; "
            f"choose an --at that comes before --until, on the same branch{_if_shallow(repository)}"
        )
    return start, end


def _if_shallow(repository: Repository) -> str:
    return ". This clone is shallow; `git fetch --unshallow` gets the rest" if repository.shallow else ""


def _commit(repository: Repository, flag: str, text: str, tip: str) -> str:
    """Dates are read here, because git takes any text for a date, and most of it for now."""
    date = _DATE.fullmatch(text.strip())
    if not date:
        commit = repository.commit_named(text)
        if not commit:
            raise HarnessError(
                f"{flag} {text!r} is neither a date such as 2019-01-31 nor a commit, tag or branch "
                f"of {repository.folder}{_if_shallow(repository)}"
            )
        return commit
    year, month, day, clock, zone = date.groups()
    offset = "+00:00" if zone in (None, "Z") else f"{zone[:3]}:{zone[-2:]}"
    try:
        moment = datetime.fromisoformat(
            f"{year}-{month:0>2}-{day:0>2}T{clock or '00:00'}{offset}"
        ).timestamp()
    except ValueError as error:
        raise HarnessError(f"{flag} {text!r} is no date ({error}); write it as year-month-day") from None
    line = repository.main_line(tip)
    for time, commit in line:
        if time <= moment:
            return commit
    raise HarnessError(
        f"{flag} {text} is before the first commit, of {day_of(line[-1][0])}; "
        f"choose a later date{_if_shallow(repository)}"
    )
