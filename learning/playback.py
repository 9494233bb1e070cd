"""Starting a learner from a corpus: it takes the wizard's dialogues as its own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learning.demonstrations import NO_ACTION, demonstrations
from learning.learners.learner import Learner
from learning.rollout import rollout
from simulator.environment import Step
from simulator.replay import replay
from simulator.reward import Reward
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue
from woz_core.state.belief import Belief
from woz_core.state.codec import Vocabulary
from woz_core.state.space import Space
from woz_core.state.summaries.shape import Observation


class Recording(NamedTuple):
    """One row for each decision, dialogue by dialogue."""

    features: Array
    mask: Array
    action: Array
    reward: Array
    done: Array


def record(
    dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary], space: Space, reward: Reward
) -> Recording | None:
    """Those whose success is known. The cost of a turn that is no action goes to the one before."""
    evidence = replay(dialogues, vocabularies)
    known = np.array([success is not None for success in evidence.successes])
    if not (shown := demonstrations(dialogues, vocabularies, space)):
        return None
    shown = shown.part((shown.action != NO_ACTION) & known[shown.dialogue])
    if not len(shown.action):
        return None
    done = np.diff(shown.dialogue, append=-1) != 0
    totals = np.array([*map(reward.of, evidence.courses)]) - reward.offset
    to_come = totals[shown.dialogue] - reward.turn * shown.turn
    rewards = to_come - np.roll(to_come, -1) * ~done
    return Recording(shown.features, shown.mask, shown.action, rewards.astype(np.float32), done)


class _Playback:
    """Both the dialogues and the policy of a rollout, in which the learner has no choice."""

    def __init__(self, recording: Recording, learner: Learner, passes: int) -> None:
        rows = np.arange(len(recording.done))
        dialogues = np.split(rows, rows[recording.done][:-1] + 1)
        order = np.concatenate([learner.problem.rng.permutation(len(dialogues))] * passes)
        count = learner.problem.lanes
        lanes = [[row for n in order[lane::count] for row in dialogues[n]] for lane in range(count)]
        # A last row stands for an idle lane.
        idle = np.zeros_like(recording.features[0]), np.ones_like(recording.mask[0]), 0, 0, True
        self._rows = Recording(
            *(
                np.concatenate([c, np.array([i], c.dtype)])
                for c, i in zip(recording, idle, strict=True)
            )
        )
        self._order = np.full((max(map(len, lanes)) + 1, count), -1)
        for lane, own in enumerate(lanes):
            self._order[: len(own), lane] = own
        self._learner, self._time = learner, 0

    @property
    def running(self) -> bool:
        return self._time + 1 < len(self._order)

    @property
    def busy(self) -> Array:
        return np.asarray(self._order[self._time] >= 0)

    def start(self) -> Observation:
        now = self._order[self._time]
        return Observation(Belief.many(0), self._rows.features[now], self._rows.mask[now])

    def step(self, chosen: Array) -> Step:
        now = self._order[self._time]
        self._time += 1
        return Step(self.start(), self._rows.reward[now], self._rows.done[now])

    def act(self, seen: Observation) -> Array:
        taken = self._rows.action[self._order[self._time]]
        return self._learner.act(seen._replace(mask=np.eye(seen.mask.shape[1], dtype=bool)[taken]))


def play_back(recording: Recording, learner: Learner, passes: int) -> None:
    playback = _Playback(recording, learner, passes)
    rollout(playback, playback, learner.learn)
    learner.imitate(recording.features, recording.mask, recording.action)
