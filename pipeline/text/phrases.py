"""Words that go together, and negated words, as single terms."""

from collections.abc import Container, Iterable, Sequence

import numpy as np
import pandas as pd

from pipeline.text.stream import FILLER, PRAISE, PUNCTUATION, Stream, Word, find_sequences, spaced

CONNECTORS = ("and", "for", "of", "to")  # one may stand inside a phrase: "value for money"
NEGATORS = {"not": "not", "never": "not", "no": "no", "without": "no", "non": "non"}
# Up to MAX_GAP of these may stand between a negator and its word: "not at all bitter".
NEGATION_GAP = (
    "a", "all", "an", "any", "as", "at", "be", "been", "even", "ever", "overly", "particularly", "quite",
    "really", "so", "that", "the", "too", "very",
)  # fmt: skip
MAX_GAP = 3

Phrase = tuple[str, ...]  # lemmas


def learn_phrases(stream: Stream, min_count: int, threshold: float) -> dict[Phrase, float]:
    """Phrases with their NPMI, commonest first. numpy counts the candidates, and gensim scores them."""
    from gensim.models.phrases import Phrases

    counts = stream.counts()
    lemma_ids, lemmas = pd.factorize(np.array([word.lemma for word in stream.words], object))
    lemma_counts = np.bincount(lemma_ids, counts).astype(np.int64)
    content = stream.marked(lambda word: not word.dropped)
    edge = stream.marked(lambda word: word.dropped in ("", FILLER, PRAISE))
    edge &= (lemma_counts >= min_count)[lemma_ids]
    connector = stream.marked(lambda word: word.spelling in CONNECTORS)

    model = Phrases(min_count=min_count, threshold=threshold, scoring="npmi", delimiter="\t")
    model.corpus_word_count = int(counts[stream.marked(lambda word: word.dropped != PUNCTUATION)].sum())
    model.vocab = dict(zip(lemmas, lemma_counts.tolist(), strict=True))
    for slots in ((edge, edge), (edge, connector, edge)):
        starts = stream.starts_of(*slots)
        ends = stream.ids[starts], stream.ids[starts + len(slots) - 1]
        starts = starts[(content[ends[0]] | content[ends[1]]) & (lemma_ids[ends[0]] != lemma_ids[ends[1]])]
        model.vocab |= _counted(stream, starts, slots, lemma_ids, lemmas, min_count)
    scores = sorted(model.export_phrases().items(), key=lambda item: (-model.vocab[item[0]], item[0]))
    return {tuple(phrase.split("\t")): score for phrase, score in scores}


def _counted(
    stream: Stream,
    starts: np.ndarray,
    slots: Sequence[np.ndarray],
    lemma_ids: np.ndarray,
    lemmas: np.ndarray,
    min_count: int,
) -> dict[str, int]:
    """How often each common run of lemmas stands at `starts`. As one number, a run sorts quickly."""
    choices = [np.unique(lemma_ids[slot]) for slot in slots]
    codes = np.zeros(len(starts), np.int64)
    for offset, choice in enumerate(choices):
        codes = codes * len(choice) + np.searchsorted(choice, lemma_ids)[stream.ids[starts + offset]]
    codes, totals = np.unique(codes, return_counts=True)
    common = totals >= min_count
    places = np.unravel_index(codes[common], [len(choice) or 1 for choice in choices])
    runs = zip(*(lemmas[choice[place]] for choice, place in zip(choices, places, strict=True)), strict=True)
    return dict(zip(map("\t".join, runs), totals[common].tolist(), strict=True))


def join_phrases(stream: Stream, phrases: Iterable[Phrase], renamed: Container[str]) -> Stream:
    """Where phrases overlap, the earlier wins. `renamed` holds the keys of synonyms."""

    def join(parts: list[Word]) -> Word:
        shown = " ".join(_as_written(part, renamed) for part in parts)
        return Word(spaced(parts, "spelling"), spaced(parts, "lemma"), spaced(parts, "key"), shown)

    return stream.joined(*find_sequences(stream, phrases, "lemma"), join)


def join_negations(stream: Stream, renamed: Container[str]) -> Stream:
    """ "isn't very fresh" as "not fresh". Stop words are not negated, but for an old lexicon's praise."""
    negator = stream.marked(lambda word: _negation(word) and word.dropped)
    gap = stream.marked(lambda word: word.spelling in NEGATION_GAP and word.dropped)
    starts = np.flatnonzero(negator[stream.ids])
    ends = starts + 1
    for _ in range(MAX_GAP):
        ends += gap[stream.ids[ends]]
    negates = stream.marked(lambda word: word.dropped in ("", PRAISE))[stream.ids[ends]]

    def join(parts: list[Word]) -> Word:
        negation, word = _negation(parts[0]), parts[-1]
        names = (word.lemma, word.key, _as_written(word, renamed))
        lemma, key, shown = (f"{negation} {name}" for name in names)
        return Word(
            spaced(parts, "spelling"), lemma, key, shown, negation=negation, dropped_alone=word.dropped
        )

    return stream.joined(starts[negates], (ends - starts + 1)[negates], join)


def affirmed(word: Word) -> Word:
    """ "not fresh" as "fresh"; an old lexicon's "not good" as "good", which is dropped."""
    cut = len(word.negation) + 1 if word.negation else 0
    dropped = word.dropped or word.dropped_alone
    return Word(word.spelling, word.lemma[cut:], word.key[cut:], word.shown[cut:], dropped)


def _as_written(word: Word, renamed: Container[str]) -> str:
    """Joined words keep their inflection: "baked goods", not "bake goods". A synonym takes its new name."""
    is_named = word.key in renamed or " " in word.spelling or "-" in word.shown
    return word.shown if is_named else word.spelling


def _negation(word: Word) -> str:
    return NEGATORS.get(word.shown, "")
