"""What a call may not do when it is replayed: write a file, start a process, or open a connection."""

from __future__ import annotations

import os
import sys
from _thread import get_ident
from typing import Any, Callable

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# The names are those of Python's table of audit events.
_EVENTS = frozenset(
    """
    os.chflags os.chmod os.chown os.exec os.fork os.forkpty os.kill os.killpg os.link os.mkdir
    os.posix_spawn os.remove os.removexattr os.rename os.rmdir os.setxattr os.spawn os.symlink os.system
    os.truncate os.utime pty.spawn shutil.copyfile shutil.copytree shutil.make_archive shutil.move
    shutil.rmtree shutil.unpack_archive socket.bind socket.connect socket.getaddrinfo
    socket.gethostbyaddr socket.gethostbyname socket.getnameinfo socket.sendmsg socket.sendto
    subprocess.Popen syslog.syslog tempfile.mkdtemp tempfile.mkstemp webbrowser.open
    """.split()  # noqa: SIM905
)
# These raise no audit event, or none in early releases of 3.8.
_UNAUDITED = {
    "os": "mkfifo mknod remove unlink rmdir rename replace",
    "_posixsubprocess": "fork_exec",
    "_dbm": "open",
    "_gdbm": "open",
}
_allowing: set[int] = set()  # threads


class Denied(BaseException):
    """Not an Exception, so that the code under replay is unlikely to catch it and go on."""


def _is_bytecode(path: Any) -> bool:
    return isinstance(path, str) and "__pycache__" in path


def is_effect(event: str, args: tuple[Any, ...], spare_bytecode: bool = False) -> bool:
    if event == "open":
        writes = not isinstance(args[0], int) and args[0] != os.devnull and bool(args[2] & _WRITING)
    elif event == "sqlite3.connect":
        writes = args[0] not in (":memory:", b":memory:")
    else:
        writes = event in _EVENTS
    return writes and not (spare_bytecode and args and _is_bytecode(args[0]))


def allowed(work: Callable[[], str]) -> str:
    """For the replay's own writing of an input file."""
    _allowing.add(get_ident())
    try:
        return work()
    finally:
        _allowing.discard(get_ident())


def deny(is_replaying: Callable[[], bool]) -> list[str]:
    """From here on, and in every thread. The list gets a name for each effect that was stopped."""
    stopped: list[str] = []

    def stop(name: str) -> None:
        if is_replaying() and get_ident() not in _allowing:
            stopped.append(name)
            raise Denied(name)

    def guarded(real: Any) -> Any:
        def function(*args: Any, **kwargs: Any) -> Any:
            stop(real.__name__)
            return real(*args, **kwargs)

        return function

    sys.dont_write_bytecode = True
    sys.addaudithook(lambda event, args: stop(event) if is_effect(event, args) else None)
    for name, functions in _UNAUDITED.items():
        try:
            module = __import__(name)
        except ImportError:
            continue
        for function in functions.split():
            setattr(module, function, guarded(getattr(module, function)))
    return stopped
