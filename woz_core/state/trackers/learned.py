"""A discriminative tracker: one small network scores each candidate value by its history.

It sees no value's or slot's identity, so the same weights serve every value, seen or not.
"""

import math

from woz_core.compiled import Array, Records, entry, kernel
from woz_core.state.belief import Belief, clear, place
from woz_core.state.index import Index
from woz_core.state.trackers.evidence import Evidence
from woz_core.state.trackers.history import DENIED, FEATURES, FOCUS, HIDDEN, History, remember
from woz_core.state.trackers.intentions import close_turn, open_turn

# The weights are four arrays end to end: each layer's matrix, and then its biases.
_BIASES = FEATURES * HIDDEN
_OUTPUT = _BIASES + HIDDEN
WEIGHTS = _OUTPUT + HIDDEN + 1


@kernel
def chance(features: Array, weights: Array, hidden: Array) -> float:
    """That one row is the user's goal."""
    for unit in range(HIDDEN):
        hidden[unit] = weights[_BIASES + unit]
    for feature in range(FEATURES):
        size = features[feature]
        if size != 0:
            for unit in range(HIDDEN):
                hidden[unit] += size * weights[feature * HIDDEN + unit]
    logit = weights[WEIGHTS - 1]
    for unit in range(HIDDEN):
        logit += max(0.0, hidden[unit]) * weights[_OUTPUT + unit]
    return 1 / (1 + math.exp(-max(-30.0, logit)))


@kernel
def _publish(history: History, belief: Belief, slot: int, weights: Array) -> None:
    """Until it has weights, it believes what the focus rule does."""
    total, chances = 1e-30, history.chances
    for row in range(history.counts[slot]):
        features = history.features[slot, row]
        fitted = len(weights) == WEIGHTS
        chances[row] = chance(features, weights, history.hidden) if fitted else features[FOCUS]
        total += chances[row]
    for row in range(1, history.counts[slot]):
        # Denials are too rare to learn well, and a system must not confirm a value for ever.
        denied = history.features[slot, row, DENIED] * (history.words.length == 0)
        place(belief, slot, history.values[slot, row], min(1.0 - denied, chances[row] / total))


@entry
def track(
    beliefs: Records[Belief],
    histories: Records[History],
    evidence: Evidence,
    index: Index,
    weights: Array,
) -> None:
    for lane in range(len(beliefs)):
        belief, history = beliefs[lane], histories[lane]
        if open_turn(belief, index, evidence):
            remember(history, belief, index, evidence)
            for slot in range(index.constraints + 1):
                clear(belief, slot)
                if history.counts[slot] > 1:
                    _publish(history, belief, slot, weights)
            close_turn(belief, index, evidence)
