"""An answer is read as the same plan in each of the forms that plans take."""

import random
import unittest

import support  # noqa: F401
from helpers.values.plans import Plan

FORMS = (
    lambda groups, vans: [[one["name"] for one in own] for own in groups],
    lambda groups, vans: {"loads": groups, "count": len(groups)},
    lambda groups, vans: {one["name"]: at for at, own in enumerate(groups) for one in own},
    lambda groups, vans: {van["id"]: [one["name"] for one in own] for van, own in zip(vans, groups)},
    lambda groups, vans: [{"van": van, "jobs": own} for van, own in zip(vans, groups)],
    lambda groups, vans: [[one["name"], van["id"]] for van, own in zip(vans, groups) for one in own],
)


class Forms(unittest.TestCase):
    def test_each_form_gives_the_same_groups_and_names_each_job_once(self):
        for seed in range(40):
            dice, count = random.Random(seed), 8 + seed % 9
            jobs = [{"name": f"j{n}", "likes": [f"j{dice.randrange(count)}"], "kg": n} for n in range(count)]
            vans, order = [{"id": f"v{n}", "kg": 9} for n in range(3)], dice.sample(jobs, count)
            groups = [order[at::3] for at in range(3)]
            wanted = sorted(sorted(map(jobs.index, own)) for own in groups)
            for at, form in enumerate(FORMS):
                plan = Plan({"vans": vans, "jobs": jobs}, form(groups, vans))
                read = {way: sorted(map(sorted, own.values())) for way, own in plan.ways().items()}
                self.assertTrue(plan.has_each_once, (seed, at))
                self.assertIn(wanted, read.values(), (seed, at))
                self.assertEqual(read.get(("to", "vans")), wanted if at > 2 else None, (seed, at))

    def test_nothing_is_read_if_a_van_has_the_name_of_a_job(self):
        given = {"jobs": [*"abc"], "vans": [*"az"]}
        self.assertEqual(Plan(given, {"a": [*"ab"], "z": ["c"]}).named, [])
