"""simplemma's English. Importing this loads it, so that the second process can do so ahead of time."""

from functools import lru_cache

from simplemma import Lemmatizer

_lemmatizer = Lemmatizer(cache_max_size=0)
_lemmatizer.lemmatize("loaded", "en")


@lru_cache(100_000)  # several stages ask for the same forms
def lemma_of(form: str) -> str:
    return _lemmatizer.lemmatize(form, "en").lower()
