"""The runner, on two toy stages."""

import errno
import os

import numpy as np
import pandas as pd
import pytest

from pipeline.errors import UserError
from pipeline.runner import store
from pipeline.runner.publish import PRIVATE, clean, locked
from pipeline.runner.runner import Runner
from pipeline.runner.stage import stage


def toy(name, **declared):
    def declare(work):
        work.__module__ = f"toy.{name}"
        return stage(**declared)(work)

    return declare


@toy("first", reads=["data", "during"])
def first(job, data, during):
    text = data.read_text().strip()
    if during:
        data.write_text(during)
    job.write("a/first.txt", text)
    return text


@toy("second", needs=[first], reads=["file"])
def second(job, text, file):
    if not file:
        raise OSError(errno.ENOSPC, "No space left on device")
    job.write(file, text.upper())


@toy("beside", needs=[first], part_of="first")
def beside(job, text):
    job.write("beside.txt", text)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "in").write_text("tea")

    def run(targets=(), stages=(first, second), **changes):
        inputs = {"data": tmp_path / "in", "file": "second.txt", "during": ""} | changes
        inputs |= {"run.workers": 1, "run.dask": "", "versions": {}, "processor": ""}
        with locked(tmp_path / "out"):
            runner = Runner(stages, [], inputs, tmp_path / "out")
            runner.update(targets)
            runner.publish(lambda outputs: outputs)
        return runner.ran

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def files(out):
    paths = (path for path in out.rglob("*") if path.is_file() and PRIVATE not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_text() for path in paths if path.suffix != ".json"}


def test_staleness_goes_by_content_and_each_stage_says_why(run, tmp_path, capsys):
    assert run() == ["first", "second"]
    (tmp_path / "in").write_text("tea")
    assert run() == []
    (tmp_path / "in").write_text("tea\n")
    assert run() == ["first"]
    assert "first: the data file changed" in capsys.readouterr().out


def test_outputs_that_are_no_longer_made_or_no_longer_true_go(run, out, tmp_path):
    run(file="b/old.txt")
    run()
    assert files(out) == {"a/first.txt": "tea", "second.txt": "TEA"}
    assert not (out / "b").exists()
    (tmp_path / "in").write_text("jam")
    run(["first"])
    assert files(out) == {"a/first.txt": "jam"}


def test_a_failed_run_leaves_the_last_outputs_and_resumes(run, out, tmp_path):
    run()
    before = files(out), (out / "manifest.json").read_text()
    (tmp_path / "in").write_text("jam")
    with pytest.raises(OSError):
        run(file="")
    assert (files(out), (out / "manifest.json").read_text()) == before
    assert run() == ["second"]
    assert files(out) == {"a/first.txt": "jam", "second.txt": "JAM"}


def test_the_users_files_and_edits_outlive_runs_and_clean(run, out):
    out.mkdir()
    (out / "second.txt").write_text("was here first")
    (out / "notes.txt").write_text("notes")
    run()
    (out / "second.txt").write_text("edit")
    assert run() == ["second"]
    (out / "a/first.txt").write_text("another edit")
    clean(out)
    assert sorted(files(out).values()) == ["another edit", "edit", "notes", "was here first"]
    assert not (out / PRIVATE).exists()


@pytest.mark.parametrize("damaged", ["results/first", "stages.json", "published.json"])
def test_a_damaged_cache_and_a_deleted_output_are_made_again(run, out, damaged):
    run()
    before = files(out)
    path = out / PRIVATE / damaged
    path.write_bytes(path.read_bytes().replace(b"e", b"f"))
    (out / "second.txt").unlink()
    run()
    assert files(out) == before
    assert sorted(path.name for path in out.glob("*.json")) == ["manifest.json"]


def test_an_input_that_changes_during_the_run_is_an_error(run, out):
    with pytest.raises(UserError, match="changed during the run"):
        run(during="jam")
    assert files(out) == {}


def test_two_runs_cannot_share_a_folder(run, out):
    with locked(out), pytest.raises(UserError, match="Another run"):
        run()


def test_an_output_held_open_stops_the_run_unfinished(run, out, tmp_path, monkeypatch):
    run()
    (tmp_path / "in").write_text("jam")
    unlink = type(out).unlink

    def as_on_windows(path, **options):
        if path.name == "second.txt":
            raise PermissionError(errno.EACCES, "in use")
        unlink(path, **options)

    with monkeypatch.context() as patch, pytest.raises(UserError, match="open in Word"):
        patch.setattr(type(out), "unlink", as_on_windows)
        run()
    assert not (out / "manifest.json").exists()
    assert run() == []
    assert files(out)["second.txt"] == "JAM"


def test_kept_fits_are_checked_and_bounded(tmp_path):
    for key in "abcde":
        store.remember(tmp_path, key, key * 1000)
    store.forget_oldest(tmp_path, in_use={"a"}, spare_bytes=2500)
    assert len(list(tmp_path.iterdir())) == 3
    assert store.recall(tmp_path, "a") == "a" * 1000
    next(tmp_path.glob("a.*")).write_bytes(b"damaged")
    assert store.recall(tmp_path, "a") is None


def test_a_cause_is_said_once_and_what_follows_from_it_is_only_listed(run, tmp_path, capsys):
    run()
    assert capsys.readouterr().out == "first: first run\n"
    (tmp_path / "in").write_text("jam")
    run()
    assert capsys.readouterr().out == "first: the data file changed\nRedone: first, second.\n"


def test_a_result_has_the_same_checksum_whatever_pandas_has_cached(tmp_path):
    votes = pd.array([1, None], pd.Int64Dtype())
    dtype = pd.Int64Dtype()
    before = store.save_value(tmp_path / "value", (votes, dtype))
    assert dtype.kind == "i"  # which it remembers
    assert store.save_value(tmp_path / "value", (votes, dtype)) == before
    assert store.load_value(tmp_path / "value", before)[0].equals(votes)


@pytest.mark.parametrize(
    ("target", "ran"), [("first", ["first", "beside"]), ("second", ["first", "second", "beside"])]
)
def test_a_part_of_a_stage_is_made_whenever_that_is_and_holds_up_nothing(run, target, ran):
    assert run([target], [first, beside, second]) == ran


def test_arrays_come_back_whole_and_writable_and_damage_to_one_is_seen(tmp_path):
    path, arrays = tmp_path / "value", [np.arange(6.0).reshape(2, 3).T, np.arange(9)[::2], np.empty((0, 4))]
    checksum = store.save_value(path, arrays)
    for loaded, array in zip(store.load_value(path, checksum), arrays, strict=True):
        np.testing.assert_array_equal(loaded, array, strict=True)
        assert loaded.flags.writeable
    path.write_bytes(path.read_bytes()[:-1] + b"x")
    os.utime(path, (1, 1))  # the clock may not have ticked since it was saved
    with pytest.raises(LookupError):
        store.load_value(path, checksum)
