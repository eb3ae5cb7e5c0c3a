"""dconf's database: a GVDB hash table of paths and GVariant values."""

import struct

from .gvariant import MAX_GVARIANT_TEXT, byte_span, print_gvariant
from .limits import CannotGrade, Damaged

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
