"""All that is shown of one view."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pipeline.errors import UserError
from pipeline.findings.examples import typical_examples
from pipeline.findings.flags import suggested_stop_words, topic_flags, verdicts
from pipeline.findings.prevalence import overall
from pipeline.findings.product_ties import Ties
from pipeline.findings.results import ViewSummary
from pipeline.findings.study import Study
from pipeline.findings.topic_words import (
    principal_coordinates,
    product_topic_table,
    relevance,
    topic_distances,
    word_table,
)
from pipeline.models.ranking import top_ids
from pipeline.models.topic_model import TopicModel
from pipeline.selection.results import Selection, Trained

if TYPE_CHECKING:
    from pipeline.text.corpus import Corpus

SEARCH_WORDS = 100


def summarize(
    view: str,
    corpus: "Corpus",
    selection: Selection,
    trained: Trained,
    study: Study,
    ties: Ties,
    top_words: int,
    relevance_weight: float,
    hide: tuple[str, ...],
    examples: int,
) -> ViewSummary:
    """Words in `hide` are left out of the lists and marks; every number is what it would be with them."""
    model, shares = trained.model, trained.shares
    shown = corpus.lexicon.shown(hide)
    if not shown.any():
        raise UserError("Every word is hidden. Take some out of config/hide.txt or report.hide.")
    scores = relevance(model.topic_word, corpus.tokens.lengths @ shares.topics, relevance_weight)
    likeliest = top_ids(model.counts, SEARCH_WORDS, shown)
    top, relevant = likeliest[:, :top_words], top_ids(scores, top_words, shown)
    topics = _topic_table(model, ties[0], overall(study).frame["share"].to_numpy())
    marked = [np.union1d(*pair) for pair in zip(top, relevant, strict=True)]
    return ViewSummary(
        view=view,
        engine=model.engine,
        alpha=model.alpha,
        mean_product_share=float(np.mean(study.product_shares, dtype=float))
        if study.product_shares
        else None,
        topics=topics,
        words=word_table(model, top),
        relevant_words=word_table(model, relevant, relevance=scores),
        search_words=word_table(model, likeliest),
        examples=typical_examples(corpus, trained, marked, examples),
        product_topics=product_topic_table(model, top_words, shown),
        suggested_stop_words=suggested_stop_words(model, shown),
        trace=_trace(model),
        levelled_off=trained.levelled_off,
        selection=selection,
        product_ties_note=ties[1],
    )


def _topic_table(model: TopicModel, topics: pd.DataFrame, sizes: np.ndarray) -> pd.DataFrame:
    distances = topic_distances(model.topic_word)
    x, y = principal_coordinates(distances).T
    flags = topic_flags(topics["npmi"].to_numpy(), sizes, distances, topics["unstable"].to_numpy())
    return topics.assign(size=sizes, verdict=verdicts(model), flags=flags, x=x, y=y)


def _trace(model: TopicModel) -> pd.DataFrame:
    measures = ["joint"] * len(model.joint_trace) + ["bound"] * len(model.bound_trace)
    steps, values = np.concatenate([model.joint_trace, model.bound_trace]).T
    return pd.DataFrame({"measure": measures, "step": steps.astype(int), "value": values})
