#!/usr/bin/env python3
"""Count the values in a JSON document: how much there is to configure. Lower is better.

usage: metric_json_values.py PATH
"""

from __future__ import annotations

import json
import sys


def count(value: object) -> int:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return 1 + sum(map(count, children))


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        print(__doc__)
        sys.exit(0 if len(sys.argv) == 2 else 2)
    try:
        with open(sys.argv[1], "rb") as file:
            data = file.read()
        print(count(json.loads(data)) if data.strip() else 0)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read {sys.argv[1]} as JSON: {error}")
