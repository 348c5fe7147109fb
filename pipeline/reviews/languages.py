"""Find the reviews that are not in English.

Three tests, each slower than the last and put to fewer texts: a review is foreign only if it has hardly any
common English word, a dictionary lacks most of its words, and a language model names another language.
"""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.reviews.batches import by_batch
from pipeline.reviews.cells import TEXT
from pipeline.reviews.markup import plain_text
from pipeline.reviews.words import WORDS, any_of

COMMON = frozenset(WORDS["texts"]["english"])
IS_ENGLISH = rf"(?is)(?:\b(?:{any_of('texts', 'english')})\b.*){{3}}"
NOT_LATIN = r"[^\p{Latin}\PL]"
LOOKED_AT = 300  # characters
MIN_WORDS = 3  # "Muy bueno" cannot be told from the name of a product
MIN_COMMON = 0.2  # with this share of common words, even a short text is English
MIN_UNKNOWN = 0.3  # the share of a text's words that the dictionary lacks; it has "el", "para" and "die"
MIN_CHANCE = 0.6  # of the two likeliest languages together, since close ones share it
MANY_TEXTS = 10_000
NOT_FOREIGN = {"en", "pcm", "zxx"}  # English, Nigerian Pidgin, and no language at all


def foreign_texts(texts: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """For each text, whether it is in another language, and whether it is long enough to tell."""
    is_foreign, is_told = np.zeros(len(texts), bool), np.ones(len(texts), bool)
    doubtful = ~np.concatenate(
        by_batch(lambda batch: pc.match_substring_regex(_starts(batch), IS_ENGLISH), texts)
    )
    starts = _starts(plain_text(pa.array(texts[doubtful].tolist(), TEXT)))
    other_letters = pc.count_substring_regex(starts, NOT_LATIN).to_pylist()
    for row, text, other in zip(np.flatnonzero(doubtful), starts.to_pylist(), other_letters, strict=True):
        words = _words(text)
        if other > 1 and 2 * other > sum(map(str.isalpha, text)):
            is_foreign[row] = True
        elif len(set(words)) < MIN_WORDS:
            is_told[row] = False
        else:
            is_foreign[row] = _lacks_english(words) and _is_another_language(text)
    return is_foreign, is_told


def expect_texts(count: int) -> None:
    """Among many, one is sure to need the language model, so another thread starts to unpack it."""
    if count >= MANY_TEXTS:
        _identifier()


def _starts(texts: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    return pc.utf8_slice_codeunits(texts, 0, LOOKED_AT)


def _words(text: str) -> list[str]:
    """Without what no dictionary has: "sooo", and in a short text the capitalised names of brands."""
    text = normalize("NFC", text)
    words = [word for word in re.findall(r"\b[^\W\d_]{2,}\b", text) if not re.search(r"(.)\1\1", word)]
    if len(words) < 10:
        words[1:] = [word for word in words[1:] if not word.istitle()]
    return [word.lower() for word in words]


def _lacks_english(words: list[str]) -> bool:
    if sum(word in COMMON for word in words) >= MIN_COMMON * len(words):
        return False
    return sum(not _is_english(word) for word in words) >= max(2, MIN_UNKNOWN * len(words))


@cache
def _is_english(word: str) -> bool:
    from simplemma import is_known

    return is_known(word, "en")


def _is_another_language(text: str) -> bool:
    likeliest = dict(_identifier().result().rank(text)[:2])
    return NOT_FOREIGN.isdisjoint(likeliest) and sum(likeliest.values()) >= MIN_CHANCE


@cache
def _identifier() -> Future[Any]:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return ThreadPoolExecutor(1).submit(LanguageIdentifier.from_model_file, MODEL_FILE, norm_probs=True)
