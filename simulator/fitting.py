"""From a corpus to the goal, user, error and reward models."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from simulator import resampling
from simulator.channel.model import fit_errors
from simulator.channel.parametric import DEFAULT_ERROR_RATE
from simulator.goals import fit_goals
from simulator.model import FitSummary, Model
from simulator.replay import Evidence, Readings, replay_each
from simulator.resampling import resample
from simulator.reward import (
    FEWEST_RATINGS,
    FEWEST_SUBJECTS,
    STANDARD,
    RatedDialogue,
    RewardModel,
    fit_reward,
)
from simulator.users.fitting import fit_users, share_from_data
from simulator.users.scoring import cross_validate
from woz_core.corpus.collection import count_turns, studies_as_run
from woz_core.corpus.records import Dialogue
from woz_core.corpus.versions import load_history
from woz_core.errors import WozlabError, require_choice
from woz_core.language.noise import word_error_count
from woz_core.state.codec import Vocabulary
from woz_core.study.domain import Domain
from woz_core.study.folder import STUDY_FILE, Study


def vocabularies(study: Study, dialogues: Sequence[Dialogue]) -> list[Vocabulary]:
    """A dialogue is read by the table that it ran on. Slots are numbered as they are today."""
    current, earlier = study.vocabulary, {}
    for version, as_run in studies_as_run(study, dialogues).items():
        _require_slots(study, [d for d in dialogues if d.study_version == version], as_run.domain)
        if as_run.domain.slots == study.domain.slots:
            earlier[version] = as_run.vocabulary
        elif as_run.file.entities:
            earlier[version] = Vocabulary(as_run.domain.with_slots_of(study.file))
    return [earlier.get(dialogue.study_version or "", current) for dialogue in dialogues]


def fit_model(
    study: Study,
    dialogues: Sequence[Dialogue],
    seed: int,
    rating: str | None,
    user: str | None = None,
    readings: Readings | None = None,
) -> Model:
    """`rating` names the answer or scale to fit the reward to. `user` spares the choice.

    A policy will run behind the understander, so errors are fitted to its `readings`, unless the
    corpus came with n-best lists of its own.
    """
    turns = (turn for dialogue in dialogues for turn in dialogue.user_turns)
    if not readings or any(turn.heard_origin in ("corpus", "simulator") for turn in turns):
        readings = {}
    index, rng = study.vocabulary.index, np.random.default_rng(seed)
    evidence, subjects = _replay_by_subject(study, dialogues, readings)
    rating = _rating_name(study, dialogues, rating)
    goals, goals_from_data = fit_goals(evidence.goals, index)
    user_losses = {} if user else cross_validate(evidence.turns)
    fitted = fit_errors(evidence.transmissions, index, rng)
    errors, errors_from_data = fitted or (None, 0.0)
    judged = [success for success in evidence.successes if success is not None]
    rated, self_rated = (ratings(study, dialogues, evidence, rating, own) for own in (False, True))
    wrong_words, words = word_error_count(dialogues)
    summary = FitSummary(
        dialogues=len(dialogues),
        turns=count_turns(dialogues),
        labelled_turns=len(evidence.turns),
        simulated=any(dialogue.simulated for dialogue in dialogues),
        seed=seed,
        success=float(np.mean(judged)) if judged else None,
        goals_from_data=goals_from_data,
        user_from_data=share_from_data(evidence.turns),
        errors_from_data=errors_from_data,
        error_rate=errors.rate if errors else None,
        reward=(reward := fit_reward(rating, rated)),
        user=min(user_losses, key=user_losses.__getitem__, default=user or "agenda"),
        user_losses=user_losses,
        word_error_rate=wrong_words / words if words else None,
        reported_reward=fit_reward(rating, self_rated),
        missing=[*_missing(dialogues, evidence, rated, rating, reward, errors is not None)],
        wizard_rewards=_wizard_rewards(dialogues, evidence, reward),
        errors_of="understander" if readings else "corpus",
    )
    return Model(summary, goals, fit_users(evidence.turns), errors, resample(subjects, index, rng))


def _replay_by_subject(
    study: Study, dialogues: Sequence[Dialogue], readings: Readings
) -> tuple[Evidence, list[Evidence]]:
    """All the evidence in the corpus's order, and that of each subject."""
    whole, parts = Evidence(), defaultdict[str, Evidence](Evidence)
    several = len({dialogue.subject for dialogue in dialogues}) >= resampling.FEWEST_SUBJECTS
    replays = replay_each(dialogues, vocabularies(study, dialogues), readings)
    for dialogue, own in zip(dialogues, replays, strict=True):
        whole += own
        parts[dialogue.subject if several else dialogue.id] += own
    return whole, [*parts.values()]


def _wizard_rewards(
    dialogues: Sequence[Dialogue], evidence: Evidence, fitted: RewardModel | None
) -> dict[str, float]:
    rewards = {"standard": STANDARD} | ({"fitted": fitted.reward} if fitted else {})
    courses = [
        course
        for d, success, course in zip(dialogues, evidence.successes, evidence.courses, strict=True)
        if success is not None and not (d.policy or d.copilot)
    ]
    return {name: fmean(map(own.of, courses)) for name, own in rewards.items() if courses}


def _rating_name(study: Study, dialogues: Sequence[Dialogue], chosen: str | None) -> str:
    if chosen is not None:
        answers = (pair for dialogue in dialogues for pair in dialogue.ratings.items())
        require_choice("rating", chosen, sorted({k for k, v in answers if not isinstance(v, str)}))
    question = study.file.reward_question
    return chosen or (question.subscale or question.id if question else "")


def ratings(
    study: Study,
    dialogues: Sequence[Dialogue],
    evidence: Evidence,
    name: str,
    reported: bool = False,
) -> list[RatedDialogue]:
    """With `reported`, success is what the subjects said of it. A reversed item is turned round."""
    item = load_history(study).ratings.get(name)
    rated = []
    for dialogue, judged, course in zip(
        dialogues, evidence.successes, evidence.courses, strict=True
    ):
        success, answer = (
            dialogue.reported_success if reported else judged,
            dialogue.ratings.get(name),
        )
        if success is not None and isinstance(answer, int | float):
            value = item.keyed(answer) if item else answer
            rated.append(RatedDialogue(dialogue.subject, course._replace(success=success), value))
    return rated


def _missing(
    dialogues: Sequence[Dialogue],
    evidence: Evidence,
    rated: Sequence[RatedDialogue],
    rating: str,
    reward: RewardModel | None,
    has_errors: bool,
) -> Iterator[str]:
    if not evidence.goals:
        yield "No task has constraints, so goals come from the prior and success cannot be judged."
    if unlabelled := count_turns(dialogues) - len(evidence.turns):
        effect = "are not fitted" if evidence.turns else "leave only the unfitted agenda user"
        which = "no confirmed label" if any(d.policy for d in dialogues) else "no label"
        yield f"Turns with {which} ({unlabelled:,}) {effect}. Label them on the annotation page."
    if guessed := sum(u.origin == "model" and u.confirmed for d in dialogues for u in d.user_turns):
        yield (
            f"Behind the channel, the wizard labelled only what was heard, so what was said in "
            f"{guessed:,} turns is model-labelled. Check them on the annotation page."
        )
    if evidence.turns and len({turn.subject for turn in evidence.turns}) < 2:
        yield "With one subject, no user model can be held against another, so `agenda` is taken."
    if not has_errors:
        yield (
            "The corpus has no recognition errors, and no labelled words to try the understander "
            f"on. The error rate of {DEFAULT_ERROR_RATE:.0%} is an assumption."
        )
    if reward and reward.assumed_success:
        yield (
            "Too few rated dialogues failed to show what success is worth, so the reward model "
            "leaves any failures out, and takes it to be worth 20 turns, as the standard one does."
        )
    if apart := sum(any(key.startswith(f"{rating}@") for key in d.ratings) for d in dialogues):
        yield (
            f"Ratings of '{rating}' from before that question was changed ({apart:,}) are left out "
            "of the reward model."
        )
    if len(rated) < FEWEST_RATINGS or len({d.subject for d in rated}) < FEWEST_SUBJECTS:
        what = f"ratings of '{rating}'" if rating else "ratings"
        yield (
            f"A reward model takes {FEWEST_RATINGS} {what} from {FEWEST_SUBJECTS} subjects, on "
            f"dialogues whose success is known. There are {len(rated)}, from "
            f"{len({d.subject for d in rated})}, so the standard reward stands in."
        )


def _require_slots(study: Study, dialogues: Sequence[Dialogue], as_run: Domain) -> None:
    """Without a slot that tasks were set on, their goals and successes would be fitted wrongly."""
    tasks, now = [dialogue.task for dialogue in dialogues if dialogue.task], study.domain
    for slot in as_run.slots:
        searched = slot in as_run.constraints and slot not in now.constraints
        count = sum(
            (searched and slot in task.constraints | task.fallback)
            or (slot not in now.slots and slot in task.wanted)
            for task in tasks
        )
        if count:
            fate = "no longer a constraint" if slot in now.slots else "gone"
            raise WozlabError(
                f"{study.folder / STUDY_FILE}: the tasks of {count:,} dialogues use the slot "
                f"'{slot}', which is {fate}. Put it back. To reword a slot, change its label."
            )
