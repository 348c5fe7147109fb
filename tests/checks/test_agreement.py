import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from pipeline.checks import agreement
from pipeline.checks.agreement import Labels, accuracy, corrected_shares, kappa
from pipeline.checks.draw import chances_of, draw

MEASURES = ["precision", "recall", "f1"]


def test_weighted_accuracy_is_scikit_learns():
    rng = np.random.default_rng(0)
    people = rng.random((300, 4)) < [0.5, 0.2, 0.1, 0.05]
    found, review = people ^ (rng.random(people.shape) < 0.1), np.arange(300) // 3
    weight = rng.uniform(1, 30, 100)[review]
    ours = accuracy(Labels(people, found, review, weight))[MEASURES].to_numpy()
    each = precision_recall_fscore_support(people, found, sample_weight=weight, average=None)[:3]
    mean = precision_recall_fscore_support(people, found, sample_weight=weight, average="macro")[:3]
    assert pytest.approx(np.array(each)) == ours[:-1].T and ours[-1] == pytest.approx(mean)


@pytest.mark.parametrize("kinds", [2, 3])
def test_kappa_is_scikit_learns(kinds):
    rng = np.random.default_rng(1)
    first = rng.integers(kinds, size=(200, 3))
    second = np.where(rng.random(first.shape) < [0.9, 0.5, 0.1], first, rng.integers(kinds, size=first.shape))
    expected = [cohen_kappa_score(a, b) for a, b in zip(first.T, second.T, strict=True)]
    ours = kappa(first, second, np.arange(200) // 4, kinds)
    assert ours["kappa"].tolist() == pytest.approx([*expected, np.mean(expected)])
    assert (ours["kappa_low"] < ours["kappa"]).all() and (ours["kappa"] < ours["kappa_high"]).all()


def test_a_case_worked_by_hand():
    """Of 100 reviews: a hit that stands for 10, a false alarm for 10, a miss for 40, and nothing in 40."""
    people, found = np.array([[1, 0, 1, 0], [1, 1, 0, 0]], bool)[..., None]
    labels = Labels(people, found, np.arange(4), np.array([10.0, 10, 40, 40]))
    assert accuracy(labels).loc[0, MEASURES].tolist() == pytest.approx([1 / 2, 1 / 5, 2 / 7])
    assert corrected_shares(labels, np.array([0.2]), np.zeros(1), 100)["corrected"][0] == pytest.approx(0.5)


def test_no_error_in_the_draw_is_no_proof_of_none_and_an_unmet_label_has_no_score():
    people = np.column_stack([np.arange(100) < 5, np.zeros(100, bool)])
    labels = Labels(people, people, np.arange(100), np.full(100, 50.0))
    scores = accuracy(labels)
    assert scores["f1"][[0, 2]].tolist() == [1, 1] and np.isnan(scores["f1"][1])
    assert (scores["f1_low"][[0, 2]] < 0.9).all()
    assert corrected_shares(labels, np.array([0.05, 0]), np.zeros(2), 5000)["corrected_high"][1] > 0.02


def corpus(rng, reviews=6000):
    """Sentences whose true aspects the codebook often misses, more so in some reviews than in others."""
    lengths = 1 + rng.poisson(rng.gamma(2, 1.7, reviews))
    review, rates = np.repeat(np.arange(reviews), lengths), np.array([0.2, 0.1, 0.05, 0.03, 0.015, 0.008])
    true = rng.random((len(review), 6)) < rates * rng.gamma(2, 0.5, (reviews, 6))[review]
    found = rng.random(true.shape) < np.where(true, rng.beta(2, 1, reviews)[review, None], rates / 8)
    return lengths, review, true, found


def by_review(labels, lengths):
    return np.logical_or.reduceat(labels, np.cumsum(lengths) - lengths)


def test_each_review_is_drawn_with_its_chance_and_rare_aspects_more_often():
    rng = np.random.default_rng(2)
    lengths, _, _, found = corpus(rng)
    found = by_review(found, lengths)
    chances = chances_of(found, lengths, 1000)
    assert chances @ lengths == pytest.approx(1000) and chances.min() > 0.5 * 1000 / lengths.sum()
    assert chances[found[:, -1]].mean() > 2.5 * 1000 / lengths.sum()
    chances, lengths = np.array([1, 0.9, 0.5, 0.25, 0.05, 0]), np.array([3, 1, 2, 2, 9, 0])
    draws = np.concatenate([draw(chances, lengths, rng) for _ in range(3000)])
    assert np.bincount(draws, minlength=6) / 3000 == pytest.approx(chances, abs=0.025)
    assert chances_of(np.ones((6, 1), bool), lengths, 1000).tolist() == [1, 1, 1, 1, 1, 0]


@pytest.mark.slow
@pytest.mark.parametrize("finished", [1, 0.5])
def test_intervals_cover_and_the_corrected_share_is_unbiased(finished, monkeypatch):
    monkeypatch.setattr(agreement, "REPLICATES", 600)
    rng = np.random.default_rng(3)
    lengths, review, true, found = corpus(rng)
    second = true ^ (rng.random(true.shape) < 0.3 * true.mean(axis=0))
    in_reviews, in_truth = by_review(found, lengths), by_review(true, lengths)
    chances = chances_of(in_reviews, lengths, 1000)
    scores = precision_recall_fscore_support(true, found, average=None)[:3]
    truth = {name: np.append(each, each.mean()) for name, each in zip(MEASURES, scores, strict=True)}
    kappas = [
        cohen_kappa_score(*pair, sample_weight=chances[review]) for pair in zip(true.T, second.T, strict=True)
    ]
    truth |= {"corrected": in_truth.mean(axis=0), "kappa": np.append(kappas, np.mean(kappas))}
    results = {name: [] for name in truth}
    for _ in range(400):
        drawn = draw(chances, lengths, rng)
        coded = np.sort(drawn[: round(finished * len(drawn))])
        weight, rows = len(drawn) / len(coded) / chances[coded], np.isin(review, coded)
        place = np.searchsorted(coded, review[rows])
        reviews = Labels(in_truth[coded], in_reviews[coded], np.arange(len(coded)), weight)
        frames = (
            accuracy(Labels(true[rows], found[rows], place, weight[place])),
            corrected_shares(reviews, in_reviews.mean(axis=0), np.zeros(6), len(lengths)),
            kappa(true[rows], second[rows], place),
        )
        for name in truth:
            frame = next(each for each in frames if name in each)
            results[name].append(frame[[name, f"{name}_low", f"{name}_high"]].to_numpy().T)
    for name, actual in truth.items():
        _, low, high = np.array(results[name]).transpose(1, 0, 2)
        covered = ((low <= actual) & (actual <= high)).mean(axis=0)
        print(name, covered.mean(), covered.min())
        assert 0.93 < covered.mean() < 0.975 and covered.min() > 0.89, name
    corrected = np.array(results["corrected"])[:, 0]
    error = corrected.std(axis=0) / np.sqrt(len(corrected))
    assert (abs(corrected.mean(axis=0) - truth["corrected"]) < 3 * error).all()
    assert (abs(in_reviews.mean(axis=0) - truth["corrected"]) > 6 * error).all(), (
        "there was a bias to correct"
    )
