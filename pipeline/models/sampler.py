"""A Gibbs chain: its tokens laid out for the kernel, its priors, and its joint probability."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, gammaln

from pipeline.models.kernels import gibbs
from pipeline.models.kernels.gibbs import Scratch, State
from pipeline.models.kernels.vectors import LANES, aligned_zeros, blocks, padded
from pipeline.text.tokens import offsets_of, owners_of

# The one shortcut: the tokens of a batch are drawn without seeing each other, and a group's changes reach
# its products' counts when it is done. A batch never holds two tokens of one unit, nor more than one in
# TOKENS_FOR_EACH_BATCHED of the corpus.
TOKENS_FOR_EACH_BATCHED = 2000
LARGEST_BATCH = 32
SMALLEST_ALPHA = 1e-3


@dataclass(frozen=True)
class Priors:
    alpha: np.ndarray  # (K,)
    beta: float
    product_topics: int = 0
    switch: float = 0.0
    product: float = 0.0

    @property
    def width(self) -> int:
        """Columns before the product topics."""
        return padded(len(self.alpha))

    @property
    def columns(self) -> np.ndarray:
        """(K + G,) the column of each topic, then of each product topic."""
        return np.concatenate([np.arange(len(self.alpha)), self.width + np.arange(self.product_topics)])


@dataclass(frozen=True)
class Layout:
    """The order in which a sweep visits the tokens: units of like length side by side."""

    unit_order: np.ndarray  # (U,) each unit's place in the corpus
    words: np.ndarray
    n_words: int
    batch_offsets: np.ndarray
    group_offsets: np.ndarray
    group_size: int
    unit_products: np.ndarray
    unit_lengths: np.ndarray

    def units(self) -> np.ndarray:
        """(N,) each visited token's unit."""
        first_units = owners_of(self.group_offsets) * self.group_size
        firsts = np.repeat(first_units - self.batch_offsets[:-1], np.diff(self.batch_offsets))
        return firsts + np.arange(len(self.words))


def lay_out(
    words: np.ndarray, n_words: int, offsets: np.ndarray, products: np.ndarray, rng: np.random.Generator
) -> Layout:
    """`offsets` (U + 1,) bound the units among the `words`; `products` (U,) says whose each unit is."""
    size = int(np.clip(len(words) // TOKENS_FOR_EACH_BATCHED, 1, LARGEST_BATCH))
    lengths = np.diff(offsets)
    shuffled = rng.permutation(len(lengths))  # files are sorted by product; batches should not be
    units = shuffled[np.argsort(-lengths[shuffled], kind="stable")]
    lengths = lengths[units]
    groups = np.pad(lengths, (0, -len(units) % size)).reshape(-1, size)
    group_offsets = offsets_of(groups[:, 0])  # a group has a batch for each place in its longest unit
    group = owners_of(group_offsets)
    place = (np.arange(len(group)) - group_offsets[group]).astype(np.int32)
    filled = groups.astype(np.int32)[group] > place[:, None]
    starts = np.pad(offsets[units], (0, -len(units) % size)).astype(np.int32).reshape(-1, size)
    order = (starts[group] + place[:, None])[filled]
    unit_products = np.unique(products, return_inverse=True)[1].astype(np.int32)[units]
    batch_offsets = offsets_of(filled.sum(axis=1))
    visited = words[order].astype(np.int32, copy=False)
    return Layout(
        units, visited, n_words, batch_offsets, np.unique(group_offsets), size, unit_products, lengths
    )


def start(layout: Layout, topics: np.ndarray, priors: Priors, rng: np.random.Generator) -> State:
    """A chain whose visited tokens have these `topics`; product topics are numbered from K."""
    product_width = padded(priors.product_topics)
    columns = priors.width + product_width
    state = State(
        layout.words,
        priors.columns.astype(np.int16)[topics],
        layout.batch_offsets,
        layout.group_offsets,
        layout.unit_products,
        aligned_zeros(layout.unit_products.max() + 1, product_width),
        aligned_zeros(layout.n_words, columns),
        np.zeros(columns),
        rng.integers(2**64, size=1, dtype=np.uint64),
        aligned_zeros(layout.group_size, columns),
    )
    gibbs.count_all(state)
    return state


def topics_of(state: State, priors: Priors) -> np.ndarray:
    """(N,) the inverse of `start`."""
    return np.searchsorted(priors.columns, np.arange(len(state.totals))).astype(np.int16)[state.topics]


def advance(state: State, priors: Priors, sweeps: int) -> None:
    by_column = np.zeros(len(state.totals), np.float32)
    by_column[priors.columns] = np.append(priors.alpha, np.full(priors.product_topics, priors.product))
    # Rounding can land a draw on the padding, about once in 2**24; it then takes the topic before.
    in_line = np.arange(len(by_column)).reshape(-1, LANES).T.ravel()
    last_real = np.maximum.accumulate(np.where(by_column[in_line] > 0, np.arange(len(in_line)), 0))
    column_at = in_line[np.append(last_real, last_real[-1])].astype(np.int16)
    size, columns = state.unit_topic.shape
    scratch = Scratch(
        aligned_zeros(size, columns - priors.width),
        np.ones(size, np.float32),
        np.zeros(size, np.float32),
        aligned_zeros(size, columns),
        aligned_zeros(size, LANES),
        aligned_zeros(1, columns)[0],
    )
    shape = blocks(priors.width), blocks(columns)
    for _ in range(sweeps):
        gibbs.sweep(state, scratch, by_column, priors.beta, np.float32(priors.switch), column_at, *shape)


def learned_alpha(state: State, layout: Layout, priors: Priors) -> np.ndarray:
    """A few steps of Minka's fixed point (Estimating a Dirichlet distribution, eq. 55).

    The switch is one more part of a sentence's Dirichlet, whose prior stays as it was set.
    """
    units_with = _units_with(state, layout, priors)[:-1]
    units_of_length = np.bincount(layout.unit_lengths)
    seen = np.flatnonzero(units_with.any(axis=0) | (units_of_length > 0))
    units_with, units_of_length = units_with[:, seen], units_of_length[seen]
    alpha = priors.alpha
    for _ in range(5):
        total = alpha.sum() + priors.switch
        above = (units_with * (digamma(alpha[:, None] + seen) - digamma(alpha[:, None]))).sum(axis=1)
        below = (units_of_length * (digamma(total + seen) - digamma(total))).sum()
        alpha = np.maximum(alpha * above / below, SMALLEST_ALPHA)
    return alpha


def log_joint(state: State, layout: Layout, priors: Priors) -> float:
    """log P(W, Z), with every Dirichlet integrated out: a Dirichlet-multinomial for each row of counts."""
    units_with, alpha = _units_with(state, layout, priors), np.append(priors.alpha, priors.switch)
    topics, counts = np.nonzero(units_with)
    total = units_with[topics, counts] @ (gammaln(alpha[topics] + counts) - gammaln(alpha[topics]))
    total -= _log_rising(layout.unit_lengths, priors.alpha.sum() + priors.switch)
    total += _log_rising(state.word_topic, priors.beta)
    total -= _log_rising(state.totals, layout.n_words * priors.beta)
    if priors.product_topics:
        total += _log_rising(state.product_topic, priors.product)
        total -= _log_rising(
            state.product_topic.sum(axis=1, dtype=float), priors.product_topics * priors.product
        )
    return float(total)


def _units_with(state: State, layout: Layout, priors: Priors) -> np.ndarray:
    """(K + 1, longest unit + 1): how many units hold each count above 0 of each topic, and of the switch."""
    found = np.zeros((priors.width + 1, layout.unit_lengths[0] + 1), np.int64)
    gibbs.tally_units(state, found)
    return found[[*range(len(priors.alpha)), -1]]


def _log_rising(counts: np.ndarray, prior: float) -> float:
    """The sum of log Gamma(prior + n) - log Gamma(prior) over the counts n."""
    if counts.ndim == 1:
        values, repeats = np.unique(counts.astype(np.int64), return_counts=True)
    else:  # many small counts, which are quicker to tally than to sort
        repeats = np.bincount(counts.astype(np.int64).ravel())
        values, repeats = np.flatnonzero(repeats), repeats[repeats > 0]
    return float((repeats * (gammaln(prior + values) - gammaln(prior))).sum())
