"""Where fits run. Where and when one runs cannot change its result."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from joblib import Parallel, cpu_count, delayed, parallel_config

from pipeline.errors import UserError
from pipeline.threads import threaded

MEMORY_FOR_TASKS = 2**30  # bytes, for those of one view


class FitCache(Protocol):
    def get(self, key: str) -> Any: ...
    def __setitem__(self, key: str, value: Any) -> None: ...


@dataclass(frozen=True)
class Workers:
    count: int = 0  # 0: one for each core
    dask: str = ""  # the address of a scheduler
    cache: FitCache | None = None  # fits that need not be made again; a dict will do

    def at_once(self, tasks: int, bytes_each: int = 0) -> int:
        """How many tasks to run side by side. A count that the user has set is not capped."""
        if self.count:
            return min(self.count, tasks)
        # Three long tasks finish sooner if they share two cores than if the third waits for one.
        wanted = tasks if tasks < 2 * cpu_count() else cpu_count()
        return max(min(wanted, MEMORY_FOR_TASKS // max(bytes_each, 1)), 1)


EVERY_CORE = Workers()


def as_finished[Result](
    workers: Workers,
    work: Callable[..., Result],
    tasks: Sequence[tuple[Any, ...]],
    engine: str = "",
    bytes_each: int = 0,
) -> Generator[Result]:
    """`work(*task)` for each task, in the order that they finish."""
    with _backend(workers, engine, workers.at_once(len(tasks), bytes_each)):
        yield from Parallel(return_as="generator_unordered", batch_size=1)(
            delayed(work)(*task) for task in tasks
        )


def in_threads[Result](workers: Workers, work: Callable[[Any], Result], items: Sequence[Any]) -> list[Result]:
    """`work(item)` for each item, in order, on this computer. For short work in compiled code."""
    return threaded(work, items, max(workers.at_once(len(items)), 1))


@contextmanager
def _backend(workers: Workers, engine: str, count: int) -> Iterator[None]:
    if engine == "gensim-multicore":  # it starts processes of its own, which a worker may not
        backend = parallel_config("sequential")
    elif workers.dask:
        with _dask_client(workers.dask), parallel_config("dask", n_jobs=-1):
            yield
        return
    elif engine == "gensim":
        backend = parallel_config("loky", n_jobs=count, inner_max_num_threads=1, max_nbytes=None)
    else:  # the kernels release the GIL, and threads share the corpus and start at once
        backend = parallel_config("threading", n_jobs=count)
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
