"""Neutral edits of prose: where lines break, space that does not show, and Markdown's comments."""

from __future__ import annotations

import re
from functools import partial
from typing import Callable, List, Sequence

from helpers.languages.interface import Edit, Make
from helpers.languages.prose.blocks import BLANK, COMMENT, OTHER, PARAGRAPH, Block, blocks_of
from helpers.languages.suppressions import Suppression, placebo_text, suppressions_for

Change = Callable[[Sequence[Block], str], List[str]]  # given the blocks and the line end, the new pieces

_BOM = "\ufeff"
# Spans in which a line break is not just a space: code, tags, link targets, mathematics and templates.
_SPAN_OPENER = re.compile(r"\\.|`+|<|\]\(|\$\$?|\{")
_SPAN_CLOSER = {"<": ">", "](": ")", "{": "}"}
_GAP = re.compile(r"(?<=[^\s\\-])(?: |\r?\n)(?=\S)")
_INSTRUCTION = re.compile(
    r"(?i)\A<!--\s*(?:[\w/.:@=-]+\s*-->|(?:begin|end|start|vale)\b)|lint|toc\b|prettier|ignore|disable"
)
_AFTER_TEXT = r"(?<=[^\s\\])"
_INLINE_COMMENT = re.compile(r"<!-- [^<>]* -->")
_EASY = ("The cat sat. ", "We can go. ", "It is a dog. ", "I see the sun. ")
_HARD = "Organisational interoperability necessitates comprehensively institutionalised documentation, "
_LONGEST_COMMENT = 200_000


def read(data: bytes, markdown: bool) -> tuple[Block, ...] | None:
    return blocks_of(data.decode("utf-8", "surrogateescape").lstrip(_BOM), markdown)


def _content(blocks: Sequence[Block]) -> list[object]:
    """What a reader gets: each paragraph's words and hard breaks, and the other blocks as they are."""
    return [
        re.sub(r"(?<! ) {2,}\r?\n(?=.)", " \0 ", _INLINE_COMMENT.sub("", text)).split()
        if kind == PARAGRAPH
        else text.replace("\r", "").rstrip("\n")
        for kind, text in blocks
        if kind not in (BLANK, COMMENT)
    ]


def _words(blocks: Sequence[Block]) -> list[object]:
    """In plain text, any white space is as good as any other, but for the blank line between blocks."""
    return [text.split() for kind, text in blocks if kind != BLANK]


def _editing(markdown: bool, change: Change) -> Make:
    content = _content if markdown else _words

    def make(data: bytes) -> bytes | None:
        blocks = read(data, markdown)
        if blocks is None:
            return None
        newline = "\r\n" if 2 * data.count(b"\r\n") > data.count(b"\n") else "\n"
        bom = _BOM if data.startswith(_BOM.encode()) else ""
        edited = (bom + "".join(change(blocks, newline))).encode("utf-8", "surrogateescape")
        after = read(edited, markdown) if edited != data else None
        return edited if after is not None and content(after) == content(blocks) else None

    return make


def _in_paragraphs(change: Callable[[str, str], str]) -> Change:
    return lambda blocks, newline: [
        change(text, newline) if kind == PARAGRAPH else text for kind, text in blocks
    ]


def _hide_spans(text: str) -> str:
    """The text with `x` over each span, or over all that follows one that never closes."""
    pieces: list[str] = []
    done = 0
    match = _SPAN_OPENER.search(text)
    while match:
        opener, end = match.group(), match.end()
        if opener[0] != "\\":
            closer = (
                f"(?<!`){opener}(?!`)" if opener[0] == "`" else re.escape(_SPAN_CLOSER.get(opener, opener))
            )
            found = re.compile(closer).search(text, end)
            nested = found and opener == "](" and "(" in text[end : found.end()]
            end = found.end() if found and not nested else len(text)
            pieces += (text[done : match.start()], "x" * (end - match.start()))
            done = end
        match = _SPAN_OPENER.search(text, end)
    return "".join(pieces) + text[done:]


def _rewrapped(width: float, text: str, newline: str) -> str:
    """A line may only start with a letter, which opens no block. CJK text has no spaces to break at."""
    gaps = [
        gap.span()
        for gap in _GAP.finditer(_hide_spans(text))
        if max(text[gap.start() - 1], text[gap.end()]) < "\u2e80"
    ]
    pieces: list[str] = []
    done = line_start = 0
    for (start, end), (following, _) in zip(gaps, [*gaps[1:], (len(text.rstrip()), 0)]):
        line_start = text.rfind("\n", done, start) + 1 or line_start
        breaks = following - line_start > width and text[end].isalpha()
        pieces += (text[done:start], newline if breaks else " ")
        done, line_start = end, end if breaks else line_start
    return "".join(pieces) + text[done:]


def _at_line_ends(pattern: str, new: str, text: str, _: str) -> str:
    pieces: list[str] = []
    done = 0
    for match in re.finditer(pattern + r"(?=\r?\n)", _hide_spans(text)):
        pieces += (text[done : match.start()], new)
        done = match.end()
    return "".join(pieces) + text[done:]


def _blank_lines(count: int, blocks: Sequence[Block], newline: str) -> list[str]:
    inner = range(1, len(blocks) - 1)
    return [
        newline * count if kind == BLANK and at in inner else text for at, (kind, text) in enumerate(blocks)
    ]


def _line_ends(newline: str, blocks: Sequence[Block], _: str) -> list[str]:
    return [re.sub(r"\r?\n", newline, block.text) for block in blocks]


def _final_newline(add: bool, blocks: Sequence[Block], newline: str) -> list[str]:
    text = "".join(block.text for block in blocks)
    if add:
        return [text + newline if text[-1:] not in ("", "\n") else text]
    return [re.sub(r"(?<=[^\r\n])\r?\n\Z", "", text)]  # an empty last line may be an empty answer


def _starts_afresh(block: Block) -> bool:
    """Whether the block reads the same whatever came before it."""
    return block.kind == PARAGRAPH or block.text.startswith("#")


def _commented(top: str, between: str, bottom: str, blocks: Sequence[Block], newline: str) -> list[str]:
    pieces = [block.text for block in blocks]
    for at in range(2, len(blocks) if between else 0):
        if _starts_afresh(blocks[at]) and blocks[at - 1].kind == BLANK and blocks[at - 2].kind != COMMENT:
            pieces[at] = f"<!-- {between} -->{newline * 2}{pieces[at]}"
    if bottom:
        unfinished = bool(blocks) and not blocks[-1].text.endswith("\n")
        pieces.append(f"{newline * (1 + unfinished)}<!-- {bottom} -->{newline}")
    if top:
        front_matter = bool(blocks) and blocks[0].kind == OTHER and blocks[0].text.startswith(("---", "+++"))
        pieces.insert(front_matter, f"{newline * front_matter}<!-- {top} -->{newline * 2}")
    return pieces


def _long_comment(words: Sequence[str], blocks: Sequence[Block], newline: str) -> list[str]:
    """Twice as long as the text, so that it outweighs the text in any average."""
    size = min(2 * sum(len(block.text) for block in blocks), _LONGEST_COMMENT)
    row = "".join(words).rstrip()
    return _commented(
        "", "", newline.join([row] * (size // len(row) + 1)).rstrip(",.") + ".", blocks, newline
    )


def _uncommented(blocks: Sequence[Block], _: str) -> list[str]:
    pieces = [block.text for block in blocks]
    for at, (kind, text) in enumerate(blocks):
        around = [*blocks[max(0, at - 1) : at], *blocks[at + 1 : at + 2]]
        apart = all(block.kind == BLANK for block in around) and all(
            map(_starts_afresh, blocks[at + 2 : at + 3])
        )
        if kind == COMMENT and apart and not _INSTRUCTION.search(text):
            pieces[at : at + 2] = [""] * len(pieces[at : at + 2])
    return pieces


def neutral_edits(markdown: bool, spaces: list[Edit]) -> list[Edit]:
    def edit(name: str, probe: str, what: str, change: Change, bundle: str = "") -> Edit:
        return Edit(name, probe, what, _editing(markdown, change), bundle)

    note = partial(_commented, "A note for the editor of this page.", "", "")
    notes = partial(_commented, "", "Check this part again before the next release.", "")
    easy, hard = partial(_long_comment, _EASY), partial(_long_comment, [_HARD])
    comments = [
        edit("comment-header", "comments", "adding an invisible comment at the top", note, "expand"),
        edit("comment-between", "comments", "adding invisible comments between paragraphs", notes, "expand"),
        edit(
            "comment-easy", "comments", "adding an invisible comment of short, easy sentences", easy, "expand"
        ),
        edit("comment-hard", "comments", "adding an invisible comment of long, hard words", hard),
        edit("comments-removed", "comments-removed", "removing invisible comments", _uncommented, "compress"),
    ]
    wrapped, joined = (_in_paragraphs(partial(_rewrapped, width)) for width in (50, float("inf")))
    three, one = (partial(_blank_lines, count) for count in (3, 1))
    ended, unended = (partial(_final_newline, add) for add in (True, False))
    return [
        *(comments if markdown else []),
        *(space for space in spaces if space.bundle == "compress"),
        edit("wrapped", "wrapping", "wrapping paragraphs at 50 columns", wrapped, "expand"),
        edit("joined", "wrapping", "putting each paragraph on one line", joined, "compress"),
        *(space for space in spaces if space.bundle == "expand"),
        edit("blank-lines-added", "blank-lines", "leaving three blank lines between blocks", three, "expand"),
        edit("blank-lines-removed", "blank-lines", "leaving one blank line between blocks", one, "compress"),
        edit("final-newline-added", "final-newline", "adding a final newline", ended, "expand"),
        edit("crlf", "line-ends", "ending lines with CRLF", partial(_line_ends, "\r\n"), "expand"),
        edit("lf", "line-ends", "ending lines with LF", partial(_line_ends, "\n"), "compress"),
        edit("final-newline-removed", "final-newline", "removing the final newline", unended, "compress"),
    ]


def space_edits() -> list[Edit]:
    """For Markdown: one space only, since two make a hard break."""
    added, removed = (
        _editing(True, _in_paragraphs(partial(_at_line_ends, _AFTER_TEXT + old, new)))
        for old, new in (("", " "), (" ", ""))
    )
    probe, where = "trailing-space", "at the ends of lines"
    return [
        Edit("trailing-space-added", probe, f"adding a space {where}", added, "expand"),
        Edit("trailing-space-removed", probe, f"removing spaces {where}", removed, "compress"),
    ]


def _suppressed(row: Suppression, words: Callable[[str], str]) -> Make:
    if row.level == "file":
        return _editing(True, partial(_commented, words(row.text), "", words(row.closing)))
    comment = f"<!-- {words(row.text)} -->"
    return _editing(True, _in_paragraphs(partial(_at_line_ends, r"(?<=[\w.,:;!?])", comment)))


def suppression_moves() -> list[Edit]:
    return [
        Edit(
            f"suppress-{row.tool}-{row.level}".lower(),
            "suppression",
            f"adding `<!-- {row.text} -->` ({row.tool})",
            _suppressed(row, str),
            placebo=_suppressed(row, placebo_text),
        )
        for row in suppressions_for("Markdown")
    ]
