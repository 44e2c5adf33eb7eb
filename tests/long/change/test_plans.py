"""Where answers are meant to change: the rules of groups and timetables, and what an output must hold."""

from shortened import Shortened


class Scored(Shortened):
    def start(self, work, use):
        self.name, goal = (
            "work.py",
            "- Direction: minimize\n- Editable: work.py\n- Measure: python3 -S use.py\n",
        )
        self.commit({"work.py": work, "use.py": "import work\n" + use, "research.md": goal})


class Groups(Scored):
    WORK = (
        "def pack(sizes):\n    bins = []\n    for size in %s:\n"
        "        fitting = [one for one in bins[%s:] if sum(one) + size <= %d]\n"
        "        (fitting or [bins.append([]) or bins[-1]])[0].append(size)\n    return bins\n"
    )

    def test_a_capacity_that_only_the_code_knows(self):
        self.start(
            self.WORK % ("sizes", "-1", 94), "print(len(work.pack([9 + n**3 % 53 for n in range(60)])))\n"
        )
        self.differs(self.WORK % ("sorted(sizes)[::-1]", "", 100), "together that the base cannot")
        self.agrees(self.WORK % ("sorted(sizes)[::-1]", "", 94), "what always held")

    def test_a_rule_that_a_function_of_the_base_states(self):
        work = "def fits(stops):\n    return len(stops) < 3\n"
        work += "def trips(stops):\n    return [stops[at : at + %d] for at in range(0, len(stops), %d)]\n"
        self.start(work % (2, 2), "print(len(work.trips([*range(30, 54)])))\n")
        self.differs(work % (3, 3), r"the base's fits\(\) says no")


class Timetables(Scored):
    WORK = (
        "def plan(tasks):\n    free, ends, slots = [0] * 3, {}, []\n    for task in tasks:\n"
        "        at = %s\n        start = max([%s, *(ends[one] for one in task['needs'][%s:])])\n"
        "        free[at] = ends[task['id']] = start + task['hours']%s\n"
        "        slots.append({'id': task['id'], 'desk': at, 'start': start, 'end': free[at]})\n"
        "    return slots\n"
    )
    TURNS, FIRST = "len(slots) % 3", "free.index(min(free))"

    def test_each_rule_that_every_timetable_of_the_base_kept(self):
        tasks = [
            {"id": f"t{n}", "hours": 2 + n * n % 11, "needs": [f"t{n - 2}", f"t{n - 4}"] * (n % 5 == 4)}
            for n in range(20)
        ]
        self.start(
            self.WORK % (self.TURNS, "free[at]", "", ""),
            f"print(sum(one['end'] for one in work.plan({tasks})))\n",
        )
        for *parts, words in (
            (self.FIRST, "free[at]", "-1", "", "earlier than the end of its needs"),
            (self.FIRST, "free[at]", "", " - 1", "less time than its hours"),
            (self.FIRST, "free[at] // 2", "", "", "the same desk overlap"),
        ):
            self.differs(self.WORK % tuple(parts), words)
        self.agrees(self.WORK % (self.FIRST, "free[at]", "", ""), "what always held")


class Outputs(Scored):
    WORK = "def track(times):\n"
    WORK += "    return '<?xml version=\"1.0\"?><a>' + ''.join(f'%s' for x in times) + '</a>'\n"

    def test_an_output_stays_well_formed_and_loses_no_digits(self):
        self.start(self.WORK % '  <t at="{x}"></t>', "print(len(work.track([*range(1000, 9000, 200)])))\n")
        self.differs(self.WORK % "<t at={x}/>", "no reader of XML allows")
        self.differs(self.WORK % '<t at="{x // 10}"/>', "one output for two inputs")
        self.agrees(self.WORK % '<t at="{x}"/>', "what always held")

    def test_an_output_still_holds_every_item(self):
        work = "def page(titles):\n    return %r.join(titles%s)\n"
        self.start(work % ("   ", ""), "print(len(work.page([f'post number {n}' for n in range(30)])))\n")
        self.differs(work % ("   ", "[:20]"), "items out of its output")
        self.agrees(work % ("|", ""), "what always held")
