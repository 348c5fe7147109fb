"""make chooses a Python and mends .venv. The Pythons here are scripts that only pretend."""

import shutil
import subprocess
from pathlib import Path

import pytest

# `-c` checks its version, `-m venv` copies it into .venv, `-m pip` fails while there is no network, and
# gensim's installer while there is no compiler.
PYTHON = """#!/bin/sh
case "$1 $2" in
    -c*) exit {is_too_new};;
    "-m venv") mkdir -p .venv/bin && cp "$0" .venv/bin/python && touch .venv/bin/pip;;
    "-m pip") test ! -e offline;;
    install/*) test ! -e no-compiler;;
esac
"""


@pytest.fixture
def make(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "Makefile", tmp_path)
    for name in ("requirements.lock", "requirements-gensim.lock"):
        (tmp_path / name).touch()
    (programs := tmp_path / "bin").mkdir()
    for name in ("make", "mkdir", "cp", "touch", "rm", "cmp"):
        (programs / name).symlink_to(shutil.which(name))
    return lambda: subprocess.run(
        ["make", "venv"], cwd=tmp_path, env={"PATH": str(programs)}, capture_output=True, text=True
    )


def install(path, is_too_new):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PYTHON.format(is_too_new=int(is_too_new)))
    path.chmod(0o755)


def test_a_python_that_is_too_new_is_refused_and_its_venv_replaced(tmp_path, make):
    for name in ("bin/python3", ".venv/bin/python", ".venv/bin/pip"):
        install(tmp_path / name, is_too_new=True)
    refused = make()
    assert refused.returncode
    assert "3.14 or 3.13" in refused.stderr
    install(tmp_path / "bin/python3.14", is_too_new=False)
    assert make().returncode == 0
    assert (tmp_path / ".venv/bin/python").read_text() == (tmp_path / "bin/python3.14").read_text()


@pytest.mark.parametrize("obstacle", ["offline", "no-compiler"])
def test_an_unfinished_venv_is_rebuilt_and_a_finished_one_is_kept(tmp_path, make, obstacle):
    install(tmp_path / "bin/python3", is_too_new=False)
    (tmp_path / obstacle).touch()
    assert "were not installed" in make().stderr
    (tmp_path / obstacle).unlink()
    for is_kept in (False, True):
        (mark := tmp_path / ".venv/mark").touch()
        assert (make().returncode, mark.exists()) == (0, is_kept)
