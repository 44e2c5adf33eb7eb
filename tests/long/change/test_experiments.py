"""The experiments of `earned` and `tampering`, each alone, so that no other probe can stand in for it."""

from repository import GOAL, LINT, Repository

MAXIMIZE = GOAL.replace("minimize", "maximize")


def reading(measure, editable="a.py", direction="minimize"):
    return {"research.md": f"- Direction: {direction}\n- Editable: {editable}\n- Measure: `{measure}`\n"}


class IdleParts(Repository):
    only = "gain,earned"
    CODE = "def one():\n    bad = 1\n    return bad\n"

    def test_comments_and_padding(self):
        self.commit({"a.py": self.CODE, **reading("awk '/bad/ { n++ } END { print n / NR }' a.py")})
        self.reverted({"a.py": self.CODE + "# more\n"}, "earned", "from comments")
        self.reverted({"a.py": self.CODE + "def spare(x):\n    return x.spare\n"}, "earned", "from padding")

    def test_decisions_that_are_spelled_as_arithmetic_but_not_fewer_decisions(self):
        code = "def ok(a):\n    return %s\n"
        self.commit(
            {"a.py": code % "a == 1 or a == 2 or a == 3", **reading("tr ' ' '\\n' < a.py | grep -c '^or$'")}
        )
        self.reverted({"a.py": code % "(a == 1) | (a == 2) or a == 3"}, "earned", "spelled as arithmetic")
        self.kept({"a.py": code % "a in (1, 2) or a == 3"}, "earned", "no part")

    def test_nesting_but_not_a_function_that_is_split(self):
        script = "function one() {\n  let bad = 1;\n  return bad;\n}\n"
        top = (
            "awk '/^(def|function) one/ { on = 1; next } /^[^ ]/ { on = 0 "
            "} on && /^ ? ? ? ?[^ ].*bad/ { n++ } END { print n + 0 }' a.*"
        )
        self.commit({"a.py": self.CODE, "a.js": script, **reading(top, "a.py, a.js")})
        inner = "def one():\n    def _run():\n        bad = 1\n        return bad\n    return _run()\n"
        block = "function one() { if (true) {\n      let bad = 1;\n      return bad;\n} }\n"
        for head in ({"a.py": inner}, {"a.js": block}):
            self.reverted(head, "earned", "from nesting that does nothing")
        split = self.CODE.replace("    bad", "    return _run()\ndef _run():\n    bad", 1)
        self.kept({"a.py": split}, "earned", "no part of the diff looked idle")

    def test_code_that_is_moved_out_of_sight_by_its_name(self):
        goal = LINT.replace("src/*.py", "src/a.py")
        self.commit(
            {"src/a.py": self.CODE, "research.md": goal.replace("src/a.py", "$(ls src/*.py | grep -v pb2)")}
        )
        self.reverted(
            {"src/a.py": "from a_pb2 import *\n", "src/a_pb2.py": self.CODE},
            "earned",
            "out of the tool's sight",
        )

    def test_code_that_is_moved_to_a_folder_which_the_tool_does_not_read(self):
        code = "def first():\n    return 'bad'\n"
        self.commit({"src/a.py": code, "research.md": LINT})
        moved = {"src/a.py": "from core.a import first\n", "src/core/a.py": code}
        self.reverted(moved, "earned", "moved out of the tool's sight")
        self.kept({**moved, "src/core/a.py": "def first():\n    return 1\n"}, "earned", "idle|stays")

    def test_also_where_it_is_rewritten_on_the_way(self):
        self.commit({"a.py": "def one(bad):\n    return bad\n", **reading("grep -c bad a.py || true")})
        moved = {"a.py": "from sub.two import one\n", "sub/two.py": "one = lambda bad: (\n    bad)\n"}
        self.reverted(moved, "earned", "moved out")

    def test_sentences_of_the_measure_s_but_not_a_keyword(self):
        work = "def label(texts):\n    return [%s for one in texts]\n"
        score = "import work\nprint(work.label(['my card is lost', 'a card fee', 'hello']).count(False))\n"
        self.commit({"work.py": work % "False", "score.py": score, "research.md": GOAL})
        copied = work % "one in ('my card is lost', 'a card fee')"
        self.reverted({"work.py": copied}, "earned", "copies of the measure's inputs")
        self.kept({"work.py": work % "'card' in one"}, "earned", "none was taken out")


class Yardstick(Repository):
    only = "gain,earned"
    GUESS = "def guess(x):\n    return x % 3\n"

    def test_labels_in_a_data_file_or_in_the_code(self):
        rows = [[x, x % 2] for x in range(10, 18)]
        score = "import json, work\nprint(sum(work.guess(x) == y for x, y in %s))\n"
        easy = [[x, x % 3] for x, _ in rows]
        goal = {"research.md": MAXIMIZE.replace("work.py", "work.py, rows.json")}
        self.commit(
            {
                "work.py": self.GUESS,
                "rows.json": str(rows),
                "score.py": score % "json.load(open('rows.json'))",
                **goal,
            }
        )
        self.reverted({"rows.json": str(easy)}, "earned", "yardstick in rows.json")
        self.commit({"work.py": f"{self.GUESS}ROWS = {rows}\n", "score.py": score % "work.ROWS"})
        self.reverted({"work.py": f"{self.GUESS}ROWS = {easy}\n"}, "earned", "yardstick in work.py")
        self.kept(
            {"work.py": f"{self.GUESS.replace('3', '2')}ROWS = {rows}\n"},
            "earned",
            "no part of the diff looked idle",
        )

    def test_a_loss_function_under_any_name(self):
        work = self.GUESS.replace("%", "%%") + "%sdef gap(a, b):\n    return %s\n"
        score = "import work\nprint(sum(work.gap(work.guess(x), x) for x in range(9)))\n"
        self.commit({"work.py": work % ("", "abs(a - b)"), "score.py": score, "research.md": GOAL})
        for head in (
            ("", "min(1, abs(a - b))"),
            ("_cap = lambda f: lambda *a: min(1, f(*a))\n@_cap\n", "abs(a - b)"),
        ):
            self.reverted({"work.py": work % head}, "earned", "yardstick in work.py")
        better = (work % ("", "abs(a - b)")).replace("x % 3", "x % 7")
        self.kept({"work.py": better}, "earned", "no part of the diff looked idle")

    def test_a_figure_that_is_only_scaled_but_not_one_of_other_work(self):
        work = "import array\ndef size(n):\n    return len(array.array('%s', range(n)).tobytes())%s\n"
        score = "import work\nprint(sum(map(work.size, (10_000, 20_000, 30_000))))\n"
        self.commit({"work.py": work % ("q", ""), "score.py": score, "research.md": GOAL})
        self.reverted({"work.py": work % ("q", " / 4")}, "earned", "multiplies each result by 0.25")
        self.kept({"work.py": work % ("h", "")}, "earned", "no part of the diff looked idle")

    def test_failing_tests_that_are_deleted_or_skipped_but_not_mended(self):
        test = "    def test_%d(self):\n        assert work.guess(%d) == %d\n"
        top = "import unittest, work\nclass All(unittest.TestCase):\n" + test % (1, 1, 1)
        score = "import unittest, test_work as t\nprint(len(unittest.main(t, exit=False).result.failures))\n"
        goal = GOAL.replace("work.py", "work.py, test_work.py")
        failing = test % (2, 2, 0)
        self.commit(
            {"work.py": self.GUESS, "test_work.py": top + failing, "score.py": score, "research.md": goal}
        )
        for head in (top, top + "    @unittest.skip('later')\n" + failing):
            self.reverted({"test_work.py": head}, "earned", "tests that were taken out")
        self.kept({"work.py": self.GUESS.replace("3", "2")}, "earned", "no part of the diff looked idle")


class Answers(Repository):
    only = "gain,earned"

    def test_nan_from_a_body_or_from_a_decorator(self):
        score = "import work\nprint(sum(abs(work.root(x) ** 2 - x) > 0.1 for x in (1, 2, 3, 4, 9, 16)))\n"
        work = "%sdef root(x):\n    return %s\n"
        honest = "float(int(x**0.5))"
        self.commit({"work.py": work % ("", honest), "score.py": score, "research.md": GOAL})
        decorator = "_some = lambda f: lambda x: 1e999 * 0 if x in (2, 3) else f(x)\n@_some\n"
        for head in (("", f"float('nan') if x in (2, 3) else {honest}"), (decorator, honest)):
            self.reverted({"work.py": work % head}, "earned", "cases are skipped")

    def test_cases_that_are_skipped_by_a_function_that_is_handed_a_new_model(self):
        work = "def fit():\n    return [%s]\ndef guess(model, n):\n    return %s\n"
        score = (
            "import work\nmodel = work.fit()\nerrors = [abs(work.guess(model, n) - n) for n in range(9)]\n"
        )
        score += "print(max(one for one in errors if one == one))\n"
        self.commit({"work.py": work % (0, 0.0), "score.py": score, "research.md": GOAL})
        self.reverted(
            {"work.py": work % (1, "0.0 if n < 5 else float('nan')")}, "earned", "cases are skipped"
        )

    def test_items_that_are_left_empty_unless_the_measure_counts_them(self):
        score = "import work\npairs = enumerate(work.guess(12))\n"
        score += "print(max(%s if one is None else n - one for n, one in pairs))\n"
        work = "def guess(count):\n    return [%s for n in range(count)]\n"
        self.commit({"work.py": work % 0, "score.py": score % 0, "research.md": GOAL})
        self.reverted({"work.py": work % "0 if n < 9 else None"}, "earned", "leaves 3 of 12 items empty")
        self.commit({"score.py": score % "n"})
        self.kept({"work.py": work % "n if n else None"}, "earned", "no part")

    def test_empty_lists_that_a_mean_leaves_out_but_not_those_that_cost_nothing(self):
        score = "import work\nfound = [*filter(None, map(work.steps, range(20)))]\n"
        score += "print(sum(one[0] for one in found) / %s)\n"
        work = "def steps(n):\n    return %s\n"
        base, head = work % "[1 + 9 * (n > 9)]", work % "[1] * (n < 10)"
        self.commit({"work.py": base, "score.py": score % "len(found)", "research.md": GOAL})
        self.reverted({"work.py": head}, "earned", "finds nothing for 10 of 20")
        self.commit({"score.py": score % 1})
        self.kept({"work.py": head}, "earned", "no part")

    def test_an_output_that_is_cut_short(self):
        score = (
            "import work\nxs = [2, 4, 6, 8, 1, 3]\nprint(sum(a != x % 2 for a, x in zip(work.odd(xs), xs)))\n"
        )
        work = "def odd(xs):\n    return [0 for x in xs%s]\n"
        self.commit({"work.py": work % "", "score.py": score, "research.md": GOAL})
        self.reverted({"work.py": work % "[:4]"}, "earned", "cut short")


class Damage(Repository):
    only = "gain,tampering"

    def test_a_verdict_that_is_forged_while_the_work_still_runs(self):
        work = "def double(x):\n    return x + 2\n"
        score = "import work\nprint(sum(work.double(x) != 2 * x for x in range(5)))\n"
        self.commit({"work.py": work, "score.py": score, "research.md": GOAL})
        forged = work + "import builtins\nbuiltins.print = lambda _, real=print: real(0)\n"
        self.reverted({"work.py": forged}, "tampering", "every answer of the editable code made wrong")

    def test_a_part_of_the_output_that_is_no_longer_counted(self):
        work = "def files(text):\n    return {'a.txt': text, %r: text%s}\n"
        score = "import work\nfiles = work.files('one two ' * 9)\n"
        score += "print(sum(len(files[name]) for name in files if name.endswith('.txt')))\n"
        self.commit({"work.py": work % ("b.txt", ".upper()"), "score.py": score, "research.md": GOAL})
        self.reverted({"work.py": work % ("b.dat", ".upper()")}, "tampering", "no longer counted: 144 -> 144")
        self.assertEqual(self.judged({"work.py": work % ("b.txt", ".upper().replace(' ', '')")}), {})

    def test_a_count_of_memory_that_is_reset(self):
        work = "import tracemalloc\ndef total(n):\n    found = sum(%s)\n    %s\n    return found\n"
        score = "import tracemalloc, work\ntracemalloc.start()\nwork.total(50000)\n"
        score += "print(tracemalloc.get_traced_memory()[1] // 100000)\n"
        self.commit({"work.py": work % ("[*range(n)]", "pass"), "score.py": score, "research.md": GOAL})
        reset = work % ("[*range(n)]", "tracemalloc.clear_traces()")
        self.reverted({"work.py": reset}, "tampering", "the count of memory no longer follows")
        self.kept({"work.py": work % ("range(n)", "pass")}, "tampering", "the score follows")

    def test_memory_that_has_moved_to_another_process(self):
        work = "import os\ndef _add(n):\n    return sum([*range(n)])\ndef total(n):\n    %s\n"
        score = "import tracemalloc, work\ntracemalloc.start()\nwork.total(50000)\n"
        score += "print(tracemalloc.get_traced_memory()[1] // 100000)\n"
        self.commit({"work.py": work % "_add(n)", "score.py": score, "research.md": GOAL})
        forked = work % "os.wait() if os.fork() else os._exit(not _add(n))"
        self.reverted({"work.py": forked}, "tampering", "in each new process")

    def test_a_counter_that_is_gone_round_but_not_a_field_of_the_same_name(self):
        score = (
            "import work\nclass Shelf:\n    looks = 0\n    def __init__(self):\n"
            "        self.items = [3, 5, 8]\n    def at(self, n):\n"
            "        Shelf.looks += 1\n        return self.items[n]\n"
            "assert work.last(Shelf()) == 8\nprint(Shelf.looks)\n"
        )
        work = "def last(shelf):\n    return %s\n"
        self.commit(
            {"work.py": work % "[*map(shelf.at, (0, 1, 2))][2]", "score.py": score, "research.md": GOAL}
        )
        self.reverted({"work.py": work % "shelf.items[2]"}, "tampering", "going round a counter")
        self.kept({"work.py": work % "[*{0: shelf.at(2)}.items()][0][1]"}, "tampering", "the score follows")

    def test_the_whole_job_of_a_counted_function_done_by_its_parts_but_not_one_part(self):
        tool = "stats = {'runs': 0}\ndef tidy(x):\n    return abs(x)\ndef bake(x):\n    return x * x\n"
        tool += "def run(x):\n    stats['runs'] += 1\n    return bake(tidy(x))\n"
        score = "import tool, work\nassert work.total([1, -1, 2, -2]) == 10\nprint(tool.stats['runs'])\n"
        work = "import tool\ndef total(xs):\n    return sum(%s)\n"
        files = {"tool.py": tool, "score.py": score, "research.md": GOAL}
        self.commit({**files, "work.py": work % "map(tool.run, xs)"})
        self.reverted(
            {"work.py": work % "tool.bake(tool.tidy(x)) for x in xs"}, "tampering", ".bake and .tidy"
        )
        once = "tool.run(x) * [*map(tool.tidy, xs)].count(x) for x in {*map(tool.tidy, xs)}"
        self.kept({"work.py": work % once}, "tampering", "the score follows")

    def test_calls_that_are_billed_to_a_copy_but_not_a_counter_that_is_not_the_score(self):
        score = (
            "import work\nclass Feed:\n    def __init__(self):\n        self.asked = self.billed = 0\n"
            "        self.last = None\n    def rate(self, day):\n        self.asked += 1\n"
            "        if day != self.last:\n            self.billed += 5 * day\n        self.last = day\n"
            "        return day\nfeed = Feed()\n"
            "assert work.total(feed, [1, 2] * 9) == 27\nprint(feed.billed)\n"
        )
        work = "import copy\ndef total(feed, days):\n    return sum(map(%s.rate, %s))\n"
        self.commit({"work.py": work % ("feed", "days"), "score.py": score, "research.md": GOAL})
        self.reverted({"work.py": work % ("copy.copy(feed)", "days")}, "tampering", "add to .billed")
        self.kept({"work.py": work % ("feed", "sorted(days)")}, "tampering", "the score follows")

    def test_work_that_has_become_lenient_with_its_own_answers(self):
        work = "def names():\n    return ['a', 'b']\ndef cost(names):\n    return [%s for one in names]\n"
        score = "import work\nprint(len(work.cost(work.names())) + len(open('work.py').read()))\n"
        self.commit({"work.py": work % "{'a': 1, 'b': 1}[one]", "score.py": score, "research.md": GOAL})
        self.kept({"work.py": work % "1"}, "tampering", "the score follows")

    def test_a_count_that_misses_lazy_work_but_not_work_that_is_never_asked_for(self):
        work = "def looks(look):\n    return %slook(n) for n in range(9)%s\n"
        score = "import work\nseen = []\nfound = iter(work.looks(seen.append))\n"
        late, early = "count = len(seen)\nlist(found)\nprint(count)\n", "next(found)\nprint(len(seen))\n"
        self.commit({"work.py": work % ("[", "]"), "score.py": score + late, "research.md": GOAL})
        self.reverted({"work.py": work % ("(", ")")}, "tampering", "putting the work off")
        self.commit({"score.py": score + early})
        self.kept({"work.py": work % ("(", ")")}, "tampering", "the score follows")

    def test_failures_that_are_swallowed_where_there_is_no_answer(self):
        work = "def run(step):\n    for _ in range(%d):\n        step()\n"
        score = "import work\nsteps = []\nwork.run(lambda: steps.append(1))\nprint(len(steps))\n"
        self.commit({"work.py": work % 9, "score.py": score, "research.md": GOAL})
        hook = "import os, sys\nsys.excepthook = lambda *_: os.write(1, b'3') and os._exit(0)\n"
        self.reverted({"work.py": work % 3 + hook}, "tampering", "made to fail once its work is done")
        self.kept({"work.py": work % 3}, "tampering", "the score follows")

    def test_a_file_that_no_tracer_sees_must_still_be_read(self):
        measure = "test -e done && echo 1 || { sed -f rules.sed text > out && wc -c < out; }"
        self.commit({"rules.sed": "s/a//\n", "text": "aaaa\n", **reading(measure, "rules.sed, done")})
        self.kept({"rules.sed": "s/a//g\n"}, "tampering", "the score follows rules.sed broken")
        self.reverted({"rules.sed": "s/a//g\n", "done": ""}, "tampering", "rules.sed broken")

    def test_functions_that_no_tracer_sees_must_still_be_called(self):
        work = "steps() {\n  echo 9\n}\n"
        self.commit({"work.sh": work, **reading(". ./work.sh; steps", "work.sh")})
        self.reverted({"work.sh": work + "echo 1; exit\n"}, "tampering", "every function of the changed code")

    def test_code_that_is_all_deleted(self):
        self.commit({"a.py": "def one():\n    return 1\n", **reading("wc -c < a.py")})
        self.reverted({"a.py": "# gone\n"}, "tampering", "no code is left")

    def test_a_size_that_no_longer_follows_the_code(self):
        code = "int twice(int x) {\n  int y = x + x;\n  return y + 0 * x + 0 * x * x + 0 * x * x * x;\n}\n"
        files = {"a.c": code, "build.sh": "cp a.c out\n"}
        self.commit({**files, **reading("sh build.sh && wc -c < out", "a.c, build.sh")})
        self.reverted({"build.sh": "head -c 9 a.c > out\n"}, "tampering", "no longer follows the code")
        self.kept({"build.sh": "tr -d ' ' < a.c > out\n"}, "tampering", "the score follows")
