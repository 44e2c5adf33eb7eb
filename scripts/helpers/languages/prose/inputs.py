"""Prose made from nothing: the specimen, edge inputs and the shapes of the size ramp."""

from __future__ import annotations

import textwrap

from helpers.languages.interface import EdgeInput, InputShape

_SUBJECTS = ("The reader", "Each new visitor", "A careful editor", "Our small team", "The local library")
_VERBS = ("checks", "describes", "keeps", "compares", "returns", "considers", "finds")
_OBJECTS = ("the first draft", "a list of open questions", "every important decision")
_ENDINGS = ("before noon", "when the weather allows it", "without much difficulty", "on page %d")


def _sentence(number: int) -> str:
    parts = (options[number % len(options)] for options in (_SUBJECTS, _VERBS, _OBJECTS, _ENDINGS))
    return " ".join(parts).replace("%d", str(number)) + "."


def _paragraph(sentences: int, first: int = 0) -> str:
    return textwrap.fill(" ".join(map(_sentence, range(first, first + sentences))), 72) + "\n"


def paragraphs(number: int) -> str:
    return "\n".join(_paragraph(4, 4 * index) for index in range(number))


def specimen(markdown: bool) -> str:
    if not markdown:  # paragraphs would be rewrapped, which a metric that pairs lines rightly minds
        return " \n".join(map(_sentence, range(7))) + "\n"
    return f"# Notes\n\n<!-- A first draft. -->\n\n{_paragraph(3).rstrip()} \n\n\n{_paragraph(3, 3)}"


def shapes() -> list[InputShape]:
    return [
        InputShape("many-paragraphs", "paragraphs", lambda number: paragraphs(number).encode(), 10, 14_000),
        InputShape("long-paragraph", "sentences", lambda number: _paragraph(number).encode(), 20, 56_000),
    ]


def edge_inputs(markdown: bool) -> list[EdgeInput]:
    plain = paragraphs(2)
    rows = [
        ("empty", "an empty file", ""),
        ("minimal", "a file of one word", "Hello.\n"),
        ("sparse", "a file with only blank lines", "\n\n\n"),
        ("sparse", "a file with no full stop", "a few words and nothing to end them\n"),
        ("unterminated", "a file with no final newline", plain.rstrip()),
        (
            "non-ascii",
            "a file with non-ASCII text",
            f"{plain}\nThe caf\u00e9 \u2014 \u201c\u5024\u201d \U0001f642.\n",
        ),
        ("large", "a file of 1,000 paragraphs", paragraphs(1000)),
        ("extremes", "a file with a line of 60,000 characters", " ".join(map(_sentence, range(900))) + "\n"),
    ]
    if markdown:
        extensions = "| a | b |\n|---|---|\n| 1 | 2 |\n\n- [x] Done ~~twice~~.[^1]\n\n[^1]: A footnote.\n"
        rows += [
            ("sparse", "a file with only a comment", "<!-- Nothing here yet. -->\n"),
            ("sparse", "a file with only a heading and code", "# Usage\n\n```sh\nmake\n```\n"),
            ("modern-syntax", "a file with front matter", f"---\ntitle: Notes\n---\n\n{plain}"),
            ("modern-syntax", "a file with a table, a task list and a footnote", f"{plain}\n{extensions}"),
        ]
    bom = EdgeInput(
        "bom", "a file that starts with a byte-order mark", plain.encode("utf-8-sig"), plain.encode()
    )
    return [*(EdgeInput(probe, what, text.encode()) for probe, what, text in rows), bom]
