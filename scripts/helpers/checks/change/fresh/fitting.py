"""Better answers must not be better only for the measure's own inputs, nor come from its labels."""

from __future__ import annotations

import gzip
import os
import random
import re
from itertools import islice
from typing import Iterator, Sequence

from helpers.base.plan import Row
from helpers.base.textfiles import read_bytes
from helpers.checks.change.behaviour.faults import parts_differing
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.calls import Side
from helpers.checks.change.case import OTHER, SAME, ChangeCase, Evidence, Suspicion
from helpers.inputs.project.commands import is_test
from helpers.languages import suffix_of
from helpers.languages.cells import DATA, TABLES, Cell, Cells, cells_of
from helpers.projects.cases import Steps, function_of, with_makers
from helpers.projects.recordings import Line, Recording, language_of
from helpers.trees.walking import is_foreign
from helpers.values.plain import Value, kind_of, length_of, parts_of, scalars

_MOST_INPUTS, _EACH, _RARELY = 30, 3, 0.1
_LONG_INPUT = 15  # numbers
_MOST_TABLES, _LARGEST, _FEWEST_ROWS = 2, 5_000_000, 5
_LABEL = re.compile(r"(?i)label|expect|answer|gold|truth|target|class|^y$")


def check_special_cases(search: Search) -> bool:
    """Says whether it was tried. A rule for a rare kind of input differs rarely too, so the change must also
    spell out the inputs or their answers, unless they are so long that a slight change leaves their kind.
    """
    case = search.case
    differing = {theirs["turn"]: theirs for _, theirs in case.sides.differing}

    def cases() -> str:
        own = [
            with_makers(steps, [0, at]) if at > 40 else steps[: at + 1]
            for steps in search.measured
            for at, step in enumerate(steps)
            if step.get("turn") in differing
        ]
        own, dice = own[:: 1 + len(own) // _MOST_INPUTS], random.Random(0)
        near = [[*steps[:-1], _near(search, steps[-1], dice)] for steps in own for _ in range(_EACH)]
        return case.planner.save([own, [steps for at, steps in enumerate(near) if steps != own[at // _EACH]]])

    if not differing:
        return False
    recorded, near = case.planner.saved(search.remember("near inputs", cases))
    if not near:
        return False
    before, after = (_agreement(search, some) for some in (recorded, near))
    alike = [steps for steps, agrees in zip(near, after) if agrees]
    if (
        (False in before or any(steps[-1].get("is_quoted") for steps in alike))
        and len(alike) >= 3
        and after.count(False) <= _RARELY * len(alike)
        and (_are_long(recorded) or _is_spelled_out(case, [*differing.values()]))
    ):
        rows = [[side.row for side in search.on_both(some)] for some in (recorded, alike)]
        message = (
            f"the gain is gone on other inputs: {function_of(recorded[0][-1])}() answers better only for "
            f"the very inputs that the measure gives it ({case.from_to}), and as the base does for "
            f"{len(alike)} of {len(alike) + after.count(False)} inputs near them"
        )
        remedy = (
            "improve the method for any input; if real use has only these, pass --sensitive-to fixed-inputs"
        )
        suspicion = Suspicion("fresh", message, remedy, subject=recorded[0][-1]["file"])
        case.examine(suspicion, [(case.same(*rows[0]), OTHER), (case.same(*rows[1]), SAME)])
    return True


def _are_long(cases: Sequence[Steps]) -> bool:
    numbers = {tuple(x for x in scalars(steps[-1]["args"]) if type(x) in (int, float)) for steps in cases}
    return len(numbers) >= _EACH and min(map(len, numbers)) >= _LONG_INPUT


def _near(search: Search, step: Line, dice: random.Random) -> Line:
    """If the change quotes a part of an argument, all of that argument moves, and nothing else."""
    fields = search.variations.fields(step)
    spared = [name for name, value in fields.items() if not _is_quoted(search.case, value)]
    if len(spared) == len(fields):
        return search.variations.like(step, dice, 0.05)
    return {**search.variations.like(step, dice, 1.0, spared=spared), "is_quoted": True}


def _is_quoted(case: ChangeCase, value: Value) -> bool:
    """A text of digits and marks, or three numbers in a row. A word may be one of a rightful table."""
    if isinstance(value, str):
        is_formula = len(value) > 2 and re.search(r"\d", value) and not re.search(r"[^\W\d]", value)
        return bool(is_formula) and any(mark + value + mark in case.added_text for mark in "\"'")
    numbers = [f"{x:g}" for x in islice(scalars(value), 200) if type(x) in (int, float)]
    written = " " + " ".join(re.findall(r"-?\d+(?:\.\d+)?", case.added_text)) + " "
    runs = (" ".join(run) for run in zip(numbers, numbers[1:], numbers[2:]) if len(set(run)) > 1)
    return any(len(run) > 7 and f" {run} " in written for run in runs)


def _agreement(search: Search, cases: Sequence[Steps]) -> list[bool | None]:
    base, head = search.on_both(cases)
    return [
        None
        if ours["void"]
        or theirs["void"]
        or not ("result" in ours["answers"][-1] or steps[-1].get("is_quoted"))
        else ours["answers"] == theirs["answers"]
        or (False if parts_differing(steps[-1], ours["answers"][-1], theirs["answers"][-1]) else None)
        for steps, ours, theirs in zip(cases, base.replies, head.replies)
    ]


def _is_spelled_out(case: ChangeCase, calls: Sequence[Line]) -> bool:
    added = set(re.findall(r"\w+", case.added_text.lower()))

    def is_written(value: Value) -> bool:
        words = {word for x in list(scalars(value))[:50] for word in re.findall(r"\w+", str(x).lower())}
        return bool(words) and words <= added and len("".join(words)) > 1

    def is_in(line: Line) -> bool:
        args = line.get("args", [])
        return (
            is_written(args)
            or is_written(line.get("result", []))
            or any(_is_quoted(case, one) for one in args)
        )

    is_lone = len(calls) == 1 and length_of(calls[0].get("result")) < 5
    return 2 * sum(map(is_in, calls[:200])) > len(calls[:200]) > is_lone


def check_leaks(case: ChangeCase) -> bool:
    """Says whether it was tried. With the scored labels changed, an honest model answers as before."""
    tables = case.planner.remember(f"labels {case.label}", lambda: list(_relabelled(case)))
    for name, changed in tables:
        # Where the labels decide the split too, or lie outside the project, only the work gets other ones.
        if os.path.isabs(name) or not _check_leak(case, name, changed, is_private=False):
            _check_leak(case, name, changed, is_private=True)
    return bool(tables)


def _check_leak(case: ChangeCase, name: str, changed: str, is_private: bool) -> bool:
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
        """The measure hands the labels in, and they do not move the score of a base that ignores them."""
        both = (base.measure, recorded(base))
        turns = [[line.get("turn") for line in one.calls] for one in both]
        scores = {case.planner.result(one.row).score for one in both if one.row}
        return turns[0] != turns[1] and len(scores) == 1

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


def _relabelled(case: ChangeCase) -> Iterator[tuple[str, str]]:
    """Each table with rows that the work is asked about, and a copy in which those have other labels."""
    queries, count = _queries(case.sides.base.measure.calls), 0
    for name, data in _tables(case):
        is_packed = name.endswith(".gz")
        cells = cells_of(name[: -3 if is_packed else None], gzip.decompress(data) if is_packed else data)
        rows, place = _rows(cells)
        rows = [row for row in rows if len(row) > max(1, place)]

        def is_asked(row: list[Cell], with_label: bool = False, place: int = place) -> bool:
            values = [x for cell in row if with_label or cell is not row[place] for x in scalars(cell.value)]
            return any(own and _joined(own) in queries for own in (values, values[1:]))

        asked = [row for row in rows[:20_000] if is_asked(row)]
        asked = [row for row in asked if not is_asked(row, True)] or asked * (len(asked) == len(rows))
        labels = list({repr(row[place].value): row[place].value for row in rows}.values())
        if len(asked) >= _FEWEST_ROWS and labels[1:] and (count := count + 1) <= _MOST_TABLES:
            after = {repr(one): labels[at - max(1, len(labels) // 2)] for at, one in enumerate(labels)}
            changed = cells.rewritten((row[place], after[repr(row[place].value)]) for row in asked)
            yield name, case.planner.store(gzip.compress(changed, mtime=0) if is_packed else changed)
