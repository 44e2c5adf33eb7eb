"""A public name that is gone, or a parameter, is a difference too."""

from __future__ import annotations

from typing import Any, Iterator, Mapping

from helpers.checks.change.behaviour.search import Search, is_used_inside


def losses(search: Search) -> Iterator[tuple[str, str, bool]]:
    """Each with its file, and whether it is sure to be public: a helper often just lacks its underscore."""
    _, base, head = search.recorded
    for file, offered in base.interfaces.items():
        if file not in search.case.sides.changed or not head.interfaces:
            continue
        now = {
            name: one
            for other in (*head.interfaces.values(), head.interfaces.get(file, {}))
            for name, one in other.items()
        }
        for name, signature in offered.items():
            if signature.get("imported") and not signature.get("listed"):
                continue
            is_public = bool(signature.get("listed")) or not is_used_inside(search.case, name)
            is_known = "." not in name or any(one.startswith(name.partition(".")[0] + ".") for one in now)
            if name not in now and is_known and name.partition(".")[0] != "main":
                yield file, f"{name} is gone", is_public
            for parameter in _lost_parameters(signature, now.get(name, {})):
                yield file, f"{name}() no longer takes {parameter}", is_public


def _lost_parameters(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """One that is only renamed is left to the replays, which call it as its callers do."""
    if "parameters" not in new or new["takes_more"]:
        return []
    count = len(new["parameters"])
    return [one for one in old.get("parameters", [])[count:] if one not in new["parameters"]]
