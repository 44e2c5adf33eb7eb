"""Read an artifact of the sample once, into the scratch folder."""

from __future__ import annotations

import os

from helpers.base.run import Run
from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import Artifact, add_facts
from helpers.inputs.corpus.listing import copy_folder
from helpers.trees.patches import Tree


def read_once(run: Run, artifact: Artifact, number: int) -> Artifact:
    os.makedirs(run.path("sample"), exist_ok=True)
    copy, unit = run.path("sample", str(number)), run.settings["corpus_unit"]
    if unit == "file":
        data = read_bytes(artifact.path)
        artifact = artifact._replace(size=len(data))
    else:
        tree = Tree(os.path.realpath(copy + ".snapshot"))
        data = tree.encode()
        if unit == "dir":
            copy_folder(artifact.path, tree.root)
        else:
            from helpers.inputs.corpus.whole_project import snapshot_project

            add_facts(run, project=snapshot_project(run, artifact.path, tree.root))
    with open(copy, "wb") as out:
        out.write(data)
    return artifact._replace(copy=copy, mtime=os.stat(artifact.path).st_mtime)
