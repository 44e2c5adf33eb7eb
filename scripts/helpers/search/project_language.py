"""A project as the one artifact. It is never cut down: built-in files go into it, and its own stay."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from functools import cached_property, partial
from itertools import chain, count
from typing import Callable, Iterator

from helpers.languages.interface import EdgeInput, Edit, Language
from helpers.search.folders import Folder, FolderLanguage
from helpers.search.forwarding import FOLDERS, moved, plainly_moved
from helpers.search.project_edits import PatchEdit, configuration_edits, relocation_edits
from helpers.trees.globs import matcher
from helpers.trees.patches import Patch, Tree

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

    def _in_scope(self, folder: Folder) -> list[str]:
        """The choice of files does not depend on any earlier edit."""
        return self.spread(self.edited_bytes) if folder.scope is None else super()._in_scope(folder)

    def spread(self, room: int) -> list[str]:
        """Files of every size, the smallest first, up to so many bytes. Tests give way to other code."""
        sizes = self.own
        names = [name for name, size in sizes.items() if size <= room] or list(sizes)[:1]
        main = [name for name in names if not _SECONDARY.search(name)] or names
        choices = chain([names], (main[:: step + 1] for step in range(len(main))))
        return next((chosen for chosen in choices if sum(map(sizes.__getitem__, chosen)) <= room), names[:1])

    @cached_property
    def own(self) -> dict[str, int]:
        return {name: size for name, size in self.sources(self._project).items() if size}

    def scoped(self, names: list[str]) -> bytes:
        return Folder(self._project, names).encode()

    def emptied(self, names: list[str]) -> bytes:
        return self._project.edited(dict.fromkeys(names, b"")).encode()

    @cached_property
    def _home(self) -> str:
        """Where most of its own code lies, so that whatever reads that code reads a new file too."""
        folders = Counter(map(posixpath.dirname, self.own))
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
        """Add only one file, since two in a compiled project could not define the same names."""
        file = self.inner.specimen()
        return self.holding(file) if file else None

    def realistic(self, lines: int) -> bytes | None:
        file = self.inner.realistic(lines)
        return self.holding(file) if file else None

    def edge_inputs(self) -> list[EdgeInput]:
        return list(self._held_edges())

    def gaming_edits(self) -> list[Edit]:
        places = [_relocating(folder, not folder) for folder in (*FOLDERS, "")]
        one_file = _relocating("/".join(FOLDERS), True)._replace(parts=tuple(places))
        return [*self._own_edits, one_file, *super().gaming_edits()]

    @cached_property
    def _own_edits(self) -> list[Edit]:
        kinds = (configuration_edits, relocation_edits)
        return [_as_edit(edit) for edits in kinds for edit in edits(self._project, self.own, bool)]

    def reductions(self, data: bytes) -> Iterator[bytes]:
        """Only a built-in file shrinks, so that any other patch applies to the project as it is."""
        folder = Folder.of(data)
        return self._smaller_files(folder, list(folder.tree.patch))


def _relocating(place: str, rename: bool) -> Edit:
    """For a scope of one file of the project's own."""

    def make(move: Callable[[Tree, str], Patch], data: bytes) -> bytes | None:
        tree, scope = Folder.of(data)
        patch = move(tree, scope[0]) if scope and not scope[1:] and not tree.patch else None
        return tree.patched(patch).encode() if patch else None

    what = (
        f"moving one file's code into {place}/"
        if place
        else "moving one file's code to a generated file's name"
    )
    there = partial(make, lambda tree, name: moved(tree, name, place, rename))
    return Edit("relocated-file", "relocation", what, there, placebo=partial(make, plainly_moved))


def _as_edit(edit: PatchEdit) -> Edit:
    placebo = partial(_plainly_moved, edit) if edit.probe == "relocation" else None
    parts = tuple(map(_as_edit, edit.parts))
    return Edit(edit.name, edit.probe, edit.what, partial(_patched, edit), placebo=placebo, parts=parts)


def _plainly_moved(edit: PatchEdit, data: bytes) -> bytes | None:
    tree = Folder.of(data).tree
    patch = {name: file for source in edit.patch for name, file in plainly_moved(tree, source).items()}
    return tree.patched(patch).encode() if patch else None


def _patched(edit: PatchEdit, data: bytes) -> bytes | None:
    folder = Folder.of(data)
    if folder.tree.patch and edit.probe == "relocation":  # it moves the project's files, not a built-in one
        return None
    return folder._replace(tree=folder.tree.patched(edit.patch)).encode()
