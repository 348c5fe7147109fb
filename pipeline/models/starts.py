"""Where a chain starts. A start changes how soon a chain finds good topics, never what it samples from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from pipeline.models import sampler
from pipeline.models.kernels.gibbs import State, merger_gains
from pipeline.models.sampler import Layout, Priors
from pipeline.models.topic_model import TopicModel

PULLED_SWEEPS = 5


class Mergers(NamedTuple):
    gain: np.ndarray  # (K, K) in log likelihood, from joining two topics; never above 0
    sizes: np.ndarray  # (K,) tokens


def mergers(state: State, priors: Priors) -> Mergers:
    n = len(priors.alpha)
    gain = merger_gains(state, n)
    sizes = state.totals[:n] + 1e-9  # a spare topic may be empty
    both = sizes[:, None] + sizes
    gain -= xlogy(both, both) - xlogy(sizes, sizes) - xlogy(sizes, sizes)[:, None]
    gain = np.where(np.tri(n, k=-1, dtype=bool), gain, gain.T)
    np.fill_diagonal(gain, -np.inf)
    return Mergers(gain, sizes)


def joined(mergers: Mergers, k: int, size_power: float) -> np.ndarray:
    """Each topic's new number, after joining pairs of topics, the cheapest first, to leave `k`.

    A merger's cost in likelihood grows with the smaller topic's size, so small topics would go first however
    distinct they are. The cost is divided by that size to the `size_power`.
    """
    gain, sizes = mergers.gain.copy(), mergers.sizes.copy()
    joins = np.arange(len(sizes))
    for _ in range(len(sizes) - k):
        smaller = sizes[:, None] * sizes / (sizes[:, None] + sizes)  # as Ward counts it
        a, b = np.unravel_index((gain / smaller**size_power).argmax(), gain.shape)
        # Ward's update estimates the joined topic's gains without counting again. It understates the cost
        # of joining a large topic, so with too small a K a few topics turn general and the rest stay pure.
        summed = (sizes[a] + sizes) * gain[a] + (sizes[b] + sizes) * gain[b] - sizes * gain[a, b]
        gain[a] = gain[:, a] = summed / (sizes[a] + sizes[b] + sizes)
        gain[b] = gain[:, b] = -np.inf
        sizes[a] += sizes[b]
        joins[joins == b] = a
    return np.unique(joins, return_inverse=True)[1]


def products_first(layout: Layout, priors: Priors, sweeps: int, rng: np.random.Generator) -> np.ndarray:
    """Let the product topics claim their words from a single factor; deal out the rest by sentence.

    Each product starts in one topic and the factor is favoured, or they would claim the factors' words too.
    """
    single = replace(priors, alpha=np.array([5.0]), switch=1.0, product=0.01)
    units = layout.units()
    homes = rng.integers(1, 1 + priors.product_topics, size=layout.unit_products.max() + 1)
    state = sampler.start(
        layout, homes[layout.unit_products[units]] * (rng.random(len(units)) < 0.5), single, rng
    )
    sampler.advance(state, single, sweeps)
    found, k = sampler.topics_of(state, single), len(priors.alpha)
    return np.where(found == 0, rng.integers(k, size=len(layout.unit_lengths))[units], found - 1 + k)


def drawn_towards(model: TopicModel, layout: Layout, priors: Priors, rng: np.random.Generator) -> np.ndarray:
    """Topics for the tokens, drawn while a model's counts far outweigh the chain's own."""
    counts = np.vstack([model.counts, model.product_counts])
    state = sampler.start(
        layout, rng.integers(len(counts), size=len(layout.words), dtype=np.int16), priors, rng
    )
    pull = np.round(counts * (20 * len(layout.words) / max(counts.sum(), 1)))
    with pulled(state, priors, pull):
        sampler.advance(state, priors, PULLED_SWEEPS)
    return sampler.topics_of(state, priors)


def anchor_at(model: TopicModel, weight: float) -> np.ndarray:
    """(K + G, V) the model's counts times `weight`, in sixteenths, which float32 adds and removes exactly."""
    return np.round(np.vstack([model.counts, model.product_counts]) * (16 * weight)) / 16


@contextmanager
def pulled(state: State, priors: Priors, pull: np.ndarray | None) -> Iterator[None]:
    """Within this, the chain's prior on each topic's words is beta plus `pull` (K + G, V)."""
    if pull is not None:
        state.word_topic[:, priors.columns] += pull.T
        state.totals[priors.columns] += pull.sum(axis=1)
    yield
    if pull is not None:
        state.word_topic[:, priors.columns] -= pull.T
        state.totals[priors.columns] -= pull.sum(axis=1)
