"""The example metrics, the adapters and the demo data, each run as a user would run it."""

import csv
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


class DemoData(unittest.TestCase):
    def test_every_file_is_labelled_once_and_compiles(self):
        with open(FIXTURES / "labels.csv") as labels:
            paths = [FIXTURES / row["path"] for row in csv.DictReader(labels)]
        self.assertEqual(sorted(paths), sorted((FIXTURES / "corpus").glob("*.py")))
        for path in paths:
            compile(path.read_bytes(), str(path), "exec")
