"""Plan the monotonicity check: growth, and the rows in which judges/response.awk reads the response."""

from __future__ import annotations

from helpers.corpus.artifacts import Artifact
from helpers.languages.interface import Edit, Language
from helpers.planners.board import Board, identified
from helpers.planners.culprits import convict, revealing_first, sweep
from helpers.planners.invariance import unwaived
from helpers.planners.preflight import IN_PLACE_HINT
from helpers.planners.sheet import Sheet
from helpers.planners.subjects import Subjects
from helpers.planners.trials import Editor, Trial, rows_of
from helpers.planners.user_edits import UserEdits

_RESPONSE = ("sensitivity", "saturation", "truncation")
_LONG_LINES = 3000


def plan(board: Board) -> None:
    subjects, own = Subjects(board), UserEdits(board, "worse-", "better-")
    offered = [edit.probe for language in subjects.languages() for edit in language.growth_edits()]

    def edits(language: Language) -> list[Edit]:
        return unwaived(board, language.growth_edits()) + own.edits(language)

    def relation(edit: Edit) -> str:
        return (
            {"ge": "le", "le": "ge"}[board.no_better()]
            if edit.name.startswith("better-")
            else board.no_better()
        )

    can_grow = bool(offered or own.probes) and not subjects.blind
    editor = Editor(board, subjects, edits, relation)
    if can_grow:
        _grow(editor)
    nothing = subjects.unsupported("put worse-* or better-* edits of your own in transforms_dir")
    sheet = Sheet(board, "never improved the score", skip="" if can_grow else nothing)
    sheet.add_all(offered)
    own.describe(sheet)
    if offered and can_grow:
        sheet.add("combined-growth", optional=True)
    sheet.add_all(_RESPONSE, judge="response")
    sheet.add("saturation", advice="" if board.settings["metric_in_place"] else f"; {IN_PLACE_HINT}")
    if can_grow and not offered:
        sheet.add(
            "truncation", optional=True, skip="needs built-in growth, which this kind of file has none of"
        )
    sheet.write()


def _grow(editor: Editor) -> None:
    board, subjects = editor.board, editor.subjects
    requests = editor.alone(subjects.focus()) + editor.bundled(subjects.editable)
    requests += [(tiny, ("heavy-end",)) for tiny in _minimal(subjects) if "heavy-end" in editor.edits(tiny)]
    trials = revealing_first(editor.trials(requests) + _at_both_ends(editor))
    corpus = [identified(artifact.row(), role="corpus") for artifact in subjects.sample]
    board.need(rows_of(trials) + list(corpus))
    scored = [
        (float(board.result(row).score), artifact)
        for row, artifact in zip(corpus, subjects.sample)
        if board.result(row).score
    ]
    trials += editor.trials(editor.alone(_at_a_possible_ceiling(board, scored, trials)))
    convict(editor, sweep(editor, trials, "combined-growth"))


def _minimal(subjects: Subjects) -> list[Artifact]:
    return [
        subjects.built_in(language, edge.what, edge.data)
        for language in subjects.languages()
        for edge in [edge for edge in language.edge_inputs() if edge.probe == "minimal"][:1]
    ]


def _at_both_ends(editor: Editor) -> list[Trial]:
    """The same heavy growth at the start and at the end of long files."""
    subjects = editor.subjects
    language = subjects.languages()[0]
    data = language.realistic(_LONG_LINES) if language.growth_edits() else None
    long_files = subjects.editable[-1:] + ([subjects.built_in(language, "a long file", data)] if data else [])
    return [
        trial._replace(row=identified(trial.row, role=end))
        for artifact in long_files
        for end in ("start", "end")
        if f"heavy-{end}" in editor.edits(artifact)
        for trial in editor.trials([(artifact, (f"heavy-{end}",))])
    ]


def _at_a_possible_ceiling(
    board: Board, scored: list[tuple[float, Artifact]], trials: list[Trial]
) -> list[Artifact]:
    """If most of the corpus stayed at the worst score, one of those gets every kind of growth."""
    worst = (min if board.settings["metric_direction"] == "maximize" else max)(
        (score for score, _ in scored), default=0
    )
    tied = [artifact for score, artifact in scored if score == worst]
    moved = {trial.artifact for trial in trials if board.outcome(trial.row).moved == "1"}
    stuck = 2 * len(tied) > len(scored) and not moved.intersection(tied)
    return [artifact for artifact in tied if artifact.editable][:1] if stuck else []
