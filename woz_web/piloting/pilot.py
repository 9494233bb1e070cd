"""A policy that follows a dialogue's record, and says what it would reply."""

import copy
import zlib
from collections.abc import Sequence

import numpy as np

from learning.exploration import Explorer
from learning.library import load_policy
from learning.policy import ranked
from simulator.reward import MAX_TURNS
from woz_core.acts import Act, Hypothesis, offered_name
from woz_core.corpus.records import Draw, Suggestion, Turn, UserTurn
from woz_core.language.generation import Voice
from woz_core.state.codec import Vocabulary
from woz_core.state.live import DialogueState
from woz_core.state.summaries.shape import Observation
from woz_core.study.folder import Study

GREETING = (Act("welcomemsg"),)
GOODBYE = (Act("bye"),)


def given(user: UserTurn) -> Sequence[Hypothesis] | None:
    """The n-best list that a policy goes by: the one logged, unless a wizard or a touch says."""
    if user.recognised is None and user.origin in ("wizard", "script"):
        return [Hypothesis(user.acts or ())]
    return user.heard


class Pilot:
    """One version of a policy, loaded once and shared by all its dialogues."""

    def __init__(self, study: Study, vocabulary: Vocabulary, name: str) -> None:
        self.generator, self.vocabulary = study.generator, vocabulary
        self._rng = np.random.default_rng()
        self._strategy = load_policy(study, vocabulary.index, name, self._rng)
        self.space = self._strategy.space
        self.actions = [*self.space.shape(study.domain.constraints).actions]
        # No subject should wait for compiled code to load.
        mind = Mind(self, "")
        mind.replies([Turn(), Turn()], [Hypothesis(())], 2)

    def choose(self, seen: Observation, occasion: str, several: bool) -> list[int]:
        """A policy that draws its actions draws alike on the same `occasion`, at any server."""
        self._seed(occasion)
        policy = self._strategy.policy
        return ranked(policy, seen) if several else [int(policy.act(seen)[0])]

    def explore(
        self, state: DialogueState, occasion: str, rate: float, tries: int
    ) -> tuple[int, Draw]:
        self._seed(occasion)
        return Explorer(self._strategy, self.actions, rate).draw(state, tries, self._rng)

    def _seed(self, occasion: str) -> None:
        self._rng.bit_generator.state = np.random.PCG64(zlib.crc32(occasion.encode())).state


class Mind:
    """A pilot's view of one dialogue. It is made from the turns alone, so a restart remakes it."""

    def __init__(self, pilot: Pilot, dialogue: str, explore: float = 0.0) -> None:
        self._pilot, self._dialogue, self._explore = pilot, dialogue, explore
        self._state = DialogueState(pilot.vocabulary, pilot.space)
        self._voice = Voice(pilot.generator)
        self._settled = 0

    def replies(
        self, turns: Sequence[Turn], nbest: Sequence[Hypothesis], most: int = 1
    ) -> list[Suggestion]:
        """Different replies to the last turn, if it is heard as `nbest`. The best comes first.

        In a condition that explores, the first is the one drawn.
        """
        state, voice = self._after(turns, nbest)
        found: dict[tuple[Act, ...], Suggestion] = {}
        occasion = f"{self._dialogue} {len(turns)}"
        actions: dict[int, Draw | None] = {}
        if self._explore:
            draws = [turn.system.draw for turn in turns if turn.system and turn.system.draw]
            tries = sum(draw.explored for draw in draws)
            actions.update([self._pilot.explore(state, occasion, self._explore, tries)])
        for action in self._pilot.choose(state.observe(), occasion, most > 1):
            actions.setdefault(action)
        for action, draw in actions.items():
            after = state.copy()
            after.perform(action)
            acts = after.system_acts
            text = copy.copy(voice).say(acts, after.offer)
            entity = after.offer if offered_name(acts) else None
            name = self._pilot.actions[action]
            found.setdefault(acts, Suggestion(name, acts, text, entity, draw))
            if len(found) == most:
                break
        return [*found.values()]

    def reply(self, turns: Sequence[Turn], nbest: Sequence[Hypothesis]) -> Suggestion:
        """The policy's own. Past the length that it was trained for, that is a goodbye."""
        if len(turns) >= MAX_TURNS:
            return Suggestion("bye", GOODBYE, self._pilot.generator.say(GOODBYE))
        return self.replies(turns, nbest)[0]

    def _after(
        self, turns: Sequence[Turn], nbest: Sequence[Hypothesis]
    ) -> tuple[DialogueState, Voice]:
        """Only the last turn can still change, so the rest is tracked once."""
        for turn in turns[self._settled : -1]:
            _follow(self._state, self._voice, turn, given(turn.user) if turn.user else None)
            self._settled += 1
        state, voice = self._state.copy(), copy.copy(self._voice)
        _follow(state, voice, turns[-1], nbest)
        return state, voice


def _follow(
    state: DialogueState, voice: Voice, turn: Turn, nbest: Sequence[Hypothesis] | None
) -> None:
    state.note(Turn(turn.system))
    voice.say(turn.system_acts, state.offer)
    if nbest is not None:
        state.hear(nbest)
