"""The E-step of mean-field variational EM for LDA (Blei, Ng and Jordan 2003, figure 6)."""

import math

import numpy as np
from numba import njit


@njit(fastmath={"reassoc"})  # in a function that writes nothing, for the reason given in fold_in.py
def _dot(theta: np.ndarray, word_weights: np.ndarray, word: np.uintp) -> float:
    total = 0.0
    for topic in range(len(theta)):
        total += theta[topic] * word_weights[word, topic]
    return total


@njit(inline="always", error_model="numpy")
def _exp_digamma(x: float) -> float:
    """exp(digamma(x)), to a relative 1e-9: six steps of the recurrence, then the asymptotic series."""
    steps = 1 / x + 1 / (x + 1) + 1 / (x + 2) + 1 / (x + 3) + 1 / (x + 4) + 1 / (x + 5)
    y = x + 6
    z = 1 / (y * y)
    series = z * (1 / 12 - z * (1 / 120 - z * (1 / 252 - z / 240)))
    return y * math.exp(max(-steps - 0.5 / y - series, -200.0))  # the floor keeps clear of slow subnormals


@njit(cache=True, nogil=True, error_model="numpy")
def e_step(
    offsets: np.ndarray,
    words: np.ndarray,
    repeats: np.ndarray,
    word_weights: np.ndarray,
    alpha: np.ndarray,
    gamma: np.ndarray,
    tolerance: float,
    iterations: int,
) -> tuple[np.ndarray, float]:
    """Improve `gamma` (D, K) in place, for a bag of words in CSR form and exp E[log phi] as (V, K).

    Returns the expected counts (V, K), and the reviews' part of the bound.
    """
    k = len(alpha)
    counts = np.zeros(word_weights.shape)
    theta, pull = np.empty(k), np.empty(k)
    prior_constant = math.lgamma(alpha.sum())
    for topic in range(k):
        prior_constant -= math.lgamma(alpha[topic])
    bound = 0.0
    for review in range(len(gamma)):
        change = np.inf
        for iteration in range(iterations + 1):
            scale = 1 / _exp_digamma(gamma[review].sum())
            for topic in range(k):
                theta[topic] = _exp_digamma(gamma[review, topic]) * scale  # exp E[log theta]
                pull[topic] = 0
            settled = change < tolerance * k or iteration == iterations
            for entry in range(offsets[review], offsets[review + 1]):
                word = np.uintp(words[entry])
                total = _dot(theta, word_weights, word) + 1e-300
                weight = repeats[entry] / total
                if settled:
                    bound += repeats[entry] * math.log(total)
                    for topic in range(k):
                        counts[word, topic] += weight * theta[topic] * word_weights[word, topic]
                else:
                    for topic in range(k):
                        pull[topic] += weight * word_weights[word, topic]
            if settled:
                break
            change = 0.0
            for topic in range(k):
                updated = alpha[topic] + theta[topic] * pull[topic]
                change += abs(updated - gamma[review, topic])
                gamma[review, topic] = updated
        bound += prior_constant - math.lgamma(gamma[review].sum())
        for topic in range(k):
            value = gamma[review, topic]
            bound += (alpha[topic] - value) * math.log(theta[topic]) + math.lgamma(value)
    return counts, bound
