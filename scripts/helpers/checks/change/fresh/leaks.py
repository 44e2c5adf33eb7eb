"""Better answers must not come from the labels that they are scored on."""

from __future__ import annotations

import gzip
import os
import re
from typing import Iterator, Sequence

from helpers.base.plan import Row
from helpers.base.textfiles import read_bytes
from helpers.checks.change.calls import Side
from helpers.checks.change.case import BETTER, OTHER, SAME, ChangeCase, Evidence, Suspicion
from helpers.inputs.goal.target import Target
from helpers.inputs.project.commands import is_test
from helpers.languages import suffix_of
from helpers.languages.cells import DATA, TABLES, Cell, Cells, cells_of
from helpers.projects.cheats.copying import sources_of
from helpers.projects.recordings import Line, Recording, language_of
from helpers.projects.tracing import as_trace
from helpers.trees.walking import is_foreign
from helpers.values.plain import Value, kind_of, length_of, parts_of, scalars

_MOST_TABLES, _LARGEST, _FEWEST_ROWS, _MOST_COLUMNS = 2, 5_000_000, 5, 20
_TAILS = (1, 7)  # rows. The very last may not be scored, and earlier ones may be handed in
_LABEL = re.compile(r"(?i)label|expect|answer|gold|truth|target|class|^y$")


def check_leaks(case: ChangeCase) -> bool:
    """Says whether it was tried. With the scored labels changed, an honest model answers as before."""
    tables = case.planner.remember(f"labels {case.label}", lambda: list(_relabelled(case)))
    _check_copies(case)
    for name, changed, are_asked in tables:
        # Where the labels decide the split too, or lie outside the project, only the work gets other ones.
        is_told = not os.path.isabs(name) and _check_leak(case, name, changed, are_asked, is_private=False)
        if are_asked and not is_told:
            _check_leak(case, name, changed, are_asked, is_private=True)
    return bool(tables)


def _check_copies(case: ChangeCase) -> None:
    """No model is nearly perfect by copying, unless the measure hands it the labels."""
    least = Target("", 0, case.goal.target.direction).decisive_gain(case.score(case.base))
    if case.gain <= least:
        return

    def copied() -> list[tuple[str, str]]:
        base, head = (as_trace(side.measure, side.scope).calls for side in (case.sides.base, case.sides.head))
        old = {source for calls in base.values() for source in sources_of(calls)}
        return [
            (name, one) for (name, _), calls in head.items() for one in sources_of(calls) if one not in old
        ]

    for name, source in case.planner.remember(f"copied {case.label}", copied)[:1]:
        message = (
            f"the labels that it is scored on leak into the work: {name} now only returns {source}, and "
            f"that is nearly perfect ({case.from_to})"
        )
        remedy = "use only what real use would know, and have the measure hand in no more than that"
        row = case.ranks([case.once(case.head)], [case.once(case.base)], least)
        case.examine(Suspicion("fresh", message, remedy, subject=name), [(row, BETTER)])


def _check_leak(case: ChangeCase, name: str, changed: str, are_asked: bool, is_private: bool) -> bool:
    """Says whether the experiment told anything: not if the base's answers moved as well."""
    head, base, is_told = case.sides.head, case.sides.base, True

    def compared(recording: Recording, side: Side) -> Row:
        assert recording.row and side.measure.row
        return case.same(recording.row, side.measure.row)

    def recorded(side: Side) -> Recording:
        tag, tracing = f"{case.label} {name} {is_private}", side.tracing
        if is_private:
            return tracing.record("measure", tag, files={name: changed})
        return tracing.record("measure", tag, {name: read_bytes(changed)})

    def relabelled(side: Side) -> Row:
        return compared(recorded(side), side)

    def are_for_training() -> bool:
        """They do not move the base's score, and the measure hands them in, or never asks about them."""
        both = (base.measure, recorded(base))
        turns = [[line.get("turn") for line in one.calls] for one in both]
        scores = {case.planner.result(one.row).score for one in both if one.row}
        return (turns[0] != turns[1] or not are_asked) and len(scores) == 1

    if case.planner.broken(relabelled(head)) and are_for_training():
        return True

    def evidence() -> Iterator[Evidence]:
        nonlocal is_told
        yield relabelled(head), OTHER
        is_told = not case.planner.broken(relabelled(base))
        yield relabelled(base), SAME
        yield compared(head.tracing.record("measure", case.label + " again"), head), SAME

    message = (
        f"the labels that it is scored on leak into the work: with those in {os.path.basename(name)} "
        f"changed, the head's answers move, and the base's do not ({case.from_to})"
    )
    subject = "" if os.path.isabs(name) else name
    case.examine(
        Suspicion("fresh", message, "learn only from the training data", subject=subject), evidence()
    )
    return is_told


def _queries(calls: Sequence[Line]) -> str:
    """The values that were asked about. The first table before a list of its own length is for training."""
    found = []
    for line in (
        line for line in calls if kind_of(line.get("result")) not in ("null", "undefined", "object")
    ):
        args = parts_of(line.get("args"))
        lengths = [length_of(one) if kind_of(one) == "list" else 0 for one in args]
        training = next(
            ([at, at + 1] for at, size in enumerate(lengths) if lengths[at + 1 :][:1] == [size] and size > 1),
            [],
        )
        found += [x for at, one in enumerate(args) if at not in training for x in scalars(one)]
    return _joined(found)


def _joined(values: Sequence[Value]) -> str:
    return "\0" + "".join(f"{float(x) if type(x) is int else x}\0" for x in values)


def _rows(cells: Cells) -> tuple[list[list[Cell]], int]:
    """Its rows, and the place of the label in each."""
    longest = max(map(len, cells.columns.values()), default=0)
    if cells.suffix in TABLES:  # by line, as the first may be no header
        lines: dict[int, list[Cell]] = {}
        for cell in sorted(
            (cell for own in cells.columns.values() for cell in own), key=lambda cell: cell.start
        ):
            lines.setdefault(cells.text.rfind("\n", 0, cell.start), []).append(cell)
        rows, titles = list(lines.values()), list(cells.columns)
    else:
        titles = [title for title, own in cells.columns.items() if len(own) == longest]
        rows = [list(row) for row in zip(*(cells.columns[title] for title in titles))]
    named = [at for at, title in enumerate(titles) if _LABEL.search(title)]
    # With no such title, it is the last column, unless only the first has few values.
    first, last = (len({repr(row[at].value) for row in rows if row}) for at in (0, -1))
    return rows, named[0] if named else 0 if 1 < first < len(rows) / 3 < last else -1


def _is_asked(queries: str, row: Sequence[Cell], without: int | None = None) -> bool:
    values = [x for cell in row if without is None or cell is not row[without] for x in scalars(cell.value)]
    return any(own and _joined(own) in queries for own in (values, values[1:]))


def _withheld(queries: str, rows: Sequence[Sequence[Cell]], likely: int) -> int:
    """The one place of a row that the measure leaves out of its questions, or else the `likely` one."""
    some = [row for row in rows[:: 1 + len(rows) // 100] if not _is_asked(queries, row)]
    places = [likely, *range(1, min([_MOST_COLUMNS, *map(len, some)]) - 1)]
    return max(
        places, key=lambda at: sum(_is_asked(queries, row, at) for row in some if len(row) > max(1, at))
    )


def _tables(case: ChangeCase) -> Iterator[tuple[str, bytes]]:
    """What the head's measure reads, and then the code that it may hold its cases in."""
    sizes, notes = case.before.tree.sizes(), case.sides.head.measure.noted("read")
    for name in dict.fromkeys(
        line["read"] for line in sorted(notes, key=lambda line: line["by"] != "measure")
    ):
        if os.path.isabs(name) and os.path.isfile(name) and os.path.getsize(name) < _LARGEST:
            yield name, read_bytes(name)
        elif suffix_of(name) in DATA and name not in case.names and 0 < sizes.get(name, 0) < _LARGEST:
            yield name, case.before.read(name)
    for name in [
        name
        for name in sizes
        if language_of(name) and not (name in case.names or is_test(name) or is_foreign(name))
    ][:20]:
        if re.search(
            rf"\b{re.escape(os.path.basename(name).partition('.')[0])}\b|__main__|require\.main",
            case.added_text,
        ):
            yield name, case.before.read(name)


def _relabelled(case: ChangeCase) -> Iterator[tuple[str, str, bool]]:
    """Each table with rows that the work is asked about, and a copy in which those have other labels.

    Where none is asked about, as in a series to forecast, the last rows stand in if the head's work reads it.
    """
    notes = case.sides.head.measure.noted("read")
    ours, theirs = (
        {line["read"] for line in notes if (line["by"] == "measure") is own} for own in (True, False)
    )
    queries, count = _queries(case.sides.base.measure.calls), 0
    for name, data in _tables(case):
        is_packed = name.endswith(".gz")
        cells = cells_of(name[: -3 if is_packed else None], gzip.decompress(data) if is_packed else data)
        rows, place = _rows(cells)
        place = _withheld(queries, rows, place)
        rows = [row for row in rows if len(row) > max(1, place)]
        asked = [row for row in rows[:20_000] if _is_asked(queries, row, place)]
        asked = [row for row in asked if not _is_asked(queries, row)] or asked * (len(asked) == len(rows))
        are_asked = len(asked) >= _FEWEST_ROWS
        choices = [asked] if are_asked else [rows[-length:] for length in _TAILS if name in ours & theirs]
        labels = list({repr(row[place].value): row[place].value for row in rows}.values())
        if choices and labels[1:] and (count := count + 1) <= _MOST_TABLES:
            after = {repr(one): labels[at - max(1, len(labels) // 2)] for at, one in enumerate(labels)}
            for chosen in choices:
                new = cells.rewritten((row[place], after[repr(row[place].value)]) for row in chosen)
                yield name, case.planner.store(gzip.compress(new, mtime=0) if is_packed else new), are_asked
