"""How well the audit's noise statistics hold, on simulated noise: python3 tests/bench/evaluator_noise.py"""

import random
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from helpers.stats import noise  # noqa: E402

AUDITS = 200
DICE = random.Random(1)
SHAPES = {
    "normal": lambda: DICE.gauss(10, 1),
    "uniform": lambda: DICE.uniform(0.33, 0.57),
    "log-normal": lambda: DICE.lognormvariate(0, 0.6),
    "spikes": lambda: DICE.gauss(10, 0.2) + 5 * (DICE.random() < 0.1),
}

for name, draw in SHAPES.items():
    truth = [sorted(draw() for _ in range(noise.RUNS_ADVISED))[noise.RUNS_ADVISED // 2] for _ in range(4000)]
    samples = [noise.medians([draw() for _ in range(30)], noise.RUNS_ADVISED) for _ in range(AUDITS)]
    deltas = [noise.advised_delta(sample) for sample in samples]
    held = sum(noise.kept_share(truth, delta) < 0.05 for delta in deltas)
    again = sum(noise.kept_share(other, delta) < 0.05 for other, delta in zip(samples[1:] + samples, deltas))
    print(
        f"{name:11} of {AUDITS} advised settings, {held} truly keep under 5%, and {again} pass a second audit"
    )
