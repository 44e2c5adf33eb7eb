"""Some fields of a call's records are taken out for as long as the call lasts."""

from __future__ import annotations

from typing import Any, Callable, Iterator, Sequence

_DEEPEST = 4


def _records(x: Any, depth: int) -> Iterator[dict[Any, Any]]:
    if type(x) is dict:
        yield x
    if depth and type(x) in (dict, list, tuple):
        for part in [*(x.values() if type(x) is dict else x)]:
            yield from _records(part, depth - 1)


def without(real: Callable[..., Any], layouts: Sequence[Sequence[Sequence[str]]]) -> Callable[..., Any]:
    """Each layout has the fields of a kind of record, and those of them to take out."""

    def call(*args: Any, **kwargs: Any) -> Any:
        taken = []
        for record in _records([args, kwargs], _DEEPEST + 2):
            for names in (names for fields, names in layouts if record.keys() == set(fields)):
                taken.append((record, dict(record)))
                for name in names:
                    del record[name]
        try:
            return real(*args, **kwargs)
        finally:
            for record, whole in taken:
                now = {**whole, **record}  # in the old order
                record.clear()
                record.update(now)

    return call
