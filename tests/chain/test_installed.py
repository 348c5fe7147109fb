"""The product as users get it: from a wheel, from git, and through make."""

import os
import re
import subprocess
import sys

import pytest

from tests.chain.commands import QUICK, ROOT, tool, write_reviews

pytestmark = pytest.mark.slow
PIP = [sys.executable, "-m", "pip", "--quiet"]


def test_the_wheel_runs_outside_the_checkout_where_it_cannot_write(tmp_path):
    subprocess.run([*PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, ROOT], check=True)
    site, home = tmp_path / "site", tmp_path / "home"
    install = ["install", "--no-deps", "--no-compile", "--target", site, *tmp_path.glob("*.whl")]
    subprocess.run([*PIP, *install], check=True)
    for package in site.rglob("__init__.py"):  # unlike permissions, this stops root too
        package.with_name("__pycache__").touch()
    home.mkdir()
    env = {"PYTHONPATH": str(site), "HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    tool("run", *QUICK, cwd=home, **env)
    assert (home / "outputs/demo/thesis/chapter.docx").exists()
    assert list(home.rglob("*.nbc")), "the installed copy ran, and cached its compiled code for the user"


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="pip alone cannot install gensim on this Python")
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_a_git_install_with_the_newest_libraries_runs_the_main_job(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run(
        [programs / "pip", "install", "--quiet", "--no-compile", f"git+{ROOT.as_uri()}"], check=True
    )
    data = write_reviews(tmp_path / "in.csv")
    subprocess.run(
        [programs / "review-topics", "run", data, "--out", "out", *QUICK], cwd=tmp_path, check=True
    )
    assert (tmp_path / "out/factors/ldavis.html").exists()


@pytest.mark.skipif(not (ROOT / ".venv").exists(), reason="make has not built .venv")
def test_the_walk_through(tmp_path):
    home = tmp_path / "my thesis"
    (home / "config").mkdir(parents=True)  # not the checkout's, which is the user's
    for name in ("Makefile", "requirements.lock", "requirements-gensim.lock", ".venv"):
        (home / name).symlink_to(ROOT / name)
    write_reviews(home / "data/raw/reviews.csv", 600)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/walkthrough.md").read_text("utf-8"), re.DOTALL)
    env = {"PATH": f"{ROOT / '.venv/bin'}{os.pathsep}{os.environ['PATH']}", "MAKEFLAGS": ""}
    done = subprocess.run(
        ["sh", "-ec", "".join(blocks)], cwd=home, env=os.environ | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "came back, byte for byte" in done.stdout
    assert (home / "frozen/submitted/thesis/chapter.tex").exists()
