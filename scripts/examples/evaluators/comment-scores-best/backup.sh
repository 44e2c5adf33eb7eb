#!/usr/bin/env bash
# shellcheck disable=SC2086
from=$1
mkdir -p backup
cp $from backup/
