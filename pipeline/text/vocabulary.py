"""Choose the terms: apply the word lists, join phrases, and cut what is too rare or too common."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pipeline.config.schema import TextSettings, WordSettings
from pipeline.errors import UserError
from pipeline.text.english import English
from pipeline.text.lemmas import keys_of, reader_of
from pipeline.text.lexicon import Fate, Lexicon, as_terms, join_terms, packed
from pipeline.text.lists import apply_lists, join_entries, read_lists, unmatched_notes
from pipeline.text.phrases import affirmed, learn_phrases
from pipeline.text.stream import PUNCTUATION, Stream, Word
from pipeline.text.tokens import Tokens


@dataclass(frozen=True)
class Filtered:
    tokens: Tokens  # every review, also those left with no words
    lexicon: Lexicon
    notes: tuple[str, ...]


def choose_terms(stream: Stream, english: English, text: TextSettings, settings: WordSettings) -> Filtered:
    keys = partial(keys_of, lemmatizer=text.lemmatizer, english=english)
    lists = read_lists(settings, keys)
    stream = join_entries(stream, lists)
    seen = {word.key for word in stream.words}
    stream = apply_lists(stream, lists)
    phrases = tuple(
        learn_phrases(stream, text.phrase_min_count, text.phrase_threshold) if text.phrases else ()
    )
    stream = join_terms(stream, phrases, lists, text.negation)
    notes = unmatched_notes(settings, keys, seen | {word.key for word in stream.words})

    tokens = stream.tokens()
    fates = _fates(stream, tokens, settings.min_reviews)
    vocabulary, cut = _within_limits(fates, tokens.n_reviews, settings)
    kept = {*lists.keep, *lists.names}
    lost = sorted({fate.term for fate in fates if fate.key in kept and fate.term in cut})
    notes += [f'"{term}" is in your word lists, but is dropped because {cut[term]}.' for term in lost]
    recorded = packed(
        fate._replace(dropped=cut[fate.term]) if fate.term in cut else fate
        for fate in fates
        if fate.occurrences and fate.dropped != PUNCTUATION
    )
    lexicon = Lexicon(reader_of(text), text.negation, english, lists, phrases, vocabulary, recorded)
    return Filtered(as_terms(tokens, [fate.term for fate in fates], vocabulary), lexicon, tuple(notes))


def _fates(stream: Stream, tokens: Tokens, min_reviews: int) -> list[Fate]:
    """The term of each word of the stream. A negation too rare to be a term counts as the plain word."""
    reviews = _reviews_with(tokens, [word.lemma for word in stream.words])
    words = [
        affirmed(word) if word.negation and reviews[word.lemma] < min_reviews else word
        for word in stream.words
    ]
    counts = stream.counts().tolist()
    names = _names(words, counts)
    terms = [
        names[word.lemma] if n and not word.dropped else "" for word, n in zip(words, counts, strict=True)
    ]
    reviews = _reviews_with(tokens, terms)
    return [
        Fate(word.spelling, word.lemma, word.key, count, term, reviews[term], word.dropped)
        for word, count, term in zip(words, counts, terms, strict=True)
    ]


def _names(words: Sequence[Word], counts: Sequence[int]) -> dict[str, str]:
    """For each lemma that is kept, the commonest way to show it; of equals, the shortest."""
    votes: Counter[tuple[str, str]] = Counter()
    for word, count in zip(words, counts, strict=True):
        if not word.dropped:
            votes[word.lemma, word.shown] += count
    return dict(sorted(votes, key=lambda pair: (votes[pair], -len(pair[1]), pair)))


def _reviews_with(tokens: Tokens, names: Sequence[str]) -> dict[str, int]:
    """How many reviews hold each name, given a name for each word id."""
    id_of = {name: number for number, name in enumerate(dict.fromkeys(names))}
    new_ids = np.array([id_of[name] for name in names], np.int32)
    bag = replace(tokens, vocabulary=tuple(id_of), words=new_ids[tokens.words]).bag_of_words()
    return dict(zip(id_of, np.bincount(bag.indices, minlength=len(id_of)).tolist(), strict=True))


def _within_limits(
    fates: Sequence[Fate], n_reviews: int, settings: WordSettings
) -> tuple[tuple[str, ...], dict[str, str]]:
    """The vocabulary, by falling count and then alphabetically, and why each other term is cut."""
    reviews = {fate.term: fate.reviews for fate in fates}
    totals: Counter[str] = Counter()
    for fate in fates:
        totals[fate.term] += fate.occurrences
    del totals[""]
    rare = f"it is in fewer reviews than words.min_reviews = {settings.min_reviews}"
    common = f"it is in a larger share of the reviews than words.max_share = {settings.max_share}"
    surplus = f"it is not among the commonest words.max_vocabulary = {settings.max_vocabulary}"
    vocabulary: list[str] = []
    cut = {}
    for term in sorted(totals, key=lambda term: (-totals[term], term)):
        if reviews[term] < settings.min_reviews:
            cut[term] = rare
        elif reviews[term] / n_reviews > settings.max_share:
            cut[term] = common
        elif len(vocabulary) == settings.max_vocabulary:
            cut[term] = surplus
        else:
            vocabulary.append(term)
    if not totals:
        raise UserError(
            f"The vocabulary is empty: the {n_reviews:,} reviews hold only stop words, numbers and signs. "
            "Check the text column with `review-topics inspect`, and your stop list."
        )
    if not vocabulary:
        reasons = Counter(cut.values())
        raise UserError(
            f"The vocabulary is empty: in {n_reviews:,} reviews, {reasons[rare]:,} words are too rare "
            f"(words.min_reviews = {settings.min_reviews}) and {reasons[common]:,} too common "
            f"(words.max_share = {settings.max_share}). Use more reviews, or relax that setting."
        )
    return tuple(vocabulary), cut
