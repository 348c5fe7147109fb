from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import VIEWS, FactorSettings, ModelSettings, SweepSettings
from pipeline.runner.files import json_bytes
from pipeline.runner.shelf import shelf_of
from pipeline.runner.stage import Job, stage
from pipeline.stages.vectorize import vectorize

if TYPE_CHECKING:
    from pathlib import Path

    from pipeline.selection.results import Swept
    from pipeline.text.corpus import Corpus

SPARE_BYTES = 256 * 2**20  # of earlier fits, for going back to a setting


@stage(needs=[vectorize], reads=["model", "factors", "sweep", "pin"], views=VIEWS, fills_cores=True)
def sweep(
    job: Job,
    corpus: Corpus,
    model: ModelSettings,
    factors: FactorSettings | None,
    settings: SweepSettings,
    pin: Path | None,
) -> Swept:
    """Fit each K with several seeds, and choose one; or take both from the pin."""
    from pipeline.models.workers import Workers
    from pipeline.names.resuming import resumed
    from pipeline.selection.sweep import run_sweep

    with shelf_of(job, "fits", "pipeline.models.fit_many", SPARE_BYTES) as fits:
        workers = Workers(job.workers, job.dask, fits)
        if pin:
            swept = resumed(pin, corpus, model, factors, workers)
        else:
            swept = run_sweep(corpus, model, factors, settings, workers)
    chosen = swept.selection
    job.write("choice.json", json_bytes({"k": chosen.k, "swept": chosen.swept}))
    pinned = ["Continued from the pin." if chosen.continued else "As pinned."] if pin else []
    job.notes.append(
        " ".join([f"{job.view.capitalize()}: K = {chosen.k}.", *pinned, chosen.rule, *chosen.cautions])
    )
    return swept
