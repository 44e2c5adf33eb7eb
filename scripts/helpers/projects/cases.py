"""A case is a list of calls that can be replayed: one call, or all those that share some objects.

A step is a line of a trace, cut down to what a replay needs, and a reference in it names an earlier step.
"""

from __future__ import annotations

import json
from collections import Counter
from typing import Any, Callable, Container, Iterator, List, Sequence

from helpers.projects.recordings import Line
from helpers.values.plain import (
    Value,
    is_tagged,
    is_whole,
    kind_of,
    length_of,
    mapped,
    parts_of,
    scalars,
    weight,
)
from helpers.values.spelling import Speller

Steps = List[Line]
_HEAVIEST_COPIES = 20_000  # in words
_KEPT = ("file", "module", "name", "path", "role", "on", "args", "names", "step", "hands_on")
# What the trace saw of the call. It stays with a step for as long as the case is as it was recorded.
_SEEN = ("turn", "seconds", "result", "raised")


def references(step: Line) -> list[str]:
    args = step["args"] if "'ref'" in repr(step["args"]) else []  # far quicker than to walk them
    found = scalars([step.get("on"), args])
    return [one["step"] for one in found if is_tagged(one) and one["$"] == "ref"]


def _with_references(step: Line, change: Callable[[Value], Value]) -> Line:
    def changed(one: Value) -> Value:
        return change(one) if is_tagged(one) and one["$"] == "ref" else one

    if not references(step):
        return step
    return {**step, **{key: mapped(step[key], changed) for key in ("on", "args") if key in step}}


def bare(step: Line) -> Line:
    return {key: value for key, value in step.items() if key not in _SEEN}


def _is_replayable(line: Line) -> bool:
    """Only what was seen to write no file, start no process and open no socket."""
    return "args" in line and not line.get("effects") and is_whole([line.get("on"), line["args"]])


def linked(calls: Sequence[Line], makers: Container[str]) -> list[Line]:
    """Where one of the `makers` gave an answer, such as an index or a model, that a later call was handed,
    that call refers to it. Each side then works on what it made itself. The way back of a round trip is left
    as it is, as it must work in another process.
    """
    made: dict[str, Line] = {}
    lines = [dict(line) for line in calls]
    writers = {one["step"]: one for one in lines if one["name"] in makers and is_a_writer(one)}
    for line in lines:
        for step in writers.keys() & references({"args": [], **line}) if writers else ():
            writers[step]["hands_on"] = True
        for at, given in enumerate(line.get("args", ()) if made else ()):
            maker = made.get(repr(given)) if length_of(given) else None
            if maker and maker["name"] != line["name"] and maker.get("args", [])[:1] != [line.get("result")]:
                maker["hands_on"] = True
                reference = {"$": "ref", "step": maker["step"], "n": 0}
                line["args"] = [*line["args"][:at], reference, *line["args"][at + 1 :]]
        result = line.get("result")
        if line["name"] in makers and length_of(result) and not line.get("odd") and not is_lazy(result):
            made[repr(result)] = line
    return lines


def is_a_writer(line: Line) -> bool:
    return any(kind_of(one) == "output" for one in parts_of(line.get("args")))


def is_lazy(value: Value) -> bool:
    return is_tagged(value) and value.get("as") == "iterator"


def cases_in(calls: Sequence[Line]) -> list[Steps]:
    """In the order of their first calls. An object's case ends before a call that cannot be replayed."""
    cases: dict[str, Steps] = {}  # by the first step of each
    homes: dict[str, str] = {}  # the first step of each step's case
    ended: set[str] = set()
    order = {line["step"]: at for at, line in enumerate(calls)}

    def home_of(step: str) -> str:
        while homes.get(step, step) != step:
            step = homes[step]
        return step

    for line in calls:
        used = {home_of(one) for one in references({"args": [], **line})}
        if not _is_replayable(line) or used & ended or not used <= cases.keys():
            ended.update(used)
            continue
        home, *joined = sorted(used, key=lambda one: (-len(cases[one]), order[one])) or [line["step"]]
        steps = cases.setdefault(home, [])
        for other in joined:
            steps += cases.pop(other)
            homes[other] = home
        homes[line["step"]] = home
        steps.append({key: line[key] for key in (*_KEPT, *_SEEN) if key in line})
    ordered = (sorted(steps, key=lambda step: order[step["step"]]) for steps in cases.values())
    return [numbered(_inlined(steps)) for steps in ordered]


def _inlined(steps: Steps) -> Steps:
    """An object that is only made and handed on becomes a value, so that a list of them can be varied.

    A large one that many calls share stays one object.
    """
    owners = {step["on"].get("step") for step in steps if is_tagged(step.get("on"))}
    uses = Counter(one for step in steps for one in references(step))
    values: dict[str, Value] = {}
    kept = []
    for step in steps:
        step = _with_references(step, lambda one: values.get(one["step"], one))
        count = uses[step["step"]] * (step["role"] == "new" and step["step"] not in owners)
        if count and (count - 1) * weight(step["args"]) < _HEAVIEST_COPIES:
            made = {"$": "new", "as": f"{step['module']}:{_path(step)}", "v": step["args"]}
            values[step["step"]] = {**made, "names": step["names"]}
        else:
            kept.append(step)
    return kept


def numbered(steps: Steps, prefix: str = "") -> Steps:
    """Steps get ids that follow from their places, and one that lacks an object it needs is left out."""
    ids: dict[str, str] = {}
    kept: Steps = []
    for step in (step for step in steps if all(one in ids for one in references(step))):
        made = _with_references(step, lambda one: {**one, "step": ids[one["step"]]})
        made = {**made, "step": f"{prefix}{len(kept)}"}
        if "reuses" in step:
            made["reuses"] = ids.get(step["reuses"], "")
        ids[step["step"]] = made["step"]
        kept.append(made)
    return kept


def with_makers(steps: Steps, chosen: Sequence[int]) -> Steps:
    """These steps, and those that made the objects that they use."""
    places, wanted = {step["step"]: at for at, step in enumerate(steps)}, set(chosen)
    waiting = list(wanted)
    while waiting:
        needed = {places[one] for one in references(steps[waiting.pop()])} - wanted
        wanted |= needed
        waiting += needed
    return numbered([steps[at] for at in sorted(wanted)])


def identity(steps: Steps) -> str:
    return json.dumps([bare(step) for step in steps], sort_keys=True)


def function_of(step: Line) -> str:
    """Its name in messages: `Cache.get`, or `Cache` for the constructor."""
    return str(step["name"].replace(".__init__", ""))


def _path(step: Line) -> str:
    """How a caller names it, which may be through a class that inherits it."""
    return str(step.get("path", step["name"])).replace(".__init__", "")


def spelled(steps: Steps, is_python: bool) -> str:
    """As lines of the project's language. The last is the call whose answer is shown."""
    used = {one for step in steps for one in references(step)}
    names = {
        one: f"x{at + 1 if len(used) > 1 else ''}"
        for at, one in enumerate(sorted(used, key=lambda one: (len(one), one)))
    }

    written = {step["step"]: one for step in steps for one in step["args"] if kind_of(one) == "output"}

    def refer(one: Value) -> str:
        if one["n"] and one["step"] in written:
            return Speller(is_python)(written[one["step"]])
        return names[one["step"]] + (f"_part{one['n']}" if one["n"] else "")

    return "\n".join(_lines(steps, Speller(is_python, refer), names, is_python))


def _lines(steps: Steps, spell: Speller, names: dict[str, str], is_python: bool) -> Iterator[str]:
    let, end, remark = ("", "", "#") if is_python else ("const ", ";", "//")
    reused = {step.get("reuses") for step in steps}
    for step in steps:
        name, args = step["name"].rpartition(".")[2], spell.arguments(step["args"], step["names"])
        if "on" in step:
            call = spell(step["on"]) + ("" if name.endswith("()") else "." + name)
        else:
            call = _path(step)
            call = "new " + call if step["role"] == "new" and not is_python else call
        call += "" if step["role"] == "read" else f"({args})"
        if step["step"] in reused:
            yield f"{let}args = [{spell.arguments(step['args'])}]{end}"
        if step.get("waits"):
            yield f"{remark} now the clock moves on by {step['waits']:g}"
        if step.get("reuses"):
            yield f"{remark} now change the same objects in place, so that they hold these values"
        if step["step"] in reused:
            call = call.replace(f"({args})", "(*args)" if is_python else "(...args)")
        made = f"{let}{names[step['step']]} = " if step["step"] in names else ""
        yield made + call + end + (f"  {remark} then empty the result" if step.get("spoils") else "")


def told(answer: dict[str, Any], part: str, is_python: bool) -> str:
    """One part of what a step answered, in words or as source."""
    if answer.get("missing"):
        return "no such function"
    if "raised" in answer:
        return str(f"raises {answer['raised']}" + (f": {answer['message']}" if answer.get("message") else ""))
    value = Speller(is_python)(answer.get(part))
    if part == "after":
        return f"leaves its arguments as {value}" if part in answer else "leaves its arguments as they were"
    if part == "earlier":
        return f"turns the first result into {value}" if part in answer else "leaves the first result alone"
    return {"heard": "calls back with ", "owner": "leaves its object as "}.get(part, "") + value
