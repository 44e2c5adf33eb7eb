#!/usr/bin/env python3
"""Make labels for the validity check from a repository's history. See --help."""

import os
import sys

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.path[0] = os.path.dirname(os.path.realpath(__file__))
    from helpers.commands.command_line import start
    from helpers.commands.history.command import main

    start(main)
