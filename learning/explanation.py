"""What a policy does, in terms that do not depend on its summary, and where the wizard differs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from learning.demonstrations import NO_ACTION, decisions
from learning.evaluation import evaluation_environment
from learning.policy import Strategy
from learning.rollout import rollout
from simulator.environment import World
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue
from woz_core.state.belief import MANY
from woz_core.state.codec import Vocabulary
from woz_core.state.coded import NONE
from woz_core.state.summaries.shape import Observation

DIALOGUES = 5000
LEAVES = 12
FEWEST = 20  # decisions, for a cell of the map
CONFIDENCE = (0.3, 0.5, 0.7, 0.9)
MATCHES = (0, 1, 2, MANY)
FLAGS = ("an offer fits", "it has said that nothing fits")
COUNTS = ("matches", "values in the query", "open slots", "turns")
CHANCES = (
    "confidence",
    "P(request)",
    "P(wants another)",
    "P(bye)",
    "P(new value)",
    "P(silence)",
    "P(choice)",
)
FACTS = (*FLAGS, *COUNTS, *CHANCES)


class Rule(NamedTuple):
    """A leaf of the tree."""

    conditions: list[str]
    action: str
    share: float  # of all decisions
    fidelity: float  # the share of them in which the policy takes this action


class Cell(NamedTuple):
    """Of the decisions made while no offer fits."""

    confidence: str  # of the least sure value in the query
    matches: str
    action: str
    share: float  # of this cell's decisions
    decisions: int


class Band(NamedTuple):
    """Of the decisions in which several entities match and a slot is still open."""

    least: int  # matches
    most: int | None
    action: str  # speak, show, or ask for any kind of question
    share: float  # of the decisions in this band


class Departure(NamedTuple):
    wizard: str
    policy: str
    decisions: int
    share: float
    confidence: float  # the median, in those decisions
    matches: float


def facts(seen: Observation, slots: int) -> Array:
    """[lanes, FACTS]"""
    b = np.asarray(seen.beliefs)
    query = b["query"][:, :slots]
    values = (query >= 0).sum(axis=1)
    sure = np.where(query >= 0, b["p"][:, :slots, 0], 1).min(axis=1) * (values > 0)
    counts = np.maximum(b["matches"], b["total"]), values, (query == NONE).sum(axis=1), b["turn"]
    heard = b["requested"].max(axis=1), b["reqalts"], b["bye"], b["informed"], b["silent"]
    return np.column_stack([b["offer_fits"], b["refused"], *counts, sure, *heard, b["choosing"]])


def kinds_of(strategy: Strategy, vocabulary: Vocabulary) -> Array:
    """Each action's name, without its slot."""
    actions = strategy.space.shape(vocabulary.domain.constraints).actions
    return np.array([name.partition("(")[0] for name in actions])


def watch(world: World, strategy: Strategy, seed: int) -> tuple[Array, Array]:
    """The facts and the action of each decision, in simulated dialogues."""
    environment = evaluation_environment(world, strategy.space, 500, DIALOGUES, seed)
    rows: list[tuple[Array, Array]] = []

    class Watched:
        def act(self, seen: Observation) -> Array:
            action, busy = strategy.policy.act(seen), environment.busy
            rows.append((facts(seen, world.entities.constraints)[busy], action[busy]))
            return action

    rollout(environment, Watched())
    known, actions = map(np.concatenate, zip(*rows, strict=True))
    return known, actions


def grow_tree(known: Array, actions: Array) -> tuple[list[Rule], float]:
    """Fitted to every other decision, with its fidelity on the rest."""
    from sklearn.tree import DecisionTreeClassifier

    model = DecisionTreeClassifier(max_leaf_nodes=LEAVES, random_state=0)
    model.fit(known[::2], actions[::2])
    known, actions, tree = known[1::2], actions[1::2], model.tree_
    predicted = model.predict(known)

    def rules(node: int, rows: Array, conditions: list[str]) -> Iterator[Rule]:
        if len(taken := set(predicted[rows])) == 1:  # a split that changes no action is left out
            fidelity = float((actions[rows] == predicted[rows]).mean())
            yield Rule(conditions, str(taken.pop()), len(rows) / len(known), fidelity)
        elif taken:
            low = known[rows, tree.feature[node]].astype("f4") <= tree.threshold[node]
            under, over = _sides(FACTS[tree.feature[node]], tree.threshold[node])
            yield from rules(tree.children_right[node], rows[~low], [*conditions, over])
            yield from rules(tree.children_left[node], rows[low], [*conditions, under])

    return [*rules(0, np.arange(len(known)), [])], float((predicted == actions).mean())


def _sides(fact: str, threshold: Any) -> tuple[str, str]:
    if fact in FLAGS:
        return f"not ({fact})", fact
    if fact in COUNTS:
        return f"{fact} <= {int(threshold)}", f"{fact} >= {int(threshold) + 1}"
    return f"{fact} <= {threshold:.2f}", f"{fact} > {threshold:.2f}"


def action_map(known: Array, actions: Array) -> list[Cell]:
    column = dict(zip(FACTS, known.T, strict=True))
    searching = (column[FLAGS[0]] == 0) & (column["values in the query"] > 0)
    searching &= column["P(bye)"] < 0.5
    rows, columns = (
        np.digitize(column["confidence"], CONFIDENCE),
        np.digitize(column["matches"], MATCHES),
    )
    cells = []
    for row, (low, high) in enumerate(zip(CONFIDENCE, (*CONFIDENCE[1:], 1), strict=True), 1):
        for place, (least, above) in enumerate(zip(MATCHES, (*MATCHES[1:], 0), strict=True), 1):
            taken = Counter(actions[searching & (rows == row) & (columns == place)].tolist())
            if taken.total() >= FEWEST:
                span = (
                    f"{least}+"
                    if not above
                    else f"{least}-{above - 1}"
                    if above - least > 1
                    else f"{least}"
                )
                (action, times), total = taken.most_common(1)[0], taken.total()
                cells.append(Cell(f"{low:.1f}-{high:.1f}", span, action, times / total, total))
    return cells


def bands(known: Array, actions: Array) -> list[Band]:
    """The thresholds between speaking a list, showing it and asking for more."""
    from sklearn.tree import DecisionTreeClassifier

    column = dict(zip(FACTS, known.T, strict=True))
    rows = (column[FLAGS[0]] == 0) & (column["matches"] > 1) & (column["open slots"] > 0)
    rows &= (column["confidence"] >= 0.5) & (column["P(choice)"] == 0) & (column["P(bye)"] < 0.1)
    matches = column["matches"][rows]
    taken = np.where(np.isin(actions[rows], ("speak", "show")), actions[rows], "ask")
    if len(taken) < FEWEST or (taken == "ask").all():
        return []
    model = DecisionTreeClassifier(max_leaf_nodes=4, min_samples_leaf=0.02, random_state=0)
    sizes = np.arange(2, matches.max() + 1)
    usual = model.fit(matches[:, None], taken).predict(sizes[:, None])
    starts = [0, *np.flatnonzero(usual[1:] != usual[:-1]) + 1]
    found = []
    for start, end in pairwise([*starts, None]):
        own = taken[np.isin(matches, sizes[start:end])] == usual[start]
        most = None if end is None else int(sizes[end - 1])
        found.append(Band(int(sizes[start]), most, str(usual[start]), float(own.mean())))
    return found


def departures(
    strategy: Strategy, dialogues: Sequence[Dialogue], vocabularies: Sequence[Vocabulary]
) -> tuple[list[Departure], int]:
    """In the wizard's own situations, commonest first, with how many decisions there were."""
    pairs: dict[tuple[str, str], list[Array]] = defaultdict(list)
    kinds, slots = kinds_of(strategy, vocabularies[0]), vocabularies[0].index.constraints

    def look(seen: Observation) -> tuple[Array, int]:
        return facts(seen, slots)[0], strategy.policy.act(seen)[0]

    for dialogue, words in zip(dialogues, vocabularies, strict=True):
        made = decisions(dialogue, words, strategy.space, look)
        for (known, own), action, *_ in (decision for decision in made if decision.unassisted):
            theirs = "something else" if action == NO_ACTION else str(kinds[action])
            pairs[theirs, str(kinds[own])].append(known)
    total, shown = (
        sum(map(len, pairs.values())),
        [FACTS.index("confidence"), FACTS.index("matches")],
    )
    found = [
        Departure(*pair, len(rows), len(rows) / total, *np.median(rows, axis=0)[shown].tolist())
        for pair, rows in pairs.items()
        if pair[0] != pair[1]
    ]
    return sorted(found, key=lambda departure: -departure.decisions), total
