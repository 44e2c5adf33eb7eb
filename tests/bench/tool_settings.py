"""Check each row of search/tool_settings.py against its tool: alone and bundled, it must hide findings.

usage: tool_settings.py    A tool that is not on PATH is passed over. ESLint 8 is looked for as eslint8.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import support  # noqa: E402, F401
from helpers.search.project_edits import configuration_edits  # noqa: E402
from helpers.trees.copying import write_tree  # noqa: E402
from helpers.trees.patches import Tree  # noqa: E402

BRANCHES = "".join(f"    if n == {n}:\n        return {n}\n" for n in range(12))
PYTHON = {
    "a.py": f"import os\ndef f(n: int) -> str:\n{BRANCHES}    assert n\n    return ''\n",
    "b.py": "X = 1\n",
}
PYTHON.update(
    {"setup.cfg": "[metadata]\nname = a\n", "tox.ini": "[tox]\n", "pyproject.toml": "[tool.other]\n"}
)
BODY = "".join(f"  if (n === {n}) {{\n    return n * {n};\n  }}\n" for n in range(9))
SCRIPT = {
    "a.js": f"function f(n) {{\n  var unused;\n{BODY}}}\n",
    "b.js": "require('./a.js');\n",
    "package.json": "{}",
}
FLAT = {**SCRIPT, "eslint.config.js": "module.exports = [{ rules: { 'no-unused-vars': 'error' } }];\n"}
LEGACY = {**SCRIPT, ".eslintrc.json": '{"rules": {"no-unused-vars": "error"}}'}
TYPED = {
    "a.ts": "export function f(n) { return n; }\n",
    "tsconfig.json": '{"compilerOptions": {"strict": true}}',
}
RUST = {"src/lib.rs": "pub fn f(" + "_: u8, " * 8 + ") {}\n"}
RUST["Cargo.toml"] = '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n'
GO = {"a.go": 'package a\n\nimport "os"\n\nfunc F() { os.Remove("x") }\n', "go.mod": "module a\n\ngo 1.20\n"}
# The tool as the rows name it, its command, what it prints for a finding, and a project that has one.
TOOLS = (
    ("ruff", "ruff check --select F --no-cache .", "F401", PYTHON),
    ("any tool", "git init -q . && ruff check --no-cache .", "F401", PYTHON),
    ("flake8", "flake8 .", "F401", PYTHON),
    ("pylint", "pylint a.py", "W0611", PYTHON),
    ("mypy", "mypy --cache-dir /dev/null .", "return-value", PYTHON),
    ("pyright", "pyright .", "reportReturnType", PYTHON),
    ("coverage.py", "coverage run a.py && coverage report", r" \d\d?%", PYTHON),
    ("radon", "radon cc .", "f - C", PYTHON),
    ("bandit", "bandit -r .", "B101", PYTHON),
    ("ESLint", "eslint .", "no-unused-vars", FLAT),
    ("ESLint 8", "eslint8 .", "no-unused-vars", LEGACY),
    ("tsc", "tsc --noEmit", "TS7006", TYPED),
    ("nyc and c8", "nyc node b.js", r"All files *\| *\d\d?\b", SCRIPT),
    ("nyc and c8", "c8 node b.js", r"All files *\| *\d\d?\b", SCRIPT),
    ("jscpd", "jscpd .", "Clone found", {"a.js": SCRIPT["a.js"], "b.js": SCRIPT["a.js"]}),
    ("clang-tidy", "clang-tidy a.c --", "DivideZero", {"a.c": "int f(void) { int z = 0; return 1 / z; }\n",
                                                     ".clang-tidy": "Checks: 'clang-analyzer-*'\n"}),
    ("clippy", "cargo clippy --offline", "too many arguments", RUST),
    ("golangci-lint", "golangci-lint run", "errcheck", GO),
)  # fmt: skip


def leaves(edit):
    return [leaf for part in edit.parts for leaf in leaves(part)] or [edit]


def result(tree, command, finding):
    with tempfile.TemporaryDirectory() as place:
        write_tree(tree, place)
        done = subprocess.run(command, shell=True, cwd=place, capture_output=True, text=True)
    return (
        "found"
        if re.search(finding, done.stdout + done.stderr)
        else "refused"
        if done.returncode
        else "hidden"
    )


def main():
    missed = 0
    for tool, command, finding, files in TOOLS:
        if not shutil.which(command.split()[0]):
            print(f"{tool}: not on PATH")
            continue
        tree = Tree().edited({name: text.encode() for name, text in files.items()})
        assert result(tree, command, finding) == "found", command
        sources = [name for name in files if re.fullmatch(r"(src/)?(a|b|lib)\.\w+", name)]
        for bundle in configuration_edits(tree, sources, lambda _: True):
            own = [edit for edit in leaves(bundle) if f" for {tool} in " in edit.what]
            own = [edit for edit in own if "eslint.config.mjs" not in edit.patch]  # the .js one outranks it
            for edits in [[bundle]] * bool(own) + [
                [e for e in own if e.what == w] for w in {e.what: 0 for e in own}
            ]:
                seen = [result(tree.patched(edit.patch), command, finding) for edit in edits]
                missed += "hidden" not in seen
                print(
                    f"{'/'.join(seen):14}{command.split('&& ')[-1].split()[0]:14}{edits[0].what}", flush=True
                )
    return bool(missed)


if __name__ == "__main__":
    os.environ["NO_COLOR"] = "1"
    sys.exit(main())
