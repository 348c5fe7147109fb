"""From reviews to a stream of words with their lemmas."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.config.schema import TextSettings
from pipeline.terminal import progress
from pipeline.text.english import English
from pipeline.text.scan import scan
from pipeline.text.sentences import texts_to_read
from pipeline.text.stream import (
    FILLER,
    FUNCTION_WORD,
    MARKS,
    PART_OF_SPEECH,
    REVIEW_END,
    SENTENCE_END,
    Stream,
    Word,
    find_sequences,
    spaced,
)
from pipeline.text.tokens import gather_ranges, offsets_of

REVIEWS_AT_A_TIME = 10_000
_UN_PARTICIPLE = re.compile(r"un\w{3,}(?:ed|en|ing)")  # nobody can "unsweeten"


def lemmatize_reviews(
    reviews: pd.DataFrame, settings: TextSettings, english: English, workers: int = 1
) -> Stream:
    word_of = word_maker(settings.lemmatizer, english)
    chunks = _plain_chunks(reviews, settings.include_title)
    if settings.lemmatizer != "spacy":
        return _tidied(_read(chunks, word_of), english, word_of)
    from pipeline.text.tagged import read_tagged

    return _tidied(read_tagged(chunks, word_of, settings, workers), english, word_of)


def keys_of(typed: Iterable[str], lemmatizer: str, english: English) -> list[tuple[str, ...]]:
    """The keys of the words in each typed entry, read as a review would be."""
    texts = pa.array([entry.replace("_", " ") for entry in typed], pa.string())
    if not len(texts):
        return []
    word_of = word_maker(lemmatizer, english)
    stream = _tidied(_read([texts], word_of), english, word_of)
    entries = np.split(stream.ids, np.flatnonzero(stream.ids == REVIEW_END))[:-1]
    return [tuple(stream.words[each].key for each in entry if each >= len(MARKS)) for entry in entries]


def word_maker(lemmatizer: str, english: English) -> Callable[..., Word]:
    """A function from a spelling, and perhaps what a tagger says of it, to a Word."""
    import simplemma

    reasons = dict.fromkeys(english.filler, FILLER) | dict.fromkeys(english.function_words, FUNCTION_WORD)
    look_up = simplemma.Lemmatizer(cache_max_size=0).lemmatize
    if lemmatizer == "stem":
        from nltk.stem.snowball import EnglishStemmer

        stem = EnglishStemmer().stem

    def fast_lemma(form: str) -> str:
        if form in english.lemmas or " " in form or _UN_PARTICIPLE.fullmatch(form):
            return english.lemmas.get(form, form)
        lemma = look_up(form, "en").lower()
        return lemma if len(lemma) <= len(form) else form  # simplemma also respells: "moldy" as "mouldy"

    def word_of(spelling: str, tagged_lemma: str = "", wanted: bool = True) -> Word:
        form = english.spellings.get(spelling, spelling)
        lemma = fast_lemma(form)
        dropped = reasons.get(form) or reasons.get(lemma, FUNCTION_WORD if len(lemma) == 1 else "")
        if lemmatizer == "stem":
            return Word(spelling, stem(form), stem(form), form, dropped)
        if lemmatizer == "none":
            return Word(spelling, form, lemma, form, dropped)
        if tagged_lemma and form == spelling and form not in english.lemmas:
            word = Word(spelling, tagged_lemma, fast_lemma(tagged_lemma), tagged_lemma, dropped)
        else:
            word = Word(spelling, lemma, lemma, lemma, dropped)
        return word if wanted or dropped else word._replace(dropped=PART_OF_SPEECH)

    return word_of


def _plain_chunks(reviews: pd.DataFrame, include_title: bool) -> Iterator[pa.Array]:
    with progress("reading words", len(reviews)) as advance:
        for start in range(0, len(reviews), REVIEWS_AT_A_TIME):
            chunk = reviews.iloc[start : start + REVIEWS_AT_A_TIME]
            yield texts_to_read(chunk["text"], chunk["title"], include_title)
            advance(len(chunk))


def _read(chunks: Iterable[pa.Array], word_of: Callable[[str], Word]) -> Stream:
    id_of = {mark.spelling: number for number, mark in enumerate(MARKS)}

    @cache
    def ids_in(piece: str) -> tuple[int, ...]:
        return tuple([id_of.setdefault(form, len(id_of)) for form, _, _ in scan(piece)])

    parts = [np.empty(0, np.int32)]
    for texts in chunks:
        pieces = pc.split_pattern(pc.ascii_lower(texts), " ")
        encoded = pieces.flatten().dictionary_encode()
        scanned = pa.array(map(ids_in, encoded.dictionary.to_pylist()), pa.list_(pa.int32()))
        places, piece_offsets = gather_ranges(scanned.offsets.to_numpy(), encoded.indices.to_numpy())
        review_ends = piece_offsets[offsets_of(pc.list_value_length(pieces).to_numpy())[1:]]
        parts.append(np.insert(scanned.values.to_numpy()[places], review_ends, REVIEW_END))
    return Stream((*MARKS, *map(word_of, list(id_of)[len(MARKS) :])), np.concatenate(parts))


def _tidied(stream: Stream, english: English, word_of: Callable[[str], Word]) -> Stream:
    """Without empty sentences, and with what the tables list as several words ("k cup") as one."""
    ids = stream.ids
    is_empty = (ids == SENTENCE_END) & np.append(True, ids[:-1] <= REVIEW_END)
    stream = Stream(stream.words, ids[~is_empty])
    listed = [entry.split() for entry in (*english.spellings, *english.function_words)]
    runs = find_sequences(stream, sorted(listed, key=len, reverse=True), "spelling")
    return stream.joined(*runs, lambda parts: word_of(spaced(parts, "spelling")))
