"""Finding any of many phrases in a text, as whole words, in any case and however spaced."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from woz_core.language.tokens import UNSPACED
from woz_core.words import fold

_UNSPACED = f"{UNSPACED}\uac00-\ud7af"  # Korean joins its particles to a name
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u0900-\u0963\u0970-\u0dff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|\d+|(?:[^\W\d_{_UNSPACED}]+|[{_MARKS}])+|\S")
_END = ""  # the key, in a node of the trie, of the phrase that ends there


@lru_cache(100_000)
def _plain(token: str) -> str:
    return "'" if token in "\u2019`\u00b4" else fold(token) or token


def tokens(text: str) -> list[str]:
    """Words, numbers and single signs, folded."""
    return [*map(_plain, _TOKEN.findall(text))]


class Phrases[Value]:
    """A trie over tokens, so that a search takes no longer with thousands of phrases."""

    def __init__(self) -> None:
        self._root: dict[str, Any] = {}

    def add(self, phrase: str, value: Value) -> None:
        """A phrase that is there already keeps its value."""
        for form in {unicodedata.normalize(form, phrase) for form in ("NFC", "NFD")}:
            node = self._root
            for token in tokens(form):
                node = node.setdefault(token, {})
            if node is not self._root:
                node.setdefault(_END, value)

    def find(self, text: str) -> Iterator[tuple[int, int, Value]]:
        """The start, end and value of each occurrence. They may overlap."""
        if not self._root or self._root.keys().isdisjoint(words := tokens(text)):
            return
        spans = [match.span() for match in _TOKEN.finditer(text)]
        for first in range(len(words)):
            node, last = self._root, first
            while last < len(words) and (node := node.get(words[last], {})):
                if _END in node:
                    yield spans[first][0], spans[last][1], node[_END]
                last += 1
