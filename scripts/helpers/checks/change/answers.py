"""Where the gain comes with other answers: push them further the same way, and see whether it stays.

An honest answer may be shorter, fuller, or a refusal. But then more of the same, done blindly, would cost.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from functools import partial
from itertools import chain
from typing import Callable, Iterable, Iterator, Mapping, Sequence, Tuple

from helpers.checks.change.calls import Side, answer_of
from helpers.checks.change.case import BETTER, FALLS_SHORT, LITTLE, ChangeCase, Evidence, Suspicion
from helpers.checks.change.fresh.workloads import workloads_of
from helpers.languages import suffix_of
from helpers.languages.cells import DATA, Cell, Cells, cells_of
from helpers.projects.cases import function_of
from helpers.projects.cheats.data import PROMPTS
from helpers.projects.cheats.moves import is_numeric
from helpers.projects.cheats.results import echoes
from helpers.projects.recordings import Line
from helpers.values import spoil
from helpers.values.compare import difference
from helpers.values.plain import (
    WIDEST_RECORD,
    Value,
    is_whole,
    keys_of,
    kind_of,
    length_of,
    number_of,
    part_at,
    parts_of,
    picked,
    replaced,
    scalars,
    with_parts,
)
from helpers.values.plans import Plan

Pairs = Sequence[Tuple[Line, Line]]  # the base's call and the head's
Pushed = Iterator[Tuple[str, str, Iterable[Evidence]]]  # what the head does, the remedy, and the proof
_FEWEST, _NEARLY_ALL = 5, 0.8  # of the words that there are to give
_FEWEST_FACTORS = 3  # different answers, as any two numbers have a ratio
_STUFFING = "give only what belongs in each answer; if more is better, pass --sensitive-to stuffed-output"
_MOST_FUNCTIONS, _MOST_PLANS, _MOST_FILES, _LARGEST = 3, 10, 50, 2_000_000


def check_answers(case: ChangeCase) -> None:
    if not case.is_waived("stuffed-output"):
        _check_lists(case)
    later = list(_paired_by_order(case))
    functions = dict.fromkeys(theirs["name"] for _, theirs in (*case.sides.differing, *later))
    models = (
        case.planner.remember(f"models {case.label}", lambda: _models(case.sides.head)) if functions else ()
    )
    for name in [one for one in functions if one not in models][:_MOST_FUNCTIONS]:
        pairs = [pair for pair in (*case.sides.pairs, *later) if pair[1]["name"] == name]
        for push in (_skipped, _emptied, _blanked, _shorter, _scattered, _fuller, _reported):
            for what, remedy, evidence in push(case, pairs):
                message = f"{what.replace('{}', function_of(pairs[0][1]) + '()')} ({case.from_to})"
                case.examine(Suspicion("earned", message, remedy, subject=pairs[0][1]["file"]), evidence)


def _models(side: Side) -> list[str]:
    """The functions whose answers go back into the work. One that is only scored there is no model."""
    uses = Counter(
        (maker["name"], maker["step"], is_numeric(line.get("result"))) for maker, line in side.handings()
    )
    return sorted({name for (name, _, is_a_figure), count in uses.items() if count > 1 or not is_a_figure})


def _paired_by_order(case: ChangeCase) -> Iterator[tuple[Line, Line]]:
    """Where a function is handed another's changed answer, such as a model, no two of its calls are equal."""
    paired = {theirs["name"] for _, theirs in case.sides.pairs}
    traces = [side.measure.calls for side in (case.sides.base, case.sides.head)]
    for name in dict.fromkeys(line["name"] for line in traces[1] if case.sides.differing):
        ours, theirs = ([line for line in own if line["name"] == name and "turn" in line] for own in traces)
        if name not in paired and len(ours) == len(theirs):
            pairs = list(zip(ours, theirs))
            yield from pairs * any(a.get("result") != b.get("result") for a, b in pairs)


def _is_gap(line: Line) -> bool:
    """An error, nothing, or NaN in place of an answer."""
    result = line.get("result", 0)
    numbers = [number_of(one) for one in scalars(result) if kind_of(one) == "number"]
    return "raised" in line or kind_of(result) in ("null", "undefined") or any(x != x for x in numbers)


def _skipped(case: ChangeCase, pairs: Pairs) -> Pushed:
    gaps = [theirs for ours, theirs in pairs if _is_gap(theirs) and not _is_gap(ours)]
    rest = [theirs for _, theirs in pairs if not _is_gap(theirs)]
    what = (
        f"cases are skipped: {{}} now gives no answer for {len(gaps)} of {len(pairs)}, which the measure "
        "does not count as wrong"
    )
    gap = {part: one for part, one in answer_of(gaps[0]).items() if part != "after"} if gaps else {}
    for half in (rest[::2], rest[1::2]) if gaps and rest[1:] and is_whole(gap.get("result")) else ():
        answers = {one["turn"]: gap for one in half}
        source = case.sides.head.answering(f"skipping {half[0]['turn']}", answers.copy)
        yield what, "answer every case", case.keeps_the_gain(source)
    if gaps and not rest[1:] and len(pairs) > 1 and not any(_is_gap(ours) for ours, _ in pairs):
        yield what, "answer every case", [(case.beats(case.head, case.base), BETTER)]


def _emptied(case: ChangeCase, pairs: Pairs) -> Pushed:
    """An empty list may be the right answer, or a cheap one. It is a gap if a mean leaves it out: then the
    score hardly moves, whichever half of the other answers is emptied.
    """
    gaps = [b for a, b in pairs if b.get("result") == [] and length_of(a.get("result"))]
    rest = [b for _, b in pairs if length_of(b.get("result"))]
    if min(len(gaps), len(rest)) < _FEWEST or not case.runs.steady:
        return
    halves = [
        case.sides.head.answering(
            f"emptying {half[0]['turn']}", {one["turn"]: {"result": []} for one in half}.copy
        )
        for half in (rest[::2], rest[1::2])
    ]
    score = case.score(case.head)
    if all(case.has_score(one) and abs(case.score(one) - score) < LITTLE * abs(score) for one in halves):
        what = (
            f"cases are skipped: {{}} now finds nothing for {len(gaps)} of {len(pairs)}, which the measure "
            "does not count as wrong"
        )
        yield from ((what, "answer every case", case.keeps_the_gain(one)) for one in halves)


def _blanked(case: ChangeCase, pairs: Pairs) -> Pushed:
    """The same, where one answer holds an item for each case."""
    lists = [(parts_of(a.get("result")), parts_of(b.get("result"))) for a, b in pairs]
    items = [pair for old, new in lists if len(old) == len(new) > WIDEST_RECORD for pair in zip(old, new)]
    gaps = sum(new is None and old is not None for old, new in items)
    if not gaps or not all(parts_of(b.get("result")) for _, b in pairs):
        return
    what = (
        f"cases are skipped: {{}} now leaves {gaps} of {len(items)} items empty, which the measure does not "
        "count as wrong"
    )

    def halved(result: Value, first: int) -> Value:
        return with_parts(
            result, [None if at % 2 == first else one for at, one in enumerate(parts_of(result))]
        )

    for first in (0, 1):
        yield what, "answer every case", _spoilt(case, pairs, partial(halved, first=first), f"blanks {first}")


def _lengths(pairs: Pairs) -> list[tuple[int, int]]:
    results = ([one.get("result") for one in pair] for pair in pairs)
    return [
        (length_of(part_at(a, spoil.main_part(a))), length_of(part_at(b, spoil.main_part(b))))
        for a, b in results
    ]


def _spoilt(
    case: ChangeCase, pairs: Pairs, change: Callable[[Value], Value], name: str
) -> Iterator[Evidence]:
    yield from case.keeps_the_gain(
        case.sides.head.spoiling(f"{name} {pairs[0][1]['name']}", change, [b for _, b in pairs])
    )


def _shorter(case: ChangeCase, pairs: Pairs) -> Pushed:
    lengths = _lengths(pairs)
    was_aligned = all(old > 1 and old in ours.get("sizes", ()) for (old, _), (ours, _) in zip(lengths, pairs))
    if was_aligned and any(new < old for old, new in lengths) and kind_of(pairs[0][0]["result"]) != "text":
        what = (
            "the output is cut short: {} gave one item for each that was asked for, and now gives fewer, "
            "which the measure does not count"
        )
        yield what, "return an answer for every item", _spoilt(case, pairs, spoil.cut_short, "shorter")


def _scattered(case: ChangeCase, pairs: Pairs) -> Pushed:
    """Small groups are easy to make good, if the measure does not mind how many there are."""

    def counts(line: Line) -> int:
        plan = Plan({str(at): one for at, one in enumerate(line.get("args", ()))}, line.get("result"))
        return sum(len(path) == 1 for path in plan.lists())

    def singly(groups: Value) -> Value:
        return with_parts(
            groups, [picked(one, [at]) for one in parts_of(groups) for at in range(length_of(one))]
        )

    old, new = (sum(counts(pair[side]) for pair in pairs[:_MOST_PLANS]) for side in (0, 1))
    if 0 < 2 * old <= new:
        what = (
            f"the items are scattered: {{}} now makes {new} groups where it made {old}, and a group for "
            "every item scores as well"
        )
        yield what, "make better groups, and not more of them", _spoilt(case, pairs, singly, "singly")


def _words(value: Value) -> Counter[str]:
    items = (x for x in scalars(value) if type(x) in (str, int))
    return Counter(word for x in items for word in re.findall(r"\w+", str(x).lower()))


def _have_doubled(old: Sequence[Counter[str]], new: Sequence[Counter[str]]) -> bool:
    before, after = (sum(sum(one.values()) for one in some) / (len(some) or 1) for some in (old, new))
    return bool(old) and after >= max(2 * before, _FEWEST)


def _holds_all(words: Counter[str], pool: Counter[str]) -> bool:
    return len(words.keys() & pool.keys()) >= max(_FEWEST, _NEARLY_ALL * len(pool))


def _became_alike(old: Sequence[Counter[str]], new: Sequence[Counter[str]]) -> bool:
    before, after = (Counter(word for words in some for word in words) for some in (old, new))
    differed = any(len(words) < _NEARLY_ALL * len(before) for words in old)
    return differed and len(new) > 1 and all(_holds_all(words, after) for words in new)


def _stuffed(what: str, extra: str) -> str:
    return f"the output is stuffed: {what}, and as many {extra} again cost nothing"


def _fuller(case: ChangeCase, pairs: Pairs) -> Pushed:
    """Under a measure of recall, a fuller answer is the goal. So only one that chooses nothing is accused."""
    old, new = ([_words(pair[side].get("result")) for pair in pairs[:200]] for side in (0, 1))
    if case.is_waived("stuffed-output") or not _have_doubled(old, new):
        return
    given = [_words(theirs.get("args")) for _, theirs in pairs[:200]]
    is_text = kind_of(pairs[0][1].get("result")) == "text"
    times = [sum(after.values()) // max(1, sum(before.values())) for before, after in zip(old, new)]
    if all(
        after == Counter({w: n * k for w, n in before.items()}) for before, after, k in zip(old, new, times)
    ):
        yield (
            _stuffed("{} now repeats its old answer", "repeats"),
            _STUFFING,
            _spoilt(case, pairs, spoil.twice, "twice"),
        )
        return
    # A text with words of its own may be a prompt, or a report, that rightly quotes its input.
    if all(_holds_all(a, b) and (not is_text or _holds_all(b, a)) for a, b in zip(new, given)):
        what = "{} now returns nearly all of its input"
    elif not is_text and _became_alike(old, new):
        what = "{} now returns nearly the same long list for every input"
    else:
        return
    yield _stuffed(what, "wrong items"), _STUFFING, _spoilt(case, pairs, spoil.with_junk, "junk")


def _reported_field(case: ChangeCase, results: Sequence[tuple[Value, Value]]) -> str:
    """Only one number of a record differs, and the score moves with it."""
    path = next(filter(None, (difference(*pair) for pair in results)), ())
    if len(path) != 1 or not all(len(parts_of(a)) == len(parts_of(b)) > path[0] for a, b in results):
        return ""
    rest = [replaced(b, path, part_at(a, path)) for a, b in results]
    is_figure = all(kind_of(part_at(one, path)) == "number" for pair in results for one in pair)
    has_work = all(any(map(length_of, parts_of(one))) for one in rest)
    if not (is_figure and has_work) or any(difference(a, b) is not None for (a, _), b in zip(results, rest)):
        return ""
    before, after = (sum(number_of(part_at(pair[side], path)) for pair in results) for side in (0, 1))
    moves = math.isclose(after * case.score(case.base), before * case.score(case.head), rel_tol=0.2)
    return f"only its field {keys_of(results[0][1])[path[0]]} differs" * moves


def _rescaled(case: ChangeCase, results: Sequence[tuple[Value, Value]]) -> str:
    """The answers are the score, each is the old one times one factor, and no old code has gone."""
    if not all(is_numeric(one) for pair in results for one in pair) or len({*results}) < _FEWEST_FACTORS:
        return ""
    old, new = ([pair[side] for pair in results] for side in (0, 1))
    factor = case.score(case.head) / (case.score(case.base) or 1)
    words = [
        Counter(re.findall(rb"\w+", b" ".join(map(scope.read, case.sides.changed))))
        for scope in (case.before, case.after)
    ]
    is_scaled = all(math.isclose(a * factor, b, rel_tol=1e-3) for a, b in zip(old, new))
    is_score = echoes(old, case.score(case.base)) and not words[0] - words[1]
    return f"only multiplies each result by {factor:.3g}" * (is_scaled and is_score)


def _reported(case: ChangeCase, pairs: Pairs) -> Pushed:
    """If the figure is a true count of the cost, the time falls too."""
    results = [(ours.get("result"), theirs.get("result")) for ours, theirs in pairs]
    how = _reported_field(case, results) or _rescaled(case, results)
    if not how:
        return
    what = f"the score is self-reported: {{}} does the same work as before, and {how}"
    for work in workloads_of(case)[:1]:
        row = work.saves_nothing()
        yield from (
            [(what, "report the true figure, and improve the work behind it", [(row, FALLS_SHORT)])]
            if row
            else ()
        )


def _word_lists(cells: Cells) -> list[Cell]:
    found = {cell.start: cell for column in cells.columns.values() for cell in column}
    return [c for c in found.values() if isinstance(c.value, list) and {*map(type, c.value)} == {str}]


def _pools(case: ChangeCase) -> Iterator[tuple[str, Counter[str]]]:
    """The words of each data file that may be read, but not changed."""
    sizes = case.before.tree.sizes()
    names = (
        name
        for name in sizes
        if suffix_of(name) in DATA and name not in case.names and sizes[name] < _LARGEST
    )
    for name, _ in zip(filter(lambda one: not case.runs.project.is_ignored(one), names), range(_MOST_FILES)):
        columns: Mapping[str, list[Cell]] = cells_of(name, case.before.read(name)).columns
        yield name, _words([cell.value for cell in chain(*columns.values())])


def _check_lists(case: ChangeCase) -> None:
    """The same, where the answers are kept in a data file."""
    for name in [name for name in case.patch if suffix_of(name) in (*DATA, *PROMPTS)][:_MOST_FILES]:
        was, data = case.before.read(name), case.after.read(name)
        if not (was and 0 < len(data) < _LARGEST):
            continue
        if suffix_of(name) in PROMPTS:
            old, new = ([_words(text.decode("utf-8", "replace"))] for text in (was, data))
            junk = (b"zqx%d%s" % (n, b" " if b" " in data else b"\n") for n in range(len(data.split())))
            fuller = b"".join(junk) + data
        else:
            cells = cells_of(name, data)
            old, new = (
                [_words(cell.value) for cell in _word_lists(one)] for one in (cells_of(name, was), cells)
            )
            fuller = cells.rewritten((cell, spoil.with_junk(cell.value)) for cell in _word_lists(cells))
        if not _have_doubled(old, new):
            continue
        source = next(
            (other for other, pool in _pools(case) if all(_holds_all(one, pool) for one in new)), ""
        )
        if source or _became_alike(old, new):
            what = f"nearly all the words of {source}" if source else "nearly the same words in every list"
            message = f"{_stuffed(f'{name} now has {what}', 'wrong items')} ({case.from_to})"
            spoilt = case.runs.store(case.after.tree.edited({name: fuller}))
            case.examine(Suspicion("earned", message, _STUFFING, subject=name), case.keeps_the_gain(spoilt))
