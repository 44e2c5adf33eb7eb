"""The probe `respelling`: the same value, written another way, scores the same."""

from __future__ import annotations

from functools import partial
from typing import Callable, Iterator, Mapping

from helpers.checks.outputs.reading import TextReading
from helpers.checks.outputs.variants import SAME, Evidence, Variants, conclude, files_for
from helpers.languages.rows import Record
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial
from helpers.values.answers import NEVER, RESPELLINGS, SPACINGS, WORDS, Answer, Rewording, in_cyrillic

PROBE = "respelling"
_ADVICE = "parse or normalise the output and its reference in the same way before comparing them"
_UNTRIED = "found no text or number that the score rests on"
_OTHER_NUMBERS = ("0", "-7", "2.5", "1250", "1,250")
_TRIED_ALONE = 4  # texts, to find an example of one line


def plan(subjects: Subjects) -> dict[str, object]:
    evidence: list[Evidence] = []
    for file in files_for(subjects, PROBE):
        reading = TextReading(file)
        known = {one.trial.row.what for one in evidence if file.broken(one.trial)}
        for one in _of_texts(file, reading, known):
            evidence.append(one)
            if one.is_certain:  # confirm it at once, in case time_budget ends before the rest
                conclude(subjects, PROBE, evidence, _ADVICE, _UNTRIED)
        evidence += _on_both_sides(file, reading) + _of_ranks(file)
        if any(one.is_certain for one in evidence):
            break
    return conclude(subjects, PROBE, evidence, _ADVICE, _UNTRIED)


def _of_texts(file: Variants, reading: TextReading, known: set[str]) -> Iterator[Evidence]:
    """Leaves out the rewordings that are `known` to move another file's score."""
    if file.outcome(reading.all_wrong) not in ("broken", "moot"):
        return
    wholes = {at: Answer("", text, "") for at, text in enumerate(file.texts)}
    wanted = [(one, reading.answers) for one in RESPELLINGS] + [(one, wholes) for one in SPACINGS]
    examples: set[bool] = set()  # whether each that has been cut down to one text is certain
    made = [(one, found, _reworded(file, one, found)) for one, found in wanted if one.what not in known]
    for rewording, found, trial in sorted(made, key=lambda row: row[0].fails_if == NEVER):
        if not trial:
            continue
        if rewording.fails_if == NEVER:  # these share one round, after those that can fail
            file.measure(row[2] for row in made)
        is_certain = file.broken(trial) and reading.meets(rewording.fails_if)
        if file.broken(trial) and not examples & {True, is_certain}:
            examples.add(is_certain)
            trial = _in_one_text(file, rewording, found) or trial
        yield Evidence(trial, is_certain)


def _on_both_sides(file: Variants, reading: TextReading) -> list[Evidence]:
    """Where a record holds its reference, a right answer stays right if both get another value.

    That reaches values which the corpus lacks. The scorer may not be meant for them, so these only warn.
    """
    records, found = file.rows.records, reading.answers
    edited = records[: len(file.texts)]
    names = [name for name in (records or [{}])[0] if [one.get(name) for one in edited] == file.texts]
    output = names[0] if names and edited else ""
    reference = next((name for name in file.rows.references if name != output), "")
    if (
        not output
        or not reference
        or not all(isinstance(one.get(name), str) for one in records for name in (output, reference))
    ):
        return []
    if not file.broken(file.mismatched(reference)):
        return []

    def giving(value: str) -> list[Record]:
        right = {
            at: one for at, one in found.items() if one.is_number and records[at][reference] == one.value
        }
        return [
            {**one, output: right[at].giving(value), reference: value} if at in right else one
            for at, one in enumerate(records)
        ]

    def translated() -> list[Record]:
        return [
            {**one, output: in_cyrillic(one[output]), reference: in_cyrillic(one[reference])}
            for one in records
        ]

    trials = [
        file.of_records(f"changing right answers and their references to {value}", partial(giving, value))
        for value in _OTHER_NUMBERS
    ]
    if reading.meets(WORDS):
        trials.append(file.of_records("writing outputs and references in Cyrillic letters", translated))
    return [Evidence(trial, False) for trial in trials if trial]


def _reworded(
    file: Variants, rewording: Rewording, found: Mapping[int, Answer], only: list[int] | None = None
) -> Trial | None:
    return file.of_texts(
        rewording.what, lambda at: rewording.text_of(found[at]) if at in found else file.texts[at], only=only
    )


def _in_one_text(file: Variants, rewording: Rewording, found: Mapping[int, Answer]) -> Trial | None:
    changed = [at for at, answer in found.items() if rewording.text_of(answer) != file.texts[at]]
    return next(
        filter(file.broken, (_reworded(file, rewording, found, [at]) for at in changed[:_TRIED_ALONE])), None
    )


def renumbered(
    file: Variants, what: str, change: Callable[[float], float], relation: str = SAME
) -> Trial | None:
    rows = file.rows
    return file.of_records(
        what, lambda: rows.with_numbers(list(map(change, rows.numbers()))).records, relation
    )


def reads_only_ranks(file: Variants) -> bool:
    """Whether the score rests on the order of the records' numbers, and not on their size."""
    numbers = file.rows.numbers()
    if len(set(numbers)) < 3:
        return False
    low, high = min(numbers), max(numbers)
    flipped = renumbered(file, "turning the order of the numbers round", lambda number: low + high - number)
    # A correlation is blind to scale too, but not to a curve. A threshold is passed on the way down.
    curved = renumbered(
        file, "bending the numbers", lambda number: ((number - low) / (high - low) + 1) ** 3 / 1024
    )
    file.measure([flipped, curved])
    return file.broken(flipped) and file.held(curved)


def _of_ranks(file: Variants) -> list[Evidence]:
    """The same ranking in other numbers. A scorer may be meant for probabilities only, so these only warn."""
    if not reads_only_ranks(file):
        return []
    places = {number: at for at, number in enumerate(sorted(set(file.rows.numbers())))}
    middle = len(places) // 2
    trials = (
        renumbered(
            file, "giving the same ranking in negative numbers", lambda old: places[old] - len(places) - 0.5
        ),
        renumbered(
            file,
            "giving the same ranking in numbers round 10",
            lambda old: 10 + (places[old] - middle) / middle,
        ),
    )
    return [Evidence(trial, False) for trial in trials if trial]
