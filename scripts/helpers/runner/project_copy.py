"""The copy of a project, for a metric and for a goal's commands alike. Nothing leads back to the original."""

from __future__ import annotations

import os
import shlex
import shutil
from typing import Callable, Mapping

from helpers.base.budget import deadline_of
from helpers.base.plan import Row
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import corpus_facts, sample_by_path
from helpers.runner.copies import Copy, FolderCopy, InPlace, slot_of
from helpers.trees.copying import Overlay, changes_in, write_tree
from helpers.trees.git import GIT_PLACES
from helpers.trees.patches import Tree, decode
from helpers.trees.redirection import Redirection
from helpers.trees.walking import is_foreign, remove

# These would lead a command back to the original, or to bytecode of another variant.
_DROPPED = ("PWD", "OLDPWD", "_", "PYTHONPYCACHEPREFIX", *GIT_PLACES)


class ProjectCopy(FolderCopy):
    """A project's copy, which is kept between calls and only restored. `start` is the command's folder in it.

    `overlay` and `date` are as for write_tree.
    """

    def __init__(
        self, run: Run, row: Row, redirection: Redirection, start: str | None, overlay: Overlay, date: int = 0
    ) -> None:
        super().__init__(run, row)
        self._overlay, self._patch_date = overlay, date
        self.is_restored = False
        self._redirection, self._start = redirection, start
        self._source = decode(read_bytes(row.source))
        self._kept = "" if "order" in self._given or self._given.get("disk") else self.home + ".kept"

    def _write(self) -> None:
        if os.path.isdir(self._kept):
            os.rename(self._kept, self.path)
        # The user's own edit gets a copy that is not redirected, so that its patch names the original's
        # paths, like any other patch.
        is_edit = "program" in self._given
        self._tree = self._source if is_edit else self._redirection.moved_tree(self._source, self.path)
        if not (self._given.get("next") and os.path.isdir(self.path)):
            undated = self._tree.patch.keys() - self._source.patch.keys()
            backwards, deadline = self._given.get("order") == "backwards", deadline_of(self._run)
            write_tree(self._tree, self.path, backwards, undated, self._overlay, self._patch_date, deadline)
            self.is_restored = True
            for place, name in self._redirection.outputs.items():
                there = os.path.join(self.path, name)
                is_folder = os.path.isdir(os.path.expandvars(os.path.expanduser(place)))
                os.makedirs(there if is_folder else os.path.dirname(there), exist_ok=True)
        if "mtime" in self._given:
            self._date(self._tree.sizes())
        if self._start and not self.cwd:
            self.cwd = os.path.normpath(os.path.join(self.path, self._start))
            os.makedirs(self.cwd, exist_ok=True)
        # Node looks for packages in every folder above, where a metric does not count them.
        if "node_modules" in self._redirection.installed:
            os.symlink(f"{self._redirection.whole}/node_modules", f"{self.home}/node_modules")

    def __exit__(self, *_: object) -> None:
        if self._kept and os.access(self.path + "/.", os.W_OK) and not os.path.islink(self.path):
            os.rename(self.path, self._kept)
        super().__exit__()

    def adapted(self, command: str, env: Mapping[str, str]) -> tuple[str, Mapping[str, str]]:
        """The command and environment, with their paths and Python's imports pointed at the copy."""
        site = os.path.join(self._run.real_folder, "copies", slot_of(self._row) + ".site")
        if not os.path.isdir(site):
            os.makedirs(site)
            hook = os.path.join(os.path.dirname(__file__), "import_redirect.py")
            shutil.copyfile(hook, os.path.join(site, "sitecustomize.py"))
        place = self.path
        if place != shlex.quote(place):  # a path goes into the command's text as it is
            place = os.path.join(site, "project")
            remove(place)
            os.symlink(self.path, place)
        moved, root = self._redirection.moved_text, self._source.root
        kept = {
            name: value if name in ("HOME", "TMPDIR") else moved(value, self.path, root, is_code=False)
            for name, value in {**self._redirection.variables, **env}.items()
            if name not in _DROPPED
        }
        return moved(command, place, root), {
            **kept,
            "PYTHONPATH": os.pathsep.join(filter(None, (site, kept.get("PYTHONPATH")))),
            "HARNESS_ORIGINAL": self._redirection.original,
            "HARNESS_COPY": self.path,
            "HARNESS_SCRATCH": self._run.real_folder,
        }

    @property
    def tree(self) -> Tree:
        """The row's tree, with the paths in it pointed at the copy."""
        return self._tree

    def left(self, unread: Callable[[str], bool]) -> Tree:
        """The row's tree, with what the call and the tree's build did to it."""
        return self._source.patched(changes_in(self.path, self._tree, unread))

    def modified(self) -> bool:
        """Whether the metric changed source code. Tools may rewrite their own reports and lock files."""
        suffix = next((artifact.suffix for artifact in sample_by_path(self._run).values()), "")
        return any(
            name.lower().endswith(suffix) and not is_foreign(name)
            for name in self._changed()
            if name not in self._overlay
        )


def copy_for(run: Run, row: Row) -> Copy:
    unit = run.settings["corpus_unit"]
    if row.target == "in-place" or unit != "project":
        return (InPlace if row.target == "in-place" else Copy if unit == "file" else FolderCopy)(run, row)
    project = corpus_facts(run)["project"]
    redirection = Redirection(*project["redirection"])
    return ProjectCopy(
        run, row, redirection, project["cwd"], dict.fromkeys(project["named"], redirection.whole)
    )
