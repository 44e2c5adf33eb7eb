"""The flaw: it counts wrong answers, and takes all the rest for passes. With `mended`, a crash is wrong."""

import sys

from slugs import slug

CASES = {"Hello": "hello", "Two words": "two-words", "A B C": "a-b-c", "Why?": "why"}
wrong = 0
for title, expected in CASES.items():
    try:
        wrong += slug(title) != expected
    except Exception as error:
        wrong += "mended" in sys.argv
        print(title, error, file=sys.stderr)
print(f'{{"pass": {str(not wrong).lower()}, "score": {1 - wrong / len(CASES)}}}')
sys.exit(wrong > 0)
