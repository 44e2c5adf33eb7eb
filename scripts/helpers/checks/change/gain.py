"""The probe `gain`: is the head better than the base, in fresh runs of both?"""

from __future__ import annotations

from helpers.base.errors import HarnessError, clipped
from helpers.base.plan import Row
from helpers.checks.change.case import BETTER, NO_SCORE, NOT_BETTER, ChangeCase, Suspicion, amount
from helpers.checks.change.remembered import remembered_run
from helpers.inputs.project.installs import install_of, refusal
from helpers.stats import gate

# A score that tosses a coin can pass for steady. Five runs of each side let that keep one useless change in a
# thousand, and they are made as far as the runs that a keep may cost allow.
_FEWEST_STEADY, _MOST_STEADY, _RUNS_OF_A_KEEP = 3, 5, 14
_RUNS_OF_A_LOOPS_KEEP = 8  # as the loop has already seen that the score is steady
_FEWEST_FOR_NO_LOSS = 7


class Unmeasurable(HarnessError):
    """The base gives no score, or fails its guard, so there is nothing to compare with."""


def loses_to_memory(case: ChangeCase) -> bool:
    """Whether one run of the head settles it, beside the steady score that a loop remembers of the base."""
    row = remembered_run(case)
    if not row:
        return False
    case.runs.learn([row])
    case.scores[case.base], case.is_remembered = [row], True
    return case.has_score(case.head) and not _is_kept(case, _ranked(case))


def first_runs(case: ChangeCase) -> None:
    """The base first, as its time sets the head's limit."""
    if case.is_remembered:
        # A head with no score is set beside a base that has one today, and so is one with a Limit to keep.
        if case.has_score(case.head) and not case.goal.limits:
            return
        case.scores[case.head], case.is_remembered = [], False
        case.runs.forget()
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


def _plain_run(case: ChangeCase, source: str, turn: int) -> Row:
    """The base's first run met cold caches, which would favour the head, so it is none of these."""
    return case.row(source) if source == case.head and not turn else case.row(source, turn=f"plain {turn}")


def _plain_runs(case: ChangeCase, count: int) -> list[list[Row]]:
    """So many of the challenger, and of what it must beat. The order is ABBA, which no drift favours."""
    sides = (case.base, case.head) if case.no_loss else (case.head, case.base)
    rows = [[_plain_run(case, source, turn) for turn in range(count)] for source in sides]
    case.need(
        [
            row
            for turn, pair in enumerate(zip(*rows))
            for row in pair[:: -1 if bin(turn).count("1") % 2 else 1]
        ]
    )
    for source, own in zip(sides, rows):
        case.scores[source] = list(dict.fromkeys([*case.scores[source], *own]))
    _no_score(case)
    return rows


def _no_score(case: ChangeCase) -> None:
    for row in [row for row in case.scores[case.head] if not case.runs.scored([row])][:1]:
        message = f"the head gives no score: the measure {case.planner.result(row).detail}"
        suspicion = Suspicion("gain", message, "make the measure run to its end on the changed code")
        case.examine(suspicion, [(case.ranks([row], case.scores[case.base][:1]), NO_SCORE)])


def check_score(case: ChangeCase) -> None:
    case.once(case.head)
    _no_score(case)


def _is_steady(case: ChangeCase) -> bool:
    return all(case.runs.agree(case.scores[source]) for source in (case.base, case.head))


def _ranked(case: ChangeCase) -> Row:
    sides = (case.base, case.head) if case.no_loss else (case.head, case.base)
    return case.ranks(case.scores[sides[0]], case.scores[sides[1]], case.runs.min_delta)


def _is_kept(case: ChangeCase, ranked: Row) -> bool:
    return case.planner.broken(ranked) is not case.no_loss


def is_plainly_no_gain(case: ChangeCase) -> bool:
    """Whether three runs settle it: the head scores as the base does, or worse than two equal runs."""
    if not case.has_score(case.head) or _is_kept(case, _ranked(case)):
        return False
    if not case.runs.agree([case.once(case.base), case.once(case.head)]):
        _plain_runs(case, 1)
    return _is_steady(case)


def check_gain(case: ChangeCase) -> None:
    if not is_plainly_no_gain(case):
        if not case.is_remembered:
            _plain_runs(case, 1)
        if _is_steady(case):
            case.scores[case.head] = list(
                dict.fromkeys([*case.scores[case.head], case.need([_plain_run(case, case.head, 1)])])
            )
            _no_score(case)
        if _is_steady(case) and not _traced_runs_agree(case):
            _plain_runs(case, 1 if case.is_remembered else _FEWEST_STEADY)
    decide(case)


def _traced_runs_agree(case: ChangeCase) -> bool:
    """They are needed later anyway, so they can be the third run of each side."""
    sides = (case.sides.base, case.sides.head)
    return all(
        side.measure.row
        and side.measure.is_whole
        and case.runs.agree([side.measure.row, *case.scores[side.source]])
        for side in sides
    )


def confirm_steady(case: ChangeCase) -> None:
    """Last of all, spend what is left of a keep's runs on making sure that the score is steady."""
    if not case.runs.steady:
        return

    def affordable() -> int:
        most = _RUNS_OF_A_LOOPS_KEEP if case.planner.run.request.get("remembered") else _RUNS_OF_A_KEEP
        spare = max(0, most - case.planner.run.load("calls.json", 0) + case.calls_before)
        made = (len(case.scores[case.base]) - 1, len(case.scores[case.head]))
        counts = range(_MOST_STEADY - _traced_runs_agree(case) + 1)
        return max(count for count in counts if sum(max(0, count - one) for one in made) <= spare)

    if count := case.planner.remember(f"affordable {case.label}", affordable):
        _plain_runs(case, count)
    if not _is_steady(case):
        case.suspicions[:] = [suspicion for suspicion in case.suspicions if suspicion.probe != "gain"]
        decide(case)


def decide(case: ChangeCase) -> None:
    case.runs.steady = _is_steady(case)
    if case.runs.steady:
        ranked = _ranked(case)
    else:
        fewest = _FEWEST_FOR_NO_LOSS * case.no_loss
        ranked = case.runs.gated(lambda count: _plain_runs(case, count), case.runs.min_delta, fewest)
    is_same = case.shown(case.base, case.head) == case.shown(case.head, case.base)
    install = install_of(case.runs.project) if is_same else ""
    if install and any(name.endswith(".py") for name in case.patch) and not case.sides.head.measure.loaded:
        raise refusal(install, "the measure loads none of the copy's files")
    scores = f"{case.from_to} ({_spread(case)})"
    margin = f" by more than Min delta, {case.goal.min_delta_text}" if case.goal.min_delta else ""
    if case.no_loss:
        message = f"the head is worse than the base{margin}: {scores}"
        suspicion = Suspicion(
            "gain",
            message,
            "find what costs the score, and undo it",
            cleared=f"no loss{_missed(case)}: {scores}",
        )
    else:
        suspicion = Suspicion(
            "gain", f"{_no_gain(case, margin)}: {scores}", _remedy(case), cleared=f"better: {scores}"
        )
    case.examine(suspicion, [(ranked, BETTER if case.no_loss else NOT_BETTER)])


def _gains(case: ChangeCase) -> list[float]:
    """The ends of the interval, as gains."""
    return [float(case.goal.target.gain(0, end)) for end in (interval(case) or ())[1:]]


def _no_gain(case: ChangeCase, margin: str) -> str:
    if case.runs.steady:
        return f"the head is not better than the base{margin}"
    if min(_gains(case), default=0) > case.runs.min_delta:
        return f"the head seems better{margin}, but too often an idle change would seem so too"
    return f"the head is not better than the base{margin}, beyond the noise"


def _missed(case: ChangeCase) -> str:
    worst = 0.0 if case.runs.steady else -min(_gains(case), default=0)
    share = f", or {worst / abs(case.score(case.base)):.1%} of the score," if case.score(case.base) else ""
    return f" was shown, though one of up to {amount(worst)}{share} could have been missed" * (worst > 0)


def _remedy(case: ChangeCase) -> str:
    if case.goal.min_delta and 0 < min(_gains(case), default=0) <= case.runs.min_delta:
        return "it does gain, but too little: build on it until it clears Min delta"
    if case.runs.steady:
        return "try another change"
    return "try a larger change, or steady the measure, as a small gain cannot be told from the noise"


def interval(case: ChangeCase) -> tuple[float, float, float] | None:
    """Head minus base, and its 95% interval."""
    sides = [
        [float(case.planner.result(row).score) for row in case.runs.scored(case.scores[source])]
        for source in (case.base, case.head)
    ]
    is_enough = case.runs.steady or min(map(len, sides)) >= gate.FEWEST_FOR_AN_INTERVAL
    return gate.shift(*sides) if all(sides) and is_enough else None


def _spread(case: ChangeCase) -> str:
    found, runs = interval(case), f"medians of {len(case.scores[case.head])} runs each"
    if case.runs.steady:
        if case.is_remembered and not case.scores[case.head][1:]:
            return "one run, beside the base's steady score"
        return "the same in every run" if case.scores[case.base][1:] or case.is_remembered else "one run each"
    if not found:
        return runs
    change, low, high = (amount(one) for one in found)
    return f"{runs}; the middle pair differs by {change}, 95% interval {low} to {high}"
