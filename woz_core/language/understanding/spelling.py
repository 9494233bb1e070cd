"""The study's words that a typed word may stand for, inflected or mistyped."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from jellyfish import metaphone
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from woz_core.language import english

EXACT, INFLECTED, MISTYPED, DOUBTFUL = range(4)
SHORT, LONG = 4, 7  # letters from which a word may hold one slip, and two
VARIANTS = 3
LIKENESS = 75  # per cent
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "qazswxdecfrvgtbhynjumki", "olp")
_NEIGHBOURS = {frozenset(pair) for row in _ROWS for pair in pairwise(row)}
_DRAWN_OUT = re.compile(r"(\D)\1{2,}")


class Speller:
    def __init__(self, vocabulary: Iterable[str], core: Iterable[str], is_english: bool) -> None:
        """The `core` are the words of slots with few values, which may be further off."""
        self._core = sorted({word for word in core if len(word) > SHORT})
        self._sounds = [metaphone(word) for word in self._core]
        self.known, self._english = frozenset(vocabulary), is_english
        # People seldom get the first letter wrong, and so the search stays short.
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(self.known):
            if len(word) >= SHORT and not word.isdigit():
                self._by_initial.setdefault(word[0], []).append(word)

    def variants(self, word: str, ordinary: Collection[str]) -> list[tuple[str, int]]:
        """The word itself and what it may stand for, each with how far it is from that."""
        found = {word: EXACT}
        if word in ordinary or word.isdigit():
            return [*found.items()]
        stems = [_DRAWN_OUT.sub(r"\1", word), *self._stems(word)]
        found = {stem: INFLECTED for stem in stems if stem in self.known} | found
        if len(found) == 1 and word not in self.known and not any(s in ordinary for s in stems):
            found |= self._slips(word) or self._likenesses(word)
        return [*found.items()]

    def _stems(self, word: str) -> list[str]:
        if self._english:
            stems = [word.removesuffix(ending) for ending in english.ENDINGS]
            return [stem for stem in stems if len(stem) >= SHORT] + [f"{word}s"] * (len(word) > 3)
        shortest = 2 if "\uac00" <= word[0] <= "\ud7a3" else SHORT  # Hangul writes syllables
        return [word[:-cut] for cut in (1, 2, 3) if len(word) - cut >= shortest]

    def _slips(self, word: str) -> dict[str, int]:
        if len(word) < SHORT - 1:
            return {}
        near = process.extract(
            word,
            self._by_initial.get(word[0], ()),
            scorer=OSA.distance,
            score_cutoff=2 if len(word) >= LONG - 1 else 1,
            limit=VARIANTS,
        )
        return {
            other: MISTYPED if self._likely(word, other, slips) else DOUBTFUL
            for other, slips, _ in near
            if slips == 1 or len(other) >= LONG
        }

    def _likenesses(self, word: str) -> dict[str, int]:
        """Core words that sound like it, begin with it, or share most of its letters."""
        if len(word) < SHORT:
            return {}
        sound = metaphone(word) if self._english else None
        near = process.extractOne(word, self._core, scorer=fuzz.ratio, score_cutoff=LIKENESS)
        alike = [near[0]] if near and len(word) > SHORT + 1 else []
        for other, own in zip(self._core, self._sounds, strict=True):
            if (sound and own == sound) or (len(word) > SHORT and other.startswith(word)):
                alike.append(other)
        return dict.fromkeys(alike[:VARIANTS], DOUBTFUL)

    def _likely(self, word: str, other: str, slips: float) -> bool:
        """A far key that changes the sound is likelier another word: "green" is not "greek"."""
        if len(word) <= SHORT and len(other) == SHORT:
            return sorted(word) == sorted(other)
        if not self._english:
            return slips == 1 or len(word) > LONG
        if metaphone(word) == metaphone(other) or sorted(word) == sorted(other):
            return True
        if slips > 1:
            return len(word) > LONG and word[-2:] == other[-2:]
        changed = (frozenset(pair) for pair in zip(word, other, strict=False) if pair[0] != pair[1])
        return len(word) != len(other) or next(changed) in _NEIGHBOURS
