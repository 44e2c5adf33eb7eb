"""Run the judges and a short run of the harness on four awks, on bash 4.4, and with a decimal comma.

usage: portability.py CI_TOOLS AWK_CALLS

Each short run must give the same findings. Each call of a judge that recorder/awk kept in AWK_CALLS,
from these runs or from an earlier selftest, must print the same bytes on every awk.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JUDGES = ROOT / "scripts" / "judges"
RECORDER = [str(ROOT / ".ci" / "recorder" / "awk")]
OTHER_AWKS = (["gawk"], ["gawk", "--posix"], ["original-awk"], ["busybox", "awk"])
CALLS_PER_JUDGE = 50
# Name: the awk, whether to use bash 4.4, and whether to use the German locale.
SETUPS = {
    "mawk, de_DE": (RECORDER, False, True),
    "gawk --posix, de_DE": (["gawk", "--posix"], False, True),
    "original-awk, bash 4.4": (["original-awk"], True, False),
    "busybox awk": (["busybox", "awk"], False, False),
}
# Its fractions, and its values above 2^31, are what the awks read and print differently.
METRIC = 'score() { echo "$(($(wc -l < "$1") + 3000000000)).25"; }; score'
# Timings differ from run to run, so tractability is compared only in recorded calls.
VERIFY = ["verify.sh", "--metric-cmd", METRIC, "--metric-direction", "minimize", "--metric-tolerance", "0.5"]
VERIFY += ["--sample-size", "2", "--skip", "tractability", "--report-format", "json"]
COMPARE = ["compare.sh", METRIC, "wc -c <", "--only", "validity"]


def harness(command, tools, awk, old_bash, german):
    with tempfile.TemporaryDirectory() as folder:
        wrapper = Path(folder, "awk")
        wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([shutil.which(awk[0]), *awk[1:]])} "$@"\n')
        wrapper.chmod(0o755)
        env = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}", "LC_ALL": "C"}
        if old_bash:
            Path(folder, "bash").symlink_to(tools / "bash4.4" / "bin" / "bash")
        if german:
            env.update(LC_ALL="de_DE.UTF-8", LOCPATH=str(tools / "locales"))
        # A setup that silently fell back to the default would prove nothing.
        seen = subprocess.check_output(["bash", "-c", 'printf "%.1f $BASH_VERSION" 1'], env=env, text=True)
        if not seen.startswith(("1,0 " if german else "1.0 ") + ("4.4" if old_bash else "")):
            sys.exit(f"the locale or the bash did not take effect: {seen}")
        argv = ["bash", str(ROOT / "scripts" / command[0]), *command[1:]]
        return subprocess.run(argv, env=env, capture_output=True, text=True, errors="replace")


def short_runs(pool, tools):
    """Yield (name, problem or None)."""
    expected = None
    for name, done in zip(SETUPS, pool.map(lambda setup: harness(VERIFY, tools, *setup), SETUPS.values())):
        if done.returncode != 1 or done.stderr:
            yield name, f"should FAIL quietly, but exited with {done.returncode}: {done.stderr}"
            continue
        findings = [finding for check in json.loads(done.stdout)["checks"] for finding in check["findings"]]
        expected = expected or findings
        odd = [finding for finding in findings if finding not in expected]
        yield f"{name}: {len(findings)} findings", None if findings == expected else f"these differ: {odd}"
    done = harness(COMPARE, tools, RECORDER, True, True)
    yield "compare.sh on mawk, bash 4.4, de_DE", done.stderr if done.returncode != 1 else None


def recorded(folder):
    """Each judge's distinct calls, spread from the shortest input to the longest."""
    calls = {}
    for path in folder.glob("*.arguments"):
        words = os.fsdecode(path.read_bytes()).split("\0")[:-1]
        arguments = tuple(str(JUDGES / Path(word).name) if word.endswith(".awk") else word for word in words)
        calls.setdefault(Path(arguments[-1]).name, set()).add((path.with_suffix("").read_bytes(), arguments))
    for judge, found in sorted(calls.items()):
        ranked = sorted(found, key=lambda call: (len(call[0]), call))
        yield judge, ranked[:: 1 + len(ranked) // CALLS_PER_JUDGE]


def disagreement(call):
    def output(awk):
        env = {**os.environ, "LC_ALL": "C"}
        done = subprocess.run([*awk, *call[1]], input=call[0], env=env, capture_output=True)
        return [f"exit code {done.returncode}", *(done.stdout + done.stderr).decode("latin-1").split("\n")]

    expected = output(["mawk"])
    for awk in OTHER_AWKS:
        lines = output(awk)
        if lines != expected:
            theirs, ours = next(
                pair for pair in zip([*lines, "no more"], [*expected, None]) if pair[0] != pair[1]
            )
            return f"{' '.join(awk)} gave {theirs!r}, where mawk gave {ours!r}"
    return None


def replays(pool, folder):
    loaded = set()
    for judge, calls in recorded(folder):
        loaded.update(word for _, arguments in calls for word in arguments)
        yield f"{judge}: {len(calls)} calls", next(filter(None, pool.map(disagreement, calls)), None)
    missed = [path.name for path in sorted(JUDGES.glob("*.awk")) if str(path) not in loaded]
    if missed:
        print("SKIP no call was recorded of", ", ".join(missed))


def main(tools, calls):
    os.environ["AWK_CALLS"] = str(calls)
    calls.mkdir(exist_ok=True)
    failed = False
    with ThreadPoolExecutor(2) as pool:
        for results in (short_runs(pool, tools), replays(pool, calls)):
            for name, problem in results:
                print(f"ok   {name}" if problem is None else f"FAIL {name}: {problem}", flush=True)
                failed = failed or problem is not None
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*(Path(argument).resolve() for argument in sys.argv[1:])))
