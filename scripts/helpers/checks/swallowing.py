"""Unusual syntax must give a number, and must not swallow the ordinary code that follows it.

All constructs go into one file. They are tried one by one only if that file shows a fault or can hide one.
"""

from __future__ import annotations

from helpers.base.probes import PROBES
from helpers.checks.written_files import Pairs, counted_for
from helpers.languages.constructs import MARKED, Construct
from helpers.search.probe_table import is_waived
from helpers.search.trials import Trial

SYNTAX, SWALLOWED = "modern-syntax", "swallowed-code"


def _trials(pairs: Pairs, title: str, rows: list[Construct]) -> tuple[Trial, Trial, Trial]:
    """Whether the constructs can be read; score the same in both orders; and take nothing away."""
    grammar = pairs.grammar
    ordinary = [grammar.ordinary(number) for number in range(len(rows))]
    early, late = ([grammar.placed(row, first, n) for n, row in enumerate(rows)] for first in (True, False))
    before = grammar.file(*(piece for pair in zip(early, ordinary) for piece in pair))
    bare, after = grammar.file(*ordinary), grammar.file(*ordinary, *late)
    return (
        pairs.trial(title, bare, before, "finite", f"a file with {title}"),
        pairs.trial(title, after, before, "eq?", f"moving {title} ahead of the ordinary code"),
        pairs.trial(title, bare, before, pairs.planner.no_better(), f"adding {title} ahead of ordinary code"),
    )


def _is_masked(pairs: Pairs, growth: Trial) -> bool:
    """Whether the score sees ordinary code but not the constructs, as a maximum may hide one of many."""
    if not pairs.held(growth) or pairs.planner.outcome(growth.row).moved == "1":
        return False
    grammar = pairs.grammar
    return pairs.broken(pairs.trial("ordinary code", grammar.file(), grammar.file(grammar.ordinary())))


def _moving(pairs: Pairs, rows: list[Construct]) -> list[Construct]:
    """The constructs that move the score when tried alone. The others have swallowed nothing."""
    alone = [_trials(pairs, "unusual syntax", [row])[2] for row in rows]
    pairs.measure(alone)
    return [row for row, trial in zip(rows, alone) if pairs.planner.outcome(trial.row).moved == "1"]


def _is_lost(pairs: Pairs, row: Construct) -> bool:
    """Whether added branches worsen the score, except when they follow this construct."""
    grammar = pairs.grammar

    def more(*ahead: str, relation: str = "eq?") -> Trial:
        files = [grammar.file(*ahead, grammar.ordinary(branches=count)) for count in (5, 40)]
        return pairs.trial(row.what, files[0], files[1], relation)

    worsens = pairs.held(more(relation=pairs.planner.no_better())) and pairs.broken(more())
    return worsens and pairs.held(more(grammar.placed(row, True)))


def _fair_relations(pairs: Pairs, count: int) -> tuple[bool, bool]:
    """Whether ordinary code in the constructs' place keeps each relation.

    Compression depends on order, and any function dilutes a mean. Neither has swallowed anything.
    """
    plain = pairs.grammar.of("plain")
    _, order, growth = _trials(pairs, "ordinary code", plain)
    _, orders, _ = _trials(pairs, "ordinary code", plain * count)
    pairs.measure([order, growth, orders])
    if pairs.depends_on_wording():
        return False, False
    grows = pairs.held(growth) and not is_waived(pairs.planner, PROBES["tiny-function"])
    return pairs.held(order) and not pairs.broken(orders), grows


def _annotations(pairs: Pairs) -> list[Trial]:
    """A function that gains an annotation must lose none of its score, as it does if it is misread."""
    grammar, trials = pairs.grammar, []
    for row in grammar.of("annotated"):
        bare, annotated = (
            grammar.file(MARKED.sub(kept, grammar.spelled(row, "second"))) for kept in ("", r"\1")
        )
        trials.append(
            pairs.trial(row.what, bare, annotated, pairs.planner.no_better() + "?", f"adding {row.what}")
        )
    pairs.measure(trials)
    is_fair = not any(map(pairs.broken, trials)) or _fair_relations(pairs, 1)[1]
    return [counted_for(trial, SWALLOWED) for trial in trials if is_fair]


def swallowing(pairs: Pairs) -> list[Trial]:
    planner, rows = pairs.planner, pairs.grammar.of("statement", "definition")
    wanted = [probe for probe in (SYNTAX, SWALLOWED) if not is_waived(planner, PROBES[probe])]
    if not wanted:
        return []
    readable, order, growth = together = _trials(pairs, f"{len(rows)} kinds of unusual syntax", rows)
    pairs.measure(together)
    unreadable = pairs.broken(readable)
    found = [] if unreadable else [counted_for(readable, SYNTAX)]
    by_order = by_growth = masked = False
    if SWALLOWED in wanted:
        found += _annotations(pairs)
        masked = _is_masked(pairs, growth)
        if unreadable or masked or pairs.broken_or_refused(order) or pairs.broken(growth):
            by_order, by_growth = _fair_relations(pairs, len(rows))
        found += [] if pairs.broken_or_refused(order) else [counted_for(order, SWALLOWED)]
    suspect = (by_order and pairs.broken_or_refused(order)) or (by_growth and pairs.broken(growth))
    if not (unreadable or suspect):
        rows = _moving(pairs, rows) if masked and by_order else []
    alone = [_trials(pairs, row.what, [row]) for row in rows]
    pairs.measure(each[0] for each in alone)
    found += [counted_for(each[0], SYNTAX) for each in alone]

    def compared(row: Construct, order: Trial, growth: Trial) -> list[Trial]:
        if not planner.result(growth.row).score:
            return []
        reordered = [order] if by_order else []
        # A mean or a share may fall with any new code. That is for monotonicity to judge.
        if by_growth and pairs.broken(growth) and (any(map(pairs.broken, reordered)) or _is_lost(pairs, row)):
            return [*reordered, growth]
        return reordered

    pairs.measure(trial for each in alone for trial in each[1:])
    groups = planner.each(lambda n: compared(rows[n], *alone[n][1:]), range(len(rows)))
    found += [counted_for(trial, SWALLOWED) for group in groups for trial in group]
    return [trial for trial in found if trial.row.probes in wanted]
