"""Which goal a run is about, and which files it lets the optimiser change."""

import json
import os

import support
from helpers.base.errors import HarnessError
from helpers.base.run import Run
from helpers.inputs.goal.choice import goal_of
from helpers.inputs.goal.editable import editable_files
from helpers.inputs.goal.reader import fields_of
from helpers.inputs.settings.resolve import resolve

GOAL = "- Target: < 5\n- Evaluator: ./e.sh\n- Guard: make test\n- Holdout: `./h.sh`\n- Editable: a.py\n"


class InProject(support.ScratchCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.dir)

    def goal(self, *arguments, root=None):
        run = Run("")
        run.request = resolve(arguments, {}, "change")
        return goal_of(run, root and str(self.dir / root))


class Choosing(InProject):
    def test_the_settings_alone_make_a_goal_that_needs_no_target(self):
        goal = self.goal("--measure", "echo `date`", "--direction", "maximize", "--editable", "src")
        self.assertEqual((goal.path, goal.on_disk, goal.files), (str(self.dir / "research.md"), False, ()))
        self.assertEqual((goal.measure, str(goal.target), goal.target.gain(1, 3)), ("echo `date`", "", 2))
        self.assertEqual([goal.target.is_met(score) for score in (-1, 0, 1)], [False] * 3)
        with self.assertRaisesRegex(HarnessError, "^the goal states no target and no direction.*--direction"):
            self.goal("--measure", "x")
        with self.assertRaisesRegex(HarnessError, "no goal file research.md.*--measure"):
            self.goal()

    def test_settings_stand_over_the_file(self):
        self.write("research.md", GOAL)
        config = self.write("c.json", json.dumps({"editable": ["."], "target": "> 2"}))
        goal = self.goal("--measure", "m", "--config", "c.json")
        self.assertEqual((goal.measure, goal.evaluator, goal.holdout), ("m", "", "./h.sh"))
        self.assertEqual(
            (str(goal.target), goal.files), ("> 2", (str(self.dir / "research.md"), str(config)))
        )
        allows = editable_files(goal).allows
        self.assertEqual(list(filter(allows, ["b", "c.json", "research.md", "../x", ".git/config"])), ["b"])

    def test_the_same_goal_is_read_from_another_copy(self):
        for folder in ("", "sub/"):
            text = GOAL.replace("a.py", f"{self.dir}/{folder}a.py")
            self.write(f"{folder}research.md", text + "## Notes\nAn idea\n## History\n| 1 | keep |\n")
            self.write(f"base/{folder}research.md", text)
        for operand in ([], ["."], ["sub"], [str(self.dir / "sub/research.md")]):
            head, base = self.goal(*operand), self.goal(*operand, root="base")
            self.assertEqual(os.path.relpath(base.folder, "base"), os.path.relpath(head.folder))
            self.assertEqual(fields_of(base), fields_of(head))
            self.assertTrue(editable_files(base).allows("a.py"))
        self.write("research.md", GOAL.replace("make test", "true"))
        self.assertNotEqual(fields_of(self.goal(root="base"))["Guard"], fields_of(self.goal())["Guard"])

    def test_a_config_file_in_the_project_is_read_from_that_copy_too(self):
        self.write("c.json", '{"direction": "minimize", "editable": "."}')
        self.write("base/c.json", '{"direction": "minimize", "editable": "src", "guard": "make"}')
        base = self.goal("--config", "c.json", "--measure", "m", root="base")
        self.assertEqual((base.measure, base.guard, base.editable), ("m", "make", ("`src`",)))

    def test_what_is_allowed_is_told_from_the_text_alone(self):
        names = ["a.py", "b.c", "src/.ruff.toml", "src/a/b.py", "src/score.py", "src2/a.py", "../lib/a.py"]
        for text, expected in {
            "src, except src/score.py": ["src/.ruff.toml", "src/a/b.py"],
            "`src/**`, `!src/a`": ["src/.ruff.toml", "src/score.py"],
            "*.{py,c}": ["a.py", "b.c"],
            "**/a.py": ["a.py", "src2/a.py"],
            "./src/*.toml, ../lib/": ["src/.ruff.toml", "../lib/a.py"],
            "`a.py`; `b.c` is read-only": ["a.py"],
            "whatever makes src faster": [],
        }.items():
            self.write("research.md", f"- Target: < 1\n- Editable: {text}")
            self.assertEqual(list(filter(editable_files(self.goal()).allows, names)), expected, text)
