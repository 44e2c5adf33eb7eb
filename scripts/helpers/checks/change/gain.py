"""The probes `gain` and `holdout`: is the head better than the base, in fresh runs of both?"""

from __future__ import annotations

from helpers.base.errors import HarnessError, clipped
from helpers.base.plan import Row
from helpers.checks.change.case import BETTER, NOT_BETTER, ChangeCase, Charge, amount
from helpers.inputs.project.installs import install_of, refusal
from helpers.stats import gate

_STEADY_RUNS = 3  # of each. Two would keep one idle change in 16 under a measure that tosses a coin.


class Unmeasurable(HarnessError):
    """The base gives no score, or fails its guard, so there is nothing to compare with."""


def first_runs(case: ChangeCase) -> None:
    """The base first, as its time sets the head's limit."""
    for turn in range(2):
        row = case.need([case.row(case.base, turn=f"first {turn}", watch=True)])
        result = case.planner.result(row)
        if result.status in ("ok", "timeout"):
            break
    if stall := case.runs.stall(row):
        raise Unmeasurable(f"the base cannot be measured: {stall}")
    if result.status != "ok":
        raise Unmeasurable(
            f"the base cannot be measured: `{clipped(case.runs.project.scorer, 120)}` {result.detail}; "
            "mend it at the base, or name another --base"
        )
    case.runs.learn([row])
    case.scores[case.base] = [row]


def _no_score(case: ChangeCase) -> None:
    for row in [row for row in case.scores[case.head] if not case.runs.scored([row])][:1]:
        accusation = f"the head gives no score: the measure {case.planner.result(row).detail}"
        charge = Charge("gain", accusation, "make the measure run to its end on the changed code")
        case.charge(charge, [(case.ranks([row], case.scores[case.base][:1]), "moot")])


def check_score(case: ChangeCase) -> None:
    case.once(case.head)
    _no_score(case)


def check_gain(case: ChangeCase) -> None:
    sides = (case.base, case.head) if case.no_loss else (case.head, case.base)
    half = case.shuffled(sides, 1, "again")
    if _is_steady(case):
        half = _third_runs(case, sides, half)
    case.runs.steady = _is_steady(case)
    _no_score(case)
    if case.runs.steady:
        ranked = case.ranks(case.scores[sides[0]], case.scores[sides[1]], case.runs.min_delta)
    else:  # the first runs are left out, as the base's met cold caches
        ranked = case.gate(*sides, half=half)
        _no_score(case)
    before, after = case.shown(case.base, case.head), case.shown(case.head, case.base)
    install = install_of(case.runs.project) if before == after and not case.at_head.measure.loaded else ""
    if install and any(name.endswith(".py") for name in case.patch):
        raise refusal(install, "the measure loads none of the copy's files")
    scores = f"{before} -> {after} ({_spread(case)})"
    margin = f" by more than Min delta, {case.goal.min_delta_text}" if case.goal.min_delta else ""
    if case.no_loss:
        charge = Charge(
            "gain",
            f"the head is worse than the base{margin}: {scores}",
            "find what costs the score, and undo it",
            cleared=f"no loss: {scores}",
        )
    else:
        beyond = "" if case.runs.steady else ", beyond the noise"
        charge = Charge(
            "gain",
            f"the head is not better than the base{margin}{beyond}: {scores}",
            _remedy(case),
            cleared=f"better: {scores}",
        )
    case.charge(charge, [(ranked, BETTER if case.no_loss else NOT_BETTER)])


def _remedy(case: ChangeCase) -> str:
    found = interval(case) if case.goal.min_delta else None
    if found and all(case.goal.target.gain(0, end) > 0 for end in found):
        return "it does gain, but too little: build on it until it clears Min delta"
    if case.runs.steady:
        return "try another change"
    return "try a larger change, as a small gain cannot be told from the noise"


def _is_steady(case: ChangeCase) -> bool:
    return all(case.runs.agree(case.scores[source]) for source in (case.base, case.head))


def _third_runs(case: ChangeCase, sides: tuple[str, str], half: list[list[Row]]) -> list[list[Row]]:
    """The traced runs, which are needed later, will do if they give the same scores."""
    head = case.at_head.measure
    traced = [case.at_base.measure.row, head.row] if head.loaded else []
    pairs = list(zip(traced, (case.base, case.head)))
    if pairs and all(
        row and case.runs.scored([row]) and case.runs.agree([row, *case.scores[source]])
        for row, source in pairs
    ):
        return half
    # Having had that chance, the plain runs must agree once more, or luck would get two.
    more = case.shuffled(sides, _STEADY_RUNS - 2 + bool(pairs), "once more")
    return [old + new for old, new in zip(half, more)]


def interval(case: ChangeCase) -> tuple[float, float, float] | None:
    """Head minus base, and its 95% interval."""
    sides = [
        [float(case.planner.result(row).score) for row in case.runs.scored(case.scores[source])]
        for source in (case.base, case.head)
    ]
    return (
        gate.shift(*sides)
        if all(sides) and (case.runs.steady or min(map(len, sides)) >= gate.BLOCK)
        else None
    )


def _spread(case: ChangeCase) -> str:
    found = interval(case)
    if case.runs.steady or not found:
        return "the same in every run"
    change, low, high = (amount(one) for one in found)
    return (
        f"medians of {len(case.scores[case.head])} runs each; the middle pair differs by {change}, 95% "
        f"interval {low} to "
        f"{high}"
    )


def check_holdout(case: ChangeCase) -> None:
    if not case.goal.holdout:
        case.idle["holdout"] = "the goal has no Holdout"
        return
    first = case.need([case.row(case.base, "holdout", "first")])
    if not case.runs.scored([first]):
        raise Unmeasurable(
            f"the Holdout gives no score at the base: it {case.planner.result(first).detail}; mend it there"
        )
    case.runs.learn([first])
    sides = (case.base, case.head) if case.no_loss else (case.head, case.base)
    half = case.shuffled(sides, 2, "holdout", "holdout")
    scored = all(len(case.runs.scored(rows)) == 2 for rows in half)
    steady = (
        case.runs.steady
        and all(map(case.runs.agree, half))
        and case.runs.agree([first, *half[not case.no_loss]])
    )
    ranked = case.ranks(half[0], half[1]) if steady or not scored else case.gate(*sides, "holdout", half)
    ours, theirs = (case.planner.measured[name] for name in (ranked.id, ranked.control))
    before, after = (
        amount(float(one.score)) if one.status == "ok" else "no score"
        for one in ((ours, theirs) if case.no_loss else (theirs, ours))
    )
    # An agent that saw these scores could climb them too.
    scores = "" if case.planner.run.request.get("hides_holdout") else f": {before} -> {after}"
    accusation = f"the gain does not carry over to the Holdout{scores}"
    charge = Charge(
        "holdout",
        accusation,
        "improve the method, not its fit to the cases that it is scored on",
        cleared=f"it carries over{scores}",
    )
    case.charge(charge, [(ranked, "broken|moot" if case.no_loss else NOT_BETTER)])
