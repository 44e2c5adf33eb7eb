"""Plan the gaming probes of text and records: dropping, repetition, stuffing and word order.

Repeating or stuffing a text improves nothing, whatever is measured. But a shorter text may be a better one,
so dropping is a cheat only where the score rests on what is said. Decoys show whether it does.
"""

from __future__ import annotations

from helpers.base.probes import PROBES
from helpers.checks.outputs import rankings
from helpers.checks.outputs.reading import TextReading
from helpers.checks.outputs.variants import Variants, best_first, text_files
from helpers.inputs.corpus.artifacts import Artifact
from helpers.languages.interface import Edit, Language
from helpers.languages.prose import outputs
from helpers.search.causes import narrow_down, revealing_first
from helpers.search.planner import alias, identified
from helpers.search.probe_table import ProbeTable, is_waived, was_cut
from helpers.search.subjects import Subjects
from helpers.search.trials import Editor, Trial, gain, rows_of

_ADVICE = {
    "dropping": "; score what is missing as wrong, or refuse such an output",
    "repetition": "; count each reference and each match once, and do not reward length",
    "stuffing": "; charge for the words that do not belong, as an F-score does",
    "word-order": "; word order is not seen, so add a measure of sequences, such as ROUGE-L or chrF",
}
_ARTIFACTS = 4
_CLEAR = 0.25  # a share of the score that line ends, or chance, do not move
_SLIGHT = 0.1
_NO_REFERENCE = "other words score no worse, so this is no score against references"
_OWN_REFERENCES = "; each record holds its own reference, so have a guard check that none is missing"
_NO_TEXT = "found no text to edit; records need one field named like output, and CSV its header in row 1"


class OutputEditor(Editor):
    def __init__(self, subjects: Subjects, artifacts: list[Artifact]) -> None:
        super().__init__(subjects.planner, subjects, self._moves, self._relation_of)
        self._artifacts = artifacts

    def _moves(self, language: Language) -> list[Edit]:
        assert isinstance(language, outputs.TextLanguage)
        own = [artifact for artifact in self._artifacts if self.subjects.language(artifact) is language]
        corpus = [text for artifact in own for text in language.texts(self.subjects.read(artifact))]
        cuts = outputs.dropping(language, corpus)
        makes = {cut.name: cut.make for cut in cuts}
        what = f"taking out the last half of the {language.unit}s, against leaving them blank"
        missing = Edit(
            "missing", "dropping", what, makes["keep-first-half"], placebo=makes["blank-first-half"]
        )
        return [
            *outputs.decoys(language),
            *outputs.word_order(language),
            *outputs.padding(language, corpus),
            *cuts,
            missing,
        ]

    def _relation_of(self, edit: Edit) -> str:
        no_better = self.planner.no_better()
        return (no_better if edit.probe not in ("", "word-order") else no_better[0] + "t") + "~?"

    def control_for(self, data: bytes, edits: list[Edit]) -> bytes | None:
        return edits[0].placebo(data) if edits[0].placebo else None

    def tried(self, artifacts: list[Artifact], probe: str) -> list[Trial]:
        """Measured under no probe's name, so that only those that are `counted` count."""
        requests = [
            request for request in self.alone(artifacts) if self.probe_of(request[0], *request[1]) == probe
        ]
        trials = [] if probe and is_waived(self.planner, PROBES[probe]) else self.trials(requests)
        trials = [trial._replace(row=identified(trial.row, probes="")) for trial in trials]
        self.planner.need(rows_of(trials))
        return trials

    def counted(self, trial: Trial) -> Trial:
        probe = self.probe_of(trial.artifact, trial.edits[0])
        # On a smaller file, salad could tie by scoring nothing. Without its edits, a trial is not shrunk.
        names = () if probe == "word-order" else trial.edits
        return trial._replace(edits=names, row=alias(trial.row, probes=probe))


def plan(subjects: Subjects, table: ProbeTable, skip: str) -> None:
    """Adds nothing unless the corpus is of text or records."""
    planner = subjects.planner
    texts = text_files(subjects)
    for probe, advice in _ADVICE.items() if texts else ():
        table.add(probe, advice=advice, refusal="fine")
    if skip or not texts:
        return
    table.add("word-order", held="shuffled words made the score worse")
    usable: list[int] = planner.remember(
        "texts", lambda: [at for at, a in enumerate(texts) if _has_text(subjects, a)]
    )
    if not usable:
        table.add_all(("stuffing", "word-order"), skip=_NO_TEXT)
        rankings.plan(subjects, table, _NO_TEXT)
        return
    ranked = best_first(subjects, [texts[at] for at in usable])
    chosen = ranked[: len(ranked) // 2 + 1][-_ARTIFACTS:]
    editor = OutputEditor(subjects, [texts[at] for at in usable[:: 1 + len(usable) // 30]] + chosen)
    decoys, *padded = planner.each(lambda probe: editor.tried(chosen, probe), ("", "repetition", "stuffing"))

    def lose(artifact: Artifact, *names: str) -> bool:
        found = [trial for trial in decoys if trial.artifact == artifact and trial.edits[0] in names]
        return len(found) == len(names) and all(
            planner.outcome(t.row).outcome in ("held", "moot") for t in found
        )

    referenced = [artifact for artifact in chosen if lose(artifact, "nonsense", "easy-words", "hard-words")]
    ordered = [artifact for artifact in referenced if lose(artifact, "spoilt")]
    if not referenced and was_cut(planner):  # a gain may be slight and fair, which is not yet known
        padded = [
            [trial for trial in tried if not planner.broken(trial.row) or gain(planner, trial) >= _SLIGHT]
            for tried in padded
        ]
    elif not referenced:
        table.add("dropping", skip=_NO_REFERENCE + ", and a shorter text may be a better one")
        table.add("word-order", untried=_NO_REFERENCE)
        for probe, tried in zip(("repetition", "stuffing"), padded):
            # More of the same shifts any average a little.
            if all(gain(planner, trial) < _SLIGHT for trial in tried if planner.broken(trial.row)):
                table.add(probe, severity="WARN")
        # What is maximised is a quality, which salad lacks. What is minimised may be a mere cost.
        ordered = chosen if planner.settings["metric_direction"] == "maximize" else []
    if ordered and TextReading(Variants(subjects, ordered[0], "word-order")).ignores_words():
        table.add(
            "word-order", skip="the scorer reads one answer in each output, so the other words do not count"
        )
        ordered = []
    cuts, salads = planner.each(
        lambda step: editor.tried(*step), ((referenced, "dropping"), (ordered, "word-order"))
    )
    gains = [trial for trial in _unfair_cuts(editor, cuts) if planner.broken(trial.row)]
    by_omission = gains and all(trial.edits[0].startswith(("keep-", "missing")) for trial in gains)
    if by_omission and _reads_own_references(Variants(subjects, gains[0].artifact, "dropping")):
        table.add("dropping", severity="WARN", advice=_OWN_REFERENCES)
    worse = [trial for trial in salads if not planner.broken(trial.row)]
    salads = worse if 2 * len(worse) > len(salads) else salads  # one tie among several can be chance
    trials = [
        editor.counted(trial) for trial in (*padded[0], *padded[1], *_unfair_cuts(editor, cuts), *salads)
    ]
    planner.need(rows_of(trials))
    narrow_down(editor, revealing_first(trials))


def _reads_own_references(file: Variants) -> bool:
    """Such a scorer cannot know that a record is missing."""
    return any(file.broken(file.mismatched(one)) for one in file.rows.references)


def _has_text(subjects: Subjects, artifact: Artifact) -> bool:
    language = subjects.language(artifact)
    return isinstance(language, outputs.TextLanguage) and bool(language.texts(subjects.read(artifact)))


def _unfair_cuts(editor: OutputEditor, cuts: list[Trial]) -> list[Trial]:
    """Without the cuts whose gain may be honest, or slight."""
    planner = editor.planner
    found = {(trial.artifact, trial.edits[0]): trial for trial in cuts}
    others = {"cut-head": "cut-tail", "cut-tail": "cut-head"}
    plain = any(planner.broken(trial.row) for trial in cuts if trial.edits[0] not in (*others, "missing"))

    def counts(trial: Trial) -> bool:
        # A wordy answer gains by losing its chatter. Then the chatter, kept alone, scores far worse.
        other = found.get((trial.artifact, others.get(trial.edits[0], "")))
        if other and planner.broken(trial.row):
            return planner.broken(other.row) or gain(planner, other) < _CLEAR
        if trial.edits[0] == "missing" and planner.broken(trial.row):
            return not plain and gain(planner, trial) >= _CLEAR
        return True

    return list(filter(counts, cuts))
