"""Does the measure run the changed code, or something ignored that was once built from it?"""

from __future__ import annotations

import os
from typing import Callable, Collection, Sequence

from helpers.base.errors import HarnessError, clipped
from helpers.base.plan import Row
from helpers.inputs.project.records import has_records_name
from helpers.inputs.project.scope import Scope
from helpers.inputs.project.snapshot import Project
from helpers.projects.runs import ProjectRuns
from helpers.trees.patches import File, Tree
from helpers.trees.products import CODE, COMPILED

_WRECKED = File(b"#error )( this is no program\n)(\n")


def _installed_copies(
    project: Project, base: Tree, head: Tree, changed: list[str]
) -> tuple[list[str], list[str]]:
    """Ignored files that equal a side's version of a changed one, as `pip install .` leaves; and those."""
    sources = {
        (os.path.basename(name), file): name
        for name in changed
        for file in (base.file(name), head.file(name))
        if file and file.data.strip() and name.endswith(CODE)
    }
    basenames = {basename for basename, _ in sources}
    alike = (
        name for name in base.sizes() if os.path.basename(name) in basenames and project.is_ignored(name)
    )
    found = {name: sources.get((os.path.basename(name), base.file(name) or File())) for name in alike}
    return [name for name, source in found.items() if source], sorted(set(filter(None, found.values())))


def refuse_stale_product(
    runs: ProjectRuns, base: Row, head: Row, need: Callable[[Sequence[Row]], object]
) -> None:
    """`base` and `head` are runs of the measure, the first of them watched. `need` has rows measured.

    The product is stale if the score outlasts wrecked sources, but not the loss of ignored files that
    neither side's run rewrote. A data set passes, as the code that reads it does not run when wrecked.
    """
    project, result = runs.project, runs.planner.result
    tree = runs.tree(head.source)
    changed = [name for name in tree.patch_from(runs.tree(base.source)) if tree.file(name)]
    trials = [(project.products, [name for name in changed if name.endswith(COMPILED)] or changed)]
    trials.append(_installed_copies(project, runs.tree(base.source), tree, changed))
    if result(base).exact == result(head).exact:  # then any ignored file may be the product, as a model is
        scope = Scope(project, tree)
        code = (n for n in tree.sizes() if n.endswith(CODE) and not project.is_ignored(n))
        work = {*changed, *(scope.names if project.goal.editable else code)}
        loose = [name for name in project.loose if not has_records_name(name, project.folder, ())]
        trials.append((loose, sorted(work - (set(scope.scripts(project.scorer, False)) - {*changed}))))

    def measured(wrecked: Collection[str], lost: Collection[str] = (), watch: bool = False) -> Row:
        patch = {**dict.fromkeys(lost), **dict.fromkeys(wrecked, _WRECKED)}
        row = runs.row(runs.store(tree.patched(patch)), turn="own code", watch=watch)
        need([row])
        return row

    def is_unmoved(row: Row) -> bool:
        if result(row).status != "ok":
            return False
        return result(row).exact == result(head).exact or not runs.agree([head, measured((), watch=True)])

    def not_rebuilt(names: Sequence[str], row: Row) -> list[str]:
        written = runs.tree(result(row).made).patch if result(row).made else {}
        return [name for name in names if name not in written]

    for suspects, sources in trials:
        stale = not_rebuilt(suspects, base)
        if stale and sources and is_unmoved(measured(sources)):
            stale = not_rebuilt(stale, measured((), watch=True))
            if stale and not is_unmoved(measured(sources, stale)):
                named = [name for name in stale if name in project.scorer] or stale
                raise HarnessError(
                    "the measure runs a product that nothing rebuilds, so both sides would run the same "
                    f"code: it does not notice when {clipped(', '.join(sources), 120)} is wrecked, and it "
                    f"needs what git ignores ({clipped(', '.join(named), 120)}); put the build into the "
                    "measure, as in `make -s && ./bench`, or name in shared_paths what is not built from "
                    "this project"
                )
