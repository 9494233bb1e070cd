"""The parametric channel: patterns made up from an error rate, for a study with no corpus.

A list has up to three hypotheses. Right ones tend to score higher than wrong ones, with overlap.
"""

from functools import cache, lru_cache
from random import Random
from typing import Any

import numpy as np
from scipy.special import betaincinv

from simulator.channel.patterns import GROUPS, OTHER, OWN, SAME, Bank, Pattern, make_bank
from simulator.users import moves
from woz_core.state import coded
from woz_core.state.codec import Row
from woz_core.state.coded import ANY, NONE

DEFAULT_ERROR_RATE = 0.15
PATTERNS = 100  # in each group
FEWER = 12  # for the rare moves, which only a fitted user makes
LOWEST_TOP = 0.4  # with the shares below, this keeps the first hypothesis on top
SHARES = (0.6, 0.4)  # of the score that the top hypothesis leaves
CONCENTRATION = 3.0  # the higher, the less a score says about being right
TRUTH_SECOND, TRUTH_THIRD = 0.3, 0.1  # where the truth is, when the top is wrong

_CONFUSABLE = (coded.AFFIRM, coded.NEGATE, coded.REQALTS, coded.ACK, coded.HELLO)


def true_acts(move: int, count: int) -> tuple[Row, ...]:
    """The pattern's way to write a turn that was heard perfectly."""
    leads = [(int(kind), NONE, NONE) for kind in moves.LEADS[move] if kind != NONE]
    types = moves.BODY_TYPES[moves.BODIES[move]]
    kinds = [*types[:1] * (count - 1), *types[-1:]]
    slotted = (
        (k, OWN - len(leads) - n, NONE if k == coded.REQUEST else SAME) for n, k in enumerate(kinds)
    )
    return (*leads, *slotted)


def possible(move: int, count: int) -> bool:
    body = moves.BODIES[move]
    if body in (moves.CHECK, moves.QUERY, moves.DENIES):
        return count == 1
    return bool(count == 0 if body == moves.BARE else count >= len(moves.BODY_TYPES[body]))


@lru_cache(maxsize=8)
def parametric_bank(error_rate: float) -> Bank:
    """The hypotheses are the same at every error rate. It decides their scores."""
    if error_rate == 0:
        return _unscored(perfect=True)
    bank, doubt = _unscored(perfect=False), min(0.9, error_rate / (1 - LOWEST_TOP))
    sizes = np.diff(bank.groups)
    wrong = (np.arange(len(sizes)) % 2).repeat(sizes)
    # Evenly spaced quantiles, so that a hundred patterns stand well for the whole distribution.
    quantiles = (np.arange(len(wrong)) - bank.groups[:-1].repeat(sizes) + 0.5) / sizes.repeat(sizes)
    shape = CONCENTRATION * (1 - doubt) + 1 - wrong, CONCENTRATION * doubt + wrong
    sureness = betaincinv(*shape, quantiles)
    top = (LOWEST_TOP + (1 - LOWEST_TOP) * sureness).clip(max=1 - 1e-9).repeat(np.diff(bank.starts))
    acts: Any = np.array(bank.acts)
    acts["score"] = np.choose(acts["hypothesis"], [top, *((1 - top) * s for s in SHARES)])
    return bank._replace(acts=acts)


@cache
def _unscored(perfect: bool) -> Bank:
    rng = Random(0)  # the channel is a fixed thing; a run's seed decides which patterns it meets
    patterns: dict[tuple[int, ...], list[Pattern]] = {}
    for move, count, dontcare, wrong in np.ndindex(GROUPS):
        if dontcare:
            patterns[move, count, 1, wrong] = patterns.get((move, count, 0, wrong), []) * (
                count > 0
            )
        elif possible(move, count):
            truth = true_acts(move, count)
            many = range(PATTERNS if move < moves.NUMBER["inform+request"] else FEWER)
            lists = [[truth]] if perfect else (_hypotheses(truth, wrong, rng) for _ in many)
            patterns[move, count, 0, wrong] = [
                [(*row, n, 1.0) for n, rows in enumerate(nbest) for row in rows] for nbest in lists
            ]
    return make_bank(patterns)


def _hypotheses(truth: tuple[Row, ...], wrong: int, rng: Random) -> list[tuple[Row, ...]]:
    hypotheses = [truth]
    while len(hypotheses) < 4:
        if (misheard := _mishear(truth, rng)) not in hypotheses:
            hypotheses.append(misheard)
    if wrong:
        place = rng.choices((1, 2, 3), (TRUTH_SECOND, TRUTH_THIRD, 1 - TRUTH_SECOND - TRUTH_THIRD))
        hypotheses.insert(place[0], hypotheses.pop(0))
    return hypotheses[:3]


def _mishear(truth: tuple[Row, ...], rng: Random) -> tuple[Row, ...]:
    """Insert an act (a fifth of errors), drop one (three tenths), or confuse one (half)."""
    wrong_value = 2 * rng.randrange(3) + (rng.random() < 0.7)
    chance = rng.random()
    if chance < 0.2 or not truth:
        return (*truth, (coded.INFORM, OTHER, rng.choice((wrong_value,) * 4 + (ANY,))))
    n = rng.randrange(len(truth))
    kind, slot, _ = truth[n]
    if chance < 0.5:
        return truth[:n] + truth[n + 1 :]
    if kind == coded.REQUEST:
        confused = (kind, OTHER, NONE)
    elif slot == NONE:
        confused = (rng.choice(_CONFUSABLE), NONE, NONE)
    else:
        confused = (kind, slot, wrong_value)
    return (*truth[:n], confused, *truth[n + 1 :])
