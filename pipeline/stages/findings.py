from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import ALL_VIEWS
from pipeline.runner.stage import Job, stage
from pipeline.stages.categories import categories
from pipeline.stages.measure import measure
from pipeline.stages.tally import tally

if TYPE_CHECKING:
    from pipeline.findings.finding import Findings
    from pipeline.findings.groups import Categories
    from pipeline.findings.study import Study


@stage(
    needs=[measure, tally, categories],
    reads=["findings.groups"],
    views=ALL_VIEWS,
    slow_imports=["pipeline.findings.questions"],
)
def findings(
    job: Job, shares: Study | None, mentions: Study, kinds: Categories, groups: tuple[str, ...]
) -> Findings:
    """Answer each question that the data can support."""
    from pipeline.findings.questions import find_all

    return find_all(shares or mentions, groups, kinds)
