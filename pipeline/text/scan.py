"""The one tokenizer: plain text as lower-case forms, pauses and sentence ends.

No pattern spans a space or looks past one, so a corpus can be scanned once for each distinct piece between
spaces, and a single review in one go, with the same result.
"""

import re
import unicodedata
from collections.abc import Iterator

END, PAUSE = ".", ","  # a pause is a number or a sign: no phrase or negation reaches across it
ABBREVIATIONS = ("mrs", "mr", "ms", "dr", "st", "vs", "oz", "lbs", "lb", "fl", "approx", "tbsp", "tsp")

_LETTER = r"[^\W\d_]"
_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\u00ad])*"  # with loose accents and soft hyphens
_APOSTROPHES = "'’‘`´ʼ"
_TOKEN = re.compile(
    rf"""
    (?P<short> (?:{"|".join(ABBREVIATIONS)})(?:\.(?!\.|{_LETTER}{{2}})) )
  | (?P<initials> (?:[a-z]\.){{2,}}(?!{_LETTER}{{2}}) )
  | (?P<word> (?:(?:anti|co|de|e|multi|pre|re|semi|un)-|{_LETTER}&(?={_LETTER}s?\b))?
              {_LETTER}{_LETTERS} (?:[{_APOSTROPHES}]{_LETTER}+)* ) (?:\.(?:com|net|org)\b)?
  | (?P<number> (?:\d+(?:[.,:]\d+)*|(?<![\w.])\.\d+) (?:(?:st|nd|rd|th|[{_APOSTROPHES}]?s)\b)? )
  | (?P<end> [.!?…。]+["”’')\]]* | [\n\r] )
  | (?P<ampersand> & )
  | (?<=\w)[-‐‑](?=\w)
  | (?P<sign> \S )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FIXED_FORMS = {"initials": PAUSE, "number": PAUSE, "end": END, "ampersand": "and", "sign": PAUSE}
_STRAIGHTEN = str.maketrans(_APOSTROPHES, "'" * len(_APOSTROPHES), "-.\u00ad")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_CLITICS = re.compile(r"(?:'(?:s|d|m|ll|re|ve)){1,3}$")


def scan(text: str) -> Iterator[tuple[str, int, int]]:
    """Each form in `text`, with where it starts and ends."""
    for match in _TOKEN.finditer(text):
        if kind := match.lastgroup:  # a hyphen between words has none, and reads as a space
            yield _FIXED_FORMS.get(kind) or _form_of(match[kind]), *match.span(kind)


def _form_of(word: str) -> str:
    """ "Café's" as "cafe", "re-order" as "reorder", "didn’t" as "not"."""
    if word.isascii() and word.isalpha():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word.translate(_STRAIGHTEN)).lower()
    form = _CLITICS.sub("", unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", decomposed)))
    if form.endswith("n't"):
        return "not"
    return "".join(form.split()) if form[:1].isalpha() else PAUSE  # "½" passes for a letter
