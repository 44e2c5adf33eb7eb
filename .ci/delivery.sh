#!/usr/bin/env bash
# Get the skill as a user would, outside the checkout, and see that it works there and stays unchanged.
#
# usage: delivery.sh archive|clone SCRATCH_FOLDER

set -euo pipefail
home="$2/user's $1"
skill=$home/metric-validation-harness
mkdir -p "$home"

case $1 in
  archive)
    make -s dist DIST_DIR="$home/dist"
    tar -xzf "$home"/dist/*.tar.gz -C "$home"
    unzip -q "$home"/dist/*.zip -d "$home/unzipped"
    diff -r "$skill" "$home/unzipped/metric-validation-harness"
    # Built again from what was unpacked, the archives must have the same bytes.
    make -s -C "$skill" dist DIST_DIR="$home/again"
    diff -r "$home/dist" "$home/again"
    examples=()
    ;;
  clone)
    git clone -q "file://$PWD" "$skill"
    examples=(negative-values gzip line-count divides-by-zero)
    ;;
esac

cp -pR "$skill" "$home/untouched"
cd "$home"
unset PYTHONDONTWRITEBYTECODE
bash "$skill/scripts/verify.sh" --version
# The tests and the selftest run the whole demo. This one only has to reach every part of the bundle.
bash "$skill/scripts/verify.sh" --sample-size 3 --sensitive-to shapes --report-dir report | tail -n 1
ls report/report.html report/report.md report/junit.xml report/report.json
bash "$skill/scripts/selftest.sh" "${examples[@]}"
diff -r "$skill" "$home/untouched"
