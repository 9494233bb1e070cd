"""A user model in the very situations that real users were in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simulator.chance import Stream
from simulator.users import moves
from simulator.users.model import CUE, UNTILTED, Tilt, UserModel, choose_move
from simulator.users.observations import Observed
from simulator.users.reading import MOVE_TYPES
from simulator.users.scoring import move_chances, users_of
from simulator.users.state import NEEDS, PROMPTS, User
from woz_core.compiled import Array, Records, entry
from woz_core.state.coded import CodedTurn
from woz_core.state.index import Index

CLOSE, TOLERABLE = 0.1, 0.4  # differences in probability, for SUPER
THIN = 10  # observations, under which the agenda user has about half the say or more


class Overlap(NamedTuple):
    """Counts of acts, each with its slot and value."""

    shared: int
    simulated: int
    real: int


class ThinContext(NamedTuple):
    system: str
    user_needs: str
    observed: int
    share: float  # of simulated turns


def bigram_losses(fitted: Sequence[Observed], tested: Sequence[Observed]) -> Array:
    """The field's baseline: the user's act types given the system's, with add-0.1 smoothing."""
    pairs = Counter((turn.situation.habits[CUE], turn.types) for turn in fitted)
    cues = Counter(turn.situation.habits[CUE] for turn in fitted)
    outcomes = len({turn.types for turn in (*fitted, *tested)})
    keys = ((turn.situation.habits[CUE], turn.types) for turn in tested)
    return -np.log([(pairs[key] + 0.1) / (cues[key[0]] + 0.1 * outcomes) for key in keys])


@entry
def _speak_for(
    users: Records[User],
    model: UserModel,
    tilt: Tilt,
    index: Index,
    stream: Stream,
    said: Records[CodedTurn],
) -> None:
    for n in range(len(users)):
        move = choose_move(users[n], model, tilt, stream)
        moves.speak(users[n], model.size, tilt.size, index, move, stream, said[n])


def overlap(model: UserModel, index: Index, turns: Sequence[Observed], seed: int) -> Overlap:
    """The model takes each real turn, and its acts are held against the real ones."""
    stream, said = Stream.one(), CodedTurn.many(len(turns))
    stream.state = np.uint64(seed)
    _speak_for(users_of(turns), model, UNTILTED, index, stream, said)
    table = np.asarray(said)
    acts = table["acts"][["type", "slot", "value"]]
    made = [set(row[:length].tolist()) for row, length in zip(acts, table["length"], strict=True)]
    shared = sum(len(own.intersection(turn.rows)) for own, turn in zip(made, turns, strict=True))
    return Overlap(shared, sum(map(len, made)), sum(len(turn.rows) for turn in turns))


def super_scores(model: UserModel, turns: Sequence[Observed]) -> list[float]:
    """SUPER (Rieser and Lemon 2006) for each kind of system turn, from -1 to 1.

    A set of act types counts as simulated if the model would give it at least half a time.
    """
    chances, contexts = move_chances(model, turns), defaultdict(list)
    for n, turn in enumerate(turns):
        contexts[turn.situation.habits[CUE]].append(n)
    scores = []
    for rows in contexts.values():
        real, expected = Counter(turns[n].types for n in rows), defaultdict[int, float](float)
        for types, times in zip(MOVE_TYPES, chances[rows].sum(axis=0), strict=True):
            expected[types] += times
        made = {types for types, times in expected.items() if times >= 0.5}
        gaps = [abs(real[types] - expected[types]) / len(rows) for types in made & real.keys()]
        variety = sum(1 if gap < CLOSE else 0 if gap < TOLERABLE else -gap for gap in gaps)
        scores.append((variety - len(made ^ real.keys())) / len(made | real.keys()))
    return scores


def thin_contexts(fitted: Sequence[Observed], simulated: Sequence[Observed]) -> list[ThinContext]:
    """Situations that simulated users get into, and the corpus hardly shows. Commonest first."""
    seen, met = (
        Counter(turn.situation.move[:2] for turn in turns) for turns in (fitted, simulated)
    )
    return [
        ThinContext(PROMPTS[prompt], NEEDS[need], seen[prompt, need], times / len(simulated))
        for (prompt, need), times in met.most_common()
        if seen[prompt, need] < THIN
    ]
