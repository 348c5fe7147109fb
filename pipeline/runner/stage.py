"""What a stage declares, and what it is handed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Stage:
    work: Callable[..., Any]
    needs: tuple["Stage", ...]
    reads: tuple[str, ...]
    views: tuple[str, ...]
    fills_cores: bool = False
    part_of: str = ""
    slow_imports: tuple[str, ...] = ()
    for_any_view: bool = False

    @property
    def name(self) -> str:
        return self.work.__module__.rpartition(".")[2]

    def of(self, view: str) -> "Stage":
        """As a need: this stage's result for one view, whichever view asks."""
        return replace(self, views=(view,), for_any_view=True)


def stage(
    needs: Sequence[Stage] = (),
    reads: Sequence[str] = (),
    views: Sequence[str] = (),
    fills_cores: bool = False,
    part_of: str = "",
    slow_imports: Sequence[str] = (),
) -> Callable[[Callable[..., Any]], Stage]:
    """Declare a stage, named after its file. It is called as `work(job, *needs, *reads)`.

    `needs` are earlier stages, whose return values it gets. `reads` name the run's inputs: a section of the
    settings, one setting ("report.hide") or a file. It is handed nothing else, so its key misses nothing.
    A stage with `views` runs once for each, and gets None for a need that does not run for that view.
    A stage without runs once, and gets a need that has views as a dict by view.
    One that `fills_cores` is long and has its own workers; it goes first, so that others can run beside it.
    One that is `part_of` another is made whenever that is, but holds up no later stage.
    The second process loads a stage's `slow_imports` ahead of time, if the stage may have to run.
    """
    return lambda work: Stage(
        work, tuple(needs), tuple(reads), tuple(views), fills_cores, part_of, tuple(slow_imports)
    )


def stage_in(module: str) -> Stage:
    """The stage that a module declares, among those that it imports."""
    stages = (value for value in vars(import_module(module)).values() if isinstance(value, Stage))
    return next(each for each in stages if each.work.__module__ == module)


@dataclass(frozen=True)
class Job:
    """One run of one stage."""

    view: str  # "" unless the stage has views
    folder: Path  # files written here are published, at the same relative path, once the run succeeds
    cache: Path  # for work worth keeping between runs
    workers: int
    dask: str
    platform: str = ""  # a hash of the libraries' versions and the processor, for keys in `cache`
    notes: list[str] = field(default_factory=list)  # shown at the end of every run, also when nothing ran
    results: list[str] = field(default_factory=list)  # the main findings, shown after the notes
    blockers: list[str] = field(default_factory=list)  # for the user to settle; an error if it is the target

    def path(self, name: str) -> Path:
        """Where to write the output `name`; that of a stage with views goes in the view's folder."""
        path = self.folder / self.view / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, name: str, content: str | bytes) -> None:
        self.path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def write_all(self, files: Mapping[str, str | bytes]) -> None:
        for name, content in files.items():
            self.write(name, content)


@dataclass(frozen=True)
class Task:
    """A stage, for one view if it has views."""

    stage: Stage
    view: str

    @property
    def name(self) -> str:
        return f"{self.stage.name}:{self.view}" if self.view else self.stage.name
