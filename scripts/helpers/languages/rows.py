"""What the fields of records are for, by their names; and the edits that move or change whole records."""

from __future__ import annotations

import math
import re
from typing import Any, Callable, Dict, List, Sequence

Record = Dict[str, Any]
Group = List[Record]

# `output` is the reference where there is a `prediction`, so the first pattern outranks the second.
OUTPUTS = (
    r"pred|preds|predict\w*|hyp|hypothes[ie]s|candidate|generat\w+|mt|(?:model|system) (?:output|answer)",
    r"outputs?|out|responses?|completion|guess",
)
OUTPUT_OR_REFERENCE = r"answers?|summary|translation|transcript\w*|caption|reply|text|content|label"
_REFERENCE = r"ref|refs|references?|gold\w*|expected|targets?|tgt|truth|true|correct|ideal"
_KEY = r"ids?|key|index|idx|qid|uid|uuid|docid|docno"
_ABOUT = r"time|at|seconds|ms|latency|tokens|scores?|prob\w*|confidence|count|length|cost|config|format"
_INPUT = r"questions?|prompt|query|inputs?|source|src|context|instruction|document|article"
NEVER_OUTPUT = "|".join((_REFERENCE, _KEY, _ABOUT, _INPUT))
_GROUP = r"query|qid|user|topic|question|sentence id"
_CHOSEN = "|".join((*OUTPUTS, "answer|label|class|choice|token"))  # `predicted_id` is an output, and no key
_GRADE = r"labels?|answers?|solution|relevan\w+|rel|actual"
SCORE = r"scores?|prob|proba|probability|confidence|logit|similarity|pred|predict\w*"


def named(pattern: str, name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()
    return bool(re.search(rf"\b(?:{pattern})\b", words))


def _is_number(value: Any) -> bool:
    try:
        return not isinstance(value, bool) and math.isfinite(float(value))
    except (TypeError, ValueError, OverflowError):
        return False


def _only(names: list[str]) -> str:
    return names[0] if len(names) == 1 else ""


class Rows:
    """A file's records, in groups that share a key, such as the documents that were ranked for one query."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = list(records)
        names = [name for name in (records[0] if records else ()) if all(name in one for one in records)]
        keys = [name for name in names if named(f"{_KEY}|{_GROUP}", name) and not named(_CHOSEN, name)]
        self.keys = keys = keys if names[1:] else []
        repeated = [name for name in keys if 1 < len({repr(one[name]) for one in records}) < len(records)]
        # Where a group has no numbers, the order of its rows is its ranking, so the widest key is taken.
        self.key = next(iter([name for name in repeated if named(_GROUP, name)] + repeated + keys), "")
        free = [name for name in names if name not in keys and not named(_REFERENCE, name)]
        outputs = [name for name in free if named("|".join((*OUTPUTS, SCORE)), name)]
        graded = [name for name in free if outputs and name not in outputs and named(_GRADE, name)]
        self.references = [name for name in names if named(_REFERENCE, name) or name in graded]
        self.score = _only([name for name in outputs if all(_is_number(one[name]) for one in records)])
        lists = [name for name in free if all(isinstance(one[name], list) for one in records)]
        self.items = _only(
            [name for name in lists if name in outputs] or [n for n in lists if n not in graded]
        )
        groups: dict[str, Group] = {}
        for at, record in enumerate(records):
            groups.setdefault(repr(record[self.key] if self.key else at), []).append(record)
        self.groups = list(groups.values())

    def numbers(self) -> list[float]:
        return [float(record[self.score]) for record in self.records] if self.score else []

    def with_numbers(self, numbers: Sequence[float]) -> Rows:
        """A number that the file holds as text stays text."""
        return Rows(
            [
                {**record, self.score: repr(number) if isinstance(record[self.score], str) else number}
                for record, number in zip(self.records, numbers)
            ]
        )

    def in_ranks(self) -> list[Group]:
        """Each group from its highest number down."""
        return [sorted(group, key=lambda record: -float(record[self.score])) for group in self.groups]

    def with_items(self, change: Callable[[list[Any]], list[Any]]) -> list[Record]:
        return [{**record, self.items: change(record[self.items])} for record in self.records]

    def reordered(self, step: int, within: bool) -> list[Record]:
        """The groups backwards, or with every `step`th one in turn; and their own rows too, if `within`."""

        def moved(items: list[Any]) -> list[Any]:
            return [item for start in range(step) for item in items[::-1][start::step]]

        return [record for group in moved(self.groups) for record in (moved(group) if within else group)]

    def mismatched(self, field: str) -> list[Record]:
        """Each group gets the next one's key, or each record the next one's reference."""
        groups = self.groups if field == self.key else [[record] for record in self.records]
        following = groups[1:] + groups[:1]
        return [{**one, field: other[0][field]} for group, other in zip(groups, following) for one in group]
