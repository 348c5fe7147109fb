from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.runner.stage import Job, stage
from pipeline.stages.measure import measure
from pipeline.stages.ties import ties

if TYPE_CHECKING:
    from pipeline.findings.groups import Categories
    from pipeline.findings.product_ties import Ties
    from pipeline.findings.study import Study


@stage(needs=[measure.of("topics"), ties.of("topics")])
def categories(job: Job, topics: Study, judged: Ties) -> Categories:
    """Give each product the category that the file lacks: its largest topic."""
    from pipeline.findings.groups import categories_of

    return categories_of(topics, judged[0])
