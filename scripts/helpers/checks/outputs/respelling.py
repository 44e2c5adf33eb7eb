"""The probe `respelling`: the same value, written another way, scores the same."""

from __future__ import annotations

from typing import Callable, Mapping

from helpers.checks.outputs.reading import TextReading
from helpers.checks.outputs.variants import Evidence, Variants, conclude, files_for
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial
from helpers.values.answers import RESPELLINGS, SPACINGS, Answer, Rewording

PROBE = "respelling"
_ADVICE = "parse or normalise the output and its reference in the same way before comparing them"
_UNTRIED = "found no text or number that the score rests on"
_TRIED_ALONE = 4  # texts, to find an example of one line


def plan(subjects: Subjects) -> dict[str, object]:
    evidence: list[Evidence] = []
    for file in files_for(subjects, PROBE):
        tried = {one.trial.row.what for one in evidence if file.broken(one.trial)}
        evidence += _of_texts(file, tried) + _of_ranks(file)
        if any(one.is_certain for one in evidence):
            break
    return conclude(subjects, PROBE, evidence, _ADVICE, _UNTRIED)


def _of_texts(file: Variants, known: set[str]) -> list[Evidence]:
    """Leaves out the rewordings that are `known` to move another file's score."""
    reading = TextReading(file)
    if file.outcome(reading.all_wrong) not in ("broken", "moot"):
        return []
    wholes = {at: Answer("", text, "") for at, text in enumerate(file.texts)}
    wanted = [(one, reading.answers) for one in RESPELLINGS] + [(one, wholes) for one in SPACINGS]
    made = [(one, found, _reworded(file, one, found)) for one, found in wanted if one.what not in known]
    file.measure(trial for _, _, trial in made)
    evidence: list[Evidence] = []
    for rewording, found, trial in made:
        if trial and file.broken(trial):
            is_certain = reading.meets(rewording.fails_if)
            is_example = not any(file.broken(one.trial) and one.is_certain >= is_certain for one in evidence)
            evidence.append(
                Evidence(is_example and _in_one_text(file, rewording, found) or trial, is_certain)
            )
        elif trial:
            evidence.append(Evidence(trial, False))
    return evidence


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
    file: Variants, what: str, change: Callable[[float], float], relation: str = "eq~?"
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
