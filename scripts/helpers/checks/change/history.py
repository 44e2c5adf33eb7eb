"""The morning after: each commit that a loop's log says was kept, judged against the one before."""

from __future__ import annotations

from typing import Callable, Iterator

from helpers.base import tables
from helpers.base.errors import clipped
from helpers.checks.change.case import ChangeCase, Charge, OutOfTime, amount
from helpers.checks.change.gain import Unmeasurable, interval
from helpers.inputs.goal.logs import Logged, read_log
from helpers.trees import revisions
from helpers.trees.git import Repository
from helpers.trees.patches import Tree

_MOST_COMMITS = 200
_COLUMNS = ("commit", "claimed", "measured", "verdict", "why")


def logged(case: ChangeCase) -> list[Logged]:
    rows = case.planner.remember("log", lambda: read_log(case.planner.settings["log"], case.goal))
    return [row for row in (Logged(*fields) for fields in rows) if row.kept]


def _commits(case: ChangeCase, base: str, head: str) -> Iterator[tuple[str, float, str]]:
    """Each kept commit between base and head, its claimed score, and its stored tree."""
    project = case.runs.project
    if not any(row.commit for row in logged(case)) or "/" in base:
        return
    repository, claims = Repository(project.relocation.original), {}
    for row in logged(case):
        commit = repository.commit_named(row.commit) if row.commit else None
        if (
            commit
            and commit != base
            and repository.is_ancestor(base, commit)
            and repository.is_ancestor(commit, head or "HEAD")
        ):
            claims[commit] = row.score
        elif row.commit.strip("-") and commit != base:
            case.planner.run.note(
                f"the log's line {row.line} names {row.commit}, which is not between base and head"
            )
    for commit in list(claims)[:_MOST_COMMITS]:
        yield (
            commit,
            claims[commit],
            case.runs.store(Tree(project.snapshot, revisions.between(repository, base, commit))),
        )


def check_log(whole: ChangeCase, base: str, head: str, judge: Callable[[ChangeCase], None]) -> bool:
    """Adds the charges of `log` to the whole change's case. Says whether every commit was judged."""
    planner, runs = whole.planner, whole.runs
    commits = planner.remember("commits", lambda: list(_commits(whole, base, head)))
    rows, before, sound, complete = [], whole.base, base[:7], len(commits) < _MOST_COMMITS
    false: list[tuple[str, ChangeCase]] = []
    for commit, claimed, source in commits:
        case = ChangeCase(planner, runs.project, runs.tree(before), runs.tree(source), commit)
        before = source
        try:
            judge(case)
            why = f"{case.failure.probe}: {case.failure.accusation}" if case.failure else ""
            case.once(source)
        except Unmeasurable:
            why = "the commit before it gives no score"
        except OutOfTime:
            complete = False
            break
        false += [(commit[:7], case)] if case.failure else []
        sound = sound if false else commit[:7]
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
    # Under noise, a small real gain may fail the gate, so that alone is no accusation.
    grave = [
        one for one in false if one[1].runs.steady or not one[1].failure or one[1].failure.probe != "gain"
    ]
    cause = false[0][1].failure.accusation if false and false[0][1].failure else ""
    what = "are false wins" if grave else "do not pass the gate in fresh runs"
    accusation = (
        f"{len(false)} of {len(rows)} kept commits {what}. The first is {keys['first_false_win']}: "
        f"{clipped(cause, 90)}. The last sound commit is {sound}"
    )
    remedy = f"go back to {sound}, and take up again only the later commits that pass"
    if not grave:
        remedy = (
            "those commits may be luck, or real gains that are too small for the gate; go by the whole "
            "gain, and drop them if they add complexity"
        )
    whole.charges.append(
        Charge(
            "log",
            accusation,
            remedy,
            "FAIL" if grave else "WARN",
            cleared,
            len(false),
        )
    )
    _compare_claim(whole)
    return complete


def _compare_claim(whole: ChangeCase) -> None:
    rows, target = logged(whole), whole.goal.target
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
    whole.charges.append(
        Charge("log", f"the log claims more than was won: {said}", remedy, severity, said, int(is_high))
    )
    whole.planner.memory["keys"]["claimed"] = claimed.score
