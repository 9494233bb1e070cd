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
from simulator.users.model import Tilt
from woz_core.errors import WozlabError, require_choice, require_number
from woz_core.state.codec import Vocabulary
from woz_core.state.index import Index
from woz_core.state.situations import Support
from woz_core.study.folder import Study

USERS = ("fitted", *KINDS, "unfitted")
REWARDS = ("fitted", "standard")


class Setup(Struct, frozen=True):
    """Which models a simulator uses. Every result carries this."""

    user: str  # its kind
    channel: str  # fitted or parametric
    error_rate: float
    error_source: str  # of that rate: corpus, understander, given or assumed
    reward: str  # fitted or standard
    fitted_to: int  # dialogues; 0 if nothing was fitted
    simulated_corpus: bool
    why_standard: str | None  # why the fitted reward was passed over, if the choice was left open


class Simulator(NamedTuple):
    world: World
    setup: Setup
    vocabulary: Vocabulary
    model: Model | None

    @property
    def support(self) -> Support:
        return self.model.summary.support if self.model else {}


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
            "--user agenda to do without the corpus.",
            on_page="No simulator has been fitted to the dialogues yet. Press Fit first.",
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
    errors, kind = model.errors if model else None, _choose_user(study, model, user)
    source = model.summary.errors_of if model and errors else "assumed"
    fitted_reward, why_standard = _choose_reward(study, model, reward)
    world = _world(vocabulary.index, model, kind, error_rate)
    world = world._replace(reward=fitted_reward or STANDARD)
    setup = Setup(
        user=kind,
        channel="fitted" if errors else "parametric",
        error_rate=_error_rate(model, error_rate),
        error_source=source if error_rate is None else "given",
        reward="fitted" if fitted_reward else "standard",
        fitted_to=model.summary.dialogues if model else 0,
        simulated_corpus=bool(model and model.summary.simulated),
        why_standard=why_standard,
    )
    return Simulator(world, setup, vocabulary, model)


def with_error_rate(simulator: Simulator, rate: float) -> World:
    return _world(simulator.world.entities, simulator.model, simulator.setup.user, rate)._replace(
        reward=simulator.world.reward
    )


def user_variants(simulator: Simulator) -> dict[str, World]:
    """The simulator's own world first, and then that world with each other user that there is."""
    world, setup, _, model = simulator
    rate = setup.error_rate if setup.error_source == "given" else None
    kinds = dict.fromkeys([setup.user, *model.users, "unfitted"] if model else [setup.user])
    return {k: _world(world.entities, model, k, rate)._replace(reward=world.reward) for k in kinds}


def _world(index: Index, model: Model | None, kind: str, error_rate: float | None) -> World:
    """With the standard reward."""
    goals, errors = (model.goals, model.errors) if model else (prior_goals(index), None)
    counts = none = no_counts(index)
    if model:
        hand_set = (*Tilt._fields, "detours") * (kind == "unfitted")
        counts = model.counts._replace(**{name: getattr(none, name) for name in hand_set})
    rate = _error_rate(model, error_rate)
    return World(
        index,
        populate(index, goals, counts, errors.rate if errors else rate, error_rate is not None),
        model.users[kind] if model and kind in model.users else agenda_user(),
        errors.channel(error_rate) if errors else parametric_channel(index, rate),
        STANDARD,
    )


def _error_rate(model: Model | None, given: float | None) -> float:
    fitted = model.errors.rate if model and model.errors else DEFAULT_ERROR_RATE
    return fitted if given is None else given


def _choose_user(study: Study, model: Model | None, choice: str | None) -> str:
    """Where nothing has been fitted, the agenda user has its hand-set odds."""
    kind = model.summary.user if model and choice in (None, "fitted") else choice or "agenda"
    if kind not in ("agenda", "unfitted", *(model.users if model else ())):
        raise WozlabError(f"{study.model}: has no {kind} user. Run `wozlab fit {study.folder}`.")
    return kind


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
