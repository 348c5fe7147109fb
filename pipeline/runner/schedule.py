"""Which of the two processes takes which task. Where one runs cannot change its result."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from threading import Thread

from pipeline.runner.agenda import Agenda
from pipeline.runner.sidecar import Sidecar
from pipeline.runner.stage import Task

MOST_SIDECAR_BYTES = 2 * 2**30  # of a task's inputs, which would be in memory a second time


def work_through(
    agenda: Agenda,
    tasks: Mapping[str, Task],
    views: Sequence[str],
    run: Callable[..., None],
    input_bytes: Callable[[Task], int],
    with_sidecar: bool,
) -> None:
    """Call `run(task, why)` for each stale task, or `run(task, why, how)` for one that the sidecar takes."""

    def pick(ready: list[str]) -> str | None:
        if fits := [name for name in ready if tasks[name].stage.fills_cores]:
            # One view's fits are finished before the next's begin, so that its outputs can be made meanwhile.
            return min(fits, key=lambda name: views.index(tasks[name].view))
        if any(tasks[name].stage.fills_cores for name in agenda.next_in_line()):
            return None  # only this process fits, so it stays free
        # What holds up no other stage is left to the sidecar, which has loaded the libraries for it.
        needed = (name for name in ready if not tasks[name].stage.part_of)
        return next(needed, None if agenda.is_busy() else ready[0])

    def pick_for_sidecar(ready: list[str]) -> str | None:
        light = (name for name in ready if not tasks[name].stage.fills_cores)
        return next((name for name in light if input_bytes(tasks[name]) <= MOST_SIDECAR_BYTES), None)

    with ExitStack() as cleanup:
        taken = None
        while taken := agenda.take(pick, taken):
            if with_sidecar:
                _start_sidecar(agenda, tasks, pick_for_sidecar, run, cleanup)
                with_sidecar = False
            run(tasks[taken[0]], taken[1])


def _start_sidecar(
    agenda: Agenda,
    tasks: Mapping[str, Task],
    pick: Callable[[list[str]], str | None],
    run: Callable[..., None],
    cleanup: ExitStack,
) -> None:
    imports = (module for name in agenda.to_come() for module in tasks[name].stage.slow_imports)
    sidecar = Sidecar(list(dict.fromkeys(imports)))

    def feed() -> None:
        # After an error, the runner's own process does the task again and reports what it meets.
        with suppress(Exception):
            sidecar.wait_for_imports()
            taken = None
            while taken := agenda.take(pick, taken):
                try:
                    run(tasks[taken[0]], taken[1], sidecar.carry_out)
                except Exception:
                    agenda.give_back(*taken)
                    raise

    thread = Thread(target=feed, daemon=True)
    thread.start()
    for step in (thread.join, sidecar.stop, agenda.close):  # an ExitStack calls the last first
        cleanup.callback(step)
