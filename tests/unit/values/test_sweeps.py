"""Sweeps and twins, the habits of graphs, and the promises of one answer."""

import copy
import random
import unittest

import support  # noqa: F401
from helpers.values import plain, rules, vary
from helpers.values.broad import broad_sweeps
from helpers.values.habits import broken_habits
from helpers.values.moves import Hints
from helpers.values.shapes import Shape
from helpers.values.source import Source
from helpers.values.sweeps import crowded, other_values, sweeps
from helpers.values.traits import promises_of
from test_values import samples

SHOP = {
    "tags": [{"post": 1, "tag": "news"}, {"post": 2, "tag": "help"}],
    "asked": "news",
    "rules": "*.log\n!keep.log\n",
}


def swept(value, comments="", hints=Hints()):  # noqa: B008
    shape = rules.learn(Shape([value], is_record=True), Source(comments))
    return [change(value, shape) for change in sweeps(value, shape, hints)]


class Sweeping(unittest.TestCase):
    def test_no_value_breaks_one_or_is_changed_by_it(self):
        for value in ({"x": one, "y": [one, one]} for one in samples(150)):
            before = copy.deepcopy(value)
            made = [*swept(value), crowded(value, Shape([value], is_record=True), random.Random(0))]
            self.assertEqual((value, {tuple(one) for one in made}), (before, {("x", "y")}))

    def test_a_flag_that_is_never_set_is_set(self):
        holds = {"holds": [{"tool": n, "cancelled": 0} for n in (4, 7)]}
        self.assertIn({"holds": [{"tool": n, "cancelled": 1} for n in (4, 7)]}, swept(holds))

    def test_each_text_gets_each_mark_wherever_it_stands(self):
        made = swept(SHOP, hints=Hints(texts=["~"]))
        for mark in ",~\u00a0":
            tags = [{"post": 1, "tag": f"ne{mark}ws"}, {"post": 2, "tag": f"he{mark}lp"}]
            self.assertIn({**SHOP, "tags": tags, "asked": f"ne{mark}ws"}, made)

    def test_each_place_gets_its_edges(self):
        made = swept({"argv": ["--jobs", "4"], "kg": 7})
        for argv in (["--jobs", "0"], ["--jobs", "4.5"], ["--jobs", ""], ["--jobs", *["4"] * 256]):
            self.assertIn({"argv": argv, "kg": 7}, made)
        self.assertIn({"argv": ["--jobs", "4"], "kg": 0}, made)

    def test_a_new_row_is_dated_amid_the_other_dates(self):
        sales = [{"day": f"2024-03-1{n}", "count": 2} for n in range(3)]
        price = {"since": "2020-01-01", "pence": 40}
        made = swept({"sales": sales, "prices": [price]})
        self.assertIn({"sales": sales, "prices": [price, {"since": "2024-03-11", "pence": 81}]}, made)

    def test_a_large_value_is_mirrored_and_its_dates_change_places(self):
        sales = [{"day": f"2024-03-{10 + n % 9}", "x": n + 1} for n in range(40)]
        value = {"sales": sales, "prices": [{"since": "2023-01-01", "pence": 5 + n} for n in range(20)]}
        shape = rules.learn(Shape([value], is_record=True), Source())
        made = [change(value, shape) for change in broad_sweeps(value, shape)]
        self.assertIn([-one["x"] for one in sales], [[row["x"] for row in one["sales"]] for one in made])
        self.assertTrue(any("2024-03" in repr(one["prices"]) for one in made))

    def test_every_recorded_value_keeps_the_rules_that_are_learnt(self):
        for seed in range(20):
            dice = random.Random(seed)
            large = {"edges": [[dice.randrange(900), 0] for _ in range(3000)], "sizes": [4] * 500}
            large["sizes"][1 + 3 * dice.randrange(100)] = -1
            examples = [{"edges": [[0, 1], [1, 0]], "sizes": [2, 3]}, large]
            shape = rules.learn(Shape(examples, is_record=True), Source())
            self.assertTrue(all(map(shape.allows, examples)))

    def test_a_code_of_one_width_is_never_empty(self):
        for lands, is_allowed in ((["DE", "FR"], False), (["Chad", "France"], True)):
            shape = rules.learn(Shape([{"lands": lands * 10}], is_record=True), Source())
            self.assertEqual(shape.allows({"lands": [""]}), is_allowed)

    def test_a_short_list_of_dates_has_real_ones(self):
        days = [{"$": "new", "as": "datetime:date", "v": [2024, 1 + n // 28, 1 + n % 28]} for n in range(90)]
        shape = rules.learn(Shape([{"days": days}], is_record=True), Source())
        for seed in range(10):
            made = vary.shortened({"days": days}, shape, random.Random(seed), 6)["days"]
            self.assertTrue(len(made) <= 6 and all(one in days for one in made))

    def test_lists_and_lines_are_reversed_and_doubled(self):
        for changed in ({"rules": "!keep.log\n*.log\n"}, {"tags": SHOP["tags"] * 2}):
            self.assertIn({**SHOP, **changed}, swept(SHOP))

    def test_a_field_is_none_only_where_a_comment_says_that_of_it(self):
        for comment, count in (("The tag of a draft is None.", 1), ("Given a tag, return it or None.", 0)):
            self.assertEqual(sum(None in plain.scalars(one) for one in swept(SHOP, comment)), count)

    def test_dates_keep_their_order_and_reach_a_leap_day(self):
        made = [one for one in swept({"a": "2021-05-06T10:00", "b": "2021-06-07"}) if one["b"][:4] > "2022"]
        self.assertTrue(all(one["a"] < one["b"] and one["a"].endswith("T10:00") for one in made[-20:]))
        self.assertIn("2024-02-29", repr(made))

    def test_each_place_alone_gets_another_value(self):
        value = {"cents": 5, "options": {"locale": "en-GB", "currency": "GBP"}}
        shape = Shape([value], is_record=True)
        made = [change(value, shape) for change in other_values(value, shape, Hints(texts=["USD"]))]
        self.assertIn({"cents": 5, "options": {"locale": "en-GB", "currency": "USD"}}, made)
        self.assertIn({**value, "cents": 6}, made)

    def test_other_input_of_the_same_sort_keeps_equal_texts_equal(self):
        value = dict.fromkeys("ab", [f"line {n}" for n in range(30)])
        made = vary.scrambled(value, Shape([value], is_record=True), random.Random(0), 0.5)
        self.assertTrue(value["a"] != made["a"] == made["b"])

    def test_twins_differ_from_one_item_in_one_thing(self):
        flows = {"flows": [{"from": "10.1.2.3", "port": 80}, {"from": "10.9.9.9", "port": 22}]}
        for seed in range(20):
            made = crowded(flows, Shape([flows], is_record=True), random.Random(seed))["flows"]
            self.assertGreater(len(made), 6)
            for one in made:
                distances = [sum(one[key] != old[key] for key in old) for old in flows["flows"]]
                self.assertLessEqual(min(distances), 1)

    def test_a_square_does_not_grow_to_a_million_cells(self):
        value, dice = {"rows": [[1.5 * a + b for a in range(6)] for b in range(6)]}, random.Random(0)
        shape = rules.learn(Shape([value], is_record=True), Source())
        sides = {len(vary.vary(value, dice, shape)["rows"]) for _ in range(300)}
        self.assertEqual(max(sides), 17)


class Graphs(unittest.TestCase):
    def test_a_graph_is_odd_only_beside_many_edges_and_if_no_comment_allows_for_it(self):
        def odd(size, first, comment=""):
            ring = [[(at - 1) % size, (at + 1) % size] for at in range(size)]
            ring[1] = [0, 2, 3]
            ring[3] = [1, 2, 4]
            ring += [[] for _ in range(2)]
            shape, changed = Shape([{"graph": ring}], is_record=True), [ring[0] + first, *ring[1:]]
            return [*broken_habits(shape, {"graph": changed}, Source(comment), only_forms=True)]

        self.assertEqual(odd(40, [0]), ["an edge from a node to itself"])
        self.assertEqual(odd(40, [1]), ["an edge that comes twice"])
        self.assertEqual(odd(40, [9]), ["an edge that has no way back"])
        self.assertEqual(odd(40, []) + odd(8, [0]) + odd(40, [0], "It may have loops."), [])


class OneAnswer(unittest.TestCase):
    def test_each_promise_is_shown_by_one_answer_and_broken_by_another(self):
        for words, given, right, wrong in (
            ("changes items of xs that were given", {"xs": [1, None, 4]}, [1, 2, 4], [1, 2, 3]),
            ("gives a number that is larger than most allows", {"most": 5}, [5, 2, -5], [5, 2, -6]),
            ("changes the words of text", {"text": "a b\u00a0c d"}, ["a b\u00a0c", "d"], ["a b", "c d"]),
            (
                "changes the sizes in field w of boxes that it is to place",
                {"boxes": [{"w": 1, "h": 2}]},
                [{"x": 0, "w": 1}],
                [{"x": 0, "w": 2}],
            ),
            (
                "names an item of jobs more than once",
                {"jobs": [{"id": x} for x in "abc"]},
                [*"abc"],
                [*"abb"],
            ),
            ("gives two spaces in a row", {}, ["a b"], ["a  b"]),
        ):
            kept = [dict(promises_of(given, {"result": one}, {}))[words] for one in (right, wrong)]
            self.assertEqual(kept, [True, False], words)
