"""Words that go together, and negated words, as single terms."""

from collections import Counter
from collections.abc import Container, Iterable

import numpy as np

from pipeline.text.stream import FILLER, PUNCTUATION, Stream, Word, find_sequences, spaced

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
    lemma_counts: Counter[str] = Counter()
    for word, count in zip(stream.words, counts.tolist(), strict=True):
        lemma_counts[word.lemma] += count
    common = stream.marked(lambda word: lemma_counts[word.lemma] >= min_count)
    edge = common & stream.marked(lambda word: word.dropped in ("", FILLER))
    content = stream.marked(lambda word: not word.dropped)
    connector = stream.marked(lambda word: word.spelling in CONNECTORS)

    candidates: Counter[Phrase] = Counter()
    for slots in ((edge, edge), (edge, connector, edge)):
        runs, which = stream.distinct_runs(stream.starts_of(*slots), len(slots))
        useful = content[runs[:, 0]] | content[runs[:, -1]]
        for run, count in zip(runs[useful].tolist(), np.bincount(which)[useful].tolist(), strict=True):
            candidates[tuple([stream.words[each].lemma for each in run])] += count

    model = Phrases(min_count=min_count, threshold=threshold, scoring="npmi", delimiter="\t")
    model.corpus_word_count = int(counts[stream.marked(lambda word: word.dropped != PUNCTUATION)].sum())
    model.vocab = dict(lemma_counts) | {
        "\t".join(phrase): count
        for phrase, count in candidates.items()
        if count >= min_count and phrase[0] != phrase[-1]
    }
    scores = sorted(model.export_phrases().items(), key=lambda item: (-model.vocab[item[0]], item[0]))
    return {tuple(phrase.split("\t")): score for phrase, score in scores}


def join_phrases(stream: Stream, phrases: Iterable[Phrase], renamed: Container[str]) -> Stream:
    """Where phrases overlap, the earlier wins. `renamed` holds the keys of synonyms."""

    def join(parts: list[Word]) -> Word:
        shown = " ".join(_as_written(part, renamed) for part in parts)
        return Word(spaced(parts, "spelling"), spaced(parts, "lemma"), spaced(parts, "key"), shown)

    return stream.joined(*find_sequences(stream, phrases, "lemma"), join)


def join_negations(stream: Stream, renamed: Container[str]) -> Stream:
    """ "isn't very fresh" as "not fresh". A negator before a stop word negates nothing."""
    negator = stream.marked(lambda word: _negation(word) and word.dropped)
    gap = stream.marked(lambda word: word.spelling in NEGATION_GAP and word.dropped)
    starts = np.flatnonzero(negator[stream.ids])
    ends = starts + 1
    for _ in range(MAX_GAP):
        ends += gap[stream.ids[ends]]
    negates = stream.marked(lambda word: not word.dropped)[stream.ids[ends]]

    def join(parts: list[Word]) -> Word:
        negation, word = _negation(parts[0]), parts[-1]
        names = (word.lemma, word.key, _as_written(word, renamed))
        lemma, key, shown = (f"{negation} {name}" for name in names)
        return Word(spaced(parts, "spelling"), lemma, key, shown, negation=negation)

    return stream.joined(starts[negates], (ends - starts + 1)[negates], join)


def affirmed(word: Word) -> Word:
    """ "not fresh" as "fresh"."""
    cut = len(word.negation) + 1 if word.negation else 0
    return Word(word.spelling, word.lemma[cut:], word.key[cut:], word.shown[cut:], word.dropped)


def _as_written(word: Word, renamed: Container[str]) -> str:
    """Joined words keep their inflection: "baked goods", not "bake goods". A synonym takes its new name."""
    is_named = word.key in renamed or " " in word.spelling or "-" in word.shown
    return word.shown if is_named else word.spelling


def _negation(word: Word) -> str:
    return NEGATORS.get(word.shown, "")
