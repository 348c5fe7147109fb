"""Install the locked gensim: its wheel if this Python has one, and otherwise compiled from its source."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

LOCK = Path(__file__).parents[1] / "requirements-gensim.lock"
NOT_COMPILED = (
    "gensim did not compile. It needs a C++ compiler and Python's headers (macOS: xcode-select --install;"
    " Debian and Ubuntu: apt install g++ python3.14-dev). Python 3.13 needs neither: make PYTHON=python3.13"
)


def pip(*arguments: str | Path) -> bool:
    command = [sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps", "--no-build-isolation"]
    return subprocess.run(command).returncode == 0


def mend(source: Path) -> None:
    """The source comes with C that an old Cython wrote. Without it, gensim's own build writes it anew."""
    for cython_file in source.rglob("*.pyx"):
        for suffix in (".c", ".cpp"):
            cython_file.with_suffix(suffix).unlink(missing_ok=True)
    # The fuzzy search of words comes without its Cython file, so it is left out. Nothing here uses it.
    for name, mark in (("setup.py", "fastss"), ("gensim/similarities/__init__.py", ".levenshtein")):
        lines = (source / name).read_text("utf-8").splitlines(keepends=True)
        (source / name).write_text("".join(line for line in lines if mark not in line), "utf-8")
    with (source / "setup.cfg").open("a") as settings:
        settings.write(f"\n[build_ext]\nparallel = {os.process_cpu_count()}\n")


def install(scratch: Path) -> None:
    if not pip("download", "--require-hashes", "--requirement", LOCK, "--dest", scratch):
        sys.exit(1)
    [package] = scratch.iterdir()
    if package.suffix == ".whl":
        sys.exit(not pip("install", package))
    print("gensim has no wheel for this Python, so it is compiled, once.", flush=True)
    shutil.unpack_archive(package, scratch / "source", filter="data")
    [source] = (scratch / "source").iterdir()
    mend(source)
    if not pip("install", source):
        sys.exit(NOT_COMPILED)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        install(Path(folder))
