"""The helpers' imports point one way, as references/architecture.md draws them."""

import ast
import unittest
from collections import Counter

import support

HELPERS = support.SCRIPTS / "helpers"
GROUND = {"base", "trees", "languages", "stats", "values"}
MAY_IMPORT = {
    "base": set(),
    "trees": {"base"},
    "languages": {"base"},
    "stats": {"base"},
    "values": {"base"},
    "inputs": GROUND,
    "runner": GROUND | {"inputs"},
    "search": GROUND | {"inputs"},
    "reports": GROUND | {"inputs"},
    "projects": GROUND | {"inputs", "search", "reports"},
    "checks": GROUND | {"inputs", "search", "reports", "projects"},
    "commands": GROUND | {"inputs", "search", "reports", "projects", "runner", "checks"},
}


def modules():
    for path in sorted(HELPERS.glob("*/**/*.py")):
        yield path.relative_to(HELPERS), ast.parse(path.read_bytes())


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


class Layers(unittest.TestCase):
    def test_every_folder_is_a_layer(self):
        self.assertEqual({path.parts[0] for path, _ in modules()}, set(MAY_IMPORT))

    def test_a_layer_imports_only_those_below_it_and_never_an_example(self):
        for path, tree in modules():
            allowed = MAY_IMPORT[path.parts[0]] | {path.parts[0]}
            for name in imported(tree):
                top, layer, *_ = f"{name}.".split(".")
                self.assertNotEqual(top, "examples", path)
                if top == "helpers":
                    self.assertIn(layer, allowed, f"{path} imports {name}")

    def test_no_files_import_each_other_in_a_circle(self):
        trees = {".".join(["helpers", *path.with_suffix("").parts]): tree for path, tree in modules()}
        trees = {name.replace(".__init__", ""): tree for name, tree in trees.items()}
        needs = {
            name: {one if one in trees else one.rpartition(".")[0] for one in imported(tree)}
            for name, tree in trees.items()
        }
        while free := [name for name, wanted in needs.items() if not wanted & needs.keys()]:
            needs = {name: wanted for name, wanted in needs.items() if name not in free}
        self.assertEqual(sorted(needs), [])

    def test_checks_and_reports_start_no_process(self):
        for path, tree in modules():
            if path.parts[0] in ("checks", "projects", "search", "reports"):
                self.assertNotIn("subprocess", {name.split(".")[0] for name in imported(tree)}, path)

    def test_no_two_classes_share_a_name(self):
        names = Counter(
            node.name for path, tree in modules() for node in tree.body if isinstance(node, ast.ClassDef)
        )
        self.assertEqual([name for name, count in names.items() if count > 1], [])
