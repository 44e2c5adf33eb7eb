"""probes.tsv: which probes a check has, which are skipped, and how the judges word their findings."""

from __future__ import annotations

from typing import Iterable

from helpers.base import tables
from helpers.base.budget import OUT_OF_TIME
from helpers.base.probes import PROBES
from helpers.base.probes.probe import Probe
from helpers.search.planner import Planner

COLUMNS = (
    "probe",
    "rule",
    "severity",
    "cause",
    "skip",  # the reason, if it was not run
    "waived",
    "judge",  # set where blame.awk leaves the verdict to another judge
    "optional",  # no finding at all if it was never tried
    "doubt",  # the metric is known to be noisy, so an unconfirmed difference proves nothing
    "on_noise",  # the verdict where noise hides the answer
    "untried",  # the reason to give if no row tested it
    "on_untried",
    "untried_advice",  # added where the metric refused every variant
    "refusal",  # "fine" where an error from the metric keeps the property
    "must_move",
    "noun",  # what `tested` counts, if not artifacts
    "held",  # the message of a PASS
    "remark",  # added to a PASS
    "advice",  # added to a FAIL
)


def is_waived(planner: Planner, probe: Probe) -> bool:
    return bool({probe.name, probe.family, probe.check} & set(planner.settings["sensitive_to"]))


def known_noisy(planner: Planner) -> bool:
    findings = tables.read(planner.run.path("determinism", "findings.tsv"))
    return any(row["probe"] == "repeat" and row["verdict"] == "FAIL" for row in findings)


class ProbeTable:
    def __init__(self, planner: Planner, held: str, **usual: object) -> None:
        """`held` follows a probe's cause in a PASS. `usual` sets columns for every probe."""
        self._planner, self._held = planner, held
        missed = [result.detail for result in planner.measured.values() if result.status == "unreached"]
        missed += [OUT_OF_TIME] if planner.memory.get("out of time") else []
        untried = missed[0] if missed else "no edit of this kind applies to the sample"
        self._usual = {"on_noise": "WARN", "on_untried": "SKIP", "untried": untried, **usual}
        self._usual["doubt"] = known_noisy(planner)
        self._entries: dict[str, dict[str, object]] = {}

    def add(self, probe: Probe | str, **columns: object) -> None:
        probe = PROBES[probe] if isinstance(probe, str) else probe
        entry = self._entries.setdefault(probe.name, {**self._usual, "held": f"{probe.cause} {self._held}"})
        entry.update(probe._asdict(), probe=probe.name, **columns)
        if is_waived(self._planner, probe):
            entry.update(skip="waived by sensitive_to", waived=True)

    def add_all(self, probes: Iterable[Probe | str], **columns: object) -> None:
        for probe in probes:
            self.add(probe, **columns)

    def write(self) -> None:
        rank = {name: place for place, name in enumerate(PROBES)}
        entries = [self._entries[name] for name in sorted(self._entries, key=lambda name: rank.get(name, -1))]
        tables.write_records(
            self._planner.run.path(self._planner.check, "probes.tsv"), "probes", COLUMNS, entries
        )
