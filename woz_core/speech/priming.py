"""The words that a recogniser is told to expect."""

from collections.abc import Sequence
from itertools import islice

from woz_core.acts import DONTCARE, NAME, Act
from woz_core.study.domain import Domain

MOST = 200  # phrases, which is more than a recogniser has room for


def expected_words(domain: Domain, system: Sequence[Act]) -> list[str]:
    """Most likely first: what the system has just named, the values that it asks for, the rest."""
    searched = sorted(domain.constraints, key=lambda slot: len(domain.values[slot]))
    named = [a.value for a in system if a.value and a.slot in (NAME, *searched)]
    asked = [act.slot for act in system if act.type == "request" and act.slot in searched]
    values = [v for slot in (*asked, *searched) if slot for v in islice(domain.values[slot], MOST)]
    labels = [domain.labels[slot] for slot in domain.slots if slot != NAME]
    return [word for word in dict.fromkeys([*named, *labels, *values]) if word != DONTCARE][:MOST]
