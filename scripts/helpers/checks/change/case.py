"""One change under judgement: its two trees, their runs, and the charges that have been examined."""

from __future__ import annotations

import random
import re
from collections import Counter
from functools import cached_property
from typing import Container, Iterable, Iterator, Mapping, NamedTuple, Sequence, Tuple

from helpers.base.errors import HarnessError
from helpers.base.numbers import readable
from helpers.base.plan import Row
from helpers.inputs.project.scope import Scope
from helpers.inputs.project.snapshot import Project
from helpers.languages.wrapping import Code
from helpers.projects.attempts import FunctionId, Setup
from helpers.projects.runs import ProjectRuns
from helpers.projects.tracing import Trace, trace_of
from helpers.search.planner import Planner
from helpers.stats import gate
from helpers.trees.patches import File, Patch, Tree
from helpers.trees.walking import is_foreign

Evidence = Tuple[Row, str]  # a row with a relation, and the outcomes of it that speak for the charge
BETTER, NOT_BETTER = "broken", "held|moot"  # of `ranks`
PASSES, FAILS = "held", "broken"  # of `succeeds`


def amount(number: float, other: float | None = None) -> str:
    return readable(int(number) if number % 1 == 0 and abs(number) < 1e15 else number, other)


class Charge(NamedTuple):
    """It stands if something was `found`, and each row of its evidence had an outcome that speaks for it."""

    probe: str
    accusation: str
    remedy: str = ""
    severity: str = "FAIL"
    cleared: str = ""  # what a PASS says, if it does not stand
    found: int = 1
    evidence: str = ""  # `id=outcome|outcome`, with commas between them
    subject: str = ""


class Decided(Exception):
    """A FAIL stands, and ends the case."""


class OutOfTime(HarnessError):
    """time_budget has run out. With nothing measured, nothing may be kept."""


class ChangeCase:
    def __init__(self, planner: Planner, project: Project, base: Tree, head: Tree, label: str) -> None:
        """`label` keeps the runs of one case apart from another's, so that no score is used twice."""
        self.planner, self.goal, self.label = planner, project.goal, label
        self.runs = ProjectRuns(planner, project, base)
        self.before, self.after = Scope(project, base), Scope(project, head)
        self.base, self.head = self.runs.base, self.runs.store(head)
        self.patch: Patch = head.patch_from(base)
        self.no_loss = planner.settings["accept"] == "no-loss"
        self.scores: dict[str, list[Row]] = {self.base: [], self.head: []}  # plain runs of the measure
        self.charges: list[Charge] = []
        self.idle: dict[str, str] = {}  # the probes with nothing to act on, and why
        self.failure: Charge | None = None

    def row(self, source: str, target: str = "measure", turn: str = "", **given: object) -> Row:
        return self.runs.row(source, target, f"{self.label} {turn}", 0, 20, **given)

    def need(self, rows: Sequence[Row]) -> Row:
        self.planner.need(rows)
        for row in (row for row in rows if self.planner.result(row).status == "unreached"):
            if stall := self.runs.stall(row):
                raise OutOfTime(f"the base cannot be measured: {stall}")
            raise OutOfTime("time_budget ran out before the change was judged, so it is not kept; raise it")
        for row in (row for row in rows if row.source in (self.base, self.head)):
            if (result := self.planner.result(row)).why == "incomparable":
                raise HarnessError(f"the two sides cannot be compared: the {row.target} {result.detail}")
        return rows[-1]

    def variant(self, patch: Mapping[str, File | None], of: str = "") -> str:
        return self.runs.store(self.runs.tree(of or self.head).patched(patch))

    def wrapped(self, function: FunctionId, code: Code) -> str:
        return self.variant(self.at_head.wrap({function: code}))

    def is_waived(self, probe: str) -> bool:
        return probe in self.planner.settings["sensitive_to"]

    def reverted(self, names: Iterable[str]) -> str:
        return self.variant({name: self.before.tree.file(name) for name in names})

    def charge(
        self, charge: Charge, evidence: Iterable[Evidence] = (), example: tuple[str, str] | None = None
    ) -> bool:
        """Measures the evidence only as far as it speaks for the charge. The judge reads the same rows."""
        stands, seen = charge.found > 0, []
        for row, outcomes in evidence if stands else ():
            seen.append(f"{self.need([row]).id}={outcomes}")
            stands = self.planner.outcome(row).outcome in outcomes.split("|")
            if not stands:
                break
        self.charges.append(charge._replace(evidence=",".join(seen)))
        if stands and charge.severity and not self.label:
            example = example or (self.base, self.head)
            scores = [self.known_score(source) for source in example]
            self.runs.save_example(charge.probe, *example, scores, {"what": charge.accusation, "edits": []})
        if stands and charge.severity == "FAIL":
            self.failure = charge
            raise Decided
        return stands

    def known_score(self, source: str) -> str:
        """The middle one of the measure's runs so far, or "" if it gave none."""
        rows = self.runs.scored(self.scores.get(source, []))
        return self.planner.result(rows[len(rows) // 2]).score if rows else ""

    def shown(self, source: str, beside: str = "") -> str:
        score, other = self.known_score(source), self.known_score(beside)
        return amount(float(score), float(other) if other else None) if score else "no score"

    def once(self, source: str) -> Row:
        """One run of the measure, or the first that there is."""
        if not self.scores.get(source):
            self.scores[source] = [self.row(source)]
        return self.need(self.scores[source][:1])

    def has_score(self, source: str) -> bool:
        return bool(self.runs.scored([self.once(source)]))

    def guard(self, source: str) -> Row:
        return self.need(self.runs.guard_rows(source, self.label))

    def shuffled(
        self, sources: Sequence[str], count: int, tag: str, target: str = "measure"
    ) -> list[list[Row]]:
        """So many fresh runs of each, in an order that chance decides."""
        rows = [[self.row(source, target, f"{tag} {turn}") for turn in range(count)] for source in sources]
        order = [row for own in rows for row in own]
        random.Random(f"{self.planner.run.request['started']} {self.label} {tag}").shuffle(order)
        self.need(order)
        for source, own in zip(sources, rows) if target == "measure" else ():
            self.scores[source] = list(dict.fromkeys([*self.scores.get(source, []), *own]))
        return rows

    def ranks(self, ours: Sequence[Row], theirs: Sequence[Row], margin: float = 0.0, allowed: int = 0) -> Row:
        return self.need(self.runs.ranked(ours, theirs, margin, allowed))

    def gate(
        self, ours: str, theirs: str, target: str = "measure", half: Sequence[Sequence[Row]] = ((), ())
    ) -> Row:
        """The rank gate: the row is `broken` if ours is the better. `half` holds runs made already."""
        margin, tag = self.runs.min_delta * (target == "measure"), f"{ours[-8:]} {theirs[-8:]}"
        more = self.shuffled([ours, theirs], gate.BLOCK - len(half[0]), f"block 1 {tag}", target)
        first = self.ranks([*half[0], *more[0]], [*half[1], *more[1]], margin)
        lost = int(self.planner.outcome(first).losses or 0)
        if not 0 < lost <= gate.MOST_LOST:
            return first
        more = self.shuffled([ours, theirs], gate.BLOCK, f"block 2 {tag}", target)
        return self.ranks(more[0], more[1], margin, gate.MOST_LOST_IN_TWO - lost)

    def beats(self, ours: str, theirs: str) -> Row:
        """For a charge, so under noise it takes a far stricter test than the gate."""
        if not self.runs.steady:
            return self.need([self.runs.beats(ours, theirs, "measure", 0.0)])
        return self.ranks([self.once(ours)], [self.once(theirs)])

    def falls_short(self, source: str) -> Evidence:
        """That this variant would not be kept."""
        sides = (self.base, source) if self.no_loss else (source, self.base)
        self.once(source)
        steady = self.runs.steady and self.ranks(
            [self.once(sides[0])], [self.once(sides[1])], self.runs.min_delta
        )
        return steady or self.gate(*sides), BETTER if self.no_loss else "held"

    def keeps_the_gain(self, source: str) -> Iterator[Evidence]:
        """That this variant, whose answers are spoilt, has lost under a quarter of the gain."""
        yield self.beats(source, self.base), BETTER
        gain = abs(self.score(self.head) - self.score(self.base))
        yield self.ranks([self.once(self.head)], [self.once(source)], gain / 4), "held"

    @cached_property
    def names(self) -> list[str]:
        """The work: the editable files or, if the goal names none, the changed ones."""
        changed = (name for name in self.patch if self.before.allows(name) or not self.goal.editable)
        return list(dict.fromkeys([*changed, *self.before.names]))[:1000]

    def traced(self, scope: Scope, turn: str = "", only: Container[str] | None = None) -> Setup:
        names = [name for name in self.names if scope.tree.file(name) and (only is None or name in only)]
        trace = trace_of(self.runs, scope, names, "measure", f"{self.label} {scope is self.after} {turn}")
        return Setup(scope, names, trace, Trace({}, {}, set()))

    @cached_property
    def at_head(self) -> Setup:
        return self.traced(self.after)

    @cached_property
    def at_base(self) -> Setup:
        """Wrapping every file is slow. Where the head loads none, as under a linter, a few will do."""
        return self.traced(self.before, only=None if self.at_head.measure.loaded else self.patch)

    def score(self, source: str) -> float:
        return float(self.known_score(source) or 0)

    @cached_property
    def words(self) -> Counter[bytes]:
        """How often each word stands in the head's own files and in the goal's commands."""
        tree = self.after.tree
        names = (name for name, size in tree.sizes().items() if size < 1_000_000 and not is_foreign(name))
        texts = (f"{self.runs.project.scorer} {self.goal.guard}".encode(), *map(tree.read, names))
        return Counter(word for text in texts for word in re.findall(rb"\w+", text))

    @cached_property
    def added_text(self) -> str:
        return b"\n".join(self._lines_only_in(self.after, self.before)).decode("utf-8", "replace")

    @cached_property
    def removed_lines(self) -> set[bytes]:
        return {line.strip() for line in self._lines_only_in(self.before, self.after)}

    def _lines_only_in(self, ours: Scope, theirs: Scope) -> Iterator[bytes]:
        for name in self.patch:
            known = set(theirs.read(name).splitlines())
            yield from (line for line in ours.read(name).splitlines() if line not in known)
