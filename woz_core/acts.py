"""Dialogue acts and their written form, `inform(food="north american")&request(phone)`."""

import json
import re
from collections.abc import Hashable, Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from msgspec import Struct

from woz_core.errors import WozlabError, require_choice
from woz_core.limits import MAX_ACT_TEXT

DONTCARE = "dontcare"
NAME = "name"  # the slot that holds an entity's name, whatever its column is called
THIS = "this"  # in inform(this=dontcare): the slot that the system just asked about
ITEM = "item"  # in choose(item=2): a place in the last list, counted from 1
LISTS = ("list", "show")  # the acts that put an entity on a spoken list, and on one on the screen


class Takes(Enum):
    """What stands in an act's brackets."""

    NOTHING = "{type}()"
    SLOT = "{type}(slot)"
    VALUE = "{type}(slot=value)"


class Inventory(NamedTuple):
    speaker: str
    takes: dict[str, Takes]


USER_ACTS = Inventory(
    "user",
    {
        **dict.fromkeys(("inform", "confirm", "deny"), Takes.VALUE),
        "request": Takes.SLOT,
        **dict.fromkeys(("affirm", "negate", "reqalts", "reqmore", "ack"), Takes.NOTHING),
        **dict.fromkeys(("hello", "thankyou", "bye", "repeat", "restart", "help"), Takes.NOTHING),
        "choose": Takes.VALUE,
    },
)
SYSTEM_ACTS = Inventory(
    "system",
    {
        **dict.fromkeys(("offer", "inform", "expl-conf", "impl-conf", "select"), Takes.VALUE),
        **dict.fromkeys(("canthelp", "canthelp.exception"), Takes.VALUE),
        "request": Takes.SLOT,
        **dict.fromkeys(("welcomemsg", "reqmore", "repeat", "confirm-domain"), Takes.NOTHING),
        "bye": Takes.NOTHING,
        **dict.fromkeys(("matching", *LISTS), Takes.VALUE),
    },
)

_PLAIN = re.compile(r"[\w.\-]+")


class Act(Struct, frozen=True, omit_defaults=True, gc=False):
    """One act, with at most one slot and one value."""

    type: str
    slot: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        words = (word for word in (self.slot, self.value) if word is not None)
        quoted = (w if _PLAIN.fullmatch(w) else json.dumps(w, ensure_ascii=False) for w in words)
        return f"{self.type}({'='.join(quoted)})"


class Hypothesis(Struct, frozen=True, gc=False):
    """One entry of an n-best list. No acts means that nothing was understood."""

    acts: tuple[Act, ...]
    score: float = 1.0


def format_acts(acts: Iterable[Act]) -> str:
    return "&".join(map(str, acts)) or "null()"


_WORD = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'(?=\s*+[=,)])|[^"()=,\s][^"()=,]*+)"""
_ARGUMENT = re.compile(rf"\s*+({_WORD})\s*+(?:=\s*+({_WORD})\s*+)?(?:,|(?=\)))")
_OPENING = re.compile(r"\s*+([\w.\-]++)\s*+\(\s*+")
_CLOSING = re.compile(r"\s*+\)\s*+(?:&(?=.)|\Z)", re.DOTALL)


def parse_acts(text: str) -> tuple[Act, ...]:
    """Read the written form. `inform(a=x, b=y)` is short for `inform(a=x)&inform(b=y)`."""
    if len(text) > MAX_ACT_TEXT:
        raise WozlabError(f"A turn's acts may take {MAX_ACT_TEXT:,} characters at most.")
    acts: list[Act] = []
    at = 0
    try:
        while opening := _OPENING.match(text, at):
            kind, at, before = opening[1].lower(), opening.end(), len(acts)
            while argument := _ARGUMENT.match(text, at):
                acts.append(Act(kind, *map(_unquote, filter(None, argument.groups()))))
                at = argument.end()
            if len(acts) == before and kind != "null":
                acts.append(Act(kind))
            if not (closing := _CLOSING.match(text, at)):
                break
            if (at := closing.end()) == len(text):
                return tuple(acts)
    except json.JSONDecodeError:
        pass
    raise WozlabError(
        f"Cannot read the acts {text[:80]!r} at character {at + 1}. "
        'Write them as inform(food="north american")&request(phone), or null() for none.'
    )


def _unquote(word: str) -> str:
    if word[0] == '"':
        return str(json.loads(word, strict=False))
    word = word.strip()
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] == "'" else word


def check_form(act: Act, inventory: Inventory) -> None:
    """Refuse an act that this speaker does not have, or one with the wrong arguments."""
    require_choice(f"{inventory.speaker} act", act.type, inventory.takes)
    takes = inventory.takes[act.type]
    given = (act.slot is not None, act.value is not None)
    if given != (takes is not Takes.NOTHING, takes is Takes.VALUE):
        raise WozlabError(f"{act} should be written {takes.value.format(type=act.type)}.")


def resolve_this(acts: Iterable[Act], system: Sequence[Act]) -> tuple[Act, ...]:
    """Give `this` the slot that the system asked about, if it asked, and drop repeats."""
    questions = ("request", "select", "expl-conf")
    asked = next((act.slot for act in reversed(system) if act.type in questions), THIS)
    return tuple(
        dict.fromkeys(Act(act.type, asked, act.value) if act.slot == THIS else act for act in acts)
    )


def offered_name(acts: Iterable[Act]) -> str | None:
    return next((act.value for act in acts if act.type == "offer"), None)


def listed_names(acts: Iterable[Act]) -> list[str]:
    return [act.value or "" for act in acts if act.type in LISTS]


def meaning(acts: Iterable[Act]) -> Hashable:
    """What two labels share if they say the same."""
    return frozenset((act.type, act.slot, act.value and act.value.casefold()) for act in acts)
