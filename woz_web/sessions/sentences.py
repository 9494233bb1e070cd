"""A reply as sentences, each with its acts, so that editing the words can edit the acts."""

from collections.abc import Sequence
from typing import NamedTuple

from woz_core.acts import LISTS, Act
from woz_core.language.generation import Generator

_WORDED_TOGETHER = {
    **dict.fromkeys(("canthelp", "canthelp.exception"), "canthelp"),
    **dict.fromkeys(("matching", *LISTS), "list"),
}


class Sentence(NamedTuple):
    """`topic` stays the same when another entity or wish changes the words."""

    topic: str
    text: str  # none for an offer that is left implicit
    acts: tuple[Act, ...]
    values: tuple[str, ...] = ()  # what it names of the entity


def _topic(act: Act) -> str:
    return _WORDED_TOGETHER.get(act.type) or str(Act(act.type, act.slot))


def sentences(generator: Generator, acts: Sequence[Act], known: bool) -> list[Sentence]:
    """If the subject has `known` the entity, telling of it leaves its offer implicit."""
    topics: dict[str, list[Act]] = {}
    for act in acts:
        topics.setdefault(_topic(act), []).append(act)
    offer = [act for act in acts if act.type == "offer"]
    implicit = known and any(act.type == "inform" for act in acts)

    def sentence(topic: str, own: list[Act]) -> Sentence:
        kind, value = own[0].type, own[0].value
        if kind == "inform":
            text = generator.say([*offer, *own], known=True)
        else:
            text = "" if kind == "offer" and implicit else generator.say(own)
        values = (value,) if value and kind in ("offer", "inform") else ()
        return Sentence(topic, text.strip(), tuple(own), values)

    return [sentence(topic, own) for topic, own in topics.items()]
