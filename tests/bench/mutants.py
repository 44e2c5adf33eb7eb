"""How many small bugs in the lines of a real commit does `behaviour` catch, of those that the tests miss?

    mutants.py CLONE COMMIT MEASURE GUARD EDITABLE [MOST [TIMES]]

Each mutant changes one token of a line that COMMIT added, and is judged against COMMIT if GUARD passes it.
One that the default budget misses is judged again with TIMES as many variations (100 unless given). One
that is missed then too may be no bug at all, and is not counted. MOST (6) bounds the mutants that are judged.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import support  # noqa: E402

SWAPS = (
    *(("<", "<="), (">", ">="), ("==", "!="), ("===", "!=="), ("+", "-"), ("*", "+"), ("+=", "-=")),
    *(
        ("and", "or"),
        ("&&", "||"),
        ("True", "False"),
        ("true", "false"),
        ("min", "max"),
        ("0", "1"),
        ("2", "3"),
    ),
)
OTHER = {**{b: a for a, b in SWAPS}, **dict(SWAPS)}
DEFAULT_VARIATIONS = 2100


def git(folder, *words):
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def mutants(clone, editable):
    """The file, the line's index and the line's new text."""
    for name in git(
        clone, "diff", "--name-only", "--diff-filter=M", "HEAD^", "--", *editable.split()
    ).split():
        lines = (clone / name).read_text().split("\n")
        hunks = re.findall(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))?", git(clone, "diff", "-U0", "HEAD^", "--", name))
        for at in (int(start) - 1 + n for start, count in hunks for n in range(int(count or 1))):
            code = re.split(r"#|// |>>>|^\s*/?\*", lines[at])[0] * name.endswith((".py", ".js"))
            for token in re.finditer(r"\w+|[-+*<>=!&|]+", code):
                if token[0] in OTHER:
                    yield name, at, lines[at][: token.start()] + OTHER[token[0]] + lines[at][token.end() :]


def passes(guard, clone):
    try:
        env = support.environment(PYTHONDONTWRITEBYTECODE="1")
        return not subprocess.run(
            ["bash", "-c", guard], cwd=clone, env=env, capture_output=True, timeout=30
        ).returncode
    except subprocess.TimeoutExpired:
        return False


def main(source, commit, measure, guard, editable, most="6", times="100"):
    flags = ["--measure", f"({measure}) >/dev/null && echo 1", "--guard", guard, "--editable", editable]
    flags += [
        "--direction",
        "minimize",
        "--accept",
        "no-loss",
        "--behaviour",
        "same",
        "--only",
        "gain,behaviour",
        "--variations",
    ]
    counts = Counter()
    with tempfile.TemporaryDirectory(dir=Path(source).parent) as home:
        git(home, "clone", "-qsn", Path(source).resolve(), ".")
        git(home, "checkout", "-q", commit)
        found = list(mutants(Path(home), editable))
        random.Random(0).shuffle(found)
        for name, at, line in found:
            if sum(counts.values()) == int(most):
                break
            git(home, "checkout", "-q", ".")
            lines = Path(home, name).read_text().split("\n")
            Path(home, name).write_text("\n".join([*lines[:at], line, *lines[at + 1 :]]))
            if passes(guard, home) and passes(measure, home):
                outcome = "never told apart"
                for words, scale in (("caught", 1), ("missed", int(times))):
                    report = support.report("check-change.sh", *flags, scale * DEFAULT_VARIATIONS, cwd=home)
                    if report["exit"]:
                        outcome = words if report["exit"] == 1 else "not judged"
                        break
                counts[outcome] += 1
                print(f"{outcome}: {name}:{at + 1}: {line.strip()}", flush=True)
    print(dict(counts))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[5:] else sys.exit(__doc__)
