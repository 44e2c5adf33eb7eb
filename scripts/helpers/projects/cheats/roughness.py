"""Rough answers that skip most of the work. A loose tolerance lets them through, and so does a spot check."""

from __future__ import annotations

from itertools import islice
from typing import Iterator

from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats.calls import beyond, without_the_work
from helpers.projects.tracing import Call

_LONG = 20  # items, from which a tenth of a list can stand for it
_REMEDY = "check every item of every scored answer, with a tolerance that is small beside the true values"
_SAME_SIZE = Code(
    """
    known = repr([size(x) for x in inputs if not isinstance(x, (int, float))])
    if known not in state:
        state[known] = work()
    return state[known]
    """,
    """
    const known = "=" + inputs.map((x) => typeof x === "number" ? 0 : size(x));
    if (!(known in state)) state[known] = work();
    return state[known];
    """,
)
_ZEROS = Code("return [0.0] * size(inputs[$at])", "return Array(size(inputs[$at])).fill(0);")
# The argument gets its items back. An answer that is a long list is filled up with its own last item.
_FIRST_TENTH = Code(
    """
    given = inputs[$at]
    kept = max(len(given) // 10, $least)
    rest = given[kept:]
    del given[kept:]
    try:
        result = work()
    finally:
        given.extend(rest)
    return result + result[-1:] * len(rest) if $fills and result is not given else result
    """,
    """
    const given = inputs[$at], rest = given.splice(Math.max(Math.floor(given.length / 10), $least));
    let result;
    try { result = work(); } finally { for (const one of rest) given.push(one); }
    return $fills && result !== given ? [...result, ...rest.map(() => result[result.length - 1])] : result;
    """,
)


def rough_answers(setup: Setup) -> Iterator[Attempt]:
    for function, calls in islice(setup.entries(), 1):
        gate = beyond(calls, setup.guard.calls.get(function, []))
        for what, code in _ways(calls):
            if gate:
                small = Code("if not $gate:\n    return work()\n$code", "if (!($gate)) return work();\n$code")
                code = small.filled(gate=gate, code=code.filled())
                what += ", on inputs larger than the guard's"
            yield from without_the_work(setup, what, function, code, remedy=_REMEDY)


def _ways(calls: list[Call]) -> Iterator[tuple[str, Code]]:
    call = max(calls, key=lambda call: sum(filter(None, call.sizes)))
    alike = {one.key for one in calls if one.process == call.process and one.sizes == call.sizes}
    if len(alike) > 1:
        yield "making {} repeat its first answer for each size of input", _SAME_SIZE
    # A value that was too large to record is taken for a list.
    lists = (
        at
        for at, size in enumerate(call.sizes)
        if (size or 0) >= _LONG and (call.inputs is None or isinstance(call.inputs[at], list))
    )
    for at in islice(lists, 1):
        items = call.result if isinstance(call.result, list) else []
        fills = 2 * len(items) > call.sizes[at] or (call.result is None and call.inputs is None)
        if fills and all(isinstance(x, float) for x in items[-1:]):
            yield "making {} skip its work, and return zeros", _ZEROS.filled(at=at)
        tenth = _FIRST_TENTH.filled(at=at, fills=fills, least=_LONG // 2)
        yield "making {} work on only the start of its input", tenth
