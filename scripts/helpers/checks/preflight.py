"""Before any check: does the metric give a number at all, and does metric_batch_cmd agree?"""

from __future__ import annotations

import sys

from helpers.base.errors import HarnessError
from helpers.base.plan import Measured, Row
from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import MOST_COPIES, Artifact, add_facts
from helpers.inputs.corpus.artifacts import sample as sample_of
from helpers.languages import suffix_of
from helpers.search.planner import Planner, identified
from helpers.trees.patches import decode
from helpers.trees.walking import is_foreign

IN_PLACE_HINT = "if it needs the file's surroundings, such as git history, set metric_in_place"
_PROJECT_HINT = (
    "it runs on a copy that lacks virtual environments and what git ignores, so name such files, and those "
    "outside the project, by absolute path"
)
_NOTICE_SECONDS = 60


def plan(planner: Planner) -> None:
    sample = sample_of(planner.run)
    first = list(dict.fromkeys(sample[len(sample) * part // 5] for part in (2, 1, 4)))
    rows = _measured(planner, first, "")
    if planner.settings["metric_in_place"]:
        rows = _in_place(planner, sample, first, rows)
    if not _scored(planner, rows) and not any(_cannot_start(planner.result(row)) for row in rows):
        rows += _measured(planner, sample, rows[0].target)
    scored = _scored(planner, rows)
    if not scored:
        raise HarnessError(_diagnosis(planner, rows))
    others = _try_project(planner, sample[0]) if planner.settings["corpus_unit"] == "project" else []
    if planner.settings["metric_batch_cmd"]:
        _compare_batch(planner, scored[:3] + others)
    _announce_cost(planner, scored, len(sample))


def _measured(planner: Planner, artifacts: list[Artifact], target: str) -> list[Row]:
    rows = [identified(artifact.row(), mode="fresh", target=target, role="corpus") for artifact in artifacts]
    planner.need(rows)
    return rows


def _scored(planner: Planner, rows: list[Row]) -> list[Row]:
    return [row for row in dict.fromkeys(rows) if planner.result(row).status == "ok"]


def _cannot_start(result: Measured) -> bool:
    return result.code in ("126", "127")


def _diagnosis(planner: Planner, rows: list[Row]) -> str:
    run = planner.run
    tried = [row for row in dict.fromkeys(rows) if planner.result(row).status != "unreached"]
    if not tried:
        return "time_budget ran out before the metric gave one number; raise it"
    result = planner.result(tried[0])
    what = f"on {tried[0].subject}, it {result.detail}"
    is_project = planner.settings["corpus_unit"] == "project"
    hint = _PROJECT_HINT if is_project else IN_PLACE_HINT
    if _cannot_start(result):
        remedy = "Check its name, PATH and permissions" + f"; {hint}" * is_project
        return f"{run.named('metric_cmd')} does not start: {what}. {remedy}"
    if not run.is_set("metric_cmd"):
        remedy = "The bundled metric reads Python only; set metric_cmd"
    elif result.status == "timeout":
        remedy = "Fix the hang, or raise metric_timeout"
    else:
        remedy = "It must take a path, print one number and exit 0; try it with run-metric.sh"
        remedy += "" if tried[0].target or result.why == "setting" else f"; {hint}"
    return f"{run.named('metric_cmd')} never gave a number in {len(tried)} tries: {what}. {remedy}"


def _in_place(
    planner: Planner, sample: list[Artifact], first: list[Artifact], copies: list[Row]
) -> list[Row]:
    """Copies come first, to see what the metric does to its input before it meets the real thing."""
    if any("modified" in planner.result(row).effects for row in copies):
        raise HarnessError(
            "the metric modifies its input, so it must not get the real files; unset metric_in_place"
        )
    some = list(dict.fromkeys(first + sample[:: max(1, len(sample) // 6)]))
    copies, real = planner.each(lambda target: _measured(planner, some, target), ("", "in-place"))
    on_copies, in_place = ([planner.result(row).exact for row in rows] for rows in (copies, real))
    if on_copies != in_place and len(set(on_copies)) == 1:
        reason = "edits need copies, and on copies this metric gives no number or always the same one"
        add_facts(planner.run, why_no_edits=reason)
    return real


def _try_project(planner: Planner, project: Artifact) -> list[Row]:
    """Do its copies score alike, though their paths differ? And is it a copy that the command reads?

    Returns a row with other content, for metric_batch_cmd, which never starts inside a copy.
    """
    tree, copies = decode(read_bytes(project.source)), min(planner.settings["parallel_jobs"], MOST_COPIES)
    own = [name for name in tree.sizes() if not is_foreign(name)]
    spoilt = tree.edited(
        {name: b"this is not ! valid (\n" for name in own if suffix_of(name) == project.suffix}
    )
    rows = [identified(project.row(), mode="fresh", role=f"copy {turn}") for turn in range(copies)]
    for other in (spoilt, tree.patched(dict.fromkeys(own))):
        rows.append(identified(project.row(), source=planner.store(other.encode())))
    planner.need(rows)
    scores = [planner.result(row).exact for row in rows]
    constant = len(set(scores)) == 1 and bool(scores[0])
    if constant and not planner.remember("noted", lambda: False):
        planner.memory["noted"] = True
        planner.run.note(
            "the score stays the same with every file deleted; the command must read its last argument"
        )
    add_facts(planner.run, copies=copies if len(set(scores[:copies])) == 1 else 1, constant=constant)
    doubled = (
        {name: tree.read(name) * 2 for name in spoilt.patch} if planner.settings["metric_batch_cmd"] else {}
    )
    return [identified(rows[0], source=planner.store(tree.edited(doubled).encode()))] if doubled else []


def _compare_batch(planner: Planner, rows: list[Row]) -> None:
    """The last row puts other content at the first one's path, which a worker's cache may not notice."""
    if rows[1:] and not rows[0].target:
        what = " with other content at the same path"
        rows = [*rows, identified(rows[0], source=rows[-1].source, role="", what=what)]
    twins = [identified(row, mode="worker", role="", relation="eq", control=row.id) for row in rows]
    planner.need(rows + twins)
    for row, twin in zip(rows, twins):
        if planner.broken(twin):
            batch = planner.result(twin).score or f"no number (it {planner.result(twin).detail})"
            raise HarnessError(
                f"metric_batch_cmd and metric_cmd differ on {row.subject}{row.what}: {batch} against "
                f"{planner.result(row).score}; make them agree, or unset metric_batch_cmd"
            )


def _announce_cost(planner: Planner, rows: list[Row], sampled: int) -> None:
    settings = planner.settings
    seconds = sorted(float(planner.result(row).wall) for row in rows)[len(rows) // 2]
    calls = (5 * sampled + 330) * len(planner.run.request["checks"]) / 7
    expected = seconds * calls / settings["parallel_jobs"]
    if expected > _NOTICE_SECONDS and not settings["time_budget"] and not settings["metric_batch_cmd"]:
        print(
            f"note: the metric takes {seconds:.2g} s a call, so expect about {expected / 60:.0f} min, and "
            "more if probes fail. To shorten that, set time_budget or metric_batch_cmd, lower sample_size, "
            "or use --only.",
            file=sys.stderr,
        )
