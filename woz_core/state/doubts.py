"""What may be wrong with the query: a value that is doubtful, or a constraint that it lacks."""

from woz_core.compiled import kernel
from woz_core.compiled.bits import has
from woz_core.state.belief import CANDIDATES, CLEAR, SAMPLE, Belief, chance_of, was_offered
from woz_core.state.coded import ANY, NONE
from woz_core.state.index import SEARCHABLE, Index, search, search_and_count


@kernel
def weakest(belief: Belief, index: Index) -> tuple[int, float]:
    """The slot of the query's least sure value, and its probability. With no value, NONE and 1."""
    least, sure = NONE, 1.0
    for slot in range(index.constraints):
        if belief.query[slot] >= 0 and belief.p[slot, 0] <= sure:
            least, sure = slot, belief.p[slot, 0]
    return least, sure


@kernel
def unheard(belief: Belief, slot: int) -> float:
    """The chance that the user has a constraint on a slot for which the query has no value."""
    if belief.query[slot] != NONE:
        return float((1 - belief.p[slot, 0]) * (belief.query[slot] == ANY))
    faint, rest = 0.0, 1.0
    for rank in range(CANDIDATES):
        faint += belief.p[slot, rank] * (belief.values[slot, rank] >= 0)
        rest -= belief.p[slot, rank]
    return float(faint + max(0.0, rest) * belief.care[slot])


@kernel
def narrowing(belief: Belief, index: Index, slot: int) -> float:
    """The share of the matches that differ from the first in this slot.

    The first few of many matches may be alike just because the table is sorted, so for a large
    result the whole table's figure is taken.
    """
    if belief.sampled >= SAMPLE:
        return float(index.variety[slot])
    differ = 0
    for n in range(1, belief.sampled):
        differ += index.cells[belief.found[n], slot] != index.cells[belief.found[0], slot]
    return differ / max(1, belief.sampled)


@kernel
def risk(belief: Belief, index: Index, slot: int) -> float:
    """The chance that a question about this slot would change what is offered."""
    if belief.query[slot] >= 0 or belief.offer_fits or belief.query[index.constraints] != NONE:
        return 0.0
    return unheard(belief, slot) * narrowing(belief, index, slot)


@kernel
def likeliest_fresh(belief: Belief, index: Index) -> int:
    """Of the first matches that were not offered, the likeliest to meet what the query lacks.

    A value counts if it was faintly heard, if many matches share it, and if the user has let it
    pass in the last offer.
    """
    sample, merits = min(belief.sampled, SAMPLE), belief.merits
    merits[:] = 0.0
    for slot in range(index.constraints * (sample > 1)):
        if belief.query[slot] < 0:
            _weigh_matches(belief, index, slot, sample)
    best, most = belief.fresh, 0.0
    for n in range(sample):
        if merits[n] > most and not was_offered(belief, belief.found[n]):
            best, most = belief.found[n], merits[n]
    return best


@kernel
def _weigh_matches(belief: Belief, index: Index, slot: int, sample: int) -> None:
    """Add to each match's merit the chance that its value is the one that was not heard."""
    cells, each = belief.cells, unheard(belief, slot) / (2 * sample)
    passed = index.cells[belief.offer, slot] if has(belief.told, slot) else NONE
    for n in range(SAMPLE):
        cells[n] = index.cells[belief.found[n], slot] if n < sample else NONE
    for n in range(sample):
        alike = sample * (cells[n] == passed)
        for other in range(SAMPLE):
            alike += cells[other] == cells[n]
        if cells[n] != NONE:
            belief.merits[n] += chance_of(belief, slot, cells[n]) + each * alike


@kernel
def rules_out(belief: Belief, index: Index, value: int) -> bool:
    """Whether the query refuses this value, and so loses an entity that has all that it wants."""
    n = SEARCHABLE
    while belief.query[n] != NONE and belief.query[n] != value:
        n += 1
    if belief.query[n] == NONE:
        return False
    for slot in range(index.constraints + 1):
        belief.wish[slot] = belief.query[slot]
    belief.wish[SEARCHABLE] = belief.wish[SEARCHABLE + 1] = NONE
    wanted = search_and_count(index, belief.wish, belief.probe)
    belief.wish[SEARCHABLE] = value
    return search_and_count(index, belief.wish, belief.probe) < wanted


@kernel
def droppable(belief: Belief, index: Index) -> int:
    """Where nothing matches, the slot of the least sure value without which something would.

    NONE if there is none. A value is dropped only once, and never if it is clear or the only one.
    It must have come after an offer, or the user must have had a chance to correct it.
    """
    if belief.matches or belief.query[index.constraints] != NONE:
        return NONE
    least, sure, values = NONE, CLEAR, 0
    for slot in range(index.constraints):
        value = belief.query[slot]
        values += value >= 0
        late = belief.offer != NONE or belief.refused or belief.questions[slot] > 0
        if value >= 0 and late and belief.p[slot, 0] < sure and not has(belief.dropped, slot):
            belief.query[slot] = NONE
            if search(index, belief.query, belief.probe):
                least, sure = slot, belief.p[slot, 0]
            belief.query[slot] = value
    return least if values > 1 else NONE
