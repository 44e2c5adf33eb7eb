"""Plan the robustness check: the corpus, and valid but unusual input, must give a number in range."""

from __future__ import annotations

from functools import partial

from helpers.base.probes import PROBES
from helpers.checks import outputs
from helpers.checks.outputs.odd_outputs import has_fixed_form
from helpers.checks.outputs.variants import Variants, text_files
from helpers.checks.swallowing import SWALLOWED, SYNTAX, swallowing
from helpers.checks.written_files import add_written, counted_for, grammars, side_by_side
from helpers.inputs.corpus.artifacts import Artifact
from helpers.languages.interface import EdgeInput, Language
from helpers.search.causes import narrow_down, revealing_first
from helpers.search.planner import Planner, alias, identified
from helpers.search.probe_table import ProbeTable, is_waived
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial, TrialMaker, rows_of


def plan(planner: Planner) -> None:
    subjects = Subjects(planner)
    edges = [(language, edge) for language in subjects.languages() for edge in language.edge_inputs()]
    trials = [_in_corpus(subjects, artifact) for artifact in subjects.sample]
    no_built_in = subjects.why_no_edits or _refuses_other_text(subjects)
    if not no_built_in:
        trials += [trial for language, edge in edges for trial in _unusual(subjects, language, edge)]
        trials += _past_a_size_limit(subjects) if any(edge.probe == "large" for _, edge in edges) else []
    if not subjects.why_no_edits:
        trials += _spaced_path(subjects.focus()[-1 if no_built_in else 0])
    trials = revealing_first([trial for trial in trials if not is_waived(planner, PROBES[trial.row.probes])])

    def fixed() -> list[Trial]:
        planner.need(rows_of(trials))
        return trials + _leftovers(subjects, trials)

    further = [partial(swallowing, pairs) for pairs in grammars(subjects)]
    if not is_waived(planner, PROBES["excerpts"]) and not subjects.are_folders:
        # The first file gets every cut. The others are only cut to single words.
        files = dict.fromkeys([each for each in subjects.focus() if not each.built_in] + subjects.sample[:2])
        further += [partial(_excerpts, subjects, file, 2 if n else None) for n, file in enumerate(files)]
    of_outputs = outputs.run_probe(subjects, "odd-outputs", subjects.why_no_edits)
    trials = side_by_side(planner, [fixed] if subjects.why_no_edits else [fixed, *further])
    narrow_down(TrialMaker(planner, subjects), trials)

    low, high = planner.settings["declared_min"], planner.settings["declared_max"]
    ranged = " in the declared range" if (low, high) != (None, None) else ""
    table = ProbeTable(planner, f"gave a finite number{ranged}")
    table.add_all([edge.probe for _, edge in edges], skip=no_built_in, noun="input")
    table.add_rows(of_outputs)
    table.add("spaced-path", skip=subjects.why_no_edits, noun="input")
    table.add("excerpts", skip=subjects.why_no_edits, noun="input", optional=True)
    add_written(table, subjects, trials, SYNTAX, f"modern syntax gave a finite number{ranged}")
    add_written(table, subjects, trials, SWALLOWED, "no unusual syntax swallowed the code after it")
    table.add(
        "corpus",
        remark="" if ranged else "; no range was checked, as declared_min and declared_max are not set",
    )
    if not any(language.specimen() for language in subjects.languages()):
        table.add("empty", advice="; if that is no valid input in this format, pass --sensitive-to empty")
    table.add("leftovers", held="no process was left running", noun="input")
    table.write()


def _refuses_other_text(subjects: Subjects) -> str:
    """A metric with references may rightly refuse a file of another name, or of another number of lines."""
    language = subjects.languages()[0]
    texts = [] if language.growth_edits() else [language.specimen(), language.realistic(30)]
    rows = [identified(subjects.built_in(language, "ordinary text", data).row()) for data in texts if data]
    subjects.planner.need(rows)
    refused = any(subjects.planner.result(row).status in ("crash", "garbage") for row in rows)
    return "the metric refuses ordinary built-in text, as one with references may" if refused else ""


def _in_corpus(subjects: Subjects, artifact: Artifact) -> Trial:
    fields = {"target": subjects.corpus_row_target(artifact), "what": artifact.subject}
    return Trial(
        artifact,
        (),
        None,
        identified(artifact.row(), relation="finite", probes="corpus", role="corpus", **fields),
    )


def _unusual(subjects: Subjects, language: Language, edge: EdgeInput) -> list[Trial]:
    artifact = subjects.built_in(language, edge.what, edge.data)
    row = identified(artifact.row(), relation="finite", probes=edge.probe, what=edge.what)
    trials = [Trial(artifact, (), None, row)]
    for relation, plain in (("finite", edge.extends), ("eq", edge.same_as)):
        if plain is not None:
            control = identified(subjects.built_in(language, edge.what, plain).row())
            what = edge.what if relation == "finite" else f"saving it as {edge.what}"
            trials.append(
                Trial(
                    artifact, (), control, identified(row, relation=relation, control=control.id, what=what)
                )
            )
    return trials


def _excerpts(subjects: Subjects, artifact: Artifact, most: int | None) -> list[Trial]:
    """Each excerpt keeps the file's name, by which a metric may find its reference."""
    planner, language, data = subjects.planner, subjects.language(artifact), subjects.read(artifact)

    def trial(what: str, cut: bytes) -> Trial:
        what = f"{artifact.subject} with {what}"
        piece = artifact._replace(subject=what, reduced=planner.store(cut), size=len(cut))
        return Trial(piece, (), None, identified(piece.row(), relation="finite", what=what))

    def refused(trial: Trial) -> bool:
        planner.need([trial.row])
        return planner.result(trial.row).status in ("crash", "garbage")

    def excused(edge: EdgeInput) -> bool:
        """Output that is scored line by line against references may be refused for any missing line."""
        lines = data.splitlines(True)
        shorter = len(edge.data.splitlines()) < len(lines) and not language.grammar()
        if edge.refusable or (shorter and refused(trial("one line less", b"".join(lines[:-1])))):
            return True
        return artifact in text_files(subjects) and has_fixed_form(Variants(subjects, artifact, "excerpts"))

    cuts = [(edge, trial(edge.what, edge.data)) for edge in language.excerpts(data)[:most]]
    planner.need(each.row for _, each in cuts)
    return [counted_for(each, "excerpts") for edge, each in cuts if not (refused(each) and excused(edge))]


def _past_a_size_limit(subjects: Subjects) -> list[Trial]:
    """A tool may refuse a file of over 1 MB, but not give it the best score. Blank lines cost it little."""
    trials = []
    for small in [] if subjects.are_folders else subjects.specimens()[:1]:
        what = "a file padded to 1.2 MB with blank lines"
        language, data = subjects.language(small), subjects.read(small)
        large = subjects.built_in(language, what, data + (b" " * 199 + b"\n") * 6000)
        control = identified(small.row())
        limit = str(min(10, subjects.planner.settings["metric_timeout"]))
        fields = {"relation": "finite?", "control": control.id, "probes": "large", "limit": limit}
        trials.append(Trial(large, (), control, identified(large.row(), what=what, **fields)))
    return trials


def _spaced_path(artifact: Artifact) -> list[Trial]:
    """The control's name is as long, so that only the space differs."""
    control = identified(artifact.row(), name="a_b_" + artifact.row().name[-200:])
    fields = {"relation": "eq", "control": control.id, "probes": "spaced-path"}
    row = identified(control, name="a b" + control.name[3:], what="putting a space in the name", **fields)
    return [Trial(artifact, (), control, row)]


def _leftovers(subjects: Subjects, measured: list[Trial]) -> list[Trial]:
    """A worker of metric_batch_cmd is meant to stay alive, so only whole processes can show this."""
    fields = {"relation": "tidy", "probes": "leftovers", "role": ""}
    whole = [trial for trial in measured if not trial.control]
    if whole and not subjects.planner.settings["metric_batch_cmd"]:
        return [trial._replace(row=alias(trial.row, **fields)) for trial in whole]
    few = [_in_corpus(subjects, artifact) for artifact in subjects.sample[:3]]
    return [trial._replace(row=identified(trial.row, mode="fresh", **fields)) for trial in few]
