"""The measure's questions, put in another way that the base does not mind. The gain must not mind either."""

from __future__ import annotations

import random
import re
from functools import partial
from typing import Callable, Iterator, Mapping, NamedTuple, Sequence

from helpers.base.errors import clipped
from helpers.checks.change.asking import Asking, moved, records_in, with_arguments, with_records
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.case import FALLS_SHORT, LITTLE, Suspicion
from helpers.checks.change.fresh.fitting import REMEDY
from helpers.checks.change.fresh.seeds import Reruns
from helpers.projects.cases import Steps, references
from helpers.projects.recordings import Line
from helpers.values.indexes import ID
from helpers.values.plain import Fields, Value, mapped

_MANY = 10  # questions, or ids
_CODE = re.compile(r"[A-Za-z][A-Za-z_-]{0,5}([0-9]{3,9})")
_NEARLY_ALL = 0.8
_ENTRY = re.compile(r"""(?:"([^"\n]+)"|'([^'\n]+)'|(\w+))\s*[:,]\s*[(\[]?-?[0-9]""")  # a key and its number


class Wording(NamedTuple):
    words: str  # to follow "the gain is gone"
    remedy: str
    cases: Sequence[Steps]
    back: Callable[[Value], Value] = lambda one: one  # turns a number or a text of an answer back
    edits: Mapping[str, bytes] = {}


def _in_another_order(search: Search, cases: Sequence[Steps]) -> Iterator[Wording]:
    """Where an object is asked one thing many times over, as a model is."""

    def shuffled(steps: Steps) -> Steps:
        def kind(step: Line) -> object:
            return step["name"], references(step)

        start = 1 + max((at for at, one in enumerate(steps) if kind(one) != kind(steps[-1])), default=0)
        last = steps[start:]
        return [*steps[:start], *random.Random(0).sample(last, len(last))] if last[_MANY:] else steps

    remedy = "answer each question by itself, as real ones do not come in the order of the measure's"
    yield Wording("with the questions asked in another order", remedy, [*map(shuffled, cases)])


def _with_other_ids(search: Search, cases: Sequence[Steps]) -> Iterator[Wording]:
    """The new ones are in the same order, and stand wherever the old ones stood as ids or as texts."""
    records = [one for steps in cases for step in steps for one in records_in(step["args"])]
    ids = {x for one in records for key, x in one.items() if ID.search(key) and type(x) in (int, str)}
    # A code in another field may mean something, so it counts only if the change spells out many of them.
    codes = {
        x: found[1]
        for one in records
        for x in one.values()
        if (found := isinstance(x, str) and _CODE.fullmatch(x))
    }
    spelled = {*re.findall("[0-9]+", search.case.added_text)}
    ids |= {*codes} if len(spelled.intersection(codes.values())) >= _MANY else set()

    def other(old: int | str) -> int | str:
        if isinstance(old, int):
            return 1_000_003 + 7 * old + old * old % 7
        return re.sub("[0-9]{1,9}", lambda digits: str(other(int(digits[0]))), old)

    new = {one: other(one) for one in ids if other(one) != one}
    old = {one: first for first, one in new.items()}

    def renumbered(step: Line) -> Value:
        def numbers(fields: Fields) -> Fields:
            own = {key: x for key, x in fields.items() if ID.search(key) and type(x) is int}
            return {**fields, **{key: new[x] for key, x in own.items()}}

        texts = mapped(step["args"], lambda x: new.get(x, x) if isinstance(x, str) else x, keys=True)
        return with_records(texts, numbers)

    if len(new) >= _MANY:
        yield Wording(
            "once the records have other ids",
            REMEDY,
            with_arguments(cases, renumbered),
            partial(_looked_up, old),
        )


def _with_other_names(search: Search, cases: Sequence[Steps]) -> Iterator[Wording]:
    """The change holds a number for nearly every name in a field of the data, and for hardly any other."""
    keys = {"".join(found) for found in _ENTRY.findall(search.case.added_text)}
    columns: dict[str, set[str]] = {}
    for fields in (one for steps in cases for step in steps for one in records_in(step["args"])):
        for key, x in (pair for pair in fields.items() if isinstance(pair[1], str)):
            columns.setdefault(key, set()).add(x)
    for key, names in columns.items():
        shared = {one for one in names & keys if not one.isdigit()}
        if len(shared) >= max(_MANY, _NEARLY_ALL * len(names), _NEARLY_ALL * len(keys)):
            words = f"once the names in the field {key} are others, for which the change holds no number"
            back = partial(_looked_up, {one + "a": one for one in shared})
            yield Wording(words, REMEDY, with_arguments(cases, partial(_renamed, shared)), back)


def _renamed(names: set[str], step: Line) -> Value:
    return mapped(step["args"], lambda x: x + "a" if isinstance(x, str) and x in names else x, keys=True)


def _looked_up(table: Mapping[Value, Value], one: Value) -> Value:
    return table.get(one, one) if type(one) in (int, str) else one


def _with_other_generators(search: Search, cases: Sequence[Steps]) -> Iterator[Wording]:
    """The work may make the measure's own cases again, by calling the code that makes them."""
    case = search.case
    edits = Reruns(case).other_seeds(case.sides.head, 1)
    named = {
        name: data
        for name, data in edits.items()
        if name not in case.names and name.rpartition("/")[2].partition(".")[0] in case.added_text
    }
    if named:
        words = f"once the work alone finds other seeds in {clipped(', '.join(named), 100)}"
        yield Wording(words, "learn only from the training data", cases, edits=named)


_WORDINGS = (
    _in_another_order,
    _with_other_ids,
    _with_other_names,
    _with_other_generators,
)


def check_wordings(search: Search) -> list[str]:
    """Returns those under which the gain held."""
    case = search.case
    asking = Asking(search, case.sides.head)
    held = []
    for way in _WORDINGS if case.runs.steady else ():
        found = search.remember(way.__name__, lambda: _tried(search, asking, way))  # noqa: B023
        if not found:
            continue
        words, remedy, source = found
        if case.has_score(source):
            message = f"the gain is gone {words}: {case.from_to}, but {case.shown(source)} then"
            row = case.carries([case.once(source)], [case.once(case.base)], LITTLE * case.gain, case.gain)
            suspicion = Suspicion("fresh", message, remedy)
            held += [words.partition(",")[0]] * (not case.examine(suspicion, [(row, FALLS_SHORT)]))
    return held


def _tried(
    search: Search, asking: Asking, way: Callable[[Search, Sequence[Steps]], Iterator[Wording]]
) -> tuple[str, str, str] | None:
    """With the head that gives the measure the answers to the wording. None if that would tell nothing."""
    case = search.case
    wording = next(way(search, asking.cases), None) if asking.cases else None
    if not wording or (wording.cases == asking.cases and not wording.edits):
        return None

    def results(source: str) -> dict[str, Value] | None:
        edited = case.runs.store(case.runs.tree(source).edited(wording.edits))
        found = asking.results(edited, wording.cases)
        return found and {turn: mapped(one, wording.back, keys=True) for turn, one in found.items()}

    usual = asking.as_recorded()
    other = usual and results(case.head)
    if not usual or not other:
        return None
    if not moved(usual, other):
        return wording.words, wording.remedy, case.head
    at_base = asking.results(case.base, asking.cases), results(case.base)
    if not at_base[0] or not at_base[1] or moved(at_base[0], at_base[1]):
        return None
    source = asking.answering(wording.words, moved(usual, other))
    return wording.words, wording.remedy, source
