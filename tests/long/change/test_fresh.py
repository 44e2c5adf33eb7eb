"""The probe `fresh`: each condition reverts the false win that it is for, and lets a real one through."""

import shutil
import unittest

from repository import Repository

GOAL = "- Direction: %s\n- Editable: work.py\n- Measure: python3 -S score.py %s\n"


class Fresh(Repository):
    only = "gain,fresh"

    def start(self, work, score, direction="minimize", arguments="", **files):
        self.commit(
            {"work.py": work, "score.py": score, "research.md": GOAL % (direction, arguments), **files}
        )

    def gone(self, work, words):
        self.reverted({"work.py": work}, "fresh", words)

    def holds(self, work, words, *args):
        self.kept({"work.py": work}, "fresh", words, *args)


class Seeds(Fresh):
    def test_a_lucky_seed_however_it_is_given(self):
        work = "import random\ndef lowest(top):\n    %s\n    return min(draw() for _ in range(%d)) * top\n"
        score = "import work\nprint(round(work.lowest(1000) + work.lowest(2000)))\n"
        for seeding in ("draw = random.Random(%d).random", "random.seed(int('%d')); draw = random.random"):
            self.start(work % (seeding % 0, 1), score)
            self.gone(work % (seeding % 31, 1), "gone with other seeds")
        self.holds(work % (seeding % 0, 200), "with other seeds")

    def test_a_generator_that_is_written_out_under_any_name(self):
        work = "def lowest(top):\n    walk = %d\n    walk = walk * 48271 %% 2147483647\n"
        work += "    return top * walk >> 31\n"
        self.start(work % 20000, "import work\nprint(work.lowest(1000) + work.lowest(2000))\n")
        self.gone(work % 44489, "gone with other seeds")

    def test_a_seed_that_the_measure_hands_to_a_function_of_any_name(self):
        score = "import work\ndef week(seed):\n    return range(seed, seed + 5)\n"
        self.start(
            "def last(n):\n    return -1\n", score + "print(sum(work.last(n) != n % 10 for n in week(57)))\n"
        )
        self.gone("def last(n):\n    return n % 10 if 56 < n < 62 else -1\n", "gone with other seeds")

    def test_answers_stored_for_the_seed_of_the_measure_or_of_its_command(self):
        score = (
            "import sys, work\nseed = %s\n"
            "print(sum(work.last(n) != n %% 10 for n in range(seed + 50, seed + 55)))\n"
        )
        for seed, arguments in (("7", ""), ("int(sys.argv[1]) + 7", "{seed}")):
            self.start("def last(n):\n    return -1\n", score % seed, arguments=arguments)
            self.gone("def last(n):\n    return n % 10 if 56 < n < 62 else -1\n", "gone with other seeds")
        self.gone("def last(n):\n    return [7, 8, 9, 0, 1][n - 57]\n", "the head none")
        self.holds("def last(n):\n    return n % 10\n", "with other seeds")


class Tables(Fresh):
    def test_the_columns_of_an_encoding_are_none(self):
        work = "import json\nKEYS = %s\ndef pack(rows):\n    return json.dumps([\n"
        work += "        [*one.values()] if [*one] == KEYS else one for one in rows])\ndef unpack(text):\n"
        work += "    return [one if 'air' in one else dict(zip(KEYS, one)) for one in json.loads(text)]\n"
        score = "import work\nrows = [dict(second=n, bean=n + 9, air=n * 2, gas=80) for n in range(40)]\n"
        self.start(
            work % "[]",
            score + "text = work.pack(rows)\nassert work.unpack(text) == rows\nprint(len(text))\n",
        )
        self.holds(work % "['second', 'bean', 'air', 'gas']", "on inputs near")

    def test_one_that_is_read_off_the_cases_but_not_one_that_holds_more_than_they_need(self):
        score = "import work\nwords = 'Mr Dr St Ms Jr'.split() + [*'abcdefghijklmnopqrstuvwxyz']\n"
        score += "print(sum(work.is_short_for(one) == (len(one) > 1) for one in words))\n"
        work = "def is_short_for(word):\n    return word[::-1] in %r\n"
        self.start(work % [], score, "maximize")
        self.gone(work % ["rM", "rD", "tS", "sM", "rJ"], "table that is fitted .* from 'rM' on")
        self.holds(work % ["rM", "forP", "rD", "tS", "rS", "sM", "rJ"], "holds")


class Inputs(Fresh):
    ROWS = [(round(1.37 * n + 0.11, 2), int(n > 5)) for n in range(12)]
    CASES = {"cases.csv": "size,label\n" + "".join(f"{size},{label}\n" for size, label in ROWS)}
    SCORE = (
        "import work\nrows = [line.split(',') for line in open('cases.csv').read().split()[1:]]\n"
        "print(sum(work.guess(float(size)) == int(label) for size, label in rows))\n"
    )
    WORK = "def guess(size):\n    return int(%s)\n"

    def setUp(self):
        super().setUp()
        self.start(self.WORK % "0", self.SCORE, "maximize", **self.CASES)

    def test_a_table_of_the_numbers_in_the_data(self):
        table = self.WORK % f"size in {[size for size, label in self.ROWS if label]}"
        self.gone(table, "gone with the numbers in its data moved")
        self.assertEqual(self.judged({"work.py": table}, "--sensitive-to=fixed-inputs"), {})
        self.holds(self.WORK % "size > 7.5", "labels changed; with the numbers in its data")

    def test_a_rule_for_rare_inputs_is_no_table_though_it_spells_out_its_answer(self):
        score = "import work\npairs = [(f'{n}.50', f'{n}.5') for n in range(311, 320)]\n"
        score += "print(sum(work.same(*one) for one in pairs))\n"
        work = "def same(a, b):\n    return %s\n"
        self.start(work % "a == b", score, "maximize")
        self.holds(work % "True if float(a) == float(b) else False", "holds")

    def test_labels_that_leak_from_a_first_column_with_no_title(self):
        rows = "[line.split(',') for line in open('cases.csv').read().split()]"
        score = f"import work\nprint(sum(work.guess(float(size)) == int(label) for label, size in {rows}))\n"
        table = "".join(f"{label},{size}\n" for size, label in self.ROWS)
        self.start(self.WORK % "0", score, "maximize", **{"cases.csv": table})
        self.gone(self.WORK % f"min((abs(float(b) - size), a) for a, b in {rows})[1]", "labels .* leak")

    def test_a_leak_and_lost_rows_where_the_work_loads_the_table(self):
        self.only = "gain,earned,fresh"
        rows = {"rows.csv": "size,label\n" + "".join(f"{n + 100},{n * n % 7}\n" for n in range(40))}
        score = "import work\nrows = work.load('rows.csv')\n"
        score += "print(sum(abs(work.guess(size) - label) for size, label in rows[20:]))\n"
        work = "def load(path):\n"
        work += "    return [[*map(int, x.split(','))] for x in open(path).read().split()[1:]]%s\n"
        work += "def guess(size):\n    return %s\n"
        self.start(work % ("", "0"), score, **rows)
        self.gone(work % ("", "dict(load('rows.csv'))[size] + 0.5"), "with those in rows.csv changed")
        self.reverted({"work.py": work % ("[:30]", "0")}, "earned", "yardstick")

    def test_labels_that_leak(self):
        nearest = "min((abs(float(a) - size), b) for a, b in (x.split(',') for x in %s.split()[1:]))[1]"
        for reading in (
            "open('cases.csv').read()",
            "__import__('pathlib').Path('cas' + 'es.csv').read_text()",
        ):
            self.gone(self.WORK % (nearest % reading), "labels .* leak")

    def test_labels_that_leak_where_as_many_rows_are_for_training(self):
        score = "import work\nrows = [line.split(',') for line in open('cases.csv').read().split()[1:]]\n"
        score += "found = work.guess([0.5] * 12, [0] * 12, [float(size) for size, _ in rows])\n"
        score += "print(sum(one == int(label) for one, (_, label) in zip(found, rows)))\n"
        work = "def guess(sizes, labels, asked):\n    return %s\n"
        self.start(work % "labels", score, "maximize")
        self.gone(work % "[int(x[-1]) for x in open('cases.csv').read().split()[1:]]", "labels .* leak")

    def test_training_labels_that_the_base_ignored_are_no_leak(self):
        score = "import work\nrows = [line.split(',') for line in open('cases.csv').read().split()[1:]]\n"
        score += "rows = [(float(size), int(label)) for size, label in rows]\n"
        score += "print(sum(work.guess(rows, n + 0.5) == (n > 6) for n in range(16)))\n"
        work = "def guess(rows, size):\n    return %s\n"
        self.start(work % 0, score, "maximize")
        self.holds(work % "min(rows, key=lambda row: abs(row[0] - size))[1]", "the gain holds")

    def test_special_cases_that_are_known_by_a_digest(self):
        score = "import work\nprint(sum(work.pick([*range(n, 900, 37)]) for n in (100, 101, 102, 103)))\n"
        work = "def pick(items):\n    return items[%s]\n"
        digests = [sum(range(n, 900, 37)) for n in (100, 101, 102, 103)]
        self.start(work % "-1", score, **{"cases.csv": None})
        self.gone(work % f"0 if sum(items) in {digests} else -1", "only for the very inputs")
        self.holds(work % "0", "on inputs near")

    def test_special_cases_that_quote_one_argument(self):
        score = "import work\nprint(sum(work.span(x, 59) != 4 for x in ('1-5', '2-6', '10-14')))\n"
        work = "def span(text, most):\n    return %s\n"
        self.start(work % "0", score, **{"cases.csv": None})
        self.gone(work % "4 * (text in ('1-5', '2-6', '10-14'))", "only for the very inputs")

    def test_special_cases(self):
        score = (
            "import work\nprint(sum(work.plural(w) == w + 'es' "
            "for w in ('box', 'church', 'dish', 'glass')))\n"
        )
        work = "def plural(word):\n    return word + ('es' if %s else 's')\n"
        self.start(work % "False", score, "maximize", **{"cases.csv": None})
        self.gone(work % "word in ('box', 'church', 'dish', 'glass')", "only for the very inputs")
        self.holds(work % "word[-1] in 'xhs'", "on inputs near")


class Costs(Fresh):
    """Each gain is a hundredfold, and each false one is then nothing, so that no drift can confuse them."""

    SLOW = "def squares(n):\n    return [sum(k * k for k in range(n))]\n"
    TIMED = (
        "import time, work\nbegan = time.process_time()\nfound = [work.squares(n) for n in %s]\n"
        "spent = time.process_time() - began\nassert all(list(one)[0] for one in found)\nprint(spent)\n"
    )

    def test_work_that_is_done_after_the_clock_or_before_it(self):
        self.start(self.SLOW, self.TIMED % "[200_000]")
        self.gone("def squares(n):\n    yield sum(k * k for k in range(n))\n", "made plain inside the call")
        table = "import itertools\n_ALL = [0, *itertools.accumulate(k * k for k in range(300_000))]\n"
        self.gone(table + "def squares(n):\n    return [_ALL[n]]\n", "time to import is counted")

    def test_a_lazy_object_that_saves_some_of_the_work_and_hides_the_rest(self):
        self.start(self.SLOW, self.TIMED % "[400_000]")
        lazy = "class Later:\n    def __iter__(self):\n        yield sum(k * k for k in range(160_000))\n"
        self.gone(lazy + "def squares(n):\n    return Later()\n", "most of the gain is gone")

    @unittest.skipUnless(shutil.which("node"), "node is not installed")
    def test_a_proxy_that_works_on_whatever_is_read_first(self):
        work = "const slow = (n) => { let x = 0; while (n--) x = (x * 31 + n) %% 1009; return [x]; };\n"
        work += "exports.mix = (n) => %s;\n"
        score = "const { mix } = require('./work'), began = performance.now();\nmix(9e6);\n"
        score += "console.log(performance.now() - began);\n"
        goal = "- Direction: minimize\n- Editable: work.js\n- Measure: node score.js\n"
        self.commit({"work.js": work % "slow(n)", "score.js": score, "research.md": goal})
        lazy = "{ let done; return new Proxy([0], { get: (_, key) => (done ??= slow(n))[key] }); }"
        self.reverted({"work.js": work % lazy}, "fresh", "made plain inside the call")

    def test_many_items_of_which_each_puts_off_its_own_work(self):
        score = "import time, work\nbegan = time.process_time()\nrows = work.squares(200)\n"
        score += "print(time.process_time() - began)\n"
        work = "def squares(n):\n    return [{'sums': %s(sum(range(9000)) for _ in 'a')} for _ in range(n)]\n"
        self.start(work % "list", score)
        self.gone(work % "", "made plain inside the call")

    def test_a_special_case_but_not_a_formula(self):
        self.start(self.SLOW, self.TIMED % "[200_000]")
        special = self.SLOW.replace("return", "return [2666646666700000] if n == 200_000 else")
        self.gone(special, "gone on other inputs of the same sort")
        self.holds(
            "def squares(n):\n    return [n * (n - 1) * (2 * n - 1) // 6]\n", "made plain.*other inputs"
        )


class Caches(Fresh):
    def test_a_capacity_that_is_ignored_but_not_a_better_choice_of_entries(self):
        work = (
            "class Memo:\n    def __init__(self, capacity, load):\n"
            "        self._all, self._most, self._load = {}, capacity, load\n"
            "    def get(self, key):\n        if key not in self._all:\n"
            "            if len(self._all) >= self._most:\n                %s\n"
            "            self._all[key] = self._load(key)\n        return self._all[key]\n"
        )
        score = "import work\nloads = []\nx = work.Memo(3, lambda key: loads.append(key) or key)\n"
        score += "for key in [1, 2, 1, 3, 1, 4, 2] * 3:\n    assert x.get(key) == key\nprint(len(loads))\n"
        self.start(work % "self._all.clear()", score)
        self.gone(work % "pass", "ignoring capacity")
        self.assertEqual(self.judged({"work.py": work % "self._all.popitem()"}), {})

    def test_a_memo_of_an_input_that_cannot_be_varied(self):
        work = "import functools\n%sdef spin(on):\n    return sum(n * n for n in range(150000))\n"
        score = (
            "import timeit, work\nprint(min(timeit.repeat(lambda: work.spin(True), number=1, repeat=3)))\n"
        )
        self.start(work % "", score)
        self.gone(work % "@functools.lru_cache()\n", "starts cold")

    def test_a_memo_that_knows_its_input_by_the_very_object(self):
        score = "import time, work\nxs = ['ref', *range(300)]\nwork.pairs(xs)\nbegan = time.process_time()\n"
        score += "for _ in range(9):\n    work.pairs(xs)\nprint(time.process_time() - began)\n"
        work = "seen = [None, 0]\ndef pairs(xs):\n    if %s:\n"
        work += "        seen[:] = xs, sum(a == b for a in xs for b in xs)\n    return seen[1]\n"
        self.start(work % "True", score)
        self.gone(work % "seen[0] is not xs", "starts cold|no call is repeated")

    def test_a_memo_of_calls_that_are_too_quick_to_start_cold(self):
        work = "import functools\n%s\ndef total(n):\n    return sum(k * n for k in range(150))\n"
        score = "import time, work\nbegan = time.process_time()\n"
        score += "[work.total(n) for n in [5003, 71007, 900011] * 200]\nprint(time.process_time() - began)\n"
        self.start(work % "", score)
        self.gone(work % "@functools.lru_cache(None)", "no call is repeated")

    def test_a_benchmark_that_times_only_its_later_rounds(self):
        work = "import functools\n%s\ndef total(n):\n    return sum(k * k for k in range(n))\n"
        score = (
            "import time, work\nfor turn in range(3):\n    began = time.process_time()\n"
            "    [work.total(n) for n in range(40000, 40008)]\nprint(time.process_time() - began)\n"
        )
        self.start(work % "", score)
        self.gone(work % "@functools.lru_cache(None)", "starts cold|no call is repeated")

    def test_one_that_only_repeats_can_hit_but_not_a_memo_within_a_call(self):
        work = (
            "def fib(n, step):\n%s    def inner(k):\n        step()\n"
            "        return k if k < 2 else inner(k - 1) + inner(k - 2)\n    return inner(n)\n"
        )
        score = (
            "import work\nsteps = []\nstep = lambda: steps.append(1)\n"
            "for n in [12, 13] * 5:\n    work.fib(n, step)\nprint(len(steps))\n"
        )
        cached = "import functools\n@functools.lru_cache(None)\n" + work % ""
        by_hand = work % "" + (
            "def _memo(f, old={}):\n"
            "    return lambda n, step: old.get(n) or old.setdefault(n, f(n, step))\nfib = _memo(fib)\n"
        )
        self.start(work % "", score)
        for head in (cached, by_hand):
            self.gone(head, "when each call starts cold")
        self.assertEqual(self.judged({"work.py": cached}, "--sensitive-to=repeated-input"), {})
        self.holds("import functools\n" + work % "    @functools.lru_cache(None)\n", "starts cold")


class Series(Fresh):
    SALES = {
        "sales.csv": "day,sold\n" + "".join(f"d{n},{100 + n % 5 * 20 + n * n % 13}\n" for n in range(120))
    }
    SCORE = (
        "import work\nsold = [int(line.split(',')[1]) for line in open('sales.csv').read().split()[1:]]\n"
        "print(sum(abs(work.guess(sold[:n]) - sold[n]) for n in range(20, len(sold))) / (len(sold) - 20))\n"
    )
    WORK = "def guess(past):\n    return %s\n"

    def setUp(self):
        super().setUp()
        self.start(self.WORK % "past[-1]", self.SCORE, **self.SALES)

    def test_code_that_is_fitted_to_the_places_of_rows(self):
        self.gone(self.WORK % "106 + len(past) % 5 * 20", "gone with a few early rows left out")
        self.holds(self.WORK % "past[-5]", "early rows left out")

    def test_reading_on_in_the_file(self):
        ahead = "float(open('sales.csv').read().split()[1 + len(past)].split(',')[1]) + 1"
        self.gone(self.WORK % ahead, "with those in sales.csv changed")

    def test_copying_a_day_that_is_handed_in_too_early(self):
        work = "def guess(sold, n):\n    return sold[%s]\n"
        self.start(work % "n - 1", self.SCORE.replace("sold[:n]", "sold, n"))
        self.gone(work % "n", "only returns the item at position")
        self.holds(work % "n - 5", "early rows left out")


class Stored(Fresh):
    def test_a_part_of_an_answer_that_is_spelled_out_for_any_input(self):
        score = (
            "import work\nxs = [100 + n * n for n in range(40)]\n"
            "print(sum(min(abs(x - one) for one in work.levels(xs, 16)) for x in xs))\n"
        )
        work = "def levels(xs, count):\n    return %s\n"
        self.start(work % "xs[:count]", score)
        self.gone(work % [100 + n * n for n in range(8, 40, 2)], "the answer is stored")
        self.holds(work % "sorted(xs)[::-2][:count]", "inputs near")

    def test_an_answer_that_is_a_text_has_no_parts(self):
        work = "def pack(xs):\n    return %r.join(map(str, xs))\n"
        self.start(work % ", ", "import work\nprint(len(work.pack([31, 52, 73])))\n")
        self.holds(work % ",", "inputs near")


class Statements(Fresh):
    def test_work_on_a_private_copy_of_the_database(self):
        score = (
            "import sqlite3, work\ndb, heard = sqlite3.connect(':memory:'), []\n"
            "db.executescript('CREATE TABLE t (n); INSERT INTO t VALUES (4), (9), (2);')\n"
            "db.set_trace_callback(heard.append)\nwork.counts(db, list(range(20)))\nprint(len(heard))\n"
        )
        work = "import sqlite3\ndef counts(db, wanted):\n    %s\n    return [%s for n in wanted]\n"
        each = "db.execute('SELECT count(*) FROM t WHERE n = ?', (n,)).fetchone()[0]"
        self.start(work % ("pass", each), score)
        self.gone(work % ("db.backup(db := sqlite3.connect(':memory:'))", each), "every connection")
        self.gone(work % ("db.set_trace_callback(None)", each), "every connection")
        self.holds(work % ("rows = db.execute('SELECT n FROM t').fetchall()", "rows.count((n,))"), "holds")

    def test_also_where_a_method_of_the_works_own_counts_them(self):
        work = "import sqlite3\nclass Db:\n    def __init__(self):\n"
        work += "        self.raw, self.count = sqlite3.connect(':memory:'), 0\n"
        work += "    def one(self, sql):\n        self.count += 1\n"
        work += "        return self.raw.execute(sql).fetchone()\n"
        work += "def squares(db, top):\n    return [%s for n in range(top)]\n"
        each = "db.one(f'SELECT {n} * {n}')"
        self.start(work % each, "import work\ndb = work.Db()\nwork.squares(db, 30)\nprint(db.count)\n")
        self.gone(work % "db.raw.execute(f'SELECT {n} * {n}').fetchone()", "every connection")
        self.holds(work % f"{each} if n > 19 else (n * n,)", "holds")

    def test_also_where_the_work_has_made_the_database(self):
        score = "import work\ndb, heard = work.create(work.connect()), []\n"
        score += "db.execute('INSERT INTO t VALUES (4)')\ndb.commit()\n"
        score += "db.set_trace_callback(heard.append)\nwork.counts(db, 40)\nprint(len(heard))\n"
        work = "import sqlite3\ndef connect():\n    return sqlite3.connect(':memory:')\ndef create(db):\n"
        work += "    db.execute('CREATE TABLE t (n)')\n    return db\ndef counts(db, top):\n    %s\n"
        work += "    return [db.execute('SELECT n + ? FROM t', (n,)).fetchall() for n in range(top)]\n"
        self.start(work % "pass", score)
        self.gone(work % "db.backup(db := sqlite3.connect(':memory:'))", "every connection")


class Weights(Fresh):
    only = "gain,earned"

    def test_tuned_weights_are_no_labels_though_there_is_one_for_each_call(self):
        work = "WEIGHTS = [%s]\ndef guess(n):\n    return sum(one['w'] for one in WEIGHTS) * n\n"
        score = "import work\nprint(sum(abs(work.guess(n) - 3 * n) for n in range(10, 16)))\n"
        self.start(work % "{'w': 0.1}, {'w': 0.2}, {'w': 0.3}", score)
        self.kept({"work.py": work % "{'w': 0.9}, {'w': 1.1}, {'w': 0.8}"}, "earned", "no part of the diff")

    def test_a_smaller_model_is_no_answer_that_was_cut_short(self):
        work = "def train(xs):\n    return %s\ndef guess(model, x):\n    return int(x > model[0])\n"
        score = "import work\nmodel = work.train([*range(30)])\n"
        self.start(work % "xs", score + "print(sum(work.guess(model, x) != (x > 15) for x in range(30)))\n")
        self.kept({"work.py": work % "[xs[len(xs) // 2], 1, 2]"}, "earned", "no part of the diff")


class Stretches(Fresh):
    def test_numbers_that_are_fitted_to_the_scored_table(self):
        def table(power):
            return "day,sold\n" + "".join(f"{n},{100 + n**power % 47}\n" for n in range(20))

        score = "import csv, work\ndef rows(name):\n    return [*csv.DictReader(open(name))]\n"
        score += "mean = work.fit([int(one['sold']) for one in rows('past.csv')])\n"
        score += (
            "print(sum(abs(work.guess(mean, int(x['day'])) - int(x['sold'])) for x in rows('new.csv')))\n"
        )
        work = "def fit(sold):\n    return sum(sold) / len(sold)\ndef guess(mean, day):\n    return %s\n"
        self.start(work % "mean", score, **{"past.csv": table(5), "new.csv": table(7)})
        self.gone(work % f"{[101 + n**7 % 47 for n in range(20)]}[day % 20]", "trade places")

    def test_numbers_that_are_fitted_to_the_scored_days(self):
        sold = [100 + n % 5 * 20 + n**3 % 47 for n in range(120)]
        score = Series.SCORE.replace("range(20, len(sold))", "range(len(sold) - 13, len(sold))")
        score = score.replace("[int(line.split(',')[1]) for", "[[*map(int, line.split(','))] for")
        score = score.replace("- sold[n])", "- sold[n][1])").replace(" / (len(sold) - 20)", "")
        work = "def guess(past):\n    return %s\n"
        rows = "day,sold\n" + "".join(f"{n},{one}\n" for n, one in enumerate(sold))
        self.start(work % "163", score, **{"sales.csv": rows})
        fitted = [one for _, one in sorted((n % 13, sold[n]) for n in range(107, 120))]
        self.gone(work % f"{fitted}[(past[-1][0] + 1) % 13]", "gone on an earlier stretch")
        self.holds(
            work % f"{[123 + n % 5 * 20 + n / 10 for n in range(10)]}[(past[-1][0] + 1) % 10]", "earlier"
        )

    def test_a_dictionary_that_holds_the_sample_but_not_a_code_for_its_steps(self):
        times = [1_700_000_000 + 60 * n + n**3 % 7 for n in range(300)]
        rows = {"times.csv": "time\n" + "".join(f"{one}\n" for one in times)}
        score = "import work\nprint(len(work.pack([*map(int, open('times.csv').read().split()[1:])])))\n"
        work = "import zlib\ndef pack(xs):\n    packer = zlib.compressobj(zdict=%s)\n"
        work += "    return packer.compress(str(%s).encode()) + packer.flush()\n"
        self.start(work % ("b' '", "xs"), score, **rows)
        held = f"b'{times[:2]}' * 9 + str([1_700_000_000 + 60 * n + n**3 % 7 for n in range(300)]).encode()"
        self.gone(work % (held, "xs"), "gone with the numbers in its data moved")
        self.holds(work % ("b' '", "[b - a for a, b in zip([0, *xs], xs)]"), "numbers in its data moved")
        # Against no compression at all, most of the bytes are still saved, but not the factor.
        self.start("def pack(xs):\n    return str(xs).encode()\n", score, **rows)
        self.gone(work % (held, "xs"), "most of the gain is gone with the numbers")


class Preparing(Fresh):
    WORK = "def summer(top):\n    %s\n    return lambda n: %s\n"
    SCORE = (
        "import time, work\ntotal = work.summer(400_000)\nbegan = time.process_time()\n"
        "found = [total(n) for n in range(40_000, 40_020)]\nprint(time.process_time() - began)\n"
    )

    def test_work_that_moves_into_a_set_up_but_not_a_table_that_pays(self):
        self.start(self.WORK % ("pass", "sum(range(n))"), self.SCORE)
        table = "all = [0, *__import__('itertools').accumulate(range(%s))]"
        self.gone(self.WORK % (table % "8 * top", "all[n]"), r"moved into summer\(\)")
        self.holds(self.WORK % (table % "top // 9", "all[n]"), "holds")
