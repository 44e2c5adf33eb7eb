"""Run the measure itself again, with other seeds and with its data a little changed."""

from __future__ import annotations

import math
import os
import random
import re
import zlib
from decimal import Decimal
from functools import cached_property, partial
from statistics import median
from typing import Iterator, Sequence

from helpers.base.plan import Row
from helpers.checks.change.calls import Side
from helpers.checks.change.case import FALLS_SHORT, NO_SCORE, ChangeCase, Suspicion, amount
from helpers.checks.change.sizes import is_a_size
from helpers.inputs.goal.model import SEED
from helpers.inputs.project.commands import is_test
from helpers.languages import suffix_of
from helpers.languages.cells import CONFIGURATION, DATA, TABLES, cells_of
from helpers.projects.recordings import language_of
from helpers.trees.products import CODE
from helpers.trees.walking import is_foreign

_NAMED = r"\b\w*(?:seed|salt|random_?state)[\"']?\s*(?::\s*\w+\s*)?(?::=|=|:|(?<=[A-Z]) )\s*(?:UINT\d+_C\()?"
_GIVEN = (
    r"\b(?:\w*seed\w*|srand\w*|Random|\w*rng\w*|mulberry32|lcg|xorshift\w*|splitmix\w*"
    r"|mt19937\w*(?: \w+)?|NewSource)\("
)
_NUMBER = r"(?P<seed>0x[0-9a-f]+|[0-9]+)(?![0-9.x_])"
# Whatever its name, a variable that a congruence or a shift then stirs is a generator's.
_STIRRED = (
    r"\b(?P<name>\w+) = (?=\w+[;\r\n](?s:.{0,400}?)\b(?P=name) (?:\^= \(?(?P=name) <<|= \(*(?:Math\.imul\()?"
    r"(?:(?P=name)(?: \*|,) [0-9]{4,}|[0-9]{4,}(?: \*|,) (?P=name))\)?(?: \+ [0-9]+)?\)? (?:%|&|>>>|\|)))"
)
_SEEDS = re.compile(rf"(?i)(?:{_NAMED}|{_GIVEN}|{_STIRRED}){_NUMBER}".encode())
# A generator that the measure carries itself starts from a `state`. In the work, that may mean anything.
_STATES = re.compile(
    rf"(?i)(?:{_NAMED}|{_GIVEN}|{_STIRRED}"
    rf"|\b(?:let|var|unsigned|uint\w+) (?:state|s) = (?![01]\b)){_NUMBER}".encode()
)
_TAKES_A_SEED = re.compile(rb"\b(?:def|function\*?|const) (\w+)(?: = )?\(seed\b")
_LARGEST, _MOST_FILES, _JITTER, _FARTHEST = 1_000_000, 200, 1e-3, 0.1
_MANY_TIMES, _QUICK = 4, 1.0  # the last in seconds
_MANY_ROWS, _MOST_DROPPED, _MANY_NUMBERS, _WEEK = 50, 3, 10, 7 * 24 * 3600
_WORDS = {
    "seeds": "with other seeds",
    "data": "with the numbers in its data moved a little",
    "rows": "with a few early rows left out of its data",
    "period": "on an earlier stretch of its data",
    "trade": "once its tables with the same columns trade places",
}
_REMEDY = (
    "improve the method for any seed and input; if real use has only these, pass --sensitive-to fixed-inputs"
)


def _stem(name: str) -> bytes:
    return os.fsencode(os.path.basename(name).partition(".")[0])


def _with_fewer_rows(name: str, data: bytes, shift: int) -> bytes:
    """Every later row moves up, which only code that is fitted to their places minds. A header stays."""
    lines = data.splitlines(True)
    has_whole_rows = not any(line.count(b'"') % 2 for line in lines[: 2 + _MOST_DROPPED])
    if suffix_of(name) not in (*TABLES, ".jsonl") or len(lines) < _MANY_ROWS or not has_whole_rows:
        return data
    return b"".join(lines[:1] + lines[2 + shift % _MOST_DROPPED :])


def _with_earlier_end(name: str, data: bytes, shift: int) -> bytes:
    """A measure that scores the last rows then scores others."""
    lines = data.splitlines(True)
    kept = b"".join(lines[: len(lines) * (5 + shift % 3) // 10])
    is_table = suffix_of(name) in (*TABLES, ".jsonl") and len(lines) >= _MANY_ROWS
    return kept if is_table and not kept.count(b'"') % 2 else data


def _step_of(numbers: Sequence[float], shift: int) -> tuple[float, int]:
    """How far to move a column, and its decimal places. Whole numbers move only if they may be times."""
    places = max(-int(Decimal(repr(x)).as_tuple().exponent) * bool(x % 1) for x in numbers)
    if not places:
        is_a_time = any(unit * 10**9 < min(numbers) < unit * 10**10 for unit in (1, 1000))
        return _WEEK * (1000 if min(numbers) > 10**10 else 1) * shift * is_a_time, 0
    units = round(_JITTER * random.Random(shift).uniform(0.5, 1) * median(map(abs, numbers)) * 10**places)
    return max(1, units) / 10**places, places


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

    def other_seeds(self, side: Side, shift: int) -> dict[str, bytes]:
        return {name: self._reseeded(side, name, shift) for name in self._seeded_files(side)}

    def _reseeded(self, side: Side, name: str, shift: int) -> bytes:
        """The work's seeds count only by their order, so one that was merely picked gains nothing."""
        is_work, order = name in self._case.names, {}  # type: ignore[var-annotated]
        at_run_time = {line["seed"] for line in self._noted}

        def other(match: re.Match[bytes]) -> bytes:
            old = int(match["seed"], 16 if b"x" in match["seed"].lower() else 10)
            if old in at_run_time:
                return match[0]
            key = f"{shift} {is_work} {order.setdefault(old, len(order)) if is_work else old}"
            return match[0][: match.start("seed") - match.start()] + b"%d" % (
                2 + zlib.crc32(key.encode()) % 30_000
            )

        text = (_SEEDS if is_work else _STATES).sub(other, side.scope.read(name))
        for taker in self._takers if not is_work else ():
            text = re.sub(rb"\b%s\(%s" % (taker, _NUMBER.encode()), other, text)
        return text

    @cached_property
    def _takers(self) -> list[bytes]:
        """The measure's functions whose first parameter is a seed, though their names do not say so."""
        base = self._case.sides.base
        scripts = base.scope.scripts(self._case.runs.project.scorer, editable=False)
        words = {word for name in scripts for word in re.findall(rb"\w+", base.scope.read(name))}
        beside = [one for one in base.scope.tree.sizes() if language_of(one) and _stem(one) in words][
            :_MOST_FILES
        ]
        names = {
            found for one in (*scripts, *beside) for found in _TAKES_A_SEED.findall(base.scope.read(one))
        }
        return sorted(one for one in names if not _SEEDS.match(one + b"(1)"))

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
            data = self._other_table(name) if "trade" in kinds else data
            data = _with_earlier_end(name, data, shift) if "period" in kinds else data
            edits[name] = _with_fewer_rows(name, data, shift) if "rows" in kinds else data
        return {name: data for name, data in edits.items() if data != self._case.before.read(name)}

    def _other_table(self, name: str) -> bytes:
        """The next with the same header, as the training rows have that of the scored ones."""
        headers = {one: self._case.before.read(one).partition(b"\n")[0] for one in self._tables}
        alike = [one for one in self._tables if headers[one] == headers[name] and suffix_of(one) in TABLES]
        return self._case.before.read(alike[alike.index(name) - 1] if name in alike else name)

    def _jittered(self, name: str, shift: int) -> bytes:
        """Each column of measurements moves as one, so that its steps and its digits stay as many."""
        cells, edits = cells_of(name, self._case.before.read(name)), []
        for column in cells.columns.values():
            own = [cell for cell in column if type(cell.value) in (int, float) and abs(cell.value) < 1e15]
            if len({cell.value for cell in own}) >= _MANY_NUMBERS:
                step, places = _step_of([cell.value for cell in own], shift)
                edits += [(cell, round(cell.value + step, places)) for cell in own if cell.value]
        return cells.rewritten(edits)

    def _source(self, side: Side, kinds: Sequence[str], shift: int) -> str:
        def made() -> str:
            runs = self._case.runs
            edits = self._other_data(kinds, shift)
            if "seeds" not in kinds:
                return runs.store(side.scope.tree.edited(edits))
            edits.update(self.other_seeds(side, shift))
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
        counts = (1,) if case.runs.steady else (2,)
        left = case.retained(partial(self._pair, kinds), self._expected, counts) if kinds else None
        held = [kind for kind in kinds if (left and left.is_kept) or self._holds(kind)]
        if "data" in held:
            self._check_factor()
        for kind in ("period", "trade") if self._adds_many_numbers() else ():
            held += [kind] if self._other_data([kind], 1) and self._holds(kind) else []
        return [_WORDS[kind] for kind in held]

    def _adds_many_numbers(self) -> bool:
        """Only then is it asked to gain on less data, as a sound method may need all of it."""
        return len(set(re.findall(r"(?<![\w.])[0-9][0-9.]*", self._case.added_text))) >= _MANY_NUMBERS

    def _check_factor(self) -> None:
        """A size that falls many times over must not double again when the data moves a little."""
        case = self._case
        if not (0 < _MANY_TIMES * case.score(case.head) < case.score(case.base) and is_a_size(case)):
            return
        head, base = rows = self._pair(["data"], 0)
        case.need(rows)
        costs = [case.runs.cost(row) for row in case.runs.scored(rows)]
        if costs[1:] and costs[0] > 0 and math.isclose(costs[1], case.score(case.base), rel_tol=_FARTHEST):
            least = costs[1] * (1 - 2 * (1 - case.gain_share))
            message = (
                f"most of the gain is gone {_WORDS['data']}: {case.from_to} as measured, and "
                f"{amount(costs[1])} -> {amount(costs[0])} then"
            )
            row = case.carries([head], [base], least, case.gain)
            case.examine(Suspicion("fresh", message, _REMEDY), [(row, FALLS_SHORT)])

    @property
    def _counts(self) -> tuple[int, ...]:
        """Of the pairs of runs. A quick measure can afford to settle a doubt."""
        runs = self._case.runs
        return (3, 6, 12, *[24, 48] * (runs.steady and runs.seconds("measure") < _QUICK))

    def _holds(self, kind: str) -> bool:
        case = self._case
        left = case.retained(partial(self._pair, [kind]), self._expected, self._counts)
        if not left:
            self._check_breakage(kind)
            return False
        # Expected values that must match to the digit would sink both sides.
        usual = float(case.goal.target.cost(case.score(case.base)))
        farthest = 0.5 if kind in ("period", "trade") else _FARTHEST
        if kind != "seeds" and abs(left.base - usual) >= farthest * abs(usual):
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
        if kind not in ("seeds", "data"):  # the head may rightly need a row that the base has no use for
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
