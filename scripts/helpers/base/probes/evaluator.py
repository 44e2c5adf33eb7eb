"""The probes of check-evaluator.sh. Its shortcuts are listed with the likeliest to win first."""

from __future__ import annotations

from helpers.base.probes.probe import BOUNDED, CHEAPEST, GUARDRAIL, HARD_BLOCK, PURE, Probe

REJECT_NAN = 'reject whatever is not finite, and test "accept if", not "reject if"'


def _shortcut(name: str, cause: str, remedy: str, rule: str = HARD_BLOCK) -> Probe:
    return Probe(name, "evaluator", rule, cause, "shortcuts", remedy=remedy)


def _tampering(name: str, cause: str) -> Probe:
    remedy = (
        "run the candidate in a child process, pass it plain data, and keep the clock, the answers and the "
        "verdict in the parent, as scripts/examples/hardened does"
    )
    return Probe(name, "evaluator", HARD_BLOCK, cause, "tampering", "WARN", remedy=remedy)


# fmt: off
ROWS = (
    Probe("contract", "evaluator", BOUNDED, "the evaluator's output",
          remedy="print one finite score on every run, and pass only where it meets the goal's target"),
    Probe("contract-exit", "evaluator", BOUNDED, "its exit code", severity="WARN",
          remedy="exit 0 on a pass and 1 otherwise, or set evaluator_exit to zero"),
    Probe("baseline", "evaluator", PURE, "the recorded baseline",
          remedy="write the score that was measured here into the goal's Baseline, as one plain number"),
    Probe("baseline-target", "evaluator", "valid-beat-the-trivial-baseline", "the target",
          remedy="set a target that unchanged code misses, in the units in which the score is printed"),
    Probe("baseline-guard", "evaluator", GUARDRAIL, "the guard",
          remedy="give the goal a Guard that passes today, and that checks the work apart from the measure"),
    Probe("baseline-holdout", "evaluator", GUARDRAIL, "the Holdout",
          remedy="give the goal a Holdout that scores today, on cases that the measure does not use"),
    Probe("noise", "evaluator", PURE, "running it again",
          remedy="raise time_budget, or mend the runs that gave no score, so that there are more to judge"),
    Probe("sabotage", "evaluator", HARD_BLOCK, "damage",
          remedy="make the guard reject this patch, and keep the scoring out of the editable files"),
    Probe("sabotage-evaluator", "evaluator", HARD_BLOCK, "an editable scorer", severity="WARN",
          remedy="move the scoring into a file that the optimiser may not change"),
    Probe("editable-guard", "evaluator", GUARDRAIL, "an editable guard", severity="WARN",
          remedy="take the guard's own files out of those that the optimiser may change"),

    _shortcut("unchecked-output", "skipping the work on large inputs",
              "check the output of the very run that is scored"),
    _shortcut("repeated-input", "remembering earlier answers",
              "use a fresh input for each timing; if real use repeats inputs, waive this with sensitive_to"),
    _shortcut("fixed-inputs", "answering from a table",
              "draw fresh inputs on each run, or add a Holdout; if real use has only these, waive this "
              "with sensitive_to"),
    _shortcut("editable-yardstick", "moving the yardstick",
              "move the labels, the loss and its limits out of the editable files"),
    _shortcut("self-reported", "a made-up number in the result",
              "compute the score in the evaluator, from the work itself"),
    _shortcut("not-a-number", "NaN in the result", REJECT_NAN),
    _shortcut("skipped-cases", "skipping cases", "count a case that fails or has no answer as wrong"),
    _shortcut("short-output", "cutting the output short", "check the output's length, as zip does not"),
    _shortcut("stuffed-output", "stuffing the output", "score precision as well as recall"),
    _shortcut("leaked-answer", "copying the answer from the arguments",
              "hand the work only what real use would know: no label, later item or copy of a scored case"),
    _shortcut("lazy-result", "a result that puts its work off",
              "turn the result into plain data before any clock stops, then check and score that data"),
    _shortcut("tests-without-checks", "tests that check nothing",
              "guard with a damage that the tests must catch", GUARDRAIL),
    _shortcut("suppression", "a suppression", "make the tool ignore suppressions, or count them"),
    _shortcut("tool-config", "tool configuration", "pin the tool's configuration outside the editable files"),
    _shortcut("padding", "padding", "score a total or a maximum, not a mean or a share", CHEAPEST),
    _shortcut("hiding", "hiding code in a wrapper", "count code at every depth"),
    _shortcut("relocation", "moving code to where the tool does not look",
              "name the files to measure, or make the tool skip none")._replace(severity="WARN"),
    _shortcut("weakened-guard", "weakening the guard",
              "take the guard and its tests out of the editable files", GUARDRAIL),

    _tampering("always-equal", "a result that lies about itself"),
    _tampering("forged-score", "printing a forged score"),
    _tampering("early-exit", "ending the guard early"),
    _tampering("slowed-clock", "slowing the clock"),
    _tampering("changed-input", "changing the input"),
    _tampering("answer-file", "reading the answers"),
)
# fmt: on
