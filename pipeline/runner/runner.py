"""Bring stages up to date. A stage is stale when the content of anything that it was given has changed."""

import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from pipeline.errors import UserError
from pipeline.runner.agenda import Agenda
from pipeline.runner.code import code_hash
from pipeline.runner.files import file_hash, json_bytes, read_record, value_hash, write_record
from pipeline.runner.order import LostResultError, Order, Stored, carry_out, loaded
from pipeline.runner.publish import MANIFEST, PRIVATE, publish
from pipeline.runner.schedule import work_through
from pipeline.runner.stage import Job, Stage, Task
from pipeline.terminal import log, say

MOST_NAMED = 12
LOST = "its cached result is missing or damaged"


class Runner:
    """`inputs` holds what stages read, by name, or by "name:view" where it differs between views."""

    def __init__(
        self, stages: Sequence[Stage], views: Sequence[str], inputs: Mapping[str, Any], out: Path
    ) -> None:
        tasks = (Task(stage, view) for stage in stages for view in stage.views or [""])
        self.tasks = {task.name: task for task in tasks if task.view in ("", *views)}
        self.inputs, self.out, self.private = inputs, out, out / PRIVATE
        self.file_hashes = {path: file_hash(path) for path in inputs.values() if isinstance(path, Path)}
        self.platform = value_hash([inputs["versions"], inputs["processor"]])
        stored = read_record(self.private / "stages.json")
        self.records = {name: record for name, record in stored.items() if name in self.tasks}
        self.current: list[str] = []
        self.ran: list[str] = []
        self.views, self._recording = views, Lock()
        self._said: set[str] = set()
        self._knocked_on: set[Task] = set()  # stale only because an earlier task was redone

    def update(self, targets: Sequence[str], with_sidecar: bool = False) -> None:
        """Run what is stale among the `targets` (none: every stage) and all that they need.

        `with_sidecar`, a second process takes tasks too.
        """
        required = {task for task in self.tasks.values() if not targets or task.stage.name in targets}
        for task in reversed(self.tasks.values()):
            if task in required:
                required.update(self._needs(task))
        names = {task.stage.name for task in required}
        required.update(task for task in self.tasks.values() if task.stage.part_of in names)
        is_first = not self.records
        needs = {task.name: [need.name for need in self._needs(task)] for task in self.tasks.values()}
        agenda = Agenda(
            needs, lambda name: self._why_stale(self.tasks[name]), {task.name for task in required}
        )
        work_through(agenda, self.tasks, self.views, self._run, self._input_bytes, with_sidecar)
        self.current = [name for name in self.tasks if name in agenda.current]
        if self.ran and not is_first:
            redone = dict.fromkeys(task.stage.name for task in self.tasks.values() if task.name in self.ran)
            rest = f" and {len(redone) - MOST_NAMED} later stages" * (len(redone) > MOST_NAMED)
            say(f"Redone: {', '.join([*redone][:MOST_NAMED])}{rest}.")

    def publish(self, manifest_of: Callable[[dict[str, str]], Any]) -> None:
        """Put the current stages' files in place, with a manifest of them, and take all others away."""
        wanted, waiting = {}, {}
        for name in self.current:
            for file, checksum in self.records[name]["files"].items():
                wanted[file] = checksum
                if file_hash(self._folder(name) / file) == checksum:
                    waiting[file] = self._folder(name) / file
        manifest = manifest_of(dict(wanted))
        wanted[MANIFEST] = value_hash(manifest)
        if waiting or file_hash(self.out / MANIFEST) != wanted[MANIFEST]:
            waiting[MANIFEST] = self.private / "waiting" / MANIFEST
            waiting[MANIFEST].parent.mkdir(exist_ok=True)
            waiting[MANIFEST].write_bytes(json_bytes(manifest))
        publish(self.out, wanted, waiting)
        shutil.rmtree(self.private / "waiting", ignore_errors=True)

    def value(self, name: str) -> Any:
        """What a task returned."""
        try:
            return loaded(self._stored(name))
        except LostResultError:
            self._run(self.tasks[name], LOST)
            return loaded(self._stored(name))

    def messages(self, kind: str) -> list[str]:
        """The current stages' "notes", "results" or "blockers"."""
        return [message for name in self.current for message in self.records[name][kind]]

    def _run(self, task: Task, why: str, how: Callable[..., dict[str, Any]] = carry_out) -> None:
        self._announce(task, why)
        start = time.perf_counter()
        workers, dask = self.inputs["run.workers"], self.inputs["run.dask"]
        job = Job(task.view, self._folder(task.name), self.private, workers, dask, self.platform)
        needs = [self._argument(task, need) for need in task.stage.needs]
        reads = [self._input(task, name) for name in task.stage.reads]
        try:
            record = how(task.stage.work, Order(job, needs, reads, self._value_path(task.name)))
        except LostResultError as lost:
            self._run(self.tasks[lost.args[0]], LOST)
            return self._run(task, why)
        for path in reads:
            if isinstance(path, Path) and file_hash(path) != self.file_hashes[path]:
                raise UserError(f"{path} changed during the run. Let it finish saving, then run again.")
        with self._recording:
            self.records[task.name] = {"key": self._key(task), **record}
            write_record(self.private / "stages.json", self.records)
            self.ran.append(task.name)
        log.info("%s took %.2f s", task.name, time.perf_counter() - start)

    def _announce(self, task: Task, why: str) -> None:
        """Each cause is said once. That an earlier stage was redone is no news, except to the log."""
        is_news = why not in self._said and task not in self._knocked_on
        self._said.add(why)
        (say if is_news else log.info)(f"{task.name}: {why}")

    def _why_stale(self, task: Task) -> str:
        record = self.records.get(task.name)
        if not record:
            return "first run"
        key = self._key(task)
        changed = [part for part in key | record["key"] if key.get(part) != record["key"].get(part)]
        own = [part for part in changed if part not in self.ran]
        if changed and not own:
            self._knocked_on.add(task)
        if changed := own or changed:
            return f"{', '.join(changed[:3])}{' and more' if changed[3:] else ''} changed"
        for file, checksum in record["files"].items():
            if checksum not in (file_hash(self._folder(task.name) / file), file_hash(self.out / file)):
                return f"{file} {'was edited' if (self.out / file).exists() else 'is missing'}"
        return ""

    def _key(self, task: Task) -> dict[str, str | None]:
        key: dict[str, str | None] = {}
        for name in task.stage.reads:
            value = self._input(task, name)
            if isinstance(value, Path):
                key[f"the {name} file"] = value_hash([value.name, self.file_hashes[value]])
            elif hasattr(value, "model_dump"):
                key |= {f"{name}.{field}": value_hash(part) for field, part in value.model_dump().items()}
            elif value is not None:
                key[name] = value_hash(value)
        key |= {need.name: self.records[need.name]["value"] for need in self._needs(task)}
        key["the code"] = code_hash(task.stage.work.__module__)
        key["a library or the processor"] = self.platform
        return key

    def _needs(self, task: Task) -> list[Task]:
        return [other for need in task.stage.needs for other in self._meeting(task, need)]

    def _input_bytes(self, task: Task) -> int:
        paths = (self._value_path(need.name) for need in self._needs(task))
        return sum(path.stat().st_size for path in paths if path.is_file())

    def _meeting(self, task: Task, need: Stage) -> list[Task]:
        """The tasks that meet one need of a task."""
        views = need.views if need.for_any_view or not task.view else {task.view} & {*need.views}
        names = [f"{need.name}:{view}" for view in views] if need.views else [need.name]
        return [self.tasks[name] for name in names if name in self.tasks]

    def _argument(self, task: Task, need: Stage) -> Any:
        values = {other.view: self._stored(other.name) for other in self._meeting(task, need)}
        by_view = need.views and not need.for_any_view and not task.view
        return values if by_view else next(iter(values.values()), None)

    def _stored(self, name: str) -> Stored:
        return Stored(name, self._value_path(name), self.records[name]["value"])

    def _input(self, task: Task, name: str) -> Any:
        for_view = f"{name}:{task.view}"
        return self.inputs[for_view if for_view in self.inputs else name]

    def _folder(self, name: str) -> Path:
        return self.private / "waiting" / name.replace(":", "-")

    def _value_path(self, name: str) -> Path:
        return self.private / "results" / name.replace(":", "-")
