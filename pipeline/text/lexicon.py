"""All that a run knows of words: enough to explain one, and to read new reviews as it read its own."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pipeline.errors import UserError
from pipeline.formats import check_version, stamp
from pipeline.text.english import English
from pipeline.text.lemmas import Reader, keys_of, lemmatize_reviews
from pipeline.text.lists import Lists, apply_lists, join_entries
from pipeline.text.phrases import Phrase, affirmed, join_negations, join_phrases
from pipeline.text.scan import scan
from pipeline.text.sentences import Sentences
from pipeline.text.stream import Stream
from pipeline.text.tokens import Tokens

LEXICON_FILE = "corpus/lexicon.json"


class Fate(NamedTuple):
    """What became of one spelling."""

    spelling: str
    lemma: str
    key: str
    occurrences: int
    term: str  # "" for a stop word
    reviews: int  # that hold the term, in any spelling
    dropped: str  # why; "" if the term is in the vocabulary


@dataclass(frozen=True)
class Lexicon:
    reader: Reader
    negation: str  # text.negation
    english: English
    lists: Lists
    phrases: tuple[Phrase, ...]
    vocabulary: tuple[str, ...]
    packed_fates: str  # as JSON: most stages never read them, and need not load an object for each

    @cached_property
    def fates(self) -> tuple[Fate, ...]:
        return tuple(map(Fate._make, json.loads(self.packed_fates)))

    def keys(self, typed: Iterable[str]) -> list[str]:
        """The key of each typed word or phrase, after synonyms."""
        synonyms = self.lists.synonyms
        return [
            synonyms.get(" ".join(keys)) or " ".join(synonyms.get(key, key) for key in keys)
            for keys in keys_of(typed, self.reader.lemmatizer, self.english)
        ]

    def find(self, typed: Iterable[str]) -> set[str]:
        """The terms of the vocabulary that the typed words mean, in any case or inflection."""
        if not (entries := list(typed)):
            return set()
        keys = set(self.keys(entries))
        by_name = set(self.vocabulary).intersection(entry.lower() for entry in entries)
        return by_name | {fate.term for fate in self.fates if fate.key in keys and not fate.dropped}

    def shown(self, hide: Iterable[str]) -> np.ndarray:
        """(V,) the terms that the hide list leaves."""
        hidden = self.find(hide)
        return np.array([term not in hidden for term in self.vocabulary])

    def spans(self, text: str, terms: Iterable[str]) -> list[tuple[int, int]]:
        """Where `terms` stand in a plain text, in any spelling that the run's reviews have."""
        wanted, forms = set(terms), list(scan(text))
        term_of, words = self._term_by_spelling, [form for form, _, _ in forms]
        spans, at = [], 0
        while at < len(forms):
            run = words[at : at + self._longest_from.get(words[at], 1)]
            while (spelling := " ".join(run)) not in term_of and len(run) > 1:
                run.pop()
            if term_of.get(spelling) in wanted:
                spans.append((forms[at][1], forms[at + len(run) - 1][2]))
            at += len(run)
        return spans

    @cached_property
    def _longest_from(self) -> dict[str, int]:
        """The most forms in a spelling that starts with a form."""
        spellings = sorted((each.split() for each in self._term_by_spelling if " " in each), key=len)
        return {forms[0]: len(forms) for forms in spellings}

    @cached_property
    def _term_by_spelling(self) -> dict[str, str]:
        return {fate.spelling: fate.term for fate in sorted(self.fates, key=lambda fate: fate.occurrences)}


def packed(fates: Iterable[Fate]) -> str:
    return json.dumps(list(fates))


def encode(reviews: pd.DataFrame, sentences: Sentences, lexicon: Lexicon) -> Tokens:
    """New reviews through the run's text steps. Words outside its vocabulary go; every review stays."""
    stream = lemmatize_reviews(reviews, sentences, lexicon.reader, lexicon.english)
    stream = apply_lists(join_entries(stream, lexicon.lists), lexicon.lists)
    stream = join_terms(stream, lexicon.phrases, lexicon.lists, lexicon.negation)
    term_of = {fate.lemma: fate.term for fate in lexicon.fates if fate.term}
    words = (word if word.lemma in term_of else affirmed(word) for word in stream.words)
    terms = ["" if word.dropped else term_of.get(word.lemma, "") for word in words]
    return as_terms(stream.tokens(), terms, lexicon.vocabulary)


def join_terms(stream: Stream, phrases: Iterable[Phrase], lists: Lists, negation: str) -> Stream:
    """Join phrases, then negations. The lists may name what that makes, so they apply once more."""
    stream = join_phrases(stream, phrases, lists.names)
    if negation == "join":
        stream = join_negations(apply_lists(stream, lists), lists.names)
    return apply_lists(stream, lists)


def as_terms(tokens: Tokens, terms: Sequence[str], vocabulary: tuple[str, ...]) -> Tokens:
    """`tokens` over `vocabulary`, given the term of each word id. Other terms go."""
    id_of = {term: number for number, term in enumerate(vocabulary)}
    words = np.array([id_of.get(term, -1) for term in terms], np.int32)[tokens.words]
    return replace(tokens, vocabulary=vocabulary, words=words).where(words >= 0)


def lexicon_json(lexicon: Lexicon) -> str:
    content = {
        **stamp("lexicon"),
        "reader": lexicon.reader._asdict(),
        "negation": lexicon.negation,
        "english": asdict(lexicon.english),
        "lists": asdict(lexicon.lists),
        "phrases": lexicon.phrases,
        "vocabulary": lexicon.vocabulary,
        "fate_columns": Fate._fields,
        "fates": json.loads(lexicon.packed_fates),
    }
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n"


def load_lexicon(run_folder: Path) -> Lexicon:
    path = run_folder / LEXICON_FILE
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        check_version("lexicon", stored["format_version"], path)
        return Lexicon(
            Reader(**_as_tuples(stored["reader"])),
            stored["negation"],
            English(**_as_tuples(stored["english"])),
            Lists(**_as_tuples(stored["lists"])),
            _as_tuples(stored["phrases"]),
            tuple(stored["vocabulary"]),
            packed(Fate(*row) for row in stored["fates"]),
        )
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError(f"{path} is missing or damaged. Run `make` to write it again.") from None


def _as_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_tuples(each) for name, each in value.items()}
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
