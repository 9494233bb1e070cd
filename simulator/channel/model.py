"""The error model as it is fitted and stored, and the channel that it gives at some error rate."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simulator.channel import patterns
from simulator.channel.parametric import parametric_bank
from simulator.channel.patterns import (
    Bank,
    Channel,
    Pattern,
    make_bank,
    on_a_call,
    topic_of,
    with_odds,
)
from simulator.tables import fit_table, yes_or_no
from simulator.users.moves import MOVES
from simulator.users.reading import Reading
from woz_core.compiled import Array
from woz_core.limits import MAX_ACTS
from woz_core.state.codec import Row
from woz_core.state.coded import ANY, NONE
from woz_core.state.index import Index

KEPT = 3000  # patterns in a group, at most


class Transmission(NamedTuple):
    """One turn of a corpus, as said and as heard."""

    dialogue: int
    asked: int
    said: Reading
    heard: list[tuple[list[Row], float]]  # best first
    wrong: bool
    held: frozenset[int]  # the values that some entity has

    @property
    def topic(self) -> int:
        _, slot, value = self.said.rows[-self.said.size] if self.said.size else (0, NONE, NONE)
        return topic_of(slot, value)


class ErrorModel(NamedTuple):
    error: Array  # [move, topic] how often the top hypothesis is wrong
    frequency: Array  # [move, topic] each one's share of the corpus's turns
    spread: float
    bank: Bank

    @property
    def rate(self) -> float:
        return float((self.error * self.frequency).sum())

    def channel(self, error_rate: float | None = None) -> Channel:
        """As fitted, or with every error's odds scaled alike to reach `error_rate`."""
        if error_rate is None:
            return Channel(self.error, self.spread, self.bank, parametric_bank(round(self.rate, 2)))
        error = np.full_like(self.error, error_rate)
        if 0 < error_rate < 1:
            factors = np.exp(np.linspace(-20, 20, 4001))[:, None]
            used = self.frequency > 0
            rates = with_odds(self.error[used], factors) @ self.frequency[used]
            error = with_odds(self.error, np.interp(error_rate, rates, factors[:, 0]))
        bank = self.bank if error_rate else make_bank({})
        return Channel(error, self.spread, bank, parametric_bank(error_rate))


def error_shape(index: Index) -> tuple[int, int]:
    return len(MOVES), patterns.FIRST_SLOT_TOPIC + index.slots


def parametric_channel(index: Index, error_rate: float) -> Channel:
    error = np.full(error_shape(index), float(error_rate))
    return Channel(error, 0.0, make_bank({}), parametric_bank(error_rate))


def fit_errors(
    turns: Sequence[Transmission], index: Index, rng: np.random.Generator
) -> tuple[ErrorModel, float] | None:
    """The model and the share of it that came from data, or None if no turn was ever in doubt."""
    seen = np.array([(t.said.move, t.topic, t.wrong, t.dialogue) for t in turns]).reshape(-1, 4)
    move, topic, wrong, dialogue = seen.T
    if not wrong.any() and all(score >= 1 for turn in turns for _, score in turn.heard[:1]):
        return None
    prior = yes_or_no(np.full(error_shape(index), (wrong.sum() + 0.5) / (len(wrong) + 1)))
    fitted = fit_table(prior, seen[:, :3].tolist())
    error = np.ascontiguousarray(fitted.table[..., 1])
    frequency = np.zeros(error.shape)
    np.add.at(frequency, (move, topic), 1 / len(turns))
    groups: dict[tuple[int, ...], list[Pattern]] = defaultdict(list)
    for n in rng.permutation(len(turns)).tolist():
        turn = turns[n]
        dontcare = topic[n] == patterns.DONTCARE_TOPIC
        group = groups[turn.said.move, turn.said.size, int(dontcare), int(wrong[n])]
        if len(group) < KEPT and turn.said.exact:
            group.append(_pattern(turn))
    spread = _fit_spread(error[move, topic], wrong, dialogue)
    return ErrorModel(error, frequency, spread, make_bank(groups)), fitted.from_data


def _fit_spread(error: Array, wrong: Array, dialogue: Array) -> float:
    """By maximum likelihood, with each call equally likely to be good, usual or bad."""

    def log_likelihood(spread: float) -> float:
        rates = (on_a_call(error, spread, quality) for quality in (-1, 0, 1))
        calls = [np.bincount(dialogue, np.log(np.where(wrong, p, 1 - p))) for p in rates]
        return float(np.logaddexp.reduce(calls).sum())

    return max((step / 20 for step in range(20)), key=log_likelihood)


def _pattern(turn: Transmission) -> Pattern:
    own = {slot: (n, value) for n, (_, slot, value) in enumerate(turn.said.rows) if slot != NONE}
    wrong_values: dict[int, int] = {}
    pattern: Pattern = []
    for number, (rows, score) in enumerate(turn.heard):
        for kind, slot, value in rows:
            if value != NONE and slot in own and value == own[slot][1]:
                value = patterns.SAME
            elif value >= 0:
                value = 2 * wrong_values.setdefault(value, len(wrong_values)) + (value in turn.held)
            if slot in own:
                slot = patterns.OWN - own[slot][0]
            elif value == ANY and slot in (turn.asked, NONE):
                slot = patterns.ASKED
            pattern.append((kind, slot, value, number, score))
    return pattern[:MAX_ACTS]
