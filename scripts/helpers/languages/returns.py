"""The wrong bodies that a function can be given: those that its language, and its return type, take."""

from __future__ import annotations

import re
from typing import Mapping, NamedTuple, Sequence

# The wrong bodies, each by what it does to a function.
EMPTY, RAISE = "emptying {}", "making {} raise"
ARGUMENTS = ("making {} return its argument", "making {} return its second argument")
_CONSTANTS = ("0", "True", "an empty string", "an empty list", "1", "False", "1000000")
_USUAL = {"True": "true", "False": "false", "an empty string": '""', "an empty list": "[]"}


class Forms(NamedTuple):
    failure: str
    result: str = "return {};"
    spellings: Mapping[str, str] = {}  # of the constants, where they are not the usual ones
    blank: str = ""  # what an emptied function returns, where the compiler insists on a value


_AS_NUMBERS = {"True": "1", "False": "0"}
_SCRIPT_THROW = 'throw new Error("damaged");'
FORMS = {
    "Python": Forms('raise RuntimeError("damaged")', "return {}", {"True": "True", "False": "False"}),
    "JavaScript": Forms(_SCRIPT_THROW),
    "TypeScript": Forms(_SCRIPT_THROW, blank="undefined as never"),
    "Java": Forms("throw new RuntimeException();", blank="null"),
    "C": Forms("", spellings=_AS_NUMBERS, blank="(TYPE){0}"),
    "C++": Forms("throw 1;", blank="{}"),
    "C#": Forms("throw new System.Exception();", blank="default(TYPE)"),
    "Go": Forms('panic("damaged");', blank="*new(TYPE)"),
    "Rust": Forms("panic!();", spellings={"an empty string": '"".into()'}),
    "Ruby": Forms('raise "damaged"', "return {}"),
    "PHP": Forms("throw new \\Exception();"),
    "Lua": Forms('error("damaged")', "do return {} end", {"an empty list": "{}"}),
    "Perl": Forms('die "damaged";', spellings={**_AS_NUMBERS, "an empty list": "wantarray ? () : []"}),
    "shell": Forms("return 1", "echo {}; return"),
}  # fmt: skip
_SMALL = {"0": "0", "1": "1"}
_INTEGER = r"(?:(?:un)?signed|int|long| )+|u?int(?:32|64)?(?:_t)?|ulong|(?:std::)?size_t|[iu](?:32|64|size)"
_RUST_BLANKS = r"char|String|&str|(?:[\w:]*::)?(?:Option|Vec|VecDeque|\w+Map|\w+Set)<.*"
# The languages that a row is for, the types, and their constants. An empty spelling is the language's own.
_TYPES: tuple[tuple[str, str, Mapping[str, str]], ...] = (
    ("", r"bool|[bB]oolean|_Bool", {"True": "", "False": ""}),
    ("Rust C#", "char", {}),
    ("Rust", r"f32|f64", {"0": "0.0", "1": "1.0", "1000000": "1e6"}),
    ("", rf"{_INTEGER}|Integer|number|float(?:32|64)?|(?:long )?double|decimal", {**_SMALL, "1000000": ""}),
    ("", r"(?:unsigned )?(?:short|char)|s?byte|ushort|u?int(?:8|16)(?:_t)?|[iu](?:8|16)", _SMALL),
    ("", r"(?:std::)?string|String|&(?:'\w+ )?str", {"an empty string": ""}),
    ("TypeScript PHP", r"[\w.]+(?:\[\])+|Array<.*>|array|iterable", {"an empty list": ""}),
    ("Java C#", r"[\w.]+\[\]", {"an empty list": "new TYPE {}"}),
    ("Java", r"(?:[\w.]+\.)?(?:List|Collection)<.*>", {"an empty list": "new java.util.ArrayList<>()"}),
    ("C#", r"(?:[\w.]+\.)?List<.*>", {"an empty list": "new TYPE()"}),
)  # fmt: skip


def returning(constant: str) -> str:
    return f"making {{}} return {constant}"


def wrong_bodies(language: str, arguments: Sequence[str], result: str = "") -> dict[str, str]:
    """For a function that may return anything. `result` replaces the language's statement."""
    forms = FORMS[language]
    wrong = _returns(forms._replace(result=result or forms.result), dict.fromkeys(_CONSTANTS, ""), arguments)
    return {**wrong, EMPTY: "", RAISE: forms.failure}


def typed_bodies(language: str, kind: str, parameters: Sequence[tuple[str, str]]) -> dict[str, str]:
    """For a function that returns the type `kind`. `parameters` are each one's name and type."""
    forms = FORMS[language]
    failure = {RAISE: forms.failure} if forms.failure and not kind.startswith("impl ") else {}
    if kind in ("", "void", "()"):
        return {EMPTY: "", **failure}
    rows = (row for row in _TYPES if language in (row[0] or language).split() and re.fullmatch(row[1], kind))
    constants = next(rows, ("", "", {}))[2]
    wrong = _returns(forms, constants, [name for name, own in parameters if own == kind])
    blank = "Default::default()" if language == "Rust" and re.fullmatch(_RUST_BLANKS, kind) else forms.blank
    if "0" in constants or "False" in constants:
        wrong[EMPTY] = wrong[returning("0" if "0" in constants else "False")]
    elif blank and not re.search(r"&$|^(?:auto|never|ref)\b|^\(", kind):
        wrong[EMPTY] = forms.result.format(blank)
    return {**{what: text.replace("TYPE", kind) for what, text in wrong.items()}, **failure}


def _returns(forms: Forms, constants: Mapping[str, str], arguments: Sequence[str]) -> dict[str, str]:
    usual = {**_USUAL, **forms.spellings}
    values = [(returning(name), own or usual.get(name, name)) for name, own in constants.items()]
    values[1:1] = zip(ARGUMENTS, arguments)
    return {what: forms.result.format(value) for what, value in values}
