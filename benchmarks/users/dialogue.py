"""One dialogue between a user and an agent, through the noisy channel."""

from random import Random
from typing import NamedTuple

import wozlab
from benchmarks.users.acts import Act, Acts, has, write
from benchmarks.users.channel import Channel, Hypothesis
from benchmarks.users.judging import reward, succeeded
from benchmarks.users.table import Table
from benchmarks.users.tasks import Task, draw_task
from benchmarks.users.user import User

MAX_TURNS = 25


class Population(NamedTuple):
    """Any number of users with one habit, who have tasks in one table."""

    user: type[User]
    table: Table
    seed: int = 0


class SystemTurn(NamedTuple):
    text: str
    acts: Acts


class Turn(NamedTuple):
    system: SystemTurn
    said: Acts
    heard: list[Hypothesis]


class Dialogue(NamedTuple):
    task: Task  # as it stood after any change of mind
    turns: list[Turn]
    closing: SystemTurn | None  # the last reply, unless the user hung up without one
    success: bool
    satisfied: bool  # whether the user believed that it was a success

    @property
    def reward(self) -> int:
        return reward(self.success, len(self.turns))


def converse(agent: wozlab.Agent, population: Population, label: str) -> Dialogue:
    """Run one dialogue. The same label and seed give the same task, whichever the agent is."""
    table = population.table
    task_rng, user_rng, channel_rng = (
        Random(f"{population.seed}/{label}/{part}") for part in ("task", "user", "channel")
    )
    user = population.user(draw_task(table, task_rng), table, user_rng)
    channel = Channel(table, channel_rng)
    turns: list[Turn] = []
    reply, left = agent.start(), False
    while not (reply.done or left) and len(turns) < MAX_TURNS:
        system = _system_turn(reply)
        said = user.respond(system.acts)
        heard = channel.hear(said, same_words=user.same_words)
        turns.append(Turn(system, said, heard))
        reply = agent.hear([(write(acts), score) for acts, score in heard])
        left = has(said, "bye")
    # A user who says goodbye hangs up, even if the system misses it and goes on talking.
    closing = None if left and not reply.done else _system_turn(reply)
    told = [turn.system.acts for turn in turns] + ([closing.acts] if closing else [])
    success = succeeded(table, user.goal, user.task.wanted, told)
    return Dialogue(user.task, turns, closing, success, user.satisfied)


def _system_turn(reply: wozlab.Reply) -> SystemTurn:
    return SystemTurn(reply.text, tuple(Act(a.type, a.slot or "", a.value) for a in reply.acts))
