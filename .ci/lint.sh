#!/usr/bin/env bash
# `make lint`: run every linter, even after one has failed. They leave no cache in the checkout.

set -uo pipefail
cd -- "$(dirname -- "$0")/.." || exit 2
export PYTHONDONTWRITEBYTECODE=1
failed=

lint() {
  echo "-- $1"
  if ! command -v "$2" >/dev/null; then
    echo "$2 is not on PATH; install ShellCheck, and run: pip install -r .ci/requirements.txt" >&2
    failed="$failed, $1"
  elif ! "${@:2}"; then
    failed="$failed, $1"
  fi
}

shell_scripts=(.ci/run .ci/recorder/awk)
while IFS= read -r script; do shell_scripts+=("$script"); done < <(find .ci scripts tests -name '*.sh' | sort)

lint 'ruff check' ruff check --no-cache --output-format concise . .ci
lint 'ruff format' ruff format --no-cache --check --output-format concise . .ci
cache=$(mktemp -d "${TMPDIR:-/tmp}/mypy.XXXXXX") || exit 2
trap 'rm -rf "$cache"' EXIT
MYPYPATH=scripts:scripts/tracers/python lint mypy mypy --strict --cache-dir "$cache" scripts/helpers scripts/*.py \
  scripts/tracers/trace.py scripts/tracers/python/harness_tracer
# An example is run as a script, and so imports its neighbours by their bare names.
for folder in $(find scripts/examples -name '*.py' | sed 's|/[^/]*$||' | sort -u); do
  examples=()
  for file in "$folder"/*.py; do [[ $file == */__init__.py ]] || examples+=("$file"); done
  MYPYPATH=$folder lint "mypy in $folder" mypy --strict --cache-dir "$cache" --no-error-summary \
    --explicit-package-bases "${examples[@]}"
done
lint ShellCheck shellcheck "${shell_scripts[@]}"
lint 'bash 3.2 and macOS' python3 .ci/portability_lint.py

[ -z "$failed" ] || { echo "lint failed: ${failed#, }" && exit 1; }
