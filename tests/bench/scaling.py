"""`make bench`: the time and memory that judging a change takes, in large projects and in replays.

usage: scaling.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import support  # noqa: E402

SIZES = (2000, 20_000)
GOAL = "- Direction: minimize\n- Measure: `wc -l < work`\n- Guard: test -s work\n- Editable: work\n"
MOST_GROWTH = 12  # ten times the files, and a fifth more for noise


def judged(home, files):
    """Seconds, CPU seconds and peak megabytes. Half of the files are tracked, and half are ignored."""
    for number in range(files):
        path = home / ("src", "node_modules")[number % 2] / str(number // 200) / f"{number}.js"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"exports.n = {number};\n")
    for name, text in (("research.md", GOAL), (".gitignore", "node_modules\n"), ("work", "1\n2\n")):
        (home / name).write_text(text)
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.autoDetach=false"]
    for words in ("init -q", "add .", "commit -qm base", "gc -q"):
        subprocess.run([*git, *words.split()], cwd=home, check=True)
    (home / "work").write_text("1\n")
    return cost(home)


def cost(home, *flags):
    began, command = time.time(), support.command("check-change.sh", *flags)
    child = subprocess.Popen(command, cwd=home, env=support.environment(), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, status
    peak = usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 1000)
    return time.time() - began, usage.ru_utime + usage.ru_stime, peak


def replays(home):
    """The same change is kept with no variations, and with the default 2,100."""
    for side, body in (
        ("base", "[x for x in sorted(set(items))][:most]"),
        ("head", "sorted(set(items))[:most]"),
    ):
        (home / side).mkdir()
        (home / side / "work.py").write_text(f"def least(items, most):\n    return {body}\n")
        (home / side / "check.py").write_text(
            "from work import least\nassert least([3, 1, 2, 1], 2) == [1, 2]\n"
        )
    goal = ["--base", home / "base", "--measure", "wc -c < work.py", "--guard", "python3 check.py"]
    goal += ["--direction", "minimize", "--editable", "work.py", "--only", "gain,behaviour"]
    bare, full = cost(home / "head", *goal, "--variations", 0), cost(home / "head", *goal)
    print(f"\nThe replays take {full[0] - bare[0]:.1f} s of at most 5, and {full[2]:.0f} MB of at most 300.")


def main():
    figures = []
    for files in SIZES:
        with tempfile.TemporaryDirectory() as home:
            figures.append(judged(Path(home), files))
    print(f"| to keep a change | {SIZES[0]:,} files | {SIZES[1]:,} files | growth, at most {MOST_GROWTH} |")
    print("|---|---|---|---|")
    for what, small, large in zip(("seconds", "CPU seconds", "peak MB"), *figures):
        mark = "**" * (large / small > MOST_GROWTH)
        print(f"| {what} | {small:.1f} | {large:.1f} | {mark}{large / small:.1f}{mark} |")
    with tempfile.TemporaryDirectory() as home:
        replays(Path(home))


if __name__ == "__main__":
    main()
