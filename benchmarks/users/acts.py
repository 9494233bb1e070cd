"""Dialogue acts, as the users say and hear them."""

import json
from collections.abc import Iterable
from typing import NamedTuple

DONTCARE = "dontcare"


class Act(NamedTuple):
    type: str
    slot: str = ""
    value: str | None = None

    def __str__(self) -> str:
        value = "" if self.value is None else f"={json.dumps(self.value)}"
        return f"{self.type}({self.slot}{value})"


Acts = tuple[Act, ...]


def write(acts: Iterable[Act]) -> str:
    """The written form that `Agent.hear` reads."""
    return "&".join(map(str, acts)) or "null()"


def has(acts: Iterable[Act], *types: str) -> bool:
    return any(act.type in types for act in acts)


def slot_values(acts: Iterable[Act], act_type: str) -> dict[str, str]:
    """The value that the acts of one type give to each slot."""
    return {act.slot: act.value or "" for act in acts if act.type == act_type}
