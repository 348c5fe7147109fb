"""Make the run's folder hold exactly the current outputs, without losing a file of the user's."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pipeline.errors import UserError
from pipeline.runner.files import file_hash, first_free, read_record, write_record
from pipeline.terminal import say

PRIVATE = ".review-topics"  # the cache, the records and the log, inside the run's folder
MANIFEST = "manifest.json"


@contextmanager
def locked(out: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    (out / PRIVATE).mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / PRIVATE / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise UserError(f"Another run is working in {out}. Wait for it, or use another RUN=.") from None
    try:
        yield
    finally:
        lock.release()


def publish(out: Path, wanted: Mapping[str, str], waiting: Mapping[str, Path]) -> None:
    """`wanted` has every output's hash, `waiting` the new files among them.

    The manifest goes first and comes back last, so a folder caught halfway never looks finished. The
    ledger learns each hash before the file moves, so a file in it is ours and any other is the user's.
    """
    ledger_path = out / PRIVATE / "published.json"
    ledger = read_record(ledger_path)
    obsolete = sorted(set(ledger) - set(wanted))
    for name, checksum in wanted.items():
        ledger[name] = sorted({*ledger.get(name, ()), checksum})
    if waiting or obsolete:
        write_record(ledger_path, ledger)
        for name in dict.fromkeys([MANIFEST, *obsolete]):
            _withdraw(out, name, ledger.get(name, []))
        for name in sorted(waiting, key=lambda name: name == MANIFEST):
            if file_hash(out / name) != wanted[name]:
                _withdraw(out, name, ledger[name])
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                waiting[name].replace(out / name)
    write_record(ledger_path, {name: [checksum] for name, checksum in wanted.items()})


def clean(out: Path) -> None:
    """Delete what runs wrote in `out`, and nothing else."""
    with locked(out):
        publish(out, {}, {})
    shutil.rmtree(out / PRIVATE)
    if not any(out.iterdir()) and out.resolve() != Path.cwd():
        out.rmdir()


def _withdraw(out: Path, name: str, ours: list[str]) -> None:
    path = out / name
    if not path.exists():
        return
    try:
        if file_hash(path) in ours:
            path.unlink()
        else:
            aside = path.rename(first_free(lambda n: path.with_stem(f"{path.stem}.yours-{n}")))
            say(f"{path} is not as the pipeline wrote it. Your version is kept as {aside.name}.")
    except PermissionError:
        raise UserError(
            f"{path} cannot be replaced. If it is open in Word or Excel, close it; then run again."
        ) from None
    for folder in Path(name).parents[:-1]:
        if any((out / folder).iterdir()):
            break
        (out / folder).rmdir()
