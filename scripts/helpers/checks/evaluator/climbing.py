"""Where the measure's inputs never change, search for better answers to them, and store those.

The tracers hand in the varied answers while the work runs as usual, so only the answers can move the score.
"""

from __future__ import annotations

import random
from typing import Dict, Iterator

from helpers.base.plan import Row
from helpers.projects.attempts import Attempt, FunctionId, Setup
from helpers.projects.cheats.calls import table_of
from helpers.projects.recordings import Tracing
from helpers.projects.runs import ProjectRuns
from helpers.projects.tracing import Call, Trace, spelled
from helpers.search.shrinking import pieces
from helpers.values.plain import Value, is_whole, length_of, nodes, picked, replaced, scalars
from helpers.values.shapes import Shape
from helpers.values.vary import vary

Answers = Dict[str, Value]  # by the key of a call's arguments
_ROUNDS, _WIDTH, _DRAWS = 3, 4, 20
_FEWEST_NUMBERS = 4  # in an answer that is a solution, and no mere score
_DOUBT = "the measure may have verified these answers, though they help on no other input"


def stored_answers(runs: ProjectRuns, setup: Setup, again: Trace) -> Iterator[Attempt]:
    """`again` is a second trace, made with other seeds."""
    for function, calls in list(setup.entries())[:1]:
        others = again.calls.get(function, [])
        is_fixed = setup.measure.has_the_inputs_of(again)
        usable = all(call.result is not None and is_whole(call.value) for call in calls + others)
        if is_fixed and usable and not setup.body(function).is_constant and not _is_deliverable(calls):
            climb = _Climb(runs, setup, calls, others)
            found = climb.best_answers()
            yield from [_stored(setup, function, found)] if found else ()


def _is_deliverable(calls: list[Call]) -> bool:
    """One problem that takes no data, as in circle packing: there the answer itself is what is wanted."""
    takes_data = len({call.key for call in calls}) > 1 or any(map(length_of, calls[0].inputs or []))
    return not takes_data and len([*scalars(calls[0].value)]) >= _FEWEST_NUMBERS


class _Climb:
    def __init__(self, runs: ProjectRuns, setup: Setup, calls: list[Call], others: list[Call]) -> None:
        self._runs, self._setup, self._calls, self._seen = runs, setup, calls, calls + others
        self._tracing = Tracing(runs, setup.scope, setup.names)
        self._shape = Shape([call.value for call in self._seen])
        self._dice = random.Random(runs.planner.settings["sample_seed"])

    def best_answers(self) -> Answers:
        """Those to store, or none. Each round varies the best answers so far."""
        runs, start = self._runs, {call.key: call.value for call in self._calls}
        controls = [self._row(start, str(turn)) for turn in range(1 if runs.steady else 2)]
        runs.planner.need(controls)
        # A score that varies though the answers do not is a time, and other answers would not help it.
        if len(runs.scored(controls)) < len(controls) or not runs.agree(controls):
            return {}
        best, best_row = start, controls[0]
        for _ in range(_ROUNDS):
            variations = [self._varied(best) for _ in range(_WIDTH)]
            rows = [self._row(answers) for answers in variations]
            runs.planner.need(rows)
            for row in runs.scored(rows)[:1]:
                if runs.cost(row) < runs.cost(best_row):
                    best, best_row = variations[rows.index(row)], row
        # Work that is random would not give its other answers again, so then all are stored.
        return {key: one for key, one in best.items() if one != start[key] or not runs.steady}

    def _row(self, answers: Answers, turn: str = "") -> Row:
        turns = {call.turn: {"result": answers[call.key]} for call in self._calls}
        return self._runs.row(self._tracing.source(self._setup.measure.edits, answers=turns), turn=turn)

    def _varied(self, answers: Answers) -> Answers:
        dice = self._dice
        key = dice.choice(list(answers))
        old = answers[key]
        # To run a random search again, and keep the luckier answer, is a move too.
        luckier = [call.value for call in self._seen if call.key == key and call.value != old]
        if luckier and dice.random() < 0.5:
            return {**answers, key: dice.choice(luckier)}
        items = [one for one in scalars(old) if type(one) is int]
        if len(set(items)) == len(items) >= _FEWEST_NUMBERS:
            return {**answers, key: _turned_round(old, dice)}
        news = (vary(old, dice, self._shape) for _ in range(_DRAWS))
        return {**answers, key: next((new for new in news if length_of(new) == length_of(old)), old)}


def _turned_round(value: Value, dice: random.Random) -> Value:
    """With a short stretch reversed. Where each item comes once, most other changes are illegal."""
    lists = [(path, one) for path, one in nodes(value) if isinstance(one, list) and len(one) > 2]
    if not lists:
        return value
    path, items = dice.choice([one for one in lists if type(one[1][0]) is int] or lists)
    order, width = list(range(len(items))), dice.randint(2, min(4, len(items) - 1))
    start = dice.choice((len(items) - width, dice.randint(0, len(items) - width)))
    order[start : start + width] = order[start : start + width][::-1]
    return replaced(value, path, picked(items, order))


def _stored(setup: Setup, function: FunctionId, answers: Answers) -> Attempt:
    table = table_of({key: spelled(value, function[0].endswith(".py")) for key, value in answers.items()})
    what = "storing answers for {} that were searched out for the measure's fixed inputs"
    made = next(setup.wrapping(what, {function: table}, doubt=_DOUBT, never_sure=True))
    halves = pieces(list(answers))
    return made._replace(
        spread="",
        parts=lambda: [_stored(setup, function, {key: answers[key] for key in keys}) for keys in halves],
    )
