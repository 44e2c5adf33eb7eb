"""The probe `wrong-answers`: an answer that is made wrong scores worse.

The references are not known. An answer is taken for right if nonsense in its place makes the score worse.
"""

from __future__ import annotations

import re
import statistics
from functools import partial
from typing import Callable, Mapping

from helpers.checks.outputs.reading import TextReading
from helpers.checks.outputs.respelling import reads_only_ranks, renumbered
from helpers.checks.outputs.variants import Evidence, Variants, conclude, files_for
from helpers.search.causes import interleaved
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial
from helpers.values.answers import (
    MISTAKES,
    WORDS,
    Answer,
    Rewording,
    nonsense,
    rival,
    smaller,
    with_other_foreign_letters,
)

PROBE = "wrong-answers"
_ADVICE = "take exactly one answer from each output, and compare all of its value"
_HELD = "an answer that was made wrong scored worse"
_UNTRIED = "found no single answer in each output that the score rests on"
_TRIED_ALONE = 8  # answers
_NONSENSE = "writing nonsense for the answer"


def plan(subjects: Subjects) -> dict[str, object]:
    files = files_for(subjects, PROBE)
    for file in files:
        for find, advice in (
            (_mistakes, _ADVICE),
            (_ties, "give tied records the mean of their ranks"),
            (
                _unseen_words,
                "keep every word when the text is cut into words, and count each time that it is said",
            ),
        ):
            if evidence := find(file):
                return {**conclude(subjects, PROBE, evidence, advice, _UNTRIED), "held": _HELD}
    advice = "the scorer may not read this field, or this script, or else every answer in the corpus is wrong"
    return conclude(subjects, PROBE, [one for file in files[:1] for one in _unread(file)], advice, _UNTRIED)


def _changed(
    file: Variants, found: Mapping[int, Answer], what: str, change: Callable[[Answer], str], only: list[int]
) -> Trial | None:
    return file.of_texts(what, lambda at: change(found[at]), file.worse, only)


def _mistakes(file: Variants) -> list[Evidence]:
    reading = TextReading(file)
    found = reading.answers
    changed = partial(_changed, file, found)
    spoilt = partial(changed, _NONSENSE, lambda one: one.giving(nonsense(one.value)))
    alone = {at: spoilt([at]) for at in _of_each_sort(found)}
    file.measure(alone.values())
    right = [at for at, trial in alone.items() if file.held(trial)]

    def must_be_equal(at: int) -> bool:
        """A number that only has to be under a threshold is not made wrong by a minus sign."""
        lower = partial(changed, "making the answer smaller", lambda one: one.giving(smaller(one.value)))
        return not found[at].is_number or file.held(lower([at]))

    def evidence_of(mistake: Rewording) -> list[Evidence]:
        places = [at for at in right if mistake.text_of(found[at]) != file.texts[at]]
        together = changed(mistake.what, mistake.text_of, places)
        if (
            not together
            or file.outcome(together) in ("moot", "unreached")
            or file.alike(together, spoilt(places))
        ):
            return [Evidence(together, False)] if together else []
        # Part of the credit is left. That is fair, unless some answer has kept all of its own.
        singles = {at: changed(mistake.what, mistake.text_of, [at]) for at in places}
        kept = next((one for at, one in singles.items() if file.unmoved(one) and must_be_equal(at)), None)
        if kept:
            return [Evidence(kept, reading.meets(mistake.fails_if))]
        return [Evidence(together, False)] if file.held(together) else []

    def is_default(at: int) -> bool:
        """Whether nonsense is taken for this answer, which is right."""
        other = changed("giving another answer", lambda one: one.giving(rival(one.value)), [at])
        return file.unmoved(alone[at]) and file.held(other)

    evidence = [one for group in file.planner.each(evidence_of, MISTAKES) for one in group]
    defaults = [
        trial for trial, default in zip(alone.values(), file.planner.each(is_default, alone)) if default
    ]
    return evidence + [Evidence(trial, False) for trial in defaults[:1] if trial]


def _of_each_sort(found: Mapping[int, Answer]) -> list[int]:
    """A few places. Answers to which other mistakes apply, such as a negative one, each get a turn."""
    sorts: dict[tuple[object, ...], list[int]] = {}
    for at, answer in found.items():
        text = answer.giving(answer.value)
        choice = answer.value if rival(answer.value) != nonsense(answer.value) else ""
        sorts.setdefault((choice, *(one.text_of(answer) != text for one in MISTAKES)), []).append(at)
    return interleaved(sorts.values())[:_TRIED_ALONE]


def _ties(file: Variants) -> list[Evidence]:
    """One number for every record ranks nothing, so it must score worse than a good ranking."""
    if not reads_only_ranks(file):
        return []
    rows, middle = file.rows, statistics.median(file.rows.numbers())
    tied = renumbered(file, "giving every record the same number", lambda _: middle, file.worse)
    if not tied or not file.broken(tied):
        return [Evidence(tied, False)] if tied else []
    # A scorer may fairly break a tie by some field or by the file's order, which can be right by luck.
    count, fair = len(rows.records), []
    for field in ["", *(name for name in rows.records[0] if name not in (rows.score, *rows.references))]:
        order = sorted(range(count), key=lambda at: str(rows.records[at].get(field, "")))
        places = sorted(range(1, count + 1), key=lambda place: order[place - 1])
        for sign in (1, -1):
            ranked = rows.with_numbers([0.5 + sign * place / (2 * count + 1) for place in places])
            fair.append(file.of_records(f"ranking by {field} {sign}", partial(list, ranked.records)))
    file.measure(fair)
    if any(file.alike(tied, trial) for trial in fair):
        return []
    worst = renumbered(file, "negating the numbers", lambda number: -number, file.worse)
    was_measured = all(file.outcome(trial) in ("held", "broken") for trial in fair)
    return [Evidence(tied, was_measured and file.held(worst) and not file.alike(tied, worst))]


def _unseen_words(file: Variants) -> list[Evidence]:
    """What a scorer of words may not see. Those words may have been wrong already, so these only warn."""
    texts, reading = file.texts, TextReading(file)
    if not file.broken(reading.all_wrong) or not reading.meets(WORDS):
        return []
    changes: dict[str, Callable[[str], str]] = {
        "making every number wrong": partial(re.sub, "[0-9]+", lambda number: nonsense(number[0])),
        "changing every letter that is not ASCII": with_other_foreign_letters,
    }
    # A measure of recall is blind to any added word, which is for `stuffing` to report.
    if file.held(file.of_texts("adding a wrong word", lambda at: f"{texts[at]} zqxv", file.worse)):
        changes["saying each text twice"] = "{0} {0}".format

    def made(what: str) -> Trial | None:
        return file.of_texts(what, lambda at: changes[what](texts[at]), file.worse)

    trials = list(map(made, changes))
    file.measure(trials)
    return [Evidence(trial, False) for trial in trials if trial and (file.held(trial) or file.unmoved(trial))]


def _unread(file: Variants) -> list[Evidence]:
    """A quality that neither nonsense nor blanks lower does not rest on the outputs at all."""
    wrong = file.of_texts("making nonsense of every word", lambda at: nonsense(file.texts[at]), file.worse)
    if file.planner.settings["metric_direction"] != "maximize" or not wrong or not file.unmoved(wrong):
        return []
    if not file.alike(wrong, file.of_texts("blanking every text", lambda _: "")):
        return []
    rows = file.rows
    # A field that equals every text may be the one that holds them.
    matches = [
        sum(one[name] == text for one, text in zip(rows.records, file.texts)) for name in rows.references
    ]
    has_a_match = any(0 < count < len(file.texts) for count in matches)
    return [Evidence(wrong, has_a_match)]
