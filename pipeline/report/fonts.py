"""Find installed fonts for the letters that the figures' own font lacks."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FT2Font

from pipeline.errors import UserError, did_you_mean

BASE_FAMILY = "DejaVu Sans"  # comes with matplotlib: Latin, Greek, Cyrillic, Hebrew, Arabic
BASE_FILE = Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


def find_fonts(text: str, preferred: str = "") -> tuple[tuple[str, ...], str]:
    """The families to draw `text` with, in order, and those of its characters that no font has."""
    visible = {each for each in text if unicodedata.category(each) not in ("Cc", "Cf")}
    missing = visible - _characters(str(BASE_FILE))
    families = [BASE_FAMILY]
    for family, path in _candidates(preferred) if missing or preferred else ():
        if found := missing & _characters(path):
            font_manager.fontManager.addfont(path)
            families.append(family)
            missing -= found
        if not missing:
            break
    return tuple(families), "".join(sorted(missing))


@cache
def ems(character: str) -> float:
    """The width of a character; a full square for one outside the base font."""
    font = FT2Font(str(BASE_FILE)) if character in _characters(str(BASE_FILE)) else None
    if font is None:
        return 1.0
    font.set_size(1, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536


def _candidates(preferred: str) -> Iterator[tuple[str, str]]:
    """(family, file) of the installed fonts: the user's choice, then plain sans-serif ones, then the rest."""
    fonts = []
    # matplotlib's own list is cached, and would miss a font installed on the advice of our message.
    for path in font_manager.findSystemFonts():
        with suppress(RuntimeError, OSError):  # not a font that can be drawn
            font = FT2Font(path)
            if font.scalable and "last" not in font.family_name.lower():  # Last Resort draws only boxes
                fonts.append((font.family_name, font.style_name, path))
    known = {family.lower() for family, _, _ in fonts}
    if preferred and preferred.lower() not in known:
        raise UserError(
            f'report.font is "{preferred}", but no such font is installed.'
            f'{did_you_mean(preferred, sorted(known))} Set it to "" to look among those that are.'
        )
    fonts.sort(key=lambda f: (f[0].lower() != preferred.lower(), f[1] != "Regular", "Sans" not in f[0], f))
    return ((family, path) for family, _, path in fonts)


@cache
def _characters(path: str) -> frozenset[str]:
    return frozenset(map(chr, FT2Font(path).get_charmap()))
