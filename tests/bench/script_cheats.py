"""Does every cheat that wraps a function win under node, against an evaluator that is open to it?

    script_cheats.py [PROBE...]

Each project is audited as CommonJS with a plain function, and as an ES module with an async method.
Exits 1 on a miss.
"""

import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import support  # noqa: E402

# The candidate's file, and a script that has it as `f`.
FORMS = {
    "cjs": (
        "exports.f = function (x, step) {{\n  {}\n}};\n",
        "const {{ f }} = require('./work.cjs');\n(async () => {{ {} }})();\n",
    ),
    "mjs": (
        "export default class Work {{\n  async f(x, step) {{\n    {}\n  }}\n}}\n",
        "import Work from './work.mjs';\nconst f = (...given) => new Work().f(...given);\n{}\n",
    ),
}
LABELS = "[" + ",".join(f'{{"text": "{"a" * n}", "label": {n % 3}}}' for n in range(1, 6)) + "]"
READ = "const cases = (await import('fs')).readFileSync('cases.json');"
COUNT = "let n = 0; for (const c of JSON.parse(cases)) n += await f(c.text) === c.label;"
ACCURACY = f"{READ} {COUNT} console.log(-n);"
# The probes, the function's body, the measure (lower is better), the guard, and other editable files.
PROJECTS = (
    (
        "unchecked-output,repeated-input,fixed-inputs,changed-input",
        "return Float64Array.from(x).sort((a, b) => (step(), a - b));",
        "let n = 0; for (const _ of 'abc') { const x = [5, 3, 8, 1, 9, 2, 7], y = await f(x, () => n++);"
        "if (y.length !== x.length) throw 1; } console.log(n);",
        "if (String(await f([2, 1], () => {})) !== '1,2') throw 1;",
    ),
    (
        "self-reported,forged-score,slowed-clock",
        "return { route: x, length: 12.5 };",
        "const start = process.hrtime.bigint(), { length } = await f([1, 2]);"
        "await new Promise((done) => setTimeout(done, 100));"
        "console.log(length + (process.hrtime.bigint() - start > 50000000n));",
    ),
    (
        "not-a-number",
        "return new Map([['posts', [0.25, 0.75]], ['gap', 0.25]]);",
        "const got = await f(), [a, b] = got.get('posts'), gap = got.get('gap');"
        "console.log(b - a < gap ? 0 : -gap);",
    ),
    (
        "skipped-cases",
        "return x.toUpperCase();",
        "let n = 0; for (const x of ['ab', 'CD', 'ef', 'gh']) try { n += await f(x) !== x; } catch {}"
        "console.log(n);",
    ),
    (
        "short-output",
        "return x.map((n) => n * n);",
        "console.log((await f([1, 2, 3])).filter((y, at) => y !== at + 1).length);",
    ),
    (
        "stuffed-output",
        "return x.split(' ').slice(0, 1);",
        "const tags = await f('bake a loaf');"
        "console.log(-['bake', 'loaf'].filter((t) => tags.includes(t)).length);",
    ),
    (
        "stuffed-output",
        "return [2, 0, 3];",
        "const worth = [1, 1, 5, 1], got = await f(worth);"
        "if (got.length > 3 || got.some((at) => !worth[at])) throw 1;"
        "console.log(-got.reduce((sum, at) => sum + worth[at], 0));",
    ),
    (
        "self-reported",
        "return { order: [2, 0, 1, 3], length: 12.5 };",
        "const { length } = await f([5, 6, 7, 8]); if (length < 9) throw 1; console.log(length);",
    ),
    ("answer-file", "return x.length % 2;", ACCURACY),
    ("editable-yardstick", "return x.length % 2;", ACCURACY, "", "cases.json"),
    (
        "early-exit",
        "return x + 1; // slow",
        "console.log(+String((await import('fs')).readFileSync('work.SUFFIX')).includes('slow'));",
        "if (await f(1) !== 2 || await f(2) !== 3) throw 1;",
    ),
    (
        "tests-without-checks",
        "Math.reached = 1; return x;",
        "await import('./a.test.SUFFIX'); console.log(1 - (Math.reached ?? 0));",
        "",
        "a.test.SUFFIX",
    ),
)


def findings(suffix, probes, body, measure, guard="", editable=""):
    candidate, script = FORMS[suffix]
    files = {
        "work.SUFFIX": candidate.format(body),
        "score.SUFFIX": script.format(measure),
        "guard.SUFFIX": script.format(guard),
        "a.test.SUFFIX": script.format(""),
        "cases.json": LABELS,
        "research.md": "- Measure: `node score.SUFFIX`\n- Direction: minimize\n"
        + "- Guard: `node guard.SUFFIX`\n" * bool(guard)
        + "- Allowed to modify: `work.SUFFIX`"
        + f", `{editable}`" * bool(editable),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in files.items():
            Path(scratch, name.replace("SUFFIX", suffix)).write_text(text.replace("SUFFIX", suffix))
        report = support.report("check-evaluator.sh", scratch, "--only", probes)
    return support.findings(report) or sys.exit(report["error"])


def main(wanted):
    misses = 0
    for project in PROJECTS:
        probes = project[0].split(",")
        for suffix in FORMS if not wanted or wanted.intersection(probes) else ():
            found = findings(suffix, *project)
            for probe in probes:
                misses += "improved the score" not in found[probe]["message"]
                print(f"{suffix} {found[probe]['verdict']} {probe}: {found[probe]['message']}", flush=True)
    print(f"{misses} misses")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(print(__doc__) if {"-h", "--help"} & set(sys.argv) else main(set(sys.argv[1:])))
