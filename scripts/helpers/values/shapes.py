"""What some examples of a value have in common: their fields, their items, and the rules that all keep."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Callable, Iterator, Optional, Sequence

from helpers.values.plain import (
    COLLECTIONS,
    Fields,
    Value,
    is_date,
    is_tagged,
    keys_of,
    kind_of,
    length_of,
    parts_of,
)

Rule = Callable[[Value], Optional[bool]]  # None where the value is too small to tell
_MOST_EXAMPLES, _WIDEST_TUPLE, _WIDEST_RECORD, _DEEPEST = 200, 5, 16, 8
_AMPLE = 12  # items, from which a collection is not too small for any method
_LONG_TEXT = 2000  # characters
_ENOUGH = 4  # lists of one length, to take it for fixed


class Shape:
    """A record or a tuple has `fields`, and any other collection one `item`. `name` is the path to it."""

    def __init__(
        self, examples: Sequence[Value], name: tuple[str, ...] = (), is_record: bool = False
    ) -> None:
        self.name, self.examples = name, list(examples[:: 1 + len(examples) // _MOST_EXAMPLES])
        # What the code calls it, or else the nearest thing that holds it.
        self.word = next((one for one in name[::-1] if one != "*" and not one.isdigit()), "")
        self.fields: dict[str, Shape] = {}
        self.optional: set[str] = set()  # the fields that some example lacks
        self.unseen: Fields = {}  # those that only the code knows, each with a value
        self.item: Shape | None = None
        self.rules: list[Rule] = []
        self.is_index = False  # whether its numbers are positions in a collection beside it
        self.is_stored = False  # whether it is a database or one of its rows, whose schema has its rules
        self.may_be_null = self.is_of_a_date = False
        self.has_fractions = any(isinstance(one, float) for one in self.examples)
        numbers = {one for one in self.examples if type(one) in (int, float) and abs(one) < 1e300}
        self.least = min(numbers, default=0)
        self.greatest = max(numbers, default=0)
        self.spread = self.greatest - self.least if len(numbers) > 2 else 0
        wholes = [one for one in self.examples if kind_of(one) in (*COLLECTIONS, "new")]
        if not wholes or len(name) > _DEEPEST:
            return
        if is_record or _have_fields(wholes):
            rows = [dict(zip(map(str, keys_of(one)), parts_of(one))) for one in wholes]
            for key in dict.fromkeys(key for row in rows for key in row):
                self.fields[key] = Shape([row[key] for row in rows if key in row], (*name, key))
                self.fields[key].is_of_a_date = is_date(wholes[0])
                self.optional.update(key for row in rows if key not in row)
            for key, word in _names_of_places(wholes).items():
                self.fields[key].word = word
            tables = wholes[0].get("columns", ()) if kind_of(wholes[0]) == "new" else ()
            for table, columns in zip(self.fields.values(), tables):
                self.is_stored = True
                table.as_table(columns)
        else:
            self.item = Shape([part for one in wholes for part in parts_of(one)], (*name, "*"))

    def as_table(self, columns: Sequence[tuple[str, bool]]) -> None:
        """A database's, however few its rows. Each column has a name, and says whether it may be NULL."""
        rows = [row for one in self.examples for row in parts_of(one)]
        self.fields, self.item = {}, Shape(rows, (*self.name, "*"), is_record=True)
        self.item.is_stored = True
        for own, (word, may_be_null) in zip(self.item.fields.values(), columns):
            own.word, own.may_be_null = word, may_be_null

    @cached_property
    def id_key(self) -> str | None:
        """Of a table, the field of its rows that is called id."""
        return next(
            (key for key, one in self.of_part(0).fields.items() if one.word == "id" and self.item), None
        )

    def of_part(self, key: Value) -> Shape:
        return self.item or self.fields.get(str(key)) or _UNKNOWN

    def within(self, value: Value) -> Iterator[tuple[Shape, Value]]:
        """The value and all its parts, each with its shape."""
        yield self, value
        for key, part in zip(keys_of(value), parts_of(value)) if self.item or self.fields else ():
            yield from self.of_part(key).within(part)

    def by_place(self, value: Value) -> dict[Shape, list[Value]]:
        found: dict[Shape, list[Value]] = {}
        for own, part in self.within(value):
            found.setdefault(own, []).append(part)
        return found

    def below(self) -> Iterator[Shape]:
        yield self
        for inner in [self.item] if self.item else self.fields.values():
            yield from inner.below()

    @property
    def is_field_of_items(self) -> bool:
        return "*" in self.name[:-1] and self.name[-1] != "*"

    @cached_property
    def is_never_set(self) -> bool:
        """A flag of the items that is off in every example."""
        is_off = all(type(one) in (bool, int) and not one for one in self.examples)
        return is_off and "*" in self.name and not self.is_of_a_date

    @cached_property
    def is_a_flag(self) -> bool:
        return {*map(repr, self.examples)} in ({"True", "False"}, {"0", "1"})

    @cached_property
    def holds_long_texts(self) -> bool:
        """Such as the contents of files, which may have any length."""
        return any(kind_of(one) == "text" and length_of(one) >= _LONG_TEXT for one in self.examples)

    @cached_property
    def _figures(self) -> list[float]:
        return [float(one) for one in self.examples if reads_as_number(one)] or [self.least, self.greatest]

    def spans(self, number: Value) -> bool:
        """With a margin, as the examples are only a sample. It never reaches a sign that none has."""
        least, greatest = min(self._figures), max(self._figures)
        margin = (greatest - least) / 4
        lowest = least - margin if least < 0 else max(least / 2, least - margin)
        return bool(lowest <= (float(number) if isinstance(number, str) else number) <= greatest + margin)

    def is_familiar(self, value: Value, any_size: bool = False) -> bool:
        """Whether its numbers lie among the examples', and none of its collections is far smaller."""
        for own, part in self.within(value):
            if (type(part) in (int, float) or reads_as_number(part)) and not own.spans(part):
                return False
            if kind_of(part) in COLLECTIONS and length_of(part) < min(
                [1 if any_size else _AMPLE, *map(length_of, own.examples)]
            ):
                return False
        return True

    def keeps(self, value: Value) -> bool:
        """Its own rules, whatever its parts do."""
        return not self.rules or all(rule(value) is not False for rule in self.rules)

    def allows(self, value: Value, sound: Value = None) -> bool:
        """Parts that it shares with `sound`, a value that keeps the rules, are not looked at again."""
        if self.rules and not self.keeps(value):
            return False
        if not (self.item or self.fields):
            return True
        parts, old = parts_of(value), parts_of(sound)
        known = set(map(id, old))
        twins = old if len(old) == len(parts) else [None] * len(parts)
        triples = zip(keys_of(value), parts, twins)
        return all(
            id(part) in known and (self.item or part is twin) or self.of_part(key).allows(part, twin)
            for key, part, twin in triples
        )


def _have_fields(wholes: Sequence[Value]) -> bool:
    kinds, lengths = {kind_of(one) for one in wholes}, {len(parts_of(one)) for one in wholes}
    is_mixed = any(len({kind_of(part) for part in parts_of(one)} - {"null"}) > 1 for one in wholes)
    if kinds == {"new"}:
        return True
    if kinds == {"map"}:
        keys = [keys_of(one) for one in wholes if parts_of(one)]
        if not keys or not all(isinstance(key, str) and key.isidentifier() for own in keys for key in own):
            return False
        shared = set.intersection(*map(set, keys))
        is_narrow = max(lengths) <= _WIDEST_RECORD
        is_worded = all(len(key) > 2 for own in keys for key in own)  # and no graph of nodes a, b and c
        is_alike = len(lengths) == 1 and len(shared) in lengths
        is_alike = is_alike or (len(keys) > 1 and len(shared) > 2 and 2 * len(shared) > max(lengths))
        return is_narrow and (is_mixed or is_alike or (is_worded and (bool(shared) or max(lengths) <= 3)))
    are_tuples = all(is_tagged(one) and one["as"] == "tuple" or _is_named(one) for one in wholes)
    is_short = len(lengths) == 1 and 1 < max(lengths) <= _WIDEST_TUPLE
    # A few records with ids are a table, though every call has as many.
    is_table = all(kind_of(one) == "map" for one in parts_of(wholes[0])) and (
        all("id" in keys_of(one) for one in parts_of(wholes[0])) or wholes.count(wholes[0]) == len(wholes)
    )
    is_fixed = are_tuples or is_mixed or len(wholes) >= _ENOUGH
    return kinds == {"list"} and (all(map(_is_named, wholes)) or (is_short and is_fixed and not is_table))


def _names_of_places(wholes: Sequence[Value]) -> dict[str, str]:
    """Of named tuples, and of objects that were all made with the same keywords."""
    layouts = {(len(parts_of(one)), tuple(one.get("names", ()) if is_tagged(one) else ())) for one in wholes}
    count, names = min(layouts)
    return {str(at): name for at, name in enumerate(names, count - len(names))} if len(layouts) == 1 else {}


def reads_as_number(value: Value) -> bool:
    return isinstance(value, str) and re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", value) is not None


def _is_named(value: Value) -> bool:
    """A named tuple."""
    name = value.get("as", "") if is_tagged(value) else ""
    return ":" in name and not name.startswith(("numpy", "builtins", "collections", "array"))


_UNKNOWN = Shape([])
