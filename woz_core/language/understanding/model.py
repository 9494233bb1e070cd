"""A fitted understander as arrays. Its features are the hashes of words that subjects share."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from woz_core import arrays
from woz_core.acts import DONTCARE, THIS, Act
from woz_core.language.understanding.features import Features, Pair, Seen, situation
from woz_core.language.understanding.lexicon import PLAIN_ACTS
from woz_core.study.domain import Domain

KIND = arrays.Kind("understander", 1)
STANCES = ("inform", "confirm", "deny")
CHANNELS = ("typed", "heard")
BIAS = "bias"

Hints = dict[int, list[tuple[Pair, float]]]  # a word's hash, and the values that it has stood for


def hashed(name: str) -> int:
    return crc32(name.encode("utf-8", "surrogatepass"))


class Heads(NamedTuple):
    """Logistic regressions over the same features, one for each act that the corpus labels."""

    acts: tuple[Act, ...]
    rows: dict[int, int]  # of each feature's hash
    weights: NDArray[Any]  # features by acts

    def chances(self, features: Features) -> list[float]:
        rows, sizes = [], []
        for name, size in (*features.items(), (BIAS, 1.0)):
            if (row := self.rows.get(hashed(name))) is not None:
                rows.append(row)
                sizes.append(size)
        logits = np.array(sizes) @ self.weights[rows]
        return list((0.5 + 0.5 * np.tanh(logits / 2)).tolist())


class Reader(NamedTuple):
    """The model of one channel: typed text, or a recogniser's lists."""

    turn: Heads  # acts with no value, and waivers
    stance: Heads  # towards a value
    hints: Hints
    sharpness: float = 1.0  # these two calibrate the scores
    coverage: float = 1.0

    def chances(self, seen: Seen, system: Sequence[Act]) -> dict[Act, float]:
        """The rules keep the last word on every act that has no regression."""
        chances = seen.votes | dict(zip(self.turn.acts, self.turn.chances(seen.turn), strict=True))
        untaught = [stance for stance in STANCES if Act(stance) not in self.stance.acts]
        hinted = ((w, *hint) for w in seen.words for hint in self.hints.get(hashed(w), ()))
        for pair, features in with_hints(seen, hinted, system).items():
            left = 1 - sum(seen.votes.get(Act(stance, *pair), 0.0) for stance in untaught)
            for stance, chance in zip(self.stance.acts, self.stance.chances(features), strict=True):
                chances[Act(stance.type, *pair)] = chance * left
        return chances


def with_hints(
    seen: Seen, hints: Iterator[tuple[str, Pair, float]], system: Sequence[Act]
) -> dict[Pair, Features]:
    """The values spotted, and those that one of the words has stood for before."""
    values = dict(seen.values)
    for word, pair, strength in hints:
        features = values.get(pair) or situation(pair, system) | {"unspotted": 1.0}
        size = max(features.get("hint", 0.0), 4 * strength * seen.words[word])
        values[pair] = features | {"hint": size, "hint root": size**0.5}
    return values


def save_readers(path: Path, domain: Domain, readers: Mapping[str, Reader]) -> None:
    header: dict[str, object] = {}
    contents: dict[str, NDArray[Any]] = {}
    for channel, reader in readers.items():
        for part, heads in (("turn", reader.turn), ("stance", reader.stance)):
            header[f"{channel}.{part}"] = [*map(str, heads.acts)]
            contents[f"{channel}.{part}.features"] = np.array([*heads.rows], np.uint32)
            contents[f"{channel}.{part}.weights"] = heads.weights[[*heads.rows.values()]]
        hints = [(w, hashed(repr(p)), s) for w, found in reader.hints.items() for p, s in found]
        contents[f"{channel}.hints"] = np.array(hints, float).reshape(-1, 3)
        contents[f"{channel}.calibration"] = np.array([reader.sharpness, reader.coverage])
    arrays.save(path, KIND, domain, header, contents)


def load_readers(path: Path, domain: Domain, any_slots: bool = False) -> dict[str, Reader]:
    """Nothing, if there is no file or the study's slots have changed since.

    With `any_slots`, what was learned about the slots that remain still counts.
    """
    if not path.is_file():
        return {}
    saved = arrays.load(path, KIND, None, "Fit the study again, or delete the file.")
    if not any_slots and saved.header.get("domain") != domain.fingerprint:
        return {}
    pairs = {hashed(repr((s, v))): (s, v) for s in domain.searchable for v in domain.values[s]}
    return {c: _reader(saved, c, domain, pairs) for c in CHANNELS if f"{c}.turn" in saved.header}


def _reader(saved: arrays.Saved, channel: str, domain: Domain, pairs: dict[int, Pair]) -> Reader:
    hints: Hints = {}
    for word, pair, strength in saved.array(f"{channel}.hints", (-1, 3)).tolist():
        if int(pair) in pairs and 0 < strength <= 1:
            hints.setdefault(int(word), []).append((pairs[int(pair)], strength))
    sharpness, coverage = saved.array(f"{channel}.calibration", (2,)).tolist()
    if not (0 < sharpness <= 4 and 0 < coverage <= 1):
        raise saved.damaged(f"'{channel}.calibration' is out of range")
    turn = _heads(saved, f"{channel}.turn", set(valueless_acts(domain)))
    stance = _heads(saved, f"{channel}.stance", set(map(Act, STANCES)))
    return Reader(turn, stance, hints, sharpness, coverage)


def _heads(saved: arrays.Saved, name: str, allowed: set[Act]) -> Heads:
    known, names = {str(act): act for act in allowed}, saved.header.get(name)
    if not isinstance(names, list) or not all(isinstance(n, str) for n in names):
        raise saved.damaged(f"'{name}' lists no acts")
    features = saved.array(f"{name}.features", (-1,)).tolist()
    weights = saved.array(f"{name}.weights", (len(features), len(names)))
    rows = {feature: row for row, feature in enumerate(features)}
    kept = [column for column, act in enumerate(names) if act in known]
    return Heads(tuple(known[names[n]] for n in kept), rows, weights[:, kept].clip(-1e3, 1e3))


def valueless_acts(domain: Domain) -> list[Act]:
    return [
        *map(Act, PLAIN_ACTS),
        *(Act("request", slot) for slot in domain.slots),
        *(Act("inform", slot, DONTCARE) for slot in (THIS, *domain.constraints)),
    ]
