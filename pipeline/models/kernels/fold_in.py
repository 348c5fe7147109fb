"""Fold reviews into fixed topics: the Gibbs conditional, with expected counts in place of draws (CVB0).

Matrices are float32 with padded columns, as in gibbs.py: the topics, then the product topics.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

# vectors.py: 8f458ecb
from pipeline.models.kernels.vectors import LANES, Blocks, larger, load, spread, store, total

# Each of a review's tokens waits for the one before, so reviews take turns, and the waits overlap.
SIDE_BY_SIDE = 8


class Folding(NamedTuple):
    """Each review is its own product, so its result depends on no other review."""

    words: np.ndarray  # (N,) int32
    units: np.ndarray  # (N,) int32, each token's unit
    offsets: np.ndarray  # (D + 1,) each review's tokens
    order: np.ndarray  # (D,) the reviews, the longest first
    phi: np.ndarray  # (V, all columns)
    priors: np.ndarray  # (all columns,) 0 in the padding
    unit_topic: np.ndarray  # (U, topic columns) zeros, to become expected tokens
    review_product: np.ndarray  # (D, product columns) likewise
    beliefs: np.ndarray  # scratch: (tokens of the SIDE_BY_SIDE longest reviews, all columns)


@njit(inline="always")
def _weigh(counts: np.ndarray, count: int, beliefs: np.ndarray, belief: int, prior: Any, phi: Any) -> Any:
    """Take a token's belief out of 16 counts, and put those columns' weights in its place."""
    rest = larger(load(counts, count) - load(beliefs, belief), spread(0))
    weights = (rest + prior) * phi
    store(counts, count, rest)
    store(beliefs, belief, weights)
    return weights


@njit(inline="always")
def _believe(counts: np.ndarray, count: int, beliefs: np.ndarray, belief: int, scale: np.float32) -> None:
    """Scale those weights to the new belief, and add it to the counts."""
    share = load(beliefs, belief) * spread(scale)
    store(beliefs, belief, share)
    store(counts, count, load(counts, count) + share)


@njit(cache=True, nogil=True, error_model="numpy")
def fold_in(
    folding: Folding, switch_prior: np.float32, rounds: int, topic_blocks: Blocks, all_blocks: Blocks
) -> None:
    words, units, offsets, order, phi, priors, unit_topic, review_product, beliefs = folding
    width, columns, zero = len(topic_blocks) * LANES, len(all_blocks) * LANES, np.float32(0)
    product_prior_sum = priors[width:].sum() if columns > width else np.float32(1)
    # How much of each token, unit and review is about the product.
    of_token, of_unit = np.zeros(len(beliefs), np.float32), np.zeros(len(unit_topic), np.float32)
    of_review = np.zeros(len(order), np.float32)
    scales, gates = np.empty(SIDE_BY_SIDE, np.float32), np.empty(SIDE_BY_SIDE, np.float32)
    for group in range(0, len(order), SIDE_BY_SIDE):
        reviews = order[group : group + SIDE_BY_SIDE]
        firsts, lengths = offsets[reviews], offsets[reviews + 1] - offsets[reviews]
        beliefs[: lengths.sum()], of_token[: lengths.sum()] = 0, 0
        for _ in range(rounds):
            size, done = len(reviews), 0
            for place in range(lengths[0]):
                while lengths[size - 1] <= place:
                    size -= 1
                for turn in range(size):
                    token, review = np.uintp(firsts[turn] + place), reviews[turn]
                    word, unit, row = words[token] * columns, units[token], (done + turn) * columns
                    in_unit, in_review = unit * width, review * (columns - width) - width
                    topics = products = spread(0)
                    for at in range(0, width, LANES):
                        prior, chance = load(priors, at), load(phi, word + at)
                        topics = topics + _weigh(unit_topic, in_unit + at, beliefs, row + at, prior, chance)
                    for at in range(width, columns, LANES):
                        prior, chance = load(priors, at), load(phi, word + at)
                        weights = _weigh(review_product, in_review + at, beliefs, row + at, prior, chance)
                        products = products + weights
                    before = of_token[np.uintp(done + turn)]
                    switch = max(of_unit[np.uintp(unit)] - before, zero)
                    in_all = max(of_review[np.uintp(review)] - before, zero)
                    gate = (switch + switch_prior) / (in_all + product_prior_sum)
                    about_product = gate * total(products)
                    scale = np.float32(1) / (total(topics) + about_product)
                    of_token[np.uintp(done + turn)] = after = about_product * scale
                    of_unit[np.uintp(unit)], of_review[np.uintp(review)] = switch + after, in_all + after
                    scales[turn], gates[turn] = scale, gate
                for turn in range(size):
                    in_unit, row = units[np.uintp(firsts[turn] + place)] * width, (done + turn) * columns
                    in_review, scale = reviews[turn] * (columns - width) - width, scales[turn]
                    for at in range(0, width, LANES):
                        _believe(unit_topic, in_unit + at, beliefs, row + at, scale)
                    for at in range(width, columns, LANES):
                        _believe(review_product, in_review + at, beliefs, row + at, scale * gates[turn])
                done += size
