"""Gzip and zip files, unpacked within limits.

The gzip and zipfile modules forgive other damage than rea's Go readers do,
and the two graders must agree on every file.
"""

import struct
import zlib
from typing import NamedTuple

from .limits import DEFAULT_POLICY, MAX_MEMBERS, MIB, CannotGrade, Damaged, Policy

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
    # Entries that share their packed bytes could take hours, and unpack to nothing.
    if sum(entry.packed_size for entry in entries if entry.packed_size <= len(data)) > 2 * len(data):
        raise Damaged(_BAD_ZIP)
    # Each entry has its floor, so the whole has an allowance too.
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
