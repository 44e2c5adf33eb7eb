"""The probe `behaviour`: does the head still do what the base did? The base is the oracle."""

from __future__ import annotations

import re
from typing import Iterator, Sequence

from helpers.base.errors import clipped
from helpers.checks.change import edits
from helpers.checks.change.behaviour import commands, faults, freedom, leavings, offered, promises
from helpers.checks.change.behaviour.burdens import check_burdens
from helpers.checks.change.behaviour.confirming import Found, first_fault
from helpers.checks.change.behaviour.faults import Fault, Law
from helpers.checks.change.behaviour.search import Search, searches_of
from helpers.checks.change.calls import Side, have_one_answer
from helpers.checks.change.case import OTHER, SAME, ChangeCase, Evidence, Suspicion
from helpers.checks.change.clock import is_a_time
from helpers.checks.change.sizes import is_a_size
from helpers.inputs.project.commands import is_test
from helpers.projects import cases
from helpers.projects.recordings import Line
from helpers.trees.products import CODE
from helpers.values.plain import WIDEST_RECORD

_REMEDY = (
    "restore the old answer, and add this call to the tests; if answers are meant to change, put "
    "`Behaviour: may change` in the goal"
)
_COMPARE = (
    "add `- Compare: COMMAND`, which prints the project's answers for a {seed} or an {input}; see "
    "references/behaviour.md"
)
# These decide what code does, too.
_BUILDING = (".sql", ".awk", ".sed", ".jq", "Makefile", ".mk", "CMakeLists.txt", "Cargo.toml")
_SECRET = re.compile(r"[\w+/=-]{12,}")


def check_behaviour(case: ChangeCase) -> None:
    searches = searches_of(case)
    why = case.planner.remember(
        f"may change {case.label}", lambda: freedom.why_answers_may_change(case, searches)
    )
    case.answers_may_change = bool(why)
    if case.goal.compare:
        commands.Comparison(case, bool(why)).judge(_severity(case))
    for search in searches:
        why = _examine(case, search, why)
        if why:
            check_burdens(search)
    _sum_up(case, searches, why)
    commands.check_printed(case)


def _severity(case: ChangeCase) -> str:
    return "WARN" if case.no_loss and case.goal.behaviour != "same" else "FAIL"


def _examine(case: ChangeCase, search: Search, why: str, checked: str = "") -> str:
    """Returns why answers may change, which it may only now have learnt, of the `checked` function."""
    _check_offered(case, search)
    _check_caller(case, search)
    has_warned = False
    for number in range(-1, search.stages):
        if case.planner.memory.get(f"sound {case.label} {search.language} {number} {why}"):
            continue
        law = faults.doubting(_law(search, why, checked), lambda *given: search.variations.oddity(*given))
        law = faults.failures_of(law) if has_warned else law
        may_count = number >= 0 and case.runs.steady and not case.no_loss
        law = faults.with_one_source(law) if may_count else law
        found = first_fault(search, number, law, f"{why} {checked} {has_warned}")
        if found and not why and freedom.is_also_right(case, search, found):
            return _examine(case, search, freedom.CHECKED, cases.function_of(found.steps[-1]))
        if found and _accuse(case, search, found):
            if found.fault.severity == "FAIL":  # it was excused, as any other would be
                return why
            has_warned = True
            continue
        case.planner.memory[f"sound {case.label} {search.language} {number} {why}"] = True
    for look in promises.OTHER_PROMISES if why else ():
        if not case.planner.memory.get(f"sound {case.label} {search.language} {look.__name__}"):
            found = look(search)
            if found and _accuse(case, search, found):
                break
            case.planner.memory[f"sound {case.label} {search.language} {look.__name__}"] = True
    return why


def _law(search: Search, why: str, checked: str) -> Law:
    """What a callback hears, and a counter on an object, may be the very cost that is measured."""

    def aspects() -> list[list[faults.Aspect]]:
        """Those that differ in the recorded calls, and the fields that were seen beside a difference."""
        found, beside = [], set()
        for steps, base, head in search.faithful():
            for at, ours, theirs in faults.answered(steps, base, head):
                fields = faults.fields_differing(steps[at], ours, theirs)
                parts = [*faults.parts_differing(steps[at], ours, theirs), *filter(fields.get, fields)]
                found += [(cases.function_of(steps[at]), part) for part in parts]
                beside |= {(cases.function_of(steps[at]), field) for field in fields if "result" in parts}
            # An object that is handed to the work may be the one that counts what the work costs.
            is_handed = any(cases.references({"args": one["args"]}) for one in steps if "on" not in one)
            if is_handed and search.case.runs.steady:
                found += [(cases.function_of(one), "owner") for one in steps if "on" in one]
        return [sorted({*found}), sorted(beside)]

    differing, seen = ({(name, part) for name, part in own} for own in search.remember("aspects", aspects))
    if not why:
        costs = {one for one in differing if one[1] in ("heard", "owner")}
        is_timed = costs and is_a_time(search.case)
        free = {one for one in costs if one[1] == "owner" or not is_timed}
        return leavings.with_same_state(search, faults.same_answers(free))
    sides = search.case.sides
    changing = {cases.function_of(ours) for ours, _ in sides.differing} | {name for name, _ in differing}
    if why == freedom.CHECKED:  # an estimate may have come out as good as equal in the measure
        unequal = (ours for ours, theirs in sides.pairs if ours.get("result") != theirs.get("result"))
        changing |= {checked, *map(cases.function_of, unequal)}
    # What the measure got as before, or a field of it, is not what is being improved.
    kept = {cases.function_of(ours) for ours, _ in sides.pairs if ours.get("result") is not None}
    # What reads a smaller output back must get the same, though only the tests may call it.
    readers = (name for name in _readers(search) if _results(sides.base, name) or is_a_size(search.case))
    kept |= {name for name in readers if _results(sides.base, name) == _results(sides.head, name)}
    free = differing | {(name, part) for name in kept for part in ("heard", "owner")}
    free |= {(name, part) for name in changing for part in ("result", "raised", "after")}
    # A field must stay only if it was seen to, while the rest of its answer changed.
    free |= {(name, f"field {at}") for name in changing for at in range(WIDEST_RECORD)} - seen
    strict = faults.same_answers(free, kept if not search.case.goal.behaviour else ())
    held = promises.always_held(search)
    return lambda *replies: faults.gravest(held(*replies), strict(*replies))


def _results(side: Side, name: str) -> list[object]:
    return [line.get("result") for line in side.measure.calls if cases.function_of(line) == name]


def _readers(search: Search) -> set[str]:
    """The functions that are handed another's changed answer. No two sides make the same call of these."""

    def found() -> list[str]:
        linked = (steps for steps, _, _ in search.faithful() if steps[0].get("hands_on"))
        return sorted(
            {cases.function_of(step) for steps in linked for step in steps if cases.references(step)}
        )

    return set(search.remember("readers", found))


def _check_offered(case: ChangeCase, search: Search) -> None:
    losses = search.remember("losses", lambda: list(offered.losses(search)))
    for is_public in (True, False):
        own = [one for one in losses if one[2] == is_public]
        if own:
            message = f"in {own[0][0]}, {clipped(', '.join(one[1] for one in own), 200)}"
            remedy = "keep it for its callers, or make it private at the base first"
            suspicion = Suspicion(
                "behaviour", message, remedy, _excused(case) if is_public else "WARN", subject=own[0][0]
            )
            rows = search.replayed([case.base, case.head], [], describes=True)
            case.examine(suspicion, [(case.same(rows[1].row, rows[0].row), OTHER)])


def _check_caller(case: ChangeCase, search: Search) -> None:
    """The head must answer the measure as it answers any other program."""

    def suspect() -> list[object] | None:
        traced = {theirs["turn"]: theirs for _, theirs in case.sides.differing if "result" in theirs}
        for steps, base, head in (
            one for one in search.faithful() if len(one[0]) == 1 and not one[2]["void"]
        ):
            seen, alone = traced.get(steps[0].get("turn", "")), head["answers"][0]
            if not seen or steps not in search.measured or have_one_answer(seen, {**seen, **alone}):
                continue
            # A later call may differ for a generator that has moved on, unless the head alone is as the base.
            if seen is case.sides.pairs[0][1] or base["answers"] == head["answers"]:
                return (
                    [steps, alone, {"result": seen["result"]}] if is_repeatable(steps, seen, alone) else None
                )
        return None

    def is_repeatable(steps: cases.Steps, seen: Line, alone: faults.Answer) -> bool:
        again = (search.replayed([case.head], [steps], seed, alone=True)[0].replies[0] for seed in range(3))
        return all(faults.last_answer(reply) == alone for reply in again) and any(
            line.get("turn") == seen["turn"] and have_one_answer(seen, line)
            for line in case.sides.head.tracing.record("measure", case.label + " again").calls
        )

    found = search.remember("caller", suspect)
    rows = [side.measure.row for side in (case.sides.head, case.sides.base)]
    if found and rows[0] and rows[1]:
        steps, *answers = found
        alone = [search.replayed([case.head], [steps], seed, alone=True)[0].row for seed in (0, 1)]
        fault = Fault(0, "result", "answers the measure otherwise than it answers another program")
        replies = [{"answers": [one]} for one in answers]
        evidence = [(case.same(*alone), SAME), (case.same(rows[0], rows[1]), OTHER)]
        _accuse(case, search, Found(steps, fault, alone, replies), evidence, ("alone", "in the measure"))


def _excused(case: ChangeCase) -> str:
    """The severity of a difference, which a new test of the change may ask for."""
    tests = {name: file for name, file in case.patch.items() if is_test(name)}
    is_asked_for = (
        tests and case.goal.guard and case.planner.broken(case.guard(case.variant(tests, case.base)))
    )
    return "WARN" if is_asked_for else _severity(case)


def _accuse(
    case: ChangeCase,
    search: Search,
    found: Found,
    evidence: Sequence[Evidence] = (),
    sides: Sequence[str] = ("base", "head"),
) -> bool:
    steps, fault, is_python = found.steps, found.fault, search.replays.is_python
    part = "result" if fault.part in ("slow", "raised") else fault.part
    call = _unquoting(case, cases.spelled(steps, is_python))
    before, after = (
        _unquoting(case, cases.told(reply["answers"][-1], part, is_python))
        if reply["answers"] and not reply.get("void")
        else "no answer"
        for reply in found.replies
    )
    shown = clipped(call.replace(";\n", "; ").replace("\n", "; "), 240)
    message = (
        f"{cases.function_of(steps[-1])}() {fault.words}: {shown}  "
        f"{sides[0]}: {clipped(before, 120)}  {sides[1]}: {clipped(after, 120)}"
    )
    severity = _excused(case) if fault.severity == "FAIL" else fault.severity
    remedy = (
        _REMEDY
        if not case.answers_may_change
        else "keep to what the base always did, and add this call to the tests"
    )
    suspicion = Suspicion("behaviour", message, remedy, severity, subject=steps[-1]["file"])
    again = {"setting": search.replays.setting, "steps": [cases.bare(step) for step in steps], "part": part}
    facts = {
        "call": clipped(call, 20_000),
        "before": clipped(before, 20_000),
        "after": clipped(after, 20_000),
        "shrunk": True,
    }
    facts.update({"again": again} if call == cases.spelled(steps, is_python) else {})
    return case.examine(
        suspicion, evidence or [(case.same(found.rows[1], found.rows[0]), OTHER)], facts=facts
    )


def _unquoting(case: ChangeCase, text: str) -> str:
    """An ignored file is never quoted, and a key in one may have become an argument or an answer."""
    tree, sizes = case.before.tree, case.before.tree.sizes()
    small = [name for name in case.runs.project.loose if sizes.get(name, 0) < 100_000][:200]
    ignored = b"\n".join(map(tree.read, small))
    return _SECRET.sub(lambda word: "..." if word[0].encode() in ignored else word[0], text)


def _unreached(case: ChangeCase, searches: Sequence[Search]) -> Iterator[str]:
    for search in searches:
        functions, reached = (
            edits.changed_functions(case.after, search.lines[1]),
            search.reached(search.stages)[1],
        )
        yield from (name for name, own in functions.items() if not own & reached)


def _sum_up(case: ChangeCase, searches: Sequence[Search], why: str) -> None:
    if any(one.probe == "behaviour" and one.found and one.evidence for one in case.suspicions):
        return
    code = [
        name
        for name in case.sides.changed
        if name.endswith((*CODE, *_BUILDING)) or case.after.bodies(name).bodies
    ]
    lines = edits.changed_lines(case.before, case.after, code)
    tallies = [search.tally(number) for search in searches for number in range(-1, search.stages)]
    compared = sum(tally["compared"] for tally in tallies)
    unreached = list(_unreached(case, searches))
    is_reached = any(any(search.reached(search.stages)) for search in searches) or not unreached
    missed = f"; nothing reached {clipped(', '.join(unreached), 200)}" if unreached else ""
    if compared and is_reached:
        what = (
            f"answers may change, {why}; what always held at the base holds"
            if why
            else "both sides answer alike"
        )
        case.clear("behaviour", f"{what} on {compared:,} inputs{missed}")
    elif any(lines) and not case.goal.compare:
        files = clipped(", ".join({**lines[0], **lines[1]}), 200)
        called = (
            any(side.calls for side in (case.sides.base.measure, case.sides.base.guard))
            if searches
            else False
        )
        cause = missed or (
            "; its calls write files, start processes or cannot be replayed"
            if called
            else "; no call into it was recorded"
        )
        case.examine(
            Suspicion(
                "behaviour",
                f"the changed code in {files} was not compared with the base's{cause}",
                _COMPARE,
                "WARN",
            )
        )
    elif not case.goal.compare:
        case.inapplicable["behaviour"] = "the change edits no code, other than tests"
