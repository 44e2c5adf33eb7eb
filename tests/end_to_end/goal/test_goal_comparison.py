"""Behaviour, Compare, Samples, {seed} and a Min delta in percent."""

import json
import unittest

import support
from helpers.base.errors import HarnessError
from helpers.inputs.goal.reader import fields_of, parse_goal, read_goal
from helpers.runner import scoring


def goal(text, **given):
    return parse_goal("- Direction: minimize\n" + text, "research.md", given)


class Fields(unittest.TestCase):
    def test_they_are_read_as_bullets_and_as_headings(self):
        for text in (
            "- **Behavior:** May change (lossy)\n- Compare: ./show {input}\n- Samples: a/*.txt, b c.txt",
            "## Behaviour\n`may change`\n## Compare\n```sh\n./show {input}\n```\n"
            "## Samples\n- `a/*.txt`: small\n- `b c.txt`",
        ):
            read = goal(text)
            self.assertEqual(read[-3:], ("may change", "./show {input}", ("a/*.txt", "b c.txt")))
            self.assertEqual(fields_of(read)["Samples"], "a/*.txt, b c.txt")

    def test_settings_stand_over_them(self):
        read = goal("- Behaviour: may change\n- Samples: a.txt", behaviour="same", compare="cat {input}")
        self.assertEqual((read.behaviour, read.samples), ("same", ("a.txt",)))

    def test_the_same_words_in_prose_stay_prose(self):
        prose = "Samples: 500\nCompare: against the old parser\nBehaviour: it must not crash\nCompare: `a.py`"
        read = goal(f"## Goal\nFaster.\n{prose}\n## Behaviour\nIt is fast.\n- Guard: `make test`")
        self.assertEqual((read.goal, read.guard), (f"Faster.\n{prose}", "make test"))
        self.assertEqual((read.behaviour, read.compare, read.samples), ("", "", ()))

    def test_what_cannot_be_used_is_refused_with_the_cause(self):
        for text, cause in {
            "- Compare: `python3 show.py`": "neither {seed} nor {input}",
            "- Compare: python3 show.py": "neither {seed} nor {input}",
            "- Compare: cat {input}\n- Samples: 500": "no Samples",
            "- Behaviour: smae": "same or may change",
        }.items():
            with self.subTest(text), self.assertRaisesRegex(HarnessError, cause):
                goal(text)

    def test_a_percentage_is_of_the_base_and_points_are_the_score_s_own(self):
        for text, margin in (("7%", 21), ("7 percentage points", 7), ("7", 7)):
            self.assertEqual(goal(f"- Min delta: {text}").margin(-300), margin)


class Commands(support.ScratchCase):
    def test_the_score_of_record_has_seed_0_and_must_gain_its_share(self):
        self.write("research.md", "- Target: < 5\n- Measure: seed=9; echo ${seed}{seed}\n- Min delta: 10%")
        for against, keep in ((100, False), (101, True)):
            line = json.loads(support.run("evaluate.py", "--against", against, cwd=self.dir).stdout)
            self.assertEqual((line["score"], line["keep"]), (90, keep))
        read = read_goal(str(self.dir))
        self.assertEqual(scoring.run_command(read, read.measure, 5, seed=12).stdout, "912\n")

    def test_the_generator_writes_them(self):
        flags = ["--behaviour", "same", "--compare", "cat {input}", "--samples", "a,*.c", "--min-delta", "2%"]
        support.run("gen_research_md.py", *flags, "--notes", "Behaviour: may change", cwd=self.dir)
        read = read_goal(str(self.dir))
        self.assertEqual((read.behaviour, read.compare, read.samples), ("same", "cat {input}", ("a", "*.c")))
        self.assertEqual(read.margin(50), 1)
