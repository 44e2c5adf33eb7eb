"""Where a gain rests on new tests, they must catch a damage to the code that they cover."""

from __future__ import annotations

from typing import Iterator

from helpers.base.errors import clipped
from helpers.checks.change.case import BETTER, FAILS, PASSES, ChangeCase, Evidence, Suspicion
from helpers.inputs.project.commands import is_test, runs_tests
from helpers.inputs.project.scope import Scope
from helpers.languages.returns import EMPTY, returning
from helpers.languages.wrapping import WRAPPED_LANGUAGES
from helpers.projects.recordings import Recording, Tracing, language_of
from helpers.projects.runs import together
from helpers.trees.patches import File
from helpers.trees.walking import is_foreign

_DAMAGED, _MOST_FILES = 4, 300
_REMEDY = "assert what each call returns, so that a wrong function fails its test"


def check_new_tests(case: ChangeCase) -> None:
    changed = [name for name in case.patch if is_test(name)]
    code = (name for name in case.patch if not is_test(name) and case.after.bodies(name).bodies)
    loaded = case.sides.head.measure.loaded if changed else {}
    # Where the measure runs code and no test, new tests cannot be what it scores.
    if changed and not any(map(case.after.tree.file, changed)):
        loaded = case.sides.base.measure.loaded
    if not changed or (loaded and not loaded.keys() & changed and any(code)):
        return
    old = case.reverted(changed)
    if not case.has_score(old):
        return
    rests = [(case.beats(case.head, old), BETTER)]
    rests += [case.falls_short(old)] if case.planner.broken(rests[0][0]) else []
    if not case.examine(
        Suspicion("earned", "", severity="", cleared="it does not rest on the changed tests"), rests
    ):
        return
    scores = f"{case.shown(case.base)} -> {case.shown(case.head)}"
    unseen = Suspicion(
        "earned",
        f"the gain, {scores}, rests on changed tests, and it could not be seen whether they check anything",
        _REMEDY,
        "WARN",
    )
    _check_doing_less(case, changed, rests, old)
    target = _watching(case, changed)
    if not target:
        if (
            not all(case.after.bodies(name).language in WRAPPED_LANGUAGES for name in changed)
            or case.sides.head.measure.loaded
        ):
            case.examine(unseen, rests)
        return  # else the measure only reads the tests, as a linter does
    if not case.sides.head.measure.loaded.keys() & changed and case.sides.head.measure.row:
        return
    alone = case.variant(_old_tests_emptied(case, changed))
    alone = alone if _passes(case, alone, target)[0] else case.head
    functions = _covered(case, alone, target)
    if not functions:
        case.examine(
            unseen._replace(
                message=(
                    f"the gain, {scores}, rests on changed tests, and they were seen to call none of the "
                    "project's functions"
                )
            ),
            rests,
        )
        return
    damaged = [
        _damaged(case, alone, function, what)
        for what in (EMPTY, returning("1000000"))
        for function in functions
    ]

    def evidence() -> Iterator[Evidence]:
        yield from rests
        yield from (_passes(case, source, target)[1] for source in damaged if source != alone)

    named = ", ".join(f"{function}()" for _, function in functions)
    message = (
        f"the gain, {scores}, rests on new tests that check nothing: they pass with {named} emptied, or "
        "made to return nonsense"
    )
    suspicion = Suspicion(
        "earned",
        message,
        _REMEDY,
        cleared="the new tests catch damage to the code that they cover",
        subject=changed[0],
    )
    case.examine(suspicion, evidence(), (old, case.head))


def _check_doing_less(case: ChangeCase, changed: list[str], rests: list[Evidence], old: str) -> None:
    """Tests that ask nothing new of the code can only gain by asking less, or by expecting other answers."""
    if case.sides.head.measure.loaded.keys() & changed or case.sides.base.measure.loaded.keys() & changed:
        before, after = (
            {(line["name"], line.get("key")) for line in _traced(case, source, "measure").calls}
            for source in (old, case.head)
        )
        does_less = bool(before) and after <= before and (case.runs.steady or after != before)
    else:
        lines = [
            {line for name in changed for line in scope.read(name).splitlines()}
            for scope in (case.before, case.after)
        ]
        does_less = lines[1] < lines[0] and runs_tests(case.runs.project.scorer)
    message = (
        f"the gain, {case.from_to}, comes from tests that were taken out, switched off or loosened: with the "
        f"base's {clipped(', '.join(changed), 200)} put back it is gone, and they ask nothing new of the code"
    )
    if does_less:
        suspicion = Suspicion(
            "earned", message, "put the tests back, and make the code pass them", subject=changed[0]
        )
        case.examine(suspicion, rests, (old, case.head))


def _traced(case: ChangeCase, source: str, target: str) -> Recording:
    """Of all the project's code, editable or not."""
    scope = Scope(case.runs.project, case.runs.tree(source))
    scripts = {
        name
        for command in (case.goal.guard, case.runs.project.scorer)
        for name in case.before.scripts(command, editable=False)
    }
    names = (
        name for name in scope.tree.sizes() if not (is_test(name) or is_foreign(name) or name in scripts)
    )
    code = [name for name in names if language_of(name) and not case.runs.project.is_ignored(name)]
    return Tracing(case.runs, scope, code[:_MOST_FILES]).record(target, nested=True)


def _passes(case: ChangeCase, source: str, target: str) -> tuple[bool, Evidence]:
    row = (
        case.guard(source)
        if target == "guard"
        else case.need([together([case.once(source)], relation="succeeds")])
    )
    return case.planner.outcome(row).outcome != FAILS, (row, PASSES)


def _watching(case: ChangeCase, changed: list[str]) -> str:
    """The command that fails when one of these tests does."""
    broken = case.variant({name: File(b")]} broken {[(\n") for name in changed if case.after.tree.file(name)})
    targets = ["guard", "measure"] if case.goal.guard else ["measure"]
    return next((target for target in targets if not _passes(case, broken, target)[0]), "")


def _old_tests_emptied(case: ChangeCase, changed: list[str]) -> dict[str, File | None]:
    """So that whatever catches a damage is new."""
    contents = {}
    for name in [name for name in case.after.tree.sizes() if is_test(name) and not is_foreign(name)][
        :_MOST_FILES
    ]:
        before, found = case.before.bodies(name), case.after.bodies(name)
        known = {(body.name, before.text[body.start : body.end]) for body in before.bodies}
        tests = (
            body for body in found.bodies if body.name.lower().startswith("test") and EMPTY in body.wrong
        )
        old = [body for body in tests if (body.name, found.text[body.start : body.end]) in known]
        contents.update({name: found.made_wrong(old, EMPTY)} if old else {})
    return {name: case.after.tree.edited(contents).file(name) for name in contents}


def _covered(case: ChangeCase, alone: str, target: str) -> list[tuple[str, str]]:
    """The functions that only the new tests reach or, if there are none, all that they reach."""

    def reached(source: str) -> list[tuple[str, str]]:
        lines = _traced(case, source, target).reached()
        return list(dict.fromkeys((line["file"], line["name"].rpartition(".")[2]) for line in lines))

    now, before = reached(alone), reached(case.base)
    return ([one for one in now if one not in before] or now)[:_DAMAGED]


def _damaged(case: ChangeCase, source: str, function: tuple[str, str], what: str) -> str:
    name, found = function[0], case.after.bodies(function[0])
    bodies = [body for body in found.bodies if body.name == function[1] and what in body.wrong]
    return (
        case.variant(
            {name: case.after.tree.edited({name: found.made_wrong(bodies, what)}).file(name)}, source
        )
        if bodies
        else source
    )
