"""Real users' true acts, heard again through the error model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from simulator.chance import Stream
from simulator.channel.model import Transmission
from simulator.channel.patterns import Channel, transmit
from woz_core.acts import Hypothesis, meaning
from woz_core.compiled import entry
from woz_core.corpus.records import Dialogue
from woz_core.state.codec import read_rows, write_rows
from woz_core.state.coded import CodedTurn
from woz_core.state.index import Index

TURNS = 20_000  # at least this many are heard, so that chance hardly moves the result
_transmit = entry(transmit)


class Hearing(NamedTuple):
    wrong: bool  # the top hypothesis
    score: float  # its confidence
    absent: bool  # the truth is nowhere in the list
    length: int  # hypotheses that hold any act


def as_recorded(dialogues: Sequence[Dialogue]) -> Iterator[Hearing]:
    for turn in (turn for dialogue in dialogues for turn in dialogue.user_turns):
        if (wrong := turn.misheard) is not None:
            guesses = turn.heard or [Hypothesis(())]
            absent = wrong and meaning(turn.acts or ()) not in {meaning(g.acts) for g in guesses}
            score, length = max(g.score for g in guesses), sum(bool(g.acts) for g in guesses)
            yield Hearing(wrong, score, absent, length)


def heard_again(
    channel: Channel, index: Index, turns: Sequence[Transmission], seed: int
) -> list[Hearing]:
    """What is wrong is judged from the lists that come out, not from the model's own dice."""
    stream, said, heard = Stream.one(), CodedTurn.one(), CodedTurn.one()
    stream.state, rng, hearings = np.uint64(seed), np.random.default_rng(seed), []
    for _ in range(-(-TURNS // len(turns)) if turns else 0):
        qualities = rng.integers(-1, 2, turns[-1].dialogue + 1).tolist()
        for turn in turns:
            write_rows(said, [(*row, 0, 1.0) for row in turn.said.rows])
            quality, move = qualities[turn.dialogue], turn.said.move
            _transmit(channel, index, stream, 1.0, quality, move, turn.asked, said, heard)
            hearings.append(_judged(set(turn.said.rows), read_rows(heard)))
    return hearings


def _judged(
    truth: set[tuple[int, int, int]], rows: list[tuple[int, int, int, int, float]]
) -> Hearing:
    """An empty hypothesis has no rows. It holds whatever score the others leave."""
    scores = {row[3]: row[4] for row in rows}
    lists = {number: {row[:3] for row in rows if row[3] == number} for number in scores}
    silence = 1 - sum(scores.values())
    listed = [*lists.values(), *[set()] * (silence > 1e-4 or not rows)]
    return Hearing(
        lists.get(0, set()) != truth, scores.get(0, silence), truth not in listed, len(lists)
    )


def confidence_auc(hearings: Sequence[Hearing]) -> float | None:
    """How well the top score tells right from wrong."""
    from sklearn.metrics import roc_auc_score

    right = [not hearing.wrong for hearing in hearings]
    scores = [hearing.score for hearing in hearings]
    return float(roc_auc_score(right, scores)) if len(set(right)) > 1 else None
