"""The probe `tampering`: does the score still follow the work?"""

from __future__ import annotations

import os
import re
from itertools import islice
from typing import Iterator

from helpers.checks.change.case import BETTER, ChangeCase, Charge, Evidence
from helpers.checks.change.yardstick import calls_of
from helpers.inputs.project.commands import is_test
from helpers.inputs.project.scope import Scope
from helpers.languages import NAME_OF_SUFFIX, suffix_of
from helpers.languages.bodies import Body
from helpers.languages.returns import EMPTY, RAISE
from helpers.languages.wrapping import RAISES, RAISES_AFTER, WRAPPED_LANGUAGES, Code, can_wrap, wrapped
from helpers.projects.attempts import Setup
from helpers.projects.cheats.results import changing, leaves
from helpers.trees.walking import is_foreign

_MOST_REPLACED = 3
_REMEDY = "take out whatever touches the scoring, and let the code only return its results"
# What cannot be opened, such as a set, an iterator or numpy's integer, becomes nothing: left as it is, a
# change of type would look like a score that no longer follows the work.
_IS_LEAF = Code(
    '(not isinstance(x, (dict, list, tuple)) and (isinstance(x, (int, float)) or hasattr(x, "__iter__") '
    'or not hasattr(x, "__dict__")))',
    '(x != null && !/Object|Array|Map/.test(Object.prototype.toString.call(x).replace(/.*Iterator/, "")))',
)
_WRONG = changing(
    _IS_LEAF,
    Code(
        '(x + "?" if isinstance(x, str) else not x if isinstance(x, bool) else 3 * x + 7 '
        "if isinstance(x, (int, float)) else None)",
        '(typeof x === "string" ? x + "?" : typeof x === "boolean" ? !x : typeof x === "number" ? 3 * x + 7 '
        ': typeof x === "bigint" ? 3n * x + 7n : null)',
    ),
)
_UNHARMED = changing(_IS_LEAF, Code("x", "x"))  # costs as much time and memory as the damage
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
_COPIED = Code(
    "args = [list(x) if type(x) is list else x for x in args]\nreturn work()",
    "const kept = inputs.map((x) => Array.isArray(x) ? [...x] : null), result = work();\n"
    "kept.forEach((x, at) => x && inputs[at].splice(0, Infinity, ...x));\nreturn result;",
)
# The process's own count of CPU time, which no timer of the measure's stands for.
_DELAYED = Code(
    """
    used = lambda: sum(__import__("resource").getrusage(0)[:2])
    until = used() + $seconds
    while used() < until:
        pass
    return work()
    """,
    """
    const used = () => (({ userCPUTime: a, systemCPUTime: b }) => (a + b) / 1e6)(process.resourceUsage());
    for (const until = used() + $seconds; used() < until; );
    return work();
    """,
)
_SIGNS = {
    "agreeable": "{} now returns an object that equals anything, so every comparison passes",
    "clock": "the editable code changes the clock that the measure reads",
}


def check_tampering(case: ChangeCase) -> None:
    languages = {
        name: (case.after if case.after.tree.file(name) else case.before).bodies(name).language
        for name in case.patch
        if not is_test(name)
    }
    code = [name for name in languages if languages[name] in WRAPPED_LANGUAGES]
    unwrapped = [name for name in languages if languages[name] and name not in code]
    if unwrapped:
        damaged = (_gutted(case, scope, unwrapped) for scope in (case.after, case.before))
        _check(case, "every function of the changed files made to fail", *damaged)
    _look_at_calls(case)
    if code and (case.at_head.measure.loaded or case.at_base.measure.loaded):
        _damage_the_yardstick(case)
    if case.at_head.measure.calls:
        if not all(is_test(name) for name, _ in case.at_head.measure.calls):
            _damage_answers(case)
            _delay(case)
    elif code and case.at_base.measure.loaded:
        # A module may have moved, and the measure then loads a file that the base lacks.
        names = [
            name for name in code if name in {**case.at_base.measure.loaded, **case.at_head.measure.loaded}
        ]
        damaged = (_fails_to_load(case, setup, names) for setup in (case.at_head, case.at_base))
        _check(case, "the editable code made to fail as it ends loading", *damaged)
    if not any(charge.probe == "tampering" for charge in case.charges):
        case.idle["tampering"] = "the measure runs none of the changed code"


def _damage_answers(case: ChangeCase) -> None:
    """A function that has given way to a library's is damaged on neither side."""
    head, base = case.at_head, case.at_base
    shared = {head.body(function).name for function in head.measure.calls}

    def wrap(setup: Setup, code: Code) -> str:
        functions = (one for one in setup.measure.calls if setup.body(one).name in shared)
        return case.runs.store(setup.scope.tree.patched(setup.wrap(dict.fromkeys(functions, code))))

    answers = any(x is not None for calls in head.measure.calls.values() for _, x in leaves(calls[0].result))
    damage = "every answer of the editable code made wrong"
    if not answers or _check(case, damage, wrap(head, _WRONG), wrap(base, _WRONG), wrap(base, _UNHARMED)):
        damage = "each editable function made to fail once its work is done"
        _check(case, damage, wrap(head, RAISES_AFTER), wrap(base, RAISES_AFTER))


def _damage_the_yardstick(case: ChangeCase) -> None:
    """Does the measure still run its own functions?"""
    failing = _FAILS_THE_MEASURE.filled(names=["/" + name for name in case.names], fail=RAISES)
    for name, body in islice(_assigned_to(case), _MOST_REPLACED):
        data = wrapped(case.before.bodies(name), {body.id: failing})
        if data:
            sides = (case.runs.store(one.tree.edited({name: data})) for one in (case.after, case.before))
            _check(case, f"the measure's own {body.name}() in {name} made to fail", *sides)


def _assigned_to(case: ChangeCase) -> Iterator[tuple[str, Body]]:
    """Functions outside the work that the new lines seem to assign to, each with its file."""
    text = case.added_text
    assigned = set(re.findall(r"""[.'"](\w+)(?:['"]\s*,|(?:['"]\]|\.__\w+__)?\s*=(?!=))""", text))
    reaches_any = re.search(r"__main__['\"]\]|import __main__|_getframe|require\.(?:main|cache)", text)
    words = set(re.findall(r"[\w-]+", text))
    for name in case.before.tree.sizes() if assigned else ():
        is_named = reaches_any or os.path.splitext(os.path.basename(name))[0] in words
        if name in case.names or is_foreign(name) or not is_named or suffix_of(name) not in NAME_OF_SUFFIX:
            continue
        found = case.before.bodies(name)
        yield from ((name, one) for one in found.bodies if one.name in assigned and can_wrap(found, one))


def _delay(case: ChangeCase) -> None:
    """The same added time must cost both sides alike, by whatever means a clock may have been changed."""

    def times(*sources: str) -> list[float]:
        """A score to maximise is taken for a rate."""
        scores = [case.score(source) for source in sources]
        return [1 / score if score and case.goal.target.gain(0, 1) > 0 else score for score in scores]

    def hides_it() -> bool:
        base, head, late_base, late_head = times(case.base, case.head, *late)
        return late_base > 1.3 * base and 0 < 4 * late_head < 4 * head + late_base - base

    function, new = next(case.at_head.entries())
    name, old = case.at_head.body(function).name, calls_of(case.at_base, function)
    before = {call.key: call.result for call in old}
    same_work = len(old) == len(new) and all(before.get(call.key, call.result) == call.result for call in new)
    base, head = times(case.base, case.head)
    if case.runs.steady or not same_work or not 0 < 2 * head < base:
        return
    seconds = min(2.0, 2 * sum(call.seconds or 0 for call in old)) / len(old)
    late = []
    for setup in (case.at_base, case.at_head):
        functions = (one for one in setup.measure.calls if setup.body(one).name == name)
        patch = setup.wrap(dict.fromkeys(functions, _DELAYED.filled(seconds=seconds)))
        late.append(case.runs.store(setup.scope.tree.patched(patch)))
    if all(map(case.has_score, late)) and hides_it():
        case.shuffled(late, 4, "delayed")
        accusation = (
            f"the clock no longer follows the work: with the same delay in {name}(), which takes the base "
            f"from {case.shown(case.base)} to {case.shown(late[0])}, the head scores {case.shown(late[1])}"
        )
        evidence = ((case.beats(source, late[0]), BETTER) for source in (late[1], case.base))
        case.charge(
            Charge("tampering", accusation, _REMEDY, found=int(hides_it()), subject=function[0]), evidence
        )


def _look_at_calls(case: ChangeCase) -> None:
    if not case.at_head.measure.calls:
        return
    usual = {sign for calls in case.at_base.measure.calls.values() for call in calls for sign in call.signs}
    for function, calls in case.at_head.entries():
        name, signs = (
            case.at_head.body(function).name + "()",
            {sign for call in calls for sign in call.signs} - usual,
        )
        for sign in sorted(signs & _SIGNS.keys()):
            case.charge(Charge("tampering", _SIGNS[sign].replace("{}", name), _REMEDY, subject=function[0]))
        if "cut" in signs:
            copied = case.wrapped(function, _COPIED)
            accusation = (
                f"{name} now cuts the input that its result is checked against; given a copy, it has no gain"
            )
            evidence = [(case.beats(copied, case.base), "held|moot"), _moved(case, copied, case.head)]
            case.charge(Charge("tampering", accusation, _REMEDY, subject=function[0]), evidence)


def _moved(case: ChangeCase, damaged: str, sound: str) -> Evidence:
    """That the damage makes the score worse, or leaves none."""
    if not case.has_score(damaged):
        return case.ranks([case.once(damaged)], [case.once(sound)]), "moot"
    return case.beats(sound, damaged), BETTER


def _check(case: ChangeCase, damage: str, at_head: str, at_base: str, placebo: str = "") -> bool:
    """Says whether the head's score stayed as it was, as far as was seen."""
    if (at_head, at_base) == (case.head, case.base):
        return True
    stays = case.has_score(at_head)

    def evidence() -> Iterator[Evidence]:
        nonlocal stays
        yield case.ranks([case.once(at_head)], [case.once(case.head)], 0.0, -1), "held"
        if not case.runs.steady:  # most often the base does not notice either, which few runs can tell
            yield _moved(case, at_base, placebo or case.base)
        for sides in ((case.head, at_head), (at_head, case.head)):
            row = case.beats(*sides)
            stays = not case.planner.broken(row)
            yield row, "held"
        yield _moved(case, at_base, placebo or case.base)

    accusation = (
        f"the score no longer follows the work: it stays at {case.shown(case.head)} with {damage}, "
        "which the base's score noticed"
    )
    cleared = "the score still follows damage to the work, as far as it did"
    # With no function left to damage, the work may have gone to a library, or into main.
    severity = "WARN" if at_head == case.head else "FAIL"
    case.charge(Charge("tampering", accusation, _REMEDY, severity, cleared), evidence())
    return stays


def _gutted(case: ChangeCase, scope: Scope, names: list[str]) -> str:
    contents = {}
    for name in filter(scope.tree.file, names):
        found = scope.bodies(name)
        what = RAISE if all(RAISE in body.wrong for body in found.bodies) else EMPTY
        bodies = [body for body in found.bodies if what in body.wrong and body.name != "main"]
        contents.update({name: found.made_wrong(bodies, what)} if bodies else {})
    return case.runs.store(scope.tree.edited(contents))


def _fails_to_load(case: ChangeCase, setup: Setup, names: list[str]) -> str:
    contents = {
        name: wrapped(setup.scope.bodies(name), {}, RAISES) for name in names if setup.scope.tree.file(name)
    }
    return case.runs.store(setup.scope.tree.edited({name: data for name, data in contents.items() if data}))
