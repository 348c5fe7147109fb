from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pipeline.runner.stage import Job, stage
from pipeline.stages.subset import subset
from pipeline.stages.tokenize import tokenize

if TYPE_CHECKING:
    from pipeline.reviews.reading import Reading
    from pipeline.text.sentences import Sentences
    from pipeline.text.stream import Stream


@stage(
    needs=[subset, tokenize],
    reads=["tagger", "text.lemmatizer", "text.spacy_model", "text.parts_of_speech", "text.include_title"],
    slow_imports=["pipeline.text.lemmas", "pipeline.text.dictionary"],
)
def lemmatize(
    job: Job, reading: Reading, sentences: Sentences, _tagger_version: dict[str, str], *settings: Any
) -> Stream:
    """Find each word's lemma."""
    from pipeline.text.english import load_english
    from pipeline.text.lemmas import Reader, lemmatize_reviews

    return lemmatize_reviews(reading.reviews, sentences, Reader(*settings), load_english(), job.workers)
