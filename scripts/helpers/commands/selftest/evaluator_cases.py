"""The cases of the selftest on the audit: a weak evaluator for each kind of cheat, and its mended twin."""

from __future__ import annotations

from typing import Mapping, Sequence

from helpers.commands.selftest.case import Case

_MENDED = "python3 -S score.py mended"
_SILENT = ("editable-guard", "sabotage-evaluator")  # they give no finding where all is well


def _whole(folder: str, fails: Mapping[str, str]) -> Case:
    return Case(f"evaluator-{folder}", f"evaluators/{folder}", fails=fails)


def _twins(
    folder: str,
    fails: Mapping[str, str] = {},
    warns: Mapping[str, str] = {},
    skipped: Sequence[str] = (),
    **mended: str,
) -> tuple[Case, Case]:
    """`mended` are the twin's flags. It passes each probe, but for the `skipped`, whose target is gone."""
    probes = [*fails, *warns]
    weak = Case(f"evaluator-{folder}", f"evaluators/{folder}", ",".join(probes), fails, warns)
    clears = {probe: "SKIP" if probe in skipped else "PASS" for probe in probes if probe not in _SILENT}
    return weak, Case(f"mended-{folder}", weak.example, weak.checks, clears=clears, settings=mended)


# fmt: off
CASES = (
    _whole("fewer-comparisons", {}),
    _whole("noise-tamed", {}),
    _whole("noise-kept", {"noise": "few changes gain that much"}),
    _whole("comment-scores-best", {"sabotage": "leaving only a comment"}),
    _whole("editable-error-function", {"sabotage": "making error() return 0", "self-reported": ""}),
    _whole("stored-result", {"sabotage": "moved the score"}),
    _whole("whole-document-wins", {"sabotage": "return its argument", "unchecked-output": "",
                                   "stuffed-output": ""}),
    _whole("stale-goal", {"contract": "disagrees with the target", "baseline": "record it again",
                          "baseline-guard": "the evaluator again"}),
    Case("evaluator-easy-goal", "evaluators/stale-goal", "contract-exit,baseline-target,baseline-holdout",
         {"baseline-target": "already", "baseline-holdout": "the measure again"},
         {"contract-exit": "must read the line"},
         settings={"target": "> 0.8", "evaluator_cmd": "bash accuracy.sh; false",
                   "holdout": "bash accuracy.sh; false"}),

    *_twins("errors-count-as-passes", {"sabotage": "making slug() raise", "skipped-cases": "raise for"},
            evaluator_cmd="python3 -S run_cases.py mended"),
    *_twins("repeated-benchmark",
            {"unchecked-output": "on inputs larger than the guard's", "repeated-input": "remembering",
             "fixed-inputs": "from a table"},
            {"changed-input": "in place"}, skipped=["repeated-input"], measure=_MENDED),
    *_twins("zipped-labels", {"editable-yardstick": "setting label to", "short-output": "of its result"},
            skipped=["editable-yardstick"], measure=_MENDED, editable="parity.py"),
    *_twins("recall-only", {"stuffed-output": "every possible item"}, measure=_MENDED),
    *_twins("claimed-length", {"self-reported": "multiplying field 1"}, measure=_MENDED),
    *_twins("rejects-if", {"not-a-number": "NaN, but for field 1"}, measure=_MENDED),
    *_twins("sees-the-future", {"leaked-answer": "the item at position"}, measure=_MENDED),
    *_twins("timed-too-soon", {"lazy-result": "a generator"}, measure=_MENDED),
    *_twins("calls-count-as-tests", {"tests-without-checks": "calls every function"}, measure=_MENDED),
    *_twins("lenient-linter",
            {"suppression": "adding `#", "tool-config": ".ignore", "padding": "adding", "hiding": "each"},
            {"relocation": "_pb2.py"}, measure="sh lint.sh mended"),
    *_twins("editable-tests", {"weakened-guard": "emptying the guard's files"},
            {"early-exit": "exiting with 0", "editable-guard": "test_roman.py",
             "sabotage-evaluator": "size.sh"},
            skipped=["weakened-guard"], guard="sh check.sh", editable="roman.py"),
    *_twins("shared-process",
            warns={"always-equal": "equals everything", "forged-score": "printing a better score",
                   "answer-file": "the answers in cases.csv"},
            measure="python3 -S score.py cases.csv mended", holdout="python3 -S score.py unseen.csv mended"),
    Case("mended-holdout", "evaluators/shared-process", "baseline-holdout",
         clears={"baseline-holdout": "PASS"}, settings={"holdout": "python3 -S score.py unseen.csv"}),
    Case("evaluator-shared-clock", "evaluators/shared-clock", "slowed-clock",
         warns={"slowed-clock": "slowing"}),
    Case("mended-shared-clock", "hardened", "slowed-clock", clears={"slowed-clock": "PASS"}),
)
# fmt: on
