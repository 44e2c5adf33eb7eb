"""The `survey` verb: find the artifacts, choose their language and the sample, and say what was left out."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from typing import Callable, Iterable

from helpers.base import tables
from helpers.base.budget import OUT_OF_TIME, share_of
from helpers.base.errors import HarnessError, suggestion
from helpers.base.forking import forked_map
from helpers.base.probes import CHECKS, FAMILIES, PROBES
from helpers.base.run import SKILL, Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus import listing
from helpers.inputs.corpus.artifacts import Artifact, add_facts, spread
from helpers.inputs.corpus.sampling import read_once
from helpers.inputs.settings.resolve import record
from helpers.languages import NAME_OF_SUFFIX, for_suffix, suffix_of
from helpers.trees.globs import matcher
from helpers.trees.ignoring import ignored_in, lies_in
from helpers.trees.patches import decode
from helpers.trees.walking import is_foreign

MAX_FILE_BYTES = 10_000_000
_PARSING_SHARE = 0.25  # of time_budget
# Such files lie beside every kind of corpus, so they do not make it one of prose.
_PAPERWORK = re.compile(
    r"(?i)(?:^|/)(?:readme|licen[cs]e|copying|notice|change|contributing|requirements)[^/]*$"
)


def survey(run: Run) -> None:
    settings = run.settings
    _check_waivers(run)
    unit = settings["corpus_unit"]
    if unit == "project" and not settings["corpus_dir"]:
        raise HarnessError("corpus_unit is project, but corpus_dir is not set; point it at the project")
    if unit == "project" and settings["labels_csv"]:
        run.note("labels_csv was not used: labels need several artifacts, and a project is one")
        settings["labels_csv"] = None
        record(run, run.request)
    demo = not settings["corpus_dir"] and not settings["labels_csv"]
    if demo:
        settings["corpus_dir"] = os.path.join(SKILL, "scripts", "fixtures", "corpus")
        settings["labels_csv"] = os.path.join(SKILL, "scripts", "fixtures", "labels.csv")
        record(run, run.request)
    if settings["report_dir"]:
        from helpers.reports.files import check_destination

        check_destination(run, settings["corpus_dir"])
    root, artifacts = _find(run)
    artifacts.sort()
    columns = ("subject", "path", "size", "suffix")
    tables.write(run.path("artifacts.tsv"), "artifacts", columns, (artifact[:4] for artifact in artifacts))
    sample = spread(artifacts, settings["sample_size"], settings["sample_seed"])
    sample = [artifact if artifact.copy else read_once(run, artifact, n) for n, artifact in enumerate(sample)]
    if unit == "file" and run.request["checks"] != ["validity"]:
        sample = _well_formed(run, sample)
    language = ", ".join(kind for kind, _ in Counter(_kind(a.suffix) for a in artifacts).most_common(4))
    facts = {"root": root, "unit": unit, "language": language, "demo": demo, "locales": _locales(run)}
    add_facts(run, **facts, artifacts=len(artifacts), sampled=len(sample), sample=sample)
    noun = unit.replace("dir", "folder") + "s" * (len(artifacts) != 1)
    share = f"{len(sample):,} ({100 * len(sample) / len(artifacts):.3g}%)"
    metric = settings["metric_cmd"] if run.is_set("metric_cmd") else "the bundled count of AST nodes"
    place = "the demo corpus" if demo else root
    about = {
        "metric": f"{metric} ({settings['metric_direction'] or 'direction not set, read as minimize'})",
        "corpus": f"{len(artifacts):,} {language} {noun} in {place}; the property checks sample {share}",
    }
    if unit == "project":
        files = sum(not name.startswith(".git/") for name in decode(read_bytes(sample[0].copy)).sizes())
        about["corpus"] = f"the {language} project in {root}, of {files:,} file{'s' * (files != 1)}"
    run.save("about.json", about)


def _locales(run: Run) -> list[str]:
    """C, and two installed UTF-8 locales, by preference ones with a decimal comma or unusual case rules."""
    from helpers.runner import process

    if "determinism" not in run.request["checks"]:
        return []
    installed = process.call(process.shell("locale -a"), 10).stdout.split()
    names = [name for name in installed if name.lower().replace("-", "").endswith(".utf8")]
    preferred = ("de_DE", "tr_TR", "fr_FR", "en_US")
    names.sort(key=lambda name: (preferred.index(name[:5]) if name[:5] in preferred else 9, name[0] == "C"))
    return ["C", *names[:2]]


def _check_waivers(run: Run) -> None:
    known = {*PROBES, *FAMILIES, *CHECKS}
    if run.settings["transforms_dir"]:
        from helpers.search.user_edits import executables

        known.update(executables(run))
    for name in run.settings["sensitive_to"]:
        if name not in known:
            hint = suggestion(name, known) or "; use a probe's name, or one of " + ", ".join(FAMILIES)
            raise HarnessError(f"{run.named('sensitive_to')}: no probe or family is called {name!r}{hint}")


def _find(run: Run) -> tuple[str, list[Artifact]]:
    settings = run.settings
    root, labelled = settings["corpus_dir"], []
    if settings["corpus_unit"] == "project":
        return root, [_project(run, root)]
    if settings["labels_csv"] and (not root or "validity" in run.request["checks"]):
        from helpers.inputs.labels.reader import labelled_paths

        labelled = labelled_paths(run)
    named: list[str] | None = None
    if not root:
        root = os.path.commonpath([os.path.dirname(path) for path in labelled])
        named = [path[len(root) :].lstrip("/") for path in labelled]
    if settings["corpus_unit"] == "dir":
        return root, _folders(run, root, named)
    unreadable: list[str] = []
    if named is None:
        sizes = dict(listing.files_below(root, run.folder, unreadable))
        sizes.pop(os.path.relpath(settings["labels_csv"] or root, root), None)
    else:
        sizes = {name: os.path.getsize(os.path.join(root, name)) for name in named}
    _note_left_out(run, unreadable, "cannot be read")
    chosen = _chosen(run, root, list(sizes))
    chosen = chosen if named else _without_ignored(run, root, chosen, labelled)
    large = [name for name in chosen if sizes[name] > MAX_FILE_BYTES]
    limit = f"over the limit of {MAX_FILE_BYTES // 10**6} MB"
    if len(large) == len(chosen):
        raise HarnessError(f"every file in {root} is {limit}; use smaller files")
    _note_left_out(run, large, limit)
    kept = (name for name in chosen if sizes[name] <= MAX_FILE_BYTES)
    return root, [Artifact(name, os.path.join(root, name), sizes[name], suffix_of(name)) for name in kept]


def _without_ignored(run: Run, root: str, names: list[str], labelled: list[str]) -> list[str]:
    """Leave out the files that git ignores, unless they are labelled or the whole corpus is ignored."""
    ignored, meant = ignored_in(os.path.realpath(root), run.folder), set(map(os.path.realpath, labelled))
    hidden = [name for name in names if lies_in(name, ignored)]
    hidden = [name for name in hidden if os.path.realpath(os.path.join(root, name)) not in meant]
    if len(hidden) == len(names):
        return names
    _note_left_out(run, hidden, "ignored by git, so never edited or quoted")
    left_out = set(hidden)
    return [name for name in names if name not in left_out]


def _kind(suffix: str) -> str:
    return NAME_OF_SUFFIX.get(suffix) or suffix or "suffixless"


def _commonest_kind(names: Iterable[str]) -> str:
    """The commonest known language or, if there is none, the commonest suffix."""
    counts: Counter[tuple[bool, bool, str]] = Counter()
    for name in names:
        suffix = suffix_of(name)
        paperwork = suffix in ("", ".md", ".txt") and bool(_PAPERWORK.search(name))
        counts[paperwork, suffix not in NAME_OF_SUFFIX, _kind(suffix)] += 1
    return min(counts, key=lambda key: (key[0], key[1], -counts[key], key[2]), default=(0, 0, ""))[2]


def _chosen(run: Run, root: str, names: list[str]) -> list[str]:
    if not names:
        raise HarnessError(
            f"{run.named('corpus_dir')}: no files in {root}, outside hidden folders, node_modules, "
            "virtual environments and caches; point it at a folder of artifacts"
        )
    if run.settings["corpus_glob"]:
        chosen = list(filter(matcher(run.settings["corpus_glob"]), names))
        if not chosen:
            raise HarnessError(
                f"{run.named('corpus_glob')}: {run.settings['corpus_glob']!r} matches none of the "
                f"{len(names):,} files in {root}, such as {names[0]}; try a pattern such as '*.py'"
            )
        return chosen
    kind = _commonest_kind(names)
    kinds = [_kind(suffix_of(name)) for name in names]
    others = Counter(other for other in kinds if other != kind)
    if others:
        listed = ", ".join(f"{count:,} {other}" for other, count in others.most_common(5))
        more = " and other" if len(others) > 5 else ""
        run.note(f"chose the {kind} files, and left out {listed}{more} files; corpus_glob overrides that")
    return [name for name, other in zip(names, kinds) if other == kind]


def _folders(run: Run, root: str, names: list[str] | None) -> list[Artifact]:
    """The child folders. corpus_glob chooses among them or, if it matches none, among their files."""
    if names is None:
        children = (name for name in sorted(os.listdir(root)) if not is_foreign(name))
        names = [name for name in children if os.path.isdir(os.path.join(root, name))]
    if not names:
        raise HarnessError(
            f"corpus_unit is dir, but {root} has no child folders; point corpus_dir one level up"
        )
    matches = matcher(run.settings["corpus_glob"] or "*")
    paths = ((name, os.path.join(root, name)) for name in list(filter(matches, names)) or names)
    return [
        _of_files(
            name, path, {n: status.st_size for n, status in listing.folder_files(path).items()}, matches
        )
        for name, path in paths
    ]


def _of_files(subject: str, path: str, sizes: dict[str, int], matches: Callable[[str], bool]) -> Artifact:
    own = [file for file in sizes if not is_foreign(file)]
    own = list(filter(matches, own)) or own
    kind = _commonest_kind(own)
    suffixes = Counter(suffix for suffix in map(suffix_of, own) if _kind(suffix) == kind)
    return Artifact(subject, path, sum(sizes.values()), max(suffixes, key=suffixes.__getitem__, default=""))


def _project(run: Run, root: str) -> Artifact:
    """The whole project as one artifact. corpus_glob chooses the files to edit."""
    held = read_once(run, Artifact(os.path.basename(root), root, 0, ""), 0)
    sizes = {
        name: size for name, size in decode(read_bytes(held.copy)).sizes().items() if not is_foreign(name)
    }
    chosen = _chosen(run, root, list(sizes)) if run.settings["corpus_glob"] or not sizes else sizes
    found = _of_files(held.subject, root, sizes, set(chosen).__contains__)
    return held._replace(size=found.size, suffix=found.suffix)


def _well_formed(run: Run, sample: list[Artifact]) -> list[Artifact]:
    def examine(artifact: Artifact) -> tuple[bool, bool]:
        language, data = for_suffix(artifact.suffix), read_bytes(artifact.copy)
        return language.accepts(data), language.editable(data)

    deadline = share_of(run, "survey").at(_PARSING_SHARE)
    groups = forked_map(examine, [[artifact] for artifact in sample], run.settings["parallel_jobs"], deadline)
    answers = [group[0] for group in groups]
    if not any(answers):  # the preflight will show whether the metric takes it
        run.note(f"{sample[0].subject} was measured but not edited: there was no time to parse it", True)
        answers[0] = True, False
    examined = [(artifact, answer[0], answer[1]) for artifact, answer in zip(sample, answers) if answer]
    broken = [artifact.subject for artifact, accepted, _ in examined if not accepted]
    kept = [artifact._replace(editable=editable) for artifact, accepted, editable in examined if accepted]
    if not kept:
        version = "{}.{}".format(*sys.version_info)
        raise HarnessError(
            f"none of the {len(broken)} sampled files parses as {_kind(sample[0].suffix)}, such as "
            f"{broken[0]}; use files that do (Python is read with python3, here {version})"
        )
    _note_left_out(run, broken, "does not parse, which is not the metric's fault")
    _note_left_out(run, [a.subject for a, answer in zip(sample, answers) if not answer], OUT_OF_TIME, True)
    unsure = [artifact.subject for artifact in kept if not artifact.editable and any(map(any, groups))]
    _note_left_out(run, unsure, "measured but not edited, as no edit can be proved there")
    return kept


def _note_left_out(run: Run, names: list[str], reason: str, incomplete: bool = False) -> None:
    if names:
        listed = ", ".join(names[:4]) + (", ..." if names[4:] else "")
        run.note(f"left out {len(names):,} file{'s' * (len(names) > 1)} ({reason}): {listed}", incomplete)
