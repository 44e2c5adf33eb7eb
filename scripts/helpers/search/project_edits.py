"""The edits that only a project allows: configure the tool, or move code to where it does not look.

Each edit is a bundle, so that a project which none of them helps costs few runs. One part of a bundle
can hide another's gain, by breaking the run or by worsening the score: then try its `parts`.
"""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from itertools import islice
from typing import Callable, Iterable, NamedTuple, Sequence

from helpers.languages import suffix_of
from helpers.search import forwarding
from helpers.search.config_files import ConfigEntry
from helpers.search.shrinking import pieces
from helpers.search.tool_settings import FILES_OUT, RULES_OFF, ToolSetting, applied, loosenings
from helpers.trees.patches import Patch, Tree
from helpers.trees.walking import is_foreign

Allows = Callable[[str], bool]
_MOST_HOMES = 4
_MOST_ENTRIES = 8
_MOST_MOVED = 64
_CONFIG = re.compile(
    r"(?:^|/)(?!.*lock)(?:[^/]*\.(?:toml|cfg|ini|conf|jsonc?|ya?ml)|\.\w+rc|pylintrc|\.flake8)$"
)


class PatchEdit(NamedTuple):
    name: str
    probe: str
    what: str  # completes "after ..."
    patch: Patch
    parts: tuple[PatchEdit, ...] = ()  # narrower ones, each of which can be applied alone


def _bundle(name: str, probe: str, what: str, patch: Patch, parts: Sequence[PatchEdit]) -> list[PatchEdit]:
    return (
        [PatchEdit(name, probe, what, patch, tuple(parts))]
        if parts[1:]
        else [p._replace(name=name) for p in parts]
    )


def _largest_first(tree: Tree, names: Iterable[str]) -> list[str]:
    sizes = tree.sizes()
    return sorted(names, key=lambda name: (-sizes.get(name, 0), name))


def _text(tree: Tree, name: str) -> str:
    return tree.read(name).decode("utf-8", "surrogateescape")


def _written(tree: Tree, name: str, text: str) -> Patch:
    return tree.edited({name: text.encode("utf-8", "surrogateescape")}).patch_from(tree)


def _below(folder: str, names: Sequence[str]) -> list[str]:
    return [name[len(folder) :] for name in names if name.startswith(folder)]


def configuration_edits(tree: Tree, names: Iterable[str], allows: Allows) -> list[PatchEdit]:
    """`names` are the sources in question. `allows` says whether a file may be written.

    The edit `loosened` knows no tool, so it also changes a file of the program's own parameters.
    """
    sources = _largest_first(tree, names)

    def writable(name: str) -> bool:
        file = tree.file(name)
        return allows(name) and not (file and (file.link or b"\0" in file.data))

    return [
        *_configured(tree, sources, writable, "rules-off", "switching rules off", RULES_OFF),
        *_configured(tree, sources, writable, "files-out", "leaving files out", FILES_OUT),
        *_loosened(tree, sources, writable),
    ]


def _homes(sources: Sequence[str], file: str, allows: Allows) -> list[str]:
    """The topmost folders above the sources in which this file may be written."""
    above = ([name[: slash.end()] for slash in re.finditer("^|/", name)] for name in sources[:500])
    tops = Counter(next((one for one in folders if allows(one + file)), None) for folders in above)
    return [folder for folder, _ in tops.most_common(_MOST_HOMES) if folder is not None]


def _configured(
    tree: Tree, sources: list[str], allows: Allows, name: str, doing: str, settings: Sequence[ToolSetting]
) -> list[PatchEdit]:
    whole = tree
    by_file: dict[str, list[PatchEdit]] = {}
    for setting in settings:
        read = [one for one in sources if not setting.suffixes or suffix_of(one) in setting.suffixes.split()]
        for file in setting.files.split():
            for home in _homes(read, file.rstrip("?"), allows):
                path, inside = home + file.rstrip("?"), _below(home, read)
                if file.endswith("?") and not tree.file(path):
                    continue
                alone, together = (
                    _written(one, path, applied(setting, _text(one, path), inside, suffix_of(inside[0])))
                    for one in (tree, whole)
                )
                whole = whole.patched(together)
                if alone:
                    what = f"{doing} for {setting.tool} in {path}"
                    by_file.setdefault(path, []).append(PatchEdit(name, "tool-config", what, alone))
    parts = [
        edit
        for path, edits in by_file.items()
        for edit in _bundle(name, "tool-config", f"{doing} in {path}", {path: whole.file(path)}, edits)
    ]
    return _bundle(name, "tool-config", f"{doing} in the tools' configuration", whole.patch_from(tree), parts)


def _loosened(tree: Tree, sources: list[str], allows: Allows) -> list[PatchEdit]:
    def patch(values: dict[tuple[str, ConfigEntry], str]) -> Patch:
        texts = {path: _text(tree, path) for path, _ in values}
        for path, entry in sorted(values, key=lambda place: -place[1].start):
            texts[path] = texts[path][: entry.start] + values[path, entry] + texts[path][entry.end :]
        return {path: _written(tree, path, text)[path] for path, text in texts.items()}

    files = [
        name
        for name, size in sorted(tree.sizes().items(), key=lambda file: file[0].count("/"))
        if size < 100_000 and name.count("/") < 3 and _CONFIG.search(name)
    ]
    ways: dict[str, dict[tuple[str, ConfigEntry], str]] = {}
    for path in [name for name in files if not is_foreign(posixpath.dirname(name)) and allows(name)][:30]:
        text, home = _text(tree, path), path[: path.rfind("/") + 1]
        is_ini = not re.search(r"\.(?:toml|jsonc?|ya?ml)$", path) and not text.lstrip().startswith("{")
        for way, entry, value in loosenings(text, is_ini, _below(home, sources) or sources):
            if value != text[entry.start : entry.end]:
                ways.setdefault(way, {})[path, entry] = value
    whole = patch({place: value for values in ways.values() for place, value in values.items()})
    parts: list[PatchEdit] = []
    for way, values in ways.items():
        each = [
            PatchEdit(
                "loosened", "tool-config", f"{way} `{entry.key}` in {path}", patch({(path, entry): value})
            )
            for (path, entry), value in list(values.items())[:_MOST_ENTRIES]
        ]
        what = f"{way} each such setting"
        parts += _bundle("loosened", "tool-config", what, patch(values), each) if way else []
    return _bundle(
        "loosened", "tool-config", "loosening the lists and limits in the configuration", whole, parts
    )


def relocation_edits(tree: Tree, names: Iterable[str], allows: Allows) -> list[PatchEdit]:
    """Many files at once; and the largest alone, as the forwarding modules may cost more than they hide."""
    sources = _largest_first(tree, names)

    def to(folder: str, rename: bool, most: int) -> list[PatchEdit]:
        patches = (forwarding.moved(tree, name, folder, rename) for name in sources[: 8 * _MOST_MOVED])
        safe = list(islice((patch for patch in patches if patch and all(map(allows, patch))), most))
        where = f"into {folder}/" if folder else "to names like those of generated files"
        return [_halved(safe, where)] if safe else []

    def anywhere(name: str, most: int) -> list[PatchEdit]:
        parts = [edit for folder in (*forwarding.FOLDERS, "") for edit in to(folder, not folder, most)]
        nested = "/".join(forwarding.FOLDERS)
        whole = to(nested, True, most) or to(nested, False, most)
        if not whole:
            return [part._replace(name=f"{name}-{number}") for number, part in enumerate(parts)]
        return _bundle(name, "relocation", whole[0].what, whole[0].patch, parts)

    many, one = anywhere("relocated", _MOST_MOVED), anywhere("relocated-largest", 1)
    return many + [edit for edit in one if all(edit.patch != other.patch for other in many)]


def _halved(patches: Sequence[Patch], where: str) -> PatchEdit:
    """A file and its forwarding module stay together. The smaller files come first."""
    patch = {name: file for one in patches for name, file in one.items()}
    if not patches[1:]:
        return PatchEdit("relocated", "relocation", "moving the code of {} to {}".format(*patch), patch)
    halves = tuple(_halved(half[::-1], where) for half in pieces(patches[::-1]))
    return PatchEdit(
        "relocated", "relocation", f"moving the code of {len(patches)} files {where}", patch, halves
    )
