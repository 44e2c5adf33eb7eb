"""Run the tests, spread over the cores: `python3 -B tests/run.py [PATTERN...]`.

A pattern fits a file's name or its path, as 'test_rep*', 'unit/*' and '*/audit/*' do.
With no pattern, it runs all but the slow files in long/.
Each test class runs in a process of its own, so a crash fails that class and no other.
"""

import fnmatch
import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
HERE = os.path.dirname(os.path.abspath(__file__))
FILES = sorted(path.relative_to(HERE).as_posix() for path in Path(HERE).rglob("test_*.py"))
sys.path += sorted({os.path.join(HERE, os.path.dirname(file)) for file in FILES})
HANG_SECONDS = 1200


def cases(suite):
    for item in suite:
        yield from cases(item) if isinstance(item, unittest.TestSuite) else [item]


def list_classes(file):
    """The names to run in one test file. A file that does not import is run whole, to show why."""
    loader, module = unittest.TestLoader(), os.path.basename(file)[: -len(".py")]
    found = {type(case).__qualname__: type(case) for case in cases(loader.loadTestsFromName(module))}
    if loader.errors or any(not hasattr(sys.modules[module], name) for name in found):
        return [module]
    return [f"{module}.{name}" for name in found]


class Tally(unittest.TextTestResult):
    """Counts successes itself: testsRun takes in skips or not, depending on the version of Python."""

    passed = 0

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passed += 1


def run_class(name):
    suite = unittest.TestLoader().loadTestsFromName(name)
    result = unittest.TextTestRunner(resultclass=Tally).run(suite)
    broken = [test for test, _ in result.failures + result.errors] + result.unexpectedSuccesses
    failed = {getattr(test, "test_case", test).id() for test in broken}  # a test, not each of its subtests
    skipped = [why for _, why in result.skipped] + ["expected to fail"] * len(result.expectedFailures)
    return {"passed": result.passed, "failed": len(failed), "skipped": skipped}


def in_child(job, argument):
    """What `job` returns in a new process, or None if that dies or hangs; and what it printed."""
    with tempfile.TemporaryDirectory() as scratch, open(os.path.join(scratch, "log"), "w+b") as log:
        answer = os.path.join(scratch, "answer")
        try:
            code = subprocess.call(
                [sys.executable, "-B", __file__, "--child", job.__name__, argument, answer],
                env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                timeout=HANG_SECONDS,
            )
        except subprocess.TimeoutExpired:
            code = "none, as it hung"
        log.seek(0)
        output = log.read().decode("ascii", "backslashreplace")
        if code or not os.path.exists(answer):
            return None, f"{output}stopped before its end (exit code {code})\n"
        with open(answer) as file:
            return json.load(file), output


def chosen(patterns):
    def fits(file):
        return any(fnmatch.filter([file, os.path.basename(file)], pattern) for pattern in patterns)

    return [file for file in FILES if (fits(file) if patterns else not file.startswith("long/"))]


def main(patterns):
    files = chosen(patterns)
    totals = {"passed": 0, "failed": 0, "skipped": []}
    crashed = {"passed": 0, "failed": 1, "skipped": []}

    def timed(name):
        began = time.monotonic()
        return (*in_child(run_class, name), time.monotonic() - began)

    def count(name, result, output, seconds=0.0):
        print(f"{'FAIL' if result['failed'] else 'ok  '} {name} ({result['passed']} passed, {seconds:.1f} s)")
        print(output if result["failed"] else "", end="", flush=True)
        for key in totals:
            totals[key] += result[key]

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor((cores or 1) + 1) as pool:  # one more, as some tests wait for a time-out
        names = []
        for file, (found, output) in zip(files, pool.map(lambda file: in_child(list_classes, file), files)):
            names += found or []
            if not found:
                count(file, crashed, output if found is None else "it holds no tests\n")
        for name, (result, output, seconds) in zip(names, pool.map(timed, names)):
            count(name, result or crashed, output, seconds)
    if not totals["passed"] + totals["failed"]:
        count("discovery", crashed, "no test ran\n")
    reasons = "; ".join(sorted(set(totals["skipped"])))
    print(f"{len(totals['skipped'])} skipped" + (f" ({reasons})" if reasons else ""))
    print(f"{totals['passed']} passed, {totals['failed']} failed")
    return 1 if totals["failed"] else 0


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        value = {"list_classes": list_classes, "run_class": run_class}[sys.argv[2]](sys.argv[3])
        with open(sys.argv[4], "w") as out:
            json.dump(value, out)
    elif {"-h", "--help"} & set(sys.argv):
        print(__doc__)
    else:
        with tempfile.TemporaryDirectory() as bytecode:
            os.environ["HARNESS_BYTECODE"] = bytecode
            sys.exit(main(sys.argv[1:]))
