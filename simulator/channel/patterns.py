"""Error patterns, and the compiled step that applies one to a turn.

A pattern is an n-best list written relative to the true acts: "the second act's slot, with a wrong
value, at 0.6". It keeps the list's length, its scores and the truth's place together, as they
occurred, and it fits any turn of the same move, whatever the values.
"""

from typing import Any, NamedTuple

import numpy as np

from simulator.chance import Stream, below, fraction, member, mix, uniform
from simulator.tables import PRIOR_WEIGHT
from simulator.users.moves import MOVES
from simulator.users.state import MOST
from woz_core.compiled import Array, Records, kernel
from woz_core.compiled.bits import has
from woz_core.state import coded
from woz_core.state.coded import ANY, NONE, CodedAct, CodedTurn, add_act
from woz_core.state.index import Index

# A pattern's slot is a slot's own number, NONE, or one of these.
ASKED = -2  # the slot that the system asked about
OTHER = -3  # any slot that the turn does not mention
OWN = -4  # the first true act's slot; the second's is OWN - 1, and so on
# Its value is NONE, ANY, SAME or a wrong value: 2k for the kth if no entity has it, else 2k + 1.
SAME = -3

# Patterns are grouped by move, slots in the turn, whether it opens with dontcare, and whether the
# top hypothesis is wrong.
GROUPS = (len(MOVES), MOST + 1, 2, 2)
NO_TOPIC, DONTCARE_TOPIC, FIRST_SLOT_TOPIC = range(3)

PatternAct = tuple[int, int, int, int, float]  # the fields of a CodedAct
Pattern = list[PatternAct]


class Bank(NamedTuple):
    """Patterns in order of their group."""

    groups: Array  # [groups + 1] where each group's patterns start
    starts: Array  # [patterns + 1] where each pattern's acts start
    acts: Records[CodedAct]


class Channel(NamedTuple):
    error: Array  # [move, topic] how often the top hypothesis is wrong
    spread: float  # from 0 to 1: how far that differs between good and bad calls
    seen: Bank  # from the corpus
    made: Bank  # parametric, for the groups of which the corpus has few


def make_bank(patterns: dict[tuple[int, ...], list[Pattern]]) -> Bank:
    grouped = [patterns.get(group, []) for group in np.ndindex(GROUPS)]
    flat = [pattern for group in grouped for pattern in group]
    acts: Any = np.array([act for pattern in flat for act in pattern], CodedAct.dtype)
    return Bank(np.cumsum([0, *map(len, grouped)]), np.cumsum([0, *map(len, flat)]), acts)


@kernel
def topic_of(slot: int, value: int) -> int:
    """What a turn is about, going by its first act with a slot."""
    if slot == NONE:
        return NO_TOPIC
    return DONTCARE_TOPIC if value == ANY else FIRST_SLOT_TOPIC + slot


@kernel
def with_odds(error: Any, factor: Any) -> Any:
    """The error rate whose odds are `factor` times as high."""
    return error * factor / (error * factor + 1 - error)


@kernel
def on_a_call(error: Any, spread: float, quality: int) -> Any:
    """The error rate on a good (-1), usual (0) or bad (1) call. Its mean stays `error`."""
    return error + quality * spread * np.minimum(error, 1 - error)


@kernel
def transmit(
    channel: Channel,
    index: Index,
    stream: Stream,
    noise: float,
    quality: int,
    move: int,
    asked: int,
    said: CodedTurn,
    heard: CodedTurn,
) -> bool:
    """Write the n-best list for `said` to `heard`, and return whether its top is wrong.

    `noise` is a factor on the odds of that.
    """
    topic, count = NO_TOPIC, 0
    for n in range(said.length - 1, -1, -1):
        if said.acts[n].slot != NONE:
            topic, count = topic_of(said.acts[n].slot, said.acts[n].value), count + 1
    error = with_odds(channel.error[move, topic], noise)
    wrong = uniform(stream) < on_a_call(error, channel.spread, quality)
    group = ((move * (MOST + 1) + count) * 2 + (topic == DONTCARE_TOPIC)) * 2 + wrong
    seen = channel.seen.groups[group + 1] - channel.seen.groups[group]
    bank = channel.seen if below(stream, seen + PRIOR_WEIGHT) < seen else channel.made
    pattern = bank.groups[group] + below(stream, bank.groups[group + 1] - bank.groups[group])
    heard.length = 0
    for n in range(bank.starts[pattern], bank.starts[pattern + 1]):
        _apply(bank.acts[n], index, mix(stream.state, NONE - 1), asked, said, heard)
    return bool(wrong)


@kernel
def _apply(
    edit: CodedAct, index: Index, salt: Any, asked: int, said: CodedTurn, heard: CodedTurn
) -> None:
    """`salt` is the same for a whole list, so that a wrong value recurs across its hypotheses."""
    slot, truth = edit.slot, NONE
    if slot <= OWN:
        slot, truth = said.acts[OWN - slot].slot, said.acts[OWN - slot].value
    elif slot == ASKED:
        slot = asked
    elif slot != NONE:
        free = (1 << (index.slots if edit.type == coded.REQUEST else index.constraints + 1)) - 1
        for n in range(said.length):
            if said.acts[n].slot != NONE:
                free &= ~(1 << said.acts[n].slot)
        if slot == OTHER or not has(free, slot):
            free &= ~(1 << index.constraints)
            slot = member(free, fraction(salt)) if free else NONE
    value = edit.value
    vague = edit.type == coded.INFORM and value == ANY  # may lack a slot: "I don't mind"
    if vague and slot == NONE:
        slot = asked  # as a live system would take it
    if (value != NONE and slot > index.constraints) or (slot == NONE != edit.slot and not vague):
        return  # this turn has no slot that the edit could apply to
    if value == SAME:
        value = truth
    elif value >= 0:
        value = NONE if slot == NONE else _wrong_value(index, slot, truth, value, salt)
    act = add_act(heard, edit.type, slot, value)
    act.hypothesis, act.score = edit.hypothesis, edit.score


@kernel
def _wrong_value(index: Index, slot: int, truth: int, which: int, salt: Any) -> int:
    where = fraction(mix(salt, 64 * which + slot))
    first, count = index.first_value[slot], index.first_value[slot + 1] - index.first_value[slot]
    value: int = index.cells[int(where * len(index.cells)), slot] if which & 1 else NONE
    if value == NONE:
        value = first + int(where * count)
    if value != truth:
        return value
    step = 1 + int(fraction(mix(salt, 64 * which + slot + 32)) * (count - 1))
    return int(first + (value - first + step) % count) if count > 1 else ANY
