from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import TextSettings, WordSettings
from pipeline.runner.stage import Job, stage
from pipeline.stages.lemmatize import lemmatize

if TYPE_CHECKING:
    from pipeline.text.stream import Stream
    from pipeline.text.vocabulary import Filtered


@stage(needs=[lemmatize], reads=["text", "words"], slow_imports=["gensim", "pipeline.text.vocabulary"])
def filter_words(job: Job, stream: Stream, text: TextSettings, words: WordSettings) -> Filtered:
    """Join phrases, then drop stop words and words too rare or too common to tell topics apart."""
    from pipeline.text.english import load_english
    from pipeline.text.vocabulary import choose_terms

    filtered = choose_terms(stream, load_english(), text, words)
    job.notes.extend(filtered.notes)
    return filtered
