"""Smaller files for the shrinker: whole statements and declarations are cut, the largest cuts first."""

from __future__ import annotations

import re
from typing import Iterator

from helpers.languages.c_family.comments import removals
from helpers.languages.c_family.lexer import DIRECTIVE
from helpers.languages.c_family.outline import functions, items, next_code, outermost
from helpers.languages.c_family.source import BracedSource, Splice, editable

_MOST_BLOCKS = 40  # smaller blocks get their turn as the file shrinks
_CASE = re.compile(r"(?:case\b|default\s*(?::|->))")


def reductions(source: BracedSource) -> Iterator[bytes]:
    whole = source.spliced([])
    seen = {whole}
    for cut in _cuts(source):
        if all(source.conditionals_close(start, end) for start, end, _ in cut):
            data = source.spliced(cut)
            if data not in seen and len(data) < len(whole) and editable(data, source.dialect):
                seen.add(data)
                yield data


def _cuts(source: BracedSource) -> Iterator[list[Splice]]:
    # Most findings show on any one function, so the first cuts keep a single function.
    branchy = [
        function
        for function in functions(source)
        if re.search(r"\b(?:if|for|while)\b", source.code[function.opening : function.closing])
    ]
    if branchy:
        yield _all_but(source, min(branchy, key=lambda function: function.closing - function.start).opening)

    cuts = [
        removals(source, source.comments),
        [(*match.span(), source.newline) for match in re.finditer(r"\r?\n\s*\n", source.mask)],
        [
            (*match.span(), "")
            for match in re.finditer(rf"{DIRECTIVE}+(?:\r?\n)?", source.mask)
            if _is_loose(source, match)
        ],
    ]
    blocks = [(start + 1, end) for start, end in source.pairs.items() if source.code[start] in "{["]
    blocks.sort(key=lambda block: (block[0] - block[1], block[0]))
    for start, end in [(0, len(source.code)), *blocks[:_MOST_BLOCKS]]:
        edges = _edges(source, start, end)
        quarters = _quarters(edges)
        for left, right in zip(quarters, quarters[1:]):
            cuts.append([(edges[0], left, ""), (right, edges[-1], "")])
            cuts.append([(left, right, "")])
    yield from sorted(cuts, key=lambda cut: sum(start - end + len(new) for start, end, new in cut))


def _is_loose(source: BracedSource, directive: re.Match[str]) -> bool:
    return re.match(r"#\s*(?:include|define|undef|pragma)", source.text[slice(*directive.span())]) is not None


def _all_but(source: BracedSource, at: int) -> list[Splice]:
    """Cut every statement but those that lead to a position."""
    around = [
        (start + 1, end)
        for start, end in source.pairs.items()
        if start < at < end and source.code[start] == "{"
    ]
    cut = []
    for start, end in [(0, len(source.code)), *sorted(around)[:_MOST_BLOCKS]]:
        edges = _edges(source, start, end)
        for left, right in zip(edges, edges[1:]):
            if left <= at < right:
                cut += [(edges[0], left, ""), (right, edges[-1], "")]
    return [(start, end, new) for start, end, new in cut if source.conditionals_close(start, end)]


def _edges(source: BracedSource, start: int, end: int) -> list[int]:
    """Positions between which a block can be cut. Comments go with the statement below them."""
    code = source.code
    spans = items(source, start, end)
    commas = list(outermost(source, ",", start, end)) if start else []
    listed = commas and next(outermost(source, ";", start, end), None) is None
    if source.dialect.name == "Go":
        listed = listed and code[start:end].rstrip().endswith(",")
    if listed:
        # Commas between type arguments separate nothing here.
        if re.search(r"\w<", code[start:end]):
            return [start]
        return [_line_edge(source, at, end) for at in [start, *(at + 1 for at in commas)]]
    if code[start - 1 : start] == "[" or not spans:
        return [start]
    if _CASE.match(code, spans[0][0]):
        stops = [stop for (_, stop), (after, _) in zip(spans, spans[1:]) if _CASE.match(code, after)]
        stops.append(spans[-1][1])
    else:
        stops = [stop for _, stop in spans]
    # A Go file needs its package clause, and a Java enum its constants.
    enum = source.dialect.name == "Java" and re.search(
        r"\benum\s[^{};]*\{\Z", code[max(0, start - 200) : start]
    )
    keeps_first = enum or (source.dialect.name == "Go" and not start)
    return [_line_edge(source, at, end) for at in (stops if keeps_first else [start, *stops])]


def _line_edge(source: BracedSource, at: int, end: int) -> int:
    """The start of the next line, if no code comes before that."""
    newline = source.mask.find("\n", at, next_code(source, at, end))
    return newline + 1 if at and newline >= 0 else at


def _quarters(edges: list[int]) -> list[int]:
    """At most five of the edges, about evenly spaced."""
    if len(edges) <= 5:
        return edges
    marks = (edges[0] + (edges[-1] - edges[0]) * part / 4 for part in (1, 2, 3))
    return sorted(
        {edges[0], edges[-1], *(min(edges[1:-1], key=lambda edge: abs(edge - mark)) for mark in marks)}
    )
