"""The task cards of the Cambridge corpora, whose goals leave the first choice out."""

import re
from collections.abc import Mapping, Sequence

from woz_core.acts import DONTCARE
from woz_core.corpus.records import Task


def read_card(
    text: str, goal: Mapping[str, str], wanted: Sequence[str], values: Mapping[str, Sequence[str]]
) -> Task:
    """Where the text names a fallback, `goal` usually holds only that."""
    constraints, fallback = dict(goal), {}
    first, _, rest = text.lower().partition("if there is no such")
    for slot, value in goal.items():
        if _names(rest.split(".")[0], "any" if value == DONTCARE else value):
            rivals = [v for v in values.get(slot, ()) if v in first and _names(first, v)]
            if rivals and (choice := max(rivals, key=len)) != value:
                constraints[slot], fallback[slot] = choice, value
    return Task(constraints, tuple(wanted), fallback, "anything else" in text, text)


def _names(text: str, value: str) -> bool:
    return value in text and re.search(rf"\b{re.escape(value)}(ly)?\b", text) is not None
