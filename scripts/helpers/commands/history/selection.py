"""Choose the files to label. Tests, docs and vendored code follow other rules, and inflate an AUC."""

from __future__ import annotations

import re
from collections import Counter
from typing import Collection, Iterable

from helpers.base.errors import HarnessError
from helpers.languages import NAME_OF_SUFFIX, suffix_of
from helpers.trees.globs import matcher
from helpers.trees.walking import is_foreign

GROUPS = {
    "vendored": r"(?i:(?:^|/)(?:_?vendor(?:ed)?|third[-_]?party|3rd[-_]?party|extern(?:al)?|deps)/)"
    r"|(?:^|/)site-packages/|\.min\.\w+$",
    "tests": r"(?i:(?:^|/)(?:(?:[^/]*[._-])?tests?|__tests__|specs?|testdata|fixtures|e2e)/)"
    r"|(?:^|/)(?:test_[^/]*|conftest|tests?)\.\w+$|(?:[._-](?:tests?|spec)|[a-z0-9]Tests?)\.\w+$",
    "docs": r"(?i:(?:^|/)(?:docs?|documentation)/|^(?:[^/]+/)?(?:examples|samples|demos)/|^(?:example|demo)/"
    r"|\.(?:md|markdown|rst|adoc|txt)$)",
}
# Languages that the harness cannot edit, but whose files validity can measure all the same.
_OTHER_CODE = re.compile(r"\.(?:rb|php|kt|swift|scala|lua|pl|r|sh|ex|erl|hs|ml|dart|m|clj|jl|zig|vue)")


def _language(path: str) -> str:
    suffix = suffix_of(path)
    return NAME_OF_SUFFIX.get(suffix) or (suffix if _OTHER_CODE.fullmatch(suffix) else "")


def choose(
    paths: Iterable[str], glob: str | None, included: Collection[str]
) -> tuple[list[str], str, Counter[str]]:
    """The files, what kind they are, and how many of that kind each group left out."""
    # As in a corpus, hidden files do not count. That also bars `..` and `.git` from the export.
    visible = [path for path in paths if all(path.split("/")) and not is_foreign(path)]
    groups = {
        path: next((name for name, pattern in GROUPS.items() if re.search(pattern, path)), "")
        for path in visible
    }
    if glob:
        kind, candidates = repr(glob), list(filter(matcher(glob), visible))
    else:
        own = Counter(filter(None, (_language(path) for path in visible if not groups[path])))
        counts = own or Counter(filter(None, map(_language, visible)))
        if not counts:
            raise HarnessError(
                "the snapshot has no files in a known language; choose some with --glob '*.EXT'"
            )
        kind = min(counts, key=lambda name: (-counts[name], name))
        candidates = [path for path in visible if _language(path) == kind]
    left_out = Counter(groups[path] for path in candidates if groups[path] not in ("", *included))
    chosen = [path for path in candidates if groups[path] not in left_out]
    if not chosen:
        remedy = " or ".join(f"--include-{name}" for name in left_out) or "another --glob, or a later --at"
        raise HarnessError(f"the snapshot has no {kind} files that the rules keep; try {remedy}")
    return chosen, kind, left_out
