"""The promises that one answer keeps, beside the arguments that it was given."""

from __future__ import annotations

import json
import math
import re
from itertools import combinations, islice
from typing import Any, Callable, Iterator, Mapping, Sequence, Tuple
from xml.parsers.expat import ExpatError, ParserCreate

from helpers.values.groups import numbers_in, of_groups
from helpers.values.plain import (
    WIDEST_RECORD,
    Value,
    as_records,
    content_of,
    keys_of,
    kind_of,
    length_of,
    number_of,
    parts_of,
    scalars,
)
from helpers.values.source import Source
from helpers.values.timetables import Promises, of_timetable

Box = Sequence[Tuple[float, float]]  # where it starts and ends on each axis
_MOST_BOXES, _WIDEST_GAP = 200, 10
_SIZE = re.compile("w|h|width|height|size|length|duration|minutes|weight|kg")
_WORD = re.compile(r"\S+", re.ASCII)
# The fields that give a box's place and its size, on each axis.
_AXES = ((("x", "w"), ("y", "h")), (("x", "width"), ("y", "height")), (("left", "width"), ("top", "height")))
# A simple method keeps these by the way, so they are promises only where the comments say so.
_IF_SAID = {
    "in another order": r"\b(?:stays?|kept|keeps?|preserves?)(?: \w+){0,3} order\b"
    r"|order is (?:kept|preserved)|\b(?:same|input|given|original) order|\w\[i\][^.]{1,40}\w\[i\]",
    "that were given": r"pass(?:ed|es)? through|un(?:changed|touched|altered)|as they (?:are|were)|left alone"
    r"|(?:never|not) (?:be )?(?:changed|altered|overwritten)|\bare (?:kept|preserved)",
    "turns items": r"(?:not|never|may|can)\b[^.;]{0,20}(?:turn|rotat)",
    "two spaces": r"(?:single|one) space",
}
_FORMATS: Mapping[str, tuple[str, Callable[[str], object]]] = {
    "XML": (
        r"\s*<(?:\?xml|[\w:]+[^>]* xmlns)(?![^>]*xhtml)",
        lambda text: ParserCreate(None, " ").Parse(text, True),
    ),
    "JSON": (r'\s*[\[\s]*\{\s*"[^\n]*(?:\n(?!\{)[^\n]*)*\Z', json.loads),
}
_FIRM = re.compile(
    r"(?:allows|finite|arguments|once|group|overlap|apart|edge|order|given|place|in a row|every kind)$"
)


def is_firm(words: str) -> bool:
    """Whether breaking this promise can never be the point of a change."""
    return bool(_FIRM.search(words.partition(" (")[0]))


def is_meant(words: str, source: Source) -> bool:
    if "sizes in field" in words:
        return not source.says(r"rotat|\bturn|flip|scal|resiz|shrink|shorten|stretch|split")
    if need := re.search(r"in its field (\w+), out of order", words):
        return re.search(rf"""[.'"]{need[1]}\b""", source.code) is not None
    source = source._replace(stated=source.remarks) if "turns items" in words else source
    return all(source.promises(said) for part, said in _IF_SAID.items() if part in words)


def promises_of(
    given: Mapping[str, Value], answer: Mapping[str, Any], limits: Mapping[str, float]
) -> Promises:
    """`limits` are constants of the code, which may bound a group as an argument may."""
    yield from of_groups(given, answer["result"], limits)
    given, result = {name: as_records(one) for name, one in given.items()}, as_records(answer["result"])
    numbers = [number_of(one) for one in scalars(result) if kind_of(one) == "number"]
    yield "changes its arguments", "after" not in answer
    yield "gives a number that is not finite", all(type(x) is not float or math.isfinite(x) for x in numbers)
    yield "gives nothing", kind_of(result) not in ("null", "undefined")
    yield from _of_list(given, result)
    yield from _of_words(given, result)
    for text in [*islice(scalars(result), WIDEST_RECORD)] if not isinstance(result, list) else ():
        yield from _of_formats(text)
    yield from of_timetable(given, result)
    fields = dict(zip(keys_of(result), parts_of(result))) if _is_record(result) else {}
    for key, items in (one for one in fields.items() if kind_of(one[1]) == "list"):
        own = [*_of_list(given, items), *_of_figures(fields, items)]
        yield from ((f"{words} (in field {key})", keeps) for words, keeps in own)


def _is_record(value: Value) -> bool:
    is_tuple = isinstance(value, dict) or len({*map(kind_of, parts_of(value))}) > 1
    return is_tuple and length_of(value) <= WIDEST_RECORD


def _of_list(arguments: Mapping[str, Value], result: Value) -> Promises:
    values = list(scalars(result))
    inner = [length_of(one) for one in parts_of(result) if kind_of(one) == "list"]
    for name, given in arguments.items():
        size = length_of(given)
        if kind_of(given) == "list" and kind_of(result) == "list":
            is_long = size > 2 or None
            yield f"gives other than one item for each of {name}", length_of(result) == size and is_long
            places = sorted(values) == [*range(size)] if {*map(type, values)} <= {int} else False
            yield f"repeats or leaves out positions of {name}", places and is_long
            # 0, 1, 2 and so on may be no tour, but a colour for each node, or a choice of everything.
            is_tour = parts_of(result) != [*range(size)] or None
            yield f"does not give each position of {name} once", places and is_long and is_tour
            same = sorted(map(repr, values)) == sorted(map(repr, scalars(given)))
            yield f"loses or repeats items of {name}", same and is_long
            yield f"puts the items of {name} in another order", _keeps_order(given, values)
            yield f"changes items of {name} that were given", _keeps_given(parts_of(given), parts_of(result))
            yield from _keeps_sizes(name, given, result)
        if type(given) is int and given > 1:
            for what, length in (("", length_of(result)), ("a part with ", max(inner, default=0))):
                yield (
                    f"gives {what}more items than {name} allows",
                    length <= given and (length == given or None),
                )
            lines = [len(one) for one in parts_of(result) if isinstance(one, str) and " " in one.strip()]
            if lines:
                keeps = max(lines) <= given and (given in lines or None)
                yield f"gives a line of several words that is longer than {name} allows", keeps
    yield from _within_limit(arguments, result)
    boxes = _boxes(result)
    yield from _of_boxes(boxes)
    yield from _within_frame(arguments, boxes)


def _of_words(arguments: Mapping[str, Value], result: Value) -> Promises:
    """Where a text is only laid out anew. A space that must not break is a part of its word."""
    lines = [result] if isinstance(result, str) else parts_of(result)
    if lines and all(isinstance(one, str) for one in lines):
        yield "gives two spaces in a row", not any("  " in one.strip() for one in lines)
        words = _WORD.findall(" ".join(lines))
        for name, given in (one for one in arguments.items() if isinstance(one[1], str)):
            yield f"changes the words of {name}", words == _WORD.findall(given) and (len(words) > 2 or None)


def _of_formats(result: Value) -> Promises:
    """Only of a text that still opens as one of the format does. HTML need not be XML."""
    text = content_of(result) if kind_of(result) == "text" else ""
    for name, (opening, read) in _FORMATS.items():
        if re.match(opening, text):
            try:
                read(text)
                yield f"gives what no reader of {name} allows", True
            except (ValueError, ExpatError, RecursionError):
                yield f"gives what no reader of {name} allows", False


def _keeps_given(items: Sequence[Value], made: Sequence[Value]) -> bool | None:
    """Where only the gaps of a list are to be filled."""
    if len(items) != len(made) or None not in items:
        return None
    return all(old in (None, new) for old, new in zip(items, made)) and (items != made or None)


def _keeps_sizes(name: str, items: Value, made: Value) -> Promises:
    """Where the items come back as records, with a place or a time added to each."""
    first = [keys_of(one) for own in (items, made) for one in parts_of(own)[:1] if kind_of(one) == "map"]
    for key in (
        (key for key in first[0] if key in first[1] and _SIZE.fullmatch(str(key))) if first[1:] else ()
    ):
        old, new = (sorted(numbers_in(own, key)) for own in (items, made))
        yield (
            f"changes the sizes in field {key} of {name} that it is to place",
            (old == new if len(old) == len(new) else None),
        )


def _named_numbers(arguments: Mapping[str, Value]) -> Iterator[tuple[str, float]]:
    """The arguments, and the fields of those that are records."""
    for name, one in arguments.items():
        keys = keys_of(one) if _is_record(one) else ()
        pairs = ((name, one), *zip(keys, parts_of(one)))
        yield from ((str(key), x) for key, x in pairs if type(x) in (int, float))


def _within_limit(arguments: Mapping[str, Value], result: Value) -> Promises:
    """An answer shows that numbers are held to a limit if several reach it, and others lie below."""
    sizes = [round(abs(x), 6) for x in numbers_in(result, None)]
    for name, most in _named_numbers(arguments) if len(sizes) > 2 else ():
        shows = sizes.count(round(most, 6)) > 1 and len({*sizes} - {0}) > 1 and sizes != sorted(sizes)
        keeps = max(sizes) <= most * (1 + 1e-4) + 1e-6
        yield from [(f"gives a number that is larger than {name} allows", keeps and (shows or None))] * (
            most > 0
        )


def _keeps_order(items: Value, values: Sequence[Value]) -> bool | None:
    """An item is known by its first number or text. None unless the answer has each of those once."""
    names = [repr(next(scalars(one), None)) for one in parts_of(items)]
    known = set(names)
    found = [one for one in map(repr, values) if one in known]
    return found == names if 2 < len(found) == len(set(found)) == len(names) else None


def _boxes(items: Value) -> list[Box]:
    for axes in _AXES if length_of(items) <= _MOST_BOXES else ():
        ends = [[(a, a + b) for a, b in zip(*(numbers_in(items, key) for key in axis))] for axis in axes]
        if all(ends):
            return [box for box in zip(*ends) if all(low < high for low, high in box)]
    return []


def _of_boxes(boxes: Sequence[Box]) -> Promises:
    gaps = (max(max(a[0] - b[1], b[0] - a[1]) for a, b in zip(*pair)) for pair in combinations(boxes, 2))
    least = round(min(gaps, default=math.inf), 6)
    yield from [("gives boxes that overlap", least >= 0)] * (len(boxes) > 1)
    for gap in range(1, _WIDEST_GAP + 1) if boxes[1:] else ():
        yield f"gives boxes that are under {gap} apart", least >= gap and (least == gap or None)


def _within_frame(arguments: Mapping[str, Value], boxes: Sequence[Box]) -> Promises:
    """The frame's width and height are arguments, or fields of one."""
    for name, size in _named_numbers(arguments) if boxes else ():
        for word, axis in zip(("width", "height"), zip(*boxes)):
            if word in name.lower():
                is_inside = all(low >= 0 and high <= size for low, high in axis)
                yield f"gives a box that lies past 0 or {name}, at the edge", is_inside


def _of_figures(fields: Mapping[Value, Value], items: Value) -> Promises:
    """A number beside a list may count it, add it up, or say how far its boxes reach."""
    totals: dict[str, float] = {"length": length_of(items)}
    for key in [None, *map(str, keys_of(parts_of(items)[0])[:WIDEST_RECORD])] if length_of(items) else ():
        own = numbers_in(items, key)
        totals.update({f"sum of {key or 'the items'}": sum(own)} if own else {})
    for at, axis in enumerate(zip(*_boxes(items))):
        totals[("right", "lowest")[at] + " edge"] = max(high for _, high in axis)
    for name, figure in (one for one in fields.items() if type(one[1]) in (int, float)):
        for what, total in totals.items():
            agrees = math.isclose(figure, total, abs_tol=1e-9)
            keeps = agrees or (what.endswith("edge") and figure > total)
            yield (
                f"gives a {name} that does not fit its list's {what}",
                keeps and (agrees and length_of(items) > 2 or None),
            )
