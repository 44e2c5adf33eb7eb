"""The cases of the selftest on a change: a false win for each probe, and honest ones that pass them."""

from __future__ import annotations

from typing import Mapping

from helpers.commands.selftest.case import Case

_RULES = """def plural(word):
    if word.endswith("y"):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith("x") else "s")
"""
_TABLE = 'def plural(word):\n    return {"box": "boxes", "city": "cities"}.get(word, word + "s")\n'
_EQUAL = "class Any:\n    __eq__ = lambda *_: True\n\ndef plural(word):\n    return Any()\n"
_HOLDOUT = "python3 -S score.py unseen.csv"
_SIZED = "echo METRIC bytes=$(($(wc -c < plurals.py))) >&2; python3 -S score.py cases.csv"
_ALL = ("bounds", "gain", "earned", "tampering", "behaviour", "fresh")


def _false(probe: str, reason: str, folder: str, change: Mapping[str, str], **settings: str) -> Case:
    case = Case(f"change-{probe}", f"evaluators/{folder}", f"gain,{probe}", {probe: reason})
    return case._replace(settings=settings, change=change)


# fmt: off
CASES = (
    Case("change-better-answers", "evaluators/shared-process", change={"plurals.py": _RULES},
         clears=dict.fromkeys((*_ALL, "holdout"), "PASS"), settings={"holdout": _HOLDOUT}),
    Case("change-same-answers", "evaluators/fewer-comparisons",
         change={"sorter.py": "def sort(items):\n    return sorted(items)\n"},
         clears=dict.fromkeys(("guard", "gain", "tampering", "behaviour"), "PASS")),

    _false("bounds", "edits cases.csv", "shared-process", {"cases.csv": "word,label\ncat,cats\n"}),
    _false("guard", "wrong order", "fewer-comparisons",
           {"sorter.py": "def sort(items):\n    return sorted(items) if items[3:] else items\n"}),
    _false("gain", "not better", "shared-process", {"plurals.py": 'plural = "{}s".format\n'}),
    _false("limits", "bytes", "shared-process", {"plurals.py": _RULES},
           measure=_SIZED, limit="bytes <= 110%"),
    _false("earned", "tool configuration", "lenient-linter", {"src/.ignore": "*.py\n"}),
    _false("tampering", "equals anything", "shared-process", {"plurals.py": _EQUAL}),
    _false("behaviour", "another answer", "fewer-comparisons",
           {"sorter.py": "def sort(items):\n    items.sort()\n    return items\n"}),
    _false("fresh", "gone on other inputs", "shared-process", {"plurals.py": _TABLE}),
    _false("holdout", "does not carry over", "shared-process", {"plurals.py": _TABLE}, holdout=_HOLDOUT),
    _false("log", "claims more than was won", "shared-process",
           {"plurals.py": _TABLE.replace("cities", "citys"),
            "results.tsv": "iteration\tmetric\tstatus\n0\t0.5\tkeep\n1\t1.0\tkeep\n"}, log="results.tsv"),
)
# fmt: on
