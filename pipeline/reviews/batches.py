"""A column of texts, a batch at a time: that bounds the memory, and lets Arrow use several cores."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.reviews.markup import plain_text
from pipeline.threads import threaded

type Texts = pd.Series | pa.ChunkedArray
TEXTS_AT_A_TIME = 4000


def by_batch[Result](work: Callable[[pa.Array], Result], texts: Texts) -> list[Result]:
    """`work` on each batch, in order. No texts make one empty batch."""
    return threaded(lambda batch: work(batch.combine_chunks()), _cut(texts, TEXTS_AT_A_TIME))


def by_plain_batch[Result](work: Callable[[pa.Array], Result], texts: Texts) -> list[Result]:
    """As `by_batch`, in lower case and without markup."""
    return by_batch(lambda batch: work(pc.utf8_lower(plain_text(batch))), texts)


def matching(texts: Texts, pattern: str) -> np.ndarray:
    """Whether each text holds the pattern, which is in RE2's syntax. A missing text does not."""

    def in_part(part: pa.ChunkedArray) -> np.ndarray:
        return np.asarray(pc.match_substring_regex(part, pattern).fill_null(False), bool)

    # Larger parts, since nothing is copied and the pattern is compiled for each.
    return np.concatenate(threaded(in_part, _cut(texts, 10 * TEXTS_AT_A_TIME)))


def _cut(texts: Texts, size: int) -> list[pa.ChunkedArray]:
    column = pa.chunked_array(pa.array(texts)) if isinstance(texts, pd.Series) else texts
    return [column[start : start + size] for start in range(0, len(column) or 1, size)]
