"""Reviews as sentences: their forms as written, and their spans. Nothing else splits a review."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.reviews.markup import plain_text
from pipeline.terminal import progress
from pipeline.text.scan import ABBREVIATIONS, END, PAUSE, scan
from pipeline.text.tokens import gather_ranges, offsets_of, owners_of

REVIEWS_AT_A_TIME = 10_000
ENDS = (END, "!", "?")  # the first forms of every Sentences
NUMBER = "0"

Pieces = tuple[pa.DictionaryArray, np.ndarray]  # what stands between spaces, and each text's offset


@dataclass(frozen=True)
class Spans:
    """Where S sentences stand in the plain texts of D reviews, in characters."""

    review_offsets: np.ndarray  # (D + 1,) into the sentences
    starts: np.ndarray  # (S,) int32
    ends: np.ndarray

    def take(self, reviews: np.ndarray) -> "Spans":
        rows, offsets = gather_ranges(self.review_offsets, reviews)
        return Spans(offsets, self.starts[rows], self.ends[rows])

    def cut(self, review: int, plain: str) -> list[str]:
        """One review's sentences, each on one line, from its `plain` text."""
        rows = range(*self.review_offsets[review : review + 2])
        return [" ".join(plain[self.starts[row] : self.ends[row]].split()) for row in rows]


@dataclass(frozen=True)
class Sentences(Spans):
    """A form is a word in lower case, NUMBER or a sign. Each sentence has one of ENDS, as its last form."""

    forms: tuple[str, ...]
    ids: np.ndarray  # (N,) int32, into the forms
    offsets: np.ndarray  # (S + 1,) into the ids

    def part(self, first: int, after: int) -> "Sentences":
        """The reviews from `first` to just before `after`. Their forms are not copied."""
        reviews = self.review_offsets[first : after + 1]
        rows, offsets = slice(reviews[0], reviews[-1]), self.offsets[reviews[0] : reviews[-1] + 1]
        ids = self.ids[offsets[0] : offsets[-1]]
        return Sentences(
            reviews - reviews[0], self.starts[rows], self.ends[rows], self.forms, ids, offsets - offsets[0]
        )


def plain_texts(reviews: pd.DataFrame, include_title: bool) -> pa.Array:
    """The texts that are split, and that spans point into."""
    if not include_title:
        return plain_text(_strings(reviews["text"]))
    titles, line_break = _strings(reviews["title"]), pa.scalar("\n", pa.large_string())
    return plain_text(pc.binary_join_element_wise(titles, _strings(reviews["text"]), line_break))


def plain_chunks(reviews: pd.DataFrame, include_title: bool) -> Iterator[pa.Array]:
    with progress("reading words", len(reviews)) as advance:
        for start in range(0, len(reviews), REVIEWS_AT_A_TIME):
            chunk = reviews.iloc[start : start + REVIEWS_AT_A_TIME]
            yield plain_texts(chunk, include_title)
            advance(len(chunk))


def sentences_of(reviews: pd.DataFrame, include_title: bool = False) -> Sentences:
    return _split(_one_ahead(map(_pieces, plain_chunks(reviews, include_title))))


def split_sentences(texts: Sequence[str]) -> Sentences:
    """The sentences of texts that hold no markup."""
    return _split([_pieces(_strings(texts))])


def _pieces(texts: pa.Array) -> Pieces:
    pieces = pc.split_pattern(pc.ascii_lower(texts), " ")
    return pieces.flatten().dictionary_encode(), offsets_of(pc.list_value_length(pieces).to_numpy())


def _one_ahead(chunks: Iterator[Pieces]) -> Iterator[Pieces]:
    """Arrow lets other threads run, so it can cut the next chunk while this one is being read."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, chunks, None)
        while chunk := coming.result():
            coming = thread.submit(next, chunks, None)
            yield chunk


def _split(chunks: Iterable[Pieces]) -> Sentences:
    id_of = {form: number for number, form in enumerate(ENDS)}

    @cache
    def scanned(piece: str) -> tuple[int, ...]:
        """The id, start and end of each form in a piece between spaces."""
        if piece.isascii() and piece.isalpha():  # most are, and need no scan
            return id_of.setdefault(piece, len(id_of)), 0, len(piece)
        word, sign = piece[:-1], piece[-1:]
        if sign in ".,!)" and word.isascii() and word.isalpha() and word not in ABBREVIATIONS:  # nor do these
            return *scanned(word), id_of.setdefault(sign, len(id_of)), len(word), len(piece)
        found: list[int] = []
        for form, start, end in forms_in(piece):
            found += id_of.setdefault(form, len(id_of)), start, end
        return tuple(found)

    parts = [[np.empty(0, np.int32)] * 5]
    for encoded, firsts in chunks:
        table = pa.array(map(scanned, encoded.dictionary.to_pylist()), pa.list_(pa.int32()))
        which = encoded.indices.to_numpy()
        places, piece_offsets = gather_ranges(table.offsets.to_numpy() // 3, which)
        ids, starts, ends = table.values.to_numpy().reshape(-1, 3).T
        piece_starts = offsets_of(pc.utf8_length(encoded.dictionary).to_numpy()[which] + 1)
        piece_starts = piece_starts[:-1] - np.repeat(piece_starts[firsts[:-1]], np.diff(firsts))
        shift = np.repeat(piece_starts.astype(np.int32), np.diff(piece_offsets))
        parts.append(
            _by_sentence(ids[places], starts[places] + shift, ends[places] + shift, piece_offsets[firsts])
        )
    counts, starts, ends, ids, lengths = (np.concatenate(each) for each in zip(*parts, strict=True))
    return Sentences(offsets_of(counts), starts, ends, tuple(id_of), ids, offsets_of(lengths))


def forms_in(piece: str) -> Iterator[tuple[str, int, int]]:
    """As `scan`, but signs and ends stay apart, and a form reaches to the next, so "amazon.com" is whole."""
    found = list(scan(piece))
    for (form, start, _), end in zip(found, [*(each[1] for each in found[1:]), len(piece)], strict=False):
        written = piece[start:end].strip()
        if form == END:
            form = written[0] if written[:1] in ENDS else END
        elif form == PAUSE and not written[0].isalpha():
            form = NUMBER if written[0].isalnum() or written[0] == END else written[0]
        yield form, start, start + len(written)


def _by_sentence(
    ids: np.ndarray, starts: np.ndarray, ends: np.ndarray, reviews: np.ndarray
) -> list[np.ndarray]:
    """Sentences in each review, their starts and ends, their ids, and how many ids each has.

    `reviews` (D + 1,) bounds each review's forms. An end that closes nothing goes; a missing one is added.
    """
    closings = reviews[1:]
    ids, starts, ends = (np.insert(each, closings, 0) for each in (ids, starts, ends))
    is_end = ids < len(ENDS)
    after_end = np.append(True, is_end[:-1])
    first, last = np.flatnonzero(~is_end & after_end), np.flatnonzero(is_end & ~after_end)
    last_written = last - (ends[last] == starts[last])  # a line break or an added end has no width
    review = owners_of(reviews + np.arange(len(reviews)))[first]
    counts = np.bincount(review, minlength=len(closings))
    return [counts, starts[first], ends[last_written], ids[~(is_end & after_end)], last - first + 1]


def _strings(column: object) -> pa.Array:
    strings = pa.array(pd.array(column, dtype="str").fillna(""), pa.large_string())
    return strings.combine_chunks() if isinstance(strings, pa.ChunkedArray) else strings
