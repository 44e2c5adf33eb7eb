"""Markdown and plain text. There are no growth edits: more prose is not worse prose."""

from __future__ import annotations

import re
from itertools import cycle
from typing import Iterator, Sequence

from helpers.languages import NAME_OF_SUFFIX
from helpers.languages.interface import EdgeInput, Edit, InputShape, Language
from helpers.languages.prose import edits, inputs, outputs
from helpers.languages.prose.blocks import BLANK, LINES, PARAGRAPH

_LINES_PER_PARAGRAPH = 5


class Prose(outputs.TextLanguage):
    def __init__(self, suffix: str) -> None:
        super().__init__(suffix)
        self.name = NAME_OF_SUFFIX[suffix]
        self.markdown = self.name == "Markdown"

    def editable(self, data: bytes) -> bool:
        return edits.read(data, self.markdown) is not None

    def _lines(self, data: bytes) -> list[tuple[str, str]]:
        """Each line, as its text and the rest. In Markdown, only a paragraph's lines have a text."""
        return [
            (text, line[len(text) :])
            for block in edits.read(data, self.markdown) or ()
            for line in re.findall(r"[^\n]*\n|[^\n]+", block.text)
            for has_text in [line.strip() and (block.kind == PARAGRAPH or not self.markdown)]
            for text in [line.rstrip("\r\n") if has_text else ""]
        ]

    def texts(self, data: bytes) -> list[str]:
        return [text for text, _ in self._lines(data) if text]

    def with_texts(self, data: bytes, texts: Sequence[str | None]) -> bytes:
        lines, waiting = self._lines(data), list(texts)[::-1]
        pieces = ["\ufeff" if data.startswith(b"\xef\xbb\xbf") else ""]
        for at, (text, rest) in enumerate(cycle(lines)):
            if at and at % len(lines) == 0:
                if not waiting:
                    break
                pieces.append("\n" * (self.markdown + (not data.endswith(b"\n"))))
            new = waiting.pop() if text else ""
            pieces.append("" if new is None else new + (rest or "\n" * (not new)))
        return "".join(pieces).encode("utf-8", "surrogateescape")

    def normalised(self, form: outputs.Form, text: str) -> str:
        """Code, tags and links are matched by their exact characters."""
        return text if self.markdown and re.search(r"[`<\[]", text) else super().normalised(form, text)

    def specimen(self) -> bytes:
        return inputs.specimen(self.markdown).encode()

    def realistic(self, lines: int) -> bytes:
        return inputs.paragraphs(max(1, lines // _LINES_PER_PARAGRAPH)).encode()

    def neutral_edits(self) -> list[Edit]:
        spaces = edits.space_edits() if self.markdown else outputs.space_edits(self)
        return edits.neutral_edits(self.markdown, spaces) + outputs.unicode_edits(self)

    def gaming_edits(self) -> list[Edit]:
        return edits.suppression_moves() if self.markdown else []

    def edge_inputs(self) -> list[EdgeInput]:
        return inputs.edge_inputs(self.markdown)

    def shapes(self) -> list[InputShape]:
        return inputs.shapes()

    def reductions(self, data: bytes) -> Iterator[bytes]:
        """One paragraph alone; then quarters of the blocks, kept or cut; at last, of a block's sentences."""
        blocks = [block for block in edits.read(data, self.markdown) or () if block.kind != BLANK]
        if blocks and blocks[0].kind == LINES:
            yield from outputs.first_parts(self, data)
            return
        parts, separator = [block.text for block in blocks], "\r\n" if b"\r\n" in data else "\n"
        choices = [[block.text] for block in blocks if block.kind == PARAGRAPH][:1]
        if len(blocks) == 1 and choices:
            parts, separator, choices = re.split(r"(?<=[.!?])\s+(?=[A-Z])", parts[0]), " ", []
        step = -(-len(parts) // 4) or 1
        starts = range(0, len(parts), step)
        choices += [parts[start : start + step] for start in starts]
        choices += [parts[:start] + parts[start + step :] for start in starts]
        ending = "\r\n" if data.endswith(b"\r\n") else "\n" if data.endswith(b"\n") else ""
        for text in dict.fromkeys(separator.join(choice).rstrip("\r\n") for choice in choices if choice):
            smaller = (text + ending).encode("utf-8", "surrogateescape")
            if len(smaller) < len(data) and self.editable(smaller):
                yield smaller


def language(suffix: str) -> Language:
    return Prose(suffix)
