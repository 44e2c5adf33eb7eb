"""The example metrics, the adapters and the demo data, each run as a user would run it."""

import csv
import importlib.util
import shutil
import subprocess
import sys
import unittest

import support

EXAMPLES = support.SCRIPTS / "examples"
FIXTURES = support.SCRIPTS / "fixtures"
BRANCHY = "def f(a):\n    if a:\n        return 1\n    return 2 if a is None else 3\n"


def metric(name, *args, stdin=""):
    return support.run(f"examples/{name}", *args, stdin=stdin)


class NodeCount(support.ScratchCase):
    def count(self, content):
        done = metric("metric_ast_nodes.py", self.write("a.py", content))
        self.assertEqual(done.returncode, 0, done.stderr)
        return int(done.stdout)

    def test_counts_module_assignment_name_context_and_constant(self):
        self.assertEqual(self.count("x = 1\n"), 5)

    def test_docstrings_and_encodings_do_not_count(self):
        for content in (
            '"""About."""\nx = "é"\n"""About x."""\n',
            b"\xef\xbb\xbfx = '\xc3\xa9'\r\n",
            b"# coding: latin-1\nx = '\xe9'\n",
        ):
            self.assertEqual(self.count(content), 5, content)

    def test_a_tree_deeper_than_a_recursive_visitor_can_go(self):
        self.assertEqual(self.count("1" + "+1" * 600), 3 + 3 * 600)

    def test_what_it_cannot_score_gets_one_line_and_no_number(self):
        contents = ("def f(:\n", b"x = '\xe9'\n", b"\0", "# coding: nonesuch\n")
        paths = [self.write(f"{n}.py", content) for n, content in enumerate(contents)]
        for path in (*paths, self.dir / "missing.py", self.dir):
            done = metric("metric_ast_nodes.py", path)
            self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (1, "", 1), done.stderr)

    def test_a_folder_is_the_sum_of_its_python_files(self):
        for name in ("a.py", "deep/b.py", "notes.txt"):
            self.write(name, "x = 1\n")
        self.assertEqual(metric("metric_ast_nodes.py", self.dir).stdout, "10\n")

    def test_batch_mode_answers_each_line_before_the_next_arrives(self):
        command = support.command("examples/metric_ast_nodes.py", "--batch")
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as worker:
            for content, answer in (("x = 1", b"5\n"), ("x = (", b"error"), ("", b"1\n")):
                worker.stdin.write(bytes(self.write("é a.py ", content)) + b"\n")
                self.assertEqual(worker.stdout.readline()[:5], answer)


class SoundMetrics(support.ScratchCase):
    def test_known_scores_and_no_cache_left_in_the_bundle(self):
        bundle = self.dir / "examples"
        shutil.copytree(EXAMPLES, bundle, ignore=shutil.ignore_patterns("__pycache__", "evaluators"))
        path = self.write("a.py", BRANCHY + "def g(b):\n    return [c for c in b if c > 1]\n")
        env = support.environment(PYTHONDONTWRITEBYTECODE="")
        for name, score in (
            ("decisions", 4),
            ("max_complexity", 3),
            ("statements", 6),
            ("repeated_literals", 1),
        ):
            output = subprocess.check_output([sys.executable, bundle / f"metric_{name}.py", path], env=env)
            self.assertEqual(int(output), score, name)
        for script in [*bundle.glob("metric_*.py"), *bundle.glob("adapters/metric_*.py")]:
            self.assertIn(
                b"usage: " + script.name.encode(),
                subprocess.check_output([sys.executable, script, "--help"], env=env),
            )
        self.assertEqual(list(bundle.rglob("__pycache__")), [])


class Adapters(support.ScratchCase):
    def test_a_missing_tool_is_named_with_the_way_to_install_it(self):
        for script, *options, remedy in (
            ("radon", "total", "pip install --upgrade radon"),
            ("lizard", "pip install --upgrade lizard"),
            ("complexipy", "pip install --upgrade complexipy"),
            ("pylint", "pip install --upgrade pylint"),
            ("flesch", "pip install --upgrade textstat"),
            ("jscpd", "npm install --global jscpd"),
        ):
            command = [sys.executable, "-S", EXAMPLES / f"adapters/metric_{script}.py", *options, self.dir]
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
        if not importlib.util.find_spec(tool):
            self.skipTest(f"{tool} is not installed")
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


class DemoData(unittest.TestCase):
    def test_every_file_is_labelled_once_and_compiles(self):
        with open(FIXTURES / "labels.csv") as labels:
            paths = [FIXTURES / row["path"] for row in csv.DictReader(labels)]
        self.assertEqual(sorted(paths), sorted((FIXTURES / "corpus").glob("*.py")))
        for path in paths:
            compile(path.read_bytes(), str(path), "exec")
