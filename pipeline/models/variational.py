"""Variational inference and EM for LDA, with the E-step compiled."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln

from pipeline.models.gensim_export import to_gensim
from pipeline.models.kernels.variational import expected_counts, improve_gamma
from pipeline.models.kernels.vectors import aligned_zeros, blocks, side_by_side
from pipeline.models.topic_model import TopicModel

TOLERANCE = 1e-3  # on the mean change in gamma, as in gensim
ITERATIONS = 200


def gamma_improver(model: TopicModel) -> Callable[[csr_array, np.ndarray], None]:
    """A function of a bag of words and its gamma (D, K), which it improves in place."""
    log_phi = _expected_logs(model.counts + model.beta)
    weights = side_by_side(np.exp(np.maximum(log_phi - log_phi.max(axis=0), -35)).T)
    alpha = side_by_side(model.alpha[None])[0]

    def improve(bag: csr_array, gamma: np.ndarray) -> None:
        scratch = aligned_zeros(3, len(alpha))
        improve_gamma(
            *_entries(bag), weights, alpha, gamma, scratch, TOLERANCE, ITERATIONS, blocks(len(alpha))
        )

    return improve


def expect(model: TopicModel, bag: csr_array, gamma: np.ndarray) -> tuple[np.ndarray, float]:
    """One E-step, which improves `gamma` (D, K) in place. Returns expected counts (K, V) and the bound."""
    gamma_improver(model)(bag, gamma)
    lambda_ = model.counts + model.beta
    log_phi, log_theta = _expected_logs(lambda_), _expected_logs(gamma)
    weights, theta = (np.exp(np.maximum(logs, -300), order="C") for logs in (log_phi.T, log_theta))
    counts, bound = expected_counts(*_entries(bag), weights, theta)
    bound += _dirichlet_terms(model.alpha, gamma, log_theta)
    bound += _dirichlet_terms(np.full(bag.shape[1], model.beta), lambda_, log_phi)
    return np.ascontiguousarray(counts.T), float(bound)


def flat_gamma(model: TopicModel, bag: csr_array) -> np.ndarray:
    """The mean of gensim's random start."""
    return np.ones((bag.shape[0], model.k))


def refine(model: TopicModel, bag: csr_array, passes: int) -> TopicModel:
    """Batch EM on a gensim model. Each E-step goes on from the last gamma, so the bound cannot fall."""
    lda, gamma = to_gensim(model), flat_gamma(model, bag)
    trace = []
    for step in range(1, passes + 1):
        counts, bound = expect(replace(model, counts=lda.state.sstats), bag, gamma)
        statistics = type(lda.state)(lda.eta, counts.shape, dtype=np.float64)
        statistics.sstats, statistics.numdocs = counts, lda.state.numdocs
        lda.do_mstep(1.0, statistics)
        trace.append((step, bound / bag.sum()))
    return replace(model, counts=lda.state.sstats, engine="hybrid", bound_trace=np.array(trace))


def _expected_logs(dirichlets: np.ndarray) -> np.ndarray:
    return digamma(dirichlets) - digamma(dirichlets.sum(axis=1, keepdims=True))


def _dirichlet_terms(prior: np.ndarray, posteriors: np.ndarray, logs: np.ndarray) -> float:
    """E[log p - log q], summed over the rows of `posteriors`: Hoffman, Blei and Bach 2010, eq. 4."""
    by_cell = (prior - posteriors) * logs + gammaln(posteriors) - gammaln(prior)
    return by_cell.sum() + (gammaln(prior.sum()) - gammaln(posteriors.sum(axis=1))).sum()


def _entries(bag: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return bag.indptr.astype(np.int64), bag.indices.astype(np.int32, copy=False), bag.data
