"""The goals, scores and logs of other loops, read as they are."""

import json

import support
from helpers.base.errors import HarnessError
from helpers.inputs.goal import logs
from helpers.inputs.goal.editable import editable_files
from helpers.inputs.goal.reader import fields_of, parse_goal, read_goal
from helpers.runner import scoring

PROMPT = """\
# Autoresearch: a quicker tokeniser

## Metrics
- **Primary**: lex_µs (µs, lower is better) — over the whole sample
- **Secondary**: tokens_per_s (higher is better)

## Files in Scope
- `lex/` — called by `bench.py`
- `table.py`: never allocates, unlike `lex/scan.py`

## Off Limits
- `lex/golden/`, and the API of `table.py`

## What's Been Tried
- Target: < 3 was too hard
"""
ROWS = (
    {"type": "config", "metricName": "tokens_per_s", "bestDirection": "higher"},
    {"run": 1, "commit": "aaaaaa1", "metric": 1, "status": "keep"},
    {"type": "config", "metricName": "lex_µs", "bestDirection": "lower"},
    {"run": 2, "commit": "1234e56", "metric": 90.5, "metrics": {"kb": 3}, "status": "keep"},
    {"type": "hook", "stage": "after"},
    {"run": 3, "commit": "aaaaaa3", "metric": 2, "status": "checks_failed"},
    {"run": 4, "commit": "aaaaaa4", "metric": 0, "status": "crash"},
    {"run": 5, "commit": "aaaaaa5", "metric": 70, "metrics": {"kb": 4}, "status": "keep"},
)
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def goal(text):
    return parse_goal("- Direction: minimize\n" + text, "research.md")


class Goals(support.ScratchCase):
    def test_a_session_folder_is_a_goal_in_either_layout(self):
        for folder, names in {
            "new": (".auto/prompt.md", ".auto/measure.sh", ".auto/checks.sh", ".auto/log.jsonl"),
            "old": ("autoresearch.md", "autoresearch.sh", "autoresearch.checks.sh", "autoresearch.jsonl"),
        }.items():
            measure = "echo METRIC tokens_per_s=9; echo METRIC lex_µs=99; echo METRIC lex_µs=$(cat table.py)"
            for name, text in zip((*names, "table.py"), (PROMPT, measure, "test -e ok", JSONL, "60")):
                self.write(f"{folder}/{name}", text)
            done = support.run("evaluate.py", "--against", 70, cwd=self.dir / folder)
            self.assertEqual(json.loads(done.stdout), {"pass": False, "score": 60, "keep": False})
            self.assertRegex(done.stderr, "(?s)the guard failed.*has no target")
            done = support.run("check_target.py", self.dir / folder, "--target", "< 80")
            self.assertRegex(done.stdout, r"^MET: score 70 \(the best kept, on line 8 ")
        allows = editable_files(read_goal(str(self.dir / "new"))).allows
        names = ["lex/scan.py", "table.py", "bench.py", "lex/golden/1.txt", ".auto/measure.sh"]
        self.assertEqual(list(filter(allows, names)), names[:2])

    def test_a_note_is_no_field_but_a_name_is(self):
        edits = (("", ""), ("called by `bench.py`", "rewritten, as `x.py` was"), ("`lex/golden/`", "nothing"))
        first, noted, widened = (
            fields_of(parse_goal(PROMPT.replace(*edit), ".auto/prompt.md")) for edit in edits
        )
        self.assertEqual(first, noted)
        self.assertEqual([name for name in first if first[name] != widened[name]], ["Allowed to modify"])

    def test_the_log_gives_what_the_prompt_leaves_out(self):
        self.write(".auto/prompt.md", "## Metrics\nThe time that lexing takes")
        log = self.write(".auto/log.jsonl", JSONL)
        read = read_goal(str(self.dir))
        self.assertEqual(
            (read.metric_name, read.target.direction, read.files[1]), ("lex_µs", "minimize", str(log))
        )

    def test_scope_and_verify_count_only_where_the_goal_has_no_such_field(self):
        text = "Scope: src/**/*.ts, a.js\nMetric: covered % (higher is better)\nVerify: ./c | tail -1\n"
        read = parse_goal(text + "Iterations: 9\nGuard: npm test", "goal.txt")
        self.assertEqual(
            (read.measure, read.guard, read.target.direction), ("./c | tail -1", "npm test", "maximize")
        )
        self.assertTrue(editable_files(read).allows("src/a/b.ts"))
        read = parse_goal(text + "Evaluator: ./e\nEditable: b.js", "goal.txt")
        self.assertEqual((read.measure, read.editable), ("", ("b.js",)))

    def test_a_goal_in_prose_is_told_the_flags_and_works_with_them(self):
        self.write("program.md", "# Train\nGet the lowest loss. Edit only `train.py`.\n")
        self.write(
            "results.tsv", "commit\tloss\tmemory_gb\tstatus\nabc1234\t0.9\t4\tkeep\nabc1235\t0.0\t0\tcrash\n"
        )
        done = support.run("evaluate.py", cwd=self.dir)
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, "program.md: .*--measure 'CMD' --direction")
        done = support.run(
            "evaluate.py", "--measure=echo 1", "--direction=minimize", "--against=2", cwd=self.dir
        )
        self.assertEqual(json.loads(done.stdout), {"pass": False, "score": 1, "keep": True})
        done = support.run("check_target.py", "--direction=minimize", cwd=self.dir)
        self.assertEqual((done.returncode, "has no target" in done.stderr), (2, True))
        self.assertEqual(support.run("check_target.py", "--target=<0.5", cwd=self.dir).returncode, 1)

    def test_a_baseline_that_stands_only_in_the_history(self):
        head = "- Metric: rmse\n## History\nSo far:\n\n| # | Change | Metric | Result |\n|-|-|-|-|\n"
        for rest, expected in {
            "| 0 | as it was | 2.39s | -- |\n| 1 | radix | 0.8s | kept |": ("2.39s",),
            "| 1 | **Baseline** (3 runs) | `1.25` | -- |": ("`1.25`",),
            "| 1 | 20% under the baseline | 0.8 | kept |": (),
            "| 0 | as it was | 2 | -- |\n## Baseline\n3": ("3",),
        }.items():
            self.assertEqual(goal(head + rest).baselines, expected, rest)

    def test_a_guard_in_prose_is_no_command(self):
        for text in (
            "All tests pass",
            "the output must stay sorted; don't touch `a.py` or `b.py`",
            "Sorted output equals `sorted(items)`",
            "`accuracy` must stay above 0.9",
            "accuracy >= 0.9",
            "`sort` must stay stable",
            "Keep the API\n  as it is",
            "所有测试必须通过",
        ):
            read = goal("- Guard: " + text)
            self.assertEqual((read.guard, read.guard_prose.split()), ("", text.split()))
        for text, command in {
            "make all": "make all",
            "bash should-pass.sh": "bash should-pass.sh",
            "node guard.js still frames": "node guard.js still frames",
            "Xcheck fast": "Xcheck fast",
            "Rscript check.R": "Rscript check.R",
            "grep -q must notes.txt": "grep -q must notes.txt",
            "echo 'it must pass'": "echo 'it must pass'",
            "not-installed tests > 1.log": "not-installed tests > 1.log",
            "Tests must pass: `tox`": "tox",
            "`tox` must pass": "tox",
            "The output of `./check` must stay empty": "./check",
        }.items():
            read = goal("- Guard: " + text)
            self.assertEqual((read.guard, read.guard_prose), (command, ""))


class Scores(support.ScratchCase):
    def test_which_metric_line_is_the_score(self):
        for metric, output, score in (
            ("", "building\nMETRIC ms=4\n", 4),
            ("the time taken", "METRIC ms=4", 4),
            ("ms (lower is better)", "METRIC kb=4", None),
            ("", "METRIC ms=4\nMETRIC kb=5", None),
            ("p95.ms", "METRIC p95.ms=4\r\nMETRIC kb=5\r\n", 4),
            ("ms", "METRIC ms=nan", None),
            ("loss", "loss: 4\nloss: 5", None),
            ("", "85%\n", 85),
        ):
            self.assertEqual(scoring.read_output(goal(f"- Metric: {metric}"), output).score, score, output)

    def test_a_negated_score_is_turned_or_named(self):
        for fields, line, score in (
            ("Target: < 0.1", {"pass": False, "score": -1.25, "metric_value": 1.25}, 1.25),
            ("Negated: yes", {"pass": False, "score": -99}, 99),
            ("Negated: no\nMetric: error", {"pass": True, "score": -2}, -2),
            ("Target: < -3", {"pass": False, "score": -2, "value": 2}, -2),
            ("Target: < 1\nMetric: log error", {"pass": True, "score": -2}, -2),
            ("Baseline: -1", {"pass": False, "score": -2}, -2),
            ("Target: < 0.1", {"pass": False, "score": -1.25}, None),
            ("Metric: wobble", {"pass": False, "score": -1.25}, None),
            ("Target: < 0.1\nMetric: RMSE", -0.01, None),
        ):
            reading = scoring.read_output(goal(fields), json.dumps(line))
            self.assertEqual((reading.score, "Negated: yes" in reading.fault), (score, score is None), fields)

    def test_a_negated_goal_keeps_the_better_change_whichever_sign_comes_back(self):
        self.write("research.md", "- Target: < 0.1\n- Negated: yes\n- Measure: echo -0.5")
        for against, keep in (("0.7", True), ("-0.7", True), ("-0.3", False)):
            done = support.run("evaluate.py", "--against", against, cwd=self.dir)
            self.assertEqual(json.loads(done.stdout), {"pass": False, "score": 0.5, "keep": keep})
        for given, stdin in (("-", done.stdout), ("--score=-0.5", "")):
            said = support.run("check_target.py", given, cwd=self.dir, stdin=stdin).stdout
            self.assertEqual(said, "NOT MET: score 0.5, target < 0.1\n")


class Records(support.ScratchCase):
    def attempts(self, text, fields="", column=None):
        found = logs.read_log(str(self.write("log", text)), goal(fields), column)
        return [(attempt.commit, attempt.score) for attempt in found]

    def test_the_last_segment_of_json_lines_with_its_commits(self):
        self.assertEqual(self.attempts(JSONL + '{"run": 6, "me'), [("1234e56", 90.5), ("aaaaaa5", 70)])
        self.assertEqual(self.attempts(JSONL, column="kb"), [("1234e56", 3), ("aaaaaa5", 4)])
        for text, cause in {
            JSONL.replace("lower", "higher"): "line 3 says higher",
            JSONL + "{},\n": "line 9 is not one JSON",
            "# a title\n" + JSONL: "line 1 is not one JSON",
        }.items():
            with self.assertRaisesRegex(HarnessError, cause):
                self.attempts(text)

    def test_a_tables_commits_and_negated_scores(self):
        table = "commit\tscore\tstatus\n-\t-3\tbaseline\nbeef123\t-2\tkeep\n"
        self.assertEqual(self.attempts(table, "Negated: yes"), [("", 3), ("beef123", 2)])
        with self.assertRaisesRegex(HarnessError, "line 2.*negated"):
            self.attempts(table, "Metric: latency")

    def test_where_logs_are(self):
        newest = "autoresearch/loop-260102-0900/results.tsv"
        for name in (newest, newest.replace("0102", "0101")):
            self.write(name, "")
        found = logs.default_log(goal("")._replace(path=str(self.dir / "research.md")))
        self.assertTrue(found.endswith(newest), found)
        names = [newest, "./results.tsv", ".auto/log.jsonl", ".auto/measure.sh", "data/results.tsv"]
        self.assertEqual(list(filter(logs.is_log, [*names, "autoresearch/loop-1/conftest.py"])), names[:3])
