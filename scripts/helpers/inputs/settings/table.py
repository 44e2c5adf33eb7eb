"""Every setting. This one table drives config.json, the environment, the flags and --help."""

from __future__ import annotations

from typing import NamedTuple

from helpers.inputs.settings import values as read


class Setting(NamedTuple):
    reader: read.Reader
    default: object
    meaning: str


_DIRECTION = read.choice("minimize", "maximize")
_SECONDS = read.number(0, 1_000_000, above=True)

SETTINGS = {
    "metric_cmd": Setting(
        read.command, None, "the metric: gets a path, prints a number (default: AST nodes)"
    ),
    "baseline_cmd": Setting(read.command, None, "the trivial rival (default: non-blank lines)"),
    "corpus_dir": Setting(read.path, None, "the artifacts (default: the labelled files, or the demo)"),
    "labels_csv": Setting(read.path, None, "a table of path[,outcome][,accepted]"),
    "declared_min": Setting(read.number(), None, "the lowest score that the metric claims"),
    "declared_max": Setting(read.number(), None, "the highest score that the metric claims"),
    "metric_direction": Setting(_DIRECTION, None, "minimize or maximize; turns on the gaming check"),
    "metric_timeout": Setting(_SECONDS, 30, "seconds for one call"),
    "metric_tolerance": Setting(read.tolerance, 0, "scores this close are equal: 0.01 or 1%"),
    "metric_extract": Setting(read.extractor, None, "json:KEY.PATH or regex:PATTERN, to find the number"),
    "metric_exit_ok": Setting(read.exit_codes, [0], "the exit codes that mean success, such as 0,1"),
    "metric_in_place": Setting(read.switch, False, "hand over the real path where no edit is needed"),
    "metric_batch_cmd": Setting(read.command, None, "a long-lived metric: paths in, numbers out, by line"),
    "sensitive_to": Setting(read.words, [], "probes or families to waive, such as comments,names"),
    "corpus_glob": Setting(str, None, "which files, such as '*.ts,*.tsx' (default: commonest language)"),
    "corpus_unit": Setting(read.choice("file", "dir"), "file", "dir makes each child folder one artifact"),
    "transforms_dir": Setting(read.path, None, "your own edits: same-*, worse-*, better-*"),
    "sample_size": Setting(read.whole(0, 10**9), 100, "artifacts for the property checks; 0 is all"),
    "sample_seed": Setting(read.whole(-(2**63), 2**64), 0, "the seed of that sample"),
    "path_column": Setting(str, None, "the labels' header for paths (default: path)"),
    "outcome_column": Setting(str, None, "the labels' header for outcomes (default: outcome)"),
    "accepted_column": Setting(str, None, "the labels' header for the accepted measure (default: accepted)"),
    "accepted_direction": Setting(_DIRECTION, None, "which way is better there (default: as the metric)"),
    "convergent_min": Setting(read.number(-1, 1), 0.5, "least Spearman with the accepted measure"),
    "discriminant_max": Setting(read.number(0, 1), 0.97, "most |Spearman| with the baseline"),
    "predictive_min": Setting(read.number(0, 1), 0.65, "least AUC on the outcome"),
    "tractability_budget": Setting(_SECONDS, 10, "seconds for one call on a realistic large input"),
    "tractability_max_slope": Setting(read.number(0, above=True), 1.7, "the growth exponent that fails"),
    "parallel_jobs": Setting(read.whole(1, 256), None, "calls at once (default: the cores)"),
    "time_budget": Setting(_SECONDS, None, "seconds for the whole run; the rest is skipped"),
    "strict_mode": Setting(read.switch, False, "WARN, and any SKIP that was not waived, count as FAIL"),
    "require_complete": Setting(read.switch, False, "an incomplete run with no FAIL exits 2"),
    "brief": Setting(read.switch, False, "print only the closing summary and the RESULT line"),
    "keep_scratch": Setting(read.switch, False, "leave the scratch folder, and print where it is"),
    "report_format": Setting(read.choice("text", "json"), "text", "text or json, on stdout"),
    "report_dir": Setting(read.path, None, "a folder for report files and counterexamples"),
}


def flag_of(key: str) -> str:
    return "--" + key.replace("_", "-")
