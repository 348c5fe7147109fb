"""What reviews are about, under a finished model. Deterministic, dense, and one review at a time."""

from collections.abc import Callable

import numpy as np

from pipeline.models.kernels.fold_in import SIDE_BY_SIDE, Folding, fold_in
from pipeline.models.kernels.vectors import aligned_zeros, blocks, padded, side_by_side
from pipeline.models.topic_model import Shares, TopicModel
from pipeline.models.variational import flat_gamma, gamma_improver
from pipeline.models.workers import EVERY_CORE, Workers, in_threads
from pipeline.text.tokens import Tokens, owners_of

FOLD_IN_ROUNDS = 15
REVIEWS_AT_A_TIME = 2000


def infer_shares(model: TopicModel, tokens: Tokens, workers: Workers = EVERY_CORE) -> Shares:
    """Every review must have a word. For LDA these are gensim's own shares, gamma scaled to sum to one."""
    two_level = len(model.product_counts) > 0
    weigh = _words_of_factors(model) if two_level else _gamma(model)
    shares = Shares(np.empty((tokens.n_reviews, model.k)), np.empty(tokens.n_reviews) if two_level else None)

    def fill(rows: np.ndarray) -> None:
        weights = weigh(tokens.take(rows))
        weights /= weights.sum(axis=1, keepdims=True)
        shares.topics[rows] = weights[:, : model.k]
        if shares.product is not None:
            shares.product[rows] = weights[:, model.k :].sum(axis=1)

    in_threads(workers, fill, _chunks(tokens))
    return shares


def sentence_counts(model: TopicModel, tokens: Tokens) -> np.ndarray:
    """(S, K) expected tokens of each topic in each sentence."""
    phi = _phi(model)
    parts = [_fold_in(model, phi, tokens.take(rows), by_sentence=True)[0] for rows in _chunks(tokens)]
    return np.concatenate([np.empty((0, model.k), np.float32), *parts])


def review_counts(model: TopicModel, tokens: Tokens) -> np.ndarray:
    """(D, K + G) expected tokens of each topic, then of each product topic, in each review."""
    if len(model.product_counts):
        return _words_of_factors(model)(tokens)
    return _fold_in(model, _phi(model), tokens, by_sentence=False)[0].astype(np.float64)


def _gamma(model: TopicModel) -> Callable[[Tokens], np.ndarray]:
    improve = gamma_improver(model)

    def gamma_of(tokens: Tokens) -> np.ndarray:
        bag = tokens.bag_of_words()
        improve(bag, gamma := flat_gamma(model, bag))
        return gamma

    return gamma_of


def _words_of_factors(model: TopicModel) -> Callable[[Tokens], np.ndarray]:
    from scipy.sparse import csr_array

    phi = _phi(model)

    def counts_of(tokens: Tokens) -> np.ndarray:
        by_sentence, products = _fold_in(model, phi, tokens, by_sentence=True)
        n = len(by_sentence)
        membership = csr_array((np.ones(n), np.arange(n), tokens.review_offsets), (tokens.n_reviews, n))
        return np.hstack([membership @ by_sentence, products])

    return counts_of


def _phi(model: TopicModel) -> np.ndarray:
    return side_by_side(model.topic_word.T, model.product_word.T)


def _fold_in(
    model: TopicModel, phi: np.ndarray, tokens: Tokens, by_sentence: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Expected tokens: (U, K) of the topics in each sentence or review, and (D, G) of the product topics."""
    units = tokens.sentence_offsets if by_sentence else tokens.token_offsets
    n_products, order = len(model.product_counts), np.argsort(-tokens.lengths, kind="stable")
    folding = Folding(
        tokens.words.astype(np.int32, copy=False),
        owners_of(units),
        tokens.token_offsets,
        order,
        phi,
        side_by_side(model.alpha[None], np.full((1, n_products), model.product_prior))[0],
        aligned_zeros(len(units) - 1, padded(model.k)),
        aligned_zeros(tokens.n_reviews, padded(n_products)),
        aligned_zeros(tokens.lengths[order[:SIDE_BY_SIDE]].sum(), phi.shape[1]),
    )
    fold_in(
        folding, np.float32(model.switch_prior), FOLD_IN_ROUNDS, blocks(padded(model.k)), blocks(phi.shape[1])
    )
    return folding.unit_topic[:, : model.k], folding.review_product[:, :n_products]


def _chunks(tokens: Tokens) -> list[np.ndarray]:
    return np.array_split(np.arange(tokens.n_reviews), tokens.n_reviews // REVIEWS_AT_A_TIME + 1)
