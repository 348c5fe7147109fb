from threading import Event

from pipeline.runner.agenda import Agenda
from pipeline.runner.schedule import MOST_SIDECAR_BYTES, work_through
from pipeline.runner.stage import Task, stage


def test_the_second_process_passes_over_a_task_with_huge_inputs():
    sizes = {"first": 0, "huge": MOST_SIDECAR_BYTES + 1, "small": MOST_SIDECAR_BYTES}
    tasks = {name: Task(stage()(print), name) for name in sizes}
    shared, has_shared = {}, Event()

    def run(task, why, how=None):
        shared[task.view] = bool(how)
        if how:
            has_shared.set()
        has_shared.wait(30)  # keeps the first process busy until the second has chosen

    agenda = Agenda({name: [] for name in sizes}, lambda name: "first run", set(sizes))
    work_through(agenda, tasks, [], run, lambda task: sizes[task.view], with_sidecar=True)
    assert shared == {"first": False, "huge": False, "small": True}
