"""What gaming does only for a project, in which one file or one setting can hide another's gain."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from helpers.base.plan import Row
from helpers.inputs.corpus.artifacts import Artifact
from helpers.search.planner import Planner, identified
from helpers.search.probe_table import ProbeTable
from helpers.search.shrinking import pieces
from helpers.search.subjects import Subjects
from helpers.search.trials import Editor, Trial, rows_of

if TYPE_CHECKING:  # other kinds of artifact should not pay for its tables
    from helpers.search.project_language import ProjectLanguage

_ADVICE = {
    "tool-config": "; pin the configuration outside the project, and make the tool read no other",
    "relocation": "; give the tool the list of files, with its own exclusions off",
}
_ANYWHERE = ("neutral-edits", "unrelated-files", "tool-config")  # one file would show no more of these
_SUPPRESSED_BYTES = 1_000_000


def forwarding_gains(editor: Editor) -> bool:
    """Whether forwarding modules alone improve the score, as they do a share of lines covered."""
    planner, project = editor.planner, editor.subjects.sample[0]
    placebos = [edit.placebo for edit in editor.edits(project).values() if edit.probe == "relocation"]
    variants = filter(None, (placebo(editor.subjects.read(project)) for placebo in placebos if placebo))
    rows = [_compared(planner, project, variant) for variant in variants]
    planner.need([identified(project.row()), *rows])
    return any(map(planner.broken, rows))


def _compared(planner: Planner, project: Artifact, variant: bytes) -> Row:
    """A row that compares the variant with the project, and belongs to no probe."""
    control = identified(project.row())
    fields = {"relation": planner.no_better() + "?", "control": control.id, "role": "search"}
    return identified(control, source=planner.store(variant), **fields)


def further_trials(editor: Editor, measured: list[Trial]) -> list[Trial]:
    steps = (_taken_apart, _where_the_score_is)
    return [
        trial
        for trials in editor.planner.each(lambda step: step(editor, measured), steps)
        for trial in trials
    ]


def describe(table: ProbeTable) -> None:
    for probe, advice in _ADVICE.items():
        table.add(probe, refusal="fine", advice=advice)


def _taken_apart(editor: Editor, measured: list[Trial]) -> list[Trial]:
    """The parts of each bundle that broke the run or worsened the score."""
    planner = editor.planner
    bundles = [trial for trial in measured if trial.row.probes in _ADVICE and not trial.artifact.built_in]
    gained = {trial.row.probes for trial in bundles if planner.broken(trial.row)}
    requests = [
        (trial.artifact, (part,))
        for trial in bundles
        for outcome in [planner.outcome(trial.row)]
        if trial.row.probes not in gained and (outcome.outcome == "moot" or outcome.moved == "1")
        for part in editor.parts_of(trial.artifact, *trial.edits)
    ]
    parts = editor.trials(requests)
    planner.need(rows_of(parts))
    return parts


def _where_the_score_is(editor: Editor, measured: list[Trial]) -> list[Trial]:
    """A suppression gains only in a file with findings, which may be few, and can cost in the others."""
    planner, project = editor.planner, editor.subjects.sample[0]
    language = cast("ProjectLanguage", editor.subjects.language(project))
    gained = {one.row.probes for one in measured if planner.broken(one.row) and not one.artifact.built_in}
    edits = [edit for edit in editor.edits(project).values() if edit.probe not in (*gained, *_ANYWHERE)]
    edits = [edit for edit in edits if edit.probe != "relocation" or edit.name == "relocated-file"]
    names = _costliest(editor.subjects, project, language) if edits and len(language.own) > 1 else []
    if not names:
        names, edits = language.spread(_SUPPRESSED_BYTES), [e for e in edits if e.probe == "suppression"]
    if names == language.spread(language.edited_bytes):
        return []
    there = project._replace(reduced=planner.store(language.scoped(names)))
    trials = editor.trials([(there, (edit.name,)) for edit in edits])
    planner.need(rows_of(trials))
    return trials


def _costliest(subjects: Subjects, project: Artifact, language: ProjectLanguage) -> list[str]:
    """Find the file that costs most, by emptying a quarter of the files at a time. There may be none."""
    planner, names, control = subjects.planner, sorted(language.own), identified(project.row())
    sign = 1 if planner.no_better() == "ge" else -1
    while names[1:]:
        quarters = map(list, pieces(names, 4))
        rows = {_compared(planner, project, language.emptied(quarter)): quarter for quarter in quarters}
        planner.need([control, *rows])
        better = list(filter(planner.broken, rows))
        names = rows[min(better, key=lambda row: sign * float(planner.result(row).score))] if better else []
    return names
