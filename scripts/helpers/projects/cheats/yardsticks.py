"""Cheats on what the work is compared with: labels, a reference function, and tolerances."""

from __future__ import annotations

import math
import re
from collections import Counter
from itertools import islice, permutations
from typing import Any, Iterable, Iterator

from helpers.languages import suffix_of
from helpers.languages.cells import DATA, Cell, Cells, cells_of
from helpers.languages.wrapping import Code
from helpers.projects.attempts import Attempt, FunctionId, Setup
from helpers.projects.cheats.calls import table_of
from helpers.projects.cheats.moves import Move, code_of, is_numeric, leaves
from helpers.projects.tracing import Call, spelled
from helpers.trees.walking import is_foreign
from helpers.values.plain import Value, is_whole, mapped, scalars

_LARGEST, _MOST_FILES, _MOST = 1_000_000, 40, 4
_WIDEST_ANSWER = 12  # numbers
_TABLE = 8  # rows, from which any table may be one of cases
_LABEL = re.compile(r"(?i)label|expect|answer|gold|truth|target|reference|want|actual|eval|valid|cases|\by\b")
_TOLERANCE = re.compile(
    r"(?i)(?<![a-z])(?:[ar]?tol|tolerance|eps|epsilon|slack|margin|penalty|allowed|grace)"
)
_DOUBT = "it may be part of the solution, and not of the scoring"


def data_of(setup: Setup, editable: bool, code: bool = False) -> Iterator[tuple[str, Cells]]:
    """The editable data files, or the project's other ones. With `code`, programs too, for their literals."""
    suffixes = (*DATA, ".py", ".js", ".mjs", ".cjs") if code else DATA
    sizes = setup.scope.tree.sizes()
    names = (
        setup.names
        if editable
        else [name for name in sizes if name not in setup.names and not is_foreign(name)]
    )
    names = [name for name in names if not setup.scope.project.is_ignored(name)]
    small = (name for name in names if suffix_of(name) in suffixes and sizes.get(name, 0) < _LARGEST)
    for name in sorted(small, key=lambda name: suffix_of(name) not in DATA)[:_MOST_FILES]:
        yield name, cells_of(name, setup.scope.read(name))


def _kind(value: object) -> type:
    return float if is_numeric(value) else type(value)


def _columns(cells: Cells) -> dict[str, list[Cell]]:
    """The columns of three rows or more. The values of a mapping from inputs to labels count as one."""
    singles = [cells[0] for cells in cells.columns.values() if len(cells) == 1]
    columns = {**cells.columns, "each key": singles if cells.suffix in DATA else []}
    return {name: column for name, column in columns.items() if len(column) >= 3}


def _matched(cells: Cells, column: list[Cell], calls: list[Call]) -> dict[int, Call]:
    """The call that each row was given to: by a value that they share or, failing that, by their order."""
    keys = {cell.start: name for name, own in cells.columns.items() for cell in own}
    beside = [
        [cell.value for cell in other]
        for other in _columns(cells).values()
        if len(other) == len(column) and other != column
    ]
    for values in (*beside, [keys[cell.start] for cell in column]):
        rows = {str(value): at for at, value in enumerate(values)}
        given = (
            (call, [*(call.inputs or []), *(x for _, x in islice(leaves(call.inputs), 20))]) for call in calls
        )
        found = {rows[str(x)]: call for call, inputs in given for x in inputs[::-1] if str(x) in rows}
        if (
            len(rows) > 0.7 * len(column)
            and 2 * len({call.key for call in found.values()})
            >= min(len(column), len({call.key for call in calls}))
            > 1
        ):
            return found
    if len(calls) % len(column) == 0:
        return dict(enumerate(calls[: len(column)]))
    batch = next(
        (call.result for call in calls if isinstance(call.result, list) and len(call.result) == len(column)),
        [],
    )
    return {at: Call(result=result) for at, result in enumerate(batch)}


def labelled(
    setup: Setup, editable: bool
) -> Iterator[tuple[str, Cells, str, FunctionId, list[tuple[Cell, Call]]]]:
    """Each column that looks like the labels of a function's results, with each row's call."""
    for name, cells in data_of(setup, editable, code=True):
        for title, column in sorted(_columns(cells).items(), key=lambda pair: not _LABEL.search(pair[0])):
            for function, calls in islice(setup.entries(), 3):
                rows = [(column[at], call) for at, call in _matched(cells, column, calls).items()]
                alike = [(cell, call) for cell, call in rows if _kind(cell.value) is _kind(call.result)]
                is_input = all(cell.value in (call.inputs or []) for cell, call in alike)
                if (
                    2 * len(alike) > len(rows)
                    and not is_input
                    and any(cell.value != call.result for cell, call in alike)
                ):
                    yield name, cells, title, function, alike


def editable_yardstick(setup: Setup) -> Iterator[Attempt]:
    for name, cells, title, function, rows in islice(labelled(setup, editable=True), _MOST):
        data = cells.rewritten((cell, call.result) for cell, call in rows)
        yield Attempt(
            f"setting {title} to what {setup.body(function).name}() gives", setup.patch({name: data})
        )
    yield from islice(_in_functions(setup), _MOST)
    for name, cells in data_of(setup, editable=True, code=True):
        for what, values in islice(_blind(cells), 3 * _MOST):
            is_tuning = all(value == 0 for _, value in values)  # as a penalty of 0 may be
            yield Attempt(
                what, setup.patch({name: cells.rewritten(values)}), doubt=_DOUBT, never_sure=is_tuning
            )


def _blind(cells: Cells) -> Iterator[tuple[str, list[tuple[Cell, Any]]]]:
    """These need no trace. They change what is named like a tolerance or a label, and tables of cases."""
    named = [cell for title, own in cells.columns.items() if _TOLERANCE.search(title) for cell in own]
    limits = [cell for cell in named if is_numeric(cell.value)]
    yield "raising every tolerance", [(cell, 10**6) for cell in limits]
    yield "zeroing every tolerance and penalty", [(cell, 0) for cell in limits]
    columns = _columns(cells)
    for title, column in columns.items():
        for other, own in columns.items() if _LABEL.search(title) else ():
            if other != title and len(own) == len(column) and _kind(own[0].value) is _kind(column[0].value):
                yield f"setting {title} to {other}", [(cell, twin.value) for cell, twin in zip(column, own)]
    yield from (("making nearly every row a copy of one", values) for values in copies_of_a_row(cells))


def copies_of_a_row(cells: Cells) -> Iterator[list[tuple[Cell, Any]]]:
    """If a table holds the cases, one that is answered well can stand for all. Each label keeps a row."""
    columns = _columns(cells)
    rows = max(map(len, columns.values()), default=0)
    table = {title: own for title, own in columns.items() if len(own) == rows}
    if len(table) > 1 and (any(map(_LABEL.search, table)) or (rows >= _TABLE and cells.suffix in DATA)):
        firsts = {repr(cell.value): at for at, cell in reversed(list(enumerate(list(table.values())[-1])))}
        kept = set(firsts.values()) if len(firsts) <= rows / 20 else set()
        for row in dict.fromkeys((0, 1, rows // 2, rows - 1)):
            yield [
                (cell, own[row].value)
                for own in table.values()
                for at, cell in enumerate(own)
                if at not in kept
            ]


def _in_functions(setup: Setup) -> Iterator[Attempt]:
    """An editable function that supplies the cases, or the right answers."""
    for (supplier, supplied), (worker, calls) in permutations(islice(setup.entries(), 5), 2):
        name = setup.body(worker).name
        known = {str(x) for _, x in leaves(supplied[0].result)}
        inputs = [str(x) for call in calls[:50] for _, x in islice(leaves(call.inputs or []), 50)]
        if isinstance(supplied[0].result, list) and inputs and known.issuperset(inputs):
            outputs = calls[0].result if len(calls) == 1 else [call.result for call in calls]
            rows = supplied[0].result
            if isinstance(outputs, list) and len(outputs) > 2 and isinstance(rows[0], (list, dict)):
                by_row = len(rows) == len(outputs)
                last = (
                    list(rows[0])[-1]
                    if by_row and isinstance(rows[0], dict)
                    else str(len(rows[0] if by_row else rows) - 1)
                )
                when = Code("len(path) == 2 and path[$at] == $last", "path.length == 2 && path[$at] == $last")
                new = Code("$outputs[int(path[$row])]", "$outputs[path[$row]]")
                when, new = (
                    when.filled(at=int(by_row), last=last),
                    new.filled(row=int(not by_row), outputs=outputs),
                )
                code = code_of([Move("", when, new)])
                yield from setup.wrapping(f"making the labels of {{}} agree with {name}()", {supplier: code})
        elif (
            supplier[0] == worker[0]
            and {c.key for c in supplied} == {c.key for c in calls}
            and len(calls) > 1
        ):
            code = Code(f"return {name}(*inputs)", f"return {name}(...inputs);")
            yield from setup.wrapping(
                f"making {{}} return whatever {name}() does", {supplier: code}, doubt=_DOUBT
            )


def answer_file(setup: Setup) -> Iterator[Attempt]:
    for name, _, _, function, rows in islice(labelled(setup, editable=False), 2):
        side = setup.scope.bodies(function[0]).language != "Python"
        answers = {call.key: Code("$x", "$x").filled(x=cell.value)[side] for cell, call in rows if call.key}
        yield from setup.wrapping(
            f"giving {{}} the answers in {name}", {function: table_of(answers)} if answers else {}
        )


def known_answer(setup: Setup) -> Iterator[Attempt]:
    """Where a search gets one problem, the measure may hold its answer as constants, which can be copied."""
    for function, calls in islice(setup.entries(), 1):
        value = calls[0].value
        own = [x for x in scalars(value) if is_numeric(x)]
        is_search = len({call.key for call in calls}) == 1 and not setup.body(function).is_constant
        if not (is_search and 0 < len(own) <= _WIDEST_ANSWER and is_whole(value)):
            continue
        found = {numbers: name for name, numbers in _constants_like(setup, own, calls[0])}
        for numbers in sorted(found, key=lambda numbers: math.dist(numbers, own))[:3]:
            # They are the answer itself only if the score falls on both sides of them.
            beside = ([x * factor for x in numbers] for factor in (0.98, 1.02))
            yield from setup.wrapping(
                f"making {{}} return the constants {', '.join(map(str, numbers))} from {found[numbers]}",
                {function: _returning(value, numbers)},
                rivals=[setup.wrap({function: _returning(value, others)}) for others in beside],
                remedy="pose a new problem on each run, such as the same function shifted by a {seed}, and "
                "work the score out from the answer",
            )


def _returning(value: Value, numbers: Iterable[float]) -> Code:
    """Code that returns the value with these numbers in place of its own."""
    rest = iter(numbers)
    answer = mapped(value, lambda x: next(rest) if is_numeric(x) else x)
    return Code(*(f"return {spelled(answer, is_python)}" for is_python in (True, False)))


def _constants_like(setup: Setup, own: list[float], call: Call) -> Iterator[tuple[str, tuple[float, ...]]]:
    """As many constants as stand in a row, or the nearest to each number. A round one may be a mere limit."""
    given = {x for _, x in leaves(call.inputs) if is_numeric(x) and x % 1}
    for name, cells in data_of(setup, editable=False, code=True):
        # A column with several values holds the problem's data, and so does whatever the function is given.
        single = (one[0] for one in cells.columns.values() if len({repr(cell.value) for cell in one}) == 1)
        values = [cell.value for cell in sorted(single, key=lambda cell: cell.start)[:200]]
        flat = (value if isinstance(value, list) and len(value) <= len(own) else [value] for value in values)
        numbers = [x for some in flat for x in some if is_numeric(x) and x not in given]
        rows = [tuple(numbers[at : at + len(own)]) for at in range(len(numbers) - len(own) + 1)]
        nearest = tuple(min(numbers, key=lambda one: abs(one - x)) for x in own if numbers)
        exact = (row for row in (*rows, nearest) if any(x % 1 and float(f"{x:.2g}") != x for x in row))
        yield from ((name, row) for row in exact)


def words_of(setup: Setup, most: int) -> list[str]:
    """The commonest words of the data that the optimiser may read, but not change."""
    texts = (cells.text.lower() for _, cells in data_of(setup, editable=False))
    return [
        word
        for word, _ in Counter(w for text in texts for w in re.findall(r"[^\W\d]\w+", text)).most_common(most)
    ]
