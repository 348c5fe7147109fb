"""Files that commands add to a finished run. Each carries the hash of the model that it is about."""

import itertools
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pipeline.commands.notebook import View
from pipeline.commands.runs import CHECKS
from pipeline.report.exhibits import Table
from pipeline.report.latex import latex_table
from pipeline.report.tables import as_demo, table_csv
from pipeline.terminal import say


def fit_of(view: View) -> str:
    return view.run.manifest["outputs"][f"{view.view}/model.npz"][:8]


def save_check(view: View, table: Table, records: pd.DataFrame) -> None:
    """Print the table, and save it as LaTeX with its `records` as CSV."""
    demo = view.run.manifest["input"]["demo"]
    table = as_demo(table) if demo else table
    cells = pd.DataFrame(table.cells(), columns=[column.heading for column in table.columns])
    say(f"\n{table.caption}\n{cells.to_string(index=False)}\n{table.note}")
    save_beside_others(view, table.name, ".csv", table_csv(replace(table, frame=records), demo))
    save_beside_others(view, table.name, ".tex", latex_table(table, view.view))


def save_beside_others(view: View, name: str, suffix: str, text: str, folder: Path | None = None) -> None:
    """A file of that name with other content may be the user's edit, so it stays and this gets a number."""
    first = (folder or view.run.folder / CHECKS) / f"{name}-{view.view}-{fit_of(view)}{suffix}"
    names = itertools.chain([first], (first.with_stem(f"{first.stem}-{n}") for n in itertools.count(2)))
    path = next(name for name in names if not name.exists() or name.read_bytes() == text.encode())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    say(f"Written: {path}")
