"""Work that lets other threads run (Arrow, numpy, the kernels), spread over the cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

USUAL_THREADS = min(os.cpu_count() or 1, 4)  # more would only queue for Python's lock, and hold memory


def threaded[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = USUAL_THREADS
) -> list[Result]:
    """`work(item)` for each item, in order."""
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
