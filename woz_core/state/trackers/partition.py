"""The Hidden Information State tracker (Young et al. 2010).

A partition is the set of goals that share some values and leave the other slots open. Each
hypothesis splits each partition into those goals that it fits, weighed by how well it suits them.
Equal partitions are merged, and the likeliest are kept. Since a partition is a whole goal, values
that were heard together stand or fall together.
"""

from typing import Annotated

from woz_core.compiled import Array, Float, Int, Mask, Record, Records, entry, kernel, shaped
from woz_core.state import coded
from woz_core.state.belief import Belief, chance_of, clear, place
from woz_core.state.coded import NONE
from woz_core.state.index import SEARCHABLE, Index
from woz_core.state.trackers.evidence import Evidence, claim
from woz_core.state.trackers.intentions import close_turn, open_turn

KEPT = 12
# How well an act suits a partition, against 1 for giving an open slot a value.
RESTATES, CHANGES, DENIES_OWN = 1.5, 1.0, 0.5


class Partition(Record):
    """A slot's grounding state: initial, user-informed (it has a value), or one of the masks."""

    p: Float
    key: Int  # a hash of the values
    queried: Mask
    grounded: Mask
    denied: Mask
    values: Annotated[Array, shaped(Int, SEARCHABLE)]


class Beam(Record):
    count: Int
    new_count: Int
    old: Annotated[Records[Partition], shaped(Partition, KEPT)]
    new: Annotated[Records[Partition], shaped(Partition, KEPT + 1)]  # the last is being worked out


@kernel
def _copy(to: Partition, source: Partition, index: Index) -> None:
    to.p, to.key, to.queried = source.p, source.key, source.queried
    to.grounded, to.denied = source.grounded, source.denied
    for slot in range(index.constraints + 1):
        to.values[slot] = source.values[slot]


@kernel
def _split(child: Partition, belief: Belief, index: Index, evidence: Evidence, first: int) -> int:
    """Apply the hypothesis that starts at act `first`, and return where the next one starts."""
    heard, n = belief.heard, first
    child.p *= heard.acts[first].score
    while n < heard.length and heard.acts[n].hypothesis == heard.acts[first].hypothesis:
        slot, value, denies = claim(evidence, index, heard.acts[n])
        agrees = heard.acts[n].type == coded.AFFIRM
        n += 1
        if slot == NONE:
            continue
        bit, held = 1 << slot, child.values[slot]
        if denies and held == value:
            child.p, child.values[slot] = child.p * DENIES_OWN, NONE
            child.denied, child.grounded = child.denied | bit, child.grounded & ~bit
        elif not denies:
            child.p *= RESTATES if held == value else 1.0 if held == NONE else CHANGES
            child.grounded = child.grounded & ~bit | bit * (agrees or held == value)
            child.values[slot], child.denied = value, child.denied & ~bit
    return n


@kernel
def _keep(beam: Beam, index: Index) -> None:
    """Merge the child with its equal, or let it take the place of the least likely partition."""
    child, least = beam.new[KEPT], 0
    child.key = 0
    for slot in range(index.constraints + 1):
        child.key = (child.key * 1_000_003 + int(child.values[slot]) + 3) & (1 << 62) - 1
    for n in range(beam.new_count):
        other = beam.new[n]
        if other.key == child.key:
            if child.p > other.p:
                other.grounded, other.denied = child.grounded, child.denied
            other.p += child.p
            return
        least = n if other.p < beam.new[least].p else least
    if beam.new_count < KEPT:
        least, beam.new_count = beam.new_count, beam.new_count + 1
    elif child.p <= beam.new[least].p:
        return
    _copy(beam.new[least], child, index)


@kernel
def _update(beam: Beam, belief: Belief, index: Index, evidence: Evidence) -> None:
    if belief.blank:
        root, beam.count = beam.old[0], 1
        root.p, root.queried, root.grounded, root.denied = 1.0, 0, 0, 0
        root.values[:] = NONE
    heard, child, silence, last = belief.heard, beam.new[KEPT], 1.0, NONE
    for n in range(heard.length):
        act = heard.acts[n]
        silence, last = silence - act.score * (act.hypothesis != last), act.hypothesis
    beam.new_count = 0
    for parent in range(beam.count):
        beam.old[parent].queried = evidence.questioned
        n = 0
        while n < heard.length:
            _copy(child, beam.old[parent], index)
            n = _split(child, belief, index, evidence, n)
            _keep(beam, index)
        _copy(child, beam.old[parent], index)
        child.p *= max(silence, 1e-9)
        _keep(beam, index)


@kernel
def _publish(beam: Beam, belief: Belief, index: Index) -> None:
    """Normalise, and give the belief each slot's marginal and the two best partitions."""
    total = belief.top = belief.second = 0.0
    for n in range(beam.new_count):
        total += beam.new[n].p
    for slot in range(index.constraints + 1):
        clear(belief, slot)
    beam.count = 0
    for n in range(beam.new_count):
        partition = beam.new[n]
        partition.p /= total
        if partition.p < 1e-6:
            continue
        _copy(beam.old[beam.count], partition, index)
        beam.count += 1
        belief.second = max(belief.second, min(belief.top, partition.p))
        if partition.p > belief.top:
            belief.top, belief.grounded = partition.p, partition.grounded
            belief.denied = partition.denied & partition.queried
        for slot in range(index.constraints + 1):
            value = partition.values[slot]
            if value != NONE:
                place(belief, slot, value, chance_of(belief, slot, value) + partition.p)


@entry
def track(
    beliefs: Records[Belief], beams: Records[Beam], evidence: Evidence, index: Index, _: Array
) -> None:
    for lane in range(len(beliefs)):
        if open_turn(beliefs[lane], index, evidence):
            _update(beams[lane], beliefs[lane], index, evidence)
            _publish(beams[lane], beliefs[lane], index)
            close_turn(beliefs[lane], index, evidence)
