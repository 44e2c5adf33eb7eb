"""The probe `row-order`: records that carry their own keys score the same in any order."""

from __future__ import annotations

import statistics
from functools import partial

from helpers.checks.outputs.respelling import renumbered
from helpers.checks.outputs.variants import Evidence, Variants, conclude, files_for
from helpers.languages.rows import Rows
from helpers.search.subjects import Subjects

PROBE = "row-order"
_UNTRIED = "needs records with a field that is named like id, or like reference"
_ADVICE = "match records to references by their keys, and average over ties, or break them by a key"
# Backwards, which pairs the first with the last; and in thirds, which gives batches other members.
_ORDERS = {1: "reversing", 3: "mixing"}


def plan(subjects: Subjects) -> dict[str, object]:
    evidence: list[Evidence] = []
    for file in files_for(subjects, PROBE):
        evidence += _orders(file)
        if any(file.broken(one.trial) for one in evidence):
            break
    return conclude(subjects, PROBE, evidence, _ADVICE, _UNTRIED)


def _orders(file: Variants) -> list[Evidence]:
    rows = file.rows
    if not rows.key and not rows.references:
        return []
    numbers = rows.numbers()
    # Unless the scorer reads the numbers, the order of a group's rows may be its ranking.
    flipped = renumbered(file, "negating the numbers", lambda number: -number) if numbers else None
    has_numbers = file.broken(flipped)

    def moved(records: Rows, tied: str = "") -> list[Evidence]:
        control = file.of_records(tied, lambda: records.records) if tied else None
        trials = [
            file.of_records(
                f"{verb} the records{tied}", partial(records.reordered, step, has_numbers), control=control
            )
            for step, verb in _ORDERS.items()
        ]
        file.measure([control, *trials])
        return [Evidence(trial, True) for trial in trials if trial]

    plain = moved(rows)
    if any(file.broken(one.trial) for one in plain):
        is_certain = bool(rows.key) and _reads_keys(file)
        if not is_certain and has_numbers and len(set(numbers)) < len(numbers):
            apart = rows.with_numbers([number + at * 1e-6 for at, number in enumerate(numbers)])
            is_certain = all(file.held(one.trial) for one in moved(apart, " once no numbers are tied"))
        return [one._replace(is_certain=is_certain) for one in plain]
    if not has_numbers or not all(file.held(one.trial) for one in plain):
        return plain
    low, middle, high = min(numbers), statistics.median(numbers), max(numbers)
    in_two = rows.with_numbers([high if number > middle else low for number in numbers])
    in_one = rows.with_numbers([high] * len(numbers))
    ties = moved(in_two, " once their numbers take only two values") + moved(
        in_one, " once their numbers are all tied"
    )
    is_certain = any(file.broken(one.trial) for one in ties) and _reads_keys(file)
    return plain + [one._replace(is_certain=is_certain) for one in ties]


def _reads_keys(file: Variants) -> bool:
    """A scorer that pairs the records with references by their place rightly minds their order."""
    rows = file.rows
    fields = [field for field in dict.fromkeys((rows.key, *rows.keys[:1], *rows.references)) if field]
    return any(file.broken(file.mismatched(field)) for field in fields)
