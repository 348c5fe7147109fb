"""The `review-topics` command: arguments in, exit code out."""

import errno
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from pipeline.commands.run import clean_runs, resolve_call, run
from pipeline.commands.runs import OUTPUTS
from pipeline.errors import UserError
from pipeline.stages.chain import STAGE_NAMES

app = typer.Typer(
    help="From a file of product reviews to a thesis chapter on their topics and hidden factors.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

File = Annotated[Path | None, typer.Argument(help="The reviews; else the file in data/raw, else the demo.")]
Out = Annotated[Path | None, typer.Option(help="The run's folder.")]
RunName = Annotated[str | None, typer.Option("--run", help="The run's name: short for --out outputs/NAME.")]
Config = Annotated[Path | None, typer.Option(help="A TOML file of settings to lay over the defaults.")]
Set = Annotated[list[str] | None, typer.Option("--set", help="A setting, as in model.k=20. Repeatable.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Fits at a time. It never changes a result.")]


def _chain_command(*targets: str) -> Callable[..., None]:
    def command(
        file: File = None,
        out: Out = None,
        name: RunName = None,
        config: Config = None,
        assignments: Set = None,
        workers: Workers = None,
    ) -> None:
        run(resolve_call(file, out, name, config, assignments or (), bool(targets)), targets, workers)

    return command


app.command("run", help="Run every stage that is stale.")(_chain_command())
for _stage in STAGE_NAMES:
    app.command(_stage, help=f"Run as far as the {_stage} stage.")(_chain_command(_stage))


def main() -> None:
    try:
        app()
    except UserError as error:
        sys.exit(f"Error: {error}")
