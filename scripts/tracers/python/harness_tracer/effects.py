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
# For each event on files, how many of its arguments are paths, and where its `dir_fd` ones start.
_ON_FILES = {"open": (1, 0), "os.mkdir": (1, 2), "os.remove": (1, 1), "os.rename": (2, 2)}
_AUDITED_AS = {"remove": "os.remove", "unlink": "os.remove", "rename": "os.rename", "replace": "os.rename"}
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


def paths_of(event: str, args: tuple[Any, ...]) -> list[str]:
    """Those that an effect writes to. An effect of any other kind has only the path ""."""
    named, folders = _ON_FILES.get(event, (0, 0))
    is_plain = named and all(one in (None, -1) for one in args[folders:][:named]) if folders else named
    paths = args[:named] if is_plain and not any(isinstance(one, int) for one in args[:named]) else ()
    return [os.path.realpath(os.fsdecode(one)) for one in paths] or [""]


def allowed(work: Callable[[], Any]) -> Any:
    """For the replay's own work on files."""
    _allowing.add(get_ident())
    try:
        return work()
    finally:
        _allowing.discard(get_ident())


def deny(is_replaying: Callable[[], bool], home: Callable[[], str]) -> list[str]:
    """From here on, and in every thread, other than on files in the folder `home`.

    The list gets a name for each effect that was stopped.
    """
    stopped: list[str] = []

    def stop(name: str, args: tuple[Any, ...]) -> None:
        is_free = not is_replaying() or get_ident() in _allowing
        if not (is_free or all(one.startswith(home()) for one in paths_of(name, args))):
            stopped.append(name)
            raise Denied(name)

    def guarded(real: Any) -> Any:
        def function(*args: Any, **kwargs: Any) -> Any:
            stop(_AUDITED_AS.get(real.__name__, "unaudited") if not kwargs else "unaudited", args)
            return real(*args, **kwargs)

        return function

    sys.dont_write_bytecode = True
    sys.addaudithook(lambda event, args: stop(event, args) if is_effect(event, args) else None)
    for name, functions in _UNAUDITED.items():
        try:
            module = __import__(name)
        except ImportError:
            continue
        for function in functions.split():
            setattr(module, function, guarded(getattr(module, function)))
    return stopped
