"""Variational inference and EM for LDA, with the E-step compiled."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln

from pipeline.models.gensim_export import to_gensim
from pipeline.models.kernels.variational import e_step
from pipeline.models.topic_model import TopicModel

TOLERANCE = 1e-3  # on the mean change in gamma, as in gensim
ITERATIONS = 200


def expect(model: TopicModel, bag: csr_array, gamma: np.ndarray) -> tuple[np.ndarray, float]:
    """One E-step, which improves `gamma` (D, K) in place. Returns expected counts (K, V) and the bound."""
    lambda_ = model.counts + model.beta
    log_phi = digamma(lambda_) - digamma(lambda_.sum(axis=1, keepdims=True))
    weights = np.ascontiguousarray(np.exp(np.maximum(log_phi.T, -300)))
    offsets, words = bag.indptr.astype(np.int64), bag.indices.astype(np.int32, copy=False)
    counts, bound = e_step(offsets, words, bag.data, weights, model.alpha, gamma, TOLERANCE, ITERATIONS)
    # E[log p(phi | beta) - log q(phi | lambda)]: Hoffman, Blei and Bach 2010, eq. 4
    bound += (gammaln(lambda_) - gammaln(model.beta) - model.counts * log_phi).sum()
    bound += (gammaln(model.beta * bag.shape[1]) - gammaln(lambda_.sum(axis=1))).sum()
    return np.ascontiguousarray(counts.T), float(bound)


def flat_gamma(model: TopicModel, bag: csr_array) -> np.ndarray:
    """The mean of gensim's random start."""
    return np.ones((bag.shape[0], model.k))


def refine(model: TopicModel, bag: csr_array, gamma: np.ndarray, passes: int) -> TopicModel:
    """Batch EM on a gensim model. Each E-step goes on from the last gamma, so the bound cannot fall."""
    lda = to_gensim(model)
    trace = []
    for step in range(1, passes + 1):
        counts, bound = expect(replace(model, counts=lda.state.sstats), bag, gamma)
        statistics = type(lda.state)(lda.eta, counts.shape, dtype=np.float64)
        statistics.sstats, statistics.numdocs = counts, lda.state.numdocs
        lda.do_mstep(1.0, statistics)
        trace.append((step, bound / bag.sum()))
    return replace(model, counts=lda.state.sstats, engine="hybrid", bound_trace=np.array(trace))
