"""Make a value that is like a given one. The same dice give the same variations."""

from __future__ import annotations

import re
import string
from functools import cached_property
from itertools import combinations, islice
from typing import Callable, Collection

from helpers.values import moves
from helpers.values.edges import day_of
from helpers.values.mending import mended
from helpers.values.moves import Dice, Hints
from helpers.values.plain import (
    COLLECTIONS,
    Path,
    Value,
    content_of,
    is_date,
    is_tagged,
    keys_of,
    kind_of,
    length_of,
    mapped,
    parts_of,
    picked,
    replaced,
    scalars,
    weight,
    with_content,
    with_parts,
)
from helpers.values.shapes import Shape

_TRIES = 6
_HEAVIEST_GROWTH, _LONGEST_SIDE = 8000, 17
_LARGEST = 10**11  # beyond the examples' own numbers, a larger one is absurd
_TOO_LARGE = re.compile(r"(?<![0-9.])[1-9][0-9]{12}")  # the same, within a text
_NO_HINTS = Hints()


def vary(value: Value, dice: Dice, shape: Shape | None = None, hints: Hints = _NO_HINTS) -> Value:
    """One change that keeps the shape's rules. The value comes back as it is if none is found."""
    shape, heaviest = shape or Shape([value]), weight(value) + _HEAVIEST_GROWTH
    for _ in range(_TRIES):
        made = _Varier(value, shape, dice, hints).once()
        is_new = made != value and weight(made) < heaviest
        if is_new and (shape.allows(made, value) or shape.allows(made := mended(made, shape))):
            return made
    return value


class _Varier:
    def __init__(self, whole: Value, shape: Shape, dice: Dice, hints: Hints) -> None:
        self._whole, self._shape, self._dice, self._hints = whole, shape, dice, hints

    @cached_property
    def _present(self) -> dict[Shape, list[Value]]:
        return self._shape.by_place(self._whole)

    def once(self) -> Value:
        dice, whole, shape = self._dice, self._whole, self._shape
        path, inner, part = self._descend(whole, shape)
        if self._hints.is_tame and isinstance(part, str) and dice.random() < 0.15:
            return mapped(whole, moves.shifting(part, inner.examples, dice), keys=bool(path[1:]))
        new, luck = self._changed(part, inner), 1 if self._hints.is_tame else dice.random()
        if (
            kind_of(part) in COLLECTIONS
            and length_of(new) != length_of(part)
            and not shape.allows(replaced(whole, path, new := mended(new, inner)), whole)
        ):
            is_table = any(one.item and one.item.item for one in shape.below())  # it grows both ways
            longest = max(length_of(part) + 1, _LONGEST_SIDE) if is_table else length_of(new)
            return resized(whole, shape, dice, {length_of(part): min(length_of(new), longest)})
        if type(part) in (int, float, str) and new is not None and luck < 0.2:
            # Wherever it stands, so that matches still match.
            return mapped(
                whole,
                lambda one: new if type(one) is type(part) and one == part else one,
                keys=bool(path[1:]),
            )
        if (type(part) in (int, float) or _is_figure(part)) and "*" in inner.name and luck < 0.35:
            return throughout(whole, shape, inner, self._for_all(inner))
        return replaced(whole, path, new)

    def _descend(self, value: Value, shape: Shape) -> tuple[Path, Shape, Value]:
        path: Path = ()
        while open_parts := [at for at, one in enumerate(parts_of(value)) if kind_of(one) not in _FIXED]:
            stops = 0.3 if shape.item else 0.15 * bool(shape.optional or path and len(shape.examples) > 1)
            if kind_of(value) != "new" and self._dice.random() < stops:
                break
            at = self._dice.choice(open_parts)
            path, shape, value = (*path, at), shape.of_part(keys_of(value)[at]), parts_of(value)[at]
        return path, shape, value

    def _like(self, value: Value, shape: Shape) -> Value:
        for _ in range(self._dice.choice((1, 1, 2, 4)) if self._hints.is_tame else 1):
            path, inner, part = self._descend(value, shape)
            value = replaced(value, path, self._changed(part, inner, grows=False))
        return value

    def _usual(self, part: Value, shape: Shape) -> Value:
        """One that stands elsewhere in this place, so that items meet, or else one like the examples'."""
        dice, luck = self._dice, self._dice.random()
        other = dice.choice((self._present.get(shape) if luck < 0.4 else None) or shape.examples or [part])
        if other != part and luck < 0.7 or type(other) is not type(part):
            return other
        if isinstance(part, str):
            return moves.like_another(part, other, dice)
        if type(part) in (int, float):
            near = part + dice.choice((-1, 1)) * (1 if type(part) is int else part / 50)
            # A whole number may be too large for a float.
            between = (part + other) // 2 if type(part) is int else (part + other) / 2
            return dice.choice((near if near >= 0 or shape.least < 0 else part, between))
        return other

    def _changed(self, part: Value, shape: Shape, grows: bool = True) -> Value:
        dice, kind = self._dice, kind_of(part)
        if shape.may_be_null and part is not None and dice.random() < 0.3:
            return None
        if self._hints.is_tame and kind in ("number", "text"):
            return self._usual(part, shape)
        seen = dice.choice(shape.examples or [part])
        is_wanted = dice.random() < 0.15 or not part or kind in _FIXED
        if is_wanted and length_of(seen) < 1600 and seen != part and weight(seen) < 200:
            return seen
        if shape.fields and kind == "map":
            return self._with_other_fields(part, shape)
        if kind in COLLECTIONS and not shape.fields:
            if not grows:
                return picked(part, range(dice.randint(0, length_of(part))))
            are_records = (
                shape.of_part(0).fields and length_of(part) > 1 and all(map(parts_of, parts_of(part)))
            )
            if are_records and dice.random() < 0.2:
                return moves.refilled(part, dice)
            return moves.collection(part, dice, self._hints, lambda one: self._like(one, shape.of_part(0)))
        if kind in ("number", "text") and not is_tagged(part) and dice.random() < 0.15:
            return dice.choice([one for one in scalars(self._whole) if type(one) is type(part)] or [part])
        if self._hints.may_be_absent and kind in ("number", "text") and dice.random() < 0.05:
            return None
        return self._scalar(part, shape, grows)

    def _scalar(self, part: Value, shape: Shape, grows: bool) -> Value:
        dice, hints, kind = self._dice, self._hints, kind_of(part)
        if kind == "bool":
            return not part
        if _is_figure(part) and dice.random() < 0.4:
            return moves.other_digits(part, dice)
        if kind == "text":
            others = [
                content_of(one)[:200]
                for one in dice.choices(shape.examples or [part], k=3)
                if length_of(one) and kind_of(one) == kind
            ]
            others = self._words_elsewhere(part) or others if dice.random() < 0.5 else others
            new = moves.text(
                content_of(part), dice, hints if dice.random() < 0.7 else hints._replace(texts=others)
            )
            new = new if grows else new[: 2 * length_of(part) + 20]
            if _TOO_LARGE.search(new) and not _TOO_LARGE.search(content_of(part)):
                return part
            return with_content(
                part, new.encode("utf-8", "replace").decode("latin-1") if _is_binary(part, new) else new
            )
        if kind != "number" or (is_tagged(part) and part["as"] in ("hex", "float")):
            return part
        if is_tagged(part):
            whole = part["as"] == "BigInt" or "/" in part["v"]
            new = re.sub(
                r"^-?[0-9]{1,18}", lambda old: str(moves.whole_number(int(old[0]), dice, hints)), part["v"]
            )
            return with_content(
                part,
                new if whole or dice.random() < 0.5 else f"{new.partition('.')[0]}.{dice.randrange(1000)}",
            )
        if shape.spread and dice.random() < 0.15:
            return type(part)(shape.least + shape.spread * dice.random())
        if isinstance(part, float) or (shape.has_fractions and dice.random() < 0.5):
            number = moves.fraction(part, dice, hints)
        else:
            number = moves.whole_number(part, dice, hints)
        return number if abs(number) <= max(_LARGEST, 2 * abs(part)) else part

    def _words_elsewhere(self, part: Value) -> list[str]:
        """Those of another text in the same call, as a pattern matters only where it meets its subject."""
        texts = [one for one in islice(scalars(self._whole), 200) if isinstance(one, str) and one != part]
        return re.findall(r"[\w.-]+", self._dice.choice(texts)[:200]) if texts else []

    def _with_other_fields(self, record: Value, shape: Shape) -> Value:
        """With or without a field that some examples lack, or with its two ends swapped."""
        fields = dict(zip(keys_of(record), parts_of(record)))
        ends = [
            key for key, one in fields.items() if isinstance(one, str) and not day_of(one) and ":" not in one
        ]
        for first, second in combinations(ends[:4], 2) if self._dice.random() < 0.4 else ():
            if any(one in shape.of_part(second).examples for one in shape.of_part(first).examples[:20]):
                fields[first], fields[second] = fields[second], fields[first]
                return with_parts(record, list(fields.values()), list(fields))
        for key in self._dice.sample(sorted(shape.optional), min(1, len(shape.optional))):
            if key in fields:
                del fields[key]
            else:
                seen = self._dice.choice(shape.fields[key].examples)
                fields[key] = seen if self._dice.random() < 0.4 else self._like(seen, shape.fields[key])
        return with_parts(record, list(fields.values()), list(fields))

    def _for_all(self, shape: Shape) -> Callable[[Value], Value]:
        dice, far = self._dice, self._dice.choice((100, 10**4, 10**6, 10**8))
        changes: tuple[Callable[[Value], Value], ...] = (
            lambda x: -x,
            lambda x: x + far,
            lambda x: x * min(far, 10**4),
            lambda x: type(x)(dice.randint(0, 3)),
            lambda x: type(x)(dice.randint(-9, 9)),
            lambda x: self._scalar(x, shape, False),
        )
        change = dice.choice(changes)
        return lambda x: moves.other_digits(x, dice) if isinstance(x, str) else change(x)


_FIXED = ("ref", "code", "method", "name", "output", "pickle", "opaque", "object")


def _is_figure(value: Value) -> bool:
    """A number that is written as a text, such as a price."""
    return isinstance(value, str) and bool(re.fullmatch(r"\W?[0-9][0-9,]{0,10}(?:\.[0-9]+)?\W?", value))


def _is_binary(value: Value, new: str) -> bool:
    is_text = not is_tagged(value) or re.search("StringIO|pathlib|file", value["as"])
    return not is_text and max(new, default="") > "\xff"


def throughout(
    value: Value,
    shape: Shape,
    target: Shape,
    change: Callable[[Value], Value],
    kinds: tuple[type, ...] = (int, float, str),
) -> Value:
    """With every value of these kinds changed that stands in the place `target`."""
    if shape is target and type(value) in kinds:
        return change(value)
    pairs = zip(keys_of(value), parts_of(value))
    parts = [throughout(part, shape.of_part(key), target, change, kinds) for key, part in pairs]
    return with_parts(value, parts) if parts else value


def wherever_allowed(
    value: Value, shape: Shape, change: Callable[[Value], Value], kinds: tuple[type, ...] = (int, float)
) -> Value:
    """With every value of these kinds changed, in each place where that breaks no rule."""
    for place in (
        one for one in shape.below() if not one.is_of_a_date and any(type(x) in kinds for x in one.examples)
    ):
        other = throughout(value, shape, place, change, kinds)
        value = other if shape.allows(other, value) else value
    return value


def resized(value: Value, shape: Shape, dice: Dice, lengths: dict[int, int], renumbers: bool = True) -> Value:
    """Collections of one length change alike, and so do the numbers that count them or point into them."""
    kept = {
        old: sorted(
            dice.sample(range(old), new)
            if new <= old
            else [*range(old), *dice.choices(range(old), k=new - old)]
        )
        for old, new in lengths.items()
        if old
    }

    def walk(one: Value, own: Shape) -> Value:
        if is_date(one):
            return one
        if type(one) is int and renumbers:
            if (
                own.is_index
                and len(lengths) == 1
                and max(*lengths.values(), 0) > max(lengths)
                and dice.random() < 0.5
            ):
                return dice.randrange(max(lengths.values()))  # so that some point to the new items
            if own.is_index:
                return one % max(1, min(lengths.values(), default=one + 1))
            return lengths.get(one, one) if "*" not in own.name else one
        if own.item and length_of(one) in kept:
            one = picked(one, kept[length_of(one)])
        parts = [walk(part, own.of_part(key)) for key, part in zip(keys_of(one), parts_of(one))]
        return with_parts(one, parts) if parts else one

    return walk(value, shape)


def shortened(value: Value, shape: Shape, dice: Dice, most: int, renumbers: bool = True) -> Value:
    """A small value like this one, as most faults show on a small input, and it is cheap to run."""
    found = (one for own in shape.below() if own.item for one in own.examples)
    lengths = {length_of(one) for one in found} | {length_of(one) for one in parts_of(value)}
    small = resized(
        value,
        shape,
        dice,
        {old: dice.randint(most // 2, most) for old in sorted(lengths) if old > most},
        renumbers,
    )

    def excerpt(one: Value) -> Value:
        if kind_of(one) != "text" or length_of(one) < 30 * most:
            return one
        text = content_of(one)
        lines = text.splitlines(True)
        start = dice.choice((0, dice.randrange(len(lines))))
        return with_content(one, "".join(lines[start : start + most])[: 30 * most])

    return mended(mapped(small, excerpt), shape)


def scrambled(
    value: Value,
    shape: Shape,
    dice: Dice,
    share: float,
    only: Shape | None = None,
    reach: float = 0.03,
    known: Collection[str] = (),
) -> Value:
    """With about this share of its numbers and words swapped for others of the same size and sort.

    If given, `only` is the one place in which they are. A number moves by up to `reach` of its place's range.
    Equal texts stay equal, so that what matched still does, and those that the code has `known` stay.
    """
    texts = {one: one for one in known}

    def word(old: re.Match[str]) -> str:
        if dice.random() >= share:
            return old[0]
        at = dice.randrange(len(old[0]))
        sort = next(
            one
            for one in (string.digits[1:] + "0", string.ascii_lowercase, string.ascii_uppercase)
            if old[0][at] in one
        )
        return old[0][:at] + dice.choice(sort[:9] if sort[0] == "1" else sort) + old[0][at + 1 :]

    def walk(one: Value, own: Shape) -> Value:
        if parts_of(one):
            pairs = zip(keys_of(one), parts_of(one))
            if kind_of(one) == "new":
                return one
            made = with_parts(one, [walk(x, own.of_part(key)) for key, x in pairs])
            return made if own.item or not own.name or own.keeps(made) else one
        new = one
        if only not in (None, own):
            return one
        if kind_of(one) == "text":
            if content_of(one) not in texts:
                texts[content_of(one)] = re.sub("[A-Za-z0-9]+", word, content_of(one))
            new = with_content(one, texts[content_of(one)])
        elif type(one) in (int, float) and not own.is_index and dice.random() < share:
            step = min(abs(one), own.spread or abs(one)) * dice.uniform(0.002, reach)
            new = one + dice.choice((-1, 1)) * (step if isinstance(one, float) else int(step) or 1)
        return new if own.keeps(new) else one

    return mended(walk(value, shape), shape)
