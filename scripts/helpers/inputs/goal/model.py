"""A goal, once it has been read."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from helpers.inputs.goal.limits import Limit
from helpers.inputs.goal.target import Target
from helpers.stats import decimals

# Holds the goal whose command is running, so that a goal which calls the harness on itself is caught.
EVALUATING = "HARNESS_EVALUATING"
# After a dollar sign, these are the shell's own variables.
SEED = re.compile(r"(?<!\$)\{seed\}")
INPUT = re.compile(r"(?<!\$)\{input\}")


def project_of(path: str) -> str:
    """The folder in which a goal file's commands run."""
    folder = os.path.dirname(os.path.abspath(path))
    return os.path.dirname(folder) if os.path.basename(folder) == ".auto" else folder


class Goal(NamedTuple):
    path: str
    goal: str
    metric: str
    target: Target
    baselines: tuple[str, ...] = ()  # as written: only the audit needs them to be numbers
    measure: str = ""
    evaluator: str = ""
    extract: str = ""
    guard: str = ""
    noise_runs: int = 1
    min_delta: float = 0.0  # as written: 2 for 2%. `margin` gives it in the score's units
    editable: tuple[str, ...] = ()  # lines that name files
    holdout: str = ""
    guard_prose: str = ""  # a Guard that is no command
    negated: bool | None = None  # whether the commands print minus the metric; None if the goal does not say
    files: tuple[str, ...] = ()  # absolute: every file that the goal was read from
    off_limits: tuple[str, ...] = ()  # lines that name files, inside the editable ones
    on_disk: bool = True  # False if the settings alone make the goal
    origin: str = ""  # the folder that `folder` is a copy of, if it is one
    min_delta_is_share: bool = False  # whether it is a percentage of the base's score
    unit: str = ""  # of time or size: the score is read in it, if it is printed in one of the same kind
    limits: tuple[Limit, ...] = ()
    behaviour: str = ""  # "same" or "may change", if the goal says
    compare: str = ""  # a command that prints the project's answers, for a {seed} or an {input}
    samples: tuple[str, ...] = ()  # the files and patterns that {input} starts from

    def margin(self, score: float) -> float:
        """What a change must gain over a base with this score."""
        if not self.min_delta_is_share:
            return self.min_delta
        return float(abs(decimals.exact(score)) * decimals.exact(self.min_delta) / 100)

    @property
    def min_delta_text(self) -> str:
        return decimals.spelled(self.min_delta) + "%" * self.min_delta_is_share

    @property
    def folder(self) -> str:
        return project_of(self.path)

    @property
    def metric_name(self) -> str:
        """The word by which a log or an evaluator may know the metric, such as `val_bpb`."""
        name = re.search(r"`([^`]+)`|([^\W\d][\w@]*(?:\.\w+)*)", self.metric)
        return (name[1] or name[2]) if name else ""
