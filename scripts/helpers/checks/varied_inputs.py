"""Inputs for the determinism check beyond the corpus. A score can be steady there, and random elsewhere.

Chance comes in where a metric must choose among equals, or finds no answer and guesses. So these inputs
have many ties, or are cut or spoilt.
"""

from __future__ import annotations

import random
from itertools import islice
from typing import Iterator

from helpers.checks.outputs.variants import Variants, text_files
from helpers.inputs.corpus.artifacts import Artifact
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial
from helpers.values.answers import PLACES, nonsense, rival
from helpers.values.vary import vary

_CUTS = 2
_LARGEST_BYTES = 1_000_000  # varying a larger file would take the time that the plain repeats need
_SLIPS = 3  # in each text


def varied_inputs(subjects: Subjects) -> list[tuple[str, Artifact]]:
    """Each input comes with a noun phrase for it. The first is the likeliest to score at random."""
    if subjects.are_folders or subjects.why_no_edits or not subjects.editable:
        return []
    artifact = next(one for one in subjects.focus() if not one.built_in)
    if artifact.size > _LARGEST_BYTES:
        return []
    language, planner = subjects.language(artifact), subjects.planner
    found = []
    if artifact in text_files(subjects):
        found += [
            (trial.row.what, artifact._replace(reduced=trial.row.source, size=int(trial.row.size)))
            for trial in _of_outputs(Variants(subjects, artifact, ""))
            if trial
        ]
    if grammar := language.grammar():
        what = "a loop whose variables all depend on each other"
        found.append((what, subjects.built_in(language, what, grammar.tangled.encode())))

    def cuts() -> list[tuple[str, int]]:
        smaller = islice(language.reductions(subjects.read(artifact)), _CUTS)
        return [(planner.store(data), len(data)) for data in smaller]

    made = planner.remember("cuts", cuts)
    return found + [("a part of it", artifact._replace(reduced=path, size=size)) for path, size in made]


def _of_outputs(file: Variants) -> Iterator[Trial | None]:
    texts, rows = file.texts, file.rows

    def undecided(at: int) -> str:
        answer = PLACES["the likeliest answer"](texts[at])
        return f"{texts[at]} {answer.giving(rival(answer.value))}" if answer else texts[at]

    def with_slips(at: int) -> str:
        text, dice = texts[at], random.Random(at)
        for _ in range(_SLIPS):
            varied = vary(text, dice)
            text = varied if varied.isprintable() and varied.strip() else text
        return text

    if rows.score:
        tied = rows.with_numbers([max(rows.numbers())] * len(rows.records))
        yield file.of_records("a copy whose numbers are all tied", lambda: tied.records)
    yield file.of_texts("a copy with two answers in each output", undecided)
    yield file.of_texts("a copy with nonsense for every word", lambda at: nonsense(texts[at]))
    yield file.of_texts("a copy with a few slips in each output", with_slips)
