import json

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from pipeline.config.load import settings_from
from pipeline.stages.chain import run_chain

QUICK = {"model.k": 5, "model.sweeps": 30, "sweep.seeds": 1, "subset.sample": 600}


@pytest.mark.slow
def test_pyldavis_agrees_with_the_tables_of_a_real_run(tmp_path):
    def run(**changes):
        run_chain(None, tmp_path, settings_from(QUICK | changes), targets=["report"], quiet=True)

    run()
    hidden = pd.read_csv(tmp_path / "topics/tables/topic_words.csv")["word"][0]
    run(**{"report.hide": [hidden.upper()]})
    for folder in (tmp_path / "topics", tmp_path / "factors"):
        page = BeautifulSoup((folder / "ldavis.html").read_text("utf-8"), "html.parser")
        data = json.loads(page.find(id="ldavis-data").string)
        bars = pd.DataFrame(data["tinfo"])
        assert hidden not in set(bars["Term"])
        sizes = pd.read_csv(folder / "tables/topics.csv")["size"]
        assert data["mdsDat"]["Freq"] == pytest.approx(100 * sizes, abs=1e-5)
        for name, weight in [("topic_words", 1), ("relevant_words", settings_from({}).report.relevance)]:
            bars["score"] = weight * bars["logprob"] + (1 - weight) * bars["loglift"]
            ranked = bars.sort_values("score", ascending=False, kind="stable").groupby("Category")["Term"]
            for topic, words in pd.read_csv(folder / f"tables/{name}.csv").groupby("topic")["word"]:
                assert list(ranked.get_group(f"Topic{topic}")[:10]) == list(words)
