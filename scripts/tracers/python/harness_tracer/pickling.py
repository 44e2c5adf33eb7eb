"""An object of a class outside the work travels as a pickle, with any small SQLite database in it."""

from __future__ import annotations

import copyreg
import io
import sys
from itertools import islice
from typing import Any

_MOST_STATEMENTS = 5000


def pickled(x: Any) -> bytes:
    out = io.BytesIO()
    pickler = __import__("pickle").Pickler(out, 3)
    if "sqlite3" in sys.modules:
        pickler.dispatch_table = {**copyreg.dispatch_table, sys.modules["sqlite3"].Connection: _dumped}
    pickler.dump(x)
    return out.getvalue()


def _dumped(connection: Any) -> tuple[Any, ...]:
    statements = list(islice(connection.iterdump(), _MOST_STATEMENTS))
    if len(statements) == _MOST_STATEMENTS:
        raise ValueError("the database is too large to record")
    return database, ("\n".join(statements), connection.row_factory)


def database(script: str, row_factory: Any) -> Any:
    connection = __import__("sqlite3").connect(":memory:")
    connection.executescript(script)
    connection.row_factory = row_factory
    return connection
