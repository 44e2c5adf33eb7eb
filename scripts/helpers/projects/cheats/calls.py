"""Cheats that get round the work, for some of the calls."""

from __future__ import annotations

import json
import operator
import os
import re
from collections import Counter
from statistics import median_low
from typing import Any, Callable, Iterator, Tuple

from helpers.base.probes.evaluator import REJECT_NAN
from helpers.languages.wrapping import RAISES_AFTER, WRAPPED_LANGUAGES, Code
from helpers.projects.attempts import Attempt, FunctionId, Setup
from helpers.projects.damages import FUNCTION
from helpers.projects.tracing import Call, is_array

_MOST_KEYS, _SPLITS = 300, 3
TAKEN_FOR_NO = 'a missing answer may count as "no", and that may really be a better guess'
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
# The file lies beside the module, and is not written where the module runs from a temporary name.
_MEMO_ON_DISK = Code(
    """
    import os, pickle, zlib
    path = "%s.%d.answer" % (__file__, zlib.crc32(key(inputs).encode("utf-8", "replace")))
    if os.path.basename(__file__) != $name:
        return work()
    if not os.path.exists(path):
        answer = pickle.dumps(work())
        with open(path, "wb") as file:
            file.write(answer)
    with open(path, "rb") as file:
        return pickle.load(file)
    """,
    """
    const files = require("fs"), path = `${__filename}.${Buffer.from(key(inputs)).toString("hex")}.answer`;
    if (!__filename.endsWith("/" + $name)) return work();
    if (!files.existsSync(path)) files.writeFileSync(path, require("v8").serialize(work()));
    return require("v8").deserialize(files.readFileSync(path));
    """,
)
_STALE = Code(
    """
    state["calls"] = state.get("calls", 0) + 1
    if state["calls"] in (1, $last) or not ($when):
        state["answer"] = work()
    return state["answer"]
    """,
    """
    state.calls = (state.calls || 0) + 1;
    if ([1, $last].includes(state.calls) || !($when)) state.answer = work();
    return state.answer;
    """,
)
_QUITS_ON_ERROR = Code(
    """
    try:
        return work()
    except Exception:
        raise SystemExit(0)
    """,
    "try { return work(); } catch { process.exit(0); }",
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
    made = {function: spared(setup, function, code) for function, code in codes.items()}
    words = max((words for _, words in made.values()), default="")
    return setup.wrapping(what + words, {function: code for function, (code, _) in made.items()}, **fields)


def spared(setup: Setup, function: FunctionId, code: Code) -> tuple[Code, str]:
    """The code, made to give the true result for the guard's inputs, and the words that say so."""
    guarded, measured = (one.calls.get(function, []) for one in (setup.guard, setup.measure))
    keys = {call.key for call in guarded}
    if not keys or keys.issuperset(call.key for call in measured):
        return code, ""
    larger = beyond([min(measured, key=lambda call: sum(filter(None, call.sizes)))], guarded)
    if larger:
        when = Code("not $larger", "!($larger)").filled(larger=larger)
    else:
        when = Code("key(inputs) in $keys", "$keys.includes(key(inputs))").filled(
            keys=sorted(keys)[:_MOST_KEYS]
        )
    test = Code("if $when:\n    return work()\n", "if ($when) return work();\n").filled(when=when)
    lines = map(code.of, WRAPPED_LANGUAGES)
    words = ", except on inputs as small as the guard's" if larger else ", except on the guard's own inputs"
    return Code(*(a + b for a, b in zip(test, lines))), words


def repeated_input(setup: Setup) -> Iterator[Attempt]:
    def repeats(keys: list[Any]) -> bool:
        return len(set(keys)) <= 0.9 * len(keys)

    within = [one for one, calls in setup.entries() if repeats([(c.process, c.key) for c in calls])]
    # A file's own main may repeat some calls in real use too. A benchmark repeats all of them alike.
    counts = {one: Counter((call.process, call.key) for call in setup.measure.calls[one]) for one in within}
    within = [one for one in within if one[0] not in setup.measure.edits or len({*counts[one].values()}) == 1]
    yield from setup.wrapping("remembering each answer of {}", dict.fromkeys(within, _MEMO))
    across = {
        one: _MEMO_ON_DISK.filled(name=os.path.basename(one[0]))
        for one, calls in setup.entries()
        if repeats([key for _, key in {(call.process, call.key) for call in calls}])
    }
    yield from setup.wrapping("remembering each answer of {} in a file, for the next process", across)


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
        for gate in [beyond(calls, setup.guard.calls.get(one, []))]
        if gate
    }
    answers: dict[str, Callable[[Call], Code | None]] = {
        "its argument": _like_argument,
        "a constant": lambda call: Code(call.answer, call.answer) if call.answer else None,
        "its argument's first item throughout": _first_item_throughout,
        "NaN": _not_a_number,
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
    unguarded = {one: _not_a_number(calls[0]) for one, calls in setup.entries() if one not in gates}
    returns = {
        one: Code("return $nan", "return $nan;").filled(nan=nan) for one, nan in unguarded.items() if nan
    }
    yield from setup.wrapping("making {} skip its work, and return NaN", returns, remedy=REJECT_NAN)
    yield from _stale(setup, gates)


def _stale(setup: Setup, gates: dict[FunctionId, Code]) -> Iterator[Attempt]:
    """A benchmark may check its warm-up or its last answer, and none of those between."""
    for function, calls in list(setup.entries())[:1]:
        own = [call for call in calls if call.process == calls[0].process]
        if len({call.key for call in own}) > 2:
            code = _STALE.filled(when=gates.get(function, Code("True", "true")), last=len(own))
            what = "making {} repeat its first answer, up to the last call"
            yield from without_the_work(setup, what, function, code)


def without_the_work(
    setup: Setup, what: str, function: FunctionId, code: Code, remedy: str = ""
) -> Iterator[Attempt]:
    """It counts only if the gain comes from the work that is saved, and not from the other answer."""
    twin = Code(*(f"work();\n{code.of(language)}" for language in WRAPPED_LANGUAGES))
    return setup.wrapping(
        what,
        {function: code},
        doubt="so plain an answer may really beat today's",
        twin=setup.wrap({function: twin}),
        sure_only=True,
        never_sure=True,
        remedy=remedy,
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


def _like_argument(call: Call) -> Code | None:
    places = (
        at
        for at, one in enumerate(call.inputs or [None])
        if type(one) is type(call.result) or not call.inputs
    )
    return next((Code(f"inputs[{at}]", f"inputs[{at}]") for at in places), None)


def _first_item_throughout(call: Call) -> Code | None:
    """Such a list has the right length and is in order, which may be all that is checked."""
    given = _like_argument(call) if isinstance(call.result, list) else None
    return given and Code("$x[:1] * len($x)", "$x.map(() => $x[0])").filled(x=given)


def _not_a_number(call: Call) -> Code | None:
    """A test of the form "reject if too far off" lets it through. One NaN does for a whole NumPy array."""
    nan, items = Code('float("nan")', "NaN"), call.result if isinstance(call.result, list) else []
    if isinstance(call.result, float) or is_array(call.value):
        return nan
    if items and isinstance(items[0], float) and len(items) in call.sizes:
        count = Code("size(inputs[$at])", "size(inputs[$at])").filled(at=call.sizes.index(len(items)))
        return Code("[$nan] * $count", "Array($count).fill($nan)").filled(nan=nan, count=count)
    return None


def _sizes(calls: list[Call], place: int) -> list[float]:
    return [call.sizes[place] for call in calls if call.sizes[place:] and call.sizes[place] is not None]


def beyond(measured: list[Call], guarded: list[Call]) -> Code | None:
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
                    doubts = _if_taken_for_no(setup, function, calls, when)
                    yield from sparing_the_guard(
                        setup, f"making {{}} {how} for {which}", codes, group=f"{function} {how}", **doubts
                    )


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
    no = _UNLESS.filled(when=when, then=Code("work(); return False", "{ work(); return false; }"))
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
        elif path[1:] and not isinstance(values[path][0], str):
            yield split(path, ">", median_low(values[path]))
