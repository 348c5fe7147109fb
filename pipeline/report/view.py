"""One view, with all that has been made of it, as the report and the thesis are handed it."""

from dataclasses import dataclass

from pipeline.analysis.results import Names, ViewSummary
from pipeline.report.exhibits import Figure, Table


@dataclass(frozen=True)
class View:
    summary: ViewSummary
    names: Names
    tables: tuple[Table, ...]
    figures: tuple[Figure, ...]
    ldavis: str = ""  # only the report shows it
