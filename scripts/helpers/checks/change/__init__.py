"""Plan the check of a change: the cheapest probe first, until one fails."""

from __future__ import annotations

import os

from helpers.base import tables
from helpers.base.budget import was_cut_short
from helpers.base.errors import HarnessError
from helpers.base.numbers import as_json
from helpers.base.probes import probes_of
from helpers.checks.change import gain, guarding, history, log_rows
from helpers.checks.change.behaviour import check_behaviour
from helpers.checks.change.bounds import check_bounds, goal_files
from helpers.checks.change.case import ChangeCase, Decided, Suspicion
from helpers.checks.change.earning import check_earned
from helpers.checks.change.fresh import check_fresh, check_labels
from helpers.checks.change.holdout import check_holdout
from helpers.checks.change.limits import check_limits
from helpers.checks.change.remembered import save_steady_runs
from helpers.checks.change.tampering import check_tampering
from helpers.inputs.project.changes import open_change
from helpers.inputs.project.installs import refuse_isolated_install
from helpers.inputs.project.snapshot import project_at
from helpers.projects.choice import Choice
from helpers.projects.opening import check_goal
from helpers.projects.own_code import refuse_stale_product
from helpers.search.planner import Planner
from helpers.trees.patches import Tree, decode


def plan(planner: Planner) -> None:
    choice = Choice(planner)
    if not choice.wants("gain"):
        raise HarnessError(
            "without the probe gain nothing is measured, so nothing could be kept; to ask only for no "
            "loss, set accept to no-loss"
        )
    source, base, head = planner.remember("change", lambda: _open(planner))
    tree = decode(source.encode())
    case = ChangeCase(planner, project_at(tree.root), Tree(tree.root), tree, "")
    if planner.settings["log"]:
        log_rows.logged(case)  # a log that cannot be read is refused before any run

    def judge(case: ChangeCase) -> None:
        steps = (
            ("bounds", check_bounds),
            ("gain", _refuse_no_change),
            ("gain", _revert_from_memory),
            ("gain", gain.first_runs),
            ("guard", guarding.check_guard),
            ("gain", gain.check_score),
            ("gain", _refuse_stale_product),
            ("gain", gain.check_gain),
            ("limits", check_limits),
            ("earned", check_earned),
            ("tampering", check_tampering),
            ("guard", guarding.check_still_armed),
            ("fresh", check_labels),
            ("behaviour", check_behaviour),
            ("fresh", check_fresh),
            ("gain", gain.confirm_steady),
            ("holdout", check_holdout),
        )
        try:
            for probe, step in steps:
                if choice.wants(probe):
                    step(case)
        except Decided:
            pass

    judge(case)
    save_steady_runs(case)
    logged = planner.settings["log"] and choice.wants("log")
    _write(case, choice, not logged or history.check_log(case, base, head, judge))


def _open(planner: Planner) -> tuple[str, str, str]:
    run, change = planner.run, open_change(planner.run)
    project = change.project
    check_goal(run, project.goal, project.scorer)
    refuse_isolated_install(project)
    project.note_paths(run)
    head = Tree(project.snapshot, change.patch)
    sides = (
        f"{change.base if os.path.isabs(change.base) else change.base[:7]} to "
        f"{change.head[:7] or 'the working tree'}"
    )
    run.save("about.json", {**run.load("about.json"), "change": sides})
    return head.encode().decode(), change.base, change.head


def _refuse_no_change(case: ChangeCase) -> None:
    if not case.patch.keys() - goal_files(case):
        if case.label:
            case.examine(Suspicion("gain", "the commit changes nothing but notes and logs"))
        if case.planner.settings["allow_empty"]:
            case.inapplicable.update(
                dict.fromkeys(probes_of("change"), "nothing has changed but notes and logs")
            )
            raise Decided
        raise HarnessError(
            "there is no change to judge, beyond notes and logs; edit a file, or name the start with "
            "--base, such as --base HEAD~1 for the last commit"
        )


def _revert_from_memory(case: ChangeCase) -> None:
    if gain.loses_to_memory(case):
        _refuse_stale_product(case)
        gain.decide(case)


def _refuse_stale_product(case: ChangeCase) -> None:
    refuse_stale_product(case.runs, case.once(case.base), case.once(case.head), case.need)


def _write(case: ChangeCase, choice: Choice, complete: bool) -> None:
    planner, rows = case.planner, []
    if was_cut_short(planner.run, planner.check):  # a trace that was cut raises nothing, and shows nothing
        planner.run.note("time_budget ran out before every run was made; raise it", incomplete=True)
    examined = {suspicion.probe for suspicion in case.suspicions}
    for name, probe in choice.probes.items():
        skip, applies = "", False
        if choice.is_waived(name):
            skip = "waived by sensitive_to"
        elif name == "guard" and name not in examined and not case.goal.guard:
            skip, applies = "the goal has no Guard; add `- Guard: COMMAND`, such as its tests", True
        elif name not in examined:
            cause = f"not run, as {case.failure.probe} failed" if case.failure else "it has nothing to act on"
            skip = case.inapplicable.get(name) or cause
        if choice.is_chosen(name) and (name != "log" or planner.settings["log"]):
            rows.append(
                (name, probe.rule, skip, choice.is_waived(name), applies, name == "log" and not complete)
            )
    scores = {"base": case.known_score(case.base), "head": case.known_score(case.head)}
    interval = gain.interval(case)
    facts = {**scores, **dict(zip(("change", "low", "high"), interval or ()))}

    def path(name: str) -> str:
        return planner.run.path(planner.check, name + ".tsv")

    tables.write(path("probes"), "probes", ("probe", "rule", "skip", "waived", "applies", "unfinished"), rows)
    tables.write(path("facts"), "facts", ("key", "value"), facts.items())
    tables.write(path("suspicions"), "suspicions", Suspicion._fields, case.suspicions)
    keys = {f"score_{side}": as_json(score) for side, score in scores.items()}
    unit = {"score_unit": case.unit} if case.unit else {}
    planner.run.save(f"{planner.check}/keys.json", {**keys, **unit, **planner.memory.get("keys", {})})
