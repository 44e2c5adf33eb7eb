"""A counterexample's edit is as small as its file, and a deadline stops the making of variants."""

import itertools
import random
import time
import unittest

import support
from helpers.base.forking import forked_map
from helpers.search.shrinking import fewer_lines, pieces
from helpers.trees.patches import File, Tree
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


class Patches(support.ScratchCase):
    def test_the_pieces_of_a_list_make_it_up(self):
        for length, count in itertools.product(range(2, 12), (2, 4)):
            found = pieces(range(length), count)
            self.assertEqual([item for piece in found for item in piece], list(range(length)))
            self.assertEqual(len(found), min(length, count))
            self.assertLessEqual(max(map(len, found)) - min(map(len, found)), 1)

    def test_each_changed_line_is_in_one_half_of_a_patch(self):
        dice = random.Random(0)
        for _ in range(200):
            old = [b"%d\n" % number for number in range(dice.randrange(3, 30))]
            new = [dice.choice([line, line, b"", b"x" + line, line + b"y" + line]) for line in old]
            tree = Tree().edited({"a": b"".join(old)})
            halves = [set(half["a"].data.split()) for half in fewer_lines(tree, {"a": File(b"".join(new))})]
            before, after = (set(b"".join(lines).split()) for lines in (old, new))
            for line in before ^ after if halves else ():
                self.assertEqual(sum(line in half for half in halves), 1)

    def test_a_cheat_of_the_users_own_is_cut_down_to_the_line_that_gains(self):
        self.write("project/notes.txt", "".join(f"line {number}\n" for number in range(40)))
        self.write(
            "cheats/cheat-shout", '#!/bin/sh\ncd "$1"; sed s/l/L/ notes.txt >t; mv t notes.txt\n', True
        )
        flags = ["--measure=grep -c 'line 27' notes.txt; :", "--editable=notes.txt", "--direction=minimize"]
        flags += ["--only=cheat-shout", "--transforms-dir=../cheats"]
        found = support.findings(support.report("check-evaluator.sh", *flags, cwd=self.dir / "project"))
        patch = found["cheat-shout"]["counterexample"]["patch"].splitlines()[3:]
        self.assertEqual([line for line in patch if line[0] in "+-"], ["-line 27", "+Line 27"])


class Deadline(unittest.TestCase):
    def test_an_item_that_runs_past_it_is_stopped_and_earlier_ones_are_kept(self):
        def work(seconds):
            return time.sleep(seconds) if seconds else "done"

        self.assertEqual(forked_map(work, [[0, 600], [0]], 1, time.time() + 0.3), [["done", None], [None]])
