"""Take a file out of its compression or archive. Formats are told by content, never by name."""

import bz2
import errno
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from pipeline.errors import UserError
from pipeline.reviews.limits import MAX_SHEET_CELLS, check_size

ZIP = b"PK\x03\x04"
COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
TABLE_NAME = r"(?i)\.(csv|tsv|txt|jsonl?|ndjson|xlsx?|ods|parquet)(\.(gz|bz2|xz))?$"
NOT_DATA = r"(?i)(^|/)(\.|__MACOSX|hashes\.txt|readme|licen[cs]e)"
MAX_LAYERS = 3
# Zip files report a password or an unknown method as RuntimeError, and a garbled index as ValueError.
BROKEN = (EOFError, OSError, RuntimeError, ValueError, BadZipFile, zlib.error, lzma.LZMAError)


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, seekable. It is unpacked to disk, so an oversized one never fills the memory."""
    packed_size = path.stat().st_size
    check_size(packed_size, packed_size)
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        stream: IO[bytes] = file
        try:
            for _ in range(MAX_LAYERS):
                inner = _open_inner(stream, packed_size)
                if inner is None:
                    break
                stream = stack.enter_context(TemporaryFile())
                with inner:
                    while block := inner.read(2**22):
                        stream.write(block)
                        check_size(stream.tell(), file.tell())
        except BROKEN as error:
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise UserError(
                f"The archive is truncated, damaged or locked ({error}). Download it again, or unpack it "
                "yourself."
            ) from None
        stream.seek(0)
        yield stream


def first_bytes(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    start = stream.read(8)
    stream.seek(0)
    return start


def _open_inner(stream: IO[bytes], packed_size: int) -> IO[bytes] | None:
    start = first_bytes(stream)
    for signature, open_compressed in COMPRESSIONS.items():
        if start.startswith(signature):
            return open_compressed(stream)
    if not start.startswith(ZIP):
        return None
    archive = ZipFile(stream)
    if WORKBOOK_PARTS & set(archive.namelist()):
        check_size(sum(part.file_size for part in archive.infolist()), packed_size)
        _check_sheets(archive)
        return None
    tables = [n for n in archive.namelist() if re.search(TABLE_NAME, n) and not re.search(NOT_DATA, n)]
    tables = [name for name in tables if not name.lower().endswith(".txt")] or tables
    if len(tables) != 1:
        found = f"several tables ({', '.join(tables[:10])})" if tables else "no CSV, JSON or Excel file"
        raise UserError(f"The archive holds {found}. Unpack it, and give the one file of reviews.")
    check_size(archive.getinfo(tables[0]).file_size, packed_size)
    return archive.open(tables[0])


def _check_sheets(workbook: ZipFile) -> None:
    """A sheet is loaded as a full grid, so one stray cell in its far corner would take all the memory."""
    for name in workbook.namelist():
        with workbook.open(name) as part:
            corner = re.search(
                r'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', part.read(4096).decode("latin-1")
            )
        if corner:
            columns = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            if columns * int(corner[2]) > MAX_SHEET_CELLS:
                raise UserError(
                    f"A sheet reaches to cell {corner[1]}{corner[2]}, past the limit of {MAX_SHEET_CELLS:,} "
                    "cells. Copy the reviews to a new workbook."
                )
