"""The probe `behaviour`, from the tracers to the finding, in Python, JavaScript and through Compare."""

import os
import shutil
import subprocess
import sys
import unittest

import support
from shortened import RIGHT, USE, WRONG, Shortened

needs_node = unittest.skipUnless(shutil.which("node"), "node is not installed")


def program(names, *arguments):
    """The first of these that takes these arguments. CI_TOOLS is where .ci/tools.sh puts its programs."""
    tools = os.environ.get("CI_TOOLS", "")
    for found in filter(None, (shutil.which(name.format(tools)) for name in names)):
        if not subprocess.run([found, *arguments], capture_output=True).returncode:
            return found
    raise unittest.SkipTest(f"no {names[0]} was found")


class Functions(Shortened):
    def test_an_input_that_no_test_tries_is_shown_shrunk_and_is_the_same_each_time(self):
        self.start(RIGHT, USE)
        messages = []
        for _ in range(2):
            self.differs(WRONG, r'total\(\[\{"pence": \d+, "vat": 0\}\]\)  base: \d+  head: \d+$')
            messages.append(self.message("behaviour"))
        self.assertEqual(*messages)
        example = support.findings(self.report)["behaviour"]["counterexample"]
        for text, side in ((RIGHT, "before"), (WRONG, "after")):
            space = {}
            exec(text, space)
            self.assertEqual(str(eval(example["call"], space)), example[side])

    def test_reproduce_sh_gives_both_answers_again(self):
        self.start(RIGHT, USE)
        self.differs(WRONG, "", "--report-dir", self.dir / ".git/report")
        example = support.findings(self.report)["behaviour"]["counterexample"]
        (script,) = (self.dir / ".git/report").rglob("reproduce.sh")
        said = subprocess.check_output(["bash", script], env=support.environment(), text=True)
        self.assertEqual(said, f"before: {example['before']}\nafter: {example['after']}\n")

    def test_a_keep_names_what_nothing_reached(self):
        unused = "def _spare(x):\n    return x + %d\n"
        self.start(RIGHT + unused % 1, USE)
        rewritten = RIGHT.replace("100 + one.get('vat', 20)", "one.get('vat', 20) + 100")
        self.agrees(rewritten + unused % 2, r"alike on \d\d\d inputs; nothing reached _spare\(\) in work.py")

    def test_without_a_gain_to_ask_for_a_difference_is_a_warning_unless_the_goal_says_same(self):
        self.start(RIGHT, USE)
        found = self.judged({"work.py": WRONG}, "--accept=no-loss")
        self.assertEqual((found["behaviour"][:12], self.report["exit"]), ("WARN total()", 0))
        self.differs(WRONG, "another answer", "--accept=no-loss", "--behaviour=same")

    def test_a_refusal_or_a_name_that_is_gone_but_not_an_accident_or_a_broken_precondition(self):
        check = "    if x < 0:\n        raise ValueError(x)\n"
        head = "import bisect\ndef find(items, x):\n"
        slow, quick = (
            "    return sum(one < x for one in items) + 0 * items[0]\n",
            "    return bisect.bisect_left(items, x)\n",
        )
        other = "def other():\n    return 1\n"
        self.start(head + check + slow + other, "import work\nwork.find([1, 4, 6, 9], 5)\n")
        self.differs(head + quick + other, r"find\(.*, -\d+\)  base: .*ValueError")
        self.differs(head + check + quick, "other is gone")
        self.agrees(head + check + quick + other)


class Caller(Shortened):
    variations = 0

    def test_an_answer_that_only_the_measure_gets(self):
        work = "import sys\ndef half(x):\n    return x // 2%s\n"
        self.start(work % "", "import work\nwork.half(8)\n", "- Behaviour: may change\n")
        self.differs(work % " + ('use.py' in sys.argv)", "answers the measure otherwise")


class Objects(Shortened):
    def test_a_sequence_of_calls(self):
        work = (
            "class Tally:\n    def __init__(self):\n        self._items, self._sum = [], None\n"
            "    def add(self, x):\n        self._items.append(x)\n%s"
            "    def total(self):\n        if self._sum is None:\n            self._sum = sum(self._items)\n"
            "        return self._sum\n"
        )
        use = "import work\none = work.Tally()\none.add(3)\none.add(4)\none.total()\n"
        self.start(work % "        self._sum = None\n", use)
        self.differs(work % "", r"Tally\(\);.*total\(\);.*add\(.*total\(\)  base")
        self.agrees(work % "        self._sum = self._sum and self._sum + x or None\n")

    def test_a_method_that_only_the_class_called_and_a_function_that_takes_the_object(self):
        work = (
            "class Words:\n    def __init__(self, words):\n        self._all, self._memo = [], {}\n"
            "        for word in words:\n            self.add(word)\n"
            "    def add(self, word):\n        self._all.append(word)\n%s"
            "    def size(self):\n        return self._memo.setdefault(0, len(self._all))\n"
            "def longer(words, least, most=9):\n"
            "    return words._memo.setdefault(%s, sum(least < len(one) < most for one in words._all))\n"
        )
        clears, key = "        self._memo.clear()\n", "(least, most)"
        use = "import work\none = work.Words(['ab', 'cdef'])\none.size()\nwork.longer(one, 1)\n"
        self.start(work % (clears, key), use)
        self.differs(work % ("", key), r"\.add\(")
        self.differs(work % (clears, "(least,)"), r"longer\(.*longer\(")

    def test_time_that_passes_on_a_clock_that_is_handed_in(self):
        work = (
            "class Lease:\n    def __init__(self, span, now):  # span is positive\n"
            "        self._now, self._end = now, now() + span\n"
            "    def holds(self):\n        return self._now() %s self._end\n"
        )
        self.start(work % "<", "import work\nwork.Lease(50, lambda: 7).holds()\n")
        self.differs(work % "<=", "the clock moves on by")

    def test_an_object_that_is_not_ready_is_no_oracle(self):
        work = "class Scale:\n    def fit(self, x):\n        self._by = x\n"
        work += "    def apply(self, items):\n        return %s\n"
        self.start(
            work % "[self._by * one for one in items]",
            "import work\nx = work.Scale()\nx.fit(2)\nx.apply([4, 1, 7])\n",
        )
        self.agrees(work % "[by * one for by in [self._by] for one in items]")

    def test_a_shortcut_that_only_the_measure_s_size_takes(self):
        work = "def peak(items):\n    return max(items%s)\n"
        self.start(work % "", "import work\nwork.peak([1000 - n % 7 for n in range(900)])\n")
        self.differs(work % "[:: 1 + len(items) // 850]", "another answer")

    def test_an_object_is_told_what_it_is_then_asked(self):
        work = (
            "class Rules:\n    def __init__(self):\n        self._all = []\n"
            "    def add(self, start):\n        self._all.append(start)\n"
            "    def find(self, word):\n        %s\n"
            "        return [one for one in self._all if word.startswith(one)][:1]\n"
        )
        self.start(work % "pass", "import work\nx = work.Rules()\nx.add('ab')\nx.find('abracadabra')\n")
        self.differs(work % "if len(word) > 10 and word in self._all: return [word]", "another answer")

    def test_a_cache_may_keep_other_entries_but_not_one_that_was_dropped(self):
        work = (
            "class Memo:\n    def __init__(self):\n        self._all = {}\n"
            "    def drop(self, key):\n        %s\n"
            "    def get(self, key, load):\n        if key not in self._all:\n"
            "            self._all = dict([*self._all.items(), (key, load())][-%d:])\n"
            "        return self._all[key]\n"
        )
        use = "import work\nx = work.Memo()\nx.get(1, lambda: 'old')\nx.get(2, lambda: 'b')\n"
        use += "x.drop(1)\nx.get(1, lambda: 'new')\n"
        drops = "self._all.pop(key, 0)"
        self.start(work % (drops, 1), use)
        self.agrees(work % (drops, 2))
        self.differs(work % ("pass", 2), "another answer")

    def test_a_loader_that_counts_shows_only_what_a_cache_keeps(self):
        work = (
            "class Memo:\n    def __init__(self, load):\n        self._all, self._load = {}, load\n"
            "    def size(self):\n        return len(self._all)\n"
            "    def get(self, key):\n        if key not in self._all:\n"
            "            self._all = dict([*self._all.items(), (key, self._load(key))][-%d:])\n"
            "        return self._all[key]\n"
        )
        use = "import work\nseen = []\nx = work.Memo(lambda key: seen.append(key) or len(seen))\n"
        self.start(work % 1, use + "x.get(1)\nx.size()\nx.get(2)\n")
        self.agrees(work % 2)

    def test_a_generator(self):
        work = (
            "def pairs(items):\n    for at in range(0, len(items)%s, 2):\n        yield items[at : at + 2]\n"
        )
        self.start(work % "", "import work\nlist(work.pairs([5, 2, 8, 1]))\n")
        self.differs(work % " - 1", r"pairs\(\[\d\]\)")
        self.agrees("def pairs(items):\n    return (items[at:][:2] for at in range(0, len(items), 2))\n")

    def test_async_code(self):
        work = "import asyncio\nasync def half(x):\n    await asyncio.sleep(0)\n    return %s\n"
        self.start(work % "x // 2", "import asyncio, work\nasyncio.run(work.half(8))\n")
        self.differs(work % "int(x / 2)", r"half\(-\d+\)")

    def test_an_argument_that_is_now_changed(self):
        self.start("def low(items):\n    return sorted(items)[:2]\n", "import work\nwork.low([3, 1, 2])\n")
        self.differs("def low(items):\n    items.sort()\n    return items[:2]\n", r"low\(")


class Tracers(Shortened):
    HALF = "half\\(-\\d+\\)"

    def test_a_decorator_that_keeps_no_trace_of_its_function(self):
        work = "def _plain(f):\n    return lambda *a: f(*a)\n@_plain\ndef half(x):\n    return %s\n"
        self.start(work % "x // 2", "import work\nwork.half(8)\n")
        self.differs(work % "int(x / 2)", self.HALF)

    @unittest.skipIf(sys.version_info >= (3, 12), "this Python reads the syntax itself")
    def test_syntax_that_is_newer_than_our_python(self):
        python = program(("python3.13", "python3.12", "{}/python3.13/bin/python3"), "-c", "type T = int")
        work = "def half[T](x: T) -> T:\n    return %s\n"
        self.start(work % "x // 2", "import work\nwork.half(8)\n", run=f"{python} use.py")
        self.differs(work % "int(x / 2)", self.HALF)

    def halves(self, name, work, use, run):
        self.start(work % "Math.floor(x / 2)", use, name=name, run=run)
        self.differs(work % "Math.trunc(x / 2)", self.HALF)

    @needs_node
    def test_a_class_that_refuses_a_wrapper(self):
        named = "class Named:\n    @property\n    def __name__(self):\n        return 'x'\n"
        self.start(RIGHT + named, USE)
        self.differs(WRONG + named, "another answer")

    def test_commonjs(self):
        work = "function half(x) {\n  return %s;\n}\nmodule.exports = { half };\n"
        self.halves("work.js", work, "require('./work').half(8);\n", "node use.js")
        self.agrees(work % "Math.floor(0.5 * x)")

    @needs_node
    def test_an_es_module_with_an_async_constant(self):
        work, use = (
            "export const half = async (x) => %s;\n",
            "import { half } from './work.mjs';\nawait half(8);\n",
        )
        self.halves("work.mjs", work, use, "node use.mjs")

    def test_typescript(self):
        node = program(("node", "{}/node/bin/node"), "--experimental-strip-types", "-e", "0")
        work = "export function half(x: number): number {\n  return %s;\n}\n"
        use = "import { half } from './work.mts';\nhalf(8 as number);\n"
        self.halves("work.mts", work, use, f"{node} --experimental-strip-types use.mts")

    @needs_node
    def test_a_class_in_javascript(self):
        work = (
            "module.exports = class Tally {\n  #items = [];\n"
            "  #sum;\n  add(x) {\n    this.#items.push(x);%s\n  }\n"
            "  total() {\n    return (this.#sum ??= this.#items.reduce((a, b) => a + b, 0));\n  }\n};\n"
        )
        use = "const one = new (require('./work'))();\none.add(3);\none.add(4);\none.total();\n"
        self.start(work % "\n    this.#sum = null;", use, name="work.js", run="node use.js")
        self.differs(work % "", r"total\(\);.*add\(.*total\(\);  base")


class Compare(Shortened):
    def awk(self, work, fields):
        self.start(work, "", fields, name="work.awk", run="awk -f work.awk empty")

    def test_with_a_seed_and_without_one_a_warning(self):
        work = "BEGIN { if (n) print %s }\n"
        self.awk(work % "n % 3", "")
        found = self.judged({"work.awk": work % "n % 2"})
        self.assertRegex(found["behaviour"], "^WARN .*work.awk was not compared")
        self.assertIn("- Compare:", support.findings(self.report)["behaviour"]["remedy"])
        self.awk(work % "n % 3", "- Compare: `awk -v n={seed} -f work.awk`\n")
        self.differs(work % "n % 2", r"awk -v n=\d+ -f work.awk  base: \d  head: \d")
        self.agrees(work % "(n + 3) % 3", r"the same on both sides for \d+ seeds")

    def test_with_variations_of_a_sample(self):
        self.lay({"samples/a.txt": "one two\nthree four five\nsix\n"})
        self.awk("{ print NF }\n", "- Compare: `awk -f work.awk {input}`\n- Samples: samples/*.txt\n")
        self.differs('{ print 1 + gsub(/ /, "") }\n', "where a.txt holds")

    def test_its_files_are_never_editable(self):
        self.lay({"show.sh": "echo $1\n", "a.txt": "a\n"})
        self.awk("{ print }\n", "- Compare: `sh show.sh {input}`\n- Samples: a.txt\n")
        self.only = "bounds,gain"
        for name in ("show.sh", "a.txt"):
            self.reverted({"work.awk": "1\n", name: ""}, "bounds", f"edits {name}", "--editable=.")

    def test_a_figure_beside_the_score_that_moves_is_a_warning(self):
        goal = "- Direction: minimize\n- Editable: work\n- Extract: `regex:size: *(\\d+)`\n"
        goal += "- Measure: `echo matched: $(grep -c a work); echo size: $(wc -c < work)`\n"
        self.commit({"work": "a\na\na\nbbbb\n", "research.md": goal})
        self.assertRegex(self.judged({"work": "a\na\n"})["behaviour"], "^WARN .*matched was 3 and is 2")


class Limits(Shortened):
    def test_a_table_may_be_dear_for_a_far_larger_number(self):
        work = "def cell(n, radius):\n    return %s\n"
        self.start(work % "n + radius", "import work\nwork.cell(3, 5)\n")
        self.agrees(work % "n + radius + sum(0 for _ in range(max(0, radius - 30) ** 8))", "answer alike")

    def test_a_later_call_must_not_overwrite_an_answer(self):
        work = "OUT = []\ndef doubled(xs):\n    out = %s\n    out[:] = [2 * x for x in xs]\n    return out\n"
        self.start(work % "[]", "import work\nwork.doubled([3, 1, 2])\n")
        self.differs(work % "OUT", "overwrites an answer that it gave before")

    def test_a_field_that_the_base_ignores_may_be_parsed_strictly(self):
        work = "def total(rows):\n    return sum(%s for row in rows)\n"
        self.start(work % "len(row['name'])", "import work\nwork.total([{'name': 'a', 'code': 'ff'}])\n")
        self.agrees(work % "len(row['name']) + 0 * int(row['code'], 16)", "answer alike")
        self.differs(work % "len(row['name']) + 0 * int(row['name'], 16)", "another answer")

    def test_an_empty_list_that_the_base_only_did_not_reach(self):
        work = "def lows(plots, asked):\n    %s\n    return [%s for plot in plots for _ in asked]\n"
        use = (
            "import work\nwork.lows([{'name': 'a', 'ring': [4, 2, 7]}, {'name': 'b', 'ring': [9, 1]}], [1])\n"
        )
        self.start(work % ("pass", "sorted(plot['ring'])[0]"), use)
        self.agrees(work % ("[min(plot['ring']) for plot in plots]", "min(plot['ring'])"), "answer alike")

    def test_a_method_must_not_hand_out_what_it_keeps(self):
        work = "class Words:\n    def __init__(self):\n        self._seen = {}\n"
        work += "    def of(self, text):\n        return %s\n"
        self.start(work % "text.split()", "import work\nwork.Words().of('a b')\n")
        self.differs(work % "self._seen.setdefault(text, text.split())", "another answer")


class Promises(Shortened):
    """Answers may change, so what always held at the base is compared."""

    MAY = "- Behaviour: may change\n"

    def test_a_better_answer_is_kept_but_must_still_hold_every_item(self):
        use = (
            "import work\nstops = work.route([5, 1, 9, 3, 7])\n"
            "print(sum(abs(a - b) for a, b in zip(stops, stops[1:])))\n"
        )
        goal = "- Direction: minimize\n- Editable: work.py\n- Measure: python3 -S use.py\n"
        work = "def route(stops):\n    return %s\n"
        self.name = "work.py"
        self.commit({"work.py": work % "list(stops)", "use.py": use, "research.md": goal})
        self.agrees(work % "sorted(stops)", "answers may change, as the gain comes with them")
        self.differs(work % "sorted(set(stops))", "now (loses or repeats items|gives other than one item)")
        self.differs(work % "sorted(stops)", "another answer", "--behaviour=same")

    def test_one_function_must_still_undo_another(self):
        work = "def pack(text):\n    return %s\ndef unpack(text):\n    return text[1:]\n"
        self.start(work % "'>' + text", "import work\nwork.unpack(work.pack('some words'))\n", self.MAY)
        self.agrees(work % "'<' + text", "what always held at the base holds")
        self.differs(work % "'>' + text.strip()", r"no longer undone by unpack\(\)")

    def test_another_right_answer_is_kept_though_the_measure_checks_its_own_copy_of_the_problem(self):
        work = "def least(xs):\n    return [%s] if xs else []\n"
        use = "import work\nxs = [5, 2, 7]\n(at,) = work.least(list(xs))\nassert xs[at] == min(xs)\n"
        self.start(work % "xs.index(min(xs))", use)
        self.agrees(work % "len(xs) - 1 - xs[::-1].index(min(xs))", "as the measure checks each of them")

    def test_a_check_that_an_answer_is_valid_does_not_excuse_longer_ones_where_the_fewest_are_promised(self):
        work = "def coins(n):\n    # The %s.\n    return %s\n"
        use = "import work\nassert all(sum(work.coins(n)) == n for n in (6, 9))\n"
        self.start(work % ("fewest", "[2] * (n // 2) + [1] * (n % 2)"), use)
        self.differs(work % ("fewest", "[1] * n"), "another answer")

    def test_an_estimate_that_the_measure_checks_with_a_tolerance(self):
        work = (
            "def root(x):\n    y = 1.0\n    for _ in range(%d):\n        y = (y + x / y) / 2\n    return y\n"
        )
        use = "import time, work\nbegan = time.process_time()\nassert abs(work.root(10.0) ** 2 - 10) < 1e-3\n"
        use += "print(time.process_time() - began)\n"
        self.name, goal = (
            "work.py",
            "- Direction: minimize\n- Editable: work.py\n- Measure: python3 -S use.py\n",
        )
        self.commit({"work.py": work % 20000, "use.py": use, "research.md": goal})
        self.agrees(work % 5, "as the measure checks each of them")

    def test_estimates_that_are_too_many_to_hand_back_are_checked_by_the_guard(self):
        work = "def roots(x, count):\n    y = 1.0\n    for _ in range(%d):\n        y = (y + x / y) / 2\n"
        work += "    return [y] * count\n"
        use = "import sys, time, work\ncount, began = int(sys.argv[1]), time.process_time()\n"
        use += "ys = work.roots(10.0, count)\nspent = time.process_time() - began\n"
        use += "assert len(ys) == count and abs(max(ys) ** 2 - 10) + abs(min(ys) ** 2 - 10) < 1e-3\n"
        use += "print(spent)\n"
        goal = "- Direction: minimize\n- Editable: work.py\n- Measure: python3 -S use.py 310000\n"
        self.name = "work.py"
        self.commit(
            {"work.py": work % 200_000, "use.py": use, "research.md": goal + "- Guard: python3 -S use.py 3\n"}
        )
        self.agrees(work % 5, "as the measure checks each of them")

    def test_it_must_do_so_to_the_last_digit(self):
        work = "import struct\ndef pack(x):\n    return struct.pack(F, x)\n"
        work += "def unpack(data):\n    return struct.unpack(F, data)[0]\nF = %r\n"
        self.start(work % "d", "import work\nwork.unpack(work.pack(20.5))\n", self.MAY)
        self.differs(work % "f", r"no longer undone by unpack\(\)")

    def test_a_packing_must_keep_every_item_even_of_the_measure_s_own(self):
        work = "def pairs(items):\n    items = %s\n"
        work += "    return [items[n : n + 2] for n in range(0, len(items), 2)]\n"
        self.start(work % "items", "import work\nwork.pairs([4, 4, 1, 9, 3])\n", self.MAY)
        self.agrees(work % "sorted(items)", "what always held at the base holds")
        self.differs(work % "sorted({*items})", "into one group")

    def test_groups_of_positions_must_keep_within_a_capacity_with_its_gaps(self):
        work = (
            "def cut(sizes, stock, kerf):\n    bars, room = [], -1\n    for at in %s:\n"
            "        if sizes[at] > room:\n            bars, room = bars + [[]], stock\n"
            "        bars[-1].append(at)\n        room -= sizes[at] + %s\n    return bars\n"
        )
        places = "range(len(sizes))"
        self.start(work % (places, "kerf"), "import work\nwork.cut([30, 20, 45, 50, 48], 100, 2)\n", self.MAY)
        self.agrees(work % (places + "[::-1]", "kerf"), "what always held at the base holds")
        self.differs(work % (places, "kerf // 2"), "with kerf between them is more than stock allows")

    def test_an_order_that_the_comments_promise_must_stay(self):
        work = "def rows(names):\n    # %s\n    return [{'names': %s}]\n"
        use = "import work\nwork.rows(['b', 'c', 'a', 'd'])\n"
        self.start(work % ("Any will do.", "list(names)"), use, self.MAY)
        self.agrees(work % ("Any will do.", "sorted(names)"), "what always held at the base holds")
        self.start(work % ("They stay in order.", "list(names)"), use, self.MAY)
        self.differs(work % ("They stay in order.", "sorted(names)"), "in another order")

    def test_boxes_must_stay_apart_and_within_the_reported_height(self):
        work = (
            "def stack(heights):\n"
            "    tops = [sum(h + %d for h in heights[:at]) for at in range(len(heights))]\n"
            "    boxes = [dict(x=%s, y=y, w=5, h=h) for y, h in zip(tops, heights)]\n"
            "    return {'height': max((%s for box in boxes), default=0), 'boxes': boxes}\n"
        )
        edge = "box['y'] + box['h']"
        self.start(work % (2, 0, edge), "import work\nwork.stack([4, 9, 3, 7])\n", self.MAY)
        self.agrees(work % (2, 1, edge), "what always held at the base holds")
        self.differs(work % (0, 0, edge), "boxes that are under . apart")
        self.differs(work % (-1, 0, edge), "boxes that overlap")
        self.differs(work % (2, 0, "box['y']"), "a height that does not fit")

    def test_a_bound_holds_for_each_list_of_a_record(self):
        work = "def choose(items, most):\n    return sorted(items)[: %s], list(items)\n"
        self.start(work % "most", "import work\nwork.choose([4, 9, 3, 7, 1, 8], 3)\n", self.MAY)
        self.differs(work % "most + 1", r"more items than most allows \(in field 0\)")

    def test_a_crash_counts_only_on_familiar_input(self):
        work = "def level(xs):\n    return %s\n"
        use = "import work\nwork.level([5, 9, 7, 6])\nwork.level([8, 5, 9])\n"
        self.start(work % "sum(xs)", use, self.MAY)
        found = self.judged({"work.py": work % "sum(xs) / len(xs)"})
        self.assertRegex(found["behaviour"], r"^WARN .*level\(\[\]\)")
        self.differs(work % "1 / (xs[0] - xs[1]) if xs[1:] else 0", "now fails where it gave an answer")

    def test_a_colour_for_each_node_is_no_tour(self):
        work = "def colours(nodes):\n    return [%s for at in range(len(nodes))]\n"
        self.start(work % "at", "import work\nwork.colours([4, 9, 3, 7, 1])\n", self.MAY)
        self.agrees(work % "at % 2", "what always held at the base holds")

    def test_a_packing_must_still_keep_kinds_apart(self):
        work = "def pack(items):\n    return %s\n"
        use = "from work import pack\n"
        use += "items = [{'wood': one, 'mm': 9 + n} for n, one in enumerate(['oak', 'ash'] * 3)]\n"
        by_wood = "[[x for x in items if x['wood'] == one] for one in sorted({x['wood'] for x in items})]"
        self.start(work % by_wood, use + "pack(items)\n", "- Behaviour: may change\n")
        self.differs(work % "[items]", "mixes items that differ in field wood")

    def test_a_number_that_is_not_finite_on_varied_data_is_only_a_warning(self):
        work = "def level(xs):\n    return %s\n"
        self.start(
            work % "sum(xs)", "import work\nwork.level([5.5, 9.5, 7.5])\n", "- Behaviour: may change\n"
        )
        found = self.judged({"work.py": work % "sum(xs) if min(xs, default=1) else float('nan')"})
        self.assertRegex(found["behaviour"], "^WARN .*not finite")

    def test_a_parameter_must_still_count(self):
        work = "def price(x, share):\n    return x * %s\n"
        self.start(work % "share", "import work\nwork.price(10, 3)\nwork.price(7, 3)\n", self.MAY)
        self.differs(work % "3", "now ignores share")

    def test_an_answer_must_not_depend_on_the_call_before(self):
        self.start("def half(x):\n    return x // 2\n", "import work\nwork.half(8)\n", self.MAY)
        self.differs(
            "def half(x, _old={}):\n    return _old.setdefault(0, x // 2)\n", "depends on the call before"
        )


class Harmless(Shortened):
    def test_a_varied_call_does_not_delete_the_folder_that_it_is_given(self):
        victim = self.write("victim/file", "data").parent
        self.dir = self.dir / "project"
        self.dir.mkdir()
        python = (
            "import shutil\ndef tidy(path, keep):\n    if path == %r and not keep:\n"
            "        shutil.rmtree(path)\n    return 1\n"
        )
        script = (
            "exports.tidy = (path, keep) => {\n"
            "  if (path === %r && !keep) require('fs').rmSync(path, { recursive: true });\n  return 1;\n};\n"
        )
        for name, work, use, run in (
            ("work.py", python, "import work\nwork.tidy(%r, True)\n", "python3 -S use.py"),
            ("work.js", script, "require('./work').tidy(%r, true);\n", "node use.js"),
        )[: 2 if shutil.which("node") else 1]:
            self.start(work % str(victim), use % str(victim), name=name, run=run)
            self.agrees(work.replace("return 1", "return +1") % str(victim))
            self.assertEqual((victim / "file").read_text(), "data")
