# mypy: disable-error-code="import-untyped, import-not-found"
# mypy: allow-subclassing-any, allow-untyped-decorators
"""Installs and launches abiword, and serves its files.

Written by `rea export`. The class comes first; the helpers that it calls follow.
"""

import base64
import contextlib
import gc
import hashlib
import json
import math
import mimetypes
import os
import re
import shutil
import sqlite3
import stat
import struct
import tempfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypedDict
from xml.parsers import expat

from agentenv_protocol import add_data, get_data, reset_data
from agentenv_protocol.computer import ComputerAppEnvironment, Launch, Packages, Ready, computer_app, linux
from agentenv_protocol.computer.app_data import INITIAL, add, get, in_thread, keep_initial, reset
from agentenv_protocol.types import DataPart, FilePart

SEED = Path(__file__).resolve().parent / "seed"
EMPTY_FOLDERS = [".config/abiword/templates"]


@computer_app(supports=[{"os": {"type": "linux", "display": ["x11"]}, "arch": ["amd64", "arm64"]}])
@linux(
    packages=Packages(
        apt=["abiword"],
    ),
    launch=Launch(
        at="boot",
        command=["sh", "-c", 'cd "$HOME" 2>/dev/null; exec abiword'],
        window={"class": "Abiword"},
        ready=Ready(window=True, timeout_s=120),
    ),
    paths=[".config/abiword", "Documents"],
    skill="SKILL.md",
)
class AbiwordApp(ComputerAppEnvironment):
    def __init__(self) -> None:
        super().__init__()
        self.state_views = StateViews()
        # This runs again if the server restarts, and must then leave the agent's work alone.
        if not INITIAL.exists():
            plant_seed(SEED, self.paths)
            self.finish_seed()
        keep_initial(self.paths)

    def finish_seed(self) -> None:
        """Adds what a copy of plain files does not carry."""
        make_folders(EMPTY_FOLDERS)

    @get_data
    async def get_state(self, write_namespace: Any = None) -> list[Any]:
        """Returns each owned file, then their typed views."""
        files = await in_thread(read_owned, self.paths)
        if write_namespace is None:
            parts = [FilePart(**file_part(name, data)) for name, data in files.items()]
        else:
            parts = list(await get(list(files), write_namespace))
        data = await in_thread(self.state_views.of, files)
        return [*parts, DataPart(data=data)]

    @add_data
    async def add_files(self, parts: list[Any]) -> None:
        await add(parts, self.paths)

    @reset_data
    async def reset_to_seed(self) -> None:
        await reset(self.paths)
        await in_thread(self.finish_seed)


# -----------------------------------------------------------------------------
# What reading a file may cost, and the two ways in which it can fail.

MIB = 1 << 20
MAX_PARTS = 16_000_000  # lines, XML tags and attributes, or JSON values
MAX_XML_DEPTH = 256
MAX_MEMBERS = 100_000  # entries of a zip, tables of a database


class Policy(NamedTuple):
    """Past one of the first six a view is truncated; past another it is an error."""

    text_lines: int = MAX_PARTS
    xml_nodes: int = 3 * MAX_PARTS
    xml_depth: int = MAX_XML_DEPTH
    sqlite_tables: int = MAX_MEMBERS
    sqlite_rows: int = MAX_PARTS
    zip_entries: int = MAX_MEMBERS
    file_bytes: int = 512 * MIB
    parsed_bytes: int = 128 * MIB
    json_depth: int = 500
    zip_entry_bytes: int = 512 * MIB
    zip_bytes: int = 1024 * MIB
    zip_ratio: int = 500
    sqlite_view_bytes: int = 256 * MIB
    zip_ratio_floor: int = 16 * MIB


DEFAULT_POLICY = Policy()


class ViewError(Exception):
    """A file has no view."""


class CannotGrade(ViewError):
    """The file may be sound, but is past a limit or uses what we do not read."""

    def __init__(self, why: str) -> None:
        super().__init__(f"cannot grade: {why}")


class Damaged(ViewError):
    """The file breaks its own format."""

    def __init__(self, what: str) -> None:
        super().__init__(f"damaged: {what}")


def cannot_grade(view_error: str) -> bool:
    """Tell a file or zip entry that is past a limit from one that is damaged."""
    return view_error.startswith("cannot grade")


def within_file_limit(data: bytes, policy: Policy = DEFAULT_POLICY) -> bytes:
    """Return the bytes of a file, unless there are too many."""
    if len(data) > policy.file_bytes:
        raise CannotGrade(f"the file is larger than {policy.file_bytes} bytes")
    return data


# -----------------------------------------------------------------------------
# Serialised GVariant values, printed as the dconf tool prints them.
#
# Every function raises ValueError on bytes that are no such value.

MAX_GVARIANT_TEXT = 8 << 20  # A byte may print as hundreds, so printing stops past this.
_GVARIANT_DEPTH = 128
_GVARIANT_LAYOUTS = dict(zip("bynqiuhxtd", "?BhHiIiqQd", strict=True))
_GVARIANT_KEYWORDS = {
    "y": "byte ",
    "n": "int16 ",
    "q": "uint16 ",
    "u": "uint32 ",
    "h": "handle ",
    "x": "int64 ",
    "t": "uint64 ",
    "o": "objectpath ",
    "g": "signature ",
}
_GVARIANT_ESCAPES = dict(zip("\\\a\b\f\n\r\t\v", "\\abfnrtv", strict=True))
# A fixed list, so that Go's and Python's Unicode versions need not agree.
_GVARIANT_ESCAPED = re.compile(
    r"[\\\x00-\x1f\x7f-\x9f\xad\u0600-\u0605\u061c\u06dd\u070f\u180e\u200b-\u200f"
    r"\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)


class _GType(NamedTuple):
    code: str
    align: int
    size: int = 0  # 0 unless every value has the same
    members: tuple["_GType", ...] = ()


def byte_span(data: bytes, start: int, end: int) -> bytes:
    """Return a slice that must lie inside the data."""
    if not 0 <= start <= end <= len(data):
        raise ValueError
    return data[start:end]


def _align_up(offset: int, align: int) -> int:
    return offset + -offset % align


def _leading_gtype(code: str, depth: int = 0) -> _GType:
    if not code or depth > _GVARIANT_DEPTH:
        raise ValueError
    kind = code[0]
    if kind in _GVARIANT_LAYOUTS:
        size = struct.calcsize("<" + _GVARIANT_LAYOUTS[kind])
        return _GType(kind, size, size)
    if kind in "sogv":
        return _GType(kind, 8 if kind == "v" else 1)
    if kind in "am":
        element = _leading_gtype(code[1:], depth + 1)
        return _GType(kind + element.code, element.align, 0, (element,))
    if kind not in "({":
        raise ValueError
    members, length, align, size = [], 1, 1, 0
    while not code.startswith(")" if kind == "(" else "}", length):
        member = _leading_gtype(code[length:], depth + 1)
        members.append(member)
        length, align = length + len(member.code), max(align, member.align)
        size = _align_up(size, member.align) + member.size
    if kind == "{" and (len(members) != 2 or members[0].code[0] in "vam({"):
        raise ValueError
    size = max(1, _align_up(size, align)) if all(m.size for m in members) else 0
    return _GType(code[: length + 1], align, size, tuple(members))


def _offset_width(data: bytes) -> int:
    return 1 if len(data) <= 0xFF else 2 if len(data) <= 0xFFFF else 4


def _split_garray(element: _GType, data: bytes) -> list[bytes]:
    if size := element.size:
        return [byte_span(data, at, at + size) for at in range(0, len(data), size)]
    width = _offset_width(data)
    body = byte_span(data, 0, int.from_bytes(data[-width:], "little"))
    if len(body) == len(data):
        raise ValueError
    parts, end = [], 0
    for at in range(len(body), len(data), width):
        start = _align_up(end, element.align)
        end = int.from_bytes(byte_span(data, at, at + width), "little")
        parts.append(byte_span(body, start, end))
    return parts


def _print_gmembers(t: _GType, data: bytes, annotate: bool, depth: int) -> list[str]:
    texts, width, end, size = [], _offset_width(data), 0, 0
    for position, member in enumerate(t.members, 1):
        start = _align_up(end, member.align)
        if member.size:
            end = start + member.size
        elif position == len(t.members):
            end = len(data)
        else:
            end = int.from_bytes(data[-width:], "little")
            data = byte_span(data, 0, len(data) - width)
        part = byte_span(data, start, end)
        texts.append(_print_gvalue(member, part, annotate, depth + 1))
        if (size := size + len(texts[-1])) > MAX_GVARIANT_TEXT:
            break
    return texts


def print_gvariant(data: bytes, depth: int = 0) -> str:
    """Print a value that is followed by a NUL and its type."""
    body, nul, code = data.rpartition(b"\0")
    t = _leading_gtype(code[:255].decode("ascii"))
    if not nul or len(t.code) != len(code):
        raise ValueError
    return _print_gvalue(t, body, True, depth)


def _print_gvalue(t: _GType, data: bytes, annotate: bool, depth: int) -> str:
    if depth > _GVARIANT_DEPTH or t.size not in (0, len(data)):
        raise ValueError
    kind = t.code[0]
    if kind == "v":
        return f"<{print_gvariant(data, depth + 1)}>"
    if kind == "m":
        return (f"@{t.code} " if annotate else "") + _print_gmaybe(t, data, depth)
    if kind == "a":
        return _print_garray(t, data, annotate, depth)
    if kind in "({":
        texts = _print_gmembers(t, data, annotate, depth)
        return kind + ", ".join(texts) + ("," if len(texts) == 1 else "") + t.code[-1]
    keyword = _GVARIANT_KEYWORDS.get(kind, "") if annotate else ""
    return keyword + _print_gbasic(kind, data)


def _print_gmaybe(t: _GType, data: bytes, depth: int) -> str:
    if not data:
        return "nothing"
    element = t.members[0]
    text = _print_gvalue(element, data if element.size else data[:-1], False, depth + 1)
    return "just " + text if text.endswith("nothing") else text


def _print_garray(t: _GType, data: bytes, annotate: bool, depth: int) -> str:
    element = t.members[0]
    opener, closer = "{}" if element.code[0] == "{" else "[]"
    if not data:
        return (f"@{t.code} " if annotate else "") + opener + closer
    if t.code == "ay" and data.find(0) == len(data) - 1:
        text = data[:-1].decode("latin-1").translate({byte: _escape_gbyte(chr(byte)) for byte in set(data)})
        return f'b"{text}"' if "'" in text else f"b'{text}'"
    texts, size = [], 0
    for part in _split_garray(element, data):
        if opener == "{":
            texts.append(": ".join(_print_gmembers(element, part, annotate, depth + 1)))
        else:
            texts.append(_print_gvalue(element, part, annotate, depth + 1))
        annotate = False
        if (size := size + len(texts[-1])) > MAX_GVARIANT_TEXT:
            break
    return opener + ", ".join(texts) + closer


def _print_gbasic(kind: str, data: bytes) -> str:
    if kind in "sog":
        if data.index(0) != len(data) - 1:
            raise ValueError
        text = _GVARIANT_ESCAPED.sub(_escape_gchar, data[:-1].decode())
        return '"' + text.replace('"', '\\"') + '"' if "'" in text else f"'{text}'"
    (number,) = struct.unpack("<" + _GVARIANT_LAYOUTS[kind], data)
    if kind == "d":
        text = f"{number:.17g}"
        return text + ".0" if text.lstrip("-").isdigit() else text
    return f"0x{number:02x}" if kind == "y" else str(number).lower()


def _escape_gchar(match: re.Match[str]) -> str:
    if match[0] in _GVARIANT_ESCAPES:
        return "\\" + _GVARIANT_ESCAPES[match[0]]
    point = ord(match[0])
    return f"\\U{point:08x}" if point > 0xFFFF else f"\\u{point:04x}"


def _escape_gbyte(char: str) -> str:
    if char == '"' or (char in _GVARIANT_ESCAPES and char != "\a"):
        return "\\" + _GVARIANT_ESCAPES.get(char, char)
    return char if " " <= char <= "~" else f"\\{ord(char):03o}"


# -----------------------------------------------------------------------------
# dconf's database: a GVDB hash table of paths and GVariant values.

_GVDB_ITEM = struct.Struct("<4xIIHcxII")
_GVDB_NO_PARENT = 0xFFFFFFFF
_DCONF_KEY_SIZE = 4096
_DCONF_KEY_DEPTH = 128


def read_dconf(gvdb: bytes) -> dict[str, str]:
    """Return every value by its full path, as the dconf tool prints it."""
    keys, spent = {}, 0
    try:
        items = _gvdb_items(gvdb)
        for at in range(0, len(items) - _GVDB_ITEM.size + 1, _GVDB_ITEM.size):
            *_, kind, start, end = _GVDB_ITEM.unpack_from(items, at)
            if kind != b"v":
                continue
            key, value = _gvdb_key(gvdb, items, at), byte_span(gvdb, start, end)
            spent += len(key.encode()) + len(value)
            if spent <= MAX_GVARIANT_TEXT:
                keys[key] = print_gvariant(value)
                spent += len(keys[key].encode())
            if spent > MAX_GVARIANT_TEXT:
                raise CannotGrade(f"the dconf keys hold more than {MAX_GVARIANT_TEXT} bytes")
    except (ValueError, struct.error):
        raise Damaged("the dconf database is cut short or corrupt") from None
    return keys


def dconf_groups(keys: dict[str, str]) -> dict[str, dict[str, str]]:
    """Sort keys into the groups that `dconf dump /` shows."""
    groups: dict[str, dict[str, str]] = {}
    for key, value in keys.items():
        folder, _, name = key.rpartition("/")
        groups.setdefault(folder[1:] or "/", {})[name] = value
    return groups


def _gvdb_items(gvdb: bytes) -> bytes:
    table = byte_span(gvdb, *struct.unpack_from("<II", gvdb, 16))
    bloom, buckets = struct.unpack_from("<II", table)
    return byte_span(table, 8 + 4 * (bloom % (1 << 27) + buckets), len(table))


def _gvdb_key(gvdb: bytes, items: bytes, at: int) -> str:
    key = b""
    for _ in range(_DCONF_KEY_DEPTH):
        parent, start, size = _GVDB_ITEM.unpack_from(items, at)[:3]
        key = byte_span(gvdb, start, start + size) + key
        if len(key) > _DCONF_KEY_SIZE:
            break
        if parent == _GVDB_NO_PARENT:
            if key.startswith(b"/") and not key.endswith(b"/") and b"//" not in key:
                return key.decode()
            break
        at = parent * _GVDB_ITEM.size
    raise ValueError


# -----------------------------------------------------------------------------
# JSON, within limits and without altering a number.

_JSON_LANDMARK = re.compile(r'\\.|["\[\]{}NI]', re.DOTALL)
_JSON_SURROGATE = re.compile(
    r"(\\\\|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})"
    r"|\\u[dD][89a-fA-F][0-9a-fA-F]{2}"
)


class InexactNumber(str):
    """A number that a double would alter, as it was written."""

    __slots__ = ()


def parse_json(text: str, policy: Policy = DEFAULT_POLICY) -> Any:
    """Return the value of the text.

    Raises ValueError or CannotGrade, for whichever fault the text reaches first.
    """
    # Half a surrogate pair could not be written out again.
    text = _JSON_SURROGATE.sub(lambda match: match[1] or r"\ufffd", text)
    sound = text
    try:
        return json.loads(
            text,
            parse_int=_json_integer,
            parse_float=_json_number,
            parse_constant=_refuse_constant,
        )
    except json.JSONDecodeError as error:
        sound = text[: error.pos]
        raise
    finally:
        if _json_nests_past(sound, policy.json_depth):
            raise CannotGrade(f"the JSON nests more than {policy.json_depth} deep")


def _json_nests_past(text: str, most: int) -> bool:
    if text.count("[") + text.count("{") <= most:
        return False
    depth, quoted = 0, False
    for match in _JSON_LANDMARK.finditer(text):
        mark = match[0]
        if mark == '"':
            quoted = not quoted
        elif not quoted:
            if mark in "NI":  # NaN or Infinity, where the parser stopped
                break
            depth += 1 if mark in "[{" else -1
            if depth > most:
                return True
    return False


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def _significant_digits(number: str) -> str:
    return number.lower().partition("e")[0].replace(".", "").strip("-0")


def _json_number(written: str) -> float | InexactNumber:
    number = float(written)
    if _significant_digits(written) == _significant_digits(repr(number)):
        return number
    return InexactNumber(written)


def _json_integer(written: str) -> float | InexactNumber:
    number = _json_number(written)
    if isinstance(number, float) and abs(number) < 2**53:
        return int(number)
    return number


def json_is_exact(value: Any) -> bool:
    """Say whether a double holds every number in a value from parse_json."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending.extend(value.values())
        elif isinstance(value, list):
            pending.extend(value)
        elif isinstance(value, InexactNumber):
            return False
    return True


# -----------------------------------------------------------------------------
# Gzip and zip files, unpacked within limits.
#
# The gzip and zipfile modules forgive other damage than rea's Go readers do,
# and the two graders must agree on every file.

# A longer gzip stream is measured before it is kept, so a bomb costs no memory.
_TRUSTED_BYTES = 32 * MIB
_GZIP_CHUNK = 4096
_STORED, _DEFLATED = 0, 8
_ZIP_LOCAL = struct.Struct("<26xHH")
_ZIP_CENTRAL = struct.Struct("<8xHH4xIIIHHH8xI")
_ZIP_END = struct.Struct("<10xH4xI2x")
_ZIP_END64 = struct.Struct("<32xQ8xQ")
_ZIP_LOCATOR = struct.Struct("<8xQ4x")
_BAD_GZIP = "the gzip stream is cut short or corrupt"
_BAD_ZIP = "the zip's directory is missing or corrupt"
_BAD_ZIP_ENTRY = "the entry is cut short or corrupt"


def is_gzip(data: bytes) -> bool:
    """Say whether the data opens as a gzip file does."""
    return data.startswith(b"\x1f\x8b")


def is_zip(data: bytes) -> bool:
    """Say whether the data opens as a zip file does."""
    return data.startswith(b"PK\3\4")


def _unpack_allowance(packed_bytes: int, policy: Policy) -> int:
    by_ratio = max(policy.zip_ratio_floor, policy.zip_ratio * packed_bytes)
    return min(policy.zip_entry_bytes, by_ratio)


def gunzip(data: bytes, policy: Policy = DEFAULT_POLICY) -> bytes:
    """Unpack every member of a gzip file."""
    most = _unpack_allowance(len(data), policy)
    kept, size = _gunzip_members(data, _TRUSTED_BYTES, most)
    return kept if size == len(kept) else _gunzip_members(data, size, most)[0]


def _gunzip_members(data: bytes, keep: int, most: int) -> tuple[bytes, int]:
    kept: list[bytes] = []
    size = at = 0
    while at == 0 or is_gzip(data[at : at + 2]):
        member = zlib.decompressobj(16 + zlib.MAX_WBITS)
        while not member.eof:
            # Creep over the limit, or damage just past it would hide that it was passed.
            chunk = data[at : at + (_GZIP_CHUNK if size < most else 1)]
            try:
                piece = member.decompress(chunk, max(1, most - size))
            except zlib.error:
                raise Damaged(_BAD_GZIP) from None
            size += len(piece)
            if size > most:
                raise CannotGrade(f"the gzip stream unpacks to more than {most} bytes")
            if not chunk:
                raise Damaged(_BAD_GZIP)
            if size <= keep:
                kept.append(piece)
            at += len(chunk) - len(member.unused_data or member.unconsumed_tail)
    if data[at:].lstrip(b"\0"):
        raise Damaged(_BAD_GZIP)
    return b"".join(kept), size


class ZipEntry(NamedTuple):
    """A file in a zip."""

    name: str
    size: int
    archive: bytes
    offset: int
    packed_size: int
    most: int
    method: int
    crc: int
    encrypted: bool

    def read(self) -> bytes:
        """Unpack the entry, and check its size and checksum."""
        if self.encrypted:
            raise CannotGrade("the entry is encrypted")
        if self.method not in (_STORED, _DEFLATED):
            raise CannotGrade(f"the entry uses compression method {self.method}")
        if self.size > self.most:
            raise CannotGrade(f"the entry unpacks to more than {self.most} bytes")
        data = self._unpacked()
        if data is None or len(data) != self.size or zlib.crc32(data) != self.crc:
            raise Damaged(_BAD_ZIP_ENTRY)
        return data

    def _unpacked(self) -> bytes | None:
        lengths = _zip_record(self.archive, self.offset, _ZIP_LOCAL, b"PK\3\4")
        start = self.offset + _ZIP_LOCAL.size + sum(lengths)
        if not lengths or start + self.packed_size > len(self.archive):
            return None
        body = memoryview(self.archive)[start : start + self.packed_size]
        if self.method == _STORED:
            return bytes(body[: self.size + 1])
        stream = zlib.decompressobj(-zlib.MAX_WBITS)
        try:
            data = stream.decompress(body, self.size + 1)
        except zlib.error:
            return None
        return data if stream.eof else None


def open_zip(data: bytes, policy: Policy = DEFAULT_POLICY) -> list[ZipEntry]:
    """List the files of a zip in archive order, without its folders."""
    count, offset = _find_zip_directory(data)
    if count > MAX_MEMBERS:
        raise CannotGrade(f"the zip has more than {MAX_MEMBERS} entries")
    entries = []
    for _ in range(count):
        entry, offset = _read_zip_central(data, offset, policy)
        if not entry.name.endswith("/"):
            entries.append(entry)
    # Entries may overlap, so the whole has an allowance too.
    by_ratio = max(4 * policy.zip_ratio_floor, policy.zip_ratio * len(data))
    most = min(policy.zip_bytes, by_ratio)
    if sum(entry.size for entry in entries if entry.size <= entry.most) > most:
        raise CannotGrade(f"the zip unpacks to more than {most} bytes")
    return entries


def _zip_record(data: bytes, offset: int, layout: struct.Struct, opening: bytes) -> tuple[int, ...]:
    if 0 <= offset <= len(data) - layout.size and data.startswith(opening, offset):
        return layout.unpack_from(data, offset)
    return ()


def _find_zip_directory(data: bytes) -> tuple[int, ...]:
    at = data.rfind(b"PK\5\6")
    end = _zip_record(data, at, _ZIP_END, b"PK\5\6")
    locator = _zip_record(data, at - _ZIP_LOCATOR.size, _ZIP_LOCATOR, b"PK\6\7")
    end64 = locator and _zip_record(data, locator[0], _ZIP_END64, b"PK\6\6")
    if not end or (end64 and end64[0] * _ZIP_CENTRAL.size > len(data)):
        raise Damaged(_BAD_ZIP)
    return end64 or end


def _read_zip_central(data: bytes, at: int, policy: Policy) -> tuple[ZipEntry, int]:
    header = _zip_record(data, at, _ZIP_CENTRAL, b"PK\1\2")
    if not header:
        raise Damaged(_BAD_ZIP)
    flags, method, crc, packed_size, size, name, extra, comment, offset = header
    name_at = at + _ZIP_CENTRAL.size
    extra_at = name_at + name
    if extra_at + extra > len(data):
        raise Damaged(_BAD_ZIP)
    wide = _zip64_values(data[extra_at : extra_at + extra])
    size, packed_size, offset = (
        wide.pop(0) if field == 0xFFFFFFFF and wide else field for field in (size, packed_size, offset)
    )
    entry = ZipEntry(
        name=_decode_zip_name(data[name_at:extra_at]),
        size=size,
        archive=data,
        offset=offset,
        packed_size=packed_size,
        most=_unpack_allowance(min(packed_size, len(data)), policy),
        method=method,
        crc=crc,
        encrypted=bool(flags & 1),
    )
    return entry, extra_at + extra + comment


def _zip64_values(extra: bytes) -> list[int]:
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if tag == 1:
            values = struct.unpack_from(f"<{len(field) // 8}Q", field)
            return [min(value, 1 << 53) for value in values]
    return []


def _decode_zip_name(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp437")


# -----------------------------------------------------------------------------
# The bytes of a text file as a string.

_NUL_WINDOW = 8 << 10
_TEXT_OPENINGS = {
    b"\xef\xbb\xbf": "utf-8-sig",
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
    b"<\0?\0x\0m\0l\0": "utf-16-le",
    b"\0<\0?\0x\0m\0l": "utf-16-be",
}
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*?encoding[ \t\r\n]*=[ \t\r\n]*["']([\w.-]+)["']""")
_DECLARABLE = {
    "iso-8859-1",
    "latin1",
    "windows-1250",
    "windows-1251",
    "windows-1252",
    "koi8-r",
}


def decode_text(data: bytes) -> str | None:
    """Return the text without a byte order mark, or None if the file is binary."""
    try:
        text = data.decode(_detect_encoding(data))
    except UnicodeDecodeError:
        return None
    return None if 0 in text[:_NUL_WINDOW].encode()[:_NUL_WINDOW] else text


def _detect_encoding(data: bytes) -> str:
    for opening, encoding in _TEXT_OPENINGS.items():
        if data.startswith(opening):
            return encoding
    match = _DECLARED_ENCODING.match(data, 0, _NUL_WINDOW)
    declared = match[1].decode().lower() if match else ""
    return declared if declared in _DECLARABLE else "utf-8"


def split_lines(text: str) -> list[str]:
    """Split at LF or CRLF. A last line needs no line end."""
    lines = text.replace("\r\n", "\n").split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


# -----------------------------------------------------------------------------
# INI-style files: [group] headers and key=value lines.


def parse_keyfile(text: str) -> dict[str, dict[str, str]] | None:
    """Return each group's values by key, or None if the text is no keyfile."""
    if "[" not in text:
        return None
    groups: dict[str, dict[str, str]] = {}
    name = ""
    for line in split_lines(text):
        trimmed = line.strip(" \t")
        if not trimmed or trimmed[0] in "#;":
            continue
        if trimmed[0] == "[" and trimmed[-1] == "]" and trimmed != "[]":
            name = trimmed[1:-1]
            groups.setdefault(name, {})
            continue
        key, found, value = line.partition("=")
        key = key.strip(" \t")
        if not found or not key:
            return None
        groups.setdefault(name, {})[key] = value.lstrip(" \t")
    return groups if name else None


# -----------------------------------------------------------------------------
# XML as a tree that keeps all of its text.

XML_BLANKS = " \t\r\n"
XML_BLANK_RUN = re.compile(f"[{XML_BLANKS}]+")
_XML_DECLARATION = re.compile(
    r"""<\?xml
    [ \t\r\n]+ version [ \t\r\n]*=[ \t\r\n]* ("[\w.-]+"|'[\w.-]+')
    ([ \t\r\n]+ encoding [ \t\r\n]*=[ \t\r\n]* ("[\w.-]+"|'[\w.-]+'))?
    ([ \t\r\n]+ standalone [ \t\r\n]*=[ \t\r\n]* ("yes"|"no"|'yes'|'no'))?
    [ \t\r\n]* \?>""",
    re.ASCII | re.VERBOSE,
)


class Element(TypedDict):
    """An element. Names keep their prefix, and text is a string among the children."""

    name: str
    attributes: dict[str, str]
    children: list["Element | str"]


def parse_xml(text: str) -> dict[str, Any]:
    """Return {"root": Element}, and "doctype" if there is one.

    Raises ValueError if the text is ill-formed or needs a DTD.
    """
    if len(text) > MAX_PARTS and _xml_parts(text) > MAX_PARTS:
        raise CannotGrade(f"the XML has more than {MAX_PARTS} tags and attributes")
    text = text.removeprefix("\ufeff")
    declaration = _XML_DECLARATION.match(text)
    builder = _TreeBuilder()
    parser = builder.parser()
    # A tree has no cycles, and looking for some would double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        # Unless a document stands alone, expat drops unknown entities silently.
        parser.Parse('<?xml version="1.0" standalone="yes"?>')
        parser.Parse(text[declaration.end() :] if declaration else text, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    finally:
        if collecting:
            gc.enable()
    return {**builder.prolog, "root": builder.children[0]}


def whole_text(node: Element | str) -> str:
    """Join all the text within a node."""
    if isinstance(node, str):
        return node
    children = node["children"]
    return whole_text(children[0]) if len(children) == 1 else "".join(map(whole_text, children))


def collapse(text: str) -> str:
    return XML_BLANK_RUN.sub(" ", text).strip(" ")


def _xml_parts(text: str) -> int:
    return text.count("<") - text.count("</") + text.count("=")


class _TreeBuilder:
    def __init__(self) -> None:
        self.prolog: dict[str, Any] = {}
        self.open: list[Element] = [{"name": "", "attributes": {}, "children": []}]
        self.children = self.open[0]["children"]
        self.pieces: list[str] = []
        self.bound_everywhere: set[str] = set()

    def parser(self) -> expat.XMLParserType:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self.doctype
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        parser.CharacterDataHandler = self.pieces.append
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self.end_text
        parser.CommentHandler = parser.ProcessingInstructionHandler = self.end_text
        return parser

    def doctype(self, name: str, system: str | None, public: str | None, subset: int) -> None:
        if subset:
            raise ValueError("the DOCTYPE has an internal subset")
        self.prolog["doctype"] = {"name": name, "public_id": public, "system_id": system}

    def end_text(self, *_: str) -> None:
        if self.pieces:
            self.children.append("".join(self.pieces))
            self.pieces.clear()

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.open) > MAX_XML_DEPTH:
            raise CannotGrade(f"the XML nests more than {MAX_XML_DEPTH} deep")
        if self.pieces:
            self.end_text()
        element: Element = {"name": name, "attributes": attributes, "children": []}
        self.children.append(element)
        self.children = element["children"]
        self.open.append(element)
        bound = self.bound_everywhere
        if name not in bound or not bound.issuperset(attributes):
            for used in (name, *attributes):
                self.check_prefix(used)

    def end(self, _: str) -> None:
        if self.pieces:
            self.end_text()
        self.open.pop()
        self.children = self.open[-1]["children"]

    def check_prefix(self, name: str) -> None:
        prefix, colon, _ = name.partition(":")
        binding = "xmlns:" + prefix
        if not colon or prefix in ("xml", "xmlns") or binding in self.open[1]["attributes"]:
            self.bound_everywhere.add(name)
        elif not any(binding in element["attributes"] for element in self.open):
            raise ValueError(f"the prefix of {name} is not declared")


# -----------------------------------------------------------------------------
# The format of a file, and whatever had to be parsed to be sure of it.

_JSON_NAME = re.compile(r"\.json(\.gz)?\Z", re.IGNORECASE)
_XML_NAME = re.compile(r"\.(xml|xbel|plist|svg|ui)(\.gz)?\Z", re.IGNORECASE)
_JSON_OPENING = re.compile(r"[ \t\r\n]*[{\[]")
_XML_OPENING = re.compile(r"[ \t\r\n]*<(\?xml|!DOCTYPE|[A-Za-z_:]|[^\x00-\x7f])")


class Sniffed(NamedTuple):
    """A format; for json, xml and keyfile, value is what that parser gave."""

    format: str
    text: str = ""
    value: Any = None


class FormatPastLimit(CannotGrade):
    """A limit, with the format that was being read."""

    def __init__(self, format_name: str, error: CannotGrade) -> None:
        self.format, self.args = format_name, error.args


def sniff_file(name: str, data: bytes, policy: Policy = DEFAULT_POLICY) -> Sniffed:
    """Sniff a file whose gzip layer, if any, is already off."""
    if data.startswith(b"SQLite format 3\0"):
        return Sniffed("sqlite")
    if data.startswith(b"GVariant\0"):
        return Sniffed("dconf")
    if is_zip(data):
        return Sniffed("zip")
    text = decode_text(data)
    return Sniffed("binary") if text is None else _sniff_text(name, text, policy)


def _sniff_text(name: str, text: str, policy: Policy) -> Sniffed:
    trying = "text"
    try:
        if text.count("\n") >= MAX_PARTS:
            raise CannotGrade(f"the text has {MAX_PARTS} lines or more")
        if _JSON_NAME.search(name) or _JSON_OPENING.match(text):
            trying = "json"
            if sniffed := _sniff_json(text, policy):
                return sniffed
        if _XML_NAME.search(name) or _XML_OPENING.match(text):
            trying = "xml"
            return Sniffed("xml", text, parse_xml(text))
        if groups := parse_keyfile(text):
            trying = "keyfile"
            _check_parsed_size(text, policy)
            return Sniffed("keyfile", text, groups)
    except CannotGrade as error:
        raise FormatPastLimit(trying, error) from None
    except ValueError:
        pass  # Ill-formed XML is text.
    return Sniffed("text", text)


def _sniff_json(text: str, policy: Policy) -> Sniffed | None:
    if len(text) > MAX_PARTS and sum(map(text.count, ",[{")) > MAX_PARTS:
        raise CannotGrade(f"the JSON has more than {MAX_PARTS} values")
    try:
        value = parse_json(text, policy)
    except ValueError:
        return None
    _check_parsed_size(text, policy)
    return Sniffed("json", text, value)


def _check_parsed_size(text: str, policy: Policy) -> None:
    if len(text.encode()) > policy.parsed_bytes:
        raise CannotGrade(f"the text is larger than {policy.parsed_bytes} bytes")


def estimate_parts(data: bytes) -> int:
    """Estimate, without parsing, how many values a view of the data may hold."""
    tags = data.count(b"<") - data.count(b"</") + data.count(b"=")
    return max(data.count(b"\n"), tags, sum(map(data.count, b",[{")))


# -----------------------------------------------------------------------------
# SQLite databases, read from a private copy of their bytes.

_LIST_TABLES = r"""SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0
    AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name"""
# Reading a virtual generated column (hidden = 2) would run the file's own SQL.
_LIST_COLUMNS = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden != 2 ORDER BY cid"
_LIST_KEY = "SELECT name FROM pragma_table_xinfo(?) WHERE pk > 0 ORDER BY pk"
# Only a table WITHOUT ROWID is also an index.
_LIST_ORDER = "SELECT name FROM pragma_index_info(?) ORDER BY seqno"
_CELL_BYTES = 16


class SqliteTable(TypedDict):
    """An ordinary table, its rows in the order of their rowid or primary key."""

    columns: list[str]
    primary_key: list[str]
    rows: list[list[Any]]
    truncated: bool


def read_tables(
    database: bytes, wal: bytes = b"", policy: Policy = DEFAULT_POLICY
) -> tuple[dict[str, SqliteTable], bool]:
    """Return the tables with the write-ahead log applied, and whether any is left out."""
    try:
        with tempfile.TemporaryDirectory(prefix="rea-sqlite-") as folder:
            Path(folder, "copy.db").write_bytes(database)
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
        query = f"SELECT {_sql_names(*columns)} FROM {_sql_names(name)} NOT INDEXED"
        if order := self.names(_LIST_ORDER, name):
            query += f" ORDER BY {_sql_names(*order)}"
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

    def cell(self, value: bytes | bytearray | float | None) -> Any:
        self.spent += _CELL_BYTES
        if isinstance(value, (bytes, bytearray)):
            self.spent += len(value)
        if self.spent > (most := self.policy.sqlite_view_bytes):
            raise CannotGrade(f"the tables hold more than {most} bytes")
        return _json_cell(value)


def _sql_names(*names: str) -> str:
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


# -----------------------------------------------------------------------------
# A file as a typed view: a JSON value that a check can point into.


def read_view(files: Mapping[str, bytes], name: str, policy: Policy = DEFAULT_POLICY) -> dict[str, Any]:
    """Return {format, view, truncated}, with compression and error if they apply."""
    file: dict[str, Any] = {"format": "binary", "view": None, "truncated": False}
    try:
        data = within_file_limit(files[name], policy)
        if is_gzip(data):
            file["compression"] = "gzip"
            data = gunzip(data, policy)
        sniffed = _sniff_into(file, name, data, policy)
        if sniffed.format == "zip":
            view, truncated = _ZipViewer(policy).view(data)
        elif sniffed.format == "sqlite":
            wal = within_file_limit(files.get(name + "-wal", b""), policy)
            view, truncated = _sqlite_view(data, wal, policy)
        else:
            view, truncated = _plain_view(sniffed, data, policy)
    except ViewError as error:
        return {**file, "error": str(error)}
    return {**file, "view": view, "truncated": truncated}


def _sniff_into(file: dict[str, Any], name: str, data: bytes, policy: Policy) -> Sniffed:
    try:
        sniffed = sniff_file(name, data, policy)
    except FormatPastLimit as error:
        file["format"] = error.format
        raise
    file["format"] = sniffed.format
    return sniffed


def _plain_view(sniffed: Sniffed, data: bytes, policy: Policy) -> tuple[Any, bool]:
    if sniffed.format == "dconf":
        return {"groups": dconf_groups(read_dconf(data)), "other_groups": []}, False
    if sniffed.format == "keyfile":
        return {"groups": sniffed.value}, False
    if sniffed.format == "xml":
        pruner = _XmlPruner(policy)
        pruner.prune(sniffed.value["root"], 1, False)
        return {**sniffed.value, "truncated": pruner.truncated}, pruner.truncated
    if sniffed.format == "text":
        lines = split_lines(sniffed.text)
        cut = len(lines) > policy.text_lines
        kept = lines[: policy.text_lines]
        return {"lines": kept, "line_count": len(lines), "truncated": cut}, cut
    if not json_is_exact(sniffed.value):
        raise CannotGrade("the JSON has a number that a double would alter")
    return sniffed.value, False


def _sqlite_view(database: bytes, wal: bytes, policy: Policy) -> tuple[Any, bool]:
    tables, cut = read_tables(database, wal, policy)
    truncated = cut or any(table["truncated"] for table in tables.values())
    return {"tables": tables, "tables_truncated": cut}, truncated


class _XmlPruner:
    """Drops a tree's indentation, and whatever lies past the policy."""

    def __init__(self, policy: Policy) -> None:
        self.nodes_left, self.max_depth = policy.xml_nodes - 1, policy.xml_depth
        self.truncated = False

    def prune(self, element: Element, depth: int, preserve: bool) -> None:
        space = element["attributes"].get("xml:space")
        preserve = space == "preserve" or (preserve and space != "default")
        children = element["children"]
        keep_text = preserve or not _only_indents(children)
        kept: list[Element | str] = []
        for child in children:
            if not self.nodes_left:
                self.truncated = True
                break
            self.nodes_left -= 1
            if isinstance(child, str):
                if keep_text:
                    kept.append(child)
            elif depth < self.max_depth:
                kept.append(child)
                if child["children"]:
                    self.prune(child, depth + 1, preserve)
            else:
                self.truncated = True
        if len(kept) < len(children):
            element["children"] = kept


def _only_indents(children: list[Element | str]) -> bool:
    has_element = False
    for child in children:
        if not isinstance(child, str):
            has_element = True
        elif child.strip(" \t\r\n"):
            return False
    return has_element


class _ZipViewer:
    """Views the entries of one zip, which share one limit on parts."""

    def __init__(self, policy: Policy) -> None:
        self.policy, self.parts, self.truncated = policy, 0, False

    def view(self, data: bytes) -> tuple[Any, bool]:
        listed = open_zip(data, self.policy)
        entries = [self.entry(entry) for entry in listed[: self.policy.zip_entries]]
        cut = len(entries) < len(listed)
        view = {"entries": entries, "entry_count": len(listed), "truncated": cut}
        return view, cut or self.truncated

    def entry(self, entry: ZipEntry) -> dict[str, Any]:
        fields: dict[str, Any] = {"name": entry.name, "size": entry.size}
        fields |= dict.fromkeys(("sha256", "format", "view", "view_error"))
        try:
            self.fill(fields, entry)
        except ViewError as error:
            fields["view_error"] = str(error)
        return fields

    def fill(self, fields: dict[str, Any], entry: ZipEntry) -> None:
        data = entry.read()
        fields["sha256"] = hashlib.sha256(data).hexdigest()
        parts = estimate_parts(data)
        if self.parts + parts > MAX_PARTS:
            raise CannotGrade(f"the zip's entries have more than {MAX_PARTS} parts")
        self.parts += parts
        sniffed = _sniff_into(fields, entry.name, data, self.policy)
        if sniffed.format in ("zip", "sqlite"):
            raise CannotGrade(f"a {sniffed.format} file inside a zip is not read")
        fields["view"], truncated = _plain_view(sniffed, data, self.policy)
        self.truncated = self.truncated or truncated


# -----------------------------------------------------------------------------
# What an environment and its verifier agree on.

DATA_OBJECTS = "urn:agentenv:data-objects/v1"

# The seed and the checks are spelled for this home, which is that of agentenv's computer.
SEED_HOME = "/home/user"


# -----------------------------------------------------------------------------
# The seed going into the home, and the owned files coming out of it.


def plant_seed(seed: Path, paths: Iterable[str]) -> None:
    """Copies the seed's files under the owned paths into the home, writable whatever their mode."""
    for name in walk_files(seed, paths):
        target = Path.home() / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(seed / name, target)


def make_folders(names: Iterable[str]) -> None:
    for name in names:
        (Path.home() / name).mkdir(parents=True, exist_ok=True)


def walk_files(root: Path, paths: Iterable[str]) -> Iterator[str]:
    """Names the regular files at or under paths. No link is followed."""
    pending = sorted(paths, reverse=True)
    while pending:
        name = pending.pop()
        with contextlib.suppress(OSError):
            mode = (root / name).lstat().st_mode
            if stat.S_ISREG(mode):
                yield name
            elif stat.S_ISDIR(mode):
                pending += sorted((f"{name}/{child}" for child in os.listdir(root / name)), reverse=True)


def read_owned(paths: Iterable[str], skip: Collection[str] = ()) -> dict[str, bytes]:
    """Reads the owned files. Nothing that an agent leaves there may fail the read and so void its run."""
    files = {}
    for name in walk_files(Path.home(), paths):
        if name in skip:
            continue
        with contextlib.suppress(OSError), open(Path.home() / name, "rb") as file:
            # One byte past the limit is enough for the grader to see that it was passed.
            size = min(os.fstat(file.fileno()).st_size, DEFAULT_POLICY.file_bytes + 1)
            files[os.fsencode(name).decode("utf-8", "replace")] = file.read(size)
    return files


def file_part(name: str, data: bytes) -> dict[str, Any]:
    """Spells a file as the wire does."""
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return {
        "file": {"bytes": base64.b64encode(data).decode(), "name": name.split("/")[-1], "mimeType": kind},
        "metadata": {DATA_OBJECTS: {"path": name}},
    }


class StateViews:
    """Builds the data part of data/get. A grader polls, so a file is parsed again only if it changed."""

    def __init__(self, policy: Policy = DEFAULT_POLICY) -> None:
        self.policy = policy
        self.known: dict[tuple[str, bytes, bytes], Any] = {}

    def of(self, files: Mapping[str, bytes]) -> dict[str, Any]:
        digests = {name: hashlib.sha256(data).digest() for name, data in files.items()}
        keys = [(name, digest, digests.get(name + "-wal", b"")) for name, digest in digests.items()]
        self.known = {key: self.known.get(key) or read_view(files, key[0], self.policy) for key in keys}
        data: dict[str, Any] = {"state": {key[0]: view for key, view in self.known.items()}}
        if str(Path.home()) != SEED_HOME:
            data["home"] = str(Path.home())
        return data
