"""Respells one home as another, in text and inside gzip, zip and SQLite files."""

import codecs
import contextlib
import gzip
import io
import re
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from .limits import ViewError
from .packed import gunzip, is_gzip, is_zip, open_zip
from .sqlitefile import is_sqlite, sql_names
from .wire import SEED_HOME


def rehome_seed(names: Iterable[str]) -> None:
    """Makes planted files name the real home."""
    for name in names:
        file = Path.home() / name
        file.write_bytes(rehome(file.read_bytes(), SEED_HOME, str(Path.home())))


def rehome_files(files: Mapping[str, bytes], old: str, new: str) -> dict[str, bytes]:
    moved = {name: rehome(data, old, new, files.get(name + "-wal", b"")) for name, data in files.items()}
    for name, data in files.items():
        # A database that was written anew has taken in its log, whose pages no longer fit it.
        if name + "-wal" in files and is_sqlite(data) and moved[name] != data:
            moved[name + "-wal"] = b""
    return moved


def rehome(data: bytes, old: str, new: str, wal: bytes = b"") -> bytes:
    """Returns data unchanged where it is binary or damaged."""
    if old != new:
        with contextlib.suppress(ViewError, ValueError, RuntimeError, zipfile.BadZipFile, sqlite3.Error):
            if is_gzip(data):
                return gzip.compress(rehome_plain(gunzip(data), old, new), mtime=0)
            if is_zip(data):
                return rehome_zip(data, old, new)
            if is_sqlite(data):
                return rehome_sqlite(data, wal, old, new)
            return rehome_plain(data, old, new)
    return data


def rehome_text(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w.-]){re.escape(old)}(?![\w-]|\.\w)", lambda _: new, text)


def rehome_plain(data: bytes, old: str, new: str) -> bytes:
    marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    encoding = marks.get(data[:2], "utf-8")
    if encoding == "utf-8" and b"\0" in data:
        return data
    return rehome_text(data.decode(encoding, "surrogateescape"), old, new).encode(encoding, "surrogateescape")


def rehome_zip(data: bytes, old: str, new: str) -> bytes:
    contents = {entry.name: entry.read() for entry in open_zip(data)}
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as target:
        # Each entry keeps its place and method, which ODF asks of its mimetype.
        for info in source.infolist():
            target.writestr(info, rehome_plain(contents.get(info.filename, b""), old, new))
    return out.getvalue()


def rehome_sqlite(data: bytes, wal: bytes, old: str, new: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "database")
        file.write_bytes(data)
        Path(scratch, "database-wal").write_bytes(wal)
        with contextlib.closing(sqlite3.connect(file)) as db, db:
            db.create_function("rehome", 1, lambda text: rehome_text(text, old, new))
            # Triggers are the file's own code, and would record an edit that nobody made.
            triggers = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
            for name, _ in triggers:
                db.execute(f"DROP TRIGGER {sql_names(name)}")
            columns = db.execute(
                "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
                " WHERE t.type = 'table' AND t.rootpage"
            )
            for names in columns.fetchall():
                table, column = map(sql_names, names)
                holds_home = f"typeof({column}) = 'text' AND instr({column}, ?)"
                db.execute(f"UPDATE {table} SET {column} = rehome({column}) WHERE {holds_home}", (old,))
            for _, definition in triggers:
                db.execute(definition)
        return file.read_bytes()
