"""Which tasks are ready to run, for one or more threads that take them."""

from collections.abc import Callable, Container, Mapping, Sequence
from threading import Condition


class Agenda:
    """A task is judged once all that it needs is current, since only then is it known whether it is stale."""

    def __init__(
        self, needs: Mapping[str, Sequence[str]], why_stale: Callable[[str], str], required: Container[str]
    ) -> None:
        """`needs` lists each task after those that it needs. A stale task that is not `required` is left."""
        self.current: set[str] = set()
        self._unjudged, self._why_stale, self._required = dict(needs), why_stale, required
        self._order = list(needs)
        self._ready: dict[str, str] = {}  # with why each is stale
        self._running: set[str] = set()
        self._is_closed, self._change = False, Condition()

    def take(
        self, pick: Callable[[list[str]], str | None], done: tuple[str, str] | None = None
    ) -> tuple[str, str] | None:
        """Wait for a ready task that `pick` chooses, and return it with why it is stale; None at the end.

        Whoever has `done` a task gets the first choice of what follows it, and has its libraries loaded.
        """
        with self._change:
            if done:
                self.current.add(done[0])
                self._running.remove(done[0])
                self._change.notify_all()
            while not self._is_closed:
                self._judge()
                if name := self._ready and pick(sorted(self._ready, key=self._order.index)):
                    self._running.add(name)
                    return name, self._ready.pop(name)
                if not self._ready and not self._running:
                    break
                self._change.wait(1)  # with no limit, Windows would not hear Ctrl-C
            return None

    def to_come(self) -> list[str]:
        """The tasks that may yet have to run, in order."""
        with self._change:
            waiting = {*self._ready, *self._unjudged}
        return [name for name in self._order if name in waiting and name in self._required]

    def next_in_line(self) -> list[str]:
        """The required tasks that wait only for ones that are running."""
        with self._change:
            begun = self.current | self._running
            return [
                name
                for name, needs in self._unjudged.items()
                if name in self._required and begun.issuperset(needs)
            ]

    def is_busy(self) -> bool:
        return bool(self._running)

    def give_back(self, name: str, why: str) -> None:
        with self._change:
            self._ready[name] = why
            self._running.remove(name)
            self._change.notify_all()

    def close(self) -> None:
        with self._change:
            self._is_closed = True
            self._change.notify_all()

    def _judge(self) -> None:
        for name, needs in list(self._unjudged.items()):
            if self.current.issuperset(needs):
                why = self._why_stale(name)
                del self._unjudged[name]
                if not why:
                    self.current.add(name)
                elif name in self._required:
                    self._ready[name] = why
