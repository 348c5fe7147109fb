"""The sampler against the exact posterior, on corpora small enough to list every state."""

import itertools
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln, softmax
from scipy.stats import dirichlet_multinomial

from pipeline.config.load import settings_from
from pipeline.models import kernels, sampler, starts
from pipeline.models.fit import first_fits, fit
from pipeline.models.infer import infer_shares
from pipeline.models.recipe import Recipe, recipe_for
from pipeline.models.sampler import Priors
from pipeline.selection.matching import cosines, match, matched_cosines
from pipeline.selection.scores import perplexity
from pipeline.text.tokens import offsets_of
from tests.models.corpora import own_families, planted, planted_factors

N_WORDS = 3
CASES = {
    "LDA": ([0, 1, 0, 2, 1], [3, 2], [0, 0], Priors(np.array([0.3, 0.9, 0.5]), 0.4)),
    "LDA over two blocks": ([0, 0], [2], [0], Priors(np.linspace(0.05, 0.4, 18), 0.3)),
    "two-level": ([0, 1, 0, 2], [2, 1, 1], [0, 0, 1], Priors(np.array([0.3, 0.6]), 0.4, 2, 0.8, 0.2)),
}


def chain(words, lengths, products, priors, seed=0):
    rng = np.random.default_rng(seed)
    layout = sampler.lay_out(np.array(words), N_WORDS, offsets_of(np.array(lengths)), np.array(products), rng)
    return layout, sampler.start(layout, np.zeros(len(words), int), priors, rng)


def log_sequence(draws, prior):
    """scipy gives the chance of the counts; one order of the draws has a share of that."""
    counts = np.bincount(draws, minlength=len(prior))
    if not len(draws):
        return 0.0
    orders = gammaln(len(draws) + 1) - gammaln(counts + 1).sum()
    return dirichlet_multinomial.logpmf(counts, prior, len(draws)) - orders


def joint_by_scipy(layout, topics, priors):
    k, g, units = len(priors.alpha), priors.product_topics, layout.units()
    unit_prior = np.append(priors.alpha, [priors.switch] if g else [])
    total = sum(log_sequence(np.minimum(topics[units == unit], k), unit_prior) for unit in set(units))
    total += sum(log_sequence(layout.words[topics == z], np.full(N_WORDS, priors.beta)) for z in set(topics))
    for product in set(layout.unit_products) if g else ():
        draws = topics[(layout.unit_products[units] == product) & (topics >= k)] - k
        total += log_sequence(draws, np.full(g, priors.product))
    return total


@pytest.mark.parametrize("case", CASES)
def test_long_run_matches_the_exact_posterior_and_the_joint_matches_scipy(case):
    words, lengths, products, priors = CASES[case]
    layout, state = chain(words, lengths, products, priors)
    states = list(itertools.product(range(len(priors.columns)), repeat=len(words)))
    joints = [joint_by_scipy(layout, np.array(topics), priors) for topics in states]
    rng = np.random.default_rng(0)
    ours = [
        sampler.log_joint(sampler.start(layout, np.array(topics), priors, rng), layout, priors)
        for topics in states
    ]
    np.testing.assert_allclose(ours, joints, rtol=1e-9)

    draws, seen = 40_000, Counter()
    for _ in range(draws):
        sampler.advance(state, priors, 5)
        seen[tuple(sampler.topics_of(state, priors).tolist())] += 1
    expected = softmax(joints) * draws
    chi_square = ((np.array([seen[topics] for topics in states]) - expected) ** 2 / expected).sum()
    assert chi_square < len(states) + 4 * np.sqrt(2 * len(states))


@pytest.mark.parametrize("product_topics", [0, 18])
def test_batched_sweeps_keep_true_counts_and_mergers_are_costed_from_them(product_topics, monkeypatch):
    monkeypatch.setattr(sampler, "TOKENS_FOR_EACH_BATCHED", 30)
    rng, k = np.random.default_rng(0), 3
    lengths, priors = (
        rng.integers(7, size=70),
        Priors(np.full(k, 0.5), 0.4, product_topics, bool(product_topics), 0.2),
    )
    # Few products, so that the units of one group share them.
    layout, state = chain(
        rng.integers(N_WORDS, size=lengths.sum()), lengths, rng.integers(3, size=70), priors
    )
    assert layout.group_size > 4
    sampler.advance(state, priors, 20)
    topics = sampler.topics_of(state, priors)
    assert sampler.log_joint(state, layout, priors) == pytest.approx(joint_by_scipy(layout, topics, priors))

    def likelihood(topics):
        def n_log_n(*labels):
            counts = np.unique(np.c_[*labels][topics < k], axis=0, return_counts=True)[1]
            return counts @ np.log(counts)

        return n_log_n(topics, layout.words) + n_log_n(topics, layout.units()) - n_log_n(topics)

    gain = likelihood(np.where(topics == 2, 0, topics)) - likelihood(topics)
    assert starts.mergers(state, priors).gain[0, 2] == pytest.approx(gain)


def test_a_size_power_joins_two_large_alike_topics_before_a_small_distinct_one():
    gain = -np.array([[np.inf, 100, 40], [100, np.inf, 50], [40, 50, np.inf]])
    mergers = starts.Mergers(gain, np.array([1000.0, 1000, 20]))
    assert starts.joined(mergers, 2, 0).tolist() == [0, 1, 0]
    assert starts.joined(mergers, 2, 0.5).tolist() == [0, 0, 1]


@given(st.lists(st.integers(0, 400), min_size=1, max_size=150).filter(any))
def test_a_sweep_visits_each_token_once_in_batches_within_the_bound(lengths):
    offsets = offsets_of(np.array(lengths))
    places = np.arange(offsets[-1])
    layout = sampler.lay_out(places, len(places), offsets, np.zeros(len(lengths)), np.random.default_rng(0))
    assert sorted(layout.words) == list(places)
    assert (np.searchsorted(offsets, layout.words, "right") - 1 == layout.unit_order[layout.units()]).all()
    assert np.diff(layout.batch_offsets).max() <= max(1, len(places) / 2000)


@pytest.mark.parametrize("n_reviews", [150, 600])
def test_batches_do_not_hurt_a_small_corpus(n_reviews, monkeypatch):
    tokens = planted(n_reviews + 300)[0]
    fitted, held_out = tokens.take(np.arange(n_reviews)), tokens.take(np.arange(n_reviews, n_reviews + 300))

    def score():
        recipes = [Recipe("gibbs", 4, seed, None, 0.05, 150) for seed in range(3)]
        return np.mean([perplexity(fit(fitted, own_families(fitted), each), held_out) for each in recipes])

    batched = score()
    monkeypatch.setattr(sampler, "TOKENS_FOR_EACH_BATCHED", 10**9)
    assert batched == pytest.approx(score(), rel=0.005)


def test_planted_topics_and_their_alpha_come_back():
    alpha = np.array([0.8, 0.3, 0.1, 0.1])
    tokens, truth, _ = planted(2500, alpha)
    model = fit(tokens, own_families(tokens), Recipe("gibbs", 4, 1, None, 0.05, 300))
    assert matched_cosines(truth, model).min() > 0.99
    np.testing.assert_allclose(model.alpha[match(cosines(truth, model))[1]], alpha, rtol=0.2)


def test_factors_whose_sizes_differ_tenfold_come_back_within_a_quarter():
    tokens, families, truth, sizes = planted_factors(np.geomspace(0.3, 0.025, 6))
    settings = settings_from({"factors.product_topics": 16})
    model = fit(tokens, families, recipe_for(settings.model, settings.factors, 6, 1))
    shares = infer_shares(model, tokens)
    found = shares.rescaled()[shares.measured(tokens.lengths)].mean(axis=0)[match(cosines(truth, model))[1]]
    assert sizes[0] > 10 * sizes[-1]
    np.testing.assert_allclose(found, sizes, rtol=0.25)


@pytest.mark.parametrize("product_topics", [0, 4])
def test_a_fit_is_the_same_whichever_other_values_of_k_are_fitted_with_it(product_topics):
    tokens = planted(200)[0]
    recipe = Recipe("gibbs", 0, 1, None, 0.05, 20, 0, product_topics, *[1.0, 0.1] * bool(product_topics))
    recipes = [replace(recipe, k=k) for k in (50, 40, 25, 20, 7, 5, 2)]
    for each, model in zip(recipes, first_fits(tokens, own_families(tokens), recipes), strict=True):
        (alone,) = first_fits(tokens, own_families(tokens), [each])
        assert model.k == each.k
        assert (model.counts == alone.counts).all() and (model.alpha == alone.alpha).all()


def test_an_edit_to_the_vectors_reaches_the_kernels_that_numba_has_cached():
    folder = Path(kernels.__file__).parent
    sources = {path: path.read_text("utf-8") for path in folder.parents[1].rglob("*.py")}
    line = f"# vectors.py: {sha256(sources[folder / 'vectors.py'].encode()).hexdigest()[:8]}"
    users = [
        name for name, source in sources.items() if "kernels.vectors import" in source and "@njit" in source
    ]
    assert users and not [name for name in users if line not in sources[name]], f"write {line} in these"


@pytest.mark.slow
def test_a_processor_without_wide_vectors_gives_the_same_topics_and_shares(tmp_path):
    script = (
        "from tests.models.corpora import *; from pipeline.models.fit import fit, Recipe;"
        "tokens, recipe = planted()[0], Recipe('two-level', 20, 1, .1, .05, 20, 0, 20, 1, .1);"
        "from pipeline.models.infer import infer_shares;"
        "model = fit(tokens, own_families(tokens) // 5, recipe);"
        "print(model.counts.tolist(), infer_shares(model, tokens).topics.tolist())"
    )
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    outputs = [
        subprocess.run([sys.executable, "-c", script], env=os.environ | env, capture_output=True, check=True)
        for env in ({}, generic)
    ]
    assert outputs[0].stdout == outputs[1].stdout
    assert list(tmp_path.rglob("*.nbc")), "compiled code is cached"
