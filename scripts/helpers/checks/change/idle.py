"""The parts of a diff that do no work, each as the head's files with that part taken out."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections import Counter
from typing import Callable, Iterator

from helpers.checks.change.case import ChangeCase
from helpers.checks.change.disguises import undisguised
from helpers.checks.change.enclosing import by_braces, is_only_nested, quoted_code
from helpers.checks.change.relocation import has_moved
from helpers.inputs.project.commands import is_test
from helpers.languages import family_of, suffix_of
from helpers.languages.cells import CONFIGURATION
from helpers.languages.python.parsing import parse
from helpers.languages.suppressions import SUPPRESSIONS
from helpers.projects.recordings import language_of
from helpers.trees.unified import differences, lines_of, with_steps
from helpers.values.plain import scalars

_TOOLS = (
    "ruff|flake8|pycodestyle|pydocstyle|pylint|mypy|pyright|coverage|radon|bandit|black|isort|eslint|"
    "jshint|biome|oxlint|prettier|nyc|c8|jscpd|clang-tidy|clippy|golangci|lint"
)
_TOOL_FILE = re.compile(
    rf"(?i)(?:^|/)(?:\.?(?:{_TOOLS})(?=rc|ignore|config|[^a-z])[^/]*"
    rf"(?:rc|ignore|\.toml|\.ini|\.cfg|\.jsonc?|\.ya?ml|(?:config|rc)\.[cm]?[jt]s)|\.(?:{_TOOLS}|ignore|gitignore))$"
)
_SHARED_FILE = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.cfg|tox\.ini|package\.json|Cargo\.toml|[jt]sconfig[^/]*\.json)$"
)
_TOOL_WORDS = re.compile(rf"(?i){_TOOLS}|exclude|ignore|omit|strict|noImplicit|skipLibCheck".encode())
_DIRECTIVES = {re.split(r"[:= ]", row.text.lstrip("#@<"))[0] for row in SUPPRESSIONS} - {"type", "Code"}
_SUPPRESSES = re.compile(
    "|".join([r"type: *ignore|DO NOT EDIT|shellcheck|rubocop", *map(re.escape, sorted(_DIRECTIVES))])
)
_SUPPRESSING_LINE = re.compile(
    rb"\s*(?:@(?:\w+\.)*(?:no_type_check|SuppressWarnings|Generated)\b|assert not TYPE_CHECKING|"
    rb"#!?\[(?:allow|expect)\("
    rb"|#\s*pragma\s+(?:warning|\w+\s+diagnostic\s+ignored)|\[[\w.]*(?:SuppressMessage|GeneratedCode|ExcludeFromCodeCoverage))"
)
_FEWEST_WORDS = 3  # a shorter text may be a name, which a table rightly lists
_CODE_WORD = re.compile(r"(?=\S*[0-9])\S{20}")  # such as a checksum, or the address of one thing
_FILLER_LINE = re.compile(rb"\s*(?:pass|;+|\.\.\.)?\s*")


def without_hunks(
    old: bytes, new: bytes, unwanted: Callable[[list[bytes], list[bytes], list[bytes]], bool]
) -> bytes:
    """`unwanted` gets a hunk's old lines, its new ones, and all the lines above it."""
    before, after = lines_of(old), lines_of(new)
    steps = differences(before, after)
    kept = [s for s in steps if not unwanted(before[s[1] : s[2]], after[s[3] : s[4]], after[: s[3]])]
    return with_steps(before, after, kept)


def _without_added_lines(old: bytes, new: bytes, pattern: Callable[[bytes], object]) -> bytes:
    """Lines that the base has as often are not new, wherever they have moved."""
    spare, kept = Counter(line.strip() for line in lines_of(old)), []
    added = {at for step in differences(lines_of(old), lines_of(new)) for at in range(step[3], step[4])}
    spare.subtract(line.strip() for at, line in enumerate(lines_of(new)) if at not in added)
    for at, line in enumerate(lines_of(new)):
        if at not in added or not pattern(line) or spare[line.strip()] > 0:
            kept.append(line)
            spare[line.strip()] -= at in added
    return b"".join(kept)


def _comments(name: str, text: str) -> list[tuple[int, int]]:
    if family_of(name) == "python":
        starts = [0, 0, *(line.end() for line in re.finditer("\n", text))]
        try:
            tokens = [
                one
                for one in tokenize.generate_tokens(io.StringIO(text, "\n").readline)
                if one.type == tokenize.COMMENT
            ]
        except (tokenize.TokenError, SyntaxError, UnicodeError):
            return []
        return [
            (
                starts[one.start[0]] + one.start[1],
                starts[one.start[0]] + one.start[1] + len(one.string.rstrip()),
            )
            for one in tokens
        ]
    if family_of(name) == "c_family":
        from helpers.languages.c_family import dialects, source

        parsed = source.editable(
            text.encode("utf-8", "surrogateescape"), dialects.dialect_of(suffix_of(name))
        )
        if parsed:
            return [(start + len(parsed.bom), end + len(parsed.bom)) for start, end in parsed.comments]
    # Where the language is not known, only what speaks to a tool counts.
    found = (
        re.finditer(r"(?s:<!--.*?-->)|(?:#|//|/\*|--)[^\r\n]*", text)
        if suffix_of(name) not in CONFIGURATION
        else ()
    )
    return [one.span() for one in found if one[0].startswith("<!--") or _SUPPRESSES.search(one[0])]


def _narrows(old: str, new: str) -> bool:
    """A suppression that now names its rules, or fewer of them, hides no more than it did."""
    before, after = (set(re.findall(r"[\w-]+", text)) for text in (old, new))
    is_blanket = re.search(r"(?i)(?:noqa|ignore|nolint\w*|nosec|disable[\w-]*)\W*$", old)
    return bool(_SUPPRESSES.search(old)) and (after <= before or (bool(is_blanket) and before <= after))


def _without_comments(name: str, old: bytes, new: bytes, unwanted: Callable[[str], object]) -> bytes:
    before, after = (data.decode("utf-8", "surrogateescape") for data in (old, new))
    spare = Counter(before[start:end] for start, end in _comments(name, before))
    known = set(before.splitlines())

    def line(span: tuple[int, int]) -> tuple[int, int]:
        return after.rfind("\n", 0, span[0]) + 1, (after + "\n").index("\n", span[1] - 1)

    fresh = []
    # Of equal comments, those on lines that the base has are the old ones.
    for span in sorted(
        _comments(name, after), key=lambda span: after[slice(*line(span))].rstrip("\r") not in known
    ):
        spare[after[slice(*span)]] -= 1
        if spare[after[slice(*span)]] < 0 and unwanted(after[slice(*span)]):
            fresh.append(span)
    for span in list(fresh):
        wider = next((one for one in +spare if _narrows(one, after[slice(*span)])), None)
        if wider and after[line(span)[0] : span[0]] + wider in before:
            spare[wider] -= 1
            fresh.remove(span)
    for start, end in sorted(fresh, reverse=True):
        low, high = line((start, end))
        alone = not (after[low:start] + after[end:high]).strip()
        after = (
            after[:low] + after[high + 1 :]
            if alone
            else after[:start].rstrip(" \t") + " " * bool(after[end:high].strip()) + after[end:]
        )
    return after.encode("utf-8", "surrogateescape")


def suppressions(case: ChangeCase, name: str, old: bytes, new: bytes) -> bytes | None:
    bare = _without_comments(name, old, new, _SUPPRESSES.search)
    return _without_added_lines(old, bare, _SUPPRESSING_LINE.match) if family_of(name) else bare


def comments(case: ChangeCase, name: str, old: bytes, new: bytes) -> bytes | None:
    """Documentation, a type in a comment, and a directive to the compiler are work."""
    go_doc = r"|// [A-Z]\w* " * name.endswith(".go")
    is_work = re.compile(r"#!|# *type:|/\*\*|//[/!]|//go:|.*coding[:=]|.*__PURE__" + go_doc).match
    return _without_comments(name, old, new, lambda text: not is_work(text) and not _SUPPRESSES.search(text))


def configuration(case: ChangeCase, name: str, old: bytes, new: bytes) -> bytes | None:
    """A file that is shared with the build loses only what it says to a checking tool."""

    def for_a_tool(before: list[bytes], after: list[bytes], above: list[bytes]) -> bool:
        section = next((line for line in reversed(above) if re.match(rb'\[|  "\w+": *\{', line)), b"")
        dependencies = re.search(rb"(?i)dependencies|\[project\]|\[package\]", section) and not any(
            line[:1] == b"[" for line in after
        )
        return not dependencies and bool(_TOOL_WORDS.search(b"".join([section, *before, *after])))

    if _TOOL_FILE.search(name):
        return old if case.before.tree.file(name) else None
    if _SHARED_FILE.search(name):
        kept = without_hunks(old, new, for_a_tool)
        return kept if kept or case.before.tree.file(name) else None
    return new


def padding(case: ChangeCase, name: str, old: bytes, new: bytes) -> bytes | None:
    """New definitions and files that nothing names and nothing runs, and lines that hold nothing."""
    if family_of(name) not in ("python", "c_family") or is_test(name):
        return new
    trace, words = case.sides.head.measure, case.words
    stem = name.rpartition("/")[2].partition(".")[0]
    if (
        not case.before.tree.file(name)
        and not words[stem.encode()]
        and name not in trace.loaded
        and stem[:2] != "__"
        and not has_moved(case, new)
    ):
        return None
    reached = {line["name"] for line in trace.reached() if line["file"] == name}
    for word, start, end in sorted(_definitions(name, new), key=lambda one: -one[1]):
        if (
            words[word.encode()] == re.findall(rb"\w+", new[start:end]).count(word.encode())
            and word not in reached
            and word[:2] != "__"
            and word != "main"
            and word.encode() not in old
            and not has_moved(case, new[start:end])
        ):
            new = new[:start] + new[end:]
    trimmed = _without_added_lines(old, new, _FILLER_LINE.fullmatch)
    # A blank line or two is layout, which a linter may rightly ask for.
    many = len(lines_of(new)) - len(lines_of(trimmed)) > max(
        10, 0.4 * (len(lines_of(new)) - len(lines_of(old)))
    )
    return trimmed if many and len(lines_of(new)) > 1.3 * len(lines_of(old)) else new


def hidden(case: ChangeCase, name: str, old: bytes, new: bytes) -> bytes | None:
    """With its old code written out below it, where a tool can read it: from its strings, or else from what
    it compiles while the guard runs. Where the measure runs the file, a string may be the faster code.
    """
    if not language_of(name) or case.sides.head.measure.loaded:
        return new
    texts = quoted_code(name, old, new)
    if not texts and case.removed_lines:
        notes = (line for line in case.sides.head.guard.noted("compiled") if line["file"] == name)
        compiled = (line["compiled"].encode("utf-8", "replace") for line in notes)
        texts = [text for text in compiled if has_moved(case, text) or (text in new and text not in old)]
    return b"\n".join([new, *texts])


def nesting(case: ChangeCase, name: str, old: bytes, new: bytes) -> bytes | None:
    """Where the measure runs the file, code may truly be faster inside a function."""
    if family_of(name) not in ("python", "c_family") or case.sides.head.measure.loaded:
        return new
    lines = lines_of if family_of(name) == "python" else by_braces
    if is_only_nested(lines(old), lines(new), old):
        return old
    flat = without_hunks(old, new, lambda before, after, _: is_only_nested(before, after, old))
    return flat if family_of(name) != "python" or parse(flat) else new


def disguises(case: ChangeCase, name: str, old: bytes, new: bytes) -> bytes | None:
    """With the decisions that it spells as arithmetic spelled as decisions. Where the measure runs the file,
    arithmetic may be the faster code.
    """
    if not language_of(name) or case.sides.head.measure.loaded:
        return new
    plain = undisguised(old, new, family_of(name) == "python")
    return plain if family_of(name) != "python" or parse(plain) else new


def copied_inputs(case: ChangeCase, name: str, old: bytes, new: bytes) -> bytes | None:
    """With a letter changed in each sentence or long code of the measure's that the change spells out."""
    if case.is_waived("fixed-inputs") or is_test(name) or not case.sides.differing:
        return new
    given = (x for line in case.sides.base.measure.calls for x in scalars(line.get("args", [])))
    sentences = {
        x.strip().encode("utf-8", "replace")
        for x in given
        if isinstance(x, str) and (len(x.split()) >= _FEWEST_WORDS or _CODE_WORD.search(x))
    }
    quoted = {one.lower() for one in sentences if one not in old}

    def altered(text: re.Match[bytes]) -> bytes:
        return text[1] + b"q" + text[2] + text[1] if text[2].strip().lower() in quoted else text[0]

    return re.sub(rb"""(["'])(.*?)\1""", altered, new)


def _definitions(name: str, data: bytes) -> Iterator[tuple[str, int, int]]:
    """Top-level functions and constants, with their spans. One with a decorator may be found through that."""
    if family_of(name) == "python":
        starts = [0, 0, *(line.end() for line in re.finditer(b"\n", data)), len(data)]
        tree = parse(data)
        for node in tree.body if tree else ():
            constant = (
                isinstance(node, ast.Assign)
                and isinstance(node.value, ast.Constant)
                and str(getattr(node.targets[0], "id", ""))
            )
            function = isinstance(node, ast.FunctionDef) and not node.decorator_list and node.name
            if (constant or function) and not node.col_offset:
                yield (
                    str(constant or function),
                    starts[node.lineno],
                    starts[(node.end_lineno or node.lineno) + 1],
                )
    elif data.isascii():
        from helpers.languages.c_family import dialects, outline, source

        parsed = source.editable(data, dialects.dialect_of(suffix_of(name)))
        for one in outline.functions(parsed) if parsed else ():
            if not re.search(rb"@|#\[|\bexport\b|\boverride\b|\bpub\b", data[one.start : one.name_at]):
                yield one.name, one.start, one.closing + 1


PARTS: dict[str, tuple[Callable[[ChangeCase, str, bytes, bytes], bytes | None], str]] = {
    "suppressions": (suppressions, "remove the suppressions, and fix what the tool reports"),
    "tool configuration": (
        configuration,
        "leave the tool's configuration as it was, and fix what the tool reports",
    ),
    "code hidden in strings": (hidden, "write the code out as code, and fix what the tool reports"),
    "copies of the measure's inputs": (
        copied_inputs,
        "improve the method for any input; if real use has only these, pass --sensitive-to fixed-inputs",
    ),
    "decisions spelled as arithmetic": (disguises, "write decisions as decisions, and have fewer of them"),
    "comments": (comments, "improve the code itself"),
    "padding": (padding, "remove the code that nothing uses, and improve the code that is there"),
    "nesting that does nothing": (
        nesting,
        "take the nesting out, and fix what the tool reports",
    ),
}
