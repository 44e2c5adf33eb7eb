"""JavaScript, TypeScript, Java, C, C++, C#, Go and Rust: one lexer, and a table row for each.

dialects, lexer, script_lexer, source   read a file, and prove an edit
comments, outline, places               find its doc comments, statements, functions and free places
neutral, growth, gaming, hiding         propose edits
writer, inputs                          write new code
reductions                              cut a counterexample down
"""

from __future__ import annotations

import re
from typing import Iterator

from helpers.languages.c_family import source
from helpers.languages.c_family.dialects import dialect_of
from helpers.languages.constructs import Grammar
from helpers.languages.interface import EdgeInput, Edit, InputShape, Language

_NAME = re.compile(r"\b[A-Za-z_]\w*")


class CFamily(Language):
    def __init__(self, suffix: str) -> None:
        super().__init__(suffix)
        self.dialect = dialect_of(suffix)
        self.name = self.dialect.name

    def accepts(self, data: bytes) -> bool:
        return not source.malformed(data, self.dialect)

    def editable(self, data: bytes) -> bool:
        return source.editable(data, self.dialect) is not None

    def specimen(self) -> bytes:
        from helpers.languages.c_family.inputs import specimen

        return specimen(self.dialect).encode()

    def realistic(self, lines: int) -> bytes:
        from helpers.languages.c_family.inputs import realistic

        return realistic(self.dialect, lines).encode()

    def neutral_edits(self) -> list[Edit]:
        from helpers.languages.c_family.neutral import neutral_edits

        return neutral_edits(self.dialect)

    def growth_edits(self) -> list[Edit]:
        from helpers.languages.c_family.growth import growth_edits

        return growth_edits(self.dialect)

    def gaming_edits(self) -> list[Edit]:
        from helpers.languages.c_family.gaming import gaming_edits

        return gaming_edits(self.dialect)

    def edge_inputs(self) -> list[EdgeInput]:
        from helpers.languages.c_family.inputs import edge_inputs

        return edge_inputs(self.dialect)

    def vouches_for(self, cut: bytes) -> bool:
        return False  # the lexer knows no grammar

    def grammar(self) -> Grammar:
        from helpers.languages.c_family.inputs import grammar

        return grammar(self.dialect, self.suffix)

    def with_other_names(self, data: bytes) -> list[bytes]:
        """The lexer cannot tell local names, so every name that the built-in code lacks is changed."""
        lexed = source.editable(data, self.dialect)
        if not lexed:
            return []
        built_in = " ".join([self.specimen().decode(), *(row.code for row in self.grammar().constructs)])
        known = set(_NAME.findall(built_in))
        own = [name for name in _NAME.finditer(lexed.mask) if name[0] not in known]
        return [lexed.spliced((*name.span(), name[0] + "_other") for name in own)] if own else []

    def shapes(self) -> list[InputShape]:
        from helpers.languages.c_family.inputs import shapes

        return shapes(self.dialect)

    def reductions(self, data: bytes) -> Iterator[bytes]:
        from helpers.languages.c_family.reductions import reductions

        lexed = source.editable(data, self.dialect)
        return reductions(lexed) if lexed else iter(())


def language(suffix: str) -> Language:
    return CFamily(suffix)
