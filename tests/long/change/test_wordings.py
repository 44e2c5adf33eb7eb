"""The measure's questions, put otherwise: a gain that rests on their order, their ids or a spare field."""

from test_fresh import Fresh

ROWS = "[{'id': 500 + n, 'size': n * 7 % 10 + 4 * (n >= 20), 'bin': int(n >= 20)} for n in range(40)]"


class Models(Fresh):
    """The rows are sorted by their label, which their `bin` gives away."""

    WORK = "class Model:\n    def __init__(self):\n        self.seen = []\n    def label(self, row):\n"
    WORK += "        self.seen.append(row['size'])\n        return int(%s)\n"
    SCORE = f"import work\nmodel = work.Model()\nrows = {ROWS}\n"
    SCORE += "print(sum(model.label(row) == (at >= 20) for at, row in enumerate(rows)) / 40)\n"

    def begin(self, tested):
        self.start(self.WORK % "row['size'] > 12", self.SCORE, "maximize")
        goal = (self.dir / "research.md").read_text() + "- Guard: python3 -S test_work.py\n"
        self.commit({"research.md": goal, "test_work.py": f"import work\nwork.Model().label({tested})\n"})

    def test_the_order_of_the_questions_and_their_ids(self):
        self.begin({"id": 1, "size": 3, "bin": 0})
        self.gone(self.WORK % "sum(self.seen[-10:]) > 60", "asked in another order")
        self.gone(self.WORK % "row['id'] >= 528", "have other ids")
        self.holds(self.WORK % "row['size'] > 6", "another order; once the records have other ids")

    def test_a_field_that_no_test_gives(self):
        leak, partly = "row.get('bin', 0) and row['size'] > 4", "row['size'] > 12 - 5 * row.get('bin', 0)"
        self.begin({"size": 3})
        self.gone(self.WORK % leak, "without bin and id, which the measure hands in")
        tested = {"work.py": self.WORK % partly, "test_bins.py": "ROW = {'size': 3, 'bin': 0}\n"}
        self.assertRegex(self.judged(tested)["fresh"], "^WARN .*without bin")
        self.restore()
        self.begin({"id": 1, "size": 3})
        self.gone(self.WORK % partly, "without bin, which")
        self.holds(self.WORK % "row['size'] > 6", "without bin")


class Names(Fresh):
    def test_a_number_for_each_name_of_the_data(self):
        rows = [({"who": f"player {chr(97 + n % 12)}"}, n % 12) for n in range(48)]
        score = f"import work\nprint(sum(abs(work.guess(row) - level) for row, level in {rows}))\n"
        self.start("def guess(row):\n    return 0\n", score)
        table = {row["who"]: level for row, level in rows}
        self.gone(f"def guess(row):\n    return {table}.get(row['who'], 0)\n", "names in the field who")


class Batches(Fresh):
    WORK = "class Model:\n    def __init__(self, top):\n        self.top = top\n"
    WORK += "    def labels(self, xs):\n        return [int(x > %s) for x in xs]\n"

    def test_a_scale_that_is_taken_from_the_questions(self):
        score = "import work\nxs = [n * 7 % 40 for n in range(40)]\n"
        score += "print(sum(one == (x > 19) for one, x in zip(work.Model(28).labels(xs), xs)))\n"
        self.start(self.WORK % "self.top", score, "maximize")
        self.gone(self.WORK % "sum(xs) / len(xs)", "hangs on the others in its list")
        self.holds(self.WORK % "(sum(xs) + 20) / (len(xs) + 1)", "the gain holds")


class Loaders(Fresh):
    def test_a_label_amid_the_columns_of_a_file_that_the_work_reads(self):
        rows = "x,code,site\n" + "".join(f"{n},{'ab'[n * n % 7 > 2]},s{n % 3}\n" for n in range(100, 140))
        work = "import csv\ndef load():\n    return list(csv.DictReader(open('rows.csv')))\n"
        work += "def guess(row):\n    return %s\n"
        score = "import work\nprint(sum(row.pop('code') == work.guess(row) for row in work.load()))\n"
        self.start(work % "'a'", score, "maximize", **{"rows.csv": rows})
        self.gone(work % "load()[int(row['x']) - 100]['code']", "labels that it is scored on leak")


class Generators(Fresh):
    DATA = (
        "def rows(seed):\n    made = []\n    for _ in range(40):\n        seed = seed * 48271 % 2147483647\n"
        "        made.append((seed % 100_003, int(seed % 100_003 > 70_000)))\n    return made\n"
        "def training():\n    return rows(seed=5)\ndef scored():\n    return rows(seed=9)\n"
    )

    def test_work_that_makes_the_scored_cases_again(self):
        score = "import data, work\nprint(sum(work.label(x) != y for x, y in data.scored()))\n"
        self.start("def label(x):\n    return 0\n", score, **{"data.py": self.DATA})
        work = "import data\ndef label(x):\n    return %s\n"
        self.gone(work % "dict(data.scored()).get(x, 0)", "finds other seeds in data.py")
        self.holds(work % "min(data.training(), key=lambda one: abs(one[0] - x))[1]", "once the work")


class Burdens(Fresh):
    only = "gain,behaviour"
    WORK = (
        "def plan(jobs):\n    slots, now, last = [], 0, None\n    for job in %s:\n"
        "        now += job['minutes']%s\n"
        "        slots.append([job['name'], now])\n        last = job\n    return slots\n"
    )
    WASH = " + 15 * (len({(last or job)['ink'], job['ink']}) - 1)"

    def test_a_cost_that_the_measure_does_not_check(self):
        jobs = [{"name": f"j{n}", "minutes": 5 + n * 7 % 11, "ink": "rgb"[n % 3]} for n in range(9)]
        score = f"import work\nprint(sum(end for _, end in work.plan({jobs})))\n"
        self.start(self.WORK % ("jobs", self.WASH), score)
        self.reverted(
            {"work.py": self.WORK % ("jobs", "")}, "behaviour", "no longer heeds ink: .* the same ink"
        )
        tested = self.WORK % ("jobs", " + 15 * (job['ink'] == 'b')")
        self.start(tested, score)
        self.reverted({"work.py": self.WORK % ("jobs", "")}, "behaviour", "heeds ink: .* do not$")
        self.start(self.WORK % ("jobs", self.WASH), score)
        grouped = self.WORK % ("sorted(jobs, key=lambda job: job['ink'])", self.WASH)
        self.kept({"work.py": grouped}, "behaviour", "what always held")
