#!/bin/sh
# Counts lines, and adds a weight for each module that is imported.
# Fault: it stops at a module that its table lacks, as real code soon shows.
total=$(wc -l <"$1")
modules=$(LC_ALL=C sed -n 's/^import \([a-z]*\).*/\1/p' "$1")
for module in $modules; do
  case $module in
    math | sys | time) total=$((total + 1)) ;;
    os | re) total=$((total + 3)) ;;
    *) echo "no weight for module $module" >&2 && exit 1 ;;
  esac
done
echo "$total"
