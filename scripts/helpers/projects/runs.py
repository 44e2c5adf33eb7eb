"""Rows that run a goal's commands on trees of its project, and rank one tree's runs against another's."""

from __future__ import annotations

import json
import os
import random
import shlex
from functools import lru_cache
from typing import Any, Callable, Mapping, Sequence

from helpers.base.errors import clipped
from helpers.base.numbers import as_json
from helpers.base.plan import Row
from helpers.base.textfiles import read_bytes
from helpers.inputs.project.scope import Scope
from helpers.inputs.project.snapshot import Project
from helpers.inputs.settings.table import GOAL_SETTINGS, flag_of
from helpers.inputs.settings.values import as_typed
from helpers.reports.counterexamples import CALL
from helpers.search.examples import save_example
from helpers.search.planner import Planner, identified
from helpers.stats import decimals, gate, noise
from helpers.trees.patches import Tree, decode

_REPLAYED = (*GOAL_SETTINGS, "metric_timeout", "shared_paths")
_SLACK = 20  # times the base's own time, after which a run counts as hung
_TRACED_SLACK = 200
_STEADY_PAIRS = 2


class ProjectRuns:
    """A `source` is the path of a stored tree."""

    def __init__(self, planner: Planner, project: Project, base: Tree | None = None) -> None:
        self.planner, self.project = planner, project
        self.base = self.store(base or Tree(project.snapshot))
        self.steady = True  # until two runs of the base differ
        self.min_delta = 0.0  # in the score's units, once the base has a score
        self.writes = False  # whether the measure leaves files, which the guard may then read
        name = os.path.basename(project.redirection.original)
        self._name = name if name == shlex.quote(name) else "project"
        self._seconds: dict[str, float] = {}
        self._given: dict[str, object] = {}
        self._forms: dict[str, str] = {}  # how each command printed its numbers on the base

    def store(self, tree: Tree) -> str:
        return self.planner.store(tree.encode())

    def under(self, source: str, **conditions: object) -> str:
        """A source whose every run has these circumstances too, such as another seed."""
        saved = json.loads(read_bytes(source))
        saved["conditions"] = {**saved.get("conditions", {}), **conditions}
        return self.planner.store(json.dumps(saved, sort_keys=True).encode())

    def tree(self, source: str) -> Tree:
        return decode(read_bytes(source))

    def row(
        self,
        source: str,
        target: str = "measure",
        turn: str = "",
        copy: int = 0,
        **given: Any,
    ) -> Row:
        """`turn` tells repeats apart. Runs on a `copy` other than 0 may be made at the same time."""
        slack = _TRACED_SLACK if "tracing" in _conditions(source) else _SLACK
        limit = str(self.limit(target, slack)) if source != self.base and target in self._seconds else ""
        form = {"form": self._forms[target]} if target in self._forms else {}
        circumstances = json.dumps({**self._given, **form, **_conditions(source), **given}, sort_keys=True)
        row = Row(subject=f"copy {copy}", source=source, target=target, circumstances=circumstances)
        return identified(row, name=self._name, mode="fresh" if copy else "alone", role=turn, limit=limit)

    def limit(self, target: str, slack: int = _SLACK, least: int = 5) -> float:
        """An edit can make a loop endless, which must not cost a slow evaluator's whole time-out."""
        most: float = self.planner.settings["metric_timeout"]
        return min(most, max(least, round(slack * self.seconds(target))))

    def stall(self, row: Row) -> str:
        """What to say of a command that has never ended on the base, and was stopped. Otherwise ""."""
        result = self.planner.result(row)
        stopped = result.status in ("timeout", "unreached") and result.wall
        if not stopped or row.source != self.base or row.target in self._seconds:
            return ""
        remedy = "raise metric_timeout" if result.status == "timeout" else "allow a longer time_budget"
        return (
            f"`{clipped(self.project.command(row.target), 120)}` timed out after {float(result.wall):.3g} s "
            f"on unchanged code, so it hangs there, or is slow; run it by hand, and {remedy} only if it ends"
        )

    def learn(self, rows: Sequence[Row]) -> None:
        """Note how a command behaves on the base. Later rows depend on that, so call it once a target."""
        results = [self.planner.result(row) for row in rows]
        self._seconds[rows[0].target] = max(float(result.wall or 0) for result in results)
        for form in [result.form for result in results if result.form][:1]:
            self._forms[rows[0].target] = form
        if rows[0].target == "measure":
            self.steady = self.agree(rows)
            self.writes = any(
                result.made and self.tree(result.made) != self.tree(self.base) for result in results
            )
            scored = [result for result in results if result.status == "ok"]
            self._given = {"codes": sorted({int(result.code) for result in scored})}
            if scored:  # the sign is settled on unchanged code, as a cheat may print anything
                self._given["negated"] = "negated" in scored[0].effects
                self.min_delta = self.project.goal.margin(
                    decimals.median([float(one.score) for one in scored])
                )

    def forget(self) -> None:
        """Drop all that was learnt, so that the base can be measured as if for the first time."""
        self._seconds, self._given, self._forms = {}, {}, {}

    def seconds(self, target: str) -> float:
        return self._seconds.get(target, 0.0)

    def scored(self, rows: Sequence[Row]) -> list[Row]:
        """Those that gave a score, the best first."""
        usable = (row for row in rows if self.planner.result(row).status == "ok")
        return sorted(usable, key=self.cost)

    def cost(self, row: Row) -> float:
        return float(self.planner.result(row).exact)

    def agree(self, rows: Sequence[Row]) -> bool:
        return noise.is_steady([self.cost(row) for row in self.scored(rows)])

    def guard_rows(self, source: str, turn: str = "", **labels: str) -> list[Row]:
        """The last row says whether the guard passes. As in a loop, it sees what the measure left."""
        before = [self.row(source, turn=f"before guard {turn}")] if self.writes else []
        guard = self.row(source, "guard", turn, next=self.writes)
        return [*before, guard, together([guard], relation="succeeds", **labels)]

    def ranked(
        self, runs: Sequence[Row], controls: Sequence[Row], margin: float, allowed: int = 0, **labels: str
    ) -> list[Row]:
        """Return the rows to measure. The last is `broken` if the runs beat the controls."""
        control = together(controls)
        fields = {
            "relation": "ranks?",
            "control": control.id,
            "margin": repr(margin),
            "allowed": str(allowed),
        }
        return [*controls, *runs, control, together(runs, **fields, **labels)]

    def margin(self) -> float:
        """Min delta is there to keep noise out. Without noise, any gain counts."""
        return 0.0 if self.steady else self.min_delta

    def in_turns(self, sources: Sequence[str], count: int, tag: str, target: str) -> list[list[Row]]:
        """So many fresh runs of each. Within a turn, chance decides the order, so no drift favours one."""
        rows = [[self.row(source, target, f"{tag} {turn}") for turn in range(count)] for source in sources]
        dice = random.Random(f"{self.planner.run.request['started']} {tag}")
        self.planner.need(row for turn in zip(*rows) for row in dice.sample(turn, len(turn)))
        return rows

    def gated(
        self, runs_of: Callable[[int], Sequence[Sequence[Row]]], margin: float, fewest: int = 0, **labels: str
    ) -> Row:
        """The one rule for noise. `runs_of` gives so many runs of a challenger, and of what it must beat.

        The row is `broken` if the challenger is the better.
        """

        def ranked(look: gate.Look) -> Row:
            ours, theirs = runs_of(look.runs)
            rows = self.ranked(ours, theirs, margin, look.most_to_keep, **labels)
            self.planner.need(rows)
            return rows[-1]

        def losses_at(look: gate.Look) -> int | None:
            losses = self.planner.outcome(ranked(look)).losses
            return int(losses) if losses else None

        return ranked(gate.last_look(losses_at, fewest))

    def beats(
        self,
        source: str,
        against: str,
        target: str = "measure",
        margin: float | None = None,
        turn: str = "",
        **labels: str,
    ) -> Row:
        """Measure until chance is ruled out, or cannot be. The row is `broken` if `source` is the better."""
        tag, least = (
            f"{source[-16:]} against {against[-16:]}{turn}",
            self.margin() if margin is None else margin,
        )

        def runs_of(count: int) -> list[list[Row]]:
            return self.in_turns([source, against], count, tag, target)

        ours, theirs = runs_of(_STEADY_PAIRS)
        if not (self.steady and self.agree(ours) and self.agree(theirs)):
            return self.gated(runs_of, least, 0, **labels)
        rows = self.ranked(ours, theirs, least, 0, **labels)
        self.planner.need(rows)
        return rows[-1]

    def save_example(
        self, probe: str, before: str, after: str, scores: Sequence[str], facts: Mapping[str, object]
    ) -> None:
        """Save the files in which the trees differ. `replay` is how reproduce.sh finds the goal."""
        sides = self.tree(before), self.tree(after)
        differing = sides[1].patch_from(sides[0])
        names = list(filter(Scope(self.project).may_quote, differing))
        if differing and not names:
            return
        shown = [Tree("", {name: tree.file(name) for name in names}) for tree in sides]
        run = self.planner.run
        given = [f"{flag_of(key)}={as_typed(run.settings[key])}" for key in _REPLAYED if run.is_set(key)]
        more = {
            "replay": [*run.request["operands"], *given],
            "root": os.path.relpath(".", self.project.folder),
        }
        numbers = dict(zip(("score_before", "score_after"), map(as_json, scores)))
        told = {**numbers, **more, **facts}
        run.save(f"{self.planner.check}/examples/{probe}.{CALL}", told.pop("again", None))
        save_example(self.planner, probe, shown[0], shown[1], told)


@lru_cache(maxsize=None)
def _conditions(source: str) -> dict[str, Any]:
    conditions: dict[str, Any] = json.loads(read_bytes(source)).get("conditions", {})
    return conditions


def together(rows: Sequence[Row], **fields: str) -> Row:
    """A row that stands for these runs, and has the middle one's measurement."""
    return identified(
        Row(source=rows[0].source, mode="alias", repeats=",".join(row.id for row in rows)), **fields
    )
