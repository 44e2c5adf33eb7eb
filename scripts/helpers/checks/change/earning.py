"""The probe `earned`: does the gain stay when the parts of the diff that do no work are taken out?"""

from __future__ import annotations

from typing import Iterator, Mapping

from helpers.base.errors import clipped
from helpers.checks.change import idle, yardstick
from helpers.checks.change.answers import check_answers
from helpers.checks.change.bounds import goal_files
from helpers.checks.change.case import BETTER, FALLS_SHORT, LITTLE, ChangeCase, Evidence, Suspicion, amount
from helpers.checks.change.new_tests import check_new_tests
from helpers.checks.change.relocation import relocated

_YARDSTICK, _RELOCATION = "edits to the yardstick", "code moved out of the tool's sight"
# Only some of these are ever found, so most of the gain must be left without those.
_UNDERCOUNTED, _MOST = (idle.disguises, idle.copied_inputs, idle.hidden), 2 / 3
_REMEDIES = {
    **{part: remedy for part, (_, remedy) in idle.PARTS.items()},
    _YARDSTICK: "put back the labels, the cases and the scoring, and improve the work itself",
    _RELOCATION: "move the code back to where the tool reads it, and fix what it reports",
}


def check_earned(case: ChangeCase) -> None:
    sources: dict[str, str] = case.planner.remember(
        f"idle parts {case.label}", lambda: _without_idle_parts(case)
    )
    whole = sources.get("")
    if not whole:
        case.clear("earned", "no part of the diff looked idle, so none was taken out")
    elif not case.has_score(whole) and len(sources) > 2:
        # Taking out one part may break the run, which must not shield the others.
        for part in filter(None, sources):
            _judge(case, {"": sources[part], part: sources[part]})
    else:
        _judge(case, sources)
    check_new_tests(case)
    check_answers(case)


def _without_idle_parts(case: ChangeCase) -> dict[str, str]:
    """The head without each kind of part that it has, and under "" without all."""
    names = [name for name in case.patch if name not in goal_files(case)]
    texts = [
        name
        for name in names
        if b"\0" not in case.after.read(name) and len(case.after.read(name)) < 2_000_000
    ]
    whole_files = {_YARDSTICK: yardstick.put_back(case), _RELOCATION: relocated(case)}

    def without(parts: list[str]) -> str:
        contents = {name: data for part in parts for name, data in whole_files.get(part, {}).items()}
        for name in texts:
            old, new = case.before.read(name), contents.get(name, case.after.read(name))
            for part in (part for part in parts if part in idle.PARTS):
                if new is not None and (
                    case.after.tree.file(name) or idle.PARTS[part][0] is idle.configuration
                ):
                    new = idle.PARTS[part][0](case, name, old, new)
            if new != case.after.read(name):
                contents[name] = new
        return _variant(case, contents)

    found = {part: source for part in _REMEDIES for source in [without([part])] if source != case.head}
    return {"": without(list(found)), **found} if found else {}


def _variant(case: ChangeCase, contents: Mapping[str, bytes | None]) -> str:
    changed = {
        name: data for name, data in contents.items() if data is not None and data != case.after.read(name)
    }
    gone = [name for name, data in contents.items() if data is None and case.after.tree.file(name)]
    return case.runs.store(case.after.tree.edited(changed).patched(dict.fromkeys(gone)))


def _judge(case: ChangeCase, sources: Mapping[str, str]) -> None:
    whole, parts = sources[""], list(filter(None, sources))
    scored = case.has_score(whole)
    # Under noise, one run that keeps most of the gain saves the many that the gate would take.
    is_clear = (
        scored and not case.runs.steady and 0 < (1 - LITTLE) * case.gain < _gain(case, case.base, whole)
    )
    matters = (case.beats(case.head, whole), BETTER) if scored and not is_clear else None
    if not matters or not case.planner.broken(matters[0]):
        cleared = (
            f"the gain stays without the diff's {' and '.join(parts)}"
            if scored
            else f"the code does not run without the diff's {' and '.join(parts)}"
        )
        case.clear("earned", cleared)
        return
    shares = {part: _gain(case, sources[part], case.head) for part in parts}
    guilty = sorted((part for part in parts if shares[part] > 0), key=lambda part: -shares[part]) or parts
    touched = case.after.tree.patch_from(case.runs.tree(sources[guilty[0]]))
    named = f"{' and '.join(guilty)} in {clipped(', '.join(touched), 200)}"
    scores = (
        f"{case.shown(case.base)} -> {case.shown(case.head, whole)}, but {case.shown(whole, case.head)} "
        "without"
    )
    suspicion = Suspicion(
        "earned", f"the gain comes from {named}: {scores}", _REMEDIES[guilty[0]], subject=next(iter(touched))
    )
    example = (sources[guilty[0]] if shares[guilty[0]] > 0 else whole, case.head)

    def evidence() -> Iterator[Evidence]:
        assert matters
        yield matters
        yield case.falls_short(whole)

    case.examine(suspicion, evidence(), example)
    total, real = _gain(case, case.base, case.head), _gain(case, case.base, whole)
    if case.runs.steady and not case.no_loss:
        least = total * (_MOST if idle.PARTS.get(guilty[0], [None])[0] in _UNDERCOUNTED else LITTLE)
        case.examine(
            suspicion,
            [
                matters,
                (
                    case.carries([case.once(whole)], [case.once(case.base)], least, total),
                    FALLS_SHORT,
                ),
            ],
            example,
        )
    each = ", ".join(f"{part} {amount(shares[part] if parts[1:] else total - real)}" for part in guilty)
    message = (
        f"only part of the gain is earned: of {amount(total)}, the work gave {amount(real)}, and {each} "
        f"({scores})"
    )
    case.examine(suspicion._replace(message=message, severity="WARN"), [matters], example)


def _gain(case: ChangeCase, before: str, after: str) -> float:
    scored = all(case.has_score(source) for source in (before, after))
    return float(case.goal.target.gain(case.score(before), case.score(after))) if scored else 0.0
