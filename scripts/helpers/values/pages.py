"""What a reader of some HTML gets of the texts that went into it, however the markup is written."""

from __future__ import annotations

import re
from html.parser import HTMLParser
from typing import Iterator, Sequence
from urllib.parse import unquote, urljoin

from helpers.values.plain import Value, content_of, kind_of, scalars

_HTML = re.compile(r"(?i)<(?:!doctype html|html|body|div|table|ul|p|article|section|h[1-6])[\s>]")
_HOST = re.compile(r"(?i)(?:[a-z]+:)?//([^/?#]*)")
_UNSEEN, _VERBATIM = ("script", "style"), ("pre", "textarea")
_KEEPS_SPACE = r"white-space: *pre(?!-line)"
_SHORTEST = 3  # characters of a word that is known by itself


class _Page(HTMLParser):
    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__()
        self.runs: list[str] = []
        self.verbatim: list[str] = []
        self.labels: list[str] = []
        self.addresses: list[str] = []
        self._keeping = {*re.findall(rf"\.([\w-]+)\s*\{{[^{{}}]*{_KEEPS_SPACE}", " ".join(texts))}  # classes
        for text in texts:
            self._home = self._unseen = self._kept_by = ""
            self.reset()
            self.feed(text)
            self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value for name, value in attrs if value}
        self._unseen = tag * (tag in _UNSEEN)
        is_styled = self._keeping.intersection(given.get("class", "").split())
        if tag in _VERBATIM or is_styled or re.search(_KEEPS_SPACE, given.get("style", "")):
            self._kept_by = self._kept_by or tag
        if tag == "base":
            self._home = given.get("href", "")
        self.labels += [given[name] for name in ("alt", "value", "aria-label") if name in given]
        self.addresses += [urljoin(self._home, given[name]) for name in ("href", "src") if name in given]

    def handle_endtag(self, tag: str) -> None:
        self._unseen, self._kept_by = "", self._kept_by * (tag != self._kept_by)

    def handle_data(self, data: str) -> None:
        self.runs += [data] * (not self._unseen)
        self.verbatim += [data.strip()] * bool(self._kept_by)


def _texts(value: Value) -> Iterator[str]:
    for one in (one for one in scalars(value) if kind_of(one) == "text"):
        yield (
            one
            if isinstance(one, str)
            else content_of(one).encode("latin-1", "replace").decode(errors="replace")
        )


def _words(text: str) -> set[str]:
    return {one for one in re.findall(r"[^\W_]+", unquote(text)) if len(one) >= _SHORTEST}


def _host(address: str) -> str:
    found = _HOST.match(address)
    return found[1] if found else ""


def _tight(text: str) -> str:
    return "".join(text.split())


def lost_from_page(given: Value, before: Value, after: Value) -> Iterator[str]:
    """Texts, labels and addresses that hold something `given`, and that only the pages `before` have.

    >>> page = '<p><img alt="Red kite"></p>'
    >>> [*lost_from_page("Red kite", page, page.replace('"', ""))]
    ["the label 'Red kite'"]
    >>> [*lost_from_page("News, weather", "<p>News, weather", "<p>News,weather")]
    ["the spaces of 'News, weather'"]
    """
    texts = [[*filter(_HTML.search, _texts(one))] for one in (before, after)]
    try:
        old, new = map(_Page, texts if texts[1] else [[], []])
    except (ValueError, AssertionError, NotImplementedError):  # of a broken address, or a stray `<![`
        return
    own = _words(" ".join(str(one) for one in scalars(given) if type(one) in (int, str)))
    whole, labels = "".join(new.runs), _tight(" ".join(new.labels))
    shown = _tight(whole) + labels
    for kind, pieces in (("text", old.runs), ("label", old.labels)):
        for one in (one for one in pieces if _words(one) & own):
            # A label may go where the text says the same, but it may not be cut down to its first word.
            is_cut = kind == "label" and one.split()[0] in new.labels and _tight(one) not in labels
            yield from [f"the {kind} {' '.join(one.split())!r}"] * (is_cut or _tight(one) not in shown)
    spaced = [" ".join(text.split()) for text in (" ".join(old.runs), " ".join(new.runs), whole)]
    for one in dict.fromkeys(" ".join(one.split()) for one in scalars(given) if isinstance(one, str)):
        is_squeezed = [one in text for text in spaced] == [True, False, False] and _tight(one) in shown
        yield from [f"the spaces of {one!r}"] * (is_squeezed and _tight(one) not in labels)
    yield from (f"the layout of {one!r}" for one in old.verbatim if one not in whole)
    kept = [(_host(one), _words(one)) for one in new.addresses]
    for address in old.addresses:
        host, words = _host(address), _words(_HOST.sub("", address)) & own
        if words and not any(other in ("", host) and words <= found for other, found in kept):
            yield f"the address {address}"
