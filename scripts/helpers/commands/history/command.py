"""The command line of labels_from_git.py, and what it prints."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from typing import Iterator, Sequence

from helpers.base.errors import HarnessError, printable
from helpers.base.run import SKILL, VERSION
from helpers.base.signals import exit_on_signals
from helpers.commands.history import fixes, selection, window
from helpers.commands.history.export import LABELS, check_output, export
from helpers.trees.git import Repository

_THIN_CLASS = 20
_ABOUT = """Export a repository's files as they were at one time, with a labels.csv whose outcome is 1 for
each file that a later fix touched. The labels are a heuristic: they trust commit messages.
The repository is only read. Exit codes: 0 done, 2 could not do the job."""


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE | re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise argparse.ArgumentTypeError(f"not a regular expression ({error})") from None


def _count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError("expected a whole number, or 0 for no limit")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="labels_from_git.py", description=_ABOUT, allow_abbrev=False)
    add = parser.add_argument
    add("repo", metavar="REPO", help="a clone, bare or not, or a folder of one to label only that")
    add("--output", metavar="DIR", required=True, help="a new or empty folder")
    add(
        "--at",
        metavar="DATE_OR_REV",
        help="the snapshot; a date such as 2019-01-31 is 00:00 UTC (default: three years before "
        "--until, or the middle commit if that is later)",
    )
    add("--until", metavar="DATE_OR_REV", help="where the search for fixes ends (default: the newest commit)")
    add("--branch", default="HEAD", help="the branch on which dates are looked up (default: HEAD)")
    add("--glob", help="which files, such as '*.ts,*.tsx' (default: the commonest language)")
    add(
        "--fix-pattern",
        metavar="REGEX",
        type=_pattern,
        help="what a fix's message says (default: fix, bug...)",
    )
    add(
        "--cosmetic-pattern",
        metavar="REGEX",
        type=_pattern,
        default=fixes.COSMETIC,
        help="what a cosmetic fix's subject says (default: typo, docs, lint...)",
    )
    add(
        "--max-files",
        metavar="N",
        type=_count,
        default=10,
        help="larger commits are sweeping (default: 10; 0: none)",
    )
    add("--include-cosmetic", action="store_true", help="count cosmetic fixes too")
    add("--include-merges", action="store_true", help="count a merge that says fix, with all that it brings")
    for group in selection.GROUPS:
        add(f"--include-{group}", action="store_true", help=f"keep what is left out as {group}")
    add("--no-renames", action="store_true", help="do not follow renames")
    add("--version", action="version", version=f"metric-validation-harness {VERSION}")
    return parser


def main(arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    exit_on_signals()
    try:
        lines = list(_label(options))
    except (HarnessError, OSError) as error:
        print("error:", printable(str(error)), file=sys.stderr)
        return 2
    sys.stdout.buffer.write(printable("\n".join(lines) + "\n").encode())
    return 0


def _label(options: argparse.Namespace) -> Iterator[str]:
    repository = Repository(os.path.expanduser(options.repo))
    output = os.path.abspath(os.path.expanduser(options.output))
    check_output(repository, output)
    start, end = window.choose(repository, options.at, options.until, options.branch)
    blobs = repository.files(start)
    included = [group for group in selection.GROUPS if getattr(options, "include_" + group)]
    inside = (path for path in blobs if path.startswith(repository.prefix))
    paths, kind, left_out = selection.choose(inside, options.glob, included)
    cosmetic = None if options.include_cosmetic else options.cosmetic_pattern
    rules = fixes.Rules(
        options.fix_pattern, cosmetic, options.max_files, options.include_merges, not options.no_renames
    )
    traced = fixes.trace(repository.commits(start, end), paths, rules)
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
    yield "These labels are a heuristic (references/validity.md). Next, adding --metric-cmd 'CMD':"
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
        yield f"warning:  this clone lacks files, so renames may be missed in {repository.guessed} commits"
    if gone:
        yield f"warning:  files labelled 0 that were gone before the end, so had less time for a fix: {gone}"
    if unwritten:
        yield (
            f"warning:  files left out because the clone lacks them or their names cannot be exported: "
            f"{len(unwritten)}, such as {unwritten[0]!r}"
        )
