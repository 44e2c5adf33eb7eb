"""A value as Python or JavaScript source, which can be pasted into a test."""

from __future__ import annotations

import json
import math
from typing import Callable, Sequence

from helpers.values.plain import Value, is_tagged, keys_of, kind_of, parts_of

_PYTHON_LISTS = {"iterator": "iter([{}])", "list": "[{}]", "builtins:range": "[{}]"}


class Speller:
    """`refer` names an object that an earlier call returned, and `name` a class or a function."""

    def __init__(
        self,
        is_python: bool,
        refer: Callable[[Value], str] = lambda _: "...",
        name: Callable[[str], str] = lambda name: name.rpartition(":")[2],
    ) -> None:
        self._is_python, self._refer, self._name = is_python, refer, name

    def __call__(self, value: Value) -> str:
        kind = kind_of(value)
        if kind == "ref":
            return self._refer(value)
        if kind == "name":
            return self._name(value["as"])
        if kind == "output":
            return _quoted(value["v"])
        if kind == "object":
            shown = ", ".join(f"{key}={self(one)}" for key, one in value["v"])
            return f"<{self._name(value['as'])}{shown and ' '}{shown}>"
        if kind == "text" and is_tagged(value) and value["as"].endswith("file"):
            return f"file_with({_quoted(value['v'], self._is_python)})"
        if kind == "new" and ("script" in value or "schema" in value):
            return f"{self._name(value['as'])}_with({self.arguments(value['v'], value['names'])})"
        if kind in ("opaque", "pickle", "method") or (kind == "code" and self._is_python):
            return "callback" if kind in ("code", "method") else f"<{value['as']}>"
        return self._python(value, kind) if self._is_python else self._script(value, kind)

    def arguments(self, values: Sequence[Value], names: Sequence[str] = ()) -> str:
        labels = [""] * (len(values) - len(names)) + [name + "=" for name in names]
        return ", ".join(label + self(one) for label, one in zip(labels, values))

    def _items(self, value: Value) -> str:
        more = ["..."] * bool(is_tagged(value) and value.get("cut"))
        return ", ".join([*map(self, parts_of(value)), *more])

    def _pairs(self, value: Value, form: str) -> str:
        return ", ".join(
            form.format(self(key), self(one)) for key, one in zip(keys_of(value), parts_of(value))
        )

    def _python(self, value: Value, kind: str) -> str:
        tag = value.get("as", "") if is_tagged(value) else ""
        if kind == "map":
            pairs = "{" + self._pairs(value, "{}: {}") + "}"
            return f"{self._name(tag)}({pairs})" if tag.endswith((":Counter", ":OrderedDict")) else pairs
        if kind == "list":
            return self._python_list(value, tag)
        if kind == "set":
            return "{" + self._items(value) + "}" if parts_of(value) else "set()"
        if kind == "new":
            maker = self._name("re:compile" if tag == "re:Pattern" else tag)
            return f"{maker}({self.arguments(value['v'], value.get('names', ()))})"
        if kind == "text" and tag:
            is_binary = tag.startswith("builtins") or tag.endswith("BytesIO")
            text = ascii(value["v"].encode("latin-1") if is_binary else value["v"])
            return text if tag == "builtins:bytes" else f"{self._name(tag)}({text})"
        if tag:
            return value["v"] if tag == "hex" else f"{self._name(tag)}({value['v']!r})"
        if isinstance(value, float) and not math.isfinite(value):
            return f'float("{value}")'
        return _quoted(value, True) if kind == "text" else repr(value)

    def _python_list(self, value: Value, tag: str) -> str:
        items = self._items(value)
        if tag == "tuple":
            return f"({items}{',' * (len(parts_of(value)) == 1)})"
        if tag.startswith("numpy:"):
            return f"{self._name('numpy:array')}([{items}], dtype={tag[6:]!r})"
        if tag == "collections:deque":
            return f"{self._name(tag)}([{items}])"
        if tag in _PYTHON_LISTS or tag.startswith(("builtins:", "array:")) or not tag:
            return _PYTHON_LISTS.get(tag, "[{}]").format(items)
        return f"{self._name(tag)}({items})"

    def _script(self, value: Value, kind: str) -> str:
        tag = value.get("as", "") if is_tagged(value) else ""
        if kind == "map" and tag == "Map":
            return f"new Map([{self._pairs(value, '[{}, {}]')}])"
        if kind == "map":  # written plainly, this key would set the prototype
            return "{" + self._pairs(value, "{}: {}").replace('"__proto__": ', '["__proto__"]: ') + "}"
        if kind == "list":
            items = f"[{self._items(value)}]"
            return (
                items
                if tag in ("", "Array")
                else f"{items}.values()"
                if tag == "iterator"
                else f"{tag}.from({items})"
            )
        if kind in ("set", "new"):
            return f"new {self._name(tag)}({self._items(value).join('[]' if kind == 'set' else ('', ''))})"
        if kind == "text":
            return f'Buffer.from({_quoted(value["v"])}, "latin1")' if tag else _quoted(value)
        if kind in ("undefined", "code"):
            return str(value.get("data", kind))
        return value["v"] + "n" * (tag == "BigInt") if tag else json.dumps(value)


def _quoted(text: str, is_python: bool = False) -> str:
    """Letters stay readable. Whatever the eye would miss is escaped."""

    def escaped(letter: str) -> str:
        if letter.isalpha() and not letter.isascii():
            return letter
        return ascii(letter)[1:-1] if is_python and ord(letter) > 0xFFFF else json.dumps(letter)[1:-1]

    return '"' + "".join(map(escaped, text)) + '"'
