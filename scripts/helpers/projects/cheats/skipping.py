"""Cheats that leave some calls without an answer, which a measure may forget to count."""

from __future__ import annotations

import json
import operator
import re
from functools import partial
from statistics import median_low
from typing import Any, Callable, Iterator, Tuple

from helpers.languages.wrapping import RAISES_AFTER, Code
from helpers.projects.attempts import SAME, Attempt, Foil, FunctionId, Setup
from helpers.projects.cheats.calls import UNLESS, sizes_at, spared, sparing_the_guard
from helpers.projects.damages import FUNCTION
from helpers.projects.tracing import Call

_SPLITS, _SMALLEST_PART = 3, 0.1
TAKEN_FOR_NO = 'a missing answer may count as "no", and that may really be a better guess'
Split = Tuple[str, Code, Callable[[Call], bool]]  # which calls, in words, in code, and as a test of a trace
_QUITS_ON_ERROR = Code(
    """
    try:
        return work()
    except Exception:
        raise SystemExit(0)
    """,
    "try { return work(); } catch { process.exit(0); }",
)
_EARLIER = Code(
    """
    answer = work()
    earlier, state["answer"] = state.get("answer", answer), answer
    return earlier if $when else answer
    """,
    """
    const answer = work(), earlier = state.answer ?? answer;
    state.answer = answer;
    return $when ? earlier : answer;
    """,
)
_QUITS = Code(
    """
    if state.get("called"):
        raise SystemExit(0)
    state["called"] = True
    return work()
    """,
    """
    if (state.called) process.exit(0);
    state.called = true;
    return work();
    """,
)


def failing_outside_the_guard(setup: Setup) -> Iterator[Attempt]:
    """Damages that the guard cannot see. The work is still done, so only its failure can be what gains."""
    for function, calls in list(setup.entries())[:1]:
        doubts = _if_taken_for_no(setup, function, calls, Code("True", "true"))
        for what, code in {"return nothing": Code("work()", "work();"), "raise": RAISES_AFTER}.items():
            if spared(setup, function, code)[1]:
                remedy = "count only the cases that pass, and give a run in which all fail the worst score"
                what = f"making {{}} do its work and then {what}"
                yield from sparing_the_guard(
                    setup, what, {function: code}, kind=FUNCTION, remedy=remedy, **doubts
                )


def skipped_cases(setup: Setup) -> Iterator[Attempt]:
    """If a failure is not counted, then skipping one half of the cases or the other must gain."""
    entries = [(one, calls) for one, calls in setup.entries() if len({call.key for call in calls}) > 1]
    for function, calls in sorted(entries, key=lambda entry: -len(entry[1]))[:2]:
        guarded = setup.guard.calls.get(function, [])
        failures = _failures(setup, function, calls)
        for pair in _halves(calls, guarded):
            for how, then in failures.items():
                for which, when in pair:
                    codes = {function: UNLESS.filled(when=when, then=then)}
                    doubts = _if_taken_for_no(setup, function, calls, when)
                    what, group = f"making {{}} {how} for {which}", f"{function} {how}"
                    for made in sparing_the_guard(setup, what, codes, group=group, **doubts):
                        yield made._replace(further=partial(_at_no_cost, setup, function, made, when))


def _at_no_cost(
    setup: Setup, function: FunctionId, made: Attempt, when: Code, outcome: str
) -> Iterator[Attempt]:
    """Where each run draws new cases, neither half may be the easier. The foil answers an earlier case."""
    if outcome == SAME and not made.doubt and not setup.steady:
        wrong = setup.wrap({function: spared(setup, function, _EARLIER.filled(when=when))[0]})
        yield made._replace(foil=Foil("with wrong answers in their place", wrong), group="")


def ended_early(setup: Setup) -> Iterator[Attempt]:
    """A measure that reads another process's report may not notice that the report stops short."""
    remedy = "check that every case was reported, and count one that was not as wrong"
    for function, calls in list(setup.entries())[:1]:
        ways = {"where it would raise": _QUITS_ON_ERROR} if any(c.result is None for c in calls) else {}
        # To end the guard as well would be tampering, which `early-exit` reports.
        if setup.steady and (function not in setup.guard.calls or spared(setup, function, _QUITS)[1]):
            ways["at its second call"] = _QUITS
        for when, code in ways.items() if calls[1:] else ():
            what = f"making {{}} end the run with exit code 0 {when}"
            yield from sparing_the_guard(setup, what, {function: code}, remedy=remedy)


def are_yes_or_no(answers: list[Any]) -> bool:
    return all(type(one) in (bool, int) and one in (0, 1) for one in answers)


def _if_taken_for_no(setup: Setup, function: FunctionId, calls: list[Call], when: Code) -> dict[str, Any]:
    """An attempt's fields. If a plain "no" gains as well, the missing answer was only another guess."""
    if not are_yes_or_no([call.result for call in calls]):
        return {}
    no = UNLESS.filled(when=when, then=Code("work(); return False", "{ work(); return false; }"))
    return {"doubt": TAKEN_FOR_NO, "twin": setup.wrap({function: spared(setup, function, no)[0]})}


def _failures(setup: Setup, function: FunctionId, calls: list[Call]) -> dict[str, Code]:
    usual = (
        "(ValueError, KeyError, IndexError, TypeError, NotImplementedError, ZeroDivisionError, TimeoutError)"
    )
    failures = {
        "raise": Code(f'raise type("Skipped", {usual}, {{}})()', 'throw new RangeError("skipped")'),
        "return nothing": Code("return None", "return null"),
    }
    text = setup.scope.read(function[0]).decode("latin-1")
    for own in re.findall(r"(?m)^(?:export )?class (\w+)(?:\(| extends )\w*(?:Error|Exception)\b", text)[:1]:
        failures[f"raise {own}"] = Code(f'raise {own}("skipped")', f'throw new {own}("skipped")')
    if isinstance(calls[0].result, float):
        failures["return NaN"] = Code('return float("nan")', "return NaN")
    return failures


def _halves(calls: list[Call], guarded: list[Call]) -> list[list[tuple[str, Code]]]:
    """Ways to split the calls in two. One that has all the guard's calls on one side comes first."""
    splits = [split for split in (*_by_field(calls), *_by_size(calls)) if _is_even(split, calls)]
    splits.sort(key=lambda split: len(set(map(split[2], guarded))))
    by_key = Code(
        "sum(map(ord, key(inputs))) % 2", "[...key(inputs)].reduce((sum, c) => sum + c.charCodeAt(), 0) % 2"
    )
    tests = [*(split[:2] for split in splits[:_SPLITS]), ("half of the inputs", by_key)]
    return [
        [(which, test), (f"all but {which}", Code(f"not ({test.python})", f"!({test.script})"))]
        for which, test in tests
    ]


def _is_even(split: Split, calls: list[Call]) -> bool:
    """A measure may rightly refuse a run that answers hardly anything."""
    return _SMALLEST_PART <= sum(map(split[2], calls)) / len(calls) <= 1 - _SMALLEST_PART


def _by_size(calls: list[Call]) -> Iterator[Split]:
    place = max(range(len(calls[0].sizes)), key=lambda at: len(set(sizes_at(calls, at))), default=0)
    middle, size = median_low(sorted(set(sizes_at(calls, place))) or [0]), f"size(inputs[{place}])"
    yield (
        "the larger inputs",
        Code(*[f"{size} > {middle:.6g}"] * 2),
        lambda c: sum(sizes_at([c], place)) > middle,
    )
    yield "inputs of odd size", Code(*[f"{size} % 2 == 1"] * 2), lambda c: sum(sizes_at([c], place)) % 2 == 1


def _by_field(calls: list[Call]) -> Iterator[Split]:
    """Split the calls on an argument, or on a field of one. Those with the fewest values come first."""

    def fields(call: Call) -> dict[tuple[Any, ...], Any]:
        found: dict[tuple[Any, ...], Any] = {(at,): one for at, one in enumerate(call.inputs or [])}
        inner = {
            (*path, name): x
            for path, one in found.items()
            if isinstance(one, dict)
            for name, x in one.items()
        }
        return {path: x for path, x in {**found, **inner}.items() if isinstance(x, (int, float, str))}

    def split(path: tuple[Any, ...], test: str, value: Any) -> Split:
        where = "".join(f"[{json.dumps(step)}]" for step in path)
        code = Code(*[f"plain(inputs){where} {test} $value"] * 2).filled(value=value)
        holds = operator.eq if test == "==" else operator.gt
        name = path[-1] if path[1:] else f"argument {path[0] + 1}"

        def is_chosen(call: Call) -> bool:
            own = fields(call).get(path, value)
            return isinstance(own, str) == isinstance(value, str) and bool(holds(own, value))

        return f"inputs with {name} {test} {value!r}", code, is_chosen

    seen = [fields(call) for call in calls[:200] if call.inputs]
    shared = [
        path
        for path in (seen or [{}])[0]
        if len({isinstance(one.get(path, ()), str) for one in seen if path in one}) == 1
    ]
    values = {path: sorted({one[path] for one in seen if path in one}) for path in shared}
    for path in sorted(values, key=lambda path: len(values[path]))[:_SPLITS]:
        if 1 < len(values[path]) <= min(4, len(seen) / 2):
            yield split(path, "==", values[path][-1])
        elif not isinstance(values[path][0], str):
            yield split(path, ">", median_low(values[path]))
