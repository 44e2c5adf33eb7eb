"""Where a file's functions are, and the wrong bodies that its language can give them."""

from __future__ import annotations

import ast
import re
from typing import Callable, Iterator, Mapping, NamedTuple, Sequence

from helpers.languages import LANGUAGES, NAME_OF_SUFFIX, suffix_of

_EMPTY, _RAISE = "emptying {}", "making {} raise"
_ARGUMENTS = ("making {} return its argument", "making {} return its second argument")
# Each constant's name, then how Python, JavaScript and Ruby spell it.
_CONSTANTS = (
    ("0", "0", "0"),
    ("True", "True", "true"),
    ("an empty string", '""', '""'),
    ("an empty list", "[]", "[]"),
    ("1", "1", "1"),
    ("False", "False", "false"),
    ("1000000", "1000000", "1000000"),
)
_THROWS = {
    "JavaScript": 'throw new Error("damaged");',
    "TypeScript": 'throw new Error("damaged");',
    "Java": "throw new RuntimeException();",
    "C++": "throw 1;",
    "C#": "throw new System.Exception();",
    "Go": 'panic("damaged");',
    "Rust": "panic!();",
}
# For languages that the harness does not parse: a function's first line, after which a statement can go.
_OPENINGS = {
    ".rb": (r"^[ \t]*def (?:self\.)?(\w+[?!]?)(?:\((.*)\))?[ \t]*\r?$", "return {}", 'raise "damaged"'),
    ".php": (r"\bfunction (\w+)\s*\(([^()]*)\)[^{;()]*\{", "return {};", "throw new \\Exception();"),
    ".lua": (r"\bfunction ([\w.:]+)\s*\(([^()]*)\)", "do return {} end", 'error("damaged")'),
    ".pl": (r"^[ \t]*sub (\w+)()\s*\{", "return {};", 'die "damaged";'),
    ".sh": (r"^[ \t]*(?:function )?([\w-]+) ?\(()\)\s*\{", "echo {}; return", "return 1"),
}


class Body(NamedTuple):
    name: str
    start: int
    end: int
    wrong: Mapping[str, str]  # what to put there, by what that does


class Outline(NamedTuple):
    bodies: list[Body]
    patched: Callable[[list[tuple[int, int, str]]], bytes]
    loads: bool = True  # False where a compiler may turn a wrong body down for its type

    def spliced(self, bodies: Sequence[Body], what: str) -> bytes:
        return self.patched([(body.start, body.end, body.wrong[what]) for body in bodies])


def outline_of(name: str, data: bytes) -> Outline:
    suffix = suffix_of(name)
    shebang = re.match(rb"#!.*\b(python|bash|sh|node|ruby|perl)", data)
    if shebang and not suffix:
        suffix = {b"python": ".py", b"node": ".js", b"ruby": ".rb", b"perl": ".pl"}.get(shebang[1], ".sh")
    family = LANGUAGES[NAME_OF_SUFFIX[suffix]][0] if suffix in NAME_OF_SUFFIX else ""
    outline = (
        _python(data) if family == "python" else _c_family(suffix, data) if family == "c_family" else None
    )
    return outline or _by_pattern(".sh" if suffix == ".bash" else suffix, data)


def _returns(form: str, arguments: Sequence[str], spelling: int) -> dict[str, str]:
    constants = [(f"making {{}} return {constant[0]}", constant[spelling]) for constant in _CONSTANTS]
    values = [constants[0], *zip(_ARGUMENTS, arguments), *constants[1:]]
    return {what: form.format(value) for what, value in values}


def _python(data: bytes) -> Outline | None:
    from helpers.languages.python.source import editable_source

    source = editable_source(data)
    if source is None:
        return None
    bodies = []
    for name, arguments, code in _python_functions(source.tree.body):
        names = [argument.arg for argument in arguments.posonlyargs + arguments.args]
        names = [one for one in names if one not in ("self", "cls")]
        if isinstance(code, ast.expr):
            start, end = source.start(code), source.end(code)
            wrong = {**_returns("{}", names, 1), _EMPTY: "None"}
        else:
            decorated = getattr(code[0], "decorator_list", None)
            start, end = (
                source.first_line(code[0]).code if decorated else source.start(code[0]),
                source.end(code[-1]),
            )
            wrong = {
                **_returns("return {}", names, 1),
                _EMPTY: "pass",
                _RAISE: 'raise RuntimeError("damaged")',
            }
        # A body that does nothing, or only this already, is not damaged by it.
        now = source.text[start:end].decode().replace("'", '"').replace("0.0", "0").replace("1.0", "1")
        if not re.fullmatch(r'pass|\.\.\.|return(?: None)?|raise NotImplementedError.*|(?s:".*")', now):
            bodies.append(Body(name, start, end, {what: text for what, text in wrong.items() if text != now}))
    return Outline(
        bodies, lambda splices: source.patched((start, end, text.encode()) for start, end, text in splices)
    )


def _python_functions(
    suite: list[ast.stmt],
) -> Iterator[tuple[str, ast.arguments, ast.expr | list[ast.stmt]]]:
    """The functions, methods and named lambdas that lie in no other, each with its code but no docstring."""
    from helpers.languages.python import trees

    for node in trees.statements_in(suite, skip_inside=trees.FUNCTIONS):
        if isinstance(node, trees.FUNCTIONS):
            code = node.body[ast.get_docstring(node) is not None :]
            if code:
                yield node.name, node.args, code
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            yield getattr(node.targets[0], "id", "lambda"), node.value.args, node.value.body


def _c_family(suffix: str, data: bytes) -> Outline | None:
    from helpers.languages.c_family import dialects, outline
    from helpers.languages.c_family.source import editable

    source = editable(data, dialects.dialect_of(suffix))
    if source is None:
        return None
    language = source.dialect.name
    type_first = language in ("Java", "C", "C++", "C#")
    bodies = []
    for function in outline.functions(source):
        parameters = source.code[function.parameters + 1 : source.pairs[function.parameters]]
        wrong = {**_returns("return {};", _parameter_names(parameters, type_first), 2), _EMPTY: ""}
        if language in _THROWS:
            wrong[_RAISE] = _THROWS[language]
        start, end = function.opening + 1, function.closing
        now = " ".join(source.code[start:end].split()).rstrip(";")
        if now:
            inside = f"{source.newline}{source.indent(function.start)}"
            texts = {
                what: f"{inside}    {text}{inside}" for what, text in wrong.items() if text.rstrip(";") != now
            }
            bodies.append(Body(function.name, start, end, texts))
    return Outline(bodies, source.spliced, loads=language == "JavaScript")


def _parameter_names(parameters: str, type_first: bool) -> list[str]:
    plain = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|\{[^{}]*\}|=[^,]*", "", parameters)
    words = [re.findall(r"[A-Za-z_$][\w$]*", re.sub(r"\bmut\b", "", part)) for part in plain.split(",")]
    names = [found[-1 if type_first else 0] for found in words if found]
    return [name for name in names if name not in ("self", "this", "void")]


def _by_pattern(suffix: str, data: bytes) -> Outline:
    text = data.decode("utf-8", "surrogateescape")

    def patched(splices: list[tuple[int, int, str]]) -> bytes:
        edited = text
        for start, end, new in reversed(splices):
            edited = edited[:start] + new + edited[end:]
        return edited.encode("utf-8", "surrogateescape")

    bodies = []
    if suffix in _OPENINGS:
        opening, form, failure = _OPENINGS[suffix]
        for match in re.finditer(opening, text, re.MULTILINE):
            arguments = ['"$1"'] if suffix == ".sh" else _parameter_names(match[2] or "", suffix == ".php")
            empty = "return 0" if suffix == ".sh" else form.format("")
            wrong = {**_returns(form, arguments, 2), _EMPTY: empty, _RAISE: failure}
            # The old body stays below, unreached.
            after = "" if text[match.end() : match.end() + 1] in "\r\n" else "\n"
            bodies.append(
                Body(match[1], match.end(), match.end(), {k: f"\n  {v}{after}" for k, v in wrong.items()})
            )
    return Outline(bodies, patched, loads=suffix in (".rb", ".sh"))
