from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.runner.stage import Job, stage
from pipeline.stages.filter import filter_words
from pipeline.stages.subset import subset

if TYPE_CHECKING:
    from pipeline.reviews.reading import Reading
    from pipeline.text.corpus import Corpus
    from pipeline.text.vocabulary import Filtered


@stage(needs=[subset, filter_words])
def vectorize(job: Job, reading: Reading, filtered: Filtered) -> Corpus:
    """Leave out reviews with no words, and save the dictionary and the bags of words."""
    from pipeline.text.corpus import build_corpus, write_corpus

    corpus = build_corpus(reading, filtered)
    write_corpus(corpus, job.path)
    return corpus
