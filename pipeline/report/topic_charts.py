"""The figures that show a model's topics: their top words, and their map."""

import math

import numpy as np
import pandas as pd

from pipeline.report.drawing import FOOT, LINE, Drawing, panels, wrap
from pipeline.report.plotting import RULE, TINT, WIDTH

FEWEST_BARS = 5  # with room for fewer, a topic's words are run together instead


def top_words(words: pd.DataFrame, titles: pd.Series, noun: str) -> tuple[str, Drawing]:
    ranks = words["rank"].max()
    drawing, corners, width, height = panels(titles, LINE * (ranks + 0.5))
    shown = min(ranks, int(height / LINE + 0.05))
    if shown < min(ranks, FEWEST_BARS):
        for topic, listed in words.groupby("topic")["word"].agg(", ".join).items():
            x, y = corners[topic]
            for place, line in enumerate(wrap(listed, width, 7, shown)):
                drawing.write(x, y + (place + 0.5) * LINE, line)
        return f"The most probable words of each {noun}", drawing
    lengths = width * words["probability"] / words.groupby("topic")["probability"].transform("max")
    bars = []
    for row in words.assign(length=lengths)[words["rank"] <= shown].itertuples():
        x, y = corners[row.topic]
        top, bottom = y + (row.rank - 0.92) * LINE, y + (row.rank - 0.04) * LINE
        bars.append([(x, top), (x + row.length, top), (x + row.length, bottom), (x, bottom)])
        drawing.write(x + 0.02, (top + bottom) / 2, wrap(row.word, width, 7)[0])
    drawing.shapes(bars, TINT)
    return f"The {shown} most probable words of each {noun}, with bars in proportion to the first", drawing


def topic_map(topics: pd.DataFrame, titles: pd.Series, noun: str) -> tuple[str, Drawing]:
    radii = 0.85 * np.sqrt(topics["size"].to_numpy() / topics["size"].sum())
    radii *= min(1, 0.4 / radii.max())
    xy, margin = topics[["x", "y"]].to_numpy() * [1, -1], radii.max() + 0.2
    spread = np.ptp(xy, axis=0) + 1e-9
    scale = (
        (np.array([WIDTH, min(2.2 + 0.07 * len(titles), 4.6)]) - 2 * margin) / spread
    ).min()  # one scale, so that distances compare
    height = spread[1] * scale + 2 * margin
    centres = (xy - xy.min(axis=0) - spread / 2) * scale + [WIDTH / 2, height / 2]
    columns = 2 if len(titles) <= 40 else 3
    rows = math.ceil(len(titles) / columns)
    drawing = Drawing(height + 0.1 + rows * 0.14 + FOOT)
    drawing.circles(centres, radii)
    spots, backing = _apart(centres), {"boxstyle": "round,pad=0.05", "fc": "white", "lw": 0, "alpha": 0.7}
    moved = np.hypot(*(spots - centres).T)
    pointers = [
        [c, s + (c - s) * 0.08 / far] for c, s, far in zip(centres, spots, moved, strict=True) if far > 0.08
    ]
    drawing.lines(pointers, "black", 0.4)
    drawing.lines([[(0.06, height), (WIDTH - 0.06, height)]], RULE, 0.6)
    for place, (topic, title) in enumerate(titles.items()):
        drawing.write(spots[place, 0], spots[place, 1], str(topic), ha="center", bbox=backing)
        x, y = 0.06 + place // rows * WIDTH / columns, height + 0.14 * (place % rows + 1)
        drawing.write(x, y, wrap(title, WIDTH / columns - 0.12, 7)[0])
    caption = f"Map of the {noun}s. Those with similar words lie close together"
    return f"{caption}, and a circle's area is its size", drawing


def _apart(centres: np.ndarray) -> np.ndarray:
    """For each point, the first spot on a spiral around it where its number covers no earlier one."""
    turn = np.arange(600)
    spiral = 0.03 * np.sqrt(turn)[:, None] * np.c_[np.cos(2.4 * turn), np.sin(2.4 * turn)]
    spots = centres.copy()
    for place in range(1, len(spots)):
        tried = centres[place] + spiral
        clear = (np.abs(tried[:, None] - spots[:place]) > [0.16, 0.115]).any(axis=2).all(axis=1)
        spots[place] = tried[(clear & (tried > 0.08).all(axis=1) & (tried[:, 0] < WIDTH - 0.08)).argmax()]
    return spots
