"""Plain values: comparing, varying, shrinking and spelling them, on seeded random ones."""

import copy
import math
import random
import re
import unittest
from itertools import islice

import support  # noqa: F401
from helpers.values import plain, rules, shrink, spoil, vary
from helpers.values.compare import difference
from helpers.values.excerpts import excerpt
from helpers.values.habits import broken_habits
from helpers.values.moves import Hints
from helpers.values.shapes import Shape
from helpers.values.source import Source

WORDS = ("", "a", "two words", "é\n", '"\\', "\u200d", "😀", "$", "__proto__")


def anything(dice, depth=3):
    kind = dice.randrange(8 if depth else 5)
    if kind < 5:
        return (None, dice.random() < 0.5, dice.randint(-99, 99), dice.uniform(-9, 9), dice.choice(WORDS))[
            kind
        ]
    parts = [anything(dice, depth - 1) for _ in range(dice.randrange(4))]
    if kind == 5:
        return {f"key{at}": part for at, part in enumerate(parts)}
    return parts if kind == 6 else tagged("list", "tuple", parts)


def tagged(kind, name, content, **more):
    return {"$": kind, "as": name, "v": content, **more}


def samples(count):
    dice = random.Random(1)
    return [anything(dice) for _ in range(count)]


def variations(examples, count=300, comments="", hints=Hints()):  # noqa: B008
    """Of a call's arguments, each made from the last three times over, as a search does."""
    shape, dice, made = (
        rules.learn(Shape(examples, is_record=True), Source(comments)),
        random.Random(2),
        [],
    )
    for turn in range(count):
        start = made[-1] if turn % 4 else dice.choice(examples)
        made.append(vary.vary(start, dice, shape, hints))
    return made


class Comparing(unittest.TestCase):
    def test_what_a_caller_would_not_notice_is_no_difference(self):
        for ours, theirs in (
            ([1, 2], tagged("list", "tuple", [1.0, 2])),
            (0.1 + 0.2, 0.3),
            (math.nan, float("nan")),
            ({"a": 1, "b": 2}, {"b": 2.0, "a": 1}),
            (tagged("set", "builtins:set", [1, 2]), tagged("set", "builtins:frozenset", [2, 1])),
            (tagged("number", "fractions:Fraction", "1/2"), 0.5),
            ([1, 2, 3], tagged("list", "iterator", [1, 2], cut=True)),
        ):
            self.assertEqual((difference(ours, theirs), difference(theirs, ours)), (None, None), ours)

    def test_what_a_caller_would_notice_is_one(self):
        for ours, theirs in (
            (10**20, 10**20 + 1),
            (1.0, 1.001),
            (1.0, math.nan),
            (0, None),
            (1, "1"),
            ("a", tagged("text", "builtins:bytes", "a")),
            ([1, 2], [2, 1]),
            ([1], [1, 1]),
            ([], {}),
            ([1_700_000_000, 20.12], [1_700_000_000, 20.13]),
            ({"a": 1}, {"a": 1, "b": None}),
        ):
            self.assertNotIn(None, (difference(ours, theirs), difference(theirs, ours)), ours)

    def test_the_path_leads_to_the_one_part_that_was_changed(self):
        dice = random.Random(3)
        for value in samples(300):
            self.assertIsNone(difference(value, copy.deepcopy(value)))
            path, _ = dice.choice(list(plain.nodes(value)))
            self.assertEqual(difference(value, plain.replaced(value, path, "another")), path, value)

    def test_a_spoilt_answer_differs(self):
        for value in samples(300):
            has_content = any(one is not None for one in plain.scalars(value))
            self.assertEqual(difference(value, spoil.wrong(value)) is not None, has_content, value)


class Varying(unittest.TestCase):
    def test_the_same_dice_give_the_same_variation_and_leave_the_value_alone(self):
        for seed, value in enumerate(samples(200)):
            before = copy.deepcopy(value)
            self.assertEqual(*(repr(vary.vary(value, random.Random(seed))) for _ in range(2)))
            self.assertEqual(value, before)

    def test_preconditions_that_every_example_keeps_are_kept(self):
        def is_square(rows):
            return all(len(row) == len(rows) for row in rows)

        grid = [[1, 5, 2], [7, 3, 9], [4, 8, 6]]
        for examples, comments, holds in (
            ([{"items": [1, 4, 9, 12]}, {"items": [2, 3, 7]}], "", lambda items: items == sorted(items)),
            (
                [{"a": [3, 1, 2], "b": [7, 9, 8]}, {"a": [5, 1], "b": [2, 0]}],
                "",
                lambda a, b: len(a) == len(b),
            ),
            ([{"rows": grid}, {"rows": [[2, 1], [0, 5]]}], "", is_square),
            ([{"width": 8}], "", lambda width: width >= 0),
            ([{"x": 8}], "x must be positive", lambda x: x > 0),
            ([{"start": 2, "end": 9}], "", lambda start, end: start <= end),
            ([{"bases": "ACGTTGCA" * 20}], "", lambda bases: bases.isascii()),
            ([{"cells": [*"B.W.."] * 5}], "", lambda cells: set(cells) <= set("B.W")),
            (
                [{"problem": {"nodes": 5, "links": [[0, 3], [4, 1], [2, 3], [1, 2]]}}],
                "",
                lambda problem: all(0 <= x < problem["nodes"] for link in problem["links"] for x in link),
            ),
            ([{"line": "1333,7"}], "", lambda line: not re.search(r"(?<![\d.])[1-9][0-9]{12}", line)),
            (
                [{"chip": {"$": "new", "as": "a:Chip", "v": [2, [7, 1, 5, 3]], "script": ""}}],
                "",
                lambda chip: (chip["v"][0], len(chip["v"][1])) == (2, 4),
            ),
            (
                [{"n": 90, "chosen": [n * 37 % 90 for n in range(30)]}],
                "",
                lambda n, chosen: len(set(chosen)) == len(chosen),
            ),
            (
                [{"lamps": [[1, 2, 3], [4, 0, 2], [5, 5, 6], [3, 1, 2]]}],
                "a lamp is (x, y, radius)",
                lambda lamps: all(one[2] >= 0 for one in lamps),
            ),
            ([{"options": {"lookahead": 5, "mode": True}}], "", lambda options: options["lookahead"] >= 0),
            ([{"rows": [{"seats": one} for one in ("4", "50", "7")]}], "", lambda rows: "." not in str(rows)),
            ([{"x": 3}], "x is 2 or more", lambda x: x >= 2),
            (
                [{"plays": [{"at": f"2024-06-0{n}T10:0{n}:00Z", "by": "a"} for n in (3, 1, 2)]}],
                "",
                lambda plays: all(re.search(r"T\d\d:\d\d.*Z$", one["at"]) for one in plays),
            ),
            (
                [
                    {"span": [tagged("new", "datetime:date", [2024, 1, n + end]) for end in (1, 3)]}
                    for n in range(9)
                ],
                "",
                lambda span: span[0]["v"] <= span[1]["v"],
            ),
            ([{"x": 3}], "", lambda x: abs(x) < 10**12),
            (
                [{"stops": ["a"], "leaves": one} for one in ("6:05", "11:40")],
                "",
                lambda stops, leaves: re.fullmatch(r"\d+:[0-5]\d", leaves),
            ),
        ):
            made = variations(examples, comments=comments)
            self.assertEqual([one for one in made if not holds(**one)], [], examples)
            self.assertGreater(len(set(map(repr, made))), 20, examples)

    def test_the_edges_that_tests_forget_are_reached(self):
        lists = [one["items"] for one in variations([{"items": [5, 2, 8]}], 600)]
        self.assertLessEqual({0, 1}, set(map(len, lists)))
        self.assertTrue(any(len(set(one)) < len(one) for one in lists))
        self.assertTrue(any(len(one) > 50 for one in lists))
        numbers = {one["x"] for one in variations([{"x": 40}], 600, hints=Hints([7777], []))}
        self.assertLessEqual({0, 1, -40, 41, 7777}, numbers)
        texts = [one["text"] for one in variations([{"text": "Plain words"}], 600)]
        for test in (lambda x: not x, lambda x: x != x.strip(), lambda x: not x.isascii()):
            self.assertTrue(any(map(test, texts)))

    def test_a_range_or_an_order_that_the_comments_state_is_kept(self):
        examples = [{"level": 3, "size": 5, "spans": [[60, 90], [120, 300], [400, 410]]}] * 2
        comments = "level is 1 to 9. spans are sorted, disjoint minutes of the day. size is free."

        def faults(made):
            ends = [[x for span in one["spans"] for x in span] for one in made]
            return [
                any(not 1 <= one["level"] <= 9 for one in made),
                any(own != sorted(own) for own in ends),
                any(x > 1440 for own in ends for x in own),
                any(one["size"] > 9 for one in made),
            ]

        self.assertEqual(faults(variations(examples, 900, comments)), [False, False, False, True])
        self.assertEqual(faults(variations(examples, 900)), [True] * 4)

    def test_prices_in_text_often_get_other_cents(self):
        rows = [{"ref": "a", "amount": one} for one in ("10.00", "25.50", "7.00")]
        made = {row["amount"] for one in variations([{"rows": rows}]) for row in one["rows"]}
        self.assertGreater(len({one[-3:] for one in made if re.search(r"\.\d\d$", one)}), 50)

    def test_a_field_turns_negative_if_its_name_or_a_comment_allows(self):
        def negative(comments):
            made = variations(
                [{"rows": [{"amount": 5, "seats": 2}, {"amount": 9, "seats": 1}]}], 400, comments
            )
            return {key for one in made for row in one["rows"] for key in row if row[key] < 0}

        self.assertEqual(negative(""), {"amount"})
        self.assertEqual(negative("seats are negative in a refund"), {"amount", "seats"})

    def test_order_is_no_precondition_where_the_code_sorts(self):
        examples = [{"rows": [{"day": n, "what": "a"} for n in (1, 4, 9)]}]
        shape = rules.learn(Shape(examples, is_record=True), Source(code="rows.sort(key=lambda r: r['day'])"))
        self.assertTrue(shape.allows({"rows": examples[0]["rows"][::-1]}))

    def test_rows_that_share_most_fields_keep_those(self):
        rows = [{"id": "1", "ward": "a", "age": "50"}, {"id": "2", "ward": "b", "age": "7", "note": "x"}]
        made = [row for one in variations([{"rows": rows}]) for row in one["rows"]]
        self.assertTrue(all(row.keys() >= rows[0].keys() for row in made))

    def test_what_is_said_of_one_argument_does_not_bind_another(self):
        made = variations([{"watts": [5, 9], "spans": [2, 1]}], comments="Each span is positive.")
        self.assertEqual([any(0 in one[key] for one in made) for key in ("watts", "spans")], [True, False])

    def test_a_place_may_hold_both_numbers_and_lists(self):
        made = variations([{"items": [1, [2, 3], 4, [5], 6, 7]}])
        self.assertGreater(len(set(map(repr, made))), 100)

    def test_a_word_of_one_argument_reaches_another(self):
        made = variations([{"rules": "*.css design", "paths": ["web/site.css"]}], 1500)
        self.assertTrue(any("site.css" in one["rules"] for one in made))


class UsualValues(unittest.TestCase):
    """On a ledger, whose claims are numbered, were made in order, and each name a member."""

    def setUp(self):
        dice = random.Random(5)
        self.call = {
            "members": {f"M{n}": {"limit": n * 7, "plan": "basic"} for n in range(30)},
            "claims": [
                {"id": n, "member": f"M{dice.randrange(30)}", "day": f"2024-{1 + n // 20:02}-{1 + n % 20:02}"}
                for n in range(200)
            ],
        }
        self.shape = rules.learn(Shape([self.call], is_record=True), Source())
        self.excerpts = [excerpt(self.call, self.shape, random.Random(seed), 6) for seed in range(30)]

    def test_an_excerpt_is_small_has_items_that_meet_and_keeps_what_they_name(self):
        named = [[claim["member"] for claim in one["claims"]] for one in self.excerpts]
        for one, own in zip(self.excerpts, named):
            self.assertLessEqual(set(own), one["members"].keys())
            self.assertLess(len(own) + len(one["members"]), 20)
        self.assertGreater(sum(max(map(own.count, own)) > 2 for own in named), 24)

    def test_an_excerpt_follows_ids_to_the_parents_and_the_children_of_a_row(self):
        call = {
            "shops": [{"id": n, "town": f"t{n}"} for n in range(1, 31)],
            "orders": [{"id": n, "shop_id": 1 + n * 7 % 30} for n in range(1, 201)],
            "lines": [{"id": n, "orderId": 1 + n % 200, "count": n % 4} for n in range(1, 601)],
        }
        shape = rules.learn(Shape([call], is_record=True), Source())
        for one in (excerpt(call, shape, random.Random(seed), 4) for seed in range(30)):
            shops, orders = ({row["id"] for row in one[name]} for name in ("shops", "orders"))
            self.assertLessEqual({row["shop_id"] for row in one["orders"]}, shops)
            self.assertLessEqual({row["orderId"] for row in one["lines"]}, orders)
            self.assertTrue(shape.allows(one) and one["lines"] and sum(map(len, one.values())) < 40, one)

    def test_tame_variations_grow_and_reorder_records_and_keep_them_well_formed(self):
        dice, tame = random.Random(6), Hints(is_tame=True)
        made = [vary.vary(one, dice, self.shape, tame)["claims"] for one in self.excerpts * 15]
        days = [[claim["day"] for claim in one] for one in made]
        self.assertTrue(all(len({claim["id"] for claim in one}) == len(one) for one in made))
        self.assertTrue(all(re.fullmatch(r"\d{4}-\d\d-\d\d", day) for own in days for day in own))
        self.assertTrue(any(own != sorted(own) for own in days))
        self.assertTrue(any(len(one) > 50 for one in made))

    def test_a_whole_number_may_be_too_large_for_a_float(self):
        made = variations([{"keys": [2**2000, 2**2001, 5]}], 100, hints=Hints(is_tame=True))
        self.assertTrue(any(3 * 2**1999 in one["keys"] for one in made))

    def test_all_the_times_of_a_call_move_together_across_ten(self):
        call = {"hops": ["12:20", "13:05"], "leave": "12:00"}
        made = variations([call], 900, hints=Hints(is_tame=True))
        self.assertIn({"hops": ["9:20", "10:05"], "leave": "9:00"}, made)

    def test_records_stay_in_order_where_the_comments_or_the_code_suggest_it(self):
        backwards = {**self.call, "claims": self.call["claims"][::-1]}
        for source, is_allowed in (
            (Source(), True),
            (Source("claims come oldest first"), False),
            (Source(code="at = bisect(claims, day)"), False),
            (Source("claims come in any order", code="at = bisect(claims, day)"), True),
        ):
            shape = rules.learn(Shape([self.call], is_record=True), source)
            self.assertEqual(shape.allows(backwards), is_allowed, source)

    def test_an_input_is_odd_only_where_no_example_is_and_no_comment_allows_it(self):
        usual = {"plots": [{"name": "a", "corners": [1, 2]}, {"name": "b", "corners": [3]}], "scale": 2}
        shape = Shape([usual], is_record=True)
        for changed, comment, count in (
            ({"plots": []}, "", 0),
            ({"plots": [{"name": "a", "corners": []}]}, "a plot may be empty", 1),
            ({"plots": usual["plots"] * 2}, "a name may come twice", 1),
            ({"scale": 0}, "a scale of 0 hides it", 1),
            ({"scale": 10**6}, "however large", 1),
        ):
            found = [[*broken_habits(shape, {**usual, **changed}, Source(one))] for one in ("", comment)]
            self.assertEqual([*map(len, found)], [count, 0], changed)


class Shrinking(unittest.TestCase):
    def smallest(self, value, shows):
        shape = Shape([value])
        while True:
            size = shrink.size_of(value)
            found = [one for one in shrink.smaller(value, shape) if shows(one) and shrink.size_of(one) < size]
            if not found:
                return value
            value = found[0]

    def test_it_ends_at_little_more_than_the_cause(self):
        dice = random.Random(4)
        for _ in range(20):
            items = [dice.randrange(1000) for _ in range(30)]
            items.insert(dice.randrange(30), -dice.randrange(2, 1000))
            (left,) = self.smallest(items, lambda one: min(one, default=0) < 0)
            self.assertIn(left, range(-9, 0))
        self.assertEqual(self.smallest("some long\ttext", lambda one: "\t" in one), "\t")

    def test_a_square_can_stay_square(self):
        def shows(rows):
            return all(len(row) == len(rows) for row in rows) and any(77 in row for row in rows)

        rows = [[77 if row == column == 4 else row for column in range(6)] for row in range(6)]
        self.assertEqual(self.smallest(rows, shows), [[77]])

    def test_no_candidate_is_the_value_itself_or_of_another_kind(self):
        for value in samples(200):
            for one in islice(shrink.smaller(value, Shape([value])), 40):
                self.assertNotEqual(one, value)
                self.assertEqual(plain.kind_of(one), plain.kind_of(value))
