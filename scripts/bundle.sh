#!/usr/bin/env bash
# Install the skill, remove it, or pack it. `make install`, `make uninstall` and `make dist` call this.
#
# usage: bundle.sh install | uninstall | dist
#
# install    copy the skill to SKILLS_DIR/metric-validation-harness (default: ~/.claude/skills),
#            keeping an edited config.json
# uninstall  remove the files that install put there, unless they were edited
# dist       write a reproducible .tar.gz and .zip to DIST_DIR (default: dist/ in the skill)

# shellcheck source=lib/tools.sh
. "$(dirname -- "$0")/lib/tools.sh"

case $* in
  install | uninstall | dist)
    find_tools
    exec "$python_bin" -I -S -B -X utf8 "$scripts_dir/helpers/commands/bundle" "$1"
    ;;
  -h | --help) print_header ;;
  *)
    print_header >&2
    exit 2
    ;;
esac
