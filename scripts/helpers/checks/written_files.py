"""Trials on pairs of files that are written from a language's grammar, and not edited from the corpus."""

from __future__ import annotations

from typing import Callable, Iterable

from helpers.inputs.corpus.artifacts import Artifact
from helpers.languages import for_suffix
from helpers.languages.constructs import Grammar
from helpers.languages.interface import Language
from helpers.search.planner import Planner, alias, identified
from helpers.search.probe_table import ProbeTable
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial, rows_of

_NAMED = 6  # misread constructs that one finding names


class Pairs:
    def __init__(self, subjects: Subjects, language: Language, grammar: Grammar) -> None:
        self.subjects, self.planner = subjects, subjects.planner
        self.language, self.grammar = language, grammar

    def artifact(self, title: str, file: bytes) -> Artifact:
        return self.subjects.built_in(self.language, title, self.language.holding(file))

    def trial(
        self, title: str, control: bytes, variant: bytes, relation: str = "eq?", what: str = ""
    ) -> Trial:
        """The trial belongs to no probe until it is passed to `counted_for`."""
        plain, unusual = self.artifact(title, control), self.artifact(title, variant)
        base = identified(plain.row())
        return Trial(
            plain, (), base, identified(unusual.row(), relation=relation, control=base.id, what=what)
        )

    def measure(self, trials: Iterable[Trial]) -> None:
        self.planner.need(rows_of(trials))

    def broken(self, trial: Trial) -> bool:
        self.measure([trial])
        return self.planner.broken(trial.row)

    def held(self, trial: Trial) -> bool:
        self.measure([trial])
        return self.planner.outcome(trial.row).outcome == "held"

    def depends_on_wording(self) -> bool:
        """Whether the score depends on what strings say, as a compressed size does."""
        grammar, (plain,) = self.grammar, self.grammar.of("plain")
        pieces = [grammar.placed(plain, True, number) for number in range(30)]
        # No word comes twice in either file, or a count of distinct literals would move.
        alike, varied = (
            [piece.replace("many", f"{number * factor:016x}"[-16:]) for number, piece in enumerate(pieces)]
            for factor in (1, 0x9E3779B97F4A7C15)
        )
        return self.broken(self.trial("other words", grammar.file(*alike), grammar.file(*varied)))

    def broken_or_refused(self, trial: Trial) -> bool:
        """In either case, a file of many constructs says nothing about any one of them."""
        self.measure([trial])
        return self.planner.outcome(trial.row).outcome in ("broken", "moot")


def counted_for(trial: Trial, probe: str, **fields: str) -> Trial:
    return trial._replace(row=alias(trial.row, probes=probe, **fields))


def side_by_side(planner: Planner, searches: Iterable[Callable[[], list[Trial]]]) -> list[Trial]:
    """Run the searches in shared rounds, and measure every trial that they return."""
    trials = [trial for group in planner.each(lambda search: search(), searches) for trial in group]
    planner.need(rows_of(trials))
    return trials


def grammars(subjects: Subjects) -> list[Pairs]:
    known = [(language, for_suffix(language.suffix).grammar()) for language in subjects.languages()]
    return [Pairs(subjects, language, grammar) for language, grammar in known if grammar]


def add_written(table: ProbeTable, subjects: Subjects, trials: list[Trial], probe: str, held: str) -> None:
    """The example shows one construct. A tool that misreads one often misreads others, so all are named."""
    failed = [trial for trial in trials if trial.row.probes == probe and subjects.planner.broken(trial.row)]
    titles = list(dict.fromkeys(trial.row.subject.rpartition(" (built in")[0] for trial in failed))
    more = f"; and {len(titles) - _NAMED} more" if titles[_NAMED:] else ""
    advice = f"; it misreads {'; '.join(titles[:_NAMED])}{more}" if titles[1:] else ""
    if grammars(subjects):
        table.add(probe, skip=subjects.why_no_edits, noun="input", held=held, advice=advice)
        if all(result.status != "unreached" for result in subjects.planner.measured.values()):
            table.add(probe, untried="cannot tell: ordinary code in the same place moves the score too")
