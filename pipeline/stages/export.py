from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import VIEWS
from pipeline.runner.stage import Job, stage
from pipeline.stages.train import train
from pipeline.stages.vectorize import vectorize

if TYPE_CHECKING:
    from pipeline.selection.results import Trained
    from pipeline.text.corpus import Corpus


@stage(needs=[vectorize, train], views=VIEWS, part_of="train")
def export(job: Job, corpus: Corpus, trained: Trained) -> None:
    """Save the reported model as gensim's own."""
    from pipeline.models.gensim_export import save_gensim

    save_gensim(trained.model, corpus.tokens.n_reviews, job.path("gensim/lda.model"))
