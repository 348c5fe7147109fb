"""Many fits at once, each kept so that it is never made twice."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config

from pipeline.errors import UserError
from pipeline.models.fit import fit
from pipeline.models.recipe import Recipe
from pipeline.models.topic_model import TopicModel
from pipeline.runner.code import code_hash
from pipeline.runner.files import value_hash
from pipeline.runner.stage import Job
from pipeline.runner.store import DIGITS, forget_oldest, recall, remember
from pipeline.terminal import progress, say
from pipeline.text.tokens import Tokens


def fit_many(
    job: Job,
    tokens: Tokens,
    families: np.ndarray,
    recipes: Sequence[Recipe],
    begins: Sequence[TopicModel] = (),
) -> list[TopicModel]:
    """A model for each recipe, fresh or from its `begins`. Where and when a fit runs cannot change it."""
    folder = job.cache / "fits" / (f"{job.view}-continued" if begins else job.view)
    begin_of = {recipe: begin.over(tokens.vocabulary) for recipe, begin in zip(recipes, begins, strict=False)}
    data = _hash(
        np.array(tokens.vocabulary), tokens.words, tokens.sentence_offsets, tokens.review_offsets, families
    )
    starts = {recipe: _hash(begin.counts, begin.product_counts) for recipe, begin in begin_of.items()}
    code = [code_hash(__name__), job.platform]
    keys = {recipe: value_hash([data, repr(recipe), starts.get(recipe), code])[:DIGITS] for recipe in recipes}
    models = {recipe: recall(folder, key) for recipe, key in keys.items()}
    missing = sorted((recipe for recipe in keys if not models[recipe]), key=lambda recipe: -recipe.k)
    if missing:
        kept = f", reusing {len(keys) - len(missing)}" if len(missing) < len(keys) else ""
        say(f"  fitting {len(missing)} at K = {', '.join(map(str, sorted({r.k for r in missing})))}{kept}")
        with _backend(job, missing), progress("fitting", len(missing)) as advance:
            tasks = (
                delayed(_fit_in_worker)(tokens, families, recipe, begin_of.get(recipe)) for recipe in missing
            )
            for recipe, model in Parallel(return_as="generator_unordered", batch_size=1)(tasks):
                remember(folder, keys[recipe], model)
                models[recipe] = model
                advance(1)
    forget_oldest(folder, set(keys.values()))
    return [models[recipe] for recipe in recipes]


def _fit_in_worker(
    tokens: Tokens, families: np.ndarray, recipe: Recipe, begin: TopicModel | None
) -> tuple[Recipe, TopicModel]:
    return recipe, fit(tokens, families, recipe, begin)


@contextmanager
def _backend(job: Job, recipes: Sequence[Recipe]) -> Iterator[None]:
    engine, workers = recipes[0].engine, min(job.workers or cpu_count(), len(recipes))
    if engine == "gensim-multicore":  # it starts processes of its own, which a worker may not
        backend = parallel_config("sequential")
    elif job.dask:
        with _dask_client(job.dask), parallel_config("dask", n_jobs=-1):
            yield
        return
    elif engine == "gensim":
        backend = parallel_config("loky", n_jobs=workers, inner_max_num_threads=1, max_nbytes=None)
    else:  # the kernels release the GIL, and threads share the corpus and start at once
        backend = parallel_config("threading", n_jobs=workers)
    try:
        with backend:
            yield
    except BrokenExecutor:
        raise UserError(
            "A worker was killed, most likely for lack of memory. Finished fits are kept: "
            "run again with --workers 1, or a smaller sweep.max_reviews."
        ) from None


@contextmanager
def _dask_client(address: str) -> Iterator[None]:
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError:
        raise UserError('run.dask needs Dask. In the project\'s folder: pip install ".[dask]"') from None
    except (OSError, ValueError):
        raise UserError(f"No Dask scheduler answers at {address}. Start it, or empty run.dask.") from None
    with client:
        yield


def _hash(*arrays: np.ndarray) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()
