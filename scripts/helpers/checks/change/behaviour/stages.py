"""Make the variations of one stage, from cases that are cheap enough to vary."""

from __future__ import annotations

import heapq
import random
from collections import Counter, defaultdict
from typing import Dict, Iterable, Iterator, List, Sequence, Tuple

from helpers.projects.cases import Steps, identity
from helpers.projects.sweeping import broadly_swept, swept
from helpers.projects.variations import LIGHT, Variations, label_of, weight_of
from helpers.values.vary import shortened

STAGE = 700  # variations, after which those that reached new lines are varied in turn
_SWEPT, _RICHEST = 250, 4  # sweeps that a stage tries, and cases of a function that they are made from
_LONG, _MOST_LONG = 3000, 40  # characters of a case that is dear to run, and how many a stage may have
_HEAVIEST_PARENT, _LONGEST_PARENT = 1500, 100  # in words, and in steps
QUICK, SLOW = 0.02, 1.0  # seconds: a case whose lines can be watched, and one that is not replayed whole
_LONGEST_SWEPT, _HEAVIEST_DEAR = 20, 35_000  # in steps, and in words
_MIDDLING, _HEAVIEST_MIDDLING = (500, 150, 60, 25), 8000  # in items or steps, and in words
_MOST_PARENTS = 60
_SHARES = 3  # stages, over which the broad sweeps are spread


def seconds_of(steps: Steps) -> float:
    return float(sum(step.get("seconds", 0) for step in steps))


def is_cheap(steps: Steps) -> bool:
    """Whether hundreds of its variations can be made and replayed in a second or two."""
    return (
        seconds_of(steps) < QUICK / 5 and weight_of(steps) < _HEAVIEST_PARENT and len(steps) < _LONGEST_PARENT
    )


def richest(cases: Sequence[Steps]) -> list[Steps]:
    """The largest of the small cases. Those that are as they were recorded go first, as a test chose them."""
    small = (steps for steps in cases if weight_of(steps) < 5 * LIGHT and len(steps) < _LONGEST_SWEPT)
    distinct = {identity(steps): steps for steps in small if not dearness(steps)}.values()
    ranked = sorted(distinct, key=lambda steps: -weight_of(steps))
    # Of those that take the same arguments, one goes first.
    forms = [*{(len(steps[-1]["args"]), *steps[-1]["names"]): steps for steps in ranked[::-1]}.values()]
    recorded = [
        steps for steps in (*forms, *(one for one in ranked if one not in forms)) if "turn" in steps[-1]
    ]
    return [*recorded[:_RICHEST], *(steps for steps in ranked if "turn" not in steps[-1])][: _RICHEST + 2]


def dearness(steps: Steps) -> int:
    """In coarse steps, as a timing is never the same twice."""
    return (0, 5, 25, 200)[sum(seconds_of(steps) > bound * QUICK for bound in (0.15, 1, 5))]


Groups = Dict[Tuple[str, str], List[Steps]]  # by a function's file and name


def small_cases(variations: Variations, cases: Iterable[Steps]) -> Groups:
    """Some dozens for each function. A large case is cut down in several ways."""
    groups: Groups = {}
    for steps in cases:
        own = groups.setdefault(label_of(steps[-1]), [])
        if len(own) < _MOST_PARENTS:
            is_heavy = weight_of(steps) > LIGHT or len(steps) > 12
            if not is_heavy or sum(map(weight_of, own)) < 3000 or len(own) < 12:
                dice = random.Random(identity(steps))
                turns = range(1 if not is_heavy else 4 if own[4:] else 10)
                own += [variations.lightened(steps, dice, turn % 2 == 1) for turn in turns]
                own += [steps] * (is_heavy and is_cheap(steps))
    return groups


def richest_of_all(parents: Sequence[Steps], shares: Sequence[float]) -> list[Steps]:
    """Of the functions that get more than a passing share of the variations."""
    groups: Groups = {}
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for steps, share in zip(parents, shares):
        groups.setdefault(label_of(steps[-1]), []).append(steps)
        totals[label_of(steps[-1])] += share
    chosen = (own for label, own in groups.items() if 10 * totals[label] >= max(totals.values()))
    return [steps for own in chosen for steps in richest(own)]


def _middling(variations: Variations, steps: Steps) -> Steps:
    """A large case, cut down only so far that dozens like it can be run. Empty if it cannot be."""
    for most in _MIDDLING:
        dice, made = random.Random(0), []
        for step in steps[:most]:
            fields, shape = variations.fields(step), variations.shape(step)
            tries = (shortened(fields, shape, dice, most, renumbers) for renumbers in (True, False))
            cut = next(filter(shape.allows, tries), fields) if weight_of([step]) > most else fields
            made.append(variations.with_fields(step, cut))
        seconds = seconds_of(steps[:most]) * weight_of(made) / weight_of(steps[:most])
        if weight_of(made) < _HEAVIEST_MIDDLING and seconds < QUICK:
            return [{**made[0], "seconds": seconds}, *made[1:]]
    return []


def _broad(variations: Variations, large: Sequence[Steps], number: int) -> Iterator[Steps]:
    """This stage's share of the broad sweeps, on a large case of each of a few functions."""
    firsts = {
        label_of(steps[-1]): steps for steps in large[::-1] if weight_of(steps[:1]) < 5 * _HEAVIEST_DEAR
    }
    cases = [*filter(None, (_middling(variations, steps) for steps in [*firsts.values()][:_RICHEST]))]
    seconds, load = 0.0, 0
    for steps in broadly_swept(variations, cases, number, _SHARES) if number < _SHARES else ():
        seconds, load = seconds + seconds_of(steps), load + weight_of(steps)
        if seconds > SLOW / 3 or load > 2 * _HEAVIEST_DEAR:
            return
        yield steps


def stage_of(
    variations: Variations,
    parents: Sequence[Steps],
    shares: Sequence[float],
    measured: Sequence[Steps],
    to_sweep: Sequence[Steps],
    number: int,
) -> list[Steps]:
    """A few slow cases go first, with time to match. The long ones go last, where they may be cut.

    Each parent has dice of its own, so that the timing of one does not change the others' variations.
    """
    seen: dict[str, Steps] = {}
    long, spare, dice = 0, SLOW / 2, random.Random(number)
    slow = [steps for steps in parents if QUICK / 4 < seconds_of(steps) < SLOW]
    # The measure's own cases are the largest, and a shortcut may be taken only at that size.
    large = [steps for steps in measured[:200] if weight_of(steps) > LIGHT and seconds_of(steps) < SLOW]
    labels = {label_of(steps[-1]) for steps in parents}
    large = [steps for steps in large if label_of(steps[-1]) in labels]
    dear = [(variations.asked_anew, steps) for steps in dice.choices(large, k=2)] if large else []
    dear += [(variations.varied, one) for one in dice.choices(slow, k=_MOST_LONG // 4)] if slow else []
    for change, steps in dear:
        if spare > 0 and weight_of(steps) < _HEAVIEST_DEAR:
            varied, spare = change(steps, dice), spare - seconds_of(steps)
            seen[identity(varied)] = [{**varied[0], "seconds": seconds_of(steps) / 2}, *varied[1:]]
    seen.update({identity(steps): steps for steps in _broad(variations, large, number)})
    for steps in swept(variations, to_sweep, number * _SWEPT, _SWEPT):
        seen.setdefault(identity(steps), steps)
    twins: Counter[str] = Counter()
    own, keys = [], [*map(identity, parents)]
    for key in keys:
        twins[key] += 1
        own.append(random.Random(f"{number} {twins[key]} {key}"))
    waiting = [(own[at].random() / share, at) for at, share in enumerate(shares)]
    heapq.heapify(waiting)
    for _ in range(2 * STAGE * bool(parents)):
        turn, at = waiting[0]
        heapq.heapreplace(waiting, (turn + 1 / shares[at], at))
        if long > _MOST_LONG and len(keys[at]) > _LONG:
            continue  # its variation would be dear to make, and then dropped
        varied = variations.varied(parents[at], own[at])
        key = identity(varied)
        long += len(key) > _LONG
        if len(key) <= _LONG or long <= _MOST_LONG:
            seen.setdefault(key, varied)
        if len(seen) >= STAGE:
            break
    return [
        seen[key] for key in sorted(seen, key=lambda key: 3 * len(key) // _LONG * (not seconds_of(seen[key])))
    ]
