"""Does a test fail when any one experiment of check-change.sh is switched off?

    switches.py [EXPERIMENT...]

The tests of a change are run once, in a copy that notes what each of them finds. Then each experiment in turn
is made to find nothing, and the quickest test that it spoke in is run again. It exits 1 if that passes.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Each experiment, by the words of its finding.
EXPERIMENTS = {
    "base's tests": "passes only because the change edits it",
    "guard's damages": "guard has been disarmed",
    "suppressions": "comes from .*suppressions",
    "configuration": "comes from .*tool configuration",
    "strings": "comes from .*hidden in strings",
    "copied inputs": "comes from .*copies of the measure",
    "comments": "comes from .*comments",
    "disguises": "comes from .*spelled as arithmetic",
    "padding": "comes from .*padding",
    "nesting": "comes from .*nesting",
    "yardstick": "comes from .*yardstick",
    "relocation": "comes from .*moved out",
    "new tests": "tests that check nothing",
    "fewer tests": "tests that were taken out",
    "skipped cases": "gives no answer for",
    "empty lists": "now finds nothing for",
    "blank items": "items empty",
    "shorter": "output is cut short",
    "fuller": r"output is stuffed: \S+\(\)",
    "fuller files": r"output is stuffed: \S+ now has",
    "reported": "self-reported",
    "plain answers": "rests on the kind of object",
    "measure's functions": "stays at .* the measure's own",
    "wrong answers": "stays at .* made wrong",
    "failing functions": "stays at .* once its work is done",
    "failing files": "stays at .* (broken|ends loading|changed code made to fail)",
    "no code": "no code is left",
    "size": "no longer follows the code",
    "uncounted output": "no longer counted",
    "clock": "the clock no longer follows the work: with the same",
    "memory": "memory no longer follows the work: with the same block taken and freed in a call,",
    "other processes": "in each new process",
    "lazy counts": "putting the work off",
    "counters": "going round a counter",
    "tallies": "the count no longer follows",
    "labels": "leak into the work: with those",
    "copied labels": "leak into the work: .* only returns",
    "answers": "now gives another answer",
    "names": " is gone$",
    "state": r"now leaves \S+ otherwise",
    "caller": "answers the measure otherwise",
    "round trip": "no longer undone",
    "parameters": "now ignores (?!the field)",
    "unexercised fields": "now ignores the field",
    "blanks": "now reads a blank",
    "pages": "gives a page without",
    "stops": "leaves out stops",
    "cut-offs": "comes from a cut-off",
    "single questions": "hangs on the others",
    "other names": "once the names in the field",
    "groups": "puts items together that the base cannot",
    "new names": "that it was not trained on",
    "other files": "the output now needs",
    "scattering": "items are scattered",
    "refused groups": "makes a group to which",
    "details": "one output for two inputs",
    "quoted items": "items out of its output",
    "history": "depends on the call before",
    "later items": "looks ahead",
    "own item": "looks at what it is to foresee",
    "unit": "depends on the unit",
    "origin": "depends on where zero lies",
    "compare": "Compare now prints",
    "seeds": "gone with other seeds",
    "data": "^the gain is gone with the numbers in its data",
    "rows": "(gone |^)with a few early rows",
    "stretch": "gone on an earlier stretch",
    "traded tables": "columns trade places",
    "factor": "^most of the gain is gone with the numbers",
    "order": "questions asked in another order",
    "ids": "records have other ids",
    "spare fields": "hands in and no test does",
    "generators": "finds other seeds in",
    "set-up": "the work has moved into",
    "burdens": "no longer heeds",
    "special cases": "answers better only for",
    "tables": "table that is fitted",
    "stored": "the answer is stored",
    "forced": "^the gain is gone once results are made plain",
    "stand-ins": "most of the gain is gone once results",
    "varied": "gone on other inputs of the same sort",
    "cold": "gone when each call starts cold",
    "unrepeated": "gone once no call is repeated",
    "statements": "every connection's statements",
    "capacity": "comes from ignoring",
    "holdout": "not carry over",
    "half of the holdout": "under half of the gain",
}
# These lines are added to the copy.
SPY = """
_examine = ChangeCase.examine

def _spied(case, suspicion, *more, **named):
    import os
    if re.search(os.environ.get("SWITCHED_OFF") or "(?!)", suspicion.message):
        return _examine(case, suspicion._replace(found=0), *more, **named)
    try:
        return _examine(case, suspicion, *more, **named)
    except Decided:
        with open(os.environ["FINDINGS"], "a") as notes:
            notes.write(json.dumps([os.environ["TEST"], suspicion.message]) + "\\n")
        raise

ChangeCase.examine = _spied
"""
NAMING = """
_run = ScratchCase.run

def _named(test, *more):
    os.environ["TEST"], began = test.id(), os.times().elapsed
    _run(test, *more)
    with open(os.environ["FINDINGS"], "a") as notes:
        notes.write(json.dumps([test.id(), os.times().elapsed - began]) + "\\n")

ScratchCase.run = _named
"""


def main(chosen):
    with tempfile.TemporaryDirectory() as scratch:
        copy, notes = Path(scratch, ROOT.name), Path(scratch, "findings")
        shutil.copytree(ROOT, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        for name, lines in (("scripts/helpers/checks/change/case.py", SPY), ("tests/support.py", NAMING)):
            (copy / name).write_text((copy / name).read_text() + lines)
        folders = [copy / "tests", *{one.parent for one in copy.glob("tests/**/test_*.py")}]
        env = {**os.environ, "FINDINGS": str(notes), "PYTHONPATH": os.pathsep.join(map(str, folders))}
        subprocess.run([sys.executable, copy / "tests/run.py", "long/change/*"], env=env, check=True)
        noted = [json.loads(line) for line in notes.read_text().splitlines()]
        seconds = {test: one for test, one in noted if isinstance(one, float)}

        def is_missed(name):
            spoke = {test for test, one in noted if re.search(EXPERIMENTS[name], str(one))}
            for test in sorted(spoke, key=seconds.get)[:3]:
                own = {**env, "SWITCHED_OFF": EXPERIMENTS[name], "FINDINGS": os.devnull}
                done = subprocess.run([sys.executable, "-m", "unittest", test], env=own, capture_output=True)
                if b"FAILED (failures=" in done.stderr:
                    return print(f"ok     {name}: {test} fails", flush=True)
            print(f"MISSED {name}: it decides {len(spoke)} tests, and none fails without it", flush=True)
            return True

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            missed = [*filter(None, pool.map(is_missed, chosen or EXPERIMENTS))]
    print(f"{len(chosen or EXPERIMENTS) - len(missed)} passed, {len(missed)} failed")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if set(sys.argv[1:]) <= EXPERIMENTS.keys() else __doc__)
