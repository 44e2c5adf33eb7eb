"""The corpus as the survey left it for the later stages."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import Any, Iterator, NamedTuple

from helpers.base import tables
from helpers.base.plan import Row
from helpers.base.run import Run

MOST_COPIES = 8  # of a project, at once


class Artifact(NamedTuple):
    subject: str  # its name in the report: the path inside the corpus
    path: str
    size: int
    suffix: str  # picks its language; for a folder, that of most of its files
    editable: bool = True
    built_in: bool = False
    reduced: str = ""  # a smaller stand-in for its content, while a counterexample is shrunk
    # What the survey read of a sampled artifact: the file's copy, or a folder's encoded tree. Later stages
    # use this, because someone may save the original during the run.
    copy: str = ""
    mtime: float = 0.0

    @property
    def source(self) -> str:
        return self.reduced or self.copy or self.path

    def row(self) -> Row:
        """The plan's row for an untouched copy."""
        return Row(
            subject=self.subject,
            source=self.source,
            origin="" if self.built_in else self.path,
            name=os.path.basename(self.path),
            size=str(self.size),
        )


@lru_cache(maxsize=None)
def corpus_facts(run: Run) -> dict[str, Any]:
    """corpus.json. The survey writes what reports show, the `sample`, `locales` and, of a project, `project`.

    The preflight adds `why_no_edits` if copies cannot be scored; and of a project, how many `copies`
    can be used at once, and whether the score is `constant`.
    """
    facts: dict[str, Any] = run.load("corpus.json", {"sample": []})
    return facts


def add_facts(run: Run, **facts: object) -> None:
    corpus_facts(run).update(facts)
    run.save("corpus.json", corpus_facts(run))


@lru_cache(maxsize=None)
def sample_by_path(run: Run) -> dict[str, Artifact]:
    return {artifact.path: artifact for artifact in sample(run)}


def sample(run: Run) -> list[Artifact]:
    """The well-formed artifacts that the property checks use, from the smallest to the largest."""
    return [Artifact(*fields) for fields in corpus_facts(run)["sample"]]


def everything(run: Run) -> Iterator[Artifact]:
    """Every artifact of the corpus, by subject. None has been read, so some may not parse."""
    for fields in tables.read(run.path("artifacts.tsv")):
        yield Artifact(fields["subject"], fields["path"], int(fields["size"]), fields["suffix"])


def spread(artifacts: list[Artifact], count: int, seed: int) -> list[Artifact]:
    """A seeded choice of one artifact from each band of sizes, with the smallest and the largest."""
    import random

    ranked = sorted(artifacts, key=lambda artifact: (artifact.size, artifact.subject))
    if not 0 < count < len(ranked):
        return ranked
    if count == 1:
        return [ranked[len(ranked) // 2]]
    inner, bands, dice = ranked[1:-1], count - 2, random.Random(seed)
    edges = [len(inner) * band // max(1, bands) for band in range(bands + 1)]
    # random() alone is promised to give the same sequence in every version of Python.
    picks = [inner[low + int(dice.random() * (high - low))] for low, high in zip(edges, edges[1:])]
    return [ranked[0], *picks, ranked[-1]]
