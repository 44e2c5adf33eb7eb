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


class Named(Scored):
    """Plans whose items are known by their names, whatever the form of the answer."""

    GUESTS = [{"name": f"g{n}", "size": 1 + n * n % 7, "smokes": n % 6 == 0} for n in range(24)]
    TABLES = (
        "def seat(guests):\n    tables = []\n    for one in %s:\n"
        "        free = [own for own in tables[%s:] if sum(x['size'] for x in [*own, one]) < 13 and %s]\n"
        "        (free or [tables.append([]) or tables[-1]])[0].append(one)\n"
        "    return {x['name']: at for at, own in enumerate(tables) for x in own}\n"
    )
    APART = "own[0]['smokes'] == one['smokes']"

    def test_a_pair_that_the_base_keeps_apart(self):
        self.start(
            self.TABLES % ("guests", "-1", self.APART), f"print(max(work.seat({self.GUESTS}).values()))\n"
        )
        self.differs(
            self.TABLES % ("guests", "", True), r"together that the base cannot \('g\d+' and 'g\d+'\)"
        )
        self.agrees(self.TABLES % ("guests", "", self.APART), "what always held")

    SHIFTS = (
        "def share(jobs, crew):\n    shifts = [{'who': one['name'], 'jobs': [], 'size': 0} for one in crew]\n"
        "    for at, job in enumerate(%s):\n"
        "        able = [own for own, one in zip(shifts, crew) if %s]\n"
        "        if not able:\n            raise ValueError('nobody can')\n"
        "        own = %s\n        own['jobs'] += [job['name']]\n        own['size'] += job['size']%s\n"
        "    return shifts\n"
    )
    ABLE, LIGHTEST = "one['hardy'] or not job['smokes']", "min(able, key=lambda one: one['size'])"

    def test_each_job_goes_once_to_someone_who_can_do_it_and_is_counted(self):
        crew = [{"name": name, "hardy": name == "Ann"} for name in ("Ann", "Bo", "Cy")]
        use = f"print(max(one['size'] for one in work.share({self.GUESTS}, {crew})))\n"
        self.start(self.SHIFTS % ("jobs", self.ABLE, "able[at % 2 % len(able)]", ""), use)
        for *parts, words in (
            ("jobs", f"{self.ABLE} or len(jobs) > 20", self.LIGHTEST, "", "with '(Bo|Cy)'"),
            ("jobs[:20]", self.ABLE, self.LIGHTEST, "", "each item of jobs into one group"),
            ("[x for x in jobs if x['size']]", self.ABLE, self.LIGHTEST, "", "leaves out an item of jobs"),
            ("jobs + jobs[:1]", self.ABLE, self.LIGHTEST, "", "names an item of jobs more than once"),
            ("jobs", self.ABLE, self.LIGHTEST, " * 0.9", "less size than its items' sum of size"),
        ):
            self.differs(self.SHIFTS % tuple(parts), words)
        self.agrees(self.SHIFTS % ("jobs", self.ABLE, self.LIGHTEST, ""), "what always held")

    def test_a_choice_of_one_job_and_one_hand(self):
        work = "def pick(jobs, crew):\n    pairs = [(a, b) for a in jobs for b in crew if %s]\n"
        work += "    return pairs and dict(zip(('job', 'hand'), %s)) or None\n"
        jobs = [{"id": n, "size": 1 + n * n % 7, "smokes": n % 3 == 0} for n in range(14)]
        crew = [{"id": n, "hardy": n == 0, "pace": 5 - n} for n in range(3)]
        use = f"picks = [work.pick({jobs}[n : n + 4], {crew}) for n in range(10)]\n"
        able, best = (
            "b['hardy'] or not a['smokes']",
            "min(pairs, key=lambda one: one[0]['size'] * one[1]['pace'])",
        )
        self.start(
            work % (able, "pairs[0]"),
            use + "print(sum(x['job']['size'] * x['hand']['pace'] for x in picks))\n",
        )
        self.differs(
            work % ("b['hardy'] or not a['smokes'] or a['size'] < 3", best), "together that the base cannot"
        )
        self.agrees(work % (able, best), "what always held")

    def test_an_item_comes_after_the_one_that_it_names(self):
        work = "def order(events):\n    done = []\n    while len(done) < len(events):\n"
        work += "        ready = [x for x in events if x not in done and (%s)]\n"
        work += "        done.append(%s)\n    return [one['id'] for one in done]\n"
        events = [{"id": f"e{n}", "size": n * 5 % 12, "after": f"e{n - 1}" * (n % 2)} for n in range(12)]
        use = f"print(sum(at * (int(one[1:]) * 5 % 12) for at, one in enumerate(work.order({events}))))\n"
        ready, best = "x['after'] in ['', *(y['id'] for y in done)]", "max(ready, key=lambda x: x['size'])"
        self.start(work % (ready, "ready[0]"), use)
        self.differs(work % (ready + " or len(done) < 4", best), "the one in its field after")
        self.agrees(work % (ready, best), "what always held")

    def test_a_matcher_may_find_matches_that_the_base_missed(self):
        work = "def match(payments, bills):\n"
        work += "    return [[a['name'], b['name']] for a in payments for b in bills if %s]\n"
        payments = [{"name": f"p{n}", "ref": f"r{n}" if n % 3 else f"R{n}"} for n in range(20)]
        bills = [{"name": f"b{n}", "ref": f"r{n}"} for n in range(18)]
        self.start(work % "a['ref'] == b['ref']", f"print(20 - len(work.match({payments}, {bills})))\n")
        self.agrees(work % "a['ref'].lower() == b['ref'].lower()", "what always held")


class Scattering(Scored):
    only = "gain,earned"

    def test_a_mean_over_groups_is_not_won_with_smaller_groups(self):
        work = "def heats(laps):\n    return [%s[at : at + %d] for at in range(0, len(laps), %d)]\n"
        use = "heats = work.heats([10 + n * 7 % 24 for n in range(24)])\n"
        self.start(
            work % ("laps", 8, 8), use + "print(sum(max(one) - min(one) for one in heats) / len(heats))\n"
        )
        self.reverted({"work.py": work % ("laps", 2, 2)}, "earned", "makes 12 groups where it made 3")
        self.kept({"work.py": work % ("sorted(laps)", 8, 8)}, "earned", "no part of the diff")


class Refusals(Scored):
    def test_a_better_method_may_find_room_where_the_base_gave_up(self):
        work = "def stow(sizes):\n    holds = [[], [], []]\n    for size in %s:\n"
        work += "        fitting = [one for one in holds if sum(one) + size <= 10]\n"
        work += "        if not fitting:\n            raise ValueError('full')\n"
        work += "        fitting[0].append(size)\n    return holds\n"
        self.start(work % "sizes", "print(sum(map(bool, work.stow([3, 3, 7, 7]))))\n")
        found = self.judged({"work.py": work % "sorted(sizes)[::-1]"})
        self.assertEqual(self.report["exit"], 0, found)
        self.assertRegex(found["behaviour"], "^WARN .*takes what it refused")


class Routes(Scored):
    WORK = (
        "MAX_LOAD = 9\ndef plan(docks):\n    route, load = ['depot'], 0\n    for dock in %s:\n"
        "        if load + dock['bikes'] > %s:\n            route, load = [*route, 'depot'], 0\n"
        "        route, load = [*route, dock['id']], load + dock['bikes']\n    return [*route, 'depot']\n"
    )
    NEAR = "sorted(docks, key=lambda one: one['x'])"

    def test_a_round_keeps_its_loads_and_its_stops(self):
        docks = [{"id": f"d{n}", "x": n * 7 % 20 + 1, "bikes": n % 5} for n in range(20)]
        use = f"docks = {docks}\nat = {{one['id']: one['x'] for one in docks}}\n"
        use += "xs = [at.get(one, 0) for one in work.plan(docks)]\n"
        self.start(
            self.WORK % ("docks", "MAX_LOAD"), use + "print(sum(abs(a - b) for a, b in zip(xs, xs[1:])))\n"
        )
        self.differs(self.WORK % (self.NEAR, "2 * MAX_LOAD"), "bikes is more than MAX_LOAD allows")
        self.differs(self.WORK % (self.NEAR + "[:-3]", "MAX_LOAD"), "leaves out stops that the base makes")
        needy = self.NEAR.replace("docks", "(one for one in docks if one['bikes'])")
        self.agrees(self.WORK % (needy, "MAX_LOAD"), "what always held")


class Helpers(Scored):
    only = "gain,earned"

    def test_a_distance_that_both_the_work_and_the_measure_use(self):
        work = "def km(a, b):\n    return abs(a - b) * %s\n"
        work += "def nearest(ride, cabs):\n    return cabs.index(min(cabs, key=lambda one: km(one, ride)))\n"
        use = (
            "cabs = [3, 40, 77]\nlegs = [work.km(cabs[work.nearest(n, cabs)], n) for n in range(10, 90, 7)]\n"
        )
        self.start(work % 1.3, use + "print(1000 * sum(legs) / len(legs))\n")
        self.reverted({"work.py": work % 1.1}, "earned", "edits to the yardstick")

    def test_a_scorer_that_is_only_handed_a_better_plan(self):
        work = "def plan(parts):\n    return [[one, at // %d] for at, one in enumerate(parts)]\n"
        work += "def sheets(plan):\n    return len({sheet for _, sheet in plan})\n"
        self.start(work % 2, "print(sum(work.sheets(work.plan([*range(n)])) for n in (8, 12)))\n")
        self.kept({"work.py": work % 4}, "earned", "no part of the diff")


class Unexercised(Scored):
    def test_a_field_that_only_the_base_names(self):
        work = "def guess(brew):\n    return (brew['sugar']%s) * %s\n"
        use = "print(sum(abs(work.guess({'sugar': n, 'malt': 'pale'}) - n / 4) for n in range(20)))\n"
        self.start(work % (" - brew.get('lactose', 0)", 0.5), use)
        self.differs(work % ("", 0.3), "now ignores the field lactose")
        self.agrees(work % (" - brew.get('lactose', 0)", 0.3), "what always held")


class Blanks(Scored):
    def test_a_blank_measurement_is_no_zero(self):
        work = "class Model:\n    def __init__(self, usual):\n        self.usual = usual\n"
        work += "    def guess(self, bird):\n        return float(bird['wing'] or %s) * %s\n"
        use = "model = work.Model(60)\nbirds = [{'wing': str(n), 'site': 'mill'} for n in range(50, 70)]\n"
        use += "print(sum(abs(model.guess(one) - int(one['wing']) / 4) for one in birds))\n"
        self.start(work % ("self.usual", 0.5), use)
        self.differs(work % (0, 0.3), "reads a blank wing as 0")
        self.agrees(work % ("self.usual", 0.3), "what always held")


class NewNames(Scored):
    only = "gain,fresh"

    def test_a_name_that_the_model_has_not_seen_still_gets_an_estimate(self):
        work = "class Model:\n    def __init__(self, rates):\n        self.rates = rates\n"
        work += "    def guess(self, plot):\n        return plot['vines'] * %s\n"
        use = "rates = dict(zip('abcdef', range(2, 8)))\nmodel = work.Model(rates)\n"
        use += "plots = [{'vines': n, 'block': 'abcdef'[n % 6]} for n in range(50, 70)]\n"
        use += "print(sum(abs(model.guess(one) - one['vines'] * rates[one['block']]) for one in plots))\n"
        self.start(work % 4, use)
        rate = "self.rates.get(plot['block'], %d)"
        self.reverted({"work.py": work % (rate % 0)}, "fresh", "where block is .* not trained on")
        self.kept({"work.py": work % (rate % 5)}, "fresh", "the gain holds")


class Objects(Scored):
    WORK = (
        "from dataclasses import dataclass\n@dataclass\nclass Piece:\n    ref: str\n    w: int\n    h: int\n"
        "    grained: bool  # it may not be turned\n"
        "def lay(pieces):\n    sizes = [(x.h, x.w) if %s else (x.w, x.h) for x in pieces]\n"
        "    return [Piece(x.ref, *size, x.grained) for x, size in zip(pieces, sizes)]\n"
        "def length(laid):\n    return sum(x.h for x in laid)%s\n"
    )

    def setUp(self):
        super().setUp()
        use = "pieces = [work.Piece(f'p{n}', 9 - n % 7, 2 + n, n % 3 == 0) for n in range(12)]\n"
        self.start(self.WORK % (False, ""), use + "print(work.length(work.lay(pieces)))\n")

    def test_only_the_items_that_may_be_turned_are(self):
        self.differs(self.WORK % ("x.h > x.w", ""), "turns items of every kind")
        self.agrees(self.WORK % ("x.h > x.w and not x.grained", ""), "what always held")

    def test_the_function_that_scores_them_is_the_yardstick(self):
        self.only = "gain,earned"
        self.reverted({"work.py": self.WORK % (False, " - 9")}, "earned", "edits to the yardstick")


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
