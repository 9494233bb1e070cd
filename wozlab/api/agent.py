"""A policy as a dialogue partner."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from learning import understanders
from learning.exploration import Explorer
from learning.library import load_policy, pinned, understander_of
from woz_core.acts import USER_ACTS, Act, Hypothesis, format_acts, parse_acts
from woz_core.corpus.records import Draw
from woz_core.errors import WozlabError, require_number
from woz_core.language.generation import Voice
from woz_core.limits import MAX_ACTS, MAX_MESSAGE, MOST_EXPLORING
from woz_core.state.live import DialogueState
from woz_core.study.folder import Folder, Study

ROUNDING = 0.02  # by which the scores of an n-best list may add up to more than 1


@dataclass(frozen=True)
class Reply:
    text: str
    acts: tuple[Act, ...]
    done: bool
    draw: Draw | None = None  # from an agent that explores: the action and its probability

    @property
    def shown(self) -> list[str]:
        """The names on a list for the screen, which the text only points to."""
        return [act.value or "" for act in self.acts if act.type == "show"]


class Agent:
    """Holds one dialogue at a time, through the very code that the policy was trained on.

    A `policy` of None is the one learned last. `seed` matters only to policies that draw their
    actions: `random`, `wizard` and an actor-critic, and to any that should `explore`. That is the
    chance of trying a safe action which the corpus lacks, wherever there is one.
    """

    def __init__(
        self,
        folder: Folder,
        policy: str | None = "sarsa",
        seed: int | None = None,
        *,
        explore: float = 0.0,
    ) -> None:
        explore = require_number("explore", explore, 0, MOST_EXPLORING)
        self._study = Study(folder)
        self._study.require_entities()
        self._vocabulary = self._study.vocabulary
        self._rng = np.random.default_rng(seed)
        self.policy = pinned(self._study, policy)
        strategy = load_policy(self._study, self._vocabulary.index, self.policy, self._rng)
        self._policy, self._space = strategy.policy, strategy.space
        actions = [*self._space.shape(self._study.domain.constraints).actions]
        self._explorer = Explorer(strategy, actions, explore) if explore else None
        own = understander_of(self._study, self.policy)
        self._understander = (
            understanders.load(self._study, own) if own else self._study.understander
        )
        self._state: DialogueState | None = None
        self.heard: list[tuple[str, float]] = []  # the n-best list of the user's last turn

    def start(self) -> Reply:
        """Begin a new dialogue."""
        self._state = DialogueState(self._vocabulary, self._space)
        self._voice, self._tries = Voice(self._study.generator), 0
        return self._reply(self._state)

    def hear(self, nbest: str | Iterable[tuple[str, float]]) -> Reply:
        """Reply to a scored n-best list, or to one turn's acts heard for certain.

        Scores are probabilities. Whatever they leave of 1 is the chance that nothing was said.
        A list that is refused leaves the dialogue as it was.
        """
        single = isinstance(nbest, str) or not isinstance(nbest, Iterable)
        return self._answer(self._under_way(), self._check([(nbest, 1.0)] if single else [*nbest]))

    def say(self, text: str) -> Reply:
        """Reply to what a user typed."""
        state = self._under_way()
        if not isinstance(text, str) or len(text) > MAX_MESSAGE:
            raise WozlabError(f"Give a text of {MAX_MESSAGE:,} characters at most.")
        return self._answer(state, self._understander.nbest(text, state.system_acts))

    def _under_way(self) -> DialogueState:
        if self._state is None:
            raise WozlabError("No dialogue is under way. Call start() first.")
        return self._state

    def _answer(self, state: DialogueState, nbest: Sequence[Hypothesis]) -> Reply:
        self.heard = [(format_acts(hypothesis.acts), hypothesis.score) for hypothesis in nbest]
        state.hear(nbest)
        if not self._explorer:
            state.perform(int(self._policy.act(state.observe())[0]))
            return self._reply(state)
        action, draw = self._explorer.draw(state, self._tries, self._rng)
        self._tries += draw.explored
        state.perform(action)
        return self._reply(state, draw)

    def _check(self, nbest: list[object]) -> list[Hypothesis]:
        if len(nbest) > MAX_ACTS:
            raise WozlabError(f"An n-best list may hold {MAX_ACTS} hypotheses at most.")
        hypotheses: list[Hypothesis] = []
        for entry in nbest:
            match entry:
                case (str(text), Real() as score) if 0 <= float(score) <= 1 + ROUNDING:
                    acts = self._study.domain.check(parse_acts(text), USER_ACTS)
                    hypotheses.append(Hypothesis(acts, float(score)))
                case _:
                    raise WozlabError(
                        f"{entry!r} is no hypothesis. Give acts with a probability from 0 to 1, "
                        'as in ("inform(food=thai)", 0.7).'
                    )
        if sum(len(hypothesis.acts) for hypothesis in hypotheses) > MAX_ACTS:
            raise WozlabError(f"An n-best list may hold {MAX_ACTS} acts at most. Shorten it.")
        total = math.fsum(hypothesis.score for hypothesis in hypotheses)
        if total > 1 + ROUNDING:
            raise WozlabError(f"The scores add up to {total:.3g}. Scale them to at most 1.")
        scale = total if total > 1.001 else 1.0
        return [Hypothesis(hypothesis.acts, hypothesis.score / scale) for hypothesis in hypotheses]

    def _reply(self, state: DialogueState, draw: Draw | None = None) -> Reply:
        acts = state.system_acts
        reply = Reply(self._voice.say(acts, state.offer), acts, Act("bye") in acts, draw)
        if reply.done:
            self._state = None
        return reply
