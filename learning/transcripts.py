"""Simulated dialogues as corpus records, to read or to store."""

from collections.abc import Iterator

from msgspec.structs import replace

from learning.evaluation import evaluation_users
from learning.policy import Policy
from simulator.assembly import Simulator
from simulator.environment import Environment, Lane
from simulator.goals import as_task
from woz_core.acts import Act
from woz_core.corpus.records import Dialogue, SystemTurn, Turn, UserTurn
from woz_core.language.generation import Generator
from woz_core.state.codec import Codec, offered_row


def transcribe(
    simulator: Simulator, generator: Generator, policy: Policy, seed: int, count: int
) -> Iterator[tuple[Dialogue, bool]]:
    """The first `count` dialogues that an evaluation with this seed runs, each with its success.

    Simulated users have acts but no words, and simulated time does not pass.
    """
    world, _, vocabulary = simulator
    codec = Codec(vocabulary)
    for number in range(count):
        environment = Environment(
            world, lanes=1, dialogues=1, seed=evaluation_users(seed), first=number
        )
        seen, run, user = environment.start(), environment.run, Lane.at(environment.lanes, 0).user
        task = as_task(user.goal, vocabulary)
        turns: list[Turn] = []
        current = None
        while True:
            acts, row = codec.read_system(run.system), offered_row(run.system)
            text = generator.say(acts, known=row == current)
            turns.append(Turn(SystemTurn(text, acts, "simulator", 0, row)))
            current = current if row is None else row
            if acts != (Act("bye"),):
                said, heard = codec.read_heard(run.said)[0].acts, codec.read_heard(run.heard)
                turns[-1].user = UserTurn("", 0, said, "simulator", None, heard, "simulator")
            if not environment.running:
                break
            seen = environment.step(policy.act(seen)).observation
        dialogue = Dialogue(
            id=f"simulated-{seed}-{number}",
            subject=f"simulated-{seed}-{number}",
            source="simulated",
            task=replace(task, text=generator.card(task)),
            turns=turns,
            ended_by="subject" if turns[-1].user else "system",
        )
        yield dialogue, bool(environment.outcomes["success"][0])
