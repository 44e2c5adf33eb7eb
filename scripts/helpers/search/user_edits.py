"""The executables in transforms_dir, as edits. Each is a probe of its own, named after its file."""

from __future__ import annotations

import json
import os
import re
from functools import partial

from helpers.base.budget import has_unmade_variants
from helpers.base.errors import HarnessError
from helpers.base.plan import Row, read_plan
from helpers.base.probes.probe import INVARIANT, MONOTONE, Probe
from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.languages import for_suffix, suffix_of
from helpers.languages.interface import Edit, Language
from helpers.search.planner import Planner, digest, identified
from helpers.search.probe_table import ProbeTable, is_waived

CLAIMS = ("same-", "worse-", "better-")
CHEATS = ("cheat-",)
_SECONDS = 30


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
    """Each call of an edit is a row for the runner, so a variant that needs one takes a round to make."""

    def __init__(self, planner: Planner, *claims: str) -> None:
        self._planner = planner
        self._paths = {
            name: path for name, path in executables(planner.run).items() if name.startswith(claims)
        }
        rule = MONOTONE if planner.check == "monotonicity" else INVARIANT
        self.probes = [Probe(name, planner.check, rule, f"the edit {name}") for name in self._paths]
        planned = read_plan(planner.run, planner.check) if self._paths else []
        self._rows = [row for row in planned if row.target == "transform"]
        if any(planner.result(row).why == "budget" for row in self._rows):
            planner.memory["out of time"] = True

    def edits(self, language: Language) -> list[Edit]:
        names = [probe.name for probe in self.probes if not is_waived(self._planner, probe)]
        return [
            Edit(name, name, f"running {name}", partial(self._run, name, language), name) for name in names
        ]

    def describe(self, table: ProbeTable) -> None:
        for probe in self.probes:
            faults = sorted(filter(None, (self._fault(row) for row in self._rows if row.what == probe.name)))
            fault = faults[0] if faults else "changed nothing"
            table.add(probe, must_move=not probe.name.startswith("same-"))
            if not has_unmade_variants(self._planner.memory):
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

    def _fault(self, row: Row) -> str:
        result, language = self._planner.result(row), for_suffix(suffix_of(row.name))
        if result.made and not language.accepts(read_bytes(result.made)):
            return f"wrote a file that does not parse as {language.name}"
        return "" if result.status == "unreached" else result.detail

    def _run(self, probe: str, language: Language, data: bytes) -> bytes | None:
        planner, settings = self._planner, self._planner.settings
        limit = max(2, min(_SECONDS, settings["metric_timeout"], settings["time_budget"] or _SECONDS))
        name = "artifact" + language.suffix * (settings["corpus_unit"] == "file")
        given = json.dumps({"program": self._paths[probe]})
        row = Row(name=name, target="transform", circumstances=given, limit=str(limit), what=probe)
        row = identified(row, subject=digest(data), source=planner.store(data))
        planner.need([row])
        made = planner.result(row).made
        return read_bytes(made) if made and not self._fault(row) else None
