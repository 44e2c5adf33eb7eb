"""Git commands that write to the user's repository."""

from __future__ import annotations

import os
import re
import subprocess
from typing import Container, Sequence

from helpers.base.errors import HarnessError
from helpers.trees.git import Repository, complaint

# No hook runs, as one could change or refuse what was judged. Our own index lists every file.
_OPTIONS = (
    *("core.hooksPath=/dev/null", "core.fsmonitor=false", "core.safecrlf=false", "core.ignoreStat=false"),
    "submodule.recurse=false",
)
_OWN_INDEX = ("core.sparseCheckout=false", "index.sparse=false", "core.splitIndex=false")
_NOBODY = ("user.name=loop.sh", "user.email=loop@localhost")


class WritableRepository(Repository):
    held: tuple[int, ...] = ()  # descriptors that git keeps open while it runs

    def _run(
        self, arguments: Sequence[str], lines: Sequence[str] = (), end: str = "\n"
    ) -> subprocess.CompletedProcess[bytes]:
        """Run git in its own session, so that killing a step cannot leave git's lock files behind."""
        settings = (*_OPTIONS, *(_OWN_INDEX if "GIT_INDEX_FILE" in self.env else ()))
        return subprocess.run(
            ["git", "-C", self.folder, *_flags(settings), *arguments],
            input=os.fsencode("".join(line + end for line in lines)),
            capture_output=True,
            env=self.env,
            start_new_session=True,
            pass_fds=self.held,
        )

    def _checked(self, done: subprocess.CompletedProcess[bytes], codes: Container[int] = (0,)) -> bytes:
        if done.returncode not in codes:
            raise HarnessError(f"git refused: {complaint(done)} (mend that, and run this again)")
        return done.stdout

    @property
    def branch(self) -> str:
        """Empty if HEAD is detached."""
        return os.fsdecode(self._run(["symbolic-ref", "--quiet", "--short", "HEAD"]).stdout).strip()

    def commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        is_known = not self._run(["var", "GIT_COMMITTER_IDENT"]).returncode
        after = [word for parent in dict.fromkeys(parents) for word in ("-p", parent)]
        command = [*_flags(() if is_known else _NOBODY), "commit-tree", *after, tree]
        return self._output(command, [message]).decode().strip()

    def exclude(self, names: Sequence[str]) -> None:
        """Keep these files out of every commit, through .git/info/exclude, which is not committed either."""
        path = os.path.join(self.folder, self.text("rev-parse", "--git-path", "info/exclude"))
        os.makedirs(os.path.dirname(path), exist_ok=True)
        rules = [os.fsencode("/" + re.sub(r"([][*?\\ ])", r"\\\1", name)) for name in names]
        with open(path, "a+b") as file:
            file.seek(0)
            known = file.read().splitlines()
            file.writelines(b"\n" + rule + b"\n" for rule in rules if rule not in known)


def _flags(settings: Sequence[str]) -> list[str]:
    return [word for setting in settings for word in ("-c", setting)]
