"""What the text of a change says: its changed lines, its constants, and the comments round a function."""

from __future__ import annotations

import ast
import re
import warnings
from functools import lru_cache
from typing import Iterator, Sequence

from helpers.inputs.project.scope import Scope
from helpers.projects.recordings import Line, language_of
from helpers.trees.unified import differences, lines_of
from helpers.values.moves import Hints
from helpers.values.source import Source

_NO_CODE = re.compile(rb"\s*(?:(?:#|//|/\*|\*).*|[\s)\]};,]*)\s*")
_COMMENT = re.compile(r'(?s:""".*?"""|/\*.*?\*/)|(?:#|//).*')
_ABOVE = re.compile(r"(?m)(?:^[ \t]*(?:#|//|/\*|\*|@).*\n)+\Z")
_OPENING = re.compile(rf"(?:(?![ \t]*(?:#|//|/\*|\"\"\")).*\n)?(?:\s*(?:{_COMMENT.pattern}))+")
_TEXT = re.compile(r""""((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|(?<=[=(, ])/((?:\\.|[^/\n* ])+)/""")
_NUMBER = re.compile(r"(?<![\w.])(?:0x[0-9a-fA-F_]+|[0-9][0-9_]*(?:\.[0-9]+)?(?:e-?[0-9]+)?)")
# None is tried where the comments speak of absent values, and the change removes code that coped with them.
_ABSENT = re.compile(r"(?i)\b(?:absent|missing|optional|nullable|(?:may|can) be (?:none|null|undefined))\b")
_TOLERATES = re.compile(rb"\b(?:except|catch|is (?:not )?None)\b|[!=]==? (?:null|undefined)\b|\?[?.]")
_FALLBACK = re.compile(r"(?m)\b(\w+) (?:=|or) ([0-9]{1,9})\b(?!\.)")
_LIMIT = re.compile(r"(?m)^(?:const )?([A-Z_]*(?:CAP|MAX|LIMIT)[A-Z_]*) = ([0-9]+(?:\.[0-9]+)?);?\s*$")
_UNKNOWN = re.compile(
    r"(?is)^(?!.*(?:return|\bgives?\b))(?=.*\b(?:none|null)\b).*\b(?:blank|missing|unknown|yet)\b"
)
_MOST_FILES = 20
_NEARBY, _MOST_CONSTANTS = 12, 80  # lines round a change, whose constants count too


def _stretches(before: Scope, after: Scope, name: str) -> Iterator[tuple[range, range]]:
    for _, *edges in differences(lines_of(before.read(name)), lines_of(after.read(name))):
        yield range(*edges[:2]), range(*edges[2:])


def changed_lines(before: Scope, after: Scope, names: Sequence[str]) -> list[dict[str, list[int]]]:
    """For the base and for the head, the numbers of the lines of code that the other side lacks."""
    sides: list[dict[str, list[int]]] = [{}, {}]
    for name in names:
        texts = [lines_of(scope.read(name)) for scope in (before, after)]
        for stretches in _stretches(before, after, name):
            for side, lines, stretch in zip(sides, texts, stretches):
                for at in (at for at in stretch if not _NO_CODE.fullmatch(lines[at])):
                    side.setdefault(name, []).append(at + 1)
    return sides


def changed_functions(scope: Scope, lines: dict[str, list[int]]) -> dict[str, set[str]]:
    """Each function that holds some of these lines, with them as `file:line`."""
    found: dict[str, set[str]] = {}
    for name, numbers in lines.items():
        bodies = scope.bodies(name)
        text = bodies.text if isinstance(bodies.text, str) else bodies.text.decode("latin-1")
        for body in bodies.bodies:
            first, last = (text.count("\n", 0, at) + 1 for at in (body.start, body.end))
            for number in (one for one in numbers if first <= one <= last):
                found.setdefault(f"{body.name}() in {name}", set()).add(f"{name}:{number}")
    return found


def _literals(text: str) -> Iterator[str]:
    for match in _TEXT.finditer(text):
        written = next(one for one in match.groups() if one is not None)
        try:
            with warnings.catch_warnings():  # of a backslash that belongs to a regular expression
                warnings.simplefilter("ignore")
                yield ast.literal_eval('"' + re.sub(r'\\?"', r'\\"', written) + '"')
        except (SyntaxError, ValueError):
            yield written


def hints_of(before: Scope, after: Scope, names: Sequence[str]) -> Hints:
    """The constants that the change adds or removes, twice as often as those near it."""
    pieces, removed = [], []
    for name in names:
        texts = [lines_of(scope.read(name)) for scope in (before, after)]
        for stretches in _stretches(before, after, name):
            removed += texts[0][stretches[0].start : stretches[0].stop]
            for lines, own in zip(texts, stretches):
                pieces += (
                    lines[own.start : own.stop][:200]
                    + lines[max(0, own.start - _NEARBY) : own.stop + _NEARBY][:200]
                )
    whole = b"".join(pieces).decode("utf-8", "replace")
    text, near = re.sub(r'(?s)""".*?"""', "", whole), " ".join(_COMMENT.findall(whole))
    written = (one.replace("_", "") for one in _NUMBER.findall(text))
    numbers = [int(one, 16) if "x" in one else float(one) for one in written]
    letters = [
        chr(int(one)) for one in numbers if one % 1 == 0 and 8 < one < 0x110000 and not 0xD800 <= one < 0xE000
    ]
    words = [one for one in _literals(text) if 0 < len(one) < 40]
    usable = [one for one in dict.fromkeys(numbers) if 1 != one < 1e11 and one]
    return Hints(
        usable[:_MOST_CONSTANTS],
        [*dict.fromkeys(words)][:_MOST_CONSTANTS] * 2 + [*dict.fromkeys(letters)][:20],
        _ABSENT.search(near) is not None and _TOLERATES.search(b"".join(removed)) is not None,
    )


def source_of(scope: Scope, step: Line) -> Source:
    """The comments at the top of a function's file, and round its definition and its class's.

    The classes that its arguments are made from count too.
    """
    text = scope.read(step["file"]).decode("utf-8", "replace")
    starts = [0]
    made = re.findall(r"'\$': 'new', 'as': '[\w.]+:(\w+)'", repr(step.get("args"))[:10_000])
    for name in dict.fromkeys([*step["name"].replace("()", "").split("."), *made]):
        pattern = rf"(?m)^.*(?:\b(?:def|class|function\*?|const)\s+|^\s*){re.escape(name)}\s*[(:={{]"
        starts += [one.start() for one in re.finditer(pattern, text)][:1]
    comments = (one for one in _COMMENT.finditer(text) if any(-300 < one.start() - at < 300 for at in starts))
    own = [one for at in starts for one in _comments_of(text, at)]
    code = _COMMENT.sub("", text)
    fallbacks = [(name, int(number)) for name, number in _FALLBACK.findall(code)]
    near = " ".join(dict.fromkeys([*(one[0] for one in comments), *own]))
    limits = {name: float(number) for name, number in _LIMIT.findall(code)}
    stated, remarks = " ".join(own), " ".join(_COMMENT.findall(text))
    return Source(
        near,
        set(_literals(code)),
        fallbacks,
        code,
        stated=stated,
        remarks=remarks,
        gaps=_gaps(scope),
        limits=limits,
    )


@lru_cache(maxsize=1)
def _gaps(scope: Scope) -> str:
    notes = [
        scope.read(name).decode("utf-8", "replace") for name in scope.tree.sizes() if name == "README.md"
    ]
    for name in filter(language_of, scope.names[:_MOST_FILES]):
        notes += _COMMENT.findall(scope.read(name).decode("utf-8", "replace"))
    return " ".join(one for note in notes for one in re.split(r"\.\s|\n\s*\n", note) if _UNKNOWN.search(one))


def _comments_of(text: str, start: int) -> list[str]:
    """Those right above a definition and at the top of its body. At 0, those that open the file."""
    pieces = [_ABOVE.search(text[max(0, start - 3000) : start]), _OPENING.match(text, start)]
    return [one for piece in pieces if piece for one in _COMMENT.findall(piece[0])]
