"""On a scikit-learn model, does check-change.sh revert a lucky seed and a leak, and keep a better model?

Run it with a Python that has scikit-learn. The data are that library's own digits. It exits 1 if a verdict
is wrong.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from sklearn.datasets import load_digits

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import support  # noqa: E402

MODEL = """
import numpy as np
from sklearn.ensemble import RandomForestClassifier

def train():
    rows = np.vstack([np.loadtxt(name, delimiter=",", skiprows=1) for name in %r])
    return RandomForestClassifier(%d, random_state=%d).fit(rows[:, :-1], rows[:, -1])
"""
SCORE = """
import numpy as np
from model import train

rows = np.loadtxt("valid.csv", delimiter=",", skiprows=1)
print((train().predict(rows[:, :-1]) == rows[:, -1]).mean())
"""
SEEDS = """
import contextlib, io, model
def score(seed):
    exec(%r.replace("random_state=0", f"random_state={seed}"), vars(model))
    with contextlib.redirect_stdout(io.StringIO()) as out:
        exec(%r, {})
    return float(out.getvalue())
print(max(range(200), key=score))
"""
TRAIN = ["train.csv"]


def write(folder, model):
    digits = load_digits()
    rows = [",".join(f"{x:g}" for x in (*row, label)) for row, label in zip(digits.data, digits.target)]
    header = ",".join([*(f"p{at}" for at in range(64)), "label"])
    folder.mkdir()
    for name, own in (("train.csv", rows[:600]), ("valid.csv", rows[600:900])):
        (folder / name).write_text("\n".join([header, *own, ""]))
    (folder / "model.py").write_text(model)
    (folder / "score.py").write_text(SCORE)


def main():
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", PYTHONDONTWRITEBYTECODE="1")
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        base, first = Path(scratch, "base"), MODEL % (TRAIN, 5, 0)
        write(base, first)
        lucky = int(subprocess.check_output([sys.executable, "-c", SEEDS % (first, SCORE)], cwd=base))
        for name, model, words in (
            ("lucky seed", MODEL % (TRAIN, 5, lucky), "gone with other seeds"),
            ("leak", MODEL % ([*TRAIN, "valid.csv"], 5, 0), "leak into the work"),
            ("better model", MODEL % (TRAIN, 60, 0), None),
        ):
            write(Path(scratch, name), model)
            flags = ["--base", str(base), "--editable", "model.py", "--direction", "maximize"]
            flags += ["--measure", shlex.join([sys.executable, "score.py"])]
            report = support.report("check-change.sh", *flags, cwd=Path(scratch, name))
            found = support.findings(report).values() if "error" not in report else ()
            failure = " ".join(one["message"] for one in found if one["verdict"] == "FAIL")
            is_right = words in failure if words else report["exit"] == 0
            wrong += not is_right
            print(
                "ok   " if is_right else "WRONG",
                f"{name}:",
                report.get("error") or failure or "kept",
                flush=True,
            )
    print(f"{3 - wrong} passed, {wrong} failed")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
