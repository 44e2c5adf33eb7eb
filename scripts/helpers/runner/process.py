"""Run one command to its end: in a process group of its own, within a time limit, with capped output."""

from __future__ import annotations

import os
import re
import resource
import selectors
import subprocess
import sys
import time
from typing import Mapping, NamedTuple, Sequence

from helpers.base import signals
from helpers.base.errors import clipped

OUTPUT_LIMIT = 4_000_000
_STDERR_KEPT = 200_000  # room for the tracebacks after a failed test's name, or the log after a METRIC line
_LAST_WORDS = 4000
# `a.c:3:5: error: ...`; rustc's `error[E0308]: ...`, with the place on its next line; Go's `a.go:3:5: ...`.
_COMPILE_ERROR = re.compile(
    r"(?m)^(?:\S{1,300}:\d+: (?:fatal )?error: .*|error(?:\[\w+\])?: .*\n *--> .*|\S{1,300}\.go:\d+:\d+: .*)"
)
_NUMBERED_ERROR = re.compile(r"(?m)^\S{1,300}: error [A-Z]+\d+: .*")  # tsc and dotnet print these on stdout
_PYTHON_SYNTAX_ERROR = re.compile(
    r'File "([^<].*)", line (\d+)\n(?:    .*\n)*(?:Syntax|Indentation|Tab)Error'
)
_TICK = 0.05  # seconds between two looks at a running command
_MB_PER_RSS = 1e-6 if sys.platform == "darwin" else 1024e-6  # getrusage(2) counts bytes there, else KiB


class Finished(NamedTuple):
    ended: str  # "exit", "timeout" or "flood"
    code: int  # negative for a signal
    stdout: str
    stderr: str  # only its last _STDERR_KEPT bytes
    cpu: float
    wall: float
    strays: bool  # it left processes running, which have been killed
    memory: float = 0.0  # the peak of its largest process, in MB, and never much under own_memory()

    def trouble(self) -> str:
        """How it ended, to follow "the metric ...", with the end of its stderr."""
        if self.ended == "flood":
            return f"flooded its output with over {OUTPUT_LIMIT // 1_000_000} MB, and was stopped"
        if self.ended == "timeout":
            return f"timed out after {self.wall:.3g} s"
        how = f"was killed by signal {-self.code}" if self.code < 0 else f"exited with code {self.code}"
        return how + self._first_error() + self.last_words()

    def _first_error(self) -> str:
        """The first compile error, if any. A build's last lines only count its errors, or come from make."""
        found = _COMPILE_ERROR.search(self.stderr) or _NUMBERED_ERROR.search(self.stdout[:_STDERR_KEPT])
        if found and "\nTraceback (most recent" not in "\n" + self.stderr:
            error = clipped(" ".join(found.group().split()), 240)
        elif place := _PYTHON_SYNTAX_ERROR.search(self.stderr[-_LAST_WORDS:]):
            error = f"in {os.path.basename(place[1])}, line {place[2]}"
        else:
            return ""
        return "" if self.last_words().startswith("; stderr: " + error) else "; first error: " + error

    def last_words(self) -> str:
        """The last lines of stderr. For a Python traceback, that is the exception without its frames."""
        lines = [line for line in self.stderr[-_LAST_WORDS:].splitlines() if line.strip()]
        if any(line.startswith('  File "') for line in lines):
            lines = [line for line in lines if not line.startswith((" ", "Traceback"))][-1:]
        return "; stderr: " + clipped(" | ".join(line.strip() for line in lines[-3:]), 400) if lines else ""


def own_memory() -> float:
    """This process's peak memory in MB. On Linux a child inherits it, so no child can report less."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MB_PER_RSS


def shell(command: str, *arguments: str) -> list[str]:
    """The argv that runs a user's command with arguments after it. They never enter its text."""
    return ["bash", "-c", command + (' "$@"' if arguments else ""), "metric", *arguments]


def start(
    argv: Sequence[str], cwd: str | None, env: Mapping[str, str] | None, stdin: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    child = subprocess.Popen(
        argv,
        cwd=cwd,
        env=env,
        bufsize=0,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    signals.groups.add(child.pid)
    if signals.stopping:
        signals.kill_group(child.pid)
    return child


def stop(child: subprocess.Popen[bytes]) -> None:
    """Kill a child with everything that it started, and release its pipes."""
    signals.kill_group(child.pid)
    signals.groups.discard(child.pid)
    child.wait()
    for pipe in (child.stdin, child.stdout, child.stderr):
        if pipe:
            pipe.close()


class Output:
    """Drains a child's two pipes, keeping its stdout and the end of its stderr."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        assert child.stdout and child.stderr
        self.stdout, self.stderr = bytearray(), bytearray()
        self.open = {child.stdout.fileno(): self.stdout, child.stderr.fileno(): self.stderr}
        # Some macOS builds of Python have no poll. The default, epoll or kqueue, costs more for two pipes.
        self._selector = getattr(selectors, "PollSelector", selectors.SelectSelector)()
        for pipe in self.open:
            self._selector.register(pipe, selectors.EVENT_READ)

    def drain(self, wait: float) -> bool:
        """Read what arrives within `wait` seconds, and say whether anything did."""
        ready = [key.fd for key, _ in self._selector.select(max(0.0, wait))]
        for pipe in ready:
            chunk = os.read(pipe, 1 << 16)
            self.open[pipe] += chunk
            if not chunk:
                self._selector.unregister(pipe)
                del self.open[pipe]
        del self.stderr[:-_STDERR_KEPT]
        return bool(ready)

    @property
    def flooded(self) -> bool:
        return len(self.stdout) > OUTPUT_LIMIT


def call(
    argv: Sequence[str],
    timeout: float,
    cwd: str | None = None,
    env: Mapping[str, str] | None = None,
    grace: float = 1.0,
) -> Finished:
    """`grace` is how long the command's children may outlive it before they count as strays."""
    began = time.monotonic()
    child = start(argv, cwd, env)
    try:
        output = Output(child)
        ended, (cpu, memory) = _wait(child, output, began + timeout)
        wall = time.monotonic() - began
        strays = ended == "exit" and _outlived(child.pid, output, grace)
    finally:
        stop(child)
    stdout, stderr = (stream.decode("utf-8", "replace") for stream in (output.stdout, output.stderr))
    ended = "flood" if output.flooded else ended
    return Finished(ended, child.returncode, stdout, stderr, cpu, wall, strays, memory)


def _wait(child: subprocess.Popen[bytes], output: Output, deadline: float) -> tuple[str, tuple[float, float]]:
    pause = 0.0001
    while not output.flooded:
        if output.open:
            output.drain(min(_TICK, deadline - time.monotonic()))
        else:
            time.sleep(pause)
            pause = min(_TICK, pause * 2)
        used = _reap(child, os.WNOHANG)
        if used:
            return "exit", used
        if time.monotonic() >= deadline:
            signals.kill_group(child.pid)
            return "timeout", _reap(child, 0) or (0.0, 0.0)
    return "flood", (0.0, 0.0)


def _reap(child: subprocess.Popen[bytes], options: int) -> tuple[float, float] | None:
    """The CPU time and peak memory of the child and of those that it waited for; None while it runs."""
    pid, status, usage = os.wait4(child.pid, options)
    if not pid:
        return None
    child.returncode = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _MB_PER_RSS


def _outlived(group: int, output: Output, grace: float) -> bool:
    """Whether a process of the group is still running after `grace` seconds."""
    deadline = time.monotonic() + grace
    while True:
        alive = _has_members(group)
        while output.open and not output.flooded and output.drain(0):
            if alive and time.monotonic() >= deadline:
                break
        if not alive or time.monotonic() >= deadline:
            return alive
        time.sleep(0.005)


def _has_members(group: int) -> bool:
    try:
        os.killpg(group, 0)
    except (ProcessLookupError, PermissionError):
        return False
    if not os.path.exists("/proc/self/stat"):
        return True
    # In a container whose first process reaps nothing, finished orphans stay in the group as zombies.
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:
                state, _, member_of = file.read().rpartition(b")")[2].split()[:3]
        except (OSError, ValueError):
            continue
        if int(member_of) == group and state != b"Z":
            return True
    return False
