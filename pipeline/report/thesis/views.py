"""What each view brings to the chapter."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from pipeline.findings.results import ViewSummary
from pipeline.findings.samples import Sample
from pipeline.report.exhibits import Figure, Table
from pipeline.report.roster import Answers
from pipeline.report.thesis.document import Prose, Span
from pipeline.report.thesis.numbers import LOOSE_ICC, Stats, spans_of
from pipeline.report.thesis.results import Result, results_of


def by_name[Named: (Table, Figure)](exhibits: Iterable[Named], prefix: str) -> dict[str, Named]:
    """Every view has a table called "star_effects", so in the thesis each name gains a prefix."""
    return {each.name: replace(each, name=f"{prefix}-{each.name}") for each in exhibits}


@dataclass
class View:
    answers: Answers
    summary: ViewSummary | None  # the aspects have no model
    tables: dict[str, Table]
    figures: dict[str, Figure]
    sample: Sample
    n: Stats = field(default_factory=dict)  # its own numbers, once the macros are defined

    @property
    def name(self) -> str:
        return self.answers.view

    @property
    def noun(self) -> str:
        return self.answers.roster.noun

    @cached_property
    def results(self) -> list[Result]:
        return results_of(self.answers, self.tables, self.figures)

    @cached_property
    def theme_results(self) -> list[Result]:
        return results_of(self.answers.themes, self.tables, {}) if self.answers.themes else []

    @property
    def searched(self) -> bool:
        """Whether several values of K were compared."""
        return bool(self.summary and len(self.summary.selection.scores) > 1)

    @property
    def provisional(self) -> int:
        return int((~self.answers.roster.table["typed"]).sum())

    def marked(self, mark: str) -> list[Span]:
        """The numbers of those that are "junk", "unstable" or a "verdict"."""
        table = self.answers.roster.table
        return [self._span(each, "number", each, "d") for each in table.index[table[mark]]]

    @property
    def loose(self) -> list[Prose]:
        """The names of the sound ones that cut across products, by their whole interval."""
        assert self.summary
        roster, highs = self.answers.roster, self.summary.topics.set_index("topic")["icc_high"]
        names = (
            self._span(each, "name", roster.table["name"][each], "")
            for each in roster.sound()
            if highs[each] < LOOSE_ICC
        )
        return [Prose([Span("text", "“"), name, Span("text", "”")]) for name in names]

    def _span(self, number: int, stat: str, value: object, spec: str) -> Span:
        roster = self.answers.roster
        return spans_of(roster.kind, roster.table["key"][number], {stat: (value, spec)})[stat]
