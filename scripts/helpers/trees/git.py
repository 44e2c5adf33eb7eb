"""Ask git about a repository. Only plumbing is used, so users' settings do not reshape the answers."""

from __future__ import annotations

import copy
import os
import subprocess
from functools import cached_property
from typing import Container, Iterator, NamedTuple, Sequence, TypeVar

from helpers.base.errors import HarnessError, clipped

# Set inside a git hook, these would point every command at another repository.
GIT_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
# While a copy's index is written: every file counts, no hook runs, and LFS downloads nothing.
_WRITING = (
    *("core.sparseCheckout=false", "index.sparse=false", "core.splitIndex=false", "core.fsmonitor=false"),
    *("core.safecrlf=false", "core.hooksPath=/dev/null", "core.logAllRefUpdates=false"),
    *("submodule.recurse=false", "lfs.url=file:///dev/null", "lfs.skipdownloaderrors=false"),
)
_Own = TypeVar("_Own", bound="Repository")
_BLOBS_AT_ONCE = 200
_CAREFUL_COMMITS = 20  # a clone that lacks files in more commits than this is not searched for the rest


class FileChange(NamedTuple):
    old: str
    new: str  # the same as `old`, unless the file was renamed
    added: bool
    edited: bool  # its content changed, and not just its name or mode


class Commit(NamedTuple):
    id: str
    parents: list[str]
    message: str
    changes: list[FileChange]  # against the first parent


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return clipped(" ".join(os.fsdecode(done.stderr).split()), 400)


class Repository:
    def __init__(self, folder: str, git_dir: str = "", writes: bool = False) -> None:
        """With a `git_dir`, the folder is taken as its work tree. Set `writes` only for a scratch copy."""
        if not os.path.isdir(folder):
            raise HarnessError(f"no such folder: {folder}; name a clone on this machine")
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if name not in GIT_PLACES}
        # A partial clone would otherwise download what it lacks, into the repository.
        self.env.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="none", LC_ALL="C")
        self.env.pop("GIT_LFS_SKIP_SMUDGE", None)
        self._options = [word for setting in _WRITING if writes for word in ("-c", setting)]
        if git_dir:
            self.env.update(GIT_DIR=git_dir, GIT_WORK_TREE=folder)
        else:
            self.text("rev-parse", "--git-dir")  # a folder that is in no repository is refused at once
        self.guessed = 0  # commits in which only exact renames could be found

    @cached_property
    def git_dir(self) -> str:
        return self.text("rev-parse", "--absolute-git-dir")

    @cached_property
    def prefix(self) -> str:
        return self.text("rev-parse", "--show-prefix")

    @cached_property
    def shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    def with_index(self: _Own, path: str) -> _Own:
        other = copy.copy(self)
        other.env = {**self.env, "GIT_INDEX_FILE": path}
        return other

    def _run(
        self, arguments: Sequence[str], lines: Sequence[str] = (), end: str = "\n"
    ) -> subprocess.CompletedProcess[bytes]:
        feed = os.fsencode("".join(line + end for line in lines))
        command = ["git", "-C", self.folder, *self._options, *arguments]
        try:
            return subprocess.run(command, input=feed, capture_output=True, env=self.env)
        except FileNotFoundError:
            raise HarnessError("git is not on PATH; install it") from None

    def _checked(self, done: subprocess.CompletedProcess[bytes], codes: Container[int] = (0,)) -> bytes:
        if done.returncode not in codes:
            raise HarnessError(
                f"git cannot read {self.folder}: {complaint(done)}; name a full clone, bare or not"
            )
        return done.stdout

    def _output(self, arguments: Sequence[str], lines: Sequence[str] = ()) -> bytes:
        return self._checked(self._run(arguments, lines))

    def text(self, *arguments: str) -> str:
        return os.fsdecode(self._output(arguments)).rstrip("\n")

    def names(
        self, verb: str, *arguments: str, fed: Sequence[str] = (), codes: Container[int] = (0,)
    ) -> list[str]:
        """The fields that a git command prints under -z. `fed` are the names that it gets on stdin."""
        output = self._checked(self._run([verb, "-z", *arguments], fed, "\0"), codes)
        return os.fsdecode(output).split("\0")[:-1]

    def trouble(self, verb: str, *arguments: str, fed: Sequence[str] = ()) -> str:
        """Run a git command, and return what went wrong, or "".

        Its stderr is read too, because git exits 0 after some filters have failed.
        """
        done = self._run([verb, *["-z"] * bool(fed), *arguments], fed, "\0")
        return complaint(done) or "it failed" if done.returncode or b"error: " in done.stderr else ""

    def merge_base(self, one: str, other: str) -> str:
        """Empty if the two have no commit in common."""
        return self._run(["merge-base", one, other]).stdout.decode().strip()

    def commit_named(self, revision: str) -> str | None:
        if revision.startswith(("-", "^")):
            return None
        done = self._run(["rev-parse", "--verify", "--quiet", revision + "^{commit}"])
        return None if done.returncode else done.stdout.decode().strip()

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self._run(["merge-base", "--is-ancestor", older, newer]).returncode == 0

    def main_line(self, tip: str) -> list[tuple[int, str]]:
        """The time and id of each commit that the branch has been at (its first parents), newest first."""
        lines = self.text("rev-list", "--first-parent", "--timestamp", tip, "--").split("\n")
        return [(int(time), commit) for time, commit in map(str.split, lines)]

    def files(self, commit: str) -> dict[str, str]:
        """The blob of each regular file. Links and submodules are left out."""
        entries = (
            entry.partition("\t") for entry in self.text("ls-tree", "-rz", "--full-tree", commit).split("\0")
        )
        return {path: facts.split()[2] for facts, _, path in entries if facts.startswith("100")}

    def lacking(self, commit: str) -> set[str]:
        """The blobs of a commit that a partial clone never downloaded."""
        lines = self.text("rev-list", "--objects", "--missing=print", commit + "^{tree}", "--").split("\n")
        return {line[1:] for line in lines if line.startswith("?")}

    def contents(self, blobs: Sequence[str]) -> Iterator[bytes | None]:
        """Each blob in turn, or None where the clone lacks it."""
        for start in range(0, len(blobs), _BLOBS_AT_ONCE):
            output, at = self._output(["cat-file", "--batch"], blobs[start : start + _BLOBS_AT_ONCE]), 0
            while at < len(output):
                body = output.index(b"\n", at) + 1
                size = output[at:body].split()[-1]
                at = body + int(size) + 1 if size.isdigit() else body
                yield output[body : at - 1] if size.isdigit() else None

    def commits(self, after: str, until: str) -> list[Commit]:
        """The commits that `until` has and `after` lacks, parents before children."""
        options = ("--topo-order", "--reverse", "--encoding=UTF-8", "--format=%x00%H %P%x00%B%x00")
        fields = self._output(["rev-list", *options, until, "^" + after, "--"]).split(b"\0")
        commits = {}
        for ids, message in zip(fields[1::3], fields[2::3]):
            commit, *parents = ids.decode().split()
            commits[commit] = Commit(commit, parents, message.decode("utf-8", "replace"), [])
        pairs = [" ".join([commit.id, *commit.parents[:1]]) for commit in commits.values()]
        diff = self._diffs(pairs)
        tokens = iter(os.fsdecode(diff).split("\0")[:-1])
        for token in tokens:
            if not token.startswith(":"):
                changes = commits[token].changes
                continue
            _, _, old_blob, new_blob, status = token.split()
            old = next(tokens)
            new = next(tokens) if status[0] == "R" else old
            changes.append(FileChange(old, new, status == "A", old_blob != new_blob))
        return list(commits.values())

    def _diffs(self, pairs: list[str]) -> bytes:
        """The diff of each commit.

        Git needs files' content to find renames, so a commit whose files the clone lacks gets only exact
        renames.
        """
        command = ["diff-tree", "--stdin", "-r", "-z", "--root", "-l5000"]
        done = self._run([*command, "-M"], pairs)
        if not done.returncode:
            return done.stdout
        if len(pairs) > 1 and self.guessed < _CAREFUL_COMMITS:
            return self._diffs(pairs[: len(pairs) // 2]) + self._diffs(pairs[len(pairs) // 2 :])
        self.guessed += len(pairs)
        return self._output([*command, "-M100%"], pairs)
