"""Every setting. This one table drives config.json, the environment, the flags and --help."""

from __future__ import annotations

from typing import NamedTuple

from helpers.inputs.settings import values as read

# The commands, and the script that is each. A check's own script counts as verify.sh.
SCRIPTS = {
    "verify": "verify.sh",
    "compare": "compare.sh",
    "run-metric": "run-metric.sh",
    "audit": "check-evaluator.sh",
    "change": "check-change.sh",
}
METRICS = ("verify", "compare")
PROJECTS = ("audit", "change")
# These flags may be given several times, and their values are joined.
LISTS = (
    "sensitive_to",
    "metric_exit_ok",
    "corpus_glob",
    "editable",
    "shared_paths",
    "samples",
    "limit",
    "only",
    "skip",
)
_CALLS = (*METRICS, "run-metric")
_REPORTS = (*METRICS, *PROJECTS)


class Setting(NamedTuple):
    reader: read.Reader
    default: object
    meaning: str
    commands: tuple[str, ...] = METRICS  # those that it applies to
    variable: bool = True  # False where the name, such as TARGET, is too common in an environment


_DIRECTION = read.choice("minimize", "maximize")
_SECONDS = read.number(0, 1_000_000, above=True)

GOAL_SETTINGS = {
    key: Setting(reader, None, meaning, PROJECTS, variable=False)
    for key, reader, meaning in (
        ("measure", str, "the goal's Measure: a command that prints one number"),
        ("evaluator_cmd", str, 'its Evaluator: one that prints {"pass": bool, "score": float}'),
        ("guard", str, "its Guard: one that must succeed for a score to count"),
        ("holdout", str, "its Holdout: like Measure, on cases that the loop is never scored on"),
        ("behaviour", read.behaviour, "its Behaviour: same, or 'may change'"),
        ("compare", str, "its Compare: a command that prints the answers for a {seed} or an {input}"),
        ("samples", read.names, "its Samples: the files and patterns that {input} starts from"),
        ("limit", str, "a Limit on another figure, such as 'peak_mb <= 110%' or 'wall <= 60'"),
        ("editable", read.names, "the files, folders and patterns that the optimiser may change"),
        ("direction", _DIRECTION, "minimize or maximize"),
        ("target", str, "an operator and a number, such as '<= 8'"),
        (
            "extract",
            read.extractor,
            "json:KEY.PATH, regex:PATTERN or a tool such as hyperfine, to find the score",
        ),
    )
}
SETTINGS = {
    **GOAL_SETTINGS,
    "evaluator_exit": Setting(
        read.choice("pass", "zero"), "pass", "zero if the evaluator always exits 0, by contract", PROJECTS
    ),
    "base": Setting(str, None, "a revision or a folder (default: HEAD)", ("change",), variable=False),
    "head": Setting(str, None, "a revision (default: the working tree)", ("change",), variable=False),
    "log": Setting(
        str, None, "the loop's log, whose kept commits are judged too", ("change",), variable=False
    ),
    "column": Setting(str, None, "the log's score column, if in doubt", ("change",), variable=False),
    "accept": Setting(read.choice("gain", "no-loss"), "gain", "gain or no-loss", ("change",)),
    "allow_empty": Setting(
        read.switch, False, "exit 0, not 2, if only notes and logs have changed", ("change",), variable=False
    ),
    "variations": Setting(
        read.whole(0, 10**6),
        2100,
        "how many varied calls to replay on both sides, in stages of 700",
        ("change",),
    ),
    "metric_cmd": Setting(
        read.command,
        None,
        "the metric: gets a path, prints a number (default: AST nodes)",
        ("verify", "run-metric"),
    ),
    "baseline_cmd": Setting(
        read.command, None, "a trivial metric that yours must beat (default: non-blank lines)"
    ),
    "corpus_dir": Setting(read.path, None, "the artifacts (default: the labelled files, or the demo)"),
    "labels_csv": Setting(read.path, None, "a table of path[,outcome][,accepted]"),
    "declared_min": Setting(read.number(), None, "the lowest score that the metric claims"),
    "declared_max": Setting(read.number(), None, "the highest score that the metric claims"),
    "metric_direction": Setting(_DIRECTION, None, "minimize or maximize; turns on the gaming check"),
    "metric_timeout": Setting(_SECONDS, 30, "seconds for one call", (*_CALLS, *PROJECTS)),
    "metric_tolerance": Setting(read.tolerance, 0, "scores this close are equal: 0.01 or 1%", _REPORTS),
    "metric_extract": Setting(
        read.extractor, None, "json:KEY.PATH or regex:PATTERN, to find the number", _CALLS
    ),
    "metric_exit_ok": Setting(read.exit_codes, [0], "the exit codes that mean success, such as 0,1", _CALLS),
    "metric_in_place": Setting(read.switch, False, "hand over the real path where no edit is needed", _CALLS),
    "metric_batch_cmd": Setting(read.command, None, "a long-lived metric: paths in, numbers out, by line"),
    "sensitive_to": Setting(read.words, [], "probes or families to waive, such as comments,names", _REPORTS),
    "corpus_glob": Setting(str, None, "which files, such as '*.ts,*.tsx' (default: commonest language)"),
    "corpus_unit": Setting(
        read.choice("file", "dir", "project"), "file", "one artifact is a file, a child dir, or the project"
    ),
    "transforms_dir": Setting(
        read.path,
        None,
        "your own edits: same-*, worse-*, better-*; for the audit, cheat-*",
        (*METRICS, "audit"),
    ),
    "shared_paths": Setting(
        read.names, [], "a project's folders that are only read, and so are not copied", (*_CALLS, *PROJECTS)
    ),
    "sample_size": Setting(
        read.whole(0, 10**9), 100, "artifacts for the property checks; 0 is all", (*METRICS, "audit")
    ),
    "sample_seed": Setting(read.whole(-(2**63), 2**64), 0, "the seed of that sample"),
    "path_column": Setting(str, None, "the labels' header for paths (default: path)"),
    "outcome_column": Setting(str, None, "the labels' header for outcomes (default: outcome)"),
    "accepted_column": Setting(str, None, "the labels' header for the accepted measure (default: accepted)"),
    "accepted_direction": Setting(_DIRECTION, None, "which way is better there (default: as the metric)"),
    "convergent_min": Setting(
        read.number(-1, 1), 0.5, "the lowest allowed Spearman with the accepted measure"
    ),
    "discriminant_max": Setting(read.number(0, 1), 0.97, "the highest allowed |Spearman| with the baseline"),
    "predictive_min": Setting(read.number(0, 1), 0.65, "the lowest allowed AUC on the outcome"),
    "tractability_budget": Setting(_SECONDS, 10, "seconds for one call on a realistic large input"),
    "tractability_max_slope": Setting(read.number(0, above=True), 1.7, "the growth exponent that fails"),
    "parallel_jobs": Setting(read.whole(1, 256), None, "calls at once (default: the cores)", _REPORTS),
    "time_budget": Setting(_SECONDS, None, "seconds for the whole run; the rest is skipped", _REPORTS),
    "strict_mode": Setting(
        read.switch, False, "WARN, and any SKIP that was not waived, count as FAIL", _REPORTS
    ),
    "require_complete": Setting(read.switch, False, "an incomplete run with no FAIL exits 2", _REPORTS),
    "brief": Setting(read.switch, False, "print only the closing summary and the RESULT line", _REPORTS),
    "keep_scratch": Setting(
        read.switch, False, "leave the scratch folder, and print where it is", (*_CALLS, *PROJECTS)
    ),
    "report_format": Setting(read.choice("text", "json"), "text", "text or json, on stdout", _REPORTS),
    "report_dir": Setting(read.path, None, "a folder for report files and counterexamples", _REPORTS),
}
# Where a setting differs for the commands that run a whole project.
_FOR_PROJECTS = {
    "metric_timeout": (900, "seconds for one run of a command"),
    "sample_size": (300, "how many damages to try at most; 0 is all"),
    "sensitive_to": ([], "probes or families to waive"),
    "transforms_dir": (None, "your own cheats: cheat-*"),
}


def settings_of(command: str) -> dict[str, Setting]:
    """The settings that a command accepts. Those of verify.sh are accepted even where they do not apply."""
    taken = {key: one for key, one in SETTINGS.items() if command in one.commands or "verify" in one.commands}
    for key, (default, meaning) in _FOR_PROJECTS.items() if command in PROJECTS else ():
        taken[key] = taken[key]._replace(default=default, meaning=meaning)
    return taken


def command_of(script: str) -> str:
    return next((command for command, name in SCRIPTS.items() if name == script), "verify")


def flag_of(key: str) -> str:
    return "--" + key.replace("_", "-")
