"""Take files out of their compression or archive. Formats are told by content, never by name."""

import bz2
import errno
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Generator, Iterator
from functools import partial
from os import fstat
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from pipeline.errors import UserError
from pipeline.reviews.limits import check_sheet, check_size
from pipeline.reviews.sources import review_names

ZIP = b"PK\x03\x04"
COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
FILLED_CELL = re.compile(rb'<(?:x:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
MAX_LAYERS = 3
# Zip files report a password or an unknown method as RuntimeError, and a garbled index as ValueError.
BROKEN = (EOFError, OSError, RuntimeError, ValueError, BadZipFile, zlib.error, lzma.LZMAError)


def files_in(path: Path) -> Generator[tuple[str, IO[bytes]]]:
    """Each file's path inside the archive ("" if there is none) and its content, seekable until the next.

    It is unpacked to disk, so an oversized one never fills the memory.
    """
    packed_size = path.stat().st_size
    check_size(packed_size, packed_size)
    with path.open("rb") as file:
        try:
            yield from _unpacked(file, "", file, MAX_LAYERS)
        except BROKEN as error:
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise UserError(
                f"The archive is truncated, damaged or locked ({error}). Download it again, or unpack it "
                "yourself."
            ) from None


def first_bytes(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    start = stream.read(8)
    stream.seek(0)
    return start


def _unpacked(stream: IO[bytes], name: str, file: IO[bytes], layers: int) -> Iterator[tuple[str, IO[bytes]]]:
    members = _members(stream, fstat(file.fileno()).st_size) if layers else None
    if members is None:
        stream.seek(0)
        yield name, stream
    for member, open_member in (members or {}).items():
        with open_member() as inner, TemporaryFile() as copy:
            while block := inner.read(2**22):
                copy.write(block)
                check_size(copy.tell(), file.tell())
            yield from _unpacked(copy, f"{name}/{member}".strip("/"), file, layers - 1)


def _members(stream: IO[bytes], packed_size: int) -> dict[str, Callable[[], IO[bytes]]] | None:
    """How to open each file that is packed in `stream`; None if it is not packed."""
    start = first_bytes(stream)
    for signature, open_compressed in COMPRESSIONS.items():
        if start.startswith(signature):
            return {"": partial(open_compressed, stream)}
    if not start.startswith(ZIP):
        return None
    archive = ZipFile(stream)
    if WORKBOOK_PARTS & set(archive.namelist()):
        check_size(sum(part.file_size for part in archive.infolist()), packed_size)
        _check_sheets(archive)
        return None
    names = review_names(archive.namelist())
    if not names:
        raise UserError("The archive holds no CSV, JSON or Excel file. Give the file of reviews.")
    check_size(sum(archive.getinfo(name).file_size for name in names), packed_size)
    return {name: partial(archive.open, name) for name in names}


def _check_sheets(workbook: ZipFile) -> None:
    """A sheet is loaded as a full grid, so one stray cell in its far corner would take all the memory."""
    for name in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, workbook.namelist()):
        filled, last_column, last_row, rest = 0, b"A", 1, b""
        with workbook.open(name) as part:
            while block := part.read(2**22):
                whole, _, rest = (rest + block).rpartition(b">")
                if cells := FILLED_CELL.findall(whole + b">"):
                    filled += len(cells)
                    columns = {last_column, *(column for column, _ in cells)}
                    last_column = max(columns, key=lambda letters: (len(letters), letters))
                    last_row = max(last_row, int(cells[-1][1]))
        width = sum((letter - 64) * 26**place for place, letter in enumerate(last_column[::-1]))
        check_sheet(width * last_row, filled, f"{last_column.decode()}{last_row}")
