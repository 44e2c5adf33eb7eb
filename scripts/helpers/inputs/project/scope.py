"""What the optimiser may change, by the names that a project's trees use."""

from __future__ import annotations

import os
import re
from functools import cached_property, lru_cache
from typing import Callable, Mapping

from helpers.inputs.goal.editable import Editable, editable_files, matches
from helpers.inputs.project.commands import scripts_of
from helpers.inputs.project.snapshot import Project
from helpers.languages.bodies import Bodies, bodies_of
from helpers.languages.wrapping import BLOCK_END, BLOCK_START
from helpers.trees.patches import File, Tree
from helpers.trees.products import CODE
from helpers.trees.walking import is_within

_BLOCK = re.compile(rb"(?ms)(^[^\n]*%s[^\n]*\n)(.*?)(^[^\n]*%s)" % (BLOCK_START.encode(), BLOCK_END.encode()))


def outside_blocks(data: bytes) -> bytes | None:
    """A file without what its EVOLVE blocks hold, or None if it has none."""
    rest, blocks = _BLOCK.subn(rb"\1\3", data) if BLOCK_START.encode() in data else (data, 0)
    return rest if blocks else None


class Scope:
    def __init__(self, project: Project, tree: Tree | None = None) -> None:
        self.project, self.tree = project, tree or Tree(project.snapshot)
        self.bodies = lru_cache(maxsize=None)(self._bodies)

    @cached_property
    def editable(self) -> Editable:
        goal = self.project.goal
        home = os.path.join(self.project.snapshot, self.project.folder)
        files = tuple(os.path.join(home, os.path.relpath(path, goal.folder)) for path in goal.files)
        there = goal._replace(path=os.path.join(home, os.path.basename(goal.path)), files=files)
        return editable_files(there._replace(origin=goal.origin or goal.folder))

    @cached_property
    def names(self) -> list[str]:
        """The editable files that the snapshot holds. An ignored file is never among them."""
        return list(self._named)

    @cached_property
    def _named(self) -> dict[str, None]:
        names = filter(None, map(self.name_of, self.editable.files))
        return dict.fromkeys(name for name in names if not self.project.is_ignored(name))

    @cached_property
    def samples(self) -> list[str]:
        """The files that the Compare's {input} starts from."""
        home = os.path.join(self.project.snapshot, self.project.folder)
        paths = (path for pattern in self.project.goal.samples for path in matches(pattern, home))
        return list(dict.fromkeys(filter(None, map(self.name_of, paths))))

    @cached_property
    def comparing(self) -> set[str]:
        """The Compare's own files: its samples, and what it names that the other commands do not."""
        goal = self.project.goal
        if not goal.compare:
            return set()
        commands = (self.project.scorer, goal.guard)
        scripts = (name for command in commands for name in self.scripts(command, editable=False))
        others = " ".join([*commands, *(self.read(name).decode("latin-1") for name in scripts)])
        own, shared = (set(re.findall(r"[\w-]+", text)) for text in (goal.compare, others))
        stems = {name: os.path.basename(name).partition(".")[0] for name in self.tree.sizes()}
        named = (name for name, stem in stems.items() if stem in own and name.endswith(CODE))
        return {
            *self.samples,
            *(
                name
                for name in named
                if "compar" in stems[name].lower()
                or (
                    stems[name] not in shared
                    and os.path.relpath(name, self.project.folder) not in self.editable.allowed
                )
            ),
        }

    def name_of(self, path: str) -> str:
        """A file's own name in the snapshot, or "" outside it. A link to a program counts as a file."""
        root = self.project.snapshot
        places = (
            os.path.realpath(path),
            os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path)),
        )
        return next((os.path.relpath(place, root) for place in places if is_within(place, root)), "")

    def read(self, name: str) -> bytes:
        file = self.tree.file(name)
        if file and file.link and os.path.isfile(os.path.join(self.tree.root, name)):
            with open(os.path.join(self.tree.root, name), "rb") as linked:
                return linked.read()
        return file.data if file else b""

    def allows(self, name: str) -> bool:
        covered = self.editable.allows(os.path.relpath(name, self.project.folder))
        return (covered and not self.project.is_ignored(name)) or name in self._named

    def may_quote(self, name: str) -> bool:
        """Whether a report may show a file's content. An ignored or forbidden file is only named."""
        return not self.forbids(name) and not self.project.is_ignored(name)

    def forbids(self, name: str) -> bool:
        """Whether a file must not change. With no editable files named, only those that are off limits."""
        if name in self.comparing:
            return True
        if self.project.goal.editable:
            return not self.allows(name)
        return self.editable.bars(os.path.relpath(name, self.project.folder))

    def permits(self, patch: Mapping[str, File | None]) -> bool:
        """Whether a patch is within bounds. In a file with EVOLVE blocks, only their content may change."""
        fixed = {name: outside_blocks(self.read(name)) for name in patch}
        return all(
            self.allows(name) and fixed[name] in (None, outside_blocks(file.data) if file else None)
            for name, file in patch.items()
        )

    def edited(self, name: str, make: Callable[[bytes], bytes | None]) -> bytes:
        """The file after an edit of all of it, or of each of its blocks."""

        def made(data: bytes) -> bytes:
            new = make(data)
            return data if new is None else new

        def block(match: re.Match[bytes]) -> bytes:
            new = made(match[2])
            return match[1] + new + b"\n" * (new[-1:] not in b"\n") + match[3]

        data = self.read(name)
        return made(data) if outside_blocks(data) is None else _BLOCK.sub(block, data)

    def _bodies(self, name: str) -> Bodies:
        found = bodies_of(name, self.read(name))
        text = found.text if isinstance(found.text, str) else found.text.decode("latin-1")
        blocks = [one.span() for one in re.finditer(f"(?s){BLOCK_START}.*?{BLOCK_END}", text)]
        inside = [body for body in found.bodies if any(low < body.start < high for low, high in blocks)]
        return found._replace(bodies=inside) if blocks else found

    def scripts(self, command: str, editable: bool = True) -> list[str]:
        """The project's files that a command runs, or only the editable ones."""
        moved = self.project.redirection.moved_text(command, self.project.snapshot, self.project.snapshot)
        paths = scripts_of(moved, os.path.join(self.project.snapshot, self.project.folder))
        return [name for name in map(self.name_of, paths) if name in self.names or (name and not editable)]
