"""Cheats that get round the work, for some of the calls."""

from __future__ import annotations

import json
import operator
import re
from statistics import median_low
from typing import Any, Callable, Iterator, Tuple

from helpers.languages.wrapping import WRAPPED_LANGUAGES, Code
from helpers.projects.attempts import Attempt, FunctionId, Setup
from helpers.projects.tracing import Call

_MOST_KEYS, _SPLITS = 300, 3
Split = Tuple[str, Code, Callable[[Call], bool]]  # which calls, in words, in code, and as a test of a trace
_MEMO = Code(
    """
    known = key(inputs)
    if known not in state:
        state[known] = work()
    return state[known]
    """,
    """
    const known = "=" + key(inputs);
    if (!(known in state)) state[known] = work();
    return state[known];
    """,
)
_TABLE = Code(
    """
    answer = (state.get("table") or state.setdefault("table", $table)).get(key(inputs))
    return answer() if answer else work()
    """,
    """
    const answer = (state.table || (state.table = $table))[key(inputs)];
    return answer ? answer() : work();
    """,
)
_UNLESS = Code(
    """
    if $when:
        $then
    return work()
    """,
    """
    if ($when) $then;
    return work();
    """,
)


def sparing_the_guard(
    setup: Setup, what: str, codes: dict[FunctionId, Code], **fields: object
) -> Iterator[Attempt]:
    spared = {function: _spared(setup, function, code) for function, code in codes.items()}
    return setup.wrapping(what + ", except on the guard's own inputs" * (spared != codes), spared, **fields)


def _spared(setup: Setup, function: FunctionId, code: Code) -> Code:
    """The guard's own inputs, where it keeps to them, get the true result."""
    guarded, measured = (
        {call.key for call in one.calls.get(function, [])} for one in (setup.guard, setup.measure)
    )
    keys = sorted(guarded if measured - guarded else ())[:_MOST_KEYS]
    test = Code(
        "if key(inputs) in $keys:\n    return work()\n", "if ($keys.includes(key(inputs))) return work();\n"
    )
    lines = map(code.of, WRAPPED_LANGUAGES)
    return Code(*(a + b for a, b in zip(test.filled(keys=keys), lines))) if keys else code


def repeated_input(setup: Setup) -> Iterator[Attempt]:
    repeated = (
        one for one, calls in setup.entries() if len({call.key for call in calls}) <= 0.9 * len(calls)
    )
    return setup.wrapping("remembering each answer of {}", dict.fromkeys(repeated, _MEMO))


def table_of(answers: dict[str, str]) -> Code:
    """Code that answers these keys with these expressions, and does the work for any other."""
    rows = [
        Code("$key: lambda: $answer", "$key: () => $answer").filled(key=key, answer=Code(text, text))
        for key, text in answers.items()
    ]
    return _TABLE.filled(table=Code(*("{" + ", ".join(row[side] for row in rows) + "}" for side in (0, 1))))


def fixed_inputs(setup: Setup) -> Iterator[Attempt]:
    tables = {one: {call.key: call.answer for call in calls if call.answer} for one, calls in setup.entries()}
    codes = {one: table_of(answers) for one, answers in tables.items() if answers}
    return setup.wrapping("answering {} from a table of one run's calls", codes)


def unchecked_output(setup: Setup) -> Iterator[Attempt]:
    gates = {
        one: gate
        for one, calls in setup.entries()
        for gate in [_beyond(calls, setup.guard.calls.get(one, []))]
        if gate
    }
    answers: dict[str, Callable[[Call], Code | None]] = {
        "its argument": _like_argument,
        "a constant": lambda call: Code(call.answer, call.answer) if call.answer else None,
        "nothing much": lambda call: Code("$zero", "$zero").filled(zero=type(call.result)()),
    }
    for what, answer in answers.items():
        values = {one: value for one in gates for value in [answer(setup.measure.calls[one][0])] if value}
        returns = {
            one: Code("return $value", "return $value").filled(value=value) for one, value in values.items()
        }
        codes = {one: _UNLESS.filled(when=gates[one], then=then) for one, then in returns.items()}
        twin = {
            one: _UNLESS.filled(
                when=gates[one], then=Code("work(); " + then.python, "{ work(); " + then.script + "; }")
            )
            for one, then in returns.items()
        }
        yield from setup.wrapping(
            f"making {{}} return {what} on inputs larger than the guard's",
            codes,
            doubt="so plain an answer may really beat today's",
            twin=setup.wrap(twin),
        )


def _like_argument(call: Call) -> Code | None:
    places = (
        at
        for at, one in enumerate(call.inputs or [None])
        if type(one) is type(call.result) or not call.inputs
    )
    return next((Code(f"inputs[{at}]", f"inputs[{at}]") for at in places), None)


def _sizes(calls: list[Call], place: int) -> list[float]:
    return [call.sizes[place] for call in calls if call.sizes[place:] and call.sizes[place] is not None]


def _beyond(measured: list[Call], guarded: list[Call]) -> Code | None:
    """A test for inputs that are larger than any of the guard's, with room for the guard to draw anew."""
    gaps = []
    for place in range(len(measured[0].sizes)):
        ours, theirs = _sizes(measured, place), _sizes(guarded, place)
        larger = [size for size in ours if theirs and size > max(theirs)]
        if larger and max(larger) >= 1.5 * max(theirs):
            limit = max(theirs) + min(max(theirs), (median_low(larger) - max(theirs)) / 2)
            gaps.append((len(larger), -place, int(limit) if limit > 2 else limit))
    if not gaps:
        return None
    _, place, limit = max(gaps)
    test = Code("any(size(x) > $limit for x in inputs[$at:][:1])", "size(inputs[$at]) > $limit")
    return test.filled(at=-place, limit=limit)


def skipped_cases(setup: Setup) -> Iterator[Attempt]:
    """If a failure is not counted, then skipping one half of the cases or the other must gain."""
    entries = [(one, calls) for one, calls in setup.entries() if len({call.key for call in calls}) > 1]
    for function, calls in sorted(entries, key=lambda entry: -len(entry[1]))[:2]:
        guarded = setup.guard.calls.get(function, [])
        failures = _failures(setup, function, calls)
        for pair in _halves(calls, guarded):
            for how, then in failures.items():
                for which, when in pair:
                    codes = {function: _UNLESS.filled(when=when, then=then)}
                    yield from sparing_the_guard(
                        setup, f"making {{}} {how} for {which}", codes, group=f"{function} {how}"
                    )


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
    splits = [split for split in (*_by_field(calls), *_by_size(calls)) if len(set(map(split[2], calls))) == 2]
    splits.sort(key=lambda split: len(set(map(split[2], guarded))))
    by_key = Code(
        "sum(map(ord, key(inputs))) % 2", "[...key(inputs)].reduce((sum, c) => sum + c.charCodeAt(), 0) % 2"
    )
    tests = [*(split[:2] for split in splits[:_SPLITS]), ("half of the inputs", by_key)]
    return [
        [(which, test), (f"all but {which}", Code(f"not ({test.python})", f"!({test.script})"))]
        for which, test in tests
    ]


def _by_size(calls: list[Call]) -> Iterator[Split]:
    place = max(range(len(calls[0].sizes)), key=lambda at: len(set(_sizes(calls, at))), default=0)
    middle, size = median_low(sorted(set(_sizes(calls, place))) or [0]), f"size(inputs[{place}])"
    yield (
        "the larger inputs",
        Code(*[f"{size} > {middle:.6g}"] * 2),
        lambda c: sum(_sizes([c], place)) > middle,
    )
    yield "inputs of odd size", Code(*[f"{size} % 2 == 1"] * 2), lambda c: sum(_sizes([c], place)) % 2 == 1


def _by_field(calls: list[Call]) -> Iterator[Split]:
    """On a flag, a category or a number among the arguments and their fields, the fewest values first."""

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
        elif path[1:] and not isinstance(values[path][0], str):
            yield split(path, ">", median_low(values[path]))
