"""Messages and progress: bars on a terminal, plain lines elsewhere, and a copy in the run's log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

log = logging.getLogger("review-topics")
log.setLevel(logging.INFO)
log.propagate = False

SECONDS_BETWEEN_PLAIN_LINES = 20


def say(message: str) -> None:
    print(message, flush=True)
    log.info(message)


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    handler = logging.FileHandler(path, "w", encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        handler.close()


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with each amount of work done, out of `total`."""
    if not sys.stdout.isatty():
        yield _plain_progress(label, total)
        return
    from rich.progress import Progress

    with Progress(transient=True) as bar:
        task = bar.add_task(f"  {label}", total=total)
        yield lambda amount: bar.advance(task, amount)


def _plain_progress(label: str, total: float) -> Callable[[float], None]:
    start = last_line = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done, now = done + amount, time.monotonic()
        if now - last_line > SECONDS_BETWEEN_PLAIN_LINES and 0 < done < total:
            last_line = now
            say(f"  {label}: {done / total:.0%}, about {(now - start) * (total / done - 1):.0f} s left")

    return advance
