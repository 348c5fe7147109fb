"""How tied each topic is to products: the intraclass correlation of its share within product families."""

import numpy as np
import pandas as pd

from pipeline.findings.flags import unstable
from pipeline.findings.pooling import pooled, seeds_note
from pipeline.findings.study import Study
from pipeline.findings.uncertainty import MIN_CLUSTERS, Estimate, membership

Ties = tuple[pd.DataFrame, str]  # a row for each topic, and the table's note


def judged_topics(quality: pd.DataFrame, study: Study) -> Ties:
    """The table of `quality`, with the ties to products and whether each topic is unstable."""
    ties, note = product_ties(study)
    return quality.merge(ties, on="topic").assign(unstable=unstable(quality)), note


def product_ties(study: Study) -> Ties:
    """A table of topic, icc, icc_low and icc_high, and its note."""
    has_products = study.facts["product"].notna().any()
    study = study.where(
        study.facts["family"].duplicated(keep=False), "that are the only one of their product"
    )
    table, families = pd.DataFrame({"topic": np.arange(1, study.k + 1)}), study.facts["family"].nunique()
    if families < MIN_CLUSTERS:
        few = f"they need {MIN_CLUSTERS} products with two or more reviews, not {families}"
        note = f"Ties to products are not available: {few if has_products else 'the file names no products'}."
        return table.assign(icc=np.nan, icc_low=np.nan, icc_high=np.nan), note
    ties = pooled(map(_icc, study.seeds())).intervals("icc").clip(0, 1)
    note = (
        f"The intraclass correlation (ICC) is 0 when reviews of one product are no more alike in a "
        f"{study.noun}'s share than any others, and 1 when the product settles it. It is measured on "
        f"{families:,} product families (jackknife). {seeds_note(study)} {study.account()}"
    )
    return table.join(ties.rename(columns={"low": "icc_low", "high": "icc_high"})), note


def _icc(study: Study) -> Estimate:
    clusters, adding = membership(study.facts["family"])
    sizes, sums = np.diff(adding.indptr)[:, None].astype(float), adding @ study.values
    parts = (
        np.ones_like(sizes),
        sizes,
        sizes**2,
        sums,
        sums**2 / sizes,
        adding @ study.values.astype(float) ** 2,
    )
    whole = _from_totals(*(part.sum(axis=0) for part in parts))
    without_each = _from_totals(*(part.sum(axis=0) - part for part in parts))
    return Estimate(whole, whole - without_each, clusters, np.full(study.k, len(clusters) - 1.0))


def _from_totals(
    families: np.ndarray,
    n: np.ndarray,
    size_squares: np.ndarray,
    total: np.ndarray,
    mean_squares: np.ndarray,
    squares: np.ndarray,
) -> np.ndarray:
    """The one-way ANOVA estimate."""
    within, between = (
        (squares - mean_squares) / (n - families),
        (mean_squares - total**2 / n) / (families - 1),
    )
    usual_size = (n - size_squares / n) / (families - 1)
    variance = between + (usual_size - 1) * within
    return np.divide(between - within, variance, out=np.full_like(variance, np.nan), where=variance > 1e-12)
