from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.config.schema import VIEWS
from pipeline.runner.stage import Job, stage
from pipeline.stages.measure import measure
from pipeline.stages.sweep import sweep
from pipeline.stages.ties import ties
from pipeline.stages.train import train
from pipeline.stages.vectorize import vectorize

if TYPE_CHECKING:
    from pipeline.findings.product_ties import Ties
    from pipeline.findings.results import ViewSummary
    from pipeline.findings.study import Study
    from pipeline.selection.results import Swept, Trained
    from pipeline.text.corpus import Corpus


@stage(
    needs=[vectorize, sweep, train, measure, ties],
    reads=["report.top_words", "report.relevance", "report.hide", "report.examples", "notice"],
    views=VIEWS,
)
def analyse(
    job: Job,
    corpus: Corpus,
    swept: Swept,
    trained: Trained,
    study: Study,
    judged: Ties,
    top_words: int,
    relevance: float,
    hide: tuple[str, ...],
    examples: int,
    notice: str,
) -> ViewSummary:
    """Rank each topic's words, pick its typical reviews and flag what needs a second look."""
    from pipeline.findings.summary import summarize

    summary = summarize(
        job.view, corpus, swept.selection, trained, study, judged, top_words, relevance, hide, examples
    )
    return replace(summary, notice=notice)
