import random
from dataclasses import replace
from pathlib import Path

import pytest
from gensim.models.phrases import Phrases

from pipeline.config.load import settings_from
from pipeline.errors import UserError
from pipeline.text.lexicon import Fate, load_lexicon, packed
from pipeline.text.phrases import CONNECTORS, learn_phrases
from tests.text.corpora import encoded, filtered, frame, review_terms, stream_of, terms

NOUNS = ["apple", "bread", "cheese", "dog", "egg", "fish", "grape", "honey", "jam", "kale", "lime", "milk"]
PHRASED = {"text_phrases": True, "text_phrase_min_count": 5}


def among_others(*texts, **changes):
    """The terms of `texts`, each written ten times among reviews without phrases."""
    others = [", ".join(NOUNS)] * 30
    result = filtered([*texts * 10, *others], **PHRASED | changes)
    return review_terms(result.tokens)[: len(texts)]


def test_phrases_and_scores_equal_those_of_stock_gensim():
    rng = random.Random(1)
    parts = [*NOUNS, "peanut butter", "salt and vinegar", "peanut", "salt", "olive oil", "oil"]
    sentences = [" ".join(rng.sample(parts, 4)) for _ in range(600)]
    stream = stream_of(frame(sentences), settings_from({}).text)
    ours = {" ".join(phrase): score for phrase, score in learn_phrases(stream, 5, 0.05).items()}
    options = {"scoring": "npmi", "connector_words": frozenset(CONNECTORS), "delimiter": "_"}
    stock = Phrases([each.split() for each in sentences], min_count=5, threshold=0.05, **options)
    scores = stock.find_phrases(
        [phrase.split("_") for phrase in stock.vocab if len(set(phrase.split("_"))) > 1]
    )
    expected = {phrase.replace("_", " "): score for phrase, score in scores.items()}
    expected = {phrase: score for phrase, score in expected.items() if len(set(phrase.split())) > 1}
    assert ours == pytest.approx(expected)
    assert {"peanut butter", "salt and vinegar", "olive oil"} < set(ours)


def test_phrases_are_useful_terms_shown_as_written():
    found = among_others("I have baked goods", "long time", "Subscribe & Save", "a little bit, yum yum")
    assert found == [["baked goods"], ["long time"], ["subscribe and save"], ["yum", "yum"]]


@pytest.mark.parametrize(
    "text", ["peanut with the butter", "peanut. Butter", "peanut, butter", "peanut 5 butter"]
)
def test_words_that_never_stood_together_make_no_phrase(text):
    assert among_others(text) == [["peanut", "butter"]]


def test_the_commoner_of_two_overlapping_phrases_wins():
    assert among_others("creamy peanut butter", "peanut butter")[0] == ["creamy", "peanut butter"]


@pytest.mark.parametrize("lemmatizer", ["fast", "stem", "none"])
def test_bare_praise_and_bare_blame_go_alike_negated_or_not(lemmatizer):
    verdicts = ["great", "bad", "the best", "the worst", "not good", "not too bad", "perfect", "awful"]
    texts = [f"The crust is {verdict}" for verdict in verdicts] + ["I loved the crust", "I hated the crust"]
    result = filtered(texts, text_lemmatizer=lemmatizer)
    assert review_terms(result.tokens) == review_terms(encoded(texts, result.lexicon)) == [["crust"]] * 10


def test_a_verdict_is_never_half_of_a_phrase():
    assert among_others("great price", "terrible service") == [["price"], ["service"]]


def test_verdicts_that_name_their_subject_stay_and_the_rest_can_be_kept():
    assert terms("delicious, disgusting, not stale") == ["delicious", "disgusting", "not stale"]
    assert terms("bad, not bad, good", words_keep=["bad"]) == ["bad", "not bad"]


def test_a_lexicon_of_the_first_release_still_reads_verdicts_as_it_did():
    lexicon = load_lexicon(Path(__file__).parents[1] / "released/0.1.0/frozen/submitted")
    added = ("not good", "bad")  # terms that a run of that release had on real reviews
    fates = tuple(Fate(term, term, term, 9, term, 9, "") for term in added)
    lexicon = replace(
        lexicon, vocabulary=lexicon.vocabulary + added, packed_fates=packed(lexicon.fates + fates)
    )
    texts = ["isn't very good", "good tea", "not bad", "didn't love"]
    assert review_terms(encoded(texts, lexicon)) == [["not good"], ["tea"], ["bad"], []]


def test_a_phrase_can_be_negated():
    assert among_others("isn't gluten-free", "gluten free") == [["not gluten free"], ["gluten free"]]


@pytest.mark.parametrize("lemmatizer", ["fast", "stem", "none"])
def test_lists_match_any_case_or_inflection(lemmatizer):
    found = terms(
        "cookie, cookies, K cups, things, postage, deliveries, cold brews, cafe",
        text_lemmatizer=lemmatizer,
        words_stop=["COOKIES", "kcup", "Cold-Brew", "Cafés"],
        words_keep=["Thing"],
        words_synonyms=["Shipping = Delivery, postages"],
    )
    assert found == ["thing" if lemmatizer == "fast" else "things", "shipping", "shipping"]


def test_a_stopped_word_leaves_its_phrases_unless_they_are_kept():
    texts = ("coffee beans", "not coffee")
    assert among_others(*texts) == [["coffee beans"], ["not coffee"]]
    assert among_others(*texts, words_stop=["coffee"]) == [["bean"], []]
    assert among_others(*texts, words_stop=["coffee"], words_keep=["coffee bean"]) == [["coffee beans"], []]


def test_a_stopped_phrase_leaves_its_words_elsewhere():
    text = "peanut butter, butter, not very fresh, fresh"
    assert terms(text, words_stop=["peanut_butter", "not fresh"]) == ["butter", "fresh"]


def test_synonyms_reach_into_phrases_and_may_be_phrases():
    synonyms = ["shipping = delivery", "gluten free = GF, no gluten"]
    found = among_others("fast delivery", "gf", "no gluten", "Gluten-Free", words_synonyms=synonyms)
    assert found == [["fast shipping"], ["gluten free"], ["gluten free"], ["gluten free"]]


def test_stopping_one_synonym_stops_its_group_and_stop_beats_keep():
    lists = {"words_synonyms": ["dog = puppy"], "words_stop": ["puppies", "thing"], "words_keep": ["thing"]}
    assert terms("dog, puppy, thing, cat", **lists) == ["cat"]


@pytest.mark.parametrize(
    ("synonyms", "message"),
    [
        (["shipping"], "one word only"),
        (["tea = chai", "spice = Chai"], "two groups"),
        (["five = 5"], "no letters"),
    ],
)
def test_unusable_synonyms_are_refused(synonyms, message):
    with pytest.raises(UserError, match=message):
        terms("tea", words_synonyms=synonyms)


def test_entries_that_do_nothing_are_reported():
    lists = {
        "words_stop": ["Dogs", "cofee", "42"],
        "words_keep": ["thing"],
        "words_synonyms": ["brew = tea, chay"],
    }
    assert filtered(["dog, tea, thing", "tea"], words_min_reviews=2, **lists).notes == (
        "In your stop list, no word of the reviews matches: cofee, 42.",
        "In your synonyms list, no word of the reviews matches: chay.",
        '"thing" is in your word lists, but is dropped because it is in fewer reviews than '
        "words.min_reviews = 2.",
    )


def test_frequency_limits_count_reviews_and_order_the_vocabulary():
    texts = ["tea jam jam jam egg", "tea jam egg dog", "tea dog kale kale kale kale", "milk"]
    limits = {"words_min_reviews": 2, "words_max_share": 0.5}
    assert filtered(texts, **limits).tokens.vocabulary == ("jam", "dog", "egg")
    assert filtered(texts, words_max_vocabulary=2, **limits).tokens.vocabulary == ("jam", "dog")


@pytest.mark.parametrize(
    ("texts", "changes", "message"),
    [
        (["it is", "123", ""], {}, "only stop words"),
        (["tea", "jam"], {"words_min_reviews": 5}, "2 words are too rare"),
        (["tea", "tea"], {"words_max_share": 0.5}, "1 too common"),
    ],
)
def test_an_empty_vocabulary_says_why(texts, changes, message):
    with pytest.raises(UserError, match=message):
        filtered(texts, text_phrases=True, **changes)
