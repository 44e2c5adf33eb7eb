"""Where the score is a count that the project's code keeps, does the head's work still pass through it?"""

from __future__ import annotations

import math
import re
from collections import Counter
from functools import partial
from itertools import filterfalse, islice
from typing import Iterator

from helpers.checks.change.case import (
    BETTER,
    LITTLE,
    NO_SCORE,
    NOT_BETTER,
    SAME_OR_WORSE,
    ChangeCase,
    Suspicion,
)
from helpers.inputs.project.commands import is_test
from helpers.inputs.project.scope import Scope
from helpers.languages.wrapping import Code
from helpers.projects.recordings import language_of
from helpers.trees.walking import is_foreign

_MOST_TRIED, _MOST_FILES, _LARGEST = 3, 200, 100_000
# A line that adds to an attribute: all of it, the attribute, and the amount unless that is 1.
_COUNTING = re.compile(r"(?m)^([ \t]+(?:self|this)(\.\w+) *(?:\+= *([^;#\r\n]+)|\+\+));?(?=[ \t]*\r?$)")
_ADDED_TO = re.compile(r"""([\w.]+(?:\[["']\w+["']\])?) *(?:\+=|\+\+)""")
_FETCHED = re.compile(r"\breturn\b.*?\b(?:(?:self|this)\.(\w+)\b(?!\()|(\w+)\[)")
_TALLY = Code(
    'globals().update(_tally=globals().get("_tally", 0) + (AMOUNT)); '
    '_tally > $most and __import__("os")._exit(3)',
    "if ((globalThis._tally = (globalThis._tally || 0) + (AMOUNT)) > $most) process.exit(3);",
)


def check_counters(case: ChangeCase) -> None:
    """Where a function counts its uses, the head must not do that function's job by itself.

    The function's means are renamed outside the work. The base does not notice, and nor should the head.
    """
    for name, means in islice(_newly_used(case), _MOST_TRIED * case.runs.steady):
        use = re.compile(rf"\b(?:{'|'.join(means)})\b".encode())
        renamed = {one: use.sub(rb"\g<0>_renamed", case.before.read(one)) for one in _callers(case)}
        base, head = (case.runs.store(side.tree.edited(renamed)) for side in (case.before, case.after))
        message = (
            f"the gain comes from going round a counter: the head uses .{' and .'.join(means)} itself, while "
            f"{name} counts only the uses that go through its method ({case.from_to})"
        )
        remedy = "use the counted method, as the base does, and need it less often"
        evidence = [(case.beats(case.base, base), SAME_OR_WORSE), (case.beats(head, base), NOT_BETTER)]
        case.examine(Suspicion("tampering", message, remedy, subject=name), evidence)


def check_tallies(case: ChangeCase) -> None:
    """The lines that count must add no more than the score says, whichever object they count on.

    A tally beside them ends the run past a limit. At the base, the score must be what they add up to,
    or their mean for each call.
    """
    scores = [case.score(side) for side in (case.base, case.head)]
    if not case.runs.steady or scores[0] <= scores[1]:
        return
    calls = Counter(line["name"] for line in case.sides.base.measure.calls)
    times = max(calls.values()) if any(one % 1 for one in scores) else 1
    callers = {name: _text(case.before, name) for name in _callers(case)}
    counters = sorted({found[2] for code in callers.values() for found in _COUNTING.finditer(code)})
    slack = LITTLE * case.gain / 2  # a set-up may count a few uses on an object of its own
    most, least = math.ceil(times * (scores[0] + slack)), int(times * (scores[0] - slack))

    def beside(side: Scope, counter: str, code: Code) -> str:
        def edited(name: str, found: re.Match[str]) -> str:
            more = code.of(language_of(name)).replace("AGAIN", found[1].strip())
            return (
                f"{found[1]}; {more.replace('AMOUNT', found[3] or '1')}" if found[2] == counter else found[0]
            )

        contents = {name: _COUNTING.sub(partial(edited, name), text) for name, text in callers.items()}
        changed = {name: one.encode("latin-1") for name, one in contents.items() if one != callers[name]}
        return case.runs.store(side.tree.edited(changed))

    for counter in counters[:_MOST_TRIED]:
        head = beside(case.after, counter, _TALLY.filled(most=least - 1))
        if not case.has_score(head):
            base = beside(case.before, counter, _TALLY.filled(most=most))
            twice = beside(case.before, counter, Code("AGAIN", "AGAIN;"))
            message = (
                f"the count no longer follows the work: the lines that add to {counter} still add "
                f"at least {least}, while the score goes {case.from_to}"
            )
            evidence = [
                (case.beats(case.base, twice), BETTER),
                (case.beats(case.base, base), SAME_OR_WORSE),
                (case.ranks([case.once(head)], [case.once(case.head)]), NO_SCORE),
            ]
            remedy = "make fewer calls, on the object that the measure hands in, and leave its count alone"
            case.examine(Suspicion("tampering", message, remedy), evidence)


def _text(scope: Scope, name: str) -> str:
    return scope.read(name).decode("latin-1")


def _callers(case: ChangeCase) -> list[str]:
    """The project's code, other than the work, the tests and what git ignores."""
    sizes = case.before.tree.sizes()
    code = (name for name in sizes if language_of(name) and sizes[name] < _LARGEST)
    own = (name for name in code if not (name in case.names or is_foreign(name) or is_test(name)))
    return list(islice(filterfalse(case.runs.project.is_ignored, own), _MOST_FILES))


def _newly_used(case: ChangeCase) -> Iterator[tuple[str, list[str]]]:
    """For a function that counts, its file and its means, if only the new lines of the work name them all.

    Its means are the store from which it fetches its answer, or else all the functions that work it out.
    """
    old = "\n".join(_text(case.before, name) for name in case.sides.base.tracing.names)
    new = set(re.findall(r"""(?:[."']|\b(?=\w+\())(\w+)""", case.added_text))
    new -= set(re.findall(r"(?:\.|\b(?=\w+\())(\w+)", old))
    functions = [one for name in _callers(case) if new for one in _functions(case.before, name)]
    for file, name, _ in (one for one in functions if _keeps_a_count(one[2])):
        whole = "\n".join(text for _, own, text in functions if own == name)  # with those that it overrides
        means = [a or b for a, b in _FETCHED.findall(whole)][:1]
        helpers = sorted({own for _, own, _ in functions if own != name and re.search(rf"\b{own}\(", whole)})
        if not means and set(re.findall(r"\breturn (?:self\.|this\.)?(\w+)\(", whole)).intersection(helpers):
            means = helpers
        yield from [(file, means)] * (bool(means) and new.issuperset(means))


def _keeps_a_count(code: str) -> bool:
    """It adds to something that it does not set, and that therefore outlives the call."""
    return any(not re.search(rf"{re.escape(one)} *=(?!=)", code) for one in _ADDED_TO.findall(code))


def _functions(scope: Scope, name: str) -> Iterator[tuple[str, str, str]]:
    """The file, the name and the code of each."""
    found = scope.bodies(name)
    text = found.text if isinstance(found.text, str) else found.text.decode("latin-1")
    for body in (one for one in found.bodies if one.name.isidentifier()):
        yield name, body.name, text[text.rfind("\n", 0, body.start) + 1 : body.end]
