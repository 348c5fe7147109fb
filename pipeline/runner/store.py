"""Results kept between runs. They are private pickles, loaded only when their checksum holds."""

import hashlib
import io
import os
import pickle
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any

from pipeline.runner.files import file_hash

DIGITS = 20  # of a hash in a file's name; Windows limits the length of a path


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Without the `_cache` of pandas' objects, which depends on what else the process has done."""
        if isinstance(value, type) or "_cache" not in getattr(value, "__dict__", ()):
            return NotImplemented
        parts = list(value.__reduce_ex__(5))
        if parts[2:] and isinstance(state := parts[2], dict):
            parts[2] = {name: each for name, each in state.items() if name != "_cache"} or None
        return tuple(parts)


def _pickled(value: Any) -> list[memoryview]:
    """Arrays follow the pickle, so that they are written and read without a copy."""
    head = io.BytesIO()
    arrays: list[pickle.PickleBuffer] = []
    pickler = _Pickler(head, protocol=5, buffer_callback=arrays.append)
    pickler.fast = True  # no memo, so equal values give equal bytes whichever objects they share
    pickler.dump(value)
    parts = [array.raw() for array in arrays]
    return [memoryview(pickle.dumps((head.getvalue(), [len(each) for each in parts]))), *parts]


def _checksum(parts: list[memoryview]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:DIGITS]


def checksum_of(value: Any) -> str:
    return _checksum(_pickled(value))


def save_value(path: Path, value: Any) -> str:
    """Returns the checksum."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(parts := _pickled(value))
    return _checksum(parts)


def load_value(path: Path, checksum: str) -> Any:
    """Raises LookupError if the file is missing or damaged."""
    import numpy as np

    _verify(path, checksum, path.is_file() and path.stat().st_mtime_ns)
    with path.open("rb") as file:
        head, sizes = pickle.load(file)
        arrays = [np.empty(size, np.uint8) for size in sizes]
        for array in arrays:
            file.readinto(array.data)
    return pickle.loads(head, buffers=arrays)


@lru_cache(256)
def _verify(path: Path, checksum: str, last_written: int) -> None:
    """Once for each writing: many stages load one result, and hashing it takes longer than reading it."""
    if str(file_hash(path))[:DIGITS] != checksum:
        raise LookupError(path)


def remember(folder: Path, key: str, value: Any) -> None:
    """Keep a value under a key. The checksum goes in the file's name."""
    partial = folder / "partial"
    checksum = save_value(partial, value)
    partial.replace(folder / f"{key}.{checksum}")


def recall(folder: Path, key: str) -> Any:
    """What `remember` kept, or None."""
    for path in folder.glob(f"{key}.*"):
        try:
            value = load_value(path, path.suffix[1:])
        except LookupError:
            path.unlink()
        else:
            os.utime(path)
            return value
    return None


def forget_oldest(folder: Path, in_use: Collection[str], spare_bytes: int) -> None:
    """Keep what is in use, and `spare_bytes` of the rest, the most recently used."""
    spare = [path for path in folder.glob("*") if path.stem not in in_use]
    size = 0
    for path in sorted(spare, key=lambda path: -path.stat().st_mtime_ns):
        size += path.stat().st_size
        if size > spare_bytes:
            path.unlink()
