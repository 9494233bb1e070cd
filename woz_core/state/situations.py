"""Kinds of state and of action, coarse enough for a small corpus to be counted in.

They mean the same whatever tracker and summary a policy has.
"""

import numpy as np

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.state import actions as kinds
from woz_core.state import belief as moves
from woz_core.state.belief import PLAUSIBLE, Belief, top_request
from woz_core.state.coded import NONE
from woz_core.state.doubts import weakest
from woz_core.state.index import Index

DOUBTFUL = 0.7
_PHASES = (
    *("nothing is known", "an offer fits"),
    *("one slot is known and several match", "one is doubtful and several match"),
    *("there are matches", "there are matches for a doubtful value"),
    *("nothing matches", "nothing matches a doubtful value"),
)
_TURNS = ("after a wish", "after a turn with no wish", "after a turn that was not understood")
STATES = tuple(f"{phase}, {turn}" for phase in _PHASES for turn in _TURNS)

_ACTIONS = {
    "request": [moves.ASK],
    "confreq": [kinds.CONFREQ, kinds.NARROW],
    "confirm": [moves.CONFIRM],
    "select": [moves.SELECT],
    "offer": [moves.OFFER, kinds.BY_CONSTRAINTS, kinds.BY_NAME],
    "relax": [kinds.RELAX],
    "speak": [kinds.SPEAK],
    "show": [kinds.SHOW],
    "alternative": [moves.ALTERNATIVE],
    "answer": [moves.ANSWER, kinds.CHECK, kinds.MORE],
    "reqmore": [moves.REQMORE],
    "repeat": [moves.REPEAT],
    "restart": [moves.WELCOME, kinds.GREET],
    "bye": [moves.BYE],
}
ACTIONS = tuple(_ACTIONS)
Support = dict[str, dict[str, int]]  # how often a corpus shows each of ACTIONS in each of STATES
# For each kind of summary action, its place in ACTIONS.
ACTION_OF = np.array(
    [next(n for n, own in enumerate(_ACTIONS.values()) if k in own) for k in range(kinds.KINDS)]
)


@kernel
def state_of(belief: Belief, index: Index) -> int:
    """Its place in STATES."""
    least, sure = weakest(belief, index)
    if belief.offer_fits:
        phase = 1
    elif least == NONE and belief.query[index.constraints] == NONE:
        phase = 0
    else:
        settled = 0
        for slot in range(index.constraints + 1):
            settled += belief.query[slot] != NONE
        early = settled == 1 < index.constraints and belief.matches > 1
        phase = (2 if early else 4 if belief.matches else 6) + (sure < DOUBTFUL)
    wish = max(belief.informed, belief.reqalts, belief.bye, belief.choosing, belief.again)
    if max(wish, top_request(belief, index) * (belief.offer != NONE)) >= PLAUSIBLE:
        return phase * len(_TURNS)
    return phase * len(_TURNS) + (2 if belief.silent >= 0.5 else 1)


@entry
def _states(beliefs: Records[Belief], index: Index, states: Array) -> None:
    for lane in range(len(beliefs)):
        states[lane] = state_of(beliefs[lane], index)


def states_of(beliefs: Records[Belief], index: Index) -> Array:
    states = np.empty(len(beliefs), np.int64)
    _states(beliefs, index, states)
    return states
