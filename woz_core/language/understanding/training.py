"""Fitting the regressions that correct the rules."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from woz_core.acts import Act
from woz_core.language.understanding.features import VOTE, Features, Pair, Seen, pair_of, vote
from woz_core.language.understanding.model import (
    BIAS,
    STANCES,
    Heads,
    Hints,
    Reader,
    hashed,
    valueless_acts,
    with_hints,
)
from woz_core.study.domain import Domain

ENOUGH = 10  # labels of an act, below which it is left to the rules
PRIOR = 3  # imagined turns, for each act, in which the rules alone were right
C = 1.5
FAINTEST = 0.03  # of a hint
SPEAKERS = 2  # who must have used a word for it to be kept, so that the file gives no one away


class Example(NamedTuple):
    seen: Seen
    system: Sequence[Act]
    acts: frozenset[Act]  # a waiver of the slot that was asked about is `this`, as for the rules
    speakers: Sequence[str] = ()  # the subject of each such turn

    @property
    def times(self) -> int:
        return len(self.speakers)


def fit_reader(domain: Domain, examples: Sequence[Example]) -> Reader:
    speakers = [example.speakers for example in examples]
    turn = _fit_heads(
        {act: str(act) for act in valueless_acts(domain)},
        *([e.seen.turn for e in examples], [e.acts for e in examples], speakers),
    )
    associations = _Associations(domain, examples)
    rows, labels, speakers = [], [], []
    for example in examples:
        hints = associations.without(example)
        for pair, features in with_hints(example.seen, hints, example.system).items():
            rows.append(features)
            labels.append(frozenset(Act(a.type) for a in example.acts if pair_of(a) == pair))
            speakers.append(example.speakers)
    stance = _fit_heads({Act(stance): stance for stance in STANCES}, rows, labels, speakers)
    return Reader(turn, stance, associations.hints() if Act("inform") in stance.acts else {})


class _Associations:
    """How often a word stood in a turn that gave a value which the rules missed."""

    def __init__(self, domain: Domain, examples: Sequence[Example]) -> None:
        self._known = {(slot, v) for slot in domain.searchable for v in domain.values[slot]}
        self._words: dict[str, float] = defaultdict(float)
        self._pairs: dict[str, dict[Pair, float]] = defaultdict(lambda: defaultdict(float))
        common = _common([e.seen.words for e in examples], [e.speakers for e in examples])
        for example in examples:
            missed = self._missed(example)
            for word, weight in example.seen.words.items():
                self._words[word] += weight * example.times
                for pair in missed if word in common else ():
                    self._pairs[word][pair] += weight * example.times
        for word, pairs in self._pairs.items():
            least = FAINTEST * self._words[word]
            self._pairs[word] = {pair: n for pair, n in pairs.items() if n >= least}

    def _missed(self, example: Example) -> list[Pair]:
        told = (
            a for a in example.acts if a.type == "inform" and example.seen.votes.get(a, 0) < 0.5
        )
        return sorted(pair for pair in map(pair_of, told) if pair and pair in self._known)

    def without(self, example: Example) -> Iterator[tuple[str, Pair, float]]:
        """A turn's hints by the other turns alone, as a new turn would get them."""
        missed = self._missed(example)
        for word, own in example.seen.words.items():
            for pair, count in self._pairs.get(word, {}).items():
                strength = (count - own * (pair in missed)) / (self._words[word] - own + 1)
                if strength >= FAINTEST:
                    yield word, pair, strength

    def hints(self) -> Hints:
        found: Hints = {}
        for word, pairs in self._pairs.items():
            for pair, count in pairs.items():
                if (strength := count / (self._words[word] + 1)) >= FAINTEST:
                    found.setdefault(hashed(word), []).append((pair, strength))
        return found


def _common(rows: Sequence[Features], speakers: Sequence[Sequence[str]]) -> set[str]:
    """The features that enough different subjects have shown."""
    common: set[str] = set()
    rare: dict[str, set[str]] = defaultdict(set)
    for row, own in zip(rows, speakers, strict=True):
        for name in row.keys() - common:
            rare[name].update(own)
            if len(rare[name]) >= SPEAKERS:
                common.add(name)
    return common


def _fit_heads(
    heads: dict[Act, str],
    rows: list[Features],
    labels: list[frozenset[Act]],
    speakers: list[Sequence[str]],
) -> Heads:
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    counts, totals = [*map(len, speakers)], Counter[Act]()
    kept = _common(rows, speakers) | {vote(name) for name in heads.values()}
    for label, count in zip(labels, counts, strict=True):
        totals.update(dict.fromkeys(label, count))
    acts = tuple(act for act in heads if totals[act] >= ENOUGH)
    rows = [*rows, {}, *({vote(name): VOTE} for name in heads.values())]
    labels = [*labels, frozenset(), *(frozenset([act]) for act in heads)]
    counts = [*counts, *[PRIOR] * (1 + len(heads))]
    # DictVectorizer does this too, in more time than the regressions take.
    columns: dict[str, int] = defaultdict(lambda: len(columns))
    places = np.fromiter(map(columns.__getitem__, chain.from_iterable(rows)), np.int32)
    sizes = np.fromiter(chain.from_iterable(row.values() for row in rows), float)
    matrix = csr_matrix((sizes, places, np.cumsum([0, *map(len, rows)])))
    matrix = matrix[:, [place for name, place in columns.items() if name in kept]]
    names = [*(name for name in columns if name in kept), BIAS]
    weights = np.zeros((len(names), len(acts)), np.float32)
    for column, act in enumerate(acts):
        model = LogisticRegression(solver="liblinear", tol=1e-2, intercept_scaling=VOTE)
        with warnings.catch_warnings():  # liblinear goes in 1.12, which pyproject.toml rules out
            warnings.filterwarnings("ignore", ".*(liblinear|intercept_scaling)", FutureWarning)
            model.fit(matrix, [act in label for label in labels], C * np.array(counts))
        weights[:, column] = [*model.coef_[0], model.intercept_[0]]
    return Heads(acts, {hashed(name): row for row, name in enumerate(names)}, weights)
