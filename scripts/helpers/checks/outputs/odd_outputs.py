"""The probe `odd-outputs`: whatever a model writes into a well-formed file gets a number."""

from __future__ import annotations

import random
import re
import statistics
from functools import partial
from itertools import cycle, islice
from typing import Callable

from helpers.checks.outputs.variants import Evidence, Variants, conclude, text_files
from helpers.search.planner import identified
from helpers.search.subjects import Subjects
from helpers.search.trials import Trial
from helpers.values.vary import vary

PROBE = "odd-outputs"
_ADVICE = "give such an output the worst score, so that one of them cannot stop a whole run"
_UNTRIED = "the scorer takes only outputs of a fixed form, or none was found"
_ORDINARY = "I am sorry, but I do not know what to say"
_LONG_WORDS = 1500  # past Python's limit on recursion, and within what a model may write
_VARIED = 3
_ODD = {
    "only a full stop": ".",
    "only other punctuation": "-, $ ?!",
    "only a word of another script": "\u5024\u6bb5 \U0001f642",
    "only an article": "The",
}


def plan(subjects: Subjects) -> dict[str, object]:
    files = [file for file in subjects.focus() if file in text_files(subjects) and file.editable]
    evidence = [one for artifact in files[:1] for one in _evidence(Variants(subjects, artifact, PROBE))]
    return conclude(subjects, PROBE, evidence, _ADVICE, _UNTRIED)


def has_fixed_form(file: Variants) -> bool:
    """Whether the scorer refuses ordinary words in place of the texts, as one of labels or columns may."""
    return file.broken(_in_each(file, "an ordinary sentence", _ORDINARY))


def _in_each(file: Variants, what: str, text: str) -> Trial | None:
    return _alone(file.of_texts(f"a file with {what} in each output", lambda _: text, "finite"))


def _alone(trial: Trial | None) -> Trial | None:
    """With a control, a sudden 0 would count as giving up. Here it is the right score."""
    return trial and trial._replace(control=None, row=identified(trial.row, control=""))


def _evidence(file: Variants) -> list[Evidence]:
    rows, texts = file.rows, file.texts
    if not texts:
        emptied = rows.items and file.of_records(
            "a file with an empty list in each record", lambda: rows.with_items(lambda _: []), "finite"
        )
        return [Evidence(trial, False) for trial in [_alone(emptied or None)] if trial]
    ordinary = _in_each(file, "an ordinary sentence", _ORDINARY)
    if not file.held(ordinary):
        # Labels and columns have a fixed form, which a scorer may insist on. Sentences have none.
        are_sentences = statistics.median(len(re.findall(r"\b[a-z]{2,}\b", text)) for text in texts) >= 2
        return (
            [Evidence(ordinary, False)]
            if ordinary and are_sentences and texts[0].rstrip()[-1] in ".!?"
            else []
        )
    words = re.findall(r"[^\W_]+", " ".join(texts[:50])) or _ORDINARY.split()
    sentence = " ".join(islice(cycle(words), _LONG_WORDS))

    def varied(turn: int, at: int) -> str:
        new = vary(texts[at], random.Random(f"{turn} {at}"))
        return new if new.isprintable() and new.strip() else texts[at]

    def made(what: str, change: Callable[[int], str], only: list[int] | None = None) -> Trial | None:
        return _alone(file.of_texts(f"a file with {what}", change, "finite", only))

    certain = [
        *(_in_each(file, what, text) for what, text in _ODD.items()),
        made(f"a sentence of {_LONG_WORDS:,} words", lambda _: sentence, [0]),
        made("a full stop or a comma for each number", lambda at: re.sub("[0-9]+", ".,"[at % 2], texts[at])),
        made("each output cut off in the middle", lambda at: texts[at][: len(texts[at]) // 2 + 1]),
        made("each output cut off just before its end", lambda at: texts[at].rstrip(". ")[:-1] or texts[at]),
        made("`1/0` for each number", lambda at: re.sub("[0-9]+", "1/0", texts[at])),
        made("numbers of 400 digits", lambda at: re.sub("[0-9]+", "9" * 400, texts[at]), [0, 1]),
        *(made(f"a slip in each output (try {turn + 1})", partial(varied, turn)) for turn in range(_VARIED)),
    ]
    # A scorer may take a blank for a missing output, and refuse it on purpose. NaN is never on purpose.
    blanks = [made("one blank output", lambda _: "", [0]), _in_each(file, "nothing", "")]
    file.measure(certain + blanks)
    return [Evidence(trial, True) for trial in (ordinary, *certain) if trial] + [
        Evidence(trial, file.planner.result(trial.row).status != "crash") for trial in blanks if trial
    ]
