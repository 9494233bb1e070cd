"""The `lists` summary, for information presentation: `slots`, with the size of the result.

Several matches are spoken or shown, and `offer` is for the one chosen, the only one, or none.
"""

from collections.abc import Sequence

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.limits import MAX_LIST
from woz_core.state.actions import CONFREQ, HEARD, SHOW, SPEAK
from woz_core.state.belief import CLEAR, OFFER, Belief
from woz_core.state.coded import NONE
from woz_core.state.index import Index
from woz_core.state.masks import allow, allow_confreq
from woz_core.state.summaries import slots
from woz_core.state.summaries.shape import Shape, Table, bins, crossed, level_of, one_hot

ACTIONS = {"speak": SPEAK, "show": SHOW, "confreq": CONFREQ}  # they follow those of `slots`
SIZES = (2, 3, 4, 5, 6, 7, 9, 11, 13, 16, 19, 22, 25, 28, 32, 38, 50)
TABLED_SLOTS = 12  # with more, a table has too many actions
_CHOICE = (HEARD, 0.3, 0.7)
_FEATURES = [
    *crossed(["no question would narrow", "one would"], bins("all matches", SIZES)),
    *bins("choice", _CHOICE),
]
_CHOICE_AT, _COUNT = 2 * (len(SIZES) + 1), len(_FEATURES)


def shape(constraints: Sequence[str]) -> Shape:
    table = Table.of(
        [one_hot(0, range(_CHOICE_AT)), one_hot(_CHOICE_AT, [0, 1, 1, 1]), *slots.coarse(_COUNT)]
    )
    own = slots.extended(constraints, _FEATURES, ACTIONS, "would narrow and is")
    return own._replace(table=table) if own.layout.slots <= TABLED_SLOTS else own


@kernel
def _allow(belief: Belief, index: Index, mask: Array) -> None:
    offer, first = slots.action_number(index, OFFER, NONE), len(mask) - 3
    several = mask[offer] and belief.total > 1 and not belief.offer_fits
    mask[first] = mask[first + 1] = several and belief.choosing < CLEAR
    mask[first + 2] = allow_confreq(belief, index) and belief.choosing < CLEAR
    mask[offer] = mask[offer] and (belief.choosing >= HEARD or not several)
    if mask[offer] and belief.choosing >= CLEAR:
        mask[:offer] = False


@kernel
def _would_narrow(belief: Belief, index: Index, slot: int) -> bool:
    """Whether the slot is open, and the matches differ in it."""
    if belief.query[slot] != NONE or belief.offer_fits:
        return False
    differs = belief.total > MAX_LIST
    for n in range(1, min(belief.total, MAX_LIST)):
        differs |= index.cells[belief.found[n], slot] != index.cells[belief.found[0], slot]
    return differs


@kernel
def _write_features(belief: Belief, index: Index, features: Array) -> None:
    slots.write_features(belief, index, features[_COUNT:])
    narrows = False
    for slot in range(index.constraints):
        would = _would_narrow(belief, index, slot)
        features[_COUNT + slots.open_column(index, slot)] = would
        narrows |= would
    size = level_of(belief.total * (not belief.offer_fits), SIZES)
    features[narrows * (len(SIZES) + 1) + size] = 1.0
    features[_CHOICE_AT + level_of(belief.choosing, _CHOICE)] = 1.0


@entry
def summarise(
    beliefs: Records[Belief], features: Array, mask: Array, index: Index, actions: Array
) -> None:
    features[:] = 0.0
    for lane in range(len(beliefs)):
        belief, own = beliefs[lane], features[lane]
        if not belief.idle:
            _write_features(belief, index, own)
            allow(belief, index, actions, mask[lane])
            _allow(belief, index, mask[lane])
