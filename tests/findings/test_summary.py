from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon, pdist

from pipeline.config.load import settings_from
from pipeline.errors import UserError
from pipeline.findings.description import describe_data
from pipeline.findings.examples import MAX_CHARACTERS, excerpt
from pipeline.findings.flags import suggested_stop_words, topic_flags, unstable, verdicts
from pipeline.findings.product_ties import judged_topics
from pipeline.findings.questions import find_all
from pipeline.findings.study import share_study
from pipeline.findings.summary import summarize
from pipeline.findings.topic_words import principal_coordinates, relevance, topic_distances
from pipeline.models.infer import infer_shares
from pipeline.reviews.demo import FACTORS, VOCABULARY, generate
from pipeline.reviews.demo_words import FACTOR_WORDS, PRODUCT_WORDS
from pipeline.runner.stage import Job
from pipeline.selection.results import Trained
from pipeline.stages.chain import run_chain
from pipeline.stages.describe import describe
from tests.findings.planted import model_of, planted_effects

DEMO = generate()


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    DEMO.rows.to_csv(out / "in.csv", index=False)
    return run_chain(out / "in.csv", out / "run", settings_from({}), targets=["vectorize"], quiet=True).value(
        "vectorize"
    )


def planted_fit(corpus, view):
    """The planted model in place of a fitted one, so that the right answers are known."""
    vocabulary = corpus.tokens.vocabulary
    counts = 10_000 * DEMO.topic_word[:, [VOCABULARY.index(word) for word in vocabulary]]
    model = model_of(counts, vocabulary) if view == "topics" else model_of(counts[:5], vocabulary, counts[5:])
    quality = pd.DataFrame(
        {"topic": np.arange(1, model.k + 1), "npmi": 0.4, "stability": 0.9, "came_back": 2, "other_seeds": 2}
    )
    shares = infer_shares(model, corpus.tokens)
    trained = Trained(model, shares, quality, True)
    study = share_study(corpus.reading, corpus.tokens.lengths, [shares])
    return trained, study


def summary_of(corpus, view, hide=(), examples=3):
    trained, study = planted_fit(corpus, view)
    return summarize(
        view, corpus, None, trained, study, judged_topics(trained.quality, study), 10, 0.6, hide, examples
    )


def test_description_of_the_demo(corpus):
    described, rows = describe_data(corpus.reading, corpus.tokens), DEMO.rows[:3000]
    assert described.rows_read == len(DEMO.rows) == described.n_reviews + described.exclusions["rows"].sum()
    assert (described.n_products, described.n_users) == (rows.ProductId.nunique(), rows.UserId.nunique())
    assert described.stars.set_index("stars")["reviews"].to_dict() == rows.Score.value_counts().to_dict()
    assert (described.first_date[:4], described.last_date[:4]) == ("2005", "2012")


def test_years_alone_are_described_without_a_day(corpus):
    reviews = corpus.reading.reviews
    years = reviews.assign(date=pd.to_datetime(reviews["date"].dt.strftime("%Y")))
    described = describe_data(replace(corpus.reading, reviews=years), corpus.tokens)
    assert (described.first_date, described.last_date) == ("2005", "2012")


def test_a_hide_entry_that_matches_nothing_is_reported(corpus, tmp_path):
    job, word = Job("", tmp_path, tmp_path, 1, ""), corpus.tokens.vocabulary[0]
    assert describe.work(job, corpus, (word.upper(), "cofee"), "").hidden == (word,)
    assert job.notes == ["In your hide list, no term of the vocabulary matches: cofee."]


def test_description_of_a_file_with_only_text(corpus):
    bare = corpus.reading.reviews.assign(product=None, user=None, stars=np.nan, date=pd.NaT)
    described = describe_data(replace(corpus.reading, reviews=bare, excluded={}), corpus.tokens)
    lacking = ("n_products", "n_users", "first_date", "last_date", "mean_stars", "stars")
    assert [getattr(described, name) for name in lacking] == [None] * 6
    assert described.exclusions.shape == (0, 2)


@pytest.mark.parametrize("view", ["topics", "factors"])
def test_examples_are_about_their_topic_and_mark_its_words(corpus, view):
    summary = summary_of(corpus, view)
    planted = [words.split() for words in (FACTOR_WORDS | PRODUCT_WORDS).values()]
    assert len(summary.examples) == 3 * len(summary.topics)
    for example in summary.examples.itertuples():
        marked = {example.text[start:end].lower() for start, end in example.marks}
        assert len(marked) >= 3
        assert marked <= set(planted[example.topic - 1])
        assert "<" not in example.text
        assert example.stars == DEMO.rows["Score"][example.id - 1]
        assert example.share > 0.5
        if view == "factors":
            assert sum(map(example.text.count, ".!")) == 1
    products = summary.examples.assign(product=DEMO.rows["ProductId"].to_numpy()[summary.examples["id"] - 1])
    assert not products.duplicated(["topic", "product"]).any()


def test_inferred_shares_give_the_planted_sizes_and_effects(corpus):
    summary = summary_of(corpus, "factors", examples=0)
    assert summary.topics["size"].to_numpy() == pytest.approx(DEMO.factor_shares.mean(axis=0), abs=0.005)
    assert summary.mean_product_share == pytest.approx(0.4, abs=0.02)
    assert len(summary.product_topics) == len(FACTORS)
    assert summary.examples.empty
    for name, truth in planted_effects(DEMO).items():
        found = find_all(planted_fit(corpus, "factors")[1]).found[name].frame["effect"].to_numpy()
        assert found == pytest.approx(truth, abs=0.15 * np.abs(truth).max())


def test_hiding_a_word_changes_the_lists_and_no_number(corpus):
    before = summary_of(corpus, "factors")
    word = before.words["word"][0]
    after = summary_of(corpus, "factors", hide=(word.upper(),))
    pd.testing.assert_frame_equal(after.topics, before.topics)
    assert len(after.words) == len(before.words)
    assert after.words["probability"][:9].tolist() == before.words["probability"][1:10].tolist()
    assert word not in {*after.words.word, *after.relevant_words.word, *after.search_words.word}
    assert word not in {row.text[a:b].lower() for row in after.examples.itertuples() for a, b in row.marks}
    with pytest.raises(UserError, match=r"hide\.txt"):
        summary_of(corpus, "factors", hide=VOCABULARY)


@given(st.lists(st.sampled_from(["tea", "a", "naïve", "x" * 450, "something"]), max_size=300))
def test_an_excerpt_is_short_and_its_marks_still_fit(words):
    text = " ".join(words)
    starts = np.cumsum([0] + [len(word) + 1 for word in words])
    marks = tuple((start, start + 3) for start, word in zip(starts, words, strict=False) if word == "tea")
    shown, moved = excerpt(text, marks)
    assert len(shown) <= MAX_CHARACTERS + 4
    assert shown.strip("… ") in text
    assert [shown[start:end] for start, end in moved] == ["tea"] * shown.split().count("tea")
    assert bool(moved) == bool(marks)


def test_relevance_by_hand():
    scores = relevance(np.array([[0.8, 0.2], [0.4, 0.6]]), np.array([100, 300]), 0.6)
    assert scores[0, 0] == pytest.approx(0.6 * np.log(0.8) + 0.4 * np.log(0.8 / 0.5))


def test_the_map_keeps_the_distances_of_three_topics_whatever_their_order():
    topics = np.random.default_rng(0).dirichlet(np.ones(8), 3)
    points = principal_coordinates(topic_distances(topics))
    expected = [jensenshannon(topics[a], topics[b], base=2) for a, b in [(0, 1), (0, 2), (1, 2)]]
    assert pdist(points) == pytest.approx(expected, abs=1e-5)
    assert principal_coordinates(topic_distances(topics[::-1]))[::-1] == pytest.approx(points, abs=1e-5)
    assert principal_coordinates(topic_distances(topics[[0, 0]])).tolist() == [[0, 0], [0, 0]]


def test_flags():
    topics = np.array([[6, 4, 0, 0], [5, 5, 0, 0], [0, 0, 9, 1], [0, 1, 0, 9]]) / 10
    flags = topic_flags(
        np.array([0.2, 0.2, -0.1, 0.2]),
        np.array([0.5, 0.3, 0.01, 0.19]),
        topic_distances(topics),
        np.arange(4) == 3,
    )
    assert flags == ["near-duplicate of 2", "near-duplicate of 1", "possible junk; tiny", "unstable"]
    quality = pd.DataFrame(
        {"stability": [0.9, 0.26, 0.8, np.nan], "came_back": [2, 0, 1, 0], "other_seeds": [2, 2, 2, 0]}
    )
    assert unstable(quality).tolist() == [False, True, True, False]


def test_verdict_topics_are_told_from_topics_with_one_verdict_word():
    vocabulary = ["waste", "highly recommend", "not good", "starch", "glove", "great", "box", "lid"]
    model = model_of([[9, 9, 9, 0, 0, 0, 5, 5], [0, 0, 0, 9, 9, 5, 9, 9]], vocabulary)
    filler = [f"word{number}" for number in range(10)]
    padded = model_of(np.hstack([model.counts, np.ones((2, 10))]), vocabulary + filler)
    assert verdicts(padded).tolist() == [True, False]


def test_a_word_that_leads_many_topics_is_suggested_as_a_stop_word():
    model = model_of(np.column_stack([DEMO.topic_word, np.full(10, 0.1)]), [*VOCABULARY, "product"])
    assert suggested_stop_words(model, np.ones(401, bool)) == ("product",)
