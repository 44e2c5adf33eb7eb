"""A decision that is spelled as arithmetic, such as `(a > b) | c` or `[no, yes][+test]`, spelled plainly.

The result is for a tool that counts branches to read, and is never run.
"""

from __future__ import annotations

import re

from helpers.trees.unified import lines_of

_PIECE = re.compile(
    rb"""(?:#|//).*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?<=[(=!,:] )/.+?/|(?<=[(!])/.+?/"""
)
_IS_A_TEST = re.compile(
    rb"[=!]=|\s[<>]=?\s|\b(?:if|elif|while|not|bool|Boolean|in)\b|![!\w]|(?i:\.(?:starts|ends)with|\.is[a-z]+\()"
)
_OF_BITS = re.compile(rb"(?<!\) )<<|>>|\b0[xb]|[|&] *[0-9~]|\bset\(|\.keys\(")
_OPERATOR = re.compile(rb"(?<=\s)([|&])(?=\s)")
_GATHERS = re.compile(rb"(?<=\s)[|&]= (.+?);?(?=\s*$)")
# Of a pair that is written out, one is picked. Its brackets may nest twice.
_INNER = rb"[^()\[\]]"
_NESTED = rb"(?:%s|[(\[](?:%s|[(\[]%s*[)\]])*[)\]])*" % (_INNER, _INNER, _INNER)
_PICK = re.compile(rb"(?<=[)\]}])\[(%s)\]" % _NESTED)
_PICKS_BY_A_TEST = re.compile(rb"^\s*(?:\+|Number\(|int\(|bool\(|not )|[=!]=|\s[<>]=?\s")
_TIMES_A_TEST = re.compile(
    rb"(?<=\* )(?:Number|int|bool|\+)?\(%s\)|(?:Number|int|bool|\+)?\(%s\)(?= \*| <<)" % (_NESTED, _NESTED)
)
_IN_BRACKETS = rb"(?<![\w\])])\((?![^()]*(?:\?| if ))[^()]*(?:[=!]=|\s[<>]=?\s)[^()]*\)"
_ADDS_A_TEST = re.compile(rb"(?<=[*+] )%s|%s(?= [*+])|![\w.]+(?= \* )" % (_IN_BRACKETS, _IN_BRACKETS))


def undisguised(old: bytes, new: bytes, is_python: bool) -> bytes:
    known = {line.strip() for line in lines_of(old)}
    return b"".join(line if line.strip() in known else _plain(line, is_python) for line in lines_of(new))


def _plain(line: bytes, is_python: bool) -> bytes:
    code = _PIECE.sub(lambda one: b"_" * len(one[0].rstrip(b"\r")) + b"\r" * one[0].endswith(b"\r"), line)
    words = {b"|": b"or", b"&": b"and"} if is_python else {b"|": b"||", b"&": b"&&"}
    edits = []
    if _IS_A_TEST.search(code) and not _OF_BITS.search(code):
        edits += [(*one.span(), words[one[1]]) for one in _OPERATOR.finditer(code)]
    spans = [one.span(1) for one in _PICK.finditer(code) if _PICKS_BY_A_TEST.search(one[1])]
    spans += [one.span() for one in _TIMES_A_TEST.finditer(code) if re.search(rb"[=!]=|\s[<>]=?\s", one[0])]
    spans += [one.span(1) for one in _GATHERS.finditer(code) if _IS_A_TEST.search(one[1])]
    spans += [one.span() for one in _ADDS_A_TEST.finditer(code)]
    for start, end in set(spans):
        opening, closing = (b"(1 if (", b") else 0)") if is_python else (b"((", b") ? 1 : 0)")
        edits += [(start, start, opening), (end, end, closing)]
    for start, end, text in sorted(edits, reverse=True):
        line = line[:start] + text + line[end:]
    return line
