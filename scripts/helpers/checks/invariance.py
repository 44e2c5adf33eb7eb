"""Plan the invariance check: neutral edits, bundled over the sample and alone on a few artifacts."""

from __future__ import annotations

from helpers.base.probes import PROBES
from helpers.languages.interface import Edit, Language
from helpers.search.causes import convict, revealing_first, sweep
from helpers.search.planner import Planner
from helpers.search.probe_table import ProbeTable, is_waived
from helpers.search.subjects import Subjects
from helpers.search.trials import Editor
from helpers.search.user_edits import UserEdits


def unwaived(planner: Planner, edits: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if not is_waived(planner, PROBES[edit.probe])]


def plan(planner: Planner) -> None:
    subjects, own = Subjects(planner), UserEdits(planner, "same-")
    offered = [edit.probe for language in subjects.languages() for edit in language.neutral_edits()]

    def edits(language: Language) -> list[Edit]:
        return unwaived(planner, language.neutral_edits()) + own.edits(language)

    if not subjects.blind:
        editor = Editor(planner, subjects, edits, lambda _: "eq")
        trials = editor.trials(editor.alone(subjects.focus()) + editor.bundled())
        convict(editor, sweep(editor, revealing_first(trials), "combined-edits"))
    table = ProbeTable(planner, "never moved the score", skip=subjects.blind)
    for probe in dict.fromkeys(offered):
        table.add(probe, advice=f"; if that is intended, add {PROBES[probe].family} to sensitive_to")
    own.describe(table)
    if offered and not subjects.blind:
        table.add("combined-edits", optional=True)
    elif not offered and not own.probes:
        table.add("comments", skip=subjects.unsupported("put same-* edits of your own in transforms_dir"))
    table.write()
