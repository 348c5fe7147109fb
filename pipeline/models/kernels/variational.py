"""The E-step of mean-field variational EM for LDA (Blei, Ng and Jordan 2003, figure 6).

Reviews come as a bag of words in CSR form: `offsets`, `words` and `repeats`.
"""

import math
from typing import Any

import numpy as np
from numba import njit

# vectors.py: 8f458ecb
from pipeline.models.kernels.vectors import LANES, UNCOUNTED, Blocks, larger, load, spread, store, total


@njit(inline="always")
def _exp_digamma(x: Any) -> Any:
    """exp(digamma(x)) of a vector, to about five digits, and not below 1e-15: smaller floats are slow."""
    one, y = spread(1), x + spread(3)
    # Three steps of the recurrence, 1/x + 1/(x + 1) + 1/(x + 2), then the asymptotic series at y.
    steps = ((spread(3) * x + spread(6)) * x + spread(2)) / (x * (x + one) * (x + spread(2)))
    z = one / y
    series = z * (spread(1 / 2) + z * (spread(1 / 12) - z * z * (spread(1 / 120) - z * z * spread(1 / 252))))
    # digamma(x) is log(y) - steps - series. exp(t) is the Taylor series at t / 32, squared five times.
    t = larger(spread(0) - steps - series, spread(-35)) * spread(-1 / 32)
    tail = spread(1 / 24) + t * (spread(1 / 120) + t * spread(1 / 720))
    power = one + t * (one + t * (spread(1 / 2) + t * (spread(1 / 6) + t * tail)))
    for _ in range(5):
        power = power * power
    return y / power


@njit(cache=True, nogil=True, **UNCOUNTED)
def improve_gamma(
    offsets: np.ndarray,
    words: np.ndarray,
    repeats: np.ndarray,
    word_weights: np.ndarray,
    alpha: np.ndarray,
    gamma: np.ndarray,
    scratch: np.ndarray,
    tolerance: float,
    iterations: int,
    topic_blocks: Blocks,
) -> None:
    """Improve `gamma` (D, K) in place, until its mean change in a review is under `tolerance`.

    `word_weights` (V, padded K) is exp E[log phi], on any scale for each word. It and `alpha` are float32
    and 0 in the padding. `scratch` has three such rows.
    """
    k, width, zeros = gamma.shape[1], len(topic_blocks) * LANES, spread(0)
    current, theta, pull = scratch[0], scratch[1], scratch[2]
    for review in range(len(gamma)):
        for topic in range(k):
            current[topic] = gamma[review, topic]
        for _ in range(iterations):
            for at in range(0, width, LANES):
                # exp E[log theta], but for a factor that cancels
                store(theta, at, _exp_digamma(larger(load(current, at), spread(1e-6))))
                store(pull, at, zeros)
            for entry in range(offsets[review], offsets[review + 1]):
                word, terms = words[np.uintp(entry)] * width, zeros
                for at in range(0, width, LANES):
                    terms = terms + load(theta, at) * load(word_weights, word + at)
                weight = spread(np.float32(repeats[np.uintp(entry)]) / total(terms))
                for at in range(0, width, LANES):
                    store(pull, at, load(pull, at) + weight * load(word_weights, word + at))
            change = zeros
            for at in range(0, width, LANES):
                before, after = load(current, at), load(alpha, at) + load(theta, at) * load(pull, at)
                change = change + larger(after - before, before - after)
                store(current, at, after)
            if total(change) < tolerance * k:
                break
        for topic in range(k):
            gamma[review, topic] = current[topic]


@njit(cache=True, nogil=True, error_model="numpy")
def expected_counts(
    offsets: np.ndarray, words: np.ndarray, repeats: np.ndarray, word_weights: np.ndarray, theta: np.ndarray
) -> tuple[np.ndarray, float]:
    """From exp E[log phi] (V, K) and exp E[log theta] (D, K): the counts (V, K), and the words' bound."""
    counts, bound = np.zeros(word_weights.shape), 0.0
    for review in range(len(theta)):
        for entry in range(offsets[review], offsets[review + 1]):
            word, chance = np.uintp(words[entry]), 1e-300
            for topic in range(theta.shape[1]):
                chance += theta[review, topic] * word_weights[word, topic]
            bound += repeats[entry] * math.log(chance)
            weight = repeats[entry] / chance
            for topic in range(theta.shape[1]):
                counts[word, topic] += weight * theta[review, topic] * word_weights[word, topic]
    return counts, bound
