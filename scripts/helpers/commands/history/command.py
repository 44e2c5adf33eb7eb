"""The command line of labels_from_git.py, and what it prints."""

from __future__ import annotations

import os
import shlex
from types import SimpleNamespace
from typing import Iterator

from helpers.base.errors import HarnessError, printable
from helpers.base.run import SKILL
from helpers.commands.command_line import parse
from helpers.commands.history import fixes, selection, window
from helpers.commands.history.export import LABELS, check_output, export
from helpers.inputs.settings import values as read
from helpers.inputs.settings.table import Setting
from helpers.trees.git import Repository

_THIN_CLASS = 20  # files with each label; fewer get a warning
_LACKING_SHARE = 0.05  # a mirror may drop a few large files
_ABOUT = """Export a repository's files as they were at one time, with a labels.csv whose outcome is 1 for
each file that a later fix touched. The labels are a heuristic: they trust commit messages.
REPO is a clone, bare or not, or a folder of one to label only that.
The repository is only read. Exit codes: 0 done, 2 could not do the job."""


_FLAGS = {
    "output": Setting(str, None, "a new or empty folder"),
    "at": Setting(
        str,
        None,
        "the snapshot: a revision, or a date such as 2019-01-31, at 00:00 UTC (default: three years before "
        "--until, or the middle commit if that is later)",
    ),
    "until": Setting(str, None, "the date or revision where the search for fixes ends (default: the newest)"),
    "branch": Setting(str, "HEAD", "the branch on which dates are looked up"),
    "glob": Setting(str, None, "which files, such as '*.ts,*.tsx' (default: the commonest language)"),
    "fix_pattern": Setting(read.pattern, None, "a regex for a fix's message (default: fix, bug...)"),
    "cosmetic_pattern": Setting(read.pattern, None, "a regex for a cosmetic subject (default: typo...)"),
    "max_files": Setting(read.whole(0, 10**9), 10, "ignore fixes that touch more files; 0 is no limit"),
    "include_cosmetic": Setting(read.present, False, "count cosmetic fixes too"),
    "include_merges": Setting(read.present, False, "count a merge that says fix, with all that it brings"),
    **{
        f"include_{group}": Setting(read.present, False, f"keep what is left out as {group}")
        for group in selection.GROUPS
    },
    "no_renames": Setting(read.present, False, "do not follow renames"),
}


def main() -> int:
    options = parse(_ABOUT, "REPO --output DIR [FLAG...]", 1, _FLAGS)
    if not options.operands or options.output is None:
        raise HarnessError("name a repository and a folder to write: REPO --output DIR; see --help")
    options.repo = options.operands[0]
    options.cosmetic_pattern = options.cosmetic_pattern or read.pattern(fixes.COSMETIC)
    print(printable("\n".join(_label(options))))
    return 0


def _label(options: SimpleNamespace) -> Iterator[str]:
    repository = Repository(os.path.expanduser(options.repo))
    output = os.path.abspath(os.path.expanduser(options.output))
    check_output(repository, output)
    start, end = window.choose(repository, options.at, options.until, options.branch)
    blobs = repository.files(start)
    included = [group for group in selection.GROUPS if getattr(options, "include_" + group)]
    inside = (path for path in blobs if path.startswith(repository.prefix))
    paths, kind, left_out = selection.choose(inside, options.glob, included)
    lacking = repository.lacking(start)
    present = [path for path in paths if blobs[path] not in lacking]
    if len(paths) - len(present) > _LACKING_SHARE * len(paths):
        raise HarnessError(
            f"this clone lacks {len(paths) - len(present)} of the snapshot's {len(paths)} files. A blobless "
            "clone keeps just those that never changed again, so its labels would be biased towards 0; "
            "clone again without --filter"
        )
    cosmetic = None if options.include_cosmetic else options.cosmetic_pattern
    rules = fixes.Rules(
        options.fix_pattern, cosmetic, options.max_files, options.include_merges, not options.no_renames
    )
    traced = fixes.trace(repository.commits(start, end), present, rules)
    surviving = {traced.last_seen.get(path) for path in repository.files(end)}
    days = [window.day_of(repository.main_line(commit)[0][0]) for commit in (start, end)]
    written = export(repository, output, blobs, traced.fixes)

    positives, kinds = sum(bool(traced.fixes[path]) for path in written), traced.kinds
    groups = ", ".join(f"{count} {group} (--include-{group})" for group, count in left_out.items())
    yield f"snapshot: {start[:10]} of {days[0]}: {len(written)} {kind} files" + (
        groups and f"; left out {groups}"
    )
    yield (
        f"watched:  to {end[:10]} of {days[1]}: {sum(kinds.values())} commits, {kinds['fix']} of them fixes; "
        f"not counted: {kinds['merge']} merges, {kinds['cosmetic']} cosmetic, {kinds['sweeping']} sweeping"
    )
    share = f"{positives} of {len(written)} files ({positives / len(written):.0%})"
    yield f"labels:   {share} were touched by a later fix"
    gone = sum(path not in surviving and not traced.fixes[path] for path in written)
    unwritten = sorted(set(paths) - set(written))
    yield from _warnings(repository, positives, len(written) - positives, gone, unwritten)
    yield "These labels are a heuristic (references/choose-a-metric.md). Next, adding --metric-cmd 'CMD':"
    script = os.path.join(SKILL, "scripts", "check-validity.sh")
    yield shlex.join(["bash", script, "--labels-csv", os.path.join(output, LABELS)])


def _warnings(
    repository: Repository, positives: int, negatives: int, gone: int, unwritten: list[str]
) -> Iterator[str]:
    if min(positives, negatives) < _THIN_CLASS:
        remedy = "a longer window or another --fix-pattern" if positives < negatives else "a shorter window"
        yield (
            f"warning:  too thin to settle much: {positives} positive and {negatives} negative files, where "
            f"{_THIN_CLASS} of each is a start; try {remedy}, or a larger repository"
        )
    if repository.shallow:
        yield "warning:  this clone is shallow, so history may be missing; `git fetch --unshallow` gets it"
    if repository.guessed:
        yield (
            f"warning:  this clone lacks files, so renames may be missed in {repository.guessed} commits, "
            "and the labels of moved files biased; clone again without --filter"
        )
    if gone:
        yield f"warning:  files labelled 0 that were gone before the end, so had less time for a fix: {gone}"
    if unwritten:
        yield (
            f"warning:  files left out because the clone lacks them or their names cannot be exported: "
            f"{len(unwritten)}, such as {unwritten[0]!r}; the labels of the rest may be biased"
        )
