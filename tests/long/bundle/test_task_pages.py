"""The worked example of each task page runs as written, and prints what the page shows."""

import re
import subprocess

import support


def page(name):
    return (support.ROOT / name).read_text(encoding="utf-8")


def pattern(line, is_timed):
    """A line that ends in ... was cut. Commit hashes differ between runs. So do timings, and the numbers
    in a counterexample that was shrunk from a timed, random input.
    """
    varying = r"(?<=KEPT as )\w+" + r"|\d+\.\d+|\d+(?=[,\]])" * is_timed
    parts = re.split(varying, line[:-4] if line.endswith(" ...") else line)
    return "(?m)^" + r"\S+".join(map(re.escape, parts)) + ("" if line.endswith(" ...") else "$")


class Example(support.ScratchCase):
    def run_example(self, name, count, is_timed=False):
        steps = re.findall(r"(?s)```bash\n(.*?)```\s*```text\n(.*?)```", page(f"references/{name}"))
        done = subprocess.run(
            ["bash", "-c", "echo next step\n".join(commands for commands, _ in steps)],
            cwd=support.ROOT,
            env=support.environment(TMPDIR=self.dir),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        outputs = done.stdout.split("next step\n")
        self.assertEqual(len(outputs), count, done.stdout + done.stderr)
        for (_, shown), output in zip(steps, outputs):
            for line in shown.splitlines():
                self.assertRegex(output, pattern(line, is_timed), done.stderr)
        return steps


class SpeedUp(Example):
    def test_the_example_and_the_readmes_first_screen(self):
        commands, shown = self.run_example("speed-up.md", 2, is_timed=True)[0]
        readme = page("README.md")
        self.assertIn(f"```text\n{shown}```", readme)
        old, new = re.search(r"(?m)^-(.*\n)\+(.*\n)", readme).groups()
        self.assertIn(old, page("scripts/examples/tasks/library/lists.py"))
        self.assertIn(new, commands)
        call, *answers = re.search(r"answer: (.*)  base: (.*)  head: (.*)", shown).groups()
        for body, answer in zip((old, new), answers):
            names = {}
            exec("def common(items, wanted):\n" + body, names)
            self.assertEqual(repr(eval(call, names)), answer)


class TuneAModel(Example):
    def test_the_example(self):
        self.run_example("tune-a-model.md", 2)


class PullRequest(Example):
    def test_the_example(self):
        self.run_example("pull-request.md", 2)


class Metrics(Example):
    def test_checking_one(self):
        self.run_example("check-a-metric.md", 2)

    def test_choosing_between_two(self):
        self.run_example("choose-a-metric.md", 1)
