"""Records in files whose suffix does not say so: one JSON document, or lines that start with a key."""

from __future__ import annotations

import json
import re
from typing import Any

from helpers.languages.records import Records, line_end
from helpers.languages.rows import OUTPUTS, Rows, named

_FEWEST_RECORDS = 3  # fewer could look like records by chance
_KEYED_LINE = re.compile(r"(\S+)([ \t]?)(.*)")


def _lines(text: str) -> list[str]:
    return [line.rstrip("\r") for line in text.split("\n") if line.strip()]


class ContentRecords(Records):
    def recognises(self, text: str) -> bool:
        """Whether a file that `read` takes is surely of this layout."""
        raise NotImplementedError


class JsonDocument(ContentRecords):
    """A list of records, which may be an object's only list; or an object from ids to outputs."""

    name = "JSON"

    def _holder(self, document: Any) -> str | None:
        """The key of the only list of records in an object."""
        lists = [key for key, one in document.items() if isinstance(one, list)]
        return lists[0] if len(lists) == 1 and not re.search("[0-9]", lists[0]) else None

    def _is_ranking(self, document: dict[str, Any]) -> bool:
        """Whether it is an object from queries to the scores of their documents."""
        groups = document.values()
        return (
            all(
                isinstance(group, dict) and all(type(one) in (int, float) for one in group.values())
                for group in groups
            )
            and len({key for group in groups for key in group}) >= _FEWEST_RECORDS
        )

    def read(self, text: str) -> list[Any]:
        document = json.loads(text)
        if isinstance(document, list):
            return document
        if not isinstance(document, dict):
            raise ValueError("it holds a single value")
        if (holder := self._holder(document)) is not None:
            return list(document[holder])
        if self._is_ranking(document):
            pairs = ((query, pair) for query, group in document.items() for pair in group.items())
            return [{"query": query, "item": item, "score": score} for query, (item, score) in pairs]
        return [
            {"id": key, "": one} if isinstance(one, dict) else {"id": key, "output": one}
            for key, one in document.items()
        ]

    def write(self, records: list[Any], like: str) -> str:
        old = json.loads(like)
        new: Any = records
        if isinstance(old, dict) and (holder := self._holder(old)) is not None:
            new = {**old, holder: records}
        elif isinstance(old, dict) and self._is_ranking(old):
            new = {}
            for record in records:
                new.setdefault(record["query"], {})[record["item"]] = record["score"]
        elif isinstance(old, dict):
            new = dict(tuple(record.values()) for record in records)
        indent = re.search(r"\n([ \t]*)\S", like)
        return json.dumps(new, indent=indent[1] if indent else None, ensure_ascii=like.isascii()) + "\n"

    def recognises(self, text: str) -> bool:
        document, records = json.loads(text), self.read(text)
        if isinstance(document, dict) and self._holder(document) is None:
            return all(re.search("[0-9]", key) for key in document)
        if all(isinstance(record, str) for record in records):
            return isinstance(document, list)
        if not all(isinstance(record, dict) for record in records):
            return False
        rows = Rows(records)
        has_output = any(named("|".join((*OUTPUTS, "answer", "caption")), name) for name in records[0])
        return has_output or bool(rows.key and (rows.score or rows.items))


class KeyedLines(ContentRecords):
    """`utt7 the words that were heard`, as speech recognisers write them."""

    name = "keyed lines"

    def read(self, text: str) -> list[Any]:
        found = [_KEYED_LINE.fullmatch(line) for line in _lines(text)]
        if not all(found):
            raise ValueError("a line starts with white space")
        return [{"id": line[1], "output": line[3]} for line in found if line]

    def write(self, records: list[Any], like: str) -> str:
        space = "\t" if re.match(r"\S+\t", like) else " "
        return line_end(like).join([*(space.join(record.values()) for record in records), ""])

    def recognises(self, text: str) -> bool:
        records = self.read(text)
        keys = {record["id"] for record in records}
        # Keys are alike but for their digits, which answers such as `H2O` and `B52` are not.
        forms = {re.sub("[0-9]+", "0", key) for key in keys}
        are_keys = len(forms) == 1 and re.fullmatch(r"[A-Za-z][\w.-]*0[\w.-]*|0[_-][0_-]+", min(forms))
        are_texts = any(one["output"] for one in records) and not any(
            "\t" in one["output"] for one in records
        )
        return bool(are_keys) and are_texts and len(keys) == len(records)


class RankingLines(ContentRecords):
    """`q1 Q0 d7 1 12.5 mine`, as in a TREC run; or just `q1 d7 12.5`."""

    name = "ranking"
    _COLUMNS = {3: ("query", "item", "score"), 6: ("query", "unused", "item", "rank", "score", "run")}

    def read(self, text: str) -> list[Any]:
        rows = [line.split() for line in _lines(text)]
        widths = set(map(len, rows))
        if len(widths) != 1 or len(rows[0]) not in self._COLUMNS:
            raise ValueError("the lines do not have the columns of a ranking")
        return [dict(zip(self._COLUMNS[len(row)], row)) for row in rows]

    def write(self, records: list[Any], like: str) -> str:
        space = "\t" if "\t" in like else " "
        return line_end(like).join([*(space.join(record.values()) for record in records), ""])

    def recognises(self, text: str) -> bool:
        rows = Rows(self.read(text))
        has_numbered_queries = all(re.search("[0-9]", one["query"]) for one in rows.records)
        return bool(rows.score) and has_numbered_queries and len(rows.groups) < len(rows.records)


_LAYOUTS = {"document": JsonDocument, "ranking": RankingLines, "keyed": KeyedLines}


def layout_of(suffix: str, data: bytes) -> str:
    for layout in ("document",) if suffix == ".json" else ("ranking", "keyed"):
        candidate = _LAYOUTS[layout](suffix)
        try:
            text = data.decode("utf-8-sig")
            if len(candidate.read(text)) >= _FEWEST_RECORDS and candidate.recognises(text):
                return layout
        except (ValueError, RecursionError):
            continue
    return ""


def language(layout_and_suffix: str) -> Records:
    layout, dot, suffix = layout_and_suffix.partition(".")
    return _LAYOUTS[layout](dot + suffix)
