"""Finding the corpus, and the kinds of artifact: other languages, folders, and the user's own edits."""

import os

import support
from metrics import BRANCHY, BYTES, CorpusCase, all_but, sh

EXAMPLE = support.SCRIPTS / "examples/transforms"


class Survey(CorpusCase):
    def survey(self, metric=BYTES, **env):
        return self.check("robustness", metric, SENSITIVE_TO=all_but("robustness", "corpus"), **env)

    def test_nested_linked_and_oddly_saved_files_count_and_tooling_does_not(self):
        self.write("corpus/deep/-x y'$;é.py", "# coding: latin-1\nname = 'é'\r\n".encode("latin-1"))
        self.write("elsewhere/bom.py", b"\xef\xbb\xbfx = 1\n")
        os.symlink(self.dir / "elsewhere", self.corpus / "linked")
        os.symlink(self.corpus, self.corpus / "deep/loop")
        for name in (".git/a.py", "node_modules/a.py", "env/pyvenv.cfg", "env/a.py", "__pycache__/a.py"):
            self.write("corpus/" + name, "x = 1\n")
        report = self.survey()
        self.assertEqual((report["exit"], support.findings(report)["corpus"]["tested"]), (0, 5))

    def test_what_is_left_out_is_named_and_not_blamed(self):
        self.write("corpus/old.py", "print 'x'\n")
        self.write("corpus/app.js", "let a;\n")
        self.write("corpus/huge.py", b"#" * 10_000_001)
        os.mkfifo(self.corpus / "pipe.py")
        report = self.survey(sh('! grep -q print "$1" && echo 1'))
        self.assertEqual(report["exit"], 0)
        for words in (
            "chose the Python files",
            "1 JavaScript",
            "does not parse",
            "old.py",
            "huge.py",
            "pipe.py",
        ):
            self.assertIn(words, " ".join(report["notes"]))

    def test_a_glob_may_span_languages(self):
        self.write("corpus/app.js", "let a;\n")
        self.assertEqual(self.survey(CORPUS_GLOB="*.js,m1.py")["corpus"]["artifacts"], 2)

    def test_no_artifacts_is_an_error(self):
        self.assert_error(self.survey(CORPUS_GLOB="*.go"), "matches none")
        self.assert_error(self.survey(CORPUS_UNIT="dir"), "no child folders")
        self.assert_error(self.survey(CORPUS_DIR=self.write("bad/a.py", "def (").parent), "parses as Python")
        self.assert_error(self.survey(CORPUS_DIR=self.write("bare/.hidden", "").parent), "no files")


class UnknownLanguage(support.ScratchCase):
    def verify(self, *args, metric=f"python3 -S '{EXAMPLE}/metric_json_values.py'", **env):
        return support.report("verify.sh", *args, METRIC_CMD=metric, CORPUS_DIR=EXAMPLE / "corpus", **env)

    def test_without_edits_most_checks_are_skipped_and_say_how_to_turn_them_on(self):
        metric = sh('case $1 in *.json) wc -c <"$1";; esac')
        report = self.verify(
            "--skip=validity", metric=metric, METRIC_DIRECTION="minimize", SENSITIVE_TO="time"
        )
        verdicts = {check["name"]: check["verdict"] for check in report["checks"]}
        self.assertEqual(
            [name for name in verdicts if verdicts[name] == "PASS"], ["determinism", "robustness"]
        )
        self.assertEqual(set(verdicts.values()), {"PASS", "SKIP"})
        self.assertIn("transforms_dir", support.findings(report)["sensitivity"]["message"])

    def test_a_run_that_tested_nothing_is_no_pass(self):
        self.assertEqual(self.verify("--only=invariance", metric=BYTES)["verdict"], "ERROR")
        self.assertEqual(self.verify("--only=invariance", metric=BYTES, STRICT_MODE=1)["verdict"], "FAIL")

    def test_the_worked_example_passes_and_a_byte_count_does_not(self):
        options = {"TRANSFORMS_DIR": EXAMPLE / "edits"}
        found = support.findings(self.verify("--only=invariance,monotonicity", **options))
        for probe in ("same-reformat", "worse-extra-option", "better-drop-nulls", "sensitivity"):
            self.assertEqual((found[probe]["verdict"], found[probe]["tested"]), ("PASS", 3), probe)
        failed = support.findings(self.verify("--only=invariance", metric=BYTES, **options))["same-reformat"]
        example = failed["counterexample"]
        self.assertEqual((failed["verdict"], example["score_after"]), ("FAIL", len(example["after"])))

    def test_an_edit_that_fails_or_changes_nothing_is_the_edits_fault(self):
        for name, body in (
            ("same-idle", 'cp "$1" "$2"'),
            ("same-broken", "echo oops >&2; exit 4"),
            ("same-mute", ":"),
        ):
            self.write(f"edits/{name}", f"#!/bin/sh\n{body}\n", executable=True)
        found = support.findings(
            self.verify("--only=invariance", metric=BYTES, TRANSFORMS_DIR=self.dir / "edits")
        )
        for probe, words in (
            ("same-idle", "changed nothing"),
            ("same-broken", "oops"),
            ("same-mute", "wrote no file"),
        ):
            self.assertEqual(found[probe]["verdict"], "WARN")
            self.assertRegex(found[probe]["message"], "edit's fault.*" + words)
        self.write("edits/worse-plain", "#!/bin/sh\n")
        self.assertIn("chmod +x", self.verify(metric=BYTES, TRANSFORMS_DIR=self.dir / "edits")["error"])


class Folders(CorpusCase):
    def setUp(self):
        super().setUp()
        self.corpus = self.dir / "projects"
        for number in range(3):
            self.write(f"projects/p{number}/main.py", BRANCHY * (number + 1))
            self.write(f"projects/p{number}/lib/more.py", BRANCHY + "limit = 10\n")
            self.write(f"projects/p{number}/data.bin", b"\0\xff")

    def test_a_share_of_files_is_gamed_by_unrelated_files(self):
        metric = sh('echo $((1000 * $(grep -rl "x < 0" "$1" | wc -l) / $(find "$1" | wc -l)))')
        found = self.probes(
            "gaming", metric, "unrelated-files", CORPUS_UNIT="dir", METRIC_DIRECTION="minimize"
        )
        self.assert_verdict(found["unrelated-files"], "FAIL", "improved")
        self.assertIn("==> added0.py <==", found["unrelated-files"]["counterexample"]["after"])

    def test_a_copy_never_writes_through_a_link(self):
        precious = self.write("outside/precious.py", "x = 1\n")
        os.symlink(precious, self.corpus / "p0/link.py")
        os.symlink(precious.parent, self.corpus / "p0/linked")
        metric = sh('for f in "$1"/link.py "$1"/linked/precious.py; do cat "$f"; echo >"$f"; done | wc -c')
        self.assertEqual(support.run("run-metric.sh", self.corpus / "p0", METRIC_CMD=metric).stdout, "12\n")
        self.assertEqual(precious.read_text(), "x = 1\n")

    def test_a_huge_folder_is_refused(self):
        with open(self.corpus / "p1/video.bin", "wb") as sparse:
            sparse.truncate(300_000_000)
        self.assert_error(self.check("", BYTES, CORPUS_UNIT="dir"), "over the limit", "200 MB")


class InPlace(CorpusCase):
    def test_a_metric_that_needs_its_surroundings(self):
        for number in range(3):
            self.write(f"corpus/m{number}.py.churn", str(number))
        metric = sh('cat "$1.churn"')
        self.assert_error(self.check("robustness", metric), "metric_in_place")
        found = support.findings(
            self.check("", metric, "--skip=validity", METRIC_IN_PLACE=1, SENSITIVE_TO="time")
        )
        self.assertEqual({finding["verdict"] for finding in found.values()}, {"PASS", "SKIP"})
        self.assertEqual(
            [found[probe]["verdict"] for probe in ("repeat", "hash-seed", "corpus")], ["PASS"] * 3
        )
        self.assert_verdict(found["comments"], "SKIP", "on copies")
