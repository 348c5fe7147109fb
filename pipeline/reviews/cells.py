"""A file's content as a table of text, whatever its format."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

TEXT = pa.large_string()  # as pandas holds text, so that handing it over copies nothing


@dataclass(frozen=True)
class Cells:
    table: pa.Table  # every column is TEXT
    kind: str  # the format, in words
    unit: str  # what the user counts to find a row: "line", "row" or "record"
    places: np.ndarray  # each row's number in that unit, from 1
    damaged: Sequence[int] = ()  # the places of the rows that could not be split into cells


def cell_text(value: Any) -> str:
    """A value from JSON, Excel or Parquet as a CSV file would hold it."""
    if isinstance(value, str):
        # JSON can spell half of a character, which no text can hold.
        return value if value.isascii() else value.encode(errors="ignore").decode()
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)


def text_column(values: Iterable[Any]) -> pa.Array:
    return pa.array([cell_text(value) for value in values], TEXT)


def distinct_names(header: Iterable[str]) -> list[str]:
    """Column names that can be told apart: a second "Text" is "Text (2)"."""
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for cell in header:
        name = stem = " ".join(cell.split()) or "unnamed"
        while name in names:
            seen[stem] += 1
            name = f"{stem} ({seen[stem] + 1})"
        names[name] = None
    return list(names)
