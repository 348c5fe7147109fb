"""simplemma's English. Importing this loads it, so that the second process can do so ahead of time."""

from simplemma import Lemmatizer

_lemmatizer = Lemmatizer(cache_max_size=0)
_lemmatizer.lemmatize("loaded", "en")


def lemma_of(form: str) -> str:
    return _lemmatizer.lemmatize(form, "en").lower()
