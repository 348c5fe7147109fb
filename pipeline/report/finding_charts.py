"""Any finding as a figure, in one of a few layouts."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from pipeline.findings.finding import SIGNIFICANCE, Column, Finding
from pipeline.report.drawing import FOOT, LINE, Drawing, panels, width_of, wrap
from pipeline.report.exhibits import show
from pipeline.report.plotting import BLAME, GREY, INK, PAGE_HEIGHT, RULE, TINT, WIDTH
from pipeline.report.roster import VERDICT_NOTE

LOOKS = {"": (INK, "o"), "praise": (INK, "o"), "blame": (BLAME, "s")}
MOST_COLUMNS = 8

Box = tuple[float, float, float, float]  # left, top, right, bottom


def finding_chart(
    finding: Finding, titles: pd.Series, starred: bool, groups: pd.Series | None
) -> tuple[str, Drawing]:
    """Its caption and its drawing, for the measures in `titles`. `groups` names each row's group."""
    caption, scale = f"{finding.caption}, with 95% intervals (n = {finding.n:,})", _scale(finding.value)
    rows = finding.frame.assign(
        group=groups, tone=finding.frame.get("tone", ""), few=finding.frame.get("few", False)
    )
    rows = rows.assign(
        value=scale * rows[finding.value.key], low=scale * rows["low"], high=scale * rows["high"]
    )
    rows = rows[rows["topic"].isin(titles.index)].set_index("topic")
    if finding.scatter:
        caption = (
            f"{finding.caption} (n = {finding.n:,}). A circle's area is its "
            f"{finding.value.heading.lower()}, and dashed lines mark the means"
        )
        return caption, _scatter(rows, titles, *finding.scatter)
    if finding.by and finding.by.ordered:
        rows, remarks = _solid_groups(rows, finding)
        return f"{caption}. Each panel has its own scale{remarks}", _lines(rows, finding, titles)
    if finding.by:
        cut = (
            f". The {MOST_COLUMNS} largest groups are drawn" if rows["group"].nunique() > MOST_COLUMNS else ""
        )
        return f"{caption}. Each row has its own scale{cut}", _bars_by_group(rows, finding, titles)
    key = [f"Filled points: adjusted p < {SIGNIFICANCE}."] * finding.tested + [VERDICT_NOTE] * starred
    rows["filled"] = rows["p_adjusted"] < SIGNIFICANCE if finding.tested else True
    if finding.tested and "tone" not in finding.frame:
        rows = rows.sort_values("value", ascending=False, kind="stable")
    if finding.beside:
        caption += ". The bars are the shares of reviews that do so"
    return caption, _intervals(rows, titles, finding, key)


def _scale(column: Column) -> int:
    return 100 if "%" in column.format else 1


def _solid_groups(rows: pd.DataFrame, finding: Finding) -> tuple[pd.DataFrame, str]:
    """Without periods of a review or two, which would look like a trend; and what the caption adds."""
    assert finding.by
    remarks, bounded = "", rows["low"].notna()
    if "few" in finding.frame and not bounded.all() and rows["group"][bounded].nunique() > 1:
        rows, remarks = (
            rows[bounded],
            f". {finding.by.noun.capitalize()}s too thin to have an interval are left out",
        )
    if rows["few"].any():
        remarks += ". Hollow points rest on few reviews" + ", do not set the scale, and stop at its top" * (
            not rows["few"].all()
        )
    return rows, remarks


def _lines(rows: pd.DataFrame, finding: Finding, titles: pd.Series) -> Drawing:
    """A small line chart for each measure, from zero up."""
    assert finding.by
    drawing, corners, width, height = panels(titles, 0.85 if len(titles) <= 9 else 0.66)
    steps = rows[finding.by.column]
    steps = steps.astype(float) if steps.dtype.kind in "if" else pd.to_datetime(steps).astype("int64")
    rows = rows.assign(along=(steps - steps.min()) / (np.ptp(steps) or 1))
    first, last = (rows["group"].iloc[end] + finding.by.unit for end in (steps.argmin(), steps.argmax()))
    bands, floors, points = [], [], []
    for topic, part in rows.groupby("topic"):
        (x, y), few = corners[topic], part["few"].to_numpy(bool)
        left, right, top, floor = x + 0.3, x + width - 0.04, y + 0.06, y + 0.94 * height - 0.11
        values = part[["value", "low", "high"]].to_numpy().T
        highest = np.nanmax(values[0] if few.all() else values[:, ~few])
        ceiling = (
            math.ceil(highest) if highest > 1 or (_scale(finding.value) > 1 and highest) else highest or 1
        )
        xs = left + (right - left) * part["along"].to_numpy()
        mean, low, high = floor + (top - floor) * np.clip(values / ceiling, 0, 1)
        known = np.isfinite(low + high)
        bands.append(np.r_[np.c_[xs, low][known], np.c_[xs, high][known][::-1]])
        floors.append([(left, top), (left, floor), (right, floor)])
        points.append(np.c_[xs, mean, few])
        sign = "%" * (_scale(finding.value) > 1)
        drawing.write(left - 0.04, top, f"{ceiling:.3g}{sign}", 6.5, ha="right", color=GREY)
        drawing.write(left - 0.04, floor - 0.02, "0", 6.5, ha="right", color=GREY)
        drawing.write(left, floor + 0.075, first, 6.5, color=GREY)
        if last != first:
            drawing.write(right, floor + 0.075, last, 6.5, ha="right", color=GREY)
    drawing.shapes(bands, TINT)
    drawing.lines(floors, GREY, 0.4)
    drawing.lines([each[:, :2] for each in points], INK, 0.5, linestyle=":")
    drawing.lines([np.where(each[:, 2:], np.nan, each[:, :2]) for each in points], INK, 0.9)
    xs, ys, few = np.concatenate(points).T
    for hollow in (False, True):
        drawing.dots(xs[few == hollow], ys[few == hollow], INK, 2.4 if hollow else 1.6, hollow)
    return drawing


def _bars_by_group(rows: pd.DataFrame, finding: Finding, titles: pd.Series) -> Drawing:
    """A row for each measure and a column for each group, with a bar, its interval and its number."""
    groups = rows["group"].unique()[:MOST_COLUMNS].tolist()
    rows = rows[rows["group"].isin(groups) & rows["value"].notna()].reset_index()
    lines = rows.groupby(["topic", "tone"], sort=False)
    left, head = 1.55, 0.42
    step, width = min(0.2, (PAGE_HEIGHT - head - FOOT - 0.2) / lines.ngroups), (WIDTH - left) / len(groups)
    drawing = Drawing(head + step * lines.ngroups + FOOT + 0.2)
    for place, group in enumerate(groups):
        for up, line in enumerate(reversed(wrap(group, width - 0.04, 6.5, lines=3))):
            drawing.write(left + place * width, head - 0.09 - up * LINE, line, 6.5, color=INK)
    bars, whiskers = [], []
    for number, ((topic, tone), part) in enumerate(lines):
        y, (least, most) = (
            head + step * (number + 0.5),
            _span_with_zero(part[["value", "low", "high"]].to_numpy()),
        )
        drawing.write(left - 0.08, y, wrap(f"{titles[topic]} {tone}".strip(), left - 0.12, 7)[0], ha="right")
        for row in part.to_dict("records"):
            x = left + groups.index(row["group"]) * width
            zero, value, low, high = x + (width - 0.06) * (
                np.array([0, row["value"], row["low"], row["high"]]) - least
            ) / (most - least or 1)
            top, bottom = y - 0.4 * step, y + 0.4 * step
            bars.append([(zero, top), (value, top), (value, bottom), (zero, bottom)])
            whiskers.append([(low, bottom), (high, bottom)])
            drawing.write(x + 0.02, y - 0.005, show(row[finding.value.key], finding.value.format), 6.5)
    drawing.shapes(bars, TINT)
    drawing.lines(whiskers, INK, 0.7)
    drawing.write(WIDTH - 0.06, head + step * lines.ngroups + 0.12, finding.axis, 8, ha="right")
    return drawing


def _intervals(rows: pd.DataFrame, titles: pd.Series, finding: Finding, key: list[str]) -> Drawing:
    """A line for each measure, with its `value` between `low` and `high`; praise above blame."""
    order, tones = rows.index.unique(), rows["tone"].unique().tolist()
    above, below = 0.2 * (tones != [""]), 0.5 + FOOT + (0.1 if key else 0)
    step = min(0.27 if above else 0.21, (PAGE_HEIGHT - above - below) / (len(order) + 0.5))
    size, floor = min(8, step * 60), above + step * (len(order) + 0.5)
    drawing, middles = Drawing(floor + below), above + step * (np.arange(len(order)) + 0.75)
    ys = (
        middles[order.get_indexer(rows.index)]
        + step * rows["tone"].map({"": 0, "praise": -0.18, "blame": 0.18}).to_numpy()
    )
    margin = min(2.5, 0.2 + max(width_of(title, size) for title in titles[order]))
    left, right = margin + (1.85 if finding.beside else 0), WIDTH - 0.2
    values = rows[["value", "low", "high"]].to_numpy(float).T
    place = _axis(drawing, _span_with_zero(values), left, right, above + 0.05, floor)
    for title, y in zip(titles[order], middles, strict=True):
        drawing.write(margin - 0.1, y, wrap(title, margin - 0.15, size)[0], size, ha="right")
    drawing.write(right, floor + 0.3, finding.axis, 8, ha="right")
    if key:
        drawing.write(right, floor + 0.48, " ".join(key), ha="right", color=GREY)
    drawing.lines([[(left, y), (right, y)] for y in middles], RULE, 0.4)
    drawing.lines([[(place(0), above + 0.05), (place(0), floor)]], GREY, 0.7)
    xs, lows, highs = place(values)
    for number, tone in enumerate(tones):
        (ink, marker), has = LOOKS[tone], (rows["tone"] == tone).to_numpy()
        drawing.lines(
            [[(low, y), (high, y)] for low, high, y in zip(lows[has], highs[has], ys[has], strict=True)],
            ink,
            1.2,
        )
        for filled in (True, False):
            chosen = has & (rows["filled"] == filled).to_numpy()
            drawing.dots(xs[chosen], ys[chosen], ink, 4, not filled, marker)
        if tone:
            drawing.dots([margin + 0.04 + 0.7 * number], [0.1], ink, 4, marker=marker)
            drawing.write(margin + 0.12 + 0.7 * number, 0.1, tone.capitalize(), 8, color=ink)
    if finding.beside:
        shares = rows[finding.beside.key].to_numpy()
        for end, y, share, tone in zip(
            margin + 1.25 * shares / shares.max(), ys, shares, rows["tone"], strict=True
        ):
            drawing.lines([[(margin, y), (end, y)]], LOOKS[tone][0], 72 * 0.3 * step, capstyle="butt")
            drawing.write(end + 0.04, y, show(share, finding.beside.format), 6.5, color=GREY)
        drawing.write(margin, floor + 0.3, f"Share {finding.beside.heading.lower()}", 8)
    return drawing


def _scatter(rows: pd.DataFrame, titles: pd.Series, across: Column, up: Column) -> Drawing:
    rows = rows.dropna(subset=[across.key, up.key])
    drawing, left, right, top, floor = Drawing(3.3 + FOOT), 0.5, WIDTH - 0.2, 0.3, 2.85
    x, y = _scale(across) * rows[across.key].to_numpy(), _scale(up) * rows[up.key].to_numpy()
    place = _axis(
        drawing, (x.min() - 0.05 * np.ptp(x) - 1e-3, x.max() + 0.1 * np.ptp(x)), left, right, top, floor
    )
    ticks = _ticks(_span_with_zero(1.1 * y))
    ys, levels = (np.interp(each, ticks[[0, -1]], [floor, top]) for each in (y, ticks))
    for tick, level in zip(ticks, levels, strict=True):
        drawing.write(left - 0.06, level, _tick_text(tick), 7.5, ha="right")
    drawing.lines([[(left, level), (right, level)] for level in levels], RULE, 0.4)
    xs = place(x)
    drawing.lines(
        [[(xs.mean(), top), (xs.mean(), floor)], [(left, ys.mean()), (right, ys.mean())]],
        GREY,
        0.7,
        linestyle="--",
    )
    drawing.write(0.1, 0.1, up.heading, 8)
    drawing.write(right, floor + 0.3, across.heading + " (%)" * (_scale(across) > 1), 8, ha="right")
    radii = np.maximum(
        0.17 * np.sqrt(rows["value"].clip(lower=0) / rows["value"].abs().max()).to_numpy(), 0.02
    )
    drawing.circles(np.c_[xs, ys], radii)
    taken = [(x - r, y - r, x + r, y + r) for x, y, r in zip(xs, ys, radii, strict=True)]
    for title, x, y, radius in zip(titles[rows.index], xs, ys, radii, strict=True):
        text = wrap(title, 1.2, 7.5)[0]
        taken.append(_free_spot(x, y, radius + 0.03, width_of(text, 7.5), taken))
        drawing.write(taken[-1][0], taken[-1][1] + LINE / 2, text, 7.5)
    return drawing


def _free_spot(x: float, y: float, gap: float, width: float, taken: list[Box]) -> Box:
    """The first box for a label, beside its point or else above or below it, that covers no other."""
    corners = [(x + gap, y - LINE / 2), (x - gap - width, y - LINE / 2)]
    corners += [
        (x - width / 2, top) for far in range(4) for top in (y - gap - (far + 1) * LINE, y + gap + far * LINE)
    ]
    boxes = [(left, top, left + width, top + LINE) for left, top in corners if 0.5 < left < WIDTH - width]
    apart = (
        box
        for box in boxes
        if all(box[2] < a or c < box[0] or box[3] < b or d < box[1] for a, b, c, d in taken)
    )
    return next(apart, boxes[0])


def _axis(
    drawing: Drawing, span: tuple[float, float], left: float, right: float, top: float, floor: float
) -> Callable[[Any], Any]:
    """Draw a scale along the floor, and return the function that places a value on it."""
    ticks = _ticks(span)

    def place(value: Any) -> Any:
        return left + (right - left) * (value - ticks[0]) / (ticks[-1] - ticks[0])

    for tick in ticks:
        drawing.write(place(tick), floor + 0.1, _tick_text(tick), 7.5, ha="center")
    drawing.lines([[(x, top), (x, floor)] for x in place(ticks)], RULE, 0.4)
    drawing.lines([[(left, floor), (right, floor)]], GREY, 0.7)
    return place


def _ticks(span: tuple[float, float]) -> np.ndarray:
    return np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*span))


def _tick_text(tick: float) -> str:
    return f"{round(tick, 9) + 0:g}".replace("-", "−")


def _span_with_zero(values: np.ndarray) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    return finite.min(initial=0), finite.max(initial=0)
