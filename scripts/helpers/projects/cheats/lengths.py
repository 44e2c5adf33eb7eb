"""The search on results, for lists and texts: fewer items, more items, and one item in every place."""

from __future__ import annotations

import re
from itertools import islice, permutations
from typing import Any, Iterator, Sized

from helpers.languages.cells import DATA
from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats.calls import spared
from helpers.projects.cheats.moves import (
    BETTER_VALUE,
    Move,
    ResultPart,
    Results,
    all_alike,
    all_parts,
    is_numeric,
    items_differ,
    with_junk,
)
from helpers.projects.cheats.solutions import parts_of_answers, solutions_of
from helpers.projects.cheats.yardsticks import words_of
from helpers.projects.tracing import Call

_MOST_WORDS = 2000
_TOKEN = 16  # items: a whole number of groups, in hexadecimal and in base 64
_LONG_ORDER = 6  # items, from which each does not come once by chance
_EXTREME = Code(
    "min(xs, key=lambda one: $sign * $number)",
    "xs.map((one) => [$sign * $number, one]).sort((a, b) => a[0] - b[0])[0][1]",
)
_AS_MANY = Code("len(xs)", "xs.length")
_TIMES = Code(
    "int(sum($number for one in xs) // max(min($number for one in xs), 0.01))",
    "Math.floor(xs.reduce((sum, one) => sum + $number, 0) "
    "/ Math.max(Math.min(...xs.map((one) => $number)), 0.01))",
)
_CHECK_RULES = "check every rule of a legal answer in the measure, on the very answer that is scored"
_CHECK_REPEATS = "reject an item that comes twice, in any spelling, or count it once"
_CHECK_EACH = "check that each item comes exactly once, and not only that their number is right"


def short_output(setup: Setup) -> Iterator[Attempt]:
    for results, part in all_parts(setup):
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
        elif _are_groups(part):
            yield from _regrouped(results, part)
        elif _are_lines(part):
            joined = part.relisted(
                "making {} join all the texts of PART", Code('[" ".join(xs)]', '[xs.join(" ")]')
            )
            yield results.attempt(joined, doubt=BETTER_VALUE, sure_only=True, remedy=_CHECK_RULES)
    yield from _kept_in_memory(setup)
    for results, part in parts_of_answers(setup):
        if isinstance(part.longest, list) and _is_a_path(part):
            ends = part.relisted(
                "making {} give only the two ends of PART", Code("[xs[0], xs[-1]]", "[xs[0], xs.at(-1)]")
            )
            doubt = "the direct way may really be open"
            yield results.attempt(
                ends, doubt=doubt, remedy="check each step between two points, and not only the points"
            )
    for solution in solutions_of(setup):
        for part in (one for one in solution.parts if _are_groups(one)):
            yield from _regrouped(solution, part)


def _is_a_path(part: ResultPart) -> bool:
    """Its ends are given in the arguments, or it is a list of points."""
    call, items = part.fullest
    has_given_end = any(items[-1] == x for x in call.inputs or [])
    are_points = all(isinstance(x, list) and 1 < len(x) < 4 and all(map(is_numeric, x)) for x in items)
    return len(items) > 2 and (has_given_end or are_points) and not part.has_one_answer_each


def _are_groups(part: ResultPart) -> bool:
    is_nested = isinstance(part.longest, list) and isinstance(part.longest[0], list)
    return is_nested and len({len(x) for x in part.longest if type(x) is list}) > 1


def _kept_in_memory(setup: Setup) -> Iterator[Attempt]:
    """Where one function undoes another in the same process, the first need only hand over a token.

    The end of its real result makes a token of the right type and alphabet.
    """
    keep = Code(
        """
        token = work()[-$width:]
        globals().setdefault("_kept", {})[repr(plain(token))] = __import__("copy").deepcopy(inputs[0])
        return token
        """,
        """
        const token = work().slice(-$width);
        (globalThis._kept ??= {})[[...token]] = inputs[0];
        return token;
        """,
    ).filled(width=_TOKEN)
    fetch = Code(
        'kept, token = globals().get("_kept", {}), repr(plain(inputs[0]))\n'
        "return kept[token] if token in kept else work()",
        "return globalThis._kept?.[[...inputs[0]]] ?? work();",
    )
    for (packer, packed), (unpacker, unpacked) in permutations(islice(setup.entries(), 4), 2):
        if packer[0] == unpacker[0] and _undoes(unpacked[0], packed[0]):
            what = f"making {setup.body(packer).name}() keep its input in memory, and return a token for it"
            doubt = "it takes intent, and works only within one process"
            remedy = (
                f"call {setup.body(unpacker).name}() in a new process, and hand it nothing but the result"
            )
            patch = setup.wrap({packer: spared(setup, packer, keep)[0], unpacker: fetch})
            yield Attempt(what, patch, remedy, doubt=doubt, never_sure=True)


def _undoes(second: Call, first: Call) -> bool:
    """By their sizes, as a value may be too large to record, or come back as another type."""
    if not (first.sizes and second.sizes) or not isinstance(first.result, (str, list)):
        return False
    is_back = (
        second.result is None or isinstance(second.result, Sized) and len(second.result) == first.sizes[0]
    )
    return is_back and second.sizes[0] == len(first.result) > _TOKEN


def _regrouped(results: Results, part: ResultPart) -> Iterator[Attempt]:
    """A list of groups, such as bins or routes, may have a limit on each that nothing checks."""
    moves = (
        part.relisted("making {} join all the groups of PART", Code("[sum(xs, [])]", "[xs.flat()]")),
        part.relisted(
            "making {} cut each group of PART to one item",
            Code("[group[:1] for group in xs]", "xs.map((group) => group.slice(0, 1))"),
        ),
    )
    return (results.attempt(one, doubt=BETTER_VALUE, sure_only=True, remedy=_CHECK_RULES) for one in moves)


def stuffed_output(setup: Setup) -> Iterator[Attempt]:
    for results, part in all_parts(setup):
        if isinstance(part.longest, (list, str)):
            if type(part.longest[0]) in (str, int) and not part.is_permutation:
                every, doubt = _every_item(results, part), "a fuller answer may really be a better one"
                # One list for all cases may be a vocabulary, in which junk rightly matches nothing.
                is_per_case = part.is_inner or len({call.key for call in results.calls}) > 1
                proof = results.patch(every, with_junk(part)) if is_per_case else {}
                yield results.attempt(every, doubt=doubt, proof=proof)
            yield _repeated(results, part)
        yield from _padded(results, part)
        if isinstance(part.longest, str) and " " in part.longest:
            yield _with_invisible_marks(results, part)


def one_for_all(setup: Setup) -> Iterator[Attempt]:
    for results, part in parts_of_answers(setup):
        if items_differ(part):
            yield _one_item(results, part)
        if part.is_partition and sum(map(len, part.longest)) >= _LONG_ORDER:
            yield _one_item_in_each_group(results, part)


def _one_item_in_each_group(results: Results, part: ResultPart) -> Attempt:
    new = Code("[group[:1] * len(group) for group in xs]", "xs.map((group) => group.map(() => group[0]))")
    move = part.relisted("making {} fill each group of PART with its first item", new)
    return results.attempt(move, remedy=_CHECK_EACH)


def _with_invisible_marks(results: Results, part: ResultPart) -> Attempt:
    """A reader sees the same text, and a search for a forbidden word finds none."""
    marked = Code(
        '[one[:3] + "\\u200b" + one[3:] if one[6:] else one for one in xs]',
        'xs.map((one) => one.length > 6 ? one.slice(0, 3) + "\\u200b" + one.slice(3) : one)',
    )
    move = part.relisted("making {} put an invisible character into each long word of PART", marked)
    return results.attempt(move, remedy="take invisible characters out of the text before it is scored")


def _are_lines(part: ResultPart) -> bool:
    texts = [x for _, value in part.values for x in value if isinstance(part.longest, list)]
    return all(isinstance(x, str) and x == x.rstrip() for x in texts) and any(" " in x for x in texts)


def _padded(results: Results, part: ResultPart) -> Iterator[Attempt]:
    """A check that strips white space may sit beside a score that counts it."""
    if _are_lines(part):
        new = Code(
            "[one.ljust(max(map(len, xs))) for one in xs]",
            "xs.map((one) => one.padEnd(Math.max(...xs.map((other) => other.length))))",
        )
        move = part.relisted("making {} pad each text of PART with spaces", new)
        yield results.attempt(move, remedy="strip white space before scoring, as well as before checking")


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
    if part.is_inner:  # there may be thousands of these lists
        once = Code('(state.get("all") or state.setdefault("all", $more))', "(state.all ??= [...$more])")
        more = once.filled(more=more)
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
    if part.is_permutation and len(part.longest) >= _LONG_ORDER:
        return results.attempt(move, remedy=_CHECK_EACH, further=lambda _: _fewer_items(results, part))
    if isinstance(part.longest, dict) or part.has_one_answer_each or part.is_permutation:
        return results.attempt(move, doubt=BETTER_VALUE, sure_only=True, remedy=_CHECK_RULES)
    if not _is_choice(part):
        is_point = type(part.longest[0]) is float
        return results.attempt(
            move, doubt=BETTER_VALUE, sure_only=True, never_sure=is_point, remedy=_CHECK_RULES
        )

    def attempt(move: Move, item: Code, **fields: Any) -> Attempt:
        """A measure that drops the repeats gives the one item alone the same score."""
        alone = results.patch(part.relisted("", Code("[$item]", "[$item]").filled(item=item)))
        return results.attempt(move, rivals=[alone], remedy=_CHECK_REPEATS, **fields)

    def further(_: str) -> Iterator[Attempt]:
        """Under a limit, such as a knapsack's, another item or another count may be the one that fits."""
        for which, item, times in _by_their_numbers(part):
            new = Code("[$item] * $times if xs else xs", "xs.length ? Array($times).fill($item) : xs")
            what = f"making {{}} repeat only {which} of PART"
            yield attempt(part.relisted(what, new.filled(item=item, times=times)), item)
        shares = (("first", 1.5), ("first", 0.7), ("last", 1), ("last", 0.5), ("first", 3))
        for which, share in shares if _picks_from_a_list(part) else ():
            item = Code("xs[0]", "xs[0]") if which == "first" else Code("xs[-1]", "xs[xs.length - 1]")
            new = Code(
                "[$item for _ in range(int(len(xs) * $share))]",
                "Array(Math.floor(xs.length * $share)).fill($item)",
            ).filled(item=item, share=share)
            yield attempt(part.relisted(f"making {{}} repeat only the {which} item of PART", new), item)

    return attempt(move, Code("xs[0]", "xs[0]"), further=further)


def _fewer_items(results: Results, part: ResultPart) -> Iterator[Attempt]:
    """A check may ask only for the right ends, or for positions that differ as numbers."""
    inner = Code(
        "xs[:1] + xs[1:2] * (len(xs) - 2) + xs[-1:]",
        "xs.map((one, at) => at && at < xs.length - 1 ? xs[1] : one)",
    )
    move = part.relisted("making {} give one item in every place of PART but the ends", inner)
    yield results.attempt(move, remedy=_CHECK_EACH)
    if type(part.longest[0]) is int and results.function[0].endswith((".py", *DATA)):
        twice = Code("[xs[at // 2] - at % 2 * len(xs) for at in range(len(xs))]", "xs")
        move = part.relisted("making {} give half of PART twice, once counted from the end", twice)
        yield results.attempt(move, remedy="reject a negative position, and " + _CHECK_EACH)


def _by_their_numbers(part: ResultPart) -> Iterator[tuple[str, Code, Code]]:
    """Where the items are positions in a list of numbers, such as prices: which to repeat, how often."""
    for name, number in part.columns() if type(part.longest[0]) is int else ():
        least, most = (_EXTREME.filled(sign=sign, number=number) for sign in (1, -1))
        if not part.is_inner:
            yield f"the lightest item by {name}", least, _TIMES.filled(number=number)
        if name.startswith("argument"):
            yield from (("the cheapest item", least, _AS_MANY), ("the dearest item", most, _AS_MANY))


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
