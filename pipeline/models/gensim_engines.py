"""Fit with gensim's own LdaModel or LdaMulticore, steered round their known faults."""

import multiprocessing
from concurrent.futures import Future, wait
from contextlib import ExitStack
from dataclasses import replace
from threading import Thread
from typing import Any

import numpy as np

from pipeline.errors import UserError
from pipeline.models.recipe import Recipe
from pipeline.models.topic_model import TopicModel
from pipeline.models.variational import expect, flat_gamma
from pipeline.text.tokens import Tokens

CHUNKS = 10
SECONDS_TO_WIND_UP = 5
WORKER_DIED = (
    "A worker of LdaMulticore died, most likely for lack of memory. "
    'Close other programs and run again, or set model.engine = "gibbs".'
)


def fit_with_gensim(tokens: Tokens, recipe: Recipe, begin: TopicModel | None) -> TopicModel:
    """Online passes, then one over the whole corpus, so that the counts add up to the corpus's.

    Left to itself, gensim forgets for good any word that is missing from its first chunk. So the reviews
    are shuffled, and before each pass every word's weights are scaled back to its true count.
    """
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel, LdaMulticore
    from scipy.sparse import csc_matrix

    multicore = recipe.engine == "gensim-multicore"
    rng = np.random.default_rng([recipe.seed, recipe.k])
    bag = tokens.bag_of_words()[rng.permutation(tokens.n_reviews)]
    corpus, true_counts = Sparse2Corpus(csc_matrix(bag.T)), bag.sum(axis=0)
    lda = (LdaMulticore if multicore else LdaModel)(
        id2word=dict(enumerate(tokens.vocabulary)),
        num_topics=recipe.k,
        alpha=recipe.alpha or ("symmetric" if multicore else "auto"),  # LdaMulticore cannot learn it
        eta=recipe.beta,
        chunksize=-(-tokens.n_reviews // CHUNKS),
        eval_every=None,  # evaluating would draw from the model's random numbers
        random_state=recipe.seed,
        dtype=np.float64,
    )
    lda.state.sstats = begin.counts + recipe.beta if begin else rng.gamma(1.0, size=lda.state.sstats.shape)
    lda.alpha = begin.alpha.copy() if begin else lda.alpha
    lda.optimize_alpha &= not recipe.anchor
    trace = []
    for step in range(1, recipe.passes + 1):
        lda.state.sstats += 1e-12 + (recipe.anchor * begin.counts if begin else 0)
        lda.state.sstats *= true_counts / lda.state.sstats.sum(axis=0)
        lda.sync_state()
        # update() takes its corpus for new documents. These make it another pass over the same ones.
        lda.state.numdocs, lda.num_updates = 0, (CHUNKS + step) * lda.chunksize
        if step == recipe.passes:
            lda.decay, lda.update_every, lda.batch, lda.optimize_alpha = 0.0, 0, True, False
        _update_watched(lda, corpus) if multicore else lda.update(corpus)
        counts = lda.state.sstats.copy()
        model = TopicModel(
            tokens.vocabulary, counts, lda.alpha.copy(), recipe.beta, counts[:0], recipe.engine, recipe.seed
        )
        trace.append((step, expect(model, bag, flat_gamma(model, bag))[1] / len(tokens.words)))
    return replace(model, bound_trace=np.array(trace))


def _update_watched(lda: Any, corpus: Any) -> None:
    """LdaMulticore waits for ever for a worker that has died, so it works in a thread that can be left."""
    from gensim.models import ldamulticore

    # Each pass starts new workers, which would each load gensim again.
    multiprocessing.set_forkserver_preload(["__main__", ldamulticore.__name__, __name__])
    finished: Future[None] = Future()
    workers: list[Any] = []

    def update() -> None:
        try:
            finished.set_result(lda.update(corpus))
        except Exception as error:
            finished.set_exception(error)

    def pool(*arguments: Any) -> Any:
        others = multiprocessing.active_children()
        started = cleanup.enter_context(multiprocessing.Pool(*arguments))
        workers.extend(each for each in multiprocessing.active_children() if each not in others)
        return started

    def queue(maxsize: int = 0) -> Any:
        made: Any = multiprocessing.Queue(maxsize)
        made.cancel_join_thread()  # or Python, on exit, waits for someone to read it
        return made

    with ExitStack() as cleanup:
        # gensim has no way to hand it a pool or a queue, so its module gets ours for as long as this takes.
        cleanup.callback(vars(ldamulticore).update, Pool=ldamulticore.Pool, Queue=ldamulticore.Queue)
        vars(ldamulticore).update(Pool=pool, Queue=queue)
        Thread(target=update, daemon=True).start()
        while not wait([finished], timeout=0.1).done:
            if not all(each.is_alive() for each in workers) and not wait([finished], SECONDS_TO_WIND_UP).done:
                raise UserError(WORKER_DIED)
    try:
        finished.result()
    except (ConnectionError, EOFError):  # it died while it was being handed the model
        raise UserError(WORKER_DIED) from None
