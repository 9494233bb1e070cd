"""Typed text as words and clauses, in any script."""

import re
import unicodedata
from typing import NamedTuple

# Scripts that put no spaces between words count each character as one.
UNSPACED = "\u0e00-\u0eff\u1000-\u1049\u1780-\u17d3\u3040-\u30ff\u3400-\u9fff"
_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]+|[{_VOWEL_SIGNS}]+)+")
_LEFT_OUT = re.compile("['`\u2019\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]")
_CLAUSE_END = re.compile(r"((?:[;!?\n\u3001\u3002\u060c\u061f\u0964]|[.,](?!\d))+)")

Words = tuple[str, ...]


class Sentence(NamedTuple):
    words: Words
    clauses: list[int]  # each word's
    questions: set[int]  # the clauses that end in a question mark

    def breaks_at(self, place: int) -> bool:
        return place in (0, len(self.words)) or self.clauses[place - 1] != self.clauses[place]

    def is_clause(self, start: int, end: int) -> bool:
        return self.breaks_at(start) and self.breaks_at(end)


def _plain(text: str) -> str:
    """Without case, apostrophes or accents, which people leave out when they type."""
    if text.isascii():
        return _LEFT_OUT.sub("", text.lower())
    apart = unicodedata.normalize("NFKD", text.replace("\u00b4", "")).casefold()
    return unicodedata.normalize("NFC", _LEFT_OUT.sub("", apart))


def words_of(text: str) -> Words:
    return tuple(_WORD.findall(_plain(text)))


def parse(text: str) -> Sentence:
    words: list[str] = []
    clauses, questions = [], set()
    for place, part in enumerate(_CLAUSE_END.split(_plain(text))):
        if place % 2 == 0:
            found = _WORD.findall(part)
            words += found
            clauses += [place // 2] * len(found)
        elif "?" in part or "\u061f" in part:
            questions.add(place // 2)
    return Sentence(tuple(words), clauses, questions)
