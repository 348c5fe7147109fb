"""A file in, a Reading out."""

from pathlib import Path

import pandas as pd

from pipeline.config.schema import InputSettings
from pipeline.reviews.reading import Reading

COLUMNS = {
    "id": "Id", "text": "Text", "title": "Summary", "product": "ProductId", "user": "UserId",
    "stars": "Score", "date": "Time", "helpful_votes": "HelpfulnessNumerator",
    "total_votes": "HelpfulnessDenominator",
}  # fmt: skip


def read_reviews(path: Path, settings: InputSettings) -> Reading:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    reviews = pd.DataFrame({role: table[name] for role, name in COLUMNS.items()})
    reviews = reviews.astype(
        {"id": "int64", "stars": float, "helpful_votes": "Int64", "total_votes": "Int64"}
    )
    reviews["date"] = pd.to_datetime(reviews["date"].astype("int64"), unit="s")
    reviews.loc[reviews["helpful_votes"] > reviews["total_votes"], ["helpful_votes", "total_votes"]] = pd.NA
    reading = Reading(reviews, path.name, "Kaggle Reviews.csv", COLUMNS, len(reviews), {})
    return reading.without(reviews["text"].str.strip() == "", "No review text")
