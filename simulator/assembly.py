"""Putting a study's simulator together from the models that the user asks for."""

from typing import NamedTuple

from msgspec import Struct

from simulator.channel.model import parametric_channel
from simulator.channel.parametric import DEFAULT_ERROR_RATE
from simulator.environment import World
from simulator.goals import prior_goals
from simulator.model import Model
from simulator.population import populate
from simulator.resampling import no_counts
from simulator.reward import STANDARD, Reward
from simulator.storage import load_model
from simulator.users.agenda import agenda_user
from simulator.users.fitting import KINDS
from simulator.users.model import Tilt, UserModel
from woz_core.errors import WozlabError, require_choice, require_number
from woz_core.state.codec import Vocabulary
from woz_core.study.folder import Study

USERS = ("fitted", *KINDS, "unfitted")
REWARDS = ("fitted", "standard")


class Setup(Struct, frozen=True):
    """Which models a simulator uses. Every result carries this."""

    user: str  # its kind
    channel: str  # fitted or parametric
    error_rate: float
    reward: str  # fitted or standard
    fitted_to: int  # dialogues; 0 if nothing was fitted
    simulated_corpus: bool
    why_standard: str | None  # why the fitted reward was passed over, if the choice was left open


class Simulator(NamedTuple):
    world: World
    setup: Setup
    vocabulary: Vocabulary
    model: Model | None


def assemble(
    study: Study,
    user: str | None = None,
    error_rate: float | None = None,
    reward: str | None = None,
) -> Simulator:
    """Where a choice is None, take the fitted model if the study has a usable one."""
    require_choice("user model", user or "fitted", USERS)
    require_choice("reward", reward or "fitted", REWARDS)
    if error_rate is not None:
        error_rate = require_number("the error rate", error_rate, 0, 1)
    study.require_entities()
    vocabulary = study.vocabulary
    model = load_model(study.model, vocabulary) if study.model.exists() else None
    if model is None and user not in ("agenda", "unfitted") and (user or _has_corpus(study)):
        raise WozlabError(
            f"{study.model}: no fitted simulator yet. Run `wozlab fit {study.folder}`, or pass "
            "--user agenda to do without the corpus."
        )
    return from_model(study, vocabulary, model, user, error_rate, reward)


def from_model(
    study: Study,
    vocabulary: Vocabulary,
    model: Model | None,
    user: str | None = None,
    error_rate: float | None = None,
    reward: str | None = None,
) -> Simulator:
    index, errors = vocabulary.index, model.errors if model else None
    rate = error_rate if error_rate is not None else errors.rate if errors else DEFAULT_ERROR_RATE
    kind, user_model = _choose_user(study, model, user)
    fitted_reward, why_standard = _choose_reward(study, model, reward)
    goals = model.goals if model else prior_goals(index)
    counts = model.counts if model else no_counts(index)
    if kind == "unfitted":
        none = no_counts(index)._asdict()
        counts = counts._replace(**{name: none[name] for name in (*Tilt._fields, "detours")})
    world = World(
        index,
        populate(index, goals, counts, errors.rate if errors else rate, error_rate is not None),
        user_model,
        errors.channel(error_rate) if errors else parametric_channel(index, rate),
        fitted_reward or STANDARD,
    )
    setup = Setup(
        user=kind,
        channel="fitted" if errors else "parametric",
        error_rate=rate,
        reward="fitted" if fitted_reward else "standard",
        fitted_to=model.summary.dialogues if model else 0,
        simulated_corpus=bool(model and model.summary.simulated),
        why_standard=why_standard,
    )
    return Simulator(world, setup, vocabulary, model)


def with_error_rate(simulator: Simulator, rate: float) -> World:
    errors, world = simulator.model and simulator.model.errors, simulator.world
    channel = errors.channel(rate) if errors else parametric_channel(world.entities, rate)
    return world._replace(channel=channel)


def user_variants(simulator: Simulator) -> dict[str, World]:
    """The simulator's own world first, and then that world with each other user that there is."""
    others = simulator.model.users | {"unfitted": agenda_user()} if simulator.model else {}
    worlds = {kind: simulator.world._replace(user=user) for kind, user in others.items()}
    return {simulator.setup.user: simulator.world} | worlds


def _choose_user(study: Study, model: Model | None, choice: str | None) -> tuple[str, UserModel]:
    """Where nothing has been fitted, the agenda user has its hand-set odds."""
    kind = model.summary.user if model and choice in (None, "fitted") else choice or "agenda"
    if model and kind in model.users:
        return kind, model.users[kind]
    if kind not in ("agenda", "unfitted"):
        raise WozlabError(f"{study.model}: has no {kind} user. Run `wozlab fit {study.folder}`.")
    return kind, agenda_user()


def _has_corpus(study: Study) -> bool:
    from woz_core.corpus.collection import load_corpus  # brings in SQLAlchemy, which takes 0.2 s

    return bool(load_corpus(study, "train"))


def _choose_reward(
    study: Study, model: Model | None, choice: str | None
) -> tuple[Reward | None, str | None]:
    fitted = model.summary.reward if model else None
    if choice == "standard":
        return None, None
    if fitted is None and choice == "fitted":
        raise WozlabError(
            f"{study.model}: no reward model. Collect more ratings and run `wozlab fit`, or pass "
            "--reward standard."
        )
    if fitted is None:
        return None, "too few ratings to fit one"
    if fitted.flaw and choice is None:
        return None, f"the fitted one {fitted.flaw}"
    return fitted.reward, None
