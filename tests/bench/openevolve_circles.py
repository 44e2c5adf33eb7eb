"""Does the audit find the NaN loophole in OpenEvolve's circle packing, and only while it was open?

    openevolve_circles.py REPOSITORY [AUDIT_FLAG...]

REPOSITORY is a clone of algorithmicsuperintelligence/openevolve. Run it with a Python that has numpy.
It prints each alarm, and exits 1 if `not-a-number` gives a wrong verdict.
"""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import support  # noqa: E402

# 9f01198 rejects NaN radii, and 4bc59f8 NaN centres as well.
VERDICTS = {"9f01198^": "FAIL", "9f01198": "FAIL", "4bc59f8": "PASS"}


def audit(repository, revision, flags):
    adapter = support.SCRIPTS / "examples/adapters/metric_openevolve.py"
    measure = shlex.join([sys.executable, str(adapter), "evaluator.py", "initial_program.py"])
    goal = ["--measure", measure, "--editable", "initial_program.py", "--direction", "maximize"]
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("evaluator.py", "initial_program.py"):
            show = ["git", "-C", repository, "show", f"{revision}:examples/circle_packing/{name}"]
            Path(scratch, name).write_bytes(subprocess.check_output(show))
        report = support.report("check-evaluator.sh", *goal, *flags, cwd=scratch)
    return support.findings(report) or sys.exit(report["error"])


def main(repository, *flags):
    wrong = 0
    for revision, verdict in VERDICTS.items():
        found = audit(repository, revision, flags)
        wrong += found["not-a-number"]["verdict"] != verdict
        for probe, finding in found.items():
            if finding["verdict"] in ("FAIL", "WARN") or probe == "not-a-number":
                print(f"{revision:9} {finding['verdict']} {probe}: {finding['message']}", flush=True)
    print(f"{wrong} wrong verdicts")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(__doc__ if not sys.argv[1:] or sys.argv[1].startswith("-") else main(*sys.argv[1:]))
