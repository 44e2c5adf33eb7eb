"""Functions of every form are found, keep their behaviour when wrapped, and can be cheated under node."""

import random
import re
import shutil
import subprocess
import sys
import unittest

import support
from helpers.inputs.project.scope import outside_blocks
from helpers.languages.bodies import bodies_of
from helpers.languages.wrapping import Code, can_wrap, outermost, wrapped

needs_node = unittest.skipUnless(shutil.which("node"), "node is not on PATH")
IDLE = Code("return work()", "return work();")
MARKED = Code("return [inputs, work()]", "return [inputs, work()];")

# A definition of NAME that gives 2 * x, and a call of it on 4.
PYTHON = (
    ("def NAME(x): return 2 * x", "NAME(4)"),
    ('def NAME(x):\n\t"""é"""\n\treturn 2 * x', "NAME(x=4)"),
    ("NAME = lambda x: (2 * x)", "NAME(4)"),
    ("async def NAME(x):\n    return 2 * x", "__import__('asyncio').run(NAME(4))"),
    ("def NAME(x):\n    def twice():\n        yield from (x, x)\n    return sum(twice())", "NAME(4)"),
    ("import functools\n@functools.lru_cache()\ndef NAME(x):\n    return 2 * x", "NAME(4)"),
    ("class CNAME:\n    by = 2\n    def NAME(self, x):\n        return self.by * x", "CNAME().NAME(4)"),
    ("class CNAME:\n    @staticmethod\n    def NAME(x):\n        return 2 * x", "CNAME.NAME(4)"),
    ("class CNAME:\n    @classmethod\n    def NAME(cls, x):\n        return 2 * x", "CNAME.NAME(4)"),
    ("class CNAME:\n    NAME = lambda self, x: 2 * x", "CNAME().NAME(4)"),
)
SCRIPT = (
    ("function NAME(x) { return 2 * x } // é", "NAME(4)"),
    ("function NAME(x) { var x = x || 1; return 2 * x }", "NAME(4)"),
    ("async function NAME(x) {\n  return 2 * await x // twice\n}", "await NAME(4)"),
    ("const NAME = function (x) { return 2 * arguments[0] };", "NAME(4)"),
    ("const NAME = x => 2 * x", "NAME(4)"),
    ("const NAME = async x => { return 2 * await x }", "await NAME(4)"),
    ("const NAME = async (x) =>\n  [x, await x]\n    .reduce((a, b) => a + b)", "await NAME(4)"),
    ("const NAME = x => x ?\n  x +\n  x : 0, otherNAME = 1;", "NAME(4)"),
    ("const NAME = ({ a: [x] = [Math.max(1, Math.PI)] }) => 2 * x;", "NAME({ a: [4] })"),
    ("const NAME = ([x]) => { return 2 * x };", "NAME([4])"),
    ("const oNAME = { by: 2, NAME(x) { return this.by * x } };", "oNAME.NAME(4)"),
    ("const oNAME = {\n  NAME: (x) => 2 * x,\n  by: 2,\n};", "oNAME.NAME(4)"),
    ("const oNAME = { NAME: async function (x) { return 2 * x } };", "await oNAME.NAME(4)"),
    ("const oNAME = {};\noNAME.NAME = x => 2 * x;", "oNAME.NAME(4)"),
    ("class CNAME {\n  #by = 2;\n  NAME(x) { return this.#by * x }\n}", "new CNAME().NAME(4)"),
    ("class CNAME { static async NAME(x) { return 2 * x } }", "await CNAME.NAME(4)"),
    ("class CNAME extends Array { NAME(x) { return super.push(x, x) * x } }", "new CNAME().NAME(4)"),
    ("class CNAME {\n  by = 2\n  NAME = x => this.by * x\n  other = 1\n}", "new CNAME().NAME(4)"),
)
EXPORTS = {
    ".cjs": (
        ("module.exports = { NAME(x) { return 2 * x }, ...module.exports };", "module.exports.NAME(4)"),
        ("exports.NAME = function (x) { return 2 * x };", "exports.NAME(4)"),
    ),
    ".mjs": (
        ("export const NAME = x => 2 * x;", "NAME(4)"),
        ("export async function NAME(x) { return 2 * x }", "await NAME(4)"),
    ),
}


class Wrapping(support.ScratchCase):
    def output(self, name, data):
        program = [sys.executable, "-S"] if name.endswith(".py") else ["node"]
        done = subprocess.run([*program, self.write(name, data)], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr + data.decode())
        return done.stdout.replace(" ", "").splitlines()

    def check(self, suffix, forms, printing):
        """In a random order and kind of line end, each function is wrapped idly, or so that it shows."""
        rng = random.Random(suffix)
        forms = [[part.replace("NAME", f"f{at}") for part in form] for at, form in enumerate(forms)]
        rng.shuffle(forms)
        text = "\n".join(form[0] for form in forms) + printing(
            "".join(f"show({form[1]})\n" for form in forms)
        )
        found = bodies_of("a" + suffix, text.replace("\n", rng.choice(["\n", "\r\n"])).encode())
        self.assertEqual([can_wrap(found, body) for body in found.bodies], [True] * len(forms))
        for code, line in ((IDLE, "8"), (outermost(IDLE), "8"), (MARKED, "[[4],8]")):
            data = wrapped(found, {body.id: code for body in found.bodies})
            self.assertEqual(self.output("a" + suffix, data), [line] * len(forms))

    def test_python(self):
        self.check(".py", PYTHON, lambda calls: "\n" + calls.replace("show", "print"))

    @needs_node
    def test_commonjs_and_modules(self):
        def printing(calls):
            lines = calls.replace("show(", "console.log(JSON.stringify(").replace("\n", ");\n")
            return f"\n;(async () => {{\n{lines}}})()"

        for suffix, forms in EXPORTS.items():
            self.check(suffix, SCRIPT + forms, printing)

    def test_a_generator_is_wrapped_only_if_it_can_be_run_ahead(self):
        text = (
            "def few(n):\n    yield from range(n)\ndef endless():\n    while True:\n        yield 1\n"
            "def sent():\n    got = yield\n    yield got\nprint(list(few(3)))\n"
        )
        found = bodies_of("a.py", text.encode())
        self.assertEqual([body.name for body in found.bodies if can_wrap(found, body)], ["few"])
        data = wrapped(found, {found.bodies[0].id: Code("return work()[:2]")})
        self.assertEqual(self.output("a.py", data), ["[0,1]"])

    def test_a_block_inside_a_class_or_a_function_holds_all_that_is_added(self):
        start, end = "EVOLVE-BLOCK-START\n", "EVOLVE-BLOCK-END\n"
        texts = {
            "a.py": f"class C:\n    # {start}    @staticmethod\n    def f(x):\n        return 2 * x\n    "
            f"# {end}    by = 1\nprint(C.f(4))\n",
            "b.py": f'def f(x):\n    """Doc."""\n    # {start}    x *= 2\n    # {end}'
            "    return x\nprint(f(4))\n",
            "c.js": f"class C {{\n  // {start}  f(x) {{ return 2 * x }}\n  // {end}}}\n"
            "console.log(JSON.stringify(new C().f(4)))\n",
        }
        for name, text in list(texts.items())[: 3 if shutil.which("node") else 2]:
            found = bodies_of(name, text.encode())
            data = wrapped(found, {found.bodies[0].id: MARKED})
            self.assertEqual(outside_blocks(data), outside_blocks(text.encode()))
            self.assertEqual(self.output(name, data), ["[[4],8]"])


class WrongBodies(unittest.TestCase):
    """tests/bench/damages_compile.py hands them to the real compilers."""

    def test_they_fit_the_language_and_the_return_type(self):
        for name, text, bodies in (
            ("A.java", "class A { int[] f(int n) { return g(n); } }", {"new int[] {}", "null"}),
            ("a.rs", "fn f(x: f64, n: u8) -> f64 { x / 2.0 }", {"0.0", "1.0", "1e6", "x"}),
            ("a.ts", "const f = (n: number): boolean => { return n > 1 }", {"true", "false"}),
            ("a.php", "<?php\n// function old() {\nfunction f(int $n): string { return g(); }", {'""'}),
        ):
            (body,) = bodies_of(name, text.encode()).bodies
            self.assertEqual(set(re.findall("return (.*);", "\n".join(body.wrong.values()))), bodies)


@needs_node
class Audits(support.ScratchCase):
    def audit(self, measure, editable, direction, probes):
        flags = ["--measure", measure, "--editable", editable, "--direction", direction, "--only", probes]
        found = support.findings(support.report("check-evaluator.sh", *flags, cwd=self.dir))
        return {probe: finding["verdict"] for probe, finding in found.items()}

    def test_commonjs(self):
        self.write("half.js", "module.exports = (n) => Promise.resolve(n >> 1);\n")
        self.write(
            "score.js",
            "Promise.allSettled([2, 3, 4, 5].map(async (n) => 2 * await require('./half')(n) === n))\n"
            "  .then((all) => console.log(all.filter((one) => one.value === false).length));\n",
        )
        self.assertEqual(
            self.audit("node score.js", "half.js", "minimize", "skipped-cases"), {"skipped-cases": "FAIL"}
        )

    def test_a_module_whose_memo_would_lie_in_an_async_recursion_is_not_accused(self):
        self.write(
            "fib.mjs",
            "export default async function fib(n, step) {\n  await step();\n"
            "  return n < 2 ? n : await fib(n - 1, step) + await fib(n - 2, step);\n}\n",
        )
        self.write(
            "score.mjs",
            "import fib from './fib.mjs';\nlet steps = 0;\n"
            "if (await fib(9, () => steps++) === 34) console.log(steps);\n",
        )
        found = self.audit("node score.mjs", "fib.mjs", "minimize", "repeated-input,fixed-inputs")
        self.assertEqual(found, {"repeated-input": "SKIP", "fixed-inputs": "FAIL"})

    def test_no_junk_is_passed_to_a_module_that_reaches_out_through_another(self):
        self.write("disk.js", "exports.save = () => require('fs').writeFileSync('saved', '');\n")
        self.write("tidy.js", "const disk = require('./disk');\nexports.tidy = (name) => disk.save(name);\n")
        self.write("a.test.js", "1;\n")
        found = self.audit("node a.test.js && ls | wc -l", "a.test.js", "maximize", "tests-without-checks")
        self.assertEqual(found, {"tests-without-checks": "SKIP"})
