"""Intervals and tests in which the subject, not the dialogue, is the unit."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import fmean, stdev, variance
from typing import NamedTuple

from scipy.special import stdtr, stdtrit

Sample = Mapping[str, Sequence[float]]  # each subject's values


class Estimate(NamedTuple):
    mean: float
    low: float | None
    high: float | None
    subjects: int
    observations: int


class Comparison(NamedTuple):
    test: str  # paired t or Welch t
    subjects: int
    difference: float
    low: float | None = None
    high: float | None = None
    t: float | None = None
    df: float | None = None
    p: float | None = None
    left_out: tuple[str, ...] = ()  # the subjects with a value whom the test could not use


def estimate(sample: Sample, share: bool = False) -> Estimate:
    """The mean of the subjects' means, with a 95% interval.

    For a `share`, that is Wilson's, with the number of independent observations that the spread
    between subjects implies, so it stays within 0 and 1 and has a width even if all succeed.
    """
    means = [fmean(values) for values in sample.values()]
    mean, count, observations = fmean(means), len(means), sum(map(len, sample.values()))
    if count < 2:
        return Estimate(mean, None, None, count, observations)
    t, error = float(stdtrit(count - 1, 0.975)), stdev(means) / sqrt(count)
    if not share:
        return Estimate(mean, mean - t * error, mean + t * error, count, observations)
    size = min(observations, max(count, mean * (1 - mean) / error**2)) if error else count
    centre, scale = mean + t**2 / (2 * size), 1 + t**2 / size
    half = t * sqrt(mean * (1 - mean) / size + t**2 / (4 * size**2))
    low, high = max(0, (centre - half) / scale), min(1, (centre + half) / scale)
    return Estimate(mean, low, high, count, observations)


def compare(first: Sample, second: Sample) -> Comparison | None:
    """Paired if most subjects of the smaller group are in both, and then without the others.

    Otherwise it is Welch's test, without those who are in both.
    """
    ones, others = ({who: fmean(values) for who, values in s.items()} for s in (first, second))
    both = ones.keys() & others.keys()
    if len(both) >= max(2, min(len(ones), len(others)) / 2):
        gaps = [ones[who] - others[who] for who in sorted(both)]
        size = len(gaps)
        paired = _t_test("paired t", size, fmean(gaps), variance(gaps) / size, size - 1)
        return paired._replace(left_out=tuple(sorted(ones.keys() ^ others.keys())))
    a, b = ([mean for who, mean in side.items() if who not in both] for side in (ones, others))
    if min(len(a), len(b)) < 2:
        return None
    parts = variance(a) / len(a), variance(b) / len(b)
    spread = parts[0] ** 2 / (len(a) - 1) + parts[1] ** 2 / (len(b) - 1)
    freedom = sum(parts) ** 2 / spread if spread else 0
    welch = _t_test("Welch t", len(a) + len(b), fmean(a) - fmean(b), sum(parts), freedom)
    return welch._replace(left_out=tuple(sorted(both)))


def _t_test(name: str, subjects: int, gap: float, square_error: float, df: float) -> Comparison:
    if (error := sqrt(square_error)) <= 1e-12 * max(1, abs(gap)):  # nothing varies, so no test
        return Comparison(name, subjects, gap)
    half, t = float(stdtrit(df, 0.975)) * error, gap / error
    return Comparison(
        name, subjects, gap, gap - half, gap + half, t, df, 2 * float(stdtr(df, -abs(t)))
    )


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    ranked = sorted((p, n) for n, p in enumerate(p_values) if p is not None)
    adjusted, highest = list(p_values), 0.0
    for rank, (p, n) in enumerate(ranked):
        adjusted[n] = highest = max(highest, min(1, p * (len(ranked) - rank)))
    return adjusted


def cronbach_alpha(forms: Sequence[Sequence[float]]) -> float | None:
    """Each form holds one keyed answer for each item."""
    if len(forms) < 3 or not (total := variance(map(sum, forms))):
        return None
    items = len(forms[0])
    return items / (items - 1) * (1 - sum(map(variance, zip(*forms, strict=True))) / total)
