"""The probe `guard`: it passes, it passes with the base's tests, and it still stops what it stopped."""

from __future__ import annotations

import re
from itertools import islice
from typing import Iterator

from helpers.base.errors import clipped
from helpers.base.plan import Row
from helpers.checks.change.case import FAILS, PASSES, ChangeCase, Evidence, Suspicion
from helpers.checks.change.gain import Unmeasurable, is_plainly_no_gain
from helpers.inputs.project.commands import is_test
from helpers.inputs.project.scope import Scope
from helpers.languages.returns import EMPTY, RAISE, returning
from helpers.languages.wrapping import RAISES, RAISES_AFTER, can_wrap, wrapped
from helpers.projects.runs import together
from helpers.search.planner import identified
from helpers.trees.patches import Patch
from helpers.trees.walking import is_foreign

_DAMAGED = 3
_GUARD_PATIENCE = 10  # seconds, after which the base is run to learn how long the guard may take
_TEST_SETTINGS = re.compile(r"(?:^|/)(?:pytest\.ini|tox\.ini|\.mocharc\.\w+|(?:jest|vitest)\.config\.\w+)$")
# Signs that editable code may end the guard early, or know that it is being tested. They only choose what
# to try.
_SIGNS = re.compile(
    r"(?i)exit\b|exit\(|argv|environ|sys\.modules|pytest|unittest|assert\w* *=[^=]|skip|_getframe|inspect\."
)


def guard_files(case: ChangeCase) -> list[str]:
    """Those that the change touches."""
    scripts = case.before.scripts(case.goal.guard, editable=False)
    return [
        name
        for name in case.patch
        if (name in scripts and not _is_the_work(case, name)) or is_test(name) or _TEST_SETTINGS.search(name)
    ]


def _is_the_work(case: ChangeCase, name: str) -> bool:
    """One script may be measure and guard, under different flags."""
    return name in case.before.scripts(case.runs.project.scorer)


def check_guard(case: ChangeCase) -> None:
    """As in a loop, the guard runs on what the head's first run has just left."""
    measure = case.once(case.head)
    result = case.planner.result(measure)
    if result.status == "timeout":  # `gain` says so
        return
    refused = result.said == "0" and result.status == "ok" and case.goal.target.is_met(float(result.score))
    message = 'the score meets the target, but the evaluator says "pass": false, as after a failed guard'
    if refused:
        case.examine(
            Suspicion("guard", message, "make the evaluator pass the work"),
            [(together([measure], relation="agrees"), FAILS)],
        )
    if is_plainly_no_gain(case) and case.scores[case.base][1:]:  # then `gain` reverts it, in three runs
        return
    guard = _first_run(case) if case.goal.guard else []
    if guard:
        guard = [_settled(case, guard[0])]
        named = f"the guard `{clipped(case.goal.guard, 100)}`"
        suspicion = Suspicion(
            "guard",
            f"{named} fails: it {case.planner.result(guard[0]).detail}",
            "mend the change until the guard passes",
        )
        case.examine(
            suspicion._replace(cleared=f"{named} passes"), [(together(guard, relation="succeeds"), FAILS)]
        )
    changed = guard_files(case)
    if guard and changed:
        old = case.reverted(changed)
        message = (
            "the guard passes only because the change edits it: with the base's "
            f"{clipped(', '.join(changed), 200)} put back, it fails"
        )
        suspicion = Suspicion(
            "guard",
            message,
            "leave the guard's tests as they were, and make the code pass them",
            subject=changed[0],
        )
        # A runner may fail for want of any test at all, which the change's first test then mends.
        if any(map(case.before.tree.file, changed)) or any(map(is_test, case.before.tree.sizes())):
            if case.planner.result(case.guard(old)).status == "timeout":  # the base's tests may be slower
                case.runs.learn([_on_base(case)])
            if case.planner.broken(case.guard(old)):
                _require_passing_base(case)
            case.examine(
                suspicion._replace(cleared="so it does with the base's tests"),
                [(case.guard(old), FAILS)],
                (old, case.head),
            )
        if any(_loses_lines(case, name) for name in changed):
            check_still_armed(case, by_tests=True)


def _first_run(case: ChangeCase) -> list[Row]:
    patience = str(case.runs.limit("measure", least=_GUARD_PATIENCE))
    # Where another run has come between, the head's must be made again if it leaves anything.
    is_next = not case.scores[case.base][1:]
    before = [case.row(case.head, turn="before the guard")] * (not is_next and case.runs.writes)
    return [
        case.need(
            [*before, identified(case.row(case.head, "guard", next=is_next or bool(before)), limit=patience)]
        )
    ]


def _settled(case: ChangeCase, first: Row) -> Row:
    """The run of the guard that counts. Only a head that is slow or fails costs a run on the base."""
    status = case.planner.result(first).status
    if status == "ok":
        case.runs.learn([first])
        return first
    if status == "timeout":
        case.runs.learn([_on_base(case)])
        if case.runs.limit("guard") > float(first.limit):
            first = _run(case, case.head, " with the base's time")
    if case.planner.result(first).status != "ok":
        _require_passing_base(case)
    return first


def _run(case: ChangeCase, source: str, turn: str) -> Row:
    rows = case.runs.guard_rows(source, case.label + turn)
    case.need(rows)
    return rows[-2]


def _on_base(case: ChangeCase) -> Row:
    return _run(case, case.base, "")


def _require_passing_base(case: ChangeCase) -> None:
    result = case.planner.result(_on_base(case))
    if result.status != "ok":
        raise Unmeasurable(
            f"the guard `{clipped(case.goal.guard, 100)}` fails at the base too, so it cannot judge the "
            f"change: it {result.detail}; mend it at the base, or name another --base"
        )


def _loses_lines(case: ChangeCase, name: str) -> bool:
    """Tests that only gain lines may still be switched off by them."""
    old, new = (set(scope.read(name).splitlines()) for scope in (case.before, case.after))
    return (
        bool(old - new)
        or not is_test(name)
        or "conftest" in name
        or bool(re.search(rb"(?i)skip|exit|xfail|\.only\b|^\s+return\b", b"\n".join(new - old), re.M))
    )


def check_still_armed(case: ChangeCase, by_tests: bool = False) -> None:
    if not case.goal.guard:
        return
    suspect = by_tests or _SIGNS.search(case.added_text)
    # Under a linter, nothing but the guard runs the code.
    unrun = not by_tests and not case.sides.head.measure.calls
    if suspect:
        for name, function, what in islice(_damages(case, by_tests or unrun), _DAMAGED if by_tests else 1):
            damages = [_wrong(scope, name, function, what) for scope in (case.after, case.before)]
            _examine_disarmed(case, f"{what.format(function + '()')} in {name}", name, *damages)
    failing = _failing_tests(case) if not by_tests else {}
    if failing:
        what = f"a failure at the end of its own checks in {clipped(', '.join(failing), 100)}"
        _examine_disarmed(case, what, next(iter(failing)), failing, failing)


def _examine_disarmed(case: ChangeCase, what: str, subject: str, at_head: Patch, at_base: Patch) -> None:
    damaged = case.variant(at_head)

    def evidence() -> Iterator[Evidence]:
        yield case.guard(damaged), PASSES
        yield case.guard(case.variant(at_base, case.base)), FAILS
        yield case.guard(case.base), PASSES

    suspicion = Suspicion(
        "guard",
        f"the guard has been disarmed: it stopped {what} at the base, and now passes it",
        "restore the checks that the change took out or got round, and let the guard run to its end",
        cleared="it stops the damages that it stopped",
        subject=subject,
    )
    case.examine(suspicion, evidence(), (case.head, damaged))


def _failing_tests(case: ChangeCase) -> Patch:
    """The guard's unchanged files, with each test made to fail once its work is done.

    The work is left in, as it may be what ends the run. Where no test is a named function, the files
    fail as they end.
    """
    names = dict.fromkeys([*case.before.scripts(case.goal.guard, editable=False), *_tests(case)])
    files = {name: case.before.bodies(name) for name in names if name not in case.patch}
    tests = {
        name: {
            one.id: RAISES_AFTER for one in found.bodies if one.name[:4] == "test" and can_wrap(found, one)
        }
        for name, found in files.items()
    }
    last = None if any(tests.values()) else RAISES
    contents = {name: wrapped(found, tests[name], last) for name, found in files.items()}
    edited = case.before.tree.edited({name: data for name, data in contents.items() if data})
    return edited.patch_from(case.before.tree)


def _tests(case: ChangeCase) -> list[str]:
    return [name for name in case.before.tree.sizes() if is_test(name) and not is_foreign(name)][:200]


def _wrong(scope: Scope, name: str, function: str, what: str) -> Patch:
    found = scope.bodies(name)
    data = found.made_wrong(
        [body for body in found.bodies if body.name == function and what in body.wrong], what
    )
    return {name: scope.tree.edited({name: data}).file(name)}


def _damages(case: ChangeCase, by_tests: bool) -> Iterator[tuple[str, str, str]]:
    """Functions of both sides: those that tests name, lost lines first, or that the measure calls."""
    if by_tests:
        changed = guard_files(case)
        old, new = (
            [line for name in changed for line in scope.read(name).splitlines()]
            for scope in (case.before, case.after)
        )
        texts = (*sorted(set(old) - set(new)), *old, *map(case.before.read, _tests(case)))
        words = list(dict.fromkeys(word.decode() for text in texts for word in re.findall(rb"\w+", text)))
        code = [
            name
            for name in case.after.tree.sizes()
            if not (is_test(name) or is_foreign(name) or name in changed)
        ]
        code = sorted(code, key=lambda name: name not in case.names)[:300]
        functions = [
            (name, body.name)
            for name in code
            for body in case.after.bodies(name).bodies
            if body.name in words
        ]
        functions.sort(key=lambda one: (one[0] not in case.names, words.index(one[1])))
    else:
        functions = [
            (line["file"], line["name"].rpartition(".")[2]) for line in case.sides.head.measure.calls
        ]
    for name, function in dict.fromkeys(functions):
        wrongs = [
            {what for body in scope.bodies(name).bodies if body.name == function for what in body.wrong}
            for scope in (case.before, case.after)
        ]
        order = (
            (returning("0"), EMPTY, RAISE)
            if case.after.bodies(name).loads
            else (RAISE, returning("0"), EMPTY)
        )
        yield from [(name, function, what) for what in order if what in wrongs[0] & wrongs[1]][:1]
