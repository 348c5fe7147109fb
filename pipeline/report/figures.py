"""The figures that show names: fonts for those names, then each chart drawn and saved."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import call

import pandas as pd

from pipeline.errors import UserError
from pipeline.findings.results import ViewSummary
from pipeline.report.drawing import Drawing
from pipeline.report.exhibits import Figure
from pipeline.report.finding_charts import finding_chart
from pipeline.report.fonts import find_fonts
from pipeline.report.plotting import finish, style
from pipeline.report.roster import Answers
from pipeline.report.topic_charts import top_words, topic_map

MOST_TOPICS = 60  # that stay legible on one page

Chart = Callable[[], tuple[str, Drawing]]  # gives the caption too


def named_figures(
    answers: Answers, summary: ViewSummary | None, font: str, made: Callable[..., Figure] = call
) -> tuple[Figure, ...]:
    """A figure for each finding that is no mere detail; with a `summary`, also those of its model.

    `made` calls a function, or recalls what it gave for the same arguments.
    """
    names = answers.roster.table["name"]
    words = summary.words["word"][summary.words["topic"] <= MOST_TOPICS] if summary else []
    groups = (
        name for each in answers.findings.found.values() if each.by for name in answers.groups(each).unique()
    )
    families, missing = find_fonts("".join([*names.head(MOST_TOPICS), *words, *groups]), font)
    _require_letters(names[answers.roster.table["typed"]], missing)
    stand_ins = dict.fromkeys(map(ord, missing), "?")  # a stray letter in a review must not stop the run
    cut = f". Only the {MOST_TOPICS} largest are drawn" if len(names) > MOST_TOPICS else ""
    return tuple(
        made(_figure, name, chart, families, cut, answers.notice)
        for name, chart in _charts(answers, summary, stand_ins)
    )


def _figure(name: str, chart: Chart, families: Sequence[str], cut: str, notice: str) -> Figure:
    with style(families):
        caption, drawing = chart()
        return finish(drawing.canvas, name, f"{caption}{cut}.", notice)


def _require_letters(typed: pd.Series, missing: str) -> None:
    for name in typed:
        if lacking := [f"{each} (U+{ord(each):04X})" for each in missing if each in name]:
            raise UserError(
                f'No installed font can draw {", ".join(lacking[:3])} in the name "{name}". Install a'
                " font for that script, such as one of the free Noto fonts (for Chinese, Japanese and Korean:"
                " Noto Sans CJK, on Debian and Ubuntu `apt install fonts-noto-cjk`), or change the name."
            )


def _charts(
    answers: Answers, summary: ViewSummary | None, stand_ins: dict[int, str]
) -> Iterator[tuple[str, Chart]]:
    roster = answers.roster

    def titles(shown: pd.Series) -> pd.Series:
        shown = shown.head(MOST_TOPICS).str.translate(stand_ins)
        return shown.index.astype(str) + "  " + shown if roster.numbered else shown

    if summary:
        words = summary.words[summary.words["topic"] <= MOST_TOPICS]
        words, plain = words.assign(word=words["word"].str.translate(stand_ins)), titles(roster.shown())
        yield "top_words", partial(top_words, words, plain, roster.noun)
        places = summary.topics.set_index("topic").loc[plain.index]
        yield "topic_map", partial(topic_map, places, plain, roster.noun)
    for name, finding in answers.findings.found.items():
        if finding.rank != "detail":
            groups = answers.groups(finding).str.translate(stand_ins) if finding.by else None
            starred = bool(roster.starred(finding).any())
            yield name, partial(finding_chart, finding, titles(roster.shown(finding)), starred, groups)
