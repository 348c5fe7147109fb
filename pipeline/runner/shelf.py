"""Parts of a stage's work, kept between runs so that a changed setting redoes only what it touches."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pipeline.runner.code import code_hash
from pipeline.runner.files import value_hash
from pipeline.runner.stage import Job
from pipeline.runner.store import DIGITS, checksum_of, forget_oldest, recall, remember


@dataclass(frozen=True)
class Shelf:
    folder: Path
    maker: str  # a hash of the code and the platform that make the values
    in_use: set[str] = field(default_factory=set)

    def get(self, key: str) -> Any:
        return recall(self.folder, self._name(key))

    def __setitem__(self, key: str, value: Any) -> None:
        remember(self.folder, self._name(key), value)

    def made(self, make: Callable[..., Any], *arguments: Any) -> Any:
        """`make(*arguments)`, which must depend on nothing else."""
        key = checksum_of((make, arguments))
        if (value := self.get(key)) is None:
            self[key] = value = make(*arguments)
        return value

    def _name(self, key: str) -> str:
        name = value_hash([self.maker, key])[:DIGITS]
        self.in_use.add(name)
        return name


@contextmanager
def shelf_of(job: Job, name: str, module: str, spare_bytes: int = 0) -> Iterator[Shelf]:
    """The view's shelf `name`, for values that `module` makes. Unused ones are cleared out afterwards."""
    shelf = Shelf(job.cache / name / job.view, code_hash(module) + job.platform)
    yield shelf
    forget_oldest(shelf.folder, shelf.in_use, spare_bytes)
