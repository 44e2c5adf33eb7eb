"""What variations must leave valid, the fields that only the code knows, and what a page's reader gets."""

import random
import unittest

import support  # noqa: F401
from helpers.values import rules, vary
from helpers.values.pages import lost_from_page
from helpers.values.shapes import Shape
from helpers.values.source import Source
from helpers.values.unseen import unseen_fields


def variations(*examples, **source):
    shape = rules.learn(Shape([{"x": one} for one in examples], is_record=True), Source(**source))
    made = [vary.vary({"x": examples[0]}, random.Random(seed), shape)["x"] for seed in range(300)]
    assert len({*map(repr, made)}) > 20
    return made


class Kept(unittest.TestCase):
    def test_lines_stay_in_order_where_the_comments_say_so(self):
        def are_sorted(text):
            return text.splitlines() == sorted(text.splitlines())

        text = "ash,1\nbeech,7\ncedar,3\n"
        self.assertTrue(all(map(are_sorted, variations(text, remarks="Rows are written in name order."))))
        self.assertFalse(all(map(are_sorted, variations(text))))

    def test_a_map_stays_keyed_by_its_records(self):
        herd = {"$": "map", "as": "Map", "v": [[f"c-{n}", {"tag": f"c-{n}", "kg": n}] for n in range(3)]}
        self.assertTrue(all(key == one["tag"] for made in variations(herd) for key, one in made["v"]))

    def test_a_short_table_that_every_call_has_keeps_its_ids_apart(self):
        films = [{"id": n, "title": f"film {n}"} for n in range(1, 5)]
        made = variations(*[films] * 9)
        self.assertTrue(all(len({one["id"] for one in own}) == len(own) for own in made))
        self.assertGreater(len({*map(len, made)}), 2)

    def test_a_fakes_own_count_stays_at_zero(self):
        fake = {"$": "new", "as": "m:Fake", "script": "", "names": ["rows", "open"], "v": [[1, 2], 0]}
        self.assertEqual({one["v"][1] for one in variations(fake)}, {0})

    def test_objects_made_with_other_keywords_lend_each_other_nothing(self):
        point = {"$": "new", "as": "m:Point"}
        points = [{**point, "names": [], "v": ["a", "u32"]}, {**point, "names": ["scale"], "v": ["b", 0.1]}]
        made = [one for own in variations(points) for one in own]
        self.assertEqual({(*one["names"], type(one["v"][1])) for one in made}, {(str,), ("scale", float)})

    def test_a_field_of_a_named_tuple_is_known_by_its_name(self):
        homes = [{"$": "list", "as": "m:Home", "names": ["ref", "meals"], "v": ["a", n]} for n in (1, 2)]
        self.assertEqual(min(one["v"][1] for own in variations(homes) for one in own), 0)

    def test_records_with_other_fields_keep_the_kind_of_each(self):
        tests = [{"path": "a", "seconds": 1}, {"path": "b", "group": "db"}, {"path": "c", "seconds": 7}]
        kinds = {(key, type(x)) for own in variations(tests) for one in own for key, x in one.items()}
        self.assertEqual(kinds, {("path", str), ("seconds", int), ("group", str)})

    def test_a_field_is_optional_only_if_the_code_does_without_it(self):
        self.assertTrue(Source(code="const top = bid.max || 5;").does_without("max"))
        self.assertFalse(Source(code="sort((a, b) => b.max - a.max || a.at - b.at)").does_without("max"))


class Unseen(unittest.TestCase):
    def test_only_those_whose_kind_the_code_shows(self):
        for code, found in (
            ("if (line.km > 2 && !line.shut) go();", [("shut", True)]),
            ("n = line.km * (line.lanes ?? 1);", [("lanes", 2)]),
            ("if (line.open === false) return line.km;", [("open", False)]),
            ("let toll = 3;\nif (line.toll != null) toll = line.toll;\ngo(line.km);", [("toll", 0)]),
            ("if (line.tags && line.tags.includes(line.km)) go();", []),
            ("line.seen = true; if (line.seen) return line.km;", []),
            ("if (other.shut) return line.km;", []),
        ):
            self.assertEqual([*unseen_fields({"km"}, code)], found, code)

    def test_a_list_that_is_always_empty_gets_the_items_of_the_one_beside_it(self):
        day = {"present": ["Ines", "Tom"], "excused": [], "week": 1}
        for code, is_filled in (("if (day.excused.includes(name)) go();", True), ("go(day.excused);", False)):
            self.assertEqual(any(one["excused"] for one in variations(day, code=code)), is_filled)


class Reading(unittest.TestCase):
    PAGE = '<div> <a href="/photo/1234">Red <b>kite</b></a>\n <pre>a:\n  kite</pre> </div>'

    def lost(self, old, new):
        return [*lost_from_page([1234, "Red kite"], self.PAGE, self.PAGE.replace(old, new))]

    def test_other_markup_loses_nothing(self):
        for old, new in (("<b>", ""), ('"', ""), ("> <", "><"), ("Red", "&#82;ed"), ("/photo", "photo")):
            self.assertEqual(self.lost(old, new), [], new)

    def test_a_text_a_layout_and_an_address(self):
        self.assertEqual(self.lost("Red ", ""), ["the text 'Red'"])
        self.assertEqual(self.lost("\n  ", "\n"), ["the layout of 'a:\\n  kite'"])
        self.assertEqual(self.lost("<div>", '<div><base href="//cdn.example">'), ["the address /photo/1234"])
