#!/usr/bin/env python3
"""The same data, with sorted keys and another indentation."""

import json
import sys
from pathlib import Path

source, destination = map(Path, sys.argv[1:])
document = json.loads(source.read_bytes())
destination.write_text(json.dumps(document, sort_keys=True, indent=5))
