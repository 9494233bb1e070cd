"""A first guess at a subject's acts, from the values and cue phrases in what they typed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from woz_core.acts import DONTCARE, NAME, THIS, USER_ACTS, Act, Takes, resolve_this
from woz_core.language import english
from woz_core.study.domain import Domain
from woz_core.study.schema import StudyFile
from woz_core.words import fold

CUE_KINDS = (*(act for act, takes in USER_ACTS.takes.items() if takes is Takes.NOTHING), DONTCARE)
_LONGEST_PHRASE = 12  # words

Words = tuple[str, ...]


def _words(text: str) -> Words:
    """Without case, apostrophes or Latin accents, which people leave out when they type."""
    plain = re.sub("['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(text)))
    return tuple(re.findall(r"\w+", unicodedata.normalize("NFC", plain)))


class Spotter:
    """Longest-match lookup: its cost follows the utterance, not the table."""

    def __init__(self, domain: Domain, file: StudyFile) -> None:
        self._constraints = domain.constraints
        self.cues = (english.CUES if file.is_english else {}) | file.cues
        self._everyday = english.EVERYDAY if file.is_english else frozenset()
        self._meanings: dict[Words, list[Act]] = {}
        for slot in domain.searchable:
            for value in domain.values[slot]:
                self._learn(value, Act("inform", slot, value))
        for slot, spec in file.constraints.items():
            for value, synonyms in spec.synonyms.items():
                for synonym in synonyms:
                    self._learn(synonym, Act("inform", slot, domain.spell(slot, value)))
        for slot, asked in {**file.constraints, **file.requestable}.items():
            for cue in (slot, domain.labels[slot], *asked.cues):
                self._learn(cue, Act("request", slot))
        for kind, cues in self.cues.items():
            for cue in cues:
                self._learn(cue, Act("inform", THIS, DONTCARE) if kind == DONTCARE else Act(kind))

    def _learn(self, phrase: str, act: Act) -> None:
        self._meanings.setdefault(_words(phrase), []).append(act)

    def guess(self, text: str, system: Sequence[Act]) -> tuple[Act, ...]:
        """The acts that `text` seems to hold, as a reply to the `system` acts."""
        asked = {act.slot for act in system if act.type != "offer"} - {None}
        # Of a phrase's meanings, take an answer to the question, else a cue, and a name last.
        found = [
            min(meanings, key=lambda act: (act.slot not in asked, bool(act.slot), act.slot == NAME))
            for meanings in self._spot(_words(text))
        ]
        informed = {act.slot for act in found if act.type == "inform"}
        # "thai food" names a slot without asking for it, and "any food" does not care about it.
        named = [a for a in found if a.type == "request" and a.slot in self._constraints]
        indifferent = Act("inform", THIS, DONTCARE)
        if indifferent in found:
            waived = [Act("inform", a.slot, DONTCARE) for a in named if a.slot not in informed]
            if waived or informed != {THIS}:
                found = [act for act in found if act != indifferent] + waived
                informed |= {act.slot for act in waived}
        if informed and "?" not in text:  # "cheap food" states a wish, and asks nothing
            informed |= set(self._constraints)
        return resolve_this((a for a in found if not (a in named and a.slot in informed)), system)

    def _spot(self, words: Words) -> Iterator[list[Act]]:
        start = 0
        while start < len(words):
            ends = range(min(len(words), start + _LONGEST_PHRASE), start, -1)
            end = next((end for end in ends if words[start:end] in self._meanings), None)
            # A title such as "Please" or "I Am" counts only where it is all that was said.
            if end and (
                end - start == len(words) or not self._everyday.issuperset(words[start:end])
            ):
                yield self._meanings[words[start:end]]
            elif end and (cues := [a for a in self._meanings[words[start:end]] if not a.value]):
                yield cues
            start = end or start + 1
