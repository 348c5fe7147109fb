"""The reviews that have words, and the files that hold them in gensim's formats."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from pipeline.reviews.reading import Reading
from pipeline.text.lexicon import LEXICON_FILE, Lexicon, lexicon_json
from pipeline.text.sentences import Spans
from pipeline.text.tokens import Tokens, owners_of
from pipeline.text.vocabulary import Filtered

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NO_WORDS = "no words left after filtering"
REVIEW_COLUMNS = ["id", "text", "product", "user", "stars", "date", "helpful_votes", "total_votes"]


@dataclass(frozen=True)
class Corpus:
    reading: Reading  # row i of its reviews is review i of `tokens`
    tokens: Tokens  # word ids are those of the gensim Dictionary
    spans: Spans  # `Tokens.sentence_numbers` count among a review's spans
    lexicon: Lexicon

    @property
    def families(self) -> np.ndarray:
        """(D,) each review's product family."""
        return self.reading.reviews["family"].to_numpy()


def build_corpus(reading: Reading, spans: Spans, filtered: Filtered) -> Corpus:
    tokens = filtered.tokens
    is_empty = tokens.lengths == 0
    # An empty review has no sentences, so only its offset has to go.
    review_offsets = np.append(0, tokens.review_offsets[1:][~is_empty])
    return Corpus(
        reading.without(is_empty, NO_WORDS),
        replace(tokens, review_offsets=review_offsets),
        spans.take(np.flatnonzero(~is_empty)),
        filtered.lexicon,
    )


def write_corpus(corpus: Corpus, wordless: pd.DataFrame, path_of: Callable[[str], Path]) -> None:
    """`wordless` are the reviews that the corpus left out. They may still mention aspects."""
    bag = corpus.tokens.bag_of_words()
    for name, text in (
        ("corpus/exclusions.csv", _exclusions(corpus.reading)),
        ("corpus/dictionary.txt", _dictionary(corpus.tokens.vocabulary, bag)),
        (LEXICON_FILE, lexicon_json(corpus.lexicon)),
    ):
        path_of(name).write_bytes(text.encode())
    _write_matrix_market(bag, path_of("corpus/corpus.mm"))
    for name, reviews in (("reviews", corpus.reading.reviews), ("wordless", wordless)):
        table = pa.Table.from_pandas(reviews[REVIEW_COLUMNS], preserve_index=False)
        pyarrow.parquet.write_table(table, path_of(f"corpus/{name}.parquet"), row_group_size=50_000)


def _exclusions(reading: Reading) -> str:
    rows = reading.excluded | {NO_WORDS: reading.excluded.get(NO_WORDS, 0), "kept": len(reading.reviews)}
    return pd.DataFrame({"reason": list(rows), "rows": list(rows.values())}).to_csv(
        index=False, lineterminator="\n"
    )


def _dictionary(vocabulary: tuple[str, ...], bag: "csr_array") -> str:
    """As `Dictionary.save_as_text` writes it: the number of reviews, then id, term and reviews with it."""
    reviews = np.bincount(bag.indices, minlength=len(vocabulary))
    lines = (f"{number}\t{term}\t{reviews[number]}\n" for number, term in enumerate(vocabulary))
    return f"{bag.shape[0]}\n{''.join(lines)}"


def _write_matrix_market(bag: "csr_array", path: Path) -> None:
    """As `MmCorpus.serialize` writes it, without its loop over every entry."""
    entries = pa.table({"review": owners_of(bag.indptr) + 1, "word": bag.indices + 1, "count": bag.data})
    with path.open("wb") as file:
        file.write(b"%%MatrixMarket matrix coordinate real general\n")
        file.write(b"%d %d %d\n" % (*bag.shape, bag.nnz))
        pyarrow.csv.write_csv(entries, file, pyarrow.csv.WriteOptions(include_header=False, delimiter=" "))
