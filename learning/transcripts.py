"""Simulated dialogues as corpus records, to read or to store."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from learning.evaluation import evaluation_environment
from learning.policy import Strategy
from simulator.assembly import Simulator
from simulator.environment import Lane
from simulator.goals import as_task
from woz_core.acts import Act, format_acts
from woz_core.corpus.records import Dialogue, SystemTurn, Turn, UserTurn
from woz_core.language.generation import Voice
from woz_core.state.belief import Belief
from woz_core.state.codec import Codec, offered_row
from woz_core.study.folder import Study


def transcribe(
    simulator: Simulator, study: Study, strategy: Strategy, seed: int, count: int
) -> Iterator[tuple[Dialogue, bool]]:
    """The first `count` dialogues that an evaluation with this seed runs, each with its success.

    A simulated user's words come from the study's templates, and simulated time does not pass.
    """
    world, vocabulary = simulator.world, simulator.vocabulary
    codec, generator = Codec(vocabulary), study.generator
    for number in range(count):
        environment = evaluation_environment(world, strategy.space, 1, 1, seed, number)
        mind = Belief.at(environment.minds.beliefs, 0)
        seen, run, user = environment.start(), environment.run, Lane.at(environment.lanes, 0).user
        task = as_task(user.goal, vocabulary)
        turns: list[Turn] = []
        voice = Voice(generator)
        while True:
            acts, row = codec.read_system(mind.system), offered_row(mind.system)
            turns.append(Turn(SystemTurn(voice.say(acts, row), acts, "simulator", 0, row)))
            if acts != (Act("bye"),):
                said, heard = codec.read_heard(run.said)[0].acts, codec.read_heard(mind.heard)
                turns[-1].user = UserTurn(
                    generator.as_user(said, study.spotter.cues),
                    0,
                    said,
                    "simulator",
                    None,
                    heard,
                    "simulator",
                )
            if not environment.running:
                break
            seen = environment.step(strategy.policy.act(seen)).observation
        dialogue = Dialogue(
            id=f"simulated-{seed}-{number}",
            subject=f"simulated-{seed}-{number}",
            source="simulated",
            task=replace(task, text=generator.card(task)),
            turns=turns,
            ended_by="subject" if turns[-1].user else "system",
        )
        yield dialogue, bool(environment.outcomes["success"][0])


def as_text(results: Iterable[tuple[Dialogue, bool]]) -> str:
    return "\n".join(line for n, result in enumerate(results, 1) for line in _lines(n, *result))


def _lines(number: int, dialogue: Dialogue, success: bool) -> Iterator[str]:
    outcome, turns = "success" if success else "failure", len(dialogue.user_turns)
    yield f"Simulated dialogue {number}: {outcome} in {turns} turn{'s' * (turns != 1)}"
    yield f"  Task:    {dialogue.task.text if dialogue.task else ''}"
    for turn in dialogue.turns:
        if turn.system:
            yield f"  System:  {turn.system.text}"
            if shown := [act.value or "" for act in turn.system.acts if act.type == "show"]:
                yield f"  Screen:  {'; '.join(shown)}"
        if (user := turn.user) and user.heard:
            heard = f"heard {format_acts(user.heard[0].acts)}, " if user.misheard else ""
            yield f"  User:    {user.text}"
            yield f"           {format_acts(user.acts or ())}  [{heard}{user.heard[0].score:.2f}]"
    yield ""
