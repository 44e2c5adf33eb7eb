from __future__ import annotations


def tags(title: str) -> list[str]:
    return [word for word in title.split() if len(word) > 5]
