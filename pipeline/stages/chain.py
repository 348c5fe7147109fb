"""The stages in order, and one run of them."""

import io
import os
import platform
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, redirect_stdout, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from pipeline.config.schema import ALL_VIEWS, DEMO_NOTICE, VIEWS, Settings, TextSettings
from pipeline.formats import stamp
from pipeline.runner.files import file_hash
from pipeline.runner.publish import PRIVATE, locked
from pipeline.runner.runner import Runner
from pipeline.runner.stage import stage_in
from pipeline.terminal import logging_to

STAGE_NAMES = (
    "ingest", "subset", "tokenize", "tone", "mentions", "lemmatize", "filter", "vectorize", "describe",
    "sweep", "train", "serialize", "tally", "measure", "export", "ties", "categories", "findings", "analyse",
    "reported", "name", "roster", "themes", "answers", "samples", "coded", "checks", "passages", "coverage",
    "suggest", "project", "vis", "tables", "diagnostics", "figures", "report", "theory", "thesis",
)  # fmt: skip

RECORDS = Path("checks/records")  # in a run's folder: what checks have found, for the stage that shows them
# Those whose version can change an output.
LIBRARIES = (
    "review-topics", "gensim", "numba", "llvmlite", "numpy", "scipy", "pandas", "pyarrow", "simplemma",
    "spacy", "nltk", "pyldavis", "matplotlib", "python-docx", "xlsxwriter", "pillow",
)  # fmt: skip


def run_chain(
    data: Path | None,
    out: Path,
    settings: Settings,
    sheets: Mapping[str, Path] | None = None,
    targets: Sequence[str] = (),
    quiet: bool = False,
    pins: Mapping[str, Path] | None = None,
    codebook: Path | None = None,
    records: Path | None = None,
) -> Runner:
    """Bring `out` up to date for `data` (None: the demo), as far as the `targets` (none: all the way)."""
    views = [view for view in ALL_VIEWS if view != "factors" or settings.factors.enabled]
    inputs: dict[str, Any] = dict(settings)
    inputs |= {f"{name}.{key}": value for name, section in settings for key, value in section}
    inputs |= {
        "data": data,
        "notice": "" if data else DEMO_NOTICE,
        "versions": versions(),
        "processor": processor(),
    }
    inputs |= {"sheet": None, "pin": None, "factors:topics": None, "tagger": _tagger_version(settings.text)}
    inputs |= {f"sheet:{view}": path for view, path in (sheets or {}).items() if path.exists()}
    inputs |= {f"pin:{view}": path for view, path in (pins or {}).items()}
    inputs["codebook"] = codebook if codebook and codebook.exists() else None
    records = records or out / RECORDS
    inputs["records"] = records if records.exists() else None
    silence = redirect_stdout(io.StringIO()) if quiet else nullcontext()
    with locked(out), logging_to(out / PRIVATE / "run.log"), silence:
        runner = Runner([stage_in(f"pipeline.stages.{name}") for name in STAGE_NAMES], views, inputs, out)
        runner.update(targets, _may_use_two_cores(settings))
        runner.publish(lambda outputs: _manifest(runner, data, settings, outputs))
    return runner


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


@cache
def processor() -> str:
    from llvmlite.binding import get_host_cpu_name

    return f"{platform.machine()} {get_host_cpu_name()}"


def _may_use_two_cores(settings: Settings) -> bool:
    """Only the command line pins BLAS to one thread, in a way that a second process inherits."""
    is_pinned = os.environ.get("VECLIB_MAXIMUM_THREADS") == "1"
    return is_pinned and (settings.run.workers or os.cpu_count() or 1) > 1


def _tagger_version(text: TextSettings) -> dict[str, str]:
    """Of the spaCy model, without loading it. If there is none, the lemmatize stage says so."""
    if text.lemmatizer == "spacy":
        with suppress(PackageNotFoundError, ValueError):
            return {
                "spacy model": file_hash(Path(text.spacy_model, "meta.json")) or version(text.spacy_model)
            }
    return {}


def _manifest(runner: Runner, data: Path | None, settings: Settings, outputs: dict[str, str]) -> Any:
    return {
        **stamp("manifest"),
        "input": {
            "name": data.name if data else "demo",
            "sha256": runner.file_hashes[data] if data else None,
            "demo": data is None,
        },
        "pins": {
            view: runner.file_hashes[pin] for view in VIEWS if (pin := runner.inputs.get(f"pin:{view}"))
        },
        "codebook": runner.file_hashes.get(runner.inputs["codebook"]),
        "records": runner.file_hashes.get(runner.inputs["records"]),
        "settings": settings.model_dump(exclude={"run"}),
        "versions": versions() | runner.inputs["tagger"],
        "processor": processor(),
        # LdaMulticore's result depends on the order in which its workers happen to finish.
        "reproducible": settings.model.engine != "gensim-multicore",
        "pending": [name for name in runner.tasks if name not in runner.current],
        "outputs": {name: checksum for name, checksum in outputs.items() if "/gensim/" not in name},
    }
