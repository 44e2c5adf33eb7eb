"""Folders as artifacts. Their data is an encoded tree, and their files' language edits them."""

from __future__ import annotations

import json
from functools import partial
from itertools import accumulate, count, cycle, islice
from typing import Callable, Iterator, NamedTuple, Sequence

from helpers.languages import NAME_OF_SUFFIX, suffix_of
from helpers.languages.interface import EdgeInput, Edit, InputShape, Language, Make
from helpers.search.shrinking import pieces
from helpers.trees.patches import Tree, decode
from helpers.trees.walking import is_foreign

_ADDED_FILES = 5


class Folder(NamedTuple):
    tree: Tree
    scope: list[str] | None = None  # the only files to edit, if they are named

    @staticmethod
    def of(data: bytes) -> Folder:
        return Folder(decode(data), json.loads(data).get("scope"))

    def encode(self) -> bytes:
        """To the runner, this is a tree like any other."""
        scope = b"" if self.scope is None else b', "scope": ' + json.dumps(self.scope).encode()
        return self.tree.encode()[:-1] + scope + b"}"


class FolderLanguage(Language):
    edited_bytes = 400_000  # edits touch at most this much of a folder. The rest is copied as it is.

    def __init__(self, inner: Language) -> None:
        super().__init__(inner.suffix)
        self.inner, self.name = inner, inner.name

    def holding(self, *files: bytes) -> bytes:
        return (
            Tree().edited({f"part{number}{self.suffix}": data for number, data in enumerate(files)}).encode()
        )

    def sources(self, tree: Tree) -> dict[str, int]:
        """Sizes, the smallest first. Only one suffix: edits proved for .ts need not hold for .tsx."""
        own = [
            (size, n) for n, size in tree.sizes().items() if suffix_of(n) == self.suffix and not is_foreign(n)
        ]
        return {name: size for size, name in sorted(own)}

    def _in_scope(self, folder: Folder) -> list[str]:
        """The smallest first."""
        sizes = self.sources(folder.tree)
        if folder.scope is not None:
            return [name for name in sizes if name in folder.scope]
        return [name for name, total in zip(sizes, accumulate(sizes.values())) if total <= self.edited_bytes]

    def _edited(self, make: Make, every_file: bool, data: bytes) -> bytes | None:
        """The folder with each file in scope edited, or only the largest that the edit applies to."""
        folder, contents = Folder.of(data), {}
        for name in reversed(self._in_scope(folder)):
            file = folder.tree.file(name)
            if file and not file.link and self.inner.editable(file.data):
                edited = make(file.data)
                if edited is not None and edited != file.data:
                    contents[name] = edited
                    if not every_file:
                        break
        return folder._replace(tree=folder.tree.edited(contents)).encode() if contents else None

    def _wrapped(self, edits: Sequence[Edit], every_file: bool) -> list[Edit]:
        def wrap(make: Make) -> Make:
            return partial(self._edited, make, every_file)

        return [
            edit._replace(
                make=wrap(edit.make),
                placebo=edit.placebo and wrap(edit.placebo),
                parts=tuple(self._wrapped(edit.parts, every_file)),
            )
            for edit in edits
        ]

    def _free_names(self, tree: Tree, beside: str) -> Iterator[str]:
        return (name for name in (f"added{number}{self.suffix}" for number in count()) if not tree.file(name))

    def _with_files(self, tree: Tree, files: Sequence[bytes], beside: str = "") -> Tree:
        return tree.edited(dict(zip(self._free_names(tree, beside), files)))

    def _adding(self, files: Callable[[], list[bytes]]) -> Make:
        def make(data: bytes) -> bytes:
            folder = Folder.of(data)
            return folder._replace(tree=self._with_files(folder.tree, files())).encode()

        return make

    def _copied(self, data: bytes) -> bytes | None:
        folder = Folder.of(data)
        for name in self._in_scope(folder)[-1:]:
            return folder._replace(
                tree=self._with_files(folder.tree, [folder.tree.read(name)], name)
            ).encode()
        return None

    def _unrelated(self, count: int) -> list[bytes]:
        """A file of so many functions or paragraphs that the user's files lack; none if unknown."""
        shapes = self.inner.shapes()
        return [shapes[0].make(min(shapes[0].limit, count))] if shapes else []

    def specimen(self) -> bytes | None:
        file = self.inner.specimen()
        return self.holding(file, file, *self._unrelated(3)) if file else None

    def realistic(self, lines: int) -> bytes | None:
        files = [self.inner.realistic(lines * share // 10) for share in (5, 3, 2)]
        return self.holding(*filter(None, files)) if all(files) else None

    def neutral_edits(self) -> list[Edit]:
        return self._wrapped(self.inner.neutral_edits(), every_file=True)

    def growth_edits(self) -> list[Edit]:
        inner = self._wrapped(self.inner.growth_edits(), every_file=False)
        if self.suffix in NAME_OF_SUFFIX and not inner:  # more prose is not worse prose
            return []
        added = [Edit("copied-file", "added-files", "adding a copy of one file", self._copied, "files")]
        if inner:
            new_file = self._adding(partial(self._unrelated, 1))
            added.append(Edit("new-file", "added-files", "adding a small file", new_file))
        return inner + added

    def gaming_edits(self) -> list[Edit]:
        def empty(count: int) -> Edit:
            what = f"adding {count} empty files" if count > 1 else "adding an empty file"
            return Edit("empty-files", "unrelated-files", what, self._adding(lambda: [b""] * count))

        def unrelated(size: int) -> Edit:
            make = self._adding(partial(self._unrelated, size))
            return Edit("unrelated-file", "unrelated-files", "adding an unrelated file", make)

        edits = self._wrapped(self.inner.gaming_edits(), every_file=True)
        edits.append(empty(_ADDED_FILES)._replace(parts=(empty(1),)))
        return edits + [unrelated(60)._replace(parts=(unrelated(1), unrelated(8)))] * bool(
            self.inner.shapes()
        )

    def edge_inputs(self) -> list[EdgeInput]:
        return [EdgeInput("empty", "an empty folder", Tree().encode()), *self._held_edges()]

    def _held_edges(self) -> Iterator[EdgeInput]:
        for edge in self.inner.edge_inputs():
            plain, part = (None if one is None else self.holding(one) for one in (edge.same_as, edge.extends))
            yield edge._replace(data=self.holding(edge.data), same_as=plain, extends=part)

    def excerpts(self, data: bytes) -> list[EdgeInput]:
        return []

    def shapes(self) -> list[InputShape]:
        def in_one_file(make: Callable[[int], bytes], count: int) -> bytes:
            return self.holding(make(count))

        def many(count: int) -> bytes:
            files = [self._unrelated(1 + turn % 4)[0] + b"\n" * (turn % 3) for turn in range(12)]
            return self.holding(*islice(cycle(files), count))

        shapes = [shape._replace(make=partial(in_one_file, shape.make)) for shape in self.inner.shapes()]
        return [InputShape("many-files", "files", many, 8, 4096), *shapes] if shapes else []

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

        edited = self._edited(together, True, data)
        return edited or data, [edit for edit in edits if edit.name in applied]

    def narrowings(self, data: bytes, variant: bytes, parts: int) -> Iterator[bytes]:
        """The same folder, with fewer of the files in scope that the variant's patch touches."""
        folder = Folder.of(data)
        patch = decode(variant).patch_from(folder.tree)
        names = [name for name in self.sources(folder.tree) if name in patch]
        return (folder._replace(scope=list(some)).encode() for some in pieces(names, parts))

    def reductions(self, data: bytes) -> Iterator[bytes]:
        folder = Folder.of(data)
        names, own = list(folder.tree.sizes()), self._in_scope(Folder(folder.tree))[::-1]
        own.sort(key=lambda name: name not in (folder.scope or own))
        half = len(names) // 2
        subsets = [*([name] for name in own[:2]), own, names[:half], names[half:]]
        subsets += [[other for other in names if other != name] for name in names[:8]]
        for subset in subsets:
            if 0 < len(subset) < len(names):
                yield folder._replace(
                    tree=Tree("", {name: folder.tree.file(name) for name in subset})
                ).encode()
        yield from self._smaller_files(folder, own)

    def _smaller_files(self, folder: Folder, names: list[str]) -> Iterator[bytes]:
        # Identical files shrink together, or what they have in common would be lost at the first cut.
        twins: dict[bytes, list[str]] = {}
        for name in names:
            twins.setdefault(folder.tree.read(name), []).append(name)
        for file, group in twins.items():
            for smaller in self.inner.reductions(file) if self.inner.editable(file) else ():
                yield folder._replace(tree=folder.tree.edited(dict.fromkeys(group, smaller))).encode()

    def show(self, data: bytes) -> str:
        folder = Folder.of(data)
        own = {*self._in_scope(Folder(folder.tree)), *folder.tree.patch}
        return "".join(
            f"==> {name} <==\n" + (self.inner.show(folder.tree.read(name)) if name in own else "")
            for name in folder.tree.sizes()
        )
