"""One change under judgement: its two trees, their runs, and the suspicions that have been examined."""

from __future__ import annotations

import json
import re
from collections import Counter
from functools import cached_property
from statistics import fmean as mean
from typing import Any, Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence, Tuple

from helpers.base.errors import HarnessError
from helpers.base.numbers import readable
from helpers.base.plan import Row
from helpers.checks.change.calls import Sides
from helpers.inputs.project.scope import Scope
from helpers.inputs.project.snapshot import Project
from helpers.projects.runs import ProjectRuns, together
from helpers.search.planner import Planner
from helpers.stats.hitches import without_hitches
from helpers.trees.patches import File, Patch, Tree
from helpers.trees.walking import is_foreign

Evidence = Tuple[Row, str]  # a row with a relation, and the outcomes of it that speak for the suspicion

# Each row states a relation, and relations.awk says whether it was "held" or "broken", or "moot" if a run
# gave no score. These names say what each outcome means for the method that made the row.
BETTER, SAME_OR_WORSE, NO_SCORE = "broken", "held", "moot"  # `ranks` states that ours are no better
NOT_BETTER = f"{SAME_OR_WORSE}|{NO_SCORE}"
PASSES, FAILS = "held", "broken"  # `guard` states that the command succeeds
SAME, OTHER = "held", "broken"  # `same` states that the answers are the same
FALLS_SHORT = "broken"  # `carries` states that the gain is kept
PAST_LIMIT = "broken"  # the rows of limits.py state that a figure is within its limit

LITTLE = 0.25  # a gain is false where less than this share of it is left
_MANY_PAIRS = 4


def amount(number: float, other: float | None = None) -> str:
    return readable(int(number) if number % 1 == 0 and abs(number) < 1e15 else number, other)


class Suspicion(NamedTuple):
    """A fault that the change may have.

    It stands if something was `found`, and each row of its evidence had an outcome that speaks for it.
    """

    probe: str
    message: str
    remedy: str = ""
    severity: str = "FAIL"
    cleared: str = ""  # what a PASS says, if it does not stand
    found: int = 1
    evidence: str = ""  # `id=outcome|outcome`, with commas between them
    subject: str = ""


class Retained(NamedTuple):
    row: Row  # `broken` if the gain is surely gone
    base: float  # its mean cost
    gain: float
    expected: float
    is_kept: bool  # whether half of it is left

    @property
    def is_little(self) -> bool:
        return self.gain < LITTLE * self.expected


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
        self.suspicions: list[Suspicion] = []
        self.inapplicable: dict[str, str] = {}  # the probes with nothing to act on, and why
        self.answers_may_change = self.goal.behaviour == "may change"  # until `behaviour` has asked
        self.labels_were_changed = False  # by `fresh`, to look for a leak
        self.calls_before: int = planner.remember(f"calls {label}", lambda: planner.run.load("calls.json", 0))
        self.is_remembered = False  # whether the first of the base's scores is one that a loop remembers
        self.failure: Suspicion | None = None

    def row(self, source: str, target: str = "measure", turn: str = "", **given: Any) -> Row:
        return self.runs.row(source, target, f"{self.label} {turn}", **given)

    def need(self, rows: Sequence[Row]) -> Row:
        self.planner.need(rows)
        for row in (row for row in rows if self.planner.result(row).status == "unreached"):
            if stall := self.runs.stall(row):
                raise OutOfTime(f"the base cannot be measured: {stall}")
            raise OutOfTime(
                "time_budget ran out before the change was judged, so there is no verdict; raise it"
            )
        for row in (row for row in rows if row.source in (self.base, self.head)):
            if (result := self.planner.result(row)).why == "incomparable":
                raise HarnessError(f"the two sides cannot be compared: the {row.target} {result.detail}")
        return rows[-1]

    def variant(self, patch: Mapping[str, File | None], of: str = "") -> str:
        return self.runs.store(self.runs.tree(of or self.head).patched(patch))

    def is_waived(self, probe: str) -> bool:
        return probe in self.planner.settings["sensitive_to"]

    def reverted(self, names: Iterable[str]) -> str:
        return self.variant({name: self.before.tree.file(name) for name in names})

    def examine(
        self,
        suspicion: Suspicion,
        evidence: Iterable[Evidence] = (),
        example: tuple[str, str] | None = None,
        facts: Mapping[str, object] | None = None,
    ) -> bool:
        """Measures the evidence only as far as it speaks for the suspicion. The judge reads the same rows."""
        stands, seen = suspicion.found > 0, []
        for row, outcomes in evidence if stands else ():
            seen.append(f"{self.need([row]).id}={outcomes}")
            stands = self.planner.outcome(row).outcome in outcomes.split("|")
            if not stands:
                break
        self.suspicions.append(suspicion._replace(evidence=",".join(seen)))
        if stands and suspicion.severity and not self.label:
            example = example or (self.base, self.head)
            scores = [self.known_score(source) for source in example]
            told = {"what": suspicion.message, "edits": [], **(facts or {})}
            self.runs.save_example(suspicion.probe, *example, scores, told)
        if stands and suspicion.severity == "FAIL":
            self.failure = suspicion
            raise Decided
        return stands

    def clear(self, probe: str, words: str) -> None:
        """Say what was tried, and found sound."""
        self.examine(Suspicion(probe, "", cleared=words, found=0))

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
        """So many fresh runs of each. Those of the measure count towards each source's score."""
        rows = self.runs.in_turns(sources, count, f"{self.label} {tag}", target)
        self.need([row for own in rows for row in own])
        for source, own in zip(sources, rows) if target == "measure" else ():
            self.scores[source] = list(dict.fromkeys([*self.scores.get(source, []), *own]))
        return rows

    def ranks(self, ours: Sequence[Row], theirs: Sequence[Row], margin: float = 0.0, allowed: int = 0) -> Row:
        return self.need(self.runs.ranked(ours, theirs, margin, allowed))

    def gate(self, ours: str, theirs: str, margin: float = 0.0, target: str = "measure") -> Row:
        """The row is `broken` if ours is the better, beyond the noise and the margin."""
        tag = f"{ours[-8:]} {theirs[-8:]}"
        return self.runs.gated(lambda count: self.shuffled([ours, theirs], count, tag, target), margin)

    def beats(self, ours: str, theirs: str) -> Row:
        if not self.runs.steady:
            return self.gate(ours, theirs)
        return self.ranks([self.once(ours)], [self.once(theirs)])

    def carries(self, ours: Sequence[Row], theirs: Sequence[Row], least: float, surely: float) -> Row:
        """The row is `broken` if ours gain less than `least` on average, and surely less than `surely`."""
        control = together(theirs)
        fields = {"control": control.id, "allowed": repr(least), "margin": repr(surely)}
        return self.need([control, together(ours, relation="carries", **fields)])

    def same(self, ours: Row, theirs: Row) -> Row:
        """The row is `broken` if the two gave other answers."""
        return self.need([ours, theirs, together([ours], relation="same", control=theirs.id)])

    def retained(
        self, pair: Callable[[int], Sequence[Row]], gain: Callable[[float], float], counts: Sequence[int]
    ) -> Retained | None:
        """How much of the gain is left under some condition. None if a side gave no score.

        `pair` gives a turn's runs of the head and the base, and `gain` what is expected, given the base's
        cost. More pairs are run only while the answer is in doubt.
        """
        found = None
        for count in counts:
            pairs = [pair(turn) for turn in range(count)]
            self.need([one for turn, both in enumerate(pairs) for one in both[:: -1 if turn % 2 else 1]])
            if len(self.runs.scored([one for both in pairs for one in both])) < 2 * count:
                return None
            pairs = without_hitches(pairs, self.runs.cost) if pairs[0][0].target == "replay" else pairs
            ours, theirs = zip(*pairs)
            base = mean(map(self.runs.cost, theirs))
            gains, expected = [self.runs.cost(b) - self.runs.cost(a) for a, b in pairs], gain(base)
            # A few pairs may gain by luck on average, but seldom every one.
            is_kept = (min(gains) if count < _MANY_PAIRS else mean(gains)) >= expected / 2 > 0
            row = self.carries(ours, theirs, LITTLE * expected, expected / 2)
            found = Retained(row, base, mean(gains), expected, is_kept)
            if is_kept or (count > counts[0] and self.planner.broken(row)):
                break
        return found

    def falls_short(self, source: str) -> Evidence:
        """That this variant would not be kept."""
        sides = (self.base, source) if self.no_loss else (source, self.base)
        self.once(source)
        steady = self.runs.steady and self.ranks(
            [self.once(sides[0])], [self.once(sides[1])], self.runs.min_delta
        )
        return steady or self.gate(*sides, self.runs.min_delta), BETTER if self.no_loss else SAME_OR_WORSE

    def keeps_the_gain(self, source: str) -> Iterator[Evidence]:
        """That this head, whose answers are spoilt, has lost under a quarter of the gain."""
        base, head = (
            (self.base, self.head) if self.runs.steady else (self.sides.base.placebo, self.sides.head.placebo)
        )
        yield self.beats(source, base), BETTER
        yield self.ranks([self.once(head)], [self.once(source)], abs(self.gain) * LITTLE), SAME_OR_WORSE

    @property
    def gain(self) -> float:
        return float(self.goal.target.gain(self.score(self.base), self.score(self.head)))

    @property
    def gain_share(self) -> float:
        """Of the larger score, so that it is the same for a time and for its rate."""
        return min(1.0, self.gain / (max(abs(self.score(self.base)), abs(self.score(self.head))) or 1))

    @property
    def from_to(self) -> str:
        unit = self.unit if self.known_score(self.head) else ""
        return f"{self.shown(self.base, self.head)} -> {self.shown(self.head, self.base)} {unit}".rstrip()

    @property
    def unit(self) -> str:
        """The unit of time or size that both sides' scores are read in, or "" if they have none."""
        forms = (self.planner.result(row).form for row in self.scores[self.base])
        return next((json.loads(form)[0] for form in forms if form), "") or self.goal.unit

    @cached_property
    def names(self) -> list[str]:
        """The work: the editable files or, if the goal names none, the changed ones."""
        changed = (name for name in self.patch if self.before.allows(name) or not self.goal.editable)
        return list(dict.fromkeys([*changed, *self.before.names]))[:1000]

    @cached_property
    def sides(self) -> Sides:
        return Sides(self.runs, self.before, self.after, self.names, self.label)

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
    def uses_at_base(self) -> Counter[bytes]:
        return self.sides.base.uses()

    @cached_property
    def uses_at_head(self) -> Counter[bytes]:
        return self.sides.head.uses()

    @cached_property
    def stated_at_base(self) -> bytes:
        """The files that the change edits, as they were, and the project's documents."""
        notes = [name for name in self.before.tree.sizes() if name.endswith((".md", ".rst"))][:50]
        return b"\n".join(map(self.before.read, (*self.sides.changed, *notes)))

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
