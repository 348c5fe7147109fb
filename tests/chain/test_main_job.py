"""The whole chain, through the command."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import pipeline
from pipeline.reviews import demo
from pipeline.selection.matching import matched_cosines
from pipeline.text.lexicon import load_lexicon
from tests.chain.commands import QUICK, hashes, tool, write_reviews
from tests.models.corpora import model_of

PLANTED = demo.generate(opinions=True)


@pytest.fixture(scope="module")
def demo_run(tmp_path_factory):
    home = tmp_path_factory.mktemp("a path with spaces")
    said = tool("run", "--set=sweep.grid=[3,5,10,15]", "--set=sweep.seeds=2", cwd=home)
    return home, said, pipeline.load(home / "outputs/demo")


@pytest.fixture(scope="module")
def small_run(tmp_path_factory):
    home = tmp_path_factory.mktemp("small")
    write_reviews(home / "data/raw/mine.csv")
    tool("run", *QUICK, "--workers=1", cwd=home, PYTHONHASHSEED="1")
    return home


def test_the_demo_says_so_and_its_planted_topics_and_k_come_back(demo_run):
    _, said, run = demo_run
    assert "This is the demo" in said
    assert "on the edge" not in said and "barely there" not in said
    fates = load_lexicon(run.folder).fates
    words = sorted(set(PLANTED.vocabulary) - {fate.spelling for fate in fates if fate.dropped})
    planted = pd.DataFrame(PLANTED.topic_word, columns=PLANTED.vocabulary)[words].to_numpy()
    spelled = pd.DataFrame(0.0, run.topics.arrays.vocabulary, words)  # a term, as the words written for it
    for fate in fates:
        if not fate.dropped:
            spelled.loc[fate.term, spelled.columns.isin(fate.spelling.split())] += fate.occurrences
    spelled = spelled.div(spelled.max(axis=1).clip(lower=1), axis=0).to_numpy()
    for view, k in ((run.topics, 10), (run.factors, 5)):
        assert view.arrays.k == k
        found = model_of(tuple(words), view.arrays.topic_word @ spelled)
        assert matched_cosines(model_of(tuple(words), planted[:k]), found).min() > 0.9


def test_the_demos_planted_praise_and_blame_and_their_effects_on_stars_come_back(demo_run):
    aspects = demo_run[2].folder / "aspects"
    found = pd.read_parquet(aspects / "mentions.parquet")
    agreed = found.merge(PLANTED.mentions, on=["id", "sentence", "aspect", "tone"])
    assert len(agreed) > 0.93 * max(len(found), len(PLANTED.mentions))
    effects = pd.read_csv(aspects / "tables/star_effects.csv").merge(
        PLANTED.star_effects, on=["aspect", "tone"], suffixes=("", "_planted")
    )
    assert len(effects) == len(PLANTED.star_effects) == 23
    # Of 23 true 95% intervals, five or more miss once in 200 times.
    assert effects["effect_planted"].between(effects["low"], effects["high"]).sum() >= 19
    assert (effects["effect"] - effects["effect_planted"]).abs().max() < 0.3


def test_every_output_numbers_the_topics_alike_and_by_size(demo_run):
    run = demo_run[2]
    for view in (run.topics, run.factors):
        first_words = view.tables["topic_words"].query("rank == 1")["word"].tolist()
        assert first_words == [view.arrays.vocabulary[word] for word in view.arrays.topic_word.argmax(axis=1)]
        assert first_words == [view.model.show_topic(k)[0][0] for k in range(view.arrays.k)]
        assert view.tables["prevalence"]["share"].is_monotonic_decreasing
        assert view.shares["id"].equals(run.reviews["id"])
        np.testing.assert_allclose(view.shares.drop(columns="id").sum(axis=1), 1)


def test_widening_the_grid_fits_only_the_new_values_and_keeps_the_choice(demo_run, tmp_path):
    shutil.copytree(demo_run[0], tmp_path, dirs_exist_ok=True)
    said = tool("sweep", "--set=sweep.grid=[3,5,10,12,15]", "--set=sweep.seeds=2", cwd=tmp_path)
    assert said.count("fitting 2 at K = 12, reusing 8") == 2
    assert "Topics: K = 10." in said and "Factors: K = 5." in said


def test_a_second_run_does_nothing_and_imports_nothing_heavy(small_run):
    before = hashes(small_run / "outputs", private=True)
    said = tool("run", *QUICK, cwd=small_run, PYTHONPROFILEIMPORTTIME="1")
    assert "Nothing to do" in said
    assert not {"numpy", "pandas", "numba"} & {line.split()[-1] for line in said.splitlines()}
    assert hashes(small_run / "outputs", private=True) == before


def test_two_clean_runs_give_the_same_bytes_whatever_the_workers(small_run):
    tool("run", "--out=again", *QUICK, "--workers=3", cwd=small_run, PYTHONHASHSEED="2")
    first, again = (hashes(small_run / out, private=True) for out in ("outputs/default", "again"))
    assert {name for name in first | again if first.get(name) != again.get(name)} == {
        ".review-topics/call.json"
    }
    assert "gensim/" not in (small_run / "again/manifest.json").read_text()


@pytest.mark.slow
def test_later_commands_keep_to_the_last_call_and_old_outputs_do_not_linger(small_run, tmp_path):
    shutil.copytree(small_run, tmp_path, dirs_exist_ok=True)
    said = tool("run", *QUICK, "--set=model.k=4", "--set=factors.enabled=false", cwd=tmp_path)
    assert "lemmatize" not in said and "sweep:topics: model.k changed" in said
    out = tmp_path / "outputs/default"
    assert not (out / "factors").exists() and not list(out.rglob("sweep.*"))
    assert "Nothing to do" in tool("thesis", cwd=tmp_path)
    tool("thesis", "--set=input.text_column=Missing", cwd=tmp_path, code=1)
    assert "sweep:" not in tool("thesis", "--set=report.top_words=5 report.hide=[tea, cup]", cwd=tmp_path)
    tool("freeze", "done", cwd=tmp_path)
    assert json.loads((out / "manifest.json").read_text())["settings"]["model"]["k"] == 4


@pytest.mark.slow
def test_a_stop_word_is_not_tokenized_again(small_run, tmp_path):
    shutil.copytree(small_run, tmp_path, dirs_exist_ok=True)
    before = pipeline.load(tmp_path / "outputs/default").topics.arrays
    word = before.vocabulary[60]
    (tmp_path / "config").mkdir()
    (tmp_path / "config/stop.txt").write_text(word.upper(), "utf-16")
    said = tool("run", *QUICK, cwd=tmp_path)
    after = pipeline.load(tmp_path / "outputs/default").topics.arrays
    assert "lemmatize" not in said and "filter: words.stop changed" in said
    assert word not in after.vocabulary


def test_infer_gives_the_runs_own_shares_and_counts_reviews_without_words(small_run, tmp_path):
    run = pipeline.load(small_run / "outputs/default")
    pd.DataFrame({"Review": [*run.reviews["text"][:20], "zzz qqq"]}).to_csv(tmp_path / "new.csv", index=False)
    said = tool("infer", tmp_path / "new.csv", "--to", tmp_path, cwd=small_run)
    assert "Scored 20 of 21" in said
    for view in (run.topics, run.factors):
        scored = pd.read_csv(next(tmp_path.glob(f"shares-new-{view.view}-*.csv")))
        np.testing.assert_allclose(scored.drop(columns="id"), view.shares.drop(columns="id")[:20], atol=1e-6)


def test_infer_gives_each_repeat_its_own_rows_in_the_files_order(small_run, tmp_path):
    texts = ["zzz qqq", *pipeline.load(small_run / "outputs/default").reviews["text"][:3]]
    files = {"once": [0, 1, 2, 3], "often": [2, 0, 1, 2, 0, 3, 1, 2]}
    for name, places in files.items():
        reviews = pd.DataFrame({"Id": range(len(places)), "Text": [texts[place] for place in places]})
        reviews.to_csv(tmp_path / f"{name}.csv", index=False)
        said = tool("infer", tmp_path / f"{name}.csv", "--to", tmp_path, cwd=small_run)
    assert "Scored 6 of 8" in said
    for kind in ("mentions-{}-aspects", "shares-{}-topics", "shares-{}-factors"):
        once, often = (pd.read_csv(next(tmp_path.glob(f"{kind.format(name)}-*"))) for name in files)
        expected = [once[once["id"] == place].assign(id=row) for row, place in enumerate(files["often"])]
        pd.testing.assert_frame_equal(often, pd.concat(expected, ignore_index=True))


@pytest.mark.slow
def test_engines_are_compared_and_the_table_is_disowned_after_a_refit(small_run, tmp_path):
    shutil.copytree(small_run, tmp_path, dirs_exist_ok=True)
    tool("engines", *QUICK, "--set=model.gensim_passes=2", cwd=tmp_path)
    table = pd.read_csv(next(tmp_path.glob("outputs/default/checks/engines-*.csv")))
    assert table["engine"].tolist() == ["gibbs", "hybrid", "gensim", "gensim-multicore"]
    # Guessing from how common each word is, with no topics at all, is the mark to beat.
    counts = pipeline.load(tmp_path / "outputs/default").topics.arrays.counts.sum(axis=0)
    assert table["perplexity"].between(20, 0.9 * np.exp(entropy(counts))).all()
    assert "Do not quote it" in tool("train", *QUICK, "--set=model.seed=2", cwd=tmp_path)


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (None, [], "There is no file"),
        ("stars,votes\n5,1\n4,2\n", [], "text"),
        ("text\nthe and of\nit is a\n", [], "vocabulary is empty"),
        ("text\ntea jam\nrice bean\nsoup salt\n", ["--set=words.min_reviews=1"], "Too few reviews for K = 5"),
        ("text\ntea\n", ["--set=model.sede=1"], "Did you mean model.seed?"),
    ],
)
def test_bad_input_gets_one_clear_message(tmp_path, content, arguments, message):
    if content:
        (tmp_path / "in.csv").write_text(content)
    said = tool("run", "in.csv", *arguments, cwd=tmp_path, code=1)
    assert message in said and said.count("Error:") == 1


def test_a_tiny_corpus_gets_the_smallest_k_and_a_warning(tmp_path):
    said = tool("sweep", write_reviews(tmp_path / "in.csv", 40), "--set=model.sweeps=20", cwd=tmp_path)
    assert "too small for reliable factors at K = 5" in said


def test_several_files_in_raw_need_a_choice(tmp_path):
    for name in ("a.csv", "b.csv"):
        write_reviews(tmp_path / "data/raw" / name, 20)
    assert 'review-topics run "data' in tool("run", cwd=tmp_path, code=1)
