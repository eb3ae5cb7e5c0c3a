"""Chooses the reader for a file."""

from collections.abc import Mapping

from .content_data import (
    csv_nodes,
    dconf_nodes,
    json_node,
    keyfile_nodes,
    line_nodes,
    opaque_node,
    table_nodes,
)
from .content_docx import read_docx
from .content_elements import child_at, children_named, has_child, lower_ascii
from .content_node import Budget, Node
from .content_odf import OdfReader
from .content_odf_sheet import read_odf_sheet
from .content_odf_style import OdfStyles
from .content_ooxml import Package
from .content_pptx import read_pptx
from .content_vobject import is_vobject, read_vobject
from .content_xlsx import read_xlsx
from .content_xml import XmlReader
from .dconf import read_dconf
from .limits import DEFAULT_POLICY, Policy, room_for_trees, within_file_limit
from .packed import gunzip, is_gzip
from .sniff import Sniffed, sniff_file
from .sqlitefile import log_of, read_tables
from .xmltree import Element

_OOXML_READERS = {
    "word/document.xml": read_docx,
    "xl/workbook.xml": read_xlsx,
    "ppt/presentation.xml": read_pptx,
}


@room_for_trees()
def read_content(
    files: Mapping[str, bytes], name: str, formatting: bool = False, policy: Policy = DEFAULT_POLICY
) -> Node:
    """Return the content of a file, with how it looks if asked. Raises ViewError."""
    data = within_file_limit(files[name], policy)
    if is_gzip(data):
        data = gunzip(data, policy)
    sniffed = sniff_file(name, data, policy)
    if sniffed.format == "zip":
        return _zip_content(Package(data, policy, formatting))
    if sniffed.format == "sqlite":
        wal = within_file_limit(log_of(files, name), policy)
        return Node(children=list(table_nodes(*read_tables(data, wal, policy))))
    if sniffed.format == "dconf":
        return Node(children=dconf_nodes(read_dconf(data)))
    if sniffed.format == "xml" and (top := sniffed.value["root"])["name"] == "office:document":
        return _odf_content(top, top, formatting) or _plain_content(name, data, sniffed, formatting)
    return _plain_content(name, data, sniffed, formatting)


def _plain_content(name: str, data: bytes, sniffed: Sniffed, formatting: bool) -> Node:
    """Read a file, or a zip's entry, that holds no further files."""
    if sniffed.format == "xml":
        top = XmlReader(sniffed.value["root"], formatting).element(sniffed.value["root"])
        return Node("", top.text, top.children)
    if sniffed.format == "json":
        return json_node("", sniffed.value)
    if sniffed.format == "keyfile":
        return Node(children=list(keyfile_nodes(sniffed.value)))
    if sniffed.format == "text":
        if lower_ascii(name.removesuffix(".gz")).endswith((".csv", ".tsv")):
            return Node(children=list(csv_nodes(sniffed.text)))
        if is_vobject(sniffed.text):
            return read_vobject(sniffed.text)
        return Node(children=list(line_nodes(sniffed.text)))
    return Node(children=[opaque_node("bytes", data)])


def _zip_content(package: Package) -> Node:
    for main, read in _OOXML_READERS.items():
        if main in package.unread:
            return Node(children=list(read(package)))
    if "mimetype" in package.unread:
        document = package.take("content.xml")
        if document["name"] == "office:document-content" and (
            root := _odf_content(document, package.take("styles.xml"), package.formatting)
        ):
            return root
    # All are unpacked before any is parsed, so that too many parts are refused at little cost.
    unpacked = [(entry.name, package.unpack(entry)) for entry in package.entries]
    return Node(children=[_entry_content(package, name, data) for name, data in unpacked])


def _entry_content(package: Package, name: str, data: bytes) -> Node:
    held = _plain_content(name, data, sniff_file(name, data, package.policy), package.formatting)
    node = Node("entry", held.text, key=name)
    node.add_text("@path", name)
    node.children += held.children
    return node


def _odf_content(document: Element, styles: Element, formatting: bool) -> Node | None:
    """Return None for a kind of document that has no reader of its own."""
    reader = OdfReader(OdfStyles(styles, document) if formatting else OdfStyles(), formatting, Budget())
    body = child_at(document, "body")
    if has_child(body, "text"):
        return Node(children=[*reader.body(child_at(body, "text"), {}), *reader.margins(styles)])
    if has_child(body, "spreadsheet"):
        tables = children_named(child_at(body, "spreadsheet"), "table")
        return Node(children=[read_odf_sheet(reader, table) for table in tables])
    for kind in ("presentation", "drawing"):
        if has_child(body, kind):
            pages = children_named(child_at(body, kind), "page")
            return Node(children=[reader.slide(page) for page in pages])
    return None
