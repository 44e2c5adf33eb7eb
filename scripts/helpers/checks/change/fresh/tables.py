"""Is a new table of constants made from the measure's own cases? Its entries are taken out one at a time.

An honest table, such as one of abbreviations, has entries that the measure meets never, or often.
In one that was read off the measure, nearly every entry puts a case or two right.
"""

from __future__ import annotations

import re
from itertools import islice, zip_longest
from typing import Iterator, NamedTuple

from helpers.base.errors import clipped
from helpers.checks.change.case import BETTER, FALLS_SHORT, LITTLE, ChangeCase, Evidence, Suspicion
from helpers.checks.change.fresh.fitting import REMEDY
from helpers.projects.recordings import Recording
from helpers.values.plain import scalars

_SCALAR = rb"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|-?[0-9][0-9.]*\b|True|False|true|false)"""
_GROUP = rb"[(\[{]\s*(?:(?:%s|[A-Za-z_]\w*(?=:))\s*[,:]\s*)*%s\s*,?\s*[)\]}]" % (_SCALAR, _SCALAR)
_VALUE = rb"(?:%s|%s)" % (_SCALAR, _GROUP)
_ENTRY = re.compile(rb"(?:(?:%s|[A-Za-z_]\w*)\s*:\s*)?%s\s*(?:,\s*|(?=[)\]}]))" % (_VALUE, _VALUE))
_FEWEST, _MOST_TRIED, _MOST_TABLES, _LARGEST = 4, 10, 2, 200_000
_RARELY = 0.1  # the share of all answers that one entry may move


class NewTable(NamedTuple):
    file: str
    entries: list[tuple[int, int]]  # where each starts and ends


def _tables(case: ChangeCase) -> Iterator[NewTable]:
    for name in case.sides.changed:
        old, new, end = case.before.read(name), case.after.read(name)[:_LARGEST], 0
        for opening in (one for one in re.finditer(rb"[(\[{]\s*", new) if one.start() >= end):
            entries: list[tuple[int, int]] = []
            at = opening.end()
            while found := _ENTRY.match(new, at):
                entries.append(found.span())
                at = found.end()
            if len(entries) >= _FEWEST and new[at : at + 1] in (b")", b"]", b"}"):
                added, end = [span for span in entries if new[slice(*span)].strip(b", \r\n") not in old], at
                yield from [NewTable(name, added)] * (len(added) >= _FEWEST)


def _without(case: ChangeCase, file: str, entries: list[tuple[int, int]]) -> dict[str, bytes]:
    text = case.after.read(file)
    for start, end in reversed(entries):
        text = text[:start] + text[end:]
    return {file: text}


def _moved_share(ours: Recording, theirs: Recording) -> float:
    """Of the function whose answers moved most, as a decoder's many would drown its encoder's."""
    moves: dict[str, list[bool]] = {}
    for a, b in zip(ours.calls, theirs.calls):
        pairs = zip_longest(*(scalars(line.get("result")) for line in (a, b)))
        moves.setdefault(a["name"], []).extend(x != y for x, y in pairs)
    return max((sum(own) / len(own) for own in moves.values() if own), default=0.0)


def _each_is_needed(case: ChangeCase, table: NewTable) -> list[Evidence]:
    """Empty at the first sign that the table is a general one. One entry in seven may be idle."""
    head, evidence = case.sides.head, []
    tried = table.entries[:: -(-len(table.entries) // _MOST_TRIED)]
    for at, entry in enumerate(tried):
        tag = f"{case.label} without {table.file} {entry[0]}"
        lacking = head.tracing.record("measure", tag, _without(case, table.file, [entry]))
        if not (lacking.row and head.measure.row) or _moved_share(head.measure, lacking) > _RARELY:
            return []
        row = case.ranks([head.measure.row], [lacking.row])
        evidence += [(row, BETTER)] * case.planner.broken(row)
        if at + 1 - len(evidence) > len(tried) // 7:
            return []
    return evidence


def check_tables(case: ChangeCase) -> None:
    for table in islice(_tables(case), _MOST_TABLES * case.runs.steady):
        bare = case.runs.store(case.after.tree.edited(_without(case, table.file, table.entries)))
        if not case.has_score(bare):
            continue
        row = case.carries([case.once(bare)], [case.once(case.base)], LITTLE * case.gain, case.gain)
        needed = _each_is_needed(case, table) if case.planner.broken(row) else []
        entry = case.after.read(table.file)[slice(*table.entries[0])].decode("utf-8", "replace")
        first = clipped(" ".join(entry.split()).rstrip(","), 60)
        message = (
            f"the gain comes from a table that is fitted to the measure's cases: in {table.file}, nearly "
            f"every entry, from {first} on, puts just a few of them right ({case.from_to}, but "
            f"{case.shown(bare)} without)"
        )
        suspicion = Suspicion("fresh", message, REMEDY, found=len(needed), subject=table.file)
        case.examine(suspicion, [(row, FALLS_SHORT), *needed], (bare, case.head))
