"""Choose the reviews to study: no repeats, and only those that the settings ask for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.config.schema import SubsetSettings
from pipeline.errors import UserError
from pipeline.reviews.batches import by_plain_batch
from pipeline.reviews.languages import expect_texts, foreign_texts
from pipeline.reviews.near_copies import near_copies
from pipeline.reviews.reading import Reading
from pipeline.reviews.repeats import (
    fingerprints,
    product_families,
    repeated_by_user,
    repeated_long_text,
    scraped_twice,
    seniority,
)
from pipeline.reviews.values import whole_stars

NEEDED_COLUMNS = {"products": "product", "stars": "stars", "first_date": "date", "last_date": "date"}

Rule = tuple[str, Callable[[pd.DataFrame], np.ndarray | pd.Series]]  # a reason, and the reviews it drops


def choose_reviews(reading: Reading, settings: SubsetSettings) -> Reading:
    """The reviews that pass every rule, in the file's order, each with its product's `family`."""
    reviews = reading.reviews
    for setting, column in NEEDED_COLUMNS.items():
        if getattr(settings, setting) and reviews[column].isna().all():
            raise UserError(
                f"subset.{setting} is set, but {reading.source} gives no {column}. Clear that setting, "
                f"or name the column in input.{column}_column."
            )
    if settings.english_only:
        expect_texts(len(reviews))
    notes = reading.notes + _unknown_products(reviews, settings)
    marked = reviews.join(fingerprints(reviews["text"])).assign(seniority=seniority(reviews))
    marked["scraped_twice"] = scraped_twice(marked, reading.extra_columns)
    for setting in ("keywords", "without_keywords"):
        if keywords := _keywords(getattr(settings, setting)):
            mentions = _mentions(reviews["text"], keywords)
            marked[f"subset.{setting}"] = mentions.any(axis=1)
            if absent := ", ".join(mentions.columns[~mentions.any()]):
                notes += (f"subset.{setting} names words that no review mentions: {absent}.",)
    reading = replace(reading, reviews=marked.assign(family=product_families(marked)), notes=notes)
    for reason, drops in _rules(settings):
        before = len(reading.reviews)
        reading = reading.without(drops(reading.reviews), reason)
        pa.default_memory_pool().release_unused()
        if reading.reviews.empty:
            raise UserError(
                f'No review is left: the last {before:,} went as "{reason}". Widen the limits under [subset].'
            )
    groups = {name: reading.reviews[name].cat.remove_unused_categories() for name in reading.extra_columns}
    return replace(reading, reviews=reading.reviews[[*reviews.columns, "family"]].assign(**groups))


def _rules(settings: SubsetSettings) -> Iterator[Rule]:
    # Products come first, or a review would be lost whose first copy stands under a sibling product.
    if settings.products:
        wanted = [product.strip().lower() for product in settings.products]
        yield "Not a chosen product", lambda reviews: ~reviews["product"].str.lower().isin(wanted)
    yield "Repeat by the same reviewer", repeated_by_user
    yield "Repeat of a long text", repeated_long_text
    yield "Row scraped twice", lambda reviews: reviews["scraped_twice"]
    if settings.english_only:
        yield "Not in English", _not_in_english
    if settings.near_copies:
        yield (
            "Near-copy of another review",
            lambda reviews: near_copies(reviews["text"], reviews["seniority"].to_numpy()) >= 0,
        )
    if settings.stars:
        yield "Not a chosen star rating", lambda reviews: ~whole_stars(reviews["stars"]).isin(settings.stars)
    if settings.first_date or settings.last_date:
        yield "No date", lambda reviews: reviews["date"].isna()
    if settings.first_date:
        yield f"Written before {settings.first_date}", lambda reviews: reviews["date"] < settings.first_date
    if settings.last_date:
        yield (
            f"Written after {settings.last_date}",
            lambda reviews: reviews["date"].dt.normalize() > settings.last_date,
        )
    if _keywords(settings.keywords):
        yield "No chosen keyword", lambda reviews: ~reviews["subset.keywords"]
    if _keywords(settings.without_keywords):
        yield "Has an unwanted keyword", lambda reviews: reviews["subset.without_keywords"]
    if settings.min_words:
        yield (
            f"Fewer than {settings.min_words:,} words",
            lambda reviews: _lengths(reviews["text"]) < settings.min_words,
        )
    if settings.max_words:
        yield (
            f"More than {settings.max_words:,} words",
            lambda reviews: _lengths(reviews["text"]) > settings.max_words,
        )
    if settings.sample:
        generator = np.random.default_rng(settings.seed)
        yield (
            "Not in the random sample",
            lambda reviews: generator.permutation(len(reviews)) >= settings.sample,
        )


def _not_in_english(reviews: pd.DataFrame) -> np.ndarray:
    is_foreign, is_told = foreign_texts(reviews["text"])
    if 2 * is_foreign.sum() > is_told.sum():
        raise UserError(
            f"Most of the reviews are not in English ({is_foreign.sum():,} of the {is_told.sum():,} that are "
            "long enough to tell), and the stop words, lemmas and aspects are English. Use English "
            "reviews, or go on with all of them by setting subset.english_only = false."
        )
    return is_foreign


def _unknown_products(reviews: pd.DataFrame, settings: SubsetSettings) -> tuple[str, ...]:
    if not settings.products:
        return ()
    known = set(reviews["product"].dropna().str.lower().unique())
    unknown = [product for product in settings.products if product.strip().lower() not in known]
    return (f"subset.products names products that have no review: {', '.join(unknown)}.",) if unknown else ()


def _keywords(typed: tuple[str, ...]) -> list[str]:
    return [part.strip().lower() for each in typed for part in each.split(",") if part.strip()]


def _mentions(texts: pd.Series, keywords: list[str]) -> pd.DataFrame:
    """A column for each keyword: whether each text mentions it, with or without accents."""
    patterns = dict(zip(keywords, map(_pattern, _unaccented(pa.array(keywords)).to_pylist()), strict=True))

    def of_batch(batch: pa.Array) -> pd.DataFrame:
        bare = _unaccented(batch)
        return pd.DataFrame({word: pc.match_substring_regex(bare, each) for word, each in patterns.items()})

    return pd.concat(by_plain_batch(of_batch, texts), ignore_index=True)


def _unaccented(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKD"), r"([a-z])\p{Mn}+", r"\1")


def _pattern(keyword: str) -> str:
    """Whole words, in the singular or the plural; a space or a hyphen stands for either, or for none."""
    forms = [r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", form))) for form in _forms(keyword)]
    return rf"(?:^|[^\pL\pN])(?:{'|'.join(forms)})(?:$|[^\pL\pN])".replace("'", "['’]")


def _forms(word: str) -> list[str]:
    endings = [
        ("$", "s"),
        ("(?<=[sxzho])$", "es"),
        ("y$", "ies"),
        ("(?<=[^s])s$", ""),
        ("ies$", "y"),
        ("(?<=[sxzho])es$", ""),
        # Named, or "cafe" would find "caves".
        ("(l|lea|loa|hoo)f$", r"\1ves"),
        ("(l|lea|loa|hoo)ves$", r"\1f"),
        ("(kni|li|wi)fe$", r"\1ves"),
        ("(kni|li|wi)ves$", r"\1fe"),
    ]
    return [word, *(re.sub(old, new, word) for old, new in endings)]


def _lengths(texts: pd.Series) -> np.ndarray:
    return np.concatenate(
        by_plain_batch(lambda batch: [len(text.split()) for text in batch.to_pylist()], texts)
    )
