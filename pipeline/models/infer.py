"""What reviews are about, under a finished model. Deterministic, dense, and one review at a time."""

from collections.abc import Iterator

import numpy as np

from pipeline.models.kernels.fold_in import fold_in
from pipeline.models.topic_model import Shares, TopicModel
from pipeline.models.variational import expect, flat_gamma
from pipeline.text.tokens import Tokens, owners_of

FOLD_IN_ROUNDS = 15
REVIEWS_AT_A_TIME = 20_000


def infer_shares(model: TopicModel, tokens: Tokens) -> Shares:
    """Every review must have a word. For LDA these are gensim's own shares, gamma scaled to sum to one."""
    if not len(model.product_counts):
        bag = tokens.bag_of_words()
        gamma = flat_gamma(model, bag)
        expect(model, bag, gamma)
        gamma /= gamma.sum(axis=1, keepdims=True)
        return Shares(gamma, None)
    parts = [np.empty((0, model.k + 1))]
    for chunk in _chunks(tokens):
        counts = review_counts(model, chunk)
        counts = np.column_stack([counts[:, : model.k], counts[:, model.k :].sum(axis=1)])
        parts.append(counts / counts.sum(axis=1, keepdims=True))
    shares = np.concatenate(parts)
    return Shares(np.ascontiguousarray(shares[:, :-1]), shares[:, -1].copy())


def sentence_counts(model: TopicModel, tokens: Tokens) -> np.ndarray:
    """(S, K) expected tokens of each topic in each sentence."""
    parts = [_fold_in(model, chunk, by_sentence=True)[:, : model.k].copy() for chunk in _chunks(tokens)]
    return np.concatenate([np.empty((0, model.k), np.float32), *parts])


def review_counts(model: TopicModel, tokens: Tokens) -> np.ndarray:
    """(D, K + G) expected tokens of each topic, then of each product topic, in each review."""
    from scipy.sparse import csr_array

    if not len(model.product_counts):
        return _fold_in(model, tokens, by_sentence=False).astype(np.float64)
    reviews = owners_of(tokens.review_offsets)
    shape = (tokens.n_reviews, len(reviews))
    membership = csr_array((np.ones(len(reviews)), (reviews, np.arange(len(reviews)))), shape=shape)
    return membership @ _fold_in(model, tokens, by_sentence=True)


def _fold_in(model: TopicModel, tokens: Tokens, by_sentence: bool) -> np.ndarray:
    units = tokens.sentence_offsets if by_sentence else tokens.token_offsets
    reviews = tokens.review_offsets if by_sentence else np.arange(tokens.n_reviews + 1)
    phi = np.ascontiguousarray(np.vstack([model.topic_word, model.product_word]).T, np.float32)
    priors = np.float32(model.switch_prior), np.float32(model.product_prior)
    alpha = model.alpha.astype(np.float32)
    return fold_in(tokens.words, units, reviews, phi, alpha, *priors, FOLD_IN_ROUNDS)


def _chunks(tokens: Tokens) -> Iterator[Tokens]:
    for first in range(0, tokens.n_reviews, REVIEWS_AT_A_TIME):
        yield tokens.take(np.arange(first, min(first + REVIEWS_AT_A_TIME, tokens.n_reviews)))
