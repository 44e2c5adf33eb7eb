"""Change one setting in a configuration file, as text, so that the rest of it stays as it was."""

from __future__ import annotations

import json
import re
from typing import Iterator, NamedTuple, Sequence

_STRING = r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\.|[^"\\\n])*"|'[^'\n]*\''''
_FLAT_LIST = rf"""\[(?:{_STRING}|#[^\n]*\n|[^][{{}}"'#])*\]"""
_TOML_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[^][{{}}\"'#\n]+|[\s\S]")
_KEY = r"""(?m)(?:^[ \t]*|[{,][ \t]*)["']?(?P<key>[\w.-]+)["']?[ \t]*[:=]"""
_CONTINUED = r"[^\r\n]*(?:\r?\n[ \t]+\S[^\r\n]*)*"
_NUMBER = r"\d+(?:\.\d+)?(?=[ \t]*(?:[,}#\r\n]|\Z))"


class ConfigEntry(NamedTuple):
    key: str
    start: int  # of its value
    end: int
    form: str  # number, flow for `[a, b]`, block for YAML's `- a`, or commas for INI's `a, b`

    def items(self, text: str) -> list[str]:
        return re.findall(r"[\w*][\w*./-]*", re.sub("#.*", "", text[self.start : self.end]))

    def extended(self, text: str, words: Sequence[str]) -> str:
        """Its value, with these words put first."""
        value, quoted = text[self.start : self.end], [json.dumps(word) for word in words]
        if self.form == "block":
            lead = value[: value.index("-")]
            return "".join(f"{lead}- {word}" for word in quoted) + value
        if self.form == "flow":
            more = ", " if re.sub("#.*", "", value[1:-1]).strip() else ""
            return "[" + ", ".join(quoted) + more + value[1:]
        return " " + ",".join(words) + ("," + value if value.strip() else "")


def entries(text: str, is_ini: bool) -> Iterator[ConfigEntry]:
    """The numbers and flat lists of a TOML, JSON, YAML or INI file."""
    lists = {
        "flow": rf"[ \t]*({_FLAT_LIST})",
        "block": r"((?:\r?\n[ \t]*- [^\r\n:]*(?=\r?\n))+)(?!\r?\n +[\w-]+:)",
    }
    forms = {"number": rf"[ \t]*({_NUMBER})", **({"commas": f"({_CONTINUED})"} if is_ini else lists)}
    end = 0
    for key in re.finditer(_KEY, text):
        for form, pattern in forms.items() if key.start() >= end else ():
            value = re.compile(pattern).match(text, key.end())
            if value:
                start, end = value.span(1)
                yield ConfigEntry(key["key"], start, end, form)
                break


def _ended(text: str) -> str:
    return text + "\n" * (text[-1:] not in ("", "\n"))


def with_line(text: str, line: str) -> str:
    return f"{_ended(text)}{line}\n"


def with_ini(text: str, section: str, key: str, value: str) -> str:
    found = re.search(rf"(?mi)^\[{re.escape(section)}\][^\n]*\n((?:(?!\[)[^\n]*\n)*)", _ended(text))
    if not found:
        return with_line(text, f"[{section}]\n{key} = {value}")
    spelled = re.sub("[-_]", "[-_]", key)
    rest = re.sub(rf"(?m)^{spelled}[ \t]*[:=].*\n(?:(?:[ \t#;].*|\r?)\n)*", "", found[1])
    return f"{_ended(text)[: found.start(1)]}{key} = {value}\n{rest}{text[found.end() :]}"


def _toml_statements(text: str) -> Iterator[tuple[int, int]]:
    """Each line, or the lines that one value runs over."""
    start = depth = 0
    for token in _TOML_TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and not depth:
            yield start, token.end()
            start = token.end()


def with_toml(text: str, table: str, key: str, value: str) -> str:
    """TOML lets a table be defined only once: by a header, by dotted keys, or inline."""
    text, wanted = _ended(text), f"{table}.{key}".lstrip(".") + "."
    inside, header_end, place = "", 0, None if table else ("", 0)
    for start, end in _toml_statements(text):
        found = re.match(r"""\s*(\[*)([\w\s."'*/-]+)[]=]""", text[start:end])
        if not found:
            continue
        name = re.sub(r"""[\s"']""", "", found[2]) + "."
        if found[1]:
            inside, header_end = name, end
        path = inside if found[1] else inside + name
        if path == wanted and not found[1]:
            return f"{text[:start]}{found[0]} {value}\n{text[end:]}"
        if path.startswith(wanted) or (wanted.startswith(path) and not found[1]):
            return text
        if path.startswith(table + ".") and (table + ".").startswith(inside):
            place = inside, header_end
    if not place:
        return with_line(text, f"[{table}]\n{key} = {value}")
    return f"{text[: place[1]]}{wanted[len(place[0]) : -1]} = {value}\n{text[place[1] :]}"


def with_json(text: str, parent: str, key: str, value: str) -> str:
    """`parent` is the key of an object, or empty for the top. The file may hold comments."""
    text = text if text.strip() else "{}\n"
    old = re.search(rf'"{key}"\s*:\s*({_FLAT_LIST}|{_STRING}|\w+)', text)
    if old:
        return text[: old.start(1)] + value + text[old.end(1) :]
    opening = re.search(rf'"{parent}"\s*:\s*\{{' if parent else r"(?m)^\W?\s*\{", text)
    if not opening:
        return with_json(text, "", parent, f'{{"{key}": {value}}}') if parent else text
    rest = text[opening.end() :]
    return f'{text[: opening.end()]}"{key}": {value}{"" if rest.lstrip()[:1] == "}" else ","}{rest}'
