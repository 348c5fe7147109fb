"""Other LDA libraries, each with its own default priors. A peer is timed in training alone."""

import gzip
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from pipeline.models.topic_model import TopicModel
from pipeline.text.tokens import Tokens

SWEEPS = 500
Peer = Callable[[Tokens, int, int, int], tuple[TopicModel, float]]  # tokens, K, seed, threads


def installed_peers() -> dict[str, Peer]:
    peers: dict[str, Peer] = {"gensim": partial(_gensim, False), "gensim multicore": partial(_gensim, True)}
    if find_spec("topica"):
        peers["topica sparse"] = partial(_topica, "sparse", SWEEPS)
        peers["topica CVB0"] = partial(_topica, "cvb0", 100)
        peers["topica WarpLDA"] = partial(_topica, "warp", SWEEPS)
    if find_spec("tomotopy"):
        peers["tomotopy"] = _tomotopy
    if shutil.which("mallet"):
        peers["MALLET"] = _mallet
    return peers


def _documents(tokens: Tokens) -> list[list[str]]:
    """Word ids as text, so that no peer can split or change a word."""
    words = np.array([str(word) for word in range(len(tokens.vocabulary))], object)[tokens.words]
    return [review.tolist() for review in np.split(words, tokens.token_offsets[1:-1])]


def _model(tokens: Tokens, phi: np.ndarray, words: list[str], alpha: np.ndarray, seed: int) -> TopicModel:
    """The peer's own phi, smoothing included, in the product's type."""
    counts = np.zeros((len(phi), len(tokens.vocabulary)))
    counts[:, np.array(words, int)] = np.asarray(phi, float) * len(tokens.words)
    return TopicModel(tokens.vocabulary, counts, np.asarray(alpha, float), 1e-9, counts[:0], "peer", seed)


def _topica(sampler: str, sweeps: int, tokens: Tokens, k: int, seed: int, threads: int) -> tuple:
    import topica

    corpus = topica.Corpus.from_documents(_documents(tokens))
    lda = topica.LDA(k, seed=seed, num_threads=threads, sampler=sampler)
    start = time.perf_counter()
    lda.fit(corpus, iters=sweeps, keep_theta_draws=False, progress=False)
    seconds = time.perf_counter() - start
    return _model(tokens, lda.topic_word, lda.vocabulary, lda.alpha, seed), seconds


def _tomotopy(tokens: Tokens, k: int, seed: int, threads: int) -> tuple:
    import tomotopy

    lda = tomotopy.LDAModel(k=k, seed=seed)
    for document in _documents(tokens):
        lda.add_doc(document)
    start = time.perf_counter()
    lda.train(SWEEPS, workers=threads)
    seconds = time.perf_counter() - start
    phi = np.array([lda.get_topic_word_dist(topic) for topic in range(k)])
    return _model(tokens, phi, list(lda.used_vocabs), lda.alpha, seed), seconds


def _gensim(multicore: bool, tokens: Tokens, k: int, seed: int, threads: int) -> tuple:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel, LdaMulticore

    documents = _documents(tokens)
    dictionary = Dictionary(documents)
    corpus = [dictionary.doc2bow(document) for document in documents]
    train = partial(LdaMulticore, workers=threads) if multicore else partial(LdaModel, alpha="auto")
    start = time.perf_counter()
    lda = train(corpus, id2word=dictionary, num_topics=k, passes=10, eval_every=None, random_state=seed)
    seconds = time.perf_counter() - start
    words = [dictionary[word] for word in range(len(dictionary))]
    return _model(tokens, lda.get_topics(), words, lda.alpha, seed), seconds


def _mallet(tokens: Tokens, k: int, seed: int, threads: int) -> tuple:
    """The time includes starting Java and writing the last state."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(command: str) -> None:
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)

        lines = (f"{n} x {' '.join(words)}\n" for n, words in enumerate(_documents(tokens)))
        (folder / "in").write_text("".join(lines), "utf-8")
        run("mallet import-file --input in --output data --keep-sequence --token-regex [0-9]+")
        start = time.perf_counter()
        run(
            f"mallet train-topics --input data --num-topics {k} --num-iterations {SWEEPS} "
            f"--random-seed {seed} --num-threads {threads} --optimize-interval 10 --output-state state.gz"
        )
        seconds = time.perf_counter() - start
        with gzip.open(folder / "state.gz", "rt") as state:
            _, alpha, (beta,) = (re.findall(r"\d[\d.E-]*", next(state)) for _ in range(3))
            words, topics = np.loadtxt(state, int, usecols=(4, 5), unpack=True)
    seen, columns = np.unique(words, return_inverse=True)
    counts = np.full((k, len(seen)), float(beta))
    np.add.at(counts, (topics, columns), 1)
    phi = counts / counts.sum(axis=1, keepdims=True)
    return _model(tokens, phi, seen.tolist(), np.array(alpha, float), seed), seconds
