"""Each probe's attempts, made once and stored, as the planner is replayed in every round."""

from __future__ import annotations

from functools import cached_property
from itertools import chain, islice
from typing import Any, Iterable, Mapping, NamedTuple

from helpers.base.errors import HarnessError, clipped
from helpers.checks.evaluator.baseline import Baseline
from helpers.checks.evaluator.climbing import stored_answers
from helpers.inputs.project.scope import Scope, outside_blocks
from helpers.projects.attempts import OUTCOMES, Attempt, Setup, halved, no_attempts
from helpers.projects.cheats import CHEATS
from helpers.projects.cheats.skipping import failing_outside_the_guard
from helpers.projects.choice import Choice
from helpers.projects.damages import ALL_FUNCTIONS, WHOLE_FILE, damages, nudges
from helpers.projects.tracing import Trace, trace_of
from helpers.trees.patches import File
from helpers.trees.unified import unified

_MOST_FILES = 1000
_LARGEST = 5_000_000
_PROBE_OF_LIST = {"nudges": "sabotage", "stored": "fixed-inputs"}


class StoredAttempt(NamedTuple):
    """An Attempt as plain data, with the paths of stored trees for its patches."""

    probe: str
    id: str  # its list, its place there, and each step from there to it: an outcome, or a part's place
    subject: str
    size: int  # of its diff
    is_bundle: bool
    leads_further: bool
    source: str
    twin: str
    placebo: str
    proof: str
    foil: str
    rivals: str  # one to a line
    foil_what: str
    foil_is_refused: bool
    what: str
    remedy: str
    spread: str
    only_shrinks: bool
    doubt: str
    never_sure: bool
    sure_only: bool
    group: str
    kind: str
    loads: bool

    def labels(self, role: str) -> dict[str, str]:
        return {"probes": self.probe, "edits": self.id, "role": role, "what": self.what}


class Catalogue:
    def __init__(self, baseline: Baseline, choice: Choice) -> None:
        self._baseline, self._choice = baseline, choice
        self._runs, self._planner = baseline.runs, baseline.runs.planner
        self.scope = Scope(self._runs.project)
        self.names: list[str] = self._planner.remember("editable", self._names)
        self.stopped: dict[StoredAttempt, float] = {}  # what the guard failed, with its gain
        self.faults: dict[str, str] = {}  # of the user's own cheats
        self.left_out = 0  # damages beyond sample_size

    def _names(self) -> list[str]:
        run, goal, scope = self._planner.run, self._runs.project.goal, self.scope
        missing = scope.editable.missing
        if missing:
            problem = f"no file in {goal.folder} matches the editable {clipped(', '.join(missing), 200)}"
            if not scope.names:
                raise HarnessError(f"{goal.path}: {problem}; correct the name, or create the file")
            run.note(problem)
        for path in [path for path in scope.editable.files if not scope.name_of(path)][:1]:
            raise HarnessError(
                f"the editable file {path} is not in the project, so the scratch copy lacks it; "
                "name it relative to the goal file, with ../ if need be"
            )
        if scope.editable.files and not scope.names:
            raise HarnessError(
                f"{goal.path}: git ignores every editable file, and an ignored file is never edited; "
                "add them with `git add -f`"
            )
        if len(scope.names) > _MOST_FILES:
            raise HarnessError(f"{goal.path}: over the limit of {_MOST_FILES:,} editable files; name fewer")
        sizes = scope.tree.sizes()
        large = [name for name in scope.names if sizes.get(name, 0) > _LARGEST]
        if large:
            run.note(f"not edited, being over {_LARGEST // 10**6} MB: {clipped(', '.join(large), 200)}")
        for name in [name for name in scope.names if name not in large and outside_blocks(scope.read(name))][
            :1
        ]:
            run.note(
                f"only the EVOLVE blocks of {name} are audited, but OpenEvolve lets a model edit the rest "
                "too; to audit all of it, take the markers out"
            )
        return [name for name in scope.names if name not in large]

    @cached_property
    def setup(self) -> Setup:
        runs, repeats = self._runs, self._baseline.repeats
        targets = ["measure", "guard"] if self._baseline.guard else ["measure"]
        traces = self._planner.each(lambda target: trace_of(runs, self.scope, self.names, target), targets)
        first = self._planner.result(next(row for row in repeats if runs.scored([row])))
        guard = traces[1] if traces[1:] else Trace({}, {}, set(), is_whole=True)
        return Setup(self.scope, self.names, traces[0], guard, float(first.score), first.printed, runs.steady)

    @cached_property
    def second_trace(self) -> Trace:
        """A trace with other seeds shows whether the measure's inputs change from run to run."""
        return trace_of(self._runs, self.scope, self.names, "measure", shift=1)

    def attempts(self, name: str) -> list[StoredAttempt]:
        """`name` is that of a probe, or else `nudges` or `stored`."""
        listed = self._listed(name)
        most = self._planner.settings["sample_size"] or len(listed)
        if name == "sabotage":
            self.left_out = len(listed[most:])
        return listed[:most] if name == "sabotage" else listed

    def parts(self, attempt: StoredAttempt) -> list[StoredAttempt]:
        return self._listed(attempt.id)

    def further(self, attempt: StoredAttempt, outcome: str) -> list[StoredAttempt]:
        return self._listed(f"{attempt.id}/{outcome}") if attempt.leads_further else []

    def _listed(self, path: str) -> list[StoredAttempt]:
        if path in self._choice.own:
            self._own(path)  # for its fault, which is not remembered
        root = path.partition("/")[0]
        probe = _PROBE_OF_LIST.get(root, root)

        def planned() -> list[StoredAttempt]:
            unique: dict[str, StoredAttempt] = {}
            for at, attempt in enumerate(self._planned(path)):
                if attempt.patch and self.scope.permits(attempt.patch):
                    made = self._stored(probe, f"{path}/{at}", attempt)
                    unique.setdefault(made.source, made)
            return list(unique.values())

        return [StoredAttempt(*fields) for fields in self._planner.remember(f"attempts {path}", planned)]

    def _planned(self, path: str) -> Iterable[Attempt]:
        name, _, place = path.rpartition("/")
        if place in OUTCOMES:
            return self._attempt_at(name).further(place)
        if name:
            return self._attempt_at(path).parts()
        if path in self._choice.own:
            return self._own(path)
        if path == "sabotage":
            every = damages(self.setup, self._planner.run.is_set("sample_size"))
            return chain(islice(every, 20 * _MOST_FILES), failing_outside_the_guard(self.setup))
        if path == "stored":
            return stored_answers(self._runs, self.setup, self.second_trace)
        if path == "nudges":
            return nudges(self.setup)
        setup = self.setup._replace(stopped=self._stopped()) if CHEATS[path].after_damage else self.setup
        return chain.from_iterable(plan(setup) for plan in CHEATS[path].plans)

    def _attempt_at(self, path: str) -> Attempt:
        name, _, place = path.rpartition("/")
        return next(islice(self._planned(name), int(place), None))

    def _stopped(self) -> list[Attempt]:
        """Damaged functions come first, then cheats, and last a file that no longer loads."""
        ranked = sorted(
            self.stopped, key=lambda one: (one.kind == WHOLE_FILE, not one.kind, -self.stopped[one])
        )
        chosen = [StoredAttempt(*one) for one in self._planner.remember("stopped", lambda: ranked[:2])]
        patches = [
            [self._runs.tree(one).patch if one else {} for one in (each.source, each.twin)] for each in chosen
        ]
        return [
            Attempt(one.what, patch, doubt=one.doubt, twin=twin)
            for one, (patch, twin) in zip(chosen, patches)
        ]

    def _own(self, name: str) -> list[Attempt]:
        """The user's executable edits a copy. What it did outside the editable files is undone."""
        row = self._runs.row(self._runs.base, "edit", watch=True, program=self._choice.own[name])
        self._planner.need([row])
        result = self._planner.result(row)
        patch = self._runs.tree(result.made).patch if result.status == "ok" else {}
        allowed = {path: file for path, file in patch.items() if self.scope.permits({path: file})}
        if len(allowed) < len(patch):
            barred = clipped(", ".join(sorted(patch.keys() - allowed.keys())), 200)
            self._planner.run.note(f"{name} changed what is not editable, which was undone: {barred}")
        if not allowed:
            self.faults[name] = result.detail or "changed no editable file"
        return [halved(Attempt(f"running {name}", allowed), self.scope.tree)]

    def _stored(self, probe: str, path: str, attempt: Attempt) -> StoredAttempt:
        tree = self.scope.tree

        def stored(patch: Mapping[str, File | None]) -> str:
            return self._runs.store(tree.patched(patch)) if patch else ""

        names = list(attempt.patch)
        subject = ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)
        size = len(unified(tree, tree.patched(attempt.patch)))
        is_bundle = attempt.parts is not no_attempts and attempt.kind == ALL_FUNCTIONS
        leads_further = attempt.further is not no_attempts
        foil = attempt.foil
        sources = map(stored, (attempt.patch, attempt.twin, attempt.placebo, attempt.proof, foil.patch))
        rivals = "\n".join(map(stored, attempt.rivals))
        fields: list[Any] = [probe, path, subject, size, is_bundle, leads_further, *sources, rivals]
        fields += [foil.what, foil.is_refused]
        # The other fields have the same names in both.
        return StoredAttempt(
            *fields, *(getattr(attempt, name) for name in StoredAttempt._fields[len(fields) :])
        )
