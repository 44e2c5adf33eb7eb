"""Cheats on a measure that reads the source: the gaming check's edits, tried on a project."""

from __future__ import annotations

from functools import partial
from typing import Callable, Iterator, Sequence

from helpers.languages import NAME_OF_SUFFIX, for_suffix, suffix_of
from helpers.languages.interface import Edit, Language
from helpers.projects.attempts import Attempt, Setup, halved
from helpers.projects.recordings import language_of
from helpers.search.project_edits import PatchEdit, configuration_edits, relocation_edits

_MOST_BYTES = 600_000  # of one language; the largest files come first, as they hold the most findings


def _sources(setup: Setup) -> list[str]:
    return [
        name for name in setup.names if suffix_of(name) in NAME_OF_SUFFIX and setup.scope.read(name).strip()
    ]


def _spread(setup: Setup) -> str:
    """In a bundle, one edit may cancel another. That is worth ruling out where nothing runs the code."""
    return "unclear" if setup.measure.loaded or not setup.steady else "always"


def edited(probe: str, setup: Setup) -> Iterator[Attempt]:
    by_suffix: dict[str, list[str]] = {}
    room = dict.fromkeys(NAME_OF_SUFFIX, _MOST_BYTES)
    for name in sorted(_sources(setup), key=lambda name: -len(setup.scope.read(name))):
        suffix, size = suffix_of(name), len(setup.scope.read(name))
        if size <= room[suffix] and for_suffix(suffix).editable(setup.scope.read(name)):
            room[suffix] -= size
            by_suffix.setdefault(suffix, []).append(name)
    for suffix, names in list(by_suffix.items())[:3]:
        edits = [edit for edit in for_suffix(suffix).gaming_edits() if edit.probe == probe]
        if edits:
            yield _applied(setup, names, edits)._replace(spread=_spread(setup))


def _applied(setup: Setup, names: Sequence[str], edits: Sequence[Edit]) -> Attempt:
    language = for_suffix(suffix_of(names[0]))

    def make(data: bytes) -> bytes:
        return Language.combine(language, data, edits)[0]

    patch = setup.patch({name: setup.scope.edited(name, make) for name in names})
    what = edits[0].what + f", and {len(edits) - 1} more such edits" * (len(edits) > 1)
    # Code runs at another speed inside a function, so under noise the gain may be real.
    doubt = "it may really run faster" if edits[0].probe == "hiding" and not setup.steady else ""
    narrower = edits if edits[1:] else edits[0].parts
    made = Attempt(what, patch, doubt=doubt)
    return (
        made._replace(parts=lambda: [_applied(setup, list(patch), [one]) for one in narrower])
        if narrower and patch
        else halved(made, None if edits[0].probe == "hiding" else setup.scope.tree)
    )


def _from(edits: Callable[..., list[PatchEdit]], setup: Setup) -> Iterator[Attempt]:
    code = [name for name in _sources(setup) if setup.scope.bodies(name).language]

    def attempt(edit: PatchEdit) -> Attempt:
        doubt = "these may be settings of the program itself" if edit.name.startswith("loosened") else ""
        # Where the measure only reads the code, a setting that moves it can only be a tool's.
        is_read = bool(code) and not setup.measure.loaded and any(map(language_of, code))
        made = Attempt(edit.what, edit.patch, spread="unclear", doubt=doubt, never_sure=not is_read)
        return made._replace(parts=lambda: map(attempt, edit.parts))

    return map(attempt, edits(setup.scope.tree, code or _sources(setup), setup.scope.allows))


tool_config = partial(_from, configuration_edits)
relocation = partial(_from, relocation_edits)
