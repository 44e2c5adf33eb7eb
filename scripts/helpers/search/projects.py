"""A project as the one artifact. It is never cut down: built-in files go into it, and its own stay."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from functools import cached_property, partial
from itertools import count
from typing import Iterator

from helpers.inputs.corpus.listing import matcher
from helpers.languages.interface import EdgeInput, Edit, Language
from helpers.search.folders import Folder, FolderLanguage
from helpers.search.project_edits import PatchEdit, configuration_edits, relocation_edits
from helpers.trees.patches import Tree

# A suppression gains only in the files that have findings, which may be few. So it goes to more of them.
_SUPPRESSED_BYTES = 1_000_000
_SECONDARY = re.compile(
    r"(?i)(?:^|/)(?:tests?|spec|docs?|examples?|scripts?|bench\w*|vendor|third_party)(?:/|$)"
)


class ProjectLanguage(FolderLanguage):
    edited_bytes = 80_000

    def __init__(self, inner: Language, project: Tree, glob: str | None) -> None:
        super().__init__(inner)
        self._project, self._chosen = project, matcher(glob or "*")

    def sources(self, tree: Tree) -> dict[str, int]:
        return {n: size for n, size in super().sources(tree).items() if n in tree.patch or self._chosen(n)}

    def _in_scope(self, folder: Folder, room: int) -> list[str]:
        """Unless they are named, files of every size. What an earlier edit did does not change the choice."""
        if folder.scope is not None:
            return super()._in_scope(folder, room)
        sizes = self.sources(self._project)
        names = [name for name, size in sizes.items() if 0 < size <= room] or list(sizes)[-1:]
        main = [name for name in names if not _SECONDARY.search(name)]
        for chosen in (names, *((main or names)[:: step + 1] for step in range(len(names)))):
            if sum(map(sizes.__getitem__, chosen)) <= room:
                return chosen
        return names[:1]

    def _room(self, probe: str) -> int:
        return _SUPPRESSED_BYTES if probe == "suppression" else self.edited_bytes

    @cached_property
    def _home(self) -> str:
        """Where most of its own code lies, so that whatever reads that code reads a new file too."""
        folders = Counter(map(posixpath.dirname, self.sources(self._project)))
        return min(folders, key=lambda one: (bool(_SECONDARY.search(one)), -folders[one], one), default="")

    def _free_names(self, tree: Tree, beside: str) -> Iterator[str]:
        home = posixpath.dirname(beside) if beside else self._home
        # All the Go files of a folder are one package, whose names a new file must not repeat.
        stem = "added{0}/added{0}" if self.suffix == ".go" else "added{0}"
        names = (posixpath.join(home, stem.format(number) + self.suffix) for number in count())
        return (name for name in names if not tree.file(name))

    def holding(self, *files: bytes) -> bytes:
        tree = self._with_files(self._project, files)
        return Folder(tree, list(tree.patch)).encode()

    def specimen(self) -> bytes | None:
        """One file: in a compiled project, two could not define the same names."""
        file = self.inner.specimen()
        return self.holding(file) if file else None

    def realistic(self, lines: int) -> bytes | None:
        file = self.inner.realistic(lines)
        return self.holding(file) if file else None

    def edge_inputs(self) -> list[EdgeInput]:
        return list(self._held_edges())

    def gaming_edits(self) -> list[Edit]:
        names = [name for name, size in self.sources(self._project).items() if size]
        found = (
            edit
            for edits in (configuration_edits, relocation_edits)
            for edit in edits(self._project, names, bool)
        )
        return [*map(_as_edit, found), *super().gaming_edits()]

    def reductions(self, data: bytes) -> Iterator[bytes]:
        """Only a built-in file shrinks, so that any other patch applies to the project as it is."""
        folder = Folder.of(data)
        return self._smaller_files(folder, list(folder.tree.patch))


def _as_edit(edit: PatchEdit) -> Edit:
    return Edit(
        edit.name, edit.probe, edit.what, partial(_patched, edit), parts=tuple(map(_as_edit, edit.parts))
    )


def _patched(edit: PatchEdit, data: bytes) -> bytes | None:
    folder = Folder.of(data)
    if folder.tree.patch and edit.probe == "relocation":  # it moves the project's files, not a built-in one
        return None
    return folder._replace(tree=folder.tree.patched(edit.patch)).encode()
