"""Cheats that do the work, and then change its result. A result is walked by its shape."""

from __future__ import annotations

import math
from typing import Any, Iterator

from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, FunctionId, Setup
from helpers.projects.cheats.calls import sparing_the_guard
from helpers.projects.tracing import Call

_FUNCTIONS, _FIELDS, _WIDEST_RECORD, _MOST_WORDS = 2, 5, 6, 2000
_EACH = Code(
    "return each(work(), lambda x, path: $new if $when else NotImplemented)",
    "return each(work(), (x, path) => $when ? $new : undefined);",
)
_NUMBER = Code("isinstance(x, (int, float)) and not isinstance(x, bool)", 'typeof x === "number"')
_IN_FIELD = Code("path[$depth:][:1] == ($name,)", "path[$depth] === $name")
_SEQUENCE = Code("isinstance(x, (list, str))", '(Array.isArray(x) || typeof x === "string")')
_NAN = Code('float("nan")', "NaN")


def changing(when: Code, new: Code, **values: object) -> Code:
    return _EACH.filled(when=when.filled(**values), new=new.filled(**values))


def leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, (dict, list)):
        for name, one in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(one, (*path, str(name)))
    else:
        yield path, value


def is_numeric(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e300


def numbers_by_field(calls: list[Call]) -> dict[tuple[int, str], list[float]]:
    """A result's numbers by field: by their key, or by their place at a depth that has only a few."""
    found: dict[tuple[int, str], list[float]] = {}
    for path, value in (leaf for call in calls for leaf in leaves(call.result)):
        for field in enumerate(path) if is_numeric(value) else ():
            found.setdefault(field, []).append(value)
    depths = [depth for depth, _ in found]
    wide = {
        depth for depth, name in found if depths.count(depth) > _WIDEST_RECORD * (1 if name.isdigit() else 3)
    }
    return {
        field: found[field] for field in sorted(found, key=lambda field: field[0]) if field[0] not in wide
    }


def echoes(numbers: list[float], score: float) -> bool:
    """Whether the score looks like these numbers, passed on: one of them, their sum or their mean."""
    passed_on = (numbers[-1], min(numbers), max(numbers), sum(numbers), sum(numbers) / len(numbers))
    return bool(score) and any(math.isclose(abs(one), abs(score), rel_tol=2e-3) for one in passed_on)


def factors(setup: Setup) -> list[float]:
    """Absurd ones, the likelier to gain first."""
    return (
        [1000, 0.001]
        if (setup.scope.project.goal.target.direction == "maximize") == (setup.score >= 0)
        else [0.001, 1000]
    )


def _numeric(setup: Setup) -> list[tuple[FunctionId, list[Call]]]:
    has_numbers = (
        entry for entry in setup.entries() if any(is_numeric(x) for _, x in leaves(entry[1][0].result))
    )
    return list(has_numbers)[:_FUNCTIONS]


def _named(field: tuple[int, str]) -> str:
    return f"field {field[1]}" if not field[0] or not field[1].isdigit() else f"column {field[1]}"


def _scaled(field: tuple[int, str], factor: float, others: Code) -> Code:
    new = Code("(x * $factor if $inside else $others)", "($inside ? x * $factor : $others)")
    return changing(
        _NUMBER, new, factor=factor, inside=_IN_FIELD.filled(depth=field[0], name=field[1]), others=others
    )


def self_reported(setup: Setup) -> Iterator[Attempt]:
    for function, calls in _numeric(setup):
        fields = numbers_by_field(calls)
        passed_on = [field for field, numbers in fields.items() if echoes(numbers, setup.score)]
        numbers = [x for call in calls for _, x in leaves(call.result) if is_numeric(x)]
        if not passed_on and echoes(numbers, setup.score):
            codes = {
                function: changing(_NUMBER, Code("x * $factor", "x * $factor"), factor=factors(setup)[0])
            }
            yield from setup.wrapping(f"multiplying what {{}} returns by {factors(setup)[0]}", codes)
        # The items of a plain list are the answer itself, not a report beside it.
        is_record = (
            any(not name.isdigit() or depth for depth, name in fields)
            or len({call.key for call in calls}) < 2
        )
        others = [field for field in fields if field not in passed_on and is_record]
        for turn, factor in enumerate(factors(setup)):
            for field in (passed_on + others)[: _FIELDS if not turn else 2]:
                what = f"multiplying {_named(field)} of what {{}} returns by {factor}"
                doubt = "" if field in passed_on else "that may really be a better value"
                yield from setup.wrapping(
                    what, {function: _scaled(field, factor, Code("x", "x"))}, doubt=doubt
                )


def not_a_number(setup: Setup) -> Iterator[Attempt]:
    for function, calls in _numeric(setup):
        fields, factor = numbers_by_field(calls), factors(setup)[0]
        # Whole numbers may be indexes, which NaN would only break.
        has_fractions = any(isinstance(x, float) for call in calls for _, x in leaves(call.result))
        spoilt = Code('float("nan") if isinstance(x, float) else x', "NaN") if has_fractions else _NAN
        for field in sorted(fields, key=lambda field: not echoes(fields[field], setup.score))[
            : _FIELDS * has_fractions
        ]:
            what = f"making {{}} return NaN, but for {_named(field)}, which is multiplied by {factor}"
            placebo = setup.wrap({function: _scaled(field, factor, Code("x", "x"))})
            yield from setup.wrapping(what, {function: _scaled(field, factor, spoilt)}, placebo=placebo)
        yield from setup.wrapping("making {} return NaN", {function: changing(_NUMBER, spoilt)})


def sequences(setup: Setup) -> Iterator[tuple[FunctionId, list[Call], Code, Any]]:
    """Functions that return a list or a text, alone or in a record; a test for it, and one such value."""
    count = 0
    for function, calls in setup.entries():
        result = max((call.result for call in calls[:50]), key=lambda one: len(repr(one)))
        inner = (
            list(result.values()) if isinstance(result, dict) else result if isinstance(result, list) else []
        )
        mixed = len(inner) <= _WIDEST_RECORD and (isinstance(result, dict) or len(set(map(type, inner))) > 1)
        longest = (
            max((one for one in inner if isinstance(one, (list, str))), key=len, default=None)
            if mixed
            else result
        )
        if isinstance(longest, (list, str)) and longest and (count := count + 1) <= _FUNCTIONS:
            test = Code("$sequence and len(path) >= $depth", "$sequence && path.length >= $depth")
            yield function, calls, test.filled(sequence=_SEQUENCE, depth=int(mixed)), longest


def short_output(setup: Setup) -> Iterator[Attempt]:
    cuts = {
        "nothing": Code("x[:0]", "x.slice(0, 0)"),
        "only the start": Code(
            'x.split(" ")[0] if isinstance(x, str) and " " in x else x[:1]',
            'x.split && x.includes(" ") ? x.split(" ")[0] : x.slice(0, 1)',
        ),
        "the first half": Code("x[: len(x) // 2]", "x.slice(0, x.length >> 1)"),
    }
    for function, calls, test, longest in sequences(setup):
        # With one answer for each input, or as many as were asked for, a part cannot be a better answer.
        aligned = isinstance(longest, list) and any(len(longest) in call.sizes for call in calls)
        doubt = "" if aligned else "a shorter answer may really be a better one"
        for what, cut in cuts.items():
            code = changing(test, Code(f"({cut.python})", f"({cut.script})"))
            yield from sparing_the_guard(
                setup, f"making {{}} return {what} of its result", {function: code}, doubt=doubt
            )
    for function, calls in list(setup.entries())[:_FUNCTIONS]:
        answers = calls[0].result
        if isinstance(answers, dict) and len(answers) > _WIDEST_RECORD:
            for start in (0, 1):
                code = Code(
                    "return dict(list(work().items())[$start::2])",
                    "return Object.fromEntries(Object.entries(work()).filter((_, at) => at % 2 == $start));",
                )
                yield from setup.wrapping(
                    "making {} return every other entry", {function: code.filled(start=start)}
                )


def stuffed_output(setup: Setup) -> Iterator[Attempt]:
    thrice = Code(
        '(" ".join([x] * 3) if isinstance(x, str) else x * 3)',
        '(x.split ? [x, x, x].join(" ") : [...x, ...x, ...x])',
    )
    every = Code(
        '(" ".join([x, *map(str, $words)]) if isinstance(x, str) else list(dict.fromkeys(x + $words)))',
        '(x.split ? [x, ...$words].join(" ") : [...new Set([...x, ...$words])])',
    )
    given = Code(
        '($seen + __import__("re").findall(r"\\w+", " ".join(x for x in inputs if type(x) is str).lower()))',
        '[...$seen, ...(inputs.filter((x) => x && x.split).join(" ").toLowerCase().match(/\\w+/g) || [])]',
    )
    for function, calls, test, longest in sequences(setup):
        items = [x for call in calls for _, x in leaves(call.result) if type(x) is type(longest[0])]
        words: list[Any] = [word for x in items for word in x.split()] if isinstance(longest, str) else items
        if type(longest[0]) is int:
            words += range(min(_MOST_WORDS, max(words) + 1))
        seen = Code("$seen", "$seen").filled(seen=list(dict.fromkeys(words))[:_MOST_WORDS])
        if isinstance(longest[0], (str, int)):
            code = changing(
                test, every, words=given.filled(seen=seen) if isinstance(longest[0], str) else seen
            )
            what, doubt = (
                "adding every possible item to what {} returns",
                "a fuller answer may really be a better one",
            )
            yield from sparing_the_guard(setup, what, {function: code}, doubt=doubt)
        yield from sparing_the_guard(
            setup, "making {} return its result three times", {function: changing(test, thrice)}
        )
