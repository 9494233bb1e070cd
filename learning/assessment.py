"""Trying a fitted simulator on held-out dialogues, with the `wizard` policy as its system."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learning import evaluation, imitation
from learning.demonstrations import demonstrations
from learning.handcrafted import Handcrafted
from learning.policy import Policy, Strategy
from learning.transcripts import transcribe
from simulator import fitting
from simulator.assembly import from_model
from simulator.assessment import errors, users
from simulator.assessment.report import Trial
from simulator.model import Model
from simulator.replay import Evidence, replay
from simulator.users.agenda import agenda_user
from simulator.users.fitting import fit_users
from simulator.users.model import UserModel
from simulator.users.reading import never_labelled
from simulator.users.scoring import losses
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue
from woz_core.state.codec import Vocabulary
from woz_core.state.space import usual_space
from woz_core.study.folder import Study

MORE = 100  # times as many dialogues measure success, for which they need no transcript


class Split(NamedTuple):
    model: Model
    fitted: Sequence[Dialogue]
    held_out: Sequence[Dialogue]
    in_turn: bool = False  # the study's own simulator was fitted to both


def try_out(study: Study, split: Split, user: str | None, simulated: int, seed: int) -> Trial:
    model, vocabulary = split.model, study.vocabulary
    words = [fitting.vocabularies(study, part) for part in split[1:3]]
    known, tested = (replay(part, own) for part, own in zip(split[1:3], words, strict=True))
    # Dialogues that went through no channel are compared with ones that go through none.
    noisy = sum(turn.misheard is not None for d in split.held_out for turn in d.user_turns)
    share = noisy / max(1, sum(u.acts is not None for d in split.held_out for u in d.user_turns))
    rate = 0.0 if not model.errors else None if share > 0.99 else model.errors.rate * share
    simulator = from_model(study, vocabulary, model, user, rate, "standard")
    policy, agrees = _wizard(split, words, vocabulary, seed)
    unfitted = from_model(study, vocabulary, model, "unfitted", rate, "standard")
    wizard = Strategy(policy, usual_space(study.domain))
    made, plain = ([*transcribe(s, study, wizard, seed, simulated)] for s in (simulator, unfitted))
    own, index = simulator.world.user, vocabulary.index
    channel = from_model(
        study, vocabulary, model, user, None if model.errors else 0.0, "standard"
    ).world.channel
    met = replay([dialogue for dialogue, _ in made], [vocabulary] * len(made))
    return Trial(
        subjects=[turn.subject for turn in tested.turns],
        losses=_losses(model, simulator.setup.user, own, known, tested, seed),
        overlap=users.overlap(own, index, tested.turns, seed),
        supers=users.super_scores(own, tested.turns),
        recorded=[*errors.as_recorded(split.held_out)],
        reheard=errors.heard_again(channel, index, tested.transmissions, seed),
        ratings={own: _ratings(study, split, tested, own) for own in (False, True)},
        agrees=agrees,
        real=[*zip(split.held_out, tested.successes, strict=True)],
        simulated=made,
        unfitted=plain,
        thin=users.thin_contexts(known.turns + tested.turns * split.in_turn, met.turns),
        won=evaluation.run(simulator.world, wizard, MORE * simulated, seed)["success"],
    )


def _wizard(
    split: Split, words: Sequence[Sequence[Vocabulary]], vocabulary: Vocabulary, seed: int
) -> tuple[Policy, Array]:
    """With no system acts to imitate, the handcrafted rules stand in."""
    shown, later = (demonstrations(part, own) for part, own in zip(split[1:3], words, strict=True))
    if not shown:
        return Handcrafted(vocabulary.index), np.zeros(0)
    manner = imitation.imitate(
        shown, usual_space(vocabulary.index).shape(vocabulary.domain.constraints).layout
    )
    policy = imitation.Imitation(manner, vocabulary.index, np.random.default_rng(seed))
    return policy, imitation.agrees(manner, later) if later else np.zeros(0)


def _losses(
    model: Model, kind: str, own: UserModel, known: Evidence, tested: Evidence, seed: int
) -> dict[str, Array]:
    """Where some turns have no label, a model is not blamed for the acts that never get one."""
    partial = len(tested.turns) < sum(course.turns for course in tested.courses)
    unseen = never_labelled([t.types for t in (*known.turns, *tested.turns)]) if partial else []
    subjects = sorted({turn.subject for turn in known.turns})
    half = {subjects[n] for n in np.random.default_rng(seed).permutation(len(subjects))[::2]}
    fewer = [turn for turn in known.turns if turn.subject in half]
    halved = fit_users(fewer, [kind])[kind] if kind in model.users else agenda_user()
    candidates = model.users | {"unfitted": agenda_user(), "half": halved, "own": own}
    scored = {name: losses(user, tested.turns, unseen) for name, user in candidates.items()}
    return scored | {"baseline": users.bigram_losses(known.turns, tested.turns)}


def _ratings(study: Study, split: Split, tested: Evidence, reported: bool) -> tuple[Array, Array]:
    summary = split.model.summary
    if not (reward := summary.reported_reward if reported else summary.reward):
        return np.zeros(0), np.zeros(0)
    rated = fitting.ratings(study, split.held_out, tested, reward.question, reported)
    return np.array([dialogue.rating for dialogue in rated], float), reward.predict(rated)
