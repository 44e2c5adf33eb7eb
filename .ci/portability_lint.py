"""Find constructs that bash 3.2, macOS, some POSIX awk or make 3.81 lacks: portability_lint.py [FILE...]

ShellCheck knows no versions, and no bash 3.2 is at hand to run, so these are found by pattern.
With no arguments it reads the Makefile and every script that is shipped.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
# Where a command's name stands, so that `--metric-timeout` and "a timeout" are not taken for one.
_RUN = (
    r"(?:^|[;&|({!`]|\b(?:then|do|else|if|elif|while|until|exec|command|stage|xargs|env))"
    r"\s*@?(?:\w+=\S*\s+)*"
)
_REST = r"\s(?:[^|;&]*\s)?"  # earlier arguments of the same command
_NAME = r"\$\{[!#]?(?:\w+|[@*])(?:\[[^]]*\])?"

SHELL = {
    _RUN + r"(?:declare|local|typeset|readonly)(?:\s+-\w+)*\s+-\w*[Agnlu]": "declare -A, -g, -n, -l or -u",
    _RUN + r"(?:mapfile|readarray|coproc|compopt)\b": "a builtin of bash 4",
    _RUN + r"wait\s+-[nfp]": "wait -n, -f or -p",
    _RUN + r"read" + _REST + r"(?:-[a-z]*[iN]\b|-t\s*\d*\.\d)": "read -i, -N or a fractional -t",
    _RUN + r"shopt\b.*\b(?:globstar|lastpipe|inherit_errexit)": "a shell option of bash 4",
    _NAME + r"(?:\^|,|@[A-Za-z]\})": "a case or @ expansion",
    r"\w\[\s*-\d+\s*\]": "a negative index",
    _NAME + r":(?![-=?+])[^:}]*:\s*-\d": "a negative length",
    r"\|&|&>>|;;?&": "|&, &>>, ;& or ;;&",
    r"(?<!\$)\{\w+\}[<>]": "a {name} file descriptor",
    r"\{0\d+\.\.|\{\w+\.\.\w+\.\.": "a padded or stepped {a..b}",
    r"\[\[?\s+(?:!\s+)?-v\s": "test -v",
    _RUN + r"(?:source|\.)\s+<\(": "source <(...), which reads nothing in bash 3.2",
    r"\$\{?(?:BASHPID|EPOCHSECONDS|EPOCHREALTIME|SRANDOM)\b": "a variable of bash 4 or 5",
    r"%\([^)]*\)T|\$'[^']*\\[uU]": "printf %(...)T or a \\u escape",
    _RUN + r"(?:timeout|setsid|nproc|flock|tac|realpath|sha256sum|md5sum|shuf)(?:\s|[);]|$)": "a GNU tool",
    _RUN + r"date\b.*(?:%N|\s-d\b)": "date %N or -d",
    _RUN + r"sed" + _REST + r"-\w*[irz]\b": "sed -i, -r or -z",
    _RUN + r"readlink\s+-\w*[fem]": "readlink -f",
    _RUN + r"stat\s+-c": "stat -c",
    _RUN + r"grep" + _REST + r"-\w*P": "grep -P",
    _RUN + r"find\b.*\s-(?:printf|regextype)\b": "find -printf or -regextype",
    _RUN + r"xargs\s+-\w*d": "xargs -d",
    _RUN + r"head\s+-[nc]\s*-\d": "head with a negative count",
    _RUN + r"touch" + _REST + r"-d\b": "touch -d",
    _RUN + r"mktemp\b(?![^|;&]*XXX)|mktemp\s[^|;&]*-[pt]\b": "mktemp with -p or -t, or with no template",
    _RUN + r"(?:cp|mv|rm|mkdir|ln|sed|cut|wc|head|tail|cat|date|stat)" + _REST + r"--[a-z]": "a long option",
}
AWK = {
    r"\b(?:gensub|asorti?|strftime|systime|mktime|patsplit|strtonum|isarray|typeof)\s*\(": "a gawk function",
    r"\b(?:PROCINFO|IGNORECASE|BEGINFILE|ENDFILE|FPAT|FIELDWIDTHS|ARGIND|nextfile)\b": "a gawk extension",
    r"\bswitch\s*\(|\]\[": "switch, or an array of arrays",
    r"[\w)\]]\s*(?:\^|\*\*)=?\s*[-\w(]": "a power, which busybox awk may lack",
}
AWK_PATTERNS = {r"\{\d+(?:,\d*)?\}": "a {n} repeat, which mawk lacks", r"\\[sSwWdy<>]": "a gawk class"}
MAKE = {
    r"^\.(?:ONESHELL|SHELLFLAGS|RECIPEPREFIX)\b|^(?:undefine|private)\s": "a directive of make 3.82",
    r"^\w+\s*(?:!=|::=)|\$\((?:file|let|intcmp)\s|^[^\t]*&:": "an operator or function of make 4",
}

# Single quotes hide everything from the shell; double quotes hide operators, but not expansions.
_SHELL_TEXT = re.compile(r"""\\.|\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\.|[^"\\])*"|(?<!\S)#[^\n]*""", re.DOTALL)
_AWK_TEXT = re.compile(r'"(?:\\.|[^"\\\n])*"|(?:^|(?<=[(,~!&|]))[ \t]*/(?:\\.|[^/\\\n])+/|#.*', re.MULTILINE)


def _shell_code(text: str) -> str:
    def kept(match: re.Match[str]) -> str:
        token = match.group()
        seen = token.startswith(("\\", "$")) or (token[0] == '"' and "$" in token) or "%" in token[:3]
        return token if seen and token[0] != "#" else "''" + "\n" * token.count("\n")

    return _SHELL_TEXT.sub(kept, text)


def _matches(code: str, rules: dict[str, str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(code.split("\n"), 1):
        yield from ((number, what) for pattern, what in rules.items() if re.search(pattern, line))


def _empty_arrays(code: str) -> Iterator[tuple[int, str]]:
    """An array that starts empty must be expanded as ${a[@]+"${a[@]}"}, unless a loop always fills it."""
    for name in set(re.findall(r"(\w+)=\(\)", code)):
        if re.search(rf"\bfor \w+ in \w[^;\n]*[;\n]\s*do\s+{name}\+=", code):
            continue
        yield from _matches(
            code, {rf'(?<!\+")\$\{{{name}\[[@*]\]\}}': "an array that may be empty under set -u"}
        )


def problems(name: str, text: str) -> list[tuple[int, str]]:
    """(Line, construct) for the text of a file with this name."""
    if name.endswith(".awk"):
        code = _AWK_TEXT.sub('""', text)
        patterns = _AWK_TEXT.sub(lambda match: "" if match.group()[0] in '"#' else match.group(), text)
        return sorted({*_matches(code, AWK), *_matches(patterns, AWK_PATTERNS)})
    code = _shell_code(text)
    own = _matches(code, MAKE) if name == "Makefile" else _empty_arrays(code)
    return sorted({*_matches(code, SHELL), *own})


def main(arguments: list[str]) -> int:
    shipped = [ROOT / "Makefile", *(ROOT / "scripts").rglob("*.sh"), *(ROOT / "scripts").rglob("*.awk")]
    paths = [Path(argument) for argument in arguments] or sorted(shipped)
    found = [(path, *problem) for path in paths for problem in problems(path.name, path.read_text("utf-8"))]
    for path, line, what in found:
        print(f"{path}:{line}: not portable: {what}")
    print(f"portability lint: {len(paths)} files, {len(found)} problems")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
