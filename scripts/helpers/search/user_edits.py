"""The executables in transforms_dir, as edits. Each is a probe of its own, named after its file."""

from __future__ import annotations

import os
import re
from functools import partial

from helpers.base import tables
from helpers.base.errors import HarnessError
from helpers.base.probes.probe import INVARIANT, MONOTONE, Probe
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.languages.interface import Edit, Language
from helpers.runner import process
from helpers.search.planner import Planner
from helpers.search.probe_table import ProbeTable, is_waived
from helpers.trees import folders
from helpers.trees.walking import remove

CLAIMS = ("same-", "worse-", "better-")
CHEATS = ("cheat-",)
_SECONDS = 30
_PATIENCE = 3


def executables(run: Run, prefixes: tuple[str, ...] = CLAIMS) -> dict[str, str]:
    """Their paths, by probe name. One folder may serve verify.sh (CLAIMS) and the audit (CHEATS)."""
    folder = run.settings["transforms_dir"]
    known, wanted = CLAIMS + CHEATS, " or ".join(prefixes).replace(" or ", ", ", len(prefixes[2:]))
    has_edits = False
    found: dict[str, str] = {}
    for name in sorted(os.listdir(folder)) if folder else []:
        path = os.path.join(folder, name)
        if name.startswith(".") or name.endswith("~") or not os.path.isfile(path):
            continue
        has_edits = has_edits or name.lower().startswith(known)
        if not name.lower().startswith(prefixes):
            if os.access(path, os.X_OK) and not name.lower().startswith(known):
                run.note(f"{name} in transforms_dir was left out: begin its name with {wanted}")
            continue
        if not os.access(path, os.X_OK):
            raise HarnessError(f"{path} is not executable; run chmod +x on it, and begin it with a #! line")
        probe = re.sub(r"[^\w-]", "-", os.path.splitext(name)[0].lower())
        if found.setdefault(probe, path) != path:
            raise HarnessError(f"{found[probe]} and {path} would both be the probe {probe}; rename one")
    if folder and not has_edits:
        raise HarnessError(
            f"{run.named('transforms_dir')}: no edits in {folder}; "
            f"an edit is an executable whose name begins with {wanted}"
        )
    return found


class UserEdits:
    def __init__(self, planner: Planner, *claims: str) -> None:
        self._planner = planner
        self._paths = {
            name: path for name, path in executables(planner.run).items() if name.startswith(claims)
        }
        rule = MONOTONE if planner.check == "monotonicity" else INVARIANT
        self.probes = [Probe(name, planner.check, rule, f"the edit {name}") for name in self._paths]
        self._faults = planner.run.path(planner.check, "edit-faults.tsv")
        tables.write(self._faults, "faults", ("probe", "fault"), [], append=True)

    def edits(self, language: Language) -> list[Edit]:
        return [
            Edit(
                probe.name,
                probe.name,
                f"running {probe.name}",
                partial(self._run, probe.name, language),
                probe.name,
            )
            for probe in self.probes
            if not is_waived(self._planner, probe)
        ]

    def describe(self, table: ProbeTable) -> None:
        for probe in self.probes:
            faults = self._faults_of(probe.name)
            fault = faults[0] if faults else "changed nothing"
            table.add(probe, must_move=not probe.name.startswith("same-"))
            if not self._planner.memory.get("out of time"):
                untried = (
                    f"the edit's fault, not the metric's: it {fault}; it is called as EDIT SOURCE DESTINATION"
                )
                table.add(probe, untried=untried, on_untried="WARN")
            if faults:
                table.add(
                    probe, remark=f"; through its own fault, the edit failed {len(faults)} times: it {fault}"
                )
            if probe.name.startswith("better-"):
                table.add(probe, held=f"{probe.cause} never worsened the score")

    def _faults_of(self, probe: str) -> list[str]:
        return sorted(row["fault"] for row in tables.read(self._faults) if row["probe"] == probe)

    def _run(self, probe: str, language: Language, data: bytes) -> bytes | None:
        if sum(fault.startswith("timed out") for fault in self._faults_of(probe)) >= _PATIENCE:
            return None
        home = self._planner.run.path("editing", str(os.getpid()))
        try:
            edited = self._edited(self._paths[probe], language, data, home)
        finally:
            remove(home)
        if isinstance(edited, str):
            tables.write(self._faults, "faults", (), [(probe, edited.replace(home + "/", ""))], append=True)
            return None
        return edited

    def _edited(self, executable: str, language: Language, data: bytes, home: str) -> bytes | str:
        """The variant, or the edit's fault."""
        is_folder = self._planner.settings["corpus_unit"] == "dir"
        name = "artifact" + ("" if is_folder else language.suffix)
        source, destination = (os.path.join(home, side, name) for side in ("source", "destination"))
        for path in (source, destination):
            os.makedirs(os.path.dirname(path))
        if is_folder:
            folders.write(folders.decode(data), source)
        else:
            with open(source, "wb") as file:
                file.write(data)
        before = _content(source)
        limit = min(
            _SECONDS,
            self._planner.settings["metric_timeout"],
            self._planner.settings["time_budget"] or _SECONDS,
        )
        try:
            finished = process.call([executable, source, destination], max(limit, 2))
        except OSError as error:
            return f"could not be started ({error.strerror}); check its #! line"
        if finished.ended != "exit" or finished.code:
            return finished.trouble()
        if not (os.path.isdir if is_folder else os.path.isfile)(destination):
            return f"wrote no {'folder' if is_folder else 'file'} at DESTINATION"
        edited = _content(destination)
        if edited == before:
            return data
        return edited if language.accepts(edited) else f"wrote a file that does not parse as {language.name}"


def _content(path: str) -> bytes:
    if os.path.isdir(path):
        return folders.encode({name: read_bytes(os.path.join(path, name)) for name in folders.sizes(path)})
    return read_bytes(path)
