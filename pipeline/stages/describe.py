from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.runner.stage import Job, stage
from pipeline.stages.vectorize import vectorize

if TYPE_CHECKING:
    from pipeline.analysis.results import Description
    from pipeline.text.corpus import Corpus


@stage(needs=[vectorize])
def describe(job: Job, corpus: Corpus) -> Description:
    """Count the reviews, products and words, and what was left out."""
    from pipeline.analysis.description import describe_data

    return describe_data(corpus.reading, corpus.tokens)
