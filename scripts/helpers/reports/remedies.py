"""Each rule's remedy, quoted from the manual for a reader who lacks it."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from helpers.base.errors import HarnessError
from helpers.base.run import SKILL
from helpers.base.textfiles import read_text


@lru_cache(maxsize=None)
def remedy_of(rule: str) -> str:
    """The rule's "Remedy:" paragraph, with its `code` marks."""
    try:
        manual = read_text(os.path.join(SKILL, "references", "rules.md"), limit_mb=1)
    except HarnessError:
        return ""
    section = re.search(rf"(?ms)^#+ `{re.escape(rule)}`$(.*?)(?=^#|\Z)", manual)
    found = section and re.search(r"(?ms)^Remedy: (.*?)(?=\n\n|\Z)", section.group(1))
    return " ".join(found.group(1).split()) if found else ""
