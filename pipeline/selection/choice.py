"""The rule that chooses K, and how sure it is."""

import numpy as np
import pandas as pd

from pipeline.config.schema import SweepSettings

FAR_BELOW = 0.015  # in NPMI
RERUNS = 2000
CLOSE_CALL = 0.1  # another K is named if this share of the imagined reruns choose it


def deciding_score(scores: pd.DataFrame) -> str:
    """A small topic's NPMI swings from seed to seed, so size counts. A sweep of 0.1.0 lacks that column."""
    return "weighted_npmi" if "weighted_npmi" in scores else "npmi"


def choose_k(scores: pd.DataFrame, sweep: SweepSettings, view: str) -> tuple[int, str, tuple[str, ...]]:
    """K, the rule in a sentence, and what to be wary of. `scores` is that of a Selection."""
    grid, score = scores["k"].to_numpy(), deciding_score(scores)
    if len(grid) == 1:
        return int(grid[0]), "There was no other value of K to compare.", ()
    npmi, stability = scores[score].to_numpy(), scores["stability"].to_numpy()
    least, stable = sweep.min_stability, _stable(npmi, stability, sweep, view)
    place = int(_chosen(npmi, stable, sweep.tolerance, view))
    largest = view == "factors" and stable.any()
    measure = "NPMI" if score == "npmi" else f"NPMI, with {view} weighted by size,"
    rule = (
        f"K is the {'largest' if largest else 'smallest'} value whose mean {measure} is within "
        f"{sweep.tolerance:g} of the best"
    )
    cautions = []
    if np.isnan(stability).all():
        cautions.append("With one seed, stability was not measured.")
    elif not stable.any() and (stability >= least).any():
        cautions.append(
            f"Every K with a stability of {least:g} is far less coherent, so all were considered."
        )
    elif not stable.any():
        cautions.append(f"No K reached a stability of {least:g}, so all were considered.")
    else:
        if not largest and npmi[place] < npmi.max() - sweep.tolerance:
            rule = f"K is the value with the best mean {measure.rstrip(',')}"
        rule += f", among those with a stability of at least {least:g}"
    # A rule that takes the largest good value would pass over any below the grid.
    if place == len(grid) - 1 or (place == 0 and not largest):
        cautions.append(f"K = {grid[place]} is on the edge of the grid, so a better value may lie beyond it.")
    if np.ptp(npmi) <= sweep.tolerance and (stable.all() or not stable.any()):
        cautions.append("The NPMI curve is flat, so coherence says little about K.")
    if rivals := [str(k) for k in _likely_choices(scores, sweep, view) if k != grid[place]]:
        cautions.append(f"It is a close call: with other seeds, K could well be {' or '.join(rivals)}.")
    return int(grid[place]), f"{rule}.", tuple(cautions)


def _stable(npmi: np.ndarray, stability: np.ndarray, sweep: SweepSettings, view: str) -> np.ndarray:
    """Which K count as stable. A few mixed factors can repeat where every good K just misses the bar."""
    stable = stability >= sweep.min_stability
    coherent = npmi >= npmi.max(axis=-1, keepdims=True) - max(FAR_BELOW, sweep.tolerance)
    return stable & (stable & coherent).any(axis=-1, keepdims=True) if view == "factors" else stable


def _chosen(npmi: np.ndarray, stable: np.ndarray, tolerance: float, view: str) -> np.ndarray:
    """The place of the chosen K along the last axis."""
    any_stable = stable.any(axis=-1, keepdims=True)
    allowed = np.where(stable | ~any_stable, npmi, -np.inf)
    best, best_allowed = npmi.max(axis=-1, keepdims=True), allowed.max(axis=-1, keepdims=True)
    # What stability has cost counts against the tolerance. Otherwise a K that just misses the bar would move
    # the choice down twice, and seeds would differ by more than a neighbour.
    smallest = (allowed >= np.minimum(best - tolerance, best_allowed)).argmax(axis=-1)
    largest = npmi.shape[-1] - 1 - (allowed >= best_allowed - tolerance)[..., ::-1].argmax(axis=-1)
    # Too few topics get mixed, and NPMI sees that. Too few factors stay pure, and the missing ones sink
    # into the product topics unseen; but too many become unstable.
    return np.where(stable.any(axis=-1) & (view == "factors"), largest, smallest)


def _likely_choices(scores: pd.DataFrame, sweep: SweepSettings, view: str) -> np.ndarray:
    """Apply the rule to scores drawn as another set of seeds might give them."""
    if "stability_sd" not in scores:
        return np.array([])
    noise = np.random.default_rng(0).normal(size=(2, RERUNS, len(scores)))
    # Both this mean and the rerun's miss the truth, hence the 2. Stability is a mean over pairs of seeds, in
    # which one odd seed counts twice.
    noise *= np.sqrt(2 / sweep.seeds) * np.array([1, 2])[:, None, None]
    npmi, stability = (
        scores[name].to_numpy() + draws * scores[f"{name}_sd"].fillna(0).to_numpy()
        for name, draws in zip((deciding_score(scores), "stability"), noise, strict=True)
    )
    places = _chosen(npmi, _stable(npmi, stability, sweep, view), sweep.tolerance, view)
    return scores["k"].to_numpy()[np.bincount(places, minlength=len(scores)) >= CLOSE_CALL * RERUNS]
