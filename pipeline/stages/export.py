from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import VIEWS
from pipeline.runner.stage import Job, stage
from pipeline.stages.reported import reported
from pipeline.stages.vectorize import vectorize

if TYPE_CHECKING:
    from pipeline.models.topic_model import TopicModel
    from pipeline.text.corpus import Corpus


@stage(needs=[vectorize, reported], views=VIEWS, part_of="train")
def export(job: Job, corpus: Corpus, model: TopicModel) -> None:
    """Save the reported model as gensim's own."""
    from pipeline.models.gensim_export import save_gensim

    save_gensim(model, corpus.tokens.n_reviews, job.path("gensim/lda.model"))
