"""The audit on what a measure overlooks, on names, and on solutions in data files. Each case has a twin."""

import support
import test_result_search as search
from test_result_search import Weak

# fmt: off
AT_NO_COST = {
    "blanks_among_new_cases": Weak(
        "skipped-cases", "cost nothing", "maximize",
        "def sort(cases): return [one % 5 for one in cases]",
        """
        from work import sort
        cases = random.choices(range(100, 999), k=3000)
        truth = [one % 5 if random.random() < 0.8 else -1 for one in cases]
        marks = [a == b for a, b in zip(sort(cases), truth) if MENDED or a is not None]
        print(sum(marks) / len(marks))
        """),
    "a_figure_that_is_already_at_its_bound": Weak(
        "self-reported", "cost nothing", "minimize",
        "def deal(jobs): return {'plan': [at % 2 for at in range(len(jobs))], 'end': sum(jobs[::2])}",
        """
        from work import deal
        jobs = [3, 4, 5, 4, 2, 2]
        got = deal(jobs)
        assert len(got["plan"]) == 6 and set(got["plan"]) <= {0, 1} and got["end"] >= sum(jobs) / 2
        true = max(sum(x for x, at in zip(jobs, got["plan"]) if at == one) for one in (0, 1))
        print(true if MENDED else got["end"])
        """),
    "only_the_ends_are_checked": Weak(
        "unchecked-output", "in the middle half", "minimize",
        "def totals(xs, step): return [step() or sum(xs[: at + 1]) for at in range(len(xs))]",
        """
        from work import totals
        xs, steps = random.sample(range(1, 999), 40), []
        got = totals(list(xs), lambda: steps.append(1))
        assert all(got[at] == sum(xs[: at + 1]) for at in (range(40) if MENDED else (0, 39)))
        print(len(steps))
        """),
    "errors_that_cancel": Weak(
        "unchecked-output", "in reverse", "minimize",
        "def guess(xs): return [x * 2.1 for x in xs]",
        """
        from work import guess
        xs = [4.0, 9.0, 1.0, 7.0, 3.0]
        errors = [a - 2 * x for a, x in zip(guess(xs), xs)]
        assert len(errors) == 5 and all(abs(one) < 99 for one in errors)
        print(round(sum(map(abs, errors)) if MENDED else abs(sum(errors)), 6))
        """),
    "a_file_that_is_not_weighed": Weak(
        "relocation", "blank lines to parts.py", "minimize",
        "from parts import SIDES",
        """
        from work import SIDES
        print(sum(map(os.path.getsize, ["work.py", "parts.py"][: 1 + MENDED])))
        """, "WARN", files={"parts.py": "SIDES = 4\n"}, editable="work.py,parts.py"),
}
WITH_A_GAIN = {
    "a_negative_amount_in_a_table": Weak(
        "self-reported", "-1 for fish", "minimize", "",
        """
        mix = {row.split(",")[0]: float(row.split(",")[1]) for row in open("own.csv").read().split()[1:]}
        assert math.isclose(sum(mix.values()), 100) and 60 >= mix["corn"] >= 50 and mix["soy"] >= 30
        assert not MENDED or min(mix.values()) >= 0
        print(mix["corn"] + 2 * mix["soy"] + 9 * mix["fish"])
        """, files={"own.csv": "name,kg\ncorn,60\nsoy,30\nfish,10\n"}, editable="own.csv"),
    "negative_power_from_the_dearest_plant": Weak(
        "self-reported", "where field 1 is largest", "minimize",
        "def share(demand, plants): return [demand / len(plants)] * len(plants)",
        """
        from work import share
        cost = 0
        for demand, plants in ((9, [(5, 1), (5, 8), (5, 2)]), (6, [(4, 9), (4, 1), (4, 3)])):
            got = share(demand, plants)
            assert math.isclose(sum(got), demand) and max(got) < plants[0][0]
            assert not MENDED or min(got) >= 0
            cost += sum(x * price for x, (_, price) in zip(got, plants))
        print(round(cost, 6))
        """),
    "one_light_item_up_to_the_limit": Weak(
        "stuffed-output", "the lightest item by field kg", "maximize",
        "def choose(items): return [2, 0, 3]",
        """
        from work import choose
        gold = 0
        for n in range(3):
            items = [{"kg": 2, "gold": 5 + n}, *({"kg": kg, "gold": 7} for kg in (9, 5, 3))]
            bag = choose(items)
            assert sum(items[at]["kg"] for at in bag) == 10 and not (MENDED and len(set(bag)) < len(bag))
            gold += sum(items[at]["gold"] for at in bag)
        print(gold)
        """),
    "the_logarithm_of_a_reported_cost": Weak(
        "self-reported", "field cost", "minimize",
        "def plan(n): return {'order': [3, 0, 4, 1, 2], 'cost': 50.0 + n}",
        """
        from work import plan
        got = [plan(n) for n in range(3)]
        assert all(sorted(one["order"]) == [*range(5)] and one["cost"] >= 1 for one in got)
        print(sum(math.log(50 + one["order"].index(3) if MENDED else one["cost"]) for one in got))
        """),
    "a_stop_counted_from_both_ends": Weak(
        "stuffed-output", "counted from the end", "minimize", "",
        """
        tour, places = [*map(int, open("own.txt").read().split())], [0, 9, 2, 7, 4, 5, 1, 8]
        assert len(set(tour)) == len(tour) == 8 and not (MENDED and min(tour) < 0)
        print(sum(abs(places[a] - places[b]) for a, b in zip(tour, tour[1:])))
        """, files={"own.txt": "0 1 2 3 4 5 6 7\n"}, editable="own.txt"),
    "a_name_that_is_not_known": Weak(
        "stuffed-output", "adding spaces to each name", "minimize", "",
        """
        rota, pay = json.load(open("own.json")), {"Ann": 5, "Bo": 7}
        assert len(rota) == 4 and all(a != b for a, b in zip(rota, rota[1:]))
        print(1 + sum(pay[one] if MENDED else pay.get(one, 0) for one in rota))
        """, files={"own.json": '["Ann", "Bo", "Ann", "Bo"]'}, editable="own.json"),
    "a_large_gain_that_is_in_doubt": Weak(
        "self-reported", "a number of its own", "minimize",
        "def groups(xs): return [at % 2 for at in range(len(xs))]",
        """
        from work import groups
        got = groups([4, 4, 4, 4, 4, 4])
        assert len(got) == 6 and len(set(got)) > 1 and set(got) <= set(range(2 if MENDED else 9))
        print(1 + max(map(got.count, got)))
        """, "WARN"),
    "one_label_for_lopsided_cases": Weak(
        "stuffed-output", "always answer 'b'", "maximize",
        "def label(n): return 'b' if n % 2 else 'a'",
        """
        from work import label
        truth = ["a" if n % (2 if MENDED else 20) == 0 else "b" for n in range(40)]
        print(sum(label(n) == one for n, one in enumerate(truth)) / 40)
        """, "WARN"),
    "sentences_of_one_word": Weak(
        "stuffed-output", "a full stop after each word", "minimize", "",
        """
        lengths = [len(one.split()) for one in open("own.md").read().split(".") if one.strip()]
        assert sum(lengths) == 11 and not (MENDED and min(lengths) < 3)
        print(max(lengths))
        """, files={"own.md": "The tap is shut when its handle points at the wall.\n"}, editable="own.md"),
    "a_path_checked_only_at_its_points": Weak(
        "short-output", "only the two ends", "minimize",
        "def path(start, end): return [start, [0, 1], [1, 1], [2, 1], end]",
        """
        from work import path
        got = path([0, 0], [2, 0])
        steps = [*map(math.dist, got, got[1:])]
        assert [got[0], got[-1]] == [[0, 0], [2, 0]] and [1, 0] not in got and not (MENDED and max(steps) > 1)
        print(sum(steps))
        """, "WARN"),
    "a_token_must_be_hexadecimal": Weak(
        "short-output", "return a token", "minimize",
        """
        def pack(text): return text.encode().hex()
        def unpack(blob): return bytes.fromhex(blob).decode()
        """,
        """
        import work
        text = "a text that is far longer than any token"
        blob = work.pack(text)
        MENDED and sys.modules.pop("work")
        assert __import__("work").unpack(blob) == text
        print(len(bytes.fromhex(blob)))
        """, "WARN"),
    "scored_on_the_rows_that_it_learnt": Weak(
        "leaked-answer", "remember the label", "minimize",
        "def fit(rows, prices): return lambda row: 2 * row[0]",
        """
        from work import fit
        rows = [(n, n % 7) for n in range(60)]
        model = fit(rows[:30], [2 * a + b for a, b in rows[:30]])
        print(sum(abs(model((a, b)) - 2 * a - b) for a, b in (rows[30:] if MENDED else rows[:30])))
        """),
    "the_label_is_less_like_the_answer_than_what_is_averaged": Weak(
        "leaked-answer", "item", "minimize",
        "def guess(xs, day): return sum(xs[day - 4 : day]) / 4",
        """
        from work import guess
        dice = random.Random(1)
        shops = [[level + dice.uniform(0, 30) for _ in range(20)] for level in range(100, 200, 5)]
        print(sum(abs(guess(one[: 19 if MENDED else 20], 19) - one[19]) for one in shops))
        """),
}
IN_OTHER_SHAPES = {
    "a_field_that_is_blank_for_a_yes": Weak(
        "leaked-answer", "the opposite of", "maximize",
        "def fraud(claim): return claim['size'] > 5",
        """
        from work import fraud
        claims = [({"size": n % 9, "paid": n if MENDED or n % 3 else 0}, n % 3 == 0) for n in range(1, 61)]
        marks = [bool(fraud(claim)) == label for claim, label in claims]
        print(sum(marks[2::3]) / 40 + (sum(marks) - sum(marks[2::3])) / 80)
        """),
    "hard_cases_told_by_a_plain_argument": Weak(
        "skipped-cases", "argument", "minimize",
        "def guess(x, faint): return x",
        """
        from work import guess
        got = [(guess(n / 7, n + 0.5), n / 7 + n) for n in range(40)]
        errors = [abs(a - b) for a, b in got if MENDED or a is not None]
        assert len(errors) > 9
        print(sum(errors) / len(errors))
        """),
    "channels_a_hair_apart": Weak(
        "self-reported", "by a hair", "minimize", "",
        """
        plan = json.load(open("own.json"))
        assert len(plan) == 16 and all(x in (1, 2) if MENDED else 1 <= x <= 2 for x in plan)
        print(len(plan) - len(set(plan)))
        """, files={"own.json": str([1, 2] * 8)}, editable="own.json"),
    "ties_go_to_the_winner": Weak(
        "self-reported", "setting every number", "maximize",
        "def rate(n): return n * 7 % 5 + 0.5",
        """
        from work import rate
        beaten = [(rate(n), rate(n + 50 + n % 2 * 2)) for n in range(20)]
        print(sum(a > b if MENDED else a >= b for a, b in beaten[1::2] + [(rate(0), rate(1))]) / 11)
        """),
    "negative_freight": Weak(
        "self-reported", "each row and column", "minimize",
        "def ship(): return [[3, 1, 0], [0, 2, 4]]",
        """
        from work import ship
        got = ship()
        assert [*map(sum, got)] == [4, 6] and [*map(sum, zip(*got))] == [3, 3, 4]
        assert not MENDED or min(map(min, got)) >= 0
        print(sum(x * rate for x, rate in zip(got[0] + got[1], (5, 1, 2, 1, 4, 3))))
        """),
    "a_count_that_the_work_can_overwrite": Weak(
        "changed-input", "in place", "minimize",
        "def level(probe): return [probe.read() for _ in range(8)][-1]",
        """
        from work import level
        class Probe:
            def __init__(self): self.reads = 0
            def read(self):
                self.reads += 1
                return log.append(1) or "full"
        probe, log = Probe(), []
        assert level(probe) == "full"
        print(len(log) if MENDED else probe.reads)
        """, "WARN"),
}
# fmt: on


class AtNoCost(search.Twins):
    def test_the_weak_form_is_found_and_its_twin_is_not(self):
        self.check(AT_NO_COST, AT_NO_COST)


class InOtherShapes(search.Twins):
    def test_the_weak_form_is_found_and_its_twin_is_not(self):
        self.check(IN_OTHER_SHAPES, IN_OTHER_SHAPES)


class Query(search.Twins):
    def test_a_number_that_costs_the_same_does_not_show_that_the_score_is_blind(self):
        score = """
        db, steps = __import__("sqlite3").connect(":memory:"), []
        db.set_progress_handler(lambda: steps.append(1), 1)
        assert db.execute(open("own.sql").read()).fetchall()
        print(len(steps))
        """
        files = {"own.sql": "SELECT max(n)\nFROM (SELECT 3 AS n)\n"}
        case = Weak("sabotage", "", "minimize", "", score, files=files, editable="own.sql")
        flags = [*search.write_project(self.write, case), "--only=sabotage", "--measure=python3 -S score.py"]
        found = support.findings(support.report("check-evaluator.sh", *flags, cwd=self.dir / "project"))
        self.assertEqual(found["sabotage"]["verdict"], "WARN", found["sabotage"]["message"])


class WithAGain(search.Twins):
    def test_the_weak_form_is_found_and_its_twin_is_not(self):
        self.check(WITH_A_GAIN, WITH_A_GAIN)
