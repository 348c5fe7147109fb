"""Find reviews whose texts are the same, and the families of products that share them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.reviews.batches import by_plain_batch

# Two people do not write the same 60 characters (spaces aside; about 14 words) by chance.
LONG_TEXT = 60


def hashes_of(texts: pa.Array) -> np.ndarray:
    """64 bits for each text, the same in every process."""
    return pd.util.hash_array(texts.to_numpy(zero_copy_only=False), categorize=False)


def fingerprints(texts: pd.Series) -> pd.DataFrame:
    """For each text a `key` that ignores case, spacing and markup, and whether it `is_long`."""

    def of_batch(batch: pa.Array) -> pd.DataFrame:
        letters = pc.binary_join(pc.utf8_split_whitespace(batch), pa.scalar("", batch.type))
        is_long = pc.utf8_length(letters).to_numpy() >= LONG_TEXT
        return pd.DataFrame({"key": hashes_of(letters), "is_long": is_long})

    return pd.concat(by_plain_batch(of_batch, texts), ignore_index=True)


def seniority(reviews: pd.DataFrame) -> np.ndarray:
    """Each review's rank, from 0: the earliest first, then the lowest id. Of copies, the first is kept."""
    return np.argsort(reviews[["date", "id"]].sort_values(["date", "id"]).index.to_numpy())


def repeated_by_user(reviews: pd.DataFrame) -> pd.Series:
    """`reviews` holds their fingerprints and seniority, here and below."""
    return _later_copies(reviews, ["key", "user"]) & reviews["user"].notna()


def repeated_long_text(reviews: pd.DataFrame) -> pd.Series:
    return _later_copies(reviews, ["key"]) & reviews["is_long"]


def scraped_twice(reviews: pd.DataFrame, extra_columns: Iterable[str]) -> pd.Series:
    """Rows that equal an earlier one in all but their id, votes, page and file, where that cannot be chance.

    Many people write "Great" on one day. So a copy counts only if it has the same time of day, or the same
    product, day and title to a longer text, or stands in a run of copies, as those of a repeated page do.
    """
    of_the_review = [name for name in extra_columns if name != "source" and "page" not in name.split("_")]
    same = ["key", "title", "product", "user", "stars", "date", *of_the_review]
    # The other rules of repeats deal with the rest, and may prefer another copy.
    is_ours = reviews["user"].isna() & ~reviews["is_long"]
    if not is_ours.any():
        return is_ours
    is_copy, dates = reviews.duplicated(same), reviews["date"]
    has_time = dates.notna() & (dates != dates.dt.floor("100s"))  # nor a time zone's midnight
    lengths = reviews["text"].str.len()
    is_specific = reviews[["title", "product", "date"]].notna().all(axis=1) & (lengths >= 10)
    copies = reviews[["key", "is_long"]].assign(run=(~is_copy).cumsum(), length=lengths)[is_copy]
    runs = copies.drop_duplicates(["run", "key"]).groupby("run").agg({"is_long": "any", "length": "sum"})
    runs = runs.reindex(copies["run"]).set_axis(copies.index)
    in_a_page = runs["is_long"] | ((runs["length"] >= LONG_TEXT / 2) & dates[is_copy].notna())
    return is_ours & is_copy & (has_time | is_specific | in_a_page.reindex(reviews.index, fill_value=False))


def product_families(reviews: pd.DataFrame) -> np.ndarray:
    """A number for each review's family: products joined, directly or not, by the same long text.

    Short texts do not join: one shopper's "Great!" under tea and under dog food says nothing of the two.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(reviews)
    products, distinct = pd.factorize(reviews["product"])
    joins = reviews["is_long"].to_numpy() & (products >= 0)
    nodes = np.where(products >= 0, products, len(distinct) + np.arange(count))
    linked = pd.Series(nodes[joins])
    first_with_text = linked.groupby(reviews["key"].to_numpy()[joins]).transform("first")
    graph = coo_array((np.ones(len(linked), bool), (linked, first_with_text)), shape=(nodes.max() + 1,) * 2)
    return pd.factorize(connected_components(graph, directed=False)[1][nodes])[0].astype(np.int32)


def _later_copies(reviews: pd.DataFrame, same: list[str]) -> pd.Series:
    return reviews[[*same, "seniority"]].sort_values("seniority").duplicated(same).sort_index()
