from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import ALL_VIEWS
from pipeline.runner.shelf import shelf_of
from pipeline.runner.stage import Job, stage
from pipeline.stages.analyse import analyse
from pipeline.stages.answers import answers

if TYPE_CHECKING:
    from pipeline.findings.results import ViewSummary
    from pipeline.report.exhibits import Figure
    from pipeline.report.roster import Answers


@stage(
    needs=[answers, analyse], reads=["report.font"], views=ALL_VIEWS, slow_imports=["pipeline.report.figures"]
)
def figures(job: Job, found: Answers, summary: ViewSummary | None, font: str) -> tuple[Figure, ...]:
    """Draw the top words, the map and the findings."""
    from pipeline.report.figures import named_figures

    with shelf_of(job, "figures", "pipeline.report.figures") as shelf:
        drawn = named_figures(found, summary, font, shelf.made)
    for figure in drawn:
        job.write_all(figure.files())
    return drawn
