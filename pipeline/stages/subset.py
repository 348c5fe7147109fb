from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.config.schema import SubsetSettings
from pipeline.runner.stage import Job, stage
from pipeline.stages.ingest import ingest

if TYPE_CHECKING:
    from pipeline.reviews.reading import Reading


@stage(needs=[ingest], reads=["subset"])
def subset(job: Job, reading: Reading, settings: SubsetSettings) -> Reading:
    """Remove repeats, find the product families, and keep the reviews that the settings ask for."""
    from pipeline.reviews.subsets import choose_reviews

    chosen = choose_reviews(reading, settings)
    job.notes.extend(chosen.notes[len(reading.notes) :])
    return chosen
