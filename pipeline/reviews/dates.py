"""Dates, however they are written. What cannot be read, or cannot be true, becomes missing."""

import numpy as np
import pandas as pd

from pipeline.errors import UserError

FIRST_YEAR, LAST_YEAR = 1990, 2099
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
YEAR = r"(?P<year>\d{4}|\d\d)\b(?!:)"
GAP = r"[\s,./-]+"
UNAMBIGUOUS = (
    rf"\b(?P<year>\d{{4}})[./-](?P<month>\d\d?)[./-]{DAY}\b",
    rf"\b{DAY}{GAP}(?:of )?{MONTH}{GAP}{YEAR}",
    rf"\b{MONTH}{GAP}{DAY}{GAP}(?:[\d:]{{8}} (?:\S+ )?)?{YEAR}",
)
ALL_DIGITS = rf"(?<![\d:./-])(?P<month>\d\d?){GAP}(?P<day>\d\d?){GAP}{YEAR}"
EXCEL_DAY_OF_1970, SECONDS_A_DAY = 25569, 86400


def parse_dates(cells: pd.Series, order: str) -> pd.Series:
    """`order` is the setting input.date_order."""
    distinct = cells.dropna().drop_duplicates()
    is_number = distinct.str.fullmatch(r"[0-9]+([.,][0-9]+)?([eE]\+?[0-9]{1,2})?")
    is_iso = distinct.str.match(r"\d{4}-\d\d(-\d\d|$)")
    numbers = distinct[is_number].str.replace(",", ".").astype(float)
    iso = (
        pd.to_datetime(distinct[is_iso], format="ISO8601", utc=True, errors="coerce")
        .dt.tz_localize(None)
        .dropna()
    )
    written = distinct[~is_number].drop(iso.index).str.lower()
    parts = [_from_numbers(numbers), iso, *_from_written(written, order)]
    dates = pd.concat([each[each.dt.year.between(FIRST_YEAR, LAST_YEAR)].dt.as_unit("us") for each in parts])
    by_cell = dates.set_axis(distinct.loc[dates.index])
    return by_cell.reindex(cells).set_axis(cells.index)


def only_years(dates: pd.Series) -> bool:
    """A year alone is read as its first day. `dates` has no missing value."""
    return bool(dates.dt.is_year_start.all())


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """A number's size tells what it is: a year, an Excel day, 20210503, or Unix time in some unit."""
    seconds = (numbers - EXCEL_DAY_OF_1970).where(numbers < 1e5) * SECONDS_A_DAY
    for unit in (1, 1e3, 1e6, 1e9):
        seconds = seconds.fillna((numbers / unit).where((numbers / unit).between(1e8, 1e10)))
    dates = pd.to_datetime((seconds * 1000).round().astype("Int64"), unit="ms")
    days = numbers.mask(numbers < 1e4, numbers * 1e4 + 101)
    days = days[days.between(FIRST_YEAR * 1e4, (LAST_YEAR + 1) * 1e4)]
    calendar = _from_parts(
        pd.DataFrame({"year": days // 1e4, "month": days // 100 % 100, "day": days % 100 // 1})
    )
    return pd.concat([dates.drop(days.index), calendar])


def _from_written(cells: pd.Series, order: str) -> list[pd.Series]:
    found = []
    for pattern in UNAMBIGUOUS:
        parts = cells.str.extract("(?a)" + pattern).dropna()
        parts["month"] = parts["month"].replace({name: str(number) for number, name in enumerate(MONTHS, 1)})
        found.append(_from_parts(parts))
        cells = cells.drop(parts.index)
    parts = cells.str.extract("(?a)" + ALL_DIGITS).dropna()
    month_first = _from_parts(parts)
    day_first = _from_parts(parts.rename(columns={"month": "day", "day": "month"}))
    if order == "auto":
        order = _settle_order(cells, day_first, month_first)
    return [*found, day_first if order == "day-first" else month_first]


def _settle_order(cells: pd.Series, day_first: pd.Series, month_first: pd.Series) -> str:
    only_day = day_first.index[day_first.notna() & month_first.isna()]
    only_month = day_first.index[month_first.notna() & day_first.isna()]
    either = day_first.index[day_first.notna() & month_first.notna() & (day_first != month_first)]
    if len(only_day) and len(only_month):
        doubt = f"Its dates mix day-first ({cells[only_day[0]]}) and month-first ({cells[only_month[0]]})"
    elif len(only_day) or len(only_month) or not len(either):
        return "day-first" if len(only_day) else "month-first"
    else:
        doubt = f"Its dates, such as {cells[either[0]]}, may be day-first or month-first"
    raise UserError(f'{doubt}. Decide with the setting input.date_order = "day-first" or "month-first".')


def _from_parts(parts: pd.DataFrame) -> pd.Series:
    parts = parts.astype("int64")
    parts["year"] += np.select([parts["year"] < 70, parts["year"] < 100], [2000, 1900], 0)
    return pd.to_datetime(parts, errors="coerce")
