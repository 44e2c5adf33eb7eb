"""The one reader of research.md, on the files that people write."""

import random
import unittest

import support
from helpers.base.errors import HarnessError
from helpers.commands.goal import example, writer
from helpers.inputs.goal.reader import parse_goal, read_goal
from helpers.inputs.goal.target import read_target

BULLETS = """\
# Research: faster sorting

## Goal
Get the 3 hot paths < 99 ms. The old target: 5 ms was too hard.

## Success Metric
- **Metric:** Median time (seconds) on 1M integers, 3 runs
- **Target:** < 0.5s
- **Direction**: minimize

## Constraints
- **Max iterations:** 20
- **Evaluator:** `python3 bench.py --size 1,000` (prints `{"pass": true}`)
- **Guard:** _(none yet)_
- **Noise runs:** 3
- **Min delta:** 0,01
- Allowed to modify:
  - `sort.py`
  - lib/

<!--
- Target: < 7
-->
## History
| # | Target | Result |
|---|---|---|
| Target | < 9 |

### Iteration 2
- Target: < 0.1
- Guard: passed
"""


def goal(text):
    return parse_goal(text, "research.md")


class Targets(unittest.TestCase):
    def test_spellings(self):
        for text, expected in {
            "≤ 8.0 ms": ("<=", 8),
            "<8": ("<", 8),
            "≥95%": (">=", 95),
            "＜＝　０．５": ("<=", 0.5),
            "＞ 3": (">", 3),
            "≧ 3": (">=", 3),
            "== 0": ("=", 0),
            "errors = 0": ("=", 0),
            "< -1.5e-3": ("<", -0.0015),
            "> −2": (">", -2),
            ">= +.5": (">=", 0.5),
            "> 8/10": (">", 8),
            "< 0,5": ("<", 0.5),
            "< 0,500": ("<", 0.5),
            "< 1,500,000 bytes": ("<", 1_500_000),
            "< $1,250.50": ("<", 1250.5),
            "< 1.250,5": ("<", 1250.5),
            "< 200 KB": ("<", 200),
            "**< 0.5**": ("<", 0.5),
            "&lt; 0.5": ("<", 0.5),
            "p95 latency < 200ms over 5 runs (n=1000)": ("<", 200),
            "top-5 error <= 0.1": ("<=", 0.1),
            "at least 0.9": (">=", 0.9),
            "no more than 3": ("<=", 3),
            "8 ms or less": ("<=", 8),
            "0.9 (higher is better)": (">=", 0.9),
            "延迟小于 8 毫秒": ("<", 8),
            "不低於 95%": (">=", 95),
            "≤ 8.0 ms (20% below the baseline)": ("<=", 8),
            "< 8 ms - 20% better than today": ("<", 8),
        }.items():
            with self.subTest(text):
                self.assertEqual(read_target(text)[:2], expected)

    def test_refusals_name_the_cause(self):
        for text, cause in {
            "8": "needs a Direction",
            "< 1,500": "1500 or 1.5",
            "< 1 500": "more than one number",
            "< 1:30": "more than one number",
            "< 1m30s": "more than one number",
            "< 10k": "multiplier",
            "> 5万": "multiplier",
            "< 8-10 ms": "range",
            "> 90%-95%": "range",
            "< 3 × 10^4": "working out",
            "< 10²": "working out",
            "< 1e999": "finite",
            "< 1.2.3": "finite",
            "> 0.5 and < 0.9": "two different targets",
            "0.1 < x": "plain comparison",
            "3 runs under 5 ms": "plain comparison",
            "!= 0": "plain comparison",
            "10 -> 8": "plain comparison",
            "not above 5": "plain comparison",
            "< 80% of the baseline": "relative",
            "at least 20% faster": "relative",
            "fast": "cannot read",
        }.items():
            with self.subTest(text), self.assertRaisesRegex(HarnessError, cause):
                read_target(text)

    def test_only_an_operator_with_equals_includes_the_target(self):
        for operator, expected in {"<": "100", "<=": "110", ">": "001", ">=": "011", "=": "010"}.items():
            met = "".join(str(int(read_target(operator + "5").is_met(score))) for score in (4, 5, 6))
            self.assertEqual(met, expected, operator)

    def test_any_float_survives(self):
        dice = random.Random(3)
        for _ in range(300):
            value = dice.uniform(-1, 1) * 10 ** dice.randint(-12, 20)
            self.assertEqual(read_target(f"<= {value!r} {dice.choice(['', 'ms', '%', 'MB/s'])}").value, value)


class Layouts(support.ScratchCase):
    def test_bullets(self):
        read = goal(BULLETS)
        self.assertEqual(read.target[:3], ("<", 0.5, "minimize"))
        self.assertEqual((read.evaluator, read.guard), ("python3 bench.py --size 1,000", ""))
        self.assertEqual((read.noise_runs, read.min_delta), (3, 0.01))
        self.assertEqual(read.editable, ("- `sort.py`", "- lib/"))

    def test_as_editors_save_it(self):
        clean = read_goal(str(self.write("research.md", BULLETS)))
        for data in (
            b"\xef\xbb\xbf" + BULLETS.replace("\n", "\r\n").encode(),
            BULLETS.encode("utf-16"),
            BULLETS.replace("\n", "\x1b[0m\n\x1b[1;32m").encode(),
            BULLETS.replace("\n", "  \n").encode(),
        ):
            self.assertEqual(read_goal(str(self.write("research.md", data))), clean)

    def test_other_layouts(self):
        for text in (
            "## Metric\n`rmse` — minimize — target `< 0.05`",
            "- Metric: rmse - lower is better - target: < 0.05",
            "Target\n------\n< 0.05\n\nOther\n-----\n< 7",
            "**Target**\n\n< 0.05",
            "## 🎯 3. Target: < 0.05",
            "## Target\nThe error must be small.\n```\n< 0.05\n```\nThat is 20% of what it was.",
            "| Field | Value |\n|---|---|\n| **Target** | `< 0.05` |",
            '---\ntarget: "< 0.05"\n---\n',
            "## 目标\n把误差降低 20%\n## 成功指标\n- **目标：** ＜ 0.05\n- 方向：越小越好",
            "## Goal\nTarget: 20% less than now\n- Target: < 0.05",
            "## Target\n< 0.05\n## Notes\n```\n- Target: < 9\n```\n- target: <0.050",
            "# Experiments\n- Target: < 0.05\n# Run history\n## Round 1\n- Target: < 9",
            "## History\n- Target: < 9\n## Target\n< 0.05",
        ):
            with self.subTest(text):
                self.assertEqual(goal(text).target[:3], ("<", 0.05, "minimize"))

    def test_a_bare_number_takes_the_direction(self):
        self.assertEqual(goal("- Target: 0.9\n- Direction: higher_is_better").target[:2], (">=", 0.9))
        self.assertEqual(goal("- Target: -3\n- Direction: min").target[:2], ("<=", -3))

    def test_several_fields_on_one_line(self):
        read = goal("**Target:** < 5 | **Noise runs:** 3, Min delta: 0,5; Guard: echo a; target: b")
        self.assertEqual((read.noise_runs, read.min_delta, read.guard), (3, 0.5, "echo a; target: b"))

    def test_commands(self):
        for text, command in {
            "- Guard: pytest -q": "pytest -q",
            "- Guard: `pytest -q` must pass": "pytest -q",
            "- Guard: ``test `cat n` = 3``": "test `cat n` = 3",
            "- Guard: [ -f out ]": "[ -f out ]",
            "- Guard: `make test`, which\n  takes a minute\n  - and is `quiet`": "make test",
            "- Guard: None": "",
            "- Guard: none.sh": "none.sh",
            "- Guard:\n  ```sh\n  make test\n  ```": "make test",
            "- Guard:\n- Noise runs: 3": "",
            "## Guard\nRun `make test` after each change.": "make test",
            "## Guard\n\n    make test": "make test",
            "## Guard\nLike so:\n```bash\n# Target: < 9\nmake\n```\n```\nok\n```": "# Target: < 9\nmake",
            "## Guard\n```console\n$ make test\n12 passed\n```": "make test",
        }.items():
            with self.subTest(text):
                self.assertEqual(goal("- Target: < 1\n" + text).guard, command)

    def test_refusals_name_the_cause(self):
        for text, cause in {
            "## Goal\nGet it < 5 ms\n## History\n| Target | < 5 |": "no target",
            "- Target: < 5\n\n- Target: <= 5": "two different targets.*line 1.*line 3",
            "## Target\n< 5\n< 6": "two different targets",
            "- Target: < 5\n- Direction: maximize": "against the Direction",
            "- Target: < 5\n- Metric: recall (higher is better)": "against the Direction",
            "- Target: < 5\n- Direction: minimize or maximize": "not one direction",
            "- Target: < 1,500": "line 1.*ambiguous",
            "- Target: < 5\n- Noise runs: 0": "whole number",
            "- Target: < 5\n- Noise runs: 2.5": "whole number",
            "- Target: < 5\n- Min delta: -1": "at least 0",
            "- Target: < 5\n- Guard: `a` and `b`": "which part",
            "- Target: < 5\n- Guard: a\n- Guard: b": "two different values of Guard",
            "- Target: < 5\n- Guard: make test\n    && make lint": "could each be the command",
            "- Target: < 5\n- Gaurd: pytest": "did you mean Guard",
            "- Target: < 5\n## History\n- Guard: pytest": "stands in the History",
            "- Target: < 5\n```\n- Guard: pytest": "never closes",
            "- Target: < 5\n<!--\n- Guard: pytest": "never closes",
        }.items():
            with self.subTest(text), self.assertRaisesRegex(HarnessError, cause):
                goal(text)


class WriterAndReader(unittest.TestCase):
    def test_no_answer_becomes_a_field(self):
        pieces = [
            *BULLETS.splitlines(),
            "```",
            "~~~",
            "---",
            "===",
            "**Target**",
            "Target",
            "<!-- x",
            "\\<!--",
        ]
        pieces += [
            "Guard: rm x",
            "Measure：echo 1",
            "| Guard | x |",
            "x — min — target < 1",
            "Gaurd: x",
            "`<!--",
        ]
        dice = random.Random(5)
        for _ in range(300):
            answers = dict(example.ANSWERS)
            for key in ("goal", "metric", "baseline", "notes"):
                answers[key] = dice.choice(["\n", "\r", " "]).join(dice.sample(pieces, dice.randint(1, 3)))
            command = "echo 1\n" + "\n".join(dice.sample(pieces, 2)) + "\necho 2"
            read = goal(writer.goal_text("2026-01-01", answers, {"Guard": command}, {}))
            self.assertEqual(read.target[:2], ("<=", 8), answers)
            self.assertEqual(read[5:15], ("", "", "", command, 1, 0, (), "", "", None), answers)
