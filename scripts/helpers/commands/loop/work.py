"""The working tree as git objects: to tell if it has changed, to commit it, or to put it away."""

from __future__ import annotations

import os
import shutil
import tempfile
from typing import Callable, Collection, Iterable

from helpers.base.errors import HarnessError, clipped
from helpers.commands.loop.writable import WritableRepository
from helpers.inputs.project.records import is_litter
from helpers.trees.copying import write_patch
from helpers.trees.git import Repository
from helpers.trees.ignoring import rules_for
from helpers.trees.patches import read_file
from helpers.trees.revisions import SUBMODULE, refuse_unfinished

REFS = "refs/metric-harness/reverted/"


class Work:
    """The working tree, to compare with the commit `base`. Caches and logs count only if `base` has them.

    They are read into an index of our own, in which no mark such as assume-unchanged hides an edit.
    """

    def __init__(
        self, git: WritableRepository, base: str, scratch: str, is_record: Callable[[str], bool]
    ) -> None:
        refuse_unfinished(git)
        self._git, self._base, self._scratch = git, base, tempfile.mkdtemp(dir=scratch)
        self.head = git.text("rev-parse", "HEAD")
        self._own = git.with_index(os.path.join(self._scratch, "index"))
        index = os.path.join(git.git_dir, "index")
        if os.path.exists(index):
            shutil.copyfile(index, os.path.join(self._scratch, "index"))
        self.staged = self._own.text("write-tree", "--missing-ok")
        old = set(git.names("ls-tree", "-r", "--name-only", base))
        marks = {line[2:]: line[0] for line in git.names("ls-files", "-t")}
        sparse = {name for name in marks if marks[name] == "S" and not os.path.lexists(self._path(name))}
        others = git.names("ls-files", "--others")
        untracked = [name.rstrip("/") for name in others]
        new = {name for name in (*marks, *untracked) if name not in old and not is_litter(name)}
        self._new = {name for name in new if not is_record(name)}
        self.ignored = self._ignored_at_base(old, [name for name in others if name.endswith("/")])
        self._new -= self.ignored - marks.keys()
        self._own.text("read-tree", self.staged)
        present = set(filter(self._is_there, old | self._new))
        # A submodule that was never cloned is an empty folder.
        absent = sparse.union(filter(self._is_empty_folder, self._submodules()))
        self._update(["--force-remove"], marks.keys() - present - absent)
        self._update(["--add", "--replace"], present)
        self.tree = self._own.text("write-tree", "--missing-ok")

    def _path(self, name: str) -> str:
        return os.path.join(self._git.folder, name)

    def _is_there(self, name: str) -> bool:
        """Whether the name exists as a file, a link or a repository, with no link among its folders."""
        path = self._path(name)
        is_entry = os.path.isfile(path) or os.path.islink(path) or os.path.exists(f"{path}/.git")
        return is_entry and os.path.realpath(os.path.dirname(path)) == os.path.dirname(path)

    def _is_empty_folder(self, name: str) -> bool:
        return os.path.isdir(self._path(name)) and not os.listdir(self._path(name))

    def _submodules(self) -> list[str]:
        lines = self._own.names("ls-files", "--stage")
        return [line.partition("\t")[2] for line in lines if line.startswith(SUBMODULE)]

    def _ignored_at_base(self, old: Collection[str], clones: Iterable[str]) -> set[str]:
        """The new files that are ignored by the base's rules, or by a tool's folder that ignores itself."""
        rules = os.path.join(self._scratch, "rules")
        os.mkdir(rules)
        self._own.text("read-tree", self._base)
        self._own.names("checkout-index", f"--prefix={rules}/", "--stdin", fed=_rule_files(old))
        for name in clones:  # a rule that ends in a slash holds only for what git sees to be a folder
            os.makedirs(os.path.join(rules, name), exist_ok=True)
        own = rules_for(self._git, _rule_files(self._new))
        write_patch({name: read_file(self._path(name)) for name in own}, rules)
        return set(rules_for(Repository(rules, self._git.git_dir), self._new))

    def _update(self, flags: Iterable[str], names: Iterable[str]) -> None:
        self._own.names("update-index", *flags, "--stdin", fed=sorted(names))

    def changed(self) -> list[str]:
        return self._git.names("diff-tree", "-r", "--name-only", self._base, self.tree)

    def refuse_other_repositories(self) -> None:
        """Refuse a change inside a submodule or a nested clone, whose files no commit here could hold."""
        fields = self._git.names("diff-tree", "-r", self._base, self.tree)
        moved = [name for facts, name in zip(fields[::2], fields[1::2]) if SUBMODULE in facts[1:].split()[:2]]
        for name in filter(self._is_there, self._submodules()):
            status = Repository(self._path(name)).text(
                "--no-optional-locks", "status", "--porcelain", "-uall"
            )
            moved += [name for line in status.splitlines() if not is_litter(line[3:])][:1]
        if moved:
            raise HarnessError(
                f"{clipped(', '.join(moved), 200)} is a repository of its own and has changed, which the "
                "loop can neither commit nor put away; undo that, or judge it with check-change.sh"
            )

    def commit(self, message: str) -> str:
        """Commit the work on top of any commits made by hand, without the files that its own rules ignore."""
        tracked = self._git.names("ls-files")
        self._update(["--force-remove"], rules_for(self._git, self._new.difference(tracked)))
        tree = self._own.text("write-tree", "--missing-ok")
        is_committed = tree == self._tree_of(self.head)
        return self.head if is_committed else self._git.commit(tree, [self.head], message)

    def put_away(self, message: str, ignored: Collection[str]) -> tuple[str, str, bool]:
        """Save the work under a ref. Returns the commit, the ref, and whether it has other parents.

        Those hold the commits that were made by hand, and what was staged and then edited again.
        """
        whole = self._own.with_index(os.path.join(self._scratch, "whole"))
        whole.text("read-tree", self.tree)
        whole.names("update-index", "--add", "--remove", "--stdin", fed=sorted(ignored))
        parents = [self._base, self.head]
        if self.staged not in (self.tree, self._tree_of(self.head)):
            parents.append(self._git.commit(self.staged, [self.head], "What was staged"))
        commit = self._git.commit(whole.text("write-tree", "--missing-ok"), parents, message)
        self._git.text("update-ref", REFS + commit[:12], commit)
        return commit, REFS + commit[:12], len(set(parents)) > 1

    def restore(self, dry_run: bool = False) -> None:
        """Put the base's files back. Git refuses if one has changed since it was read. Ignored files stay."""
        self._update(["--force-remove"], self.ignored)
        tree = self._own.text("write-tree", "--missing-ok")
        self._own.text("read-tree", "-m", "-u", *["--dry-run"] * dry_run, tree, self._base)

    def _tree_of(self, commit: str) -> str:
        return self._git.text("rev-parse", commit + "^{tree}")


def _rule_files(names: Iterable[str]) -> list[str]:
    return [name for name in names if os.path.basename(name) == ".gitignore"]
