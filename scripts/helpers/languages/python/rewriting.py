"""Turn planned patches into an edited file, and prove that it is what the edit claims."""

from __future__ import annotations

import ast
import re
from collections import Counter
from typing import Callable, List, Mapping, NamedTuple, Sequence

from helpers.languages.interface import Edit
from helpers.languages.python import parsing, pieces, trees
from helpers.languages.python.source import PythonSource, Splice, editable_source

# This line stands for the rest of a large file. It is a compound statement, so no edit joins it to its
# neighbour, and it has no expression that an edit would respell.
_REST = b"with the_rest_of_the_file: pass\n"


class Splices(NamedTuple):
    patches: list[Splice]
    renamed: Mapping[ast.Name, str] = {}  # all that may differ in the tree of a neutral edit
    line_end: bytes = b""  # for the whole file, afterwards


Plan = Callable[[PythonSource], List[Splice]]
Proof = Callable[[PythonSource, bytes, Splices], bool]


def same_tree(source: PythonSource, edited: bytes, change: Splices) -> bool:
    tree = parsing.parse(edited)
    if tree is None:
        return False
    parts, labels = source.outline
    if change.renamed:
        renamed = change.renamed
        labels = [
            renamed.get(part, old) if type(part) is ast.Name else old for part, old in zip(parts, labels)
        ]
    # Removing lines can lift a comment to where it declares an encoding.
    return trees.outline(tree).labels == labels and parsing.declared_encoding(edited) == source.encoding


def only_adds(source: PythonSource, edited: bytes, change: Splices) -> bool:
    if any(start != end for start, end, _ in change.patches):
        return False
    touched = [_touched(source, start, text) for start, _, text in change.patches]
    parts = touched if all(touched) else [edited]
    return all(parsing.parse(part) is not None for part in parts)


def _touched(source: PythonSource, at: int, text: bytes) -> bytes:
    """The text that must parse if these lines go in here: the lines alone, or the function that gets them."""
    body = source.tree.body
    between = at == len(source.text) or any(at == source.first_line(node).start for node in body)
    if between and not text.lstrip(b"\n")[:1].isspace():
        return text
    for function in source.outer_functions:
        if source.start(function) < at < source.end(function):
            start, end = source.span(function, function)
            opening = b"if 1:\n" if source.indent(source.first_line(function)) else b""
            return opening + source.text[start:at] + text + source.text[at:end]
    return b""


def well_formed(source: PythonSource, edited: bytes, change: Splices) -> bool:
    """Whether the edited file compiles, or at least parses if the original did not compile either."""
    return parsing.compiles(edited) or (not source.compiles and parsing.parse(edited) is not None)


def keeps_code(source: PythonSource, edited: bytes, change: Splices) -> bool:
    """Whether every node, name and value of the original is still there, wherever it now stands."""
    tree = parsing.parse(edited)
    if tree is None or not well_formed(source, edited, change):
        return False
    lost = Counter(source.outline.labels) - Counter(trees.outline(tree).labels)
    return all(type(label) is int for label in lost)  # the lengths of blocks do change


def broken(source: PythonSource, edited: bytes, change: Splices) -> bool:
    return parsing.parse(edited) is None


class Rewrite:
    """An edit's `make`, kept in two parts so that a whole bundle can share one analysis and one proof."""

    def __init__(self, change: Callable[[PythonSource], Splices], proof: Proof = same_tree) -> None:
        self.change = change
        self.proof = proof

    def __call__(self, data: bytes) -> bytes | None:
        made = _rewritten(data, [self])
        return made[0] if made and made[0] != data else None


def patching(plan: Plan, proof: Proof = same_tree) -> Rewrite:
    def change(source: PythonSource) -> Splices:
        head, text = source.head, source.text
        return Splices([p for p in plan(source) if p[0] >= head and text[p[0] : p[1]] != p[2]])

    return Rewrite(change, proof)


def apply_bundle(data: bytes, edits: Sequence[Edit]) -> tuple[bytes, list[Edit]] | None:
    """Make the edits of one bundle at once; None if they must be made one by one."""
    rewrites = [edit.make for edit in edits if isinstance(edit.make, Rewrite) and edit.bundle]
    if len(rewrites) != len(edits) or len({edit.bundle for edit in edits}) != 1:
        return None
    made = _rewritten(data, rewrites) if len(set(rewrites)) == len(rewrites) else None
    if made is None:
        return None
    return made[0], [edit for edit, change in zip(edits, made[1]) if change.patches or change.line_end]


def source_to_edit(data: bytes) -> PythonSource | None:
    """For a large file, its head and one line that stands for the rest."""
    if not pieces.is_large(data):
        return editable_source(data)
    source = editable_source(pieces.head_of(data) + _REST)
    if source:
        source.whole = data
    return source


def _rewritten(data: bytes, rewrites: Sequence[Rewrite]) -> tuple[bytes, list[Splices]] | None:
    source = source_to_edit(data)
    if source is None:
        return None
    changes = [rewrite.change(source) for rewrite in rewrites]
    is_head = source.data != data
    if is_head:
        start, end = len(source.text) - len(_REST), len(source.text)
        changes = [
            Splices([p for p in change.patches if p[1] <= start or p[0] >= end], change.renamed)
            for change in changes
        ]
    edited = _proved(source, changes, rewrites[0].proof)
    if edited is not None and is_head:
        before, stand_in, after = edited.rpartition(_REST)
        rest = data[len(source.data) - len(_REST) :]
        edited = before + rest + b"\n" * (bool(after) and rest[-1:] != b"\n") + after if stand_in else None
    return None if edited is None else (edited, changes)


def _proved(source: PythonSource, changes: list[Splices], proof: Proof) -> bytes | None:
    change = Splices(
        in_order([patch for each in changes for patch in each.patches]),
        {node: name for each in changes for node, name in each.renamed.items()},
        max(each.line_end for each in changes),
    )
    edited = source.patched(change.patches)
    if change.line_end:
        edited = re.sub(rb"\r\n?|\n", change.line_end, edited)
    return edited if edited == source.data or proof(source, edited, change) else None


def in_order(patches: list[Splice]) -> list[Splice]:
    """Insertions at one place keep their order. A patch inside a wider one gives way to it."""
    patches.sort(key=lambda patch: (patch[0], patch[0] != patch[1], -patch[1]))
    kept = []
    position = 0
    for patch in patches:
        if patch[0] < position:
            if patch[1] <= position:
                continue
            patch = (position, patch[1], patch[2])
        kept.append(patch)
        position = patch[1]
    return kept
