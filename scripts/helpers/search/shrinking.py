"""The one way in which a counterexample shrinks, and the ways to cut a patch.

A pass only says what is smaller. trial_shrinking.py has those for a metric's trial, and an Attempt names
its own `parts`.
"""

from __future__ import annotations

from typing import Callable, Iterator, Mapping, Sequence, TypeVar

from helpers.trees.patches import File, Patch, Tree
from helpers.trees.unified import differences, lines_of, with_steps

Case = TypeVar("Case")
Item = TypeVar("Item")


def descent(start: Case, smaller: Callable[[Case], Case | None], steps: int) -> list[Case]:
    """The way down from `start`. `smaller` gives a case that still fails, or the same one to try again.

    The budget is in steps, so that the result does not depend on the machine.
    """
    way = [start]
    while len(way) <= steps and (found := smaller(way[-1])):
        way.append(found)
    return way


def pieces(items: Sequence[Item], count: int = 2) -> list[Sequence[Item]]:
    """So many runs of about equal length; none of a single item.

    >>> pieces("abcde")
    ['ab', 'cde']
    """
    edges = sorted({len(items) * piece // count for piece in range(count + 1)})
    return [items[low:high] for low, high in zip(edges, edges[1:])] if items[1:] else []


def fewer_files(patch: Mapping[str, File | None]) -> Iterator[Patch]:
    return ({name: patch[name] for name in names} for names in pieces(list(patch)))


def fewer_lines(tree: Tree, patch: Mapping[str, File | None]) -> Iterator[Patch]:
    """Halves of a patch to one text file. Lines that were replaced one for one are cut apart too."""
    [(name, file)] = patch.items()
    before = tree.file(name)
    if not (file and before) or file.link or before.link or b"\0" in file.data:
        return
    old, new = lines_of(before.data), lines_of(file.data)
    steps = []
    for kind, a, b, c, d in differences(old, new):
        each = [(kind, a + at, a + at + 1, c + at, c + at + 1) for at in range(b - a)]
        steps += each if b - a == d - c else [(kind, a, b, c, d)]
    for half in pieces(steps):
        yield {name: file._replace(data=with_steps(old, new, half))}
