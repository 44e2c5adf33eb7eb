"""Cuts prose into top-level blocks. Only running paragraphs are ever edited inside.

Markdown is read by CommonMark's rules for where a top-level block starts and ends. Lists, quotes,
tables, code, HTML and front matter are not read further, and stay as they are.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

PARAGRAPH, BLANK, COMMENT, OTHER = "paragraph", "blank", "comment", "other"
LINES = "lines"  # a whole file with one item to a line: its line breaks and blank lines are content

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_FENCE = re.compile(r" {0,3}(`{3,}(?![^\n]*`)|~{3,})")
_RULE = re.compile(r" {0,3}([-*_])(?:[ \t]*\1){2,}\s*\Z")
_HEADING = re.compile(r" {0,3}#{1,6}(?:\s|\Z)")
_ITEM = re.compile(r"( {0,3}(?:[-+*]|\d{1,9}[.)]))( {1,4}(?=\S)|(?=\s|\Z))")
_HTML = re.compile(r" {0,3}</?[A-Za-z][A-Za-z0-9-]*(?:[\s>]|/>|\Z)")
# Blocks that run on over blank lines: how each opens, and what closes it.
_ENCLOSED = (
    (re.compile(r" {0,3}<!--"), "-->"),
    (
        re.compile(r"(?i) {0,3}<(?:pre|script|style|textarea)(?:[\s>]|\Z)"),
        "(?i)</(?:pre|script|style|textarea)>",
    ),
    (re.compile(r" {0,3}<\?"), r"\?>"),
    (re.compile(r" {0,3}<!\[CDATA\["), r"\]\]>"),
    (re.compile(r" {0,3}<![A-Za-z]"), ">"),
    (re.compile(r"\$\$\s*\Z"), r"\A\$\$|\$\$\s*\Z"),
)
_RUNNING = re.compile(r"[^\W\d_]|[\"'(`\u2018\u201c]|[*_]+[^\W_]|!?\[(?![^\n]*\]:)|\d+[^\d.)]")
_COLUMNS = re.compile(r"\t|\S {3,}\S|[|=<>{}#]|--")
_SENTENCE_END = re.compile(r"[.!?:\u2026\u3002\u0964][\"')\u2019\u201d\u00bb]*\Z")
_SHORTEST_FULL_LINE = 40  # in plain text, a shorter line was broken on purpose


class Block(NamedTuple):
    kind: str
    text: str  # whole lines


class UnsureProse(Exception):
    """Renderers differ on this file, or nothing could be added after some point of it."""


def _is_blank(line: str) -> bool:
    return not line.strip(" \t\r\n")


@lru_cache(maxsize=8)
def blocks_of(text: str, markdown: bool) -> tuple[Block, ...] | None:
    """None where the text cannot be edited."""
    if re.search("\r(?!\n)|\0", text):
        return None
    front = _FRONT_MATTER.match(text) if markdown else None
    blocks = [Block(OTHER, front.group())] if front else []
    lines = _LINE.findall(text[front.end() if front else 0 :])
    at = 0
    while at < len(lines):
        if _is_blank(lines[at]):
            kind, end = BLANK, _past_blanks(lines, at)
        else:
            try:
                kind, end = (_markdown_block if markdown else _text_block)(lines, at)
            except UnsureProse:
                return None
        blocks.append(Block(kind, "".join(lines[at:end])))
        at = end
    return tuple(blocks) if markdown or _is_prose(blocks) else (Block(LINES, text),)


def _is_prose(blocks: list[Block]) -> bool:
    """Whether plain text has a wrapped paragraph, or is mostly long lines with blank lines between them."""
    paragraphs = [block.text.strip() for block in blocks if block.kind == PARAGRAPH]
    long = sum(len(text) >= _SHORTEST_FULL_LINE for text in paragraphs)
    lines = sum(len(block.text.splitlines()) for block in blocks if block.kind != BLANK)
    return any("\n" in text for text in paragraphs) or (long > 1 and 2 * long > lines)


def _is_wrapped(rows: list[str]) -> bool:
    """Wrapping fills each line but the last, and seldom breaks just where a sentence ends."""
    width = max(map(len, rows))
    reach = [len(row) + 1 + len(after.partition(" ")[0]) for row, after in zip(rows, rows[1:])]
    full = min(map(len, rows[:-1])) >= _SHORTEST_FULL_LINE and min(reach) > 0.8 * width
    ends = [bool(_SENTENCE_END.search(row)) for row in rows]
    return full and ends[-1] and 2 * sum(ends[:-1]) < len(rows) - 1


def _past_blanks(lines: list[str], at: int) -> int:
    while at < len(lines) and _is_blank(lines[at]):
        at += 1
    return at


def _next_blank(lines: list[str], at: int) -> int:
    while at < len(lines) and not _is_blank(lines[at]):
        at += 1
    return at


def _past(closer: str, lines: list[str], at: int) -> int:
    search = re.compile(closer).search
    for end in range(at, len(lines)):
        if search(lines[end]):
            return end + 1
    raise UnsureProse


def _text_block(lines: list[str], at: int) -> tuple[str, int]:
    end = _next_blank(lines, at)
    rows = [line.rstrip() for line in lines[at:end]]
    running = all(row[:1].isalnum() or row[:1] in "\"'(\u2018\u201c" for row in rows)
    laid_out = any(_COLUMNS.search(row) or _ITEM.match(row) or " " not in row for row in rows[:-1] or rows)
    full = len(rows) == 1 or _is_wrapped(rows)
    return PARAGRAPH if running and full and not laid_out and not _COLUMNS.search(rows[-1]) else OTHER, end


def _markdown_block(lines: list[str], at: int) -> tuple[str, int]:
    line = lines[at]
    fence = _FENCE.match(line)
    if fence:
        return OTHER, _past(rf"\A {{0,3}}{fence.group(1)}+\s*\Z", lines, at + 1)
    for opener, closer in _ENCLOSED:
        if opener.match(line):
            end = _past(closer, lines, at + line.startswith("$"))
            text = "".join(lines[at:end]).rstrip()
            return COMMENT if text.startswith("<!--") and text.find("-->") == len(text) - 3 else OTHER, end
    if _HEADING.match(line) or _RULE.match(line):
        return OTHER, at + 1
    if _ITEM.match(line):
        return OTHER, _past_list(lines, at)
    if _indent(line) >= 4:
        return OTHER, _past_indented(lines, at, 4)
    if _HTML.match(line):
        end = _next_blank(lines, at)
        html = "".join(lines[at:end])
        # An open comment or <pre> swallows what follows; and after an inline tag, a fence is a fence.
        open_pre = html.rfind("<pre") > html.rfind("</pre")
        if html.rfind("<!--") > html.rfind("-->") or open_pre or any(map(_FENCE.match, lines[at:end])):
            raise UnsureProse
        return OTHER, end
    end = at + 1
    while end < len(lines) and not _is_blank(lines[end]) and not _interrupts(lines[end]):
        end += 1
    running = all(_RUNNING.match(row) and "|" not in row for row in lines[at:end])
    # A line that might not interrupt a paragraph after all, such as `2. a` or `---`, leaves it in doubt.
    alone = end == len(lines) or _is_blank(lines[end]) or _FENCE.match(lines[end])
    return PARAGRAPH if running and alone else OTHER, end


def _interrupts(line: str) -> bool:
    starts = (_FENCE, _HEADING, _RULE, _ITEM, *(opener for opener, _ in _ENCLOSED))
    return not line[0].isalpha() and any(start.match(line) for start in starts)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _past_indented(lines: list[str], at: int, width: int) -> int:
    """The end of the lines indented by `width`, with the blank lines among them."""
    while True:
        following = _past_blanks(lines, at)
        if following == len(lines) or _indent(lines[following]) < width:
            return at
        at = following + 1


def _past_list(lines: list[str], at: int) -> int:
    width = 2
    while True:
        item = _ITEM.match(lines[at])
        if item:
            width = len(item.group(1)) + (len(item.group(2)) or 1)
        end = _past_indented(lines, at + 1, width)
        at = _past_blanks(lines, end)
        if at == len(lines) or _RULE.match(lines[at]):
            return end
        lazy = at == end and not _interrupts(lines[at])
        if not lazy and not _ITEM.match(lines[at]):
            return end
