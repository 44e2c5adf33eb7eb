#!/usr/bin/env python3
"""Leave out the top-level options that are not set."""

import json
import sys
from pathlib import Path

source, destination = map(Path, sys.argv[1:])
document = json.loads(source.read_bytes())
kept = {key: value for key, value in document.items() if value is not None}
destination.write_text(json.dumps(kept, indent=2))
