"""A stand-in for a speech recogniser: typed words, misheard at a target word error rate."""

import re
from collections.abc import Iterable
from functools import lru_cache
from random import Random
from typing import NamedTuple

from jellyfish import metaphone
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from woz_core.corpus.records import Dialogue
from woz_core.language.tokens import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_PUNCTUATION = ".,;:!?\"'()[]\u201c\u201d\u2026\u00bf\u00a1\u3002\u3001\uff0c\uff1f\uff01"
EDITS = {"substitute": 0.6, "delete": 0.25, "insert": 0.15}
SOUND_ALIKES = 3  # a substitution is one of the nearest so many


class Misheard(NamedTuple):
    words: list[str]
    confidences: list[float]


def spoken(text: str) -> list[str]:
    """Words as a recogniser gives them, without case or punctuation."""
    words = (word.strip(_PUNCTUATION) for word in _WORD.findall(text.lower()))
    return [word for word in words if word]


def word_errors(said: str, heard: str) -> tuple[int, int]:
    """The edit distance in words, and the number of words said."""
    reference = spoken(said)
    return Levenshtein.distance(reference, spoken(heard)), len(reference)


class NoisyChannel:
    """`texts` supply the recogniser's vocabulary, of at least two words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._vocabulary = sorted({word for text in texts for word in spoken(text)})
        self._sounds = list(map(_sound, self._vocabulary))
        self._short = sorted(self._vocabulary, key=lambda word: (not word.isalpha(), len(word)))[
            :40
        ]
        self._alike = lru_cache(maxsize=10_000)(self._sound_alikes)

    def mishear(self, text: str, rate: float, rng: Random) -> Misheard:
        """Edits go on until the edit distance is right, since two of them can cancel into one."""
        said = spoken(text)
        target = int(rate * len(said) + rng.random())
        heard = [[(word, True)] for word in said]  # what stands in each said word's place
        for place in rng.sample(range(len(said)), len(said)):
            if Levenshtein.distance(said, [w for group in heard for w, _ in group]) >= target:
                break
            [edit] = rng.choices(list(EDITS), list(EDITS.values()))
            if edit == "insert":
                heard[place].insert(rng.randrange(2), (rng.choice(self._short), False))
            else:
                heard[place] = [(rng.choice(self._alike(said[place])), False)] * (edit != "delete")
        while Levenshtein.distance(said, [w for group in heard for w, _ in group]) < target:
            rng.choice(heard).append((rng.choice(self._short), False))
        words = [pair for group in heard for pair in group]
        confidences = [
            round(rng.betavariate(*(7, 1.5) if right else (3, 3)), 2) for _, right in words
        ]
        return Misheard([word for word, _ in words], confidences)

    def _sound_alikes(self, word: str) -> list[str]:
        nearest = process.extract(
            _sound(word), self._sounds, scorer=fuzz.ratio, limit=SOUND_ALIKES + 1
        )
        return [other for *_, n in nearest if (other := self._vocabulary[n]) != word][:SOUND_ALIKES]


def _sound(word: str) -> str:
    """Metaphone knows only Latin letters and drops vowels, so the spelling counts as well."""
    return f"{metaphone(word)} {word}"


def word_error_count(dialogues: Iterable[Dialogue]) -> tuple[int, int]:
    """The errors and the words in all turns that went through a channel."""
    turns = (turn for dialogue in dialogues for turn in dialogue.user_turns)
    counts = [
        word_errors(t.text, t.recognised[0].text) for t in turns if t.recognised and t.transcribed
    ]
    return sum(errors for errors, _ in counts), sum(words for _, words in counts)
