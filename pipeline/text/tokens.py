"""Reviews as word ids, with the offsets of their sentences."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Tokens:
    """N tokens in S sentences in D reviews."""

    vocabulary: tuple[str, ...]  # as shown; a phrase has spaces
    words: np.ndarray  # (N,) int32, into the vocabulary
    sentence_offsets: np.ndarray  # (S + 1,) int64, into the tokens
    review_offsets: np.ndarray  # (D + 1,) int64, into the sentences
    sentence_numbers: np.ndarray  # (S,) int32, each sentence's place in its review's text, from 0

    @property
    def n_reviews(self) -> int:
        return len(self.review_offsets) - 1

    @property
    def token_offsets(self) -> np.ndarray:
        """(D + 1,) where each review starts among the tokens."""
        return self.sentence_offsets[self.review_offsets]

    @property
    def lengths(self) -> np.ndarray:
        """(D,) tokens in each review."""
        return np.diff(self.token_offsets)

    def take(self, reviews: np.ndarray) -> "Tokens":
        """The reviews at these positions, in that order."""
        sentences, review_offsets = gather_ranges(self.review_offsets, reviews)
        tokens, sentence_offsets = gather_ranges(self.sentence_offsets, sentences)
        numbers = self.sentence_numbers[sentences]
        return Tokens(self.vocabulary, self.words[tokens], sentence_offsets, review_offsets, numbers)

    def where(self, keep: np.ndarray) -> "Tokens":
        """The tokens marked in `keep` (N,). Emptied sentences go; every review stays, even if empty."""
        offsets = offsets_of(keep)[self.sentence_offsets]
        filled = np.diff(offsets) > 0
        return Tokens(
            self.vocabulary,
            self.words[keep],
            np.append(offsets[:-1][filled], offsets[-1]),
            offsets_of(filled)[self.review_offsets],
            self.sentence_numbers[filled],
        )

    def bag_of_words(self) -> "csr_array":
        """(D, V) int32 counts."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.words), np.int32)
        shape = (self.n_reviews, len(self.vocabulary))
        bag = csr_array((ones, self.words.copy(), self.token_offsets.astype(np.int32)), shape=shape)
        bag.sum_duplicates()
        return bag


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """[2, 0, 3] as [0, 2, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners_of(offsets: np.ndarray) -> np.ndarray:
    """[0, 2, 2, 5] as [0, 0, 2, 2, 2]: the range that each item lies in."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def gather_ranges(offsets: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the items in the `chosen` ranges, and those ranges' new offsets."""
    lengths = offsets[chosen + 1] - offsets[chosen]
    new_offsets = offsets_of(lengths)
    positions = np.repeat(offsets[chosen] - new_offsets[:-1], lengths)
    positions += np.arange(len(positions))
    return positions, new_offsets
