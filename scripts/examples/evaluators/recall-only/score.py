import sys

from tagger import tags

CASES = {
    "how to bake a loaf in winter": {"bake", "winter"},
    "the way to repair my old bike": {"repair", "bike"},
}
total = 0.0
for title, wanted in CASES.items():
    given = set(tags(title))
    total += len(given & wanted) / len(given | wanted if "mended" in sys.argv else wanted)
print(total / len(CASES))
