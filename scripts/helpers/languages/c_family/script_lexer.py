"""What JavaScript and TypeScript add to the lexer: templates, regular expressions and JSX.

Whether `/` and `<` are operators depends on the grammar. The code just before them nearly always
settles it; where it does not, the file is left unedited.
"""

from __future__ import annotations

import re

from helpers.languages.c_family.dialects import Dialect
from helpers.languages.c_family.lexer import COMMENTS, LITERAL, Lexed, Lexer, Malformed, Read, Unsure, paired

_TEMPLATE_MARK = re.compile(r"\\.|`|\$\{", re.S)
_REGEX = re.compile(r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/")
_OPERAND_NEXT = re.compile(
    r"(?:(?<![\w$.#])|(?<=\.\.\.))"
    r"(?:await|case|default|delete|do|else|extends|in|instanceof|new|return|throw|typeof|void|yield)\Z"
)
_GAP = rf"[\s{COMMENTS}]*"
_SLASH_AFTER_PARENTHESIS = re.compile(rf"\){_GAP}/")
_CONDITION = re.compile(rf"(?<![\w$.])(?:if|while|for|with|await){_GAP}\Z")
_NAME = r"(?:[^\W\d]|\$)[\w$.:-]*"
_TAG = re.compile(rf"<\s*({_NAME}|(?=>))")
_END_TAG = re.compile(rf"</\s*(?:({_NAME})\s*)?>")
_TYPE_PARAMETERS = re.compile(r"<\s*(?:const\s|[\w$]+\s*[,=]|[\w$]+\s+extends\s+[^\s=>/])")
_TAG_MARK = re.compile(r"""["'{<>]|=>|/[/*>]""")
_TEXT_MARK = re.compile(r"[<{]")


class ScriptLexer(Lexer):
    def __init__(self, text: str, dialect: Dialect) -> None:
        super().__init__(text, dialect)
        self.end_tags = set(_END_TAG.findall(text)) if dialect.jsx else set()

    def code(self, at: int, enders: str) -> Lexed:
        lexed = super().code(at, enders)
        # A slash after `)` was taken to divide, which is wrong in `if (a) /b/.test(c)`.
        closers = [match.start() for match in _SLASH_AFTER_PARENTHESIS.finditer(lexed.mask)]
        if closers:
            pairs = paired(lexed.mask)
            if any(_CONDITION.search(lexed.mask, max(0, pairs[end] - 80), pairs[end]) for end in closers):
                raise Unsure("a statement starts with a regular expression")
        return lexed

    def template(self, at: int) -> Read:
        at += 1
        while True:
            mark = self.next(_TEMPLATE_MARK, at)
            at = mark.end()
            if mark.group() == "`":
                return LITERAL, at
            if mark.group() == "${":
                at = self.embedded(at) + 1

    def slash(self, at: int) -> Read:
        comment = self.comment(at)
        if comment:
            return comment
        before = self.before(at)
        spaced = self.text[at + 1 : at + 2] == " "
        if re.search(r"(?:\}|(?<!=)>|(?<![\w$.])of)\Z", before) or self.text[at - 1 : at] == "<":
            raise Unsure("a slash that may or may not divide")
        if _expects_operand(before):
            if spaced and before.endswith(("await", "yield", "++", "--", "!")):
                raise Unsure("a slash that may or may not divide")
            self.guessed = True
            return LITERAL, self.end_of(_REGEX, at)
        # A statement without a semicolon, such as `let a`, may have ended on the line above.
        if not spaced and "\n" in self.run_before(at, " \t\r\n"):
            raise Unsure("a line starts with a slash")
        self.guessed = self.guessed or before.endswith(")")
        return None

    def angle(self, at: int) -> Read:
        if self.text.startswith("<!--", at):
            raise Unsure("an HTML comment")
        before = self.before(at)
        tag = _TAG.match(self.text, at)
        if before.endswith(("}", ")")) and tag and tag.group(1) in self.end_tags:
            raise Unsure("a statement may start with an element")
        if before.endswith(("<", "}")) or not _expects_operand(before):
            return None
        if not tag or _TYPE_PARAMETERS.match(self.text, at):
            return None
        if self.text.startswith(">", tag.end()) and tag.group(1) not in self.end_tags:
            return None  # `<T>(a: T) => a`
        self.guessed = True
        return LITERAL, self.element(at)

    def element(self, at: int) -> int:
        names: list[str] = []
        while True:
            end_tag = _END_TAG.match(self.text, at)
            if end_tag:
                if names.pop() != (end_tag.group(1) or ""):
                    raise Malformed("a tag closes nothing")
                at = end_tag.end()
            elif self.text[at] == "{":
                at = self.embedded(at + 1) + 1
            else:
                tag = _TAG.match(self.text, at)
                if not tag:
                    raise Malformed("a tag has no name")
                at, empty = self.attributes(tag.end())
                if not empty:
                    names.append(tag.group(1))
            if not names:
                return at
            at = self.next(_TEXT_MARK, at).start()

    def attributes(self, at: int) -> tuple[int, bool]:
        """Where a tag ends, and whether it closes itself."""
        angles = 1  # more inside type arguments: <List<Row> />
        while angles:
            match = self.next(_TAG_MARK, at)
            at, mark = match.end(), match.group()
            if mark in ("'", '"'):
                at = self.past(mark, at)
            elif mark == "{":
                at = self.embedded(at) + 1
            elif mark in ("//", "/*"):
                at = self.past("\n" if mark == "//" else "*/", at)
            elif mark != "=>":
                angles += 1 if mark == "<" else -1
        return at, mark == "/>"


def _expects_operand(before: str) -> bool:
    """Whether an expression starts after this code, rather than goes on."""
    # Written against a value, these are postfix: `i++ / 2`, and TypeScript's `a! / 2`.
    before = re.sub(r"(?<=[\w$)\]])(?:\+\+|--|!)\Z", "", before)
    last = before[-1:]
    if last.isalnum() or last in ("_", "$") or last > "\x7f":
        return _OPERAND_NEXT.search(before) is not None
    return before.endswith("...") or last not in (")", "]", ".", LITERAL)
