"""Read an answer as a plan: which items of the arguments it names, and which of them it puts together.

The form does not matter. `[["a", "b"]]`, `{"a": 1, "b": 1}` and `[{"van": "v", "jobs": ["a", "b"]}]` all put
a with b.
"""

from __future__ import annotations

import re
from os.path import commonprefix
from typing import Dict, Iterator, List, Mapping, NamedTuple, Sequence, Tuple

from helpers.base.errors import clipped
from helpers.values.plain import (
    WIDEST_RECORD,
    Fields,
    Path,
    Value,
    as_records,
    fields_of,
    keys_of,
    kind_of,
    length_of,
    nodes,
    part_at,
    parts_of,
    untagged,
    with_parts,
)

# How a plan deals out items: "in" its lists of one depth, "by" a field that it adds, or "to" another
# argument's items, which are then their owners.
Way = Tuple[str, str]
Groups = Dict[Value, List[int]]  # the positions of the items, by their label
_WHOLE = re.compile(r"\.0\b")
_MOST_ITEMS, _MOST_ROLLS = 1000, 4


class Roll(NamedTuple):
    """A collection in the arguments."""

    name: str
    path: Path
    items: Value

    def called(self, position: int) -> str:
        return clipped(repr(untagged(next(_columns(self.items))[1][position])), 40)


def rolls_of(given: Mapping[str, Value]) -> list[Roll]:
    """The arguments that are collections, or the lists in one that is a record. The longest comes first."""
    found = []
    for at, (name, one) in enumerate(zip(given, map(as_records, given.values()))):
        lists = [(n, part) for n, part in enumerate(parts_of(one)) if kind_of(part) == "list"]
        if kind_of(one) == "map" and 0 < len(lists) <= length_of(one) <= WIDEST_RECORD:
            found += [Roll(str(keys_of(one)[n]), (at, n), part) for n, part in lists]
        elif kind_of(one) == "list" or _is_a_table(one):
            found.append(Roll(name, (at,), one))
    usable = (one for one in found if 0 < length_of(one.items) <= _MOST_ITEMS)
    return sorted(usable, key=lambda one: -length_of(one.items))[:_MOST_ROLLS]


def _is_a_table(value: Value) -> bool:
    """A map of like items, and no record of settings."""
    kinds = {*map(kind_of, parts_of(value))} if kind_of(value) == "map" else set()
    return len(kinds) == 1 and (kinds <= {"map", "list"} or length_of(value) > WIDEST_RECORD)


def _columns(items: Value) -> Iterator[tuple[str, list[Value]]]:
    """What may name each item, and the field that holds it."""
    rows = parts_of(items)
    if kind_of(items) == "map":
        yield "", keys_of(items)
        return
    for at, key in enumerate(keys_of(rows[0])[:WIDEST_RECORD]):
        own = [parts_of(row)[at] for row in rows if keys_of(row)[at : at + 1] == [key]]
        is_a_name = {*map(type, own)} == {str} or ({*map(type, own)} == {int} and key == "id")
        yield from [(str(key), own)] * (is_a_name and len({*own}) == len(rows))
    yield "", rows


def _share_a_name(rolls: Sequence[Roll]) -> bool:
    """If a van has the name of a job, no answer can be read. A table about the jobs has only their names."""
    names = [{one for one in next(_columns(roll.items))[1] if isinstance(one, str)} for roll in rolls]
    return any(own & names[0] and (own - names[0] or len(own) == 1) for own in names[1:])


def _without_echoes(result: Value, rolls: Sequence[Roll]) -> Value:
    """An item that is handed back keeps only its name, as its other fields may name other items."""
    known: dict[tuple[str, Value], list[tuple[str, Fields]]] = {}
    for roll in rolls:
        key, names = next(_columns(roll.items))
        for name, row in zip(names if key else (), parts_of(roll.items)):
            known.setdefault((key, name), []).append((roll.name, fields_of(row)))

    def bare(value: Value) -> Value:
        fields = fields_of(value)
        for key, name in (one for one in fields.items() if type(one[1]) in (int, str) and one in known):
            # Two collections may number their items alike.
            roll, item = max(known[key, name], key=lambda one: len(one[1].keys() & fields.keys()))
            added = {own: bare(one) for own, one in fields.items() if item.get(own, ...) != one}
            return {f"{key} of {roll}": name, **added}
        return with_parts(value, [*map(bare, parts_of(value))]) if parts_of(value) else value

    return bare(result) if known else result


def _spelled(value: Value) -> str:
    """JavaScript hands 7.0 back as 7."""
    return _WHOLE.sub("", repr(value)) if not isinstance(value, str) else repr(value)


def _mentions(result: Value, key: str, names: Sequence[Value]) -> Iterator[tuple[Path, int]]:
    """A text is a name wherever it stands. Anything else is one only among its like, or under its key."""
    places: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        places.setdefault(_spelled(name), []).append(at)
    for path, holder in nodes(result):
        keys, parts = keys_of(holder), parts_of(holder)
        is_map = kind_of(holder) == "map"
        are_all = not is_map and all(_spelled(one) in places for one in parts)
        are_keys = is_map and all(_spelled(one) in places for one in keys)
        for at, (own, part) in enumerate(zip(keys, parts)):
            is_plain = are_all or isinstance(part, str) or own == key
            equal = places.get(_spelled(own if are_keys else part)) if are_keys or is_plain else None
            if equal:
                equal.append(equal.pop(0))  # equal items take turns
                yield (*path, at), equal[-1]


class Plan:
    """What an answer does with the longest collection of the arguments, which holds the jobs."""

    def __init__(self, given: Mapping[str, Value], result: Value, like: Plan | None = None) -> None:
        """A call with few items is read `like` one with many."""
        jobs = like and like.jobs.name
        result = as_records(result)
        rolls = sorted(rolls_of(given), key=lambda one: one.name != jobs) if parts_of(result) else []
        rolls *= not _share_a_name(rolls)
        self.jobs: Roll = rolls[0] if rolls else Roll("", (), [])
        self.others = rolls[1:]
        self.items, self._result = parts_of(self.jobs.items), _without_echoes(result, rolls)
        self.named = self._named(self.jobs) if rolls else []
        # Mere numbers may be in the answer by chance.
        self.has_names = bool(self.named) and (
            kind_of(self.items[0]) in ("map", "text") or any(key for key, _ in _columns(self.jobs.items))
        )
        is_one = self.has_names and len(self.named) == 1 and kind_of(result) != "list"
        self.is_a_choice: bool = is_one and (not like or like.is_a_choice)
        self._is_aligned = False
        if rolls and not self.named:
            leaves = [(path, one) for path, one in nodes(result) if not parts_of(one) and one != []]
            every = [*range(len(self.items))]
            if all(type(one) is int for _, one in leaves) and sorted(one for _, one in leaves) == every:
                self.named = leaves
            elif kind_of(result) == "list" and length_of(result) == len(every):
                self.named, self._is_aligned = [((at,), at) for at in every], True

    def _named(self, roll: Roll) -> list[tuple[Path, int]]:
        found = (
            [*_mentions(self._result, f"{key} of {roll.name}", own)] for key, own in _columns(roll.items)
        )
        return max(found, key=lambda own: len({at for _, at in own}))

    def _added(self, path: Path) -> Fields:
        """What stands beside an item's name, or under it."""
        holder, own = part_at(self._result, path[:-1]), part_at(self._result, path)
        is_a_key = kind_of(holder) == "map" and length_of(holder) == len(self.named) and not path[1:]
        if self._is_aligned or is_a_key:
            return fields_of(own) or {"value": own}
        if kind_of(holder) == "list" and (length_of(holder) > WIDEST_RECORD or parts_of(own)):
            return {}
        beside = {other[-1] for other, _ in self.named if other[:-1] == path[:-1]}
        pairs = enumerate(zip(keys_of(holder), parts_of(holder)))
        return {str(key): one for at, (key, one) in pairs if at not in beside and beside == {path[-1]}}

    def ways(self) -> dict[Way, Groups]:
        found: dict[Way, Groups] = {}
        owners = {roll.name: self._named(roll) for roll in self.others}
        for path, position in self.named:
            labels: dict[Way, Value] = {("in", str(depth)): path[:depth] for depth in range(1, len(path))}
            added = self._added(path).items()
            labels.update({("by", key): one for key, one in added if type(one) in (int, float, str)})
            for name, own in owners.items():
                shared = [(len(commonprefix([path, other])), at) for other, at in own]
                longest = max(shared, default=(0,))[0]
                nearest = {at for length, at in shared if length == longest and (length or self.is_a_choice)}
                labels.update({("to", name): min(nearest)} if len(nearest) == 1 else {})
            labels.update({("to", ""): 0} if self.is_a_choice and not any(owners.values()) else {})
            for way, label in labels.items():
                found.setdefault(way, {}).setdefault(label, []).append(position)
        return found

    @property
    def has_each_once(self) -> bool:
        return sorted(at for _, at in self.named) == [*range(len(self.items))]

    def is_listed(self, path: Path) -> bool:
        """Whether the group there stands in a list, alone or in a record."""
        return any(kind_of(part_at(self._result, path[:depth])) == "list" for depth in range(len(path)))

    def lists(self) -> Groups:
        """The innermost that hold several items, if it deals out every item once."""
        if not self.has_each_once:
            return {}
        depths = range(min((len(path) for path, _ in self.named), default=0) - 1, 0, -1)
        for depth in depths:
            groups: Groups = {}
            for path, at in self.named:
                groups.setdefault(path[:depth], []).append(at)
            if kind_of(part_at(self._result, next(iter(groups)))) == "list" and (
                depth == depths[0] or len(groups) < len(self.items)
            ):
                return groups
        return {}

    def beside(self, path: Path) -> Fields:
        """The fields of the record that holds what is at this path."""
        return fields_of(part_at(self._result, path[:-1])) if path[1:] else {}

    def needs(self) -> Iterator[tuple[str, Path, Path]]:
        """Each field in which an item names another, and where the answer puts the one and the other."""
        key, names = next(_columns(self.jobs.items))
        places = {names[at]: path for path, at in self.named if key and names[at]}
        for path, at in self.named if key else ():
            for field, value in (one for one in fields_of(self.items[at]).items() if one[0] != key):
                others = (
                    one for one in parts_of(value) or [value] if isinstance(one, str) and one != names[at]
                )
                yield from ((field, path, places[one]) for one in others if one in places)

    def headings(self) -> set[str]:
        """The texts of the answer that no argument holds, such as the names of classes."""
        given = repr([roll.items for roll in (self.jobs, *self.others)])
        texts = (one for _, node in nodes(self._result) for one in (node, *keys_of(node)))
        return {one for one in texts if isinstance(one, str) and repr(one) not in given}


def need_nothing(left: Sequence[Fields], kept: Sequence[Fields]) -> bool:
    """Whether the items that are left out differ from the others by a zero, a flag or a word, as empty bins
    do, or repeat what tells the others apart.
    """

    def explains(name: str, mark: Value) -> bool:
        ours, theirs = ([repr(one.get(name)) for one in own] for own in (left, kept))
        is_a_mark = (isinstance(mark, (bool, str)) or not mark) and {*ours} == {repr(mark)} - {*theirs}
        return is_a_mark or (len({*theirs}) == len(theirs) and {*ours} <= {*theirs})

    return any(explains(name, mark) for name, mark in left[0].items() if name != "id")
