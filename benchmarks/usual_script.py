"""The baseline: the script that a student would otherwise write.

Usage: python -m benchmarks.usual_script REVIEWS FOLDER SPACY_MODEL K...
"""

import json
import pickle
import sys
import time
from pathlib import Path

import pandas as pd
import pyLDAvis
import pyLDAvis.gensim_models
import spacy
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel


def main(data: str, folder: str, spacy_model: str, *grid: str) -> None:
    out, start = Path(folder), time.perf_counter()
    reviews = pd.read_csv(data).drop_duplicates("Text")
    nlp = spacy.load(spacy_model, disable=["parser", "ner"])
    texts = [
        [token.lemma_.lower() for token in document if token.is_alpha and not token.is_stop]
        for document in nlp.pipe(reviews["Text"].str.replace(r"<[^>]+>", " ", regex=True), batch_size=256)
    ]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=5, no_above=0.5)
    corpus = [dictionary.doc2bow(text) for text in texts]
    corpus_seconds = time.perf_counter() - start

    models = [
        LdaModel(corpus, int(k), dictionary, passes=10, alpha="auto", eval_every=None, random_state=1)
        for k in grid
    ]
    c_v = [CoherenceModel(model, texts=texts, dictionary=dictionary).get_coherence() for model in models]
    best = models[c_v.index(max(c_v))]
    # The default scaling can return complex numbers, on which saving fails. "mmds" needs an old scikit-learn.
    page = pyLDAvis.gensim_models.prepare(best, corpus, dictionary, mds=lambda t: pyLDAvis.js_PCoA(t).real)
    pyLDAvis.save_html(page, str(out / "ldavis.html"))
    pd.DataFrame(best.show_topics(-1)).to_csv(out / "topics.csv")

    # For the comparison: a few milliseconds.
    top = {m.num_topics: [[w for w, _ in m.show_topic(t)] for t in range(m.num_topics)] for m in models}
    (out / "result.json").write_text(json.dumps({"corpus_seconds": corpus_seconds, "top": top}), "utf-8")
    (out / "texts.pickle").write_bytes(pickle.dumps(texts))


if __name__ == "__main__":
    main(*sys.argv[1:])
