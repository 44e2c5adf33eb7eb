"""Where a file's functions are, and the wrong bodies that its language can give them."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING, Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence, Tuple

from helpers.languages import LANGUAGES, NAME_OF_SUFFIX, suffix_of

if TYPE_CHECKING:
    from helpers.languages.c_family.source import BracedSource

Insertion = Tuple[int, int, str]  # from, to, and the text to put there
# The wrong bodies, each by what it does to a function.
EMPTY, RAISE = "emptying {}", "making {} raise"
ARGUMENTS = ("making {} return its argument", "making {} return its second argument")
# Each constant's name, then how Python and the other languages spell it.
_CONSTANTS = (
    ("0", "0", "0"),
    ("True", "True", "true"),
    ("an empty string", '""', '""'),
    ("an empty list", "[]", "[]"),
    ("1", "1", "1"),
    ("False", "False", "false"),
    ("1000000", "1000000", "1000000"),
)
_ARROW = re.compile(
    r"(?:export\s+)?(?:(?:const|let|var)\s+|(?:[\w$]+\.)+)([\w$]+)\s*=\s*(async\s*)?(\([^()]*\)|[\w$]+)\s*=>\s*"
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
_NAMES = {".rb": "Ruby", ".php": "PHP", ".lua": "Lua", ".pl": "Perl", ".sh": "shell"}


class Body(NamedTuple):
    name: str
    start: int
    end: int
    wrong: Mapping[str, str]  # what to put there, by what that does
    # The rest is for Python and JavaScript, whose functions can be wrapped.
    flavour: str = ""  # any of "async", "lazy" and "generator"
    is_expression: bool = False
    is_constant: bool = False  # it only returns a literal, so another literal may be as good an answer
    inputs: str = ""  # an expression for the list of its arguments, without `self`
    head: int = 0  # Python: where its `def` line or its `lambda` starts
    top: int = 0  # Python: where the module's statement that holds it starts
    indent: str = ""

    @property
    def id(self) -> str:
        return f"{self.name}@{self.start}"


class Bodies(NamedTuple):
    language: str
    bodies: list[Body]
    patched: Callable[[Sequence[Insertion]], bytes]
    loads: bool = True  # False where a compiler may turn a wrong body down for its type
    text: str | bytes = ""  # what the positions count in

    def made_wrong(self, bodies: Iterable[Body], what: str) -> bytes:
        return self.patched([(body.start, body.end, body.wrong[what]) for body in bodies])


def bodies_of(name: str, data: bytes) -> Bodies:
    suffix = suffix_of(name)
    shebang = re.match(rb"#!.*\b(python|bash|sh|node|ruby|perl)", data)
    if shebang and not suffix:
        suffix = {b"python": ".py", b"node": ".js", b"ruby": ".rb", b"perl": ".pl"}.get(shebang[1], ".sh")
    family = LANGUAGES[NAME_OF_SUFFIX[suffix]][0] if suffix in NAME_OF_SUFFIX else ""
    found = _python(data) if family == "python" else _c_family(suffix, data) if family == "c_family" else None
    return found or _by_pattern(".sh" if suffix == ".bash" else suffix, data)


def returning(constant: str) -> str:
    return f"making {{}} return {constant}"


def _returns(form: str, arguments: Sequence[str], spelling: int) -> dict[str, str]:
    constants = [(returning(constant[0]), constant[spelling]) for constant in _CONSTANTS]
    values = [constants[0], *zip(ARGUMENTS, arguments), *constants[1:]]
    return {what: form.format(value) for what, value in values}


def _python(data: bytes) -> Bodies | None:
    from helpers.languages.python.source import editable_source

    source = editable_source(data)
    if source is None:
        return None
    bodies = []
    for top in source.tree.body:
        for name, node, code in _python_functions(top):
            every = [argument.arg for argument in node.args.posonlyargs + node.args.args]
            names = [one for one in every if one not in ("self", "cls")]
            if isinstance(code, ast.expr):
                start, end, head, indent = source.start(code), source.end(code), source.start(node), b""
                wrong = {**_returns("{}", names, 1), EMPTY: "None"}
            else:
                decorated = getattr(code[0], "decorator_list", None)
                start = source.first_line(code[0]).code if decorated else source.start(code[0])
                line = source.line_at(source.start(node))
                end, head, indent = source.end(code[-1]), line.start, source.indent(line)
                wrong = {
                    **_returns("return {}", names, 1),
                    EMPTY: "pass",
                    RAISE: 'raise RuntimeError("damaged")',
                }
            # A body that does nothing, or only this already, is not damaged by it.
            now = source.text[start:end].decode().replace("'", '"').replace("0.0", "0").replace("1.0", "1")
            if re.fullmatch(r'pass|\.\.\.|return(?: None)?|raise NotImplementedError.*|(?s:".*")', now):
                continue
            inner = list(ast.walk(code if isinstance(code, ast.expr) else ast.Module(code, [])))
            yields = any(isinstance(one, (ast.Yield, ast.YieldFrom)) for one in inner)
            # A context manager, or a generator that may never end, cannot be run ahead into a list.
            lazy = yields and bool(
                getattr(node, "decorator_list", None) or re.search(r"while (?:True|1)|count\(|cycle\(", now)
            )
            waits = isinstance(node, ast.AsyncFunctionDef)
            bodies.append(
                Body(
                    name,
                    start,
                    end,
                    {what: text for what, text in wrong.items() if text != now},
                    flavour=" ".join(["async"] * waits + ["lazy"] * lazy + ["generator"] * yields),
                    is_expression=isinstance(code, ast.expr),
                    is_constant=not any(
                        isinstance(one, (ast.Name, ast.Import, ast.ImportFrom)) for one in inner
                    ),
                    inputs=f"[*args{'[1:]' * (every != names)}, *kwargs.values()]",
                    head=head,
                    top=source.first_line(top).start,
                    indent=indent.decode(),
                )
            )

    def patched(insertions: Sequence[Insertion]) -> bytes:
        return source.patched((start, end, text.encode()) for start, end, text in insertions)

    return Bodies("Python", bodies, patched, text=source.text)


def _python_functions(
    top: ast.stmt,
) -> Iterator[tuple[str, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, ast.expr | list[ast.stmt]]]:
    """The functions, methods and named lambdas that lie in no other, each with its code but no docstring."""
    from helpers.languages.python import trees

    for node in trees.statements_in([top], skip_inside=trees.FUNCTIONS):
        if isinstance(node, trees.FUNCTIONS):
            code = node.body[ast.get_docstring(node) is not None :]
            if code:
                yield node.name, node, code
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            yield getattr(node.targets[0], "id", "lambda"), node.value, node.value.body


def _c_family(suffix: str, data: bytes) -> Bodies | None:
    from helpers.languages.c_family import dialects, outline
    from helpers.languages.c_family.source import editable

    source = editable(data, dialects.dialect_of(suffix))
    if source is None:
        return None
    language = source.dialect.name
    type_first = language in ("Java", "C", "C++", "C#")
    bodies = []
    for function in outline.functions(source):
        closing = source.pairs[function.parameters]
        parameters = source.code[function.parameters + 1 : closing]
        wrong = {**_returns("return {};", _parameter_names(parameters, type_first), 2), EMPTY: ""}
        if language in _THROWS:
            wrong[RAISE] = _THROWS[language]
        start, end = function.opening + 1, function.closing
        now = " ".join(source.code[start:end].split()).rstrip(";")
        if now:
            inside = f"{source.newline}{source.indent(function.start)}"
            texts = {
                what: f"{inside}    {text}{inside}" for what, text in wrong.items() if text.rstrip(";") != now
            }
            head = source.code[function.start : function.parameters]
            arrow = source.code[closing : function.opening].rstrip().endswith("=>")
            bodies.append(
                _scripted(Body(function.name, start, end, texts), head, parameters if arrow else None, now)
            )
    if language.endswith("Script"):
        bodies += [one for one in _arrows(source) if not any(one.start <= b.start <= one.end for b in bodies)]
    return Bodies(
        language,
        sorted(bodies, key=lambda one: one.start),
        source.spliced,
        language == "JavaScript",
        source.text,
    )


def _arrows(source: BracedSource) -> Iterator[Body]:
    """Arrow functions at the top of a file whose body is an expression, or whose parameter is bare."""
    from helpers.languages.c_family import outline

    for first, last in outline.items(source, 0, len(source.code)):
        match = _ARROW.match(source.code, first, last)
        if match:
            start, end = match.end(), len(source.code[:last].rstrip("; \t\r\n"))
            block = source.code[start] == "{"
            if not next(outline.outermost(source, ",", start, end), 0):
                names = _parameter_names(match[3].strip("()"), False)
                wrong = _returns(" return {}; " if block else "{}", names, 2)
                wrong.update({EMPTY: "", RAISE: _THROWS["JavaScript"]})
                if not block:
                    wrong.update({what: f"{{ {wrong[what]} }}" for what in (EMPTY, RAISE)})
                body = Body(match[1], start + block, end - block, wrong, is_expression=not block)
                yield _scripted(
                    body, match[2] or "", match[3].strip("()"), source.code[body.start : body.end]
                )


def _scripted(body: Body, head: str, parameters: str | None, code: str) -> Body:
    """`parameters` are given for an arrow function, which has no `arguments` of its own."""
    named = re.findall(r"(?:\.\.\.)?[A-Za-z_$][\w$]*", re.sub(r"=[^,}\]]*|[\w$]+\s*:", "", parameters or ""))
    return body._replace(
        flavour=" ".join(["async"] * bool(re.search(r"\basync\b", head)) + ["generator"] * ("*" in head)),
        is_constant=not re.search(
            r"(?<![\w.])(?!return\b|true\b|false\b|null\b)[A-Za-z_$][\w$]*\b(?!\s*:)", code
        ),
        inputs="[...arguments]"
        if parameters is None
        else f"[{', '.join(name.lstrip('.') for name in named)}]",
    )


def _parameter_names(parameters: str, type_first: bool) -> list[str]:
    plain = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|\{[^{}]*\}|=[^,]*", "", parameters)
    words = [re.findall(r"[A-Za-z_$][\w$]*", re.sub(r"\bmut\b", "", part)) for part in plain.split(",")]
    names = [found[-1 if type_first else 0] for found in words if found]
    return [name for name in names if name not in ("self", "this", "void")]


def _by_pattern(suffix: str, data: bytes) -> Bodies:
    text = data.decode("utf-8", "surrogateescape")

    def patched(insertions: Sequence[Insertion]) -> bytes:
        edited = text
        for start, end, new in reversed(insertions):
            edited = edited[:start] + new + edited[end:]
        return edited.encode("utf-8", "surrogateescape")

    bodies = []
    if suffix in _OPENINGS:
        opening, form, failure = _OPENINGS[suffix]
        for match in re.finditer(opening, text, re.MULTILINE):
            arguments = ['"$1"'] if suffix == ".sh" else _parameter_names(match[2] or "", suffix == ".php")
            empty = "return 0" if suffix == ".sh" else form.format("")
            wrong = {**_returns(form, arguments, 2), EMPTY: empty, RAISE: failure}
            # The old body stays below, unreached.
            after = "" if text[match.end() : match.end() + 1] in "\r\n" else "\n"
            texts = {what: f"\n  {code}{after}" for what, code in wrong.items()}
            bodies.append(Body(match[1], match.end(), match.end(), texts))
    return Bodies(_NAMES.get(suffix, ""), bodies, patched, suffix in (".rb", ".sh"), text)
