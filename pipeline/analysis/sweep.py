"""Fit every K with several seeds, score the fits, and settle K."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.analysis.results import Selection
from pipeline.analysis.scores import agreement, score_fits, summarise_seeds
from pipeline.analysis.selection import choose_k
from pipeline.analysis.split import Split, affordable, split_reviews
from pipeline.config.schema import FactorSettings, ModelSettings, SweepSettings
from pipeline.models.recipe import Recipe, recipe_for
from pipeline.models.topic_model import TopicModel
from pipeline.text.tokens import Tokens

FitMany = Callable[[Tokens, np.ndarray, Sequence[Recipe]], list[TopicModel]]


@dataclass(frozen=True)
class Swept:
    selection: Selection
    split: Split
    recipe: Recipe  # for the final fit
    typical: TopicModel  # of the seeds at the chosen K, the fit most like the others
    others: tuple[TopicModel, ...]


def seeds_from(first: int, count: int) -> list[int]:
    """Runs whose model.seed differs share no fit."""
    return [first, *map(int, np.random.SeedSequence(first).generate_state(count - 1))]


def run_sweep(
    tokens: Tokens,
    families: np.ndarray,
    model: ModelSettings,
    factors: FactorSettings | None,
    sweep: SweepSettings,
    fit_many: FitMany,
) -> Swept:
    """A given K is a grid of one: its seeds still show how stable its topics are."""
    given = factors.k if factors and factors.k != "same" else model.k
    wanted = sweep.grid if given == "auto" else (given,)
    split = split_reviews(families, sweep.held_out, sweep.max_reviews, model.seed)
    grid = affordable(wanted, split, len(tokens.vocabulary))
    recipes = [
        recipe_for(model, factors, k, seed) for k in grid for seed in seeds_from(model.seed, sweep.seeds)
    ]
    fits = fit_many(tokens.take(split.fitted), families[split.fitted], recipes)
    scores = summarise_seeds(
        score_fits(fits, tokens.take(split.rows), tokens.take(split.held_out)), fits, "k"
    )

    k, rule, cautions = choose_k(scores, sweep) if given == "auto" else (given, "K was set in advance.", ())
    if grid != wanted:
        cautions += (f"Values of K above {grid[-1]} were left out: the corpus is too small for them.",)
    selection = Selection(
        k=k,
        swept=given == "auto",
        rule=rule,
        cautions=cautions,
        scores=scores,
        seeds=sweep.seeds,
        n_fitted=len(split.fitted),
        n_held_out=len(split.held_out),
        sampled=split.sampled,
        split_by_product=split.by_product,
    )
    chosen = [fit for fit in fits if fit.k == k]
    typical = chosen.pop(int(agreement(chosen).argmax()))
    return Swept(selection, split, recipe_for(model, factors, k, typical.seed), typical, tuple(chosen))
