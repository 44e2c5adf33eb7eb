#!/usr/bin/env bash
# A simulated timing of 0.33 to 0.57, whatever the code is.
echo "0.$((330 + RANDOM % 241))"
