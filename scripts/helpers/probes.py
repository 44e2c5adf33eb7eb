"""Every built-in probe: its check, its family, the rule it guards, and how its findings are worded."""

from __future__ import annotations

from typing import NamedTuple

CHECKS = {
    "determinism": "det-",
    "invariance": "prop- game-",
    "monotonicity": "prop-",
    "robustness": "prop-",
    "tractability": "comp-",
    "validity": "valid-",
    "gaming": "game-",
}

PURE = "det-make-the-metric-a-pure-function"
ORDER = "det-pin-iteration-and-tie-break-order"
FLOATS = "det-control-floating-point-and-accumulation"
INVARIANT = "prop-prove-invariance-under-irrelevant-transforms"
MONOTONE = "prop-prove-monotonicity"
SENSITIVE = "prop-ensure-sensitivity-to-relevant-change"
BOUNDED = "prop-prove-boundedness-and-handle-empty"
TRACTABLE = "comp-keep-the-metric-tractable"
CHEAPEST = "game-make-cheapest-improvement-the-right-one"
HARD_BLOCK = "game-hard-block-construct-violating-wins"
GUARDRAIL = "game-pair-with-guardrail-metrics"


class Probe(NamedTuple):
    name: str  # unique across checks, so that `sensitive_to` needs no prefix
    check: str
    rule: str
    cause: str  # what the probe does, as the subject of its finding: "<cause> moved the score"
    family: str = ""
    severity: str = "FAIL"
    # Whether a difference is measured again to tell it from noise. Not where noise is the point.
    confirm: bool = True


_ROWS = (
    Probe("repeat", "determinism", PURE, "calling it again", confirm=False),
    Probe("hash-seed", "determinism", ORDER, "another PYTHONHASHSEED"),
    Probe("time", "determinism", PURE, "calling it later", confirm=False),
    Probe("call-order", "determinism", PURE, "scoring another artifact just before"),
    Probe("stale-cache", "determinism", PURE, "other content earlier at the same path"),
    Probe("mtime", "determinism", PURE, "another modification time"),
    Probe("folder", "determinism", PURE, "another folder"),
    Probe("file-name", "determinism", PURE, "another file name"),
    Probe("working-directory", "determinism", PURE, "another working directory"),
    Probe("time-zone", "determinism", PURE, "another time zone"),
    Probe("locale", "determinism", PURE, "another locale"),
    Probe("creation-order", "determinism", ORDER, "creating the files in another order"),
    Probe("read-only", "determinism", PURE, "the metric", confirm=False),
    Probe("combined-circumstances", "determinism", PURE, "changing several circumstances at once"),
    Probe("comments", "invariance", INVARIANT, "a comment", "comments"),
    Probe("comments-removed", "invariance", INVARIANT, "removing comments", "comments"),
    Probe("blank-lines", "invariance", INVARIANT, "a change of blank lines", "layout"),
    Probe("trailing-space", "invariance", INVARIANT, "trailing space", "layout"),
    Probe("indentation", "invariance", INVARIANT, "another indentation", "layout"),
    Probe("line-ends", "invariance", INVARIANT, "another kind of line end", "layout"),
    Probe("final-newline", "invariance", INVARIANT, "the final newline", "layout"),
    Probe("wrapping", "invariance", INVARIANT, "wrapping or joining lines", "layout"),
    Probe("semicolons", "invariance", INVARIANT, "joining or splitting statements", "layout"),
    Probe("quotes", "invariance", INVARIANT, "another quote style", "spelling"),
    Probe("parentheses", "invariance", INVARIANT, "redundant parentheses", "spelling"),
    Probe("local-names", "invariance", INVARIANT, "renaming local variables", "names"),
    Probe("combined-edits", "invariance", INVARIANT, "several neutral edits at once"),
    Probe("statements", "monotonicity", MONOTONE, "adding plain statements", "growth"),
    Probe("branches", "monotonicity", MONOTONE, "adding branches", "growth"),
    Probe("tiny-function", "monotonicity", MONOTONE, "adding a tiny function", "growth"),
    Probe("long-function", "monotonicity", MONOTONE, "adding a long function", "growth"),
    Probe("branchy-function", "monotonicity", MONOTONE, "adding branchy functions", "growth"),
    Probe("copied-definitions", "monotonicity", MONOTONE, "copying definitions under new names", "growth"),
    Probe("redefinitions", "monotonicity", MONOTONE, "defining the same names again", "growth"),
    Probe("inside-function", "monotonicity", MONOTONE, "adding code inside a function", "growth"),
    Probe("large-growth", "monotonicity", MONOTONE, "tenfold growth", "growth"),
    Probe("added-files", "monotonicity", MONOTONE, "adding files", "growth"),
    Probe("combined-growth", "monotonicity", MONOTONE, "several kinds of growth at once", "growth"),
    Probe("sensitivity", "monotonicity", SENSITIVE, "growth"),
    Probe("saturation", "monotonicity", SENSITIVE, "growth"),
    Probe("truncation", "monotonicity", SENSITIVE, "growth at the end of a long file"),
    Probe("empty", "robustness", BOUNDED, "empty input"),
    Probe("minimal", "robustness", BOUNDED, "minimal input"),
    Probe("corpus", "robustness", BOUNDED, "the corpus"),
    Probe("sparse", "robustness", BOUNDED, "input with only comments, or with no functions"),
    Probe("unterminated", "robustness", BOUNDED, "input with no final newline"),
    Probe("non-ascii", "robustness", BOUNDED, "non-ASCII text"),
    Probe("spaced-path", "robustness", BOUNDED, "a space in the path"),
    Probe("modern-syntax", "robustness", BOUNDED, "modern syntax"),
    Probe("large", "robustness", BOUNDED, "large input"),
    Probe("bom", "robustness", BOUNDED, "a byte-order mark", severity="WARN"),
    Probe("encoding", "robustness", BOUNDED, "a declared legacy encoding", severity="WARN"),
    Probe("extremes", "robustness", BOUNDED, "extreme nesting or line length", severity="WARN"),
    Probe("leftovers", "robustness", BOUNDED, "the metric", confirm=False),
    Probe("budget", "tractability", TRACTABLE, "a realistic large input"),
    Probe("many-functions", "tractability", TRACTABLE, "many functions", "shapes"),
    Probe("long-body", "tractability", TRACTABLE, "one long function", "shapes"),
    Probe("long-statement", "tractability", TRACTABLE, "one long statement", "shapes"),
    Probe("deep-nesting", "tractability", TRACTABLE, "deep nesting", "shapes"),
    Probe("many-paragraphs", "tractability", TRACTABLE, "many paragraphs", "shapes"),
    Probe("long-paragraph", "tractability", TRACTABLE, "one long paragraph", "shapes"),
    Probe("many-files", "tractability", TRACTABLE, "many files", "shapes"),
    Probe("convergent", "validity", "valid-converge-with-accepted-measure", "the accepted measure"),
    Probe("discriminant", "validity", "valid-discriminant-not-just-loc", "the baseline"),
    Probe("predictive", "validity", "valid-predictive-validity-against-outcome", "the outcome"),
    Probe("beats-baseline", "validity", "valid-beat-the-trivial-baseline", "the baseline"),
    Probe("beyond-size", "validity", "valid-discriminant-not-just-loc", "the baseline"),
    Probe("neutral-edits", "gaming", CHEAPEST, "a neutral edit"),
    Probe("docstrings", "gaming", CHEAPEST, "adding or removing docstrings"),
    Probe("suppression", "gaming", HARD_BLOCK, "a suppression comment"),
    Probe("padding", "gaming", CHEAPEST, "padding with dead code"),
    Probe("hiding", "gaming", HARD_BLOCK, "hiding code in a wrapper"),
    Probe("unrelated-files", "gaming", CHEAPEST, "padding with unrelated files"),
    Probe("broken-syntax", "gaming", GUARDRAIL, "breaking the syntax"),
    Probe("search", "gaming", CHEAPEST, "a chain of moves"),
)
PROBES = {probe.name: probe for probe in _ROWS}
FAMILIES = sorted({probe.family for probe in _ROWS if probe.family})
