"""Put files into a user's folder and list them there, so that later only those are replaced or removed."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from typing import Iterable, Mapping

from helpers.base.errors import HarnessError
from helpers.base.textfiles import read_bytes
from helpers.trees.patches import File

LIST_NAME = ".harness-files.json"


def write_whole(folder: str, files: Mapping[str, File]) -> None:
    """Draft every file beside its place, then rename them, so that a full disk leaves the old ones.

    A name that ends in `/` is an empty folder.
    """
    drafts: dict[str, str] = {}
    try:
        for name, file in files.items():
            path = os.path.join(folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if not name.endswith("/"):
                draft = os.path.join(os.path.dirname(path), f".draft-{os.urandom(8).hex()}")
                drafts[draft] = path
                mode = 0o777 if file.executable else 0o666
                with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as out:
                    out.write(file.held().data)
        for draft, path in drafts.items():
            os.replace(draft, path)
    finally:
        for draft in drafts:
            with contextlib.suppress(OSError):
                os.unlink(draft)


class OwnedFiles:
    """The files that `owner` put into `folder`. A list that another owner left counts as empty."""

    def __init__(self, folder: str, owner: str) -> None:
        self.folder, self.owner = os.path.realpath(folder), owner
        try:
            saved = json.loads(read_bytes(self._path(LIST_NAME)))
            listed = saved["files"].items() if saved["owner"] == owner else []
            self.digests: dict[str, str] = {name: digest for name, digest in listed if self._inside(name)}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            self.digests = {}

    def obstacle(self, names: Iterable[str]) -> str | None:
        """The first path of the user's that writing these names would overwrite, or write through."""
        for name in names:
            path = self._path(name)
            taken = os.path.lexists(path) and name not in self.digests and not name.endswith("/")
            if taken or not self._inside(name):
                return path
        return None

    def edited(self) -> list[str]:
        present = (name for name in self.digests if os.path.isfile(self._path(name)))
        return [name for name in present if _digest(read_bytes(self._path(name))) != self.digests[name]]

    def replace(self, files: Mapping[str, File], spare: Iterable[str] = ()) -> None:
        """Write these files, and remove the owner's other ones.

        The `spare` ones stay, and become the user's.
        """
        for name in spare:
            self.digests.pop(name, None)
        obstacle = self.obstacle(files)
        if obstacle:
            raise HarnessError(f"{obstacle} was not put there by the harness; move it, or use another folder")
        for name in sorted(self.digests.keys() - files.keys(), reverse=True):
            self._remove(name)
        self.digests = {name: _digest(file.held().data) for name, file in files.items()}
        if files:
            listing = json.dumps({"owner": self.owner, "files": self.digests}, indent=1) + "\n"
            # The list is renamed first, so that no new file is ever taken for the user's.
            write_whole(self.folder, {LIST_NAME: File(listing.encode()), **files})
        else:
            self._remove(LIST_NAME)

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, name).rstrip("/")

    def _inside(self, name: str) -> bool:
        """Whether a name stays in the folder, with no link and no `..` on its way."""
        path = self._path(name)
        return path.startswith(self.folder + "/") and os.path.realpath(path) == path

    def _remove(self, name: str) -> None:
        """Remove a file, and each folder that this leaves empty, including the owner's own."""
        path = self._path(name)
        if os.path.isfile(path):
            os.unlink(path)
        with contextlib.suppress(OSError):
            while path.startswith(self.folder):
                if os.path.isdir(path):
                    os.rmdir(path)
                path = os.path.dirname(path)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
