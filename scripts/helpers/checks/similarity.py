"""Find by experiment whether a score of code is its similarity to a reference, as CodeBLEU is.

Added code may fairly raise such a score, since the reference may have it too.
"""

from __future__ import annotations

from helpers.inputs.corpus.artifacts import Artifact
from helpers.search.planner import identified
from helpers.search.subjects import Subjects

FAIRLY_RAISED = "the score is a similarity to a reference, which added code may fairly raise"
UNDECIDED = "; there was no time to rule out that this is a similarity to a reference"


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
        tried = [identified(one.row(), relation=worse, control=rows[best].id, role="decoy") for one in decoys]
        planner.need(tried)
        return {planner.outcome(row).outcome for row in tried}

    tiny = [(edge.what, edge.data) for edge in language.edge_inputs() if edge.probe == "minimal"][:1]
    unrelated = [*tiny, ("a specimen", language.specimen()), ("an ordinary file", language.realistic(30))]
    found = outcomes([subjects.built_in(language, what, data) for what, data in unrelated if data])
    if "broken" in found or "held" not in found:
        return False
    renamed = planner.remember(
        "renamed", lambda: list(map(planner.store, language.with_other_names(subjects.read(best))))
    )
    found = outcomes([best._replace(reduced=path) for path in renamed])
    return None if "unreached" in found and "broken" not in found else found == {"held"}
