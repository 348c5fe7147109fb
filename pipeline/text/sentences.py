"""The plain text of reviews, and its sentences."""

from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.reviews.markup import plain_text
from pipeline.text.scan import END, scan

if TYPE_CHECKING:
    from pipeline.text.lexicon import Lexicon


def texts_to_read(texts: object, titles: object, include_title: bool) -> pa.Array:
    """Columns of texts and titles as the plain texts that are tokenized."""
    if not include_title:
        return plain_text(_strings(texts))
    line_break = pa.scalar("\n", pa.large_string())
    return plain_text(pc.binary_join_element_wise(_strings(titles), _strings(texts), line_break))


def sentences_of(text: str, title: str | None, lexicon: "Lexicon") -> list[str]:
    """A review's plain sentences, which `Tokens.sentence_numbers` index."""
    plain = texts_to_read([text], [title], lexicon.reader.include_title)[0].as_py() + "\n"
    sentences, start, is_open = [], 0, False
    for form, _, end in scan(plain):
        if form == END:
            if is_open:
                sentences.append(" ".join(plain[start:end].split()))
            start = end
        is_open = form != END
    return sentences


def _strings(column: object) -> pa.Array:
    strings = pa.array(pd.array(column, dtype="str").fillna(""), pa.large_string())
    return strings.combine_chunks() if isinstance(strings, pa.ChunkedArray) else strings
