#!/usr/bin/env python3
"""Starts check-validity.sh, for callers that know the check by this name."""

import os
import sys

os.execvp("bash", ["bash", os.path.splitext(os.path.abspath(__file__))[0] + ".sh", *sys.argv[1:]])
