"""Where a file's functions are, each with the wrong bodies that it can be given."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING, Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence, Tuple

from helpers.languages import LANGUAGES, NAME_OF_SUFFIX, suffix_of
from helpers.languages.returns import EMPTY, FORMS, RAISE, typed_bodies, wrong_bodies

if TYPE_CHECKING:
    from helpers.languages.c_family.source import BracedSource

Insertion = Tuple[int, int, str]  # from, to, and the text to put there
# For languages that the harness does not parse: a function's first line, after which a statement can go.
_OPENINGS = {
    ".rb": ("Ruby", r"def (?:self\.)?(?P<name>\w+[?!]?)(?:\((?P<given>.*)\))?[ \t]*\r?$"),
    ".php": (
        "PHP",
        r"(?:<\?php )?(?:\w+ )*function &?(?P<name>\w+)\s*\((?P<given>(?:[^()]|\([^()]*\))*)\)"
        r"\s*(?::\s*(?P<type>[\w\\?|&]+)\s*)?\{",
    ),
    ".lua": (
        "Lua",
        r"(?:local )?(?:function |(?=[\w.]+ *= *function\b))(?P<name>[\w.:]+)(?: *= *function)?\s*"
        r"\((?P<given>[^()]*)\)",
    ),
    ".pl": ("Perl", r"sub (?P<name>\w+)\s*(?:\((?P<given>[^()]*)\)\s*)?\{"),
    ".sh": ("shell", r"(?:function )?(?P<name>[\w-]+) ?\(\)\s*\{"),
}
_MODULE = re.compile(r'(?<![\w$.])(?:(?:import|export)\b\s*[\w{*"]|import\.meta)')
_MODIFIERS = re.compile(
    r"\b(?:public|private|protected|internal|static|final|synchronized|default|strictfp|virtual|override"
    r"|sealed|new|unsafe|partial|inline|extern|friend|const|mut|this|readonly|async)\b"
    r'|@[\w.]+(?:\([^()]*\))?|\[\[.*?\]\]|^(?:\s*\[[^\]]+\])+|\btemplate\s*<.*?>|"+'
)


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
    first: int = 0  # Python: where its first decorator's line starts
    indent: str = ""
    # Python: its parameters, if it can be called again with them by its bare name.
    # JavaScript: those that its body declares again with `var`.
    again: str | None = None

    @property
    def id(self) -> str:
        return f"{self.name}@{self.start}"


class Bodies(NamedTuple):
    language: str
    bodies: list[Body]
    patched: Callable[[Sequence[Insertion]], bytes]
    loads: bool = True  # False where a compiler may turn a wrong body down for its type
    text: str | bytes = ""  # what the positions count in
    is_module: bool = False  # an ES module, which has no `require`

    def made_wrong(self, bodies: Iterable[Body], what: str) -> bytes:
        return self.patched([(body.start, body.end, body.wrong[what]) for body in bodies])


def bodies_of(name: str, data: bytes) -> Bodies:
    suffix = suffix_of(name)
    shebang = re.match(rb"#!.*\b(python|bash|sh|node|ruby|perl)", data)
    if shebang and not suffix:
        suffix = {b"python": ".py", b"node": ".js", b"ruby": ".rb", b"perl": ".pl"}.get(shebang[1], ".sh")
    family = LANGUAGES[NAME_OF_SUFFIX[suffix]][0] if suffix in NAME_OF_SUFFIX else ""
    found = _python(data) if family == "python" else _c_family(suffix, data) if family == "c_family" else None
    return found or _by_pattern({".bash": ".sh", ".pm": ".pl"}.get(suffix, suffix), data)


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
                wrong = {**wrong_bodies("Python", names, "{}"), EMPTY: "None"}
                del wrong[RAISE]
            else:
                decorated = getattr(code[0], "decorator_list", None)
                start = source.first_line(code[0]).code if decorated else source.start(code[0])
                line = source.line_at(source.start(node))
                end, head, indent = source.end(code[-1]), line.start, source.indent(line)
                wrong = {**wrong_bodies("Python", names), EMPTY: "pass"}
            # A body that does nothing, or only this already, is not damaged by it.
            now = source.text[start:end].decode().replace("'", '"').replace("0.0", "0").replace("1.0", "1")
            if re.fullmatch(r'pass|\.\.\.|return(?: None)?|raise NotImplementedError.*|(?s:".*")', now):
                continue
            inner = list(ast.walk(code if isinstance(code, ast.expr) else ast.Module(code, [])))
            yields = _yields(code if isinstance(code, list) else [code])
            # A context manager, or a generator that is sent values or may never end, cannot be run ahead.
            endless = re.search(r"while (?:True|1)|count\(|cycle\(|[=(] *yield\b", now)
            decorators = getattr(node, "decorator_list", [])
            lazy = yields and bool(endless or any("method" not in ast.dump(one) for one in decorators))
            given = node.args
            is_plain = node is top and not (decorators or given.vararg or given.kwarg or given.kwonlyargs)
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
                    first=source.line_at(source.start((decorators or [node])[0])).start,
                    indent=indent.decode(),
                    again=", ".join(every) if is_plain else None,
                )
            )

    def patched(insertions: Sequence[Insertion]) -> bytes:
        return source.patched((start, end, text.encode()) for start, end, text in insertions)

    return Bodies("Python", bodies, patched, text=source.text)


def _yields(nodes: Iterable[ast.AST]) -> bool:
    """A `yield` in an inner function is that function's."""
    inner = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
    waiting = list(nodes)
    for node in waiting:
        waiting += () if isinstance(node, inner) else ast.iter_child_nodes(node)
    return any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in waiting)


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
    from helpers.languages.c_family import dialects
    from helpers.languages.c_family.source import editable

    source = editable(data, dialects.dialect_of(suffix))
    if source is None:
        return None
    language, bodies = source.dialect.name, []
    for body in _scripted(source) if language.endswith("Script") else _compiled(source):
        now = " ".join(source.code[body.start : body.end].split()).rstrip(";")
        inside = "" if body.is_expression else source.newline + source.indent(body.start)
        wrong = {
            what: f"{inside}{inside and '    '}{text}{inside}"
            for what, text in body.wrong.items()
            if text.rstrip(";") != now
        }
        reads = re.search(r"(?<![\w.])(?!return\b|true\b|false\b|null\b)[A-Za-z_$][\w$]*\b(?!\s*:)", now)
        if now:
            bodies.append(body._replace(wrong=wrong, is_constant=not reads))
    is_module = suffix == ".mjs" or bool(_MODULE.search(source.code))
    return Bodies(language, bodies, source.spliced, language == "JavaScript", source.text, is_module)


def _compiled(source: BracedSource) -> Iterator[Body]:
    from helpers.languages.c_family import outline

    code, language = source.code, source.dialect.name
    for function in outline.functions(source):
        closing, type_first = source.pairs[function.parameters], language not in ("Go", "Rust")
        head = code[function.start : function.name_at]
        kind = _bare(
            head if type_first else re.sub(r"->|(?s:\bwhere\b.*)", "", code[closing + 1 : function.opening])
        )
        kind = re.sub(r"^<.*?> | ?(?:\w+::)+$", "", kind)  # Java's type parameters, and a C++ method's class
        if language == "C#" and re.search(r"\basync\b", head):
            kind = re.sub(r"^[\w.]*Task(?:<(.*)>)?$", r"\1", kind)
        parameters = _parameters(code[function.parameters + 1 : closing], type_first)
        # C# lets no function end before its `out` parameters have values.
        outs = "".join(f"{name} = default({own[4:]}); " for name, own in parameters if own.startswith("out "))
        wrong = {what: outs + text for what, text in typed_bodies(language, kind, parameters).items()}
        yield Body(function.name, function.opening + 1, function.closing, wrong)


def _scripted(source: BracedSource) -> Iterator[Body]:
    from helpers.languages.c_family import scripts

    code, language = source.code, source.dialect.name
    for function in scripts.functions(source):
        first, last = function.parameters
        head, parameters = code[function.head : first], _parameters(code[first:last], False)
        flavour = ["async"] * bool(re.search(r"\basync\b", head)) + ["generator"] * ("*" in head)
        typed = re.match(r"(?s)\)\s*:(.*?)(?:=>)?[\s{]*\Z", code[last : function.start])
        kind = re.sub(r"^Promise<(.*)>$" if flavour else "^()", r"\1", _bare(typed[1])) if typed else "any"
        if kind == "any":
            wrong = wrong_bodies(language, [name for name, _ in parameters])
        else:
            wrong = typed_bodies(language, kind, parameters)
        if function.is_expression:
            wrong = {
                what: text[7:-1] if "return" in text else f"{{ {text} }}" for what, text in wrong.items()
            }
        names = list(scripts.bound_names(source, first, last))
        declared = " ".join(re.findall(r"\bvar\s[^;]*", code[function.start : function.end]))
        yield Body(
            function.name,
            function.start,
            function.end,
            wrong,
            " ".join(flavour),
            function.is_expression,
            # An arrow function has no `arguments` of its own.
            inputs=f"[{', '.join(names)}]" if function.is_arrow else "[...arguments]",
            again=", ".join(name for name in names if name in re.findall(r"[\w$]+", declared)),
        )


def _bare(kind: str) -> str:
    """A type without modifiers, and with its spaces in one place."""
    return re.sub(r" ?([*&]) ?", r"\1", " ".join(_MODIFIERS.sub("", kind).split()))


def _parameters(text: str, type_first: bool) -> list[tuple[str, str]]:
    """The name and the type of each parameter that is no pattern."""
    parts, depth = [""], 0
    for mark in text.replace("=>", "").replace("->", ""):
        depth += (mark in "([{<") - (mark in ")]}>")
        parts[-1:] = [parts[-1], ""] if mark == "," and depth <= 0 else [parts[-1] + mark]
    name, kind = r"(?P<name>[A-Za-z_$][\w$]*)", r"(?P<type>.*?)"
    form = rf"{kind} ?(?<![\w$]){name}" if type_first else rf"(?:\.\.\.)?{name}:? ?{kind}"
    found = (re.fullmatch(form, _bare(part.partition("=")[0])) for part in parts)
    # C++ copies what a reference to a constant refers to.
    return [
        (one["name"], one["type"].rstrip("&"))
        for one in found
        if one and one["name"] not in ("self", "void", "_")
    ]


def _by_pattern(suffix: str, data: bytes) -> Bodies:
    text = data.decode("utf-8", "surrogateescape")

    def patched(insertions: Sequence[Insertion]) -> bytes:
        edited = text
        for start, end, new in reversed(insertions):
            edited = edited[:start] + new + edited[end:]
        return edited.encode("utf-8", "surrogateescape")

    language, opening = _OPENINGS.get(suffix, ("", "(?!)"))
    bodies = []
    for match in re.finditer(r"(?m)^[ \t]*" + opening, text) if language else ():
        parameters = _parameters(match.groupdict().get("given") or "", language == "PHP")
        kind = match.groupdict().get("type") or "mixed"
        arguments = [name for name, _ in parameters if name.strip("$")]
        if kind == "mixed":
            usual = {"shell": ['"$1"'], "Perl": ["$_[0]"]}.get(language, [])
            wrong = wrong_bodies(language, arguments or usual)
            wrong[EMPTY] = (
                "return 0"
                if language == "shell"
                else FORMS[language].result.format("null" * (language == "PHP"))
            )
        else:
            wrong = typed_bodies(language, kind, parameters)
            if kind == "void" or kind[0] == "?":
                wrong[EMPTY] = "return;" if kind == "void" else "return null;"
        # The old body stays below, unreached.
        after = "" if text[match.end() : match.end() + 1] in "\r\n" else "\n"
        texts = {what: f"\n  {code}{after}" for what, code in wrong.items()}
        bodies.append(Body(match["name"], match.end(), match.end(), texts))
    return Bodies(language, bodies, patched, True, text)
