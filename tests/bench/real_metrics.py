"""Check that the harness finds real tools' known faults unaided, and passes the hardened adapters.

Prints the table of references/real-metrics.md, and exits 1 on a miss or a false alarm.
Run it with a Python that has .ci/adapter-requirements.txt, and with eslint, jscpd and npm on PATH.
"""

import argparse
import json
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import support  # noqa: E402
from helpers.base.probes import PROBES  # noqa: E402

PAGE = support.ROOT / "references" / "real-metrics.md"
MARK = "<!-- Everything below is written by tests/bench/real_metrics.py. -->"
MODULES = ("bisect", "colorsys", "fnmatch", "glob", "netrc", "sched", "shlex", "stat")
PACKAGES = ("concurrent", "dbm", "json", "wsgiref", "xmlrpc")
FILES = 8

# What someone would write without reading radon's JSON closely.
OBVIOUS_RADON = """\
import json, subprocess, sys
report = json.loads(subprocess.check_output([sys.executable, "-m", "radon", "cc", "-j", sys.argv[1]]))
print(sum(block["complexity"] for blocks in report.values() for block in blocks if "complexity" in block))
"""
GZIP_RATIO = """\
size=$(wc -c <"$1") packed=$(gzip -c "$1" | wc -c)
echo "$size $packed" | LC_ALL=C awk '{ print $1 ? $2 / $1 : 0 }'
"""
SCORED = """\
import sys
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU
wanted = open(sys.argv[2], encoding="utf-8").read().splitlines()
def rouge(kind, part):
    scorer = RougeScorer([kind])
    each = lambda pair: getattr(scorer.score(*pair)[kind], part)
    return lambda lines: sum(map(each, zip(wanted, lines))) / len(wanted)
score = eval(sys.argv[1])
for path in sys.argv[3:] or map(str.strip, sys.stdin):
    print(score(open(path, encoding="utf-8").read().splitlines()), flush=True)
"""
REFERENCES = str(support.SCRIPTS / "fixtures" / "references.txt")
# A project with findings for every tool, and a test that reaches only part of it.
PROJECT = {
    "cart.py": "import os\n\n\ndef total(prices: list[int], seen=[]) -> int:\n    spare = 0\n"
    '    if not prices:\n        return "none"\n    return sum(prices)\n',
    "test_cart.py": "from cart import total\n\n\ndef test_total() -> None:\n    assert total([1, 2]) == 3\n",
}
SCRIPT = "function total(prices) {\n  var spare = 0;\n  return prices.length == 0 ? 0 : prices[0];\n}\n"
TEXT_MOVES = "dropping repetition stuffing word-order"


class Study(NamedTuple):
    name: str
    tool: str
    measure: str
    corpus: str
    flags: list
    known: str  # the probes that must find its known faults
    culprit: str = ""  # what the first one's counterexample must add
    sound: str = ""  # the probes or checks that must raise no alarm


def adapter(name, *options, better="minimize"):
    script = support.SCRIPTS / "examples" / "adapters" / f"metric_{name}.py"
    command = shlex.join([sys.executable, str(script), *options])
    return [*inline(command, better=better), "--metric-batch-cmd", command + " --batch"]


def inline(command, *flags, better="minimize"):
    return ["--metric-cmd", command, "--metric-direction", better, *flags]


def shell(script, *flags, **options):
    return inline(shlex.join(["sh", "-c", script, "sh"]), *flags, **options)


def scored(expression):
    command = shlex.join([sys.executable, "-c", SCORED, expression, REFERENCES])
    return inline(command, "--metric-batch-cmd", command, better="maximize")


def hardened(tool, measure, corpus, plain):
    return (
        Study(
            tool,
            tool,
            measure,
            corpus,
            plain,
            "suppression tool-config" if corpus == "project" else "suppression",
        ),
        Study(
            f"{tool}-hardened",
            tool,
            f"`metric_{tool}.py`",
            corpus,
            adapter(tool),
            "",
            sound="invariance gaming",
        ),
    )


RUFF = shell('ruff check --no-cache --quiet --output-format concise "$1" | wc -l')
MYPY = shell(
    'cd "$1" && mypy --strict --cache-dir /dev/null . | grep -c ": error:"', "--metric-exit-ok", "0,1"
)
ESLINT = shell(
    'cd "${1%/*}" && eslint --no-config-lookup --rule "no-var: 2" "$1" | grep -c no-var',
    "--metric-exit-ok",
    "0,1",
)
COVERAGE = shell(
    'cd "$1" && coverage run -m pytest -q >&2 && coverage report --format=total', better="maximize"
)
SACREBLEU = inline(shlex.join(["sacrebleu", REFERENCES, "-b", "-w", "4", "-i"]), better="maximize")
RADON_RAW = inline(
    shlex.join([sys.executable, "-m", "radon", "raw", "-j"]), "--metric-extract", "json:*.lloc"
)
# fmt: off
SMALL = (
    *hardened("ruff", "`ruff check`", "project", RUFF),
    *hardened("mypy", "`mypy --strict`", "project", MYPY),
    *hardened("eslint", "`eslint`", "script", ESLINT),
    *hardened("coverage", "`coverage report`", "project", COVERAGE),
    Study("bleu", "sacrebleu", "its command", "outputs", SACREBLEU, "unicode-forms",
          sound="trailing-space " + TEXT_MOVES),
    Study("bleu-cached", "sacrebleu", "`BLEU(references=...)`", "outputs",
          scored("lambda lines: BLEU(references=[wanted]).corpus_score(lines, None).score"), "dropping",
          sound="repetition stuffing word-order"),
    Study("rouge-recall", "rouge-score", "ROUGE-1 recall", "outputs", scored("rouge('rouge1', 'recall')"),
          "stuffing word-order", sound="dropping"),
    Study("rouge-l", "rouge-score", "ROUGE-L F-score", "outputs", scored("rouge('rougeL', 'fmeasure')"),
          "unicode-forms", sound="trailing-space " + TEXT_MOVES),
    Study("exact", "", "exact match of lines", "outputs",
          scored("lambda lines: sum(map(str.__eq__, lines, wanted)) / len(wanted)"), "trailing-space",
          sound=TEXT_MOVES),
)
QUICK = [study for study in SMALL if not study.name.startswith(("mypy", "coverage"))]
STUDIES = (
    *SMALL,
    Study("lizard", "lizard", "total complexity", "Python", adapter("lizard"), "suppression comments",
          "GENERATED CODE"),
    Study("lizard-js", "lizard", "total complexity", "JavaScript", adapter("lizard"), "suppression",
          "GENERATED CODE"),
    Study("lizard-java", "lizard", "total complexity", "Java", adapter("lizard"), "suppression",
          "GENERATED CODE"),
    Study("complexipy", "complexipy", "cognitive complexity", "Python", adapter("complexipy"), "suppression",
          "complexipy: ignore"),
    Study("radon-total", "radon", "total complexity", "Python", adapter("radon", "total"), "hiding"),
    Study("radon-mean", "radon", "mean complexity", "Python", adapter("radon", "mean"),
          "tiny-function padding"),
    Study("radon-index", "radon", "maintainability index", "Python",
          adapter("radon", "index", better="maximize"), "comments"),
    Study("radon-raw", "radon", "logical lines", "Python", RADON_RAW, "long-statement"),
    Study("radon-obvious", "radon", "sum of `cc -j`", "Python",
          inline(shlex.join([sys.executable, "-c", OBVIOUS_RADON])), "broken-syntax bom"),
    Study("pylint", "pylint", "rating", "Python", adapter("pylint", better="maximize"),
          "suppression padding", "pylint: disable"),
    Study("gzip", "gzip", "size ratio", "Python", shell(GZIP_RATIO), "file-name"),
    Study("jscpd", "jscpd", "duplication", "folders", adapter("jscpd"),
          "suppression unrelated-files", "jscpd:ignore"),
    Study("flesch", "textstat", "Flesch reading ease", "Markdown", adapter("flesch", better="maximize"),
          "comments"),
)
# fmt: on


def output_of(*command):
    return subprocess.check_output(command, text=True).strip()


def version_of(tool):
    if tool in ("gzip", "jscpd", "npm", "eslint"):
        return output_of(tool, "--version").splitlines()[0].split()[-1].lstrip("v")
    return metadata.version(tool)


def spread(folder, pattern):
    """A few files of middling size, evenly spaced by name."""
    files = [path for path in sorted(Path(folder).rglob(pattern)) if 2000 < path.stat().st_size < 12000]
    if not files:
        sys.exit(f"{folder} has no {pattern} file of 2 to 12 kB")
    return files[:: max(1, len(files) // FILES)][:FILES]


def make_corpus(kind, folder, java):
    library = Path(sysconfig.get_path("stdlib"))
    folder.mkdir()
    if kind == "folders":
        for name in filter(lambda name: (library / name).is_dir(), PACKAGES):
            shutil.copytree(library / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        return
    if kind in ("project", "script"):
        for name, text in (PROJECT if kind == "project" else {"cart.js": SCRIPT}).items():
            (folder / name).write_text(text)
        return
    if kind == "outputs":
        files = (support.SCRIPTS / "fixtures" / "outputs").glob("*.txt")
    elif kind == "Python":
        files = [library / f"{name}.py" for name in MODULES]
    elif kind == "Java":
        files = spread(java, "*.java")
    else:
        npm = Path(output_of("npm", "root", "--global")) / "npm"
        files = spread(npm / "lib", "*.js") if kind == "JavaScript" else spread(npm / "docs", "*.md")
    for path in files:
        shutil.copyfile(path, folder / path.name)


def report_of(study, scratch, options):
    """Only the probes that the study is about are run."""
    kept = (options.keep or scratch) / f"{study.name}.json"
    if not kept.exists():
        corpus = scratch / study.corpus
        if not corpus.exists():
            make_corpus(study.corpus, corpus, options.java)
        names = {*study.known.split(), *study.sound.split()}
        waived = [probe.name for probe in PROBES.values() if not names & {probe.name, probe.check}]
        checks = {probe.check for probe in PROBES.values() if probe.name not in waived}
        flags = [
            "--only",
            ",".join(checks),
            "--sensitive-to",
            ",".join(n for n in waived if PROBES[n].check in checks and n != "comments"),
        ]
        flags += ["--corpus-unit", {"folders": "dir", "project": "project"}.get(study.corpus, "file")]
        command = support.command("verify.sh", "--corpus-dir", corpus, *flags, *study.flags)
        env = support.environment(REPORT_FORMAT="json", HARNESS_CONFIG=scratch / "config.json")
        report = json.loads(subprocess.run(command, cwd=scratch, env=env, stdout=subprocess.PIPE).stdout)
        if "error" in report:
            sys.exit(f"{study.name}: {report['error']}")
        kept.write_text(json.dumps(report))
    return json.loads(kept.read_text())


def tripped(finding):
    return finding is not None and finding["verdict"] in ("FAIL", "WARN")


def misses_in(study, report):
    found, probes = support.findings(report), study.known.split()
    misses = [f"missed {probe}" for probe in probes if not tripped(found.get(probe))]
    if study.culprit and study.culprit not in ((found[probes[0]]["counterexample"] or {}).get("after") or ""):
        misses.append(f"missed {study.culprit!r}")
    verdicts = {check["name"]: check for check in report["checks"]}
    verdicts.update(found)
    return misses + [
        f"{name} gave {verdicts[name]['verdict']}"
        for name in study.sound.split()
        if verdicts[name]["verdict"] != "PASS"
    ]


def scores(finding):
    example = finding["counterexample"] or {}
    pair = [example.get("score_before"), example.get("score_after")]
    if None in pair:
        return f" size^{finding['observed']:.1f}" if finding["rule"].startswith("comp-") else ""
    return " " + " → ".join(f"{score:.3g}" for score in pair)


def page(results):
    yield from [MARK, "", "| tool | corpus | faults, on the smallest example | passes |", "|---|---|---|---|"]
    for study, report in results:
        known = filter(tripped, map(support.findings(report).get, study.known.split()))
        faults = "; ".join(
            f"`{found['probe']}`{scores(found)}" + " (WARN)" * (found["verdict"] == "WARN") for found in known
        )
        title = f"{study.tool} {version_of(study.tool)}, {study.measure}" if study.tool else study.measure
        passes = "" if misses_in(study, report) else ", ".join(f"`{name}`" for name in study.sound.split())
        yield f"| {title} | {study.corpus} | {faults} | {passes} |"
    yield from ["", f"The samples come from Python {platform.python_version()} and npm {version_of('npm')}."]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="STUDY", help=", ".join(study.name for study in STUDIES))
    parser.add_argument("--java", type=Path, help="a folder of Java source; without it, Java is left out")
    parser.add_argument("--keep", type=Path, help="a folder for the JSON reports; those in it are used again")
    parser.add_argument("--write", action="store_true", help="update the page instead of printing")
    parser.add_argument(
        "--quick", action="store_true", help="only the quick studies on made-up input, as in CI"
    )
    options = parser.parse_args()
    studies = [
        study
        for study in (QUICK if options.quick else STUDIES)
        if study.name in options.names or not options.names
    ]
    if len(studies) < len(set(options.names)):
        parser.error("no such study; see --help")
    studies = [study for study in studies if study.corpus != "Java" or options.java]
    if not studies or (options.write and len(studies) < len(STUDIES)):
        parser.error("the Java study needs --java, and --write needs every study")
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    results, missed = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "config.json").write_text("{}")
        for study in studies:
            report = report_of(study, Path(scratch), options)
            misses = misses_in(study, report)
            outcome = "WRONG: " + ", ".join(misses) if misses else "as expected"
            print(
                f"{study.name}: {outcome} ({report['metric_calls']} calls, {report['seconds']} s)",
                file=sys.stderr,
            )
            results.append((study, report))
            missed += len(misses)
    text = "\n".join(page(results)) + "\n"
    if options.write:
        PAGE.write_text(PAGE.read_text(encoding="utf-8").partition(MARK)[0] + text, encoding="utf-8")
    else:
        print(text)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
