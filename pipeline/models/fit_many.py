"""Many fits at once: the sweep's, each kept so that it is never made twice, and the final ones."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import Any

import numpy as np

from pipeline.models.fit import first_fits, fit
from pipeline.models.gibbs import ladder_to
from pipeline.models.recipe import Recipe
from pipeline.models.topic_model import TopicModel
from pipeline.models.workers import Workers, as_finished
from pipeline.terminal import progress, say
from pipeline.text.tokens import Tokens

BYTES_A_TOKEN, BYTES_A_COUNT = 18, 40  # at a chain's peak


def fit_grid(
    tokens: Tokens, families: np.ndarray, recipes: Sequence[Recipe], workers: Workers
) -> list[TopicModel]:
    """A first fit for each recipe. They differ in K and seed alone."""
    cache = {} if workers.cache is None else workers.cache
    data = _hash(
        np.array(tokens.vocabulary), tokens.words, tokens.sentence_offsets, tokens.review_offsets, families
    )
    keys = {(recipe.k, recipe.seed): repr([data, recipe]) for recipe in recipes}
    models: dict[tuple[int, int], Any] = {place: cache.get(key) for place, key in keys.items()}
    missing = sorted((r for r in recipes if not models[r.k, r.seed]), key=lambda r: (r.seed, -r.k))
    if missing:
        kept = f", reusing {len(keys) - len(missing)}" if len(missing) < len(keys) else ""
        say(f"  fitting {len(missing)} at K = {', '.join(map(str, sorted({r.k for r in missing})))}{kept}")
        # One chain of the sampler passes through all of a seed's values of K. gensim starts each afresh.
        tasks = groupby(missing, lambda recipe: recipe.seed if recipe.sweeps else recipe)
        size = _bytes_of_a_fit(tokens, missing[0], ladder_to(max(recipe.k for recipe in missing))[0])
        arguments = [(tokens, families, list(task)) for _, task in tasks]
        for model in _run(_first_fits, arguments, missing[0].engine, size, workers):
            cache[keys[model.k, model.seed]] = models[model.k, model.seed] = model
    return [models[recipe.k, recipe.seed] for recipe in recipes]


def fit_from(
    tokens: Tokens,
    families: np.ndarray,
    recipes: Sequence[Recipe],
    begins: Sequence[TopicModel],
    workers: Workers,
) -> list[TopicModel]:
    """A final fit for each recipe, from its model in `begins`. They differ in seed alone."""
    tasks = [(tokens, families, *pair) for pair in zip(recipes, begins, strict=True)]
    size = _bytes_of_a_fit(tokens, recipes[0], recipes[0].k)
    by_seed = {model.seed: model for model in _run(_final_fit, tasks, recipes[0].engine, size, workers)}
    return [by_seed[recipe.seed] for recipe in recipes]


def _run(
    work: Callable[..., list[TopicModel]],
    tasks: Sequence[tuple[Any, ...]],
    engine: str,
    bytes_each: int,
    workers: Workers,
) -> Iterator[TopicModel]:
    finished = as_finished(workers, work, tasks, engine, bytes_each)
    with progress("fitting", len(tasks)) as advance, closing(finished):
        for models in finished:
            yield from models
            advance(1)


def _first_fits(tokens: Tokens, families: np.ndarray, recipes: Sequence[Recipe]) -> list[TopicModel]:
    return list(first_fits(tokens, families, recipes))


def _final_fit(tokens: Tokens, families: np.ndarray, recipe: Recipe, begin: TopicModel) -> list[TopicModel]:
    return [fit(tokens, families, recipe, begin.over(tokens.vocabulary))]


def _bytes_of_a_fit(tokens: Tokens, recipe: Recipe, k: int) -> int:
    counts = len(tokens.vocabulary) * (k + recipe.product_topics)
    return BYTES_A_TOKEN * len(tokens.words) + BYTES_A_COUNT * counts


def _hash(*arrays: np.ndarray) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()
