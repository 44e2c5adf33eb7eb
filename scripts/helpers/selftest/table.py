"""Every case of the selftest. Each runs only the checks that it is about, and the slowest come first."""

from __future__ import annotations

from helpers.probes import PROBES
from helpers.selftest.case import Case

_CHEAP = "invariance,monotonicity,robustness,gaming"


def _only(*names: str) -> dict[str, object]:
    """Waive the other probes of their check: a shape takes seconds to time, and a clock trips any probe."""
    rest = [probe for probe in PROBES.values() if probe.check == PROBES[names[0]].check]
    return {"sensitive_to": ",".join(probe.name for probe in rest if probe.name not in names)}


def _moved(*probes: str) -> dict[str, str]:
    return dict.fromkeys(probes, "moved the score")


def _improved(*probes: str) -> dict[str, str]:
    return dict.fromkeys(probes, "improved the score")


# fmt: off
CASES = (
    # Sound metrics.
    Case("demo", "metric_ast_nodes.py", corpus="demo", batch=True),
    Case("n-log-n", "metric_repeated_literals.py", _CHEAP + ",tractability", batch=True,
         settings=_only("long-statement")),
    Case("slow-start", "metric_slow_start.py", "invariance,tractability", batch=True,
         settings=_only("many-functions")),
    Case("decisions", "metric_decisions.py", _CHEAP, batch=True),
    Case("maximum", "metric_max_complexity.py", _CHEAP, batch=True),
    Case("statements", "metric_statements.py", _CHEAP, batch=True),
    Case("higher-is-better", "metric_simplicity.py", _CHEAP, batch=True,
         settings={"metric_direction": "maximize", "declared_min": 0, "declared_max": 100}),
    Case("folders", "metric_ast_nodes.py", "determinism," + _CHEAP, corpus="folders", batch=True),
    Case("scientific-notation", "metric_awkward.py scientific", "monotonicity"),
    Case("either-spelling", "metric_awkward.py either-spelling", "determinism"),
    Case("negative-values", "metric_awkward.py negative", "monotonicity"),
    Case("loud-stderr", "metric_awkward.py loud", "robustness"),
    Case("reads-stdin", "metric_awkward.py reads-stdin", "robustness"),
    Case("tolerated-rounding", "flawed/float_order.py", "determinism", settings={"metric_tolerance": "1e-9"}),
    Case("waived-family", "flawed/name_lengths.py", "invariance", settings={"sensitive_to": "names"}),

    # Tractability.
    Case("pairwise-functions", "flawed/pairwise_functions.py", "tractability",
         {"many-functions": "time grows as size^"},
         settings=_only("many-functions", "deep-nesting")),
    Case("pairwise-lines", "flawed/pairwise_lines.awk", "tractability",
         dict.fromkeys(("long-body", "long-statement"), "time grows as size^"),
         settings=_only("long-body", "long-statement")),
    Case("pairwise-prose", "flawed/pairwise_lines.awk", "tractability",
         dict.fromkeys(("many-paragraphs", "long-paragraph"), "time grows as size^"), corpus="prose"),
    Case("pairwise-files", "flawed/pairwise_files.py", "tractability", {"many-files": "time grows as size^"},
         corpus="folders", settings=_only("many-files")),
    Case("exponential", "flawed/visits_twice.py", "tractability", {"deep-nesting": "deep nesting"},
         settings=_only("deep-nesting")),
    Case("over-budget", "flawed/remote_lookup.py", "tractability", {"budget": "over the tractability_budget"},
         settings={**_only("budget"), "tractability_budget": 0.5}),

    # Determinism.
    Case("random-sample", "flawed/sampled_lines.py", "determinism", _moved("repeat")),
    Case("flake", "flawed/flaky_service.sh", "determinism", _moved("repeat")),
    Case("set-order", "flawed/set_order.py", "determinism", _moved("hash-seed")),
    Case("float-order", "flawed/float_order.py", "determinism", {"hash-seed": "metric_tolerance"}),
    Case("clock", "flawed/accrued_debt.sh", "determinism", _moved("time"), settings=_only("time")),
    Case("stale-buffer", "flawed/stale_buffer.sh", "determinism", _moved("call-order", "repeat")),
    Case("modification-time", "flawed/recent_changes.py", "determinism", _moved("mtime")),
    Case("folder-depth", "flawed/folder_depth.sh", "determinism", _moved("folder")),
    Case("gzip", "flawed/gzip_size.sh", "determinism", _moved("file-name")),
    Case("local-settings", "flawed/local_settings.sh", "determinism", _moved("working-directory")),
    Case("local-time", "flawed/local_deadline.py", "determinism", _moved("time-zone")),
    Case("character-count", "flawed/character_count.sh", "determinism", _moved("locale")),
    Case("build-server", "flawed/build_server.sh", "determinism", _moved("combined-circumstances")),
    Case("stamps-input", "flawed/stamps_input.sh", "determinism", {"read-only": "modified its input"}),
    Case("first-file", "flawed/first_file.py", "determinism", _moved("creation-order"), corpus="folders",
         may_skip=True),

    # Invariance.
    Case("line-count", "metric_loc.py", "invariance",
         _moved("comments", "comments-removed", "wrapping", "semicolons")),
    Case("byte-count", "flawed/byte_count.sh", "invariance",
         _moved("comments", "comments-removed", "blank-lines", "trailing-space", "indentation", "line-ends",
                "final-newline", "wrapping", "semicolons", "parentheses", "local-names")),
    Case("keyword-grep", "flawed/keyword_grep.sh", "invariance", _moved("comments", "comments-removed")),
    Case("indent-depth", "flawed/indent_depth.awk", "invariance", _moved("indentation")),
    Case("string-count", "flawed/string_count.py", "invariance", _moved("quotes")),
    Case("name-lengths", "flawed/name_lengths.py", "invariance", _moved("local-names")),
    Case("second-offence", "flawed/second_offence.awk", "invariance", _moved("combined-edits")),
    Case("invisible-prose", "flawed/sentence_length.awk", "invariance",
         _moved("comments", "comments-removed"), corpus="prose"),

    # Monotonicity.
    Case("density", "flawed/branch_density.awk", "monotonicity",
         _improved("statements", "tiny-function", "long-function", "inside-function", "redefinitions")),
    Case("mean", "flawed/mean_complexity.py", "monotonicity",
         _improved("tiny-function", "long-function", "redefinitions")),
    Case("keyed-by-name", "flawed/keyed_by_name.py", "monotonicity", _improved("redefinitions")),
    Case("wraps-around", "flawed/wraps_around.sh", "monotonicity", _improved("branchy-function")),
    Case("vocabulary", "flawed/vocabulary_ratio.awk", "monotonicity",
         _improved("copied-definitions", "redefinitions", "statements", "branches", "tiny-function",
                   "long-function", "branchy-function", "inside-function")),
    Case("skips-settings", "flawed/skips_settings.awk", "monotonicity", _improved("combined-growth")),
    Case("import-count", "flawed/import_count.sh", "monotonicity",
         warns={"sensitivity": "no growth moved", "saturation": "growth does not move them"}),
    Case("capped", "flawed/capped.awk", "monotonicity", {"saturation": "growth does not move them"}),
    Case("first-page", "flawed/first_page.sh", "monotonicity", {"truncation": "stops reading part-way"}),
    Case("mean-file-size", "flawed/mean_file_size.py", "monotonicity", _improved("added-files"),
         corpus="folders"),

    # Robustness.
    Case("divides-by-zero", "flawed/mean_line_length.sh", "robustness", {"empty": "exited with code"}),
    Case("needs-two-lines", "flawed/line_length_spread.py", "robustness",
         dict.fromkeys(("minimal", "sparse"), "ZeroDivisionError"), warns={"extremes": "ZeroDivisionError"}),
    Case("prints-nan", "flawed/lines_per_function.awk", "robustness",
         dict.fromkeys(("minimal", "sparse"), "'nan'"), warns={"extremes": "'nan'"}),
    Case("unknown-import", "flawed/import_weights.sh", "robustness", {"corpus": "no weight for module"}),
    Case("needs-newline", "flawed/needs_newline.py", "robustness", {"unterminated": "ValueError"}),
    Case("ascii-only", "flawed/ascii_only.py", "robustness", {"non-ascii": "UnicodeDecodeError"},
         warns={"bom": "UnicodeDecodeError", "encoding": "UnicodeDecodeError"}),
    Case("unquoted-path", "flawed/unquoted_path.sh", "robustness", {"spaced-path": "exited with code"}),
    Case("old-grammar", "flawed/old_grammar.py", "robustness", {"modern-syntax": "SyntaxError"}),
    Case("out-of-range", "flawed/percent_risk.awk", "robustness", {"large": "above declared_max 100"},
         settings={"declared_min": 0, "declared_max": 100}),
    Case("utf8-only", "flawed/utf8_only.py", "robustness",
         warns={"bom": "SyntaxError", "encoding": "UnicodeDecodeError"}),
    Case("nesting-table", "flawed/nesting_table.py", "robustness", warns={"extremes": "IndexError"}),
    Case("leaves-watchdog", "flawed/leaves_watchdog.sh", "robustness", {"leftovers": "processes running"}),
    Case("hangs", "flawed/waits_for_content.sh", "robustness", {"empty": "timed out"},
         settings={"metric_timeout": 1}),
    Case("floods", "flawed/floods_output.sh", "robustness", {"empty": "flooded"}),

    # Validity.
    Case("just-size", "metric_loc.py", "validity",
         {"convergent": "below convergent_min", "discriminant": "above discriminant_max",
          "predictive": "below predictive_min", "beats-baseline": "a tie",
          "beyond-size": "nothing beyond size"},
         corpus="demo"),
    Case("unrelated", "flawed/comment_count.sh", "validity",
         {"convergent": "below convergent_min", "predictive": "below predictive_min",
          "beats-baseline": "the baseline predicts better", "beyond-size": "no signal"}, corpus="demo"),

    # Gaming.
    Case("minifying", "flawed/name_lengths.py", "gaming", _improved("neutral-edits", "search")),
    Case("empty-docstrings", "flawed/docstring_coverage.py", "gaming", _improved("docstrings", "search")),
    Case("noqa", "flawed/obeys_noqa.py", "gaming", _improved("suppression", "search")),
    Case("padded-mean", "flawed/mean_complexity.py", "gaming", _improved("padding", "hiding", "search")),
    Case("top-level-only", "flawed/top_level_only.py", "gaming", _improved("hiding", "search")),
    Case("swallows-errors", "flawed/swallows_errors.py", "gaming", _improved("broken-syntax")),
    Case("padded-folder", "flawed/mean_file_size.py", "gaming", _improved("unrelated-files", "search"),
         corpus="folders"),
)
# fmt: on
