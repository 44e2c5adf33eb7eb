"""Plan the invariance check: neutral edits, bundled over the sample and alone on a few artifacts."""

from __future__ import annotations

from functools import partial

from helpers.base.probes import PROBES
from helpers.checks import outputs
from helpers.checks.lookalikes import MARKERS, TWINS, markers, twins
from helpers.checks.outputs.odd_outputs import has_fixed_form
from helpers.checks.outputs.variants import Variants, text_files
from helpers.checks.written_files import add_written, grammars, side_by_side
from helpers.languages.interface import Edit, Language
from helpers.search.causes import narrow_down, staged_sweep
from helpers.search.planner import Planner
from helpers.search.probe_table import ProbeTable, is_waived
from helpers.search.subjects import Subjects
from helpers.search.trials import Editor, Trial
from helpers.search.user_edits import UserEdits

_WRITTEN = {MARKERS: markers, TWINS: twins}


def unwaived(planner: Planner, edits: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if not is_waived(planner, PROBES[edit.probe])]


def plan(planner: Planner) -> None:
    subjects, own = Subjects(planner), UserEdits(planner, "same-")
    offered = [edit.probe for language in subjects.languages() for edit in language.neutral_edits()]

    def edits(language: Language) -> list[Edit]:
        return unwaived(planner, language.neutral_edits()) + own.edits(language)

    def edited() -> list[Trial]:
        # Each bundle goes over the whole sample. Each edit is also tried alone, in case two cancel out.
        specimens = subjects.specimens()
        alone = [
            (artifact, names)
            for artifact, names in editor.alone(subjects.focus())
            if artifact.built_in or not specimens or not editor.edit(artifact, *names).bundle
        ]
        return staged_sweep(editor, alone + editor.bundled(), "combined-edits")

    # These go first, as they are what a scorer of outputs most often fails.
    of_outputs = {
        **outputs.run_probe(subjects, "respelling", subjects.why_no_edits),
        **outputs.run_probe(subjects, "row-order", subjects.why_no_edits),
    }
    # To a scorer that insists on its labels or columns, a space after one makes the file malformed.
    strict = [
        file
        for file in text_files(subjects)[:1]
        if not subjects.why_no_edits and has_fixed_form(Variants(subjects, file, ""))
    ]
    editor = Editor(
        planner, subjects, edits, lambda edit: "eq" + "?" * bool(strict and edit.probe == "trailing-space")
    )
    written = [search for probe, search in _WRITTEN.items() if not is_waived(planner, PROBES[probe])]
    searches = [partial(search, pairs) for search in written for pairs in grammars(subjects)]
    trials = [] if subjects.why_no_edits else side_by_side(planner, [edited, *searches])
    narrow_down(editor, trials)
    table = ProbeTable(planner, "never moved the score", skip=subjects.why_no_edits)
    for probe in dict.fromkeys(offered):
        table.add(probe, advice=f"; if that is intended, pass --sensitive-to {PROBES[probe].family}")
    add_written(table, subjects, trials, MARKERS, "no marker inside a string or a comment moved the score")
    add_written(table, subjects, trials, TWINS, "no twin spelling hid code that the usual one shows")
    table.add_rows(of_outputs)
    own.describe(table)
    if offered and not subjects.why_no_edits:
        table.add("combined-edits", optional=True)
    elif not offered and not own.probes:
        table.add("comments", skip=subjects.unsupported("put same-* edits of your own in transforms_dir"))
    table.write()
