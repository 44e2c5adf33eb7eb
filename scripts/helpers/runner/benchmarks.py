"""The timings in a benchmark tool's output, as text for people or as JSON."""

from __future__ import annotations

import re
from typing import Any, Callable, Dict, Iterator, List, NamedTuple

from helpers.base import units
from helpers.base.numbers import NUMBER
from helpers.stats import decimals

Objects = List[Dict[str, Any]]
_TIME = rf"({NUMBER}) ([pnuµμm]?s(?:ec)?)\b"


class Timing(NamedTuple):
    name: str
    value: float
    unit: str = "s"
    key: str = ""  # what stays the same from run to run, if the name need not


def _hyperfine(text: str, objects: Objects) -> Iterator[Timing]:
    """Each command is keyed by its position, as its text may hold a temporary path or a seed."""
    results = [result for found in objects for result in found.get("results", ())]
    lines = re.findall(rf"(?m)^Benchmark #?\d+: (.*)\n\s*Time \((?:mean|abs) [^)]*\): +{_TIME}", text)
    timings = [Timing(result["command"], result["median"]) for result in results]
    timings = timings or [Timing(name, float(value), unit) for name, value, unit in lines]
    return (timing._replace(key=f"command {place}") for place, timing in enumerate(timings, 1))


def _pytest_benchmark(text: str, objects: Objects) -> Iterator[Timing]:
    rows = [row for found in objects for row in found.get("benchmarks", ())]
    yield from (Timing(row["fullname"], row["stats"]["median"]) for row in rows)
    tables = re.findall(
        r"(?m)^Name \(time in (\w+)\)(.*)\n-+\n((?:[^-\n].*\n)*)", "" if rows else text + "\n"
    )
    for unit, header, body in tables:
        heads = re.sub(r"\(.*?\)", "", header).split()
        column = next(heads.index(head) for head in ("Median", "Mean", "Min") if head in heads)
        for line in body.splitlines():
            # After each cell may come its ratio to the best row's.
            name, *cells = re.sub(r"(?<=[0-9]) \((?:>?[0-9.]+|inf)\)", "", line).rsplit(None, len(heads))
            if not re.search(r" \([0-9]{4}\w*\)$", name):  # a saved run, under --benchmark-compare
                yield Timing(re.sub(r" \(NOW\)$", "", name), float(cells[column].replace(",", "")), unit)


def _pyperf(text: str, objects: Objects) -> Iterator[Timing]:
    rows = [(found, row) for found in objects for row in found.get("benchmarks", ())]
    for found, row in rows:
        about = {**found.get("metadata", {}), **row.get("metadata", {})}
        unit = {"second": "s", "byte": "B"}[about.get("unit", "second")]
        yield from (Timing(about["name"], one, unit) for run in row["runs"] for one in run.get("values", ()))
    lines = re.findall(rf"(?m)^(?:(.+): )?Mean \+- std dev: {_TIME}", "" if rows else text)
    for place, (name, value, unit) in enumerate(lines, 1):
        yield Timing(name or str(place), float(value), unit)


def _timeit(text: str, objects: Objects) -> Iterator[Timing]:
    lines = re.findall(rf"(?m)^\d+ loops?, best of \d+: {_TIME} per loop", text)
    return (Timing(str(place), float(value), unit) for place, (value, unit) in enumerate(lines, 1))


def _go_bench(text: str, objects: Objects) -> Iterator[Timing]:
    """A benchmark's own output may come between its name and its figures."""
    package = name = ""
    for line in text.splitlines():
        if line.startswith("pkg: "):
            package = line[5:].strip() + "."
        if started := re.match(r"Benchmark(?![a-z])\S*", line):
            name, line = started.group(), line[started.end() :]
        if name and (timed := re.match(rf"\s+\d+\s(?:.*\s)?({NUMBER}) ns/op\b", line)):
            yield Timing(package + name, float(timed[1]), "ns")
            name = ""


def _google_benchmark(text: str, objects: Objects) -> Iterator[Timing]:
    rows = [row for found in objects for row in found.get("benchmarks", ())]
    timed = (
        row for row in rows if "real_time" in row and not row.get("error_occurred") and not row.get("skipped")
    )
    timings = [Timing(row["name"], row["real_time"], row["time_unit"]) for row in timed]
    if not rows and re.search(r"(?m)^Benchmark +Time +CPU +Iterations", text):
        lines = re.findall(rf"(?m)^(\S.*?) +{_TIME} +{NUMBER} \w+ +\d+", text)
        timings = [Timing(name, float(value), unit) for name, value, unit in lines]
    # Repetitions add rows of statistics, and may leave out the runs themselves.
    repeated = {timing.name[: -len("_stddev")] for timing in timings if timing.name.endswith("_stddev")}
    for timing in timings:
        name, _, statistic = timing.name.rpartition("_")
        if name in repeated and statistic == "median":
            yield timing._replace(name=name)
        elif name not in repeated and timing.name not in repeated:
            yield timing


def _criterion(text: str, objects: Objects) -> Iterator[Timing]:
    """A long name has a line to itself. Of the three times, the middle one is the estimate."""
    rows = [found for found in objects if found.get("reason") == "benchmark-complete"]
    yield from (Timing(row["id"], row["typical"]["estimate"], row["typical"]["unit"]) for row in rows)
    lines = re.findall(rf"(?m)^(\S.*?)\n? *time: +\[\S+ \w+ {_TIME} \S+ \w+\]", "" if rows else text)
    yield from (Timing(name, float(value), unit) for name, value, unit in lines)


# inputs/settings/values.py lists the same names.
READERS: dict[str, Callable[[str, Objects], Iterator[Timing]]] = {
    "hyperfine": _hyperfine,
    "pytest-benchmark": _pytest_benchmark,
    "pyperf": _pyperf,
    "timeit": _timeit,
    "go-bench": _go_bench,
    "google-benchmark": _google_benchmark,
    "criterion": _criterion,
}


def timings_in(tool: str, text: str, objects: Objects) -> dict[str, Timing]:
    """Each benchmark once, by its key: the median of its repeats, in seconds or bytes."""
    lines = (line[:1000] for line in re.sub(r"\x1b\[[0-9;]*[mK]", "", text).splitlines())
    repeats: dict[str, list[Timing]] = {}
    try:
        for timing in READERS[tool]("\n".join(lines), objects):
            unit = {"time": "s", "size": "B"}[units.kind_of(timing.unit)]
            value = units.converted(float(timing.value), timing.unit, unit)
            repeats.setdefault(timing.key or timing.name, []).append(Timing(str(timing.name), value, unit))
    except (LookupError, TypeError, ValueError, AttributeError, RuntimeError):
        return {}  # another tool's output, such as JSON of another shape
    return {
        key: runs[0]._replace(value=decimals.median([run.value for run in runs]))
        for key, runs in repeats.items()
    }


def chosen(timings: dict[str, Timing], name: str) -> list[str]:
    """The keys of the benchmark with this name or, if there is none, of its cases."""
    for end in (r"(?:-\d+)?$", r"[/\[]"):  # Go adds the number of processors to a name
        pattern = re.compile(rf"(?:^|::|\.(?=Benchmark)){re.escape(name)}{end}")
        if keys := [key for key, timing in timings.items() if pattern.search(timing.name)]:
            return keys
    return []
