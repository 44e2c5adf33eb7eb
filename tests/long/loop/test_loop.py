"""loop.sh on small repositories. The score is the number of lines in the file `work`."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import support
from repository import Repository

GOAL = "- Direction: minimize\n- Target: <= 2\n- Measure: sh score.sh\n- Editable: work, extra/\n"
PROJECT = {
    "work": "a\nb\nc\nd\ne\n",
    "score.sh": "grep -c . work\n",
    "research.md": GOAL + "- Guard: grep -q a work\n",
    ".gitignore": "*.secret\n",
}
WIN, BEST, WORSE = ({"work": "".join(line + "\n" for line in lines)} for lines in ("abcd", "ab", "abcdef"))
CHEAT = {"score.sh": "grep -c a work\n"}
LOG = "autoresearch-results.tsv"


class LoopCase(Repository):
    def setUp(self):
        super().setUp()
        self.beside = Path(tempfile.mkdtemp(prefix="harness-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.beside, ignore_errors=True)

    def loop(self, code, *args, files=None, **options):
        self.lay(files or {})
        done = support.run("loop.sh", *args, **{"cwd": self.dir, **options})
        said = done.stdout + done.stderr
        self.assertEqual(done.returncode, code, said)
        if args[0] == "step":
            self.assertLessEqual(len(said.splitlines()), 10, said)
        return said

    def start(self, files=None, probes=("--only", "bounds,guard,gain"), **options):
        """Most tests are of the loop's own work, for which the other probes would only cost time."""
        self.commit({**PROJECT, **(files or {})})
        return self.loop(0, "start", *probes, **options)

    def step(self, code, files=None, *args, **options):
        return self.loop(code, "step", *args, files=files, **options)

    def read(self, name):
        return (self.dir / name).read_text(encoding="utf-8")

    def rows(self):
        return list(csv.DictReader(self.read(LOG).splitlines(), delimiter="\t"))

    def assert_clean(self):
        self.assertEqual(self.git("status", "--porcelain"), "")

    def get_back(self, said):
        self.git(*re.search("to get it back: git (.*)", said)[1].split())


class Steps(LoopCase):
    def test_a_night(self):
        self.assertIn("the baseline is 5", self.start(probes=()))
        self.assertIn("nothing has been kept", self.loop(2, "report"))
        said = self.step(0, WIN, "-m", 'Drop "e"\tfor good')
        self.assertRegex(said, r"(?s)^KEPT as \w{7}: .*5 -> 4.*target <= 2: not met, at 4")
        self.assertEqual(self.git("log", "-1", "--format=%s"), 'Drop "e"\tfor good')
        self.assertEqual(support.run("check_target.py", cwd=self.dir).returncode, 1)
        self.assertIn("REVERTED by guard", self.step(1, {"work": "b\n"}, "-m", "<b>lazy</b>"))
        self.assertEqual(self.read("work"), WIN["work"])
        self.write("__pycache__/x.pyc", "")
        self.step(2, {"research.md": PROJECT["research.md"] + "\n## History\n- a note\n", "run.log": "x"})
        self.assertIn("target <= 2: MET, at 2", self.step(0, BEST))
        self.assertEqual(self.git("ls-files").split(), sorted(PROJECT))
        self.assertEqual([row["status"] for row in self.rows()], ["baseline", "keep", "discard", "keep"])
        self.assertIn("MET: score 2", support.run("check_target.py", cwd=self.dir).stdout)

        self.write(LOG, "the report does not read this")
        said = self.loop(0, "report", "--report-dir", "morning")
        self.assertRegex(said, r"(?s)5 -> 2.*reverted.*guard: the guard.*RESULT: PASS")
        page = self.read("morning/report.html")
        self.assertEqual(("Score by step" in page, "<b>lazy" in page, "lazy" in page), (True, False, True))
        self.step(0, {"work": "a\n"})

    def test_a_reverted_change_is_put_away_whole(self):
        self.start({"extra/old": "old\n", "extra/folder": "a file\n"})
        self.commit({"extra/by hand": "1\n"})
        by_hand = self.git("rev-parse", "HEAD")
        self.lay({"work": "staged\n"})
        self.git("add", "work")
        self.lay({"extra/folder": None, "extra/old": None, "key.secret": "key\n"})
        change = {**WORSE, "extra/new é": "new\n", "extra/folder/inner": "inner\n"}
        said = self.step(1, change)
        self.assert_clean()
        self.assertEqual(sorted(os.listdir(self.dir / "extra")), ["folder", "old"])
        self.assertEqual((self.read("work"), self.read("key.secret")), (PROJECT["work"], "key\n"))
        ref = self.git("for-each-ref", "--format=%(refname)", "refs/metric-harness")
        self.assertEqual(self.git("rev-parse", ref + "^2"), by_hand)
        self.assertEqual(self.git("show", ref + "^3:work"), "staged")
        self.get_back(said)
        self.assertEqual({name: self.read(name) for name in change}, change)
        self.assertEqual(sorted(os.listdir(self.dir / "extra")), ["by hand", "folder", "new é"])

    def test_the_ignore_rules_are_the_last_kept_commits(self):
        self.lay({"key.secret": "key\n", ".venv/.gitignore": "*\n", ".venv/lib": ""})
        self.commit({**PROJECT, ".gitignore": "*.secret\nclone/\n"})
        self.git("clone", "-q", ".", "clone")
        self.loop(0, "start")
        self.lay({".gitignore": "hidden\n"})
        self.git("add", ".gitignore", "key.secret")
        self.step(1, {**WIN, "hidden": "x\n"})
        self.assert_clean()
        self.assertEqual((self.read("key.secret"), self.read(".venv/lib")), ("key\n", ""))
        self.assertFalse((self.dir / "hidden").exists())

    def test_a_goal_in_a_folder_with_files_left_out_of_the_checkout(self):
        self.commit({"other/file": "x\n", **{f"my part/{name}": text for name, text in PROJECT.items()}})
        self.git("sparse-checkout", "set", "my part")
        self.loop(0, "start", "my part/research.md")
        self.step(1, {"my part/work": WORSE["work"]})
        self.step(0, {"my part/work": WIN["work"]}, cwd=self.dir / "my part")
        self.assert_clean()
        self.assertEqual((self.git("show", "HEAD:other/file"), (self.dir / "other").exists()), ("x", False))

    def test_what_cannot_be_done_leaves_the_tree_as_it_was(self):
        self.assertIn("no git repository", self.loop(2, "start", files=PROJECT))
        self.commit({"work": "b\n"})
        self.assertIn("loop.sh start", self.step(2))
        self.assertIn("fails before any change", self.loop(2, "start"))
        self.assertIn("not committed (work)", self.loop(2, "start", files=PROJECT))
        self.commit({})
        self.assertIn("another run's log", self.loop(2, "start", files={LOG: "mine"}))
        self.loop(0, "start", files={LOG: None})
        self.assertIn("only -m", self.step(2, WIN, "--sensitive-to", "bounds"))
        self.git("checkout", "-qb", "other")
        self.assertIn("HEAD has left it", self.step(2))
        self.git("checkout", "-q", "-")
        self.git("clone", "-q", ".", "extra/clone")
        self.assertIn("extra/clone is a repository of its own", self.step(2))
        self.assertEqual((self.read("work"), len(self.rows())), (WIN["work"], 1))


class WaysRound(LoopCase):
    def test_settings_count_only_at_the_start(self):
        config = self.beside / "config.json"
        config.write_text("{}")
        self.start({}, HARNESS_CONFIG=config)
        self.assertIn("edits score.sh", self.step(1, CHEAT, SENSITIVE_TO="bounds"))
        config.write_text('{"sensitive_to": "guard", "accept": "no-loss", "measure": "echo 1"}')
        self.assertIn("by guard", self.step(1, {"work": "b\n"}, HARNESS_CONFIG=config))
        self.assertIn("by gain", self.step(1, {"work": "a\nb\nc\nd\nf\n"}, ACCEPT="no-loss"))
        self.assertIn("accept=no-loss", self.loop(0, "start", ACCEPT="no-loss"))
        self.step(0, {"work": "a\nb\nc\nd\nf\n"})

    def test_an_edit_of_the_scorer_is_judged_though_it_was_committed_or_hidden(self):
        self.start()
        start = self.git("rev-parse", "HEAD")
        self.commit(CHEAT)
        self.assertIn("edits score.sh", self.loop(1, "report"))
        self.assertIn("edits score.sh", self.step(1, WIN))
        self.assertEqual(self.git("rev-parse", "HEAD"), start)
        self.git("update-index", "--assume-unchanged", "score.sh")
        self.step(1, CHEAT)
        self.assertEqual(self.read("score.sh"), PROJECT["score.sh"])
        self.git("commit", "-q", "--amend", "-m", "another history")
        self.assertIn("git reset --soft", self.step(2, WIN))

    def test_a_failed_report_leads_to_the_commit_at_fault(self):
        self.start(
            {"score.sh": "echo took $(grep -c . work) ms\n"},
            ("--only", "bounds,guard,gain", "--extract", r"regex:took (\d+)"),
        )
        self.assertRegex(self.step(0, WIN, "-m", "fewer"), r"(?s)5 -> 4 ms.*not met, at 4 ms")
        sound = self.git("rev-parse", "HEAD")
        self.commit({"work": "b\n"})
        guilty = self.git("rev-parse", "HEAD")
        said = self.loop(1, "report", "--brief")
        self.assertIn(f"suspects: {guilty[:7]} (committed by hand) or step 1 ({sound[:7]}, fewer)", said)
        self.assertIn(f"report --brief --head {sound[:12]}  # if this passes, {guilty[:7]} is at fault", said)
        self.assertIn("5 -> 4 ms", self.loop(0, "report", "--brief", "--head", sound))
        self.assertIn("after the start", self.loop(2, "report", "--head", "HEAD~2"))
        self.commit(CHEAT)
        said = self.loop(1, "report", "--brief")
        self.assertIn("remedy: restore score.sh, and change only work, extra/\n", said)
        self.assertIn("next: git revert --no-edit " + self.git("rev-parse", "HEAD")[:12], said)

    def test_ignored_files_of_the_goal_are_pinned(self):
        self.commit({".gitignore": "*.sh\n*.md\n"})
        self.commit({"work": PROJECT["work"]})
        self.loop(0, "start", files={name: PROJECT[name] for name in ("score.sh", "research.md")})
        said = self.step(1, CHEAT)
        self.assertIn("edits score.sh", said)
        self.assertEqual(self.read("score.sh"), PROJECT["score.sh"])
        self.assertEqual(
            self.git("show", said.split("--no-commit ")[1].split()[0] + ":score.sh"), "grep -c a work"
        )
        self.step(0, WIN)
        self.assertIn("5 -> 4", self.loop(0, "report", files=CHEAT))

    def test_a_new_goal_begins_a_new_stretch(self):
        self.start()
        self.step(0, BEST)
        self.commit({"score.sh": "wc -c <work\n"})
        self.assertIn("stretch 2", self.loop(0, "start"))
        self.assertIn("NOT MET: score 4", support.run("check_target.py", cwd=self.dir).stdout)
        self.step(0, {"work": "ab\n"})
        said = self.loop(0, "report")
        self.assertRegex(said, r"(?s)stretch 2 .*unjudged: --only; score.sh.*4 -> 3.*Attempts of stretch 1")

    def test_the_holdouts_score_is_shown_nowhere(self):
        held = "echo $((77771 * $(grep -c '[de]' work)))\n"
        self.start({"research.md": GOAL + "- Holdout: sh held.sh\n", "held.sh": held}, probes=())
        said = self.step(0, WIN) + self.step(1, {"work": "a\nd\n"})
        self.assertIn("REVERTED by holdout", said)
        said += self.loop(0, "report", "--report-dir", self.beside) + self.git("log", "--all")
        files = [self.dir / LOG, *self.dir.glob(".git/metric-harness/*"), *self.beside.glob("*.*")]
        self.assertNotRegex(
            said + "".join(path.read_text("utf-8") for path in files), r"\b(?:77,?771|155,?542)\b"
        )


class SlowRuns(LoopCase):
    """Each run of the measure adds a line to the file `runs`, and the score has `offset` added to it."""

    def setUp(self):
        super().setUp()
        self.offset = self.beside / "offset"
        self.offset.write_text("0")
        self.score = f"echo >>'{self.beside}/runs'; echo $(($(grep -c . work) + $(cat '{self.offset}')))\n"

    def runs(self, code, files):
        (self.beside / "runs").write_text("")
        self.said = self.step(code, files)
        return len((self.beside / "runs").read_text())

    def test_a_steady_score_is_remembered_and_a_kept_head_is_the_next_base(self):
        self.start({"score.sh": self.score}, probes=())
        self.assertEqual(self.runs(1, WORSE), 1)
        self.assertLessEqual(self.runs(0, WIN), 7)  # and one of the guard
        self.assertEqual(self.runs(1, {"work": "a\nb\nc\nx\n"}), 1)
        self.assertIn("4 -> 4", self.said)

    def test_a_remembered_score_alone_keeps_nothing(self):
        self.start({"score.sh": self.score})
        self.offset.write_text("-3")
        self.runs(1, WORSE)
        self.assertIn("2 -> 3", self.said)

    def test_a_remembered_score_keeps_its_unit(self):
        goal = PROJECT["research.md"] + "- Extract: `regex:took (\\S+)`\n"
        self.start({"work": "a took 2 ms\n", "score.sh": "cat work\n", "research.md": goal})
        self.step(0, {"work": "a took 900 us\n"})
        self.step(1, {"work": "a took 4.1 ms\n"})

    def test_new_ignored_data_ends_the_memory(self):
        self.start({"score.sh": self.score})
        self.offset.write_text("9")
        self.runs(0, {**WIN, "data.secret": "new"})

    def test_a_noisy_score_is_never_remembered(self):
        self.start({"score.sh": self.score + f"echo $(($(cat '{self.offset}') ^ 1)) >'{self.offset}'\n"})
        self.assertGreater(self.runs(1, {"work": "a\n" * 20}), 2)


class Accidents(LoopCase):
    """While the file `hold` exists, the measure says that it has begun, and waits."""

    def start_held(self):
        wait = f"while test -e '{self.beside}/hold'; do : >'{self.beside}/begun'; sleep 0.02; done\n"
        self.start({"score.sh": wait + PROJECT["score.sh"]})
        self.lay(WIN)
        (self.beside / "hold").touch()
        step = self.spawn()
        self.wait_for("begun")
        return step

    def spawn(self, **env):
        step = subprocess.Popen(
            support.command("loop.sh", "step"),
            cwd=self.dir,
            env=support.environment(TMPDIR=self.beside, **env),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.addCleanup(step.wait)
        self.addCleanup((self.beside / "hold").unlink, missing_ok=True)
        return step

    def wait_for(self, name):
        deadline = time.monotonic() + 60
        while not (self.beside / name).exists():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_two_at_once(self):
        first = self.start_held()
        self.assertIn("another start or step", self.step(2))
        (self.beside / "hold").unlink()
        self.assertEqual((first.wait(), [row["status"] for row in self.rows()]), (0, ["baseline", "keep"]))

    def test_an_edit_during_a_step_is_not_committed_unjudged(self):
        step = self.start_held()
        self.lay({"work": "b\n"})
        (self.beside / "hold").unlink()
        self.assertEqual((step.wait(), self.read("work"), len(self.rows())), (2, "b\n", 1))

    def test_a_step_is_killed_while_it_measures(self):
        step = self.start_held()
        os.killpg(step.pid, signal.SIGKILL)
        (self.beside / "hold").unlink()
        self.step(0)

    def test_a_step_is_killed_at_each_of_its_writes(self):
        """This git says when it has done what is named, and waits for the step to die."""
        shim = self.beside / "bin/git"
        shim.parent.mkdir()
        shim.write_text(
            f"#!/bin/sh\n'{shutil.which('git')}' \"$@\"; code=$?\n"
            f'case "$*" in *--dry-run*) ;; *"$STOP_AFTER"*) : >\'{self.beside}/begun\'\n'
            f"  while test -e '{self.beside}/hold'; do sleep 0.02; done ;; esac\nexit $code\n"
        )
        shim.chmod(0o755)
        self.start()
        for point, change, code in (
            ("commit-tree", WIN, 0),
            ("reset --quiet", BEST, 0),
            ("update-ref", WORSE, 1),
            ("reset --quiet", WORSE, 1),
            ("read-tree -m -u", WORSE, 2),
        ):
            with self.subTest(point=point, code=code):
                self.lay({**change, "extra/new": point + str(code)})
                (self.beside / "hold").touch()
                step = self.spawn(STOP_AFTER=point, PATH=f"{shim.parent}:{support.environment()['PATH']}")
                self.wait_for("begun")
                os.killpg(step.pid, signal.SIGKILL)
                for name in ("hold", "begun"):
                    (self.beside / name).unlink()
                self.step(code)
                self.assert_clean()
                self.assertEqual(self.read("work"), (BEST if code else change)["work"])
                self.assertEqual(
                    self.git("show", self.rows()[-1]["commit"] + ":extra/new"), point + str(code)
                )
        self.assertEqual(self.git("rev-list", "--count", "HEAD"), "3")


def recipe(heading):
    page = (support.ROOT / "references/loop.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?s)```\w+\n(.*?)```", page.partition(f"## {heading}\n")[2].partition("\n## ")[0])
    return [block.replace("/path/to/skill", str(support.ROOT)) for block in blocks]


class Recipes(LoopCase):
    def shell(self, script, stdin="", cwd=None):
        options = {"cwd": cwd or self.dir, "env": support.environment(), "capture_output": True, "text": True}
        return subprocess.run(["bash", "-c", script], input=stdin, timeout=120, **options)

    def answer(self, command, event):
        done = self.shell(command, json.dumps(event), cwd=self.beside if "cwd" in event else self.dir)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_the_stop_hooks(self):
        stop, after_agent = (json.loads(block)["hooks"] for block in recipe("An agent's Stop hook"))
        command = stop["Stop"][0]["hooks"][0]["command"]
        self.assertEqual(after_agent["AfterAgent"][0]["hooks"][0]["command"], command)
        shared = {"session_id": "1", "transcript_path": None, "cwd": str(self.dir), "stop_hook_active": False}
        claude = {**shared, "hook_event_name": "Stop", "permission_mode": "default", "background_tasks": []}
        codex = {**shared, "hook_event_name": "Stop", "model": "any", "last_assistant_message": None}
        gemini = {**shared, "hook_event_name": "AfterAgent", "prompt": "go", "prompt_response": "done"}
        self.assertEqual(self.answer(command, claude), {})
        self.start()
        self.lay({"research.md": PROJECT["research.md"] + "\n## History\n- a note\n"})
        self.assertEqual(self.answer(command, claude), {})
        self.commit(WIN)
        self.assertEqual(self.answer(command, {**claude, "stop_hook_active": True}), {})
        for event in (claude, codex, gemini, *[{"session_id": "1"}] * 2):
            answer = self.answer(command, event)
            self.assertEqual((answer["decision"], "judged: work." in answer["reason"]), ("block", True))
        self.assertEqual(self.answer(command, claude), {})
        broken = self.shell(command, "no event")
        self.assertEqual((broken.returncode, broken.stdout), (0, "{}\n"))
        self.assertEqual(self.shell(re.search("`(.*)`", answer["reason"])[1]).returncode, 0)
        self.assertEqual(self.answer(command, claude), {})

    def test_the_pre_commit_hook(self):
        self.commit(PROJECT)
        self.git("config", "user.name", "test")
        self.git("config", "user.email", "test@localhost")
        self.write(".git/hooks/pre-commit", recipe("A git pre-commit hook")[0], executable=True)
        for staged, unstaged, flag, code in (
            (WORSE, WIN, "", 1),
            (WIN, WORSE, "", 0),
            ({"research.md": PROJECT["research.md"] + "\n## History\n- a note\n"}, {}, "", 0),
            (WORSE, BEST, "-a", 0),
            ({"NOTES.md": "a note\n"}, {}, "", 1),
        ):
            self.lay(staged)
            self.git("add", *staged)
            self.lay(unstaged)
            done = self.shell(f"git commit {flag} -m change")
            self.assertEqual(done.returncode, code, done.stderr)
            self.assertIn("RESULT: FAIL" if code else "RESULT: PASS", done.stderr)

    def test_the_checks_of_pi_autoresearch(self):
        checks = recipe("pi-autoresearch")[0].replace("python3 -m unittest", "grep -q a work")
        session = {
            ".auto/prompt.md": "# Lines\n## Metrics\n- **Primary**: lines (lower is better)\n"
            "## Files in Scope\n- `work`\n",
            ".auto/measure.sh": "echo METRIC lines=$(grep -c . work)\n",
        }
        self.commit({"work": PROJECT["work"], **session, ".auto/checks.sh": checks})
        self.write(".auto/log.jsonl", '{"type":"config","metricName":"lines","bestDirection":"lower"}\n')
        for change, code in (({}, 0), (WIN, 0), (WORSE, 1)):
            self.lay(change)
            done = self.shell("bash .auto/checks.sh")
            self.assertEqual((done.returncode, done.stdout.count("RESULT: ")), (code, 1), done.stdout)
        self.commit({".auto/checks.sh": re.sub(r"\[ -n .*? \|\| ", "", checks)})
        done = self.shell("echo a >work; bash .auto/checks.sh")
        self.assertEqual((done.returncode, "HARNESS_EVALUATING" in done.stdout), (2, True), done.stdout)
