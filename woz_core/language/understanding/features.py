"""What a fitted model sees of a turn. Values are replaced by their slots, so it fits new ones."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from woz_core.acts import DONTCARE, Act
from woz_core.corpus.records import Recognition
from woz_core.language.tokens import Words
from woz_core.language.understanding.mentions import POSSIBLE, Mention, Prompt
from woz_core.language.understanding.spotter import Spotter

DEPTH = 10  # of a recogniser's list
VOTE = 4.0  # the size of the rules' own feature, which makes it the cheapest to lean on
TEMPER = 0.5  # a recogniser is too sure of its first entry

Features = dict[str, float]
Pair = tuple[str, str]  # a slot and a value


class Seen(NamedTuple):
    """One turn: the text, or each entry of a recogniser's list by its weight."""

    turn: Features
    values: dict[Pair, Features]
    votes: dict[Act, float]  # the chance that the rules give each act
    words: dict[str, float]  # with each value as one


def pair_of(act: Act) -> Pair | None:
    return (act.slot, act.value) if act.slot and act.value and act.value != DONTCARE else None


def vote(head: str) -> str:
    return f"rules {head}"


def weighted(text: str | Sequence[Recognition]) -> list[tuple[str, float]]:
    """Scores are logarithms if any is negative, and else in proportion to probabilities."""
    if isinstance(text, str):
        return [(text, 1.0)]
    best = sorted((r for r in text if math.isfinite(r.score)), key=lambda r: -r.score)[:DEPTH]
    if not best:
        return [("", 1.0)]
    logs = [r.score if best[-1].score < 0 else math.log(r.score + 1e-9) for r in best]
    weights = [math.exp(TEMPER * (log - logs[0])) for log in logs]
    total = sum(weights)
    return [(r.text, weight / total) for r, weight in zip(best, weights, strict=True)]


class _Entry(NamedTuple):
    """The features of one text."""

    grams: tuple[str, ...]
    words: tuple[str, ...]
    claims: tuple[tuple[Act, float, Pair | None, list[str]], ...]


class Featuriser:
    """It remembers texts, since they recur, above all in a recogniser's lists."""

    def __init__(self, spotter: Spotter, remembered: int = 4096) -> None:
        self._spotter = spotter
        self._spot = lru_cache(remembered)(spotter.spot)
        self._entry = lru_cache(remembered)(self._read)

    def see(self, text: str | Sequence[Recognition], system: Sequence[Act]) -> Seen:
        prompt = Prompt.of(system)
        seen = Seen(defaultdict(float), {}, defaultdict(float), defaultdict(float))
        for rank, (words, weight) in enumerate(weighted(text)):
            _add(seen, self._entry(words, prompt.about(self._spot(words).slots)), rank, weight)
        # To be in the list at all says much, so weights count by their roots.
        for weights in (seen.turn, seen.words) if not isinstance(text, str) else ():
            weights.update(zip(weights, [*map(math.sqrt, weights.values())], strict=True))
        kinds = {f"system {act.type}": 1.0 for act in system}
        last = system[-1].type if system else ""
        for act, chance in seen.votes.items():
            pair = pair_of(act)
            head, size = vote(act.type if pair else str(act)), VOTE * chance
            for features in (seen.turn, seen.values[pair]) if pair else (seen.turn,):
                features[head] += size
                features[f"root {head}"] = math.sqrt(features[head])
            seen.turn[f"{last} then {act.type}"] = chance
        seen.turn.update(kinds | {f"system {a.type} {a.slot}": 0.5 for a in system if a.slot})
        for pair, features in seen.values.items():
            features.update(situation(pair, system))
            features["rivals"] = sum(
                chance
                for act, chance in seen.votes.items()
                if (act.type, act.slot) == ("inform", pair[0]) and act.value != pair[1]
            )
        return seen

    def _read(self, text: str, prompt: Prompt) -> _Entry:
        spotted = self._spot(text)
        said = spotted.sentence.words
        claims: dict[Act, tuple[Act, float, Pair | None, list[str]]] = {}
        words, phrases = [*said], []
        for claim in self._spotter.claims(spotted, prompt):
            act, pair, (start, end, _, _) = claim.act, pair_of(claim.act), claim.span
            around = _around(said, claim) if pair else []
            if act not in claims or claim.chance > claims[act][1]:
                claims[act] = (act, claim.chance, pair, around)
            if pair and claim.chance >= POSSIBLE and claim.grounds != "unknown":
                words[start:end] = [f"<{act.slot}>", *[""] * (end - start - 1)]
                phrases.append(" ".join(said[start:end]))
        words = [word for word in words if word]
        grams = dict.fromkeys((*words, *map(" ".join, pairwise(["^", *words, "$"]))))
        hinting = dict.fromkeys((*phrases, *(word for word in words if word[0] != "<")))
        return _Entry(tuple(grams), tuple(hinting), tuple(claims.values()))


def _add(seen: Seen, entry: _Entry, rank: int, weight: float) -> None:
    turn, values, votes, words = seen
    for gram in entry.grams:
        turn[gram] += weight
    for word in entry.words:
        words[word] += weight
    for act, chance, pair, around in entry.claims:
        votes[act] += weight * chance
        if pair:
            features = values.setdefault(pair, defaultdict(float))
            features[f"rank {rank}"] = 1.0
            for name in around:
                features[name] += weight


def situation(pair: Pair, system: Sequence[Act]) -> Features:
    """How a value stands to the system's turn."""
    slot, value = pair
    features = {f"slot {slot}": 1.0, f"value {slot} {value}": 0.5}
    for act in system:
        same = act.value is not None and act.value.casefold() == value.casefold()
        about = "other" if act.slot != slot else "value" if same else "slot"
        features[f"system {act.type} {about}"] = 1.0
    return features


def _around(said: Words, claim: Mention) -> list[str]:
    start, end = claim.span.start + 2, claim.span.end + 2
    words, value = ("^", "^", *said, "$"), claim.act.value or ""
    spelling = " ".join(words[start:end])
    return [
        f"grounds {claim.grounds}",
        f"after {words[start - 1]}",
        f"after {words[start - 2]} {words[start - 1]}",
        f"before {words[end]}",
        f"opens {' '.join(words[2 : min(start, 4)])}",
        *[f"spelled {spelling} {value}"] * (spelling != value.casefold()),
    ]
