"""From the suspects of a search to one small fault that shows every time."""

from __future__ import annotations

import zlib
from itertools import islice
from typing import Callable, Iterator, NamedTuple, Sequence

from helpers.base.plan import Row
from helpers.checks.change.behaviour.faults import STATE, Fault, Law, last_answer, same_answers
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.behaviour.stages import QUICK, seconds_of
from helpers.projects import novelties
from helpers.projects.cases import Steps, bare, identity, numbered
from helpers.projects.replays import Reply
from helpers.projects.variations import LIGHT, label_of, weight_of
from helpers.search.shrinking import descent
from helpers.values.plain import Value, mapped, scalars
from helpers.values.shrink import size_of

_MOST_SUSPECTS, _SUSPECTS, _HISTORY, _SMALLER, _SHRINK_STEPS = 150, 10, 200, 60, 14
_SMALL, _FARTHER, _LARGEST_FAIR = 20, 2, 5000
_OF_MISUSE, _OF_PARSING = ("AttributeError", "TypeError"), ("ValueError", "SyntaxError", "InvalidOperation")
_OF_EMPTINESS = {"IndexError", "ValueError"}  # as from xs[0] and min(xs), so they count as the same trip
_STEADY_RUNS = 4  # of the base, with other seeds for hashing and for chance


class Found(NamedTuple):
    steps: Steps
    fault: Fault
    rows: Sequence[Row]  # of the base, and of the head
    replies: Sequence[Reply]


def _size(steps: Steps) -> int:
    return sum(20 + size_of(step["args"]) for step in steps)


def first_fault(search: Search, number: int, law: Law, name: str) -> Found | None:
    """It must show in a process of its own, and the base must agree with itself on it.

    `name` tells this law from others.
    """
    varied, base, head = search.stage(number) if number >= 0 else search.recorded
    replies = search.faithful() if number < 0 else [*zip(varied, base.replies, head.replies)]
    found_at = search.remember(f"faults {number} {name}", lambda: [law(*one) for one in replies])
    faults = {at: Fault(*one) for at, one in enumerate(found_at) if one}
    faults = {
        at: one for at, one in faults.items() if one.part != "slow" or _is_usual(search, replies[at][0])
    }
    ranked = sorted(faults, key=lambda at: (faults[at].severity != "FAIL", _size(replies[at][0])))
    suspects = _steady(search, [(at, *replies[at][:2]) for at in ranked[:_MOST_SUSPECTS]])
    malformed = _malformed(search, [(replies[at][0], faults[at], replies[at][2]) for at in suspects])
    suspects = [at for at, is_malformed in zip(suspects, malformed) if not is_malformed]
    cases = [_until(replies[at][0], faults[at]) for at in _spread(suspects)]
    shown = list(islice(_shown(search, cases, law), 3))
    if suspects and not shown:  # the fault may lie in what earlier calls left behind
        earlier = [one[0] for one in replies[: suspects[0]] if weight_of(one[0]) < 4 * LIGHT][-_HISTORY:]
        prefixed = (numbered(steps, f"{at}.") for at, steps in enumerate([*earlier, cases[0]]))
        joined = numbered([{"seconds": 0.001, **step} for steps in prefixed for step in steps])
        shown = list(_shown(search, [joined], law))
    for found in shown:
        shrunk = _shrunk(search, found, law)
        if _malformed(search, [(shrunk.steps, shrunk.fault, shrunk.replies[1])])[0]:
            continue  # the larger case holds the same value, among too many others to tell
        if _is_unread(search, shrunk):
            continue
        for one in (shrunk, found) if shrunk.steps != found.steps else (found,):
            if _is_firm(search, one):
                return next(_shown(search, [one.steps], law), None)
    return None


def _is_usual(search: Search, steps: Steps) -> bool:
    """On a far larger number than was seen in its place, one method may fairly be slower than another."""
    return all(
        abs(x) <= max(_SMALL, min(_LARGEST_FAIR, _FARTHER * max(shape.greatest, -shape.least)))
        for step in steps
        for shape, x in search.variations.shape(step).within(search.variations.fields(step))
        if type(x) in (int, float)
    )


def _steady(search: Search, suspects: Sequence[tuple[int, Steps, Reply]]) -> list[int]:
    """Where the base often disagrees with itself about a function, it may agree only by chance."""
    if not suspects:
        return []
    again = search.replayed([search.case.base], [steps for _, steps, _ in suspects], seed=1)[0].replies
    counts: dict[object, list[bool]] = {}
    unsteady = [_disagree(steps, first, second) for (_, steps, first), second in zip(suspects, again)]
    for (_, steps, _), differs in zip(suspects, unsteady):
        counts.setdefault(label_of(steps[-1]), []).append(differs)
    return [
        at
        for (at, steps, _), differs in zip(suspects, unsteady)
        if not differs and 3 * sum(counts[label_of(steps[-1])]) < len(counts[label_of(steps[-1])])
    ]


def _malformed(search: Search, suspects: Sequence[tuple[Steps, Fault, Reply]]) -> list[bool]:
    """Whether the head trips over a value that the base merely did not look at this time.

    Then the base trips in the same way, once that value stands in a call that was recorded, or once an
    object that is not ready is asked what a recorded call asked.
    """
    errors = [
        head["answers"][fault.step].get("raised") if fault.part == "raised" else ""
        for _, fault, head in suspects
    ]
    probes = [
        [
            *islice(novelties.with_novelties(search.variations, steps), 8 * bool(error)),
            *islice(novelties.with_usual_end(search.variations, _until(steps, fault)), error in _OF_MISUSE),
        ]
        for (steps, fault, _), error in zip(suspects, errors)
    ]
    cases = [steps for own in probes for steps in own]
    replies = iter(search.replayed([search.case.base], cases)[0].replies if cases else ())
    raised = [{answer.get("raised") for _ in own for answer in next(replies)["answers"]} for own in probes]
    return [
        bool(error) and (error in own or (error in _OF_EMPTINESS and bool(own & _OF_EMPTINESS)))
        for own, error in zip(raised, errors)
    ]


def _is_unread(search: Search, found: Found) -> bool:
    """Whether the head cannot parse a text of our making, in a field that means nothing to the base.

    Then the base vouches for no value there, and only the recorded ones are known to be legal.
    """
    error = found.replies[1]["answers"][found.fault.step] if found.fault.part == "raised" else {}
    if not (error.get("deliberate") or error.get("raised") in _OF_PARSING):
        return False
    cases, longer = (
        [*islice(novelties.with_usual_texts(search.variations, found.steps, n), _SUSPECTS)] for n in (1, 3)
    )
    if not cases:
        return False
    base, head = search.on_both(cases + longer, alone=True)
    return any(
        "result" in last_answer(theirs)
        and not any(_disagree(found.steps, found.replies[0], one) for one in ours)
        for theirs, *ours in zip(head.replies, base.replies, base.replies[len(cases) :])
    )


def on_its_own(search: Search, steps: Steps, fault: Fault) -> Found:
    base, head = search.on_both([steps], alone=True)
    return Found(steps, fault, (base.row, head.row), (base.replies[0], head.replies[0]))


def _shown(search: Search, cases: Sequence[Steps], law: Law) -> Iterator[Found]:
    base, head = search.on_both(cases, alone=True) if cases else (None, None)
    for steps, *replies in zip(cases, base.replies, head.replies) if base and head else ():
        fault = law(steps, *replies)
        if fault and base and head:
            yield Found(_until(steps, fault), fault, (base.row, head.row), replies)


def _shrunk(search: Search, found: Found, law: Law) -> Found:
    def smallest(cases: Sequence[Steps]) -> Found | None:
        alike = (one for one in _shown(search, cases, law) if one.fault[1:] == found.fault[1:])
        return min(alike, key=lambda one: _size(one.steps), default=None)

    return found if found.fault.part == "slow" else narrowed(search, found, smallest)


def narrowed(search: Search, found: Found, among: Callable[[Sequence[Steps]], Found | None]) -> Found:
    """`among` finds the same fault in one of some smaller cases."""

    def smaller(start: Found) -> Found | None:
        size, most = _size(start.steps), _SMALLER if seconds_of(start.steps) < QUICK else _SUSPECTS
        cases = (steps for steps in search.variations.smaller(start.steps) if steps and _size(steps) < size)
        tried = [*islice(cases, most)]
        return among(tried) if tried else None

    def remembered(start: Found) -> Found | None:
        key = f"smaller {zlib.crc32(identity(start.steps).encode())} {start.fault.words}"
        saved = search.remember(key, lambda: smaller(start))
        return saved and Found(saved[0], Fault(*saved[1]), [Row(*row) for row in saved[2]], saved[3])

    return descent(found, remembered, _SHRINK_STEPS)[-1]


def _is_firm(search: Search, found: Found) -> bool:
    """Neither chance nor the last digits of a float decide what the base answers."""
    has_fractions = any(isinstance(x, float) and x % 1 for step in found.steps for x in scalars(step["args"]))
    for seed in range(1, _STEADY_RUNS + 1):
        cases = [found.steps, *[_nudged(found.steps, seed)] * has_fractions]
        replies = search.replayed([search.case.base], cases, seed, alone=True)[0].replies
        if any(_disagree(found.steps, found.replies[0], reply) for reply in replies):
            return False
        states = [last_answer(reply).get(found.fault.part) for reply in (found.replies[0], replies[0])]
        if found.fault.part.startswith(STATE) and states[0] != states[1]:
            return False
    return True


def _disagree(steps: Steps, ours: Reply, theirs: Reply) -> bool:
    return bool(theirs["void"] or same_answers()(steps, ours, theirs))


def _spread(suspects: Sequence[int]) -> list[int]:
    """The smallest, and some of every size."""
    half = _SUSPECTS // 2
    return [*suspects[:half], *suspects[half :: 1 + len(suspects) // half]]


def _until(steps: Steps, fault: Fault | None) -> Steps:
    """A case that seems to hang gets twenty times as long."""
    if fault and fault.part == "slow":
        return [{**bare(steps[0]), "seconds": max(0.05, seconds_of(steps))}, *map(bare, steps[1:])]
    return steps[: fault.step + 1] if fault else steps


def _nudged(steps: Steps, seed: int) -> Steps:
    """Equal numbers stay equal, so that a true tie stays one."""

    def nudge(x: Value) -> Value:
        is_fraction = isinstance(x, float) and x % 1
        return x * (1 + (zlib.crc32(f"{x} {seed}".encode()) % 201 - 100) * 1e-15) if is_fraction else x

    return [{**step, "args": mapped(step["args"], nudge)} for step in steps]
