"""A small SQLite database travels as its schema and its rows."""

from __future__ import annotations

import copyreg
import io
import os
import re
import sys
from typing import Any, Callable

_MOST_ROWS = 5000  # of a table


def _quoted(table: str) -> str:
    return '"' + table.replace('"', '""') + '"'


def is_one(x: Any) -> bool:
    return (type(x).__module__, type(x).__name__) == ("sqlite3", "Connection")


def is_file_of(connection: Any, x: Any) -> bool:
    file = connection.execute("PRAGMA database_list").fetchone()[2]
    return isinstance(x, (str, os.PathLike)) and os.path.realpath(x) == file


def contents(connection: Any) -> tuple[list[str], dict[str, list[Any]]]:
    cursor = connection.cursor()
    cursor.row_factory = None
    own = "SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%'"
    schema = cursor.execute(own).fetchall()
    tables = {
        name: cursor.execute(f"SELECT * FROM {_quoted(name)} LIMIT {_MOST_ROWS}").fetchall()
        for kind, name, _ in schema
        if kind == "table"
    }
    if _MOST_ROWS in map(len, tables.values()):
        raise ValueError("the database is too large to record")
    return [sql for _, _, sql in schema], tables


def columns(connection: Any, table: str) -> list[tuple[str, bool]]:
    """Each name, and whether it may be NULL, in a table that takes the trouble to say which may not."""
    cursor = connection.cursor()
    cursor.row_factory = None
    rows = cursor.execute(f"PRAGMA table_info({_quoted(table)})").fetchall()
    is_strict = any(required for _, _, _, required, _, _ in rows)
    return [(name, is_strict and not (required or is_key)) for _, name, _, required, _, is_key in rows]


def database(schema: list[str], tables: dict[str, list[Any]], row_factory: Any) -> Any:
    """Triggers are added last, as the rows hold what they did."""
    connection = __import__("sqlite3").connect(":memory:")
    creating = [one for one in schema if one.upper().startswith("CREATE TABLE")]
    for statement in creating:
        connection.execute(statement)
    _fill(connection, tables)
    for statement in (one for one in schema if one not in creating):
        connection.execute(statement)
    connection.commit()
    connection.row_factory = row_factory
    return connection


def refilled(connection: Any, schema: list[str], tables: dict[str, list[Any]]) -> Any:
    """A database as the project's own code has made it, with these rows. Its triggers fill their tables."""
    triggers = " ".join(one for one in schema if one.upper().startswith("CREATE TRIGGER"))
    derived = re.findall(r"(?i)\b(?:INTO|UPDATE)\W+(\w+)", triggers)
    own = {name: rows for name, rows in tables.items() if name not in derived}
    is_only_opened = not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
    for statement in schema if is_only_opened else ():
        connection.execute(statement)
    checks = connection.execute("PRAGMA foreign_keys").fetchone()[0]
    connection.commit()
    connection.execute("PRAGMA foreign_keys = 0")  # the tables may come in any order
    for name in own:
        connection.execute(f"DELETE FROM {_quoted(name)}")
    _fill(connection, own)
    connection.commit()
    connection.execute(f"PRAGMA foreign_keys = {checks}")
    return connection


def _fill(connection: Any, tables: dict[str, list[Any]]) -> None:
    """A row that breaks a constraint or a reference is left out."""
    for name, rows in (one for one in tables.items() if one[1]):
        marks = ",".join("?" * len(rows[0]))
        connection.executemany(f"INSERT OR IGNORE INTO {_quoted(name)} VALUES ({marks})", rows)
    while orphans := connection.execute("PRAGMA foreign_key_check").fetchall():
        for name, row, *_ in orphans:  # for a table without row ids, this raises
            connection.execute(f"DELETE FROM {_quoted(name)} WHERE rowid = ?", (row,))


def count_statements(tick: Callable[[], None]) -> None:
    """On every connection that is opened from now on, whoever opens it, and whoever asks it to stop."""
    sqlite3 = __import__("sqlite3")
    real = sqlite3.connect

    deaf = type(
        "Connection", (sqlite3.Connection,), {"__module__": "sqlite3", "set_trace_callback": lambda *_: None}
    )

    def connect(*args: Any, **kwargs: Any) -> Any:
        connection = real(*args, **{"factory": deaf, **kwargs})
        sqlite3.Connection.set_trace_callback(connection, lambda _: tick())
        return connection

    sqlite3.connect = connect  # type: ignore[attr-defined]


def pickled(x: Any) -> bytes:
    """As pickle.dumps, which by itself refuses an object that holds a database."""
    out = io.BytesIO()
    pickler = __import__("pickle").Pickler(out, 3)
    if "sqlite3" in sys.modules:
        reducers = {
            sys.modules["sqlite3"].Connection: lambda one: (database, (*contents(one), one.row_factory))
        }
        pickler.dispatch_table = {**copyreg.dispatch_table, **reducers}
    pickler.dump(x)
    return out.getvalue()
