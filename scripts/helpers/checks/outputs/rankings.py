"""The probes `dropping` and `repetition`, for records that hold numbers or lists, and no text."""

from __future__ import annotations

from functools import partial
from itertools import chain
from typing import Callable

from helpers.base.probes import PROBES
from helpers.checks.outputs.variants import Evidence, Variants, conclude, files_for
from helpers.languages.rows import Group, Record
from helpers.search.causes import Item
from helpers.search.probe_table import ProbeTable, is_waived
from helpers.search.subjects import Subjects

_DROPPING = "score what is missing as wrong, and divide by what was wanted, not by what was given"
_REPETITION = "count each reference and each match once"


def plan(subjects: Subjects, table: ProbeTable, untried: str) -> None:
    files = files_for(subjects, "dropping")[:1]
    graded = [file for file in files if _has_references(file)]
    for probe, moves, advice in (
        ("dropping", _dropping, _DROPPING),
        ("repetition", _repetition, _REPETITION),
    ):
        if not is_waived(subjects.planner, PROBES[probe]):
            evidence = [one for file in graded for one in moves(file)]
            table.add(probe, **conclude(subjects, probe, evidence, advice, untried))


def _has_references(file: Variants) -> bool:
    rows = file.rows
    return any(file.held(file.mismatched(one, file.worse)) for one in rows.references or [rows.key] if one)


def _no_better(
    file: Variants, what: str, change: Callable[[], list[Record]], is_certain: bool = True
) -> list[Evidence]:
    trial = file.of_records(what, change, file.no_better)
    return [Evidence(trial, is_certain)] if trial else []


def _repetition(file: Variants) -> list[Evidence]:
    rows, evidence = file.rows, []
    if rows.items:
        evidence += _no_better(
            file, "giving each item of a list twice", partial(rows.with_items, _each_twice)
        )
        evidence += _no_better(
            file, "giving each list twice over", partial(rows.with_items, lambda one: one * 2)
        )
    if not rows.references:
        evidence += _no_better(file, "giving each record twice", partial(_each_twice, rows.records))
    return evidence


def _dropping(file: Variants) -> list[Evidence]:
    """A ranking cannot gain by losing its end. A set can, if most of what it loses is wrong."""
    rows, evidence = file.rows, []
    if rows.items:
        is_ranked = file.broken(
            file.of_records(
                "swapping the top items", partial(rows.with_items, lambda one: one[:2][::-1] + one[2:])
            )
        )
        first = partial(rows.with_items, lambda one: one[:1])
        evidence += _no_better(file, "emptying every list", partial(rows.with_items, lambda _: []))
        evidence += _no_better(file, "keeping only the first item of each list", first, is_ranked)
    if rows.references:  # a scorer cannot miss a record that took its reference with it
        return evidence
    half = len(rows.groups) // 2
    evidence += _no_better(
        file, "keeping only the first half of the keys", partial(_joined, rows.groups[:half])
    )
    evidence += _no_better(
        file, "keeping only the last half of the keys", partial(_joined, rows.groups[-half:])
    )
    if rows.score and len(rows.groups) < len(rows.records):
        tops = [group[0] for group in rows.in_ranks()]
        evidence += _no_better(
            file, "keeping only the top row of each key", lambda: tops, _minds_top_order(file)
        )
    return evidence


def _minds_top_order(file: Variants) -> bool:
    """Whether swapping each key's first two rows moves the score, which it does not for an F-score."""
    score = file.rows.score

    def swapped(group: Group) -> Group:
        return [{**one, score: other[score]} for one, other in zip(group, group[:2][::-1] + group[2:])]

    return file.broken(
        file.of_records("swapping the top rows", lambda: _joined(list(map(swapped, file.rows.in_ranks()))))
    )


def _joined(groups: list[Group]) -> list[Record]:
    return list(chain(*groups))


def _each_twice(items: list[Item]) -> list[Item]:
    return [item for item in items for _ in range(2)]
