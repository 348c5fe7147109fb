from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import VIEWS
from pipeline.runner.stage import Job, stage
from pipeline.stages.measure import measure
from pipeline.stages.train import train

if TYPE_CHECKING:
    from pipeline.findings.product_ties import Ties
    from pipeline.findings.study import Study
    from pipeline.selection.results import Trained


@stage(needs=[train, measure], views=VIEWS)
def ties(job: Job, trained: Trained, study: Study) -> Ties:
    """Judge each topic: its coherence, its stability and how far it is tied to products."""
    from pipeline.findings.product_ties import judged_topics

    return judged_topics(trained.quality, study)
