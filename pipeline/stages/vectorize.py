from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.runner.stage import Job, stage
from pipeline.stages.filter import filter_words
from pipeline.stages.subset import subset
from pipeline.stages.tokenize import tokenize

if TYPE_CHECKING:
    from pipeline.reviews.reading import Reading
    from pipeline.text.corpus import Corpus
    from pipeline.text.sentences import Sentences
    from pipeline.text.vocabulary import Filtered


@stage(needs=[subset, tokenize, filter_words], slow_imports=["pipeline.text.corpus"])
def vectorize(job: Job, reading: Reading, sentences: Sentences, filtered: Filtered) -> Corpus:
    """Leave out reviews with no words, and put the rest together as the corpus."""
    from pipeline.text.corpus import build_corpus

    return build_corpus(reading, sentences, filtered)
