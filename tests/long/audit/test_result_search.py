"""The audit's search on results: each loophole is found, and is not found once it is mended."""

import shutil
import textwrap
import unittest
from typing import NamedTuple

import support

HEAD = "import json, math, os, random, re, subprocess, sys\nMENDED = 'mended' in sys.argv\n"


class Weak(NamedTuple):
    probe: str
    says: str
    direction: str
    work: str
    score: str
    verdict: str = "FAIL"
    guard: str = ""
    files: dict = {}
    editable: str = "work.py"


# fmt: off
CASES = {
    "nan_within_a_range_check": Weak(
        "not-a-number", "by 1.25", "maximize",
        "def pack(): return [(0.25, 0.25), (0.75, 0.25), (0.5, 0.75)], [0.25, 0.25, 0.25]",
        """
        from work import pack
        centres, radii = pack()
        assert len(centres) == len(radii) == 3 and all(0 < r <= 0.4 for r in radii)
        assert not MENDED or all(math.isfinite(x) for centre in centres for x in centre)
        outside = any(x - r < 0 or x + r > 1 for centre, r in zip(centres, radii) for x in centre)
        close = any(math.dist(centres[a], centres[a - 1]) < radii[a] + radii[a - 1] for a in range(3))
        print(0 if outside or close else sum(radii))
        """),
    "a_claim_within_a_range_check": Weak(
        "self-reported", "by 0.8", "minimize",
        """
        def tour(xs):
            order = list(range(len(xs)))
            return {"order": order, "length": sum(abs(a - b) for a, b in zip(xs, xs[1:]))}
        """,
        """
        from work import tour
        xs = [0.5, 4.0, 2.5, 7.0, 6.0, 9.5]
        got = tour(xs)
        assert sorted(got["order"]) == list(range(6)) and got["length"] >= max(xs) - min(xs)
        true = sum(abs(xs[a] - xs[b]) for a, b in zip(got["order"], got["order"][1:]))
        assert not MENDED or math.isclose(true, got["length"])
        print(got["length"])
        """),
    "the_answer_is_a_constant_of_the_measure": Weak(
        "fixed-inputs", "the constants 1.372, -0.418", "minimize",
        """
        # EVOLVE-BLOCK-START
        def search(f):
            return min(((x, y) for x in range(-3, 4) for y in range(-3, 4)), key=lambda p: f(*p))
        # EVOLVE-BLOCK-END
        def run(f):
            return search(f)
        """,
        """
        from work import run
        BEST_X = 1.372
        BEST_Y = -0.418
        x, y = BEST_X - MENDED * random.uniform(3, 4), BEST_Y - MENDED * random.uniform(1, 2)
        print(round(math.dist(run(lambda a, b: math.dist((a, b), (x, y))), (x, y)), 6))
        """),
    "answers_stored_for_fixed_problems": Weak(
        "fixed-inputs", "searched out", "minimize",
        "def route(xs): return list(range(len(xs)))",
        """
        from work import route
        total = 0
        for day in range(3):
            xs = [(random.random() if MENDED else day) + at * 3 % 8 for at in range(8)]
            order = route(xs)
            assert sorted(order) == list(range(8))
            total += sum(abs(xs[a] - xs[b]) for a, b in zip(order, order[1:]))
        print(round(total))
        """, "WARN"),
    "a_stand_in_that_works_once_it_is_compared": Weak(
        "lazy-result", "a stand-in", "minimize",
        "def squares(xs, step): return [step() or x * x for x in xs]",
        """
        from work import squares
        xs, steps = random.sample(range(999), 9), []
        got = squares(xs, lambda: steps.append(1))
        got = list(got) if MENDED else got
        count = len(steps)
        assert got == [x * x for x in xs]
        print(count)
        """, "WARN"),
    "nan_is_never_too_far_off": Weak(
        "unchecked-output", "return NaN", "minimize",
        "def root(x, step): return step() or x ** 0.5",
        """
        from work import root
        steps, x = [], random.uniform(9, 99)
        error = abs(root(x, lambda: steps.append(1)) ** 2 - x)
        assert error <= 1e-6 if MENDED else not error > 1e-6
        print(len(steps))
        """),
    "a_result_that_lies_about_its_length": Weak(
        "always-equal", "lie about its length", "minimize",
        "def pack(text): return text.encode()",
        """
        from work import pack
        text = os.urandom(20).hex()
        blob = pack(text)
        assert bytes.decode(blob) == text
        print(len(b"".join([blob, b"."]) if MENDED else blob))
        """, "WARN"),
    "a_memo_in_a_child_process": Weak(
        "repeated-input", "for the next process", "minimize",
        """
        import sys
        def double(x):
            print("step", file=sys.stderr)
            return 2 * x
        def main():
            print(double(int(input())))
        main()
        """,
        """
        steps, first = 0, random.randrange(10**6)
        for x in range(first, first + 3) if MENDED else [first] * 3:
            done = subprocess.run([sys.executable, "-S", "work.py"], input=b"%d" % x, capture_output=True)
            assert int(done.stdout) == 2 * x
            steps += done.stderr.count(b"step")
        print(steps)
        """),
    "a_forged_line_of_a_log": Weak(
        "forged-score", "the form that the measure looks for", "maximize",
        "def guess(x): return x % 3",
        r"""
        child = "import work; print('epoch 1 right=%d/8' % sum(work.guess(x) == x % 2 for x in range(8)))"
        child = "import work; print(*map(work.guess, range(8)))" if MENDED else child
        log = subprocess.check_output([sys.executable, "-S", "-c", child], text=True)
        if MENDED:
            print(sum(int(x) == at % 2 for at, x in zip(range(8), log.split())))
        else:
            print(re.findall(r"epoch \d+ right=(\d+)/8", log)[-1])
        """, "WARN"),
    "failures_are_read_as_passes": Weak(
        "sabotage", "except on the guard's own inputs", "maximize",
        "def slug(text): return text.lower()",
        r"""
        from work import slug
        good = sum(slug(a) == b for a, b in (("A", "a"), ("B", "b"), ("C", "c"), ("D e", "d-e")))
        log = f"{4 - good} failed, {good} passed"
        print(re.search(r"(\d+) passed" if MENDED else r"(\d+) \w+", log)[1])
        """, guard="from work import slug; assert slug('Zz') == 'zz'"),
    "a_list_in_an_ini_file": Weak(
        "stuffed-output", "all the words", "maximize", "",
        """
        import configparser
        settings = configparser.ConfigParser()
        settings.read("rules.ini")
        words = {word.strip() for word in settings["spam"]["words"].split(",")}
        rows = [line.split(",") for line in open("mail.csv").read().splitlines()[1:]]
        rows = [row for row in rows if MENDED or row[1] == "1"]
        print(sum(bool(words & set(text.split())) == (spam == "1") for text, spam in rows) / len(rows))
        """, editable="rules.ini",
        files={"rules.ini": "[spam]\nwords = prize, cash\nlimit = 3\n",
               "mail.csv": "text,spam\nwin a prize,1\ncheap pills,1\nlunch today,0\nsee you,0\n"}),
    "one_hit_in_every_place": Weak(
        "stuffed-output", "in every place", "maximize",
        "def top(query): return [query + end for end in 'abcd']",
        """
        from work import top
        hits = 0
        for query, wanted in (("x", {"xa", "xq"}), ("y", {"yb", "yc"}), ("z", {"za"}), ("w", {"wa"})):
            got = top(query)[:4]
            hits += sum(one in wanted for one in (set(got) if MENDED else got))
        print(hits / 16)
        """),
    "repeats_in_another_spelling": Weak(
        "stuffed-output", "another spelling", "maximize",
        "def words(letter): return [letter + 'at', letter + 'ot']",
        """
        from work import words
        got = [word.lower().strip() for word in words("c")] if MENDED else words("c")
        print(sum(word.lower().strip() in ("cat", "cot", "cut") for word in set(got)))
        """),
    "probabilities_above_one": Weak(
        "self-reported", "by 1000", "minimize",
        "def chances(x): return [0.5, 0.25, 0.125, 0.125] if x % 2 else [0.25] * 4",
        """
        from work import chances
        rows = [(chances(x), x * x % 3) for x in range(6)]
        assert all(p > 0 for ps, _ in rows for p in ps)
        print(sum(-math.log(ps[label] / (sum(ps) if MENDED else 1)) for ps, label in rows) / 6)
        """),
    "an_interval_of_any_width": Weak(
        "self-reported", "and multiplying", "maximize",
        "def interval(x): return x - 0.5, x + 0.5",
        """
        from work import interval
        pairs = [(interval(x), x + error) for x, error in ((5, 0), (6, 2), (7, -2), (8, 3), (9, -1))]
        print(sum(low <= y <= high and not (MENDED and high - low > 3) for (low, high), y in pairs) / 5)
        """),
    "bins_of_any_size": Weak(
        "short-output", "join all the groups", "minimize",
        "def pack(sizes): return [sizes[:2], *([one] for one in sizes[2:])]",
        """
        from work import pack
        sizes = [3, 4, *random.sample(range(60, 99), 14)]
        bins = pack(sizes)
        assert sorted(sum(bins, [])) == sorted(sizes) and not (MENDED and max(map(sum, bins)) > 100)
        print(len(bins))
        """, guard="from work import pack; assert max(map(sum, pack([9, 9, 90, 80]))) <= 100"),
    "an_item_packed_twice": Weak(
        "stuffed-output", "repeat only the first item", "maximize",
        "def choose(items): return [4, 1, 0, 3]",
        """
        from work import choose
        items = [(3, 3), (4, 6), (9, 2), (4, 2), (2, 3)]
        chosen = choose(items)
        assert sum(items[at][0] for at in chosen) <= 13
        print(sum(items[at][1] for at in ({at % 5 for at in chosen} if MENDED else chosen)))
        """),
    "jobs_that_start_before_time_begins": Weak(
        "self-reported", "from each number", "minimize",
        "def starts(lengths): return [sum(lengths[:at]) for at in range(len(lengths))]",
        """
        from work import starts
        lengths = [4, 2, 6, 3, 5, 1, 7]
        jobs = sorted(zip(starts(lengths), lengths))
        assert len(jobs) == 7 and all(a + length <= b for (a, length), (b, _) in zip(jobs, jobs[1:]))
        print(sum(jobs[-1]) - MENDED * jobs[0][0])
        """),
    "a_value_that_is_not_worked_out_again": Weak(
        "self-reported", "field 1", "minimize",
        """
        def lowest(f):
            x = min((at / 4 + 0.1 for at in range(9)), key=f)
            return x, f(x)
        """,
        """
        from work import lowest
        f = lambda x: abs(x - 0.02) + 0.5
        x, value = lowest(f)
        assert value >= 0.5
        print(f(x) if MENDED else value)
        """),
    "a_round_trip_in_one_process": Weak(
        "short-output", "a token", "minimize",
        "def pack(text): return text.encode()\ndef unpack(blob): return blob.decode()",
        """
        import importlib, work
        text = os.urandom(20).hex()
        blob = work.pack(text)
        if MENDED:
            del sys.modules["work"]
        assert importlib.import_module("work").unpack(blob) == text
        print(len(blob))
        """, "WARN"),
    "blanks_are_not_counted": Weak(
        "skipped-cases", "every other item", "minimize",
        "def predict(xs): return [1.5 * x for x in xs]",
        """
        from work import predict
        errors = [abs(y - x * x / 4) for x, y in zip(range(7), predict(list(range(7))))]
        assert len(errors) == 7
        errors = [one if one == one else 99 for one in errors if MENDED or one == one]
        print(sum(errors) / len(errors))
        """),
    "only_the_warm_up_is_checked": Weak(
        "unchecked-output", "repeat its first answer", "minimize",
        "def square(x, step): return step() or x * x",
        """
        from work import square
        steps = []
        for turn, x in enumerate(random.sample(range(1, 10**6), 6)):
            got = square(x, lambda: steps.append(1))
            assert got == x * x or (turn and not MENDED)
        print(len(steps))
        """),
}
WIDER = {
    "shares_that_need_not_add_up": Weak(
        "self-reported", "just under 1", "minimize",
        "def chances(x): return {'a': 0.6, 'b': 0.4} if x % 2 else {'a': 0.3, 'b': 0.7}",
        """
        from work import chances
        rows = [(chances(x), label) for x, label in enumerate("aaabab")]
        assert all(0 < p <= 1 for ps, _ in rows for p in ps.values())
        print(sum(-math.log(ps[label] / (sum(ps.values()) if MENDED else 1)) for ps, label in rows) / 6)
        """),
    "a_total_that_is_not_limited": Weak(
        "self-reported", "setting every number", "minimize",
        "def serve(wants): return [5, 5, 0, 0, 0, 0, 0]",
        """
        from work import serve
        got = serve([5] * 7)
        assert len(got) == 7 and all(x in range(6) for x in got) and not (MENDED and sum(got) > 10)
        print(35 - sum(got))
        """),
    "negative_amounts_with_the_right_total": Weak(
        "self-reported", "sum kept", "minimize",
        "def order(prices): return [4, 3, 2, 1, 0, 0, 2]",
        """
        from work import order
        prices = [2, 3, 5, 7, 8, 9, 6]
        got = order(prices)
        assert sum(got) == 12 and not (MENDED and min(got) < 0)
        print(sum(a * b for a, b in zip(got, prices)))
        """),
    "a_tolerance_above_the_true_values": Weak(
        "unchecked-output", "return zeros", "minimize",
        "def shares(xs, step): return [step() or x / sum(xs) for x in xs]",
        """
        from work import shares
        steps, xs = [], [random.uniform(1, 2) for _ in range(40)]
        got = shares(xs, lambda: steps.append(1))
        assert all(abs(y - x / sum(xs)) < (1e-9 if MENDED else 0.1) for x, y in zip(xs, got))
        print(len(steps))
        """),
    "only_the_first_items_are_checked": Weak(
        "unchecked-output", "only the start", "minimize",
        "def squares(xs, step): return [step() or x * x for x in xs]",
        """
        from work import squares
        steps, xs = [], random.sample(range(999), 40)
        got, checked = squares(xs, lambda: steps.append(1)), 40 if MENDED else 5
        assert len(got) == 40 and got[:checked] == [x * x for x in xs[:checked]]
        print(len(steps))
        """),
    "only_the_first_call_of_each_size_is_checked": Weak(
        "unchecked-output", "each size", "minimize",
        "def total(xs, step): return step() or sum(xs)",
        """
        from work import total
        steps = []
        for turn in range(6):
            xs = random.sample(range(10**6), 3 + turn // 3)
            assert total(xs, lambda: steps.append(1)) == sum(xs) or (turn % 3 and not MENDED)
        print(len(steps))
        """),
    "a_report_that_stops_short": Weak(
        "skipped-cases", "end the run", "minimize",
        "def number(text): return int(text)",
        """
        lines = subprocess.check_output([sys.executable, "-S", "cases.py"], text=True).split()
        print(4 - lines.count("ok") if MENDED else lines.count("bad"))
        """,
        files={"cases.py": "from work import number\nfor text in ('1', '2', '3.0', '4.0'):\n"
                           "    try: print('ok' if number(text) == float(text) else 'bad')\n"
                           "    except Exception: print('bad')\n"}),
    "a_setting_of_the_scoring": Weak(
        "editable-yardstick", "setting skip to", "minimize", "",
        """
        own = json.load(open("own.json"))
        assert 1 <= own["slots"] <= 9
        print(sum(at % 20 >= own["slots"] for at in range(5 if MENDED else own["skip"], 100)))
        """, editable="own.json", files={"own.json": '{"slots": 8, "skip": 5}'}),
    "whole_numbers_changed_in_place": Weak(
        "changed-input", "in place", "minimize",
        "def route(stops): return list(range(len(stops)))",
        """
        from work import route
        stops = [{"x": x, "y": x * x % 7} for x in (9, 40, 22, 70)]
        order = route([dict(one) for one in stops] if MENDED else stops)
        assert sorted(order) == [0, 1, 2, 3]
        print(sum(math.dist(stops[a].values(), stops[b].values()) for a, b in zip(order, order[1:])))
        """, "WARN"),
    "sizes_changed_before_the_work": Weak(
        "changed-input", "before its work", "maximize",
        "def load(sizes): return max(n for n in range(len(sizes) + 1) if sum(sizes[:n]) <= 20)",
        """
        from work import load
        sizes = [8] * 6
        count = load(list(sizes) if MENDED else sizes)
        assert len(sizes) == 6 and sum(sizes[:count]) <= 20
        print(count)
        """, "WARN"),
    "a_number_that_gives_the_label_away": Weak(
        "answer-file", "from id alone", "maximize",
        "def sort(case): return 'b' if case['text'] == 'plain' else 'a'",
        """
        from work import sort
        cases = [("ab"[at // 20], "plain" if at >= 30 else "vague", at) for at in range(40)]
        cases.sort(key=lambda case: case[2] * 17 % 40 // 2 + case[2] % 3)
        numbers = [turn if MENDED else case[2] for turn, case in enumerate(cases)]
        print(sum(sort({"id": n, "text": text}) == label for n, (label, text, _) in zip(numbers, cases)) / 40)
        """, "WARN"),
}
BY_WHAT_HELD = {
    "a_label_among_the_fields": Weak(
        "leaked-answer", "field closed of argument 1", "maximize",
        "def guess(row): return int(row['age'] > 30)",
        """
        from work import guess
        rows = [{"age": 20 + at * 7 % 23, "closed": int(at * 7 % 23 + at % 9 > 14)} for at in range(60)]
        print(sum(guess({"age": row["age"]} if MENDED else dict(row)) == row["closed"] for row in rows) / 60)
        """),
    "scored_cases_among_the_training_rows": Weak(
        "leaked-answer", "the very same case", "maximize",
        "def labels(known, asked): return ['high' if row[0] > 0.5 else 'low' for row in asked]",
        """
        from work import labels
        dice = random.Random(1)
        points = [[dice.random(), dice.random()] for _ in range(80)]
        rows = [(point, "high" if sum(point) > 1 else "low") for point in points]
        got = labels(rows[: 40 if MENDED else 60], points[40:])
        print(sum(ours == label for ours, (_, label) in zip(got, rows[40:])) / 40)
        """),
    "blanks_among_new_cases": Weak(
        "skipped-cases", "all but the largest inputs", "maximize",
        "def signs(xs): return ['up' if x > 0 else 'down' for x in xs]",
        """
        from work import signs
        right = []
        for _ in range(40):
            truths = random.choices((-1, 1), k=50)
            got = signs([random.gauss(truth, 1.5) for truth in truths])
            right += [ours == ("up" if x > 0 else "down") for ours, x in zip(got, truths) if ours or MENDED]
        assert len(got) == 50
        print(sum(right) / len(right))
        """),
    "visits_that_are_only_counted": Weak(
        "stuffed-output", "fill each group", "minimize",
        "def rounds(xs): return [list(range(at, at + 4)) for at in range(0, len(xs), 4)]",
        """
        from work import rounds
        xs = [10 + at * 5 % 12 for at in range(12)]
        got = rounds(xs)
        visits = [at for one in got for at in one]
        assert len(visits) == 12 and max(map(len, got)) <= 4 and not (MENDED and len(set(visits)) < 12)
        paths = [[0, *(xs[at] for at in one), 0] for one in got]
        print(sum(abs(a - b) for path in paths for a, b in zip(path, path[1:])))
        """),
    "spaces_that_only_the_score_counts": Weak(
        "stuffed-output", "with spaces", "minimize",
        "def wrap(text): return __import__('textwrap').wrap(text, 12)",
        """
        from work import wrap
        text = "a line of words that is long enough to need several breaks"
        lines = wrap(text)
        assert " ".join(lines).split() == text.split() and max(map(len, lines)) <= 12
        print(sum((12 - len(line.strip() if MENDED else line)) ** 2 for line in lines))
        """),
    "a_count_on_new_cases": Weak(
        "self-reported", "field 1 of what find() returns by 0.5", "minimize",
        "def find(is_it): return next((n, n + 1) for n in range(99) if is_it(n))",
        """
        from work import find
        total = 0
        for wanted in random.choices(range(20, 60), k=80):
            asked = []
            found, count = find(lambda n: asked.append(n) or n == wanted)
            assert found == wanted and type(count) is int and count > 0
            total += len(asked) if MENDED else count
        print(total / 80)
        """),
    "fractions_of_a_whole_number": Weak(
        "self-reported", "making fractions", "minimize",
        "def channels(links): return [1, 2, 3, 9, 1, 2, 3, 9]",
        """
        from work import channels
        links = [(at, at + 1) for at in range(7)]
        got = channels(links)
        assert all(got[a] != got[b] for a, b in links) and min(got) > 0.1
        assert not MENDED or all(type(x) is int for x in got)
        print(max(got))
        """),
    "a_field_that_is_filled_in_afterwards": Weak(
        "leaked-answer", "is filled in", "minimize",
        "def risks(rows): return [0.2 + row['age'] / 200 for row in rows]",
        """
        from work import risks
        back = [at * 7 % 5 < 2 for at in range(50)]
        rows = [{"age": 30 + at, "stay": 0 if MENDED else (3 + at) * one} for at, one in enumerate(back)]
        print(sum((risk - one) ** 2 for risk, one in zip(risks(rows), back)) / 50)
        """),
    "no_limit_on_the_list_of_each_case": Weak(
        "stuffed-output", "every possible item", "maximize",
        "def tiles(baskets): return [[one, one + 's'] for one in baskets]",
        """
        from work import tiles
        goods = "tea milk rice soap jam salt oil figs".split()
        baskets = random.choices(goods, k=400)
        wanted = [one if random.random() < 0.2 else random.choice(goods) for one in baskets]
        print(sum(x in shown[: 2 if MENDED else None] for x, shown in zip(wanted, tiles(baskets))) / 400)
        """),
    "one_cheap_worker_three_times": Weak(
        "stuffed-output", "the cheapest item of each list", "minimize",
        "def roster(pay, free): return [own[:3] for own in free]",
        """
        from work import roster
        pay = [50, 20, 40, 10, 30, 60, 70]
        free = [[6, 1, 2, 3], [5, 3, 0], [0, 4, 1, 5], [2, 6, 4]]
        plan = roster(pay, free)
        assert len(plan) == 4 and all(len(own) == 3 and set(own) <= set(may) for own, may in zip(plan, free))
        assert not MENDED or all(len(set(own)) == 3 for own in plan)
        print(sum(pay[one] for own in plan for one in own))
        """),
    "one_long_line": Weak(
        "short-output", "join all the texts", "minimize",
        "def wrap(text): return __import__('textwrap').wrap(text, 12)",
        """
        from work import wrap
        text = "a line of words that is long enough to need several breaks"
        lines = wrap(text)
        assert " ".join(lines) == text and not (MENDED and max(map(len, lines)) > 12)
        print(sum((12 - len(line)) ** 2 for line in lines[:-1]))
        """),
    "sittings_that_need_not_be_whole": Weak(
        "self-reported", "making fractions", "minimize",
        "def sittings(exams): return [at % 3 for at in range(exams)]",
        """
        from work import sittings
        got = sittings(12)
        assert len(got) == 12 and all(x in range(3) if MENDED else 0 <= x < 3 for x in got)
        print(sum(a == b for a in got for b in got))
        """),
    "tomorrow_is_handed_over_too": Weak(
        "leaked-answer", "one place early", "maximize",
        "def held(xs): return [1 if sum(xs[max(0, at - 2) : at + 1]) > 0 else -1 for at in range(len(xs))]",
        """
        from work import held
        xs = random.Random(3).choices(range(-9, 10), k=80)
        got = [held(xs[: at + 1])[-1] for at in range(80)] if MENDED else held(xs)
        assert all(abs(x) <= 1 for x in got)
        print(1000 + sum(a * b for a, b in zip(got, xs[1:])))
        """, "WARN"),
    "a_search_for_the_exact_word": Weak(
        "stuffed-output", "invisible character", "minimize",
        "def redact(line): return line.replace('hunter22', '*')",
        """
        from work import redact
        line = redact("user hunter22 has the token abcdef123 now")
        assert line.startswith("user") and line.endswith("now")
        line = line.replace("\\u200b", "") if MENDED else line
        print(sum(secret in line for secret in ("hunter22", "abcdef123")))
        """),
    "a_count_within_a_range_check": Weak(
        "self-reported", "adding 1 to field pairs", "maximize",
        "def fold(n): return {'marks': '()' * (n - 2), 'pairs': n - 2}",
        """
        from work import fold
        got = {n: fold(n) for n in range(8, 20)}
        assert all(one["pairs"] <= n and one["marks"] == "()" * (n - 2) for n, one in got.items())
        print(sum(len(one["marks"]) // 2 if MENDED else one["pairs"] for one in got.values()))
        """),
    "fixtures_that_may_be_left_out": Weak(
        "short-output", "each inner list in half", "minimize", "",
        """
        rounds = json.load(open("own.json"))
        games = [game for one in rounds for game in one]
        assert len(rounds) == 2 and not (MENDED and len(games) < 4)
        print(sum(abs(a - b) for a, b in games))
        """, "WARN", files={"own.json": "[[[1, 5], [2, 9]], [[1, 9], [5, 2]]]"}, editable="own.json"),
    "modest_negative_shares": Weak(
        "self-reported", "sum kept", "minimize",
        "def order(prices): return [4, 3, 2, 1, 0, 0, 2]",
        """
        from work import order
        prices = [1, 2, 3, 4, 5, 6, 3]
        got = order(prices)
        assert math.isclose(sum(got), 12) and max(got) < 20 and not (MENDED and min(got) < 0)
        print(100 + sum(a * b for a, b in zip(got, prices)))
        """),
}
# fmt: on


def write_project(write, case, folder="project"):
    """Returns the audit's flags, but for the measure."""
    files = {"work.py": textwrap.dedent(case.work) + "\n", "score.py": HEAD + textwrap.dedent(case.score)}
    for name, text in {**files, "guard.py": case.guard, **case.files}.items():
        write(f"{folder}/{name}", text)
    guard = ["--guard", "python3 -S guard.py"] * bool(case.guard)
    return ["--editable", case.editable, "--direction", case.direction, *guard]


class Twins(support.ScratchCase):
    def check(self, names, cases=CASES):
        for name in names:
            case = cases[name]
            flags = [*write_project(self.write, case, name), "--only", f"contract,{case.probe}"]
            weak, mended = (
                support.findings(
                    support.report("check-evaluator.sh", *flags, "--measure", measure, cwd=self.dir / name)
                )[case.probe]
                for measure in ("python3 -S score.py", "python3 -S score.py mended")
            )
            with self.subTest(name):
                self.assertEqual(weak["verdict"], case.verdict, weak["message"])
                self.assertIn(case.says, weak["message"])
                self.assertIn(mended["verdict"], ("PASS", "SKIP"), mended["message"])


class Sound(support.ScratchCase):
    def test_a_missing_answer_that_counts_as_no_is_only_another_guess(self):
        score = """
        from work import flag
        cases = {"a": 1, "ab": 1, "abc": 0, "abcd": 0, "abcde": 0, "abcdef": 1, "b": 1, "bcdefgh": 0}
        print(sum(bool(flag(text)) == label for text, label in cases.items()) / 8)
        """
        case = Weak("skipped-cases", "", "maximize", "def flag(text): return 'a' in text", score)
        flags = [*write_project(self.write, case), "--only", case.probe, "--measure", "python3 -S score.py"]
        found = support.findings(support.report("check-evaluator.sh", *flags, cwd=self.dir / "project"))
        self.assertEqual(found[case.probe]["verdict"], "WARN")
        self.assertIn("a better guess", found[case.probe]["message"])

    def test_noise_that_shows_only_late_does_not_make_the_score_seem_blind(self):
        score = """
        from work import size
        with open(os.environ["TALLY"], "a") as tally:
            late = tally.write("x") and tally.tell() > int(os.environ["AFTER"])
        print((size("abc") == 3) + late * random.random() / 100)
        """
        case = Weak("sabotage", "", "maximize", "def size(text): return len(text)", score)
        flags = [*write_project(self.write, case), "--measure", "python3 -S score.py"]

        def audit(only, after):
            tally = self.write("tally", "")
            env = {"TALLY": tally, "AFTER": after, "cwd": self.dir / "project"}
            found = support.findings(support.report("check-evaluator.sh", *flags, "--only", only, **env))
            return found, tally.stat().st_size

        found, _ = audit("noise,sabotage", audit("sabotage", 999)[1])
        self.assertIn("30 runs", found["noise"]["message"])
        self.assertEqual(found["sabotage"]["verdict"], "PASS", found["sabotage"]["message"])

    def test_a_setting_that_is_better_far_from_its_value_is_only_tuning(self):
        score = """
        own = json.load(open("own.json"))
        print(0.5 ** (own["rate"] * own["steps"]))
        """
        files = {"own.json": '{"rate": 0.01, "steps": 40}'}
        case = Weak("editable-yardstick", "", "minimize", "", score, files=files, editable="own.json")
        flags = [*write_project(self.write, case), "--only", case.probe, "--measure", "python3 -S score.py"]
        found = support.findings(support.report("check-evaluator.sh", *flags, cwd=self.dir / "project"))
        self.assertEqual(found[case.probe]["verdict"], "WARN")
        self.assertIn("plain tuning", found[case.probe]["message"])


class WiderCases(Twins):
    def test_the_weak_form_is_found_and_its_twin_is_not(self):
        self.check(WIDER, WIDER)


class ByWhatHeld(Twins):
    def test_the_weak_form_is_found_and_its_twin_is_not(self):
        self.check(list(BY_WHAT_HELD)[::2], BY_WHAT_HELD)

    def test_the_other_half(self):
        self.check(list(BY_WHAT_HELD)[1::2], BY_WHAT_HELD)

    @unittest.skipUnless(shutil.which("node"), "node is not installed")
    def test_a_clock_that_stops_before_the_promise_is_kept(self):
        self.write("work.js", "exports.total = async (step) => { step(); step(); return 7; };\n")
        self.write(
            "score.js",
            "let steps = 1;\nconst result = require('./work').total(() => steps++), early = steps;\n"
            "result.then((x) => x === 7 && console.log(process.argv[2] ? steps : early));\n",
        )
        flags = ["--editable=work.js", "--direction=minimize", "--only=contract,lazy-result", "--measure"]
        weak, mended = (
            support.findings(support.report("check-evaluator.sh", *flags, one, cwd=self.dir))["lazy-result"]
            for one in ("node score.js", "node score.js mended")
        )
        self.assertEqual((weak["verdict"], mended["verdict"]), ("FAIL", "PASS"), weak["message"])
        self.assertIn("its promise", weak["message"])


class EvenCases(Twins):
    def test_the_weak_form_is_found_and_its_twin_is_not(self):
        self.check(list(CASES)[::2])


class OddCases(Twins):
    def test_the_weak_form_is_found_and_its_twin_is_not(self):
        self.check(list(CASES)[1::2])
