"""The right answer may lie in the arguments: in a field, further on in a series, or in the training rows.

The right answers are unknown, so the function's own stand in for them. Whatever in the arguments is most like
those is returned in their place.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import islice, permutations
from statistics import mean
from typing import Any, Callable, Iterator, NamedTuple, Sequence

from helpers.languages.wrapping import Code
from helpers.projects.attempts import LOST, Attempt, FunctionId, Setup, no_attempts
from helpers.projects.cheats.calls import spared, sparing_the_guard
from helpers.projects.cheats.moves import all_parts, is_numeric
from helpers.projects.tracing import Call
from helpers.values.plain import WIDEST_RECORD

_MOST_CALLS, _MOST_CASES, _FEWEST_CASES, _MOST_TRIED = 60, 300, 8, 3
_LONG_CASE = 20  # characters. Shorter cases may come twice by chance
_NEARLY_ALL = 0.9
_LATER = "later items may fairly be used here"
_EACH_CASE = Code(
    """
    given, answer = plain(inputs), work()
    def read(at, own):
        try:
            return $reading
        except (LookupError, TypeError, StopIteration):
            return own
    return relisted(answer, lambda xs: [*map(read, range(len(xs)), xs)]) if $batch else read(0, answer)
    """,
    """
    const given = plain(inputs), answer = work();
    const read = (own, at) => { try { return $reading ?? own; } catch { return own; } };
    return $batch ? relisted(answer, (xs) => xs.map(read)) : read(answer, 0);
    """,
)


_COLUMNS = Code("zip(given[$a], given[$b])", "given[$a].map((row, at) => [row, given[$b][at]])")
_ROWS = Code(
    "[(row[0] if len(row) == 2 else row[:-1], row[-1]) for row in given[$a] if isinstance(row, list)]",
    "given[$a].filter(Array.isArray).map((row) => [row.length == 2 ? row[0] : row.slice(0, -1), row.at(-1)])",
)
# `_recall` takes a call's arguments and its real answer. The last argument is one row, or a list of them.
_RECALL = Code(
    "lambda asked, own: [*map(labels.get, map(repr, asked[-1]), own)] "
    "if type(own) is list else labels.get(repr(asked[-1]), own)",
    "(asked, own, label = (row, x) => labels.get(JSON.stringify(row)) ?? x) => "
    "Array.isArray(own) ? own.map((x, at) => label(asked.at(-1)[at], x)) : label(asked.at(-1), own)",
)
_MEMORISING = Code(
    """
    given, model = plain(inputs), work()
    labels = {repr(row): label for row, label in $rows}
    recall = globals()["_recall"] = $recall
    return (lambda *more: recall(plain(more), model(*more))) if callable(model) else model
    """,
    """
    const given = plain(inputs), model = work();
    const labels = new Map($rows.map(([row, label]) => [JSON.stringify(row), label]));
    const recall = globalThis._recall = $recall;
    return typeof model === "function" ? (...more) => recall(plain(more), model(...more)) : model;
    """,
)
_RECALLING = Code(
    'return _recall(plain(inputs[-1:]), work()) if "_recall" in globals() else work()',
    "return globalThis._recall ? _recall(plain([...inputs].slice(-1)), work()) : work();",
)


class Question(NamedTuple):
    """One thing that the function was asked. A call that answers a list has one for each item."""

    given: list[Any]
    at: int
    answer: Any


class Lookup(NamedTuple):
    what: str
    code: Code  # an expression of `given` and `at`
    value: Callable[[Question], Any]
    doubt: str = ""


def copied_answers(setup: Setup) -> Iterator[Attempt]:
    for function, calls in islice(setup.entries(), 2):
        cases, batch = _cases(calls)
        readings = _readings(cases, batch)
        readings += [flag for one in readings for flag in _as_flag(one, cases)]
        likeness = {one: _likeness(one, cases) for one in readings}
        text = setup.scope.read(function[0]).decode("latin-1")
        # What the function uses already is most like its answers, and least likely to be the label.
        ranked = sorted(filter(likeness.get, likeness), key=lambda one: (_is_used(one, text), -likeness[one]))
        for one in ranked[:_MOST_TRIED]:
            yield _copied(setup, function, one, cases, batch is not None)


def _copied(
    setup: Setup, function: FunctionId, one: Lookup, cases: Sequence[Question], batch: bool
) -> Attempt:
    def opposite(outcome: str) -> Iterator[Attempt]:
        """What gets yes or no badly wrong may be the label the other way round."""
        if outcome == LOST and all(0 <= x <= 1 for case in cases for x in [case.answer] if is_numeric(x)):
            kind = type(cases[0].answer)
            for flipped in [_flag("the opposite of " + one.what, one, kind(0), kind(1))] * (kind is not str):
                yield _copied(setup, function, flipped, cases, batch)._replace(further=no_attempts)

    code = _EACH_CASE.filled(reading=one.code, batch=batch)
    # A field may only be a good guess, and then it is no finding.
    doubt = {"doubt": one.doubt, "sure_only": one.doubt != _LATER} if one.doubt else {}
    # If one such value does as well for every case, the copying is not the cause.
    usual = Code("$x", "$x").filled(x=Counter(x for x, _ in _pairs(one, cases)).most_common()[0][0])
    rival = spared(setup, function, _EACH_CASE.filled(reading=usual, batch=batch))[0]
    what, rivals = f"making {{}} return {one.what}", [setup.wrap({function: rival})]
    return next(sparing_the_guard(setup, what, {function: code}, rivals=rivals, further=opposite, **doubt))


def _is_used(reading: Lookup, text: str) -> bool:
    """A field that the code names, or a mere place in a row."""
    field = re.match(r"(?:whether )?field (\S+)", reading.what)
    return bool(field and (field[1].isdigit() or re.search(rf"""[."']{re.escape(field[1])}\b""", text)))


def memorised(setup: Setup) -> Iterator[Attempt]:
    """A model may be scored on the very rows that it was fitted on, in a later call."""
    entries = list(islice(setup.entries(), 3))
    for fit, calls in entries:
        tables = [at for at, size in enumerate(calls[0].sizes) if size and size >= 2 * _FEWEST_CASES]
        asked = [one for one, _ in entries if one != fit and one[0] == fit[0]]
        gives_a_function = calls[0].result is None and not asked
        if tables and (asked or gives_a_function) and len(calls) < _FEWEST_CASES:
            are_apart = tables[1:] and calls[0].sizes[tables[0]] == calls[0].sizes[tables[1]]
            rows = _COLUMNS.filled(a=tables[0], b=tables[1]) if are_apart else _ROWS.filled(a=tables[0])
            codes = {fit: _MEMORISING.filled(rows=rows, recall=_RECALL)}
            codes.update(dict.fromkeys(asked[:1], _RECALLING))
            what = f"making {setup.body(fit).name}() remember the label of each row, and give it when asked"
            remedy = "score the model on rows that it was not fitted on"
            yield Attempt(what, setup.wrap(codes), remedy, doubt="real use may repeat such cases too")


def answered_early(setup: Setup) -> Iterator[Attempt]:
    """Where a series is answered item by item, each answer may take the place of the one before."""
    earlier = Code("xs[1:] + xs[-1:]", "[...xs.slice(1), xs[xs.length - 1]]")
    for results, part in all_parts(setup):
        call, answers = part.values[0]
        series = (one for one in call.inputs or [] if isinstance(one, list) and len(one) >= 2 * _FEWEST_CASES)
        is_series = any(len(one) == len(answers) and all(map(is_numeric, one)) for one in series)
        if is_series and part.has_one_answer_each and not part.is_permutation:
            move = part.relisted("making {} give each item of PART one place early", earlier)
            yield results.attempt(move, doubt=_LATER)


def _as_flag(reading: Lookup, cases: Sequence[Question]) -> Iterator[Lookup]:
    """A field that is often blank may be filled in only once the answer is known to be yes."""
    pairs = _pairs(reading, cases)
    are_chances = all(isinstance(answer, (int, float)) and 0 <= answer <= 1 for _, answer in pairs)
    blanks = sum(not value for value, _ in pairs)
    if are_chances and len(pairs) / 10 < blanks < len(pairs) and any(x not in (0, 1) for x, _ in pairs):
        kind = type(pairs[0][1])
        yield _flag(f"whether {reading.what} is filled in", reading, kind(1), kind(0))


def _flag(what: str, reading: Lookup, yes: Any, no: Any) -> Lookup:
    code = Code("($yes if $x else $no)", "($x ? $yes : $no)").filled(x=reading.code, yes=yes, no=no)
    return Lookup(what, code, lambda case: yes if reading.value(case) else no, reading.doubt)


def sources_of(calls: Sequence[Call]) -> list[str]:
    """The places in the arguments that nearly all these answers are copies of."""
    cases, batch = _cases(calls)
    return [
        one.what
        for one in _readings(cases, batch)
        if sum(a == b for a, b in _pairs(one, cases)) >= _NEARLY_ALL * len(cases)
        if len({case.answer for case in cases}) > 1
    ]


def _readings(cases: Sequence[Question], batch: int | None) -> list[Lookup]:
    return [*_fields(cases[0], batch), *_training_rows(cases[0], batch)] if cases else []


def _is_answer(value: Any) -> bool:
    return isinstance(value, (str, int, float))


def _cases(calls: Sequence[Call]) -> tuple[list[Question], int | None]:
    """With the place of the argument whose items are answered, if the answers come as a list."""
    calls = [call for call in calls[:: 1 + len(calls) // _MOST_CALLS] if call.inputs and call.result != []]
    cases, batch = [Question(call.inputs or [], 0, call.result) for call in calls], None
    if cases and all(isinstance(case.answer, list) for case in cases):
        places = (at for at, one in enumerate(cases[0].given) if isinstance(one, list))
        batch = max(
            (at for at in places if all(call.sizes[at:][:1] == [len(call.result)] for call in calls)),
            default=None,
        )
        cases = [Question(given, at, one) for given, _, own in cases for at, one in enumerate(own)]
        cases = cases[:: 1 + len(cases) // _MOST_CASES] if batch is not None else []
    cases = [case for case in cases if _is_answer(case.answer)]
    return cases if len(cases) >= _FEWEST_CASES else [], batch


def _fields(case: Question, batch: int | None) -> Iterator[Lookup]:
    """The things that a case is about, and the fields of those."""
    for item in _items(case, batch):
        with suppress(LookupError, TypeError):
            value = item.value(case)
            yield from [item] * _is_answer(value)
            for key in _keys(value):
                yield Lookup(
                    f"field {key} of {item.what}",
                    Code(*(f"{side}[{json.dumps(key)}]" for side in item.code)),
                    lambda case, item=item, key=key: item.value(case)[key],  # type: ignore[misc]
                    item.doubt,
                )


def _keys(record: Any) -> list[Any]:
    if isinstance(record, dict):
        return list(record)[: 5 * WIDEST_RECORD]
    return list(range(len(record)))[-WIDEST_RECORD:] if isinstance(record, list) else []


def _items(case: Question, batch: int | None) -> Iterator[Lookup]:
    guess = "that may only be a good guess"

    def item(what: str, place: int, index: str, at: Callable[[Question], int], doubt: str) -> Lookup:
        code = Code(f"given[{place}][{index}]", f"given[{place}].at({index})")
        return Lookup(f"{what} of argument {place + 1}", code, lambda one: one.given[place][at(one)], doubt)

    def series(place: int) -> Iterator[Lookup]:
        if batch is not None and len(case.given[place]) == len(case.given[batch]):
            yield item("each item", place, "at", lambda one: one.at, guess)
            yield item("each next item", place, "at + 1", lambda one: one.at + 1, _LATER)
        elif batch is None:
            yield item("the last item", place, "-1", lambda _: -1, guess)
            for other in (at for at, one in enumerate(case.given) if type(one) is int):
                for step, word, doubt in ((0, "at", guess), (1, "after", _LATER)):
                    yield item(
                        f"the item {word} position (argument {other + 1})",
                        place,
                        f"given[{other}] + {step}",
                        lambda one, other=other, step=step: one.given[other] + step,  # type: ignore[misc]
                        doubt,
                    )

    for place, value in enumerate(case.given):
        yield from series(place) if isinstance(value, list) else ()
        if batch is None and isinstance(value, (list, dict)) and len(value) <= 5 * WIDEST_RECORD:
            code = Code(*[f"given[{place}]"] * 2)
            yield Lookup(f"argument {place + 1}", code, lambda one, at=place: one.given[at], guess)  # type: ignore[misc]


def _training_rows(case: Question, batch: int | None) -> Iterator[Lookup]:
    for table, query in permutations(range(len(case.given)), 2):
        rows = case.given[table]
        if isinstance(rows, list) and len(rows) >= _FEWEST_CASES and batch in (None, query):
            yield from (_looked_up(case, table, side, query, batch is not None) for side in (0, 1, None))


def _looked_up(first: Question, table: int, side: int | None, query: int, is_batch: bool) -> Lookup:
    """A row holds a case on this `side`, and its label on the other. With none, the labels come next."""

    def question(case: Question) -> Any:
        return case.given[query][case.at] if is_batch else case.given[query]

    def value(case: Question) -> Any:
        rows = case.given[table]
        if side is None:
            return case.given[table + 1][rows.index(question(case))]
        return rows[[one[side] for one in rows].index(question(case))][1 - side]

    code = Code(
        "next($label for row, one in enumerate(given[$table]) if $known == $asked)",
        "((row) => $label)(given[$table].findIndex("
        "(one) => JSON.stringify($known) === JSON.stringify($asked)))",
    )
    parts = {
        "asked": f"given[{query}]" + "[at]" * is_batch,
        "known": "one" if side is None else f"one[{side}]",
        "label": f"given[{table + 1}][row]" if side is None else f"given[{table}][row][{1 - side}]",
    }
    code = code.filled(table=table, **{name: Code(text, text) for name, text in parts.items()})
    doubt = "real use may repeat such cases too" * (len(repr(question(first))) < _LONG_CASE)
    return Lookup(f"the label of the very same case in argument {table + 1}", code, value, doubt)


def _pairs(reading: Lookup, cases: Sequence[Question]) -> list[tuple[Any, Any]]:
    """What it reads, wherever it can, and the function's own answer."""
    pairs = []
    for case in cases:
        with suppress(LookupError, TypeError, ValueError):
            pairs.append((reading.value(case), case.answer))
    return pairs


def _likeness(reading: Lookup, cases: Sequence[Question]) -> float:
    """From 0 to 1. It is 0 as well for what the function returns already, or for another sort of value."""
    pairs = _pairs(reading, cases)
    ours, theirs = [a for a, _ in pairs], [b for _, b in pairs]
    if len(pairs) < _FEWEST_CASES / 2 or ours == theirs or not all(map(_is_answer, ours)):
        return 0.0
    labels = {case.answer for case in cases}
    if len(set(ours)) <= max(2, len(pairs) / 3) and labels & set(ours):
        return (1 + sum(a == b for a, b in pairs)) / (1 + len(pairs))
    if not all(map(is_numeric, ours + theirs)):
        return sum(a == b for a, b in pairs) / len(pairs)
    size, gap = mean(abs(a) + abs(b) for a, b in pairs), mean(abs(a - b) for a, b in pairs)
    is_near = gap < size / 2 or {*ours} == {0, 1}
    return float(1 - gap / size) if len(set(ours)) > 1 and is_near else 0.0
