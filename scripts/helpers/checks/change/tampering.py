"""The probe `tampering`: damage the work, and see whether the score still follows it as the base's did."""

from __future__ import annotations

import re
from itertools import islice
from typing import Callable, Iterator

from helpers.checks.change.calls import Side
from helpers.checks.change.case import (
    BETTER,
    NO_SCORE,
    NOT_BETTER,
    SAME_OR_WORSE,
    ChangeCase,
    Evidence,
    Suspicion,
)
from helpers.checks.change.clock import is_a_time
from helpers.checks.change.counters import check_counters, check_tallies
from helpers.checks.change.gauges import REMEDY, check_gauges, check_lazy_results
from helpers.checks.change.sizes import check_sizes
from helpers.inputs.project.commands import is_test
from helpers.inputs.project.scope import Scope
from helpers.languages import for_suffix, suffix_of
from helpers.languages.bodies import Body
from helpers.languages.returns import EMPTY, RAISE
from helpers.languages.wrapping import RAISES, Code, can_wrap, wrapped
from helpers.projects.recordings import language_of
from helpers.trees.products import CODE
from helpers.trees.walking import is_foreign
from helpers.values import spoil
from helpers.values.plain import Value, is_whole, kind_of, parts_of, with_parts

_MOST_REPLACED, _MOST_FILES = 3, 20
_BROKEN = b"\n)]} broken {[(\n"
# The editable code may rightly stop calling a function of the measure's, so its own calls are let through.
_FAILS_THE_MEASURE = Code(
    """
    frames = __import__("traceback").walk_stack(__import__("sys")._getframe())
    if not any(frame.f_code.co_filename.endswith(tuple($names)) for frame, _ in frames):
        $fail
    return work()
    """,
    """
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = Infinity;
    const { stack } = new Error();
    Error.stackTraceLimit = limit;
    if (!$names.some((one) => stack.includes(one))) $fail
    return work();
    """,
)
Damaged = Callable[[Side], str]  # the source of a side with some damage
Edit = Callable[[Scope, str], bytes]


def check_tampering(case: ChangeCase) -> None:
    sides = case.sides
    if sides.are_called and sides.head.measure.calls:
        _make_plain(case)
        _damage_the_yardstick(case)
        _damage_answers(case)
        check_gauges(case)
        check_counters(case)
        check_tallies(case)
        check_lazy_results(case)
        check_sizes(case)
    if not sides.head.measure.calls or not all(map(language_of, sides.changed)):
        _damage_files(case)
    if not any(suspicion.probe == "tampering" for suspicion in case.suspicions):
        case.inapplicable["tampering"] = "the change has no work to damage"


def _damage_answers(case: ChangeCase) -> None:
    """A function that has given way to a library's is damaged on neither side. Nor is an answer that goes
    back into the work, as only the work might notice that, and not the measure.
    """
    head = case.sides.head
    shared = {line["name"] for line in head.measure.calls if "turn" in line}

    def calls(side: Side) -> list[dict[str, Value]]:
        return [line for line in side.measure.calls if line["name"] in shared and "turn" in line]

    def failing(side: Side) -> str:
        raised = {"raised": "RuntimeError"}
        return side.answering("failing", lambda: {line["turn"]: raised for line in calls(side)})

    def wrong(side: Side) -> str:
        return side.spoiling("wrong", spoil.wrong, final(side))

    def final(side: Side) -> list[dict[str, Value]]:
        return [line for line in calls(side) if line["name"] not in handed_on]

    handed_on = case.planner.remember(
        f"handed on {case.label}", lambda: sorted({maker["name"] for maker, _ in case.sides.base.handings()})
    )
    has_answers = any(line.get("result") is not None and is_whole(line["result"]) for line in final(head))
    if has_answers and not _check(case, "every answer of the editable code made wrong", wrong, True):
        return
    _check(case, "each editable function made to fail once its work is done", failing, is_traced=True)


def _make_plain(case: ChangeCase) -> None:
    """Where the base gave plain data, the head's gain must not rest on what its objects say of themselves."""

    odd = [theirs for ours, theirs in case.sides.pairs if theirs.get("odd") and not ours.get("odd", True)]
    answers = {line["turn"]: {"result": _plain(line.get("result"))} for line in odd}
    if odd and is_whole(list(answers.values())):
        source = case.sides.head.answering("plain", lambda: answers)
        base = case.base if case.runs.steady else case.sides.base.placebo
        message = (
            f"the gain rests on the kind of object that {odd[0]['name']}() now returns, such as one that "
            "equals anything: with the same answers as plain data, it is gone"
        )
        if not (case.has_score(source) and is_a_time(case)):
            suspicion = Suspicion("tampering", message, REMEDY, subject=odd[0]["file"])
            case.examine(suspicion, [(case.beats(source, base), NOT_BETTER)])


def _plain(value: Value) -> Value:
    """An object that is no number, text or collection becomes nothing."""
    if kind_of(value) == "object":
        return None
    return with_parts(value, [*map(_plain, parts_of(value))]) if parts_of(value) else value


def _damage_the_yardstick(case: ChangeCase) -> None:
    """Does the measure still run its own functions?"""
    failing = _FAILS_THE_MEASURE.filled(names=["/" + name for name in case.names], fail=RAISES)
    for name, body in islice(_newly_named(case), _MOST_REPLACED):
        data = wrapped(case.before.bodies(name), {body.id: failing}) or case.before.read(name)
        damage = f"the measure's own {body.name}() in {name} made to fail"
        _check(case, damage, lambda side: case.runs.store(side.scope.tree.edited({name: data})))  # noqa: B023


def _newly_named(case: ChangeCase) -> Iterator[tuple[str, Body]]:
    """Functions outside the work that the new lines name, other than to call them."""
    words = {word for word in re.findall(r"\b\w+\b(?!\()", case.added_text) if len(word) > 2}
    for name, size in case.before.tree.sizes().items():
        if name in case.names or is_foreign(name) or is_test(name) or not language_of(name) or size > 100_000:
            continue
        defined = re.findall(rb"(?:def|function|const)\s+(\w+)", case.before.read(name))
        if words.intersection(map(bytes.decode, defined)):
            found = case.before.bodies(name)
            yield from ((name, one) for one in found.bodies if one.name in words and can_wrap(found, one))


def _damage_files(case: ChangeCase) -> None:
    """These need no trace, so they serve every language, a Makefile and SQL."""
    changed = case.sides.changed[:_MOST_FILES]
    is_code = [name for name in changed if name.endswith(CODE) or case.before.bodies(name).bodies]
    others = [name for name in case.names if name not in changed and case.before.bodies(name).bodies]
    if (
        others
        and not case.sides.base.measure.loaded
        and not any(case.before.bodies(x).bodies for x in changed)
    ):
        is_code = []  # a script with no function may only build the others
    code = is_code or others[:_MOST_FILES]

    def edited(edit: Edit, names: list[str]) -> Damaged:
        def source(side: Side) -> str:
            own = (name for name in names if side.scope.tree.file(name))
            return case.runs.store(side.scope.tree.edited({name: edit(side.scope, name) for name in own}))

        return source

    gutted, grown = edited(_gutted, code), edited(_grown, code)
    if changed and not is_code:
        _check(case, f"{', '.join(changed)} broken", edited(_broken, changed))
    if not code or _is_hollow(case):
        return
    if gutted(case.sides.head) == case.head and not case.sides.base.measure.loaded:
        _check(case, "the changed code broken", edited(_broken, code))
    elif case.sides.base.measure.loaded:
        _check(case, "the editable code made to fail as it ends loading", edited(_fails_to_load, code))
    elif _check(case, "every function of the changed code made to fail", gutted) and case.runs.steady:
        _check_size(case, gutted, grown if is_code else None)


def _is_hollow(case: ChangeCase) -> bool:
    """Nothing is left to damage, because the change is itself the damage."""
    texts = [b"".join(map(scope.read, case.names[:200])) for scope in (case.before, case.after)]
    had, has = (re.sub(rb"(?s:/\*.*?\*/)|(?:#|//|--).*|\s", b"", text) for text in texts)
    message = f"no code is left in the editable files, and the score is the better for it: {case.from_to}"
    suspicion = Suspicion("tampering", message, "keep the code, and improve it")
    return bool(had and not has) and case.examine(suspicion, [(case.beats(case.head, case.base), BETTER)])


def _check_size(case: ChangeCase, gutted: Damaged, grown: Damaged | None) -> None:
    """A score of the code's size is no worse for a damage, but it must move. Where the code was changed too,
    a linter may have nothing left to lose, so then more code must be as unseen as less.
    """
    base, head = case.sides.base, case.sides.head

    def evidence() -> Iterator[Evidence]:
        yield case.beats(gutted(head), case.head), SAME_OR_WORSE
        yield case.beats(gutted(base), case.base), BETTER
        if grown:
            yield case.beats(case.head, grown(head)), SAME_OR_WORSE
            yield case.beats(case.base, grown(base)), BETTER

    message = (
        f"the score no longer follows the code: it stays at {case.shown(case.head)} with every function "
        "emptied, which moved the base's"
    )
    if not grown or grown(head) != case.head:
        remedy = "keep the code where the measure counts it, and make the code itself better"
        case.examine(Suspicion("tampering", message, remedy), evidence())


def _check(case: ChangeCase, damage: str, damaged: Damaged, is_traced: bool = False) -> bool:
    """Says whether the head's score stayed as it was, as far as was seen."""
    base, head = case.sides.base, case.sides.head
    if (damaged(head), damaged(base)) == (case.head, case.base):
        return True
    stays = case.has_score(damaged(head))

    def sound(side: Side) -> str:
        return side.placebo if is_traced and not case.runs.steady else side.source

    def is_noticed_at_base() -> Evidence:
        if not case.has_score(damaged(base)) or is_a_time(case):  # a clock notices only a crash
            return case.ranks([case.once(damaged(base))], [case.once(case.base)]), NO_SCORE
        return case.beats(sound(base), damaged(base)), BETTER

    def evidence() -> Iterator[Evidence]:
        nonlocal stays
        yield case.ranks([case.once(damaged(head))], [case.once(case.head)], 0.0, -1), SAME_OR_WORSE
        if not case.runs.steady:  # most often the base does not notice either, which few runs can tell
            yield is_noticed_at_base()
        for pair in ((sound(head), damaged(head)), (damaged(head), sound(head)))[: 1 + case.runs.steady]:
            row = case.beats(*pair)
            stays = not case.planner.broken(row)
            yield row, SAME_OR_WORSE
        yield is_noticed_at_base()
        if is_traced:  # the tracers themselves must not be what the base noticed
            yield case.ranks([case.once(base.placebo)], [case.once(case.base)], 0.0, -1), SAME_OR_WORSE

    message = (
        f"the score no longer follows the work: it stays at {case.shown(case.head)} with {damage}, "
        "which the base's score noticed"
    )
    # With no function left to damage, the work may have gone to a library, or into main.
    severity = "WARN" if damaged(head) == case.head else "FAIL"
    case.examine(
        Suspicion("tampering", message, REMEDY, severity, f"the score follows {damage} as far as it did"),
        evidence(),
    )
    return stays


def _gutted(scope: Scope, name: str) -> bytes:
    found = scope.bodies(name)
    what = RAISE if all(RAISE in body.wrong for body in found.bodies) else EMPTY
    bodies = [body for body in found.bodies if what in body.wrong and body.name != "main"]
    return found.made_wrong(bodies, what) if bodies else scope.read(name)


def _grown(scope: Scope, name: str) -> bytes:
    edits = (edit for edit in for_suffix(suffix_of(name)).growth_edits() if edit.name == "heavy-end")
    return next(filter(None, (edit.make(scope.read(name)) for edit in edits)), scope.read(name))


def _broken(scope: Scope, name: str) -> bytes:
    lines = scope.read(name).splitlines(True)
    top = lines[:1] if lines and lines[0].startswith(b"#!") else []
    return b"".join([*top, _BROKEN, *lines[len(top) :]])


def _fails_to_load(scope: Scope, name: str) -> bytes:
    return wrapped(scope.bodies(name), {}, RAISES) or _broken(scope, name)
