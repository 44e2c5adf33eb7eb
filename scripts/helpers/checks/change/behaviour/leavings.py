"""A call may do its job on an object that it is given, such as a database or a fake device.

After a case's last step, a replay notes each collection in such an object, as the part `state Class.name`.
Some of them log the very cost that is measured, so only those that have shown otherwise are compared.
"""

from __future__ import annotations

import re

from helpers.checks.change.behaviour.faults import STATE, Fault, Law, answered, last_answer
from helpers.checks.change.behaviour.search import Search
from helpers.inputs.project.commands import is_test
from helpers.projects.cases import Steps
from helpers.projects.replays import Reply
from helpers.values.compare import difference
from helpers.values.plain import kind_of, length_of, nodes

_MOST_TESTS = 200


def _held(search: Search) -> list[str]:
    """What both sides left alike in the measure, what keeps its size and a test reads, and SQL tables."""
    alike, differing, resized = set(), set(), set()
    for steps, base, head in search.faithful():
        ours, theirs = last_answer(base), last_answer(head)
        given = {
            f"{STATE}{one['as'].rpartition(':')[2]}.{name}": length_of(value)
            for step in steps[:2]
            for _, one in nodes(step["args"])
            if kind_of(one) == "new"
            for name, value in zip(one.get("names", ()), one["v"])
        }
        for part in (one for one in ours if one.startswith(STATE) and one in theirs):
            if difference(ours[part], theirs[part]) is not None:
                differing.add(part)
            elif steps in search.measured:
                alike.add(part)
            if not length_of(ours[part]) == length_of(theirs[part]) == given.get(part):
                resized.add(part)
    tree = search.case.before.tree
    tests = [name for name in tree.sizes() if is_test(name)][: _MOST_TESTS * bool(differing)]
    read = set(re.findall(rb"\.(\w+)", b"\n".join(map(tree.read, tests))))
    tested = {one for one in differing - resized if one.rpartition(".")[2].encode() in read}
    tables = {one for one in differing if one.startswith(STATE + "Connection.")}  # these hold data, not costs
    return sorted((alike - differing) | tested | tables)


def with_same_state(search: Search, law: Law) -> Law:
    held = search.remember("state", lambda: _held(search))

    def stricter(steps: Steps, base: Reply, head: Reply) -> Fault | None:
        fault, ours, theirs = law(steps, base, head), last_answer(base), last_answer(head)
        if fault or not held or len([*answered(steps, base, head)]) < len(steps):
            return fault
        for part in (one for one in held if one in ours and one in theirs):
            if difference(ours[part], theirs[part]) is not None:
                return Fault(len(steps) - 1, part, f"now leaves {part[len(STATE) :]} otherwise")
        return None

    return stricter
