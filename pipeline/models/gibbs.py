"""Fit LDA or the two-level model by collapsed Gibbs sampling: the schedule, the trace and the estimate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pipeline.models import sampler, starts
from pipeline.models.kernels.gibbs import State
from pipeline.models.kernels.vectors import padded
from pipeline.models.recipe import Recipe
from pipeline.models.sampler import Layout, Priors
from pipeline.models.topic_model import TopicModel
from pipeline.text.tokens import Tokens, owners_of

RUNGS = (64, 40, 30, 20, 15, 10, 5)  # the numbers of topics that a fresh chain merges its way down
SPARE_TOPICS = 44  # for a K above the ladder's second rung
# Plain LDA spares small, distinct topics while there is room. With fewer, that would make large ones mix.
SIZE_POWER, ROOM_FOR_SMALL = 0.45, 20
SWEEPS_A_STEP = 5  # between updates of alpha, and between the samples that are averaged
FIRST_ALPHA, FIRST_FACTOR_ALPHA = 0.1, 0.04
LOOSER_BETA = 4  # times beta, while a two-level chain starts: words then change their factor more freely
TRACE_POINTS = 20
AVERAGED = 0.6  # the later part of the sweeps at K topics
# Parts of model.sweeps.
PRODUCTS_FIRST = 0.1
ON_THE_TOP_RUNG = 0.22
ON_A_RUNG = 0.1
FINAL = 0.27
PLAIN_LDA = 0.6  # times those parts: more sweeps left its NPMI as it was, and added 0.02 of stability
# A sweep over more tokens holds more evidence. So FINAL is for a corpus of this size, and goes with the
# inverse square root of the size, within these multiples.
USUAL_TOKENS = 350_000
SHORTEST_FINAL, LONGEST_FINAL = 0.25, 3


def ladder_to(k: int) -> tuple[int, ...]:
    """The numbers of topics on the way to `k`. Starting with too many, a chain misses none by chance."""
    if k > RUNGS[1]:
        return tuple(np.geomspace(padded(k + SPARE_TOPICS), k, 4).round().astype(int).tolist())
    return (*(rung for rung in RUNGS if rung > k), k)


def descend(tokens: Tokens, families: np.ndarray, recipes: Sequence[Recipe]) -> Iterator[TopicModel]:
    """A fresh fit for each recipe, the largest K first. The recipes differ in K alone.

    They share the rungs that their ladders have in common. Each rung has random numbers of its own, so a
    fit is the same whichever others are made beside it.
    """
    recipe = recipes[0]
    layout = _lay_out(tokens, families, recipe, np.random.default_rng(recipe.seed))
    passed: dict[tuple[int, ...], tuple[np.ndarray, Priors, starts.Mergers]] = {}
    for k in sorted((each.k for each in recipes), reverse=True):
        ladder = ladder_to(k)
        for path in (ladder[:n] for n in range(1, len(ladder) + 1) if ladder[:n] not in passed):
            rng = np.random.default_rng([recipe.seed, *path])
            if len(path) == 1:
                state, priors = _top_rung(layout, recipe, path[0], rng)
            else:
                topics, priors = _merged(*passed[path[:-1]], path[-1], recipe)
                state = sampler.start(layout, topics, priors, rng)
                model, priors = _settle(state, layout, priors, tokens, recipe, _steps(recipe, ON_A_RUNG))
            passed[path] = sampler.topics_of(state, priors), priors, starts.mergers(state, priors)
            del state  # before the next is made
        yield model


def carry_on(tokens: Tokens, families: np.ndarray, recipe: Recipe, begin: TopicModel) -> TopicModel:
    """A final fit, in which topic i grows out of topic i of `begin`."""
    rng = np.random.default_rng([recipe.seed, recipe.k])
    layout = _lay_out(tokens, families, recipe, rng)
    priors = _priors(recipe, begin.alpha)
    state = sampler.start(layout, starts.drawn_towards(begin, layout, priors, rng), priors, rng)
    length = np.sqrt(USUAL_TOKENS / len(tokens.words))
    length = np.clip(length, SHORTEST_FINAL / _pace(recipe), LONGEST_FINAL)
    return _settle(state, layout, priors, tokens, recipe, _steps(recipe, FINAL * length), begin)[0]


def _lay_out(tokens: Tokens, families: np.ndarray, recipe: Recipe, rng: np.random.Generator) -> Layout:
    two_level = recipe.product_topics > 0
    offsets = tokens.sentence_offsets if two_level else tokens.token_offsets
    products = families[owners_of(tokens.review_offsets)] if two_level else np.zeros_like(families)
    return sampler.lay_out(tokens.words, len(tokens.vocabulary), offsets, products, rng)


def _priors(recipe: Recipe, alpha: np.ndarray) -> Priors:
    """`alpha` counts only if the recipe does not fix it."""
    alpha = np.full(len(alpha), recipe.alpha) if recipe.alpha else alpha
    return Priors(alpha, recipe.beta, recipe.product_topics, recipe.switch_prior, recipe.product_prior)


def _top_rung(layout: Layout, recipe: Recipe, k: int, rng: np.random.Generator) -> tuple[State, Priors]:
    priors = _priors(recipe, np.full(k, FIRST_FACTOR_ALPHA if recipe.product_topics else FIRST_ALPHA))
    if recipe.product_topics:
        priors = replace(priors, beta=LOOSER_BETA * recipe.beta)
        topics = starts.products_first(layout, priors, round(PRODUCTS_FIRST * recipe.sweeps), rng)
    else:
        topics = rng.integers(k, size=len(layout.words), dtype=np.int16)
    state = sampler.start(layout, topics, priors, rng)
    sampler.advance(state, priors, SWEEPS_A_STEP * _steps(recipe, ON_THE_TOP_RUNG))
    return state, priors


def _merged(
    topics: np.ndarray, priors: Priors, mergers: starts.Mergers, k: int, recipe: Recipe
) -> tuple[np.ndarray, Priors]:
    joins = starts.joined(mergers, k, SIZE_POWER if k >= ROOM_FOR_SMALL and not recipe.product_topics else 0)
    renumbered = np.append(joins, k + np.arange(priors.product_topics)).astype(np.int16)
    return renumbered[topics], _priors(recipe, np.bincount(joins, priors.alpha))


def _settle(
    state: State,
    layout: Layout,
    priors: Priors,
    tokens: Tokens,
    recipe: Recipe,
    steps: int,
    begin: TopicModel | None = None,
) -> tuple[TopicModel, Priors]:
    """Sample at one K, and estimate the topics from the mean counts of the later steps.

    A final fit names the model that it grew from, and gets a trace.
    """
    anchor = starts.anchor_at(begin, recipe.anchor) if begin and recipe.anchor else None
    summed, samples, trace = np.zeros(state.word_topic.shape), 0, []
    for step in range(1, steps + 1):
        with starts.pulled(state, priors, anchor):
            sampler.advance(state, priors, SWEEPS_A_STEP)
        if not (recipe.alpha or recipe.anchor):
            priors = replace(priors, alpha=sampler.learned_alpha(state, layout, priors))
        if step > (1 - AVERAGED) * steps:
            summed += state.word_topic
            samples += 1
        if begin and (steps - step) % max(steps // TRACE_POINTS, 1) == 0:
            trace.append((step * SWEEPS_A_STEP, sampler.log_joint(state, layout, priors) / len(tokens.words)))

    counts, k = np.ascontiguousarray(summed.T[priors.columns]) / samples, len(priors.alpha)
    model = TopicModel(
        vocabulary=tokens.vocabulary,
        counts=counts[:k],
        alpha=priors.alpha,
        beta=recipe.beta,
        product_counts=counts[k:],
        engine="two-level" if recipe.product_topics else "gibbs",
        seed=recipe.seed,
        switch_prior=recipe.switch_prior,
        product_prior=recipe.product_prior,
        joint_trace=np.reshape(trace, (-1, 2)),
    )
    return model, priors


def _steps(recipe: Recipe, part: float) -> int:
    return max(round(part * _pace(recipe) * recipe.sweeps / SWEEPS_A_STEP), 1)


def _pace(recipe: Recipe) -> float:
    return 1 if recipe.product_topics else PLAIN_LDA
