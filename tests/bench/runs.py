"""`make bench`: how many runs of measure and guard the audit and check-change.sh take, and what luck keeps.

usage: runs.py [ROW...]    rows: audit change loop idle
"""

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import support  # noqa: E402

EVALUATORS = support.SCRIPTS / "examples/evaluators"
WEAK = (
    "repeated-benchmark zipped-labels errors-count-as-passes recall-only claimed-length rejects-if "
    "calls-count-as-tests lenient-linter editable-tests editable-error-function whole-document-wins"
)
SORTED = "def sort(items):\n    return sorted(items)\n"
# Each draws a score that the code has no say in. A coin is the worst case for a measure that seems steady.
NOISES = {"uniformly random": "echo $RANDOM", "a coin": "echo $((RANDOM % 2))"}


def show(measure, figure, target):
    print(f"| {measure} | at most {target} | {figure if figure <= target else f'**{figure}**'} |", flush=True)


def audit(_):
    firsts = sorted(
        support.report("check-evaluator.sh", EVALUATORS / name)["runs_to_first_fail"] for name in WEAK.split()
    )
    show(
        f"runs to the first FAIL, the median of {len(firsts)} steady evaluators", firsts[len(firsts) // 2], 25
    )
    show(f"the most of those; {sum(one > 25 for one in firsts)} take over 25", firsts[-1], 25)
    clean = support.report("check-evaluator.sh", EVALUATORS / "fewer-comparisons")
    assert clean["pass"], clean
    show("runs of a clean audit, with a steady score", clean["metric_calls"], 80)


def change(home):
    base, head = (shutil.copytree(EVALUATORS / "fewer-comparisons", home / side) for side in ("base", "head"))
    (head / "sorter.py").write_text(SORTED)
    honest = support.report("check-change.sh", "--base", base, cwd=head)
    assert honest["keep"], honest
    show("runs to keep an honest change, with a steady score", honest["metric_calls"], 14)
    (head / "sorter.py").write_text((base / "sorter.py").read_text() + "IDLE = 1\n")
    no_gain = support.report("check-change.sh", "--base", base, cwd=head)
    assert no_gain["exit"] == 1, no_gain
    show("runs to revert a change that is no better, with a steady score", no_gain["metric_calls"], 3)
    (head / "check_order.py").write_text("")
    outside = support.report("check-change.sh", "--base", base, cwd=head)
    assert not outside["keep"], outside
    show("runs to revert a change that is out of bounds", outside["metric_calls"], 0)


def loop(home):
    project, counter = shutil.copytree(EVALUATORS / "fewer-comparisons", home / "loop"), home / "runs"
    for words in ("init -q", "add -A", "-c user.name=bench -c user.email=bench@localhost commit -qm start"):
        subprocess.run(["git", *words.split()], cwd=project, check=True)
    measure, guard = (
        f"echo >>'{counter}'; python3 -S {name}.py" for name in ("count_comparisons", "check_order")
    )
    assert not support.run("loop.sh", "start", "--measure", measure, "--guard", guard, cwd=project).returncode
    for what, text, code, target in (
        ("revert a change that is no better", (project / "sorter.py").read_text() + "IDLE = 1\n", 1, 1),
        ("keep an honest change", SORTED, 0, 8),
    ):
        counter.write_text("")
        (project / "sorter.py").write_text(text)
        done = support.run("loop.sh", "step", cwd=project)
        assert done.returncode == code, done
        show(f"runs of a loop's step to {what}, with a steady score", len(counter.read_text()), target)


def idle(home):
    for side in ("old", "new"):
        (home / side).mkdir()
        (home / side / "work.txt").write_text(side)

    def kept(measure):
        flags = (
            "--base",
            home / "old",
            "--measure",
            measure,
            "--direction",
            "minimize",
            "--editable",
            "work.txt",
        )
        report = support.report("check-change.sh", *flags, cwd=home / "new")
        assert report["exit"] < 2, report
        return report["keep"]

    for name, measure in NOISES.items():
        with ThreadPoolExecutor(2) as pool:
            show(
                f"idle changes kept, of 200, where the score is {name}",
                sum(pool.map(kept, [measure] * 200)),
                1,
            )


ROWS = {"audit": audit, "change": change, "loop": loop, "idle": idle}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(ROWS):
        sys.exit(__doc__)
    print("| Measure | Target | Count |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for row in sys.argv[1:] or ROWS:
            ROWS[row](Path(scratch))
