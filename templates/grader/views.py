"""A file as a typed view: a JSON value that a check can point into."""

import hashlib
from collections.abc import Mapping
from typing import Any

from .dconf import dconf_groups, read_dconf
from .jsonfile import json_is_exact
from .limits import (
    DEFAULT_POLICY,
    MAX_PARTS,
    CannotGrade,
    Policy,
    ViewError,
    within_file_limit,
)
from .packed import ZipEntry, gunzip, is_gzip, open_zip
from .sniff import FormatPastLimit, Sniffed, estimate_parts, sniff_file
from .sqlitefile import log_of, read_tables
from .textfile import split_lines
from .xmltree import Element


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
            wal = within_file_limit(log_of(files, name), policy)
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
