"""Plan the monotonicity check: growth, and the rows in which judges/response.awk reads the response."""

from __future__ import annotations

from helpers.base.probes import PROBES
from helpers.checks.invariance import unwaived
from helpers.checks.preflight import IN_PLACE_HINT
from helpers.checks.similarity import FAIRLY_RAISED, UNDECIDED, is_similarity
from helpers.checks.written_files import grammars
from helpers.inputs.corpus.artifacts import Artifact
from helpers.languages.interface import Edit, Language
from helpers.search.causes import narrow_down, revealing_first, sweep
from helpers.search.planner import Planner, identified
from helpers.search.probe_table import ProbeTable, is_waived, known_noisy
from helpers.search.subjects import ONLY_ONE, Subjects
from helpers.search.trials import Editor, Request, Trial, rows_of
from helpers.search.user_edits import UserEdits

_RESPONSE = ("sensitivity", "saturation", "truncation")
_LINES = (30, 300, 3000)
_LONG_BYTES = 10_000


def plan(planner: Planner) -> None:
    subjects, own = Subjects(planner), UserEdits(planner, "worse-", "better-")
    offered = [edit.probe for language in subjects.languages() for edit in language.growth_edits()]

    def edits(language: Language) -> list[Edit]:
        return unwaived(planner, language.growth_edits()) + own.edits(language)

    def relation(edit: Edit) -> str:
        return (
            {"ge": "le", "le": "ge"}[planner.no_better()]
            if edit.name.startswith("better-")
            else planner.no_better()
        )

    can_grow = bool(offered or own.probes) and not subjects.why_no_edits
    editor = Editor(planner, subjects, edits, relation)
    similar = can_grow and bool(offered) and is_similarity(subjects)
    if similar:  # only the user's own edits can say what is worse
        editor = Editor(planner, subjects, own.edits, relation)
        narrow_down(editor, sweep(editor, editor.trials(editor.bundled()), "combined-growth"))
    unseen = can_grow and not similar and _grow(editor)
    nothing = subjects.unsupported("put worse-* or better-* edits of your own in transforms_dir")
    table = ProbeTable(planner, "never improved the score", skip="" if can_grow else nothing)
    table.add_all(offered)
    own.describe(table)
    if offered and can_grow:
        table.add("combined-growth", optional=True)
        table.add("large-growth", optional=not subjects.languages()[0].realistic(_LINES[0]))
    table.add_all(_RESPONSE, judge="response")
    table.add("saturation", advice="" if planner.settings["metric_in_place"] else f"; {IN_PLACE_HINT}")
    if subjects.is_project and not subjects.facts["constant"]:
        table.add("saturation", skip=ONLY_ONE)
    if unseen:
        table.add(
            "truncation", skip="this growth does not move even a short file's score, so nothing compares"
        )
    if can_grow and not offered:
        table.add(
            "truncation", optional=True, skip="needs built-in growth, which this kind of file has none of"
        )
    if similar:
        table.add_all([*offered, "large-growth", *_RESPONSE], skip=FAIRLY_RAISED)
    elif similar is None:
        table.add_all([*offered, "combined-growth", "large-growth"], severity="WARN", advice=UNDECIDED)
    table.write()


def _grow(editor: Editor) -> bool:
    """Try all growth, and say whether code moved the score at the top of a file but not at its end.

    A linter does that when it objects to code above the imports.
    """
    planner, subjects = editor.planner, editor.subjects
    requests = editor.alone(subjects.focus()) + editor.bundled()
    requests += [(tiny, ("heavy-end",)) for tiny in _minimal(subjects) if "heavy-end" in editor.edits(tiny)]
    requests += _into_a_long_function(editor)
    ordinary = _ordinary(subjects)
    long_files = [artifact for artifact in subjects.editable[-1:] if artifact.size >= _LONG_BYTES]
    ends = _at_both_ends(editor, long_files + ordinary[-1:])
    tenfold = _tenfold(planner, ordinary)
    trials = revealing_first(editor.trials(requests) + ends + tenfold)
    corpus = [identified(artifact.row(), role="corpus") for artifact in subjects.sample]
    planner.need(rows_of(trials) + list(corpus))
    scored = [
        (float(planner.result(row).score), artifact)
        for row, artifact in zip(corpus, subjects.sample)
        if planner.result(row).score
    ]
    # Where the score looks stuck, every kind of growth is tried: a maximum moves for one of them.
    stuck = _at_a_possible_ceiling(planner, scored, trials)
    at_the_ends = [planner.outcome(trial.row) for trial in ends if trial.artifact.built_in]
    if at_the_ends and all(outcome.outcome == "held" and outcome.moved == "0" for outcome in at_the_ends):
        stuck += ordinary[-1:]
    trials += editor.trials(editor.alone(stuck))
    for trial, low, high in zip(tenfold, _LINES, _LINES[1:]):
        if planner.broken(trial.row) and planner.result(trial.row).score and not known_noisy(planner):
            trials[trials.index(trial)] = _narrowed(subjects, trial, low, high)
            break
    narrow_down(editor, sweep(editor, trials, "combined-growth"))
    outcomes = [(trial.edits, planner.outcome(trial.row)) for trial in trials]
    moved = {names for names, outcome in outcomes if outcome.moved == "1" or outcome.outcome == "unreached"}
    return ("heavy-start",) in moved and ("heavy-end",) not in moved


def _minimal(subjects: Subjects) -> list[Artifact]:
    return [
        subjects.built_in(language, edge.what, edge.data)
        for language in subjects.languages()
        for edge in [edge for edge in language.edge_inputs() if edge.probe == "minimal"][:1]
    ]


def _into_a_long_function(editor: Editor) -> list[Request]:
    """In a long function, a misread construct loses more branches than it adds, so the loss shows."""
    hosts = [
        pairs.artifact("a long function", grammar.file(grammar.function("second", grammar.branches(60))))
        for pairs in grammars(editor.subjects)
        for grammar in [pairs.grammar]
    ]
    alone = editor.alone(hosts)
    return [(host, names) for host, names in alone if editor.probe_of(host, *names) == "common-constructs"]


def _ordinary(subjects: Subjects) -> list[Artifact]:
    """Built-in files, each of which holds all the code of the one before. The last is long."""
    language = subjects.languages()[0]
    made = [language.realistic(lines) for lines in _LINES] if language.growth_edits() else []
    return [subjects.built_in(language, "an ordinary file", data) for data in made if data]


def _grown(planner: Planner, small: Artifact, large: Artifact, what: str) -> Trial:
    control = identified(small.row())
    fields = {"relation": planner.no_better(), "probes": "large-growth", "role": "tenfold"}
    return Trial(small, (), control, identified(large.row(), control=control.id, what=what, **fields))


def _tenfold(planner: Planner, ordinary: list[Artifact]) -> list[Trial]:
    """Finds the tool that gives up on a large file, with a good score."""
    steps = [] if is_waived(planner, PROBES["large-growth"]) else zip(ordinary, ordinary[1:], _LINES[1:])
    return [_grown(planner, old, new, f"growing a file tenfold, to {n:,} lines") for old, new, n in steps]


def _narrowed(subjects: Subjects, trial: Trial, low: int, high: int) -> Trial:
    """Bisect the two sizes until they are a few lines apart. One half of the range must hold a gain."""
    planner, language = subjects.planner, subjects.languages()[0]

    def between(*sizes: int) -> Trial:
        files = [language.realistic(lines) or b"" for lines in sizes]
        what = "growing a file from {:,} to {:,} lines".format(*(language.show(f).count("\n") for f in files))
        small, large = (subjects.built_in(language, "an ordinary file", file) for file in files)
        return _grown(planner, small, large, what)

    while high - low > _LINES[0]:
        halves = [(low, (low + high) // 2), ((low + high) // 2, high)]
        tried = [between(*half) for half in halves]
        rows = [identified(each.row, probes="") for each in tried]
        planner.need([*rows, *(each.control for each in tried)])
        found = [n for n, row in enumerate(rows) if planner.broken(row) and planner.result(row).score]
        if not found:
            break
        (low, high), trial = halves[found[0]], tried[found[0]]
    return trial


def _at_both_ends(editor: Editor, long_files: list[Artifact]) -> list[Trial]:
    """The same heavy growth at the start and at the end."""
    return [
        trial._replace(row=identified(trial.row, role=end))
        for artifact in long_files
        for end in ("start", "end")
        if f"heavy-{end}" in editor.edits(artifact)
        for trial in editor.trials([(artifact, (f"heavy-{end}",))])
    ]


def _at_a_possible_ceiling(
    planner: Planner, scored: list[tuple[float, Artifact]], trials: list[Trial]
) -> list[Artifact]:
    """One artifact, if most of the corpus stayed at the worst score."""
    worst = (min if planner.settings["metric_direction"] == "maximize" else max)(
        (score for score, _ in scored), default=0
    )
    tied = [artifact for score, artifact in scored if score == worst]
    moved = {trial.artifact for trial in trials if planner.outcome(trial.row).moved == "1"}
    stuck = 2 * len(tied) > len(scored) and not moved.intersection(tied)
    return [artifact for artifact in tied if artifact.editable][:1] if stuck else []
