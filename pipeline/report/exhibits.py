"""A table or figure, defined once. Every format renders these definitions."""

import re
from dataclasses import dataclass

import pandas as pd

DEMO_NOTICE = "Demo data: generated reviews, not real ones."
SIGNIFICANCE = 0.05  # on adjusted p-values


@dataclass(frozen=True)
class Column:
    key: str  # its name in the frame, and its header in CSV
    heading: str  # its header for readers
    format: str = ""  # a format spec such as ".3f", ".1%" or ",d"; "p" for a p-value; "" for text


@dataclass(frozen=True)
class Table:
    name: str  # the file's stem
    caption: str
    frame: pd.DataFrame
    columns: tuple[Column, ...]
    note: str = ""

    def cells(self) -> list[list[str]]:
        """The rows as readers see them, not yet escaped for any format."""
        shown = [[show(value, column.format) for value in self.frame[column.key]] for column in self.columns]
        return [list(row) for row in zip(*shown, strict=True)]


@dataclass(frozen=True)
class Figure:
    name: str  # the file's stem
    caption: str
    pdf: bytes
    png: bytes


def show(value: object, spec: str) -> str:
    """A value as text. Tables, prose and macros all round here, so they cannot disagree."""
    if pd.isna(value):
        return "n/a"
    if not spec:
        return str(value)
    number = float(value)  # type: ignore[arg-type]
    if spec == "p":
        return "<0.001" if number < 0.001 else f"{number:.3f}"
    if spec.endswith("d"):
        return format(round(number), spec)
    return format(number, re.sub(r"^\+?", r"\g<0>z", spec))  # z: no sign on a value that rounds to zero
