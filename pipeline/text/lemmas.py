"""From reviews to a stream of words with their lemmas."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from pipeline.config.schema import TextSettings
from pipeline.text.english import English
from pipeline.text.sentences import ENDS, Sentences, plain_chunks, split_sentences
from pipeline.text.stream import (
    FILLER,
    FUNCTION_WORD,
    MARKS,
    PART_OF_SPEECH,
    PAUSE_ID,
    PRAISE,
    REVIEW_END,
    SENTENCE_END,
    VERDICT,
    Stream,
    Word,
    find_sequences,
    spaced,
)

_UN_PARTICIPLE = re.compile(r"un\w{3,}(?:ed|en|ing)")  # nobody can "unsweeten"


class Reader(NamedTuple):
    """The text settings that tokenizing depends on."""

    lemmatizer: str
    spacy_model: str
    parts_of_speech: tuple[str, ...]
    include_title: bool


def lemmatize_reviews(
    reviews: pd.DataFrame, sentences: Sentences, reader: Reader, english: English, workers: int = 1
) -> Stream:
    word_of = word_maker(reader.lemmatizer, english)
    if reader.lemmatizer == "spacy":
        from pipeline.text.tagged import read_tagged

        chunks = plain_chunks(reviews, reader.include_title)
        stream = read_tagged(chunks, word_of, reader.spacy_model, reader.parts_of_speech, workers)
    else:
        stream = _as_stream(sentences, word_of)
    return _tidied(stream, english, word_of)


def reader_of(settings: TextSettings) -> Reader:
    return Reader(*(getattr(settings, name) for name in Reader._fields))


def keys_of(typed: Iterable[str], lemmatizer: str, english: English) -> list[tuple[str, ...]]:
    """The keys of the words in each typed entry, read as a review would be."""
    texts = [entry.replace("_", " ") for entry in typed]
    if not texts:
        return []
    word_of = word_maker(lemmatizer, english)
    stream = _tidied(_as_stream(split_sentences(texts), word_of), english, word_of)
    entries = np.split(stream.ids, np.flatnonzero(stream.ids == REVIEW_END))[:-1]
    return [tuple(stream.words[each].key for each in entry if each >= len(MARKS)) for entry in entries]


def word_maker(lemmatizer: str, english: English) -> Callable[..., Word]:
    """A function from a spelling, and perhaps what a tagger says of it, to a Word."""
    from pipeline.text.dictionary import lemma_of

    lists = {
        PRAISE: english.praise,
        VERDICT: english.verdicts,
        FILLER: english.filler,
        FUNCTION_WORD: english.function_words,
    }
    reasons = {word: reason for reason, words in lists.items() for word in words}
    if lemmatizer == "stem":
        from nltk.stem.snowball import EnglishStemmer

        stem = EnglishStemmer().stem

    @cache
    def look_up(form: str) -> str:
        if form in english.lemmas or " " in form or _UN_PARTICIPLE.fullmatch(form):
            return english.lemmas.get(form, form)
        lemma = lemma_of(form)
        if len(lemma) > len(form):  # simplemma also respells: "moldy" as "mouldy"
            return form
        return english.spellings.get(lemma, lemma)

    def fast_lemma(form: str) -> str:
        """Twice ("readings", "reading", "read"), so that a term typed into a word list matches itself."""
        return look_up(look_up(form))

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


def _as_stream(sentences: Sentences, word_of: Callable[[str], Word]) -> Stream:
    is_word = np.array([form[0].isalpha() for form in sentences.forms])
    new_ids = np.where(is_word, len(MARKS) - 1 + np.cumsum(is_word), PAUSE_ID).astype(np.int32)
    new_ids[: len(ENDS)] = SENTENCE_END
    ids = np.insert(new_ids[sentences.ids], sentences.offsets[sentences.review_offsets[1:]], REVIEW_END)
    return Stream((*MARKS, *map(word_of, compress(sentences.forms, is_word))), ids)


def _tidied(stream: Stream, english: English, word_of: Callable[[str], Word]) -> Stream:
    """Without empty sentences, and with what the tables list as several words ("k cup") as one."""
    is_empty = (stream.ids == SENTENCE_END) & np.append(True, stream.ids[:-1] <= REVIEW_END)
    stream = Stream(stream.words, stream.ids[~is_empty])
    listed = [entry.split() for entry in (*english.spellings, *english.function_words)]
    runs = find_sequences(stream, sorted(listed, key=len, reverse=True), "spelling")
    return stream.joined(*runs, lambda parts: word_of(spaced(parts, "spelling")))
