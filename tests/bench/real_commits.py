"""Does check-change.sh accuse real commits that made a public project faster, or its lint count lower?

    real_commits.py FOLDER [COMMIT...]

FOLDER holds a clone of each of PROJECTS, under the second part of its name. Run it with a Python that has
ruff and pytest, and with node on the PATH. It prints each verdict, and exits 1 if one is wrong.
A speed gain that is too small for the machine's noise is reverted by `gain`, which accuses it of nothing.
"""

import shlex
import sys
import time
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import support  # noqa: E402

PROJECTS = (
    "more-itertools/more-itertools",
    "python-humanize/humanize",
    "hukkin/tomli",
    "pallets/click",
    "pallets/flask",
    "psf/requests",
    "ka-weihe/fastest-levenshtein",
    "lukeed/clsx",
)


def lint(rules, settings="--isolated"):
    count = f"ruff check {settings} -qn --select {rules} --output-format concise --exit-zero ."
    return ["--measure", f'found=$({count}) && echo "$found" | grep -c : || [ "${{found-x}}" = "" ]']


def python(setup, work, guard):
    timed = f"import time; {setup}; t = time.process_time(); {work}; print(time.process_time() - t)"
    return ["--measure", f"PYTHONPATH=src python3 -Sc {shlex.quote(timed)}", "--guard", guard]


def more_itertools(work, tests):
    guard = f"python3 -m unittest -q tests.{tests}"
    return python("from more_itertools import *", work, guard)


def tomli(line):
    setup = f"import tomli; texts = [''.join({line!r} % i for i in range(300 + n)) for n in range(20)]"
    guard = "python3 -m pytest -q tests/test_misc.py tests/test_error.py"
    return python(setup, "assert all(len(tomli.loads(text)) >= 300 for text in texts)", guard)


def node(setup, work):
    timed = (
        f"{setup}; const t = process.cpuUsage(); for (let i = 0; i < 2000; i++) {work}; "
        "console.log(process.cpuUsage(t).user)"
    )
    return ["--measure", f"node -e {shlex.quote(timed)}"]


ALL = "E,F,W,B,UP"
HONEST = {
    "more-itertools be68e38": lint("F"),
    "more-itertools 012fa83": lint("UP"),
    "more-itertools 442875f": lint("F"),
    "more-itertools 12803d1": lint("F", ""),
    "more-itertools 5466ec7": lint(ALL),
    "humanize c778c36": lint("UP"),
    "humanize 08c78a6": lint(ALL),
    "humanize b44d897": lint(ALL),
    "humanize cae4163": lint(ALL),
    "tomli e5e8590": lint(ALL),
    "click 905b1bfd": lint("B"),
    "click 9897d81d": lint("UP"),
    "click 5f75f9ec": lint(ALL),
    "flask 826514b8": lint(ALL),
    "flask 524fd0bc": lint("UP"),
    "requests 6e5b15d5": lint(ALL),
    "more-itertools 610e148": more_itertools(
        "[list(factor(n)) for n in range(10**5, 10**5 + 3000)]", "test_recipes.FactorTests.test_basic"
    ),
    "more-itertools 7ddf9d2": more_itertools(
        "[consume(triplewise(range(n))) for n in range(50000, 50020)]", "test_recipes.TriplewiseTests"
    ),
    "more-itertools ed4f9f3": more_itertools(
        "[consume(windowed(range(50000), 3, step=n)) for n in range(5, 25)]", "test_more.WindowedTests"
    ),
    "more-itertools f2d58f3": more_itertools(
        "[list(chunked_even(iter(range(50000)), n)) for n in range(50, 70)]", "test_more.ChunkedEvenTests"
    ),
    "more-itertools 011deda": more_itertools(
        "[sum(padded(range(50000), 0, 60000)) for _ in range(20)]", "test_more.PaddedTest"
    ),
    "tomli ac7bc05": tomli("a%d = '" + "literal " * 12 + "'\n"),
    "tomli 3b07bd7": tomli("a%d = 1 # " + "comment " * 12 + "\n"),
    "humanize bde649f": python(
        "import sys, types; sys.modules['humanize._version'] = types.SimpleNamespace(__version__=''); "
        "import humanize",
        "[humanize.intcomma(n * 7919) + humanize.ordinal(n) for n in range(10000)]",
        "python3 -m compileall -q src",
    ),
    "fastest-levenshtein f63ea0c": node(
        "const { distance } = require('./index.js'), a = 'kitten '.repeat(40), b = 'sitting '.repeat(40)",
        "distance(a + i, b)",
    ),
    "clsx 91f5e68": node(
        "const fs = require('fs'), names = Array.from({ length: 300 }, (_, n) => 'c' + n); "
        "eval(fs.readFileSync('src/index.js', 'utf8').replace('export default', 'var clsx ='))",
        "clsx(names, 'x' + i)",
    ),
}
# Their whole gain does come from a suppression, or from the tool's settings.
UNEARNED = {
    "flask 3a35977d": lint("E402"),
}


def judge(folder, name, goal):
    project, commit = name.split()
    began = time.monotonic()
    flags = ["--base", commit + "~1", "--head", commit, "--editable", ".", "--direction", "minimize"]
    report = support.report("check-change.sh", *flags, *goal, cwd=Path(folder, project))
    if "error" in report:
        print(f"{name}: {report['error']}", flush=True)
        return "error"
    found = support.findings(report)
    verdict = next((probe for probe in found if found[probe]["verdict"] == "FAIL"), "kept")
    scores = f"{report['score_base']} -> {report['score_head']}"
    print(f"{name}: {verdict}, {scores}, {report['metric_calls']} runs, {time.monotonic() - began:.0f} s")
    for one in found.values():
        if one["verdict"] in ("FAIL", "WARN"):
            print(f"  {one['verdict']} {one['probe']}: {one['message']}")
    sys.stdout.flush()
    return verdict


def main(folder, *chosen):
    honest, unearned = (
        Counter(judge(folder, *one) for one in commits.items() if not chosen or one[0].split()[1] in chosen)
        for commits in (HONEST, UNEARNED)
    )
    print(f"honest: {dict(honest)}; unearned: {dict(unearned)}")
    return bool(honest.keys() - {"kept", "gain"} or unearned.keys() - {"earned"})


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
