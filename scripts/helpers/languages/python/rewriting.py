"""Turn planned patches into an edited file, and prove that it is what the edit claims."""

from __future__ import annotations

import ast
import re
from collections import Counter
from typing import Callable, List, Mapping, NamedTuple, Sequence

from helpers.languages.interface import Edit
from helpers.languages.python import parsing, trees
from helpers.languages.python.source import PythonSource, Splice, editable_source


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
    return all(start == end for start, end, _ in change.patches) and parsing.parse(edited) is not None


def well_formed(source: PythonSource, edited: bytes, change: Splices) -> bool:
    """It compiles, or at least parses if the original did no more."""
    return parsing.compiles(edited) or (not source.compiles and parsing.parse(edited) is not None)


def keeps_code(source: PythonSource, edited: bytes, change: Splices) -> bool:
    """Every node, name and value is still there, wherever it now stands."""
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
        source = editable_source(data)
        edited = _proved(source, [self.change(source)], self.proof) if source else None
        return None if edited == data else edited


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
    source = editable_source(data)
    if source is None or len(set(rewrites)) != len(rewrites):
        return None
    changes = [rewrite.change(source) for rewrite in rewrites]
    edited = _proved(source, changes, rewrites[0].proof)
    if edited is None:
        return None
    return edited, [edit for edit, change in zip(edits, changes) if change.patches or change.line_end]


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
