"""Lemmas and parts of speech from spaCy's tagger, laid over the same forms and sentences as ever."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from joblib import Parallel, delayed

from pipeline.errors import UserError
from pipeline.text.scan import END, PAUSE, scan
from pipeline.text.stream import MARKS, REVIEW_END, Stream, Word

BATCH = 200  # fixed, so that the tagger's sums do not depend on the number of workers

Tagged = tuple[str, str, bool]  # a form, its lemma ("" if spaCy cut it otherwise), and whether it is wanted


def read_tagged(
    chunks: Iterable[pa.Array],
    word_of: Callable[..., Word],
    model: str,
    wanted: tuple[str, ...],
    workers: int,
) -> Stream:
    """`wanted` holds the parts of speech to keep."""
    _load(model)  # fail here, not in a worker
    batches = (texts[at : at + BATCH].to_pylist() for texts in chunks for at in range(0, len(texts), BATCH))
    id_of = {(mark.spelling, "", True): number for number, mark in enumerate(MARKS)}
    parts = [np.empty(0, np.int32)]
    for tagged in Parallel(workers, return_as="generator")(
        delayed(_tag)(each, model, wanted) for each in batches
    ):
        parts.append(np.array([id_of.setdefault(each, len(id_of)) for each in tagged], np.int32))
    return Stream((*MARKS, *(word_of(*each) for each in list(id_of)[len(MARKS) :])), np.concatenate(parts))


def _tag(texts: list[str], model: str, wanted: tuple[str, ...]) -> list[Tagged]:
    documents = _load(model).pipe(texts, batch_size=BATCH)
    return [each for document in documents for each in _aligned(document, wanted)]


def _aligned(document: Any, wanted: tuple[str, ...]) -> Iterator[Tagged]:
    token_at = {token.idx: token for token in document}
    for form, start, _ in scan(document.text):
        token = token_at.get(start)
        if form in (END, PAUSE) or token is None or token.lower_ != form:
            yield form, "", True
        else:
            yield form, token.lemma_.lower(), token.pos_ in wanted
    yield MARKS[REVIEW_END].spelling, "", True


@cache
def _load(model: str) -> Any:
    import spacy

    fix = (
        "Install one with `.venv/bin/python -m spacy download en_core_web_sm`, give its name or folder as "
        'text.spacy_model, or set text.lemmatizer = "fast", which needs no model.'
    )
    try:
        nlp = spacy.load(model, exclude=["parser", "ner"])
    except (OSError, ValueError, AttributeError, TypeError):  # the last two: a package that is no model
        raise UserError(f"spaCy cannot load a model {model!r}. {fix}") from None
    if "lemmatizer" not in nlp.pipe_names:
        raise UserError(f"The spaCy model {model!r} has no lemmatizer. {fix}")
    nlp.max_length = 2**30  # the limit guards the parser, which is not loaded
    return nlp
