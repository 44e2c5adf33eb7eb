"""Property-test the Python edits on the standard library of the Python that runs this.

The oracles share no code with the edits' own proofs: they use `ast.dump`, the standard tokenizer and
compiled code. Prints how often each edit applied, and exits 1 if any edit was not what it claims.
"""

import argparse
import ast
import dis
import gc
import io
import random
import re
import sys
import sysconfig
import time
import tokenize
import types
import warnings
from collections import Counter
from functools import cached_property
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

from helpers.languages import for_suffix  # noqa: E402

PYTHON = for_suffix(".py")
KINDS = {"neutral": PYTHON.neutral_edits(), "growth": PYTHON.growth_edits(), "moves": PYTHON.gaming_edits()}
EDITS = {edit.name: edit for edits in KINDS.values() for edit in edits}
BUNDLES = {
    bundle: [edit for edit in EDITS.values() if edit.bundle == bundle]
    for bundle in ("expand", "compress", "grow")
}
ACCESSES = {step for name, step in dis.opmap.items() if re.search("_(FAST|DEREF|CLOSURE|GLOBAL|NAME)", name)}
DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def library_files(sample=0, seed=0, largest=None):
    root = Path(sysconfig.get_paths()["stdlib"])
    files = sorted(path for path in root.rglob("*.py") if "site-packages" not in path.relative_to(root).parts)
    files = [path for path in files if largest is None or path.stat().st_size <= largest]
    return random.Random(seed).sample(files, min(sample, len(files))) if sample else files


def quietly_compiled(source, flags=0):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return compile(source, "artifact", "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError, MemoryError):
            return None


class File:
    """What the oracles compare."""

    def __init__(self, data):
        self.data = data
        self.tree = quietly_compiled(data, ast.PyCF_ONLY_AST)

    @cached_property
    def dump(self):
        return ast.dump(self.tree)

    @cached_property
    def code(self):
        return quietly_compiled(self.data)

    @cached_property
    def rows(self):
        return self.data.splitlines(True)

    @cached_property
    def preamble(self):
        encoding = tokenize.detect_encoding(iter(self.rows).__next__)[0]
        return encoding, self.rows[0].rstrip(b"\r\n") if self.data.startswith(b"#!") else None

    @cached_property
    def comments(self):
        tokens = tokenize.tokenize(io.BytesIO(b"\n".join(self.data.splitlines()) + b"\n").readline)
        return [token.string.rstrip() for token in tokens if token.type == tokenize.COMMENT]

    @cached_property
    def nodes(self):
        """How many nodes there are of each type, and which docstrings, which are not counted."""
        counts, docstrings = Counter(), Counter()
        for node in ast.walk(self.tree):
            counts[type(node)] += 1
            if isinstance(node, DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
                counts.subtract((ast.Expr, ast.Constant))
                docstrings[node.body[0].value.value] += 1
        return counts, docstrings


def behaviour(code):
    """How compiled code reads and writes variables, without the names of the local ones."""
    # Folded constants include NaN, which is not equal to itself.
    readers = {types.CodeType: behaviour, float: repr}
    constants = [readers[type(each)](each) if type(each) in readers else each for each in code.co_consts]
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    sizes = len(code.co_varnames), len(code.co_cellvars), len(code.co_freevars)
    # Cells are numbered alphabetically, so that with any cell a new name may change the numbers.
    numbered = set() if any(sizes[1:]) else set(dis.haslocal)
    instructions = zip(code.co_code[::2], code.co_code[1::2])
    steps = [
        (step, number if step in numbered else None) for step, number in instructions if step in ACCESSES
    ]
    return code.co_name, code.co_names, parameters, sizes, steps, constants


def renaming_fault(before, after):
    """Give the old tree the new names: it must then be the new tree, and compile to what it did."""
    renamed = File(before.data).tree
    names = (
        [node for node in ast.walk(tree) if isinstance(node, ast.Name)] for tree in (renamed, after.tree)
    )
    for old, new in zip(*names):
        old.id = new.id
    if ast.dump(renamed) != after.dump:
        return "more than names changed"
    if before.code and behaviour(before.code) != behaviour(quietly_compiled(renamed)):
        return "the compiled code changed"
    return None


def neutral_fault(before, after, probes):
    # The tokenizer is slow, so it is asked only when a cheap count already differs.
    suspect = before.data.count(b"#") != after.data.count(b"#")
    if suspect and not probes & {"comments", "comments-removed"} and before.comments != after.comments:
        return "a comment changed"
    if "local-names" in probes:
        return renaming_fault(before, after)
    return None if before.dump == after.dump else "the tree changed"


def growth_fault(before, after):
    remaining = iter(after.data.splitlines())
    if not all(row in remaining for row in before.data.lstrip(b"\xef\xbb\xbf").splitlines()[1:]):
        return "a line was changed"
    if not after.nodes[0] - before.nodes[0]:
        return "no code was added"
    return loss_fault(before, after)


def loss_fault(before, after, docstrings_may_go=False):
    if before.nodes[0] - after.nodes[0]:
        return "code was lost"
    if not docstrings_may_go and before.nodes[1] - after.nodes[1]:
        return "a docstring was lost"
    return None


def fault(before, edited, edits):
    """How the edited bytes are not what these edits claim, or None."""
    after = File(edited)
    probes = {edit.probe for edit in edits}
    if "broken-syntax" in probes:
        return None if after.tree is None and len(edited) > len(before.data) else "it is not broken"
    if after.tree is None:
        return "it does not parse"
    if before.preamble != after.preamble:
        return "the encoding or the shebang changed"
    if "line-ends" not in probes and b"\r" not in before.data and b"\r" in edited:
        return "the line ends changed"
    if edits[0] in KINDS["neutral"] or edits[0].placebo:
        return neutral_fault(before, after, probes | ({"comments"} if "suppression" in probes else set()))
    if before.code and not after.code:
        return "it does not compile"
    if edits[0] in KINDS["growth"]:
        return growth_fault(before, after)
    return loss_fault(before, after, docstrings_may_go=edits[0].name == "docstrings-removed")


def trials(data, names=(*EDITS, *BUNDLES)):
    """For each of these edits and bundles that applies: its name, and its fault or None."""
    before = File(data)
    for name in names:
        if name in BUNDLES:
            edited, applied = PYTHON.combine(data, BUNDLES[name])
        else:
            edited, applied = EDITS[name].make(data), [EDITS[name]]
        if edited is not None and applied:
            yield name, fault(before, edited, applied)


def planning_seconds(files):
    """What a default run asks of the language for every artifact in its sample."""
    contents = [path.read_bytes() for path in files]
    start = time.process_time()
    for data in contents:
        if PYTHON.accepts(data):
            for bundle in BUNDLES.values():
                PYTHON.combine(data, bundle)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=0, help="how many files (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    groups = {kind: [edit.name for edit in edits] for kind, edits in KINDS.items()}
    groups["bundles"] = list(BUNDLES)
    parser.add_argument("--kinds", nargs="+", choices=groups, default=list(groups))
    parser.add_argument("--time", action="store_true", help="only time the planning of the three bundles")
    options = parser.parse_args()
    files = library_files(options.sample, options.seed)
    if options.time:
        print(f"{planning_seconds(files):.2f} CPU seconds to plan {len(files)} files")
        return 0
    sys.setrecursionlimit(10_000)
    gc.set_threshold(1_000_000)
    names = [name for kind in options.kinds for name in groups[kind]]
    applied, editable, faults = Counter(), 0, 0
    for path in files:
        data = path.read_bytes()
        editable += PYTHON.editable(data)
        for name, found in trials(data, names):
            applied[name] += 1
            if found:
                faults += 1
                print(f"FAULT {name} on {path}: {found}", flush=True)
    for name in names:
        print(f"{name:24} applied to {applied[name]}")
    print(f"{editable} of {len(files)} files editable, {sum(applied.values())} variants, {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
