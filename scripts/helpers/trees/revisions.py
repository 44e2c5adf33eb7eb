"""A revision's files as git would check them out, with its filters and submodules.

Filters and indexes write to their repository, so all of this happens in a snapshot's own.
"""

from __future__ import annotations

import os
import tempfile
from typing import Iterator, Mapping, NamedTuple

from helpers.base.errors import HarnessError
from helpers.trees.git import Repository
from helpers.trees.patches import Patch, read_file

LINK, EXECUTABLE, SUBMODULE = "120000", "100755", "160000"
_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}


class Stored(NamedTuple):
    mode: str
    blob: str  # or a submodule's commit
    home: str  # its repository: "" or the path of a submodule with a slash after it
    revision: str  # of that repository


class Revision(NamedTuple):
    files: dict[str, Stored]  # from the top. A submodule that was never cloned is one entry
    commits: dict[str, str]  # of each repository, by its `home`


class Checkout:
    def __init__(self, snapshot: str) -> None:
        self.snapshot, self.scratch = snapshot, snapshot + ".checkouts"
        os.makedirs(self.scratch, exist_ok=True)
        self.repositories = {"": Repository(snapshot, os.path.join(snapshot, ".git"), writes=True)}

    def revision(self, commit: str | None, home: str = "") -> Revision:
        """The files of a commit. With no commit, those that are staged, in each checked-out submodule too."""
        repository = self.repositories[home]
        tree = commit or repository.text("write-tree", "--missing-ok")
        found = Revision({}, {home: tree})
        for line in repository.names("ls-tree", "-r", tree):
            facts, _, name = line.partition("\t")
            mode, _, blob = facts.split()
            inner = self._submodule(home, name, tree) if mode == SUBMODULE else None
            if not inner:
                found.files[home + name] = Stored(mode, blob, home, tree)
                continue
            is_staged = not commit and self.is_checked_out(f"{home}{name}/")
            if not is_staged and not inner.commit_named(blob):
                raise HarnessError(
                    f"the submodule {home}{name} lacks its commit {blob[:7]}; run `git fetch` in it"
                )
            files, commits = self.revision(None if is_staged else blob, f"{home}{name}/")
            found.files.update(files)
            found.commits.update(commits)
        return found

    def is_checked_out(self, home: str) -> bool:
        return os.path.exists(os.path.join(self.snapshot, home, ".git"))

    def _submodule(self, home: str, path: str, tree: str) -> Repository | None:
        """A submodule's repository.

        If it was removed or is not checked out, git still keeps it in `modules/`.
        """
        inner, outer = f"{home}{path}/", self.repositories[home]
        if inner not in self.repositories and self.is_checked_out(inner):
            folder = os.path.join(self.snapshot, inner)
            self.repositories[inner] = Repository(folder, os.path.join(folder, ".git"), writes=True)
        elif inner not in self.repositories:
            settings = outer.names("config", "--blob", f"{tree}:.gitmodules", "--list", codes=range(256))
            for key in (one.partition("\n")[0] for one in settings if one.endswith(f".path\n{path}")):
                kept = os.path.join(outer.git_dir, "modules", key[len("submodule.") : -len(".path")])
                if os.path.isdir(kept):
                    self.repositories[inner] = Repository(self.scratch, kept, writes=True)
        return self.repositories.get(inner)

    def _indexes(self, files: Mapping[str, Stored]) -> Iterator[tuple[Repository, str, list[str]]]:
        """For each revision among the files: an index that holds it, its home, and their names there."""
        groups: dict[tuple[str, str], list[str]] = {}
        for name, stored in files.items():
            groups.setdefault((stored.home, stored.revision), []).append(name[len(stored.home) :])
        for (home, revision), names in groups.items():
            repository = self.repositories[home].with_index(tempfile.mkdtemp(dir=self.scratch) + "/index")
            repository.text("read-tree", revision)
            yield repository, home, names

    def written(self, files: Mapping[str, Stored], required: bool = True) -> str:
        """A new folder that holds these files. Unless they are `required`, it may lack some."""
        for name in (name for name, stored in files.items() if stored.mode == SUBMODULE):
            raise HarnessError(
                f"the submodule {name} differs between the sides, and is not cloned; run `git submodule "
                "update --init --recursive`"
            )
        folder = tempfile.mkdtemp(dir=self.scratch)
        for repository, home, names in self._indexes(files):
            trouble = repository.trouble("checkout-index", f"--prefix={folder}/{home}", "--stdin", fed=names)
            if trouble and required:
                raise HarnessError(
                    f"git cannot check out a side: {trouble}; fetch what this clone lacks (for LFS, with "
                    "`git lfs fetch --all`), or mend the filter"
                )
        return folder

    def filtered(self, files: Mapping[str, Stored]) -> Iterator[str]:
        """The files that a git filter, such as LFS, applies to."""
        for repository, home, names in self._indexes(files):
            fields = repository.names("check-attr", "--cached", "--stdin", "filter", fed=names)
            yield from (home + n for n, value in zip(fields[::3], fields[2::3]) if value[:2] != "un")

    def as_committed(self, files: Mapping[str, Stored]) -> str:
        """A new folder that holds the snapshot's versions of these, added to git and checked out again."""
        folder = tempfile.mkdtemp(dir=self.scratch)
        for repository, home, names in self._indexes(files):
            if not repository.trouble("update-index", "--add", "--replace", "--stdin", fed=names):
                repository.trouble("checkout-index", f"--prefix={folder}/{home}", "--stdin", fed=names)
        return folder

    def between(self, before: Revision, after: Revision) -> Patch:
        changed = differing(after, before)
        folder = self.written(changed)
        gone = dict.fromkeys(sorted(before.files.keys() - after.files.keys()))
        return {**gone, **{name: read_file(os.path.join(folder, name)) for name in changed}}


def differing(ours: Revision, theirs: Revision) -> dict[str, Stored]:
    return {name: one for name, one in ours.files.items() if one[:2] != theirs.files.get(name, ())[:2]}


def refuse_unfinished(repository: Repository) -> None:
    under_way = [
        verb for name, verb in _UNDER_WAY.items() if os.path.exists(os.path.join(repository.git_dir, name))
    ]
    if under_way or repository.names("ls-files", "--unmerged"):
        verb = (under_way or ["merge"])[0]
        raise HarnessError(
            f"a {verb} is in progress in {repository.folder}; finish it, or run `git {verb} --abort`"
        )


def made_at(repository: Repository, commit: str) -> float:
    """When a commit was made. Git records whole seconds, so the fraction comes from its object file."""
    recorded = int(repository.text("rev-list", "--timestamp", "-1", commit, "--").split()[0])
    held = repository.text("rev-parse", "--git-path", f"objects/{commit[:2]}/{commit[2:]}")
    path = os.path.join(repository.folder, held)
    return min(os.path.getmtime(path), recorded + 1) if os.path.exists(path) else recorded
