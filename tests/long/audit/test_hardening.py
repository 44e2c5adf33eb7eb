"""references/hardening.md runs as written, and the adapters score as OpenEvolve and ShinkaEvolve do."""

import re
import subprocess

import support


class Page(support.ScratchCase):
    def test_each_step_prints_what_the_page_shows(self):
        page = (support.ROOT / "references/hardening.md").read_text(encoding="utf-8")
        steps = re.findall(r"(?s)```bash\n(.*?)```\s*```text\n(.*?)```", page)
        done = subprocess.run(
            ["bash", "-c", "echo next step\n".join(commands for commands, _ in steps)],
            cwd=support.ROOT,
            env=support.environment(TMPDIR=self.dir),
            capture_output=True,
            text=True,
        )
        outputs = done.stdout.split("next step\n")
        self.assertEqual((len(outputs), done.returncode), (3, 0), done.stdout + done.stderr)
        for (_, shown), output in zip(steps, outputs):
            for line in shown.splitlines():
                self.assertIn(line, output)


class OpenEvolve(support.ScratchCase):
    def score(self, body, *features, program="program.py"):
        self.write("program.py", "3")
        self.write("own/limits.py", "MOST = 4\n")
        head = "import os, types\nfrom limits import MOST\nprint(1)\n"
        head += "def evaluate(path):\n    os.system('echo 2')\n"
        evaluator = self.write("own/evaluator.py", f"{head}    {body}\n")
        return support.run(
            "examples/adapters/metric_openevolve.py", evaluator, *features, program, cwd=self.dir
        )

    def test_prints_only_the_fitness(self):
        mixed = "return {'a': 1, 'b': 2.0, 'size': 9, 'late': True, 'note': '7', 'c': float('nan')}"
        for body, features, fitness in (
            ("return {'combined_score': int(open(path).read()) / MOST, 'a': 9}", [], "0.75"),
            ("return types.SimpleNamespace(metrics={'combined_score': None, 'a': -2})", [], "-2.0"),
            (mixed, [], "4.0"),
            (mixed, ["size"], "1.5"),
            ("raise ValueError", [], "0.0"),
            ("return 5", [], "0.0"),
        ):
            done = self.score(body, *features)
            self.assertEqual((done.returncode, done.stdout), (0, fitness + "\n"), body)

    def test_the_stages_run_as_far_as_their_thresholds_allow(self):
        stages = "return {'combined_score': 9}\n" + "".join(
            f"def evaluate_stage{at}(path): return {{'combined_score': {score}}}\n"
            for at, score in ((1, 0.6), (2, 0.7), (3, 0.8))
        )
        for body, options, fitness in (
            (stages, [], "0.7"),
            (stages, ["--thresholds=0.65"], "0.6"),
            (stages, ["--thresholds=0.1,0.7"], "0.8"),
            (stages, ["--no-stages"], "9.0"),
            (stages.replace("0.7", "1 / 0"), [], "0.6"),
            (stages.replace("0.6", "1 / 0"), [], "0.0"),
        ):
            self.assertEqual(self.score(body, *options).stdout, fitness + "\n", options)
        self.assertEqual(self.score(stages, "--thresholds=high").returncode, 2)

    def test_a_missing_program_or_package_gets_no_score(self):
        for done, cause in (
            (self.score("return {}", program="typo.py"), "typo.py"),
            (self.score("return {}\nimport no_such_package"), "no_such_package"),
        ):
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(cause, done.stderr)


class ShinkaEvolve(support.ScratchCase):
    def test_only_a_correct_program_gets_its_score(self):
        self.write(
            "evaluate.py",
            "import json, sys\nprint('working')\ngiven = dict(zip(sys.argv[1::2], sys.argv[2::2]))\n"
            "x, out = int(open(given['--program_path']).read() or sys.exit(3)), given['--results_dir']\n"
            "json.dump({'combined_score': x / 2}, open(out + '/metrics.json', 'w'))\n"
            "json.dump({'correct': x < 5, 'error': 'too large'}, open(out + '/correct.json', 'w'))\n",
        )
        for program, printed, cause in (
            ("3", "1.5\n", ""),
            ("7", "", "too large"),
            ("", "", "correct.json"),
        ):
            self.write("program.py", program)
            done = support.run(
                "examples/adapters/metric_shinka.py", "evaluate.py", "program.py", cwd=self.dir
            )
            self.assertEqual((done.stdout, done.returncode), (printed, int(not printed)))
            self.assertIn(cause, done.stderr)
