"""Choose the reviews to study."""

from dataclasses import replace

import pandas as pd

from pipeline.config.schema import SubsetSettings
from pipeline.reviews.reading import Reading


def choose_reviews(reading: Reading, settings: SubsetSettings) -> Reading:
    reviews = reading.reviews
    reading = replace(
        reading, reviews=reviews.assign(family=pd.factorize(reviews["product"])[0].astype("int32"))
    )
    return reading.without(reviews.duplicated(["user", "text"]), "Repeat by the same reviewer")
