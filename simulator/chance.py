"""Random numbers for compiled code: SplitMix64 (Steele, Lea and Flood 2014).

A stream is one word, so each dialogue can have its own, and dialogue n meets the same user
whichever policy it talks to and whichever lane it runs in.
"""

from typing import Any

import numpy as np

from woz_core.compiled import Array, Record, Seed, kernel
from woz_core.compiled.bits import lowest, size


class Stream(Record):
    state: Seed


@kernel
def mix(seed: Any, number: int) -> Any:
    """The `number`th word of the stream that starts at `seed`."""
    word = seed + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def fraction(word: Any) -> float:
    return float(np.int64(word >> np.uint64(11))) * 2.0**-53


@kernel
def uniform(stream: Stream) -> float:
    word = mix(stream.state, 0)
    stream.state += np.uint64(0x9E3779B97F4A7C15)
    return fraction(word)


@kernel
def below(stream: Stream, count: int) -> int:
    return int(uniform(stream) * count)


@kernel
def draw(stream: Stream, probabilities: Array, total: float = 1.0) -> int:
    """An outcome by its probability. Rounding never picks one that has none."""
    left, last = uniform(stream) * total, 0
    for outcome in range(len(probabilities)):
        if probabilities[outcome] > 0:
            left, last = left - probabilities[outcome], outcome
            if left < 0:
                break
    return last


@kernel
def draw_tilted(stream: Stream, weights: Array, tilt: Array) -> int:
    """An outcome with a probability in proportion to its weight times its tilt."""
    total = 0.0
    for outcome in range(len(weights)):
        total += weights[outcome] * tilt[outcome]
    left, last = uniform(stream) * total, 0
    for outcome in range(len(weights)):
        if weights[outcome] > 0:
            left, last = left - weights[outcome] * tilt[outcome], outcome
            if left < 0:
                break
    return last


@kernel
def member(slots: int, where: float) -> int:
    """The slot at a fraction of the way through a set, which must not be empty."""
    for _ in range(int(where * size(slots))):
        slots &= slots - 1
    return lowest(slots)
