"""Newer or less usual syntax, all standard by 2022: a description and a top-level sample of each."""

from __future__ import annotations

_JAVASCRIPT = {
    "optional chaining and nullish assignment": (
        "function pick(a, b) {\n  a ??= {};\n  return a?.b?.[0] ?? b?.();\n}\n"
    ),
    "private fields and a static block": (
        "class Counter {\n  static #made = 0;\n  static { Counter.#made = 1; }\n  #count = 1_000n;\n"
        "  get count() { return #count in this ? this.#count : 0n; }\n}\n"
    ),
    "an async generator": (
        "async function* lines(source, ...rest) {\n  for await (const { text = '' } of source) {\n"
        "    try { yield* [text, ...rest]; } catch { return; }\n  }\n}\n"
    ),
    "nested templates and a regular expression with brackets": (
        "function show(a) {\n  return `{${a ? `${a}'` : '}'}` + /[/{'\"]+/u.test(a);\n}\n"
    ),
}
_C = {
    "designated initialisers and a compound literal": (
        "struct point { int x, y; };\nint across(int x) {\n"
        "  struct point p = (struct point){ .x = x, .y = 2 };\n"
        "  return p.x;\n}\n"
    ),
    "a variadic macro over several lines": (
        "#define FIRST(a, ...) \\\n  ((a) > 0 ? (a) : 0)\nint first(int a) {\n  return FIRST(a, 2, 3);\n}\n"
    ),
}
JSX = {"a JSX element": "const View = ({ a }) => <><p title='{'>it's {a ? <b>{a}</b> : null}</p></>;\n"}
MODERN = {
    "JavaScript": _JAVASCRIPT,
    "TypeScript": {
        **_JAVASCRIPT,
        "mapped, conditional and template literal types": (
            "type Getters<T> = { [K in keyof T as `get${string & K}`]-?: () => T[K] };\n"
            "type Item<T> = T extends readonly (infer U)[] ? U : never;\n"
        ),
        "an enum, an abstract class and `satisfies`": (
            "enum Side { Left, Right }\nabstract class Shape<in out T> {\n"
            "  constructor(protected readonly side: T) {}\n  abstract area(): number;\n}\n"
            "const sides = { first: Side.Left } satisfies Record<string, Side>;\n"
        ),
    },
    "Java": {
        "a record and a sealed interface": (
            "sealed interface Shape permits Box {}\nrecord Box(int side) implements Shape {}\n"
        ),
        "a switch expression and a pattern": (
            "class Sizes {\n  int of(Object o) {\n    var n = o instanceof String s ? s.length() : 0;\n"
            "    return switch (n) { case 0, 1 -> 1; default -> { yield n; } };\n  }\n}\n"
        ),
        "a text block": (
            'class Texts {\n  String of() {\n    return """\n      a "b" { // c\n      """;\n  }\n}\n'
        ),
        "a lambda and a method reference": (
            "class Calls {\n  java.util.function.IntUnaryOperator of(boolean b) {\n"
            "    return b ? Math::abs : a -> a + 1;\n  }\n}\n"
        ),
    },
    "C": _C,
    "C++": {
        "a generic lambda and structured bindings": (
            "struct Pair { int a, b; };\nint sum(Pair pair) {\n  auto [a, b] = pair;\n"
            "  return [c = a](auto d) { return c + d; }(b);\n}\n"
        ),
        "a fold expression and `if constexpr`": (
            "template <typename... T>\nconstexpr auto add(T... parts) -> int {\n"
            "  if constexpr (sizeof...(parts) > 0) { return (parts + ...); } else { return 0; }\n}\n"
        ),
        "a raw string and digit separators": (
            '[[nodiscard]] const char *text(long n) {\n  return n > 1\'000 ? R"x(a ")" { // b)x" : "";\n}\n'
        ),
    },
    "C#": {
        "a record and a switch expression": (
            "record Box(int Side) {\n"
            "  public int Size => Side switch { < 0 => 0, > 1 and < 9 => 1, _ => Side };\n}\n"
        ),
        "verbatim and interpolated strings": (
            "class Texts {\n  string Of(int a) {\n"
            '    return @"c:\\" + $"{{{(a > 0 ? "b" : "}")} {a:D2}";\n  }\n}\n'
        ),
        "tuples, a local function and null operators": (
            "class Pairs {\n  (int, int) Of(int[] a) {\n    int Last() => a?[^1] ?? 0;\n"
            "    a ??= new int[1];\n    return (a[0], Last());\n  }\n}\n"
        ),
    },
    "Go": {
        "type parameters": (
            "type Number interface{ ~int | ~float64 }\n\nfunc larger[T Number](a, b T) T {\n"
            "\tif a > b {\n\t\treturn a\n\t}\n\treturn b\n}\n"
        ),
        "a select, a type switch and a raw string": (
            "func wait(c <-chan any) string {\n\tselect {\n\tcase v := <-c:\n\t\tswitch v.(type) {\n"
            '\t\tcase int:\n\t\t\treturn `"{\\`\n\t\t}\n\tdefault:\n\t}\n\treturn ""\n}\n'
        ),
    },
    "Rust": {
        "lifetimes, labels and a raw string": (
            "fn first<'a>(a: &'a str) -> &'a str {\n    'outer: for c in a.chars() {\n"
            "        if c == '{' { break 'outer; }\n    }\n"
            '    /* a /* nested */ comment */\n    r#"a " {"#\n}\n'
        ),
        "let-else and const generics": (
            "fn head<const N: usize>(a: [i64; N]) -> i64 {\n    let Some(b) = a.first() else { return 0 };\n"
            "    match *b { c @ (1 | 2) => c, _ => 0 }\n}\n"
        ),
        "a macro definition": "macro_rules! total {\n    ($($a:expr),*) => { 0 $(+ $a)* };\n}\n",
    },
}
