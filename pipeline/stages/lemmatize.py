from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import TextSettings
from pipeline.runner.stage import Job, stage
from pipeline.stages.subset import subset

if TYPE_CHECKING:
    from pipeline.reviews.reading import Reading
    from pipeline.text.stream import Stream


@stage(needs=[subset], reads=["text"])
def lemmatize(job: Job, reading: Reading, text: TextSettings) -> Stream:
    """Split the reviews into sentences and words, and find each word's lemma."""
    from pipeline.text.english import load_english
    from pipeline.text.lemmas import lemmatize_reviews

    return lemmatize_reviews(reading.reviews, text, load_english(), job.workers)
