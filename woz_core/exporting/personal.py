"""What is personal in a text: an e-mail address, a phone number or a listed name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from functools import cached_property
from typing import Literal, NamedTuple

from woz_core.exporting.numbers import FEWEST_DIGITS, Numbers
from woz_core.exporting.phrases import Phrases, tokens
from woz_core.language.english import EVERYDAY, ORDINARY
from woz_core.language.tokens import UNSPACED, words_of
from woz_core.words import fold

Kind = Literal["email", "phone", "redacted"]
_SHORTEST_PIECE = 4  # digits of a number, from which a repetition of them is masked
_COMMON = 3  # a word that is in so many of the study's values and texts
_TITLES = [title + dot for title in ("mr", "mrs", "ms", "miss", "dr") for dot in ("", ".")]
_CHAR = rf"[^\W{UNSPACED}]"  # Chinese and Japanese set no space around an address
_NAME = rf"(?:{_CHAR}|-)++"
_DOT = r"(?:\s*+[(\[]dot[)\]]\s*+|\s++dot\s++)"
_ENDING = rf"[^\W\d_{UNSPACED}]{{2,}}+(?!{_NAME})"
_ADDRESS = re.compile(
    rf"(?<!{_CHAR})(?P<user>{_CHAR}(?:{_CHAR}|[.+\-'\u2019]){{0,63}}+(?:{_DOT}{_NAME}){{0,3}})(?:"
    rf"@{_NAME}(?:\.{_NAME})++"
    rf"|\s*+(?:[@\uff20]|[(\[]at[)\]])\s*+(?:{_NAME}(?:\.|\s++\.\s++|{_DOT})){{1,5}}{_ENDING}"
    rf"|\s++at\s++(?:{_NAME}{_DOT}){{1,5}}{_ENDING}"
    rf"|(?P<or_site>\s++at\s++(?:{_NAME}\.){{1,5}}[a-z]{{2,3}}(?![\w\-]))"
    rf"|@(?!\d){_NAME}(?:,[a-z]{{2,3}}\b)?"  # with its ending left out or mistyped
    r")",
    re.IGNORECASE,
)
_AT = re.compile(r"[@\uff20]|\b[aA][tT]\b")


class Find(NamedTuple):
    start: int
    end: int
    kind: Kind
    key: str  # the same however it was written: a number's digits, or the phrase as listed


class Traces(NamedTuple):
    """The parts of what one subject gave away, which a label or a reply may repeat alone."""

    words: Phrases[Kind]
    digits: str


class Detector:
    """`cells` are the entities' values, and `texts` the study's other words.

    Each word of a listed phrase is personal by itself. A common word, such as "Green" or "Road", is
    so only after a title such as "Mr", and among the `Traces` of a subject who gave the phrase or a
    rarer word of it.
    """

    def __init__(
        self,
        cells: Set[str],
        texts: Collection[str] = (),
        listed: Collection[str] = (),
        ids: Iterable[str] = (),
    ) -> None:
        self._texts = [*cells, *texts]
        self._numbers = Numbers(self._texts)
        self._addresses = {find.key for text in self._texts for find in _addresses(text)}
        self._listed, self._common = Phrases[str](), defaultdict[str, list[str]](list)
        for phrase in (*listed, *ids):
            self._listed.add(phrase, phrase)
        parts = [(word, phrase) for phrase in listed for word in _name_parts(phrase)]
        sought = Phrases[str]()
        for word in (*listed, *(word for word, _ in parts)):
            sought.add(word, fold(word))
        self._values, uses = Phrases[None](), Counter[str]()  # the values that hold such a word
        for text in self._texts if listed else ():
            if found := {word for _, _, word in sought.find(text)}:
                uses.update(found)
                if text in cells:
                    self._values.add(text, None)
        for word, phrase in parts:
            for title in _TITLES:
                self._listed.add(f"{title} {word}", phrase)
            if fold(word) in ORDINARY or uses[fold(word)] >= _COMMON:
                self._common[phrase].append(word)
            else:
                self._listed.add(word, phrase)

    def find(self, text: str) -> list[Find]:
        """They may overlap."""
        finds = [find for find in _addresses(text) if find.key not in self._addresses]
        for start, end, digits in self._numbers.find(text):
            if len(digits) >= FEWEST_DIGITS:
                finds.append(Find(start, end, "phone", digits))
        finds += [Find(start, end, "redacted", key) for start, end, key in self._listed.find(text)]
        return finds and self._outside_values(text, finds)

    def traces(self, finds: Iterable[tuple[str, Find]]) -> Traces:
        """Of what was found in these texts."""
        words, digits = Phrases[Kind](), set()
        for text, find in finds:
            if find.kind == "phone":
                digits.add(find.key)
            elif find.kind == "email":
                parts = _address_parts(text[find.start : find.end])[:-1]
                for word in set(parts) - self._vocabulary:
                    if len(word) > 2 and word.isalpha():
                        words.add(word, "email")
            else:
                for word in self._common.get(find.key, ()):
                    words.add(word, "redacted")
        return Traces(words, " ".join(digits))

    def find_traces(self, text: str, traces: Traces) -> list[Find]:
        finds = [Find(start, end, kind, "") for start, end, kind in traces.words.find(text)]
        for start, end, digits in self._numbers.find(text) if traces.digits else ():
            if len(digits) >= _SHORTEST_PIECE and digits in traces.digits:
                finds.append(Find(start, end, "phone", digits))
        return finds and self._outside_values(text, finds)

    def _outside_values(self, text: str, finds: Sequence[Find]) -> list[Find]:
        reach = [0] * len(text)  # at each place, the end of the values that cover it
        for start, end, _ in self._values.find(text):
            reach[start:end] = (max(end, other) for other in reach[start:end])
        return [find for find in finds if reach[find.start] < find.end]

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {*ORDINARY, *(token for text in self._texts for token in tokens(text))}


def merged(finds: Iterable[Find]) -> list[Find]:
    """In order, with those that overlap made one, of the first one's kind."""
    apart: list[Find] = []
    for find in sorted(finds, key=lambda find: (find.start, -find.end)):
        if apart and find.start < apart[-1].end:
            apart[-1] = apart[-1]._replace(end=max(apart[-1].end, find.end))
        else:
            apart.append(find)
    return apart


def masked(text: str, finds: Iterable[Find]) -> str:
    parts, place = [], 0
    for start, end, kind, _ in merged(finds):
        parts += [text[place:start], f"[{kind}]"]
        place = end
    return "".join([*parts, text[place:]])


def _addresses(text: str) -> Iterator[Find]:
    possible = "@" in text or (("." in text or "dot" in text.lower()) and _AT.search(text))
    for match in _ADDRESS.finditer(text) if possible else ():
        # "Look at example.org" names a site, whereas "annika at example.org" is an address.
        if not (match["or_site"] and fold(match["user"]) in ORDINARY):
            yield Find(*match.span(), "email", " ".join(_address_parts(match[0])))


def _address_parts(address: str) -> list[str]:
    return [word for word in tokens(address) if word.isalnum() and word not in ("at", "dot")]


def _name_parts(phrase: str) -> Iterator[str]:
    """Its words, also run together and as an understander spells them. Not initials or "van"."""
    if any(_addresses(phrase)):
        return
    yield from ["".join(words)] if len(words := phrase.split()) > 1 else ()
    for word in re.findall(r"[^\s,;.@()\"\-]+", phrase):
        minor = word.islower() and (word in EVERYDAY or (len(word) < 4 and not phrase.islower()))
        if any(map(str.isalpha, word)) and not minor:
            yield from (own for own in (word, " ".join(words_of(word))) if len(own) > 1)
