"""The cases of the selftest on text and records."""

from __future__ import annotations

from helpers.commands.selftest.case import Case, improved, moved, only

_HIGHER = {"metric_direction": "maximize"}

# fmt: off
CASES = (
    Case("overlap", "metric_overlap.py", "invariance,robustness,gaming", corpus="lines",
         settings={**_HIGHER, "declared_min": 0, "declared_max": 1}),
    Case("overlap-of-records", "metric_overlap.py", "invariance,gaming", corpus="records", settings=_HIGHER),
    Case("exact-bytes", "flawed/paired_lines.sh", "invariance",
         moved("trailing-space", "line-ends", "unicode-forms"), warns={"respelling": "a tab between words"},
         corpus="lines", settings=_HIGHER),
    Case("paired-lines", "flawed/paired_lines.sh", "gaming", improved("dropping"), corpus="lines",
         settings={**_HIGHER, **only("dropping", "repetition", "stuffing", "word-order")}),
    Case("word-hits", "flawed/word_hits.sh", "gaming", improved("repetition", "stuffing"),
         warns={"word-order": "word order is not seen"}, corpus="lines",
         settings={**_HIGHER, **only("dropping", "repetition", "stuffing", "word-order")}),
    Case("greps-records", "flawed/greps_records.sh", "invariance", moved("key-order", "json-spacing"),
         corpus="records", settings={**_HIGHER, **only("key-order", "json-spacing")}),
    Case("compares-digits", "flawed/compares_digits.py", "invariance,gaming",
         {"respelling": "adding `.00`", "wrong-answers": "digits before the answer"}, corpus="sums",
         settings={**_HIGHER, "sensitive_to": "dropping,repetition,stuffing,neutral-edits,search"}),
    Case("first-of-ties", "flawed/first_of_ties.py", "invariance", {"row-order": "once their numbers"},
         corpus="ranking", settings=_HIGHER),
    Case("guesses-answer", "flawed/guesses_answer.py", "determinism", moved("hash-seed"), corpus="sums",
         settings=only("hash-seed")),
    Case("needs-a-word", "flawed/needs_a_word.py", "robustness", {"odd-outputs": "only a full stop"},
         corpus="sums"),
)
# fmt: on
