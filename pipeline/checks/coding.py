"""People's coding against today's codebook and today's reviews, either of which may have changed since."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from pipeline.aspects.aspect import Aspect
from pipeline.aspects.codebook import Codebook
from pipeline.aspects.mentions import TONES
from pipeline.checks.agreement import Labels, accuracy, corrected_shares, kappa
from pipeline.checks.draw import chances_of, draw
from pipeline.checks.records import Record
from pipeline.findings.aspect_study import Mentioned
from pipeline.findings.study import Study
from pipeline.findings.uncertainty import clustered, means
from pipeline.runner.files import value_hash
from pipeline.text.sentences import plain_texts
from pipeline.text.spacing import one_line

FEWEST_REVIEWS = 30  # coded whole; with fewer, the intervals do not hold
MOST_NEW = 0.01  # of today's reviews may have had no chance to be drawn, for the shares still to be corrected


@dataclass(frozen=True)
class Scores:
    """Each frame has a row for each of its `name`s; all but `shares` end with a row for their mean."""

    aspects: pd.DataFrame  # name, labelled, found, and precision, recall and f1 with their intervals
    tones: pd.DataFrame
    shares: pd.DataFrame | None  # name, share, corrected and its interval; None if the reviews have changed
    kappas: pd.DataFrame | None  # the aspects as they were coded, their mean, and then tone
    coders: int
    reviews: int
    sentences: int
    shared_sentences: int  # that two coders read
    uncoded: list[str]  # today's aspects that the coders were not asked about
    redefined: list[str]
    edited: bool  # the terms have changed since the draw


def drawn_key(reviews: pd.DataFrame, mentioned: Mentioned, sentences: int, seed: int) -> Record:
    """All that scoring needs to know of a draw."""
    spans, lengths = mentioned.spans, np.diff(mentioned.spans.review_offsets)
    chances = chances_of(
        mentioned.matrix(), lengths, max(sentences, round(2 * FEWEST_REVIEWS * lengths.mean()))
    )
    rows, marks = draw(chances, lengths, np.random.default_rng(seed)), _marks(reviews["text"])
    drawn = []
    for row, text in zip(rows, plain_texts(reviews.iloc[rows], False).to_pylist(), strict=True):
        own = slice(*spans.review_offsets[row : row + 2])
        drawn.append(
            {
                "id": str(reviews["id"].iloc[row]),
                "mark": int(marks[row]),
                "chance": float(chances[row]),
                "spans": np.column_stack([spans.starts[own], spans.ends[own]]).tolist(),
                "sentences": [one_line(each) for each in spans.cut(row, text)],
            }
        )
    kept = ("name", "covers", "excludes", "made_from", "added")
    return {
        "aspects": [{part: asdict(each)[part] for part in kept} for each in mentioned.codebook.aspects],
        "terms": _terms_hash(mentioned.codebook),
        "drawn_from": base64.b64encode(marks.tobytes()).decode(),
        "reviews": drawn,
    }


def _marks(texts: pd.Series) -> np.ndarray:
    """A review is known by its text, since ids may be only row numbers."""
    digests = b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(digests, "<i8")


def _terms_hash(codebook: Codebook) -> list[str]:
    """Of each table of terms, so that a renaming, a merger or a switching off is no edit."""
    return sorted(
        {value_hash([table, each.removed])[:12] for each in codebook.aspects for table in each.tables}
    )


def counterparts(today: Sequence[Aspect], coded: Sequence[Record]) -> np.ndarray:
    """(coded, today) which coded aspects make up each of today's; none, if they do not make up all of it.

    A built-in aspect is known by `made_from`. One of the user's is known by its name, or else by most of its
    terms, which follow it through a renaming or a merger.
    """
    names = {aspect.name for aspect in today if not aspect.built_in}

    def is_part(old: Record, aspect: Aspect) -> bool:
        if old["made_from"]:
            return {*old["made_from"]} <= {*aspect.made_from}
        if old["name"] in names:
            return old["name"] == aspect.name
        return 2 * len({*old["added"]} & {*aspect.added}) > len(old["added"])

    parts = np.array([[is_part(old, aspect) for aspect in today] for old in coded])
    for place, aspect in enumerate(today):
        covered = {
            name
            for old, part in zip(coded, parts[:, place], strict=True)
            if part
            for name in old["made_from"]
        }
        parts[:, place] &= covered == {*aspect.made_from}
    return parts


def scores_of(record: Record, reviews: pd.DataFrame, mentioned: Mentioned, study: Study) -> Scores | None:
    """None if too little of what was coded is still there. `record` is a key with its coders' `answers`."""
    today, marks = mentioned.codebook.aspects, _marks(reviews["text"])
    parts, read = counterparts(today, record["aspects"]), _readings(record, marks, mentioned)
    places = np.flatnonzero(parts.any(axis=0))
    if (
        not len(places)
        or read.empty
        or read["review"].nunique() < min(FEWEST_REVIEWS, len(record["reviews"]))
    ):
        return None
    review, weight = pd.factorize(read["review"])[0], read["weight"].to_numpy()
    readers = read.groupby("number")["coder"].transform("size").to_numpy()
    coded, names = np.stack(read["coded"]), [today[place].name for place in places]
    by_sentence = Labels(
        coded @ parts[:, places], np.stack(read["found"])[:, places], review, weight, readers
    )
    is_tone = np.eye(len(TONES), dtype=bool)
    tones = Labels(is_tone[read["tone"]], is_tone[read["found_tone"]], review, weight, readers)

    drawn_from = np.isin(marks, np.frombuffer(base64.b64decode(record["drawn_from"]), "<i8"))
    shares = None
    if 1 - drawn_from.mean() <= MOST_NEW:
        first = np.flatnonzero(~read.duplicated(["review", "coder"]))
        found = mentioned.matrix()[:, places]
        people = np.logical_or.reduceat(by_sentence.people, first)
        by_review = Labels(
            people, found[read["row"].to_numpy()[first]], review[first], weight[first], readers[first]
        )
        whole = means(found.astype(np.float32), clustered(study)[0].facts["cluster"])
        share = found.mean(axis=0)
        shares = corrected_shares(by_review, share, np.sqrt(whole.variance), int(drawn_from.sum()))
        shares = pd.DataFrame({"name": names, "share": share}).join(shares)

    kappas, shared = _kappas(read, coded, [each["name"] for each in record["aspects"]])
    return Scores(
        aspects=_accuracy(by_sentence, names),
        tones=_accuracy(tones, list(TONES)),
        shares=shares,
        kappas=kappas,
        coders=read["coder"].nunique(),
        reviews=read["review"].nunique(),
        sentences=read["number"].nunique(),
        shared_sentences=shared,
        uncoded=[aspect.name for aspect in today if aspect.name not in names],
        redefined=[
            today[place].name
            for place in places
            if any(
                record["aspects"][old]["covers"] not in today[place].covers
                for old in np.flatnonzero(parts[:, place])
            )
        ],
        edited=not {*_terms_hash(Codebook(tuple(today[place] for place in places)))} <= {*record["terms"]},
    )


def _readings(record: Record, marks: np.ndarray, mentioned: Mentioned) -> pd.DataFrame:
    """A row for each sentence and coder, in the reviews that were coded whole and are still there.

    The reviews that nobody coded hand their weight to the rest.
    """
    rows = dict(zip(marks.tolist(), range(len(marks)), strict=True))
    readings, numbered = [], 0
    stands_for = len(record["reviews"]) / len(record["answers"])
    for review, drawn in enumerate(record["reviews"]):
        before, numbered = numbered, numbered + len(drawn["spans"])
        coders, row = record["answers"].get(str(review), {}), rows.get(drawn["mark"])
        if row is None:
            continue
        weight, found = (
            stands_for / drawn["chance"],
            _found(mentioned, row, drawn["spans"]),
        )
        for coder, answers in coders.items():
            for number, ((aspects, tone), own) in enumerate(zip(answers, found, strict=True), before):
                coded = np.isin(np.arange(len(record["aspects"])), aspects)
                readings.append((review, row, number, coder, weight, coded, tone, *own))
    columns = ["review", "row", "number", "coder", "weight", "coded", "tone", "found", "found_tone"]
    return pd.DataFrame(readings, columns=columns)


def _found(mentioned: Mentioned, row: int, coded: list[list[int]]) -> list[tuple[np.ndarray, int]]:
    """The aspects (A,) and the tone that the run finds in each coded span, however it splits the review."""
    spans, mentions = mentioned.spans, mentioned.mentions
    own = np.arange(*spans.review_offsets[row : row + 2])
    near = slice(*np.searchsorted(mentions.sentence, [own[0], own[-1] + 1]))
    result = []
    for start, end in coded:
        overlap = np.minimum(spans.ends[own], end) - np.maximum(spans.starts[own], start)
        aspects = mentions.aspect[near][np.isin(mentions.sentence[near], own[overlap > 0])]
        found = np.isin(np.arange(len(mentioned.codebook.aspects)), aspects)
        result.append((found, int(mentions.sentence_tone[own[overlap.argmax()]])))
    return result


def _accuracy(labels: Labels, names: list[str]) -> pd.DataFrame:
    share = 1 / labels.readers
    counts = pd.DataFrame(
        {"name": names, "labelled": share @ labels.people, "found": (share @ labels.other).round()}
    )
    return counts.join(accuracy(labels), how="right")


def _kappas(read: pd.DataFrame, coded: np.ndarray, names: list[str]) -> tuple[pd.DataFrame | None, int]:
    """Over every pair of readings of one sentence, and the number of such sentences."""
    pairs = [pair for rows in read.groupby("number").indices.values() for pair in combinations(rows, 2)]
    first, second = np.array(pairs, int).reshape(-1, 2).T
    review, tone = pd.factorize(read["review"].to_numpy()[first])[0], read[["tone"]].to_numpy()
    if len(set(review)) < min(FEWEST_REVIEWS, read["review"].nunique()):
        return None, 0
    frames = [
        kappa(coded[first], coded[second], review),
        kappa(tone[first], tone[second], review, len(TONES))[:1],
    ]
    frame = pd.concat(frames, ignore_index=True)
    frame.insert(0, "name", [*names, None, None])
    return frame, read["number"].iloc[first].nunique()
