"""Optional fields that the code reads and that no example has, each with a value that the code will heed."""

from __future__ import annotations

import re
from typing import Collection, Iterator

from helpers.values.plain import Value

# A variable and its field, as Python and JavaScript write them.
_ACCESS = re.compile(r"""(?<![\w.])(\w+)(?:\[["'](\w+)["']\]|\.get\(["'](\w+)["']|\??\.(\w+)\b(?!\())""")
_DEFAULT = re.compile(r"(?:, |\) or | \?\? | \|\| )([0-9]+(?:\.[0-9]+)?|[Tt]rue|[Ff]alse)\b(?![.\w])")
_COMPARED = re.compile(r"\)? (?:[!=]==?|is(?: not)?) ([Tt]rue|[Ff]alse)\b")
_IS_THERE = re.compile(r"\)? (?:[!=]==? (?:undefined|null)|is (?:not )?None)")
_BEFORE_A_TEST = re.compile(r"(?:\b(?:if|elif|not|and)|&&|!)[ (]*$")
_AFTER_A_TEST = re.compile(r"\)*(?::| and | else | && | \|\| | \? )|\)(?: [{\w]|\s*$)")


def _heeded(code: str, use: re.Match[str]) -> Value:
    """None unless this use shows what kind of value the field has."""
    after = code[use.end() : use.end() + 60].partition("\n")[0]
    default, compared = _DEFAULT.match(after), _COMPARED.match(after)
    if compared:
        return compared[1].lower() == "true"
    if default:
        number = default[1][0].isdigit() and (float if "." in default[1] else int)(default[1])
        return 2 * number or 3 if number is not False else default[1].lower() == "false"
    # It takes the place of a variable's usual number.
    held = re.search(r"(\w+) = $", code[max(0, use.start() - 40) : use.start()])
    if held and re.search(rf"(?m)\b{held[1]} = [0-9]+;?$", code) and re.match(r"\)?;?$", after):
        return 0
    is_tested = _BEFORE_A_TEST.search(code[max(0, use.start() - 12) : use.start()]) and _AFTER_A_TEST.match(
        after
    )
    return True if is_tested else None


def unseen_fields(known: Collection[str], code: str) -> Iterator[tuple[str, Value]]:
    """Of a record with the `known` fields. Its variable is one of which two of those are read, half or all.

    >>> [*unseen_fields({"a", "b"}, 'if row["a"] and not row.get("shut"): row["b"] * row.get("lanes", 1)')]
    [('shut', True), ('lanes', 2)]
    """
    uses: dict[str, dict[str, list[re.Match[str]]]] = {}
    for use in _ACCESS.finditer(code):
        uses.setdefault(use[1], {}).setdefault(use[use.lastindex or 0], []).append(use)
    for own in (one for one in uses.values() if len(one.keys() & known) >= min(2, len(one) / 2, len(known))):
        for name in (one for one in own if one not in known and one not in ("length", "size")):
            values = [_heeded(code, use) for use in own[name] if not _IS_THERE.match(code, use.end())]
            is_set = re.search(rf"""[."']{name}["']?\]? ?(?:=(?!=)|\+=|: \w)|[{{,] {name}: """, code)
            if values and None not in values and not is_set:
                yield name, values[0]
