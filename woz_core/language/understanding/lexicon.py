"""Every phrase that means something in a study, and where those stand in a sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from woz_core.acts import DONTCARE, NAME, USER_ACTS, Act, Takes
from woz_core.language import english
from woz_core.language.tokens import Sentence, Words, words_of
from woz_core.language.understanding.spelling import DOUBTFUL, EXACT, SHORT, Speller
from woz_core.study.domain import Domain
from woz_core.study.schema import StudyFile

PLAIN_ACTS = tuple(act for act, takes in USER_ACTS.takes.items() if takes is Takes.NOTHING)
CUE_KINDS = (*PLAIN_ACTS, DONTCARE, "deny", "confirm")
IDIOM = Act("idiom")
MANY_VALUES = 150  # among so many, some are bound to look like ordinary words
SHARED = 3  # values that one word may be a part of, and still hint at them
_ASIDE = re.compile(r"\s[(\[].*")


class Meaning(NamedTuple):
    """A value is an `inform`, a slot's name is a `request`, and a cue is an act of its kind."""

    act: Act
    partial: bool = False  # the phrase is one word of a longer one
    alone: bool = False  # it counts only as a clause of its own


class Span(NamedTuple):
    start: int
    end: int
    meanings: list[Meaning]
    distance: int  # of its worst word from the phrase


class Lexicon:
    """Phrases are kept without their spaces, so that "post code" is "postcode"."""

    def __init__(self, domain: Domain, file: StudyFile) -> None:
        self.is_english = file.is_english
        self.cues = (english.CUES if self.is_english else {}) | file.cues
        self.ordinary = english.ORDINARY if self.is_english else frozenset()
        self.crowded = {NAME} | {s for s, v in domain.values.items() if len(v) > MANY_VALUES}
        self._meanings: dict[str, list[Meaning]] = {}
        self._vocabulary: set[str] = set()
        named = [(words_of(phrase), act) for phrase, act in _names(domain, file)]
        for words, act in named:
            self._learn(words, Meaning(act))
        self._learn_cues(file)
        if self.is_english:
            self._learn_synonyms(named)
        self._learn_parts(named)
        places = self._meanings.get(english.PLACE, []) if self.is_english else []
        self.place = next((m.act.slot for m in places if m.act.slot in file.constraints), None)
        self._keys = [*sorted(self._meanings), "\U0010ffff"]
        core = (
            w for words, act in named if act.value and act.slot not in self.crowded for w in words
        )
        self.speller = Speller(self._vocabulary, core, self.is_english)
        self._variants = lru_cache(20_000)(lambda word: self.speller.variants(word, self.ordinary))
        self._openings = lru_cache(20_000)(lambda word: self._extend([("", EXACT)], word))

    def _learn(self, words: Words, meaning: Meaning) -> None:
        if words:
            meanings = self._meanings.setdefault("".join(words), [])
            if all(known.act != meaning.act for known in meanings):
                meanings.append(meaning)
            self._vocabulary.update(words)

    def _learn_cues(self, file: StudyFile) -> None:
        for kind, cues in self.cues.items():
            for cue in cues:
                self._learn(words_of(cue), Meaning(Act(kind)))
        for kind in PLAIN_ACTS:
            defaults = english.ALONE.get(kind, ()) if self.is_english else ()
            for cue in (kind, *(() if kind in file.cues else defaults)):
                self._learn(words_of(cue), Meaning(Act(kind), alone=True))
        for idiom in english.IDIOMS if self.is_english else ():
            self._learn(words_of(idiom), Meaning(IDIOM))

    def _learn_synonyms(self, named: list[tuple[Words, Act]]) -> None:
        own = set(self._meanings)
        for group in english.SYNONYMS:
            phrases = {"".join(words): words for words in map(words_of, group)}
            meant = [m for key in phrases if key in own for m in self._meanings[key]]
            for meaning in (m for m in meant if m.act.slot not in self.crowded or not m.act.value):
                for key, words in phrases.items():
                    if key not in own or not meaning.act.value:
                        self._learn(words, meaning)
        for words, act in named:
            if act.value and len(words) > 1 and words[0] == "the":
                self._learn(words[1:], Meaning(act))

    def _learn_parts(self, named: list[tuple[Words, Act]]) -> None:
        """People say "zeppelin" for Led Zeppelin, and "number" for the phone number."""
        parts: dict[str, dict[Act, None]] = {}
        for words, act in named:
            if len(words) > 1 and (self.is_english or act.value):
                for word in words:
                    if len(word) >= SHORT and word not in self.ordinary:
                        parts.setdefault(word, {})[act] = None
        for word, acts in parts.items():
            likeliest = [act for act in acts if act.slot != NAME] or [*acts]
            if word not in self._meanings and len(likeliest) <= SHARED:
                for act in likeliest:
                    self._learn((word,), Meaning(act, partial=True))

    def is_strange(self, word: str) -> bool:
        """Whether it is neither ordinary nor like any word of the study's."""
        known = word in self.ordinary or word in self.speller.known
        return not known and len(self._variants(word)) == 1

    def spot(self, sentence: Sentence) -> list[Span]:
        """Longest matches, from the left. The cost follows the sentence, not the table."""
        words, spans, start = sentence.words, [], 0
        while start < len(words):
            best, end, paths = None, start + 1, self._openings(words[start])
            while paths:
                whole = [(far, key) for key, far in paths if key in self._meanings]
                if whole:
                    far, key = min(whole)
                    # The other words of a phrase vouch for a doubtful one.
                    far -= far == DOUBTFUL and end - start > 1
                    meanings = self._meanings[key]
                    if not meanings[0].alone or sentence.is_clause(start, end):
                        best = Span(start, end, meanings, far)
                paths = self._extend(paths, words[end]) if end < len(words) else []
                end += 1
            spans += [best] if best else []
            start = best.end if best else start + 1
        return spans

    def _extend(self, paths: Iterable[tuple[str, int]], word: str) -> list[tuple[str, int]]:
        """The beginnings of phrases that one more word leads to."""
        keys = self._keys
        return [
            (key, max(far, further))
            for begun, far in paths
            for variant, further in self._variants(word)
            if keys[bisect_left(keys, key := begun + variant, hi=len(keys) - 1)].startswith(key)
        ]


def _names(domain: Domain, file: StudyFile) -> Iterator[tuple[str, Act]]:
    """What the study calls its values and its slots."""
    for slot in domain.searchable:
        for value in domain.values[slot]:
            for phrase in {value: None, _ASIDE.sub("", value): None}:
                yield phrase, Act("inform", slot, value)
            if file.is_english and value in english.NUMBERS and slot != NAME:  # "four star"
                label = domain.labels[slot]
                for noun in dict.fromkeys((label, label.removesuffix("s"))):
                    yield f"{english.NUMBERS[value]} {noun}", Act("inform", slot, value)
            if "&" in value and file.is_english:
                yield value.replace("&", " and "), Act("inform", slot, value)
    for slot, spec in file.constraints.items():
        for value, synonyms in spec.synonyms.items():
            for synonym in synonyms:
                yield synonym, Act("inform", slot, domain.spell(slot, value))
    for slot, asked in {**file.constraints, **file.requestable}.items():
        label = domain.labels[slot]
        for cue in (slot, label, _ASIDE.sub("", label).partition(" per ")[0], *asked.cues):
            yield cue, Act("request", slot)
    if file.entities and file.is_english:
        yield NAME, Act("request", NAME)
