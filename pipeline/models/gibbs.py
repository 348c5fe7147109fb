"""Fit LDA or the two-level model by collapsed Gibbs sampling: the start, the schedule and the estimate."""

from dataclasses import replace

import numpy as np

from pipeline.models import sampler
from pipeline.models.kernels.gibbs import State
from pipeline.models.recipe import Progress, Recipe
from pipeline.models.sampler import Layout, Priors
from pipeline.models.topic_model import TopicModel
from pipeline.text.tokens import Tokens, owners_of

SWEEPS_A_STEP = 5  # between updates of alpha, and between the samples that are averaged
TRACE_POINTS = 25
AVERAGED = 0.3  # the last part of the chain, whose counts are averaged


def sample(
    tokens: Tokens, families: np.ndarray, recipe: Recipe, begin: TopicModel | None, progress: Progress
) -> tuple[TopicModel, np.ndarray]:
    """The model, and the last sweep's (U, K) counts of each unit's topics."""
    rng = np.random.default_rng([recipe.seed, recipe.k])
    two_level = recipe.product_topics > 0
    offsets = tokens.sentence_offsets if two_level else tokens.token_offsets
    products = families[owners_of(tokens.review_offsets)] if two_level else np.zeros_like(families)
    layout = sampler.lay_out(tokens.words, len(tokens.vocabulary), offsets, products, rng)
    alpha = begin.alpha if begin else np.full(recipe.k, recipe.alpha or 0.1)
    priors = Priors(alpha, recipe.beta, recipe.product_topics, recipe.switch_prior, recipe.product_prior)
    topics = rng.integers(recipe.k + recipe.product_topics, size=len(layout.words), dtype=np.int16)
    steps = recipe.sweeps // SWEEPS_A_STEP
    if begin:
        topics = _drawn_towards(begin, layout, topics, priors, rng)
        steps = max(steps // 3, 2)
    elif two_level:
        one = replace(priors, alpha=np.array([0.05]))
        state = sampler.start(layout, rng.integers(1 + recipe.product_topics, size=len(topics)), one, rng)
        sampler.advance(state, one, recipe.sweeps // 5)
        found = sampler.topics_of(state, one)
        dealt = rng.integers(recipe.k, size=len(layout.unit_lengths))[layout.units()]
        topics = np.where(found == 0, dealt, found - 1 + recipe.k)
    state = sampler.start(layout, topics, priors, rng)

    summed, samples, trace = np.zeros(state.word_topic.shape), 0, []
    for step in range(1, steps + 1):
        sampler.advance(state, priors, SWEEPS_A_STEP)
        if recipe.alpha is None and step > 4:
            priors = replace(priors, alpha=sampler.learned_alpha(state, layout, priors))
        if step > (1 - AVERAGED) * steps:
            summed += state.word_topic
            samples += 1
        if (steps - step) % max(steps // TRACE_POINTS, 1) == 0:
            trace.append((step * SWEEPS_A_STEP, sampler.log_joint(state, layout, priors) / len(topics)))
        progress(1 / steps)

    counts = np.ascontiguousarray(summed.T[priors.columns]) / samples
    model = TopicModel(
        vocabulary=tokens.vocabulary,
        counts=counts[: recipe.k],
        alpha=priors.alpha,
        beta=recipe.beta,
        product_counts=counts[recipe.k :],
        engine="two-level" if two_level else "gibbs",
        seed=recipe.seed,
        switch_prior=recipe.switch_prior,
        product_prior=recipe.product_prior,
        joint_trace=np.array(trace),
    )
    return model, state.unit_topic[np.argsort(layout.unit_order), : recipe.k]


def _drawn_towards(
    model: TopicModel, layout: Layout, topics: np.ndarray, priors: Priors, rng: np.random.Generator
) -> np.ndarray:
    """Topics for the tokens, drawn while the model's counts outweigh the chain's own."""
    state = sampler.start(layout, topics, priors, rng)
    counts = np.vstack([model.counts, model.product_counts])
    pull = np.round(counts * (20 * len(topics) / counts.sum()))
    state.word_topic[:, priors.columns] += pull.T
    state.totals[priors.columns] += pull.sum(axis=1)
    sampler.advance(state, priors, 2 * SWEEPS_A_STEP)
    return sampler.topics_of(state, priors)
