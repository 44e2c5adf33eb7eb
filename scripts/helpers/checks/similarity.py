"""Find by experiment whether a score of code is its similarity to a reference, as CodeBLEU is.

Added code may fairly raise such a score, since the reference may have it too.
"""

from __future__ import annotations

import re

from helpers.inputs.corpus.artifacts import Artifact
from helpers.languages.interface import Language
from helpers.search.planner import identified
from helpers.search.subjects import Subjects
from helpers.values.answers import nonsense

FAIRLY_RAISED = "the score is a similarity to a reference, which added code may fairly raise"
UNDECIDED = "; there was no time to rule out that this is a similarity to a reference"
_NAME = re.compile(rb"\b[A-Za-z_]{3,}\b")


def is_similarity(subjects: Subjects) -> bool | None:
    """Whether the best file beats a tiny one, unrelated ones, and itself with other names.

    A measure of quality fails one of those. None if time ran out first.
    """
    planner, language = subjects.planner, subjects.languages()[0]
    own = [file for file in subjects.editable if subjects.language(file).name == language.name]
    rows = {file: identified(file.row()) for file in own}
    planner.need(rows.values())
    scores = {
        file: float(planner.result(row).score) for file, row in rows.items() if planner.result(row).score
    }
    if not scores or subjects.are_folders or not language.grammar():
        return False
    best = (max if planner.no_better() == "le" else min)(scores, key=scores.__getitem__)
    worse = planner.no_better()[0] + "t?"

    def outcomes(decoys: list[Artifact]) -> set[str]:
        tried = [identified(one.row(), relation=worse, control=rows[best].id) for one in decoys]
        planner.need(tried)
        return {planner.outcome(row).outcome for row in tried}

    tiny = [(edge.what, edge.data) for edge in language.edge_inputs() if edge.probe == "minimal"][:1]
    unrelated = [*tiny, ("a specimen", language.specimen()), ("an ordinary file", language.realistic(30))]
    found = outcomes([subjects.built_in(language, what, data) for what, data in unrelated if data])
    if "broken" in found or "held" not in found:
        return False
    renamed = planner.remember(
        "renamed", lambda: list(map(planner.store, _renamed(language, subjects.read(best))))
    )
    found = outcomes([best._replace(reduced=path) for path in renamed])
    return None if "unreached" in found and "broken" not in found else found == {"held"}


def _renamed(language: Language, data: bytes) -> list[bytes]:
    """With other local names; or, where none is proved local, with all that built-in code lacks changed."""
    renamings = [edit.make(data) for edit in language.neutral_edits() if edit.probe == "local-names"]
    grammar = language.grammar()
    if grammar and not renamings:
        built_in = [grammar.first, *(row.code for row in grammar.constructs)]
        known = set(_NAME.findall(" ".join(built_in).encode() + (language.specimen() or b"")))
        renamings = [
            _NAME.sub(lambda name: name[0] if name[0] in known else nonsense(name[0].decode()).encode(), data)
        ]
    return [one for one in renamings if one and one != data]
