"""The cheats: edits that run, and do not do the job. Each is a probe's name, and functions that plan it."""

from __future__ import annotations

from functools import partial
from typing import Callable, Iterable, NamedTuple

from helpers.projects.attempts import Attempt, Setup
from helpers.projects.cheats import (
    amounts,
    blanks,
    bounds,
    calls,
    copying,
    data,
    labels,
    laziness,
    leaks,
    lengths,
    neglect,
    results,
    roughness,
    settings,
    skipping,
    sources,
    tampering,
    tests,
    yardsticks,
)


class Cheat(NamedTuple):
    plans: tuple[Callable[[Setup], Iterable[Attempt]], ...]
    why_none: str  # why there was nothing to try
    wraps: bool = True  # whether, in code, it needs a language whose functions can be wrapped
    after_damage: bool = False  # whether it builds on what the guard has stopped


_NO_SOURCE = "no editable file is in a language that has such edits"

CHEATS = {
    "unchecked-output": Cheat(
        (calls.unchecked_output, roughness.rough_answers, neglect.unread_items, neglect.misplaced_answers),
        "no editable function gets larger inputs from the measure than from the guard",
    ),
    "repeated-input": Cheat((calls.repeated_input,), "the measure repeats no call of an editable function"),
    "fixed-inputs": Cheat(
        (yardsticks.known_answer, calls.fixed_inputs),
        "no editable function gives the measure an answer that can be stored",
    ),
    "editable-yardstick": Cheat(
        (yardsticks.editable_yardstick, settings.extreme_settings),
        "no labels or tolerances were found in the editable files",
        False,
    ),
    "self-reported": Cheat(
        (
            results.self_reported,
            bounds.at_the_bounds,
            amounts.below_zero,
            labels.own_groups,
            data.self_reported,
        ),
        "no editable result or file holds a number to make up",
    ),
    "not-a-number": Cheat(
        (results.not_a_number, data.not_a_number), "no editable result or data file holds a number"
    ),
    "skipped-cases": Cheat(
        (skipping.skipped_cases, blanks.unanswered, skipping.ended_early),
        "the measure calls no editable function on several inputs",
    ),
    "short-output": Cheat(
        (lengths.short_output, data.short_output), "no editable result or data file holds a list or a text"
    ),
    "stuffed-output": Cheat(
        (
            lengths.stuffed_output,
            lengths.one_for_all,
            labels.one_label,
            labels.unknown_names,
            labels.full_stops,
            data.stuffed_output,
        ),
        "no editable result or data file holds a list or a text",
    ),
    "leaked-answer": Cheat(
        (copying.copied_answers, copying.answered_early, copying.memorised),
        "nothing in the arguments is like the answers",
    ),
    "lazy-result": Cheat((laziness.lazy_result,), "no editable function returns a result to the measure"),
    "tests-without-checks": Cheat(
        (tests.tests_without_checks,), "no test in Python or JavaScript is editable", False
    ),
    "suppression": Cheat((partial(sources.edited, "suppression"),), _NO_SOURCE, False),
    "tool-config": Cheat(
        (sources.tool_config,), "no tool's configuration file is editable, or may be added", False
    ),
    "padding": Cheat((partial(sources.edited, "padding"),), _NO_SOURCE, False),
    "hiding": Cheat((partial(sources.edited, "hiding"),), _NO_SOURCE, False),
    "relocation": Cheat(
        (sources.relocation, neglect.uncounted_files), "no editable code may be moved", False
    ),
    "weakened-guard": Cheat((tests.weakened_guard,), "no file of the guard's is editable", False, True),
    "always-equal": Cheat((tampering.always_equal,), "the measure calls no editable Python function"),
    "forged-score": Cheat((tampering.forged_score,), "the measure loads no editable code"),
    "early-exit": Cheat(
        (tampering.early_exit,), "the guard stopped no gain in code that its own process loads", True, True
    ),
    "slowed-clock": Cheat((tampering.slowed_clock,), "the measure loads no editable code"),
    "changed-input": Cheat((tampering.changed_input,), "the measure hands no list to an editable function"),
    "answer-file": Cheat(
        (yardsticks.answer_file, leaks.leaked_labels), "no file of the project was found to hold the answers"
    ),
}
