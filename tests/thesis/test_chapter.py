"""The prose says what ran and what was found."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pipeline.report.exhibits import DEMO_NOTICE
from tests.report import sample
from tests.thesis.folder import prose, write_thesis


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({"model.sweeps": 120}, ["with 120 sweeps", "was learned", "give the same numbers"], ["batch var"]),
        (
            {"model.engine": "hybrid", "model.em_passes": 7, "model.alpha": 0.25, "text.lemmatizer": "stem"},
            ["7 passes of batch variational EM", "fixed at 0.25", "Snowball", "NLTK"],
            ["was learned", "by simplemma"],
        ),
        (
            {"model.engine": "gensim", "text.phrases": False, "text.negation": "drop", "words.stop": ["yum"]},
            ["LdaModel, in 10 passes", "Negations were dropped", "extended with yum"],
            ["fitted by collapsed Gibbs", "into a phrase"],
        ),
        (
            {"model.engine": "gensim-multicore", "subset.stars": [1, 2], "subset.sample": 500},
            ["cannot learn it", "will not give the same numbers", "rating of 1 or 2", "at most 500"],
            ["was learned"],
        ),
    ],
)
def test_the_method_follows_the_settings(tmp_path, settings, said, unsaid):
    write_thesis(tmp_path, settings=settings)
    text = prose(tmp_path)
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []


@pytest.mark.parametrize(
    ("trace", "said"),
    [({"joint": 115}, "115 sweeps."), ({"bound": 10}, "10 variational passes."),
     ({"joint": 115, "bound": 1}, "115 sweeps and 1 variational pass.")],
)  # fmt: skip
def test_each_final_run_is_as_long_as_its_trace(tmp_path, trace, said):
    views = [
        replace(sample.summary(6, view), trace=pd.DataFrame(steps.items(), columns=["measure", "step"]))
        for view, steps in {"topics": trace, "factors": {"joint": 120}}.items()
    ]
    write_thesis(tmp_path, views)
    assert f"topics, that run had {said} For the factors, that run had 120 sweeps." in prose(tmp_path)


def test_the_chapter_gives_years_without_a_day_and_only_the_terms_that_were_hidden(tmp_path):
    data = replace(sample.DESCRIPTION, first_date="2005", last_date="2012", hidden=("cup", "tea"))
    write_thesis(tmp_path, settings={"report.hide": ["Teas", "cup", "cofee"]}, data=data)
    text = prose(tmp_path)
    assert "dated 2005 and the latest 2012." in text
    assert "shown here: cup and tea." in text and "cofee" not in text


@pytest.mark.parametrize("sampled", [False, True])
def test_the_method_says_when_the_sweep_used_a_sample(tmp_path, sampled):
    summary = sample.summary(6)
    selection = replace(summary.selection, sampled=sampled, n_fitted=400, n_held_out=100)
    write_thesis(tmp_path, [replace(summary, selection=selection)])
    assert ("random sample of 500 of the 1,000 reviews" in prose(tmp_path)) == sampled


def test_effects_name_the_strongest_topics_but_no_verdict_or_junk(tmp_path):
    # The effects run from -0.3 to 0.2 in steps of 0.1, and topic 2 is a verdict.
    labels = ["Dents", "Awful", "Salt", "Tea", "Price", "Gifts"]
    write_thesis(tmp_path, names=sample.names(6, labels, junk=np.arange(6) == 5))
    stars = prose(tmp_path).partition("Topics and star ratings")[2].partition("Topics and helpfulness")[0]
    assert "negative association was that of “Dents” (−0.300; 95% CI −0.350 to −0.250)" in stars
    assert "praise or blame are prominent in topic 2." in stars
    assert "Awful" not in stars and "Gifts" not in stars and "Tea" not in stars
    assert "associations, not causes" in prose(tmp_path)


def test_a_change_over_time_is_named_only_if_the_intervals_are_apart(tmp_path):
    summary = sample.summary(6)
    finding = summary.findings.tables["prevalence_by_year"]
    table = finding.table.assign(share=0.2, low=0.1, high=0.3)
    last = table["year"] == 2012
    table.loc[last & (table["topic"] == 3), ["share", "low", "high"]] = 0.4, 0.35, 0.45
    table.loc[last & (table["topic"] == 4), ["share", "low", "high"]] = 0.6, 0.25, 0.9
    table.loc[table["few"] & (table["topic"] == 5), ["share", "low", "high"]] = 0.9, 0.8, 0.95
    tables = summary.findings.tables | {"prevalence_by_year": replace(finding, table=table)}
    write_thesis(tmp_path, [replace(summary, findings=replace(summary.findings, tables=tables))])
    text = prose(tmp_path)
    assert "to compare are 2007 and 2012" in text
    assert "rise between them was in “Subject C2”, from 20.0% to 40.0%" in text
    assert "clear fall" not in text


@pytest.mark.parametrize(
    ("typed", "phrase"), [(0, "The names are provisional"), (2, "4 of the 6 topics are provisional")]
)
def test_provisional_names_are_called_so(tmp_path, typed, phrase):
    write_thesis(tmp_path, names=sample.names(6, ["One", "Two"][:typed]))
    assert phrase in prose(tmp_path)


def test_a_bare_file_gets_a_chapter_that_says_what_is_missing(tmp_path):
    summary = sample.bare(2)
    summary = replace(summary, findings=replace(summary.findings, skipped=("There is no table of votes.",)))
    missing = ["n_products", "n_users", "first_date", "last_date", "mean_stars", "stars"]
    write_thesis(tmp_path, [summary], data=replace(sample.DESCRIPTION, **dict.fromkeys(missing)))
    text = prose(tmp_path)
    for phrase in ["no table of votes", "fixed at 2", "could not be measured", "not say which product"]:
        assert phrase in text
    for phrase in ["None", "n/a", " nan", "regression", "Results: factors"]:
        assert phrase not in text


@pytest.mark.parametrize("demo", [False, True])
def test_only_the_demo_carries_the_notice(tmp_path, demo):
    write_thesis(tmp_path, demo=demo)
    assert (DEMO_NOTICE in prose(tmp_path)) == demo
    for name in ("chapter.tex", "numbers.tex", "tables/data-exclusions.tex"):
        assert (DEMO_NOTICE in (tmp_path / "thesis" / name).read_text(encoding="utf-8")) == demo


def test_a_name_without_a_topic_stops_the_thesis(tmp_path):
    job = write_thesis(tmp_path, names=replace(sample.names(6), unattached=('"Price" fits no topic.',)))
    assert job.blockers == ['In topics: "Price" fits no topic.']
    assert list(tmp_path.iterdir()) == []


def test_the_appendix_gives_the_known_values(tmp_path):
    write_thesis(tmp_path)
    text = prose(tmp_path)
    assert "(1, 3, 4) have probability 0.042" in text
    assert "the mean is (0.0196, 0.2451, 0.7353) and the entropy is −4.328" in text
