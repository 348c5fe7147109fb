import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.config.load import settings_from
from pipeline.errors import UserError
from pipeline.reviews.markup import plain_text
from pipeline.text import lemmas
from pipeline.text.sentences import plain_texts, sentences_of, split_sentences
from tests.text.corpora import ENGLISH, filtered, frame, review_terms, terms


def cut(text, title=None, include_title=False):
    reviews = frame([text], [title])
    return sentences_of(reviews, include_title).cut(0, plain_texts(reviews, include_title)[0].as_py())


def test_sentences_keep_their_spans_and_their_signs():
    texts = ["  Café was $4.50, ok?! Bought at amazon.com", "", "...", "Né\nnon"]
    found = split_sentences(texts)
    assert found.review_offsets.tolist() == [0, 2, 2, 2, 4]
    assert list(zip(found.starts, found.ends, strict=True)) == [(2, 22), (23, 43), (0, 2), (3, 6)]
    assert (
        " ".join(found.forms[each] for each in found.ids)
        == "cafe was $ 0 , ok ? bought at amazon . ne . non ."
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("taste.<br />Sweet<br>smell, great", ["taste", "sweet", "smell"]),
        (
            'salt &amp; lime <a href="http://x.com/gp/ref">recipe</a> www.shop.com/tea',
            ["salt", "lime", "recipe"],
        ),
        ("I've, we'll, they’re, it’s, I`d: the dog's bowl", ["dog", "bowl"]),
        ("Café cafe cafe\u0301 JALAPEÑOS", ["cafe", "cafe", "cafe", "jalapeno"]),
        ("k-cup, K cup, kcups, K-Cups, K-cup's", ["k-cup"] * 5),
        ("12oz for $3.50, 2nd jar, ½ cup, 100% B12", ["ounce", "jar", "cup", "b12"]),
        ("M&M's from Amazon.com, re-order by e-mail", ["m&m", "amazon", "reorder", "email"]),
        ("tasty😀crunchy gluten-free", ["tasty", "crunchy", "gluten", "free"]),
        ("чай 绿茶", ["чай", "绿茶"]),
        ("null None NaN", ["null", "nan"]),
        ("Flavour flavours flavor", ["flavor"] * 3),
        ("You can open a can. Two cans were dented", ["open", "can", "can", "dent"]),
        ("It leaves a film on the tea leaves", ["film", "tea", "leaf"]),
    ],
)
def test_text_becomes_clean_terms(text, expected):
    assert terms(text) == expected


def test_known_traps_of_lookup_lemmas():
    text = "Cookies, calories, ground, liver, number, creamer, dressing, leaves, better, mixes, cola, moldy"
    assert (
        " ".join(terms(text, words_keep=["good"]))
        == "cookie calorie ground liver number creamer dressing leaf good mix cola moldy"
    )
    assert terms("unsweetened, unopened, teeth, bought") == ["unsweetened", "unopened", "tooth", "buy"]


def test_every_exception_gives_a_lemma_that_stays():
    word_of = lemmas.word_maker("fast", ENGLISH)
    for form, lemma in ENGLISH.lemmas.items():
        assert (word_of(form).lemma, word_of(lemma).lemma) == (lemma, lemma), form
    assert not set(ENGLISH.spellings) & set(ENGLISH.spellings.values())


def test_the_stop_list_drops_filler_and_keeps_what_stock_lists_lose():
    kept = ["full", "empty", "amount", "whole", "can", "thick", "thin"]
    assert terms("I really said a little thing, of course, many times. " + ", ".join(kept)) == kept


@pytest.mark.parametrize(
    ("text", "joined", "dropped"),
    [
        ("It isn’t very fresh", ["not fresh"], ["fresh"]),
        ("not at all bitter, never stale", ["not bitter", "not stale"], ["bitter", "stale"]),
        ("I cant find it. I can not find it", ["not find"] * 2, ["find"] * 2),
        ("without sugar, no sugar, non-dairy", ["no sugar"] * 2 + ["non dairy"], ["sugar", "sugar", "dairy"]),
        ("No, fresh. Why not? Fresh. Not only fresh", ["fresh"] * 3, ["fresh"] * 3),
    ],
)
def test_negation(text, joined, dropped):
    assert terms(text) == joined
    assert terms(text, text_negation="drop") == dropped


def test_a_rare_negation_counts_as_the_plain_word():
    texts = ["not fresh", "not fresh", "fresh", "fresh", "not stale", "stale"]
    found = review_terms(filtered(texts, words_min_reviews=2).tokens)
    assert found == [["not fresh"], ["not fresh"], ["fresh"], ["fresh"], ["stale"], ["stale"]]


def test_stems_show_their_commonest_spelling_and_none_keeps_forms():
    text = "deliveries, delivery, deliveries, generally, generous, K cups"
    assert terms(text, text_lemmatizer="stem") == ["deliveries"] * 3 + ["generous", "k-cup"]
    assert terms(text, text_lemmatizer="none") == [
        "deliveries",
        "delivery",
        "deliveries",
        "generous",
        "k-cup",
    ]


def test_sentence_numbers_index_the_sentences():
    text = 'It is so. "Dr. Lee paid $3.50 for 2 lbs. of tea!!" <br><br>Stale.Moldy... ?'
    result = filtered([text], ["Weak"], text_include_title=True)
    sentences = cut(text, "Weak", result.lexicon.reader.include_title)
    assert sentences == [
        "Weak",
        "It is so.",
        '"Dr. Lee paid $3.50 for 2 lbs. of tea!!"',
        "Stale.",
        "Moldy...",
    ]
    assert result.tokens.sentence_numbers.tolist() == [0, 2, 3, 4]
    assert np.diff(result.tokens.sentence_offsets).tolist() == [1, 4, 1, 1]
    assert review_terms(filtered([text], ["Weak"]).tokens)[0][0] == "lee"


PARTS = [*" .!?,'\"-&\n\t)", " ", " ", "tea", "Dog", "oz", "e", "g", "5", "é", "n't", "<br>", "not", "&#46;"]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=25).map("".join), max_size=3))
def test_each_sentence_read_alone_gives_the_same_terms(texts):
    texts = [*texts, "tea"]
    result = filtered(texts, text_negation="drop")
    tokens = result.tokens
    for review, text in enumerate(texts):
        alone = filtered([*cut(text), "tea"], text_negation="drop")
        expected = {number: found for number, found in enumerate(review_terms(alone.tokens)[:-1]) if found}
        got = {}
        for sentence in range(*tokens.review_offsets[review : review + 2]):
            words = tokens.words[slice(*tokens.sentence_offsets[sentence : sentence + 2])]
            got[tokens.sentence_numbers[sentence]] = [tokens.vocabulary[word] for word in words]
        assert got == expected


def test_chunks_change_nothing(monkeypatch):
    texts = ["Sweet tea. Not", "fresh", "", "k", "cup", "the", "Stale cookies!"]
    whole = filtered(texts)
    monkeypatch.setattr("pipeline.text.sentences.REVIEWS_AT_A_TIME", 2)
    assert pickle.dumps(filtered(texts).tokens) == pickle.dumps(whole.tokens)
    assert review_terms(whole.tokens) == [
        ["sweet", "tea"],
        ["fresh"],
        [],
        [],
        ["cup"],
        [],
        ["stale", "cookie"],
    ]


@pytest.mark.slow
def test_spacy_tags_lemmas_and_filters_parts_of_speech(spacy_model):
    options = {"text_lemmatizer": "spacy", "text_spacy_model": str(spacy_model)}
    text = "The sweet cookies weren't fresh. I quickly brewed two K-Cups, and we dress salads."
    assert terms(text, **options) == [
        "sweet",
        "cookie",
        "not fresh",
        "quickly",
        "brew",
        "k-cup",
        "dress",
        "salad",
    ]
    assert terms(text, text_parts_of_speech=["NOUN"], **options) == ["cookie", "k-cup", "salad"]
    # The fast lemmatizer cannot tell these two apart.
    assert terms("She is lowering the price. The price is lower.", **options) == [
        "lower",
        "price",
        "price",
        "low",
    ]

    texts = [f"{text} Box {'abcdefg'[number % 7]}x broke." for number in range(450)]
    one, two = (filtered(texts, workers=workers, **options) for workers in (1, 2))
    assert review_terms(one.tokens) == review_terms(two.tokens)
    assert one.lexicon == two.lexicon


@pytest.mark.slow
@pytest.mark.parametrize("model", ["no_such_model", "blank:en", "numpy", ""])
def test_a_missing_spacy_model_names_the_fix(model):
    with pytest.raises(UserError, match="spacy download en_core_web_sm"):
        terms("tea", text_lemmatizer="spacy", text_spacy_model=model)


@pytest.mark.slow
def test_fast_lemmas_agree_with_spacy(real_data, spacy_model):
    """On every fourth review; docs/words.md gives the figure for all."""
    import spacy

    texts = pd.read_csv(real_data / "Reviews_sample.csv.gz", keep_default_na=False)["Text"][::4]
    content = settings_from({}).text.parts_of_speech
    documents = spacy.load(spacy_model, exclude=["parser", "ner"]).pipe(
        plain_text(pa.array(list(texts))).to_pylist()
    )
    pairs = Counter(
        (token.lower_, token.lemma_.lower())
        for document in documents
        for token in document
        if token.is_alpha and token.pos_ in content
    )
    word_of = lemmas.word_maker("fast", ENGLISH)
    agreement = (
        sum(count for (form, lemma), count in pairs.items() if word_of(form).lemma == lemma) / pairs.total()
    )
    print(f"agreement {agreement:.2%} on {pairs.total():,} content words")
    assert agreement >= 0.97


@pytest.mark.parametrize("sign", ".,!)")
@pytest.mark.parametrize("word", ["tea", "a", "oz", "mrs", "approx", "com", "re"])
def test_a_word_before_a_sign_is_read_as_the_full_scan_reads_it(word, sign):
    def read(text):
        found = split_sentences([text])
        return [found.forms[each] for each in found.ids], found.ends.tolist()

    # A bracket that touches the word rules the shortcut out.
    assert read(f"( {word}{sign} then") == read(f" ({word}{sign} then")
