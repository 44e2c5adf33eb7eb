"""The probe `holdout`: does half of the gain carry over to cases that the loop is not scored on?"""

from __future__ import annotations

from helpers.base.plan import Row
from helpers.checks.change.case import (
    BETTER,
    FALLS_SHORT,
    NO_SCORE,
    NOT_BETTER,
    ChangeCase,
    Suspicion,
    amount,
)
from helpers.checks.change.gain import Unmeasurable

_FAIR_SHARE = 0.5
_REMEDY = "improve the method, not its fit to the cases that it is scored on"


def check_holdout(case: ChangeCase) -> None:
    if not case.goal.holdout:
        case.inapplicable["holdout"] = "the goal has no Holdout"
        return
    ranked, ours, theirs = _compared(case)
    results = [case.planner.measured[name] for name in (ranked.control, ranked.id)]
    before, after = reversed(results) if case.no_loss else results
    shown = (amount(float(one.score)) if one.status == "ok" else "no score" for one in (before, after))
    is_hidden = case.planner.run.request.get("hides_holdout")  # an agent that saw it could climb it too
    scores = "" if is_hidden else ": " + " -> ".join(shown)
    suspicion = Suspicion("holdout", f"the gain does not carry over to the Holdout{scores}", _REMEDY)
    case.examine(suspicion, [(ranked, f"{BETTER}|{NO_SCORE}" if case.no_loss else NOT_BETTER)])
    if not case.no_loss:
        # The Holdout may have another scale, so the two gains are set side by side as shares.
        fair = _FAIR_SHARE * case.gain_share * max(abs(float(one.score)) for one in results)
        message = f"under half of the gain, {case.from_to}, carries over to the Holdout{scores}"
        case.examine(
            suspicion._replace(message=message), [(case.carries(ours, theirs, fair, fair), FALLS_SHORT)]
        )
    case.clear("holdout", f"it carries over{scores}")


def _compared(case: ChangeCase) -> tuple[Row, list[Row], list[Row]]:
    """The row that ranks the challenger, its runs, and those of what it must beat."""
    first = case.need([case.row(case.base, "holdout", "first")])
    if not case.runs.scored([first]):
        raise Unmeasurable(
            f"the Holdout gives no score at the base: it {case.planner.result(first).detail}; mend it there"
        )
    case.runs.learn([first])
    sides = (case.base, case.head) if case.no_loss else (case.head, case.base)

    def runs_of(count: int) -> list[list[Row]]:
        return case.shuffled(sides, count, "holdout", "holdout")

    ours, theirs = runs_of(1)
    is_steady = case.runs.steady and case.runs.agree([first, *(ours if case.no_loss else theirs)])
    if is_steady or len(case.runs.scored([*ours, *theirs])) < 2:
        return case.ranks(ours, theirs), ours, theirs
    ranked = case.runs.gated(runs_of, 0.0)
    ours, theirs = runs_of(len(ranked.repeats.split(",")))
    return ranked, ours, theirs
