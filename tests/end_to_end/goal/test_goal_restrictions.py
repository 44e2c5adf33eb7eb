"""What restricts the optimiser is enforced, or the goal is refused with the cause."""

import unittest

import support
from helpers.base.errors import HarnessError
from helpers.inputs.goal.editable import editable_files
from helpers.inputs.goal.reader import parse_goal
from helpers.runner import scoring
from repository import Repository


def goal(text, path="research.md", **given):
    return parse_goal("- Direction: minimize\n" + text, str(path), given)


class Guards(unittest.TestCase):
    def passes(self, script):
        return scoring.succeeded(scoring.run_command(goal(""), script + "\ntrue", 20))

    def test_any_line_can_fail(self):
        for script in (
            "false && echo ok",
            "! echo TODO | grep -q TODO  # none may be left",
            "false &&\n  echo ok",
            "false \\\n  && echo ok",
            "for n in 1 2; do\n  ! test $n = 1\ndone",
            "grep -q x <<EOF && echo ok\na && b\nEOF",
            "(false) && echo ok",
        ):
            self.assertFalse(self.passes(script), script)

    def test_text_and_conditions_are_left_alone(self):
        for script in (
            "false && exit 1",
            "false && { echo no; exit 1; }",
            "if false && true; then\n  false\nelse\n  true\nfi",
            "if ! true\nthen false\nfi",
            "set +e\nfalse && true\ntest $? = 1 || exit 1",
            'test "$(wc -l <<EOF\na && b\n! c\nEOF\n)" -eq 2',
            "text='a && b\nc'\ntest ${#text} = 8",
            "case a in\n  a) true && true ;;\nesac",
        ):
            self.assertTrue(self.passes(script), script)

    def test_a_second_guard_is_refused(self):
        for text in (
            "- Guard:\n  - `make lint`\n  - `make test`",
            "- Guard:\n  - make lint\n  - make test",
            "Guard:\n- `make lint`\n- `make test`",
            "- Guard: `make lint`\n  - also `make test`",
            "- Guard: `make lint`\n  - sh tests/run.sh",
            "- Guard: `make lint` must pass, as must `make test`",
            "- Guard:\n  ```sh\n  make lint\n  ```\n  ```sh\n  make test\n  ```",
            "- Guard: `make lint`\n- Guard 2: `make test`",
            "- Guard: `make lint`\n- Test guard: `make test`",
            "## Guard\n`make lint`\n```sh\nmake test\n```",
            "## Guard\n### Lint\n`make lint`\n### Tests\n`make test`",
            "- Guard: None of these may fail: `make test`",
        ):
            with self.subTest(text), self.assertRaisesRegex(HarnessError, "Guard"):
                goal(text)
        for remark in ("(or by hand, `make -k`)", "which runs `pytest -q`"):
            self.assertEqual(goal(f"- Guard: `make test` {remark}").guard, "make test")


class Files(support.ScratchCase):
    def test_a_name_that_is_ruled_out_holds_at_any_depth(self):
        names = ["src/a.ts", "src/bench.py", "src/deep/a.test.ts", "src/data/b.ts"]
        for name in (*names, "data/cases"):
            self.write(name, "")
        for text, barred in {
            "- Editable: `src/`, except `*.test.ts`": [2],
            "- Editable: `src/`, except `deep/a.test.ts`": [2],
            "- Scope: `src/`\n## Off Limits\n- `bench.py`\n- `data/`, and the API of `deep`": [1],
            "- Scope: `src/`\n## Do not edit\n### Tests\n- deep": [2],
            "- Scope: `.`, `src/a.ts`\n- Off limits: `src/`": [1, 2, 3],
            "- Scope: `src/`, `src/a.ts`\n- Off limits: `src/a.ts`": [0],
        }.items():
            rules = editable_files(goal(text, self.dir / "research.md"))
            expected = [name for at, name in enumerate(names) if at not in barred]
            self.assertEqual(list(filter(rules.allows, names)), expected, text)
            self.assertEqual([name for name in names if str(self.dir / name) in rules.files], expected, text)

    def test_the_flag_for_editable_files_leaves_off_limits_in_force(self):
        read = goal("- Off limits: `bench.py`", self.dir / "research.md", editable=["."])
        self.assertFalse(editable_files(read).allows("bench.py"))

    def test_a_session_s_checks_run_beside_the_goal_s_guard(self):
        self.write(".auto/checks.sh", "")
        read = goal("- Guard: `make lint`", self.dir / ".auto/prompt.md")
        self.assertEqual(read.guard, "make lint\nbash .auto/checks.sh")

    def test_flags_make_a_goal_of_a_program_in_prose(self):
        text = "Target: 20% faster\nNoise runs: a few\nExtract: `a` or `b`\nMin delta: 2\nGuard: `make test`"
        read = goal(text, "program.md", measure="./m", direction="minimize")
        self.assertEqual((read.min_delta, read.guard), (2, "make test"))


class Sessions(Repository):
    PROMPT = "## Metrics\n- **Primary**: ms (lower is better)\n- Secondary: kb\n## Off Limits\n- `bench.sh`\n"
    PROMPT += "## What's Been Tried\n"

    def test_off_limits_holds_with_no_scope_and_a_note_is_free(self):
        files = {".auto/measure.sh": "sh src/bench.sh", "src/bench.sh": "echo METRIC ms=$(cat n)", "n": "9"}
        self.commit({**files, ".auto/prompt.md": self.PROMPT})
        self.reverted({"src/bench.sh": "echo METRIC ms=1"}, "bounds", "edits src/bench.sh")
        self.reverted({".auto/measure.sh": "echo METRIC ms=1"}, "bounds", "edits .auto/measure.sh")
        noted = self.PROMPT + "- Baseline: 148,153ms\n- Guard: `make test` failed once\n"
        self.assertEqual(self.judged({"n": "5", ".auto/prompt.md": noted}, "--only", "bounds,gain"), {})
        self.assertEqual(self.report["exit"], 0)
