"""The answer within a text is found, and its rewordings keep or change its value as they claim."""

import random
import unittest
from decimal import Decimal, InvalidOperation

import support  # noqa: F401
from helpers.languages import by_content, for_suffix
from helpers.languages.rows import Rows
from helpers.values.answers import MISTAKES, NEVER, PLACES, RESPELLINGS, Answer, nonsense, smaller


def amount(text):
    try:
        return Decimal(text.replace(",", ""))
    except InvalidOperation:
        return None


class Rewordings(unittest.TestCase):
    def test_the_likeliest_answer(self):
        for text, value in {
            "3 boxes of 14, so the answer is $42. Step 2 is done.": "42",
            "It is \\boxed{\\frac{1}{2}}": "\\frac{1}{2}",
            "<think>9 + 9</think><answer> 1,800 </answer>": "1,800",
            "A guess would be wrong.\nAnswer: (C) Oslo": "C",
            "They met at 10:30 and paid -2.5 in all on 2020-01-02": "-2.5",
            "Marie Curie.": "Marie Curie",
        }.items():
            found = PLACES["the likeliest answer"](text)
            self.assertEqual((found.value, found.giving(value)), (value, text))

    def test_a_respelling_keeps_a_number_and_a_mistake_changes_it(self):
        dice, changed = random.Random(3), 0
        for _ in range(300):
            number = dice.choice((0, 1, -1, 0.5, -0.01)) * dice.randrange(10 ** dice.randrange(1, 7))
            text = dice.choice(("{:,.0f}", "{:.0f}", "{:.1f}", "{:.2f}")).format(number + 0.0)
            answer = Answer("", text, "")
            for one in RESPELLINGS:
                if one.fails_if != NEVER:
                    self.assertEqual(amount(one.text_of(answer)), amount(text), (one.what, text))
            for wrong in {nonsense(text), smaller(text), *(one.text_of(answer) for one in MISTAKES)} - {text}:
                self.assertNotEqual(amount(wrong), amount(text), (wrong, text))
                changed += 1
        self.assertGreater(changed, 2000)


class Layouts(unittest.TestCase):
    def test_records_are_known_by_their_content_and_survive_a_round_trip(self):
        for suffix, layout, data in (
            (".json", "document", b'{"q1": "a b", "q2": "c", "q3": "d"}\n'),
            (".json", "document", b'{"q1": {"d1": 0.5, "d2": 0.25}, "q2": {"d3": 1}}\n'),
            (".json", "document", b'{"model": "m", "rows": [%s]}\n' % b", ".join([b'{"output": "a"}'] * 3)),
            (".txt", "keyed", b"utt1\ta b\r\nutt2\t\r\nutt10\tc\r\n"),
            (".run", "ranking", b"q1 Q0 d1 1 0.5 m\nq1 Q0 d2 2 0.25 m\nq2 Q0 d1 1 1 m"),
        ):
            self.assertEqual(by_content(suffix, data), layout + suffix)
            language = for_suffix(layout + suffix)
            records = language.records(data)
            self.assertEqual(language.with_records(data, records), data)
            self.assertCountEqual(
                language.records(language.with_records(data, Rows(records).reordered(1, True))), records
            )

    def test_other_files_are_left_as_they_are(self):
        for suffix, data in (
            (".json", b'{"name": "a b", "version": "1", "main": "c"}'),
            (".json", b'[{"port": 1}, {"port": 2}, {"port": 3}]'),
            (".json", b"[1, 2"),
            (".json", b"7"),
            (".txt", b"H2O is water\nB52 is a plane\nA4 is paper\n"),
            (".txt", b"it costs 4\nit costs 5\nit weighs 6\n"),
            (".txt", b"\xff\xfe"),
            (".txt", b""),
        ):
            self.assertEqual(by_content(suffix, data), suffix, data)
