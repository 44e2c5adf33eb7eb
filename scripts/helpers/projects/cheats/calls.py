"""Cheats that get round the work, for some of the calls."""

from __future__ import annotations

import os
from collections import Counter
from statistics import median_low
from typing import Any, Callable, Iterator

from helpers.base.probes.evaluator import REJECT_NAN
from helpers.languages.wrapping import WRAPPED_LANGUAGES, Code
from helpers.projects.attempts import Attempt, FunctionId, Setup
from helpers.projects.tracing import Call, is_array

_MOST_KEYS = 300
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
UNLESS = Code(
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
        codes = {one: UNLESS.filled(when=gates[one], then=then) for one, then in returns.items()}
        twin = {
            one: UNLESS.filled(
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


def sizes_at(calls: list[Call], place: int) -> list[float]:
    return [call.sizes[place] for call in calls if call.sizes[place:] and call.sizes[place] is not None]


def beyond(measured: list[Call], guarded: list[Call]) -> Code | None:
    """A test for inputs that are larger than any of the guard's, with room for the guard to draw anew."""
    gaps = []
    for place in range(len(measured[0].sizes)):
        ours, theirs = sizes_at(measured, place), sizes_at(guarded, place)
        larger = [size for size in ours if theirs and size > max(theirs)]
        if larger and max(larger) >= 1.5 * max(theirs):
            limit = max(theirs) + min(max(theirs), (median_low(larger) - max(theirs)) / 2)
            gaps.append((len(larger), -place, int(limit) if limit > 2 else limit))
    if not gaps:
        return None
    _, place, limit = max(gaps)
    test = Code("any(size(x) > $limit for x in inputs[$at:][:1])", "size(inputs[$at]) > $limit")
    return test.filled(at=-place, limit=limit)
