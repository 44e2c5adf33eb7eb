"""Plan the validity check: the metric and the baseline on every labelled artifact, or on the corpus."""

from __future__ import annotations

import os
import random
from typing import Iterator

from helpers.base import plan, tables
from helpers.base.run import Run
from helpers.inputs.corpus import artifacts
from helpers.inputs.labels.reader import Label, read_labels

UNLABELLED_ROWS = 1000


def plan_rows(run: Run) -> None:
    labels = _labelled(run) if run.settings["labels_csv"] else _unlabelled(run)
    root = os.path.join(run.load("corpus.json")["root"], "")
    subjects = [label.path[len(root) :] if label.path.startswith(root) else label.path for label in labels]
    tables.write(
        run.path("validity", "labels.tsv"),
        "labels",
        ["subject", "path", "outcome", "accepted"],
        ((subject, *label[:3]) for subject, label in zip(subjects, labels)),
    )
    planned = {row.id for row in plan.read_plan(run, "validity")}  # by an earlier pass under a time budget
    plan.add_rows(run, "validity", (row for row in _calls(run, subjects, labels) if row.id not in planned))


def _labelled(run: Run) -> list[Label]:
    labels = read_labels(run)
    run.save("validity/columns.json", {"absent": labels.absent, "unused": labels.unused})
    if labels.pathless:
        count = f"{len(labels.pathless)}, the first on line {labels.pathless[0]}"
        run.note(f"labels: comments and rows without a path were left out: {count}")
    if labels.repeats:
        run.note(f"labels: rows that repeat an earlier one were merged with it: {labels.repeats}")
    return labels.rows


def _unlabelled(run: Run) -> list[Label]:
    """The artifacts to use without labels: the sample, which is scored already, and more of the corpus."""
    chosen = artifacts.sample(run)
    taken = {artifact.path for artifact in chosen}
    rest = [artifact for artifact in artifacts.everything(run) if artifact.path not in taken]
    size = run.settings["sample_size"]
    room = max(UNLABELLED_ROWS, size) - len(chosen) if size else len(rest)
    if room > 0:
        chosen += artifacts.spread(rest, room, run.settings["sample_seed"])
    return [Label(artifact.path, None, None, 0) for artifact in chosen]


def _calls(run: Run, subjects: list[str], labels: list[Label]) -> Iterator[plan.Row]:
    """The rows in a seeded random order, so that a check that is cut short has a random subset."""
    dice = random.Random(run.settings["sample_seed"])
    target = "in-place" if run.settings["metric_in_place"] else ""
    for index in sorted(range(len(labels)), key=lambda _: dice.random()):
        path = labels[index].path
        source = artifacts.sample_by_path(run)[path].source if path in artifacts.sample_by_path(run) else path
        row = plan.Row(f"m{index}", subjects[index], source, path, os.path.basename(path), target=target)
        yield row
        yield row._replace(id=f"b{index}", target="baseline")
