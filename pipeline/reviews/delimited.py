"""CSV and TSV.

A CSV library lets one unpaired quote swallow the rows after it. So lines are checked first: those that are
a whole row go to pyarrow as they are, and the few others are joined, requoted or counted as damaged.
"""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pipeline.config.schema import InputSettings
from pipeline.reviews.cells import TEXT, Cells, distinct_names
from pipeline.reviews.columns import HEADER_WITHIN, find_header
from pipeline.reviews.limits import check_width

SEPARATORS = "\t,;|"  # a file of one column gets the first, which leaves its commas alone
MAX_HEADER = 20_000  # characters of a line that are looked at to find the header
QUOTED = r'"[^"]*(?:""[^"]*)*"'
NUMBER = r'"?\d[\d./:-]*"?'


def read_delimited(lines: pa.ChunkedArray, settings: InputSettings) -> Cells:
    top = lines[:HEADER_WITHIN].to_pylist()
    headers = {
        each: find_header([_split(line[:MAX_HEADER], each) for line in top], settings) for each in SEPARATORS
    }
    separator = max(headers, key=lambda each: headers[each][1])
    start = headers[separator][0] + 1
    names = distinct_names(_split(top[start - 1], separator))
    check_width(len(names))

    body = lines[start:]
    cell = rf'(?:{QUOTED}| *(?:[^ "{separator}][^{separator}]*)?)'
    is_row = _matching(body, f"[{separator}]".join([cell] * len(names)))
    is_blank = _matching(body, rf"[\s{separator}]*")
    repaired, damaged = {}, []
    for first, end, cells in _irregular_rows(body, is_row, is_blank, separator, len(names)):
        is_row[first:end] = False
        if cells is None:
            damaged.append(start + first + 1)
        else:
            is_row[first] = True
            repaired[first] = separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
    is_row &= ~is_blank
    table = _parse(body, is_row, repaired, separator, names)
    return Cells(
        table,
        "TSV" if separator == "\t" and len(names) > 1 else "CSV",
        "line",
        np.flatnonzero(is_row) + start + 1,
        damaged,
    )


def _matching(lines: pa.ChunkedArray, pattern: str) -> np.ndarray:
    return np.array(pc.match_substring_regex(lines, f"^(?:{pattern})$"), dtype=bool)


def _split(row: str, separator: str) -> list[str]:
    """A row's cells. A quote that does not enclose a whole cell is an ordinary character."""
    cells = re.findall(rf"(?: *({QUOTED}) *|([^{separator}]*))[{separator}]", row + separator)
    return [quoted[1:-1].replace('""', '"') if quoted else bare for quoted, bare in cells]


def _irregular_rows(
    lines: pa.ChunkedArray, is_row: np.ndarray, is_blank: np.ndarray, separator: str, width: int
) -> Iterator[tuple[int, int, list[str] | None]]:
    """Each row that is not one well-formed line: its first line, its end, and its cells (None if damaged)."""
    closed = rf'(?: *+{QUOTED} *|(?! *")[^{separator}]*+)'
    open_cell = r' *"(?:[^"]++|"")*+'
    opens = re.compile(rf"(?:{closed}[{separator}])*+{open_cell}")
    ends = re.compile(rf"(?:{closed}[{separator}])*+{closed}")
    irregular = np.flatnonzero(~is_row & ~is_blank).tolist()
    if not irregular:
        return
    looks_like_row = _matching(lines, _row_shape(lines, is_row, separator, width)) & (width > 1)
    done = searched = 0
    for first in irregular:
        if first < done:
            continue
        span = [lines[first].as_py()]
        state = span[0]
        # Lines already searched in vain for a closing quote are not searched again, or time would be squared.
        while first >= searched and opens.fullmatch(state) and first + len(span) < len(lines):
            span.append(lines[first + len(span)].as_py())
            state = '"' + span[-1]  # the line goes on inside a quoted cell
        done = first + len(span)
        searched = max(searched, done - 1)
        if len(span) > 1 and ends.fullmatch(state):
            cells = _fitted(_split("\n".join(span), separator), width)
            swallows_rows = 2 * looks_like_row[first:done].sum() > (~is_blank[first:done]).sum()
            if not swallows_rows and (cells or not looks_like_row[first + 1 : done].any()):
                yield first, done, cells
                continue
        done = first + 1
        yield first, done, _single_line(span[0], separator, width)


def _row_shape(lines: pa.ChunkedArray, is_row: np.ndarray, separator: str, width: int) -> str:
    """A pattern that this file's rows match, with or without a stray quote, and a line of a review does not.

    Rows have numbers in the same columns, and no space after a separator as prose has.
    """
    rows = [_split(lines[row].as_py(), separator) for row in np.flatnonzero(is_row)[:100].tolist()]
    other = rf'(?:".*|[^ {separator}][^{separator}]*)?'
    shapes = []
    for column in range(width):
        numbers = sum(bool(re.fullmatch(NUMBER, row[column].strip())) for row in rows)
        spaced = sum(row[column].startswith(" ") for row in rows)
        shapes.append(
            (" " if 2 * spaced > len(rows) else "") + (NUMBER if numbers > 0.9 * len(rows) else other)
        )
    return f"[{separator}]".join(shapes)


def _single_line(line: str, separator: str, width: int) -> list[str] | None:
    cells = _split(line, separator)
    if separator == "\t":  # Amazon's TSV files quote nothing, so any quote in them may be unpaired
        return _fitted(cells, width) or _fitted(line.split(separator), width)
    bare = re.sub(rf"(?:^|(?<=[{separator}])) *{QUOTED} *(?=[{separator}]|$)", "", line).split(separator)
    unclosed = any(cell.lstrip().startswith('"') and cell.count('"') % 2 for cell in bare)
    return None if unclosed else _fitted(cells, width)


def _fitted(cells: list[str], width: int) -> list[str] | None:
    return cells[:width] if len(cells) >= width and not "".join(cells[width:]).strip() else None


def _parse(
    lines: pa.ChunkedArray, is_row: np.ndarray, repaired: dict[int, str], separator: str, names: list[str]
) -> pa.Table:
    tables = [pa.schema([(name, TEXT) for name in names]).empty_table()]
    end = 0
    for chunk in lines.chunks:
        start, end = end, end + len(chunk)
        texts = chunk.to_pylist()
        rows = [repaired.get(start + row, texts[row]) for row in np.flatnonzero(is_row[start:end]).tolist()]
        if rows:
            content = "\n".join([*rows, ""]).encode()
            tables.append(
                csv.read_csv(
                    pa.py_buffer(content),
                    csv.ReadOptions(column_names=names, block_size=len(content), use_threads=False),
                    csv.ParseOptions(delimiter=separator, newlines_in_values=True),
                    csv.ConvertOptions(column_types=tables[0].schema),
                )
            )
    return pa.concat_tables(tables)
