"""Whole runs side by side: ours, another checkout's, and the usual script's on the same grid of K."""

import json
import pickle
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import pandas as pd
import typer

from benchmarks.scaling import CHECKOUT, PRODUCT, measure
from benchmarks.standin import write_standin
from pipeline.config.load import settings_from
from pipeline.selection.coherence import co_occurrence, npmi
from pipeline.text.tokens import Tokens, offsets_of

JOBS = {
    "default": "run",
    "one seed": "report --out=one-seed --set=sweep.seeds=1 --set=factors.enabled=false",  # the script's job
    "corpus": "vectorize --out=corpus",
    "infer": "infer",  # with the default run, so after it
}
GRID = settings_from({}).sweep.grid
WARM_UP = "run --out=warm-up --set=sweep.grid={k} --set=model.sweeps=10"


def main(
    data: Annotated[str, typer.Argument(help="A file of reviews, or the number of rows of a stand-in.")],
    spacy_model: Annotated[str, typer.Option(help="Also time the usual script, with this model.")] = "",
    other: Annotated[Path | None, typer.Option(help="Also time this checkout of the project.")] = None,
    job: Annotated[list[str], typer.Option(help=f"Of: {', '.join(JOBS)}.")] = ["default", "one seed"],  # noqa: B006
) -> None:
    with TemporaryDirectory() as scratch:
        home, file = Path(scratch), Path(data).resolve()
        if data.isdigit():
            write_standin(file := home / "stand-in.csv", int(data))
        ours = _time_checkout(CHECKOUT, home / "ours", file, job)
        if other:
            for name, seconds in _time_checkout(other.resolve(), home / "other", file, job).items():
                print(f"{name}: {seconds / ours[name]:.1f}x {other}")
        if spacy_model:
            _beside_the_script(home, file, spacy_model, ours)


def _time_checkout(checkout: Path, home: Path, file: Path, jobs: list[str]) -> dict[str, float]:
    """The demo runs first at every K, so that compiling is not timed."""
    home.mkdir()
    for k in GRID:
        measure([*PRODUCT, *WARM_UP.format(k=k).split()], home, checkout)
    times = {}
    for name in jobs:
        times[name], memory = measure([*PRODUCT, *JOBS[name].split(), str(file)], home, checkout)
        print(f"{checkout}, {name}: {times[name]:.1f} s, {memory:.2f} GiB", flush=True)
    return times


def _beside_the_script(home: Path, file: Path, spacy_model: str, ours: dict[str, float]) -> None:
    script = [sys.executable, "-m", "benchmarks.usual_script", str(file), str(home), spacy_model]
    whole, memory = measure([*script, *map(str, GRID)])
    result = json.loads((home / "result.json").read_text("utf-8"))
    print(f"The usual script: {whole:.1f} s, {memory:.2f} GiB; corpus in {result['corpus_seconds']:.1f} s")
    for name, seconds in {"default": whole, "one seed": whole, "corpus": result["corpus_seconds"]}.items():
        if name in ours:
            print(f"{name}: {seconds / ours[name]:.1f}x the usual script")
    if "one seed" in ours:
        our_npmi = pd.read_csv(home / "ours/one-seed/topics/tables/sweep.csv").set_index("k")["npmi"]
        their_npmi = _npmi(pickle.loads((home / "texts.pickle").read_bytes()), result["top"])
        table = pd.DataFrame({"usual script": their_npmi, "review-topics": our_npmi})
        print(f"NPMI, each on its own tokens:\n{table.round(3).T.to_string()}")


def _npmi(texts: list[list[str]], top: dict[str, list[list[str]]]) -> dict[int, float]:
    texts = list(filter(None, texts))
    words, vocabulary = pd.factorize(pd.Series([word for text in texts for word in text]))
    offsets = offsets_of(np.array([len(text) for text in texts]))
    tokens = Tokens(tuple(vocabulary), words, offsets, np.arange(len(offsets)), np.zeros(len(texts)))
    ids = {int(k): np.array([vocabulary.get_indexer(topic) for topic in topics]) for k, topics in top.items()}
    return {k: npmi(co_occurrence(tokens, each)).mean() for k, each in ids.items()}


if __name__ == "__main__":
    typer.run(main)
