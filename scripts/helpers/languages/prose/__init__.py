"""Markdown and plain text. There are no growth edits: more prose is not worse prose."""

from __future__ import annotations

import re
from typing import Iterator

from helpers.languages import NAME_OF_SUFFIX
from helpers.languages.interface import EdgeInput, Edit, Language, Shape
from helpers.languages.prose import edits, inputs
from helpers.languages.prose.blocks import BLANK, PARAGRAPH

_LINES_PER_PARAGRAPH = 5


class Prose(Language):
    def __init__(self, suffix: str) -> None:
        super().__init__(suffix)
        self.name = NAME_OF_SUFFIX[suffix]
        self.markdown = self.name == "Markdown"

    def editable(self, data: bytes) -> bool:
        return edits.read(data, self.markdown) is not None

    def specimen(self) -> bytes:
        return inputs.specimen(self.markdown).encode()

    def realistic(self, lines: int) -> bytes:
        return inputs.paragraphs(max(1, lines // _LINES_PER_PARAGRAPH)).encode()

    def neutral_edits(self) -> list[Edit]:
        return edits.neutral_edits(self.markdown)

    def gaming_edits(self) -> list[Edit]:
        return edits.suppression_moves() if self.markdown else []

    def edge_inputs(self) -> list[EdgeInput]:
        return inputs.edge_inputs(self.markdown)

    def shapes(self) -> list[Shape]:
        return inputs.shapes()

    def reductions(self, data: bytes) -> Iterator[bytes]:
        """One paragraph alone; then quarters of the blocks, kept or cut; at last, of a block's sentences."""
        blocks = [block for block in edits.read(data, self.markdown) or () if block.kind != BLANK]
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
