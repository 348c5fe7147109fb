"""Praise, blame or neither, for each sentence and each of its clauses.

A small recurrent network (a GRU; Cho et al. 2014) reads a sentence forwards and backwards, so a word is
judged after what negates it and before the "but" that overrules it. training/tone.py fits it.
"""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline.text.tokens import owners_of

TONES = ("praise", "blame", "neutral")
CLAUSE_OPENERS = frozenset(
    {"and", "but", "yet", "although", "though", "however", "while", "whereas", "except", "despite"}
    | {",", ";", ":", "-", "–", "—", "(", ")"}
)
WAYS = ("forwards", "backwards")
UNKNOWN = 0  # the word that stands for all those that the model lacks


class Tones(NamedTuple):
    of_sentence: np.ndarray  # (S,) into TONES
    of_word: np.ndarray  # (N,) the tone of the clause that the word is in


class ToneModel:
    """Words as vectors, the layers that read them in each direction, and those that judge what was read."""

    def __init__(self, stored: bytes) -> None:
        from pipeline.models.kernels.vectors import side_by_side

        with np.load(io.BytesIO(stored)) as file:
            self._arrays = dict(file)
        self.words = self._arrays["words"].tobytes().decode().split(" ")
        vectors = self._arrays["vectors"].astype(np.float32)
        self._readers = {}
        for way in WAYS:
            inputs, (weights, bias) = self._linear(f"{way}_input", vectors), self._layer(f"{way}_state")
            self._readers[way] = side_by_side(inputs), side_by_side(weights.T), side_by_side(bias[None])

    def judge(self, words: np.ndarray, opens_clause: np.ndarray, offsets: np.ndarray) -> Tones:
        """`words` and `opens_clause` are (N,), and `offsets` (S + 1,) bounds the sentences among them."""
        from pipeline.aspects.tone_kernel import highest_rows, highest_states

        clauses = clause_offsets(opens_clause, offsets)
        clause_of, sentence_of = owners_of(clauses), owners_of(offsets)[clauses[:-1]]
        order = np.argsort(-np.diff(offsets), kind="stable")
        read = [
            highest_states(words, clause_of, offsets, order, way == "backwards", *arrays)
            for way, arrays in self._readers.items()
        ]
        of_clause = np.hstack(read)
        of_sentence = highest_rows(of_clause, sentence_of)
        scores = self._linear("sentence", of_sentence)
        in_context = self._linear("context", of_sentence)[sentence_of] + self._linear("clause", of_clause)
        tones = scores.argmax(1).astype(np.int8)
        is_whole = (np.bincount(sentence_of) == 1)[sentence_of]
        clause_tones = np.where(is_whole, tones[sentence_of], (scores[sentence_of] + in_context).argmax(1))
        return Tones(tones, clause_tones[clause_of])

    def _layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._arrays[f"{name}_weights"], self._arrays[f"{name}_bias"]

    def _linear(self, name: str, values: np.ndarray) -> np.ndarray:
        """Not by `@`, whose last digit for one sentence varies with the sentences beside it."""
        weights, bias = self._layer(name)
        return np.einsum("ri,oi->ro", values, weights) + bias


def word_ids(words: Sequence[str], forms: Sequence[str], lemmas: Sequence[str]) -> np.ndarray:
    """Each form's place among a model's `words`, or else that of its lemma."""
    id_of = {word: number for number, word in enumerate(words)}
    ids = (id_of.get(form) or id_of.get(lemma, UNKNOWN) for form, lemma in zip(forms, lemmas, strict=True))
    return np.fromiter(ids, np.int32, len(forms))


def clause_offsets(opens_clause: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """(C + 1,) among the words. Openers in a row, as in ", but", open one clause."""
    is_first = opens_clause & ~np.roll(opens_clause, 1)
    is_first[offsets[:-1]] = True
    return np.append(np.flatnonzero(is_first), len(is_first))
