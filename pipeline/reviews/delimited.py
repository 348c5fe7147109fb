"""CSV and TSV.

A CSV library lets one unpaired quote swallow the rows after it. So lines are checked first: those that are
a whole row go to pyarrow as they are, and the few others are joined, requoted or counted as damaged.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import numpy as np
import pyarrow as pa
from pyarrow import csv

from pipeline.config.schema import InputSettings
from pipeline.reviews.batches import matching
from pipeline.reviews.cells import TEXT, Cells, check_damage, distinct_names, listed_places
from pipeline.reviews.headers import HEADER_WITHIN, check_above, check_not_header, find_header
from pipeline.reviews.limits import check_width
from pipeline.threads import threaded

SEPARATORS = "\t,;|"  # a file of one column gets the first, which leaves its commas alone
MAX_HEADER = 20_000  # characters of a line that are looked at to find the header
QUOTED = r'"[^"]*(?:""[^"]*)*"'
NUMBER = r'"?\d[\d./:-]*"?'
SURE_NUMBERS = 2  # lines with numbers in so many of the right columns are rows, whatever the quotes say

Row = tuple[int, int, list[str] | None]  # its first line, its end, and its cells (None if damaged)


def read_delimited(lines: pa.ChunkedArray, settings: InputSettings) -> Cells:
    top = lines[:HEADER_WITHIN].to_pylist()
    headers = {
        each: find_header([_split(line[:MAX_HEADER], each) for line in top], settings) for each in SEPARATORS
    }
    separator = max(headers, key=lambda each: headers[each][1])
    start = headers[separator][0] + 1
    names = distinct_names(_split(top[start - 1], separator))
    check_width(len(names))
    check_above([_split(line, separator) for line in top[: start - 1]], names, f"line {start}")

    body = lines[start:]
    cell = rf'(?:{QUOTED}| *(?:[^ "{separator}][^{separator}]*)?)'
    is_row = _matching(body, f"[{separator}]".join([cell] * len(names)))
    is_blank = _matching(body, rf"[\s{separator}]*")
    irregular, doubtful = _settled_rows(body, is_row, is_blank, separator, len(names))
    repaired, damaged = {}, []
    for first, end, cells in irregular:
        is_row[first:end] = False
        if cells is None:
            damaged.append(first)
        else:
            is_row[first] = True
            repaired[first] = separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
    is_row &= ~is_blank
    places = [start + first + 1 for first in damaged]
    _check_damaged(
        [_split(body[row].as_py(), separator) for row in damaged[:1000]], places, names, is_row.sum()
    )
    return Cells(
        _parse(body, is_row, repaired, separator, names),
        "TSV" if separator == "\t" and len(names) > 1 else "CSV",
        "line",
        np.flatnonzero(is_row) + start + 1,
        places,
        _doubts([start + first + 1 for first in doubtful]),
    )


def _check_damaged(rows: list[list[str]], places: list[int], names: list[str], whole: int) -> None:
    for cells, place in zip(rows, places, strict=False):
        check_not_header(cells, names, f"Line {place:,}")
    if rows:
        width = Counter(map(len, rows)).most_common(1)[0][0]
        cause = (
            f": they have {width} cells and the header has {len(names)}. Mend the header, or export it again."
        )
        check_damage("line", places, whole, cause if width != len(names) else ": a quote never closes.")


def _doubts(places: list[int]) -> tuple[str, ...]:
    note = (
        f"Cells that hold lines which look like rows: {len(places):,} ({listed_places('line', places)}). "
        "Each was read as one cell; if it is not, delete the stray quote at its start."
    )
    return (note,) if places else ()


def _matching(lines: pa.ChunkedArray, pattern: str) -> np.ndarray:
    return matching(lines, f"^(?:{pattern})$")


def _split(row: str, separator: str) -> list[str]:
    """A row's cells. A quote that does not enclose a whole cell is an ordinary character."""
    cells = re.findall(rf"(?: *({QUOTED}) *|([^{separator}]*))[{separator}]", row + separator)
    return [quoted[1:-1].replace('""', '"') if quoted else bare for quoted, bare in cells]


def _settled_rows(
    lines: pa.ChunkedArray, is_row: np.ndarray, is_blank: np.ndarray, separator: str, width: int
) -> tuple[list[Row], list[int]]:
    """The rows that are not one well-formed line, and the first lines of those that may hide other rows.

    The file is first read as valid CSV. That stands unless it leaves damage, or puts into one cell lines
    that are beyond doubt rows.
    """
    rows = list(_irregular_rows(lines, is_row, is_blank, separator, width, np.zeros(len(lines), bool)))
    if not rows or width == 1:
        return rows, []
    sure = is_row & ~is_blank
    for first, end, _ in rows:
        sure[first:end] = False
    samples = [_split(lines[row].as_py(), separator) for row in np.flatnonzero(sure)[:100].tolist()]
    samples += [cells for _, _, cells in rows[:100] if cells]
    shape = _row_shape(samples, separator, width)
    like_row = _matching(lines, shape)
    if all(cells and (end > first + 1 or separator != "\t") for first, end, cells in rows):
        fits = like_row | is_blank
        doubtful = [first for first, end, _ in rows if end > first + 1 and fits[first:end].all()]
        if not doubtful or shape.count(NUMBER) < SURE_NUMBERS:
            return rows, doubtful if NUMBER in shape else []
    return list(_irregular_rows(lines, is_row, is_blank, separator, width, like_row)), []


def _irregular_rows(
    lines: pa.ChunkedArray,
    is_row: np.ndarray,
    is_blank: np.ndarray,
    separator: str,
    width: int,
    looks_like_row: np.ndarray,
) -> Iterator[Row]:
    """Each row that is not one well-formed line. A quoted cell may not swallow what `looks_like_row`."""
    closed = rf'(?: *+{QUOTED} *|(?! *")[^{separator}]*+)'
    open_cell = r' *"(?:[^"]++|"")*+'
    opens = re.compile(rf"(?:{closed}[{separator}])*+{open_cell}")
    ends = re.compile(rf"(?:{closed}[{separator}])*+{closed}")
    done = searched = 0
    for first in np.flatnonzero(~is_row & ~is_blank).tolist():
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


def _row_shape(rows: list[list[str]], separator: str, width: int) -> str:
    """A pattern that this file's rows match, with or without a stray quote, and a line of a review does not.

    Rows have numbers in the same columns, and no space after a separator as prose has.
    """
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
    schema = pa.schema([(name, TEXT) for name in names])

    def parsed(place: tuple[int, pa.Array]) -> pa.Table:
        start, texts = place[0], place[1].to_pylist()
        kept = np.flatnonzero(is_row[start : start + len(texts)]).tolist()
        content = "\n".join([*(repaired.get(start + row, texts[row]) for row in kept), ""]).encode()
        if not kept:
            return schema.empty_table()
        return csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(column_names=names, block_size=len(content), use_threads=False),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            csv.ConvertOptions(column_types=schema),
        )

    starts = accumulate(map(len, lines.chunks), initial=0)
    return pa.concat_tables(
        [schema.empty_table(), *threaded(parsed, zip(starts, lines.chunks, strict=False))]
    )
