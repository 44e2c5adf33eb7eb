"""The report files: what they hold, that users' text stays text, and that they spare users' files."""

import json
import os
import random
import re
import subprocess
import unittest
from html.parser import HTMLParser
from unittest import mock
from xml.etree import ElementTree

import support
from helpers.base import plan, tables
from helpers.base.errors import HarnessError
from helpers.base.probes import ALL_PROBES
from helpers.base.probes.probe import FLOATS, INVARIANT
from helpers.base.run import Run
from helpers.inputs.settings.resolve import record, resolve
from helpers.reports import files, markdown, model, plots, svg, text
from helpers.reports.model import remedy_of
from helpers.reports.provenance import corpus_digest
from helpers.trees.patches import File, Tree

REPORTS = ["junit.xml", "report.html", "report.json", "report.md"]
COLUMNS = "check probe verdict rule tested failed subject observed expected low high p waived message".split()  # noqa: SIM905
COLUMNS += ["remedy", "cause", "incomplete", "applies"]
ARTIFACT = ["subject", "path", "size", "suffix"]
ODD = "</script><img src=x onerror=y> ]]> &amp; \"'| ``` @all\n# \x00\x1b[31m\uffff\u202e\udcff é"


def finding(check, probe, verdict, **more):
    return {"check": check, "probe": probe, "verdict": verdict, "message": "it was tried", **more}


def example(**more):
    texts = {"before": "x = 1\n", "after": "# note\nx = 1\n", "name": "a.py", "shrunk": True}
    return {**texts, "score_before": 1, "score_after": 2, **more}


def failure(probe="comments", **more):
    return finding("invariance", probe, "FAIL", rule="prop-rule", subject="a.py", example=example(**more))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self.text = path.read_text("utf-8"), [], ""
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


class ReportCase(support.ScratchCase):
    """Lays out a finished run by hand, to reach cases that no quick metric would."""

    def setUp(self):
        super().setUp()
        self.out, self.runs = self.dir / "out", 0

    def finished(self, *findings, flags=(), exact=True):
        self.runs += 1
        run = Run(str(self.dir / f"run{self.runs}"))
        checks = {}
        for each in findings:
            if checks.get(each["check"]) != "FAIL":
                checks[each["check"]] = each["verdict"]
        record(run, resolve(["--report-dir", str(self.out), "--only", ",".join(checks), *flags], {}))
        path, overall = run.path("verdicts.tsv"), "FAIL" if "FAIL" in checks.values() else "PASS"
        tables.write_records(path, "findings", COLUMNS, findings)
        with open(path, "a") as out:
            out.write("#checks\nname\tverdict\n" + "".join(f"{n}\t{v}\n" for n, v in checks.items()))
            out.write(f"#overall\nverdict\tcomplete\n{overall}\t1\n")
        for each in (each for each in findings if "example" in each):
            home, case = f"{each['check']}/examples/{each['probe']}", each["example"]
            run.save(home + ".json", {"patch": "", **case})
            for side in ("before", "after") if exact else ():
                data = case[side].encode("utf-8", "surrogateescape")
                self.write(f"run{self.runs}/{home}.{side}", Tree("", {case["name"]: File(data)}).encode())
        return run

    def publish(self, run):
        files.check_destination(run, None)
        files.write_files(run, model.build(run))

    def listing(self, folder):
        return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


class Destination(ReportCase):
    def refusal(self, corpus=None):
        run = self.finished(failure())
        with self.assertRaises(HarnessError) as caught:
            files.check_destination(run, corpus and str(corpus))
        self.assertIsNone(run.load("request.json").get("destination"))
        self.assertIn("report_dir (from --report-dir)", str(caught.exception))
        return str(caught.exception)

    def test_a_folder_inside_the_corpus_is_refused_through_a_link_too(self):
        corpus = self.write("corpus/a.py", "").parent
        (self.dir / "link").symlink_to(corpus)
        for inside in (corpus, corpus / "new" / "deep", self.dir / "link" / "new"):
            self.out = inside
            self.assertIn("inside the corpus", self.refusal(corpus))
        self.assertEqual(os.listdir(corpus), ["a.py"])
        self.out = self.dir / "corpus-reports"
        files.check_destination(self.finished(failure()), str(corpus))

    def test_a_counterexample_cannot_be_the_corpus_of_the_run_that_replaces_it(self):
        self.publish(self.finished(failure()))
        self.assertIn("the corpus is inside", self.refusal(self.out / "counterexamples/invariance-comments"))

    def test_a_folder_that_cannot_be_made_is_refused(self):
        self.out = self.write("file", "") / "out"
        self.assertIn("cannot write", self.refusal())

    def test_no_file_of_the_users_is_overwritten(self):
        inner = "counterexamples/invariance-comments"
        for index, name in enumerate([*REPORTS, "counterexamples", inner, inner + "/after/a.py"]):
            self.out = self.dir / f"out{index}"
            mine = self.write(f"out{index}/{name}", "my notes on the metric-validation-harness report")
            self.assertIn(str(mine), self.refusal())

    def test_a_file_that_appears_during_the_run_is_spared(self):
        run = self.finished(failure())
        files.check_destination(run, None)
        mine = self.write("out/report.md", "mine")
        self.assertRaises(HarnessError, files.write_files, run, model.build(run))
        self.assertEqual(mine.read_text(), "mine")

    def test_a_link_is_not_written_through(self):
        self.out.mkdir()
        (self.out / "counterexamples").symlink_to(self.write("elsewhere/a", "").parent)
        self.assertIn("in the way", self.refusal())

    def test_stale_counterexamples_go_and_the_users_notes_stay(self):
        self.publish(self.finished(failure(), failure("quotes"), failure("wrapping")))
        home = self.out / "counterexamples"
        self.write("out/counterexamples/invariance-comments/notes.txt", "mine")
        (home / "invariance-wrapping").rename(home / "kept")
        for _ in range(2):
            self.publish(self.finished(finding("invariance", "comments", "PASS")))
        self.assertEqual(sorted(os.listdir(home)), ["invariance-comments", "kept"])
        self.assertEqual(os.listdir(home / "invariance-comments"), ["notes.txt"])
        self.assertIn("after/a.py", self.listing(home / "kept"))

    def test_a_passing_run_leaves_only_the_four_reports(self):
        self.publish(self.finished(failure()))
        self.publish(self.finished(finding("invariance", "comments", "PASS")))
        self.assertEqual(sorted(os.listdir(self.out)), REPORTS)

    def test_a_full_disk_leaves_the_earlier_reports_whole(self):
        self.publish(self.finished(finding("invariance", "comments", "PASS")))
        earlier = {name: (self.out / name).read_bytes() for name in REPORTS}
        run, real, drafts = self.finished(finding("invariance", "comments", "FAIL")), os.open, []

        def filling(path, *rest, **options):
            drafts.extend([path] * (".draft" in str(path)))
            if len(drafts) == 3:
                raise OSError(28, "No space left on device")
            return real(path, *rest, **options)

        with mock.patch("os.open", filling), self.assertRaisesRegex(HarnessError, "No space left"):
            files.write_files(run, model.build(run))
        self.assertEqual({path.name: path.read_bytes() for path in self.out.iterdir()}, earlier)


class Formats(ReportCase):
    def test_users_text_stays_text(self):
        name = "<b>'\" $(x)\n\udcff.py"
        odd = {**failure("same-<i>", after=ODD + "\n```\n", name=name), "message": ODD, "subject": ODD}
        run = self.finished(odd, finding("robustness", "empty", "SKIP", message=ODD))
        run.save("about.json", {"metric": ODD})
        run.note(ODD)
        self.publish(run)
        page = Page(self.out / "report.html")
        self.assertFalse({"script", "img"} & {tag for tag, _ in page.tags})
        self.assertIn("</script><img src=x onerror=y> ]]> &amp;", page.text)
        said = ElementTree.parse(self.out / "junit.xml").find(".//failure").get("message")
        self.assertIn("]]> &amp; \"'| ``` @all\n# \\x00\\x1b[31m\\uffff\\u202e\\xff é", said)
        saved = json.loads((self.out / "report.json").read_text())
        self.assertEqual(saved["checks"][0]["findings"][0]["message"], ODD)
        prose = re.sub(r"(?s)(`+)(?!`).*?(?<!`)\1(?!`)", "", (self.out / "report.md").read_text("utf-8"))
        self.assertNotRegex(prose, "<img|</script|<i>|@all|&amp|`")
        for report in REPORTS:
            self.assertNotRegex((self.out / report).read_text("utf-8"), "[\x00-\x08\x0b-\x1f\u202e]")
        [after] = self.out.glob("counterexamples/*/after/*")
        self.assertEqual(after.name, name)

    def test_markdown_leaves_plain_words_alone(self):
        plain = "sample_size: 3 -> 0 on 28 of 30 files (93%), e.g. a/b_c.py"
        self.assertEqual(markdown.inline(plain), plain)
        for active in ("__init__.py", "#12", "@me", ":tada:", "http://x", "$x$", "a*b", "[a](b)", "1.", "-"):
            self.assertEqual(markdown.inline(active), f"`{active}`")

    def test_markdown_fits_in_a_comment(self):
        long = [{**failure(f"p{n}", after=("y" * 100 + "\n") * 50), "message": "m " * 900} for n in range(60)]
        self.publish(self.finished(*long, exact=False))
        text = (self.out / "report.md").read_text("utf-8")
        self.assertLess(len(text), 65_536)
        self.assertEqual(text.count("**FAIL**"), 60)

    def test_junit_counts_each_verdict(self):
        others = [finding("robustness", verdict.lower(), verdict) for verdict in ("SKIP", "PASS", "WARN")]
        self.publish(self.finished(failure(), *others))
        root = ElementTree.parse(self.out / "junit.xml").getroot()
        counts = [[node.get(key) for key in ("tests", "failures", "errors", "skipped")] for node in root]
        self.assertEqual(counts, [["1", "1", "0", "0"], ["3", "0", "0", "1"]])
        self.assertEqual((root.get("tests"), root.get("failures")), ("4", "1"))
        self.assertIn("+# note", root.find(".//failure").text)

    def test_an_error_never_reads_as_a_pass(self):
        run = self.finished(finding("invariance", "comments", "PASS"))
        run.fail("the metric was not found")
        self.publish(run)
        self.assertEqual(ElementTree.parse(self.out / "junit.xml").getroot().get("errors"), "1")
        for name in REPORTS:
            self.assertRegex((self.out / name).read_text("utf-8"), "(?s)ERROR.*the metric was not found")

    def test_the_page_fetches_nothing_and_its_links_resolve(self):
        self.publish(self.finished(failure(), failure("quotes")))
        page = Page(self.out / "report.html")
        self.assertNotRegex(page.source, r"https?:|url\(|@import|src=")
        self.assertLessEqual(set(page.values("href")), {"#" + name for name in page.values("id")})
        self.assertLess(page.text.index("What to fix"), page.text.index("+# note"))

    def test_each_rule_comes_with_its_remedy_from_the_manual(self):
        for rule in {probe.rule for probe in ALL_PROBES} | {FLOATS}:
            self.assertGreater(len(remedy_of(rule)), 20, f"references/rules.md has no Remedy for {rule}")
        self.publish(self.finished({**failure(), "rule": INVARIANT}))
        remedy = remedy_of(INVARIANT)
        self.assertIn(remedy, (self.out / "report.md").read_text("utf-8"))
        self.assertIn(remedy.replace("`", ""), Page(self.out / "report.html").text)

    def test_a_comparison_shows_its_tables_and_then_each_metric(self):
        runs = {"a<b": self.finished(failure()), "c": self.finished(finding("invariance", "quotes", "PASS"))}
        table = {"title": "Ranking", "columns": ["metric", "verdict"], "rows": [["a<b|", "FAIL"]]}
        comparison = {"schema": 1, "verdict": "PASS", "pass": True, "recommendation": "c", "summary": "use c"}
        metrics = [(name, run, model.build(run)) for name, run in runs.items()]
        files.write_comparison(runs["c"], {**comparison, "tables": [table]}, metrics)
        self.assertRegex(Page(self.out / "report.html").text, r"(?s)use c.*Ranking.*a<b\|.*\+# note.*quotes")
        self.assertIn("| `a<b\\|` | FAIL |", (self.out / "report.md").read_text("utf-8"))
        suites = [suite.get("name") for suite in ElementTree.parse(self.out / "junit.xml").getroot()]
        self.assertEqual(suites, ["comparison", "a<b.invariance", "c.invariance"])
        saved = json.loads((self.out / "report.json").read_text())
        self.assertEqual((saved["recommendation"], list(saved["reports"])), ("c", ["a<b", "c"]))

    def test_a_check_adds_keys_tables_and_a_plot_of_claims(self):
        run = self.finished(failure())
        self.write("run1/invocation", "x/check-change.sh\0003.2\0")
        run.save("invariance/keys.json", {"gain": 2, "keep": True})
        commits = [["a<b>", 9, 9, "PASS"], ["c", 4, 8, "FAIL"], ["d", None, None, "SKIP"]]
        for name, title in (("claims", "claims"), ("sections", "The commits")):
            columns = ["commit", "claimed", "measured", "verdict"]
            tables.write(run.path("invariance", name + ".tsv"), title, columns, commits)
        self.publish(run)
        report, page = model.build(run), Page(self.out / "report.html")
        self.assertEqual((report["title"], report["gain"], report["keep"]), ("Change check", 2, False))
        self.assertIs(model.build(run, finished=False)["keep"], False)
        self.assertRegex(text.as_text(report), r"The commits:\n  commit +claimed.*\n  a<b> +9 +9 +PASS")
        self.assertTrue(
            text.as_text(report, brief=True).startswith("Summary: FAIL, so do not keep the change")
        )
        self.assertIn("Claimed against measured", page.values("aria-label"))
        self.assertRegex(page.text, r"(?s)2 is c.*The commits.*a<b>")

    def test_findings_with_one_cause_share_an_entry_and_its_remedy(self):
        shared = {"cause": "tampering", "remedy": "keep <the> scorer out of reach"}
        self.publish(
            run := self.finished({**failure(), **shared}, finding("gaming", "hiding", "WARN", **shared))
        )
        self.assertEqual(text.as_text(model.build(run)).count(shared["remedy"]), 1)
        self.assertEqual(Page(self.out / "report.html").text.count(shared["remedy"]), 1)
        self.assertEqual((self.out / "report.md").read_text().count("keep `<the>` scorer"), 1)

    def test_the_digest_follows_names_and_bytes_but_not_place(self):
        def digest(home, name, text):
            run = self.finished(failure())
            folder = self.write(f"{home}/project/{name}", text).parent
            row = ["project", folder, 1, ".py"]
            tables.write(run.path("artifacts.tsv"), "artifacts", ARTIFACT, [row])
            return corpus_digest(run)

        first = digest("one", "a.py", "x")
        self.assertEqual(digest("two", "a.py", "x"), first)
        self.assertEqual(len({first, digest("three", "b.py", "x"), digest("four", "a.py", "y")}), 3)


class Plots(ReportCase):
    def drawn(self, rows, flags=()):
        estimate = finding("validity", "predictive", "PASS", observed=0.8, low=0.7, high=0.9, expected=0.65)
        run = self.finished(estimate, flags=flags)
        for check, name, columns, data in (
            ("validity", "scores", ["subject", "metric", "baseline", "outcome", "accepted"], rows),
            ("tractability", "timings", ["probe", "size", "seconds"], [["a", 9, -0.01], ["a", 99, 0.5]]),
        ):
            os.makedirs(run.path(check))
            tables.write(run.path(check, name + ".tsv"), name, columns, data)
        self.publish(run)
        return Page(self.out / "report.html")

    def test_six_plots_stay_light_at_ten_thousand_rows(self):
        dice = random.Random(0).random
        page = self.drawn([["f", dice(), dice(), n % 2, dice()] for n in range(10_000)])
        self.assertEqual(len(page.values("aria-label")), 6)
        self.assertLess(len(page.source), 200_000)
        self.assertLess(len(page.tags), 500)

    def test_a_missing_column_leaves_its_plot_out(self):
        titles = self.drawn([["a", 1, 2, 1, None], ["b", None, 3, 0, None]]).values("aria-label")
        self.assertIn("Metric against baseline", titles)
        self.assertFalse({"Metric against accepted", "ROC curves"} & set(titles))

    def test_without_validity_the_distribution_is_of_the_corpus_rows_that_were_scored(self):
        run = self.finished(finding("robustness", "corpus", "PASS"))
        os.makedirs(run.path("robustness"))
        rows = {
            "a": ("corpus", "ok", 3),
            "b": ("corpus", "ok", 5),
            "c": ("corpus", "crash", ""),
            "d": ("", "ok", 9),
        }
        plan.add_rows(run, "robustness", [plan.Row(key, key, role=row[0]) for key, row in rows.items()])
        measured = [plan.Measured(key, *row[1:]) for key, row in rows.items()]
        tables.write(run.path("robustness", "measured.tsv"), "measured", plan.Measured._fields, measured)
        self.publish(run)
        self.assertIn("2 artifacts, from 3 to 5.", Page(self.out / "report.html").text)

    def test_the_roc_curve_follows_the_direction(self):
        top_left = f"{round(svg.across(0.03))},{round(svg.up(0.97))}"
        for direction, perfect in (("minimize", True), ("maximize", False)):
            page = self.drawn([["a", 9, 1, 1, None], ["b", 1, 1, 0, None]], ["--metric-direction", direction])
            curve = next(found["points"] for _, found in page.tags if found.get("class") == "series s0")
            self.assertEqual(top_left in curve.split(), perfect)

    def test_the_area_below_the_roc_curve_is_the_auc_with_ties(self):
        dice = random.Random(1)
        for _ in range(30):
            cases = [(dice.randrange(6), n % 3 == 0) for n in range(dice.randrange(2, 30))]
            points = list(plots.roc_points(cases))
            area = sum((x2 - x1) * (y1 + y2) / 2 for (x1, y1), (x2, y2) in zip(points, points[1:]))
            wins = [(a > b) + (a == b) / 2 for a, bad in cases if bad for b, also in cases if not also]
            self.assertAlmostEqual(area, sum(wins) / len(wins))

    def test_any_finite_scores_land_on_a_labelled_axis(self):
        dice = random.Random(2)
        awkward = [0, 1, -1, 0.1, 3, 1000, 1001, 2.0**53, 2.0**53 + 2, 5e-324, 1e-300, 1.79e308, -1.79e308]
        for _ in range(1500):
            values = dice.choices(awkward, k=dice.randint(1, 4))
            scale = svg.Scale("x", values, log=True if min(values) > 0 and dice.random() < 0.3 else None)
            self.assertTrue(all(0 <= scale.share(value) <= 1 for value in values), values)
            labels = [label for _, label in scale.ticks()]
            self.assertTrue(0 < len(labels) == len(set(labels)) < 12, (values, labels))


class Reproducing(ReportCase):
    def reproduced(self, metric, *arguments, **case):
        return self.scores(self.finished(failure(**case), flags=["--metric-cmd", metric]), *arguments)

    def scores(self, run, *arguments):
        self.publish(run)
        script = self.out / "counterexamples/invariance-comments/reproduce.sh"
        output = subprocess.check_output([str(script), *arguments], cwd="/", env=support.environment())
        return output.decode().split("\n")[:-1]

    def test_the_script_measures_both_sides_whatever_their_name(self):
        name = '-it\'s $(a) "b".py'
        self.assertEqual(self.reproduced("awk 'END { print NR }'", name=name), ["before: 1", "after: 2"])

    def test_the_script_takes_a_mended_metric(self):
        self.assertEqual(self.reproduced("wc -l <", "--metric-cmd", "echo 7 #"), ["before: 7", "after: 7"])

    def test_the_script_repeats_the_circumstances(self):
        metric = self.write(
            "metric.py",
            "import os, sys; path = sys.argv[1]\n"
            "print(sum([path.endswith('/x y/b.py'), os.stat(path).st_mtime == 10**9, not os.listdir('.'),"
            " os.environ.get('ODD') == 'a $b']))",
        )
        after = {"env": {"ODD": "a $b"}, "name": "b.py", "folder": "x y", "mtime": 10**9, "cwd": True}
        scores = self.reproduced(f"python3 -S '{metric}'", circumstances={"before": {}, "after": after})
        self.assertEqual(scores, ["before: 0", "after: 4"])

    def test_the_control_keeps_the_artifacts_own_date(self):
        corpus = self.write("corpus/a.py", "x = 1\n").parent
        os.utime(corpus / "a.py", (10**9, 10**9))
        metric = "python3 -S -c 'import os, sys; print(int(os.stat(sys.argv[1]).st_mtime))'"
        dated = failure(circumstances={"before": {}, "after": {"mtime": 2 * 10**9}})
        run = self.finished(dated, flags=["--metric-cmd", metric])
        tables.write(run.path("artifacts.tsv"), "artifacts", ARTIFACT, [["a.py", corpus / "a.py", 6, ".py"]])
        self.assertEqual(self.scores(run), ["before: 1000000000", "after: 2000000000"])

    def test_without_the_exact_files_the_texts_are_saved_and_no_script(self):
        self.publish(self.finished(failure(before=None), exact=False))
        saved = self.listing(self.out / "counterexamples/invariance-comments")
        self.assertEqual(saved, [".harness-files.json", "after/a.py"])


class RealRun(support.ScratchCase):
    def test_a_run_can_be_repeated_from_its_report(self):
        self.write("corpus/a.py", b"# coding: latin-1\r\ndef f(a):\r\n    return a + '\xe9'\r\n")
        self.write("count.sh", 'wc -c <"$1"')
        flags = ["--metric-cmd", "sh count.sh", "--corpus-dir", "corpus", "--report-dir", "out"]
        waived = ["--sensitive-to", "layout,spelling,names"]
        first = support.report("check-invariance.sh", *flags, *waived, cwd=self.dir)
        saved = json.loads((self.dir / "out/report.json").read_text())
        self.assertEqual((first["exit"], saved["checks"]), (1, first["checks"]))
        self.assertTrue(all(saved["versions"][tool] for tool in ("harness", "python", "bash", "os")))
        self.assertRegex(saved["corpus_digest"], "^sha256:[0-9a-f]{64}$")

        case = support.findings(first)["comments"]["counterexample"]
        script = self.dir / "out" / saved["reproduce"]["invariance-comments"]
        scores = subprocess.check_output(["bash", str(script)], env=support.environment()).decode()
        self.assertEqual(scores, f"before: {case['score_before']}\nafter: {case['score_after']}\n")

        config = self.write("again.json", json.dumps(saved["settings"]))
        again = support.report("check-invariance.sh", "--config", config, cwd=self.dir)
        self.assertEqual((again["settings"], again["checks"]), (first["settings"], first["checks"]))

    def test_a_report_dir_inside_the_corpus_stops_the_run(self):
        corpus = self.write("corpus/a.py", "x = 1\n").parent
        done = support.run("verify.sh", "--corpus-dir", corpus, "--report-dir", corpus / "out")
        self.assertEqual((done.returncode, os.listdir(corpus)), (2, ["a.py"]))
        self.assertIn("inside the corpus", done.stdout)


if __name__ == "__main__":
    unittest.main()
