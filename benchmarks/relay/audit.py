"""Holds what was acknowledged against what was stored, and against what each page showed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

GREETING = "Hello."


class Faults(NamedTuple):
    lost: int
    duplicated: int
    reordered: int
    stray: int  # lines that neither of the pair wrote


def audit(acknowledged: Iterable[str], stored: Sequence[str], *shown: Sequence[str]) -> Faults:
    """Of one pair. A message starts with its sender's name and its number."""
    lost, duplicated, reordered, stray = (set[str]() for _ in Faults._fields)
    sent, place = set(acknowledged), {text: n for n, text in enumerate(stored)}
    for texts in (stored, *shown):
        counts = Counter(text for text in texts if text in sent)
        stray |= {*texts} - sent - {GREETING}
        lost |= sent - counts.keys()
        duplicated |= {text for text, times in counts.items() if times > 1}
        kept = [text for text in counts if text in place]
        reordered |= {b for a, b in pairwise(kept) if place[a] > place[b]}
        for sender in {text.split()[0] for text in counts}:
            own = [(int(text.split()[1]), text) for text in counts if text.split()[0] == sender]
            reordered |= {b[1] for a, b in pairwise(own) if a > b}
    return Faults(len(lost), len(duplicated), len(reordered), len(stray))
