"""New cases from recorded ones: other arguments, more of a function's parameters, other orders of calls."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain, islice, product
from typing import Any, Callable, Iterator, Mapping, Sequence

from helpers.projects import sequences
from helpers.projects.cases import Steps, bare, function_of, numbered, references, with_makers
from helpers.projects.recordings import Line
from helpers.values import vary
from helpers.values.excerpts import excerpt
from helpers.values.habits import broken_habits
from helpers.values.moves import Dice, Hints
from helpers.values.plain import (
    Value,
    is_tagged,
    is_whole,
    keys_of,
    kind_of,
    nodes,
    parts_of,
    scalars,
    weight,
)
from helpers.values.rules import is_ascending, learn
from helpers.values.shapes import Shape
from helpers.values.shrink import smaller
from helpers.values.source import Source

LIGHT, FEW_STEPS, _MOST_STEPS = 80, 12, 30
_TAME, _FEW_PARTS = 0.45, 15
_MOMENT = re.compile(r"(?i)^(?:now|t|ts|at|when)(?:_|$|M)|time|stamp")
_CLOCK = re.compile(r"(?i)now|clock|time")
_READ_ONCE = r"\b(?:any|an) (?:iterable|iterator)|\bopen file|\bor an? (?:generator|iterator|stream)"
_UNDEFINED = {"$": "undefined"}


def label_of(step: Line) -> tuple[str, str]:
    return step["file"], step["name"]


def weight_of(steps: Steps) -> int:
    return sum(weight(step["args"]) for step in steps)


def _has_a_minus(value: Value) -> bool:
    return any(type(one) in (int, float) and one < 0 for one in scalars(value))


class Variations:
    """`interfaces` are the base's, and `source_of` gives what is known of a step's code."""

    def __init__(
        self,
        cases: Sequence[Steps],
        interfaces: Mapping[str, Mapping[str, Any]],
        source_of: Callable[[Line], Source],
        hints: Hints,
        is_python: bool,
    ) -> None:
        self._interfaces, self.hints = interfaces, hints
        self._is_python = is_python
        self._steps: dict[tuple[str, str], list[Line]] = {}
        self._methods: dict[str, dict[str, list[Line]]] = {}  # by the function that made the object
        for steps in cases:
            for step in steps[:400]:
                self._steps.setdefault(label_of(step), []).append(step)
                if references(step) == [step.get("on", {}).get("step")]:
                    own = self._methods.setdefault(self._maker(steps, step), {})
                    own.setdefault(step["name"], []).append(bare(step))
        self._has_one_width = not any(map(sequences.widths_differ, cases[:200]))
        self._cut_down: dict[int, tuple[Line, Line]] = {}  # each call is held, so that its id lasts
        self._shape = lru_cache(maxsize=None)(self._learnt)
        self._source = lru_cache(maxsize=None)(lambda label: source_of(self._steps[label][0]))

    def _maker(self, steps: Steps, step: Line) -> str:
        return function_of(steps[int(step["on"]["step"])]) + "#" * bool(step["on"]["n"])

    def signature(self, step: Line) -> Mapping[str, Any]:
        return self._interfaces.get(step["file"], {}).get(function_of(step), {})  # type: ignore[no-any-return]

    def fields(self, step: Line) -> dict[str, Value]:
        """Its arguments by the names of their parameters, or else by their places."""
        parameters, count = self.signature(step).get("parameters", []), len(step["args"]) - len(step["names"])
        names = [parameters[at] if parameters[at:] else str(at) for at in range(count)]
        return dict(zip([*names, *step["names"]], step["args"]))

    def with_defaults(self, step: Line) -> dict[str, Value]:
        return {**self.signature(step).get("defaults", {}), **self.fields(step)}

    def with_fields(self, step: Line, fields: Mapping[str, Value]) -> Line:
        parameters, left = self.signature(step).get("parameters", []), dict(fields)
        count, args = len(step["args"]) - len(step["names"]), []
        for at in range(max(len(parameters), count)):
            name = parameters[at] if parameters[at:] else str(at)
            if not left or (self._is_python and (name not in left or at >= count)):
                break
            args.append(left.pop(name, _UNDEFINED))
        return {**bare(step), "args": [*args, *left.values()], "names": list(left)}

    def recorded(self, step: Line) -> Sequence[Line]:
        """The calls of the same function."""
        return self._steps.get(label_of(step), ())

    def shape(self, step: Line) -> Shape:
        self._steps.setdefault(label_of(step), [step])
        return self._shape(label_of(step))

    def source(self, step: Line) -> Source:
        self._steps.setdefault(label_of(step), [step])
        return self._source(label_of(step))

    def _learnt(self, label: tuple[str, str]) -> Shape:
        """A call that was refused shows no rule. Each default makes an example of its own."""
        steps = [step for step in self._steps[label] if "raised" not in step] or self._steps[label]
        rows = [self.fields(step) for step in steps[:: 1 + len(steps) // 60]]
        lightest, source = min(rows, key=weight), self._source(label)
        defaults = self.signature(steps[0]).get("defaults", {})
        for name, default in defaults.items():
            options = [default] if default is not None else self._named(name)[:3]
            options = options or [number for own, number in source.fallbacks if own == name][:1]
            is_open = name not in lightest and name[0] != "_"
            rows += [{**lightest, name: one} for one in options if is_open and is_whole(one)]
        # A rule between two settings also binds where one of them is left to its default.
        usual = {name: one for name, one in defaults.items() if type(one) in (int, float) and name[0] != "_"}
        rows += [{**usual, **lightest}] * (len(usual) > 1)
        shape = learn(Shape(rows, is_record=True), source)
        shape.rules += [lambda given, rule=rule: rule({**usual, **given}) for rule in shape.rules if usual]
        return shape

    def _named(self, name: str) -> list[Value]:
        """What any function was given under this name, or among several under its plural."""
        rows = [self.fields(step) for steps in self._steps.values() for step in steps[:5]]
        found = [row[name] for row in rows if row.get(name) is not None]
        found += [one for row in rows for one in parts_of(row.get(name + "s"))[:3]]
        return [one for one in found if weight(one) < LIGHT and not references({"args": [one]})]

    def uncalled(self, inner: set[str], at_head: Mapping[str, Mapping[str, Any]]) -> Iterator[Steps]:
        """Public functions that nothing was seen to call, with arguments that others got by the same names.

        Those of methods join the calls that a variation may add. A helper's contract is the code's own
        business, so of the `inner` names only a method is tried, if it is told what callers tell the class.
        """
        for file, offered in self._interfaces.items():
            known = next((steps[0] for (own, _), steps in self._steps.items() if own == file), None)
            for name, signature in offered.items() if known else ():
                kind, is_method = name.rpartition(".")[0], signature.get("method")
                is_new = (file, name) not in self._steps and "parameters" in signature
                if not (known and is_new) or signature.get("imported") or signature.get("class"):
                    continue
                needed = [one for one in signature["parameters"] if one not in signature["defaults"]]
                is_kept = at_head.get(file, {}).get(name) == signature
                if name in inner and not (is_method and is_kept and needed and all(map(self._named, needed))):
                    continue
                siblings = [steps[0] for steps in self._methods.get(kind, {}).values() if steps[0]["args"]]
                usual = [one["args"][0] for one in siblings if not parts_of(one["args"][0])]
                step = {"file": file, "module": known["module"], "name": name, "step": "0", "names": []}
                step["role"] = "method" if is_method else "function"
                rows = islice(product(*(self._named(one) or usual[:1] for one in needed)), 12)
                calls = [{**step, "args": list(row)} for row in rows]
                if calls and is_method and kind in self._methods:
                    self._methods[kind][name] = calls
                elif not is_method:
                    yield from ([call] for call in calls[:3])

    def lightened(self, steps: Steps, dice: Dice, is_focused: bool = False) -> Steps:
        if steps[FEW_STEPS:]:
            start = dice.choice((0, dice.randrange(len(steps))))
            near = range(start, min(len(steps), start + FEW_STEPS))
            steps = with_makers(steps, dice.choice((near, dice.sample(range(len(steps)), FEW_STEPS))))
        most = dice.choice((2, 3, 4, 6, 8, 12, 20))

        def light(step: Line) -> Line:
            if is_focused and weight(step["args"]) > LIGHT:
                fields = excerpt(self.fields(step), self.shape(step), dice, most)
                if weight(fields) < min(weight(step["args"]), 5 * LIGHT) and self.shape(step).allows(fields):
                    return self.with_fields(step, fields)
            # New numbers for the nodes of a graph may break a rule, which merely leaving edges out keeps.
            for renumbers in (True, True, False) * (weight(step["args"]) > LIGHT):
                fields = vary.shortened(self.fields(step), self.shape(step), dice, most, renumbers)
                if self.shape(step).allows(fields):
                    return self.with_fields(step, fields)
            return step

        return [light(step) for step in steps]

    def varied(self, steps: Steps, dice: Dice) -> Steps:
        steps = [bare(step) for step in steps]
        is_alone = len(steps) == 1 and "on" not in steps[0] and steps[0]["role"] != "new"
        # Odd values spoil most inputs that have many parts, so those often get only usual ones.
        made, is_tame = steps, dice.random() < (_TAME if weight_of(steps) > _FEW_PARTS else _TAME / 4)
        for _ in range(dice.choice((1, 1, 1, 2, 2, 3, 5)) + is_tame):
            if made is not steps and weight_of(made) > 4 * LIGHT:
                break
            reorders = not is_alone and dice.random() < 0.55
            made = (
                self._reordered(made, dice) if reorders else self._with_other_arguments(made, dice, is_tame)
            )
        if not is_alone and dice.random() < 0.15:
            made = self._moved(made, dice)
        if not is_alone and self._is_given_a_clock(made) and dice.random() < 0.4:
            made = sequences.with_waits(made, dice)
        luck, first = dice.random(), {**steps[0], "step": "first"}
        if is_alone and luck < 0.25:  # what the first call leaves behind must not reach the second
            if luck < 0.03:
                return numbered([{**first, "spoils": True}, steps[0]])
            same_form = (first["names"], len(first["args"])) == (made[0]["names"], len(made[0]["args"]))
            if same_form and luck < 0.13:
                return numbered([first, {**made[0], "reuses": "first"}])
            return numbered([{**first, "keeps": True}, made[0]])
        if not is_alone and luck < 0.05 and references(made[-1]):
            made = numbered([*made[:-1], {**made[-1], "spoils": True}, {**made[-1], "step": "again"}])
        return made if self.is_sound(made) else steps

    def _is_given_a_clock(self, steps: Steps) -> bool:
        holders = (one for step in steps[:3] for _, one in nodes(self.fields(step)) if kind_of(one) == "map")
        return any(
            kind_of(part) in ("code", "method") and _CLOCK.search(str(key))
            for one in holders
            for key, part in zip(keys_of(one), parts_of(one))
        )

    def _moved(self, steps: Steps, dice: Dice) -> Steps:
        """One change to every call, so that what an object is told still meets what it is asked."""
        found = [x for step in steps for x in scalars(step["args"]) if type(x) in (int, float, str)]
        old = dice.choice(found or [0])
        new = vary.vary(old, dice, hints=self.hints)
        moves: list[Callable[[Value], Value]] = [lambda x: new if type(x) is type(old) and x == old else x]
        if not isinstance(old, str):
            moves += [lambda x: -x, lambda x: x - type(x)(old), lambda x: x * 1000]
        move, kinds = dice.choice(moves), (str,) if isinstance(old, str) else (int, float)

        def moved(step: Line) -> Line:
            return self.with_fields(
                step, vary.wherever_allowed(self.fields(step), self.shape(step), move, kinds)
            )

        return [moved(step) for step in steps] if weight_of(steps) < 4 * LIGHT else steps

    def _with_other_arguments(self, steps: Steps, dice: Dice, is_tame: bool) -> Steps:
        places = [at for at, step in enumerate(steps) if step["args"] or self.signature(step).get("defaults")]
        if not places:
            return steps
        at = dice.choice(places)
        return [*steps[:at], self._varied_step(steps[at], steps, dice, is_tame), *steps[at + 1 :]]

    def _varied_step(self, step: Line, steps: Steps, dice: Dice, is_tame: bool = False) -> Line:
        fields, shape = self.fields(step), self.shape(step)
        name = dice.choice(list(fields) or [""])
        if steps[1:] and name and not parts_of(fields[name]) and dice.random() < 0.4:
            nearby = [x for one in steps for x in scalars(one["args"]) if type(x) is type(fields[name])]
            borrowed = {**fields, name: dice.choice(nearby or [fields[name]])}
            numbers = [key for key, one in fields.items() if type(one) in (int, float)]
            if name in numbers and numbers[1:] and dice.random() < 0.6:
                borrowed = {**fields, **dict(zip(numbers, sequences.near_a_row(steps, len(numbers), dice)))}
            if kind_of(fields[name]) in ("number", "text") and shape.allows(borrowed, fields):
                return self.with_fields(step, borrowed)
        if isinstance(fields.get(name), list) and self.source(step).says(_READ_ONCE) and dice.random() < 0.1:
            return self.with_fields(
                step, {**fields, name: {"$": "list", "as": "iterator", "v": fields[name]}}
            )
        made = self.with_fields(step, vary.vary(fields, dice, shape, self.hints._replace(is_tame=is_tame)))
        return made if references(made) == references(step) else step

    def _reordered(self, steps: Steps, dice: Dice) -> Steps:
        """One more call, one fewer, two in another order, or nearly the same question again."""
        questions = [step for step in steps if references(step) and step["role"] != "new"]
        if questions and len(steps) < _MOST_STEPS and dice.random() < 0.25:
            asked = dice.choice((questions[-1], dice.choice(questions)))
            pair = [self._varied_step(asked, steps, dice), *dice.choice(([], [asked]))]
            return numbered([*steps, *({**one, "step": f"again {at}"} for at, one in enumerate(pair))])
        if questions and len(steps) < _MOST_STEPS and dice.random() < 0.15:
            return self._told_then_asked(steps, dice.choice(questions), dice)
        owners = [step["on"] for step in steps if "step" in step.get("on", {})]
        owners += [{"$": "ref", "step": step["step"], "n": 0} for step in steps if step["role"] == "new"]
        at, luck, made = dice.randrange(len(steps)), dice.random(), list(steps)
        if luck < 0.7 and owners and len(steps) < _MOST_STEPS:
            on = dice.choice(owners)
            calls = list(self._methods.get(self._maker(steps, {"on": on}), {}).values())
            is_repeat = not calls or (luck < 0.2 and "on" in steps[at])
            step = steps[at] if is_repeat else {**self._borrowed(calls, dice), "on": on}
            earliest = 1 + max(map(int, references(step)), default=at)
            to = dice.choice((len(steps), dice.randint(earliest, len(steps))))
            for turn in range(dice.choice((1, 1, 1, 1, 3, 8))):
                new = self._varied_step(step, steps, dice) if turn or dice.random() < 0.5 else step
                made.insert(to + turn, {**new, "step": f"new {turn}"})
            # Ask an earlier question again, whose answer should now have changed.
            made += [{**dice.choice(questions), "step": "again"}] if questions and dice.random() < 0.6 else []
        elif luck < 0.85:
            made.insert(dice.randrange(len(steps)), made.pop(at))
        else:
            del made[at]
        return numbered(made) or steps

    def _borrowed(self, calls: Sequence[Sequence[Line]], dice: Dice) -> Line:
        """A recorded call of one of these methods. A large one is cut down, as it is dear to vary."""
        own = dice.choice(calls)
        step = dice.choice(own)
        if id(step) not in self._cut_down:
            made = self.lightened([step], Dice(0))[0] if weight_of([step]) > 4 * LIGHT else step
            if weight_of([made]) > 4 * LIGHT:
                made = min(made, *own[:_MOST_STEPS], *own[-_MOST_STEPS:], key=lambda one: weight(one["args"]))
            self._cut_down[id(step)] = step, made
        return self._cut_down[id(step)][1]

    def _told_then_asked(self, steps: Steps, asked: Line, dice: Dice) -> Steps:
        """Another method is given the very arguments of a question, which is then asked again."""
        own = self._methods.get(self._maker(steps, asked), {}) if "step" in asked.get("on", {}) else {}
        others = [calls for name, calls in own.items() if name != asked["name"]]
        if not others:
            return steps
        told = {**self._borrowed(others, dice), "on": asked["on"], "step": "told"}
        pairs = zip(told["args"], asked["args"])
        shared = [new if type(old) is type(new) and not is_tagged(new) else old for old, new in pairs]
        told["args"] = shared + told["args"][len(shared) :]
        is_allowed = self.shape(told).allows(self.fields(told))
        return numbered([*steps, told, {**asked, "step": "asked"}]) if is_allowed else steps

    def is_sound(self, steps: Steps) -> bool:
        """An object may rely on time never running backwards, and on tables of one width if all were."""
        rows = [self.fields(step) for step in steps if "on" in step]
        moments = [value for row in rows for name, value in row.items() if _MOMENT.search(name)]
        is_ragged = self._has_one_width and sequences.widths_differ(steps)
        return is_ascending(moments) is not False and not is_ragged

    def oddity(self, steps: Steps, only_forms: bool, result: Value) -> str:
        """How they, or the `result` of the last, are unlike every recorded call, if they are."""
        if _has_a_minus(result) and not self.source(steps[-1]).says(r"negative|\bsigned|credit|refund"):
            seen = [one.get("result") for one in self.recorded(steps[-1])]
            if not _has_a_minus([seen, *(one["args"] for one in steps)]):
                return "positive numbers with a negative result"
        varied = (step for step in steps if "turn" not in step)
        found = (
            broken_habits(self.shape(one), self.fields(one), self.source(one), only_forms) for one in varied
        )
        return next(chain.from_iterable(found), "")

    def smaller(self, steps: Steps) -> Iterator[Steps]:
        """Fewer calls first, and then smaller arguments. No rule is broken."""
        for kept in smaller(list(range(len(steps) - 1)), Shape([[0]])) if steps[1:] else ():
            if len(kept) < len(steps) - 1:
                yield numbered([*(steps[at] for at in kept), steps[-1]])
        for at, step in reversed(list(enumerate(steps))) if len(steps) <= _MOST_STEPS else ():
            shape = self.shape(step)
            for fields in smaller(self.fields(step), shape):
                made = [*steps[:at], self.with_fields(step, fields), *steps[at + 1 :]]
                if shape.allows(fields) and self.is_sound(made):
                    yield made

    def asked_anew(self, steps: Steps, dice: Dice) -> Steps:
        """A large case, with other values throughout its last calls, as one such run tries many at once."""

        def other(step: Line) -> Line:
            shape = self.shape(step)
            fields = vary.scrambled(self.fields(step), shape, dice, dice.choice((0.3, 1.0)), reach=0.3)
            return self.with_fields(step, fields) if shape.allows(fields) else bare(step)

        start = max(len(steps) // 2, len(steps) - 150)
        made = [*map(bare, steps[:start]), *map(other, steps[start:])]
        return made if self.is_sound(made) else steps

    def like(
        self, step: Line, dice: Dice, share: float, resizes: bool = False, spared: Sequence[str] = ()
    ) -> Line:
        """Other input of the same sort and about the same size, which should be as much work."""
        fields, shape = self.fields(step), self.shape(step)
        lengths = {
            len(keys_of(one))
            for one in (*fields.values(), *(x for one in fields.values() for x in parts_of(one)[:8]))
        }
        places = [one for one in shape.below() if not (one.item or one.fields)]
        # If every place at once breaks a rule, one alone may not.
        for turn, only in enumerate([None] * 3 + dice.sample(places, min(6, len(places)))):
            made = fields
            if resizes and not turn:
                made = vary.resized(made, shape, dice, {one: one - 1 for one in lengths if one > 12})
            moving = min(1.0, share * (1 + 4 * turn))
            made = vary.scrambled(made, shape, dice, moving, only, known=self.source(step).literals)
            made.update({name: fields[name] for name in spared if name in fields})
            if made != fields and shape.allows(made):
                return {**self.with_fields(step, made), "seconds": step.get("seconds", 0)}
        return step
