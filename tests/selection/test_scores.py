from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

from pipeline.config.load import settings_from
from pipeline.selection import coherence
from pipeline.selection.choice import choose_k
from pipeline.selection.scores import diversity, exclusivity, perplexity, stability, topic_quality
from pipeline.selection.split import split_reviews
from tests.models.corpora import model_of, planted, tokens_of


def test_npmi_by_hand():
    tokens = tokens_of([[0, 1, 0], [0, 1], [0, 2], [2]])
    joint = coherence.co_occurrence(tokens, np.array([[0, 1]]))
    assert coherence.npmi(joint) == pytest.approx(np.log(0.5 / (0.75 * 0.5)) / -np.log(0.5))


def test_a_word_that_repeats_in_a_window_counts_while_any_copy_is_in_it():
    joint = coherence.co_occurrence(tokens_of([[0, 1, 0, 2, 2]]), np.array([[0, 2]]), window=3)
    np.testing.assert_allclose(joint[0], [[1, 2 / 3], [2 / 3, 2 / 3]])


def test_a_word_missing_from_the_texts_gives_a_number():
    joint = coherence.co_occurrence(tokens_of([[0, 1]], n_words=3), np.array([[0, 1, 2]]))
    assert np.isfinite([coherence.npmi(joint), coherence.c_v(joint), coherence.umass(joint)]).all()


@pytest.mark.parametrize(
    ("measure", "ours", "window"),
    [("c_npmi", coherence.npmi, 1000), ("u_mass", coherence.umass, 1000), ("c_v", coherence.c_v, 110)],
)
def test_coherence_is_gensims_where_no_window_repeats_a_word(measure, ours, window):
    rng = np.random.default_rng(0)
    reviews = [rng.permutation(200)[: rng.integers(3, 150)] for _ in range(80)]
    top = rng.permutation(200)[:30].reshape(3, 10)
    texts = [list(map(str, review)) for review in reviews]
    topics = [list(map(str, topic)) for topic in top]
    theirs = CoherenceModel(
        topics=topics,
        texts=texts,
        dictionary=Dictionary(texts),
        coherence=measure,
        window_size=window,
        processes=1,
    )
    joint = coherence.co_occurrence(tokens_of(reviews), top, window)
    np.testing.assert_allclose(ours(joint), theirs.get_coherence_per_topic(), atol=1e-6)


def test_perplexity_by_hand():
    """Word 0 is seen, so the mix is (1.5, 0.5) / 2, and it gives word 1 a chance of 0.75 * 0.5."""
    model = model_of("abcd", [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]], alpha=0.5)
    assert perplexity(model, tokens_of([[0, 1]], 4)) == pytest.approx(1 / 0.375, rel=1e-4)
    assert exclusivity(model) == pytest.approx([0.5, 0.5])
    assert diversity(model) == 0.5


def test_stability_ignores_the_order_of_topics_and_counts_what_came_back():
    tokens, truth, _ = planted()
    shuffled = truth.reordered(np.array([2, 0, 3, 1]))
    one_lost = replace(truth, counts=truth.counts[[0, 1, 2, 2]])
    assert stability([truth, shuffled]) == pytest.approx(1)
    assert topic_quality(truth, [shuffled, one_lost], tokens)["came_back"].tolist() == [2, 2, 2, 1]


@pytest.mark.parametrize(
    ("npmi", "stable", "k", "caution"),
    [
        ([0.10, 0.149, 0.15, 0.12], [0.9] * 4, 10, None),
        ([0.10, 0.149, 0.15, 0.12], [0.9, 0.5, 0.9, 0.9], 15, None),
        ([0.10, 0.12, 0.14, 0.16], [0.9] * 4, 20, "edge"),
        ([0.100, 0.101, 0.101, 0.101], [0.9] * 4, 5, "flat"),
        ([0.10, 0.15, 0.12, 0.12], [0.5] * 4, 10, "No K reached"),
        ([0.10, 0.15, 0.12, 0.12], [np.nan] * 4, 10, "one seed"),
    ],
)
def test_the_rule_for_k(npmi, stable, k, caution):
    scores = pd.DataFrame({"k": [5, 10, 15, 20], "weighted_npmi": npmi, "stability": stable})
    chosen, _, cautions = choose_k(scores, settings_from({}).sweep, "topics")
    assert chosen == k
    assert caution in " ".join(cautions) if caution else not cautions


def test_a_k_that_just_misses_the_bar_moves_the_choice_by_one_place_only():
    scores = pd.DataFrame({"k": [10, 15, 20, 30], "weighted_npmi": [0.136, 0.138, 0.145, 0.153]})
    for at_twenty, expected in ((0.81, 20), (0.79, 15)):
        k, rule, _ = choose_k(
            scores.assign(stability=[0.9, 0.9, at_twenty, 0.7]), settings_from({}).sweep, "topics"
        )
        assert k == expected and rule.startswith("K is the value with the best mean NPMI")


def test_factors_take_the_largest_k_that_is_coherent_and_stable():
    scores = pd.DataFrame(
        {"k": [3, 5, 10, 20], "weighted_npmi": [0.4, 0.4, 0.4, 0.3], "stability": [0.9, 1, 0.6, 0.9]}
    )
    k, rule, _ = choose_k(scores, settings_from({}).sweep, "factors")
    assert k == 5 and "largest" in rule


def test_a_few_mixed_factors_do_not_win_by_being_the_only_stable_ones():
    scores = pd.DataFrame(
        {
            "k": [5, 10, 15, 20],
            "weighted_npmi": [0.11, 0.13, 0.14, 0.14],
            "stability": [0.83, 0.79, 0.79, 0.78],
        }
    )
    k, rule, cautions = choose_k(scores, settings_from({}).sweep, "factors")
    assert k == 15 and "stability" not in rule and "far less coherent" in cautions[0]


@pytest.mark.parametrize(("spread", "doubt"), [(0.02, True), (0.002, False)])
def test_a_k_that_hangs_on_the_seeds_is_a_close_call(spread, doubt):
    scores = pd.DataFrame({"k": [5, 10, 15, 20], "stability": [0.95, 0.9, 0.81, 0.6]}).assign(
        weighted_npmi=0.14, weighted_npmi_sd=0.0, stability_sd=spread
    )
    k, _, cautions = choose_k(scores, settings_from({}).sweep, "factors")
    assert k == 15
    assert cautions == (("It is a close call: with other seeds, K could well be 10.",) if doubt else ())


def test_the_split_keeps_families_whole_and_the_sample_within_its_limit():
    families = np.random.default_rng(0).integers(400, size=5000)
    split = split_reviews(families, 0.2, 2000, seed=1)
    assert split.by_product and split.sampled
    assert not set(families[split.fitted]) & set(families[split.held_out])
    assert 1950 < len(split.rows) <= 2000
    assert len(split.held_out) == pytest.approx(400, abs=30)
    assert not split_reviews(families % 3, 0.2, 0, seed=1).by_product
