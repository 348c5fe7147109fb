"""Keep people's names and contact details out of everything that is written."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.reviews.cells import TEXT

EMAIL = r"[\pL\d._%+-]+@[\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,}"
PHONES = (
    r"\+[1-9](?:[ .()-]{0,2}\d){8,14}\b",
    r"(?:\b1[ .-]?)?\([2-9]\d\d\)[ .-]?\d{3}[ .-]?\d{4}\b",
    r"\b(?:1[ .-]?)?[2-9]\d\d[ ./-]\d{3}[ .-]\d{4}\b",
    r"\b0[1-9]\d{1,3}[ -]\d{3,4}[ -]?\d{3,4}\b",
)
# Without such a word, a plain run of digits is as likely a bar code, and 250-1000 a range.
ANNOUNCED_PHONE = r"(?i)(\b(?:call|phone|tel|telephone|whatsapp)\b[a-z .:#]{0,20})(?:\d{10,11}|\d{3}-\d{4})\b"
# The masks have no letters, so they cannot become a topic's words.
EMAIL_MASK, PHONE_MASK = "***@***", "***-****"


def mask_contacts(texts: pd.Series) -> pd.Series:
    """E-mail addresses and phone numbers as asterisks."""
    masked = pa.chunked_array([_mask(chunk) for chunk in pa.chunked_array(pa.array(texts)).chunks], TEXT)
    return pd.Series(masked, index=texts.index, dtype="str")


def number_names(names: pd.Series) -> pd.Series:
    """Each distinct name as a number, in order of appearance."""
    numbers = pd.Series(pd.factorize(names)[0] + 1, index=names.index)
    return numbers.astype("str").where(names.notna())


def _mask(texts: pa.Array) -> pa.Array:
    suspect = pc.fill_null(pc.match_substring_regex(texts, r"@|\d\d\d|\+\d"), False)
    masked = pc.replace_substring_regex(texts.filter(suspect), EMAIL, EMAIL_MASK)
    masked = pc.replace_substring_regex(masked, "|".join(PHONES), PHONE_MASK)
    masked = pc.replace_substring_regex(masked, ANNOUNCED_PHONE, rf"\1{PHONE_MASK}")
    return pc.replace_with_mask(texts, suspect, masked)
