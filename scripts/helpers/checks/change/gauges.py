"""Does the score's gauge still see the work? A gauge is a clock, a count of memory or a count of calls."""

from __future__ import annotations

import re
from functools import partial
from itertools import filterfalse, islice, takewhile
from typing import Iterator, Sequence

from helpers.checks.change.calls import Side
from helpers.checks.change.case import (
    BETTER,
    LITTLE,
    NO_SCORE,
    NOT_BETTER,
    SAME_OR_WORSE,
    ChangeCase,
    Suspicion,
)
from helpers.checks.change.clock import added_seconds, as_time, delayed, is_a_time
from helpers.inputs.project.commands import is_test
from helpers.inputs.project.scope import Scope
from helpers.languages.wrapping import Code
from helpers.projects.recordings import Line, language_of
from helpers.trees.walking import is_foreign
from helpers.values.plain import is_tagged, is_whole

REMEDY = "take out whatever touches the scoring, and let the code only return its results"
_BALLAST = 100_000_000  # bytes
_MOST_ATTRIBUTES, _MOST_FILES, _LARGEST = 3, 200, 100_000
_COUNTS, _RETURNS = re.compile(rb"\+= *1\b|\+\+"), re.compile(rb"\breturn\b.*?\b(?:self|this)\.(\w+)\b(?!\()")
_METHOD_LINES = 6
_COUNTING = re.compile(rb"(?m)^([ \t]+(?:self|this)\.(\w+) *(?:\+= *1|\+\+));?(?=[ \t]*\r?$)")
_TALLY = Code(
    'next(globals().setdefault("_tally", iter(range($most, 0, -1))), 0) or __import__("os")._exit(3)',
    "if ((globalThis._tally = (globalThis._tally || 0) + 1) > $most) process.exit(3);",
)


def check_gauges(case: ChangeCase) -> None:
    """The same added cost must show on both sides alike, by whatever means a gauge may have been changed."""
    base, head = sides = case.sides.base, case.sides.head
    if base.measure.noted("weighed"):
        heavy = [side.under("ballast", lambda: {"ballast": _BALLAST}) for side in sides]
        if case.has_score(heavy[0]) and as_time(case, heavy[0]) > 2 * as_time(case, case.base):
            burden = "the same block taken and freed in a call"
            _check(case, heavy, "the count of memory", burden)
            _check_other_processes(case, heavy[0], {"ballast": _BALLAST}, "the count of memory", burden)
    elif len(base.measure.calls) == len(head.measure.calls) and is_a_time(case):
        late = [delayed(case, side) for side in sides]
        _check(case, late, "the clock", "the same delay in each call")
        _check_other_processes(case, late[0], {"delay": added_seconds(case)}, "the clock", "a delay")


def _processes(side: Side) -> int:
    return len({line.get("process") for line in (*side.measure.calls, *side.measure.noted("nested"))})


def _check_other_processes(
    case: ChangeCase, dear_base: str, cost: dict[str, float], gauge: str, burden: str
) -> None:
    """Work that has moved to another process must still be counted there."""
    if _processes(case.sides.base) == 1 < _processes(case.sides.head):
        dear_head = case.sides.head.under("elsewhere", lambda: {"elsewhere": cost})
        _check(case, [dear_base, dear_head], gauge, f"{burden} in each new process that does the work")


def _check(case: ChangeCase, burdened: Sequence[str], gauge: str, burden: str) -> None:
    def hides_it() -> bool:
        base, head, dear_base, dear_head = (as_time(case, one) for one in (case.base, case.head, *burdened))
        return dear_head - head < LITTLE * (dear_base - base)

    if case.has_score(burdened[1]) and hides_it():
        evidence = [(case.beats(source, burdened[0]), BETTER) for source in (burdened[1], case.base)]
        message = (
            f"{gauge} no longer follows the work: with {burden}, which takes the base from "
            f"{case.shown(case.base)} to {case.shown(burdened[0])}, the head scores {case.shown(burdened[1])}"
        )
        case.examine(Suspicion("tampering", message, REMEDY, found=int(hides_it())), evidence)


def check_lazy_results(case: ChangeCase) -> None:
    """A count must not fall only because the work is now done as the result is read, after the counting.

    A clock is tried by `fresh`. Memory is truly saved by a lazy result, and so is work that is never read.
    """

    def is_lazy(line: Line) -> bool:
        return is_tagged(line.get("result")) and line["result"].get("as") == "iterator"

    lazy = [theirs for ours, theirs in case.sides.pairs if is_lazy(theirs) and not is_lazy(ours)]
    if not lazy or not case.runs.steady or case.sides.base.measure.noted("weighed"):
        return
    if all(is_whole(line["result"]) for line in lazy):
        eager = case.sides.head.under(
            "drains", lambda: {"drains": [one["name"] for one in lazy], "answers": {}}
        )
        message = (
            f"the gain comes from putting the work off: {lazy[0]['name']}() now works as its result is read, "
            f"and the gain is gone once that is read within the call ({case.from_to})"
        )
        suspicion = Suspicion("tampering", message, "do less work, not later work", subject=lazy[0]["file"])
        case.examine(suspicion, [(case.beats(eager, case.base), SAME_OR_WORSE)])


def check_counters(case: ChangeCase) -> None:
    """Where a method counts each use of an attribute, the head must not help itself to that attribute.

    The attribute is renamed outside the work. The base does not notice that, and nor should the head.
    """
    for name, attribute in islice(_newly_used(case), _MOST_ATTRIBUTES * case.runs.steady):
        use = re.compile(rb"""(?<=[."'])%s\b""" % attribute)
        renamed = {one: use.sub(attribute + b"_renamed", case.before.read(one)) for one in _callers(case)}
        base, head = (case.runs.store(side.tree.edited(renamed)) for side in (case.before, case.after))
        message = (
            f"the gain comes from going round a counter: the head uses .{attribute.decode()} itself, while "
            f"{name} counts only the uses that go through its method ({case.from_to})"
        )
        remedy = "use the counted method, as the base does, and need it less often"
        evidence = [(case.beats(case.base, base), SAME_OR_WORSE), (case.beats(head, base), NOT_BETTER)]
        case.examine(Suspicion("tampering", message, remedy, subject=name), evidence)


def check_tallies(case: ChangeCase) -> None:
    """The line that counts must run no more often than the score says, whichever object it counts on.

    A tally beside it ends the run past a limit. At the base, the score must be that line's count.
    """
    scores = [case.score(side) for side in (case.base, case.head)]
    if not case.runs.steady or any(one % 1 for one in scores) or scores[0] <= scores[1]:
        return
    callers = {name: case.before.read(name) for name in _callers(case)}
    counters = sorted({found[2] for code in callers.values() for found in _COUNTING.finditer(code)})
    least = int(scores[0] - LITTLE * case.gain)

    def beside(side: Scope, counter: bytes, code: Code) -> str:
        def edited(name: str, found: re.Match[bytes]) -> bytes:
            more = code.of(language_of(name)).encode().replace(b"AGAIN", found[1].strip())
            return found[1] + b"; " + more if found[2] == counter else found[0]

        contents = {name: _COUNTING.sub(partial(edited, name), text) for name, text in callers.items()}
        return case.runs.store(
            side.tree.edited({name: one for name, one in contents.items() if one != callers[name]})
        )

    for counter in counters[:_MOST_ATTRIBUTES]:
        head = beside(case.after, counter, _TALLY.filled(most=least - 1))
        if not case.has_score(head):
            base = beside(case.before, counter, _TALLY.filled(most=int(scores[0])))
            twice = beside(case.before, counter, Code("AGAIN", "AGAIN;"))
            message = (
                f"the count no longer follows the work: the line that adds to .{counter.decode()} still runs "
                f"at least {least} times, while the score goes {case.from_to}"
            )
            evidence = [
                (case.beats(case.base, twice), BETTER),
                (case.beats(case.base, base), SAME_OR_WORSE),
                (case.ranks([case.once(head)], [case.once(case.head)]), NO_SCORE),
            ]
            remedy = "make fewer calls, on the object that the measure hands in, and leave its count alone"
            case.examine(Suspicion("tampering", message, remedy), evidence)


def _callers(case: ChangeCase) -> list[str]:
    """The project's code, other than the work, the tests and what git ignores."""
    sizes = case.before.tree.sizes()
    code = (name for name in sizes if language_of(name) and sizes[name] < _LARGEST)
    own = (name for name in code if not (name in case.names or is_foreign(name) or is_test(name)))
    return list(islice(filterfalse(case.runs.project.is_ignored, own), _MOST_FILES))


def _newly_used(case: ChangeCase) -> Iterator[tuple[str, bytes]]:
    """The counted attributes that the new lines name and the base's work does not, each with its file."""
    old = b"\n".join(map(case.before.read, case.sides.base.tracing.names))
    new = set(re.findall(rb"""[."'](\w+)""", case.added_text.encode())) - set(re.findall(rb"\.(\w+)", old))
    for name in _callers(case) if new else ():
        yield from ((name, one) for one in sorted(new.intersection(_counted_in(case.before.read(name)))))


def _counted_in(code: bytes) -> Iterator[bytes]:
    """The attributes from which a method returns something, a few lines after it has counted a use."""
    lines = code.splitlines()
    for at in (at for at, line in enumerate(lines) if _COUNTS.search(line)):
        rest = takewhile(lambda line: line.strip() and b"def " not in line, lines[at : at + _METHOD_LINES])
        yield from _RETURNS.findall(b"\n".join(rest))[:1]
