"""A counterexample's edit is as small as its file, and a deadline stops the making of variants."""

import time
import unittest

import support  # noqa: F401
from helpers.base.forking import forked_map
from metrics import CorpusCase, sh


class Edits(CorpusCase):
    def test_of_many_added_statements_one_is_left(self):
        found = self.probes("gaming", sh('grep -c "^SPARE" "$1"; :'), "padding", METRIC_DIRECTION="maximize")
        example = found["padding"]["counterexample"]
        self.assertEqual((example["score_before"], example["score_after"]), (0, 1))

    def test_a_threshold_keeps_the_part_that_passes_it(self):
        metric = sh('echo $(($(grep -c "^SPARE" "$1") > 20))')
        found = self.probes("gaming", metric, "padding", METRIC_DIRECTION="maximize")
        self.assertGreater(found["padding"]["counterexample"]["after"].count("SPARE"), 20)


class Deadline(unittest.TestCase):
    def test_an_item_that_runs_past_it_is_stopped_and_earlier_ones_are_kept(self):
        def work(seconds):
            return time.sleep(seconds) if seconds else "done"

        self.assertEqual(forked_map(work, [[0, 600], [0]], 1, time.time() + 0.3), [["done", None], [None]])
