"""SQLite databases, read from a private copy of their bytes."""

import math
import sqlite3
import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, TypedDict

from .limits import DEFAULT_POLICY, CannotGrade, Damaged, Policy

_LIST_TABLES = r"""SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0
    AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name"""
# Reading a virtual generated column (hidden = 2) would run the file's own SQL.
_LIST_COLUMNS = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden != 2 ORDER BY cid"
_LIST_KEY = "SELECT name FROM pragma_table_xinfo(?) WHERE pk > 0 ORDER BY pk"
# Only a table WITHOUT ROWID is also an index.
_LIST_ORDER = "SELECT name FROM pragma_index_info(?) ORDER BY seqno"
_CELL_BYTES = 16
_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")


class SqliteTable(TypedDict):
    """An ordinary table, its rows in the order of their rowid or primary key."""

    columns: list[str]
    primary_key: list[str]
    rows: list[list[Any]]
    truncated: bool


def is_sqlite(data: bytes) -> bool:
    """Say whether the data opens as a database does."""
    return data.startswith(b"SQLite format 3\0")


def log_of(files: Mapping[str, bytes], name: str) -> bytes:
    """Return the rollback journal of a database's unfinished transaction, or else its write-ahead log."""
    journal = files.get(name + "-journal", b"")
    return journal if journal.startswith(_JOURNAL_MAGIC) else files.get(name + "-wal", b"")


def read_tables(
    database: bytes, wal: bytes = b"", policy: Policy = DEFAULT_POLICY
) -> tuple[dict[str, SqliteTable], bool]:
    """Return the tables as they were committed, and whether any is left out."""
    try:
        with tempfile.TemporaryDirectory(prefix="rea-sqlite-") as folder:
            Path(folder, "copy.db").write_bytes(database)
            if wal.startswith(_JOURNAL_MAGIC):
                # A journal may end by naming a file, which SQLite would delete. Padding hides the name.
                Path(folder, "copy.db-journal").write_bytes(wal + bytes(len(_JOURNAL_MAGIC)))
            else:
                Path(folder, "copy.db-wal").write_bytes(wal)
            with closing(sqlite3.connect(Path(folder, "copy.db"))) as connection:
                return _SqliteReader(connection, policy).tables()
    except (sqlite3.Error, ValueError):
        raise Damaged("the database is cut short or corrupt") from None
    except OSError as error:
        raise CannotGrade(f"no room for a copy of the database: {error}") from None


class _SqliteReader:
    def __init__(self, connection: sqlite3.Connection, policy: Policy) -> None:
        self.connection, self.policy, self.spent = connection, policy, 0
        # Text may be bad UTF-8, and must not be taken for a blob.
        connection.text_factory = bytearray
        for pragma in ("trusted_schema=off", "cell_size_check=on", "synchronous=off"):
            connection.execute(f"PRAGMA {pragma}")

    def tables(self) -> tuple[dict[str, SqliteTable], bool]:
        names = self.names(_LIST_TABLES)
        kept = names[: self.policy.sqlite_tables]
        return {name: self.table(name) for name in kept}, len(kept) < len(names)

    def names(self, query: str, *arguments: str) -> list[str]:
        names = [name for (name,) in self.connection.execute(query, arguments)]
        if not all(isinstance(name, bytearray) for name in names):
            raise sqlite3.DatabaseError
        return [name.decode() for name in names]

    def table(self, name: str) -> SqliteTable:
        columns = self.names(_LIST_COLUMNS, name)
        self.refuse_long(name, len(columns))
        query = f"SELECT {sql_names(*columns)} FROM {sql_names(name)} NOT INDEXED"
        if order := self.names(_LIST_ORDER, name):
            query += f" ORDER BY {sql_names(*order)}"
        rows: list[list[Any]] = []
        truncated = False
        for row in self.connection.execute(query):
            if truncated := len(rows) == self.policy.sqlite_rows:
                break
            rows.append([self.cell(value) for value in row])
        return {
            "columns": columns,
            "primary_key": self.names(_LIST_KEY, name),
            "rows": rows,
            "truncated": truncated,
        }

    def refuse_long(self, name: str, columns: int) -> None:
        """Counting rows takes no memory, and added columns take no room in the file."""
        row_bytes = _CELL_BYTES * max(1, columns)
        fitting = (self.policy.sqlite_view_bytes - self.spent) // row_bytes
        query = f"SELECT 1 FROM {sql_names(name)} NOT INDEXED LIMIT 1 OFFSET {fitting}"
        if fitting < self.policy.sqlite_rows and self.connection.execute(query).fetchall():
            raise self.too_large()

    def too_large(self) -> CannotGrade:
        return CannotGrade(f"the tables hold more than {self.policy.sqlite_view_bytes} bytes")

    def cell(self, value: bytes | bytearray | float | None) -> Any:
        self.spent += _CELL_BYTES
        if isinstance(value, (bytes, bytearray)):
            self.spent += len(value)
        if self.spent > self.policy.sqlite_view_bytes:
            raise self.too_large()
        return _json_cell(value)


def sql_names(*names: str) -> str:
    """Spell the names of tables or columns for SQL."""
    return ", ".join('"' + name.replace('"', '""') + '"' for name in names)


def _json_cell(value: Any) -> Any:
    if isinstance(value, bytearray):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return {"text": value.decode(errors="replace"), "bytes_hex": value.hex()}
    if isinstance(value, bytes):
        return {"blob_hex": value.hex()}
    if isinstance(value, int) and abs(value) >= 2**53:
        return {"integer": str(value)}
    if isinstance(value, float) and math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return "-0" if value == 0 and math.copysign(1, value) < 0 else value
