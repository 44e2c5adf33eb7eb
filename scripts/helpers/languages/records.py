"""JSON Lines, CSV and TSV. Edits change one field of each record, its output, and keep the file valid."""

from __future__ import annotations

import csv
import io
import json
import re
from functools import lru_cache, partial
from itertools import cycle
from typing import Any, Callable, Dict, Iterator, Sequence, Tuple

from helpers.languages.interface import EdgeInput, Edit
from helpers.languages.prose import outputs
from helpers.languages.rows import NEVER_OUTPUT, OUTPUT_OR_REFERENCE, OUTPUTS, SCORE, Record, named

Path = Tuple[Any, ...]  # keys and indexes, from a record down to a string
Fields = Dict[Path, str]


def _strings(value: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """A number counts as blank, so that a numeric prediction still outranks the label beside it."""
    if isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(inner, (*path, key))
    else:
        yield path, value if isinstance(value, str) else ""


def _output_field(records: list[Fields], name_of: Callable[[Path], str]) -> Path | None:
    """Editing a reference or a key would blame the metric for our own edit, so in doubt there is none."""
    names = {path: name_of(path) for record in records for path in record}
    free = [path for path, name in names.items() if not named(NEVER_OUTPUT, name)]
    wordy = {path for record in records for path, text in record.items() if " " in text.strip()}
    ranks = [[path for path in free if named(pattern, names[path])] for pattern in OUTPUTS]
    ranks = [[path for path in rank if path in wordy] or rank for rank in ranks]
    ranks.append(
        [path for path in free if path in wordy or not path or named(OUTPUT_OR_REFERENCE, names[path])]
    )
    found = next(filter(None, ranks), [])
    if len(found) != 1:
        return None
    # A numbered `label` beside a `score` is the class that the score is to predict.
    is_class = named("label", names[found[0]]) and not any(named(one, names[found[0]]) for one in OUTPUTS)
    has_score = any(named(SCORE, name) for name in names.values())
    are_numbers = all(record.get(found[0], "").lstrip("-").isdigit() for record in records)
    return None if is_class and has_score and are_numbers else found[0]


class Records(outputs.TextLanguage):
    unit = "record"

    def read(self, text: str) -> list[Any]:
        """The records, after any header. Raises ValueError."""
        raise NotImplementedError

    def write(self, records: list[Any], like: str) -> str:
        raise NotImplementedError

    def name_of(self, text: str, path: Path) -> str:
        return " ".join(key for key in path if isinstance(key, str))

    def editable(self, data: bytes) -> bool:
        return _fields(self, data) is not None

    def texts(self, data: bytes) -> list[str]:
        return [text for text in (_fields(self, data) or ((), []))[1] if text.strip()]

    def with_texts(self, data: bytes, texts: Sequence[str | None]) -> bytes:
        path, old = _fields(self, data) or ((), [])
        waiting = list(texts)[::-1]

        def replaced(value: Any, steps: Path, text: str) -> Any:
            if not steps:
                return text
            value = value.copy()
            value[steps[0]] = replaced(value[steps[0]], steps[1:], text)
            return value

        def change(records: list[Any]) -> Iterator[Any]:
            for at, (record, was) in enumerate(cycle(zip(records, old))):
                if not waiting and at % len(records) == 0:
                    return
                if not was.strip():
                    yield record
                elif (text := waiting.pop()) is not None:
                    yield replaced(record, path, text)

        return self._rewritten(data, lambda text: self.write(list(change(self.read(text))), text))

    def records(self, data: bytes) -> list[Record]:
        """Each record's fields by name; none if the file has no such fields."""
        records = self.read(data.decode("utf-8-sig")) if self.editable(data) else []
        return records if all(isinstance(record, dict) for record in records) else []

    def with_records(self, data: bytes, records: list[Record]) -> bytes:
        return self._rewritten(data, partial(self.write, records))

    def _rewritten(self, data: bytes, rewrite: Callable[[str], str]) -> bytes:
        """With the file's own byte-order mark, and its final line end or the lack of one."""
        text = data.decode("utf-8-sig")
        new = rewrite(text)
        new = new if text.endswith("\n") else re.sub(r"\r?\n\Z", "", new)
        return new.encode("utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8", "backslashreplace")

    def neutral_edits(self) -> list[Edit]:
        return outputs.space_edits(self) + outputs.unicode_edits(self)

    def edge_inputs(self) -> list[EdgeInput]:
        """Nothing that is built in has the user's fields, so a metric may refuse all of it."""
        return []

    def excerpts(self, data: bytes) -> list[EdgeInput]:
        """Whole records, as a cut through one would be no valid file."""
        one_word = self.in_each(lambda text: text.split()[0])(data)
        cuts = {
            "only its first record": next(self.reductions(data), None),
            "one word in each output": one_word,
        }
        return [EdgeInput("excerpts", what, cut, refusable=True) for what, cut in cuts.items() if cut]

    def reductions(self, data: bytes) -> Iterator[bytes]:
        return iter(outputs.first_parts(self, data))


@lru_cache(maxsize=8)
def _fields(language: Records, data: bytes) -> tuple[Path, list[str]] | None:
    """The output's field, and each record's text there. None if the file cannot be read."""
    try:
        text = data.decode("utf-8-sig")
        records = [dict(_strings(record)) for record in language.read(text)]
    except (ValueError, RecursionError):
        return None
    path = _output_field(records, lru_cache(maxsize=None)(partial(language.name_of, text)))
    return ((), []) if path is None else (path, [record.get(path, "") for record in records])


def line_end(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def _reversed_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _reversed_keys(value[key]) for key in reversed(value)}
    return list(map(_reversed_keys, value)) if isinstance(value, list) else value


class JsonLines(Records):
    name = "JSON Lines"

    def read(self, text: str) -> list[Any]:
        return [json.loads(line) for line in text.split("\n") if line.strip()]

    def write(self, records: list[Any], like: str, spacing: tuple[str, str] | None = None) -> str:
        spacing = spacing or ((", ", ": ") if '": ' in like.partition("\n")[0] else (",", ":"))
        dump = partial(json.dumps, separators=spacing, ensure_ascii=like.isascii())
        return line_end(like).join([*map(dump, records), ""])

    def neutral_edits(self) -> list[Edit]:
        def edit(name: str, probe: str, what: str, bundle: str, change: Any, *spacing: Any) -> Edit:
            def rewrite(text: str) -> str:
                return self.write(change(self.read(text)), text, *spacing)

            def make(data: bytes) -> bytes | None:
                return self._rewritten(data, rewrite) if self.editable(data) else None

            return Edit(name, probe, what, make, bundle)

        wide, narrow = (" , ", " : "), (",", ":")
        return [
            *super().neutral_edits(),
            edit("keys-reversed", "key-order", "reversing the order of keys", "expand", _reversed_keys),
            edit("spaced", "json-spacing", "putting spaces round `:` and `,`", "expand", list, wide),
            edit("compact", "json-spacing", "taking out the spaces between tokens", "compress", list, narrow),
        ]


class Table(Records):
    name = "CSV"

    def _dialect(self, text: str) -> dict[str, Any]:
        header = text.partition("\n")[0]
        delimiter = "\t" if self.suffix == ".tsv" else max(",;\t", key=header.count)
        if self.suffix == ".tsv" and not re.search(r'(?m)(?:^|\t)"[^\t]*""', text):
            return {"delimiter": delimiter, "quoting": csv.QUOTE_NONE, "quotechar": None}
        quoted = header.startswith('"') and header.rstrip().endswith('"')
        return {"delimiter": delimiter, "quoting": csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL}

    def _rows(self, text: str) -> Iterator[list[str]]:
        csv.field_size_limit(max(len(text), csv.field_size_limit()))
        rows = csv.reader(io.StringIO(text, newline=""), strict=True, **self._dialect(text))
        header = next(rows, [])
        yield header
        # With one column, an empty line may be an empty answer.
        yield from (row or [""] for row in rows if len(header) == 1 or row[1:] or "".join(row).strip())

    def read(self, text: str) -> list[Any]:
        try:
            rows = list(self._rows(text))
        except csv.Error as error:
            raise ValueError(error) from None
        if len(set(map(len, rows))) != 1:
            raise ValueError("the rows differ in length")
        return rows[1:]

    def name_of(self, text: str, path: Path) -> str:
        """A first row that reads as a sentence is no header, and names nothing."""
        name: str = next(self._rows(text))[path[0]]
        return name if 0 < len(name.split()) < 4 else "column"

    def records(self, data: bytes) -> list[Record]:
        header, *rows = self._rows(data.decode("utf-8-sig")) if self.editable(data) else [[]]
        return [dict(zip(header, row)) for row in rows] if len(set(header)) == len(header) else []

    def with_records(self, data: bytes, records: list[Record]) -> bytes:
        return self._rewritten(data, partial(self.write, [list(map(str, one.values())) for one in records]))

    def write(self, records: list[Any], like: str) -> str:
        file = io.StringIO(newline="")
        rows = [next(self._rows(like)), *records]
        if self._dialect(like)["quoting"] == csv.QUOTE_NONE:
            return line_end(like).join([*map("\t".join, rows), ""])
        csv.writer(file, lineterminator=line_end(like), **self._dialect(like)).writerows(rows)
        return file.getvalue()


def language(suffix: str) -> Records:
    return JsonLines(suffix) if suffix in (".jsonl", ".ndjson") else Table(suffix)
