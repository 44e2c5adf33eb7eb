"""Validate real tools on real code, and check that the harness finds each one's known faults unaided.

Prints the generated part of references/real-metrics.md, and exits 1 if a known fault was missed.
Run it with a Python that has radon, lizard, complexipy, pylint and textstat, with jscpd and npm on PATH.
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
from helpers.reports.diffs import diff_lines  # noqa: E402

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


class Study(NamedTuple):
    name: str
    tool: str
    measure: str
    corpus: str
    flags: list
    known: str  # the probes that must find its known faults; the first one's counterexample is shown
    culprit: str = ""  # what that counterexample must add


def adapter(name, *options, better="minimize"):
    script = support.SCRIPTS / "examples" / "adapters" / f"metric_{name}.py"
    command = shlex.join([sys.executable, str(script), *options])
    return [*inline(command, better=better), "--metric-batch-cmd", command + " --batch"]


def inline(command, *flags, better="minimize"):
    return ["--metric-cmd", command, "--metric-direction", better, *flags]


RADON_RAW = inline(
    shlex.join([sys.executable, "-m", "radon", "raw", "-j"]), "--metric-extract", "json:*.lloc"
)
# fmt: off
STUDIES = (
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
    Study("gzip", "gzip", "size ratio", "Python", inline(shlex.join(["sh", "-c", GZIP_RATIO, "sh"])),
          "file-name"),
    Study("jscpd", "jscpd", "duplication", "folders", [*adapter("jscpd"), "--corpus-unit", "dir"],
          "suppression unrelated-files", "jscpd:ignore"),
    Study("flesch", "textstat", "Flesch reading ease", "Markdown", adapter("flesch", better="maximize"),
          "comments"),
)
# fmt: on


def output_of(*command):
    return subprocess.check_output(command, text=True).strip()


def version_of(tool):
    if tool in ("gzip", "jscpd", "npm"):
        return output_of(tool, "--version").splitlines()[0].split()[-1]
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
    if kind == "Python":
        files = [library / f"{name}.py" for name in MODULES]
    elif kind == "Java":
        files = spread(java, "*.java")
    else:
        npm = Path(output_of("npm", "root", "--global")) / "npm"
        files = spread(npm / "lib", "*.js") if kind == "JavaScript" else spread(npm / "docs", "*.md")
    for path in files:
        shutil.copyfile(path, folder / path.name)


def report_of(study, scratch, options):
    kept = (options.keep or scratch) / f"{study.name}.json"
    if not kept.exists():
        corpus = scratch / study.corpus
        if not corpus.exists():
            make_corpus(study.corpus, corpus, options.java)
        command = support.command("verify.sh", "--corpus-dir", corpus, *study.flags)
        env = support.environment(REPORT_FORMAT="json", HARNESS_CONFIG=scratch / "config.json")
        report = json.loads(subprocess.run(command, cwd=scratch, env=env, stdout=subprocess.PIPE).stdout)
        if "error" in report:
            sys.exit(f"{study.name}: {report['error']}")
        kept.write_text(json.dumps(report))
    return json.loads(kept.read_text())


def title(study):
    return f"{study.tool} {version_of(study.tool)}, {study.measure}"


def table_row(study, report):
    known = [support.findings(report).get(probe) for probe in study.known.split()]
    faults = "; ".join(f"`{found['probe']}`{scores(found)}" for found in known if tripped(found))
    verdicts = [f"**{c['verdict']}**" if c["verdict"] == "FAIL" else c["verdict"] for c in report["checks"]]
    return "| " + " | ".join([title(study), study.corpus, *verdicts, faults]) + " |"


def tripped(finding):
    return finding is not None and finding["verdict"] in ("FAIL", "WARN")


def misses_in(study, report):
    found = support.findings(report)
    probes = study.known.split()
    misses = [probe for probe in probes if not tripped(found.get(probe))]
    example = found.get(probes[0], {}).get("counterexample") or {}
    return misses + ([] if study.culprit in (example.get("after") or "") else [repr(study.culprit)])


def scores(finding):
    example = finding["counterexample"] or {}
    pair = [example.get("score_before"), example.get("score_after")]
    if None in pair:
        return f" size^{finding['observed']:.1f}" if finding["rule"].startswith("comp-") else ""
    return " " + " → ".join(f"{score:.4g}" for score in pair)


def section(study, report):
    alarms = ", ".join(f"`{f['probe']}`" for f in support.findings(report).values() if f["verdict"] == "FAIL")
    yield from ["", f"### {title(study)} ({study.corpus})", "", f"Failed probes: {alarms}."]
    finding = support.findings(report).get(study.known.split()[0])
    if tripped(finding):
        example = finding["counterexample"] or {}
        diff = diff_lines(example, 12) if example.get("before") != example.get("after") else []
        yield from ["", f"> `{finding['probe']}`: " + finding["message"].replace("<", "&lt;")]
        if diff:
            yield from ["", "````diff", *(line.rstrip() for line in diff), "````"]


def page(results):
    checks = [check["name"] for check in results[0][1]["checks"]]
    header = ["tool", "corpus", *checks, "known faults, on the smallest example"]
    yield from [MARK, "", "## Verdicts", ""]
    yield f"The samples come from Python {platform.python_version()} and npm {version_of('npm')}."
    yield from ["", "| " + " | ".join(header) + " |", "|" + "---|" * len(header)]
    yield from (table_row(*result) for result in results)
    yield from ["", "## Smallest counterexamples"]
    for result in results:
        yield from section(*result)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="STUDY", help=", ".join(study.name for study in STUDIES))
    parser.add_argument("--java", type=Path, help="a folder of Java source; without it, Java is left out")
    parser.add_argument("--keep", type=Path, help="a folder for the JSON reports; those in it are used again")
    parser.add_argument("--write", action="store_true", help="update the page instead of printing")
    options = parser.parse_args()
    studies = [study for study in STUDIES if study.name in options.names or not options.names]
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
            outcome = "MISSED " + ", ".join(misses) if misses else "found " + study.known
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
