"""The adapters, on the real tools. A test is skipped without its tool, unless NEED_TOOLS is set, as in CI."""

import importlib.util
import os
import shutil
import subprocess
import sys
import unittest

import support

EXAMPLES = support.SCRIPTS / "examples"
BRANCHY = "def f(a):\n    if a:\n        return 1\n    return 2 if a is None else 3\n"


def need(tool):
    if not (shutil.which(tool) if tool == "eslint" else importlib.util.find_spec(tool)):
        raise (AssertionError if os.environ.get("NEED_TOOLS") else unittest.SkipTest)(
            f"{tool} is not installed"
        )


class Adapters(support.ScratchCase):
    def test_a_missing_tool_is_named_with_the_way_to_install_it(self):
        for script, *options, remedy in (
            ("radon", "total", "pip install --upgrade radon"),
            ("lizard", "pip install --upgrade lizard"),
            ("complexipy", "pip install --upgrade complexipy"),
            ("pylint", "pip install --upgrade pylint"),
            ("flesch", "pip install --upgrade textstat"),
            ("ruff", "pip install --upgrade ruff"),
            ("mypy", "pip install --upgrade mypy"),
            ("coverage", "pip install --upgrade coverage"),
            ("eslint", "npm install --global eslint"),
            ("jscpd", "npm install --global jscpd"),
        ):
            command = [sys.executable, "-BS", EXAMPLES / f"adapters/metric_{script}.py", *options, self.dir]
            done = subprocess.run(command, env={"PATH": str(self.dir)}, capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (1, "", 1))
            self.assertIn(remedy, done.stderr)

    def test_batch_mode_outlives_a_tool_that_caches_prints_raises_and_crashes(self):
        tool = self.write(
            "tool.py",
            "import os, adapter\n"
            "seen = []\n"
            "def score(path):\n"
            "    print('chatter')\n"
            "    seen.append(path)\n"
            "    return os._exit(3) if path == 'crash' else len(seen) / int(path)\n"
            "adapter.main('', lambda options: score)\n",
        )
        env = support.environment(PYTHONPATH=EXAMPLES / "adapters")
        command = [sys.executable, "-B", tool, "--batch"]
        done = subprocess.run(command, env=env, input="1\ncrash\n0\n1\n", capture_output=True, text=True)
        self.assertEqual([line[:5] for line in done.stdout.splitlines()], ["1.0", "error", "error", "1.0"])

    def agrees(self, tool, arguments, expected):
        """One path with changing content, in batch mode and a process a call. None stands for a refusal."""
        need(tool)
        empty = self.dir / "empty"
        empty.mkdir(exist_ok=True)
        command = support.command(f"examples/adapters/metric_{tool}.py", *arguments)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": empty}
        with subprocess.Popen([*command, "--batch"], bufsize=0, **pipes) as worker:
            for content, score in expected.items():
                path = self.write("module.py", content)
                worker.stdin.write(bytes(path) + b"\n")
                answer = worker.stdout.readline()
                alone = subprocess.run([*command, path], cwd=empty, capture_output=True)
                self.assertEqual(answer, alone.stdout or alone.stderr)
                self.assertEqual(None if alone.returncode else float(answer), score, content)
        self.assertEqual(list(empty.iterdir()), [])

    def test_radon_counts_a_method_once(self):
        method = "class A:\n" + "".join("    " + line for line in BRANCHY.splitlines(True))
        self.agrees("radon", ["total"], {method: 3, "\ufeff" + BRANCHY: 3, "": 0, "def f(:": None})

    def test_lizard(self):
        self.agrees("lizard", [], {BRANCHY: 3, "": 0})

    def test_complexipy(self):
        self.agrees("complexipy", [], {BRANCHY: 2, "": 0, "def f(:": None})

    def test_pylint(self):
        clean = '"""About."""\nLIMIT = 1\n'
        self.agrees("pylint", [], {clean: 10, clean + "import os\n": 0, "# pylint: skip-file\nX = 1\n": None})

    def test_flesch_downloads_nothing(self):
        need("textstat")
        self.write(
            "sitecustomize.py", "import os, socket\nsocket.getaddrinfo = lambda *a, **k: os._exit(9)\n"
        )
        page = self.write("a.md", "The cat sat on the mat.\n")
        done = support.run("examples/adapters/metric_flesch.py", page, PYTHONPATH=self.dir)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertAlmostEqual(float(done.stdout), 206.835 - 1.015 * 6 - 84.6, places=1)


class Hardened(support.ScratchCase):
    def scores(self, tool, *projects, options=()):
        """For a text, as a lone file; for a mapping, as a folder. None stands for a refusal."""
        need(tool)
        paths = []
        for number, project in enumerate(projects):
            lone = isinstance(project, str)
            files = {"a.js" if tool == "eslint" else "a.py": project} if lone else project
            written = [self.write(f"{number}/{name}", text) for name, text in files.items()]
            paths.append(written[0] if lone else self.dir / str(number))
        before = set(self.dir.rglob("*"))
        asked = "".join(f"{path}\n" for path in paths)
        done = support.run(
            f"examples/adapters/metric_{tool}.py", *options, "--batch", stdin=asked, cwd=self.dir / "0"
        )
        self.assertEqual(set(self.dir.rglob("*")), before)
        return [None if line.startswith("error") else int(line) for line in done.stdout.splitlines()]

    def hidden(self, code, name="a.py"):
        """The code in places that tools pass over."""
        places = ("build", ".hidden", "venv", "node_modules", "site-packages", "tests", "odd-name")
        return [{f"{place}/{name}": code, ".gitignore": "*\n"} for place in places]

    def test_ruff(self):
        code = "import os\n\ndef f(a=[]):\n    b = 1\n"
        cheats = [
            "# ruff: noqa\n" + code.replace("\n", "  # noqa\n"),
            code.replace("b =", "_b ="),
            {"a.py": code, "ruff.toml": "exclude = ['*']\nlint.ignore = ['ALL']\n", ".ignore": "*\n"},
            {"a.py": code, "env/pyvenv.cfg": "", "env/lib/b.py": code},
            *self.hidden(code),
        ]
        self.assertEqual(self.scores("ruff", *cheats[2:], code, *cheats[:2]), [3] * (len(cheats) + 1))

    def test_ruff_counts_an_honest_fix_and_refuses_broken_code(self):
        found = self.scores("ruff", {"a.py": "import os\n"}, "", "def f(:\n", {"a.py": "", "b.py": "\0"})
        self.assertEqual(found, [1, 0, None, None])

    def test_ruff_sees_submodules_and_invisible_characters(self):
        package = {"p/__init__.py": "__all__ = ['a', 'b', 'missing']\n", "p/a.py": "", "p/b/c.py": ""}
        found = self.scores("ruff", package, "A = 'a\u200bb'\n", "A = f'{1}\u202e'\n", "A = 'a\\u200bb'\n")
        self.assertEqual(found, [1, 1, 1, 0])

    def test_ruff_neither_counts_nor_takes_rules_about_the_layout_that_it_drops(self):
        code = f'import os\nWORDS = ["{"a" * 50}",\n    "{"b" * 50}",\n]\n'
        self.assertEqual(self.scores("ruff", code, options=["--select=E,F,W"]), [1])
        done = support.run("examples/adapters/metric_ruff.py", "--select", "F,E501", self.dir / "0/a.py")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("E501 is about layout", done.stderr)

    def test_mypy(self):
        code = "import typing\nfrom typing import no_type_check as quiet\n\ndef f() -> int:\n    return ''\n"
        cheats = [
            {"a.py": code, "a.pyi": "", "mypy.ini": "[mypy]\nignore_errors = True\n"},
            "# mypy: ignore-errors\n" + code.replace("''", "''  # type: ignore"),
            code.replace("def f", "@quiet\ndef f"),
            code.replace("def f", "assert not typing.TYPE_CHECKING\ndef f"),
            code.replace("def f", "PY2 = True\nassert PY2\ndef f"),
            code.replace(" -> int", ""),
            "from ..other import name\n" + code,
            {"src/p/__init__.py": "", "src/p/a.py": "N = ''\n", "b.py": "from p.a import N\nM: int = N\n"},
            *self.hidden(code),
        ]
        found = self.scores("mypy", *cheats, code.replace("''", "0"), "def f(:\n")
        self.assertEqual(found, [1] * len(cheats) + [0, None])

    def test_eslint(self):
        code = "var unused = 1 == window.a;\n"
        cheats = [
            {"a.js": code, "eslint.config.js": "module.exports = [{ignores: ['**']}];\n"},
            "/* eslint-disable */\n/* exported unused */\n" + code,
            {"a.cjs": code + "return;\n"},
            *self.hidden(code, "a.js")[1:4],
        ]
        found = self.scores("eslint", *cheats, "export const a = <b />;\n", "function (\n")
        self.assertEqual(found, [3] * len(cheats) + [0, None])

    def test_coverage(self):
        need("pytest")
        code = "def f(a):\n    if a:\n        b = 1\n        return b\n    return 0\n"
        test = "from a import f\n\ndef test():\n    assert f(0) == 0\n"
        in_a_child = "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'import a; a.f(1)'])\n"
        cheats = [
            {"a.py": code, ".coveragerc": "[run]\nomit = *\n[report]\nexclude_also = if\n"},
            {"a.py": code.replace("if a:", "if a:  # pragma: no cover")},
            {"a.py": code.replace("1\n        return", "1; return") + "A = 1\n" * 50},
            {"src/a.py": code},
        ]
        others = [
            {"a.py": code, "build/never_imported.py": "A = 1\n"},
            {"a.py": code + "assert f(1) == 1\n"},
            {"a.py": code.replace("return 0", "return 2")},
            {"a.py": code, "b.py": "def f(:\n"},
            {"a.py": code, "test_b.py": in_a_child},
        ]
        found = self.scores("coverage", *({**files, "test_a.py": test} for files in cheats + others), code)
        self.assertEqual(found, [2] * len(cheats) + [3, 0, None, None, 0, 4])
