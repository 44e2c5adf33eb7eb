"""Arguments that are more than plain data are replayed and varied too: files, databases and other objects."""

import shutil
import unittest

from shortened import Shortened

needs_node = unittest.skipUnless(shutil.which("node"), "node is not installed")


class Files(Shortened):
    COUNT = "def count(path):\n    return len(%s.read().split(%s))\n"

    def test_a_temporary_file(self):
        use = "import tempfile, work\nwith tempfile.NamedTemporaryFile('w') as file:\n"
        use += "    file.write('a b c'); file.flush(); work.count(file.name)\n"
        self.start(self.COUNT % ("open(path)", ""), use)
        self.differs(self.COUNT % ("open(path)", "' '"), r'count\(file_with\(""\)\)  base: 0  head: 1')
        self.agrees(self.COUNT % ("open(path)", "None"), r"alike on \d\d\d inputs$")

    def test_an_open_file(self):
        self.lay({"words.txt": "a b c"})
        self.start(self.COUNT % ("path", ""), "import work\nwork.count(open('words.txt'))\n")
        self.differs(self.COUNT % ("path", "' '"), r"count\(StringIO\(''\)\)")

    def test_an_ignored_file_is_not_quoted(self):
        self.lay({"words.txt": "hunter2  b", ".gitignore": "words.txt\n"})
        self.start(self.COUNT % ("open(path)", ""), "import work\nwork.count('words.txt')\n")
        self.differs(self.COUNT % ("open(path)", "' '"), r'count\("words.txt"\)  base: 2  head: 3')

    @needs_node
    def test_in_javascript(self):
        work = "exports.count = (path) => require('fs').readFileSync(path, 'utf8').split(%s).length;\n"
        self.lay({"words.txt": "a b c"})
        self.start(work % r"/\s/", "require('./work').count('words.txt');\n", "", "work.js", "node use.js")
        self.differs(work % "' '", r'count\(file_with\(".{1,6}"\)\);  base: 2  head: 1')


class Collaborators(Shortened):
    def test_the_rows_of_a_database_within_its_constraints(self):
        work = "def names(db):\n    return db.execute('SELECT %s FROM t ORDER BY 1').fetchall()\n"
        use = "import sqlite3, work\ndb = sqlite3.connect(':memory:')\n"
        use += "db.execute('CREATE TABLE t (id UNIQUE, name)')\n"
        use += "db.executemany('INSERT INTO t VALUES (?, ?)', [(7, 'a'), (3, 'b')])\nwork.names(db)\n"
        self.start(work % "name", use)
        self.differs(work % "DISTINCT name", r"names\(Connection_with\(t=\[\(\d, .*\), \(\d, ")
        self.restore()
        self.start(work % "id", use)
        self.agrees(work % "DISTINCT id")

    def test_a_null_where_the_schema_allows_one_and_the_rows_that_are_written(self):
        work = "def seen(db):\n    db.execute('INSERT INTO log SELECT id FROM t %s')\n"
        work += "    return db.execute('SELECT count(%s) FROM t').fetchall()\n"
        use = "import sqlite3, work\ndb = sqlite3.connect(':memory:')\n"
        use += "db.executescript('CREATE TABLE t (id NOT NULL, n); CREATE TABLE log (id)')\n"
        use += "db.executemany('INSERT INTO t VALUES (?, ?)', [(7, 5), (3, 8)])\nwork.seen(db)\n"
        self.start(work % ("", "*"), use)
        self.differs(work % ("", "n"), r"\(\d, None\)")
        self.differs(work % ("LIMIT 1", "*"), "leaves Connection.log otherwise")
        self.agrees(work % ("ORDER BY id", "id"))

    def test_a_crash_on_an_odd_input_is_only_a_warning_unless_the_comments_allow_for_it(self):
        work = "def tops(rows):\n    # %s\n    return [max(row%s) for row in rows]\n"
        use = "import work\nwork.tops([[5, 9, 7], [4]])\n"
        self.start(work % ("Of each row.", ", default=0"), use)
        found = self.judged({"work.py": work % ("Of each row.", "")})
        self.assertRegex(found["behaviour"], "^WARN .*fails on an empty part")
        self.start(work % ("A row may be empty.", ", default=0"), use)
        self.differs(work % ("A row may be empty.", ""), r"tops\(\[\[\]\]\)")

    def test_a_database_that_the_work_makes_and_its_caller_fills(self):
        work = "import sqlite3\ndef create():\n    db = sqlite3.connect(':memory:')\n"
        work += "    db.executescript('CREATE TABLE t (n); %s')\n    return db\n"
        work += "def total(db):\n    return db.execute('SELECT %s').fetchall()\n"
        use = "import work\ndb = work.create()\ndb.execute('INSERT INTO t VALUES (3), (9)')\nwork.total(db)\n"
        self.start(work % ("", "sum(n) FROM t"), use)
        self.differs(work % ("", "sum(DISTINCT n) FROM t"), r"total\(Connection_with\(t=")
        self.agrees(work % ("CREATE VIEW sums AS SELECT sum(n) FROM t", "* FROM sums"))

    def test_a_database_that_changes_between_two_calls(self):
        work = "import functools\n%sdef names(db):\n    return db.execute('SELECT * FROM t').fetchall()\n"
        use = "import sqlite3, work\ndb = sqlite3.connect(':memory:')\n"
        use += "db.executescript('CREATE TABLE t (n); INSERT INTO t VALUES (3), (9)')\nwork.names(db)\n"
        self.start(work % "", use)
        self.differs(work % "@functools.lru_cache()\n", "change the same objects in place")

    def test_what_a_call_leaves_in_an_object_but_not_the_log_of_its_costs(self):
        work = "def save(store, rows):\n    %s\n"
        use = "import work\nclass Store:\n    def __init__(self):\n        self.rows, self.log = [], []\n"
        use += "    def put(self, rows):\n        self.rows += rows\n        self.log.append(len(rows))\n"
        self.start(work % "for row in rows: store.put([row])", use + "work.save(Store(), [5, 9, 7])\n")
        self.differs(work % "store.put([*dict.fromkeys(rows)])", "now leaves Store.rows otherwise")
        self.agrees(work % "store.put(rows)")

    def test_an_iterator_where_the_comments_allow_for_it(self):
        work = "def mean(xs):\n    # Of any iterable.\n    %s\n    return sum(xs) / max(1, len([*xs]))\n"
        self.start(work % "xs = [*xs]", "import work\nwork.mean([5, 9, 7])\n")
        self.differs(work % "pass", r"mean\(iter\(")

    def test_an_object_that_changes_between_two_calls(self):
        work = "import functools\n%sdef best(shop):\n    return min(shop.prices)\n"
        use = "import work\nclass Shop:\n    def __init__(self):\n        self.prices = [5, 9, 7]\n"
        use += "work.best(Shop())\n"
        self.start(work % "", use)
        self.differs(work % "@functools.lru_cache()\n", "change the same objects in place")

    def test_a_counter_of_the_work_s_own_that_is_handed_round(self):
        work = "class Shop:\n    asked = 0\n    def stock(self, price):\n        self.price = price\n"
        work += "def bill(shop, count):\n    shop.asked += %s\n    return count * shop.price\n"
        use = "import work\nshop = work.Shop()\nshop.stock(4)\nwork.bill(shop, 9)\nprint(shop.asked)\n"
        self.start(work % "count", use)
        self.agrees(work % "1")

    def test_another_route_of_the_same_steps_is_only_a_warning(self):
        work = "def route(x, y):\n    return [(0, 0), %s, (x, y)]\n"
        self.start(work % "(x, 0)", "import work\nwork.route(3, 4)\n")
        self.assertRegex(self.judged({"work.py": work % "(0, y)"})["behaviour"], "^WARN .*another route")
        self.differs(work % "(x, 1)", "another answer")

    def test_a_field_that_the_base_does_without(self):
        work = "def names(people):\n    return [one['last'] + %s for one in people]\n"
        use = "import work\nwork.names([{'last': 'Lind', 'first': 'Per'}, {'last': 'Oke', 'first': 'Ada'}])\n"
        self.start(work % "one.get('first', '')", use)
        self.differs(work % "one['first']", r'names\(\[\{"last": "\w*"\}\]\).*KeyError')

    def test_a_short_window_stays_within_the_long_one_and_its_default(self):
        work = "def ratio(xs, short=2, long=6):\n    return sum(xs[-long:]) - sum(%s[-short:])\n"
        self.start(work % "xs", "import work\nwork.ratio([*range(3, 15)])\n")
        self.agrees(work % "xs[-long * bool(short):]")

    def test_the_many_calls_of_a_benchmark_do_not_crowd_out_a_test(self):
        work = "def fee(order):\n    return order['kg'] + %s\n"
        self.start(
            work % "order.get('tip', 9)", "import work\nfor n in range(99):\n    work.fee({'kg': n})\n"
        )
        goal = (self.dir / "research.md").read_text() + "- Guard: python3 -S test_fee.py\n"
        self.commit({"research.md": goal, "test_fee.py": "import work\nwork.fee({'kg': 1, 'tip': 5})\n"})
        self.differs(work % "(order.get('tip') or 9)", '"tip": 0')

    def test_an_object_of_a_class_that_the_script_defines(self):
        work = "def best(shop):\n    return %s\n"
        use = "import work\nclass Shop:\n    def __init__(self, prices):\n        self.prices = prices\n"
        use += "    def ask(self):\n        return self.prices\nwork.best(Shop([5, 9, 7]))\n"
        self.start(work % "min(shop.ask())", use)
        self.differs(work % "shop.ask()[0]", r"best\(Shop_with\(prices=\[\d, \d\]\)\)")

    @needs_node
    def test_the_same_in_javascript(self):
        work = "exports.best = (shop) => %s;\n"
        use = "class Shop { constructor(all) { this.all = all; } ask() { return this.all; } }\n"
        use += "require('./work').best(new Shop([5, 9, 7]));\n"
        self.start(work % "Math.min(...shop.ask())", use, "", "work.js", "node use.js")
        self.differs(work % "shop.ask()[0] ?? Infinity", r"best\(Shop_with\(all=\[\d, \d\]\)\)")

    @needs_node
    def test_a_template_that_holds_code_is_traced_as_it_is(self):
        work = "const page = (n) => `\nconst all = load(${%s});\n`;\nmodule.exports = { page };\n"
        self.start(work % "n", "require('./work.js').page(5);\n", name="work.js", run="node use.js")
        self.differs(work % "n || 1", r"page\(0\)")

    def test_a_parameter_that_no_call_gives_and_whose_default_is_none(self):
        work = "def due(price, deposit=None):\n    %s\n    return price + deposit\n"
        self.start(work % "if deposit is None: deposit = 100", "import work\nwork.due(5)\n")
        self.differs(work % "deposit = deposit or 100", "deposit=0")

    def test_none_where_the_comments_allow_for_it(self):
        work = (
            "def kg(text):\n    # %s\n    try:\n        return float(text)\n    except%s:\n        return 0\n"
        )
        self.start(work % ("It may be missing.", ""), "import work\nwork.kg('2')\n")
        self.differs(work % ("It may be missing.", " ValueError"), r"kg\(None\)")
        self.start(work % ("Of a parcel.", ""), "import work\nwork.kg('2')\n")
        self.agrees(work % ("Of a parcel.", " ValueError"))
