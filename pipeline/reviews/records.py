"""Formats in which each record names its own fields: JSON, JSON lines and SNAP's blocks."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from pipeline.errors import UserError
from pipeline.reviews.cells import TEXT, Cells, cell_text, distinct_names, text_column
from pipeline.reviews.limits import check_width

SNAP_KEYS = ("product/", "review/")
RECORDS_AT_A_TIME = 10_000

Records = Iterator[tuple[int, Any]]  # each with its place; what is not a dict is damaged


def read_json_lines(lines: pa.ChunkedArray) -> Cells:
    records = ((place, parse_json(line)) for place, line in _numbered(lines) if line.strip())
    return _tabulate(records, "JSON lines", "line")


def read_json(text: str) -> Cells:
    """A list of records, alone or under a key; or a dict of columns, as pandas writes by default."""
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"It is truncated or is not valid JSON ({error}). Export or download it again."
        ) from None
    return _tabulate(enumerate(_records_in(document), 1), "JSON", "record")


def read_snap(lines: pa.ChunkedArray) -> Cells:
    return _tabulate(_snap_records(lines), "SNAP text", "line")


def parse_json(line: str) -> Any:
    """The line's value; None if it has none."""
    try:
        return json.loads(line.rstrip(", "))
    except (ValueError, RecursionError):
        return None


def _numbered(lines: pa.ChunkedArray) -> Iterator[tuple[int, str]]:
    return enumerate((line for chunk in lines.chunks for line in chunk.to_pylist()), 1)


def _records_in(document: Any) -> Iterable[Any]:
    if isinstance(document, list):
        return document
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if lists:
        return max(lists, key=len)
    if values and all(isinstance(value, dict) for value in values):
        if not all(key.isdigit() for key in values[0]):
            return values  # records by their ids
        return ({name: column.get(row) for name, column in document.items()} for row in values[0])
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return (dict(zip(document, row, strict=True)) for row in zip(*values, strict=True))
    return [document]


def _snap_records(lines: pa.ChunkedArray) -> Records:
    """A record ends where a key comes again, or at a key after an empty line."""
    record: dict[str, str] = {}
    first, key, after_gap = 0, "", False
    for place, line in _numbered(lines):
        if line.startswith(SNAP_KEYS):
            key, _, value = line.partition(":")
            if key in record or (after_gap and "review/text" in record):
                yield first, record if "review/text" in record else None
                record = {}
            first = first if record else place
            record[key] = value
        elif record and line.strip():  # a value with a line break in it, as a few profile names have
            record[key] += "\n" + line
        after_gap = not line.strip()
    yield first, record if "review/text" in record else None


def _tabulate(records: Records, kind: str, unit: str) -> Cells:
    columns: dict[str, list[pa.Array]] = {}
    places: list[int] = []
    damaged: list[int] = []
    while batch := list(islice(records, RECORDS_AT_A_TIME)):
        rows = [_flat(record) for _, record in batch if isinstance(record, dict)]
        for name in dict.fromkeys(name for row in rows for name in row):
            if name not in columns:
                columns[name] = [pa.nulls(len(places), TEXT)]
                check_width(len(columns))
        for name, chunks in columns.items():
            chunks.append(text_column(row.get(name) for row in rows))
        for place, record in batch:
            (places if isinstance(record, dict) else damaged).append(place)
    table = pa.table(
        [pa.chunked_array(chunks) for chunks in columns.values()], distinct_names(map(cell_text, columns))
    )
    return Cells(table, kind, unit, np.array(places, int), damaged)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """{"review": {"text": ...}} as {"review.text": ...}."""
    if dict not in map(type, record.values()):
        return record
    flat: dict[str, Any] = {}
    for name, value in record.items():
        flat |= (
            {f"{name}.{key}": each for key, each in value.items()}
            if isinstance(value, dict)
            else {name: value}
        )
    return flat
