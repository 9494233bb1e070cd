"""Finding the entities that fit a query, at a cost that follows the rarest value in it.

A query is an array with the wanted value of each searchable slot. From place SEARCHABLE on, it may
list values that an entity must not have, up to a NONE.
"""

from typing import NamedTuple

import numpy as np

from woz_core.compiled import Array, entry, kernel
from woz_core.compiled.bits import has, lowest, size
from woz_core.limits import MAX_CONSTRAINT_SLOTS
from woz_core.state.coded import NONE

SEARCHABLE = MAX_CONSTRAINT_SLOTS + 1  # the name too
WORD = 63  # entities in one word of a set


class Index(NamedTuple):
    """For each value, the entities that hold it, as words of bits with empty words left out."""

    constraints: int  # how many there are; this is also the number of the name slot
    slots: int
    first_value: Array  # [searchable slots + 1] where each slot's values start
    cells: Array  # [entities, searchable slots] each entity's first value, or NONE
    start: Array  # [values + 1] where each value's words start
    words: Array  # [words, 2] each word's place in the full set, and its bits
    spoken: int  # the longest list of each kind; 0 in a study with no lists
    shown: int
    variety: Array  # [searchable slots] the chance that two entities differ in the slot
    filled: Array  # [entities] the set of slots for which each has a value


def build_index(
    filled: Array, first_value: Array, cells: Array, pairs: Array, lists: tuple[int, int]
) -> Index:
    """`pairs` holds a row (value, entity) for every value that an entity has.

    `filled` is [slots, entities], and says which cells of the table are not empty.
    """
    width = len(cells) // WORD + 1
    keys, word_of_pair = np.unique(pairs[:, 0] * width + pairs[:, 1] // WORD, return_inverse=True)
    bits = np.zeros(len(keys), np.int64)
    np.bitwise_or.at(bits, word_of_pair, np.int64(1) << (pairs[:, 1] % WORD))
    start = np.searchsorted(keys // width, np.arange(first_value[-1] + 1))
    words = np.column_stack([keys % width, bits])
    shares = (np.bincount(column - NONE) / len(column) for column in cells.T)
    variety = np.array([1 - share @ share for share in shares])
    slots, sets = len(filled), (1 << np.arange(len(filled))) @ filled
    return Index(cells.shape[1] - 1, slots, first_value, cells, start, words, *lists, variety, sets)


@kernel
def _word(index: Index, value: int, place: int) -> int:
    if value >= len(index.start) - 1:  # a value from outside the study, which no entity has
        return 0
    # A value leaves out only so many words, so a common one's is found at once.
    first, end = index.start[value], index.start[value + 1]
    low = max(first, end - (len(index.cells) // WORD + 1 - place))
    high = min(end, first + place + 1)
    while low < high:
        middle = (low + high) >> 1
        if index.words[middle, 0] == place:
            bits: int = index.words[middle, 1]
            return bits
        if index.words[middle, 0] < place:
            low = middle + 1
        else:
            high = middle
    return 0


@kernel
def holds(index: Index, entity: int, value: int) -> bool:
    """Whether an entity meets one constraint. NONE and ANY ask for nothing."""
    return value < 0 or has(_word(index, value, entity // WORD), entity % WORD)


@kernel
def first_holder(index: Index, value: int) -> int:
    """The first entity with a value, which some entity must have."""
    word = index.start[value]
    return int(WORD * index.words[word, 0] + lowest(index.words[word, 1]))


@kernel
def _refused(index: Index, query: Array, place: int) -> int:
    """One word of the set of entities that hold a value which the query refuses."""
    bits, n = 0, SEARCHABLE
    while n < len(query) and query[n] != NONE:
        bits |= _word(index, query[n], place)
        n += 1
    return bits


@kernel
def fits(index: Index, entity: int, query: Array) -> bool:
    for slot in range(index.constraints + 1):
        if not holds(index, entity, query[slot]):
            return False
    return not has(_refused(index, query, entity // WORD), entity % WORD)


@kernel
def search(index: Index, query: Array, found: Array) -> int:
    """Fill `found` with the first entities that fit `query`, and return how many it then holds."""
    return _scan(index, query, found, False)


@kernel
def _scan(index: Index, query: Array, found: Array, counts_all: bool) -> int:
    rarest, fewest = NONE, len(index.cells) + 1
    for slot in range(index.constraints + 1):
        value = query[slot]
        if value >= len(index.start) - 1:
            return 0
        if value >= 0 and index.start[value + 1] - index.start[value] < fewest:
            rarest, fewest = value, index.start[value + 1] - index.start[value]
    count = 0
    if rarest == NONE and (len(query) <= SEARCHABLE or query[SEARCHABLE] == NONE):
        while count < min(len(found), len(index.cells)):
            found[count] = count
            count += 1
        return len(index.cells) if counts_all else count
    for word in range(len(index.cells) // WORD + 1 if rarest == NONE else fewest):
        if rarest == NONE:
            place, bits = word, ~(-1 << min(WORD, len(index.cells) - WORD * word))
        else:
            at = index.start[rarest] + word
            place, bits = index.words[at, 0], index.words[at, 1]
        for slot in range(index.constraints + 1):
            if bits and query[slot] >= 0 and query[slot] != rarest:
                bits &= _word(index, query[slot], place)
        bits &= ~_refused(index, query, place)
        while bits and count < len(found):
            found[count] = WORD * place + lowest(bits)
            bits &= bits - 1
            count += 1
        if counts_all:
            count += size(bits)
        elif count == len(found):
            break
    return count


@kernel
def search_and_count(index: Index, query: Array, found: Array) -> int:
    """Like `search`, but it returns how many fit in all."""
    return _scan(index, query, found, True)


find = entry(search)  # for calls from Python
