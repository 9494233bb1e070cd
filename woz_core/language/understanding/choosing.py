"""Picking one of the things that the system has just named: by its name, or by its place."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import fuzz

from woz_core.acts import ITEM, Act, Hypothesis, listed_names
from woz_core.corpus.records import Recognition
from woz_core.language.english import NUMBERS
from woz_core.words import fold

SURE = 0.95
LONGEST = 60  # words read
ALIKE = 88  # of 100, from which some words count as a name
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_COUNTED = {word: int(figures) for figures, word in NUMBERS.items()}
_RANKED = {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
_RANKED |= {"former": 1, "top": 1, "last": -1, "latter": -1, "bottom": -1}
_NUMBERING = {"number", "no", "nr", "option", "item", "track", "song"}
_REFUSING = {"not", "don", "dont", "none", "neither", "except", "but", "instead"}


def with_choice(
    nbest: list[Hypothesis], text: str | Sequence[Recognition], system: Sequence[Act]
) -> list[Hypothesis]:
    """The n-best list, led by any choice that the words make. Questions beside it are kept."""
    names = listed_names(system)
    options = [Act("choose", ITEM, str(n)) for n in range(1, len(names) + 1)]
    options = options or [Act("inform", a.slot, a.value) for a in system if a.type == "select"]
    if not options:
        return nbest
    texts = [text] if isinstance(text, str) else [guess.text for guess in text]
    votes: dict[int, float] = defaultdict(float)
    for rank, words in enumerate(map(_words, texts)):
        named = _named(words, names)
        own = _words(names[named - 1]) if named else []
        place = named or _placed(words, len(options), bool(names))
        if place and not _REFUSING.intersection(words).difference(own):
            votes[place] += SURE * 0.5**rank / (2 - 0.5 ** (len(texts) - 1))
    asks = [act for act in nbest[0].acts if act.type == "request"]
    chosen = [Hypothesis((options[place - 1], *asks), vote) for place, vote in votes.items()]
    rest = [Hypothesis(h.acts, h.score * (1 - sum(votes.values()))) for h in nbest[:5]]
    return sorted([*chosen, *rest], key=lambda h: -h.score) if chosen else nbest


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))[:LONGEST]


def _named(words: list[str], names: Sequence[str]) -> int | None:
    """The name that some run of the words spells best, and of equals the longest."""

    def merit(name: str) -> tuple[float, int]:
        own = _words(name)
        runs = (words[start : start + len(own)] for start in range(len(words)))
        return max((fuzz.ratio(" ".join(own), " ".join(run)) for run in runs), default=0), len(name)

    merits = [merit(name) for name in names]
    return merits.index(max(merits)) + 1 if merits and max(merits)[0] >= ALIKE else None


def _placed(words: list[str], count: int, numbered: bool) -> int | None:
    """Figures count on a list only, since a value may be one."""
    for before, word in zip(["", *words], words, strict=False):
        figures = re.fullmatch(r"(\d{1,2})(st|nd|rd|th)?", word) if numbered else None
        place = int(figures[1]) if figures else _RANKED.get(word)
        if numbered and (before in _NUMBERING or len(words) == 1):
            place = place or _COUNTED.get(word)
        if place and place <= count:
            return count if place < 0 else place
    return None
