"""From each act's own probability to a list of whole turns."""

from collections.abc import Mapping, Sequence

from woz_core.acts import Act, Hypothesis, resolve_this
from woz_core.limits import MAX_ACTS

BEAM = 12
LENGTH = 8  # of an n-best list
NEGLIGIBLE = 0.002


def _clash(one: Act, other: Act) -> bool:
    """A turn gives a slot one value, takes one stance on a value, and says yes or no."""
    if one.value and other.value and one.slot == other.slot:
        return one.value == other.value or one.type == other.type == "inform"
    return {one.type, other.type} == {"affirm", "negate"}


def decode(
    chances: Mapping[Act, float], system: Sequence[Act], sharpness: float, coverage: float
) -> list[Hypothesis]:
    """Acts are independent but for clashes. `coverage` is the chance that the truth is listed."""
    resolved: dict[Act, float] = {}
    for act, chance in chances.items():
        if chance > NEGLIGIBLE:
            [act] = resolve_this([act], system)
            resolved[act] = max(min(chance, 1 - NEGLIGIBLE / 10), resolved.get(act, 0.0))
    beam: list[tuple[float, tuple[Act, ...]]] = [(1.0, ())]
    for act in sorted(resolved, key=lambda act: -resolved[act])[: MAX_ACTS // LENGTH]:
        odds = (resolved[act] / (1 - resolved[act])) ** sharpness
        beam += [(p * odds, (*a, act)) for p, a in beam if not any(_clash(act, b) for b in a)]
        beam = sorted(beam, key=lambda entry: -entry[0])[:BEAM]
    total, order = sum(p for p, _ in beam), [*resolved].index
    return [
        Hypothesis(tuple(sorted(acts, key=order)), coverage * p / total)
        for p, acts in beam[:LENGTH]
        if p > NEGLIGIBLE * total
    ]
