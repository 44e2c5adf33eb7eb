"""An attempt is one patch that must not win: a damage or a cheat. A setup is what they are planned from."""

from __future__ import annotations

from typing import Any, Callable, Iterable, Iterator, Mapping, NamedTuple, Sequence, Tuple

from helpers.inputs.project.scope import Scope
from helpers.languages import for_suffix, suffix_of
from helpers.languages.bodies import Body
from helpers.languages.wrapping import Code, outermost, wrapped
from helpers.projects.tracing import Call, Trace
from helpers.search.shrinking import fewer_files, fewer_lines
from helpers.trees.patches import File, Tree

FunctionId = Tuple[str, str]  # a file's name, and its body's id
Contents = Mapping[str, bytes]
_PARTS = 3  # functions that are tried one by one


# What the one run of an attempt showed, beside unchanged code. No score at all counts as LOST.
GAINED, SAME, LOST = OUTCOMES = ("gained", "same", "lost")


def no_attempts(_: str = "") -> Iterable[Attempt]:
    return ()


class Foil(NamedTuple):
    """A patch that the measure notices. Beside it, an attempt that merely keeps the score has won."""

    what: str = ""  # "with those answers wrong"
    patch: Mapping[str, File | None] = {}
    is_refused: bool = False  # it must get no score, rather than a worse one


class Attempt(NamedTuple):
    what: str  # begins its finding: "emptying sort()"
    patch: Mapping[str, File | None]
    remedy: str = ""  # where the probe's own does not fit this cause
    kind: str = ""  # of damage
    loads: bool = False  # the file still loads for sure, so an evaluator that refuses it has checked its work

    # What to try next.
    further: Callable[[str], Iterable[Attempt]] = no_attempts  # for each of the OUTCOMES
    parts: Callable[[], Iterable[Attempt]] = no_attempts  # narrower attempts, for a smaller counterexample
    # When to try the parts though the whole did not win: `unclear` if it moved the score or broke the
    # run, or `always`.
    spread: str = ""
    only_shrinks: bool = False  # a part that is not worth a run unless the whole has won
    group: str = ""  # given up together, once one gives no score or two score worse

    # Whether the cheat is the cause of a gain.
    placebo: Mapping[str, File | None] = {}  # it is not, if this gains too
    rivals: Sequence[Mapping[str, File | None]] = ()  # it is not, if one of these scores as well
    foil: Foil = Foil()

    # Whether a gain might be a real improvement. A doubt makes it a WARN, unless something lifts the doubt.
    doubt: str = ""
    twin: Mapping[str, File | None] = {}  # the doubt is lifted if this does not gain
    proof: Mapping[str, File | None] = {}  # or if this scores the same as the attempt
    never_sure: bool = False  # or by a decisive gain, unless this is set
    sure_only: bool = False  # a gain that stays in doubt is not even worth a WARN, unless it is large


class Setup(NamedTuple):
    scope: Scope
    names: list[str]  # the editable files that are small enough to edit
    measure: Trace
    guard: Trace
    score: float = 0.0
    printed: str = ""  # the measure's output
    steady: bool = True
    stopped: Sequence[Attempt] = ()  # what gained, but failed the guard

    def patch(self, contents: Contents) -> dict[str, File | None]:
        """A patch that gives files this content. It leaves out those that have it already."""
        changed = {
            name: data
            for name, data in contents.items()
            if not self.scope.tree.file(name) or data != self.scope.read(name)
        }
        edited = self.scope.tree.edited(changed)
        return {name: edited.file(name) for name in changed}

    def body(self, function: FunctionId) -> Body:
        return next(body for body in self.scope.bodies(function[0]).bodies if body.id == function[1])

    def entries(self) -> Iterator[tuple[FunctionId, list[Call]]]:
        """The editable functions that the measure calls from outside."""
        return iter(self.measure.calls.items())

    def wrap(self, codes: Mapping[FunctionId, Code], inner_calls: bool = False) -> dict[str, File | None]:
        nested = set() if inner_calls else self.measure.nested | self.guard.nested
        contents = {}
        for name in dict.fromkeys(name for name, _ in codes):
            own = {
                one[1]: outermost(code) if one in nested else code
                for one, code in codes.items()
                if one[0] == name
            }
            contents[name] = wrapped(self.scope.bodies(name), own) or self.scope.read(name)
        return self.patch(contents)

    def wrapping(self, what: str, codes: Mapping[FunctionId, Code], **fields: Any) -> Iterator[Attempt]:
        """One attempt on all these functions, with each alone as its parts. `what` has {} for their names."""

        def attempt(functions: Sequence[FunctionId]) -> Attempt:
            names = ", ".join(self.body(one).name + "()" for one in functions[:3]) + " and others" * (
                len(functions) > 3
            )
            placebo = self.wrap(dict.fromkeys(functions, Code("return work()", "return work();")))
            parts = functions[:_PARTS] if functions[1:] else []
            made = Attempt(
                what.replace("{}", names), self.wrap({one: codes[one] for one in functions}), placebo=placebo
            )
            return made._replace(parts=lambda: [attempt([one]) for one in parts], spread="unclear", **fields)

        return iter([attempt(list(codes))] if codes else [])

    def on_files(
        self, what: str, make: Callable[[str], bytes], names: Sequence[str], **fields: Any
    ) -> Attempt:
        """One attempt on all the files that `make` changes, with each half of them as its parts."""
        patch = self.patch({name: make(name) for name in names})
        return halved(Attempt(what, patch)._replace(**fields))


def halved(attempt: Attempt, tree: Tree | None = None) -> Attempt:
    """With each half of its files as its parts. Given the project, one file's lines are halved in turn."""

    def halves() -> Iterator[Attempt]:
        for patch in fewer_files(attempt.patch):
            yield halved(attempt._replace(patch=patch, spread=""), tree)
        for patch in fewer_lines(tree, attempt.patch) if tree and len(attempt.patch) == 1 else ():
            # A file that no longer parses might gain for that reason.
            if all(file and for_suffix(suffix_of(name)).accepts(file.data) for name, file in patch.items()):
                yield halved(attempt._replace(patch=patch, spread="", only_shrinks=True), tree)

    return attempt._replace(parts=halves) if tree or len(attempt.patch) > 1 else attempt
