"""Scales, axes and marks for the report's inline plots. Colours come from the classes in page.css."""

from __future__ import annotations

import math
from html import escape
from typing import Iterable, Sequence, Tuple

from helpers.base.errors import printable

Point = Tuple[float, float]
PADDING, SPAN = 0.03, 0.94  # shares of an axis: what stays empty at each end, and what the values fill
WIDTH, HEIGHT = 400, 290
LEFT, RIGHT, TOP, BOTTOM = 62, 382, 12, 244


def escaped(text: object) -> str:
    """Users' text, for an element or an attribute of HTML or SVG."""
    return escape(printable(str(text)))


class Scale:
    """Maps values to the share of an axis, from 0 to 1. A log scale has room for zero at its start."""

    def __init__(
        self, label: str, values: Sequence[float], log: bool | None = None, whole: bool = False
    ) -> None:
        self._whole = whole  # ticks at whole numbers only
        self.low, self.high = min(values), max(values)
        positive = sorted(value for value in values if value > 0)
        if log is None:  # on a linear axis, a long tail would press most points into one corner
            log = self.low >= 0 and bool(positive) and self.high > 25 * positive[len(positive) // 2]
        self.log = log
        self.label = label + (" (log scale)" if log else "")
        if log:
            self._least = math.floor(math.log10(positive[0]))
        self._start, self._end = self._place(self.low), self._place(self.high)
        if self._end - self._start <= 1e-12 * abs(self._end) + 1e-300:
            margin = 0.5 if log else abs(self._end) / 10 + 0.25
            self._start, self._end = self._start - margin, self._end + margin

    def _place(self, value: float) -> float:
        if self.log:
            return math.log10(value) if value > 0 else self._least - 0.5
        return value / 4  # so that the span between the largest floats does not overflow

    def share(self, value: float) -> float:
        return PADDING + SPAN * (self._place(value) - self._start) / (self._end - self._start)

    def ticks(self) -> list[tuple[float, str]]:
        """Round values as (share, label), with as many digits as it takes to tell them apart."""
        for values in (self._decades() if self.log else [], self._steps(6), self._steps(3)):
            values = [value for value in values if math.isfinite(value) and 0 <= self.share(value) <= 1]
            values = [value for value in values if not self._whole or value == round(value)]
            for digits in range(3, 18):
                labels = [_number(value, digits) for value in values]
                if len(set(labels)) == len(labels):
                    break
            if len(labels) > 1 and sum(len(label) + 2 for label in labels) <= 46:
                break
        return list(zip(map(self.share, values), labels))

    def _decades(self) -> list[float]:
        span = self._end - self._start
        powers = range(self._least, math.ceil(self._end) + 1, math.ceil(span / 5))
        leads = (1,) if span > 2.5 else (1, 3) if span > 1.5 else (1, 2, 5)
        return [0.0] * (self.low == 0) + [float(f"{lead}e{power}") for power in powers for lead in leads]

    def _steps(self, most: int) -> list[float]:
        start, end = (self.low / 4, self.high / 4) if self.log else (self._start, self._end)
        rough = max((end - start) / most * 4, 1e-300, abs(end) * 1e-12)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * lead for lead in (1, 2, 5, 10) if unit * lead >= rough * 0.999)
        first = math.floor(start / step * 4)
        return [count * step for count in range(first, first + most + 2)]


def _number(value: float, digits: int) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < size * 1000:
            return f"{value / size:.{digits}g}{suffix}"
    return f"{value + 0:.{max(4, digits)}g}"


def across(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def up(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def text(x: float, y: float, words: str, style: str = "middle") -> str:
    return f'<text class="{style}" x="{x:g}" y="{y:g}">{escaped(words)}</text>'


def line(points: Iterable[Point], style: str) -> str:
    corners = " ".join(f"{x:g},{y:g}" for x, y in dict.fromkeys(points))
    return f'<polyline class="{style}" points="{corners}"/>'


def dots(points: Iterable[Point], style: str) -> str:
    """Lines of no length with round ends: a tenth of the size of a circle for each point."""
    return f'<path class="dots {style}" d="{"".join(f"M{x:g} {y:g}h0" for x, y in points)}"/>'


def axes(x: Scale, y: Scale | None) -> list[str]:
    marks = [
        line([(LEFT, BOTTOM), (RIGHT, BOTTOM)], "axis"),
        text(across(0.5), BOTTOM + 38, x.label, "middle label"),
    ]
    for share, label in x.ticks():
        marks += [line([(across(share), TOP), (across(share), BOTTOM)], "grid")]
        marks += [text(across(share), BOTTOM + 17, label)]
    if y:
        marks.append(line([(LEFT, TOP), (LEFT, BOTTOM)], "axis"))
        marks.append(f'<g transform="rotate(-90)">{text(-up(0.5), 13, y.label, "middle label")}</g>')
        for share, label in y.ticks():
            marks += [line([(LEFT, up(share)), (RIGHT, up(share))], "grid")]
            marks += [text(LEFT - 6, up(share) + 4, label, "end" if len(label) < 8 else "start")]
    return marks


def figure(title: str, caption: str, marks: Iterable[str], legend: Iterable[tuple[str, str]] = ()) -> str:
    """`legend` holds a class and a name for each series."""
    keys = "".join(f'<li><i class="{style}"></i>{escaped(name)}</li>' for style, name in legend)
    return (
        f"<figure><figcaption><b>{escaped(title)}</b> {escaped(caption)}</figcaption>\n"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escaped(title)}">{"".join(marks)}</svg>'
        + (f'\n<ul class="legend">{keys}</ul>' if keys else "")
        + "</figure>"
    )
