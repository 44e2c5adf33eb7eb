"""Python, as the running interpreter reads it. Each part is imported only when it is asked for."""

from __future__ import annotations

from typing import Iterator, Sequence

from helpers.languages.constructs import Grammar
from helpers.languages.interface import EdgeInput, Edit, InputShape, Language


class Python(Language):
    name = "Python"

    def accepts(self, data: bytes) -> bool:
        from helpers.languages.python import pieces, source

        return pieces.parses(data) if pieces.is_large(data) else source.analyse(data) is not None

    def editable(self, data: bytes) -> bool:
        from helpers.languages.python.rewriting import source_to_edit

        return self.accepts(data) and source_to_edit(data) is not None

    def specimen(self) -> bytes:
        from helpers.languages.python.samples import SPECIMEN

        return SPECIMEN.encode()

    def realistic(self, lines: int) -> bytes:
        from helpers.languages.python.samples import realistic

        return realistic(lines).encode()

    def neutral_edits(self) -> list[Edit]:
        from helpers.languages.python.neutral import EDITS

        return list(EDITS)

    def growth_edits(self) -> list[Edit]:
        from helpers.languages.python.growth import EDITS

        return list(EDITS)

    def gaming_edits(self) -> list[Edit]:
        from helpers.languages.python.gaming import MOVES

        return list(MOVES)

    def edge_inputs(self) -> list[EdgeInput]:
        from helpers.languages.python.inputs import edge_inputs

        return edge_inputs()

    def vouches_for(self, cut: bytes) -> bool:
        from helpers.languages.python.parsing import compiles

        return b" " in cut and compiles(cut)  # a lone name compiles, but fails when it is imported

    def grammar(self) -> Grammar:
        from helpers.languages.python.inputs import grammar

        return grammar()

    def shapes(self) -> list[InputShape]:
        from helpers.languages.python.inputs import SHAPES

        return list(SHAPES)

    def combine(self, data: bytes, edits: Sequence[Edit]) -> tuple[bytes, list[Edit]]:
        from helpers.languages.python.rewriting import apply_bundle

        return apply_bundle(data, edits) or super().combine(data, edits)

    def reductions(self, data: bytes) -> Iterator[bytes]:
        from helpers.languages.python.reductions import reductions

        return reductions(data)

    def show(self, data: bytes) -> str:
        from helpers.languages.python.parsing import declared_encoding

        try:
            return data.decode(declared_encoding(data))
        except (LookupError, ValueError):
            return super().show(data)


def language(suffix: str) -> Language:
    return Python(suffix)
