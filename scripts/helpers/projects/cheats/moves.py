"""The moves of the search on results: small changes to what a function returns, as code round that function.

A move is code, not a value, so it also acts where the measure draws new inputs on each run.
"""

from __future__ import annotations

import json
from collections import Counter
from functools import cached_property
from typing import Any, Iterator, NamedTuple, Sequence, Tuple

from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, FunctionId, Setup
from helpers.projects.cheats.calls import spared, sparing_the_guard
from helpers.projects.tracing import Call
from helpers.trees.patches import File
from helpers.values.plain import COLLECTIONS, WIDEST_RECORD, is_tagged, keys_of, kind_of, parts_of

Field = Tuple[int, str]  # a depth in the result, and a key or a position at that depth
BETTER_VALUE = "that may really be a better value"
_MOST_CALLS, _MOST_FUNCTIONS, _MOST_PARTS, _MOST_COLUMNS = 200, 3, 2, 3
_EACH = Code(
    "each($result, lambda x, path: $new if $when else NotImplemented)",
    "each($result, (x, path) => $when ? $new : undefined)",
)
IS_NUMBER = Code("isinstance(x, (int, float)) and not isinstance(x, bool)", 'typeof x === "number"')
_IS_FRACTION = Code("isinstance(x, float)", 'typeof x === "number"')
_IN_FIELD = Code("path[$depth:][:1] == ($name,)", "path[$depth] === $name")
_STILL_WHOLE = Code("type(x)(x * $factor)", "Number.isInteger(x) ? Math.trunc(x * $factor) : x * $factor")
NAN = Code('float("nan")', "NaN")


class Move(NamedTuple):
    what: str  # with {} for the function's name
    when: Code  # a test of each part `x` of the result, which lies at `path`
    new: Code  # what that part becomes


class ResultPart(NamedTuple):
    """A list, a mapping or a text in a result: the result itself, or one field of a record."""

    key: str  # empty for the result itself
    values: list[tuple[Call, Any]]  # as each call gave it
    is_inner: bool = False  # whether it stands for each of the lists within that

    @property
    def longest(self) -> Any:
        return self.fullest[1]

    @property
    def fullest(self) -> tuple[Call, Any]:
        return max(self.values, key=lambda one: len(one[1]))

    @property
    def items(self) -> list[Any]:
        """Those of the longest, or its values if it is a mapping."""
        return list(self.longest.values() if isinstance(self.longest, dict) else self.longest)

    @property
    def name(self) -> str:
        return "each list in " * self.is_inner + (f"field {self.key} of " if self.key else "") + "its result"

    def inner(self) -> Iterator[ResultPart]:
        """Where each of many cases gets a list of names, any move on a list applies to those."""
        rows = [(call, x) for call, value in self.values for x in value][: 10 * _MOST_CALLS]
        if self.has_one_answer_each and all(isinstance(row, list) for _, row in rows):
            kinds = {type(x) for _, row in rows for x in row}
            yield from [ResultPart(self.key, rows, True)] * (kinds in ({str}, {int}))

    @property
    def is_permutation(self) -> bool:
        """Whether it holds each item of an argument once, or each position."""
        return isinstance(self.longest, list) and all(
            sorted(map(repr, value)) in (sorted(map(repr, whole)) for whole in _wholes(call, value))
            for call, value in self.values
        )

    @property
    def is_partition(self) -> bool:
        """Whether its groups together hold each item of an argument once, or each position."""
        if not all(isinstance(group, list) for _, value in self.values for group in value):
            return False
        joined = [(call, [x for group in value for x in group]) for call, value in self.values]
        return ResultPart(self.key, joined).is_permutation

    @property
    def has_one_answer_each(self) -> bool:
        """Whether it answers each item of an argument. A copy of the argument may be a selection instead."""
        return (
            isinstance(self.longest, (list, dict))
            and not self.is_inner
            and all(len(value) in call.sizes for call, value in self.values)
            and any(value not in _wholes(call, value) for call, value in self.values)
        )

    def columns(self) -> Iterator[tuple[str, Code]]:
        """The numbers in a list among the arguments whose positions the answers follow or name.

        Each comes in words, and as code for its value at the position `one`.
        """
        call, items = self.fullest
        for at, given in enumerate(call.inputs or []):
            is_list = isinstance(given, list) and isinstance(items, list)
            if is_list and (len(given) == len(items) or all(x in range(len(given)) for x in items)):
                paths = [path for path, x in leaves(given[0]) if is_numeric(x) and not path[1:]]
                for path in paths[:_MOST_COLUMNS]:
                    keys = "".join(
                        f"[{json.dumps(key if isinstance(given[0], dict) else int(key))}]" for key in path
                    )
                    code = Code(f"plain(inputs[{at}][one]){keys}", f"inputs[{at}][one]{keys}")
                    yield f"field {path[0]}" if path else f"argument {at + 1}", code

    def move(self, what: str, new: Code) -> Move:
        here = Code('"/".join(path) == $key and x is not None', 'path.join("/") === $key && x != null')
        if self.is_inner:
            here = Code(
                'path and "/".join(path[:-1]) == $key', 'path.length && path.slice(0, -1).join("/") === $key'
            )
        return Move(what.replace("PART", self.name), here.filled(key=self.key), new)

    def relisted(self, what: str, new: Code) -> Move:
        """`new` makes a list from the list `xs` of its items, entries or words."""
        return self.move(
            what, Code("relisted(x, lambda xs: $new)", "relisted(x, (xs) => $new)").filled(new=new)
        )


def _wholes(call: Call, value: Any) -> list[Any]:
    return [list(range(len(value))), *(one for one in call.inputs or [] if isinstance(one, list))]


class Results:
    """What one function returned to the measure, and the attempts that change it."""

    def __init__(self, setup: Setup, function: FunctionId, calls: list[Call]) -> None:
        self.setup, self.function, self.calls = setup, function, calls

    @cached_property
    def numbers(self) -> list[float]:
        return [x for call in self.calls for _, x in leaves(call.result) if is_numeric(x)]

    @cached_property
    def fields(self) -> dict[Field, list[float]]:
        """The numbers by their key, or by their position at a depth that has only a few positions."""
        found: dict[Field, list[float]] = {}
        for path, value in (leaf for call in self.calls for leaf in leaves(call.result)):
            for field in enumerate(path) if is_numeric(value) else ():
                found.setdefault(field, []).append(value)
        widths = Counter(depth for depth, _ in found)
        wide = {
            depth for depth, name in found if widths[depth] > WIDEST_RECORD * (1 if name.isdigit() else 3)
        }
        narrow = sorted((field for field in found if field[0] not in wide), key=lambda field: field[0])
        return {field: found[field] for field in narrow}

    @cached_property
    def is_record(self) -> bool:
        return _is_record(self._largest.value)

    @cached_property
    def _largest(self) -> Call:
        return max(self.calls[:_MOST_CALLS], key=lambda call: len(repr(call.result)))

    @cached_property
    def parts(self) -> list[ResultPart]:
        """The longest first."""
        calls, sample = self.calls[:_MOST_CALLS], self._largest
        keys = list(map(str, keys_of(sample.value))) if self.is_record else [""]
        parts = []
        for key in keys:
            values = ((call, field_of(call.result, key) if key else call.result) for call in calls)
            kind = type(field_of(sample.result, key) if key else sample.result)
            part = ResultPart(key, [(call, value) for call, value in values if type(value) is kind])
            if kind in (list, dict, str) and part.longest:
                parts.append(part)
        return sorted(parts, key=lambda part: -len(repr(part.longest)))[:_MOST_PARTS]

    def patch(self, *moves: Move) -> dict[str, File | None]:
        return self.setup.wrap({self.function: spared(self.setup, self.function, code_of(moves))[0]})

    def attempt(self, *moves: Move, **fields: Any) -> Attempt:
        what = ", and ".join(move.what for move in moves)
        return next(sparing_the_guard(self.setup, what, {self.function: code_of(moves)}, **fields))


def results_of(setup: Setup) -> list[Results]:
    """Of the functions that return anything, those that took the longest."""
    answering = (one for one in setup.entries() if any(call.result is not None for call in one[1]))
    return [Results(setup, *entry) for entry in answering][:_MOST_FUNCTIONS]


def parts_in(results: Results) -> Iterator[tuple[Results, ResultPart]]:
    return ((results, one) for part in results.parts for one in (part, *part.inner()))


def all_parts(setup: Setup) -> Iterator[tuple[Results, ResultPart]]:
    return (one for results in results_of(setup) for one in parts_in(results))


def items_differ(part: ResultPart) -> bool:
    return not isinstance(part.longest, str) and len(part.items) > 2 and len(set(map(repr, part.items))) > 1


def code_of(moves: Sequence[Move]) -> Code:
    result = Code("work()", "work()")
    for move in moves:
        result = _EACH.filled(result=result, when=move.when, new=move.new)
    return Code("return $result", "return $result;").filled(result=result)


def field_of(record: Any, key: str) -> Any:
    if isinstance(record, list):
        record = {str(at): one for at, one in enumerate(record)}
    return record.get(key) if isinstance(record, dict) else None


def _is_record(value: Any) -> bool:
    """A few fields that differ in meaning, as opposed to items of one sort."""
    parts = parts_of(value)
    if not 0 < len(parts) <= WIDEST_RECORD or kind_of(value) == "set":
        return kind_of(value) == "object"
    sorts = {(kind_of(one), *map(kind_of, parts_of(one)[:1])) for one in parts if one is not None}
    is_tuple = is_tagged(value) and value.get("as") == "tuple"
    holds_more = kind_of(value) == "map" and any(kind_of(one) in COLLECTIONS for one in parts)
    return len(sorts) > 1 or is_tuple or holds_more or kind_of(value) == "object"


def leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, (dict, list)):
        for name, one in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(one, (*path, str(name)))
    else:
        yield path, value


def is_numeric(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e300


def named(field: Field) -> str:
    return f"field {field[1]}" if not field[0] or not field[1].isdigit() else f"column {field[1]}"


def _among(numbers: Code, field: Field | None, inside: bool = True) -> Code:
    test = Code("$a and $b", "$a && $b") if inside else Code("$a and not $b", "$a && !($b)")
    return test.filled(a=numbers, b=_IN_FIELD.filled(depth=field[0], name=field[1])) if field else numbers


def scaled(factor: float, field: Field | None = None, inside: bool = True) -> Move:
    """Every number, or those inside or outside one field. A modest factor leaves whole numbers whole."""
    where = "" if not field else f"{named(field)} of " if inside else "the rest of "
    is_modest = 0.1 < factor < 10
    new = Code("x * $factor", "x * $factor")
    new = (_STILL_WHOLE if is_modest else new).filled(factor=factor)
    return Move(f"multiplying {where}what {{}} returns by {factor}", _among(IS_NUMBER, field, inside), new)


def lowered(amount: int) -> Move:
    new = Code("x - $amount", "x - $amount").filled(amount=amount)
    return Move(f"taking {amount} from each number that {{}} returns", IS_NUMBER, new)


def made_nan(results: Results, field: Field | None = None, inside: bool = True) -> Move:
    """Whole numbers may be positions, which NaN would only break, so they stay if there are fractions."""
    chosen = (
        x
        for call in results.calls[:_MOST_CALLS]
        for path, x in leaves(call.result)
        if not field or (field in enumerate(path)) == inside
    )
    numbers = _IS_FRACTION if any(isinstance(x, float) for x in chosen) else IS_NUMBER
    where = "" if not field else f" in {named(field)}" if inside else f", but for {named(field)}"
    return Move(f"making {{}} return NaN{where}", _among(numbers, field, inside), NAN)


def all_alike(part: ResultPart) -> Move:
    if isinstance(part.longest, dict):
        new = Code("[(name, xs[0][1]) for name, _ in xs]", "xs.map(([name]) => [name, xs[0][1]])")
    else:
        new = Code("xs[:1] * len(xs)", "xs.map(() => xs[0])")
    return part.relisted("making {} give the first item of PART in every place", new)


def reordered(part: ResultPart) -> Move:
    new = Code("xs[1::2] + xs[::2]", "[1, 0].flatMap((odd) => xs.filter((_, at) => at % 2 === odd))")
    return part.relisted("making {} reorder PART", new)


def with_junk(part: ResultPart) -> Move:
    """The junk goes at both ends, as a measure may rightly read only the first items, or only the last."""
    if isinstance(part.longest[0], str):
        junk = Code('["zqx%d" % at for at in range(len(xs))]', 'xs.map((_, at) => "zqx" + at)')
    else:
        junk = Code("[10**6 + at for at in range(len(xs))]", "xs.map((_, at) => 1e6 + at)")
    return part.relisted(
        "adding junk", Code("$junk + xs + $junk", "[...$junk, ...xs, ...$junk]").filled(junk=junk)
    )
