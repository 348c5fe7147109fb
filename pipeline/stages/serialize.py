from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.runner.stage import Job, stage
from pipeline.stages.subset import subset
from pipeline.stages.vectorize import vectorize

if TYPE_CHECKING:
    from pipeline.reviews.reading import Reading
    from pipeline.text.corpus import Corpus


@stage(needs=[subset, vectorize], part_of="vectorize")
def serialize(job: Job, reading: Reading, corpus: Corpus) -> None:
    """Save the dictionary, the bags of words and the reviews."""
    from pipeline.text.corpus import write_corpus

    has_words = reading.reviews["id"].isin(corpus.reading.reviews["id"])
    write_corpus(corpus, reading.reviews[~has_words], job.path)
