"""Fold reviews into fixed topics: the Gibbs conditional, with expected counts in place of draws (CVB0)."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "arcp"})
def fold_in(
    words: np.ndarray,
    unit_offsets: np.ndarray,
    review_offsets: np.ndarray,
    word_topic: np.ndarray,
    alpha: np.ndarray,
    switch_prior: np.float32,
    product_prior: np.float32,
    rounds: int,
) -> np.ndarray:
    """(U, K + G) expected tokens in each unit. `word_topic` is phi as (V, K + G), float32.

    Each review is its own product, so its result depends on no other review.
    """
    k, columns = len(alpha), word_topic.shape[1]
    g = columns - k
    zero = np.float32(0)
    expected = np.zeros((len(unit_offsets) - 1, columns), np.float32)
    weights, product = np.empty(columns, np.float32), np.empty(g, np.float32)
    for review in range(len(review_offsets) - 1):
        first = unit_offsets[review_offsets[review]]
        beliefs = np.zeros((unit_offsets[review_offsets[review + 1]] - first, columns), np.float32)
        product[:] = 0
        for _ in range(rounds):
            for unit in range(review_offsets[review], review_offsets[review + 1]):
                mine = expected[np.uintp(unit)]
                for token in range(unit_offsets[unit], unit_offsets[unit + 1]):
                    phi, belief = word_topic[np.uintp(words[token])], beliefs[np.uintp(token - first)]
                    total = in_unit = in_review = zero
                    for topic in range(k):
                        weights[topic] = (max(mine[topic] - belief[topic], zero) + alpha[topic]) * phi[topic]
                        total += weights[topic]
                    if g:
                        about_product = zero
                        for topic in range(g):
                            column = np.uintp(k + topic)
                            others = max(product[topic] - belief[column], zero)
                            in_unit += mine[column] - belief[column]
                            in_review += others
                            weights[column] = (others + product_prior) * phi[column]
                            about_product += weights[column]
                        gate = (max(in_unit, zero) + switch_prior) / (
                            in_review + np.float32(g) * product_prior
                        )
                        total += gate * about_product
                        for topic in range(g):
                            column = np.uintp(k + topic)
                            weights[column] *= gate
                            product[topic] += weights[column] / total - belief[column]
                    for topic in range(columns):
                        updated = weights[topic] / total
                        mine[topic] += updated - belief[topic]
                        belief[topic] = updated
    return expected
