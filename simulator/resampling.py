"""The simulator as it might have come out with other subjects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from simulator.channel.model import fit_errors
from simulator.environment import World
from simulator.goals import fit_goals
from simulator.replay import replay
from simulator.users.fitting import fit_users
from woz_core.corpus.records import Dialogue
from woz_core.state.codec import Vocabulary


def refits(
    world: World,
    kind: str,
    dialogues: Sequence[Dialogue],
    vocabularies: Sequence[Vocabulary],
    rng: np.random.Generator,
) -> Iterator[World]:
    """Goals, a user of this kind and errors, each time from subjects drawn with replacement."""
    places: dict[str, list[int]] = defaultdict(list)
    for number, dialogue in enumerate(dialogues):
        places[dialogue.subject].append(number)
    subjects = [
        replay([dialogues[n] for n in own], [vocabularies[n] for n in own])
        for own in places.values()
    ]
    most = max(map(len, places.values()))
    while True:
        drawn = [subjects[n] for n in rng.integers(len(subjects), size=len(subjects))]
        heard = [
            turn._replace(dialogue=n * most + turn.dialogue)
            for n, subject in enumerate(drawn)
            for turn in subject.transmissions
        ]
        errors = fit_errors(heard, world.entities, rng)
        yield world._replace(
            goals=fit_goals([goal for s in drawn for goal in s.goals], world.entities)[0],
            user=fit_users([turn for s in drawn for turn in s.turns], [kind])[kind],
            channel=errors[0].channel() if errors else world.channel,
        )
