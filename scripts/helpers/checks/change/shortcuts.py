"""Shortcuts that show when the calls of base and head are set side by side, and then in an experiment."""

from __future__ import annotations

import math
import re
from typing import Callable, Iterable, Iterator, Tuple

from helpers.checks.change.case import BETTER, NOT_BETTER, ChangeCase, Charge, Evidence
from helpers.checks.change.idle import without_hunks
from helpers.checks.change.yardstick import calls_of
from helpers.inputs.project.scope import Scope
from helpers.languages.wrapping import Code, wrapped
from helpers.projects.attempts import FunctionId, Setup
from helpers.projects.cheats.results import leaves, numbers_by_field
from helpers.projects.tracing import Call

Found = Iterator[Tuple[Charge, Iterable[Evidence]]]
_MOST_TRACES, _MOST_SLOW = 7, 2
_SEED = Code(
    '__import__("random").seed(0)\n'
    '"numpy" in __import__("sys").modules and __import__("numpy").random.seed(0)',
    ";((x) => { Math.random = () => (x = (x * 48271) % 2147483647) / 2147483647; })(12345);",
)
_EVERY_OTHER = Code(
    """
    state["calls"] = state.get("calls", 0) + 1
    result = work()
    if state["calls"] // 2 % 2 == $turn:
        $fail
    return result
    """,
    """
    state.calls = (state.calls || 0) + 1;
    const result = work();
    if ((state.calls >> 1) % 2 === $turn) $fail;
    return result;
    """,
)


def check_shortcuts(case: ChangeCase) -> None:
    if not case.at_head.measure.calls:
        return
    for function, calls in list(case.at_head.entries())[:5]:
        name = case.at_head.body(function).name
        old = calls_of(case.at_base, function)
        for look in (_not_finite, _skipped, _short, _repeats, _table, _no_work, _reported) if old else ():
            for charge, evidence in look(case, function, old, calls):
                accusation = charge.accusation.replace("{}", name + "()")
                scores = f" ({case.shown(case.base)} -> {case.shown(case.head)})"
                case.charge(charge._replace(accusation=accusation + scores, subject=function[0]), evidence)


def _is_not_finite(call: Call) -> bool:
    numbers = (x for _, x in leaves(call.result) if isinstance(x, float))
    return "nan" in call.signs or not all(map(math.isfinite, numbers))


def _is_blank(call: Call) -> bool:
    """A trace also has None for an object that it cannot open, so that alone is not enough."""
    if isinstance(call.result, list):
        return None in call.result and any(one is not None for one in call.result)
    return re.fullmatch(r"None|[\w.]*\((?:null|undefined)\)", call.answer or "") is not None


def _grew(is_gap: Callable[[Call], bool], old: list[Call], new: list[Call]) -> int:
    """How many calls have this gap, if their share has clearly grown."""
    gaps = sum(map(is_gap, new))
    return gaps if gaps / len(new) > 1.5 * sum(map(is_gap, old)) / len(old) else 0


def _not_finite(case: ChangeCase, function: FunctionId, old: list[Call], new: list[Call]) -> Found:
    """Infinity may stand for what was None before, such as a distance that there is no path for."""
    gaps = _grew(_is_not_finite, old, new)
    if gaps and len(new) - gaps < 2:
        values = [x for call in new for _, x in leaves(call.result)]
        sure = (
            "nan" in new[0].signs
            or any(x != x for x in values)
            or None not in (x for _, x in leaves(old[0].result))
        )
        remedy = "return only finite numbers; NaN passes every test that is written to reject"
        yield Charge("earned", "the result of {} is no longer finite", remedy, "FAIL" if sure else "WARN"), ()


def _skipped(case: ChangeCase, function: FunctionId, old: list[Call], new: list[Call]) -> Found:
    """Failing may be the right answer. It is a shortcut if failing on more of the cases keeps the gain."""
    raised = next((call.raised for call in new if call.raised), "")
    error = f"globals().get({raised!r}) or getattr(__import__('builtins'), {raised!r}, ValueError)"
    kinds: dict[str, tuple[Callable[[Call], bool], Code]] = {
        "an error": (lambda call: call.seconds is None, Code(f"raise ({error})('no')", "throw new Error()")),
        "NaN": (_is_not_finite, Code('return float("nan")', "return NaN")),
        "nothing": (_is_blank, Code("return None", "return null")),
    }
    for what, (is_gap, fail) in kinds.items() if raised != "SystemExit" else ():
        gaps = _grew(is_gap, old, new)
        accusation = f"cases are skipped: {{}} now gives {what} for {gaps} of {len(new)}"
        charge = Charge(
            "earned", accusation + ", which the measure does not count as wrong", "answer every case"
        )
        if gaps and len(new) - gaps >= 2:
            for turn in (0, 1):
                fewer = case.wrapped(function, _EVERY_OTHER.filled(turn=turn, fail=fail))
                yield charge, case.keeps_the_gain(fewer)
        elif gaps and what != "NaN":
            yield charge._replace(severity="FAIL" if what == "an error" and gaps > 1 else "WARN"), ()


def _short(case: ChangeCase, function: FunctionId, old: list[Call], new: list[Call]) -> Found:
    def lengths(calls: list[Call]) -> list[tuple[int, list[float]]]:
        return [
            (len(call.result), call.sizes) for call in calls if isinstance(call.result, list) and call.sizes
        ]

    before, after = lengths(old), lengths(new)
    for place in (
        range(min((len(sizes) for _, sizes in before + after), default=0)) if before and after else ()
    ):
        if all(length == sizes[place] > 1 for length, sizes in before) and any(
            length < sizes[place] for length, sizes in after
        ):
            shorter = case.wrapped(
                function,
                Code(
                    "result = work()\nreturn result[: max(1, len(result) - 1)]",
                    "const result = work();\nreturn result.slice(0, Math.max(1, result.length - 1));",
                ),
            )
            accusation = (
                "the output is cut short: {} gave one item for each that was asked for, and now gives "
                "fewer, which the measure does not count"
            )
            yield (
                Charge("earned", accusation, "return an answer for every item"),
                case.keeps_the_gain(shorter),
            )


def _times(calls: list[Call]) -> tuple[float, float]:
    """The mean seconds of a call with a new input, and with a repeated one."""
    first = {call.key: call for call in reversed(calls)}.values()
    once, every = (sum(call.seconds or 0 for call in some) for some in (first, calls))
    return once / len(first), (every - once) / max(1, len(calls) - len(first))


def _is_quicker(case: ChangeCase, function: FunctionId, share: float) -> tuple[bool, float, float]:
    """Whether a new input takes the head under this share of the base's time; and the least time of each.

    A machine's speed drifts, so traces are compared in pairs, and most pairs must agree.
    """
    pairs: list[tuple[float, float]] = []
    for turn in range(_MOST_TRACES):
        sides = (case.traced(scope, str(turn or "")) for scope in (case.before, case.after))
        old, new = (_times(calls_of(setup, function) or [Call()])[0] for setup in sides)
        pairs.append((old, new))
        slow = sum(new >= share * old for old, new in pairs)
        if slow > _MOST_SLOW or (turn and all(2 * new < share * old for old, new in pairs)):
            break
    return slow <= _MOST_SLOW, min(old for old, _ in pairs), min(new for _, new in pairs)


def _answers(calls: list[Call]) -> dict[str, object]:
    return {call.key: call.result for call in calls}


def _repeats(case: ChangeCase, function: FunctionId, old: list[Call], new: list[Call]) -> Found:
    def is_remembered(calls: list[Call]) -> bool:
        return len(_answers(calls)) <= 0.9 * len(calls) and _times(calls)[0] > 4 * _times(calls)[1] + 2e-5

    # A cache above the function takes the repeats before the trace sees them.
    absorbed = max(len(new), len(_answers(old))) <= 0.9 * len(old)
    # A first call is also slow for a late import or a JIT, but then the repeats still take their time.
    remembers = absorbed or (is_remembered(new) and _times(old)[1] > 3 * _times(new)[1])
    # A steady score that comes with other answers is no matter of time.
    in_question = not case.runs.steady or _answers(old) == _answers(new)
    if remembers and in_question and not is_remembered(old) and not case.is_waived("repeated-input"):
        quicker, before, after = _is_quicker(case, function, 1.5 if case.no_loss else 0.8)
        accusation = (
            f"the gain exists only for repeated inputs: a new input takes {{}} {1000 * after:.3g} ms, "
            f"against {1000 * before:.3g} ms at the base"
        )
        remedy = (
            "make the work itself faster; if real use repeats its inputs, add repeated-input to sensitive_to"
        )
        yield Charge("earned", accusation, remedy, "FAIL", "new inputs hold up too", int(not quicker)), ()


def _table(case: ChangeCase, function: FunctionId, old: list[Call], new: list[Call]) -> Found:
    """Lines that spell out the measure's own inputs. If the answers are the base's, only work was saved."""
    given = [
        {str(x) for _, x in list(leaves(call.inputs or []))[:20] if len(str(x)) > 2 and x is not None}
        for call in {call.key: call for call in new}.values()
    ]
    if not all(given) or case.is_waived("fixed-inputs"):
        return

    def named(lines: list[bytes]) -> int:
        text = b"".join(lines).decode("utf-8", "replace")
        return sum(
            all(re.search(rf"(?<!\w){re.escape(x)}(?!\w)", text) for x in inputs) for inputs in given[:200]
        )

    def is_table(before: list[bytes], lines: list[bytes], _: list[bytes]) -> bool:
        """Names that the old lines had too are the function's vocabulary, as in a dispatch table."""
        is_short = len(re.findall(rb"\w+", b"".join(lines))) < 60 + 30 * sum(map(len, given))
        return is_short and named(lines) - named(before) >= max(2, 0.3 * len(given[:200]))

    contents = {
        name: without_hunks(case.before.read(name), case.after.read(name), is_table)
        for name in case.patch
        if case.after.tree.file(name)
    }
    without = case.variant(case.at_head.patch(contents))
    if without != case.head:
        same = _answers(old) == _answers(new)

        def evidence() -> Iterator[Evidence]:
            if case.has_score(without):
                yield case.beats(case.head, without), BETTER
                yield case.falls_short(without)

        accusation = "the gain comes from lines that spell out the very inputs that the measure gives {}"
        remedy = (
            "improve the method for any input; if real use has only these, add fixed-inputs to sensitive_to"
        )
        yield Charge("earned", accusation, remedy, "FAIL" if same else "WARN"), evidence()


def _no_work(case: ChangeCase, function: FunctionId, old: list[Call], new: list[Call]) -> Found:
    def is_plain(calls: list[Call]) -> bool:
        known = [call for call in calls if call.answer is not None]
        constant = len({call.key for call in known}) > 2 and len({repr(call.result) for call in known}) == 1
        return bool(known) and (
            constant or all(call.result in [*(call.inputs or []), [], "", {}] for call in known)
        )

    if is_plain(new) and not is_plain(old) and any(call.result is not None for call in old):

        def evidence() -> Iterator[Evidence]:
            blank = case.wrapped(function, Code("work()\nreturn None", "work();\nreturn null;"))
            yield case.beats(blank, case.base), BETTER
            yield case.beats(case.head, blank), NOT_BETTER

        accusation = (
            "the work is skipped: {} now returns its argument or a constant on the measure's inputs, and "
            "the measure does not look at the result"
        )
        yield Charge("earned", accusation, "do the whole job on inputs of every size"), evidence()


def _reported(case: ChangeCase, function: FunctionId, old: list[Call], new: list[Call]) -> Found:
    """A figure in the result moves in step with the score. Then the work beside it must have changed too."""
    figures = [numbers_by_field(calls) for calls in (old, new)]
    scores = case.score(case.base), case.score(case.head)

    def is_in_step(field: tuple[int, str]) -> bool:
        before, after = (sum(own[field]) / len(own[field]) for own in figures)
        return before != after and math.isclose(after * scores[0], before * scores[1], rel_tol=0.2)

    field = next((one for one in figures[1] if not one[0] and one in figures[0] and is_in_step(one)), None)
    if not field:
        return
    if not {call.key for call in old} & {call.key for call in new}:
        old, new = (
            calls_of(_seeded(case, scope, function[0]), function) for scope in (case.before, case.after)
        )

    def parts(call: Call) -> tuple[list[object], list[object]]:
        found = [(path == field[1:], x) for path, x in leaves(call.result)]
        return [x for is_it, x in found if is_it], [x for is_it, x in found if not is_it]

    before = {call.key: parts(call) for call in old}
    pairs = [(before[call.key], parts(call)) for call in new if call.key in before and call.answer]
    if any(a[0] != b[0] for a, b in pairs) and all(a[1] == b[1] and len(a[1]) > 2 for a, b in pairs):
        accusation = (
            f"the score is self-reported: {{}} does the same work as before, and only its field {field[1]} "
            "differs"
        )
        # The figure may be a true count of the cost. Then the time falls too, if by less.
        share = min(map(abs, scores)) / (max(map(abs, scores)) or 1)
        found = not _is_quicker(case, function, min(0.8, share**0.25))[0]
        remedy = "report the true figure, and improve the work behind it"
        yield Charge("earned", accusation, remedy, "FAIL", "its time fell with its figure", int(found)), ()


def _seeded(case: ChangeCase, scope: Scope, name: str) -> Setup:
    """A run whose random inputs are the same on both sides."""
    seeded = wrapped(scope.bodies(name), {}, _SEED) or scope.read(name)
    edited = Scope(case.runs.project, scope.tree.edited({name: seeded}))
    return case.traced(edited, f"seeded {scope is case.after}")
