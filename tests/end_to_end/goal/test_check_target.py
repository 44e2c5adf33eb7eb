"""check_target.py, and its reader of the loops' logs."""

import support
from helpers.base.errors import HarnessError
from helpers.inputs.goal.logs import read_log
from helpers.inputs.goal.reader import parse_goal

BY_COMMIT = (
    "commit\tval_bpb\tmemory_gb\tstatus\tdescription\n"
    'a1\t0.997900\t44.0\tkeep\t"unclosed quote\n'
    "b2\t0.993200\t44.2\tkeep\twider, deeper; slower\n"
    "c3\t0.5\t44.0\tdiscard\tkeep\n"
    "d4\t0.000000\t0.0\tcrash\tout of memory\n"
)
BY_ITERATION = (
    "# metric_direction: lower_is_better\n"
    "iteration\ttimestamp\tcommit\tmetric\tdelta\tguard\tguard-metric\tstatus\tdescription\n"
    "0\t2026-01-01\ta1\t0.9979\t0.0\tpass\t-\tbaseline\tstart\n"
    "1\t2026-01-01\tb2\t0.9932\t-0.0047\tpass\t7\tkeep (reworked)\tsecond go\n"
    "2\t2026-01-01\t-\t-\t-\t-\t-\tno-op\t\n"
    "3\t2026-01-01\t-\t0\t0\t-\t-\tmetric-error\t\n"
    "4\t2026-01-01\tc3\t0.1\t0\tfail\t-\tkeep\t\n"
)
BY_VALUE = (
    "iteration\tmetric_value\tdelta\tdelta_pct\tstatus\n"
    "0\t0.9979\t-\t-\tbaseline\n1\t0.9932\t-0.0047\t-0.5%\timproved\n2\t0.2\t0\t0\treverted\n"
)


class Logs(support.ScratchCase):
    def kept(self, log, metric="loss", column=None):
        goal = parse_goal(f"- Metric: {metric}\n- Target: < 1", "research.md")
        return [row.score for row in read_log(str(self.write("log.tsv", log)), goal, column) if row.kept]

    def test_each_loops_log_however_it_was_saved(self):
        for log in (BY_COMMIT, BY_ITERATION, BY_VALUE):
            for saved in (
                log,
                ("\ufeffMy run\n\n" + log + "\t\t\n").replace("\n", "\r\n"),
                log.encode("utf-16"),
                log.replace("\t", ","),
                log.replace("\t", ";").replace(".", ","),
                log.upper(),
                log.replace("\t", "   "),
            ):
                with self.subTest(saved):
                    self.assertEqual(self.kept(saved), [0.9979, 0.9932])

    def test_the_goal_or_a_flag_picks_the_column(self):
        self.assertEqual(self.kept(BY_COMMIT, metric="`memory_gb` at its peak"), [44.0, 44.2])
        self.assertEqual(self.kept("a\tb\tstatus\n1\t2\tkeep\n", column="B"), [2])

    def test_refusals_name_the_cause(self):
        for log, cause in {
            "a\tb\tstatus\n1\t2\tkeep\n": "--column",
            "metric\tmetric\tstatus\n1\t2\tkeep\n": "two columns",
            "metric\tnote\n0\tcrash\n": "status column",
            "metric\tstatus\nnan\tkeep\n": "line 2.*finite",
            "metric\tstatus\n1,500\tkeep\n": "ambiguous",
            "metric,status\n0,5,keep\n": "does not line up",
            "metric\tstatus\n0.5 keep\n": "does not line up",
            BY_ITERATION.replace("lower", "higher"): "line 1 says higher_is_better",
        }.items():
            with self.subTest(log), self.assertRaisesRegex(HarnessError, cause):
                self.kept(log)


class CheckTarget(support.ScratchCase):
    def code(self, *args, target="< 0.995", stdin=""):
        self.write("research.md", f"- Target: {target}\n")
        return support.run("check_target.py", *args, cwd=self.dir, stdin=stdin).returncode

    def test_a_given_score(self):
        self.assertEqual([self.code("--score", score) for score in ("-1e-3", "0.995", "nan")], [0, 1, 2])

    def test_a_line_on_stdin(self):
        lines = (
            '{"pass": true, "score": 0.5}',
            '{"pass": true, "score": 2}',
            '{"pass": false, "score": 0.5}',
            "",
        )
        self.assertEqual([self.code("research.md", "-", stdin=line) for line in lines], [0, 1, 1, 2])

    def test_the_best_kept_row(self):
        self.write("autoresearch-results.tsv", BY_COMMIT)
        self.assertEqual([self.code(target=target) for target in ("< 0.995", "< 0.9", "> 0.995")], [0, 1, 0])

    def test_nothing_kept_is_not_met_but_a_wrong_path_is_an_error(self):
        self.assertEqual(self.code(), 1)
        self.assertEqual(self.code("research.md", self.write("log.tsv", "metric\tstatus\n0\tcrash\n")), 1)
        self.assertEqual(self.code("research.md", "missing.tsv"), 2)

    def test_an_unknown_status_is_refused_only_where_it_decides(self):
        log = self.write("log.tsv", "metric\tstatus\n2\tkeep\n0.5\tpromising\n")
        self.assertEqual([self.code("research.md", log, target=target) for target in ("< 1", "< 3")], [2, 0])
