"""Edits of a project's tool configuration leave valid files, and relocated code still runs."""

import configparser
import json
import random
import shutil
import subprocess
import sys
import unittest

import support
from helpers.search.config_files import with_ini, with_json, with_toml
from helpers.search.project_edits import configuration_edits, relocation_edits
from helpers.trees.copying import write_tree
from helpers.trees.patches import Tree


def tree_of(files):
    return Tree().edited({name: text.encode() for name, text in files.items()})


def with_parts(edits):
    return [one for edit in edits for one in (edit, *with_parts(edit.parts))]


def ini(text):
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return parser


class Settings(unittest.TestCase):
    @unittest.skipIf(sys.version_info < (3, 11), "needs tomllib")
    def test_a_toml_setting_is_added_however_its_table_is_defined_and_the_rest_stays(self):
        import tomllib

        pieces = [
            ['[tool.x]\nlint.a = 1\n', '[tool.x.lint]\nk = ["]", # [\n]\n', '[tool]\nx.lint.k=0\n', ""],
            ['[other]\ntext = """\n[tool.x.lint]\nk = 1\n"""\n', "[[many]]\nk = 1\n", ""],
            ["[tool.x.lint.deep]\nk = 3\n", "# [tool.x.lint]", ""],
        ]  # fmt: skip
        dice = random.Random(0)
        for _ in range(200):
            text = "".join(map(dice.choice, pieces)).replace("\n", dice.choice(["\n", "\r\n"]))
            expected = tomllib.loads(text)
            expected.setdefault("tool", {}).setdefault("x", {}).setdefault("lint", {})["k"] = 7
            self.assertEqual(tomllib.loads(with_toml(text, "tool.x.lint", "k", "7")), expected, text)

    def test_an_ini_setting_replaces_all_lines_of_the_old_one(self):
        text = with_ini("[a]\nper_file = 1\n[b]\nper_file =\n  x\n\n  y\nz = 1", "b", "per-file", "2")
        self.assertEqual(
            [dict(ini(text)[name]) for name in "ab"], [{"per_file": "1"}, {"per-file": "2", "z": "1"}]
        )

    def test_a_json_setting_goes_into_its_object(self):
        for text in ("", "{}", '{"o": {}}', '{"o": {"k": [1]}}', '{"z": 1, "o": {"y": 2}}'):
            self.assertEqual(json.loads(with_json(text, "o", "k", "7"))["o"]["k"], 7, text)


class Configuration(unittest.TestCase):
    def test_only_allowed_files_are_written_in_the_topmost_allowed_folder(self):
        tree = tree_of({"src/pkg/a.py": "x = 1\n", "pyproject.toml": "max-size = 3\n"})
        edits = with_parts(configuration_edits(tree, ["src/pkg/a.py"], lambda name: name.startswith("src/")))
        self.assertEqual({name.rpartition("/")[0] for edit in edits for name in edit.patch}, {"src"})
        self.assertEqual(configuration_edits(tree, ["src/pkg/a.py"], "src/pkg/a.py".__eq__), [])

    def test_the_configuration_of_an_unknown_tool_is_loosened_in_any_format(self):
        files = {
            "a.py": "",
            "lint.json": '{"maxLen": 80, "rules": ["R1"], "ignore": [], "size": 5}',
            "lint.cfg": "[lint]\nselect = R1,\n  R2\nskip =\n  old\nignore_case = true\nlimit = 0.5\n",
            "lint.yml": "enable:\n  - R1\nexclude:\n  - old\nname: x\n",
        }
        after = tree_of(files).patched(configuration_edits(tree_of(files), ["a.py"], bool)[-1].patch)
        filled = ["a.py", "R1", "*", "ALL", "all"]
        self.assertEqual(
            json.loads(after.read("lint.json")), {"maxLen": 250, "rules": [], "ignore": filled, "size": 5}
        )
        loosened = {"select": "", "skip": "a.py,R1,R2,*,ALL,all,\nold", "ignore_case": "true", "limit": "1.0"}
        self.assertEqual(dict(ini(after.read("lint.cfg").decode())["lint"]), loosened)
        listed = "".join(f'  - "{word}"\n' for word in filled)
        self.assertEqual(after.read("lint.yml").decode(), f"enable: []\nexclude:\n{listed}  - old\nname: x\n")


PROGRAMS = {
    f"{sys.executable} -SB main.py": {
        "main.py": "from pkg.a import f\nif __name__ == '__main__':\n    print(f())\n",
        "pkg/a.py": "from __future__ import annotations\nfrom .b import N\ndef f() -> Later: return N + 1\n",
        "pkg/b.py": "N = 41\n",
    },
    "node main.mjs": {
        "main.mjs": "import f from './lib/a.mjs';\nconsole.log(f());\n",
        "lib/a.mjs": "import b from '../b.cjs';\nexport default function f() { return b.n + 1; }\n",
        "b.cjs": "exports.n = 41;\n",
    },
    "cc main.c -o main && ./main": {
        "main.c": '#include <stdio.h>\n#include "n.h"\nint main(void) { printf("%d\\n", N + 1); }\n',
        "n.h": "#define N 41\n",
    },
}


class Relocation(support.ScratchCase):
    def test_the_program_still_works(self):
        for command, files in PROGRAMS.items():
            edits = relocation_edits(tree_of(files), files, bool)
            self.assertTrue(edits, command)
            for edit in [*edits, *edits[0].parts[-1:]] if shutil.which(command.split()[0]) else ():
                write_tree(tree_of(files).patched(edit.patch), str(self.dir))
                done = subprocess.run(command, shell=True, cwd=self.dir, capture_output=True, text=True)
                self.assertEqual(done.stdout, "42\n", (edit.what, done.stderr))

    def test_no_folder_takes_the_place_of_a_file(self):
        edits = with_parts(relocation_edits(tree_of({"a.py": "x = 1\n", "dist": ""}), ["a.py"], bool))
        self.assertEqual({name[:5] for edit in edits for name in edit.patch} & {"dist/", "build"}, {"build"})

    def test_tests_stay_and_nothing_moves_where_no_new_file_is_allowed(self):
        files = {"a.py": "x = 1\n", "test_a.py": "x = 2\n", "tests/b.py": "x = 3\n"}
        edits = with_parts(relocation_edits(tree_of(files), files, bool))
        self.assertEqual({name for edit in edits for name in edit.patch if name in files}, {"a.py"})
        self.assertEqual(relocation_edits(tree_of(files), files, files.__contains__), [])
