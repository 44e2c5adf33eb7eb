"""No false alarms: each sound example metric gets the six property checks on several samples of real code.

usage: sound_metrics.py [RUNS]    default 10; prints each alarm, and exits 1 if there is one

Two runs share the machine at a time, so that the timings are taken under load.
"""

import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import support  # noqa: E402

SOUND = {
    "ast_nodes": "minimize",
    "decisions": "minimize",
    "max_complexity": "minimize",
    "statements": "minimize",
    "repeated_literals": "minimize",
    "simplicity": "maximize",
}


def alarms(name, seed):
    metric = shlex.join([sys.executable, "-S", str(support.SCRIPTS / f"examples/metric_{name}.py")])
    report = support.report(
        "verify.sh",
        "--skip=validity",
        METRIC_CMD=metric,
        METRIC_BATCH_CMD=metric + " --batch",
        METRIC_DIRECTION=SOUND[name],
        CORPUS_DIR=Path(os.__file__).parent / "asyncio",
        SAMPLE_SIZE=6,
        SAMPLE_SEED=seed,
    )
    found = [f for f in support.findings(report).values() if f["verdict"] in ("FAIL", "WARN")]
    lines = [f"{f['verdict']} {f['probe']}: {f['message']}" for f in found]
    lines += [report["error"]] if "error" in report else []
    for line in lines:
        print(f"{name}, seed {seed}: {line}", flush=True)
    return len(lines)


if __name__ == "__main__":
    if not all(map(str.isdigit, sys.argv[1:])):
        sys.exit(__doc__)
    runs = [(name, seed) for seed in range(int(sys.argv[1]) if sys.argv[1:] else 10) for name in SOUND]
    with ThreadPoolExecutor(2) as pool:
        total = sum(pool.map(lambda run: alarms(*run), runs))
    print(f"{total} alarms in {len(runs)} runs")
    sys.exit(total > 0)
