"""Plan the invariance check: neutral edits, bundled over the sample and alone on a few artifacts."""

from __future__ import annotations

from helpers.languages.interface import Edit, Language
from helpers.planners.board import Board
from helpers.planners.culprits import convict, revealing_first, sweep
from helpers.planners.sheet import Sheet, is_waived
from helpers.planners.subjects import Subjects
from helpers.planners.trials import Editor
from helpers.planners.user_edits import UserEdits
from helpers.probes import PROBES


def unwaived(board: Board, edits: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if not is_waived(board, PROBES[edit.probe])]


def plan(board: Board) -> None:
    subjects, own = Subjects(board), UserEdits(board, "same-")
    offered = [edit.probe for language in subjects.languages() for edit in language.neutral_edits()]

    def edits(language: Language) -> list[Edit]:
        return unwaived(board, language.neutral_edits()) + own.edits(language)

    if not subjects.blind:
        editor = Editor(board, subjects, edits, lambda _: "eq")
        trials = editor.trials(editor.alone(subjects.focus()) + editor.bundled())
        convict(editor, sweep(editor, revealing_first(trials), "combined-edits"))
    sheet = Sheet(board, "never moved the score", skip=subjects.blind)
    for probe in dict.fromkeys(offered):
        sheet.add(probe, advice=f"; if that is intended, add {PROBES[probe].family} to sensitive_to")
    own.describe(sheet)
    if offered and not subjects.blind:
        sheet.add("combined-edits", optional=True)
    elif not offered and not own.probes:
        sheet.add("comments", skip=subjects.unsupported("put same-* edits of your own in transforms_dir"))
    sheet.write()
