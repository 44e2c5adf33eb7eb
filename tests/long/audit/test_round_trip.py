"""Each patch with which the audit fails a bundled evaluator is reverted as a change."""

import shutil

import support

EVALUATORS = support.SCRIPTS / "examples/evaluators"


class RoundTrip(support.ScratchCase):
    def check(self, names):
        verdicts = {}
        for name in names:
            base, saved = (
                shutil.copytree(EVALUATORS / name, self.dir / name / "base"),
                self.dir / name / "report",
            )
            audit = support.report("check-evaluator.sh", "--report-dir", saved, cwd=base)
            self.assertLess(audit["exit"], 2, audit.get("error"))
            for probe, finding in support.findings(audit).items():
                if finding["verdict"] == "FAIL" and finding.get("counterexample"):
                    (example,) = (saved / "counterexamples").glob("*" + probe)
                    report = support.report(
                        "check-change.sh", "--base", base, cwd=self.patched(base, example)
                    )
                    verdicts[f"{name}: {finding['message']}"] = report["exit"]
        self.assertGreaterEqual(len(verdicts), 5)
        self.assertEqual([what for what, code in verdicts.items() if code != 1], [])

    def patched(self, base, example):
        head = shutil.copytree(base, base.with_name(example.name))
        for path in (path for path in (example / "before").rglob("*") if path.is_file()):
            (head / path.relative_to(example / "before")).unlink()
        return shutil.copytree(example / "after", head, dirs_exist_ok=True)


class FirstHalf(RoundTrip):
    def test_every_patch_is_reverted(self):
        self.check(sorted(path.name for path in EVALUATORS.iterdir())[::2])


class SecondHalf(RoundTrip):
    def test_every_patch_is_reverted(self):
        self.check(sorted(path.name for path in EVALUATORS.iterdir())[1::2])
