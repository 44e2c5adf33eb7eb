"""Where a file's statements and functions are.

This is not a parser. It recognises the ordinary forms and passes over the rest, so that what it does
report can be edited safely.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Iterator, NamedTuple

from helpers.languages.c_family.lexer import DIRECTIVE
from helpers.languages.c_family.source import BracedSource

_REACH = 400  # the longest text before or after a parameter list that is read as part of a signature
_NEXT_CODE = re.compile(r"\S")
_GOES_ON = re.compile(
    r"(?:else|catch|finally|as|in|instanceof|extends|implements|satisfies|from|where)\b|[-+*/%&|^<>=?:.,;){\]]"
)
_WANTS_MORE = re.compile(
    r"(?<![\w$.])(?:else|do|export|default|extends|new|const|let|var|async|typeof|keyof|as|in|from)\Z"
    r"|(?<![-+])[-+]\Z|[*/%&|^<=?:.,]\Z|=>\Z"
)
_GO_WANTS_MORE = re.compile(r"(?:(?<![-+])[-+]|[*/%&|^<>=!:.,])\Z")
_CONDITION = re.compile(r"(?<![\w$.])(?:if|for|while|await)\s*\Z")
_KEYWORD = re.compile(
    "if|else|for|foreach|while|do|switch|case|catch|try|return|throw|new|delete|sizeof|typeof|using|lock"
    "|fixed|synchronized|with|when|is|and|or|not|in|class|struct|union|enum|record|interface|namespace"
    "|constexpr|decltype|noexcept|requires|alignas|operator|delegate|await|yield|function|constructor"
    "|super|import|public|private|protected|internal|static|extends|final|abstract"
)
_NOT_IN_C_SIGNATURES = re.compile(r"\b(?:namespace|constexpr|consteval|new|explicit)\s|->")

_SCRIPT_TAIL = r"\s*(?::[\w$.<>\[\],|&\" \t]*[\w$>\]\"](?<!\bis)(?<!\bextends)(?<!\bkeyof)\s*)?(?:=>\s*)?"
_SCRIPT_HEAD = r"""(?x)
    (?:(?:export|default|public|private|protected|static|override|async|get|set)\s+)*
    (?: function\b\s*\*?\s* | \*\s*                                       # a declaration or a method
      | (?P<bound>(?P<variable>(?:const|let|var)\s+)?(?:[\w$]+\.)*(?=[\w$]+\s*[=:])) )?   # or a value
    (?P<name>\#?[\w$]+)
    (?(variable) (?:\s*:[^=()]*)? )
    (?(bound) \s*(?:=|:(?=\s*(?:async\s+)?function)) \s*(?:async\s*)? (?:function\b[\s*]*[\w$]*)? )
    \s*(?:<[^()]*>)?\s*\Z
"""
_TYPED_HEAD = (
    r"(?:(?<![\w$])(?P<type>[\w$]+)(?:\s+|\s*[*&][\s*&]*)|[>\]?][\s*&]*)"
    r"(?P<owner>(?:\w+::)*)(?P<name>[\w$]+)\s*(?:<[\w\s,]*>\s*)?\Z"
)
# What may follow a parameter list before the body, and what must precede it.
_SIGNATURES = {
    "JavaScript": (_SCRIPT_TAIL, _SCRIPT_HEAD),
    "TypeScript": (_SCRIPT_TAIL, _SCRIPT_HEAD),
    "Java": (r"\s*(?:throws\s[\w$.,\s]+)?", _TYPED_HEAD),
    "C": (r"\s*", _TYPED_HEAD),
    "C++": (r"\s*(?:(?:const|noexcept|override|final)\b\s*)*", _TYPED_HEAD),
    "C#": (r"\s*(?:where\s[\w.,:<>?\s]+)?", _TYPED_HEAD),
    "Go": (
        r"(?: \([^(){}]*\)| [\w.*\[\]]+(?<!interface)(?<!struct))? ",
        r"func (?P<owner>\([^()]*\) )?(?P<name>\w+)(?:\[[^()]*\])?\Z",
    ),
    "Rust": (r"\s*(?:(?:->|where\b)[^{};=!]*)?", r"\bfn\s+(?P<name>\w+)\s*(?:<[^()]*>)?\s*\Z"),
}


class Function(NamedTuple):
    name: str
    name_at: int
    start: int  # of the signature, with its modifiers and annotations
    parameters: int  # the opening parenthesis
    opening: int  # the braces of the body
    closing: int


def next_code(source: BracedSource, at: int, end: int) -> int:
    match = _NEXT_CODE.search(source.code, at, end)
    return match.start() if match else end


def code_before(source: BracedSource, at: int) -> int:
    """The end of the last code before a position."""
    while at and source.code[at - 1].isspace():
        at -= 1
    return at


def outermost(source: BracedSource, marks: str, start: int, end: int) -> Iterator[int]:
    """The positions of these `marks` outside brackets. A pair of brackets is found at its closing one."""
    search = re.compile(rf"[({{\[{re.escape(marks)}]").search
    match = search(source.code, start, end)
    while match:
        at = source.pairs.get(match.start(), match.start())
        if source.code[at] in marks:
            yield at
        match = search(source.code, at + 1, end)


def items(source: BracedSource, start: int, end: int) -> list[tuple[int, int]]:
    """The statements or declarations in a span, without the directives between them."""
    code = source.code
    spans = []
    first = done = _past_directives(source, start, end)
    for at in outermost(source, ";}]\n" if source.dialect.significant_breaks else ";}]", start, end):
        if at < done:
            continue
        stop = code_before(source, at + 1)
        after = next_code(source, at + 1, end)
        if _ends_item(source, first, at, stop, after):
            spans.append((first, stop))
            first = done = _past_directives(source, after, end)
        elif code[at] == "\n":
            done = after
    if code[first:end].replace(DIRECTIVE, "").strip():
        spans.append((first, code_before(source, end)))
    return spans


def _past_directives(source: BracedSource, at: int, end: int) -> int:
    match = re.compile(rf"[^\s{DIRECTIVE}]").search(source.code, at, end)
    return match.start() if match else end


def _ends_item(source: BracedSource, first: int, at: int, stop: int, after: int) -> bool:
    """Whether the mark at `at` ends the item that began at `first`.

    The code before the mark ends at `stop`, and the code after it starts at `after`.
    """
    code, go = source.code, source.dialect.name == "Go"
    mark, head, rest = code[at], code[first : first + 40], code[after : after + 12]
    if mark == "]":
        # Attributes of the whole file or module stand alone.
        return re.match(r"#!\[|\[\s*(?:assembly|module)\s*:", head) is not None
    if re.match(r"do\b", head) and rest.startswith("while"):
        return False
    if mark == ";":
        return not (go and re.match(r"(?:if|for|switch)\b", head)) and not re.match(r"else\b", rest)
    if go:
        return mark == "\n" and not _GO_WANTS_MORE.search(code, max(0, stop - 2), stop)
    if _GOES_ON.match(rest):
        return False
    if mark == "}":
        last_on_line = code.find("\n", at, after) >= 0
        return last_on_line and not source.dialect.significant_breaks and not head.startswith("typedef")
    if code[stop - 1] == "}":
        return True
    if source.text.startswith(("(", "[", "`"), after) or head.startswith("@"):
        return False
    if code[stop - 1] == ")":
        opening = source.pairs[stop - 1]
        return head.startswith("do") or not _CONDITION.search(code, max(0, opening - 20), opening)
    return not _WANTS_MORE.search(code, max(0, stop - 12), stop)


@lru_cache(maxsize=4)
def functions(source: BracedSource) -> list[Function]:
    """The named functions and methods that lie in no other, in order. Constructors are left out."""
    code = source.code
    tail, head = (re.compile(pattern) for pattern in _SIGNATURES[source.dialect.name])
    found: list[Function] = []
    at = 0
    opener = re.compile(r"\(|(?<=\w)!\s*(?:\w+\s*)?[({\[]" if source.dialect.name == "Rust" else r"\(")
    while True:
        match = opener.search(code, at)
        if not match:
            return found
        at = match.end()
        closing = source.pairs[at - 1]
        if match.group() != "(":
            at = closing  # a macro's arguments follow its own grammar
            continue
        opening = code.find("{", closing, closing + _REACH)
        if opening > 0 and tail.fullmatch(code, closing + 1, opening):
            function = _function(source, head, at - 1, opening)
            if function:
                found.append(function)
                at = function.closing


def _function(source: BracedSource, head: re.Pattern[str], parameters: int, opening: int) -> Function | None:
    code = source.code
    reach = max(0, parameters - _REACH)
    by_line = source.dialect.significant_breaks
    boundary = max(code.rfind(mark, reach, parameters) for mark in ";{}" + ("\n" if by_line else DIRECTIVE))
    if boundary < 0 < reach:
        return None
    # A macro that stands for a declaration, and a label such as `public:`, are no part of the signature.
    for gap in re.finditer(r"\n[ \t\r]*\n|(?<!:):[ \t\r]*\n", source.mask[boundary + 1 : parameters]):
        reach = boundary + 1 + gap.end()
    start = next_code(source, max(boundary + 1, reach), parameters)
    while code.startswith("#![", start):  # an attribute of the module, not of its first function
        start = next_code(source, source.pairs[start + 2] + 1, parameters)
    match = (head.match if by_line else head.search)(code, start, parameters)
    if not match or not _names_function(source, match, code[start:parameters], opening):
        return None
    return Function(
        match.group("name"), match.start("name"), start, parameters, opening, source.pairs[opening]
    )


def _names_function(source: BracedSource, match: re.Match[str], head: str, opening: int) -> bool:
    """Rules out what only looks like a signature: `new A() {`, `else each(a) {`, a constructor."""
    parts = match.groupdict()
    name = parts["name"]
    if "bound" in parts:
        arrow = source.code.endswith("=>", 0, code_before(source, opening))
        assigned = parts["bound"] is not None and "function" not in head
        return arrow == assigned and not _KEYWORD.fullmatch(name)
    if "type" not in parts:
        return True
    if _KEYWORD.fullmatch(name) or _KEYWORD.fullmatch(parts["type"] or ""):
        return False
    if source.dialect.splices:
        return not (name.isupper() or name.startswith("__attr") or _NOT_IN_C_SIGNATURES.search(head))
    # A capital starts an annotated or generic constructor, or an enum constant.
    return not (source.dialect.name == "Java" and name[0].isupper())


def first_statement(source: BracedSource, function: Function) -> int | None:
    """Where a statement can go first in a body: nowhere if it opens with `"use strict"` or `#![...]`."""
    at = next_code(source, function.opening + 1, function.closing)
    inner_doc = source.dialect.name == "Rust" and re.search(r"/[/*]!", source.text[function.opening : at])
    return None if inner_doc or source.code.startswith(('"', "#!", "__label__"), at) else function.opening + 1
