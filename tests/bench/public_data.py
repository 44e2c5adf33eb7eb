#!/usr/bin/env python3
"""Reproduce published answers through check-validity.sh.

usage: public_data.py FOLDER     (exits 1 if a figure differs)

FOLDER holds asah.csv (the columns poor, wfns, s100b and ndka of the aSAH data in the R package pROC;
Turck et al. 2010), and ant-1.7.csv and camel-1.6.csv (PROMISE; Jureczko and colleagues).
Each row becomes a file with one line for each column, so that a metric is `sed -n Np`.
"""

import csv
import shlex
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import support  # noqa: E402

PICK_LINE = """import sys
for path in sys.stdin:
    with open(path[:-1]) as file:
        print(file.readlines()[int(sys.argv[1])], end="", flush=True)
"""
OUTCOMES = {"asah": "poor", "ant-1.7": "bug", "camel-1.6": "bug"}
# (data, metric, baseline): figures, each as precise as its source gives it
ANSWERS = {
    ("asah", "wfns", "s100b"): "rows=113 auc=0.8236788618 low=0.748535 high=0.898823 "
    "p=0.0271757822 z=2.2089835914",
    ("asah", "wfns", "ndka"): "p=0.0051455797 z=2.7977759187 verdict=PASS",
    ("asah", "s100b", "ndka"): "auc=0.7313685637 low=0.630118 high=0.832619",
    ("asah", "ndka", "wfns"): "auc=0.6119579946 low=0.501245 high=0.722671 verdict=FAIL",
    ("ant-1.7", "wmc", "loc"): "rows=745 auc=0.7894 baseline=0.8306 spearman=0.844 p=0.002 verdict=FAIL",
    ("camel-1.6", "cbo", "loc"): "rows=965 auc=0.6486 baseline=0.6202 spearman=0.618 p=0.183 verdict=WARN",
}


def measure(source, metric, baseline, scratch):
    with open(source, newline="") as file:
        header, *rows = csv.reader(file)
    with open(scratch / "labels.csv", "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["path", *header])
        for index, row in enumerate(rows):
            (scratch / f"{index}.dat").write_text("\n".join(row) + "\n")
            writer.writerow([f"{index}.dat", *row])
    report = support.report(
        "check-validity.sh",
        LABELS_CSV=scratch / "labels.csv",
        OUTCOME_COLUMN=OUTCOMES[source.stem],
        METRIC_CMD=f"sed -n {header.index(metric) + 1}p",
        METRIC_BATCH_CMD=shlex.join([sys.executable, "-c", PICK_LINE, str(header.index(metric))]),
        BASELINE_CMD=f"sed -n {header.index(baseline) + 1}p",
    )
    if "error" in report:
        sys.exit(report["error"])
    found = support.findings(report)
    area, lead = found["predictive"], found["beats-baseline"]
    return {
        **{key: area[key] for key in ("low", "high")},
        **{key: lead[key] for key in ("p", "verdict")},
        "rows": area["tested"],
        "auc": area["observed"],
        "baseline": area["observed"] - lead["observed"],
        "z": lead["observed"] / (lead["high"] - lead["observed"]) * 1.959963984540054,
        "spearman": found["discriminant"]["observed"],
    }


def main(folder):
    wrong = 0
    for (data, metric, baseline), answers in ANSWERS.items():
        with tempfile.TemporaryDirectory() as scratch:
            found = measure(Path(folder, data + ".csv"), metric, baseline, Path(scratch))
        for name, wanted in (answer.split("=") for answer in answers.split()):
            got = f"{found[name]:.{len(wanted.partition('.')[2])}f}" if "." in wanted else str(found[name])
            wrong += got != wanted
            print(f"{data}, {metric} against {baseline}: {name} {got}" + f", NOT {wanted}" * (got != wanted))
    print(f"{wrong} figures differ")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 and Path(sys.argv[1]).is_dir() else __doc__)
