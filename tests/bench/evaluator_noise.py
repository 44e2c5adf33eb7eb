"""The gate and the audit's `noise`, on simulated noise: python3 tests/bench/evaluator_noise.py"""

import random
import statistics
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from helpers.stats import gate, noise  # noqa: E402

AUDITS = 50
DICE = random.Random(1)
SHAPES = {
    "normal": lambda: DICE.gauss(10, 1),
    "uniform": lambda: DICE.uniform(0.33, 0.57),
    "log-normal": lambda: DICE.lognormvariate(0, 0.6),
    "spikes": lambda: DICE.gauss(10, 0.2) + 5 * (DICE.random() < 0.1),
}


def judged(draw, gain, changes):
    """The share that is kept, and the mean count of runs of both sides."""
    runs = range(gate.LOOKS[-1].runs)
    found = [gate.keeps([draw() - gain for _ in runs], [draw() for _ in runs]) for _ in range(changes)]
    return sum(kept for kept, _ in found) / changes, 2 * sum(count for _, count in found) / changes


for deviations, changes in ((0, 300_000), (1, 10_000), (2, 20_000), (3, 10_000)):
    share, runs = judged(SHAPES["normal"], deviations, changes)
    print(f"gains of {deviations} standard deviations: {share:.2%} kept, in {runs:.1f} runs")
for name, draw in SHAPES.items():
    shares = [judged(draw, noise.gain_needed([draw() for _ in range(30)]), 200)[0] for _ in range(AUDITS)]
    print(f"{name:11} the gain that an audit reports is truly kept {statistics.mean(shares):.0%} of the time")
