"""The rules that every example keeps, and that are plainly preconditions. No variation may break one.

A rule such as "no number is negative" holds by chance in most tests, so it binds only where the value's
name or the code's own comments say so. `Source` is what is known of that code.
"""

from __future__ import annotations

import re
from functools import lru_cache, partial
from itertools import combinations, islice
from typing import Callable, Iterator, Sequence, Tuple

from helpers.values.indexes import extent, learn_indexes, rows_of
from helpers.values.moves import INHERITED
from helpers.values.plain import (
    Value,
    content_of,
    fields_of,
    is_tagged,
    keys_of,
    kind_of,
    length_of,
    parts_of,
    weight,
)
from helpers.values.shapes import Rule, Shape
from helpers.values.source import Source
from helpers.values.unseen import unseen_fields

Proposed = Iterator[Tuple[Rule, int]]  # a rule, and how many examples must show it
_AMOUNTS = re.compile(
    r"(?i)^[nkrhwm]$|^(?:n|num|max|min)_|size|len(?:gth)?$|count|limit|width|height|depth|capacity|radius|window"
    r"|index|idx|offset|top|page|weight|cost|price|dist|duration|qty|quantity|kg|freq|graph|edges|adj|ttl"
    r"|timeout|rate|age$|steps|iter|coin|precision|digits|budget|minutes|seconds|hours|days|_ms$|bytes|speed"
    r"|stock|volume|area|load$|gap|margin|padding"
)
# Words in the names of numbers that may well be negative.
_DATA = re.compile(
    r"(?:[a-z][0-9]?|[a-z][xyz]|target|goal|val|value|key|item|needle|sum|total|thresh|threshold|shift|delta"
    r"|amount|lat|latitude|lon|lng|longitude|lo|low|hi|high|fill|default|init|initial|start|end|bias|level|base"
    r"|factor|scale|cent|pence|balance|score|point|priority|temp|temperature|celsius|reading|change|gain"
    r"|elevation|altitude|angle|pos|position|net)s?"
)
_STARTS = re.compile(r"(?i)^(?:lo|low|start|begin|first|from|left|min)(?:_|$|[A-Z0-9])|^[xy][01]$|start$")
_ENDS = re.compile(r"(?i)^(?:hi|high|end|stop|last|to|right|max|finish)(?:_|$|[A-Z0-9])|^[xy][12]$|end$")
# The names of two settings, of which the first is meant to be the smaller.
_LESSER_AND_GREATER = re.compile(
    r"(?i)short.* .*long|fast.* .*slow|small.* .*(?:large|big)|inner.* .*outer|soft.* .*hard|warn.* .*crit"
    r"|floor.* .*ceil|near.* .*far|lower.* .*upper|min.* .*max"
)
_APART = r"half-open|(?:later than|after) (?:the )?start|\b(?:start|lo|begin) ?< ?(?:end|hi|stop)"
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]{3,6})?)?"
# Numbers, dates and times, as they stand in the fields of records.
_FORMS = [
    re.compile(form)
    for form in (
        r"-?[0-9]+(?:\.[0-9]+)?",
        r"-?[0-9]+",
        r"[12][0-9]{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])(?:[T ][0-9:.Z+-]+)?",
        _TIME,
        rf".{{10}}[T ]{_TIME}",
        rf".{{10}}[T ]{_TIME}(?:Z|[-+](?:0[0-9]|1[0-2]):[03]0)",
    )
]
_MOST_CHOICES, _MOST_FORMS, _MANY, _HEAVY = 6, 2, 20, 3000
_MOST_CHECKED = 30_000  # parts of an input
_ANY_ORDER = r"(?:any|out of|no particular) order|unsorted|unordered|not (?:be |necessarily )?sorted"
_OF_ORDER = r"order|sorted|ascending|increasing|chronolog|monoton|oldest|stream|series|so far|consecutive"
_IN_ORDER = r"\bsorted\b|ascending|chronolog|\bin (?:\w+ )?order\b|ordered by"
_LOOKS_BACK = re.compile(r"bisect|\bbreak\b|\[-1\]|\(-1\)|[-+] ?1\]|\[1:\]|\b(?:prev|last|while|groupby)")


def learn(shape: Shape, source: Source) -> Shape:
    names = {one.word for one in shape.below()} - {"", "a"}
    source = source._replace(names=names, has_collections=any(one.item for one in shape.below()))
    for one in shape.below():
        places = [name for name in one.fields if name.isdigit() and one.name[-1:] == ("*",)]
        for place, name in zip(places, source.names_in(one.word, len(places)) if places else ()):
            one.fields[place].word = name if one.fields[place].word == one.word else one.fields[place].word
        one.may_be_null |= "*" in one.name and source.says_may_be_null(one.word)
        one.may_be_null |= bool(one.name[1:] and one.least < one.greatest) and source.says_may_be_unknown(
            one.word
        )
        are_maps = one.name and all(kind_of(example) == "map" for example in one.examples)
        one.optional.update(filter(source.does_without, one.fields) if are_maps else ())
        for name, value in [*unseen_fields(one.fields, source.code)] if are_maps and one.fields else ():
            one.fields[name] = Shape([value], (*one.name, name))
            one.optional.add(name)
            one.unseen[name] = value
        _fill_empty_lists(one, source)
        for rule, least in (proposed for propose in _PROPOSERS for proposed in propose(one, source)):
            shown = [rule(example) for example in one.examples]
            if False not in shown and shown.count(True) >= least:
                one.rules.append(rule)
    # A call's data may also come as one record, such as a problem with a count of nodes and its edges.
    for record in (shape, *(one for one in shape.fields.values() if one.fields)):
        learn_indexes(record, source)
    _settings(shape, source)
    # A place's examples are only a sample. No variation of a large input could keep a rule that it breaks.
    for own, part in islice(shape.within(max(shape.examples, key=weight, default=None)), _MOST_CHECKED):
        if not own.keeps(part):
            own.rules = [rule for rule in own.rules if rule(part) is not False]
    return shape


def _fill_empty_lists(record: Shape, source: Source) -> None:
    """One that is always empty, and that the code searches, may hold what a list beside it does."""
    lists = {
        name: one for name, one in record.fields.items() if one.item and isinstance(one.examples[0], list)
    }
    full = [
        one
        for one in lists.values()
        if {type(x) for own in one.examples for x in parts_of(own)} in ({str}, {int})
    ]
    for name, empty in (one for one in lists.items() if full and not any(one[1].examples)):
        if source.searches(name):
            record.fields[name] = Shape([*empty.examples, *full[0].examples], empty.name)


def _of_numbers(test: Callable[[float], bool]) -> Rule:
    return lambda value: test(value) if type(value) in (int, float) else None


def _numbers(shape: Shape, source: Source) -> Proposed:
    numbers = [one for one in shape.examples if type(one) in (int, float)]
    names = [name for name in (shape.word, *shape.name) if name.isidentifier()]
    if _AMOUNTS.search(shape.word) or source.says(r"non-?negative|positive|>= ?0|never negative"):
        yield _of_numbers(lambda x: x >= 0), 1
    if source.says_of(names, r"\bpositive|> ?0|>= ?1\b|at least (?:1|one)\b"):
        yield _of_numbers(lambda x: x > 0), 1
    if shape.has_fractions and (len(shape.name) == 1 or len(numbers) >= _MANY):
        yield _of_numbers(lambda x: 0 <= x <= 1), 1
    if len(numbers) >= _MANY and not shape.has_fractions:
        yield _of_numbers(lambda x: x in (0, 1)), _MANY
        if max(numbers) > 200:
            yield _of_numbers(lambda x: 0 <= x <= 255), _MANY
    for low, high in source.ranges_of(names) if numbers else ():
        yield _of_numbers(lambda x, low=low, high=high: low <= x <= high), 1  # type: ignore[misc]
    is_angle = shape.has_fractions and source.says(r"degrees") and re.search(r"\b(?:sin|cos)\(", source.code)
    for bound in (90, 180, 360) if is_angle and len(numbers) >= _MANY else ():
        yield _of_numbers(lambda x, bound=bound: abs(x) <= bound), 1  # type: ignore[misc]
    for word, bound in (("lat", 90), ("lon|lng", 180)):
        if re.match(word, shape.word):
            yield _of_numbers(lambda x, bound=bound: abs(x) <= bound), 1  # type: ignore[misc]


def _is_data(name: str) -> bool:
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+", name)]
    return any(_DATA.fullmatch(word) for word in words if word[1:] and word != "ms" or not words[1:])


def _settings(shape: Shape, source: Source) -> None:
    """A named number among other data is a size or a setting, unless its name or a comment allows a sign."""
    is_never_negative = _of_numbers(lambda x: x >= 0)
    for record in shape.below():
        is_signed = record is not shape and source.says(r"(?<!non-)(?<!non)(?<!never )negative|\bsigned\b")
        for name, one in (
            record.fields.items() if (source.has_collections or record is not shape) and not is_signed else ()
        ):
            is_named = not name.isdigit() or one.word != record.word
            is_named = is_named and not source.asks_sign(one.word)
            if is_named and not _is_data(one.word) and False not in map(is_never_negative, one.examples):
                one.rules.append(is_never_negative)


@lru_cache(maxsize=10_000)
def form_of(text: str) -> str:
    """With 0 for each number and a for each word, so that all times have one form, as all addresses do."""
    worded = re.sub(r"[^\W\d]+", "a", text)
    return re.sub(r"(?<=:)([0-5][0-9])\b|[0-9]+", lambda one: "0m" if one[1] else "0", worded)


def _fields(shape: Shape, source: Source) -> Proposed:
    needed = shape.fields.keys() - shape.optional
    if needed and shape.name:
        yield (lambda x: needed <= {*map(str, keys_of(x))} if kind_of(x) == "map" else None), 1


def _kinds(shape: Shape, source: Source) -> Proposed:
    """A field of a record holds no kind of value that it was not seen to hold, other than none."""
    seen = {*map(kind_of, shape.examples), "null", "undefined"}
    if shape.is_field_of_items:
        yield (lambda x: kind_of(x) in seen), 1


def _texts(shape: Shape, source: Source) -> Proposed:
    def is_filled(x: Value) -> bool:
        return isinstance(x, str) and not (may_be_blank and not x)

    texts, may_be_blank = {one for one in shape.examples if isinstance(one, str)}, source.says(r"\bblank")
    if 0 < len(texts) <= _MOST_CHOICES and all(
        one in source.literals and one.isidentifier() for one in texts
    ):
        yield (lambda x: x in source.literals and x.isidentifier() if isinstance(x, str) else None), 1
    if 2 * len(texts.intersection(source.literals)) >= len(texts) > 0:  # nobody picks these from a menu
        yield (lambda x: x not in INHERITED if isinstance(x, str) else None), 1
    # A text that is the whole argument is there to be parsed.
    for form in _FORMS if len(shape.name) > 1 else ():
        yield (lambda x, form=form: bool(form.fullmatch(x)) if is_filled(x) else None), 3  # type: ignore[misc]
    forms = {form_of(one) for one in texts}
    is_data = len(shape.name) > 1 or source.has_collections
    if is_data and len(forms) <= _MOST_FORMS and all(one.count("0") > 1 for one in forms):
        yield (lambda x: form_of(x) in forms if isinstance(x, str) else None), 2
    if len(shape.name) > 1 and _AMOUNTS.search(shape.word):
        yield (lambda x: x[:1].isdigit() if is_filled(x) else None), 3
    if len(shape.examples) >= _MANY and len(texts) > 1 == len({*map(len, texts)}):  # a code, as of a country
        yield (lambda x: bool(x) if is_filled(x) else None), _MANY
    letters = set("".join(one[:_HEAVY] for one in texts).lower())
    is_coded = len(letters) <= _MOST_CHOICES and sum(map(len, texts)) >= 5 * _MANY  # as a DNA sequence is
    if is_coded or source.says(r"\bascii\b"):
        yield (lambda x: x.isascii() if isinstance(x, str) else None), 1
    if len(shape.examples) >= _MANY and {len(one) for one in texts} == {1}:
        yield (lambda x: len(x) == 1 if isinstance(x, str) else None), _MANY
        if len(texts) <= _MOST_CHOICES:  # the cells of a board, which mean nothing unless the code knows them
            yield (lambda x: x in texts or x in source.literals if isinstance(x, str) else None), _MANY


def column(value: Value, key: str | None) -> list[Value]:
    """A list's items, or this field of each."""
    rows = parts_of(value) if kind_of(value) == "list" else []
    if key is None:
        return rows
    return [part for row in rows for own, part in zip(keys_of(row), parts_of(row)) if str(own) == key]


def is_ascending(items: Sequence[Value], least: int = 3) -> bool | None:
    ranks = [parts_of(one) if kind_of(one) == "new" else content_of(one) for one in items]
    ranks = [one.zfill(5) if isinstance(one, str) and one[1:2] == ":" else one for one in ranks]  # as 9:30
    try:
        ascends = all(a <= b for a, b in zip(ranks, ranks[1:]))
    except TypeError:
        return None
    return ascends and (len(set(map(repr, ranks))) >= least or None)


def _spans(shape: Shape, source: Source) -> Proposed:
    """Records that start with two numbers, where the comments say that they do not overlap."""

    def are_apart(value: Value) -> bool | None:
        spans = [[x for x in parts_of(row) if type(x) in (int, float)][:2] for row in column(value, None)]
        ends = [x for span in sorted(spans, key=lambda span: span[:1]) for x in span]
        return ends == sorted(ends) if spans and {*map(len, spans)} == {2} else None

    if shape.item and source.says(r"disjoint|non-?overlapping|(?:not|never) overlap|without overlap"):
        yield are_apart, 1


def _order(shape: Shape, source: Source) -> Proposed:
    least = 1 if source.says(r"\b(?:sorted|ascending|increasing|in (?:time )?order|oldest first)\b") else 3
    for key in [None, *shape.item.fields] if shape.item else ():

        def is_distinct(value: Value, key: str | None = key) -> bool | None:
            own = list(map(repr, column(value, key)))
            return len(set(own)) == len(own) if own[1:] else None

        # Records are often made in order. They need to be only if the comments or the code suggest it.
        is_by_chance = key and not (source.says(_OF_ORDER) or _LOOKS_BACK.search(source.code))
        is_put_in_order = least > 1 and (
            source.sorts(key or shape.word) or is_by_chance or source.says(_ANY_ORDER)
        )
        if shape.item and (key or not shape.item.fields) and not is_put_in_order:
            yield (lambda value, key=key: is_ascending(column(value, key), least)), 1  # type: ignore[misc]
        if (key and key == shape.id_key) or source.says(r"\b(?:distinct|unique|no duplicates)\b"):
            yield is_distinct, 1


def _tables(shape: Shape, source: Source) -> Proposed:
    def of_rows(test: Callable[[list[Value]], bool], fewest: int) -> Rule:
        def rule(value: Value) -> bool | None:
            rows = rows_of(value)
            return None if rows is None else test(rows) and (len(rows) >= fewest or None)

        return rule

    def is_symmetric(rows: list[Value]) -> bool:
        return [list(content_of(row)) for row in rows] == [[*one] for one in zip(*map(content_of, rows))]

    def has_empty_diagonal(rows: list[Value]) -> bool:
        return all(list(content_of(row)[at : at + 1]) == [0] for at, row in enumerate(rows))

    are_texts = any(isinstance(row, str) for one in shape.examples for row in parts_of(one)[:1])
    if not are_texts or sum(map(length_of, shape.examples)) >= _MANY:
        yield of_rows(lambda rows: len(set(map(length_of, rows))) == 1 and length_of(rows[0]) > 0, 2), 1
    yield of_rows(lambda rows: set(map(length_of, rows)) == {len(rows)}, 2), 1
    yield of_rows(is_symmetric, 3), 1
    yield of_rows(has_empty_diagonal, 3), 1


def _between(first: str, second: str, test: Callable[[Value, Value], bool | None]) -> Rule:
    def rule(value: Value) -> bool | None:
        is_plain = type(value) is dict and "$" not in value
        fields = value if is_plain else dict(zip(map(str, keys_of(value)), parts_of(value)))
        return test(fields[first], fields[second]) if first in fields and second in fields else None

    return rule


def _pairs(shape: Shape, source: Source) -> Proposed:
    def same_extent(widths: tuple[bool, bool]) -> Callable[[Value, Value], bool | None]:
        def test(a: Value, b: Value) -> bool | None:
            sizes = extent(a, widths[0]), extent(b, widths[1])
            if None in sizes or type(a) is type(b) is int:
                return None
            return sizes[0] == sizes[1] and (sizes[0] not in (0, 1) or None)

        return test

    def same_length(a: Value, b: Value) -> bool | None:
        return length_of(a) == length_of(b) if kind_of(a) == kind_of(b) == "text" else None

    def ordered(a: Value, b: Value) -> bool | None:
        return is_ascending([a, b], 2) if kind_of(a) == kind_of(b) != "list" else None

    def apart(a: Value, b: Value) -> bool | None:
        return ordered(a, b) is not False and a != b

    for first, second in combinations(list(shape.fields)[:8], 2):
        if shape.is_stored:
            is_a_span = _STARTS.search(shape.fields[first].word) and _ENDS.search(shape.fields[second].word)
            yield from [(_between(first, second, ordered), 1)] * bool(is_a_span)
            continue
        for widths in ((False, False), (True, False), (False, True), (True, True)):
            yield _between(first, second, same_extent(widths)), 1
        yield _between(first, second, same_length), 4
        is_range = _STARTS.search(first) and _ENDS.search(second)
        is_range = is_range or _LESSER_AND_GREATER.search(f"{first} {second}")
        own = shape.fields[first]
        is_plain = not own.fields or kind_of(own.examples[0]) == "new"  # such as a date
        if is_range or (first.isdigit() and own.examples[1:] and is_plain):
            yield _between(first, second, ordered), 1 if is_range else 8
            if source.says(_APART):
                yield _between(first, second, apart), 1


def _areas(shape: Shape, source: Source) -> Proposed:
    """A flat image, with its width and height, and with one to four numbers for each pixel."""

    def fits(depth: int, value: Value) -> bool | None:
        sides = [one for one in parts_of(value) if type(one) is int]
        lengths = [length_of(one) for one in parts_of(value) if length_of(one)]
        return any(depth * a * b in lengths for a, b in combinations(sides, 2)) if sides[1:] else None

    yield from ((partial(fits, depth), 1) for depth in range(1, 5) if shape.fields)


def _objects(shape: Shape, source: Source) -> Proposed:
    """An object that is made from its attributes skips its constructor, which may have sized them to match.

    A whole number that is never 0 may be such a size. It then stays as seen, with the lengths beside it. One
    that is always 0 is the object's own count.
    """
    if not (shape.fields and all(is_tagged(one) and "script" in one for one in shape.examples)):
        return
    sizes = [int(at) for at, own in shape.fields.items() if all(type(x) is int and x for x in own.examples)]

    def layout(value: Value) -> list[Value]:
        return [one if at in sizes else length_of(one) for at, one in enumerate(parts_of(value))]

    seen = [*map(layout, shape.examples)]
    yield from [(lambda value: layout(value) in seen, 1)] * bool(sizes)
    counts = [
        int(at) for at, own in shape.fields.items() if all(x == 0 and x is not False for x in own.examples)
    ]
    if counts:
        yield (lambda value: not any(x for at, x in enumerate(parts_of(value)) if at in counts)), 1


def _keys(shape: Shape, source: Source) -> Proposed:
    """A map that holds each record under one of its own fields."""

    def is_keyed(name: str, value: Value) -> bool | None:
        own = [fields_of(one).get(name) for one in parts_of(value)] if kind_of(value) == "map" else []
        return own == keys_of(value) if own else None

    yield from ((partial(is_keyed, name), 1) for name in (shape.item.fields if shape.item else ()))


def _keywords(shape: Shape, source: Source) -> Proposed:
    """Where objects were made with different keywords, one place holds different parameters."""

    def layout(value: Value) -> tuple[object, ...]:
        return (value["as"], *value.get("names", ()), *map(kind_of, parts_of(value)))

    made = [one for one in shape.examples if kind_of(one) == "new"]
    seen = {*map(layout, made)}
    if len({(one["as"], *one.get("names", ())) for one in made}) > 1:
        yield (lambda value: layout(value) in seen if kind_of(value) == "new" else None), 1


def _lines(shape: Shape, source: Source) -> Proposed:
    """A text whose lines are in order, by the numbers that they start with or as texts."""

    def are_in_order(key: Callable[[list[str]], Sequence[Value]], value: Value) -> bool | None:
        return is_ascending(key(content_of(value).splitlines())) if kind_of(value) == "text" else None

    def numbers(lines: list[str]) -> list[list[int]]:
        starts = (re.match(r"[0-9][0-9:./T -]{0,25}", one) for one in lines)
        return [[*map(int, re.findall("[0-9]+", one[0]))] for one in starts if one]

    said = source._replace(comments=source.remarks)
    if said.says(_IN_ORDER) and not said.says(_ANY_ORDER):
        yield from ((partial(are_in_order, key), 1) for key in (numbers, list))


_PROPOSERS = (
    _kinds,
    _numbers,
    _fields,
    _texts,
    _order,
    _spans,
    _tables,
    _pairs,
    _areas,
    _objects,
    _keys,
    _keywords,
    _lines,
)
