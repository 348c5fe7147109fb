"""Find lightly edited copies of a review, in linear time.

Two texts are near-copies when most of their pairs of neighbouring words are common to both (Jaccard
similarity). MinHash signatures, compared band by band, propose candidates; each is then checked exactly.
"""

from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.reviews.batches import by_plain_batch
from pipeline.reviews.repeats import hashes_of

MIN_PAIRS = 19  # distinct ones, so at least 20 words: shorter reviews resemble each other by chance
MIN_SIMILARITY = 0.8
# Texts at that similarity agree on some band with probability 1 - (1 - 0.8^4)^12 = 0.998.
BANDS, BAND_WIDTH = 12, 4
MIN_AGREEMENT = 0.55  # of two signatures, to be worth checking: four standard deviations below 0.8
ODD = np.uint64(0x9E3779B97F4A7C15)  # multiplying by it mixes a hash's bits upwards


def near_copies(texts: pd.Series, seniority: np.ndarray) -> np.ndarray:
    """For each text, the position of a senior text that it nearly copies; -1 if there is none."""
    signatures = np.concatenate(by_plain_batch(_signatures, texts))
    candidates = _candidates(signatures, np.argsort(seniority))
    involved = np.zeros(len(texts), bool)
    involved[candidates] = True
    each_pairs = (
        pairs
        for hashes, starts in by_plain_batch(_word_pairs, texts[involved])
        for pairs in np.split(hashes, starts[1:])[:-1]
    )
    pairs_of = dict(zip(np.flatnonzero(involved).tolist(), each_pairs, strict=True))
    originals = np.full(len(texts), -1)
    for copy, original in candidates.tolist():
        if originals[copy] < 0 and _are_alike(set(pairs_of[copy].tolist()), set(pairs_of[original].tolist())):
            originals[copy] = original
    return originals


def _are_alike(first: set[int], second: set[int]) -> bool:
    return (
        min(len(first), len(second)) >= MIN_PAIRS
        and len(first & second) / len(first | second) >= MIN_SIMILARITY
    )


def _word_pairs(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """A hash of each pair of neighbouring words, punctuation aside, and where each text's pairs start."""
    split = pc.utf8_split_whitespace(texts)
    words = split.flatten().dictionary_encode()
    bare = pc.replace_substring_regex(words.dictionary, r"[^\pL\pN]+", "")
    codes = words.indices.to_numpy()
    is_word = (pc.binary_length(bare).to_numpy() > 0)[codes]
    hashes, owners = hashes_of(bare)[codes[is_word]], pc.list_parent_indices(split).to_numpy()[is_word]
    within = owners[:-1] == owners[1:]
    pairs = ((hashes[:-1] * ODD + hashes[1:])[within] >> np.uint64(32)).astype(np.uint32)
    return pairs, np.searchsorted(owners[1:][within], np.arange(len(texts) + 1))


def _signatures(texts: pa.Array) -> np.ndarray:
    """(texts, BANDS * BAND_WIDTH): each text's least pair under so many shuffles. Zeros for a short text."""
    pairs, starts = _word_pairs(texts)
    lengths = np.diff(starts)
    multipliers = np.random.default_rng(0).integers(2**32, size=BANDS * BAND_WIDTH, dtype=np.uint32) | 1
    signatures = np.zeros((len(texts), len(multipliers)), np.uint32)
    for column, multiplier in enumerate(multipliers):
        signatures[lengths > 0, column] = np.minimum.reduceat(pairs * multiplier, starts[:-1][lengths > 0])
    signatures[lengths < MIN_PAIRS] = 0
    return signatures


def _candidates(signatures: np.ndarray, senior_first: np.ndarray) -> np.ndarray:
    """(pairs, 2): a text, and the most senior one that shares a band with it. At most BANDS for each text."""
    rows = senior_first[np.count_nonzero(signatures, axis=1)[senior_first] > 0]
    found = []
    for band in np.split(signatures, BANDS, axis=1):
        keys = reduce(lambda key, column: key * ODD + column, band[rows].T, np.uint64(0))
        groups, _ = pd.factorize(keys)  # numbered in the order in which they first appear
        seniors = rows[~pd.Index(groups).duplicated()][groups]
        copies, originals = rows[rows != seniors], seniors[rows != seniors]
        close = (signatures[copies] == signatures[originals]).mean(axis=1) >= MIN_AGREEMENT
        found.append(np.column_stack([copies[close], originals[close]]))
    return np.unique(np.concatenate(found), axis=0)
