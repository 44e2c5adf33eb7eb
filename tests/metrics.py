"""Quick shell metrics and tiny corpora, for the tests that run whole checks."""

import shlex

import support

BRANCHY = "def sign(x):\n    # which side of zero\n    if x < 0:\n        return -1\n    return 1\n"
# Sound enough for determinism and robustness, and a hundredth of the cost of starting Python.
BYTES = "wc -c <"


def sh(body):
    """A metric from a line of shell, in which $1 is the path."""
    return f"sh -c {shlex.quote(body)} metric"


def all_but(check, *probes):
    """A value of sensitive_to that leaves only these probes of a check."""
    from helpers.base.probes import PROBES

    return ",".join(name for name, probe in PROBES.items() if probe.check == check and name not in probes)


class CorpusCase(support.ScratchCase):
    def setUp(self):
        super().setUp()
        self.corpus = self.dir / "corpus"
        for number in range(3):
            self.write(f"corpus/m{number}.py", BRANCHY + "limit = 10\n" * number)

    def check(self, name, metric, *args, **env):
        script = f"check-{name}.sh" if name else "verify.sh"
        env = {"CORPUS_DIR": self.corpus, **env}
        return support.report(script, *args, cwd=self.dir, METRIC_CMD=metric, **env)

    def probes(self, name, metric, *only, **env):
        """The findings of a check, of which only the named probes run."""
        if only:
            env["SENSITIVE_TO"] = all_but(name, *only)
        return support.findings(self.check(name, metric, **env))

    def assert_error(self, report, *words):
        self.assertEqual((report["exit"], report["verdict"], report["pass"]), (2, "ERROR", False), report)
        for word in words:
            self.assertIn(word, report["error"])

    def assert_verdict(self, finding, verdict, *words):
        self.assertEqual(finding["verdict"], verdict, finding)
        for word in words:
            self.assertIn(word, finding["message"])
