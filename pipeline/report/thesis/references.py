"""The cited works, as BibTeX for LaTeX and as text for Word."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable

from pipeline.report.thesis.document import TEMPLATES, Block, Paragraph, Span

WORKS = tomllib.loads((TEMPLATES / "references.toml").read_text(encoding="utf-8"))
KEY_PREFIX = "rt-"  # so that a key cannot repeat one in the student's own .bib file

_ENTRY_TYPES = {"journal": "article", "booktitle": "inproceedings", "howpublished": "misc"}
_ACCENTS = {"\u0308": '\\"', "\u030a": "\\r ", "\u030c": "\\v "}


def cited_in(blocks: Iterable[Block]) -> list[str]:
    spans = (span for block in blocks if isinstance(block, Paragraph) for span in block.spans)
    return sorted({span.text for span in spans if span.kind == "citation"})


def bibtex(key: str) -> str:
    work = WORKS[key]
    fields = work | {"author": " and ".join(work["author"]), "title": f"{{{work['title']}}}"}
    lines = "".join(f"  {field} = {{{_ascii(value)}}},\n" for field, value in fields.items())
    return f"@{_ENTRY_TYPES[_venue_field(key)]}{{{KEY_PREFIX}{key},\n{lines}}}\n"


def citation(key: str) -> str:
    """Such as "(Blei et al., 2003)"."""
    names = [author.partition(",")[0] for author in WORKS[key]["author"]]
    return f"({' and '.join(names) if len(names) < 3 else names[0] + ' et al.'}, {WORKS[key]['year']})"


def list_entry(key: str) -> Paragraph:
    work = WORKS[key]
    *others, last = (re.sub(r"(?<= )(\w)\w+", r"\1.", author) for author in work["author"])
    authors = f"{', '.join(others)} and {last}" if others else last
    place = "".join(f", {work[field]}" for field in ("volume", "pages") if field in work)
    opening = Span("text", f"{authors} ({work['year']}). {work['title']}. ")
    return Paragraph("work", (opening, Span("italic", work[_venue_field(key)]), Span("text", f"{place}.")))


def _venue_field(key: str) -> str:
    return next(field for field in _ENTRY_TYPES if field in WORKS[key])


def _ascii(text: str) -> str:
    """BibTeX sorts and abbreviates bytes, so accents are written as commands."""
    letters = unicodedata.normalize("NFD", text).replace("–", "--")
    return re.sub("(.)([\u0300-\u036f])", lambda found: f"{{{_ACCENTS[found[2]]}{found[1]}}}", letters)
