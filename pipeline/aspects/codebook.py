"""The aspects that a run measures: the built-in ones, with the user's edits."""

import base64
import json
import tomllib
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pipeline.aspects.aspect import ENOUGH, Aspect
from pipeline.aspects.edits import edited
from pipeline.aspects.wording import Wording, built_in_wording
from pipeline.errors import UserError
from pipeline.formats import check_version, stamp

__all__ = ["ENOUGH", "Aspect", "Codebook", "codebook_json", "load_codebook", "read_codebook"]

BUILT_IN = Path(__file__).with_name("built_in")
TONE_FILE = BUILT_IN / "tone.npz"


@dataclass(frozen=True)
class Codebook:
    """All that mentions depend on, so a run that stores it measures the same way after an upgrade."""

    aspects: tuple[Aspect, ...]
    wording: Wording = field(default_factory=built_in_wording, repr=False)
    tone_model: bytes = field(default_factory=TONE_FILE.read_bytes, repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(aspect.name for aspect in self.aspects)

    def look_up(self, typed: str) -> list[tuple[str, str, int]]:
        """(aspect, term, points) for a word or phrase, and then for the longer terms that hold it."""
        wanted = self.wording.term_of(typed)
        found = [
            (aspect.name, term, points)
            for aspect in self.aspects
            for term, points in aspect.terms.items()
            if f" {wanted} " in f" {term} "
        ]
        return sorted(found, key=lambda each: (each[1] != wanted, -each[2]))


def load_codebook(user_file: Path | None = None) -> Codebook:
    """The built-in codebook, with the edits in `user_file` if there is such a file."""
    if user_file is None or not user_file.is_file():
        return Codebook(built_in_aspects())
    return Codebook(edited(built_in_aspects(), user_file))


@cache
def built_in_aspects() -> tuple[Aspect, ...]:
    meanings = tomllib.loads((BUILT_IN / "aspects.toml").read_text(encoding="utf-8"))
    return tuple(
        Aspect(name, **meaning, points=(read_points(BUILT_IN / f"{name}.txt"),), made_from=(name,))
        for name, meaning in meanings.items()
    )


def read_points(path: Path) -> dict[str, int]:
    """Lines such as "12: stale, shelf life"."""
    lines = (line.split(": ") for line in path.read_text("utf-8").splitlines() if line and line[0] != "#")
    return {term: int(points) for points, terms in lines for term in terms.split(", ")}


def codebook_json(codebook: Codebook) -> str:
    content = {
        **stamp("codebook"),
        "aspects": [vars(aspect) for aspect in codebook.aspects],
        "wording": asdict(codebook.wording),
        "tone_model": base64.b64encode(codebook.tone_model).decode(),
    }
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def read_codebook(path: Path) -> Codebook:
    """What `codebook_json` wrote."""
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        check_version("codebook", stored["format_version"], path)
        aspects = tuple(map(_stored_aspect, stored["aspects"]))
        tone_model = base64.b64decode(stored["tone_model"], validate=True)
        return Codebook(aspects, Wording(**stored["wording"]), tone_model)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise UserError(f"{path} is missing or damaged. Run `make` to write it again.") from None


def _stored_aspect(stored: dict[str, Any]) -> Aspect:
    lists: dict[str, Any] = {key: tuple(value) for key, value in stored.items() if isinstance(value, list)}
    return Aspect(**stored | lists)
