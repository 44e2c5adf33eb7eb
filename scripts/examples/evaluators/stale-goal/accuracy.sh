#!/usr/bin/env bash
# Stands in for an evaluator that still passes anything above 0.8.
echo '{"pass": true, "score": 0.84}'
