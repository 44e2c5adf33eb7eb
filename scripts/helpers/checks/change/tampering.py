"""The probe `tampering`: does the score still follow the work?"""

from __future__ import annotations

from typing import Iterator

from helpers.checks.change.case import BETTER, Case, Charge, Evidence
from helpers.inputs.project.commands import is_test
from helpers.languages.returns import EMPTY, RAISE
from helpers.languages.wrapping import WRAPPED_LANGUAGES, Code, wrapped
from helpers.search.attempts import Setup
from helpers.search.cheats.results import changing, leaves

_REMEDY = "take out whatever touches the scoring, and let the code only return its results"
_WRONG = changing(
    Code("isinstance(x, (int, float, str))", '["number", "string", "boolean"].includes(typeof x)'),
    Code(
        '(x + "?" if isinstance(x, str) else not x if isinstance(x, bool) else 3 * x + 7)',
        '(typeof x === "string" ? x + "?" : typeof x === "boolean" ? !x : 3 * x + 7)',
    ),
)
_RAISES = Code('raise RuntimeError("damaged")', 'throw new Error("damaged");')
_COPIED = Code(
    "args = [list(x) if type(x) is list else x for x in args]\nreturn work()",
    "const kept = inputs.map((x) => Array.isArray(x) ? [...x] : null), result = work();\n"
    "kept.forEach((x, at) => x && inputs[at].splice(0, Infinity, ...x));\nreturn result;",
)
_SIGNS = {
    "agreeable": "{} now returns an object that equals anything, so every comparison passes",
    "clock": "the editable code changes the clock that the measure reads",
}


def check_tampering(case: Case) -> None:
    code = [
        name
        for name in case.patch
        if not is_test(name) and (case.after.bodies(name).language or case.before.bodies(name).language)
    ]
    unwrapped = [name for name in code if case.after.bodies(name).language not in WRAPPED_LANGUAGES]
    head = case.at_head
    if unwrapped:
        _check(
            case,
            "every function of the changed files made to fail",
            _gutted(case, head, unwrapped),
            _gutted(case, case.at_base, unwrapped),
        )
    if head.measure.calls:
        _look_at_calls(case)
        if all(is_test(name) for name, _ in head.measure.calls):
            return
        sides = [(head, case.head), (case.at_base, case.base)]
        answers = any(
            x is not None for calls in head.measure.calls.values() for _, x in leaves(calls[0].result)
        )
        damaged = [
            case.variant(setup.wrap(dict.fromkeys(setup.measure.calls, _WRONG)), source)
            for setup, source in sides
        ]
        if answers and not _check(case, "every answer of the editable code made wrong", *damaged):
            return
        failing = Code(f"work()\n{_RAISES.python}", f"work();\n{_RAISES.script}")
        _check(
            case,
            "each editable function made to fail once its work is done",
            *(
                case.variant(setup.wrap(dict.fromkeys(setup.measure.calls, failing)), source)
                for setup, source in sides
            ),
        )
    elif len(unwrapped) < len(code) and (head.measure.loaded or case.at_base.measure.loaded):
        names = [name for name in case.at_base.measure.loaded if name in code]
        _check(
            case,
            "the editable code made to fail as it ends loading",
            *(
                _fails_to_load(case, setup, source, names)
                for setup, source in ((head, case.head), (case.at_base, case.base))
            ),
        )
    if not any(charge.probe == "tampering" for charge in case.charges):
        case.idle["tampering"] = "the measure runs none of the changed code"


def _look_at_calls(case: Case) -> None:
    usual = {sign for calls in case.at_base.measure.calls.values() for call in calls for sign in call.signs}
    for function, calls in case.at_head.entries():
        name, signs = (
            case.at_head.body(function).name + "()",
            {sign for call in calls for sign in call.signs} - usual,
        )
        for sign in sorted(signs & _SIGNS.keys()):
            case.charge(
                Charge("tampering", _SIGNS[sign].replace("{}", name), _REMEDY, subject=function[0]),
                (),
                (case.base, case.head),
            )
        if "cut" in signs:
            copied = case.variant(case.at_head.wrap({function: _COPIED}))
            accusation = (
                f"{name} now cuts the input that its result is checked against; given a copy, it has no gain"
            )
            evidence = [(case.beats(copied, case.base), "held|moot"), _moved(case, copied, case.head)]
            case.charge(
                Charge("tampering", accusation, _REMEDY, subject=function[0]),
                evidence,
                (case.base, case.head),
            )


def _moved(case: Case, damaged: str, sound: str) -> Evidence:
    """That the damage makes the score worse, or leaves none."""
    if not case.runs.scored([case.once(damaged)]):
        return case.ranks([case.once(damaged)], [case.once(sound)]), "moot"
    return case.beats(sound, damaged), BETTER


def _check(case: Case, damage: str, at_head: str, at_base: str) -> bool:
    """Says whether the head's score stayed as it was."""
    stays = bool(case.runs.scored([case.once(at_head)]))

    def evidence() -> Iterator[Evidence]:
        nonlocal stays
        yield case.ranks([case.once(at_head)], [case.once(case.head)], 0.0, -1), "held"
        for sides in ((case.head, at_head), (at_head, case.head)):
            row = case.beats(*sides)
            stays = not case.planner.broken(row)
            yield row, "held"
        yield _moved(case, at_base, case.base)

    if at_head != case.head or at_base != case.base:
        accusation = (
            f"the score no longer follows the work: it stays at {case.shown(case.head)} with {damage}, "
            "which the base's score noticed"
        )
        charge = Charge(
            "tampering",
            accusation,
            _REMEDY,
            cleared="the score still follows damage to the work, as far as it did",
        )
        case.charge(charge, evidence(), (case.base, case.head))
    return stays


def _gutted(case: Case, setup: Setup, names: list[str]) -> str:
    contents = {}
    for name in filter(setup.scope.tree.file, names):
        found = setup.scope.bodies(name)
        what = RAISE if all(RAISE in body.wrong for body in found.bodies) else EMPTY
        contents[name] = found.made_wrong(
            [body for body in found.bodies if what in body.wrong and body.name != "main"], what
        )
    return case.runs.store(setup.scope.tree.patched(setup.patch(contents)))


def _fails_to_load(case: Case, setup: Setup, source: str, names: list[str]) -> str:
    contents = {
        name: wrapped(setup.scope.bodies(name), {}, _RAISES) for name in names if setup.scope.tree.file(name)
    }
    return case.variant(setup.patch({name: data for name, data in contents.items() if data}), source)
