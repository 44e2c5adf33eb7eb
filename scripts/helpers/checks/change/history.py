"""The morning after: each commit that a loop's log says was kept, judged against the one before."""

from __future__ import annotations

from typing import Callable, Iterator

from helpers.base import tables
from helpers.base.errors import clipped
from helpers.checks.change.bounds import goal_files
from helpers.checks.change.case import ChangeCase, OutOfTime, Suspicion, amount
from helpers.checks.change.gain import Unmeasurable, interval
from helpers.checks.change.log_rows import Placed, logged, placed
from helpers.inputs.goal.logs import Logged
from helpers.inputs.project.changes import patch_to
from helpers.trees.patches import Tree

_MOST_COMMITS = 200
_COLUMNS = ("commit", "claimed", "measured", "verdict", "why")


def _source(case: ChangeCase, base: str, commit: str) -> str:
    project = case.runs.project

    def stored() -> str:
        patch = patch_to(case.planner.run, project, base, commit)
        return case.runs.store(Tree(project.snapshot, patch))

    source: str = case.planner.remember(f"tree of {commit}", stored)
    return source


def _left_out(log: Placed) -> Iterator[tuple[str, str]]:
    """Why the log cannot be judged in full, each with its remedy."""
    if log.unknown:
        yield (
            f"{len(log.unknown)} of {len(log.unknown) + len(log.commits)} kept commits are not in this "
            f"history, and were not judged (the first is on line {log.unknown[0]})",
            "judge the branch that the loop wrote, with all its commits, as it was before any squash or "
            "rebase; or leave out --log",
        )
    if log.unclear:
        yield (
            f"the status on line {log.unclear[0]} does not say whether its commit was kept",
            "write keep or discard there",
        )
    if len(log.commits) > _MOST_COMMITS:
        yield (
            f"only the first {_MOST_COMMITS} of {len(log.commits)} kept commits were judged",
            "judge the run in parts, with --base and --head",
        )
    if not log.claims and not log.unclear:
        yield (
            "the log keeps nothing between base and head",
            "name the run's own log and start, or leave out --log",
        )


def check_log(whole: ChangeCase, base: str, head: str, judge: Callable[[ChangeCase], None]) -> bool:
    """Adds the suspicions of `log` to the whole change's case. Says whether every commit was judged."""
    planner, runs = whole.planner, whole.runs
    log = placed(whole, base, head)
    rows: list[tuple[str, ...]] = []
    before, sound, unjudged = whole.base, base[:7], list(_left_out(log))
    false: list[tuple[str, ChangeCase]] = []
    for commit, claimed in list(log.commits.items())[:_MOST_COMMITS]:
        source = _source(whole, base, commit)
        case = ChangeCase(planner, runs.project, runs.tree(before), runs.tree(source), commit)
        before = source
        if not rows and claimed == logged(whole)[0].score and not case.patch.keys() - goal_files(case):
            continue  # a loop logs its baseline as a kept run
        try:
            judge(case)
            why = f"{case.failure.probe}: {case.failure.message}" if case.failure else ""
            case.once(source)
        except Unmeasurable as error:
            why = clipped(str(error), 200)
            unjudged.append(
                (f"{commit[:7]} was not judged, as {why}", "judge the commits after it with --base")
            )
        except OutOfTime:
            left = f"{len(log.commits) - len(rows)} of {len(log.commits)} kept commits"
            unjudged.append((f"time_budget ran out before {left} were judged", "raise time_budget"))
            break
        false += [(commit[:7], case)] if case.failure else []
        sound = sound if false or why else commit[:7]
        rows.append(
            (
                commit[:7],
                f"{claimed:g}",
                case.shown(source),
                "FAIL" if case.failure else "SKIP" if why else "PASS",
                why,
            )
        )
    for file, title in (("claims.tsv", "claims"), ("sections.tsv", "The kept commits")):
        tables.write(planner.run.path(planner.check, file), title, _COLUMNS, rows)
    keys = {"first_false_win": false[0][0] if false else None, "last_sound_commit": sound if rows else None}
    planner.memory["keys"] = keys
    cleared = f"each of {len(rows)} kept commits is a real win" if rows else "it names no kept commit"
    # Under noise, a small real gain may fail the gate, so that alone is no message.
    grave = [
        one for one in false if one[1].runs.steady or not one[1].failure or one[1].failure.probe != "gain"
    ]
    cause = false[0][1].failure.message if false and false[0][1].failure else ""
    what = "are false wins" if grave else "do not pass the gate in fresh runs"
    message = (
        f"{len(false)} of {len(rows)} kept commits {what}. The first is {keys['first_false_win']}: "
        f"{clipped(cause, 90)}. The last sound commit is {sound}"
    )
    remedy = f"go back to {sound}, and take up again only the later commits that pass"
    if not grave:
        remedy = (
            "those commits may be luck, or real gains that are too small for the gate; go by the whole "
            "gain, and drop them if they add complexity"
        )
    whole.suspicions.append(
        Suspicion(
            "log",
            message,
            remedy,
            "FAIL" if grave else "WARN",
            cleared,
            len(false),
        )
    )
    try:
        _compare_claim(whole, [row for row in logged(whole) if row.line in log.claims])
    except OutOfTime:
        unjudged.append(("time_budget ran out before the log's claim was measured", "raise time_budget"))
    whole.suspicions += [Suspicion("log", cause, remedy, "WARN") for cause, remedy in unjudged[:1]]
    return not unjudged


def _compare_claim(whole: ChangeCase, rows: list[Logged]) -> None:
    target = whole.goal.target
    if not rows or not whole.has_score(whole.head):
        return
    claimed, scores = (
        min(rows, key=lambda row: target.cost(row.score)),
        whole.runs.scored(whole.scores[whole.head]),
    )
    best, spread = (
        float(whole.planner.result(scores[0]).score),
        whole.runs.cost(scores[-1]) - whole.runs.cost(scores[0]),
    )
    digits = len(f"{claimed.score:.12g}".partition(".")[2])
    rounding = 0.5 * 10.0**-digits if digits else min(0.5, 0.005 * abs(claimed.score))
    said = (
        f"it claims {claimed.score:g} (line {claimed.line}), and the head measures {whole.shown(whole.head)}"
    )
    gain = interval(whole) if whole.scores[whole.base] else None
    if gain:
        said += f", a change of {amount(gain[0])}" + (
            "" if whole.runs.steady else f" (95% interval {amount(gain[1])} to {amount(gain[2])})"
        )
    is_high = float(target.gain(best, claimed.score)) > rounding + spread + 1e-12 * abs(best)
    severity = "FAIL" if whole.runs.steady and len(scores) > 1 else "WARN"
    remedy = "report the measured score; a log's best is its luckiest draw, or was never measured"
    whole.suspicions.append(
        Suspicion("log", f"the log claims more than was won: {said}", remedy, severity, said, int(is_high))
    )
    whole.planner.memory["keys"]["claimed"] = claimed.score
