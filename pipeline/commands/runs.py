"""Find a finished run, and read what it records of itself."""

import json
from pathlib import Path
from typing import Any

from pipeline.config.load import CONFIG, flatten, settings_from
from pipeline.config.schema import Settings
from pipeline.errors import UserError, did_you_mean
from pipeline.runner.files import read_record
from pipeline.runner.publish import MANIFEST, PRIVATE
from pipeline.stages.chain import MANIFEST_VERSION, VIEWS

OUTPUTS = Path("outputs")
FROZEN = Path("frozen")
CHECKS = "checks"  # in a run's folder: what later commands found out about it
LAST_CALL = Path(PRIVATE) / "call.json"


def run_folder(name_or_path: str | Path) -> Path:
    """A finished run: a folder, or a name under outputs/ or frozen/."""
    places = [Path(name_or_path), OUTPUTS / name_or_path, FROZEN / name_or_path]
    if all((folder / MANIFEST).is_file() for folder in places[1:]) and places[1] != places[2]:
        raise UserError(f"There is both {places[1]} and {places[2]}. Give one of those paths.")
    for folder in places:
        if (folder / MANIFEST).is_file() and not read_manifest(folder)["pending"]:
            return folder
        if (folder / PRIVATE).is_dir():
            raise UserError(
                f"The run in {folder} is not finished. Finish it with `review-topics run --out {folder}`."
            )
    known = [path.parent.name for root in (OUTPUTS, FROZEN) for path in root.glob(f"*/{MANIFEST}")]
    hint = did_you_mean(str(name_or_path), known) or " Run `make` first."
    raise UserError(f"There is no run {name_or_path}, as a folder or under outputs/ or frozen/.{hint}")


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        newer = manifest["format_version"] > MANIFEST_VERSION
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is damaged. Run `make` to write it again.") from None
    if newer:
        raise UserError(f"{path} was written by a newer review-topics. Upgrade to open it.")
    return manifest


def settings_of(folder: Path) -> Settings:
    return settings_from(flatten(read_manifest(folder)["settings"]))


def views_of(folder: Path) -> tuple[str, ...]:
    outputs = read_manifest(folder)["outputs"]
    return tuple(view for view in VIEWS if f"{view}/model.npz" in outputs)


def run_name(folder: Path) -> str:
    """What the run's files in config/ are called. coffee/results and tea/results must not share them."""
    folder = folder.resolve()
    at_home = folder.parent in (Path.cwd(), OUTPUTS.resolve())
    return folder.name if at_home else f"{folder.parent.name}-{folder.name}"


def sheet_path(folder: Path, view: str) -> Path:
    return CONFIG / "labels" / f"{run_name(folder)}-{view}.csv"


def last_input(folder: Path) -> Path | None:
    data = read_record(folder / LAST_CALL).get("data")
    return Path(data) if data else None
