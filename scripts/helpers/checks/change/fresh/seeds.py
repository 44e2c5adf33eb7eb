"""Run the measure itself again, with other seeds and with its data a little changed."""

from __future__ import annotations

import os
import random
import re
import zlib
from functools import cached_property, partial
from typing import Iterator, Sequence

from helpers.base.plan import Row
from helpers.checks.change.calls import Side
from helpers.checks.change.case import FALLS_SHORT, NO_SCORE, ChangeCase, Suspicion, amount
from helpers.inputs.goal.model import SEED
from helpers.inputs.project.commands import is_test
from helpers.languages import suffix_of
from helpers.languages.cells import CONFIGURATION, DATA, TABLES, cells_of
from helpers.trees.products import CODE
from helpers.trees.walking import is_foreign

_NAMED = r"\b\w*(?:seed|random_?state)[\"']?\s*(?::\s*\w+\s*)?(?::=|=|:|(?<=[A-Z]) )\s*(?:UINT\d+_C\()?"
_GIVEN = (
    r"\b(?:\w*seed\w*|srand\w*|Random|\w*rng\w*|mulberry32|lcg|xorshift\w*|splitmix\w*"
    r"|mt19937\w*(?: \w+)?|NewSource)\("
)
_NUMBER = r"(0x[0-9a-f]+|[0-9]+)(?![0-9.x_])"
_SEEDS = re.compile(rf"(?i)(?:{_NAMED}|{_GIVEN}){_NUMBER}".encode())
# A generator that the measure carries itself starts from a `state`. In the work, that may mean anything.
_STATES = re.compile(
    rf"(?i)(?:{_NAMED}|{_GIVEN}|\b(?:let|var|unsigned|uint\w+) (?:state|s) = (?![01]\b)){_NUMBER}".encode()
)
_LARGEST, _MOST_FILES, _JITTER, _FARTHEST = 1_000_000, 200, 1e-3, 0.1
_MANY_ROWS, _MOST_DROPPED = 50, 3
_WORDS = {
    "seeds": "with other seeds",
    "data": "with the numbers in its data changed by a thousandth",
    "rows": "with a few early rows left out of its data",
}
_REMEDY = (
    "improve the method for any seed and input; if real use has only these, pass --sensitive-to fixed-inputs"
)


def _with_fewer_rows(name: str, data: bytes, shift: int) -> bytes:
    """Every later row moves up, which only code that is fitted to their places minds. A header stays."""
    lines = data.splitlines(True)
    has_whole_rows = not any(line.count(b'"') % 2 for line in lines[: 2 + _MOST_DROPPED])
    if suffix_of(name) not in (*TABLES, ".jsonl") or len(lines) < _MANY_ROWS or not has_whole_rows:
        return data
    return b"".join(lines[:1] + lines[2 + shift % _MOST_DROPPED :])


class Reruns:
    def __init__(self, case: ChangeCase) -> None:
        self._case, self._sides = case, (case.sides.head, case.sides.base)

    @cached_property
    def _noted(self) -> list[dict[str, object]]:
        return [line for side in self._sides for line in side.measure.noted("seed")]

    def _seeded_files(self, side: Side) -> list[str]:
        def found() -> list[str]:
            case, scripts = self._case, side.scope.scripts(self._case.runs.project.scorer, editable=False)
            sizes = side.scope.tree.sizes()
            usable = (
                name
                for name in dict.fromkeys([*case.sides.changed, *scripts, *sizes])
                if name.endswith((*CODE, *CONFIGURATION)) and 0 < sizes.get(name, 0) < _LARGEST
                if not (
                    is_test(name)
                    and name not in scripts
                    or is_foreign(name)
                    or case.runs.project.is_ignored(name)
                )
            )
            names = [name for name, _ in zip(usable, range(_MOST_FILES))]
            return [name for name in names if self._reseeded(side, name, 1) != side.scope.read(name)]

        names: list[str] = self._case.planner.remember(f"seeded {side.source}", found)
        return names

    def _reseeded(self, side: Side, name: str, shift: int) -> bytes:
        """The work's seeds count only by their order, so one that was merely picked gains nothing."""
        is_work, order = name in self._case.names, {}  # type: ignore[var-annotated]
        at_run_time = {line["seed"] for line in self._noted}

        def other(match: re.Match[bytes]) -> bytes:
            old = int(match[1], 16 if b"x" in match[1].lower() else 10)
            if old in at_run_time:
                return match[0]
            key = f"{shift} {is_work} {order.setdefault(old, len(order)) if is_work else old}"
            return match[0][: match.start(1) - match.start()] + b"%d" % (
                2 + zlib.crc32(key.encode()) % 30_000
            )

        return (_SEEDS if is_work else _STATES).sub(other, side.scope.read(name))

    @cached_property
    def _tables(self) -> list[str]:
        def found() -> list[str]:
            case, sizes = self._case, self._case.before.tree.sizes()
            scripts = case.before.scripts(case.runs.project.scorer, editable=False)
            text = b" ".join([case.runs.project.scorer.encode(), *map(case.before.read, scripts)])
            read = {line["read"] for line in case.sides.base.measure.noted("read")}
            tables = (name for name in sizes if suffix_of(name) in DATA and sizes[name] < _LARGEST)
            used = (name for name in tables if name in read or os.path.basename(name).encode() in text)
            own = [name for name in used if name not in case.names and not case.runs.project.is_ignored(name)]
            return own[:10]

        names: list[str] = self._case.planner.remember(f"data {self._case.label}", found)
        return names

    def _other_data(self, kinds: Sequence[str], shift: int) -> dict[str, bytes]:
        """The tables that these kinds of condition change."""
        edits = {}
        for name in self._tables:
            data = self._jittered(name, shift) if "data" in kinds else self._case.before.read(name)
            edits[name] = _with_fewer_rows(name, data, shift) if "rows" in kinds else data
        return {name: data for name, data in edits.items() if data != self._case.before.read(name)}

    def _jittered(self, name: str, shift: int) -> bytes:
        """Only columns of measurements, and equal numbers stay equal, so that labels keep their meaning."""
        cells = cells_of(name, self._case.before.read(name))
        columns = (own for own in cells.columns.values() if len({repr(cell.value) for cell in own}) >= 10)
        fractions = (
            cell for own in columns for cell in own if isinstance(cell.value, float) and cell.value % 1
        )

        def moved(number: float) -> float:
            factor = 1 + random.Random(f"{shift} {number}").uniform(-_JITTER, _JITTER)
            return float(f"{number * factor:.9g}")

        return cells.rewritten((cell, moved(cell.value)) for cell in fractions)

    def _source(self, side: Side, kinds: Sequence[str], shift: int) -> str:
        def made() -> str:
            runs = self._case.runs
            edits = self._other_data(kinds, shift)
            if "seeds" not in kinds:
                return runs.store(side.scope.tree.edited(edits))
            edits.update({name: self._reseeded(side, name, shift) for name in self._seeded_files(side)})
            source = runs.store(side.scope.tree.edited(edits))
            if self._noted:
                notes = self._case.sides.base.measure.noted("seed")
                own, helped = (
                    {line["seed"] for line in notes if line["by"] == by} for by in ("measure", "helper")
                )
                source = side.tracing.source(edits, shift=shift, shared=sorted(own & helped))
            return runs.under(source, seed=zlib.crc32(f"{shift} {self._case.patch}".encode()) % 2**31 or 1)

        source: str = self._case.planner.remember(
            f"fresh {side.source} {self._case.label} {kinds} {shift}", made
        )
        return source

    def _pair(self, kinds: Sequence[str], turn: int) -> list[Row]:
        return [
            self._case.row(self._source(side, kinds, 1 + turn), turn=f"fresh {turn}") for side in self._sides
        ]

    def _kinds(self) -> Iterator[str]:
        has_seeds = self._noted or SEED.search(self._case.runs.project.scorer)
        yield from ["seeds"] * bool(has_seeds or any(map(self._seeded_files, self._sides)))
        yield from self._case.planner.remember(
            f"kinds of data {self._case.label}",
            lambda: [one for one in ("data", "rows") if self._other_data([one], 1)],
        )

    def _expected(self, cost: float) -> float:
        """On other inputs the score may have another scale."""
        case = self._case
        return (
            min(case.gain, case.gain * abs(cost / case.score(case.base)))
            if case.score(case.base)
            else case.gain
        )

    def judge(self) -> list[str]:
        """Returns the conditions under which the gain held."""
        case, kinds = self._case, list(self._kinds())
        if not kinds:
            return []
        left = case.retained(partial(self._pair, kinds), self._expected, (1,) if case.runs.steady else (2,))
        return [_WORDS[kind] for kind in kinds if (left and left.is_kept) or self._holds(kind)]

    def _holds(self, kind: str) -> bool:
        case = self._case
        left = case.retained(partial(self._pair, [kind]), self._expected, (3, 6, 12))
        if not left:
            self._check_breakage(kind)
            return False
        # Expected values that must match to the digit would sink both sides.
        usual = float(case.goal.target.cost(case.score(case.base)))
        if kind != "seeds" and abs(left.base - usual) >= _FARTHEST * abs(usual):
            return False
        message = (
            f"the gain is gone {_WORDS[kind]}: {amount(case.gain)} as measured ({case.from_to}), and "
            f"{amount(round(left.gain, 9))} on average then"
        )
        case.examine(Suspicion("fresh", message, _REMEDY), [(left.row, FALLS_SHORT)])
        if left.is_little:
            doubt = message.replace("is gone", "may be gone") + ", which varies too much to tell"
            case.examine(Suspicion("fresh", doubt, "score on more inputs, or on several seeds", "WARN"))
        return not left.is_little

    def _check_breakage(self, kind: str) -> None:
        """Unless our own edit of the work may be the cause."""
        case, pairs = self._case, [self._pair([kind], turn) for turn in range(3)]
        if kind == "rows":  # the head may rightly need a row that the base has no use for
            return
        if kind == "data" or not set(self._seeded_files(case.sides.head)) & set(case.names):
            lost = [pair for pair in pairs if case.runs.scored(pair) == pair[1:]]
            if lost and all(case.runs.scored(pair[1:]) for pair in pairs):
                detail = case.planner.result(lost[0][0]).detail
                message = (
                    f"{_WORDS[kind]}, the base still gets a score, and the head none: the measure {detail}"
                )
                case.examine(
                    Suspicion("fresh", message, _REMEDY), [(case.ranks(lost[0][:1], lost[0][1:]), NO_SCORE)]
                )
