"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """A problem that the user can fix. The message names the cause and the fix; no traceback is shown."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence naming the known name nearest to `typed`, with a leading space; empty if none is near."""
    nearest = get_close_matches(typed.lower(), list(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]}?" if nearest else ""
