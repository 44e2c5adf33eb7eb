"""Which language a file name belongs to. A language's module is imported only when it is used."""

from __future__ import annotations

import importlib
from functools import lru_cache

from helpers.languages.interface import Language

# name: (module, whose `language(suffix)` gives a Language; suffixes)
LANGUAGES = {
    "Python": ("python", (".py", ".pyw")),
    "JavaScript": ("c_family", (".js", ".mjs", ".cjs", ".jsx")),
    "TypeScript": ("c_family", (".ts", ".mts", ".cts", ".tsx")),
    "Java": ("c_family", (".java",)),
    "C": ("c_family", (".c", ".h")),
    "C++": ("c_family", (".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx")),
    "C#": ("c_family", (".cs",)),
    "Go": ("c_family", (".go",)),
    "Rust": ("c_family", (".rs",)),
    "Markdown": ("prose", (".md", ".markdown")),
    "plain text": ("prose", (".txt",)),
}
NAME_OF_SUFFIX = {suffix: name for name, (_, suffixes) in LANGUAGES.items() for suffix in suffixes}
# Not among the languages: data files lie beside all kinds of source, and must not outvote it in a survey.
RECORDS = (".jsonl", ".ndjson", ".csv", ".tsv")
# Only the content tells whether a file with one of these suffixes holds records.
MAYBE_RECORDS = (".json", ".txt", ".trec", ".run")


def suffix_of(name: str) -> str:
    base = name.rpartition("/")[2]
    dot = base.rfind(".")
    return base[dot:].lower() if dot > 0 else ""


@lru_cache(maxsize=None)
def for_suffix(suffix: str) -> Language:
    """Also takes what `by_content` gives."""
    if suffix[:1].isalpha():
        keyed: Language = importlib.import_module("helpers.languages.keyed").language(suffix)
        return keyed
    if suffix not in NAME_OF_SUFFIX and suffix not in RECORDS:
        return Language(suffix)
    module = "records" if suffix in RECORDS else LANGUAGES[NAME_OF_SUFFIX[suffix]][0]
    language: Language = importlib.import_module("helpers.languages." + module).language(suffix)
    return language


def by_content(suffix: str, data: bytes) -> str:
    """The suffix, with the name of a layout of records in front if the file has one: `ranking.txt`."""
    layout: str = importlib.import_module("helpers.languages.keyed").layout_of(suffix, data)
    return layout + suffix


def family_of(name: str) -> str:
    return LANGUAGES[NAME_OF_SUFFIX[suffix_of(name)]][0] if suffix_of(name) in NAME_OF_SUFFIX else ""
