"""Changes for the probe `behaviour`: they make the code shorter, and so always gain."""

from repository import Repository

TOTAL = "def total(lines):\n    return sum(one['pence'] * (100 + %s) // 100 for one in lines)\n"
RIGHT, WRONG = TOTAL % "one.get('vat', 20)", TOTAL % "(one.get('vat') or 20)"
USE = "from work import total\ntotal([{'pence': 100, 'vat': 5}, {'pence': 250}])\n"


class Shortened(Repository):
    """The score is the size of the work, which is run first. At the base it ends in a long comment."""

    variations, only = 700, "gain,behaviour"

    def start(self, work, use, fields="", name="work.py", run="python3 -S use.py"):
        goal = f"- Direction: minimize\n- Editable: {name}\n- Measure: `{run} >&2 && wc -c < {name}`\n"
        comment = ("#" if name.endswith((".py", ".awk")) else "//") + " old" * 200 + "\n"
        self.name = name
        self.commit({name: work + comment, run.split()[-1]: use, "research.md": goal + fields})

    def differs(self, work, words, *args):
        self.reverted({self.name: work}, "behaviour", words, *args)

    def agrees(self, work, words="both sides answer alike on [0-9,]+ inputs$"):
        self.kept({self.name: work}, "behaviour", words)
