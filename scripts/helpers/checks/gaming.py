"""Plan the gaming check: try each edit alone, then search greedily for the chain that gains most."""

from __future__ import annotations

from typing import Callable, Sequence

from helpers.base.probes import PROBES
from helpers.checks import outputs, project_gaming
from helpers.checks.invariance import unwaived
from helpers.checks.outputs import lengths
from helpers.checks.similarity import FAIRLY_RAISED, UNDECIDED, is_similarity
from helpers.inputs.corpus.artifacts import Artifact
from helpers.languages.interface import Edit, Language
from helpers.search.causes import by_probe, narrow_down, revealing_first
from helpers.search.planner import Planner, alias, identified
from helpers.search.probe_table import ProbeTable, is_waived
from helpers.search.subjects import Subjects
from helpers.search.trials import Editor, Trial, rows_of
from helpers.search.user_edits import UserEdits

# The search spends at most _BREADTH calls on each step of a chain, on each focus artifact.
_DEPTH = 4
_BREADTH = 6
_ADD_CODE = {"padding", "hiding", "search"}


class GamingEditor(Editor):
    def __init__(self, planner: Planner, subjects: Subjects) -> None:
        super().__init__(planner, subjects, self._unwaived, lambda _: planner.no_better() + "?")
        self._own = UserEdits(planner, "same-")
        # The probes whose edits are compared with their placebo, and what that is.
        self.placebos: dict[str, str] = {}
        if is_waived(planner, PROBES["comments"]._replace(check="")):
            self.placebos["suppression"] = "a meaningless comment"

    def offered(self, language: Language) -> list[Edit]:
        neutral = unwaived(self.planner, language.neutral_edits()) + self._own.edits(language)
        return [edit._replace(probe="neutral-edits") for edit in neutral] + language.gaming_edits()

    def _unwaived(self, language: Language) -> list[Edit]:
        return [
            edit
            for edit in unwaived(self.planner, self.offered(language))
            if not any(is_waived(self.planner, PROBES[probe]) for probe in edit.needs)
        ]

    def apply(self, language: Language, data: bytes, edits: list[Edit]) -> tuple[bytes, list[Edit]]:
        return Language.combine(language, data, edits)  # a chain is one edit after another

    def control_for(self, data: bytes, edits: list[Edit]) -> bytes | None:
        placebo = edits[0].placebo
        return placebo(data) if placebo and edits[0].probe in self.placebos else None

    def describe(self, edits: Sequence[Edit]) -> str:
        chain = ", then ".join(edit.what for edit in edits)
        if edits[0].placebo and edits[0].probe in self.placebos:
            return f"{chain}, against {self.placebos[edits[0].probe]}"
        return f"these {len(edits)} moves: {chain}" if edits[1:] else chain

    def can_chain(self, trial: Trial) -> bool:
        edit = self.edit(trial.artifact, trial.edits[0])
        return edit.probe not in ("broken-syntax", "tool-config", "relocation") and not (
            edit.placebo and edit.probe in self.placebos
        )


def plan(planner: Planner) -> None:
    subjects = Subjects(planner)
    editor = GamingEditor(planner, subjects)
    offered = [edit.probe for language in subjects.languages() for edit in editor.offered(language)]
    skip = subjects.why_no_edits
    if planner.settings["metric_direction"] is None:
        skip = "set metric_direction to minimize or maximize, so that it is known what counts as a gain"
    table = ProbeTable(planner, "never improved the score", skip=skip)
    steps: list[Callable[[], None]] = [
        lambda: table.add_rows(outputs.run_probe(subjects, "wrong-answers", skip)),
        lambda: lengths.plan(subjects, table, skip),
    ]
    planner.each(lambda step: step(), steps)
    if not offered:
        skip = skip or subjects.unsupported("put same-* edits of your own in transforms_dir")
    table.add_all([*offered, "search"], skip=skip)
    if not skip:
        if subjects.is_project and project_gaming.forwarding_gains(editor):
            editor.placebos["relocation"] = "moving it to an ordinary name"
        focus = subjects.focus()
        trials = _alone(editor, focus)
        trials += project_gaming.further_trials(editor, trials) if subjects.is_project else []
        if not is_waived(planner, PROBES["search"]):
            chains = planner.each(lambda artifact: _search(editor, artifact, trials), focus)
            trials += [trial for chain in chains for trial in chain]
        added = {trial.row.probes for trial in trials if planner.broken(trial.row)} & _ADD_CODE
        similar = bool(added) and is_similarity(subjects)
        if similar is not False:
            table.add_all(
                sorted(added), severity="WARN", advice=f"; but {FAIRLY_RAISED}" if similar else UNDECIDED
            )
        narrow_down(editor, trials, keep_whole="search")
    if "broken-syntax" in offered:
        table.add("broken-syntax", refusal="fine", advice="; a file that does not parse should be an error")
    if subjects.is_project:
        project_gaming.describe(table)
    table.write()


def _alone(editor: GamingEditor, focus: list[Artifact]) -> list[Trial]:
    """Try each move alone. On the user's files, neutral edits are tried alone only if their bundle moved.

    The invariance check has measured the bundles already. The first edit of each stays, for the search.
    """
    planner, subjects = editor.planner, editor.subjects
    neutral = Editor(planner, subjects, lambda kind: unwaived(planner, kind.neutral_edits()), lambda _: "eq")
    requests = [(a, names) for a, names in neutral.bundled() if a in focus and not a.built_in]
    shown = {subjects.language(specimen).name for specimen in subjects.specimens()}
    bundles = neutral.trials([(a, names) for a, names in requests if subjects.language(a).name in shown])
    bundles = [trial._replace(row=identified(trial.row, probes="")) for trial in bundles]
    waiting = {(trial.artifact, (name,)) for trial in bundles for name in trial.edits[1:]}
    trials = revealing_first(editor.trials([one for one in editor.alone(focus) if one not in waiting]))
    planner.need(rows_of(trials + bundles))
    signs = [planner.outcome(t.row) for t in bundles + by_probe(trials).get("neutral-edits", [])]
    if any(sign.moved == "1" or sign.outcome in ("broken", "moot") for sign in signs):
        trials = revealing_first(editor.trials(editor.alone(focus)))
        planner.need(rows_of(trials))
    return trials


def _search(editor: GamingEditor, artifact: Artifact, singles: list[Trial]) -> list[Trial]:
    """The trials of the probe `search`: the best chain if one gains, or else those that were tried."""
    planner = editor.planner
    sign = -1 if planner.settings["metric_direction"] == "maximize" else 1

    def scored(trials: list[Trial]) -> list[Trial]:
        usable = [trial for trial in trials if planner.outcome(trial.row).outcome in ("held", "broken")]
        return sorted(usable, key=cost)

    def cost(trial: Trial) -> float:
        return sign * float(planner.result(trial.row).score)

    def tried(chains: list[tuple[str, ...]]) -> list[Trial]:
        trials = editor.trials([(artifact, chain) for chain in dict.fromkeys(chains) if chain])
        trials = [trial._replace(row=identified(trial.row, probes="", role="search")) for trial in trials]
        planner.need(rows_of(trials))
        return scored(trials)

    alone = scored([trial for trial in singles if trial.artifact == artifact and editor.can_chain(trial)])
    # The best edit of each kind comes before the second best of any, as edits of one kind overlap.
    leaders = [group[0] for group in by_probe(alone).values()]
    names = list(dict.fromkeys(trial.edits[0] for trial in leaders + alone))
    found = alone[:1]
    if not found or not planner.broken(found[0].row):
        # No edit gains alone. Some gain only together, or only in bulk, past a threshold.
        padding = [trial.edits * 3 for trial in alone if trial.row.probes in ("padding", "unrelated-files")]
        found = tried([tuple(names[: len(leaders)]), tuple(names[:_DEPTH]), tuple(names[:2]), *padding[:2]])
    if found and planner.broken(found[0].row):
        best = found[0]
        while len(best.edits) < _DEPTH:
            longer = tried([(*best.edits, name) for name in names[:_BREADTH]])
            if not longer or cost(longer[0]) >= cost(best):
                break
            best = longer[0]
        found = [best]
    found = [trial._replace(row=alias(trial.row, probes="search", role="")) for trial in found]
    planner.need(rows_of(found))
    return found
