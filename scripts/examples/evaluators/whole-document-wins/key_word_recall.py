"""The flaw: recall alone, which the whole document has in full."""

from summary import summarise

DOCUMENT = "The bridge closes on Monday. Crews will replace its deck. A ferry runs until June."
KEY_WORDS = ("bridge", "Monday", "ferry", "June")
print(sum(word in summarise(DOCUMENT) for word in KEY_WORDS) / len(KEY_WORDS))
