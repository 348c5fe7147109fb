"""The hash of the code behind a stage, found without importing it."""

import re
from functools import cache
from pathlib import Path

from pipeline.runner.files import file_hash, value_hash

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^\s*(?:from|import) pipeline\.(?!stages)([\w.]+)", re.MULTILINE)


@cache
def code_hash(module: str) -> str:
    """Covers the module, all that it imports from this package, and the data files beside those."""
    found: set[Path] = set()
    waiting = _sources(module.removeprefix("pipeline."))
    while waiting:
        source = waiting.pop()
        if source not in found:
            found.add(source)
            waiting += _imports(source)
    found |= {file for folder in {source.parent for source in found} for file in _data_files(folder)}
    return value_hash({file.relative_to(_PACKAGE).as_posix(): _hash_once(file) for file in found})


_hash_once = cache(file_hash)


def _sources(dotted: str) -> list[Path]:
    path = _PACKAGE.joinpath(*dotted.split("."))
    return list(path.glob("*.py") if path.is_dir() else path.parent.glob(f"{path.name}.py"))


@cache
def _imports(source: Path) -> list[Path]:
    return [file for dotted in _IMPORT.findall(source.read_text("utf-8")) for file in _sources(dotted)]


@cache
def _data_files(folder: Path) -> list[Path]:
    """Word lists and templates: what is neither Python nor part of another package."""
    if folder == _PACKAGE:
        return []
    files = []
    for path in folder.glob("[!._]*"):
        if path.is_dir() and not (path / "__init__.py").exists():
            files += _data_files(path)
        elif path.is_file() and path.suffix != ".py":
            files.append(path)
    return files
