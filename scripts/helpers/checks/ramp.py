"""Time one shape of input at growing sizes, until its growth stands clear of start-up and noise."""

from __future__ import annotations

import math
from typing import Iterator

from helpers.base.plan import Measured, Row
from helpers.languages.interface import InputShape, Language
from helpers.search.planner import Planner, identified
from helpers.search.subjects import Subjects

_ENOUGH = 0.4  # seconds of work, beyond start-up, from which an exponent is stable
_ENOUGH_STARTS = 3  # and in units of start-up, whose own jitter is a tenth or so
_RESOLUTION = 0.01  # less work than this cannot be told from none
_SPAN = 3.5  # an exponent is taken over at least this ratio of sizes, never over one doubling
_SUSPICIOUS = 1.25  # from here on, measure again on a quiet machine and go further
_AIM, _LEAST_STEP = 1.15, 1.5
_FURTHEST = 8  # times enough
_NEVER = 1e9  # seconds, for a call that was stopped
_PATIENT = 3.0  # seconds that a call may always take on an idle machine, however quick the last one was


def in_bytes(size: int) -> str:
    return (
        f"{size / 1e6:.2g} MB"
        if size >= 995_000
        else f"{size / 1e3:.0f} kB"
        if size >= 1000
        else f"{size} bytes"
    )


class Ramp:
    def __init__(self, planner: Planner, subjects: Subjects, language: Language, shape: InputShape) -> None:
        self._planner, self._subjects, self._language, self._shape = planner, subjects, language, shape
        self._calls: dict[int, list[Measured]] = {}
        self._rows: dict[int, Row] = {}

    def estimate(self) -> dict[str, object]:
        shape = self._shape
        count = shape.start
        # Start-up is the time on the smallest input: the least of two calls, as the first may be cold.
        self._planner.each(lambda turn: self._measure(1, turn), (0, 1))
        while self._works(1):
            self._measure(count, 0)
            if self._is_done(count) and self._exponent():
                self._settle_lower_end(count)
            if self._is_done(count) and self._exponent() >= _SUSPICIOUS:
                self._measure_again(2)
            if self._is_done(count):
                if self._needs_more(count):
                    count = min(shape.limit, count * 2)
                    continue
                if self._exponent() >= _SUSPICIOUS and not self._is_proven():
                    self._measure_again(3)
                break
            count = min(shape.limit, math.ceil(count * self._step(count)))
        return self._summary()

    def _step(self, count: int) -> float:
        """By how much to grow the input. The last step aims just past enough work, as it costs the most."""
        # A metric that waits shows no CPU time, and a long step would end in a call that is stopped.
        work = max(self._work(count), self._least(count, "wall") - 2 * self._least(1, "wall"))
        if work < _RESOLUTION:
            return 8
        return max(_LEAST_STEP, min(4, _AIM * self._enough() / work))

    def timings(self) -> Iterator[tuple[str, int, float]]:
        for count in self._counts():
            if self._work(count) >= _RESOLUTION:
                yield self._shape.probe, self._size(count), round(self._work(count), 4)

    def work_at(self, amount: float, unit: str) -> float:
        """Seconds at a size in bytes, or else at a count, read off the curve of `estimate`."""
        counts = self._counts()
        sizes = [self._size(count) if unit == "bytes" else count for count in counts]
        above = next((at for at, size in enumerate(sizes) if size >= amount), len(sizes) - 1)
        if not self._works(counts[above]):
            return _NEVER
        # Past the last size, the rise goes on. Below a size, less is known, so it counts as linear.
        power = self._exponent() if amount > sizes[above] else 1.0
        bound = max(self._work(counts[above]), 0) * (amount / sizes[above]) ** power
        if above and amount < sizes[above] and self._work(counts[above - 1]) >= _RESOLUTION:
            share = math.log(amount / sizes[above - 1]) / math.log(sizes[above] / sizes[above - 1])
            bound = self._work(counts[above - 1]) ** (1 - share) * max(self._work(counts[above]), 0) ** share
        return float(min(bound, _NEVER))

    def _measure(self, count: int, turn: int) -> None:
        if count not in self._rows:
            path, size = self._planner.remember(f"{self._shape.probe} {count}", lambda: self._made(count))
            plain = self._subjects.built_in(self._language, self._shape.probe, b"").row()
            self._rows[count] = plain._replace(source=path, size=str(size), limit=f"{self._limit():.2f}")
        row = identified(self._rows[count], mode="alone" if turn > 1 else "fresh", role=f"turn {turn}")
        self._planner.need([row])
        if self._planner.result(row) not in self._calls.setdefault(count, []):
            self._calls[count].append(self._planner.result(row))

    def _made(self, count: int) -> list[object]:
        data = self._shape.make(count)
        return [self._planner.store(data), len(data)]

    def _limit(self) -> float:
        """Long enough for a cubic step from the last size, so that an exponential is not waited for."""
        timeout: float = self._planner.settings["metric_timeout"]
        if not self._calls:
            return timeout
        start_up, last = self._least(1, "wall"), self._least(max(self._calls), "wall")
        load = min(4.0, start_up / max(self._least(1, "cpu"), _RESOLUTION))
        return min(timeout, 2 * start_up + max(_PATIENT * max(1.0, load), 12 * (last - start_up)))

    def _settle_lower_end(self, count: int) -> None:
        """A lower end that is far away, or that the start-up's jitter inflated, hides a steep rise."""
        if self._works(count) and count // 4 > self._ends()[0]:
            self._measure(count // 4, 0)
        low = self._ends()[0]
        if self._work(low) < self._least(1, self._clock()):
            self._measure(low, 1)

    def _measure_again(self, turn: int) -> None:
        """Other load only ever adds time, so the least of several calls is the best estimate."""
        self._planner.each(lambda count: self._measure(count, turn), (1, *self._ends()))

    def _timed(self, count: int) -> list[Measured]:
        finished = [call for call in self._calls[count] if call.status == "ok"]
        return finished or [call for call in self._calls[count] if call.status == "timeout"]

    def _works(self, count: int) -> bool:
        return any(call.status == "ok" for call in self._calls[count])

    def _least(self, count: int, clock: str) -> float:
        return min(float(getattr(call, clock)) for call in self._timed(count))

    def _size(self, count: int) -> int:
        return int(self._rows[count].size)

    def _counts(self) -> list[int]:
        return [count for count in sorted(self._calls) if self._works(1) and self._timed(count)]

    def _clock(self) -> str:
        """CPU time, which load hardly changes; but the wall, for a metric that waits.

        A pipeline that was stopped looks the same, as the time of its killed parts is not counted.
        """
        top = self._counts()[-1]
        cpu, wall = (self._least(top, clock) - self._least(1, clock) for clock in ("cpu", "wall"))
        long = wall >= max(_ENOUGH, _ENOUGH_STARTS * self._least(1, "wall")) or not self._works(top)
        return "wall" if long and cpu < wall / 10 else "cpu"

    def _work(self, count: int) -> float:
        return self._least(count, self._clock()) - self._least(1, self._clock())

    def _enough(self) -> float:
        wanted = max(_ENOUGH, _ENOUGH_STARTS * self._least(1, self._clock()))
        return float(min(wanted, max(_ENOUGH, self._planner.settings["metric_timeout"] / 6)))

    def _is_done(self, count: int) -> bool:
        return not self._works(count) or count >= self._shape.limit or self._work(count) >= self._enough()

    def _needs_more(self, count: int) -> bool:
        """Go on to larger sizes until the exponent, flat or steep, is clear of the start-up's jitter.

        A machine that slows after start-up was timed adds to both ends, which makes a faint rise look flat.
        """
        if not self._works(count) or count >= self._shape.limit:
            return False
        if self._exponent() < _SUSPICIOUS:
            start_up = self._least(1, self._clock())
            return self._work(self._ends()[0]) < min(start_up, self._enough() / _ENOUGH_STARTS)
        return not self._is_proven() and self._work(count) < _FURTHEST * self._enough()

    def _is_proven(self) -> bool:
        low, high = self._ends()
        solid = self._work(low) >= max(4 * _RESOLUTION, self._least(1, self._clock()) / 2)
        steep: bool = self._exponent() >= self._planner.settings["tractability_max_slope"]
        return steep and (solid or not self._works(high))

    def _ends(self) -> tuple[int, int]:
        counts = self._counts()
        lower = [count for count in counts if self._size(count) * _SPAN <= self._size(counts[-1])]
        return (lower[-1] if lower else counts[0]), counts[-1]

    def _exponent(self) -> float:
        """0 if there was too little work to measure one. After a time-out it is a lower bound."""
        low, high = self._ends()
        if low == high or self._work(high) < self._enough() / 2:
            return 0.0
        # The start-up that was subtracted includes the work on the smallest input, so sizes lose it too.
        ratio = (self._size(high) - self._size(1)) / max(self._size(low) - self._size(1), 1)
        noise = max(_RESOLUTION, self._least(1, self._clock()) / 10)
        return math.log(self._work(high) / max(self._work(low), noise)) / math.log(max(ratio, 2))

    def _summary(self) -> dict[str, object]:
        shape, counts = self._shape, self._counts()
        calls = [call for count in sorted(self._calls) for call in self._calls[count]]
        cut = next((call.detail for call in calls if call.status == "unreached"), "")
        last = self._calls[max(self._calls)][0]
        ended = cut or f"on the next size, the metric {last.detail}"
        if not counts[1:]:
            return {"probe": shape.probe, "evidence": ended, "cut": bool(cut)}
        exponent, stopped = self._exponent(), not self._works(counts[-1])
        # If a time limit ended the ramp, neither small sizes nor an unproved exponent can give a verdict.
        unsettled = not exponent or (exponent >= _SUSPICIOUS and not self._is_proven())
        if (cut and unsettled) or (stopped and exponent < _SUSPICIOUS):
            reached = f"timed only up to {in_bytes(self._size(counts[-1]))}; {ended}"
            return {"probe": shape.probe, "tested": len(counts), "evidence": reached, "cut": True}
        low, high = self._ends()

        def point(count: int) -> str:
            return f"{count:,} {shape.unit} ({in_bytes(self._size(count))})"

        if not exponent:
            evidence = f"under {max(self._work(high), 0) + 0.01:.2f} s of work, up to {point(high)}"
        elif stopped:
            evidence = f"at least; {point(low)} took {self._least(low, 'wall'):.2f} s, {point(high)} "
            evidence += f"was stopped after {self._least(high, 'wall'):.1f} s"
        else:
            evidence = f"{max(self._work(low), 0):.2f} s for {low:,}, "
            evidence += f"up to {self._work(high):.2f} s for {point(high)}"
        if not stopped and last.status != "ok":
            evidence += "; " + ended
        found = {"tested": len(counts), "value": exponent or None, "evidence": evidence, "cut": bool(cut)}
        return {"probe": shape.probe, **found}
