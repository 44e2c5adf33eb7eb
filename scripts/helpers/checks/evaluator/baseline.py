"""Open the project, and run its commands on unchanged code."""

from __future__ import annotations

import sys
from typing import NamedTuple

from helpers.base.errors import HarnessError, clipped
from helpers.base.plan import Row
from helpers.inputs.goal.choice import goal_of
from helpers.inputs.project import commands
from helpers.inputs.project.installs import refuse_isolated_install
from helpers.inputs.project.snapshot import Project, open_project, project_at
from helpers.projects.opening import check_goal
from helpers.projects.runs import ProjectRuns
from helpers.search.planner import Planner
from helpers.trees.snapshots import TooLarge, project_root, repository_above

# The number of runs on unchanged code: before the search, at least, and at most. The key says whether the
# score is steady.
_REPEATS = {True: (3, 5, 12), False: (6, 10, 30)}
_PATIENCE = 120  # seconds; if the most runs would take longer, the least are made
_TRIES = 3
USUAL_ATTEMPTS = 45
_MOST_COPIES, _LARGEST_COPIED = 4, 100_000_000


class Baseline(NamedTuple):
    runs: ProjectRuns
    repeats: list[Row]
    guard: Row | None  # says whether it passes
    holdout: Row | None

    @property
    def guard_passes(self) -> bool:
        return not self.guard or self.runs.planner.outcome(self.guard).outcome == "held"


class _NoScore(HarnessError):
    """The command ends without a score, perhaps for want of a file that the copy lacks."""


def measure_baseline(planner: Planner) -> Baseline:
    """Run on a copy of the goal's folder. If the commands fail there, copy its whole git repository."""
    project = project_at(planner.remember("project", lambda: _open(planner).snapshot))
    root, goal = project.redirection.original, project.goal
    wider = repository_above(root)
    try:
        baseline = _first_runs(planner, project)
        if not wider or (baseline.runs.scored(baseline.repeats) and baseline.guard_passes):
            return _repeated(baseline)
    except _NoScore:
        if not wider:
            raise

    def widened() -> str:
        try:
            whole = open_project(planner.run, goal, project.scorer, wider)
        except TooLarge:
            planner.run.note(f"the commands may need files outside {root}, but {wider} is too large to copy")
            return project.snapshot
        planner.run.note(f"the commands failed on a copy of {root} alone, so all of {wider} was copied")
        return whole.snapshot

    return _repeated(_first_runs(planner, project_at(planner.remember("wider project", widened))))


def _open(planner: Planner) -> Project:
    run, goal = planner.run, goal_of(planner.run)
    scorer = commands.audited(goal)
    check_goal(run, goal, scorer)
    if goal.measure not in ("", scorer):
        run.note("this audits the Evaluator, but evaluate.py uses the Measure; to audit that, name it alone")
    root = project_root(goal.folder, (goal.measure, goal.evaluator, goal.guard, goal.holdout, *goal.editable))
    project = open_project(run, goal, scorer, root)
    refuse_isolated_install(project)
    return project


def _first_runs(planner: Planner, project: Project) -> Baseline:
    """A command that never runs is an error. An Evaluator that prints the wrong thing is a finding."""
    runs, rows = ProjectRuns(planner, project), []
    for turn in range(_TRIES):
        rows.append(runs.row(runs.base, turn=f"repeat {turn}", watch=True))
        planner.need(rows)
        result = planner.result(rows[-1])
        if stall := runs.stall(rows[-1]):
            raise HarnessError(f"no score: {stall}")
        if result.status == "unreached":
            raise HarnessError("time_budget ran out before the evaluator's first score; raise it")
        spoke = result.code == "0" or ("spoke" in result.effects and result.code not in ("126", "127"))
        if result.status == "ok" or (spoke and not project.is_measure):
            break
        problem = f"no score: `{clipped(project.scorer, 120)}` {result.detail}"
    else:
        raise _NoScore(f"{problem}; it must work on a copy of {project.redirection.original}")
    runs.learn(rows)
    guard = runs.guard_rows(runs.base) if project.goal.guard else []
    holdout = [runs.row(runs.base, "holdout")] if project.goal.holdout else []
    planner.need(guard + holdout)
    for row in guard[-2:-1] + holdout:
        runs.learn([row])
    return Baseline(runs, rows, guard[-1] if guard else None, holdout[0] if holdout else None)


def _repeated(baseline: Baseline) -> Baseline:
    planner, runs = baseline.runs.planner, baseline.runs
    planner.remember("announced", lambda: announce(runs))
    runs.project.note_paths(planner.run)
    for _ in range(2):
        baseline = _with_repeats(baseline, _REPEATS[runs.steady][0])
        runs.steady = runs.agree(baseline.repeats)
    return baseline


def _with_repeats(baseline: Baseline, count: int) -> Baseline:
    """As in a loop, each run meets what the last one left, which may be where the noise comes from."""
    runs, done = baseline.runs, len(baseline.repeats)
    more = [
        runs.row(runs.base, turn=f"repeat {turn}", next=turn > done or done == 1 and not baseline.guard)
        for turn in range(done, count)
    ]
    runs.planner.need(more)
    return baseline._replace(repeats=baseline.repeats + more)


def top_up(baseline: Baseline) -> Baseline:
    """Make the other runs that noise is judged from. They come last, so that a budget goes to the search."""
    runs = baseline.runs
    for _ in range(2):
        _, least, most = _REPEATS[runs.agree(baseline.repeats)]
        patient = runs.seconds("measure") * most < _PATIENCE and runs.scored(baseline.repeats)
        baseline = _with_repeats(baseline, most if patient else least)
    return baseline


def copies_at_once(baseline: Baseline) -> int:
    """How many runs may share the machine: one, unless the score is steady and stays so when they do."""
    runs = baseline.runs
    jobs = min(_MOST_COPIES, runs.planner.settings["parallel_jobs"])
    if not runs.steady or jobs < 2 or sum(runs.tree(runs.base).sizes().values()) > _LARGEST_COPIED:
        return 1
    rows = [runs.row(runs.base, turn="side by side", copy=1 + copy) for copy in range(jobs)]
    runs.planner.need(rows)
    return jobs if len(runs.scored(rows)) == jobs and runs.agree(rows + baseline.repeats) else 1


def announce(runs: ProjectRuns, attempts: int = USUAL_ATTEMPTS) -> bool:
    """Say how long it will take. Each attempt gets one run, and about a third get more."""
    measures, guards = _REPEATS[True][2] + attempts * 7 // 6, attempts // 6 * bool(runs.project.goal.guard)
    seconds = measures * runs.seconds("measure") + guards * runs.seconds("guard") + 2
    time = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
    print(
        f"note: one run takes {runs.seconds('measure'):.2g} s. Expect about {measures + guards} runs "
        f"and {time}, "
        "and twice that if the score is noisy; time_budget or --only shortens it.",
        file=sys.stderr,
    )
    return True
