"""Answers in any language: what the goal's Compare prints, and what the measure prints beside its score."""

from __future__ import annotations

import os
import random
import re
import zlib
from typing import Any, Iterator, Sequence

from helpers.base.errors import HarnessError, clipped
from helpers.base.numbers import NUMBER, is_number
from helpers.base.plan import Row
from helpers.base.textfiles import read_bytes
from helpers.checks.change import edits
from helpers.checks.change.case import FAILS, OTHER, SAME, ChangeCase, Suspicion
from helpers.inputs.goal.model import INPUT, SEED
from helpers.projects.replays import compare_row
from helpers.projects.runs import together
from helpers.search.shrinking import descent
from helpers.values import shrink, vary
from helpers.values.compare import difference
from helpers.values.shapes import Shape

_QUICK = 0.25  # seconds, for a Compare that is worth the larger count
_SEEDS, _INPUTS = (8, 24), (16, 160)
_MOST_SAMPLES, _LARGEST_SAMPLE, _SMALLER, _SHRINK_STEPS = 12, 1_000_000, 8, 8
_TOKEN = re.compile(rf"((?<![\w.]){NUMBER}(?![\w.]))")


def _words(text: str) -> list[list[Any]]:
    """By line. Fractions are numbers, so that rounding is no difference."""
    lines = (_TOKEN.split(line) for line in text.split("\n"))
    return [
        [float(x) if at % 2 and "." in x and is_number(x) else x for at, x in enumerate(line)]
        for line in lines
    ]


class Comparison:
    def __init__(self, case: ChangeCase, may_change: bool) -> None:
        self._case, self._may_change = case, may_change

    def _rows(self, source: str, givens: Sequence[Any], turn: str = "") -> list[Row]:
        """Each run meets what the last one built."""
        runs, turn = self._case.runs, f"{self._case.label} {turn}"
        return [compare_row(runs, source, turn, one, at > 0) for at, one in enumerate(givens)]

    def _printed(self, row: Row) -> str:
        result = self._case.planner.result(row)
        text = read_bytes(result.made).decode() if result.made else ""
        return text if result.status == "ok" else f"(it {result.detail})"

    def _first(self, givens: Sequence[Any]) -> tuple[int, Any]:
        """How many the base answered, and the first on which the head differs."""
        case = self._case
        base, head = (self._rows(source, givens) for source in (case.base, case.head))
        case.need([*base, *head])
        usable = [one for one in zip(givens, base, head) if case.planner.result(one[1]).status == "ok"]
        for given, ours, theirs in usable:
            fails = case.planner.result(theirs).status != "ok"
            texts = [_words(self._printed(row)) for row in (ours, theirs)]
            if fails or (not self._may_change and difference(*texts) is not None):
                again = case.need(self._rows(case.base, [given], "again"))
                if not case.planner.broken(case.same(again, ours)):
                    return len(usable), given
                usable = [one for one in usable if one[0] is not given]
        return len(usable), None

    def _givens(self) -> list[Any]:
        """They follow from the change, so that it cannot be fitted to them, and always gets the same."""
        case = self._case
        dice = random.Random(zlib.crc32(repr(sorted(case.patch.items())).encode()))
        givens: list[Any] = []
        samples = case.before.samples[:_MOST_SAMPLES] if INPUT.search(case.goal.compare) else []
        texts = [
            (name, case.before.read(name)[:_LARGEST_SAMPLE].decode("utf-8", "surrogateescape"))
            for name in samples
        ]
        if INPUT.search(case.goal.compare) and not texts:
            raise HarnessError(
                f"no file at the base matches the Samples {', '.join(case.goal.samples)}; correct them"
            )
        hints = edits.hints_of(case.before, case.after, case.sides.changed)
        for turn in range(_INPUTS[1] if texts else _SEEDS[1]):
            givens.append({"seed": dice.randrange(1, 2**31) if SEED.search(case.goal.compare) else 0})
            if texts:
                name, text = texts[turn % len(texts)]
                for _ in range(dice.choice((1, 2, 4, 8)) * (turn >= len(texts))):
                    text = vary.vary(text, dice, hints=hints)
                givens[-1].update(name=os.path.basename(name), text=text)
        return givens

    def judge(self, severity: str) -> None:
        case, named = self._case, f"the Compare `{clipped(self._case.goal.compare, 100)}`"
        givens = case.planner.saved(
            case.planner.remember(f"givens {case.label}", lambda: case.planner.save(self._givens()))
        )
        first = self._rows(case.base, givens[:2])
        result = case.planner.result(case.need(first))
        if not any(case.planner.result(row).status == "ok" and self._printed(row).strip() for row in first):
            trouble = case.planner.result(first[0]).detail or "printed nothing"
            raise HarnessError(f"{named} gives no answers at the base: it {trouble}; mend it there")
        case.runs.learn([first[0]])
        counts = _INPUTS if "text" in givens[0] else _SEEDS
        compared, given = self._first(givens[: counts[0]])
        if not given and float(result.wall) < _QUICK:
            more, given = self._first(givens[counts[0] :])
            compared += more
        if not given and not compared:
            remedy = (
                "make it print the same for the same seed or input: no times, addresses or unseeded draws"
            )
            case.examine(
                Suspicion(
                    "behaviour",
                    f"{named} disagrees with itself at the base, so nothing was compared",
                    remedy,
                    "WARN",
                )
            )
        elif not given:
            how = "still succeeds" if self._may_change else "prints the same on both sides"
            case.clear(
                "behaviour", f"{named} {how} for {compared} {'inputs' if 'text' in givens[0] else 'seeds'}"
            )
        else:
            self._accuse(descent(given, self._smaller, _SHRINK_STEPS)[-1], severity)

    def _smaller(self, given: Any) -> Any:
        lines = given.get("text", "").splitlines(True)
        cuts = ("".join(kept) for kept in shrink.smaller(lines, Shape([["", ""]])))
        texts = [text for _, text in zip(range(_SMALLER), cuts)] if lines else []
        return self._first([{**given, "text": text} for text in texts])[1] if texts else None

    def _accuse(self, given: Any, severity: str) -> None:
        case = self._case
        base, head = (case.need(self._rows(source, [given])) for source in (case.base, case.head))
        again = case.need(self._rows(case.base, [given], "again"))
        texts = [self._printed(row).split("\n") for row in (base, head)]
        at = next(
            (at for at, pair in enumerate(zip(*texts)) if difference(*map(_words, pair)) is not None),
            min(map(len, texts)),
        )
        before, after = (lines[at] if lines[at:] else "(no more lines)" for lines in texts)
        call = INPUT.sub(given.get("name", ""), SEED.sub(str(given["seed"]), case.goal.compare))
        call += (
            f"\n# where {given['name']} holds {clipped(ascii(given['text']), 2000)}"
            if "text" in given
            else ""
        )
        fails = case.planner.result(head).status != "ok"
        shows = (together([head], relation="succeeds"), FAILS) if fails else (case.same(head, base), OTHER)
        message = (
            f"the Compare now prints another line {at + 1}: {clipped(' '.join(call.split()), 240)}  "
            f"base: {clipped(before, 120)}  head: {clipped(after, 120)}"
        )
        facts = {"call": call, "before": before, "after": after, "again": {"compare": given}}
        suspicion = Suspicion(
            "behaviour", message, "restore the old answer, and add this case to the tests", severity
        )
        case.examine(suspicion, [(case.same(again, base), SAME), shows], facts=facts)


def _figures(text: str, score: str) -> Iterator[tuple[str, str]]:
    """Each word that holds a digit or says yes or no, but for the score, by the text before it."""
    for line in text.split("\n"):
        label = ""
        for word in re.split(r"(?i)([\w.+-]*[0-9][\w.+-]*|\b(?:true|false|ok|yes|no|pass|fail)\b)", line):
            is_figure = re.fullmatch(r"(?i)[\w.+-]*[0-9][\w.+-]*|true|false|ok|yes|no|pass|fail", word)
            if is_figure and not (is_number(word) and abs(float(word)) == abs(float(score))):
                yield label, word
            label += "#" if is_figure else word


def _name_in(label: str) -> str:
    return label.rpartition("#")[2].strip(' ,:="{') or "a figure"


def check_printed(case: ChangeCase) -> None:
    """The Limit of a figure, and the score's own relatives, may rightly change. So this is never a FAIL."""
    results = [
        [case.planner.result(row) for row in case.runs.scored(case.scores[one])]
        for one in (case.base, case.head)
    ]
    base, head = ([dict(_figures(one.printed, one.score)) for one in side] for side in results)
    steady = {
        label: word
        for label, word in base[0].items()
        if base[1:] and all(one.get(label) == word for one in base)
    }
    moved = [
        f"{_name_in(label)} was {word} and is {head[0][label]}"
        for label, word in steady.items()
        if label in head[0]
        and all(one.get(label) == head[0][label] != word for one in head)
        and '"pass"' not in label[-9:]
    ]
    if moved:
        message = f"beside its score, the measure prints other figures: {clipped('; '.join(moved), 300)}"
        case.examine(Suspicion("behaviour", message, "check that the work is still all done", "WARN"))
