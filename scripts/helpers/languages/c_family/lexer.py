"""Finds a file's comments, literals and directives, and hides them behind a mask of the same length.

    text   s = "a // b" + f(1);  // why
    mask   s = LLLLLLLL + f(1);  CCCCCC      (L is LITERAL, C is LINE_COMMENT)

In the mask every bracket, quote and line break is a real one, so edits can find their places with
plain patterns. A template or JSX element is one literal, with all the code that it embeds. Each
reader moves forward or raises, so the work is linear.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Callable, NamedTuple, Optional

from helpers.languages.c_family.dialects import Dialect

LITERAL = '"'
LINE_COMMENT = "\x01"
BLOCK_COMMENT = "\x02"
TALL_COMMENT = "\x03"  # spans lines, so it can end a statement where a line break can
DIRECTIVE = "\x04"
COMMENTS = LINE_COMMENT + BLOCK_COMMENT + TALL_COMMENT

MAX_EMBEDDING = 60  # code in a literal in code ...; real files stay below 20

Read = Optional["tuple[str, int]"]  # the mask's character and the end, or None for ordinary code

_BRACKET = re.compile(r"[(){}\[\]]")
_PARTNER = {")": "(", "}": "{", "]": "["}
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_SPLICED_LINE = r"[^\\\r\n]*(?:\\(?:\r?\n)?[^\\\r\n]*)*"
_SPLICED_COMMENT = re.compile(_SPLICED_LINE)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_STRINGS = {q: re.compile(rf"{q}[^{q}\\\n]*(?:\\(?:\r\n|.)[^{q}\\\n]*)*{q}", re.S) for q in "\"'"}
_TALL_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"', re.S)
_TEXT_BLOCK = re.compile(r'"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""', re.S)
_VERBATIM = re.compile(r'"[^"]*(?:""[^"]*)*"')
_RUN_OF_QUOTES = re.compile('"+')
_RUST_CHARACTER = re.compile(r"'(?:[^'\\\n]|\\.[^'\n]{0,16})'")
_RAW_PREFIX = re.compile(r"(?<![\w$])(?:u8|[uUL])?R\Z")
_RAW_DELIMITER = re.compile(r'"([^\s()\\]{0,16})\(')
_NUMBER_SO_FAR = re.compile(r"(?<![\w$'])\d[\w.']*\Z")
# An open quote runs to the end of the line, as in `#error don't`.
_C_DIRECTIVE = re.compile(
    r"""(?:[^\r\n\\/"']+|\\(?:\r?\n)?|/\*.*?(?:\*/|\Z)|//"""
    + _SPLICED_LINE
    + r"""|/|(["'])(?:(?!\1)[^\\\r\n]|\\(?:\r\n|.))*\1?)*""",
    re.S,
)


class Malformed(Exception):
    """No parser of the language would take this text."""


class Unsure(Exception):
    """The text may well be valid, but the lexer cannot vouch for its reading of it."""


class Lexed(NamedTuple):
    mask: str
    kept: list[str]  # the literals and directives, in order


def paired(mask: str) -> dict[int, int]:
    """The position of each bracket's partner."""
    pairs = {}
    open_at = []
    for match in _BRACKET.finditer(mask):
        at = match.start()
        partner = _PARTNER.get(mask[at])
        if partner is None:
            open_at.append(at)
        elif open_at and mask[open_at[-1]] == partner:
            pairs[at] = open_at.pop()
            pairs[pairs[at]] = at
        else:
            raise Malformed("a bracket closes nothing")
    if open_at:
        raise Malformed("a bracket is never closed")
    return pairs


@lru_cache(maxsize=None)
def _any_of(characters: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(characters)}]")


class Lexer:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text = text
        self.dialect = dialect
        self.readers: dict[str, Callable[[int], Read]] = {
            opener: getattr(self, reader) for opener, reader in dialect.openers
        }
        self.guessed = False  # once set, a fault may be the lexer's and not the file's
        self.embedding = 0
        self.code_start = 0  # where the present stretch of ordinary code began
        self.earlier = ""  # the last characters before that stretch, comments aside

    def lex(self) -> Lexed:
        text = self.text
        if text.startswith("#!") and not re.match(r"#!\s*\[", text):
            start = self.end_of(_REST_OF_LINE, 0)
            mask, kept = self.code(start, "")
            return Lexed(DIRECTIVE * start + mask, [text[:start], *kept])
        return self.code(0, "")

    def code(self, at: int, enders: str) -> Lexed:
        """Read code to the end of the text, or to the first of `enders` outside brackets."""
        text, readers = self.text, self.readers
        search = _any_of("".join(readers) + (enders and enders + "(){}[]")).search
        pieces: list[str] = []
        kept = []
        depth = 0
        self.code_start, self.earlier = at, ""
        while True:
            match = search(text, at)
            if match is None:
                if enders:
                    raise Malformed("a literal is never closed")
                at = len(text)
                break
            at, character = match.start(), match.group()
            if character not in readers:
                if not depth and character in enders:
                    break
                depth += (character in "({[") - (character in ")}]")
                at += 1
                continue
            start = self.code_start
            read = readers[character](at)
            if read is None:
                at += 1
                continue
            kind, end = read
            pieces += (text[start:at], kind * (end - at))
            if kind in COMMENTS:
                self.earlier = self.before(at)
            else:
                self.earlier = LITERAL
                kept.append(text[at:end])
            self.code_start = at = end
        pieces.append(text[self.code_start : at])
        if _any_of(COMMENTS + DIRECTIVE + "\\\0").search("".join(pieces[::2])):
            raise Unsure("a backslash or control character outside literals")
        return Lexed("".join(pieces), kept)

    def embedded(self, at: int, enders: str = "}") -> int:
        """Where the code that a literal embeds ends."""
        self.embedding += 1
        if self.embedding > MAX_EMBEDDING:
            raise Unsure("literals nested too deeply")
        end = at + len(self.code(at, enders).mask)
        self.embedding -= 1
        return end

    def before(self, at: int) -> str:
        """The last few characters of code before a position."""
        while at > self.code_start and self.text[at - 1].isspace():
            at -= 1
        return self.text[max(self.code_start, at - 24) : at] or self.earlier

    def end_of(self, pattern: re.Pattern[str], at: int) -> int:
        match = pattern.match(self.text, at)
        if match is None:
            raise Malformed("a literal is never closed")
        return match.end()

    def next(self, pattern: re.Pattern[str], at: int) -> re.Match[str]:
        match = pattern.search(self.text, at)
        if match is None:
            raise Malformed("a literal or comment is never closed")
        return match

    def past(self, closer: str, at: int) -> int:
        end = self.text.find(closer, at)
        if end < 0:
            raise Malformed("a literal or comment is never closed")
        return end + len(closer)

    def run_before(self, at: int, characters: str) -> str:
        start = at
        while start > self.code_start and self.text[start - 1] in characters:
            start -= 1
        return self.text[start:at]

    def comment(self, at: int) -> Read:
        second = self.text[at + 1 : at + 2]
        if second == "/":
            return LINE_COMMENT, self.end_of(_SPLICED_COMMENT if self.dialect.splices else _REST_OF_LINE, at)
        if second != "*":
            return None
        if self.dialect.nested_comments:
            end, depth = at + 2, 1
            while depth:
                edge = self.next(_COMMENT_EDGE, end)
                end, depth = edge.end(), depth + (1 if edge.group() == "/*" else -1)
        else:
            end = self.past("*/", at + 2)
        return TALL_COMMENT if self.text.find("\n", at, end) >= 0 else BLOCK_COMMENT, end

    def string(self, at: int) -> Read:
        return LITERAL, self.end_of(_STRINGS[self.text[at]], at)

    def raw_string(self, at: int) -> Read:
        return LITERAL, self.past("`", at + 1)

    def text_block(self, at: int) -> Read:
        return (LITERAL, self.end_of(_TEXT_BLOCK, at)) if self.text.startswith('"""', at) else self.string(at)

    def c_string(self, at: int) -> Read:
        if self.text[at - 1 : at] == "R" and _RAW_PREFIX.search(self.text, max(0, at - 3), at):
            self.guessed = True  # in C, `R` may be a macro
            opening = _RAW_DELIMITER.match(self.text, at)
            if opening:
                return LITERAL, self.past(f'){opening.group(1)}"', opening.end())
        return self.string(at)

    def c_character(self, at: int) -> Read:
        joins = self.text[at - 1 : at].isalnum() and self.text[at + 1 : at + 2].isalnum()
        if joins and _NUMBER_SO_FAR.search(self.text, max(self.code_start, at - 160), at):
            return None  # 1'000
        return self.string(at)

    def c_directive(self, at: int) -> Read:
        return self.directive(at, _C_DIRECTIVE)

    def sharp_directive(self, at: int) -> Read:
        return self.directive(at, _REST_OF_LINE)

    def directive(self, at: int, pattern: re.Pattern[str]) -> Read:
        start = at - len(self.run_before(at, " \t\f"))
        if start and self.text[start - 1] != "\n":
            raise Unsure("a directive in the middle of a line")
        end = self.end_of(pattern, at)
        # Skipped branches need not lex, and a macro may stand for a bracket.
        self.guessed = self.guessed or self.text[at + 1 : end].lstrip().startswith(("if", "define"))
        return DIRECTIVE, end

    def rust_string(self, at: int) -> Read:
        hashes = self.run_before(at, "#")
        start = at - len(hashes)
        if re.search(r"(?<!\w)[bc]?r\Z", self.text[max(self.code_start, start - 3) : start]):
            return LITERAL, self.past('"' + hashes, at + 1)
        return LITERAL, self.end_of(_TALL_STRING, at)

    def rust_character(self, at: int) -> Read:
        match = _RUST_CHARACTER.match(self.text, at)
        return (LITERAL, match.end()) if match else None  # else a lifetime or a label

    def sharp_string(self, at: int) -> Read:
        prefix = self.run_before(at, "$@")
        quotes = self.end_of(_RUN_OF_QUOTES, at) - at
        if quotes >= 3 and "@" not in prefix:
            return LITERAL, self.sharp_raw(at + quotes, quotes, len(prefix))
        if "$" not in prefix:
            return (LITERAL, self.end_of(_VERBATIM, at)) if prefix else self.string(at)
        marks = re.compile(r'\{\{|""|[{"]' if "@" in prefix else r'\{\{|\\.|[{"\n]')
        at += 1
        while True:
            mark = self.next(marks, at)
            at = mark.end()
            if mark.group() == '"':
                return LITERAL, at
            if mark.group() == "\n":
                raise Malformed("a literal is never closed")
            if mark.group() == "{":
                at = self.sharp_hole(at)

    def sharp_raw(self, at: int, quotes: int, dollars: int) -> int:
        """Runs of fewer quotes than opened the string, or of fewer braces than dollars, are text."""
        marks = re.compile(r'"+|\{+')
        while True:
            mark = self.next(marks, at)
            at, run = mark.end(), mark.group()
            if run[0] == '"' and len(run) >= quotes:
                return at
            if run[0] == "{" and 0 < dollars <= len(run):
                at = self.sharp_hole(at)

    def sharp_hole(self, at: int) -> int:
        # After a colon comes a format, in which quotes and slashes are text.
        return self.past("}", self.embedded(at, "}:"))
