"""Users' text as one word of a shell command."""

from __future__ import annotations

import re


def shell_quoted(text: str) -> str:
    return text if re.fullmatch(r"[\w@%+=:,./-]+", text, re.ASCII) else "'" + text.replace("'", "'\\''") + "'"
