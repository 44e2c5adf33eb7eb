"""The small changes that a variation is made of. Each gives a new number, text or collection."""

from __future__ import annotations

import random
import re
from typing import Callable, NamedTuple, Sequence

from helpers.values.plain import (
    Value,
    keys_of,
    kind_of,
    length_of,
    parts_of,
    picked,
    replaced,
    weight,
    with_parts,
)

# Where code that is written for small numbers, or for one width of integer, starts to go wrong.
_EDGES = (10, 16, 32, 64, 100, 128, 256, 1000, 1024, 10_000, 65_536, 10**6, 2**31, 2**32, 10**10)
_FRACTIONS = (0.5, 0.1, 1.5, 2.5, 0.005, 2.675, 19.99, 1e-3, 1e-6, 1 / 3)
_MARKS = (*" \n\t\r,.-_/\\\"':;+*#=0?()[]{}<>&|%$@!^", "\r\n", "  ", "\n\n", "\0")
_SCRIPTS = (*"éÉßİñяЖ中ａ٣²😀\u0301\u200d\u200b\u00a0\u2028\ufe0f\x1b\x7f\xad", "👩\u200d💻")
INHERITED = ("constructor", "__proto__", "toString", "length", "hasOwnProperty")
_TAKEN_NAMES = (*INHERITED, "null", "None", "0", "10")
_SIZES = (*(5, 9, 11, 13, 17, 20) * 3, 33, 33, 40, 65, 70, 130, 260, 1030)
_MOST_GROWTH = 8000  # in words. A variation that grew by more would be dear to make and to replay
_NUMBER, _WORD, _TOKEN = re.compile(r"[0-9]+"), re.compile(r"\w+"), re.compile(r"\S+")


class Hints(NamedTuple):
    """Values that are worth a try here: the code's own constants, and those found near this one."""

    numbers: Sequence[float] = ()
    texts: Sequence[str] = ()
    may_be_absent: bool = False  # whether None may stand in for a number or a text
    is_tame: bool = False  # whether only values like the examples' are wanted, in new combinations


Dice = random.Random


def whole_number(x: int, dice: Dice, hints: Hints) -> int:
    moves: tuple[Callable[[], float], ...] = (
        lambda: dice.choice((0, 0, 1, 2)),
        lambda: x + dice.choice((-1, 1)),
        lambda: x + dice.randint(-9, 9),
        lambda: -x or -1,
        lambda: dice.randint(0, 2 * abs(x) + 3),
        lambda: dice.randint(0, 12),
        lambda: x * dice.choice((2, 10, 100)) + dice.randrange(10),
        lambda: dice.choice(_EDGES) + dice.choice((-1, 0, 0, 1)),
        lambda: dice.choice(hints.numbers or (3,)) + dice.choice((-1, 0, 0, 1)),
        lambda: dice.choice(hints.numbers or (7,)) * dice.choice((1, 1, 1, 2, 3, max(1, min(abs(x), 50)))),
    )
    return int(dice.choice(moves)())


def fraction(x: float, dice: Dice, hints: Hints) -> float:
    moves: tuple[Callable[[], float], ...] = (
        lambda: whole_number(int(x), dice, hints) % 10**6 if abs(x) < 1e15 else 0,
        lambda: -x or -1,
        lambda: x * dice.choice((1e-3, 0.1, 10, 1e3)),
        lambda: dice.choice(_FRACTIONS) + dice.choice((0, 0, round(x) if abs(x) < 1e15 else 0)),
        lambda: round(dice.uniform(0, 2 * abs(x) + 1), dice.randint(1, 4)),
        lambda: x * dice.uniform(0.9, 1.1),
        lambda: dice.choice(hints.numbers or (0,)) * dice.choice((1, 1, 1.001, 0.999)),
    )
    return float(dice.choice(moves)())


def text(x: str, dice: Dice, hints: Hints) -> str:
    low = dice.choice((0, len(x), dice.randint(0, len(x)), dice.randint(0, len(x))))
    high, known = dice.randint(low, len(x)), hints.texts or _MARKS

    def inserted(piece: str) -> str:
        return x[:low] + piece + x[low + (dice.random() < 0.3) :]

    def at_match(pattern: re.Pattern[str], change: Callable[[str], str]) -> str:
        found = list(pattern.finditer(x[:2000]))
        one = dice.choice(found) if found else None
        return x[: one.start()] + change(one[0]) + x[one.end() :] if one else inserted(change("1"))

    def digits(old: str) -> str:
        same_length = "".join(dice.choice("0123456789") for _ in old)
        other = str(whole_number(int(old[:18]), dice, hints))
        return dice.choice((same_length, same_length, other, other.zfill(len(old)), "0" + old, old + ".5"))

    def regrouped(separator: str) -> str:
        return separator.join(parts_of(collection(x.split(separator), dice, hints, lambda one: one)))

    moves: tuple[Callable[[], str], ...] = (
        lambda: x[:low] + x[low + 1 :],
        lambda: dice.choice((x[:low] + x[high:], x[:low], x[low:], "")),
        lambda: inserted(x[low : low + 1] * dice.choice((1, 1, 2, 12))),
        lambda: x[:low] + x[low : low + 2][::-1] + x[low + 2 :],
        lambda: inserted(dice.choice(_MARKS)),
        lambda: inserted(dice.choice(_MARKS[:4])),
        lambda: inserted(dice.choice(_SCRIPTS)),
        lambda: inserted(_escaped(dice.choice(re.findall(r"[^\w\s]", x[:200]) or _MARKS)[0], dice)),
        lambda: inserted(dice.choice(x + "abcxyzAZ")),
        lambda: inserted(dice.choice(known)),
        lambda: inserted(dice.choice(dice.choice(known) or " ")),
        lambda: dice.choice(known),
        lambda: at_match(_TOKEN, lambda _: dice.choice(known)),
        lambda: x[:low] + dice.choice(known)[dice.randrange(4) :],
        lambda: dice.choice((x.upper(), x.lower(), x.title(), x[:low] + x[low:high].swapcase() + x[high:])),
        lambda: at_match(_NUMBER, digits),
        lambda: at_match(_NUMBER, digits),
        lambda: at_match(_WORD, lambda _: dice.choice((*_TAKEN_NAMES, *_WORD.findall(x)[:9]))),
        lambda: at_match(
            _WORD, lambda word: dice.choice((word.upper(), word.title(), "", word + " " + word))
        ),
        lambda: regrouped(dice.choice([one for one in ("\n", " ", ",", "/", ".") if one in x] or [" "])),
        lambda: ((x or "a") * _size(dice, hints))[: max(2 * len(x), _size(dice, hints))],
        lambda: inserted((x[low : low + 1] or "a") * _size(dice, hints)),
    )
    return dice.choice(moves)()


def like_another(x: str, other: str, dice: Dice) -> str:
    """With one word taken from the same place in another text, or one of its numbers moved a little."""
    words, others = re.split(r"(\W+)", x[:2000]), re.split(r"(\W+)", other[:2000])
    at = 2 * dice.randrange((len(words) + 1) // 2)
    if words[at].isascii() and words[at].isdigit() and len(words[at]) < 18 and dice.random() < 0.6:
        near = str(abs(int(words[at]) + dice.choice((-1, 1, -1, 1, -2, 2, 7))))
        words[at] = near.zfill(len(words[at]) * (len(words[at]) == 2 or words[at][0] == "0"))
    else:
        words[at] = others[at if len(others) == len(words) else 2 * dice.randrange((len(others) + 1) // 2)]
    return "".join(words) + x[2000:]


def shifting(x: str, others: Sequence[Value], dice: Dice) -> Callable[[Value], Value]:
    """Moves one number alike in every text of this form, such as the hour of each time, to where it gets
    another digit. It keeps its zeros in front if any of the `others` has them.
    """
    pieces = re.split("([0-9]{1,9})", x)
    if len(pieces) < 5:
        return lambda one: one
    at = dice.randrange(1, len(pieces), 2)
    step = dice.choice((9, 10, 9, 10, 0, 1, 99, 100)) - int(pieces[at])

    def split(one: Value) -> list[str]:
        own = re.split("([0-9]{1,9})", one) if isinstance(one, str) and len(one) < 99 else []
        return own if own[::2] == pieces[::2] else []

    is_padded = any(own[at] != str(int(own[at])) for own in map(split, others) if own)

    def shifted(one: Value) -> Value:
        own = split(one)
        if not own or int(own[at]) + step < 0:
            return one
        return "".join([*own[:at], str(int(own[at]) + step).zfill(len(own[at]) * is_padded), *own[at + 1 :]])

    return shifted


def other_digits(x: str, dice: Dice) -> str:
    """In the same places, but for the first."""
    return re.sub(r"(?<=[0-9.,])[0-9]", lambda _: dice.choice("0123456789"), x)


def _escaped(mark: str, dice: Dice) -> str:
    """As a URL, a string literal, HTML or a CSV file would write it."""
    code = ord(mark)
    return dice.choice((f"%{code:02X}", f"%{code:02X}", "\\" + mark, f"&#{code};", f'"{mark}"'))


def _size(dice: Dice, hints: Hints) -> int:
    limits = [int(one) + more for one in hints.numbers if 4 < one <= 5000 for more in (0, 1, 2)]
    return dice.choice(limits if limits and dice.random() < 0.25 else _SIZES)


def collection(x: Value, dice: Dice, hints: Hints, other: Callable[[Value], Value]) -> Value:
    """`other` gives an item that is like the one that it is given."""
    count = length_of(x)
    order, at = list(range(count)), dice.randrange(count or 1)
    if not count:
        return x

    def more(extra: int, make: Callable[[Value], Value]) -> Value:
        own, keys = parts_of(x), keys_of(x)
        parts = list(own)
        for _ in range(min(extra, 1 + _MOST_GROWTH // weight(own[at]))):
            like = at if extra == 1 else dice.randrange(count)
            to = dice.choice((like + 1, len(parts), dice.randint(0, len(parts))))
            parts.insert(to, make(own[like]))
            keys.insert(to, _new_key(keys[like], dice, hints) if kind_of(x) == "map" else 0)
        return with_parts(x, parts, keys)

    def many() -> Value:
        return more(max(1, _size(dice, hints) - count), other)

    moves: tuple[Callable[[], Value], ...] = (
        lambda: picked(x, dice.choice(([], [at], order[:at], order[at:]))),
        lambda: picked(x, order[:at] + order[at + 1 :]),
        lambda: picked(x, dice.choice((order[::-1], dice.sample(order, count)))),
        lambda: picked(x, sorted(order, key=lambda one: _rank(parts_of(x)[one]))),
        lambda: more(1, lambda one: one),
        lambda: more(1, other),
        lambda: more(1, other),
        lambda: more(dice.randint(2, 5), lambda one: dice.choice((one, other(one)))),
        many,
        lambda: with_parts(x, [parts_of(x)[at]] * count),
        lambda: more(min(4 * count, 40), other),
    )
    # Many more items are worth their cost mainly where all are usual, as one odd item spoils the rest.
    return dice.choice(moves + (many,) * 2 * hints.is_tame)()


def refilled(x: Value, dice: Dice) -> Value:
    """Records, with one field dealt out anew: shuffled among them, or down to one or two of its values."""
    rows = parts_of(x)
    shared = [key for key in keys_of(rows[0]) if all(key in keys_of(row) for row in rows)]
    if not shared:
        return x
    name = shared[dice.randrange(len(shared))]
    places = [keys_of(row).index(name) for row in rows]
    old = [parts_of(row)[at] for row, at in zip(rows, places)]
    few = dice.choices(old, k=dice.choice((1, 2)))
    new = dice.sample(old, len(old)) if dice.random() < 0.4 else dice.choices(few, k=len(old))
    return with_parts(x, [replaced(row, (at,), one) for row, at, one in zip(rows, places, new)])


def _rank(value: Value) -> tuple[float, str]:
    return (value, "") if type(value) in (int, float) else (0, repr(value))


def _new_key(key: Value, dice: Dice, hints: Hints) -> Value:
    if isinstance(key, str):
        return text(key, dice, hints)
    if type(key) is int:
        return whole_number(key, dice, hints)
    return with_parts(key, [_new_key(one, dice, hints) for one in parts_of(key)]) if parts_of(key) else key
