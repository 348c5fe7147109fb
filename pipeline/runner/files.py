"""Hashes, and writes that are whole or absent."""

import hashlib
import itertools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any


def file_hash(path: Path) -> str | None:
    """Of a file, or of the names and contents of a folder's visible files. None where there is neither."""
    if path.is_dir():
        return value_hash({name: file_hash(path / name) for name in visible_files(path)})
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def visible_files(folder: Path) -> list[str]:
    """The paths below `folder`, without what an operating system or an open spreadsheet leaves there."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if not re.search(r"(^|/)[.~]|Zone\.Identifier$", name))


def value_hash(value: Any) -> str:
    return hashlib.sha256(json_bytes(value)).hexdigest()


def json_bytes(value: Any) -> bytes:
    return (json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def write_whole(path: Path, content: bytes) -> None:
    """Write under a temporary name, then rename. A file that already has this content is left alone."""
    if path.is_file() and path.read_bytes() == content:
        return
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def first_free(numbered: Callable[[int], Path], content: bytes | None = None) -> Path:
    """The first of numbered(1), numbered(2) and so on that does not exist, or already has `content`."""
    paths = map(numbered, itertools.count(1))
    return next(path for path in paths if not path.exists() or (content and path.read_bytes() == content))


def write_beside(path: Path, content: bytes) -> Path:
    """A file of that name with other content may be the user's edit, so it stays and this gets a number."""
    free = first_free(lambda n: path.with_stem(f"{path.stem}-{n}") if n > 1 else path, content)
    free.parent.mkdir(parents=True, exist_ok=True)
    write_whole(free, content)
    return free


def read_record(path: Path) -> dict[str, Any]:
    """One of the runner's own JSON records; empty if it is missing or damaged, which only costs a rerun."""
    try:
        record = json.loads(path.read_bytes())
        return record["content"] if record["hash"] == value_hash(record["content"]) else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def write_record(path: Path, content: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"content": content, "hash": value_hash(content)}, sort_keys=True).encode())
