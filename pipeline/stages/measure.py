from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import VIEWS
from pipeline.runner.stage import Job, stage
from pipeline.stages.train import train
from pipeline.stages.vectorize import vectorize

if TYPE_CHECKING:
    from pipeline.findings.study import Study
    from pipeline.selection.results import Trained
    from pipeline.text.corpus import Corpus


@stage(needs=[vectorize, train], views=VIEWS, slow_imports=["pipeline.models.blur"])
def measure(job: Job, corpus: Corpus, trained: Trained) -> Study:
    """Lay out the shares of every seed's topics as the findings take them."""
    from pipeline.findings.study import share_study
    from pipeline.models.blur import blur_of
    from pipeline.models.topic_model import Shares
    from pipeline.models.workers import Workers
    from pipeline.selection.training import shares_table

    seeds = [trained.shares, *(each.shares for each in trained.others)]
    blur = blur_of(trained.model, corpus.tokens, trained.shares, Workers(job.workers, ""))
    study = share_study(corpus.reading, corpus.tokens.lengths, seeds, blur)
    pooled = Shares(study.of(sum(study.fits[1:], study.fits[0])) / len(study.fits), None)
    ids = corpus.reading.reviews["id"].iloc[study.facts.index]
    shares_table(ids, pooled).to_parquet(job.path("pooled_shares.parquet"), index=False, use_dictionary=False)
    return study
