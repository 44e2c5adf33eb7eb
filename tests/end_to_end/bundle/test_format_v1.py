"""What users stored with format version 1 still works.

format_v1.json holds, by name, the files of a project on which commit fb6a4ce ran gen_research_md.py,
verify.sh and `bundle.sh install`. Absolute paths in them were replaced, the digest of reproduce.sh was
taken again, and the installed skill and its list were cut to four files.
"""

import json
import subprocess
import sys

import support
from helpers.inputs.goal.editable import editable_files
from helpers.inputs.goal.reader import read_goal

STORED = json.loads((support.ROOT / "tests/format_v1.json").read_text(encoding="utf-8"))
SKILL = "skills/metric-validation-harness"


class Stored(support.ScratchCase):
    def setUp(self):
        super().setUp()
        for name, text in STORED.items():
            self.write(name, text)

    def bundle(self, verb, code=0):
        done = support.run("bundle.sh", verb, SKILLS_DIR=self.dir / "skills")
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stdout + done.stderr

    def test_the_config_and_labels_give_the_same_findings_and_the_report_is_replaced(self):
        notes = self.write("report/notes.txt", "mine")
        new = support.report("verify.sh", "--config", "config.json", "--only", "validity", cwd=self.dir)
        old = json.loads(STORED["report/report.json"])
        self.assertEqual(new["exit"], 1, new)
        self.assertLessEqual(set(old), set(json.loads((self.dir / "report/report.json").read_bytes())))
        for key in ("metric_cmd", "declared_min", "metric_exit_ok", "sensitive_to", "sample_size"):
            self.assertEqual(new["settings"][key], old["settings"][key])
        for probe in ("convergent", "discriminant", "predictive", "beats-baseline", "beyond-size"):
            was, now = support.findings(old)[probe], support.findings(new)[probe]
            self.assertEqual((now["verdict"], now["tested"]), (was["verdict"], 12), probe)
            self.assertAlmostEqual(now["observed"], was["observed"], msg=probe)
        for name in ("report.json", "report.html", "report.md", "junit.xml"):
            text = (self.dir / "report" / name).read_text(encoding="utf-8")
            self.assertIn("discriminant", text)
            self.assertNotIn("a comment moved the score", text)
        self.assertFalse((self.dir / "report/counterexamples/invariance-comments").exists())
        self.assertEqual(notes.read_text(), "mine")

    def test_the_goal_and_its_evaluator(self):
        goal = read_goal(str(self.dir))
        self.assertEqual((str(goal.target), goal.baselines, goal.noise_runs), ("< 10", ("78",), 2))
        self.assertEqual((goal.guard, len(editable_files(goal).files)), ("test -s corpus/m0.py", 12))
        for against, keep in ((80, "true"), (78.5, "false")):
            line = support.run("evaluate.py", "--against", against, cwd=self.dir).stdout
            self.assertEqual(line, f'{{"pass": false, "score": 78.0, "keep": {keep}}}\n')
        own = subprocess.run([sys.executable, self.dir / "evaluate.py"], capture_output=True, text=True)
        done = support.run("check_target.py", "-", cwd=self.dir, stdin=own.stdout)
        self.assertEqual((done.returncode, done.stdout), (1, "NOT MET: score 78, target < 10\n"))

    def test_an_upgrade_removes_old_files_and_keeps_an_edited_config(self):
        config = self.write(f"{SKILL}/config.json", '{"sample_size": 5}')
        self.assertIn("kept your config.json", self.bundle("install"))
        self.assertEqual(config.read_text(), '{"sample_size": 5}')
        scripts = self.dir / SKILL / "scripts"
        self.assertEqual((scripts / "verify.sh").read_bytes(), (support.SCRIPTS / "verify.sh").read_bytes())
        self.assertFalse((scripts / "helpers/goal").exists())

    def test_an_upgrade_loses_no_edit(self):
        self.write(f"{SKILL}/scripts/verify.sh", "mine")
        self.assertIn("scripts/verify.sh", self.bundle("install", code=2))

    def test_uninstall_leaves_nothing(self):
        self.bundle("uninstall")
        self.assertEqual(list((self.dir / "skills").iterdir()), [])
