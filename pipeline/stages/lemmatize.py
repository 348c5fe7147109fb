from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pipeline.runner.stage import Job, stage
from pipeline.stages.subset import subset

if TYPE_CHECKING:
    from pipeline.reviews.reading import Reading
    from pipeline.text.stream import Stream


@stage(
    needs=[subset],
    reads=["tagger", "text.lemmatizer", "text.spacy_model", "text.parts_of_speech", "text.include_title"],
)
def lemmatize(job: Job, reading: Reading, _tagger_version: dict[str, str], *settings: Any) -> Stream:
    """Split the reviews into sentences and words, and find each word's lemma."""
    from pipeline.text.english import load_english
    from pipeline.text.lemmas import Reader, lemmatize_reviews

    return lemmatize_reviews(reading.reviews, Reader(*settings), load_english(), job.workers)
