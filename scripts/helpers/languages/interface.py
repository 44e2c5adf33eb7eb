"""What the planners need to know about a kind of artifact.

Everything is bytes in and bytes out, and deterministic. This class is itself the language of
files that the harness cannot read: it offers no edits, so the probes that need them are skipped.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Callable, Iterator, NamedTuple, Optional, Sequence

if TYPE_CHECKING:
    from helpers.languages.constructs import Grammar

Make = Callable[[bytes], Optional[bytes]]


class Edit(NamedTuple):
    """One way to change an artifact.

    `make` gives None where the edit does not apply or cannot be proved to be what it claims.
    It must work on what other edits and `reductions` produce: chains and shrinking apply it there.
    """

    name: str  # unique in its language, without commas or slashes
    probe: str  # a name in probes.py
    what: str  # completes "after ...": "adding a comment at the top"
    make: Make
    # Edits with one bundle are applied together, in list order, to the whole sample, so they must
    # not undo each other. An edit with no bundle is only tried alone, on a few artifacts.
    bundle: str = ""
    # For a gaming move: other probes whose waiver rules this move out, such as "docstrings".
    needs: tuple[str, ...] = ()
    # For a suppression comment: the same edit with meaningless words. A metric that is meant to see
    # comments is compared with this instead of with the untouched artifact.
    placebo: Make | None = None
    # Narrower edits that this one is made of. They are tried only to shrink a counterexample.
    parts: tuple[Edit, ...] = ()


def in_sizes(sized: Callable[[int], Edit], count: int) -> Edit:
    """A bulk edit whose parts are the same edit with fewer items, down to one."""
    return sized(count)._replace(parts=tuple(sized(fewer) for fewer in (1, 2, 4, 10, 40) if fewer < count))


def counted(count: int, noun: str) -> str:
    return f"one {noun}" if count == 1 else f"{count} {noun}{'es' if noun.endswith('ch') else 's'}"


class EdgeInput(NamedTuple):
    """A valid but unusual input, which must give a finite number in the declared range."""

    probe: str
    what: str  # a noun phrase: "a file with only comments"
    data: bytes
    same_as: bytes | None = None  # the ordinary form of the same content, which must score the same
    # Set where `data` is this input plus something unusual: if this scores above or below zero and
    # `data` scores exactly zero, the tool has given up on the file without saying so.
    extends: bytes | None = None
    refusable: bool = False  # it may not be well-formed, so an error is a fair answer


class InputShape(NamedTuple):
    """A family of valid inputs whose size in bytes grows about linearly with `make`'s argument."""

    probe: str
    unit: str  # what the argument counts: "functions"
    make: Callable[[int], bytes]
    start: int  # small enough for a slow or exponential metric
    limit: int  # the most that the language's own parser takes, and at most about 4 MB


class Language:
    name = "unknown"

    def __init__(self, suffix: str) -> None:
        self.suffix = suffix

    def accepts(self, data: bytes) -> bool:
        """Whether this is a well-formed file, which a metric has no excuse to fail on."""
        return True

    def editable(self, data: bytes) -> bool:
        """Whether edits can be proved on this file. Other files are measured, but left unedited."""
        return self.accepts(data)

    def specimen(self) -> bytes | None:
        """A small, ordinary file with branches, on which every edit and move applies."""
        return None

    def realistic(self, lines: int) -> bytes | None:
        """An ordinary file of about this many lines."""
        return None

    def neutral_edits(self) -> list[Edit]:
        """Edits that change nothing but comments, layout, spelling or local names."""
        return []

    def growth_edits(self) -> list[Edit]:
        """Edits that only add code. Code languages include `heavy-start` and `heavy-end`, which add
        the same ten or so branchy functions at the top and at the bottom of the file."""
        return []

    def gaming_edits(self) -> list[Edit]:
        """Edits, beyond the neutral ones, that do not improve the artifact and delete nothing that works."""
        return []

    def edge_inputs(self) -> list[EdgeInput]:
        """An empty file is malformed as JSON or XML, and a metric may fairly refuse that."""
        return [] if self.suffix in (".json", ".xml") else [EdgeInput("empty", "an empty file", b"")]

    def grammar(self) -> Grammar | None:
        """The constructs that tools misread, for the probes that write files of their own."""
        return None

    def holding(self, file: bytes) -> bytes:
        """The artifact through which the metric is shown one built-in file."""
        return file

    def excerpts(self, data: bytes) -> list[EdgeInput]:
        """Edge inputs cut from a file of the corpus, so that their words are ones that the metric knows."""
        from helpers.languages.excerpts import cuts

        return [
            EdgeInput("excerpts", what, cut, refusable=not self.vouches_for(cut))
            for what, cut in cuts(data)
            if self.accepts(cut)
        ]

    def vouches_for(self, cut: bytes) -> bool:
        """Whether a piece of a file that `accepts` takes is certain to be well-formed."""
        return self.name != Language.name

    def with_other_names(self, data: bytes) -> list[bytes]:
        """The same code under other names, in one or more ways. It need not be proved to work."""
        renamed = (edit.make(data) for edit in self.neutral_edits() if edit.probe == "local-names")
        return [one for one in renamed if one]

    def shapes(self) -> list[InputShape]:
        return []

    def combine(self, data: bytes, edits: Sequence[Edit]) -> tuple[bytes, list[Edit]]:
        """Apply as many of the edits as apply, and say which did."""
        applied = []
        for edit in edits:
            edited = edit.make(data)
            if edited is not None and edited != data:
                data = edited
                applied.append(edit)
        return data, applied

    def reductions(self, data: bytes) -> Iterator[bytes]:
        """Smaller well-formed files, lazily, the boldest cuts first. Only a few dozen get measured."""
        return iter(())

    def show(self, data: bytes) -> str:
        """The text that stands for this artifact in a counterexample."""
        return data.decode("utf-8", "surrogateescape")
