#!/usr/bin/env python3
"""Textstat's Flesch reading ease of a UTF-8 text or Markdown file. Needs `pip install textstat`.

usage: metric_flesch.py PATH|--batch

Higher is better. The file is scored as it is, markup included. Nothing is downloaded: syllables come from
hyphenation rules, unless you have run `python3 -m nltk.downloader cmudict`, which changes the scores.
"""

from __future__ import annotations

import sys
from types import SimpleNamespace

sys.dont_write_bytecode = True  # the next import must leave no __pycache__ in the bundle
import adapter  # noqa: E402


def load(_options: list[str]) -> adapter.Score:
    textstat = adapter.require("textstat")
    nltk = sys.modules.get("nltk")  # newer versions of textstat would download a dictionary through it
    if nltk:
        try:
            nltk.data.find("corpora/cmudict")
        except LookupError:
            print(
                "note: nltk's cmudict is not installed, so syllables come from hyphenation", file=sys.stderr
            )
            vars(nltk)["download"] = lambda *_, **__: False
            nltk.corpus.cmudict = SimpleNamespace(dict=dict)
    textstat.flesch_reading_ease("The first call loads the dictionary of syllables.")

    def score(path: str) -> float:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return float(textstat.flesch_reading_ease(file.read()))

    return score


if __name__ == "__main__":
    adapter.main(__doc__, load)
