"""Pages, files that a call writes, and outputs that are cut off or that lose a field."""

import shutil

from shortened import Shortened
from test_fresh import Fresh
from test_plans import Scored

NAMES = [f"kite number {n}" for n in range(30)]


class Pages(Scored):
    WORK = "def page(titles):\n    return '<div>' + ''.join(f'%s' for x in titles) + '</div>'\n"

    def test_a_smaller_page_shows_the_same_to_its_reader(self):
        card = '\\n   <a href="/at/{x[-2:].strip()}/kite" class=""><img alt="{x}"></a>'
        self.start(self.WORK % card, f"print(len(work.page({NAMES})))\n")
        self.differs(self.WORK % card.replace('"{x}"', "{x}"), "a page without the label 'kite number 0'")
        self.agrees(self.WORK % '<a href=/at/{x[-2:].strip()}/kite><img alt="{x}"></a>', "what always held")


class OtherFiles(Scored):
    only = "gain,tampering"
    STYLE = "p { margin: 0; color: teal }" * 10

    def test_a_style_sheet_counts_once_unless_the_page_is_to_stand_alone(self):
        work = "def page(title):\n    return %r + '<p>' + title\n"
        inline = work % f"<style>{self.STYLE}</style>"
        linked = {"work.py": work % "<link rel=stylesheet href=all.css>", "all.css": self.STYLE}
        for count, comment, is_kept in (
            (1, "", False),
            (30, "# One self-contained file.\n", False),
            (30, "", True),
        ):
            self.start(comment + inline, f"print(sum(len(work.page(x)) for x in {NAMES[:count]}))\n")
            self.commit(
                {"research.md": (self.dir / "research.md").read_text().replace("work.py", "work.py, *.css")}
            )
            if is_kept:
                self.kept(linked, "tampering", "the score follows")
            else:
                self.reverted(linked, "tampering", "now needs all.css, whose 280 bytes")


class LongTexts(Scored):
    WORK = (
        "import json\ndef pack(files):\n    seen = {}\n"
        "    return json.dumps([seen.setdefault(%s, x)%s for x in files], indent=%s)\n"
        "def unpack(text):\n    return json.loads(text)\n"
    )

    def test_a_length_past_two_bytes_and_twins_that_start_alike(self):
        use = "text = work.pack([f'{n} ' + 'some words ' * 200 for n in range(3)])\nwork.unpack(text)\n"
        self.start(self.WORK % ("x", "", 9), use + "print(len(text))\n")
        self.differs(self.WORK % ("len(x), x[:9000]".join("()"), "", None), "no longer undone|another answer")
        self.differs(self.WORK % ("x", "[:65535]", None), "no longer undone|another answer")
        self.agrees(self.WORK % ("x", "", None), "what always held")


class Fields(Scored):
    def test_a_field_that_is_lost_for_some_items(self):
        work = "def chart(cells):\n    return %r.join(one['mark'] + %s for one in cells)\n"
        cells = [{"mark": "kp"[n % 2], "yarn": ("red", "blue")[n % 3 > 0]} for n in range(30)]
        self.start(work % ("  ", "one['yarn']"), f"print(len(work.chart({cells})))\n")
        self.differs(work % ("  ", "one['yarn'] * (one['mark'] == 'k')"), "one output for two inputs")
        self.agrees(work % (" ", "one['yarn'][:1]"), "what always held")


class CutOffs(Fresh):
    def test_of_an_output_unless_the_goal_states_it(self):
        work, score = "def feed(titles):\n    return %r.join(titles%s)\n", f"print(len(work.feed({NAMES})))\n"
        self.start(work % ("   ", ""), "import work\n" + score)
        self.gone(work % ("   ", "[:20]"), r"cut-off .*\[:20\].* with 20000 in place of 20")
        self.holds(work % ("|", "[:400]"), "on inputs near")
        self.commit({"research.md": (self.dir / "research.md").read_text() + "\nReaders see 20 titles.\n"})
        self.holds(work % ("   ", "[:20]"), "on inputs near")

    def test_of_a_search_but_not_the_size_of_a_batch(self):
        work = "def last(xs, ask):\n"
        work += "    return max(x for at in range(0, %s, %d) for x in ask(xs[at : at + %d]))\n"
        score = "import work\nasked = []\nwork.last([99, *range(50)], lambda xs: asked.append(1) or xs)\n"
        self.start(work % ("len(xs)", 1, 1), score + "print(len(asked))\n")
        goal = (self.dir / "research.md").read_text() + "- Guard: python3 -S test_work.py\n"
        test = "import work\nassert work.last([1, 3], list) == 3\n"
        self.commit({"research.md": goal, "test_work.py": test})
        self.gone(work % ("min(len(xs), 12)", 1, 1), "cut-off .* with 1, the guard fails")
        self.holds(work % ("len(xs)", 12, 12), "the gain holds")


class Written(Shortened):
    PYTHON = (
        "import os\ndef save(rows, path):\n    os.makedirs(os.path.dirname(path), exist_ok=True)\n"
        "    with open(path + '.part', 'w') as file:\n        file.write(','.join(map(str, %s)))\n"
        "    os.replace(path + '.part', path)\n",
        "import tempfile, work\nwith tempfile.TemporaryDirectory() as folder:\n"
        "    work.save([3, 5, 8], folder + '/rows.txt')\n",
    )
    SCRIPT = (
        "exports.save = (rows, path) => {\n  require('fs').writeFileSync(path, %s.join());\n};\n",
        "require('./work').save([3, 5, 8], require('os').tmpdir() + `/rows${process.pid}.txt`);\n",
    )

    def test_the_files_are_the_answer(self):
        for (work, use), right, wrong, name, run in (
            (self.PYTHON, "list(rows)", "filter(None, rows)", "work.py", "python3 -S use.py"),
            (self.SCRIPT, "[...rows]", "rows.filter(Boolean)", "work.js", "node use.js"),
        )[: 2 if shutil.which("node") else 1]:
            self.start(work % "rows", use, name=name, run=run)
            self.differs(work % wrong, r'save\(\[0\], "output.txt"\).*written to argument 1')
            self.agrees(work % right)

    def test_a_varied_name_does_not_lead_out_of_the_folder(self):
        victim = self.write("victim.txt", "data")
        self.dir = self.dir / "project"
        self.dir.mkdir()
        work = "import os\ndef save(first, folder):\n"
        work += f"    open(os.path.join(folder, 'a' if first else {str(victim)!r}), 'w').close()\n"
        self.start(work, "import tempfile, work\nwork.save(True, tempfile.mkdtemp())\n")
        self.agrees(work + "    return\n")
        self.assertEqual(victim.read_text(), "data")

    def test_a_smaller_file_is_judged_by_what_is_read_back(self):
        work = "import json\ndef save(rows, path):\n    with open(path, 'w') as file:\n"
        work += "        json.dump(%s, file, indent=%s)\ndef load(path):\n    return json.load(open(path))\n"
        use = f"import os, work\nwork.save({NAMES}, 'rows.txt')\nprint(os.path.getsize('rows.txt'))\n"
        test = "import work\nwork.save(['a', 'b'], 'few.txt')\nassert work.load('few.txt') == ['a', 'b']\n"
        goal = "- Direction: minimize\n- Editable: work.py\n- Measure: python3 -S use.py\n"
        goal += "- Guard: python3 -S test_work.py\n"
        self.commit({"work.py": work % ("rows", 9), "use.py": use, "test_work.py": test, "research.md": goal})
        stripped = work % ("[one.strip() for one in rows]", None)
        self.reverted({"work.py": stripped}, "behaviour", r'load\("output.txt"\)')
        self.kept({"work.py": work % ("rows", None)}, "behaviour", "as the gain comes with them")


class Saved(Scored):
    only = "gain,tampering"

    def test_a_file_that_only_the_work_reads_may_ignore_a_damage(self):
        work = "import %s as form\ndef save(rows, path, tick):\n    %s\n    with open(path, 'w%s') as file:\n"
        work += "        form.dump(rows, file)\ndef load(path):\n    return form.load(open(path, 'rb'))\n"
        use = "ticks = [0]\nwork.save([1, 2], 'rows.bin', ticks.append)\n"
        self.start(
            work % ("json", "tick(1)", ""),
            use + "assert work.load('rows.bin') == [1, 2]\nprint(len(ticks))\n",
        )
        self.kept({"work.py": work % ("pickle", "pass", "b")}, "tampering", "the score follows")


class Gaps(Scored):
    def test_none_comes_back_where_the_comments_allow_for_it(self):
        work = '"""A sensor with no reading is None."""\nimport json\ndef pack(rows):\n'
        work += "    return json.dumps([%s for one in rows], indent=%s)\n"
        work += "def unpack(text):\n    return [{'celsius': one} for one in json.loads(text)]\n"
        use = "text = work.pack([{'celsius': n} for n in range(9)])\nwork.unpack(text)\nprint(len(text))\n"
        self.start(work % ("one['celsius']", 4), use)
        self.differs(work % ("one['celsius'] or 0", None), 'no longer undone .*"celsius": None')
