"""What each setting reruns, and what is refused."""

from pathlib import Path

import pytest

from pipeline.config.load import DEFAULTS, load_settings, setting_names, settings_from
from pipeline.errors import UserError
from pipeline.runner.stage import stage_in
from pipeline.stages import chain
from tests.chain.commands import write_reviews

OTHER_VALUES = {
    **{f"input.{role}_column": column for role, column in (
        ("text", "Text"), ("title", "Summary"), ("product", "ProductId"), ("user", "UserId"),
        ("stars", "Score"), ("date", "Time"), ("helpful", "HelpfulnessNumerator"),
        ("total", "HelpfulnessDenominator"),
    )},
    "input.date_order": "day-first", "input.sheet": "Reviews", "input.stars_scale": "1-10",
    "input.encoding": "mac-roman", "input.keep_wording": ["Read more"],
    "subset.stars": [4], "subset.first_date": "2009-01-01", "subset.last_date": "2011-01-01",
    "subset.products": ["B1"], "subset.keywords": ["tea"], "subset.min_words": 30, "subset.max_words": 70,
    "subset.sample": 200, "subset.seed": 2, "subset.near_copies": False,
    "subset.without_keywords": ["dog"], "subset.english_only": False, "findings.groups": ["product"],
    "text.lemmatizer": "stem", "text.spacy_model": "other", "text.parts_of_speech": ["NOUN"],
    "text.include_title": True, "text.negation": "drop", "text.phrases": False, "text.phrase_min_count": 3,
    "text.phrase_threshold": 0.1,
    "words.stop": ["tea"], "words.keep": ["the"], "words.synonyms": ["a = b"], "words.min_reviews": 9,
    "words.max_share": 0.1, "words.max_vocabulary": 99,
    "model.k": 4, "model.seed": 2, "model.engine": "hybrid", "model.alpha": 0.5, "model.beta": 0.2,
    "model.sweeps": 20, "model.em_passes": 2, "model.gensim_passes": 2,
    "factors.enabled": False, "factors.k": 4, "factors.product_topics": 5, "factors.alpha": 0.2,
    "factors.switch_prior": 2, "factors.product_prior": 0.5,
    "sweep.grid": [4], "sweep.seeds": 1, "sweep.tolerance": 0.1, "sweep.min_stability": 0.1,
    "sweep.held_out": 0.3, "sweep.max_reviews": 200,
    "report.top_words": 5, "report.relevance": 0.2, "report.hide": ["tea"], "report.examples": 1,
    "report.views": "aspects", "report.font": "DejaVu Serif",
    "run.workers": 1, "run.dask": "tcp://127.0.0.1:8786",
}  # fmt: skip


def both(*stages):
    return {f"{stage}:{view}" for stage in stages for view in ("topics", "factors")}


# The stages whose time grows with the file. Those that only show their results may come and go.
FITTED = both("sweep", "train", "measure")
FILTERED = {"filter", "vectorize"} | FITTED
LEMMATIZED = {"lemmatize"} | FILTERED
SPLIT = {"tokenize", "tone:aspects", "mentions:aspects"} | LEMMATIZED
COSTLY = {"ingest", "subset"} | SPLIT
RERUNS = {  # by setting, else by section
    "input": COSTLY,
    "subset": {"subset"} | SPLIT,
    "text.include_title": SPLIT,
    **{f"text.{key}": LEMMATIZED for key in ("lemmatizer", "spacy_model", "parts_of_speech")},
    "text": FILTERED,
    "words": FILTERED,
    "model": FITTED,
    "sweep": FITTED,
    "factors": {task for task in FITTED if task.endswith(":factors")},
    "factors.enabled": set(),
    "findings": set(),
    "report": set(),
    "run": set(),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", setting_names())
def test_a_setting_reruns_exactly_these_costly_stages_and_the_thesis(name, tmp_path, monkeypatch):
    """The real chain, with each stage's work replaced by one whose result changes with all it is given."""
    for stage in (stage_in(f"pipeline.stages.{each}") for each in chain.STAGE_NAMES):

        def work(job, *given):
            return hash(repr(given))

        work.__module__ = stage.work.__module__
        monkeypatch.setitem(vars(stage), "work", work)
    chain.run_chain(None, tmp_path, settings_from({}))
    ran = chain.run_chain(None, tmp_path, settings_from({name: OTHER_VALUES[name]})).ran
    assert set(ran) & COSTLY == RERUNS.get(name, RERUNS[name.split(".")[0]])
    assert not ran if name.startswith("run.") else "thesis" in ran


def test_a_stage_whose_result_is_the_same_stops_the_rerun(tmp_path):
    data, base = write_reviews(tmp_path / "in.csv", 200), {"model.k": 3, "model.sweeps": 10}

    def ran(change):
        return chain.run_chain(data, tmp_path / "out", settings_from(base | change), targets=["train"]).ran

    ran({})
    assert ran({"subset.max_words": 10_000}) == ["subset"]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("model.engin=gibbs", "Did you mean model.engine?"),
        ("seeds=2", "Did you mean sweep.seeds?"),
        ("model.engine=gibs", "Did you mean gibbs?"),
        ("model.k=1", "greater than or equal to 2"),
        ("model.k=100000", "less than or equal to 500"),
        ("model.beta=nan", "model.beta cannot be"),
        ("sweep.grid=[]", "at least 1"),
        ("model.k", "name=value"),
    ],
)
def test_an_unknown_or_impossible_setting_is_refused(assignment, message):
    with pytest.raises(UserError) as error:
        load_settings(None, [assignment])
    assert message in str(error.value)


def test_files_and_assignments_are_layered_and_word_lists_added(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config").mkdir()
    Path("config/default.toml").write_text("[model]\nk = 7\nseed = 7\nsweeps = 70")
    Path("mine.toml").write_text("[model]\r\nseed = 8\r\nsweeps = 80\r\n", "utf-8-sig")
    Path("config/stop.txt").write_bytes("# mine\r\nCafé, no\r\n\r\noff # why\r\n".encode("cp1252"))
    settings = load_settings(Path("mine.toml"), ["model.sweeps=90", "words.stop=[tea]"])
    assert (settings.model.k, settings.model.seed, settings.model.sweeps) == (7, 8, 90)
    assert settings.words.stop == ("tea", "Café", "no", "off")


def test_every_setting_stands_in_the_defaults_file():
    lines = DEFAULTS.read_text("utf-8").splitlines()
    assert sum(" = " in line and not line.startswith("#") for line in lines) == len(setting_names())
