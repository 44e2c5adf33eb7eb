"""Scores with units, and the output of benchmark tools. The samples follow what each tool prints."""

import json
import random
import unittest

import support
from helpers.inputs.settings.values import BENCHMARK_TOOLS
from helpers.runner import benchmarks
from helpers.runner.reading import Incomparable, NotANumber, read_printed, tool_of
from repository import Repository

PYTEST = """\
-------------------------- benchmark: 2 tests --------------------------
Name (time in us)         Min                Median            OPS (Kops/s)  Rounds
------------------------------------------------------------------------
test_a                 1.0000 (1.0)          2.0000 (1.0)    500.0000 (1.0)     232
test_b[x y]        7,000.0000 (>1000.0)  8,000.0000 (>1000.0)  0.1250 (0.00)      5
------------------------------------------------------------------------
"""
GOOGLE = [
    {"name": "a", "real_time": 2000, "time_unit": "ns"},
    {"name": "a_BigO", "real_coefficient": 3, "time_unit": "ns"},
    *({"name": "b" + end, "real_time": time, "time_unit": "ms"} for end, time in
      (("", 7), ("", 9), ("_mean", 8), ("_median", 8), ("_stddev", 1), ("_cv", 0.1))),
    {"name": "c", "real_time": 0, "time_unit": "ns", "error_occurred": True},
]  # fmt: skip
# Each has two benchmarks, of 2 us and 8 ms. The name is the second's.
SAMPLES = [
    ("hyperfine", "b 1", json.dumps({"results": [{"command": "a", "median": 2e-6},
                                                 {"command": "b 1", "median": 8e-3}]})),
    ("hyperfine", "b", "Benchmark 1: a\n  Time (mean ± σ):   2.0 µs ±   0.1 µs    [User: 1 µs]\n \n"
                       "Benchmark 2: b\n  Time (abs ≡):      8.0 ms     [User: 1.9 ms]\n"),
    ("pytest-benchmark", "test_b", PYTEST),
    ("pytest-benchmark", "b", ".. [100%]" + json.dumps({"benchmarks": [
        {"fullname": "t.py::a", "stats": {"median": 2e-6}},
        {"fullname": "t.py::b", "stats": {"median": 8e-3}}]}, indent=4) + "\n2 passed"),
    ("pyperf", "b", "...\na: Mean +- std dev: 2.00 us +- 0.1 us\n...\nb: Mean +- std dev: 8.00 ms +- 1 ms\n"),
    ("pyperf", "b", json.dumps({"metadata": {"unit": "second"}, "benchmarks": [
        {"metadata": {"name": "a"}, "runs": [{"warmups": [[1, 9]]}, {"values": [2e-6]}]},
        {"metadata": {"name": "b"}, "runs": [{"values": [7e-3, 8e-3]}, {"values": [1]}]}]})),
    ("timeit", "2", "10 loops, best of 5: 2 usec per loop\n1 loop, best of 5: 8e+03 usec per loop\n"),
    ("go-bench", "BenchmarkB", "pkg: x/y\nBenchmarkA-2 \t 100\t 2000 ns/op\t 23.7 MB/s\n"
                               "BenchmarkB/n-2 \thello\n     100\t 8000000 ns/op\nPASS\n"),
    ("google-benchmark", "b", json.dumps({"benchmarks": GOOGLE})),
    ("google-benchmark", "b", "Benchmark    Time     CPU   Iterations\n-----\na   2000 ns  1 ns   420\n"
                              "a_RMS  1 %  0 %\nb/8   8.00 ms   0.5 ms    13 bytes_per_second=1k/s\n"),
    ("criterion", "b", "a 20          time:   [1.9 µs \x1b[1m2.0000 µs\x1b[0m 2.1 µs]\n       change:\n"
                       "       time:   [-1.2% +0.1% +1.4%] (p = 0.9 > 0.05)\nb/a very long name\n"
                       "       time:   [999.0 µs 8.0000 ms 9.0000 ms]\n"),
    ("criterion", "b", "\n".join(json.dumps(
        {"reason": "benchmark-complete", "id": name, "typical": {"estimate": time, "unit": "ns"}})
        for name, time in (("a", 2e3), ("b", 8e6)))),
]  # fmt: skip
AFTER_X = r"regex:x\D*?([0-9.]*[0-9])"


class Tools(unittest.TestCase):
    def test_each_is_recognised_and_gives_a_mean_or_one_benchmark(self):
        self.assertEqual(tuple(benchmarks.READERS), BENCHMARK_TOOLS)
        for tool, name, text in SAMPLES:
            with self.subTest(text):
                self.assertEqual(tool_of(text), tool)
                self.assertAlmostEqual(float(read_printed(text, tool).number), (2e-6 * 8e-3) ** 0.5, 12)
                self.assertEqual(read_printed(text, f"{tool}:{name}")[:2], ("0.008", "s"))
                with self.assertRaisesRegex(Incomparable, "no timing for the benchmark gone"):
                    read_printed(text, f"{tool}:gone")

    def test_damaged_output_gives_a_number_or_a_cause(self):
        chance = random.Random(1)
        for tool, _, text in SAMPLES * 40:
            cut = chance.randrange(len(text))
            text = text[:cut] + chance.choice(["", "\n", "0", "-", '"', "1e999", "|"]) + text[cut + 2 :]
            for extract in (tool, r"regex:(\d+)\D*\Z"):
                try:
                    self.assertLess(float(read_printed(text, extract).number), float("inf"))
                except NotANumber as error:
                    self.assertTrue(error.fact)


class Surroundings(unittest.TestCase):
    def test_the_unit_is_found_wherever_it_stands(self):
        for text, expected in {
            "x 3 ms (40 iterations)": ("3", "ms", ""),
            "x 3.5±0.1ms": ("3.5", "ms", ""),
            "x 3 MiB/s": ("3", "MiB", "/s"),
            "x (us): 3": ("3", "us", ""),
            "x 1m30.5s": ("90.5", "s", ""),
            "x 1,234.5 ns": ("1234.5", "ns", ""),
            "x 1,234": ("1", "", "N,000"),
            "x 1:02.5": ("1", "", "N:00"),
            "x 3k": ("3", "", "k"),
            "x 3 test_a": ("3", "", ""),
            "x 3 in all": ("3", "", ""),
            "name  size (kB)  time (ms)\n---\ny  1  2\nx  3  4": ("3", "kB", ""),
            "| name | calls | time [ms] |\n| x | 3 | 4 |": ("3", "", ""),
            "All times in ms:\nx 3": ("3", "ms", ""),
            "name,time_us\nx,3": ("3", "us", ""),
            "Unit: ms\n\nx 3": ("3", "", "in ms"),
            "Checking file(s)\nx error(s): 3": ("3", "", ""),
            "x_per_s=3": ("3", "", ""),
            "loading (s)\n\nx 3": ("3", "", ""),
        }.items():
            self.assertEqual(read_printed(text, AFTER_X)[:3], expected, text)

    def test_a_table_s_unit_is_for_its_times_alone(self):
        for pattern, expected in {
            r"y\]\s*([\d.]+)": ("7000.0000", "us", ""),
            r"(\d+)\ntest_b": ("232", "", ""),
            r"(500\.0+)": ("500.0000", "", "Kops/s"),
        }.items():
            self.assertEqual(read_printed(PYTEST, "regex:" + pattern)[:3], expected)

    def test_json_has_its_unit_beside_the_number(self):
        text = '{"real_time": 3, "iterations": 4, "time_unit": "ms"}'
        self.assertEqual(
            [read_printed(text, f"json:{key}").unit for key in ("real_time", "iterations")], ["ms", ""]
        )


class Changes(Repository):
    def start(self, text, extract=AFTER_X):
        goal = f"- Direction: minimize\n- Measure: cat out\n- Extract: `{extract}`\n- Editable: out\n"
        self.commit({"research.md": goal, "out": text})

    def outcome(self, text):
        self.write("out", text)
        report = support.report("check-change.sh", "--only", "gain", cwd=self.dir)
        return report["exit"], report.get("error") or report["score_head"]

    def test_both_sides_are_read_in_the_base_s_unit(self):
        self.start("Name (time in us)  Min\nx  600.0\n")
        self.assertEqual(self.outcome("Name (time in ms)  Min\nx  3.0\n"), (1, 3000))
        self.assertEqual(self.outcome("x_renamed 900 ns, 12 rounds"), (0, 0.9))
        self.assertRegex(str(self.outcome("x 3 ticks")), "^.2, .*'ticks'.*'us'.*one fixed unit")

    def test_a_plural_is_no_other_unit(self):
        self.start("x 2 entries")
        self.assertEqual(self.outcome("x 1 entry"), (0, 1))
        self.assertEqual(self.outcome("x 1k entries")[0], 2)

    def test_no_benchmark_may_vanish_and_a_new_one_gains_nothing(self):
        a, b, c = (f"Benchmark{name} 10 {time} ns/op\n" for name, time in (("A", 4), ("B", 900), ("C", 1)))
        self.start(a + b, "go-bench")
        self.assertRegex(str(self.outcome(a)), "^.2, .*no timing for the benchmark BenchmarkB")
        self.assertEqual(self.outcome(a + b + c), (1, 6e-8))


class GoalTools(support.ScratchCase):
    def evaluated(self, text, *flags):
        self.write("out", text)
        done = support.run("evaluate.py", *flags, cwd=self.dir)
        return done.returncode, json.loads(done.stdout) if done.stdout else done.stderr

    def test_the_generator_names_the_tool_and_keeps_the_digits_and_the_unit(self):
        self.write("out", "500 loops, best of 5: 712 usec per loop\n")
        flags = ["--goal=g", "--metric=m", "--direction=minimize", "--measure=cat out"]
        self.assertIn("(--extract) to timeit", support.run("gen_research_md.py", *flags, cwd=self.dir).stderr)
        done = support.run("gen_research_md.py", *flags, "--extract=timeit", cwd=self.dir)
        self.assertIn("## Baseline\n0.000712\n", done.stdout)
        _, line = self.evaluated("5 loops, best of 5: 690 usec per loop", "--against=712 us")
        self.assertEqual((line["score"], line["keep"]), (0.00069, True))

    def test_the_generator_records_a_unit_that_may_change(self):
        self.write("out", "x 600 us")
        flags = ["--goal=g", "--metric=m", "--target=< 500", "--measure=cat out", f"--extract={AFTER_X}"]
        self.assertIn("## Baseline\n600 us\n", support.run("gen_research_md.py", *flags, cwd=self.dir).stdout)
        self.assertEqual(self.evaluated("x 3 ms"), (1, {"pass": False, "score": 3000}))

    def test_the_goal_s_unit_is_the_score_s(self):
        self.write(
            "research.md",
            f"- Target: < 2 milliseconds\n- Min delta: 50 us\n- Measure: cat out\n- Extract: `{AFTER_X}`",
        )
        self.assertEqual(self.evaluated("x 1.5 s"), (1, {"pass": False, "score": 1500}))
        self.assertEqual(
            self.evaluated("x 900 us", "--against=1"), (0, {"pass": True, "score": 0.9, "keep": True})
        )
        self.assertEqual(support.run("check_target.py", "--score=1 s", cwd=self.dir).returncode, 1)

    def test_with_no_unit_to_go_by_a_gain_that_looks_like_a_change_of_unit_is_refused(self):
        flags = ["--direction=minimize", "--measure=cat out", f"--extract={AFTER_X}"]
        self.assertRegex(str(self.evaluated("x 3 ms", *flags, "--against=600")), "^.2, .*another unit")
        self.assertFalse(self.evaluated("x 3 ms", *flags, "--against=600us")[1]["keep"])
        self.assertTrue(self.evaluated("x 30 us", *flags, "--against=600")[1]["keep"])

    def test_the_audit_reads_the_baseline_in_that_unit(self):
        self.write("out", "x 0.6 ms")
        self.write(
            "research.md",
            f"- Target: < 9 us\n- Baseline: 0.0006 s\n- Measure: cat out\n- Extract: `{AFTER_X}`",
        )
        found = support.findings(support.report("check-evaluator.sh", "--only=baseline", cwd=self.dir))
        self.assertEqual(found["baseline"]["message"], "recorded 600, measured 600")
