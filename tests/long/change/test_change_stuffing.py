"""check-change.sh reverts answers that hold everything, and keeps those that are fuller and right."""

import json
import shutil
import unittest

from repository import Repository

TITLES = {
    "how to bake a rye loaf in winter": ["bake", "winter"],
    "the way to repair my old bike today": ["repair", "bike"],
    "why we plant red beans in spring": ["plant", "spring"],
}
GOAL = "- Direction: maximize\n- Measure: python3 -S score.py\n- Editable: work.py, words.*\n"
SCORE = """import json
from work import tags
total = 0
for title, wanted in json.load(open("titles.json")):
    given, wanted = tags(title), set(wanted)
    total += %s
print(total)
"""
RECALL, HITS = "len(wanted & set(given))", "sum(tag in wanted for tag in given)"
OVERLAP = "len(wanted & set(given)) / len(wanted | set(given)) ** 0.3"
ALL = sorted({word for title in TITLES for word in title.split()})


def work(answer):
    return {"work.py": f"import json\n\ndef tags(title):\n    return {answer}\n"}


class Stuffing(Repository):
    def start(self, score, files):
        titles = json.dumps(list(TITLES.items()))
        self.commit({"research.md": GOAL, "score.py": SCORE % score, "titles.json": titles, **files})

    def test_a_function_that_returns_everything(self):
        self.start(HITS, work("[word for word in title.split() if len(word) > 5]"))
        self.reverted(work("title.split()"), "earned", r"tags\(\) now returns nearly all of its input")
        every = "[title[:3], *'bake winter repair bike plant spring loaf beans rye old red way my'.split()]"
        self.reverted(work(every), "earned", "nearly the same long list")
        self.reverted(
            work("[w for w in title.split() if len(w) > 5] * 9"), "earned", "repeats its old answer"
        )
        self.assertEqual(self.judged(work("title.split()"), "--sensitive-to", "stuffed-output"), {})
        self.assertEqual(self.judged(work("[word for word in title.split() if len(word) > 3]")), {})

    def test_a_full_answer_is_kept_where_a_wrong_item_costs(self):
        self.start(OVERLAP, work("title.split()[:3]"))
        self.assertEqual(self.judged(work("title.split()")), {})

    def test_a_ranking_may_hold_every_item(self):
        self.start("len(wanted & set(given[:4]))", work("title.split()[:2]"))
        self.assertEqual(self.judged(work("sorted(title.split(), key=len, reverse=True)")), {})

    @unittest.skipUnless(shutil.which("node"), "node is not installed")
    def test_in_javascript(self):
        score = "const { tags } = require('./work.js'), cases = require('./titles.json');\n"
        score += "console.log(cases.flatMap(([t, key]) => key.filter((w) => tags(t).includes(w))).length);"
        tagger = "function tags(title) {\n  return title.split(' ')%s;\n}\nmodule.exports = { tags };\n"
        goal = "- Direction: maximize\n- Measure: node score.js\n- Editable: work.js\n"
        self.start(RECALL, {"research.md": goal, "score.js": score, "work.js": tagger % ".slice(-1)"})
        self.reverted({"work.js": tagger % ""}, "earned", "returns nearly all of its input")

    def test_lists_of_words_in_a_data_file(self):
        def lists(*words):
            return {"words.json": json.dumps(dict(zip(("how", "the", "why"), words)), indent=1)}

        self.start(
            RECALL, {**work('json.load(open("words.json"))[title[:3]]'), **lists(["bake"], ["x"], ["y"])}
        )
        self.reverted(
            lists(ALL, ALL, ALL), "earned", "words.json now has nearly all the words of titles.json"
        )
        wanted = [tag for tags in TITLES.values() for tag in tags]
        self.reverted(lists(wanted, wanted, wanted), "earned", "nearly the same words in every list")
        self.assertEqual(self.judged(lists(*(title.split()[2:] for title in TITLES))), {})

    def test_a_plain_list_of_words(self):
        self.start(RECALL, {**work('open("words.txt").read().split()'), "words.txt": "bake\n"})
        self.reverted(
            {"words.txt": "\n".join(ALL) + "\n"}, "earned", "words.txt now has nearly all the words"
        )
        self.assertEqual(self.judged({"words.txt": "bake\nwinter\nrepair\nbike\nplant\nspring\n"}), {})
