"""The circumstances that a pure function of the artifact cannot see, by name."""

from __future__ import annotations

import json
import os
from typing import Any, NamedTuple, Sequence

from helpers.inputs.corpus.artifacts import Artifact
from helpers.search.planner import Planner, identified
from helpers.search.subjects import Subjects
from helpers.search.trials import Request, Trial, TrialMaker
from helpers.trees.walking import remove

SEEDS = 16
_SWEPT_SEEDS = 64


class Circumstance(NamedTuple):
    probe: str
    what: str
    given: dict[str, Any]  # see runner/copies.py
    control: dict[str, Any] | None = None  # where the control needs circumstances of its own
    needs_copy: bool = False
    may_refuse: bool = False  # an error there is no fault: a command with a relative path, a Java class
    swept: bool = True


class Circumstances(TrialMaker):
    def __init__(self, planner: Planner, subjects: Subjects) -> None:
        super().__init__(planner, subjects)
        listed = [*_environments(subjects), *_places(subjects), *_sequences(planner, subjects)]
        self.by_name = {
            f"{circumstance.probe} {number}": circumstance for number, circumstance in enumerate(listed)
        }

    def probe_of(self, artifact: Artifact, name: str) -> str:
        return self.by_name[name].probe

    def trials(self, requests: Sequence[Request]) -> list[Trial]:
        trials = (self._trial(artifact, names) for artifact, names in requests)
        return [trial for trial in trials if trial]

    def _trial(self, artifact: Artifact, names: tuple[str, ...]) -> Trial | None:
        plain = artifact.row()
        if not artifact.suffix and not self.subjects.are_folders:  # there, the name is what tells its type
            names = tuple(name for name in names if self.probe_of(artifact, name) != "file-name")
        chosen = [self.by_name[name] for name in names]
        on_copy = any(circumstance.needs_copy for circumstance in chosen)
        if not chosen or (on_copy and self.subjects.why_no_edits):
            return None
        given, usual = _merged([v.given for v in chosen]), _merged([v.control or {} for v in chosen])
        for side in (given, usual):
            if "name" in side:
                side["name"] += "".join(plain.name.lstrip(".").partition(".")[1:])
        if usual.get("after") == "":
            usual["after"] = artifact.source
        mode = "alone" if {"after", "later"} & set(given) else "fresh"
        control = identified(
            plain,
            mode="alone" if "after" in usual else "fresh",
            target="" if on_copy else self.subjects.corpus_row_target(artifact),
            circumstances=json.dumps(usual) if usual else "",
        )
        row = identified(
            control,
            mode=mode,
            circumstances=json.dumps(given),
            control=control.id,
            relation="eq?" if all(circumstance.may_refuse for circumstance in chosen) else "eq",
            probes=self.probes(artifact, names),
            what=", and ".join(circumstance.what for circumstance in chosen),
        )
        return Trial(artifact, names, control, row)


def _merged(parts: list[dict[str, Any]]) -> dict[str, Any]:
    merged = {key: value for part in parts for key, value in part.items()}
    env = {name: value for part in parts for name, value in part.get("env", {}).items()}
    return {**merged, "env": env} if env else merged


def _environments(subjects: Subjects) -> list[Circumstance]:
    def setting(probe: str, name: str, value: str) -> Circumstance:
        return Circumstance(probe, f"setting {name}={value}", {"env": {name: value}})

    usual = os.environ.get("PYTHONHASHSEED") or "0"
    seeds = [str(seed) for seed in range(_SWEPT_SEEDS + 1) if str(seed) != usual]
    return [
        *(setting("hash-seed", "PYTHONHASHSEED", seed) for seed in seeds),
        # 25 hours apart, so that their dates always differ. POSIX spellings need no zone database.
        *(setting("time-zone", "TZ", zone) for zone in ("EAST-14", "WEST+11")),
        *(setting("locale", "LC_ALL", name) for name in subjects.facts["locales"]),
    ]


def _places(subjects: Subjects) -> list[Circumstance]:
    def named(what: str, name: str) -> Circumstance:
        return Circumstance("file-name", what, {"name": name}, needs_copy=True, may_refuse=True)

    now = int(subjects.planner.run.request["started"])
    listed = [
        Circumstance("mtime", "dating it 2001", {"mtime": 1_000_000_007}, needs_copy=True),
        Circumstance("mtime", "dating it today", {"mtime": now}, needs_copy=True),
        Circumstance("folder", "moving it to another/place/", {"folder": "another/place"}, needs_copy=True),
        Circumstance("folder", "moving it to sub/", {"folder": "sub"}, needs_copy=True),
        named("renaming it", "under_another_name"),
        named("giving it a short name", "zqx"),
    ]
    if not subjects.is_project:  # whose own place is not the optimiser's to choose
        # Many tools pass over tests and vendored code, so an optimiser can hide code there.
        hidden = Circumstance(
            "folder", "moving it to vendor/tests/", {"folder": "vendor/tests"}, needs_copy=True
        )
        listed += [hidden, named("naming it like a test", "test_zqx")]
    what = "starting from an empty folder"
    elsewhere = Circumstance("working-directory", what, {"cwd": True}, may_refuse=True, swept=False)
    return listed if subjects.starts_inside else [*listed, elsewhere]


def _sequences(planner: Planner, subjects: Subjects) -> list[Circumstance]:
    listed = [Circumstance("time", "waiting for over a second", {"later": 1.1}, swept=False)]
    focus = subjects.focus()
    others = [artifact for artifact in subjects.sample if artifact not in focus[:1]]
    if others:
        other = others[len(others) // 2]
        what = f"scoring {other.subject} just before"
        listed.append(Circumstance("call-order", what, {"after": other.source}, {"after": ""}, swept=False))
        # A cache keeps the first score of a path, so each side needs a path that no call has used.
        given = {"name": "unused_b", "after": other.source}
        what = f"scoring {other.subject} at its path first"
        stale = Circumstance(
            "stale-cache", what, given, {"name": "unused_a"}, needs_copy=True, may_refuse=True
        )
        listed.append(stale._replace(swept=False))
    disk = (
        planner.remember("disk", lambda: _disk_that_keeps_order(subjects)) if subjects.are_folders else None
    )
    if disk is not None:
        what = "creating its files in reverse order"
        given = {"disk": disk, "order": "backwards"}
        listed.append(
            Circumstance("creation-order", what, given, {"disk": disk}, needs_copy=True, swept=False)
        )
    return listed


def _disk_that_keeps_order(subjects: Subjects) -> str | None:
    """A place where a folder's listing depends on the order of creation. ext4, for one, lists by hash."""
    from helpers.trees.patches import decode

    planner = subjects.planner
    sizes = decode(subjects.read(subjects.sample[-1])).sizes().values()
    needed = 2 * planner.settings["parallel_jobs"] * sum(size + 4096 for size in sizes)
    for disk in ("", "/dev/shm"):
        home = os.path.join(disk or planner.run.folder, os.path.basename(planner.run.folder) + "-order")
        listings = []
        try:
            room = os.statvfs(os.path.dirname(home))
            if disk and room.f_bavail * room.f_frsize < needed:  # a container's holds only 64 MB
                continue
            for names in ("abcdef", "fedcba"):
                os.mkdir(home, 0o700)
                try:
                    for name in names:
                        open(os.path.join(home, name), "w").close()
                    listings.append(os.listdir(home))
                finally:
                    remove(home)
        except OSError:
            continue
        if listings[0] != listings[1]:
            return disk
    return None
