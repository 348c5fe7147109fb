"""Fold reviews into fixed topics: the Gibbs conditional, with expected counts in place of draws (CVB0)."""

import numpy as np
from numba import njit


# Only a loop that writes nothing may sum in any order. For one that also writes, LLVM picks the vector or
# the scalar version by where the arrays happen to lie in memory, and the last digit would vary.
@njit(fastmath={"reassoc"})
def _total(values: np.ndarray, start: int, stop: int) -> np.float32:
    total = np.float32(0)
    for place in range(np.uintp(start), np.uintp(stop)):
        total += values[place]
    return total


@njit(cache=True, nogil=True, error_model="numpy")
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
    zero, product_prior_sum = np.float32(0), np.float32(columns - k) * product_prior
    expected = np.zeros((len(unit_offsets) - 1, columns), np.float32)
    weights, in_review = np.empty(columns, np.float32), np.empty(columns, np.float32)
    for review in range(len(review_offsets) - 1):
        first = unit_offsets[review_offsets[review]]
        beliefs = np.zeros((unit_offsets[review_offsets[review + 1]] - first, columns), np.float32)
        in_review[:] = 0
        for _ in range(rounds):
            for unit in range(review_offsets[review], review_offsets[review + 1]):
                in_unit = expected[np.uintp(unit)]
                for token in range(unit_offsets[unit], unit_offsets[unit + 1]):
                    phi, belief = word_topic[np.uintp(words[token])], beliefs[np.uintp(token - first)]
                    for topic in range(columns):
                        in_unit[topic] = max(in_unit[topic] - belief[topic], zero)
                        in_review[topic] = max(in_review[topic] - belief[topic], zero)
                    for topic in range(k):
                        weights[topic] = (in_unit[topic] + alpha[topic]) * phi[topic]
                    if columns > k:
                        gate = _total(in_unit, k, columns) + switch_prior
                        gate /= _total(in_review, k, columns) + product_prior_sum
                        for topic in range(np.uintp(k), np.uintp(columns)):
                            weights[topic] = gate * (in_review[topic] + product_prior) * phi[topic]
                    scale = np.float32(1) / _total(weights, 0, columns)
                    for topic in range(columns):
                        belief[topic] = weights[topic] * scale
                        in_unit[topic] += belief[topic]
                        in_review[topic] += belief[topic]
    return expected
