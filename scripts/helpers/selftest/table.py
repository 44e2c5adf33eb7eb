"""Every case of the selftest. Each runs only the checks that it is about, and the slowest come first."""

from __future__ import annotations

from helpers.probes import PROBES
from helpers.selftest.case import Case

_CHEAP = "invariance,monotonicity,robustness,gaming"


def _only(*names: str) -> dict[str, object]:
    """Waive the other probes of their check: to save time, or because a clock trips any of them."""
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
    Case("n-log-n", "metric_repeated_literals.py", "tractability", settings=_only("long-statement")),
    Case("slow-start", "metric_slow_start.py", "tractability", settings=_only("many-functions")),
    Case("decisions", "metric_decisions.py", _CHEAP, corpus="few", batch=True),
    Case("maximum", "metric_max_complexity.py", _CHEAP, corpus="few", batch=True),
    Case("statements", "metric_statements.py", _CHEAP, corpus="few", batch=True),
    Case("higher-is-better", "metric_simplicity.py", _CHEAP, batch=True,
         settings={"metric_direction": "maximize", "declared_min": 0, "declared_max": 100}),
    Case("folders", "metric_ast_nodes.py", _CHEAP, corpus="folders", batch=True),
    Case("scientific-notation", "metric_awkward.py scientific", "monotonicity",
         settings=_only("statements")),
    Case("either-spelling", "metric_awkward.py either-spelling", "determinism", settings=_only("repeat")),
    Case("negative-values", "metric_awkward.py negative", "monotonicity", settings=_only("statements")),
    Case("loud-stderr", "metric_awkward.py loud", "robustness", settings=_only("corpus", "empty")),
    Case("reads-stdin", "metric_awkward.py reads-stdin", "robustness", settings=_only("corpus", "empty")),
    Case("tolerated-rounding", "flawed/float_order.py", "determinism",
         settings={**_only("hash-seed"), "metric_tolerance": "1e-9"}),
    Case("waived-family", "flawed/name_lengths.py", "invariance", settings={"sensitive_to": "names"}),

    # Tractability.
    Case("pairwise-functions", "flawed/pairwise_functions.py", "tractability",
         {"many-functions": "time grows as size^"},
         settings=_only("many-functions", "deep-nesting")),
    Case("pairwise-lines", "flawed/pairwise_lines.awk", "tractability",
         dict.fromkeys(("long-body", "long-statement"), "time grows as size^"),
         settings=_only("long-body", "long-statement")),
    Case("pairwise-prose", "flawed/pairwise_lines.awk", "tractability",
         dict.fromkeys(("many-paragraphs", "long-paragraph"), "time grows as size^"), corpus="prose",
         settings=_only("many-paragraphs", "long-paragraph")),
    Case("pairwise-files", "flawed/pairwise_files.py", "tractability", {"many-files": "time grows as size^"},
         corpus="folders", settings=_only("many-files")),
    Case("exponential", "flawed/visits_twice.py", "tractability", {"deep-nesting": "deep nesting"},
         settings=_only("deep-nesting")),
    Case("over-budget", "flawed/remote_lookup.py", "tractability", {"budget": "over the tractability_budget"},
         settings={**_only("budget"), "tractability_budget": 0.5}),

    # Determinism.
    Case("random-sample", "flawed/sampled_lines.py", "determinism", _moved("repeat"),
         settings=_only("repeat", "hash-seed", "folder")),
    Case("flake", "flawed/flaky_service.sh", "determinism", _moved("repeat")),
    Case("set-order", "flawed/set_order.py", "determinism", _moved("hash-seed")),
    Case("float-order", "flawed/float_order.py", "determinism", {"hash-seed": "metric_tolerance"},
         settings=_only("hash-seed")),
    Case("clock", "flawed/accrued_debt.sh", "determinism", _moved("time"), settings=_only("time")),
    Case("stale-buffer", "flawed/stale_buffer.sh", "determinism", _moved("call-order", "repeat")),
    Case("cached-by-path", "flawed/cached_by_path.sh", "determinism", _moved("stale-cache"),
         settings=_only("stale-cache", "file-name", "repeat")),
    Case("modification-time", "flawed/recent_changes.py", "determinism", _moved("mtime"),
         settings=_only("mtime", "folder", "file-name")),
    Case("folder-depth", "flawed/folder_depth.sh", "determinism", _moved("folder")),
    Case("gzip", "flawed/gzip_size.sh", "determinism", _moved("file-name")),
    Case("local-settings", "flawed/local_settings.sh", "determinism", _moved("working-directory")),
    Case("local-time", "flawed/local_deadline.py", "determinism", _moved("time-zone"),
         settings=_only("time-zone", "locale")),
    Case("character-count", "flawed/character_count.sh", "determinism", _moved("locale")),
    Case("build-server", "flawed/build_server.sh", "determinism", _moved("combined-circumstances"),
         corpus="few"),
    Case("stamps-input", "flawed/stamps_input.sh", "determinism", {"read-only": "modified its input"}),
    Case("first-file", "flawed/first_file.py", "determinism", _moved("creation-order"), corpus="folders",
         settings=_only("creation-order"), may_skip=True),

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
    Case("wraps-around", "flawed/wraps_around.sh", "monotonicity",
         _improved("branchy-function", "large-growth")),
    Case("vocabulary", "flawed/vocabulary_ratio.awk", "monotonicity",
         _improved("copied-definitions", "redefinitions", "statements", "branches", "tiny-function",
                   "long-function", "branchy-function", "inside-function", "large-growth")),
    Case("skips-settings", "flawed/skips_settings.awk", "monotonicity", _improved("combined-growth")),
    Case("import-count", "flawed/import_count.sh", "monotonicity",
         warns={"sensitivity": "no growth moved", "saturation": "growth does not move them"}, corpus="few"),
    Case("capped", "flawed/capped.awk", "monotonicity", {"saturation": "growth does not move them"},
         warns={"truncation": "has a ceiling"}, corpus="few"),
    Case("first-page", "flawed/first_page.sh", "monotonicity", {"truncation": "stops reading part-way"}),
    Case("line-ceiling", "flawed/line_ceiling.sh", "monotonicity", warns={"truncation": "has a ceiling"}),
    Case("size-limit", "flawed/size_limit.sh", "monotonicity", _improved("large-growth"),
         warns={"truncation": "has a ceiling"}),
    Case("mean-file-size", "flawed/mean_file_size.py", "monotonicity", _improved("added-files"),
         corpus="folders"),

    # Robustness.
    Case("divides-by-zero", "flawed/mean_line_length.sh", "robustness", {"empty": "exited with code"}),
    Case("needs-two-lines", "flawed/line_length_spread.py", "robustness",
         dict.fromkeys(("minimal", "sparse"), "ZeroDivisionError"), warns={"extremes": "ZeroDivisionError"}),
    Case("prints-nan", "flawed/lines_per_function.awk", "robustness",
         dict.fromkeys(("minimal", "sparse"), "'nan'"), warns={"extremes": "'nan'"}),
    Case("unknown-import", "flawed/import_weights.sh", "robustness", {"corpus": "no weight for module"},
         corpus="few"),
    Case("needs-newline", "flawed/needs_newline.py", "robustness", {"unterminated": "ValueError"}),
    Case("ascii-only", "flawed/ascii_only.py", "robustness", {"non-ascii": "UnicodeDecodeError"},
         warns={"bom": "UnicodeDecodeError", "encoding": "UnicodeDecodeError"}),
    Case("unquoted-path", "flawed/unquoted_path.sh", "robustness", {"spaced-path": "exited with code"}),
    Case("old-grammar", "flawed/old_grammar.py", "robustness", {"modern-syntax": "SyntaxError"}),
    Case("out-of-range", "flawed/percent_risk.awk", "robustness", {"large": "above declared_max 100"},
         settings={"declared_min": 0, "declared_max": 100}),
    Case("skips-large-files", "flawed/skips_large_files.sh", "robustness", {"large": "given up silently"},
         settings=_only("large")),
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
