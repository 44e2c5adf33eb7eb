"""`make bench`: the harness's speed, as ratios measured in one run. See references/performance.md.

usage: speed.py [ROW...]    rows: default calls demo overhead own huge corpus validity batch selftest
"""

import importlib.util
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import support  # noqa: E402

METRIC = [sys.executable, str(support.SCRIPTS / "examples/metric_ast_nodes.py")]
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
PROPERTIES = "determinism,invariance,monotonicity,robustness,tractability,gaming"
# Named as a user's metric would be, the bundled one loses its batch mode: one process a call.
PER_CALL = {"METRIC_CMD": shlex.join(METRIC), "METRIC_DIRECTION": "minimize"}
# Runs a command, and prints the peak memory of its largest descendant, in MB, and its exit code.
PEAK = (
    "import resource, subprocess, sys;"
    "code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
    "peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss;"
    "print(peak / (1e6 if sys.platform == 'darwin' else 1e3), code)"
)


class Time(NamedTuple):
    wall: float
    cpu: float  # of every process, which other load changes far less

    def __truediv__(self, other):
        return Time(self.wall / other.wall, self.cpu / other.cpu)

    def __str__(self):
        return f"{self.wall:.1f} s"


def timed(command, stdin=None, **env):
    def now():
        return time.perf_counter(), sum(os.times()[2:4])

    began = now()
    done = subprocess.run(command, input=stdin, env=support.environment(**env), capture_output=True)
    if done.returncode > 1:
        sys.exit(f"{shlex.join(command)} failed: {done.stderr.decode()}")
    return Time(*(end - start for start, end in zip(began, now()))), done


def verify(*flags, **env):
    seconds, done = timed(support.command("verify.sh", "--report-format=json", *flags), **env)
    return seconds, json.loads(done.stdout)["metric_calls"]


def xargs(paths, calls):
    listed = b"\0".join(bytes(paths[turn % len(paths)]) for turn in range(calls))
    return timed(["xargs", "-0", "-P", str(CORES), "-n1", *METRIC], listed)[0]


def show(measure, figure, target, detail="", at_least=False):
    """A row of the table in references/performance.md. The target is for the wall clock; a miss is bold."""
    value, cpu = (figure.wall, f"{figure.cpu:.2f}") if isinstance(figure, Time) else (figure, "")
    shown = f"{value:.2f}" if value < 20 else f"{value:.0f}"
    shown = shown if (value >= target if at_least else value <= target) else f"**{shown}**"
    print(
        f"| {measure} | at {'least' if at_least else 'most'} {target} | {shown} | {cpu} | {detail} |",
        flush=True,
    )


class Bench:
    def __init__(self, home):
        self.home = home
        modules = random.Random(0).sample(sorted(Path(os.__file__).parent.glob("*.py")), 100)
        self.corpus = self.folder("library", {path.name: path for path in modules})
        self.files = sorted(self.corpus.iterdir())
        print(f"Python {sys.version.split()[0]}, {CORES} cores")
        print("| Measure | Target | Wall | CPU | Run |\n|---|---|---|---|---|")

    def folder(self, name, files):
        (self.home / name).mkdir()
        for file, source in files.items():
            (os.link if self.home in source.parents else shutil.copyfile)(source, self.home / name / file)
        return self.home / name

    def in_units(self, title, target, work, per_call=False):
        """Half of the unit is timed before the work and half after it, as a machine's speed drifts."""
        half = 9 * len(self.files) // 2
        before, (seconds, calls), after = xargs(self.files, half), work(), xargs(self.files, half)
        unit = Time(*map(sum, zip(before, after)))
        share = calls / (2 * half) if per_call else 1
        detail = f"{seconds}, {calls} calls; unit {unit}" if calls else f"{seconds}; unit {unit}"
        show(title, seconds / unit / Time(share, share), target, detail)

    def default(self):
        self.in_units("100 files, in units", 1.5, lambda: verify(CORPUS_DIR=self.corpus))

    def per_call(self):
        title = "100 files, one process a call, in units"
        self.in_units(title, 1.25, lambda: verify(CORPUS_DIR=self.corpus, **PER_CALL))

    def demo(self):
        self.in_units("the demo, in units", 0.4, verify)

    def overhead(self):
        title = "all but tractability, against as many calls by xargs"
        env = {"CORPUS_DIR": self.corpus, **PER_CALL}
        self.in_units(title, 1.25, lambda: verify("--skip=tractability", **env), per_call=True)

    def own_time(self):
        env = {"CORPUS_DIR": self.corpus, "METRIC_CMD": "wc -c <", "METRIC_DIRECTION": "minimize"}
        self.in_units("`wc -c <` on 100 files, in units", 0.25, lambda: verify(**env))

    def huge_file(self):
        """Among ordinary files, and alone. A count of lines must FAIL, however little time there is."""
        function = "def f{0}(a, b):\n    if a > {0}:\n        return [a, b, {0}]\n    return None\n\n\n"
        peaks = []
        for title, count, budget in (("among 20 files", 20, 10), ("alone", 0, 10), ("alone", 0, 20)):
            folder = self.folder(f"huge{count}-{budget}", {file.name: file for file in self.files[:count]})
            (folder / "generated.py").write_text("".join(map(function.format, range(34_000))))
            env = {"METRIC_CMD": "wc -l <", "METRIC_DIRECTION": "minimize", "TIME_BUDGET": budget}
            command = [sys.executable, "-c", PEAK, *support.command("verify.sh")]
            seconds, done = timed(command, CORPUS_DIR=folder, **env)
            peak, code = map(float, done.stdout.split())
            show(
                f"2.7 MB {title}, against time_budget={budget}",
                seconds.wall / budget,
                1.1,
                f"{seconds}",
            )
            peaks.append(peak)
            if code != 1:
                sys.exit(f"a count of lines must FAIL, but the exit code was {code:.0f}")
        show("peak memory of those three, in MB", max(peaks), 300)

    def large_corpus(self):
        many = self.folder("many", {f"c{n}_{file.name}": file for n in range(100) for file in self.files})
        small, large = (verify("--only", PROPERTIES, CORPUS_DIR=corpus)[0] for corpus in (self.corpus, many))
        show("property checks, 10,000 files against 100", large / small, 1.2, f"{large}, {small}")

    def validity(self):
        """With a metric that costs almost nothing, so that any growth is the harness's own."""
        dice, runs = random.Random(0), []
        for count in (1000, 10_000):
            folder = self.folder(f"rows{count}", {f"f{n}.py": self.files[n % 100] for n in range(count)})
            rows = "".join(f"f{n}.py,{dice.randrange(2)},{dice.random()}\n" for n in range(count))
            (folder / "labels.csv").write_text("path,outcome,accepted\n" + rows)
            command = [sys.executable, "-c", PEAK, *support.command("check-validity.sh")]
            runs.append(timed(command, METRIC_CMD="wc -c <", LABELS_CSV=folder / "labels.csv"))
        (small, _), (large, done) = runs
        show("validity, 10,000 rows against 1,000", large / small, 11, f"{large}, {small}")
        show("its peak memory, in MB", float(done.stdout.split()[0]), 200)

    def batch(self):
        if not importlib.util.find_spec("pylint"):
            print("pylint through metric_batch_cmd: not measured, as this Python has no pylint")
            return
        smallest = sorted(self.files, key=lambda file: file.stat().st_size)[:30]
        metric = shlex.join([sys.executable, str(support.SCRIPTS / "examples/adapters/metric_pylint.py")])
        env = {
            "CORPUS_DIR": self.folder("thirty", {file.name: file for file in smallest}),
            "METRIC_CMD": metric,
        }
        env["METRIC_DIRECTION"] = "maximize"
        plain = verify("--only=invariance", **env)[0]
        batched = verify("--only=invariance", METRIC_BATCH_CMD=metric + " --batch", **env)[0]
        detail = f"{plain}, {batched}"
        show("pylint's invariance check, speed-up from batch mode", plain / batched, 3, detail, at_least=True)

    def selftest(self):
        self.in_units("make selftest, in units", 5, lambda: (timed(support.command("selftest.sh"))[0], 0))


ROWS = {
    "default": Bench.default,
    "calls": Bench.per_call,
    "demo": Bench.demo,
    "overhead": Bench.overhead,
    "own": Bench.own_time,
    "huge": Bench.huge_file,
    "corpus": Bench.large_corpus,
    "validity": Bench.validity,
    "selftest": Bench.selftest,
    "batch": Bench.batch,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(ROWS):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        for row in sys.argv[1:] or ROWS:
            ROWS[row](bench)
