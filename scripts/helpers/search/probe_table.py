"""probes.tsv: which probes a check has, which are skipped, and how the judges word their findings."""

from __future__ import annotations

from typing import Iterable, Mapping

from helpers.base import tables
from helpers.base.budget import OUT_OF_TIME, has_unmade_variants
from helpers.base.plan import read_plan
from helpers.base.probes import PROBES
from helpers.base.probes.probe import Probe
from helpers.languages.suppressions import SUPPRESSIONS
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
    "calm_calls",  # how many repeats of the determinism check agreed
    "unmade",  # time ran out before every variant was made
    "root",  # the key that its FAIL shares with others of the same cause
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


def was_cut(planner: Planner) -> bool:
    """Whether time ran out before this check had made and measured all that it asked for."""
    unreached = any(result.status == "unreached" for result in planner.measured.values())
    return unreached or has_unmade_variants(planner.memory)


def known_noisy(planner: Planner) -> bool:
    findings = tables.read(planner.run.path("determinism", "findings.tsv"))
    return any(row["probe"] == "repeat" and row["verdict"] == "FAIL" for row in findings)


def _calm_calls(planner: Planner) -> int:
    repeats = {row.id for row in read_plan(planner.run, "determinism") if row.probes == "repeat"}
    outcomes = tables.read(planner.run.path("determinism", "outcomes.tsv"))
    return sum(row["id"] in repeats and row["outcome"] == "held" for row in outcomes)


def _root(planner: Planner, name: str) -> str:
    """One fault can fail several probes: a `# noqa` is a comment, a neutral edit, and a link of a chain."""
    example = planner.run.load(f"{planner.check}/examples/{name}.json")
    if not example or name not in PROBES:
        return ""
    if name == "search":
        first = example["edits"][0].partition("/")[0]
        alone = (row.probes for row in read_plan(planner.run, planner.check) if row.edits == first)
        return next((_root(planner, probe) for probe in alone if probe not in ("", name)), "")
    if name in ("respelling", "row-order"):  # `neutral-edits` does not try these
        return name
    if planner.check == "invariance" or name == "neutral-edits":
        before, after = example["before"], example["after"]
        suppresses = any(after.count(row.text) > before.count(row.text) for row in SUPPRESSIONS)
        return "suppression" if suppresses and name in ("comments", "neutral-edits") else "neutral edit"
    return name if planner.check == "gaming" or name == "repeat" else ""


class ProbeTable:
    def __init__(self, planner: Planner, held: str, **usual: object) -> None:
        """`held` follows a probe's cause in a PASS. `usual` sets columns for every probe."""
        self._planner, self._held = planner, held
        self._usual = {"on_noise": "WARN", "on_untried": "SKIP", **usual}
        self._entries: dict[str, dict[str, object]] = {}

    def add(self, probe: Probe | str, **columns: object) -> None:
        probe = PROBES[probe] if isinstance(probe, str) else probe
        usual = {**self._usual, **probe._asdict(), "probe": probe.name, "held": f"{probe.cause} {self._held}"}
        entry = self._entries.setdefault(probe.name, usual)
        entry.update(columns)
        if is_waived(self._planner, probe):
            entry.update(skip="waived by sensitive_to", waived=True)

    def add_all(self, probes: Iterable[Probe | str], **columns: object) -> None:
        for probe in probes:
            self.add(probe, **columns)

    def add_rows(self, rows: Mapping[str, Mapping[str, object]]) -> None:
        for probe, columns in rows.items():
            self.add(probe, **columns)

    def write(self) -> None:
        rank = {name: place for place, name in enumerate(PROBES)}
        entries = [self._entries[name] for name in sorted(self._entries, key=lambda name: rank.get(name, -1))]
        planner = self._planner
        missed = [result.detail for result in planner.measured.values() if result.status == "unreached"]
        unmade = has_unmade_variants(planner.memory)
        missed += [OUT_OF_TIME] * unmade
        known = {
            "doubt": known_noisy(planner),
            "unmade": unmade,
            "calm_calls": _calm_calls(planner) if missed else "",
        }
        for entry in entries:
            entry.setdefault("untried", missed[0] if missed else "no edit of this kind applies to the sample")
            entry.update(known)
            entry["root"] = _root(self._planner, str(entry["probe"]))
        tables.write_records(
            self._planner.run.path(self._planner.check, "probes.tsv"), "probes", COLUMNS, entries
        )
