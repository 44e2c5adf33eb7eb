"""The files of report_dir: whether they may go there, and putting them there."""

from __future__ import annotations

import os
import stat
from typing import Iterator

from helpers.errors import HarnessError
from helpers.ledger import Ledger
from helpers.probes import CHECKS
from helpers.run import Run

GENERATOR = "metric-validation-harness"
# How each report starts. That is how an earlier one is told from a file of the user's.
OPENINGS = {
    "report.html": f"<!DOCTYPE html>\n<!-- {GENERATOR} report -->\n",
    "report.md": f"<!-- {GENERATOR} report -->\n",
    "junit.xml": f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {GENERATOR} report -->\n',
    "report.json": f'{{\n "generator": "{GENERATOR}",\n',
}
EXAMPLES = "counterexamples"


def check_destination(run: Run, corpus_root: str | None) -> None:
    """Refuse a report_dir that would harm the corpus or a file of the user's, before any time is spent."""
    import tempfile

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
    run.save("destination.json", True)


def _refusal(run: Run, cause: str) -> HarnessError:
    return HarnessError(f"{run.named('report_dir')}: {cause}; choose another folder")


def _within(path: str, folder: str) -> bool:
    """By identity rather than by name, for file systems that ignore case."""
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
    for name, opening in OPENINGS.items():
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
        if name.startswith(prefixes) and not (_is_folder(path) and _only_ours(path)):
            yield path


def _replaceable(path: str, opening: str) -> bool:
    """An earlier report, or an empty file such as `> report.json` makes."""
    if not stat.S_ISREG(os.lstat(path).st_mode):
        return False
    with open(path, "rb") as file:
        head = file.read(200).replace(b"\r\n", b"\n")  # git may have converted a committed report
    return not head or head.startswith(opening.encode())


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _only_ours(folder: str) -> bool:
    """Whether a counterexample could be written here. Notes beside it are no obstacle."""
    return not Ledger(folder, os.path.basename(folder)).obstacle(["reproduce.sh", "before/", "after/"])
