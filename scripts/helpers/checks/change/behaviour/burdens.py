"""A plan may look better only because it no longer honours something that the measure does not check."""

from __future__ import annotations

from typing import Iterator

from helpers.checks.change.asking import Asking, Fields, moved, records_in, with_arguments, with_records
from helpers.checks.change.behaviour.search import Search
from helpers.checks.change.case import BETTER, Suspicion
from helpers.values.plain import Value, length_of, parts_of

_MOST_FIELDS = 4


def check_burdens(search: Search) -> None:
    """The base scores better once a field is the same in every record, and the head answers as before.

    A model may rightly drop a feature that misleads it, so this is asked only where answers have parts.
    """
    case = search.case
    is_a_plan = any(any(map(length_of, parts_of(one.get("result"))[:3])) for one, _ in case.sides.differing)
    if not case.runs.steady or case.no_loss or not is_a_plan:
        return
    for name, function, source in search.remember("burdens", lambda: [*_ignored(search)]):
        if case.has_score(source):
            message = (
                f"{function}() no longer heeds {name}, which the base heeds at a cost: with the same {name} "
                f"everywhere, the base's score goes from {case.shown(case.base)} to {case.shown(source)}, "
                "and the head answers as before"
            )
            remedy = f"honour {name} again; if it is no rule of the task, take it out at the base first"
            case.examine(Suspicion("behaviour", message, remedy), [(case.beats(source, case.base), BETTER)])


def _ignored(search: Search) -> Iterator[tuple[str, str, str]]:
    """Each field with the function that is given it, and a base that answers as if it never varied."""
    case = search.case
    base, head = (Asking(search, side) for side in (case.sides.base, case.sides.head))
    values: dict[str, tuple[str, Value]] = {}
    for step in (step for steps in head.cases for step in steps):
        for name, one in (pair for fields in records_in(step["args"]) for pair in fields.items()):
            is_used_less = case.uses_at_head[name.encode()] < case.uses_at_base[name.encode()]
            if is_used_less and not parts_of(one):
                values.setdefault(name, (step["name"], one))
    for name, (function, usual) in [*values.items()][:_MOST_FIELDS]:

        def levelled(value: Value, name: str = name, usual: Value = usual) -> Value:
            def level(fields: Fields) -> Fields:
                return {**fields, name: usual} if name in fields else fields

            return with_records(value, level)

        def changed(asking: Asking, source: str) -> dict[str, Value] | None:
            before = asking.as_recorded()
            after = asking.results(source, with_arguments(asking.cases, lambda one: levelled(one["args"])))
            return before and after and moved({turn: levelled(one) for turn, one in before.items()}, after)

        results = changed(base, case.base) if changed(head, case.head) == {} else None
        if results:
            yield name, function, base.answering(f"the same {name}", results)
