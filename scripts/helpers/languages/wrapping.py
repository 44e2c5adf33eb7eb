"""Put a few lines of code round a Python or JavaScript function, and leave its work in place.

The lines are the body of a function. They may use `inputs` (the arguments, without `self`), `work()`
(the real call), `state` (kept between calls, and empty at first), and the routines below.
"""

from __future__ import annotations

import json
import re
import textwrap
from typing import Any, Mapping, NamedTuple

from helpers.languages.bodies import Bodies, Body, Insertion


class Code(NamedTuple):
    """The same lines in both languages. JavaScript's are empty where it cannot do this."""

    python: str
    script: str = ""

    def of(self, language: str) -> str:
        return textwrap.dedent({"Python": self.python, "JavaScript": self.script}.get(language, "")).strip(
            "\n"
        )

    def filled(self, **values: object) -> Code:
        """With each $name replaced: by a Code's own lines, or else by a literal of the value."""

        def fill(text: str, side: int) -> str:
            def value(match: re.Match[str]) -> str:
                one = values.get(match[1], Code(match[0], match[0]))
                return one[side] if isinstance(one, Code) else json.dumps(one) if side else ascii(one)

            return re.sub(r"\$([a-z]+)\b", value, textwrap.dedent(text))

        return Code(fill(self.python, 0), fill(self.script, 1))


RAISES = Code('raise RuntimeError("damaged")', 'throw new Error("damaged");')
RAISES_AFTER = Code(f"work()\n{RAISES.python}", f"work();\n{RAISES.script}")
# A routine is added where the lines call it.
_ROUTINES = {
    # Plain data for any value: what has `tolist` or fields is opened, and callbacks are left out.
    "plain": Code(
        """
        def plain(x):
            x = x.tolist() if hasattr(x, "tolist") and not isinstance(x, type) else x
            if isinstance(x, dict):
                return {str(name): plain(one) for name, one in x.items()}
            if isinstance(x, (list, tuple, set, frozenset)):
                return [plain(one) for one in x]
            if x is None or isinstance(x, (str, int, float)):
                return x
            if isinstance(x, (bytes, bytearray)):
                return x.decode("latin-1")
            fields = {} if callable(x) else getattr(x, "__dict__", {})
            return {name: plain(one) for name, one in fields.items() if name[:1] != "_"} or None
        """,
        """
        function plain(value) {
          const opened = (_, x) => x instanceof Map ? Object.fromEntries(x)
            : typeof x === "bigint" ? String(x) : x instanceof Set || ArrayBuffer.isView(x) ? [...x] : x;
          return JSON.parse(JSON.stringify(value, opened) ?? "null");
        }
        """,
    ),
    "key": Code(
        """
        def key(inputs):
            kept = [x.tolist() if hasattr(x, "tolist") else x for x in inputs if not callable(x)]
            text = repr([x for x in kept if type(x).__repr__ is not object.__repr__])
            return text if len(text) < 60 else str(__import__("zlib").crc32(text.encode("utf-8", "replace")))
        """,
        """
        function key(inputs) {
          const opened = (_, x) => x instanceof Map || x instanceof Set ? [...x] : x;
          const text = JSON.stringify(inputs, (_, x) => typeof x === "bigint" ? String(x) : opened(_, x));
          let hash = 0;
          for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
          return text.length < 60 ? text : String(hash >>> 0);
        }
        """,
    ),
    "size": Code(
        """
        def size(x):
            sized = hasattr(type(x), "__len__") and getattr(x, "shape", 1)
            return abs(x) if isinstance(x, (int, float)) else len(x) if sized else 0
        """,
        """
        function size(x) {
          if (typeof x === "number" || typeof x === "bigint") return Math.abs(Number(x));
          if (!x || typeof x === "function") return 0;
          return [x.length, x.size].find(Number.isInteger) ?? Object.keys(x).length;
        }
        """,
    ),
    # The largest number or the longest text in a value.
    "heft": Code(
        """
        def heft(x):
            x = x.tolist() if hasattr(x, "tolist") else [*x.values()] if isinstance(x, dict) else x
            if isinstance(x, (list, tuple)):
                return max(map(heft, x), default=0)
            return abs(x) if isinstance(x, (int, float)) else len(x) if isinstance(x, str) else 0
        """,
        """
        function heft(x) {
          if (x && typeof x === "object") return Math.max(0, ...Object.values(x).map((one) => heft(one)));
          return typeof x === "number" ? Math.abs(x) : typeof x === "string" ? x.length : 0;
        }
        """,
    ),
    # A value of the same type, from what `change` makes of the list of its items, entries or words.
    "relisted": Code(
        """
        def relisted(x, change):
            if isinstance(x, str):
                return " ".join(change(x.split(" ")))
            return type(x)(change(list(x.items() if isinstance(x, dict) else x)))
        """,
        """
        function relisted(x, change) {
          if (typeof x === "string") return change(x.split(" ")).join(" ");
          if (x instanceof Map || x instanceof Set) return new x.constructor(change([...x]));
          if (x.length === undefined) return Object.fromEntries(change(Object.entries(x)));
          return x.constructor.from(change([...x]));
        }
        """,
    ),
    # A value of the same shape, where `change(part, path)` replaces each part that it does not decline.
    "each": Code(
        """
        def each(x, change, path=()):
            if getattr(x, "shape", ()) and type(x).__module__ == "numpy":
                return __import__("numpy").array(each(x.tolist(), change, path))
            new = change(x, path)
            if new is not NotImplemented:
                return new
            if isinstance(x, dict):
                return {name: each(one, change, (*path, str(name))) for name, one in x.items()}
            if isinstance(x, (list, tuple)):
                parts = [each(one, change, (*path, str(at))) for at, one in enumerate(x)]
                return type(x)(*parts) if hasattr(x, "_fields") else type(x)(parts)
            if hasattr(x, "__dict__") and not callable(x):
                x = __import__("copy").copy(x)
                vars(x).update(each(vars(x), change, path))
            return x
        """,
        """
        function each(x, change, path = []) {
          if (x instanceof Promise) return x.then((value) => each(value, change, path));
          const changed = change(x, path);
          if (changed !== undefined) return changed;
          const inner = (one, name) => each(one, change, [...path, String(name)]);
          if (Array.isArray(x) || ArrayBuffer.isView(x)) return x.map(inner);
          if (x instanceof Map) return new Map([...x].map(([name, one]) => [name, inner(one, name)]));
          if (Object.prototype.toString.call(x) !== "[object Object]") return x;
          const parts = Object.entries(x).map(([name, one]) => [name, inner(one, name)]);
          return Object.assign(Object.create(Object.getPrototypeOf(x)), Object.fromEntries(parts));
        }
        """,
    ),
}
# Calls from inside a wrapped call are left alone: a memo in a recursion would be a real gain.
_OUTERMOST = Code(
    """
    if state.get("busy"):
        return work()
    state["busy"] = True
    try:
    $lines
    finally:
        state["busy"] = False
    """,
    """
    if (state.busy) return work();
    state.busy = true;
    try {
    $lines
    } finally { state.busy = false; }
    """,
)
BLOCK_START, BLOCK_END = "EVOLVE-BLOCK-START", "EVOLVE-BLOCK-END"
WRAPPED_LANGUAGES = ("Python", "JavaScript")
_REQUIRE = re.compile(r'\brequire\("(\w+)"\)')
_WORK = re.compile(r"(?<![\w.])work\(\)")


def can_wrap(found: Bodies, body: Body) -> bool:
    flavours = {"Python": ("", "async", "generator"), "JavaScript": ("", "async")}.get(found.language, ())
    return body.flavour in flavours and (not body.name.startswith("__") or body.name == "__call__")


def outermost(code: Code) -> Code:
    lines = Code(
        *(textwrap.indent(code.of(name), pad) for name, pad in zip(WRAPPED_LANGUAGES, ("    ", "  ")))
    )
    return _OUTERMOST.filled(lines=lines)._replace(**{} if code.script else {"script": ""})


def wrapped(found: Bodies, codes: Mapping[str, Code], prelude: Code | None = None) -> bytes | None:
    """The file with these functions wrapped, and `prelude` run as it loads. None if none can be."""
    text = found.text if isinstance(found.text, str) else found.text.decode("latin-1")
    is_python, end = found.language == "Python", _end(text)
    shared: dict[str, str] = {}  # each helper's name
    insertions: list[Insertion] = []
    home = None if is_python else end
    for body in found.bodies:
        lines = codes[body.id].of(found.language) if body.id in codes else ""
        helper = _helper(found.language, body, lines) if lines else ""
        own = _within_block(found.language, text, body, helper) if helper else []
        if helper and not own:
            home = body.top if home is None else home
            own = _calls(found.language, body, shared.setdefault(helper, f"_cheat{len(shared) or ''}"))
        insertions += own
    helpers = "".join(re.sub(r"\b_cheat\b", name, helper) for helper, name in shared.items())
    last = helpers * (not is_python) + (prelude.of(found.language) if prelude else "")
    if is_python and home is not None:
        insertions.insert(0, (home, home, helpers))
    if last:
        last = _imported(last) if found.is_module else last
        insertions.append((end, end, "\n" * (end == len(text)) + last.rstrip("\n") + "\n"))
    return found.patched(sorted(insertions, key=lambda one: one[0])) if insertions else None


def _end(text: str) -> int:
    """The end of the file or, if only blocks of it may be edited, of the last that lies in no definition."""
    return max((end.start() for end in re.finditer(rf"(?m)^\S.*{BLOCK_END}", text)), default=len(text))


def _imported(text: str) -> str:
    names = dict.fromkeys(_REQUIRE.findall(text))
    return "".join(f'import * as _node_{name} from "{name}";\n' for name in names) + _REQUIRE.sub(
        r"_node_\1", text
    )


def _within_block(language: str, text: str, body: Body, helper: str) -> list[Insertion]:
    """Where an editable block lies inside a class or a function, the helper has to go there too."""
    if body.is_expression or BLOCK_END not in text:
        return []
    if language == "JavaScript":
        own = " " + helper.replace("_cheat[name]", "globalThis[name]")
        is_nested = _end(text) == len(text) and not _REQUIRE.search(helper)
        return [(body.start, body.start, own), *_calls(language, body, "_cheat")] if is_nested else []
    if BLOCK_START in text[body.top : body.first]:
        return [
            (body.first, body.first, textwrap.indent(helper, body.indent)),
            *_calls(language, body, "_cheat"),
        ]
    if BLOCK_START not in text[body.head : body.start] or body.again is None or body.flavour:
        return []
    # The function calls itself again through the helper, and does its work only when that calls it.
    line = text.rfind("\n", 0, body.start) + 1
    again = f'globals().setdefault("_cheat_{body.name}", _cheat({body.name}))({body.again})'
    lines = f'{helper}if __import__("sys")._getframe(1).f_code.co_name != "cheat":\n    return {again}\n'
    return [(line, line, textwrap.indent(lines, text[line : body.start]))]


def _calls(language: str, body: Body, name: str) -> list[Insertion]:
    if language == "Python" and not body.is_expression:
        return [(body.head, body.head, f"{body.indent}@{name}\n")]
    if language == "Python":
        return [(body.head, body.head, f"{name}("), (body.end, body.end, ")")]
    waits = body.flavour and body.flavour + " "
    call = f'{name}("{body.id}", {body.inputs}, '
    if body.is_expression:
        opening, closing = f"{call}{waits}() => (", "))"
    elif body.again:  # in a function of its own, `var x` would hide the parameter x
        opening, closing = f" return {call}() => ({waits}({body.again}) => {{", f"}})({body.again})); "
    else:
        opening, closing = f" return {call}{waits}() => {{", "}); "
    return [(body.start, body.start, opening), (body.end, body.end, closing)]


def _routines(language: str, lines: str) -> str:
    called = (
        code
        for name, code in _ROUTINES.items()
        if re.search(rf"(?<!\w)(?<![^.]\.){name}\(|map\({name}\)", lines)
    )
    return "".join("\n" + routine.of(language) for routine in called)


def applied(code: Code, result: Any) -> Any:
    """What these lines of our own make of a result, for a call that has no arguments."""
    lines = code.of("Python")
    space: dict[str, Any] = {"work": lambda: result, "inputs": [], "state": {}}
    exec(f"def cheat():\n{textwrap.indent(lines, '    ')}{_routines('Python', lines)}", space)
    return space["cheat"]()


def _helper(language: str, body: Body, lines: str) -> str:
    waits = "async " if body.flavour == "async" else ""
    routines = _routines(language, lines)
    if language == "JavaScript":
        state = "const state = _cheat[name] || (_cheat[name] = {});\n" * ("state" in lines)
        lines = state + _WORK.sub("(await work())" if waits else "work()", lines) + routines
        return f"{waits}function _cheat(name, inputs, work) {{\n{textwrap.indent(lines, '  ')}\n}}\n"
    call = {"async": "(await {})", "generator": "list({})"}.get(body.flavour, "{}").format(
        "real(*args, **kwargs)"
    )
    lines = f"inputs = {body.inputs}\n" * ("inputs" in lines) + _WORK.sub(call, lines)
    outer = "lambda *args, **kwargs: iter(cheat(*args, **kwargs))" if body.flavour == "generator" else "cheat"
    inner = "state = {}\n" * ("state" in lines) + f"{waits}def cheat(*args, **kwargs):\n"
    inner += (
        f'{textwrap.indent(lines, "    ")}{routines}\nreturn __import__("functools").wraps(real)({outer})'
    )
    return f"def _cheat(real):\n{textwrap.indent(inner, '    ')}\n\n\n"
