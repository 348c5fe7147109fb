from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import VIEWS, FactorSettings, ModelSettings
from pipeline.runner.stage import Job, stage
from pipeline.stages.sweep import sweep
from pipeline.stages.vectorize import vectorize

if TYPE_CHECKING:
    from pipeline.selection.results import Swept, Trained
    from pipeline.text.corpus import Corpus


@stage(needs=[vectorize, sweep], reads=["model", "factors"], views=VIEWS, fills_cores=True)
def train(
    job: Job, corpus: Corpus, swept: Swept, model: ModelSettings, factors: FactorSettings | None
) -> Trained:
    """Carry every seed's fit on over all reviews; save the reported model and each review's shares."""
    from pipeline.models.topic_model import save_model
    from pipeline.models.workers import Workers
    from pipeline.selection.training import continue_fits, shares_table, trained_from

    reviews, workers = corpus.reading.reviews, Workers(job.workers, job.dask)
    fits = swept.fits
    if not swept.final:
        fits = continue_fits(corpus, fits, model, factors, workers, swept.anchor)
    trained = trained_from(corpus.tokens, fits, workers, keep_numbering=swept.final)
    save_model(trained.model, job.path("model.npz"))
    shares_table(reviews["id"], trained.shares).to_parquet(job.path("shares.parquet"), index=False)
    if not trained.levelled_off:
        setting = "model.gensim_passes" if trained.model.engine.startswith("gensim") else "model.sweeps"
        job.notes.append(f"{job.view.capitalize()}: the fit has not levelled off. Raise {setting}.")
    return trained
