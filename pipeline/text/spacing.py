"""Text that people typed, made safe to compare and to print."""

import re
import unicodedata


def one_line(text: str) -> str:
    """Line breaks and other control characters, which Word and LaTeX refuse, count as spaces."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", unicodedata.normalize("NFC", text))
