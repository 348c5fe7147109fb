"""Run the product as a user does."""

import os
import subprocess
import sys
from pathlib import Path

from pipeline.reviews.demo import generate
from pipeline.runner.files import file_hash

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "pipeline"]
QUICK = ["--set=sweep.grid=[3,5]", "--set=sweep.seeds=2", "--set=model.sweeps=30"]


def tool(*arguments, cwd, code=0, **env):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=cwd, env=os.environ | env, capture_output=True, text=True
    )
    said = done.stdout + done.stderr
    assert done.returncode == code and "Traceback" not in said and "Warning" not in said, said
    return said


def write_reviews(path, n_reviews=400):
    path.parent.mkdir(parents=True, exist_ok=True)
    generate(n_reviews).rows.to_csv(path, index=False)
    return path


def hashes(out, private=False):
    files = (path for path in out.rglob("*") if path.is_file() and path.name != "run.log")
    return {
        path.relative_to(out).as_posix(): file_hash(path)
        for path in files
        if private or ".review-topics" not in path.parts
    }
