"""The probe `behaviour` on what ties calls together: an answer that is handed on, and stated relations."""

from shortened import Shortened
from test_behaviour import needs_node

MAY = "- Behaviour: may change\n"


class HandedOn(Shortened):
    """The score is the size of an index."""

    def start(self, work, use, name, run):
        self.name, goal = name, f"- Direction: minimize\n- Editable: {name}\n- Measure: {run}\n"
        self.commit({name: work, run.split()[-1]: use, "research.md": goal})

    def test_a_new_format_is_judged_by_what_its_reader_answers(self):
        work = "def index(ids):\n    return %s\ndef has(index, one):\n    return %s\n"
        use = "import work\nindex = work.index([5, 9, 7])\nwork.has(index, 9)\nprint(len(str(index)))\n"
        self.start(
            work % ("{'all the ids': [*ids]}", "one in index['all the ids']"),
            use,
            "work.py",
            "python3 -S use.py",
        )
        self.agrees(work % ("[*map(hex, ids)]", "hex(one) in index"), "what always held")
        self.differs(work % ("ids[:3]", "one in index"), r"x = index\(.*; has\(x, -?\d+\)")

    @needs_node
    def test_in_javascript(self):
        work = "exports.index = (ids) => %s;\nexports.most = (index) => Math.max(0, ...%s);\n"
        use = "const work = require('./work.js'), index = work.index([5, 9, 7]);\nwork.most(index);\n"
        use += "console.log(JSON.stringify(index).length);\n"
        self.start(work % ("({ ids })", "index.ids"), use, "work.js", "node use.js")
        self.differs(work % ("ids.map((x) => x % 256)", "index"), r"most\(x\)")


class Models(Shortened):
    def test_a_reader_that_now_answers_the_measure_otherwise_is_free_to(self):
        work = "def fit(xs):\n    return {'mean': %s}\ndef guess(model, x):\n    return x + model['mean']\n"
        use = (
            "import work\nmodel = work.fit([1, 2, 9])\nprint(sum(work.guess(model, x) for x in range(400)))\n"
        )
        self.name, goal = (
            "work.py",
            "- Direction: minimize\n- Editable: work.py\n- Measure: python3 -S use.py\n",
        )
        self.commit({"work.py": work % "sum(xs)", "use.py": use, "research.md": goal})
        self.agrees(work % "sum(xs) / 2", "what always held")


class Stated(Shortened):
    variations = 0
    USE = "import work\nfor n in range(4):\n    work.high([(7 * at + n) % 11 + 1 for at in range(24)])\n"
    WORK = "def high(xs):\n    # %s\n    return [%s for at, x in enumerate(xs)]\n"
    RISES, RISES_AGAIN = "x > xs[max(0, at - 1)]", "x > xs[max(0, at - 2)]"

    def test_each_relation_binds_only_where_the_comments_state_it(self):
        for said, wrong, words in (
            ("It runs live.", "x > xs[-1]", "looks ahead"),
            ("In any unit.", "x > xs[0] + 3", "depends on the unit"),
            ("From any baseline.", "x > 2 * xs[0]", "depends on where zero lies"),
        ):
            with self.subTest(said):
                self.start(self.WORK % (said, self.RISES), self.USE, MAY)
                self.differs(self.WORK % (said, wrong), words)
        self.agrees(self.WORK % (said, self.RISES_AGAIN), "what always held")
        self.agrees(self.WORK % (said, "x > xs[-1]"), "what always held")

    def test_a_forecast_must_not_move_with_its_own_item(self):
        self.start(self.WORK % ("A forecast.", "sum(xs[:at])"), self.USE, MAY)
        self.agrees(self.WORK % ("A forecast.", "sum(xs[:at][-3:])"), "what always held")
        self.differs(self.WORK % ("A forecast.", "sum(xs[: at + 1])"), "what it is to foresee")

    def test_what_is_stated_of_a_neighbour_binds_nothing(self):
        above = "# It runs live.\ndef _rises(xs, at):\n    return xs[at] > xs[max(0, at - 1)]\n"
        self.start(
            "LIMIT = 3\nSPARE = 4\n" + above + self.WORK % ("Marks peaks.", "_rises(xs, at)"), self.USE, MAY
        )
        self.agrees(above + self.WORK % ("Marks peaks.", "x > xs[-1]"), "what always held")

    def test_a_few_items_are_fair_where_the_base_refuses_only_none(self):
        work = "def guess(xs):\n    if not xs:\n        raise ValueError('none')\n    return xs[%d]\n"
        use = (
            "import work\nwork.guess([*range(30)])\ntry:\n    work.guess([])\nexcept ValueError:\n    pass\n"
        )
        self.variations = 700
        self.start(work % -1, use, MAY)
        self.differs(work % -7, "now fails where it gave an answer")

    def test_nor_where_the_base_breaks_it(self):
        self.start(self.WORK % ("It runs live.", "x > xs[-2]"), self.USE, MAY)
        self.agrees(self.WORK % ("It runs live.", "x > xs[-1]"), "what always held")
