"""Keep people's names and contact details out of everything that is written."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.reviews.batches import matching
from pipeline.reviews.cells import TEXT
from pipeline.reviews.layouts import name_words
from pipeline.reviews.markup import decode_entities
from pipeline.reviews.words import any_of

AT = r"(?:@|\p{Zs}?[(\[{]\p{Zs}?(?i:at|@)\p{Zs}?[)\]}]\p{Zs}?)"
DOT = r"(?:\.|\p{Zs}?[(\[{](?i:dot)[)\]}]\p{Zs}?| (?i:dot) )"
# A bare "at" counts only before a mail provider: people buy things "at amazon.com".
AT_PROVIDER = r" (?i:at|@) (?i:gmail|hotmail|yahoo|outlook|aol|icloud|gmx|proton(?:mail)?)"
EMAIL = rf"[\pL\d._%+-]+(?:{AT}[\pL\d-]+|{AT_PROVIDER})(?:{DOT}[\pL\d-]+)*{DOT}\pL{{2,}}"
DASH = r"\p{Zs}?[\p{Pd}−]\p{Zs}?"  # any dash, and any space, no-break ones too
GAP = rf"(?:\p{{Zs}}|{DASH})"
GAP_OR_DOT = rf"(?:{GAP}|\.)"
# By their shape alone, since a number that is mistyped or out of use is no less personal.
PHONES = (
    rf"(?:\+\p{{Zs}}?|\b00)[1-9]\d{{0,2}}{GAP_OR_DOT}(?:(?:{GAP_OR_DOT}|[()]){{0,2}}\d){{7,12}}\b",
    rf"\+[1-9](?:(?:{GAP_OR_DOT}|[()]){{0,2}}\d){{8,14}}\b",
    rf"(?:\b1{GAP_OR_DOT}?)?\([2-9]\d\d\){GAP_OR_DOT}?\d{{3}}{GAP_OR_DOT}?\d{{4}}\b",
    rf"\b(?:1{GAP_OR_DOT}?)?[2-9]\d\d(?:{GAP_OR_DOT}|/)\d{{3}}{GAP_OR_DOT}\d{{4}}\b",
    rf"(?:\(0[1-9]\d{{0,3}}\){GAP}?|\b0[1-9]\d{{0,3}}{GAP})\d{{3,4}}{GAP}?\d{{3,4}}\b",
    rf"\b0[1-9](?:{GAP_OR_DOT}\d\d){{4}}\b",
)
# Without such a word, a plain run of digits is as likely a bar code, and 250-1000 a range.
ANNOUNCERS = (
    r"call|ring|dial|phone|tel|telephone|whatsapp|text|sms|cell|mob|mobile|contact|reach me|helpline|hotline|"
    r"(?:my|our|his|her|their)\p{Zs}number"
)
ANNOUNCED_PHONE = (
    rf"(?i)(\b(?:{ANNOUNCERS})\b[a-z\p{{Zs}}.:#'’]{{0,20}})"
    rf"(?:\(?\d(?:(?:{GAP}|\)\p{{Zs}}?)?\d){{8,14}}|\d{{8}}|\d{{3}}{DASH}\d{{4}}|\d{{4}}\p{{Zs}}\d{{4}})\b"
)
# Other groups of digits are put to the phonenumbers library, as numbers of these countries.
GROUPED_DIGITS = r"\(?\b\d(?:[ ()./-]{0,2}\d){8,13}\b"
COUNTRIES = "GB IE AU NZ IN PK ZA NG KE PH MY ID CN JP KR DE AT CH FR BE NL ES PT IT PL SE TR RU BR MX AE"
DATE = r"\b\d\d?[./-]\d\d?[./-](19|20)\d\d\b|\b(19|20)\d\d[./-]\d\d?[./-]\d\d?\b"
NOT_A_PHONE = (  # just before the digits
    r"(?i)\b(order|upc|ean|isbn(-1[03])?|asin|lot|batch|code|item|model|"
    r"serial|tracking|sku)\b[^.\d]{0,15}$|[/=]$"
)
# A quick first look. Entities may hide an "@" or stand between digits.
SUSPECT = (
    rf"@|(?i:[(\[{{] ?at ?[)\]}}])|{AT_PROVIDER}|#0*64;|#x0*40;|commat;|"
    r"\d(?:(?:[^a-zA-Z\d]|&#?\w+;){0,3}\d){6}"
)
# The masks have no letters, so they cannot become a topic's words.
EMAIL_MASK, PHONE_MASK = "***@***", "***-****"
PERSONAL_PARTS, PERSONAL_WORDS = any_of("names", "personal_parts"), any_of("names", "personal_words")
THINGS = {"product", "item", "brand", "category", "shop", "store", "app", "variant", "restaurant", "hotel"}


def is_personal(column: str) -> bool:
    words = name_words(column)
    if THINGS.intersection(words):
        words = tuple(word for word in words if word != "name")
    return any(re.search(PERSONAL_PARTS, word) or re.fullmatch(PERSONAL_WORDS, word) for word in words)


def mask_contacts(texts: pd.Series) -> pd.Series:
    """E-mail addresses and phone numbers as asterisks."""
    suspects = texts[matching(texts, SUSPECT)]
    if suspects.empty:
        return texts
    # Quotes are shown with their entities decoded, so that is how a text is searched.
    decoded = decode_entities(pa.array(suspects.tolist(), TEXT))
    masked = _mask(decoded)
    changed = pd.Series(masked, suspects.index, "str")[np.asarray(pc.not_equal(masked, decoded))]
    return texts.mask(texts.index.isin(changed.index), changed) if len(changed) else texts


def are_anonymous(ids: pd.Series) -> bool:
    """Whether these are codes, and not names, addresses, links or phone numbers."""
    ids = ids.dropna()
    is_code = ids.str.fullmatch(r"[\w:#=+/-]*|\d+[.,]0+") & ~ids.str.contains("//", regex=False)
    is_phone = ids.str.fullmatch(r"\+[\d-]{8,}|0[1-9]\d{8,10}|\d{2,5}(-\d{2,4}){1,3}-\d{4}|\d{3,5}-\d{6,7}")
    return bool(is_code.all() and is_phone.mean() < 0.5 and ids.str.contains(r"\d").mean() > 0.5)


def number_names(names: pd.Series) -> pd.Series:
    """Each distinct name as a number, in order of appearance."""
    numbers = pd.Series(pd.factorize(names)[0] + 1, index=names.index)
    return numbers.astype("str").where(names.notna())


def _mask(texts: pa.Array) -> pa.Array:
    masked = pc.replace_substring_regex(texts, EMAIL, EMAIL_MASK)
    masked = pc.replace_substring_regex(masked, "|".join(PHONES), PHONE_MASK)
    masked = pc.replace_substring_regex(masked, ANNOUNCED_PHONE, rf"\1{PHONE_MASK}")
    has_digits = pc.match_substring_regex(masked, GROUPED_DIGITS)
    others = [
        re.sub(GROUPED_DIGITS, _masked_if_phone, text) for text in masked.filter(has_digits).to_pylist()
    ]
    return pc.replace_with_mask(masked, has_digits, pa.array(others, masked.type))


def _masked_if_phone(digits: re.Match[str]) -> str:
    """Nearly any digits are a number somewhere, so they must also be grouped as that country groups them."""
    from phonenumbers import Leniency, PhoneNumberMatcher

    is_ungrouped = digits[0].isdigit() and not re.fullmatch(r"0[1-9]\d{8,9}", digits[0])
    if (
        is_ungrouped
        or re.search(DATE, digits[0])
        or re.search(NOT_A_PHONE, digits.string[max(0, digits.start() - 30) : digits.start()])
    ):
        return digits[0]
    found = (
        PhoneNumberMatcher(digits[0], country, Leniency.STRICT_GROUPING) for country in COUNTRIES.split()
    )
    return PHONE_MASK if any(match.raw_string == digits[0] for each in found for match in each) else digits[0]
