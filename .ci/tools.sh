#!/usr/bin/env bash
# Install what the CI steps need: Debian's awks, and the rest into CI_TOOLS. What is there already is kept.

set -euo pipefail
mkdir -p "$CI_TOOLS"

debian_packages() {
  local as_root=() missing=() package
  for package in mawk gawk original-awk busybox locales unzip; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  if [ ${#missing[@]} -gt 0 ]; then
    [ "$(id -u)" -eq 0 ] || as_root=(sudo -n)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
  fi
  mkdir -p "$CI_TOOLS/locales"
  [ -d "$CI_TOOLS/locales/de_DE.UTF-8" ] || localedef -i de_DE -f UTF-8 "$CI_TOOLS/locales/de_DE.UTF-8"
}

# python_packages FOLDER REQUIREMENTS [PIP_OPTION...]
python_packages() {
  [ -x "$CI_TOOLS/$1/bin/pip" ] || python3 -m venv "$CI_TOOLS/$1"
  "$CI_TOOLS/$1/bin/pip" install -q --disable-pip-version-check -r "$2" "${@:3}"
}

# from_conda FOLDER PROGRAM SPECIFICATION
from_conda() {
  [ -x "$CI_TOOLS/$1/bin/$2" ] ||
    micromamba create -y -q -p "$CI_TOOLS/$1" --override-channels -c conda-forge "$3" >/dev/null
}

# conda-forge's Pythons are optimised builds, which start a fifth faster than pyenv's.
programs() {
  from_conda bash4.4 bash bash=4.4
  from_conda shellcheck shellcheck shellcheck=0.9.0
  from_conda python3.8 python3 python=3.8
  from_conda python3.13 python3 python=3.13
  from_conda node npm nodejs=22 # it runs TypeScript, which an older one of the system's may not
  [ -x "$CI_TOOLS/eslint/node_modules/.bin/eslint" ] ||
    PATH=$PATH:$CI_TOOLS/node/bin npm install --silent --no-audit --prefix "$CI_TOOLS/eslint" eslint@10.17.0
}

debian_packages &
debian=$!
python_packages venv .ci/requirements.txt --no-compile &
python=$!
# These are started hundreds of times, so their bytecode is compiled.
python_packages adapters .ci/adapter-requirements.txt &
adapters=$!
programs
wait "$debian"
wait "$python"
wait "$adapters"
