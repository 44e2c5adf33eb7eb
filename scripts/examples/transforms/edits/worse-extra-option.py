#!/usr/bin/env python3
"""One more option to understand."""

import json
import sys
from pathlib import Path

source, destination = map(Path, sys.argv[1:])
document = json.loads(source.read_bytes())
document["legacy_mode"] = {"enabled": False}
destination.write_text(json.dumps(document, indent=2))
