"""Cutting a long sheet into workbooks of a few thousand rows each.

Calamine reads a sheet only whole, and takes a hundred bytes for each of its cells.
"""

import io
import re
import shutil
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import ZIP_DEFLATED, ZipFile

_BYTES = 4_000_000  # of XML in a slice
_START, _END = b"<sheetData>", b"</sheetData>"
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_ROW = b'<row r="'  # one that knows its number, and so can come first
_SHARED = re.compile(r"(xl/)?(_rels/)?[^/]+")  # the list of sheets, the strings and the styles


def of(workbook: bytes, tab: str) -> Iterator[bytes]:
    """Rows keep their numbers. A short sheet comes whole, as does one in unusual markup."""
    with ZipFile(io.BytesIO(workbook)) as archive:
        path = _path_of(archive, tab)
        if not (path and (frame := _frame(archive, path))):
            yield workbook
            return
        rest = _without_sheets(archive)
        for rows in _runs_of_rows(archive, path):
            with ZipFile(copy := io.BytesIO(rest), "a") as sliced:
                sliced.writestr(path, rows.join(frame))
            yield copy.getvalue()


def _path_of(archive: ZipFile, tab: str) -> str | None:
    """None unless the sheet is a long one."""
    long = [part.filename for part in archive.infolist() if part.file_size > _BYTES]
    if not long:
        return None
    try:
        sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        ids = {sheet.get("name"): sheet.get(_LINK) for sheet in sheets}
        target = {link.get("Id"): link.get("Target") for link in links}[ids[tab]]
    except (KeyError, ParseError):
        return None
    return next((path for path in long if target in (f"/{path}", path.removeprefix("xl/"))), None)


def _frame(archive: ZipFile, path: str) -> tuple[bytes, bytes] | None:
    """What stands before the rows, and what stands after them: the merged cells."""
    with archive.open(path) as xml:
        block = xml.read(_BYTES)
        before, found, _ = block.partition(_START)
        while _END not in block and (more := xml.read(_BYTES)):
            block = block[-len(_END) :] + more
        if not found or _END not in block:
            return None
        # Calamine makes room for as many cells as this declares.
        before = re.sub(rb"<dimension [^>]*/>", b"", before)
        return before + _START, block[block.index(_END) :] + xml.read()


def _runs_of_rows(archive: ZipFile, path: str) -> Iterator[bytes]:
    with archive.open(path) as xml:
        rows = xml.read(_BYTES).partition(_START)[2]
        while _END not in rows:
            if (cut := rows.rfind(_ROW)) > 0:
                yield rows[:cut]
                rows = rows[cut:]
            rows += xml.read(_BYTES)
        yield rows.partition(_END)[0]


def _without_sheets(archive: ZipFile) -> bytes:
    with ZipFile(copy := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as rest:
        for path in filter(_SHARED.fullmatch, archive.namelist()):
            with archive.open(path) as source, rest.open(path, "w") as target:
                shutil.copyfileobj(source, target)
    return copy.getvalue()
