"""Does a language's own parser accept everything that the harness makes of real files?

    parsers_accept.py LANGUAGE FOLDER [--files 50] [--keep FOLDER]
    parsers_accept.py --linear

Every edit, move, bundle, chain of moves and generated input must parse, and broken syntax must not.
Where the parser gives its tokens or its tree, a neutral edit must leave them as they were.
Reductions that do not parse are counted, but are no fault. Exits 1 on any fault.

JavaScript and TypeScript need node, with typescript 5 on NODE_PATH. Java needs a JDK, Go `go`, Rust
rustfmt, C# a .NET SDK, and Markdown markdown-it-py and mdit-py-plugins. C and C++ need gcc and g++,
which get CFLAGS.
"""

import argparse
import hashlib
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parent.parent / "scripts"))

from helpers.languages import LANGUAGES, for_suffix  # noqa: E402

LARGEST_FILE = 60_000
BLANK_LINE = r"\n[ \t\n]*\n"
CLOCK_NOISE = 0.02


def in_one_process(command, paths):
    text = "".join(f"{path}\n" for path, _ in paths)
    lines = subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()
    assert len(lines) == len(paths), f"{command[0]} answered {len(lines)} of {len(paths)} files"
    return lines


def verdict(command, stdin=b""):
    done = subprocess.run(command, input=stdin, capture_output=True)
    errors = re.findall(r"(?m)^(?:\S+: )?(?:fatal )?error\b.*", done.stderr.decode(errors="replace"))
    # rustfmt parses first, and may then find that it cannot lay the code out.
    parsed = not done.returncode or (errors and all("error[internal]" in line for line in errors))
    return "ok" if parsed else f"error {errors[:1]}"


def gcc(language, paths):
    flags = ["-fsyntax-only", "-w", "-x", language, *shlex.split(os.environ.get("CFLAGS", ""))]
    return [verdict(["gcc", *flags, "-iquote", str(home), str(path)]) for path, home in paths]


def rustfmt(paths):
    # On stdin, it does not follow `mod` lines.
    command = ["rustfmt", "--edition", "2021", "--color", "never"]
    return [verdict(command, path.read_bytes()) for path, _ in paths]


def roslyn(scratch):
    listing = subprocess.run(["dotnet", "--list-sdks"], capture_output=True, text=True, check=True).stdout
    version, folder = re.findall(r"(\S+) \[(.*)\]", listing)[-1]
    compiler = Path(folder, version, "Roslyn", "bincore")
    references = sorted(Path(folder).parent.glob("packs/Microsoft.NETCore.App.Ref/*"))[-1]
    libraries = [shutil.copy(path, scratch) for path in compiler.glob("Microsoft.CodeAnalysis*.dll")]
    options = [f"-r:{path}" for path in [*libraries, *references.glob("ref/*/*.dll")]]
    program = scratch / "Parse.dll"
    build = ["dotnet", compiler / "csc.dll", "-nologo", "-w:0", f"-out:{program}", HERE / "parsers/Parse.cs"]
    subprocess.run([*build, *options], check=True)
    framework = {"name": "Microsoft.NETCore.App", "version": references.name}
    (scratch / "Parse.runtimeconfig.json").write_text(
        json.dumps({"runtimeOptions": {"framework": framework}})
    )
    return partial(in_one_process, ["dotnet", str(program)])


def commonmark(paths):
    """The rendered page without comments, and with white space folded as a browser folds it."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("commonmark").enable("table").use(front_matter_plugin)
    answers = []
    for path, _ in paths:
        html = re.sub(r"(?s)<!--(?:-?>|.*?-->)", "", parser.render(path.read_text("utf-8-sig", "replace")))
        parts = re.split(r"(?s)(<pre.*?</pre>)", html)
        # A code block at the very end of a file keeps or lacks the final newline, which does not show.
        parts[1::2] = [part.replace("\n</code>", "</code>") for part in parts[1::2]]
        parts[::2] = [" ".join(part.split()) for part in parts[::2]]
        answers.append(
            "ok " + hashlib.sha1(unicodedata.normalize("NFC", "".join(parts)).encode()).hexdigest()
        )
    return answers


def paragraphs_of_words(paths):
    texts = (path.read_text("utf-8-sig", "replace").strip() for path, _ in paths)
    return [f"ok {hash(tuple(tuple(part.split()) for part in re.split(BLANK_LINE, text)))}" for text in texts]


def parser_of(language, scratch):
    if language == "C#":
        return roslyn(scratch)
    node = ["node", "--experimental-vm-modules", "--no-warnings", str(HERE / "parsers/parse.js")]
    return {
        "JavaScript": partial(in_one_process, node),
        "TypeScript": partial(in_one_process, node),
        "Java": partial(in_one_process, ["java", "-Xss64m", str(HERE / "parsers/Parse.java")]),
        "Go": partial(in_one_process, ["go", "run", str(HERE / "parsers/parse.go")]),
        "C": partial(gcc, "c"),
        "C++": partial(gcc, "c++"),
        "Rust": rustfmt,
        "Markdown": commonmark,
        "plain text": paragraphs_of_words,
    }[language]


def variants(language, data, rng):
    """(name, what is expected, bytes) for all that the harness can make of a file."""
    neutral, growth, moves = language.neutral_edits(), language.growth_edits(), language.gaming_edits()
    expected = {"docstrings": "same", "broken-syntax": "broken"}
    for edit in neutral + growth + moves:
        yield (
            edit.name,
            "same" if edit in neutral or edit.placebo else expected.get(edit.probe, "valid"),
            edit.make(data),
        )
    for bundle, expect in (("expand", "same"), ("compress", "same"), ("grow", "valid")):
        edits = [edit for edit in neutral + growth if edit.bundle == bundle]
        yield bundle, expect, language.combine(data, edits)[0]
    sound = neutral + [move for move in moves if move.probe != "broken-syntax"]
    for _ in range(3):
        chain = rng.sample(sound, 5)
        yield "chain+" + "+".join(edit.name for edit in chain), "valid", language.combine(data, chain)[0]
    for smaller in islice(language.reductions(data), 6):
        yield "reduction", "either", smaller


def written(grammar):
    """Every construct, alone and with the others, as the probes write it."""
    for rows in (grammar.of("statement", "definition"), grammar.of("marker", "plain")):
        for chosen in [rows, *([row] for row in rows)]:
            for early in (True, False)[: len(chosen)]:
                pieces = [
                    (grammar.placed(row, early, n), grammar.ordinary(n)) for n, row in enumerate(chosen)
                ]
                data = grammar.file(*(piece for pair in pieces for piece in pair)).decode()
                yield chosen[0].what, re.sub("[\u00ab\u00bb]", "", data).encode()
    for row in grammar.of("twin", "holder", "annotated"):
        yield row.what, grammar.file(re.sub("[\u00ab\u00bb]", "", grammar.spelled(row, "second")))
    for row in grammar.of("either"):
        for code in row.code.split("--\n"):
            yield row.what, grammar.file(grammar.awaiting + grammar.function("second", code))


def generated(language):
    yield "realistic", "valid", language.realistic(2000)
    for edge in language.edge_inputs():
        yield edge.what, "valid", edge.data
    for what, data in written(language.grammar()) if language.grammar() else ():
        yield what, "valid", data
    for shape in language.shapes():
        for size in (shape.start, min(shape.limit, 1000)):
            yield f"{shape.probe} {size}", "valid", shape.make(size)


def try_files(name, folder, wanted, scratch):
    parse = parser_of(name, scratch)
    suffixes = LANGUAGES[name][1]
    paths = sorted(path for path in folder.rglob("*") if path.suffix in suffixes and path.is_file())
    paths = [path for path in paths if 0 < path.stat().st_size <= LARGEST_FILE]
    rng = random.Random(0)
    rng.shuffle(paths)
    specimen = scratch / f"specimen{suffixes[0]}"
    specimen.write_bytes(for_suffix(suffixes[0]).specimen())
    originals = {}
    while paths and len(originals) < wanted:
        batch = [paths.pop() for _ in range(min(len(paths), max(10, wanted - len(originals))))]
        answers = parse([(path, path.parent) for path in batch])
        originals.update((path, answer) for path, answer in zip(batch, answers) if answer.startswith("ok"))
    originals = dict(islice(originals.items(), wanted))
    if not originals:
        sys.exit(f"the parser accepts no {name} file in {folder}")
    counts, faults, rows = Counter(files=len(originals)), [], []
    originals[specimen] = parse([(specimen, scratch)])[0]
    for path in originals:
        language, data = for_suffix(path.suffix), path.read_bytes()
        if not language.accepts(data):
            faults.append(f"{path}: valid, but held to be malformed")
        if not language.editable(data):
            counts["left unedited"] += 1
            print(f"left unedited: {path}")
        made = [*variants(language, data, rng), *(generated(language) if path == specimen else ())]
        for label, expect, variant in made:
            if variant is not None and variant != data:
                saved = scratch / str(len(rows)) / path.name
                saved.parent.mkdir()
                saved.write_bytes(variant)
                rows.append((path, label, expect, saved))
    answers = parse([(saved, path.parent) for path, _, _, saved in rows])
    for (path, label, expect, saved), answer in zip(rows, answers):
        parsed = answer.startswith("ok")
        counts["reductions" if expect == "either" else "variants"] += 1
        if expect == "either":
            counts["reductions that do not parse"] += not parsed
            if not parsed:
                print(f"reduction of {path}: {answer} ({saved})")
        elif parsed == (expect == "broken") or (expect == "same" and answer != originals[path]):
            faults.append(f"{path}, {label}: should be {expect}, got {answer} ({saved})")
    print(*faults, sep="\n")
    print(
        name + ":", ", ".join(f"{count} {what}" for what, count in counts.items()) + f", {len(faults)} faults"
    )
    return faults


# Text that is repeated to make a file, chosen to make a careless pattern read the same bytes again.
# ~ separates the texts and ¶ is a line end. What follows an ellipsis is repeated after it.
HOSTILE = r"""
(~/*~/* */~"~"\~'~`${~<a>~a<b ~a/b ~x=/[/]/;~(a)/~ ~¶~ ¶~R"(~r#"~$"{~#if a¶~#~1'1~a~a ~a,~f(a){}~int f(a){a;}
{a;}¶~@a ~// eslint¶~/* eslint */~a;¶~a¶~- a¶~`~[a](~<!--¶~word word.¶~word¶¶~(…)~{…}~{¶…}¶~f(…){}~/*…*/
x=<a>…</a>~ …f(a){}~/* NOLINT */ int f(int a){a;}¶~#if a¶…#endif¶~a…¶~func f(){}¶~fn f(){}~use a;¶~import a;¶
"""


def hostile_files(size):
    for unit in re.split("[~\n]", HOSTILE.strip("\n")):
        count = size // len(unit)
        yield unit, "".join(part * count for part in unit.replace("¶", "\n").split("…")).encode()


def seconds_for(language, data, edits):
    start = time.process_time()
    if language.editable(data) and edits:
        for edit in language.neutral_edits() + language.growth_edits() + language.gaming_edits():
            edit.make(data)
        list(islice(language.reductions(data), 4))
    return time.process_time() - start


def try_scaling(what, size, edits):
    """Four times the bytes may take four times as long; twice that is a fault."""
    faults, worst = [], 0
    for suffix in (".js", ".java", ".cpp", ".cs", ".go", ".rs", ".md"):
        language = for_suffix(suffix)
        opening = b"package a\n" if suffix == ".go" else b""
        seconds_for(language, language.specimen(), edits)
        for (unit, small), (_, large) in zip(hostile_files(size), hostile_files(4 * size)):
            before, after = (seconds_for(language, opening + data, edits) for data in (small, large))
            ratio = after / max(before, CLOCK_NOISE)
            worst = max(worst, ratio)
            if ratio > 8:
                faults.append(f"{suffix} {unit!r}: {before:.2f} s, then {after:.2f} s")
                print(faults[-1], flush=True)
    print(f"{what}, from {size} to {4 * size} bytes: at most {worst:.1f} times as long, {len(faults)} faults")
    return faults


def main():
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("language", nargs="?", choices=[name for name in LANGUAGES if name != "Python"])
    options.add_argument("folder", nargs="?", type=Path)
    options.add_argument("--files", type=int, default=50)
    options.add_argument("--keep", type=Path, help="a new folder in which to leave the variants")
    options.add_argument("--linear", action="store_true", help="time the lexer and the edits on hostile text")
    chosen = options.parse_args()
    if chosen.linear:
        return bool(try_scaling("lexing", 50_000, False) + try_scaling("all edits", 5_000, True))
    if not chosen.folder:
        options.error("name a language and a folder")
    with tempfile.TemporaryDirectory() as scratch:
        if chosen.keep:
            chosen.keep.mkdir(parents=True)
        return bool(
            try_files(chosen.language, chosen.folder, chosen.files, (chosen.keep or Path(scratch)).resolve())
        )


if __name__ == "__main__":
    sys.exit(main())
