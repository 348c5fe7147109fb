"""One table of text as reviews: stars, dates and votes as values, with notes on all that is blanked."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.config.schema import InputSettings
from pipeline.errors import UserError
from pipeline.reviews.cells import TEXT
from pipeline.reviews.columns import MEASURES, find_columns, find_layout, named, unused_columns
from pipeline.reviews.contents import sample_of
from pipeline.reviews.dates import fault_of_column, only_years, parse_dates
from pipeline.reviews.extras import extra_name
from pipeline.reviews.layouts import COLUMN_NAMES, NO_VALUE, chosen_names, plain_name, setting_of
from pipeline.reviews.privacy import mask_contacts
from pipeline.reviews.reading import ORDER
from pipeline.reviews.scales import parse_stars
from pipeline.reviews.tables import Table
from pipeline.reviews.values import parse_votes

TOTALS = ("total", "totals", "grand total", "sum")  # what a spreadsheet puts under the last row


@dataclass(frozen=True)
class Part:
    """The reviews of one Table, indexed as its `origins`."""

    reviews: pd.DataFrame  # the columns of ORDER; id and user are still as the file gives them
    others: pd.DataFrame  # the columns that may group reviews, as text under their plain names
    layout: str
    columns: dict[str, str]
    unused: dict[str, str]
    notes: list[str]


def typed_part(table: Table, settings: InputSettings) -> Part:
    cells = table.cells
    if not named("source", cells.column_names) and "source" in map(
        plain_name, chosen_names(settings).values()
    ):
        cells = cells.append_column("source", pa.array(table.origins["file"], TEXT))
    sample = sample_of(cells)
    columns = find_columns(sample, settings)
    unused = unused_columns(sample, columns)
    raw = _frame(cells, columns, table.origins.index)
    last_texts = raw["text"][~table.origins["file"].duplicated(keep="last")]
    is_total = raw.index.isin(last_texts.index[last_texts.str.lower().isin(TOTALS)])
    raw = raw[(raw["text"] != "") & ~is_total]
    if raw.empty:
        raise UserError(f'Its column "{columns["text"]}" is empty. Name another in input.text_column.')
    given = _given(raw)
    reviews, notes = _typed(given, columns, settings, table)
    notes += _check_values(reviews, given, columns, table)
    if "date" in columns:
        notes += _on_precision(reviews["date"].dropna(), given["date"], columns["date"])
    notes += _on_columns(columns, unused, settings)
    extras = {plain: name for name in reversed(unused) if (plain := extra_name(name))}
    others = _frame(cells, dict(reversed(extras.items())), table.origins.index).loc[raw.index]
    layout = find_layout(cells.column_names) or f"{table.kind} table"
    return Part(reviews, others, layout, columns, unused, notes)


def _frame(cells: pa.Table, columns: dict[str, str], index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(
        {ours: cells[name].to_pandas().set_axis(index) for ours, name in columns.items()}, index
    )


def _given(raw: pd.DataFrame) -> pd.DataFrame:
    """Every column, still as text; missing where the file gives no value."""
    given = dict.fromkeys(ORDER, pd.Series(None, raw.index, "str")) | {"text": raw["text"]}
    for role in raw.columns.drop("text"):
        cells = raw[role]
        given[role] = cells.mask(cells == "" if role == "title" else cells.str.lower().isin(NO_VALUE))
    return pd.DataFrame(given, copy=False)


def _typed(
    given: pd.DataFrame, columns: dict[str, str], settings: InputSettings, table: Table
) -> tuple[pd.DataFrame, list[str]]:
    helpful, total = parse_votes(given["helpful_votes"])
    files = table.origins["file"]
    stars, notes = parse_stars(
        given["stars"], settings.stars_scale, columns.get("stars", ""), files, table.has_others
    )
    reviews = given.assign(
        text=mask_contacts(given["text"]),
        title=mask_contacts(given["title"]),
        stars=stars,
        date=parse_dates(given["date"], settings.date_order),
        helpful_votes=helpful,
        total_votes=parse_votes(given["total_votes"])[0] if "total_votes" in columns else total,
    )
    return reviews, notes


def _check_values(
    reviews: pd.DataFrame, given: pd.DataFrame, columns: dict[str, str], table: Table
) -> list[str]:
    """Blank in `reviews` what other values contradict; return notes on all that is blanked."""
    notes = []
    for role in [role for role in (*MEASURES, "total_votes") if role in columns]:
        blanked = given[role].notna() & reviews[role].isna()
        if role == "date" and (fault := fault_of_column(given[role], reviews[role])):
            reviews[role] = reviews[role].mask(np.ones(len(reviews), bool))
            notes.append(
                f'None of the dates in "{columns[role]}" is used: {fault}. Write them as 2024-03-07.'
            )
        elif blanked.any():
            notes.append(_blanked(f'Unreadable or impossible values in "{columns[role]}"', blanked, table))
    too_many = (reviews["helpful_votes"] > reviews["total_votes"]).fillna(False).astype(bool)
    if too_many.any():
        reviews.loc[too_many, ["helpful_votes", "total_votes"]] = pd.NA
        notes.append(_blanked("Rows with more helpful votes than votes", too_many, table))
    return notes


def _on_precision(dates: pd.Series, cells: pd.Series, column: str) -> list[str]:
    if cells.str.fullmatch(r"\d([.,]\d\d?)?[eE]\+\d+").mean() > 0.5:
        return [f'A spreadsheet has rounded the times in "{column}": they may be two months out.']
    if len(dates) and only_years(dates):
        return [f'"{column}" gives only years, so a review counts from the start of its year.']
    if dates.dt.is_month_start.all() and dates.dt.normalize().nunique() > 1:
        return [f'"{column}" gives only months, so a review counts from the start of its month.']
    return []


def _blanked(what: str, rows: pd.Series, table: Table) -> str:
    where = table.where(rows.index[rows])
    return f"{what}: {rows.sum():,} ({where}). The values were blanked and the reviews kept."


def _on_columns(columns: dict[str, str], unused: dict[str, str], settings: InputSettings) -> list[str]:
    """Notes on each guess that a name does not bear out, and on each that was not made."""
    notes, chosen = [], chosen_names(settings)
    for role, what in ({"text": "review text"} | MEASURES).items():
        setting, likely = f"input.{setting_of(role)}", [name for name in unused if unused[name] == role]
        if role in chosen:
            continue
        if role in columns and plain_name(columns[role]) not in COLUMN_NAMES[role]:
            notes.append(f'"{columns[role]}" was taken as the {what}; {setting} names another.')
        elif role not in columns and likely:
            notes.append(
                f'No {what} were found. If "{likely[0]}" holds the reviews\' own, name it in {setting}.'
            )
    return notes
