"""What a policy does."""

from collections.abc import Sequence
from dataclasses import dataclass

from learning import explanation, library
from learning.explanation import Band, Cell, Departure, Rule
from simulator.assembly import Setup, Simulator, assemble
from simulator.fitting import vocabularies
from woz_core.corpus.collection import load_corpus
from woz_core.corpus.records import Dialogue
from woz_core.errors import require_seed
from woz_core.study.folder import Folder, Study


@dataclass(frozen=True)
class Explanation:
    policy: str  # with its version
    decisions: int  # in simulated dialogues
    tree: list[Rule]
    fidelity: float  # on decisions that the tree was not fitted to
    actions: list[Cell]
    thresholds: list[Band]  # in a study with lists
    wizard_decisions: int  # in the corpus
    wizard_agreement: float | None
    departures: list[Departure]
    simulator: Setup


def explain(
    folder: Folder,
    policy: str | None = None,
    *,
    user: str | None = None,
    error_rate: float | None = None,
    seed: int = 0,
) -> Explanation:
    """A small decision tree, the action by confidence and matches, and where the wizard differs."""
    seed, study = require_seed(seed), Study(folder)
    simulator = assemble(study, user, error_rate, "standard")
    return explain_in(study, simulator, policy, load_corpus(study), seed)


def explain_in(
    study: Study, simulator: Simulator, policy: str | None, corpus: Sequence[Dialogue], seed: int
) -> Explanation:
    world, setup, vocabulary, _ = simulator
    name = library.pinned(study, policy, world)
    strategy = library.load_for(study, world, name, seed)
    known, taken = explanation.watch(world, strategy, seed)
    kinds = explanation.kinds_of(strategy, vocabulary)[taken]
    tree, fidelity = explanation.grow_tree(known, kinds)
    departures: list[Departure] = []
    total = 0
    if corpus:
        departures, total = explanation.departures(strategy, corpus, vocabularies(study, corpus))
    agreement = 1 - sum(departure.share for departure in departures) if total else None
    maps = explanation.action_map(known, kinds), explanation.bands(known, kinds)
    return Explanation(name, len(kinds), tree, fidelity, *maps, total, agreement, departures, setup)
