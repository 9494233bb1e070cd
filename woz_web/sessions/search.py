"""The wizard's search of the whole table: ranked, and blind to case, accents and punctuation."""

from array import array
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from woz_core.acts import NAME
from woz_core.language.tokens import words_of
from woz_core.study.domain import Entity
from woz_core.words import fold

# What a word of the query scores for where it is found in a word of the table.
WHOLE, START, INSIDE = 6, 4, 1
# The factor on that for the cell, to which the word's share of the cell is added.
IN_NAME, ELSEWHERE = 4, 3
_GAP = " "


def _letters(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _words(text: str) -> tuple[str, ...]:
    """A text of nothing but punctuation, such as the title "?", is a word itself."""
    return words_of(text) or tuple(fold(text).split())


def _terms(cell: str) -> dict[str, float]:
    """A cell's words, each with its share of the cell. "AC/DC" is also found as "acdc"."""
    words, chunks = _words(cell), cell.split()
    terms = dict.fromkeys(words, 1 / len(set(words))) if words else {}
    if len(words) > len(chunks):
        for parts in map(words_of, chunks):
            terms.setdefault("".join(parts), len(parts) / len(words))
    return terms


class EntitySearch:
    """An inverted index, from each word to the rows that hold it."""

    def __init__(self, entities: Sequence[Entity]) -> None:
        numbers: dict[str, int] = {}
        words, weights, starts = array("i"), array("f"), array("q", [0])

        @cache
        def postings(cell: str, factor: int) -> tuple[list[int], list[float]]:
            terms = _terms(cell)
            return (
                [numbers.setdefault(term, len(numbers)) for term in terms],
                [factor + share for share in terms.values()],
            )

        for entity in entities:
            for slot, cell in entity.items():
                own_words, own_weights = postings(cell, IN_NAME if slot == NAME else ELSEWHERE)
                words.extend(own_words)
                weights.extend(own_weights)
            starts.append(len(words))
        # All the words, each between two gaps, so that one pass finds a string in any of them.
        self._letters = _letters(_GAP.join(["", *numbers, ""]))
        self._gaps = np.flatnonzero(self._letters == ord(_GAP))
        by_row = csr_array((weights, words, starts), shape=(len(entities), len(numbers)))
        self._by_word = by_row.T.tocsr()

    def find(self, text: str) -> list[int]:
        """The rows that hold every word of `text`, the best first and equals in table order."""
        total = np.zeros(self._by_word.shape[1])
        rows = np.arange(len(total))
        for word in dict.fromkeys(_words(text)):
            scores = self._scores(word)
            total += scores
            if not len(rows := rows[scores[rows] > 0]):
                break
        return list(rows[np.argsort(-total[rows], kind="stable")].tolist())

    def _scores(self, word: str) -> np.ndarray:
        """Each row's score for its best occurrence of the word, or 0."""
        first, *rest = _letters(word)
        places = np.flatnonzero(self._letters == first)
        for offset, letter in enumerate(rest, 1):
            places = places[self._letters[places + offset] == letter]
        found = np.searchsorted(self._gaps, places) - 1
        begins = self._gaps[found] == places - 1
        ends = self._gaps[found + 1] == places + len(word)
        fits = np.select([begins & ends, begins], [WHOLE, START], INSIDE)
        hits, scores = self._by_word[found], np.zeros(self._by_word.shape[1])
        np.maximum.at(scores, hits.indices, np.repeat(fits, np.diff(hits.indptr)) * hits.data)
        return scores
