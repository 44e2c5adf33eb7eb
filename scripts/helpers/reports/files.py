"""The files of report_dir: whether they may go there, and putting them there."""

from __future__ import annotations

import os
import stat
import tempfile
from typing import Any, Iterator, Mapping, Sequence

from helpers.base.errors import HarnessError
from helpers.base.probes import CHECKS
from helpers.base.run import Run
from helpers.reports import document, junit, markdown, page
from helpers.reports.counterexamples import SCRIPT, SIDES, example_files
from helpers.reports.document import GENERATOR, Document, Part
from helpers.reports.model import serialised
from helpers.reports.provenance import provenance, versions
from helpers.trees.owned import OwnedFiles, write_whole
from helpers.trees.patches import File

# Each format's file, with its first bytes and its renderer. The first bytes tell an earlier report from a
# user's file.
FORMATS = {
    "report.html": (page.OPENING, page.as_html),
    "report.md": (markdown.OPENING, markdown.as_markdown),
    "junit.xml": (junit.OPENING, junit.as_junit),
    "report.json": (
        f'{{\n "generator": "{GENERATOR}",\n',
        lambda whole: serialised({"generator": GENERATOR, **whole.data}) + "\n",
    ),
}
EXAMPLES = "counterexamples"


def check_destination(run: Run, corpus_root: str | None) -> None:
    """Refuse a report_dir that would harm the corpus or a file of the user's, before any time is spent."""
    folder = run.settings["report_dir"]
    examples = os.path.join(folder, EXAMPLES)
    if corpus_root and _within(folder, corpus_root):
        raise _refusal(run, f"{folder} is inside the corpus, which is never written to")
    if corpus_root and _within(corpus_root, examples):
        raise _refusal(run, f"the corpus is inside {examples}, which each report replaces")
    try:
        _spare_users_files(run)
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _refusal(run, f"cannot write to {folder}: {error.strerror}") from None
    run.amend(destination=folder)


def write_files(run: Run, report: dict[str, Any]) -> None:
    examples = {
        document.folder_name(check["name"], finding["probe"]): example_files(run, check["name"], finding)
        for check in report["checks"]
        for finding in check["findings"]
        if finding["counterexample"]
    }
    scripts = {name: f"{EXAMPLES}/{name}/{SCRIPT}" for name, files in examples.items() if SCRIPT in files}
    _write(run, document.of_run(run, {**report, **provenance(run), "reproduce": scripts}), examples)


def write_comparison(
    run: Run, comparison: Mapping[str, Any], metrics: Sequence[tuple[str, Run, dict[str, Any]]]
) -> None:
    parts = [
        Part(name, own, {**report, **provenance(own), "versions": versions(run)})
        for name, own, report in metrics
    ]
    _write(run, document.of_comparison(comparison, parts), {})


def _write(run: Run, whole: Document, examples: Mapping[str, Mapping[str, File]]) -> None:
    folder = run.settings["report_dir"]
    home = os.path.join(folder, EXAMPLES)
    reports = {name: File(render(whole).encode()) for name, (_, render) in FORMATS.items()}
    try:
        _spare_users_files(run)  # again, as the run may have been long
        for name in sorted({*examples, *_example_folders(home)}):
            owned = OwnedFiles(os.path.join(home, name), name)
            if owned.digests or examples.get(name):
                owned.replace(examples.get(name, {}))
                if not os.listdir(home):
                    os.rmdir(home)
        write_whole(folder, reports)
    except OSError as error:
        raise _refusal(run, f"cannot write to {folder}: {error.strerror}") from None


def _example_folders(home: str) -> list[str]:
    names = os.listdir(home) if _is_folder(home) else []
    return [name for name in names if _is_folder(os.path.join(home, name))]


def _refusal(run: Run, cause: str) -> HarnessError:
    return HarnessError(f"{run.named('report_dir')}: {cause}; choose another folder")


def _within(path: str, folder: str) -> bool:
    """Whether a path lies in a folder. It compares files, not names, as some file systems ignore case."""
    path = os.path.realpath(path)
    while os.path.exists(folder):
        if os.path.exists(path) and os.path.samefile(path, folder):
            return True
        if path == os.path.dirname(path):
            break
        path = os.path.dirname(path)
    return False


def _spare_users_files(run: Run) -> None:
    for path in _obstacles(run):
        raise _refusal(run, f"{path} is in the way, and is no part of an earlier report")


def _obstacles(run: Run) -> Iterator[str]:
    for name, (opening, _) in FORMATS.items():
        path = os.path.join(run.settings["report_dir"], name)
        if os.path.lexists(path) and not _replaceable(path, opening):
            yield path
    examples = os.path.join(run.settings["report_dir"], EXAMPLES)
    if os.path.lexists(examples) and not _is_folder(examples):
        yield examples
    # Which probes will fail is not known yet, so any check's folder may be needed.
    prefixes = tuple(check + "-" for check in (*CHECKS, *run.request["checks"]))
    for name in os.listdir(examples) if _is_folder(examples) else []:
        path = os.path.join(examples, name)
        if name.startswith(prefixes):
            yield from _example_obstacles(path) if _is_folder(path) else [path]


def _example_obstacles(folder: str) -> list[str]:
    """The user's files that a counterexample would overwrite. Notes and tools' caches there are safe."""
    wanted = [SCRIPT, *(side + "/" for side in SIDES)]
    for side in SIDES:
        names = os.listdir(os.path.join(folder, side)) if _is_folder(os.path.join(folder, side)) else []
        visible = (f"{side}/{name}" for name in names if not name.startswith("."))
        wanted += [name for name in visible if os.path.isfile(os.path.join(folder, name))]
    obstacle = OwnedFiles(folder, os.path.basename(folder)).obstacle(wanted)
    return [obstacle] if obstacle else []


def _replaceable(path: str, opening: str) -> bool:
    """An earlier report, or an empty file such as `> report.json` makes."""
    if not stat.S_ISREG(os.lstat(path).st_mode):
        return False
    with open(path, "rb") as file:
        head = file.read(200).replace(b"\r\n", b"\n")  # git may have converted a committed report
    return not head or head.startswith(opening.encode())


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)
