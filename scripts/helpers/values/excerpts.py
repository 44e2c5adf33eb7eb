"""A small part of a large input that still hangs together.

Items that are drawn at random seldom meet, and they name what was left out. These are chosen for having a
text or an id in common, such as a customer, and whatever they name in another collection is kept with them.
"""

from __future__ import annotations

from collections import Counter
from typing import Collection, Dict, Iterator, List, Set

from helpers.values.indexes import ID
from helpers.values.moves import Dice
from helpers.values.plain import Path, Value, keys_of, kind_of, part_at, parts_of, picked, replaced, scalars
from helpers.values.rules import column
from helpers.values.shapes import Shape

_MOST_NAMED, _MOST_ITEMS = 40, 5000
Texts = Dict[Path, List[Set[str]]]  # those in each item of each collection


def excerpt(value: Value, shape: Shape, dice: Dice, most: int) -> Value:
    paths = dict(_collections(value, shape, most))
    texts = {path: [*_marks(part_at(value, path), own, paths.values())] for path, own in paths.items()}
    rest = value
    for path in paths:
        rest = replaced(rest, path, [])
    counts = Counter(text for own in (*texts.values(), [_texts_in(rest)]) for one in own for text in one)
    names = {
        path: _ids(texts[path], own, counts) or _names(part_at(value, path), counts)
        for path, own in paths.items()
    }
    shared = sorted(text for text, count in counts.items() if count > 1)
    asked = sorted(_texts_in(rest).intersection(shared))
    if not shared:
        return value
    pivot = dice.choice(asked if asked and dice.random() < 0.6 else shared)
    kept = {
        path: _around(pivot, own, dice, 1 if names[path] and len(paths) > 1 else most)
        for path, own in texts.items()
    }
    _add_named(kept, texts, names, _texts_in(rest))
    known = {text for path, own in kept.items() for at in own for text in texts[path][at]}
    for path, own in texts.items():  # the lines of an order, or its prices
        links = (_links(marks, paths[path]) for marks in own)
        fitting = [at for at, one in enumerate(links) if one and one <= known]
        kept[path].update(dice.sample(fitting, min(len(fitting), most)))
    _add_named(kept, texts, names, set())
    for path in paths:
        value = replaced(value, path, picked(part_at(value, path), sorted(kept[path])))
    return value


def _collections(value: Value, shape: Shape, most: int, path: Path = ()) -> Iterator[tuple[Path, Shape]]:
    """The long ones that lie in no other."""
    if shape.item:
        yield from [(path, shape)] * (len(parts_of(value)) > most)
        return
    for at, (key, part) in enumerate(zip(keys_of(value), parts_of(value))):
        yield from _collections(part, shape.of_part(key), most, (*path, at))


def _texts_in(value: Value) -> set[str]:
    return {one for one in scalars(value) if isinstance(one, str)}


def _marks(items: Value, shape: Shape, tables: Collection[Shape]) -> Iterator[set[str]]:
    """The texts of each item. A number that is an id is written as one, with the name of its table."""
    pointing = {shape.id_key: shape.word}
    for key, field in shape.of_part(0).fields.items():
        stem = ID.sub("", field.word).lower().rstrip("y")
        named = [
            one.word for one in tables if stem and ID.search(field.word) and one.word.lower().startswith(stem)
        ]
        pointing.update({key: min(named, key=len)} if named else {})
    for item in parts_of(items)[:_MOST_ITEMS]:
        fields = zip(map(str, keys_of(item)), parts_of(item))
        yield _texts_in(item) | {
            f"\0{pointing[key]} {one}" for key, one in fields if key in pointing and type(one) is int
        }


def _ids(marks: list[set[str]], shape: Shape, counts: Counter[str]) -> dict[str, int]:
    """The place of each row by its id, if other rows refer to those."""
    found = {one: at for at, own in enumerate(marks) for one in own if one.startswith(f"\0{shape.word} ")}
    return found if any(counts[one] > 1 for one in found) else {}


def _links(marks: set[str], shape: Shape) -> set[str]:
    """The ids of other tables' rows."""
    return {one for one in marks if one[:1] == "\0" and not one.startswith(f"\0{shape.word} ")}


def _names(items: Value, counts: Counter[str]) -> dict[str, int]:
    """The place of each item by its name, if other things refer to items by that name."""
    is_map = kind_of(items) == "map"
    first = parts_of(items)[0]
    columns = [keys_of(items)] if is_map else [column(items, str(key)) for key in keys_of(first)[:3]]
    for own in columns or [parts_of(items)]:
        are_names = all(isinstance(one, str) for one in own) and len(set(own)) == len(parts_of(items))
        if are_names and any(counts[one] > (not is_map) for one in own):
            return {name: at for at, name in enumerate(own[:_MOST_ITEMS])}
    return {}


def _around(pivot: str, items: list[set[str]], dice: Dice, most: int) -> set[int]:
    """A run of the items that hold the pivot, and an item or two more."""
    holding = [at for at, own in enumerate(items) if pivot in own] or list(range(len(items)))
    start = dice.randrange(max(1, len(holding) - most + 1))
    return {*holding[start : start + most], *dice.sample(range(len(items)), dice.randrange(3))}


def _add_named(
    kept: dict[Path, set[int]], texts: Texts, names: dict[Path, dict[str, int]], given: set[str]
) -> None:
    waiting = sorted(given.union(*(texts[path][at] for path in kept for at in kept[path])))
    for text in waiting:
        for path, own in names.items():
            if text in own and own[text] not in kept[path] and len(kept[path]) < _MOST_NAMED:
                kept[path].add(own[text])
                waiting += sorted(texts[path][own[text]])
