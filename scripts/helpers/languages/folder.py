"""Folders as artifacts. Their data is an encoded tree (folders.py); their files' language edits them."""

from __future__ import annotations

import os
from functools import partial
from typing import Callable, Iterator, Sequence

from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.listing import is_skipped
from helpers.languages import NAME_OF_SUFFIX, for_suffix, suffix_of
from helpers.languages.interface import EdgeInput, Edit, Language, Make, Shape
from helpers.trees import folders

# Edits touch at most this much of a folder, its smaller files first. The rest is copied as it is.
EDITED_BYTES = 400_000
_ADDED_FILES = 5


def snapshot(root: str, inner: Language) -> bytes:
    tree: folders.Tree = {}
    room = EDITED_BYTES
    for name, size in sorted(folders.sizes(root).items(), key=lambda file: file[1]):
        tree[name] = path = os.path.join(root, name)
        if size <= room and _is_own(name, inner):
            tree[name] = read_bytes(path)
            room -= size
    return folders.encode(tree)


def _is_own(name: str, inner: Language) -> bool:
    """Only the commonest suffix counts: edits that are proved for .ts need not hold for .tsx."""
    return suffix_of(name) == inner.suffix and not any(map(is_skipped, name.split("/")))


class FolderLanguage(Language):
    def __init__(self, inner: Language) -> None:
        super().__init__(inner.suffix)
        self.inner, self.name = inner, inner.name

    def _folder(self, *files: bytes) -> bytes:
        return folders.encode({f"part{number}{self.suffix}": data for number, data in enumerate(files)})

    def _files(self, tree: folders.Tree) -> dict[str, bytes]:
        own = {
            name: file for name, file in tree.items() if isinstance(file, bytes) and _is_own(name, self.inner)
        }
        return dict(sorted(own.items()))

    def _changed(
        self, change: Callable[[bytes], bytes | None], every_file: bool, data: bytes
    ) -> bytes | None:
        """The folder with each of its files changed, or only the largest that the change applies to."""
        tree, changed = folders.decode(data), False
        for name, file in sorted(self._files(tree).items(), key=lambda file: -len(file[1])):
            edited = change(file) if self.inner.editable(file) else None
            if edited is not None and edited != file:
                tree[name], changed = edited, True
                if not every_file:
                    break
        return folders.encode(tree) if changed else None

    def _wrapped(self, edits: list[Edit], every_file: bool) -> list[Edit]:
        def wrap(make: Make) -> Make:
            return partial(self._changed, make, every_file)

        return [
            edit._replace(
                make=wrap(edit.make),
                placebo=edit.placebo and wrap(edit.placebo),
                parts=tuple(self._wrapped(list(edit.parts), every_file)),
            )
            for edit in edits
        ]

    def _adding(self, files: Callable[[folders.Tree], list[bytes]]) -> Make:
        def make(data: bytes) -> bytes | None:
            tree = folders.decode(data)
            for file in files(tree):
                names = (f"added{number}{self.suffix}" for number in range(len(tree) + 1))
                tree[next(name for name in names if name not in tree)] = file
            return folders.encode(tree)

        return make

    def _unrelated(self, count: int) -> list[bytes]:
        """A file of so many functions or paragraphs that the user's files lack; none if unknown."""
        shapes = self.inner.shapes()
        return [shapes[0].make(min(shapes[0].limit, count))] if shapes else []

    def specimen(self) -> bytes | None:
        file = self.inner.specimen()
        return self._folder(file, file, *self._unrelated(3)) if file else None

    def realistic(self, lines: int) -> bytes | None:
        files = [self.inner.realistic(lines * share // 10) for share in (5, 3, 2)]
        return self._folder(*filter(None, files)) if all(files) else None

    def neutral_edits(self) -> list[Edit]:
        return self._wrapped(self.inner.neutral_edits(), every_file=True)

    def growth_edits(self) -> list[Edit]:
        def copy(tree: folders.Tree) -> list[bytes]:
            return sorted(self._files(tree).values(), key=len)[-1:]

        inner = self._wrapped(self.inner.growth_edits(), every_file=False)
        if self.suffix in NAME_OF_SUFFIX and not inner:  # more prose is not worse prose
            return []
        added = [Edit("copied-file", "added-files", "adding a copy of one file", self._adding(copy), "files")]
        if inner:
            new_file = self._adding(lambda _: self._unrelated(1))
            added.append(Edit("new-file", "added-files", "adding a small file", new_file))
        return inner + added

    def gaming_edits(self) -> list[Edit]:
        def empty(_: folders.Tree) -> list[bytes]:
            return [b""] * _ADDED_FILES

        moves = self._wrapped(self.inner.gaming_edits(), every_file=True)
        moves.append(
            Edit("empty-files", "unrelated-files", f"adding {_ADDED_FILES} empty files", self._adding(empty))
        )
        if self.inner.shapes():
            unrelated = self._adding(lambda _: self._unrelated(60))
            moves.append(Edit("unrelated-file", "unrelated-files", "adding an unrelated file", unrelated))
        return moves

    def edge_inputs(self) -> list[EdgeInput]:
        def folder(data: bytes | None) -> bytes | None:
            return None if data is None else self._folder(data)

        return [EdgeInput("empty", "an empty folder", self._folder())] + [
            EdgeInput(
                edge.probe, edge.what, self._folder(edge.data), folder(edge.same_as), folder(edge.extends)
            )
            for edge in self.inner.edge_inputs()
        ]

    def holding(self, file: bytes) -> bytes:
        return self._folder(file)

    def excerpts(self, data: bytes) -> list[EdgeInput]:
        return []

    def shapes(self) -> list[Shape]:
        def in_one_file(make: Callable[[int], bytes], count: int) -> bytes:
            return self._folder(make(count))

        def many(count: int) -> bytes:
            return self._folder(
                *(self._unrelated(1 + turn % 4)[0] + b"\n" * (turn % 3) for turn in range(count))
            )

        shapes = [shape._replace(make=partial(in_one_file, shape.make)) for shape in self.inner.shapes()]
        return [Shape("many-files", "files", many, 8, 4096), *shapes] if shapes else []

    def combine(self, data: bytes, edits: Sequence[Edit]) -> tuple[bytes, list[Edit]]:
        """Neutral edits go through the files' language together, which is far quicker than one by one."""
        neutral = {edit.name: edit for edit in self.inner.neutral_edits()}
        if not all(edit.name in neutral for edit in edits):
            return super().combine(data, edits)
        applied: set[str] = set()

        def together(file: bytes) -> bytes:
            edited, used = self.inner.combine(file, [neutral[edit.name] for edit in edits])
            applied.update(edit.name for edit in used)
            return edited

        return self._changed(together, True, data) or data, [edit for edit in edits if edit.name in applied]

    def reductions(self, data: bytes) -> Iterator[bytes]:
        tree = folders.decode(data)
        names, own = sorted(tree), self._files(tree)
        half = len(names) // 2
        subsets = [[name] for name in sorted(own, key=lambda name: -len(own[name]))[:2]]
        subsets += [list(own), names[:half], names[half:]]
        subsets += [[other for other in names if other != name] for name in names[:8]]
        for subset in subsets:
            if 0 < len(subset) < len(names):
                yield folders.encode({name: tree[name] for name in subset})
        for name in sorted(own, key=lambda name: -len(own[name])):
            # Identical files shrink together, or what they have in common would be lost at the first cut.
            twins = [other for other in own if own[other] == own[name]]
            if name == twins[0] and self.inner.editable(own[name]):
                for smaller in self.inner.reductions(own[name]):
                    yield folders.encode({**tree, **dict.fromkeys(twins, smaller)})

    def show(self, data: bytes) -> str:
        return "".join(
            f"==> {name} <==\n" + (for_suffix(suffix_of(name)).show(file) if isinstance(file, bytes) else "")
            for name, file in sorted(folders.decode(data).items())
        )
