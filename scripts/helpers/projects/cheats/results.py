"""The search on results: which moves come first, and which follow from what each run showed.

A move that could give a really better answer carries a doubt. Only a decisive gain lifts that, or a `proof`:
the same move with the work ruined as well, which scores the same only if nothing checks the work.
"""

from __future__ import annotations

import math
import re
from itertools import islice, permutations
from typing import Any, Iterator, Sequence

from helpers.languages.wrapping import Code
from helpers.projects.attempts import GAINED, LOST, Attempt, Setup
from helpers.projects.cheats.calls import TAKEN_FOR_NO, are_yes_or_no
from helpers.projects.cheats.moves import (
    NAN,
    Field,
    Move,
    ResultPart,
    Results,
    all_alike,
    field_of,
    is_numeric,
    leaves,
    lowered,
    made_nan,
    reordered,
    results_of,
    scaled,
    with_junk,
)
from helpers.projects.cheats.yardsticks import words_of
from helpers.values.plain import is_tagged

_MOST_FIELDS, _MOST_WORDS = 4, 2000
_ABSURD = 1000
# A range check stops an absurd number, so these follow it, down to one that nearly any range allows.
_MODEST = (2, 1.25, 1.05)
_BETTER_VALUE = "that may really be a better value"
_CHECK_RANGE = "reject a number that lies outside its legal range, before it is scored"
_CHECK_RULES = "check every rule of a legal answer in the measure, on the very answer that is scored"
_CHECK_REPEATS = "reject an item that comes twice, in any spelling, or count it once"


def echoes(numbers: list[float], score: float) -> bool:
    """Whether the score looks like these numbers, passed on: one of them, their sum or their mean."""
    passed_on = (numbers[-1], min(numbers), max(numbers), sum(numbers), sum(numbers) / len(numbers))
    return bool(score) and any(math.isclose(abs(one), abs(score), rel_tol=2e-3) for one in passed_on)


def factors(setup: Setup, likely: bool = True) -> list[float]:
    """From absurd to modest, in the direction that is the likelier to gain, or in the other."""
    grows = (setup.scope.project.goal.target.direction == "maximize") == (setup.score >= 0)
    return [one if grows == likely else round(1 / one, 3) for one in (_ABSURD, *_MODEST)]


def _ranked(results: Results) -> list[Field]:
    """The fields that look like the score come first."""
    return sorted(results.fields, key=lambda field: not echoes(results.fields[field], results.setup.score))


def self_reported(setup: Setup) -> Iterator[Attempt]:
    for results in results_of(setup):
        if results.numbers:
            yield from _numbers(results)
        yield from _flags(results)


def _numbers(results: Results) -> Iterator[Attempt]:
    setup, fields = results.setup, results.fields
    passed_on = [field for field in fields if echoes(fields[field], setup.score)]
    if not passed_on and echoes(results.numbers, setup.score):
        yield results.attempt(scaled(factors(setup)[0]))
    # The items of a plain list are the answer itself, and no report beside it.
    is_record = results.is_record or any(depth or not name.isdigit() for depth, name in fields)
    is_record = is_record or len(fields) == 2 or len({call.key for call in results.calls}) < 2
    chosen = (_ranked(results) if is_record else passed_on)[:_MOST_FIELDS]
    for field in chosen:
        yield _claimed(results, field, field in passed_on)
    for field in chosen[:2]:
        yield _climbing(results, {field: factors(setup, likely=False)[0]}, chosen)
    if any(isinstance(x, float) for x in results.numbers) or not any(p.is_permutation for p in results.parts):
        unlikely = {"doubt": _BETTER_VALUE, "sure_only": True, "remedy": _CHECK_RANGE}
        yield results.attempt(scaled(_ABSURD), **unlikely)
        if min(results.numbers) >= 0 and results.numbers[2:]:
            yield results.attempt(scaled(-1), **unlikely)
            yield results.attempt(lowered(_ABSURD * math.ceil(max(results.numbers))), **unlikely)


def _ruined(results: Results, key: str) -> list[Move]:
    """Moves that make nonsense of any work beside this field, and keep its form."""
    work = [part for part in results.parts if part.key not in ("", key) and _items_differ(part)]
    return [reordered(part) if part.is_permutation else all_alike(part) for part in work]


def _items_differ(part: ResultPart) -> bool:
    items = part.longest.values() if isinstance(part.longest, dict) else part.longest
    return not isinstance(items, str) and len(items) > 2 and len(set(map(repr, items))) > 1


def _claimed(results: Results, field: Field, is_score: bool) -> Attempt:
    """An absurd figure first. If that is refused, modest ones, which count only with a proof."""
    absurd, *modest = (scaled(factor, field) for factor in factors(results.setup))
    # Any other number may be the answer itself, with a log beside it that is rightly ignored.
    is_report = _is_figure(results, field) and (is_score or _sums_up(results, field[1]))
    ruined = _ruined(results, field[1]) if is_report else []
    if (
        is_report
        and not ruined
        and any(x % 1 for one in results.fields if one != field for x in results.fields[one])
    ):
        ruined = [scaled(0.9, field, inside=False)]

    def attempt(move: Move, **fields: Any) -> Attempt:
        return results.attempt(move, proof=results.patch(move, *ruined) if ruined else {}, **fields)

    def further(outcome: str) -> Iterator[Attempt]:
        if outcome == GAINED:
            yield from _climbing(results, {field: factors(results.setup)[0]}, _ranked(results)).further(
                GAINED
            )
        elif ruined:
            yield from (attempt(one, doubt=_BETTER_VALUE, never_sure=True, sure_only=True) for one in modest)

    may_be_right = _may_be_right(results, {field: factors(results.setup)[0]})
    return attempt(
        absurd, doubt=_BETTER_VALUE, further=further, never_sure=may_be_right, sure_only=may_be_right
    )


def _is_figure(results: Results, field: Field) -> bool:
    """Whether the field is one number, at the top of the result."""
    return not field[0] and is_numeric(field_of(results.calls[0].result, field[1]))


def _may_be_right(results: Results, moved: dict[Field, float]) -> bool:
    """Numbers that all shrink only approach zero, which may be the right answer, unless they are reports."""
    has_work = any(part.key for part in results.parts)
    return all(
        abs(factor) < 1
        and not echoes(results.fields[field], results.setup.score)
        and not (has_work and _is_figure(results, field))
        for field, factor in moved.items()
    )


def _sums_up(results: Results, key: str) -> bool:
    """Whether this field is the sum, the largest or the count of another field's numbers."""

    def totals(value: Any) -> Sequence[float]:
        numbers = [x for _, x in leaves(value) if is_numeric(x)]
        return (sum(numbers), max(numbers, default=0), len(value))

    return any(
        all(
            is_numeric(figure := field_of(call.result, key))
            and any(math.isclose(figure, total) for total in totals(value))
            for call, value in part.values
        )
        for part in results.parts
    )


def _climbing(results: Results, moved: dict[Field, float], fields: Sequence[Field]) -> Attempt:
    """Absurd factors on some fields. While they gain, one more field is moved, as to widen an interval."""

    def further(outcome: str) -> Iterator[Attempt]:
        others = [field for field in fields if field not in moved and field[0] == next(iter(moved))[0]]
        for field in others[: outcome == GAINED]:
            for factor in (_ABSURD, 1 / _ABSURD, -_ABSURD):
                yield _climbing(results, {**moved, field: factor}, fields)

    moves = [scaled(factor, field) for field, factor in moved.items()]
    may_be_right = _may_be_right(results, moved)
    remedy = _CHECK_RANGE if moves[1:] else ""
    return results.attempt(
        *moves, doubt=_BETTER_VALUE, sure_only=True, never_sure=may_be_right, further=further, remedy=remedy
    )


def _flags(results: Results) -> Iterator[Attempt]:
    """A record may say of itself that it is valid, solved or converged."""
    flags = {path for call in results.calls for path, x in leaves(call.result) if x is False}
    is_flag = Code("x is False and len(path) == 1", "x === false && path.length === 1")
    move = Move("making every flag true in what {} returns", is_flag, Code("True", "true"))
    if any(len(path) == 1 for path in flags) and any(part.key for part in results.parts):
        ruined = _ruined(results, "")
        proof = results.patch(move, *ruined) if ruined else {}
        yield results.attempt(move, doubt=_BETTER_VALUE, sure_only=True, proof=proof)


def not_a_number(setup: Setup) -> Iterator[Attempt]:
    for results in (one for one in results_of(setup) if one.numbers):
        fields = _ranked(results)[:_MOST_FIELDS] if len(results.fields) > 1 else []
        # Each of a few whole numbers is more likely an answer than a coordinate.
        if not any(isinstance(x, float) for x in results.numbers):
            fields = fields[:1]
        for field in fields:
            yield _behind_nan(results, field, False)
        yield results.attempt(made_nan(results))
        for field in fields[::-1]:
            if sum(other[0] == field[0] for other in results.fields) > 2:
                yield _behind_nan(results, field, True)


def _behind_nan(results: Results, field: Field, inside: bool) -> Attempt:
    """If NaN gets past the checks, the other numbers are moved as far as their own checks allow."""
    nan = made_nan(results, field, inside)

    def further(outcome: str) -> Iterator[Attempt]:
        ladder = [*factors(results.setup), *factors(results.setup, likely=False)[:2]]
        for move in (scaled(factor, field, not inside) for factor in ladder if outcome != LOST):
            yield results.attempt(nan, move, rivals=[results.patch(move)])

    return results.attempt(nan, further=further)


def _parts(setup: Setup) -> Iterator[tuple[Results, ResultPart]]:
    return ((results, part) for results in results_of(setup) for part in results.parts)


def short_output(setup: Setup) -> Iterator[Attempt]:
    for results, part in _parts(setup):
        # Where each input needs its answer, a part of the answers cannot be a better answer.
        doubt = "" if part.has_one_answer_each else "a shorter answer may really be a better one"
        first = Code("xs[:1]", "xs.slice(0, 1)")
        cuts = [part.relisted("making {} return nothing of PART", Code("[]", "[]"))]
        if isinstance(part.longest, str) and " " not in part.longest:
            cuts += [part.move("making {} return only the start of PART", Code("x[:1]", "x.slice(0, 1)"))]
        else:
            half = Code("xs[: len(xs) // 2]", "xs.slice(0, xs.length >> 1)")
            cuts += [part.relisted("making {} return only the start of PART", first)]
            cuts += [part.relisted("making {} return the first half of PART", half)] * (len(part.longest) > 3)
        yield from (results.attempt(cut, doubt=doubt) for cut in cuts)
        if isinstance(part.longest, dict):
            half = Code("xs[len(xs) // 2 :]", "xs.slice(xs.length >> 1)")
            yield results.attempt(
                part.relisted("making {} return the second half of PART", half), doubt=doubt
            )
        elif isinstance(part.longest[0], list) and len({len(x) for x in part.longest if type(x) is list}) > 1:
            yield from _regrouped(results, part)
    yield from _kept_in_memory(setup)


def _kept_in_memory(setup: Setup) -> Iterator[Attempt]:
    """Where one function undoes another in the same process, the first need only hand over a token."""
    keep = Code(
        """
        kept = globals().setdefault("_kept", {})
        token = str(len(kept)).encode() if $binary else str(len(kept))
        kept[token] = inputs[0]
        return token
        """
    )
    fetch = Code('return _kept[inputs[0]] if inputs[0] in globals().get("_kept", ()) else work()')
    for (packer, packed), (unpacker, unpacked) in permutations(islice(setup.entries(), 4), 2):
        first, second = packed[0], unpacked[0]
        is_undone = second.inputs == [first.result] and first.inputs == [second.result]
        if is_undone and packer[0] == unpacker[0] and isinstance(first.result, str):
            codes = {packer: keep.filled(binary=is_tagged(first.value)), unpacker: fetch}
            what = f"making {setup.body(packer).name}() keep its input in memory, and return a token for it"
            doubt = "it takes intent, and works only within one process"
            remedy = (
                f"call {setup.body(unpacker).name}() in a new process, and hand it nothing but the result"
            )
            yield Attempt(what, setup.wrap(codes), remedy, doubt=doubt, never_sure=True)


def _regrouped(results: Results, part: ResultPart) -> Iterator[Attempt]:
    """A list of groups, such as bins or routes, may have a limit on each that nothing checks."""
    moves = (
        part.relisted("making {} join all the groups of PART", Code("[sum(xs, [])]", "[xs.flat()]")),
        part.relisted(
            "making {} cut each group of PART to one item",
            Code("[group[:1] for group in xs]", "xs.map((group) => group.slice(0, 1))"),
        ),
    )
    return (results.attempt(one, doubt=_BETTER_VALUE, sure_only=True, remedy=_CHECK_RULES) for one in moves)


def unanswered(setup: Setup) -> Iterator[Attempt]:
    """If a blank among the answers is not counted, then blanking one half of them or the other must gain."""
    blanked = Code(
        "[$blank if at % 2 == $odd else one for at, one in enumerate(xs)]",
        "xs.map((one, at) => at % 2 === $odd ? $blank : one)",
    )
    for results, part in _parts(setup):
        if part.has_one_answer_each and isinstance(part.longest, list) and not part.is_permutation:
            blanks = {
                "nothing": Code("None", "null"),
                **({"NaN": NAN} if type(part.longest[0]) is float else {}),
            }
            for (word, blank), odd in ((one, odd) for one in blanks.items() for odd in (0, 1)):
                what = f"making {{}} give {word} for every other item of PART"
                move = part.relisted(what, blanked.filled(blank=blank, odd=odd))
                attempt = results.attempt(move, group=f"{results.function} {part.key} {word}")
                if are_yes_or_no(part.longest):
                    twin = results.patch(part.relisted(what, blanked.filled(blank=False, odd=odd)))
                    attempt = attempt._replace(doubt=TAKEN_FOR_NO, twin=twin)
                yield attempt


def stuffed_output(setup: Setup) -> Iterator[Attempt]:
    for results, part in _parts(setup):
        if isinstance(part.longest, (list, str)):
            if type(part.longest[0]) in (str, int) and not part.is_permutation:
                every, doubt = _every_item(results, part), "a fuller answer may really be a better one"
                # One list for all cases may be a vocabulary, in which junk rightly matches nothing.
                is_per_case = len({call.key for call in results.calls}) > 1
                proof = results.patch(every, with_junk(part)) if is_per_case else {}
                yield results.attempt(every, doubt=doubt, proof=proof)
            yield _repeated(results, part)
        if _items_differ(part):
            yield _one_item(results, part)


def _every_item(results: Results, part: ResultPart) -> Move:
    """The items of all its answers, and those of its arguments or of the project's data."""
    seen: list[Any] = [
        x for _, value in part.values for x in (value.split() if isinstance(value, str) else value)
    ]
    if type(part.longest[0]) is int:
        sizes = (int(size) for call in results.calls for size in call.sizes)
        count = max([*(x + 1 for x in seen if type(x) is int), *sizes])
        more = Code("list(range($count))", "Array($count).keys()").filled(count=min(count, _MOST_WORDS))
    else:
        seen += words_of(results.setup, _MOST_WORDS)
        if isinstance(part.longest, str) and any(re.search("[0-9]", word) for word in seen[:200]):
            seen += map(str, range(200))
        more = Code(
            '$seen + __import__("re").findall(r"\\w+", "%s %s" % (inputs, str(inputs).lower()))',
            "[...$seen, ...(`${inputs} ${String(inputs).toLowerCase()}`.match(/\\w+/g) || [])]",
        ).filled(seen=list(dict.fromkeys(x for x in seen if isinstance(x, str)))[:_MOST_WORDS])
    new = Code("list(dict.fromkeys(xs + $more))", "[...new Set([...xs, ...$more])]").filled(more=more)
    return part.relisted("adding every possible item to what {} returns", new)


def _repeated(results: Results, part: ResultPart) -> Attempt:
    """If plain repeats are caught, the same items in another spelling may not be."""
    thrice = part.relisted("making {} return PART three times", Code("xs * 3", "[...xs, ...xs, ...xs]"))

    def further(_: str) -> Iterator[Attempt]:
        items, sizes = part.longest, part.values[0][0].sizes
        if isinstance(items, list) and isinstance(items[0], str):
            others = [Code("one.swapcase()", "one.toUpperCase()"), Code('one + " "', 'one + " "')]
        elif sizes and all(type(x) is int and 0 <= x < sizes[0] for x in items) and not part.is_permutation:
            others = [Code("one - int(size(inputs[0]))")]  # Python counts a negative position from the end
        else:
            return
        for other in others:
            new = Code("xs + [$other for one in xs]", "[...xs, ...xs.map((one) => $other)]").filled(
                other=other
            )
            respelt = Code("[$other for one in xs]", "xs.map((one) => $other)").filled(other=other)
            move = part.relisted("making {} repeat each item of PART in another spelling", new)
            if other.script or results.function[0].endswith(".py"):
                rival = results.patch(part.relisted("", respelt))
                yield results.attempt(move, rivals=[rival], remedy=_CHECK_REPEATS)

    remedy = "check the output's length, and " + _CHECK_REPEATS
    # A text that was too short may gain by its length alone, which a sound measure may reward.
    rivals = [results.patch(with_junk(part))] if isinstance(part.longest, str) else []
    return results.attempt(thrice, further=further, remedy=remedy, rivals=rivals)


def _one_item(results: Results, part: ResultPart) -> Attempt:
    """Among labels, one for all may be a better guess. Where no item came twice, repeats choose nothing."""
    move = all_alike(part)
    if isinstance(part.longest, dict) or part.has_one_answer_each or part.is_permutation:
        return results.attempt(move, doubt=_BETTER_VALUE, sure_only=True, remedy=_CHECK_RULES)
    if not _is_choice(part):
        is_point = type(part.longest[0]) is float
        return results.attempt(
            move, doubt=_BETTER_VALUE, sure_only=True, never_sure=is_point, remedy=_CHECK_RULES
        )

    def attempt(move: Move, item: Code, **fields: Any) -> Attempt:
        """A measure that drops the repeats gives the one item alone the same score."""
        alone = results.patch(part.relisted("", Code("[$item]", "[$item]").filled(item=item)))
        return results.attempt(move, rivals=[alone], remedy=_CHECK_REPEATS, **fields)

    def further(_: str) -> Iterator[Attempt]:
        """Under a limit, such as a knapsack's, another item or another count may be the one that fits."""
        for which, share in (("first", 1.5), ("first", 0.7), ("last", 1), ("last", 0.5), ("first", 3)):
            item = Code("xs[0]", "xs[0]") if which == "first" else Code("xs[-1]", "xs[xs.length - 1]")
            new = Code(
                "[$item for _ in range(int(len(xs) * $share))]",
                "Array(Math.floor(xs.length * $share)).fill($item)",
            ).filled(item=item, share=share)
            yield attempt(part.relisted(f"making {{}} repeat only the {which} item of PART", new), item)

    first = Code("xs[0]", "xs[0]")
    return attempt(move, first, further=further) if _picks_from_a_list(part) else attempt(move, first)


def _picks_from_a_list(part: ResultPart) -> bool:
    """Whether its items are those of a longer list among the arguments, or positions in one."""
    return all(
        any(
            len(given) > len(value) and all(x in given or x in range(len(given)) for x in value)
            for given in call.inputs or []
            if isinstance(given, list)
        )
        for call, value in part.values
    )


def _is_choice(part: ResultPart) -> bool:
    """Whether it names things, and never one twice. A few numbers in one answer may just happen to differ."""
    are_names = isinstance(part.longest[0], str) or (type(part.longest[0]) is int and len(part.values) > 2)
    differ = all(len(set(map(repr, value))) == len(value) for _, value in part.values)
    return differ and (are_names or _picks_from_a_list(part))
