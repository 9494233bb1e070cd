"""The simulator: many dialogues side by side, a few compiled calls for a turn of them all."""

from typing import NamedTuple

import numpy as np

from simulator.chance import Stream, below, mix, uniform
from simulator.channel.patterns import Channel, transmit
from simulator.goals import draw_goal
from simulator.population import MEMBERS, Population, goals_of, tilt_of
from simulator.reward import MAX_TURNS, Reward
from simulator.users import detours, moves, state
from simulator.users.listening import listen
from simulator.users.model import UserModel, choose_move, may_give_up
from simulator.users.state import User
from woz_core.compiled import Array, Float, Int, Record, Records, Seed, entry, kernel
from woz_core.state import actions, belief, coded
from woz_core.state.belief import Belief
from woz_core.state.coded import NONE, CodedTurn, act_number, add_act
from woz_core.state.index import Index
from woz_core.state.space import DEFAULT, Minds, Space
from woz_core.state.summaries.shape import Observation

GOODBYES = 3  # a user who has said goodbye this often hangs up


class World(NamedTuple):
    entities: Index
    population: Population
    user: UserModel
    channel: Channel
    reward: Reward


class Lane(Record):
    """What the system cannot see of one dialogue."""

    dialogue: Int  # its number in the run, or NONE once the run has no more for this lane
    member: Int  # of the population
    paid: Float  # the costs already charged
    misheard: Int
    lists: Int
    list_worth: Float
    quality: Int
    succeeded: bool  # the last dialogue that ended here
    behaviour: Stream
    noise: Stream
    recurring: Stream  # scratch space for the noise that belongs to a turn's content
    seed: Seed
    user: User


class Run(Record):
    seed: Seed
    first: Int
    held_out: bool  # its users come from the members that training never meets
    dialogues: Int
    started: Int
    finished: Int
    said: CodedTurn  # lanes take their turns one after another, so they share this


class Outcome(Record):
    reward: Float
    success: bool
    turns: Int
    misheard: Int  # turns whose top hypothesis was wrong
    member: Int


class Step(NamedTuple):
    """Where a dialogue is `done`, the observation is the first of the lane's next dialogue."""

    observation: Observation
    reward: Array
    done: Array


@kernel
def _exchange(world: World, run: Run, lane: Lane, mind: Belief) -> bool:
    """The user replies to the system's turn. Returns whether that ends the dialogue."""
    user, index = lane.user, world.entities
    listen(user, index, mind.system)
    detours.reconsider(user, world.population.detours[lane.member], index, lane.behaviour)
    tilt = tilt_of(world.population, lane.member)
    move = choose_move(user, world.user, tilt, lane.behaviour)
    gave_up = bool(moves.LEAVES[move]) and may_give_up(user)
    moves.speak(user, world.user.size, tilt.size, index, move, lane.behaviour, run.said)
    wrong = _hear(world, lane, move, run.said, mind.heard)
    if user.listed:
        wrong = _answer_list(world, run, lane, mind) and wrong
    lane.misheard += wrong
    state.remember(user, index, run.said)
    return gave_up or user.goodbyes == GOODBYES or user.turns == MAX_TURNS


@kernel
def _hear(world: World, lane: Lane, move: int, said: CodedTurn, heard: CodedTurn) -> bool:
    """A turn may meet the noise that belongs to its content, and so be misheard as before."""
    population, content, everything = world.population, 0, 0
    for n in range(said.length):
        everything += act_number(said.acts[n])
        content += act_number(said.acts[n]) * (said.acts[n].slot != NONE)
    stream = lane.noise
    if uniform(stream) < population.persistence[lane.member]:
        stream = lane.recurring
        stream.state = mix(lane.seed, 2 + (content or everything))
    channel, noise, asked = world.channel, population.noise[lane.member], lane.user.asked
    return transmit(channel, world.entities, stream, noise, lane.quality, move, asked, said, heard)


@kernel
def _answer_list(world: World, run: Run, lane: Lane, mind: Belief) -> bool:
    """Returns whether the reply went through the channel, which a touch does not."""
    user, said = lane.user, run.said
    lane.lists += 1
    lane.list_worth += world.reward.lists[int(user.on_screen), user.listed]
    moves.as_choice(user, said)
    moves.as_choice(user, mind.heard)
    if not (user.on_screen and said.length == 1 and said.acts[0].type == coded.CHOOSE):
        return True
    mind.heard.length = 0
    add_act(mind.heard, coded.CHOOSE, NONE, user.choice)
    return False


@kernel
def _open(world: World, run: Run, lane: Lane, mind: Belief) -> None:
    lane.dialogue = run.started
    run.started += 1
    lane.seed = seed = mix(run.seed, run.first + lane.dialogue)
    lane.behaviour.state, lane.noise.state = mix(seed, 0), mix(seed, 1)
    lane.paid, lane.misheard = 0.0, 0
    lane.lists, lane.list_worth = 0, 0.0
    lane.quality = below(lane.noise, 3) - 1
    lane.member = (run.first + lane.dialogue) % MEMBERS + MEMBERS * run.held_out
    user, index = lane.user, world.entities
    draw_goal(user.goal, goals_of(world.population, lane.member), index, lane.behaviour)
    state.begin(user, index)
    detours.set_out(user, world.population.detours[lane.member], index, lane.behaviour)
    actions.greet(mind, index)


@kernel
def _costs(reward: Reward, lane: Lane) -> float:
    user = lane.user
    errors = reward.misheard * lane.misheard + reward.setback * user.setbacks
    lists = lane.list_worth / lane.lists if lane.lists else 0.0
    return reward.turn * user.turns + errors + reward.confirmation * user.confirmations + lists


@entry
def _advance(
    world: World,
    run: Run,
    lanes: Records[Lane],
    beliefs: Records[Belief],
    table: Array,
    chosen: Array,
    rewards: Array,
    done: Array,
    outcomes: Records[Outcome],
) -> None:
    index, reward = world.entities, world.reward
    for n in range(len(lanes)):
        lane, mind = lanes[n], beliefs[n]
        rewards[n], done[n] = 0.0, True
        if lane.dialogue != NONE:
            actions.perform(mind, index, table[0, chosen[n]], table[1, chosen[n]])
            if mind.move != belief.BYE:
                done[n] = _exchange(world, run, lane, mind)
            costs = _costs(reward, lane)
            rewards[n], lane.paid = costs - lane.paid, costs
            if done[n]:
                lane.succeeded = state.succeeded(lane.user, index)
                bonus = reward.offset + reward.success * lane.succeeded
                rewards[n] += bonus
                outcome = outcomes[min(lane.dialogue, len(outcomes) - 1)]
                outcome.reward, outcome.success = bonus + costs, lane.succeeded
                outcome.turns, outcome.misheard = lane.user.turns, lane.misheard
                outcome.member = lane.member
                lane.dialogue = NONE
                run.finished += 1
        if lane.dialogue == NONE and run.started < run.dialogues:
            _open(world, run, lane, mind)
            _exchange(world, run, lane, mind)
        mind.idle = lane.dialogue == NONE


class Environment:
    """Runs dialogues `first` to `first + dialogues` of a seed, or with None, runs endlessly.

    A lane takes the next number when it is free, so long dialogues count as much as short ones and
    the outcomes do not depend on the number of lanes. A lane with nothing left to do has all-zero
    features and no reward. An observation's features and mask stay valid for one further step.
    """

    def __init__(
        self,
        world: World,
        lanes: int,
        dialogues: int | None,
        seed: np.random.SeedSequence,
        space: Space = DEFAULT,
        first: int = 0,
        held_out: bool = False,
    ) -> None:
        runs = Run.many(1)
        self.run, self._counts = Run.at(runs, 0), np.asarray(runs)[0]
        self.run.seed, self.run.first = seed.generate_state(1, np.uint64)[0], first
        self.run.held_out = held_out
        self.run.dialogues = 2**62 if dialogues is None else dialogues
        self.lanes = Lane.many(lanes)
        np.asarray(self.lanes)["dialogue"] = NONE
        self._outcomes = Outcome.many(dialogues or 1)
        self._world = world
        self.minds = Minds(space, world.entities, lanes)
        self._steps = [
            Step(
                self.minds.blank(),
                np.zeros(lanes, np.float32),
                np.ones(lanes, bool),
            )
            for _ in range(2)
        ]
        self._actions = self._steps[0].observation.mask.shape[1]

    @property
    def running(self) -> bool:
        return bool(self._counts["finished"] < self._counts["dialogues"])

    @property
    def busy(self) -> Array:
        busy: Array = np.asarray(self.lanes)["dialogue"] != NONE
        return busy

    @property
    def succeeded(self) -> Array:
        """For each lane, whether the last dialogue that ended in it did."""
        succeeded: Array = np.asarray(self.lanes)["succeeded"]
        return succeeded

    @property
    def finished(self) -> int:
        return int(self._counts["finished"])

    @property
    def outcomes(self) -> Array:
        """By dialogue number. One that has not ended has no turns yet."""
        return np.asarray(self._outcomes)[: self._counts["dialogues"]]

    def wind_down(self) -> None:
        """Start no more dialogues, and let those under way end."""
        self.run.dialogues = self.run.started

    def start(self) -> Observation:
        return self.step(np.zeros(len(self.lanes), np.int64)).observation

    def step(self, chosen: Array) -> Step:
        """Take one summary action in each lane."""
        chosen = np.ascontiguousarray(chosen, np.int64)
        if chosen.shape != (len(self.lanes),) or chosen.view(np.uint64).max() >= self._actions:
            raise ValueError("each lane needs the number of one summary action")
        self._steps.reverse()
        minds, (seen, reward, done) = self.minds, self._steps[0]
        state = self.run, self.lanes, minds.beliefs
        _advance(self._world, *state, minds.actions, chosen, reward, done, self._outcomes)
        minds.track()
        minds.observe(seen)
        return self._steps[0]
