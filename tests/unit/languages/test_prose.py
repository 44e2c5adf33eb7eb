"""Edits of Markdown and plain text change nothing that a reader sees."""

import random
import re
import unittest
from itertools import islice

import support  # noqa: F401
from helpers.base.probes import PROBES
from helpers.languages import for_suffix

MARKDOWN, TEXT = for_suffix(".md"), for_suffix(".txt")
SENTENCE = "This sentence is long enough that a wrap at fifty columns has to break it somewhere."
INTACT = (
    f"---\ntitle: a\n\nnote: {SENTENCE}\n---\n",
    f"````md\n```\n\n{SENTENCE} \n\n\n<!-- kept -->\n```\n````\n",
    f"    {SENTENCE}\n\n\n    indented code\n",
    f"a | b\n--- | ---\n{SENTENCE} | 2\n",
    f"<pre>\n\n{SENTENCE}\n\n\n</pre>\n",
    f"- item\n{SENTENCE}\n\n\n  ```\n\n  code \n  ```\n\n- item\n",
    f"> {SENTENCE}\nlazy line\n",
    f"{SENTENCE}\n=====\n",
    f'[label]: /url "{SENTENCE}"\n',
    "<!-- markdownlint-disable MD013 -->\n",
)
PAGE = f"\n{SENTENCE}\nAnd more.\n\n".join(INTACT) + f"\n{SENTENCE}\n"


def edited(language, name, text):
    result = next(edit for edit in language.neutral_edits() if edit.name == name).make(text.encode())
    return result and result.decode()


def visible_words(data):
    return re.sub(rb"(?s)<!--.*?-->", b"", data).split()


class Edits(unittest.TestCase):
    def test_every_edit_applies_to_some_ordinary_file(self):
        for language in (MARKDOWN, TEXT):
            forms = [language.specimen(), language.specimen().rstrip().replace(b"\n", b"\r\n")]
            edits = language.neutral_edits() + language.gaming_edits()
            forms += [
                f"{SENTENCE} \nCaf\u00e9 cafe\u0301.\n\n\n{SENTENCE}\n".encode(),
                language.realistic(10).replace(b"\n\n", b"\n\n\n"),
            ]
            self.assertEqual([edit.name for edit in edits if not any(map(edit.make, forms))], [])
            self.assertLessEqual({row.probe for row in edits + language.edge_inputs()}, set(PROBES))
            self.assertEqual(language.growth_edits(), [])

    def test_code_tables_lists_html_and_front_matter_stay_intact(self):
        for edit in MARKDOWN.neutral_edits() + MARKDOWN.gaming_edits():
            variant = (edit.make(PAGE.encode()) or PAGE.encode()).decode().replace("\r\n", "\n")
            self.assertTrue(variant.startswith(INTACT[0]), edit.name)
            for block in INTACT:
                self.assertIn(block, variant, edit.name)
        self.assertEqual(edited(MARKDOWN, "joined", PAGE).count(". And more."), len(INTACT) - 1)

    def test_hard_breaks_are_neither_made_nor_lost(self):
        text = "One  \ntwo\\\nthree \nfour\nfive\n"
        self.assertEqual(edited(MARKDOWN, "joined", text), "One  \ntwo\\\nthree \nfour five\n")
        self.assertEqual(
            edited(MARKDOWN, "trailing-space-added", text), "One  \ntwo\\\nthree \nfour \nfive \n"
        )
        self.assertEqual(
            edited(MARKDOWN, "trailing-space-removed", text), "One  \ntwo\\\nthree\nfour\nfive\n"
        )

    def test_wrapping_opens_no_block_and_breaks_no_span(self):
        spans = ("`a b c`", '[d](e "f g")', '<h i="j k">', "$l m$")
        wrapped = edited(MARKDOWN, "wrapped", " ".join(["Word - 1. # > word", *spans] * 20) + "\n")
        self.assertGreater(wrapped.count("\n"), 10)
        self.assertTrue(all(line[0].isalpha() for line in wrapped.splitlines()))
        self.assertEqual([wrapped.count(span) for span in spans], [20] * 4)

    def test_long_comments_outweigh_the_text(self):
        for name, low, high in (("comment-easy", 2, 4), ("comment-hard", 12, 20)):
            added = edited(MARKDOWN, name, PAGE)[len(PAGE) :]
            self.assertGreater(len(added), len(PAGE))
            self.assertTrue(low < len(added) / len(added.split()) - 1 < high)
            self.assertEqual(visible_words(added.encode()), [])

    def test_plain_text_gets_no_comments_and_keeps_its_lists_and_columns(self):
        self.assertNotIn("comments", {edit.probe for edit in TEXT.neutral_edits()})
        for text in (
            "flask\nrequests\n",
            "Roses are red\nand so on\n",
            f"{SENTENCE}    3\n{SENTENCE}    4\n",
        ):
            self.assertIsNone(edited(TEXT, "joined", text))

    def test_no_edit_changes_the_number_of_lines_that_hold_one_item_each(self):
        for text in (
            f"{SENTENCE}\n",
            f"{SENTENCE}\n" * 3,
            f"{SENTENCE}\n\n{SENTENCE}\n{SENTENCE}\n\n",
            f"{SENTENCE[:-1].lower()}\n" * 4,
            "yes\n\nno\n\n\n42\n",
        ):
            for edit in TEXT.neutral_edits():
                variant = edit.make(text.encode()) or text.encode()
                self.assertEqual(list(map(str.strip, variant.decode().splitlines())), text.splitlines())
            self.assertIn(" \n", edited(TEXT, "trailing-space-added", text))

    def test_a_page_that_never_closes_a_block_is_measured_but_not_edited(self):
        for data in (b"```\ncode\n", b"<!-- a\n", b"<div><!--\n\ntext\n", "text\n".encode("utf-16")):
            self.assertEqual((MARKDOWN.accepts(data), MARKDOWN.editable(data)), (True, False), data)

    def test_mutated_pages_keep_their_words(self):
        rng = random.Random(2)
        scraps = [
            "",
            "\n",
            "\n\n",
            "\r\n",
            " ",
            "  ",
            "\t",
            "`",
            "\n```\n",
            "- ",
            "\\",
            "[",
            "](",
            "$",
            "\ufeff",
        ]
        tried = 0
        for _ in range(120):
            text = PAGE
            for _ in range(6):
                at = rng.randrange(len(text))
                text = text[:at] + rng.choice(scraps) + text[at + rng.choice((0, 3)) :]
            data = re.sub("<!--|-->", "", text).encode()
            for language in (MARKDOWN, TEXT):
                for variant in filter(None, (edit.make(data) for edit in language.neutral_edits())):
                    tried += 1
                    self.assertEqual(visible_words(variant), visible_words(data))
        self.assertGreater(tried, 1000)


class Reductions(unittest.TestCase):
    def test_ten_rounds_find_one_sentence_in_a_long_page(self):
        data = MARKDOWN.realistic(1000)
        for _ in range(10):
            data = min(
                (cut for cut in islice(MARKDOWN.reductions(data), 5) if b" 403." in cut),
                key=len,
                default=data,
            )
        self.assertEqual(data.count(b"."), 1)
