"""`infer`: score new reviews with a finished run."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from pipeline.aspects.codebook import Codebook, load_codebook
from pipeline.aspects.mentions import find_mentions
from pipeline.commands.checks import checks_folder
from pipeline.config.load import flatten, parse_assignment, settings_from
from pipeline.csv_sheets import large_csv
from pipeline.errors import UserError
from pipeline.findings.aspect_study import Mentioned
from pipeline.models.infer import infer_shares
from pipeline.models.workers import EVERY_CORE, in_threads
from pipeline.reviews.read import read_reviews
from pipeline.reviews.reading import Reading
from pipeline.runner.files import write_beside
from pipeline.runs.folders import fit_of
from pipeline.runs.loading import Run
from pipeline.selection.training import shares_table
from pipeline.terminal import say
from pipeline.text.lexicon import encode, load_lexicon
from pipeline.text.sentences import Sentences, sentences_of

# Each part looks every form up again, so small or many parts would cost more than they save.
REVIEWS_A_THREAD, MOST_THREADS = 30_000, 3


def infer(data: Path, folder: Path, assignments: Sequence[str] = (), to: Path | None = None) -> None:
    """Every review gets mentions, and each with a known word shares. Repeats and subsets are not removed."""
    run, changes = Run(folder), dict(map(parse_assignment, assignments))
    if others := [name for name in changes if not name.startswith("input.")]:
        raise UserError(f"infer uses the run's own settings, so it takes only input.* ones, not {others[0]}.")
    reading = read_reviews(data, settings_from(flatten(run.manifest["settings"]) | changes).input)
    for note in reading.notes:
        say(note)
    if not run.aspects:
        say("This run is older than aspects and has no codebook, so the built-in one finds the mentions.")
    codebook, lexicon = run.aspects.codebook if run.aspects else load_codebook(), load_lexicon(folder)
    reviews, copies = _distinct(reading.reviews, lexicon.reader.include_title)
    stem = data.name.partition(".")[0]

    def save(kind: str, view: str, frame: pd.DataFrame) -> Path:
        fit = fit_of(run.manifest, view) if getattr(run, view) else "built-in"
        path = (to or checks_folder(run)) / f"{kind}-{stem}-{view}-{fit}.csv"
        frame = copies.merge(frame.rename(columns={"id": "original"})).drop(columns="original")
        return write_beside(path, large_csv(frame.assign(notice=run.notice) if run.notice else frame))

    def save_mentions(sentences: Sentences) -> Path:
        return save("mentions", "aspects", _mentions(reviews["id"], sentences, codebook))

    sentences = sentences_of(reviews)
    with ThreadPoolExecutor(2) as threads:  # the compiled code and the CSV writer let other threads run
        files = [threads.submit(save_mentions, sentences)]
        if lexicon.reader.include_title:
            sentences = sentences_of(reviews, include_title=True)
        tokens = encode(reviews, sentences, lexicon)
        rows = np.flatnonzero(tokens.lengths)
        tokens = tokens.take(rows)
        for view in filter(None, (run.topics, run.factors) if len(rows) else ()):
            shares = shares_table(reviews["id"].iloc[rows], infer_shares(view.arrays, tokens).compact())
            files.append(threads.submit(save, "shares", view.view, shares))
    _account(reading, int(copies["original"].isin(rows).sum()))
    for file in files:
        say(f"Written: {file.result()}")


def _distinct(reviews: pd.DataFrame, include_title: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each text once, with its place as its id; and each review's id beside the place of its original."""
    columns = ["title", "text"] if include_title else ["text"]
    original = reviews.groupby(columns, sort=False, dropna=False).ngroup()
    texts = reviews.loc[~original.duplicated(), columns].reset_index(drop=True)
    return texts.assign(id=texts.index), pd.DataFrame({"id": reviews["id"], "original": original})


def _mentions(ids: pd.Series, sentences: Sentences, codebook: Codebook) -> pd.DataFrame:
    """The longest step, so a large file is shared out. A sentence's mentions depend on no other."""

    def of_part(rows: np.ndarray) -> pd.DataFrame:
        part = sentences.part(rows[0], rows[-1] + 1)
        return Mentioned(codebook, find_mentions(part, codebook), part).by_sentence(ids.iloc[rows])

    parts = np.array_split(np.arange(len(ids)), min(math.ceil(len(ids) / REVIEWS_A_THREAD), MOST_THREADS))
    return pd.concat(in_threads(EVERY_CORE, of_part, parts), ignore_index=True)


def _account(reading: Reading, scored: int) -> None:
    say(f"Scored {scored:,} of {reading.rows_read:,} rows.")
    for reason, count in reading.excluded.items():
        if count:
            say(f"  Left out, {reason}: {count:,}")
    if wordless := len(reading.reviews) - scored:
        say(f"  Read for mentions only, as they have no word of the run's vocabulary: {wordless:,}")
    if not scored:
        say("So there is no file of shares. Check the text column with `review-topics inspect`.")
