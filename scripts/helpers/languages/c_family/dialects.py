"""How the languages of the C family differ: in what they lex, and in how a file is laid out."""

from __future__ import annotations

from typing import NamedTuple

from helpers.languages import NAME_OF_SUFFIX


class Dialect(NamedTuple):
    name: str
    # The characters that may open a comment, a literal or a directive, each with the lexer's reader.
    openers: tuple[tuple[str, str], ...]
    doubts: str = ""  # a pattern for text that the language reads differently from the lexer
    prelude: str = ""  # a pattern for the items that must come before any definition
    doc_comment: str = r"/\*\*[^/*]|///(?!/)"
    splices: bool = False  # a backslash joins a line to the next, even in a comment
    nested_comments: bool = False
    significant_breaks: bool = False  # a line break can end a statement
    jsx: bool = False


_SCRIPT = Dialect(
    "JavaScript",
    (("/", "slash"), ('"', "string"), ("'", "string"), ("`", "template"), ("<", "angle")),
    doubts="[\u2028\u2029]",
    prelude=r'import\b(?!\s*[(.])|"+\s*;?\s*\Z',
    doc_comment=r"/\*\*[^/*]",
    significant_breaks=True,
    jsx=True,
)
_C = Dialect(
    "C",
    (("/", "comment"), ('"', "c_string"), ("'", "c_character"), ("#", "c_directive")),
    # Trigraphs, digraphs, and a splice that only some compilers make.
    doubts=r"\?\?[/'=]|\n[ \t]*%:|\\[ \t]+\r?\n",
    doc_comment=r"/\*\*[^/*]|/\*!|///(?!/)|//!",
    splices=True,
)
_ROWS = (
    _SCRIPT,
    _SCRIPT._replace(name="TypeScript"),
    Dialect(
        "Java",
        (("/", "comment"), ('"', "text_block"), ("'", "string")),
        # Java replaces these escapes (line ends, quotes, `*`, `/`, `\`) before it lexes.
        doubts=r"\\u+00(?:0[aAdD]|2[27aAfF]|5[cC])",
        prelude=r"import\b|;|(?:@[^;]*)?\bpackage\b",
    ),
    _C,
    _C._replace(name="C++"),
    Dialect(
        "C#",
        (("/", "comment"), ("'", "string"), ('"', "sharp_string"), ("#", "sharp_directive")),
        doubts="[\x85\u2028\u2029]",
        prelude=r"(?:global\s+)?using\s+(?!var\b|\()|extern\s+alias\b|namespace\s+[\w.@]+\s*;"
        r"|\[\s*(?:assembly|module)\s*:",
    ),
    Dialect(
        "Go",
        (("/", "comment"), ('"', "string"), ("'", "string"), ("`", "raw_string")),
        # In cgo files and example tests, ordinary comments are compiled or compared.
        doubts=r'\n(?:import)?[ \t]+"C"\s|//[ \t]*(?:Unordered o|O)utput:',
        prelude=r"(?:package|import)\b",
        doc_comment="",  # any comment just above a top-level declaration
        significant_breaks=True,
    ),
    Dialect(
        "Rust",
        (("/", "comment"), ('"', "rust_string"), ("'", "rust_character")),
        prelude=r"#!\[",
        doc_comment=r"/\*\*[^/*]|/\*!|///(?!/)|//!",
        nested_comments=True,
    ),
)
_BY_NAME = {row.name: row for row in _ROWS}


def dialect_of(suffix: str) -> Dialect:
    dialect = _BY_NAME[NAME_OF_SUFFIX[suffix]]
    if dialect.name == "TypeScript" and suffix != ".tsx":
        # Here `<T>x` is a cast.
        return dialect._replace(jsx=False, openers=dialect.openers[:-1])
    return dialect
