"""A second process that carries out tasks, since Python draws a figure or fills a table on one core only."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from pipeline.runner.order import Order, carry_out
from pipeline.runner.stage import stage_in


class Sidecar:
    """It only saves time. Whatever goes wrong in it, the runner does that task itself and meets the error."""

    def __init__(self, imports: Sequence[str]) -> None:
        """It loads the first of `imports` before it takes any task, and the others when it is idle."""
        here = str(Path(__file__).parents[2])
        start = f"import sys; sys.path[:] = {[here, *sys.path]!r}; from {__name__} import serve; serve()"
        pipes: dict[str, Any] = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
        }
        self._process: Any = subprocess.Popen([sys.executable, "-c", start, *imports], **pipes)

    def wait_for_imports(self) -> None:
        self._ask(None)

    def carry_out(self, work: Callable[..., Any], order: Order) -> dict[str, Any]:
        return self._ask((work.__module__, order))

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _ask(self, request: Any) -> Any:
        """Raises an error if the process has met one, since it then ends."""
        pickle.dump(pickle.dumps(request), self._process.stdin)  # as bytes, which the listener need not open
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


def serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that nothing printed can get among the answers
    gc.set_threshold(100_000)  # the imports make many objects and no garbage
    spare = sys.argv[1:]
    if spare:
        import_module(spare.pop(0))
    requests: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(sys.stdin.buffer, requests), daemon=True).start()
    try:
        while True:
            request = pickle.loads(_next(requests, spare))
            pickle.dump(request and carry_out(stage_in(request[0]).work, request[1]), answers)
            answers.flush()
    finally:
        os._exit(1)  # Python's own way out would wait for the listener


def _next(requests: SimpleQueue[bytes], spare: list[str]) -> bytes:
    """The next request. While there is none, the `spare` modules are loaded, one at a time."""
    while spare:
        with suppress(Empty):
            return requests.get(timeout=0.02)
        import_module(spare.pop(0))
    return requests.get()


def _listen(pipe: IO[bytes], requests: SimpleQueue[Any]) -> None:
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)  # the run has ended or was killed, and the next one may want the folder
