"""Code that looks like something else: a comment marker in a string, and the twin of a usual spelling."""

from __future__ import annotations

from helpers.checks.written_files import Pairs, counted_for
from helpers.languages.constructs import MARKED, Construct
from helpers.search.trials import Trial

MARKERS, TWINS = "comment-markers", "twin-spellings"


def _marked(pairs: Pairs, title: str, rows: list[Construct], letters: str = "") -> Trial:
    """Compare a file with markers, or `letters` in their place, to the same file with dashes."""
    grammar = pairs.grammar
    pieces = [(grammar.placed(row, True, n), grammar.ordinary(n)) for n, row in enumerate(rows)]
    text = grammar.file(*(piece for pair in pieces for piece in pair)).decode()
    dashed = MARKED.sub(lambda marker: "-" * len(marker[1]), text)
    marked = MARKED.sub(lambda marker: (letters or marker[1])[: len(marker[1])], text)
    return pairs.trial(title, dashed.encode(), marked.encode(), what=f"putting {title}")


def markers(pairs: Pairs) -> list[Trial]:
    rows = pairs.grammar.of("marker")
    together = _marked(pairs, "comment markers in strings, and quotes in comments", rows)
    if not pairs.broken_or_refused(together):
        return [counted_for(together, MARKERS)]
    if pairs.depends_on_wording() or pairs.broken(_marked(pairs, "letters", rows, "qzj")):
        return []
    alone = [_marked(pairs, row.what, [row]) for row in rows]
    pairs.measure(alone)
    return [counted_for(trial, MARKERS) for trial in alone]


def twins(pairs: Pairs) -> list[Trial]:
    """Two spellings need not score the same. But if the first moves the score, so must the second."""
    grammar = pairs.grammar

    def function(statements: str, awaiting: str = "") -> bytes:
        return grammar.file(awaiting + grammar.function("second", statements))

    usual = function(grammar.branches(3))

    def trial_of(row: Construct) -> Trial:
        if row.kind == "either":
            without, first, second = (
                function(code, grammar.awaiting) for code in ("", *row.code.split("--\n"))
            )
            what = "writing " + row.what
        else:
            without, first, second = grammar.file(), usual, grammar.file(grammar.spelled(row, "second"))
            what = f"writing a plain function as {row.what}"
        seen = pairs.trial("a twin spelling", without, second)
        if pairs.held(seen):
            # A count of functions may leave out methods. A score that looks inside functions may not.
            lesser = [without, function(grammar.step)] if row.kind == "holder" else [without]
            if all(pairs.broken(pairs.trial("a twin spelling", each, first)) for each in lesser):
                swapped = pairs.trial(row.what, first, second, what=what)
                pairs.measure([swapped])
                return counted_for(swapped, TWINS)
        # The calls share a subject, and so their control; each spelling still counts as an input.
        subject = pairs.artifact(row.what, second).subject
        return counted_for(seen, TWINS, relation="finite?", control="", subject=subject)._replace(
            control=None
        )

    return pairs.planner.each(trial_of, grammar.of("twin", "holder", "either"))
