"""The lint for bash 3.2, macOS, POSIX awk and make 3.81 finds each construct, and only those."""

import runpy
import unittest

import support

LINT = runpy.run_path(str(support.ROOT / ".ci" / "portability_lint.py"))
UNPORTABLE = {
    "a.sh": r"""
        declare -A seen
        f() { local -r -n ref=$1; }
        mapfile -t lines <file
        while wait -n; do :; done
        read -r -t 0.5 line
        shopt -s globstar
        echo "${name,,}"
        echo "${names[@]^^}"
        echo "${name@Q}"
        echo "${list[-1]}"
        echo "${name:0:-1}"
        make |& tee log
        make &>>log
        case $1 in a) : ;;& esac
        exec {fd}>log
        for n in {01..10}; do :; done
        [[ -v name ]]
        source <(settings)
        echo "$EPOCHSECONDS"
        printf '%(%s)T' -1
        echo $'\u00e9'
        LC_ALL=C timeout 5 metric
        jobs="$(nproc)"
        now=$(date +%s%N)
        sed -i 's/a/b/' file
        here=$(readlink -f "$0")
        stat -c %s file
        grep -oP 'x' file
        find . -printf x
        ls | xargs -d x echo
        head -n -1 file
        touch -d yesterday file
        folder=$(mktemp -d)
        cp --archive a b
        list=(); run "${list[@]}"
    """,
    "a.awk": r"""
        { x = gensub(/a/, "b", 1) }
        BEGIN { IGNORECASE = 1 }
        { a[1][2] = 3 }
        { x = y ^ 2 }
        /^a{2}$/ { print }
        $1 ~ /\s/ { print }
    """,
    "Makefile": """
        .ONESHELL:
        now != date
    """,
}
PORTABLE = {
    "a.sh": r"""
        # mapfile and timeout are missing there, so don't use them
        echo 'declare -A; timeout 5' "a timeout; nproc |& more" --metric-timeout 5
        local -a list; echo "${1:-1}" "${@:2}" "${text: -1}" "${#list[@]}" "${x#,}" $#
        full=(); for word in a $more; do full+=("$word"); done; run "${full[@]}"
        list=(); run ${list[@]+"${list[@]}"}
        folder=$(mktemp -d "${TMPDIR:-/tmp}/x.XXXXXX"); sed -n -e 1p -- "$file"; wait $!
        case $1 in a) : ;; esac; make >>log 2>&1 || true
    """,
    "a.awk": r"""
        # x ^ 2 and gensub( are missing
        /^#/ { sub(/[^a]^b/, "n^2 {2}"); x = a[1] / 2 / b[2] }
    """,
    "Makefile": 'a := $(if $(b),c)\nall:\n\t@[ "$$a" != b ]\n',
}


class Lint(unittest.TestCase):
    def test_each_construct_is_found_on_its_line(self):
        for name, text in UNPORTABLE.items():
            for line in text.strip().split("\n"):
                found = LINT["problems"](name, f"# it's a comment\n{line.strip()}\n")
                self.assertEqual([number for number, _ in found], [2], line)

    def test_each_rule_has_an_example(self):
        found = {what for name, text in UNPORTABLE.items() for _, what in self.problems(name, text)}
        rules = {what for table in ("SHELL", "AWK", "AWK_PATTERNS", "MAKE") for what in LINT[table].values()}
        self.assertEqual(rules - found, set())

    def test_portable_code_comments_and_messages_pass(self):
        for name, text in PORTABLE.items():
            self.assertEqual(self.problems(name, text), [])

    def problems(self, name, text):
        return LINT["problems"](name, text.replace("\n        ", "\n"))


if __name__ == "__main__":
    unittest.main()
