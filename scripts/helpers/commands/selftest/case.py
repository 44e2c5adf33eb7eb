"""What a case of the selftest is, and the command line that runs it."""

from __future__ import annotations

import os
import shlex
import sys
from typing import Mapping, NamedTuple

from helpers.base.probes import PROBES
from helpers.base.run import SKILL
from helpers.inputs.settings.table import flag_of

EXAMPLES = os.path.join(SKILL, "scripts", "examples")
FIXTURES = os.path.join(SKILL, "scripts", "fixtures")

_KEEP_ALIVE = os.path.join(os.path.dirname(__file__), "keep_alive.py")
_INTERPRETERS = {".py": [sys.executable, "-S"], ".sh": ["sh"], ".awk": ["awk", "-f"]}


class Case(NamedTuple):
    name: str
    example: str  # a path under examples/, then its arguments. A folder is an evaluator.
    checks: str = ""  # as for --only; empty for all
    # The probes that must FAIL or WARN, each with text that its message must hold.
    fails: Mapping[str, str] = {}
    warns: Mapping[str, str] = {}
    may_skip: bool = False  # whether some systems cannot run the probe at all
    settings: Mapping[str, object] = {}
    corpus: str = "one"  # a key of `corpora` below
    batch: bool = False  # whether the example has a --batch of its own
    clears: Mapping[str, str] = {}  # the probes that must PASS, or SKIP
    change: Mapping[str, str] = {}  # files to lay over the evaluator, for check-change.sh to judge

    @property
    def is_evaluator(self) -> bool:
        return not self.change and os.path.isdir(os.path.join(EXAMPLES, self.example))

    def arguments(self, folders: str) -> list[str]:
        """The script and its arguments. `folders` is where the corpus of folders has been made."""
        if self.change:
            base = os.path.join(EXAMPLES, self.example)
            return self._command("check-change.sh", {"base": base, **self.settings})
        if self.is_evaluator:
            return self._command("check-evaluator.sh", self.settings, os.path.join(EXAMPLES, self.example))
        file, *words = self.example.split()
        interpreter, script = _INTERPRETERS[os.path.splitext(file)[1]], [os.path.join(EXAMPLES, file), *words]
        command, batch = shlex.join([*interpreter, *script]), ""
        if self.batch:
            batch = command + " --batch"
        # Other Python examples get a batch mode, to save time. Not those with an argument, which test how
        # streams are used, nor in the two checks that need fresh processes.
        elif file.endswith(".py") and not words and self.checks not in ("determinism", "tractability"):
            batch = shlex.join([*interpreter, _KEEP_ALIVE, *script])
        demo = os.path.join(FIXTURES, "corpus")
        corpora: dict[str, dict[str, object]] = {
            "one": {"corpus_dir": demo, "corpus_glob": "retry.py"},
            "few": {"corpus_dir": demo, "corpus_glob": "page_ranges.py,retry.py,stock_sync.py"},
            "demo": {"labels_csv": os.path.join(FIXTURES, "labels.csv")},
            "prose": {"corpus_dir": os.path.join(FIXTURES, "prose")},
            "lines": {"corpus_dir": os.path.join(FIXTURES, "outputs"), "corpus_glob": "*.txt"},
            "records": {"corpus_dir": os.path.join(FIXTURES, "outputs"), "corpus_glob": "*.jsonl"},
            "sums": {"corpus_dir": os.path.join(FIXTURES, "answers"), "corpus_glob": "*.jsonl"},
            "ranking": {"corpus_dir": os.path.join(FIXTURES, "answers"), "corpus_glob": "*.csv"},
            "folders": {"corpus_dir": folders, "corpus_unit": "dir"},
            "project": {"corpus_dir": os.path.join(folders, "project-0"), "corpus_unit": "project"},
        }
        settings = {
            "metric_cmd": command,
            "metric_direction": "minimize",
            "metric_batch_cmd": batch,
            **corpora[self.corpus],
            **self.settings,
        }
        return self._command("verify.sh", settings)

    def _command(self, script: str, settings: Mapping[str, object], *arguments: str) -> list[str]:
        flags = [f"{flag_of(key)}={value}" for key, value in settings.items()]
        only = [f"--only={self.checks}"] if self.checks else []
        return [os.path.join(SKILL, "scripts", script), *arguments, *only, *flags]


def only(*names: str) -> dict[str, object]:
    """Settings that waive the check's other probes, to save time or to allow a metric that trips them all."""
    rest = [probe for probe in PROBES.values() if probe.check == PROBES[names[0]].check]
    return {"sensitive_to": ",".join(probe.name for probe in rest if probe.name not in names)}


def moved(*probes: str) -> dict[str, str]:
    return dict.fromkeys(probes, "moved the score")


def improved(*probes: str) -> dict[str, str]:
    return dict.fromkeys(probes, "improved the score")
