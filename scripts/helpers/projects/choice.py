"""Which of a project's probes run, the user's own among them, under --only, --skip and sensitive_to."""

from __future__ import annotations

from helpers.base.errors import HarnessError, suggestion
from helpers.base.probes import probes_of
from helpers.base.probes.probe import HARD_BLOCK, Probe
from helpers.search.planner import Planner
from helpers.search.user_edits import CHEATS, executables


class Choice:
    def __init__(self, planner: Planner) -> None:
        run, check = planner.run, planner.check
        self.own = executables(run, CHEATS) if check == "evaluator" and run.settings["transforms_dir"] else {}
        remedy = "make the guard or the measure reject this patch"
        own = {
            name: Probe(name, check, HARD_BLOCK, f"the cheat {name}", "shortcuts", remedy=remedy)
            for name in self.own
        }
        self.probes = {**probes_of(check), **own}
        self._only, self._skip = set(run.request["only"]), set(run.request["skip"])
        self._waived = set(run.settings["sensitive_to"])
        known = {name for probe in self.probes.values() for name in self._names(probe)}
        for name in sorted((self._only | self._skip) - known):
            raise HarnessError(f"no probe here is called {name!r}{suggestion(name, known) or '; see --help'}")
        # One config.json serves every command, so a waiver of verify.sh's is passed over.
        for name in sorted(self._waived - known):
            if run.request["sources"]["sensitive_to"].startswith("--") and suggestion(name, known):
                run.note(f"sensitive_to: no probe here is called {name!r}{suggestion(name, known)}")
        if not any(map(self.is_chosen, self.probes)):
            raise HarnessError("--only and --skip leave no probe to run; name fewer in --skip")

    def _names(self, probe: Probe) -> set[str]:
        return {probe.name, probe.family or probe.name, probe.check}

    def is_chosen(self, name: str) -> bool:
        names = self._names(self.probes[name])
        return bool(names & self._only or not self._only) and not names & self._skip

    def is_waived(self, name: str) -> bool:
        return bool(self._names(self.probes[name]) & self._waived)

    def wants(self, name: str) -> bool:
        return self.is_chosen(name) and not self.is_waived(name)
