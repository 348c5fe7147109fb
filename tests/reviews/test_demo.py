import re
from collections import Counter

import numpy as np
import pytest

from pipeline.config.load import settings_from
from pipeline.reviews.demo import VOCABULARY, generate, write_demo
from pipeline.stages.chain import run_chain


@pytest.fixture(scope="module")
def demo():
    return generate()


def test_the_demo_is_the_same_bytes_every_time(tmp_path):
    write_demo(tmp_path / "a.csv")
    write_demo(tmp_path / "b.csv")
    content = (tmp_path / "a.csv").read_bytes()
    assert content == (tmp_path / "b.csv").read_bytes()
    assert content.startswith(b"Id,ProductId,UserId,ProfileName,HelpfulnessNumerator,")
    assert all(markup in content for markup in (b"<br />", b"&amp;", b"<a href="))


def test_the_text_follows_the_planted_topics(demo):
    seen = Counter(re.findall("[a-z]+", " ".join(demo.rows["Text"][:3000]).lower()))
    observed = np.array([seen[word] for word in VOCABULARY])
    expected = demo.topic_counts.sum(axis=0) @ demo.topic_word
    assert observed.sum() == demo.topic_counts.sum()
    assert np.mean((observed - expected) ** 2 / expected) == pytest.approx(1, abs=0.25)  # chi-square a word


def test_default_text_steps_remove_the_repeats_and_keep_exactly_the_planted_words(demo, tmp_path):
    corpus = run_chain(None, tmp_path, settings_from({}), targets=["vectorize"], quiet=True).value(
        "vectorize"
    )
    assert len(demo.rows) > 3100
    assert corpus.reading.reviews["id"].tolist() == list(range(1, 3001))
    assert sorted(corpus.tokens.vocabulary) == sorted(VOCABULARY)
    assert corpus.tokens.lengths.tolist() == demo.topic_counts.sum(axis=1).tolist()
