"""Figures for a paper: vector graphics, in colours that survive colour blindness and greyscale."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import RcStyleType
from numpy.typing import ArrayLike, NDArray

from woz_core.analysis.inference import Estimate

# Okabe and Ito's palette.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vP<X>h*"
WIDTH = 6.8  # inches: two columns of a journal page
_STYLE: RcStyleType = {
    "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.markersize": 4,
    "lines.linewidth": 1.3,
    "svg.fonttype": "none",
    "svg.hashsalt": "wozlab",
    "text.parse_math": False,  # a name with a $ in it stays text
}


@contextmanager
def panels(
    count: int, height: float = 2.9, share: bool = False
) -> Iterator[tuple[Figure, list[Axes]]]:
    """Up to three in a row."""
    with matplotlib.style.context(_STYLE):
        rows, columns = -(-count // 3), min(count, 3)
        figure = Figure((WIDTH, height * rows), layout="constrained")
        axes = [*figure.subplots(rows, columns, sharey=share, squeeze=False).flat]
        for spare in axes[count:]:
            spare.remove()
        yield figure, axes[:count]


def looks(names: Sequence[str]) -> dict[str, dict[str, str]]:
    pairs = zip(names, cycle(COLOURS), cycle(MARKERS))
    return {name: {"color": colour, "marker": marker} for name, colour, marker in pairs}


def add_legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside right center")


def as_svg(figure: Figure) -> str:
    text = io.StringIO()
    with matplotlib.style.context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the text stays text, in the reader's fonts
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    return text.getvalue()[text.getvalue().index("<svg") :]


def learning_curves(curves: pd.DataFrame, results: pd.DataFrame) -> Figure:
    """The mean over seeds, within their range. The last points count at the runs' mean length."""
    rates, style = results.error_rate.unique(), looks([*curves.policy.unique()])
    with panels(len(rates), share=True) as (figure, axes):
        for rate, panel in zip(rates, axes, strict=True):
            for name, runs in curves[curves.error_rate == rate].groupby("policy", sort=False):
                last = runs.groupby("seed").dialogues.transform("max") == runs.dialogues
                at = runs.dialogues.mask(last, round(runs.dialogues[last].mean()))
                points = runs.reward.groupby(at).agg(["mean", "min", "max"])
                own = style[str(name)]
                panel.plot(points.index, points["mean"], label=name, **own)  # type: ignore[arg-type]
                band = points.index, points["min"], points["max"]
                panel.fill_between(*band, color=own["color"], alpha=0.15, linewidth=0)
            level = results[(results.error_rate == rate) & results.trained_on].set_index("policy")
            for name, dashes in (("tuned", "--"), ("handcrafted", ":")):
                panel.axhline(level.reward[name], color="#555555", linestyle=dashes, label=name)
            panel.set(xscale="log", title=f"{rate:.0%} errors", xlabel="Simulated dialogues")
            plain_ticks(panel)
        axes[0].set_ylabel("Simulated reward")
        add_legend(figure, axes[0])
    return figure


def plain_ticks(panel: Axes) -> None:
    """On a logarithmic axis, whose own labels would be mathematics."""
    panel.xaxis.set_major_formatter("{x:,.0f}")
    panel.tick_params(axis="x", which="minor", labelbottom=False)


def training_curves(by_reward: Mapping[str, Mapping[str, Mapping[str, Sequence[float]]]]) -> Figure:
    with panels(len(by_reward), 2.6) as (figure, axes):
        for (reward, curves), panel in zip(by_reward.items(), axes, strict=True):
            for (name, curve), colour in zip(curves.items(), cycle(COLOURS)):
                panel.plot(curve["dialogues"], curve["reward"], color=colour, label=name)
            panel.set(xlabel="Simulated dialogues", ylabel=f"Simulated reward ({reward})")
            panel.xaxis.set_major_formatter("{x:,.0f}")
            panel.legend(loc="lower right")
    return figure


def by_error_rate(rates: Sequence[float], rewards: Mapping[str, ArrayLike], own: float) -> Figure:
    with panels(1) as (figure, (panel,)):
        for name, look in looks([*rewards]).items():
            panel.plot(rates, rewards[name], label=name, **look)  # type: ignore[arg-type]
        panel.axvline(own, color="#555555", linestyle=":")
        panel.set(xlabel="Turns misheard", ylabel="Simulated reward")
        panel.xaxis.set_major_formatter("{x:.0%}")
        add_legend(figure, panel)
    return figure


def by_condition(measures: Mapping[str, Mapping[str, Estimate]]) -> Figure:
    tallest = max(map(len, measures.values()))
    with panels(len(measures), 0.9 + 0.25 * tallest) as (figure, axes):
        for (measure, estimates), panel in zip(measures.items(), axes, strict=True):
            for row, (mean, low, high, *_) in enumerate(estimates.values()):
                panel.plot(mean, row, "o", color=COLOURS[0])
                if low is not None and high is not None:
                    panel.hlines(row, low, high, color=COLOURS[0])
            panel.set_yticks(range(len(estimates)), [name[:20] for name in estimates])
            panel.set(title=measure.replace("_", " ")[:30], ylim=(len(estimates) - 0.5, -0.5))
    return figure


def act_counts(acts: Mapping[str, tuple[float, float]]) -> Figure:
    kinds = sorted(acts, key=lambda kind: -acts[kind][0])[:10]
    with panels(1, 2.4) as (figure, (panel,)):
        for side, (label, colour) in enumerate((("corpus", "#333333"), ("simulated", COLOURS[5]))):
            places = [n + 0.4 * side - 0.2 for n in range(len(kinds))]
            panel.bar(places, [acts[kind][side] for kind in kinds], 0.4, color=colour, label=label)
        panel.set_xticks(range(len(kinds)), kinds)
        panel.grid(axis="x", visible=False)
        panel.set_ylabel("Acts a dialogue")
        panel.legend()
    return figure


def list_worth(sizes: Mapping[str, range], worth: Mapping[str, NDArray[np.float64]]) -> Figure:
    with panels(1, 2.4) as (figure, (panel,)):
        for (kind, own), colour, dashes in zip(sizes.items(), COLOURS, ("-", "--"), strict=False):
            panel.plot(own, worth[kind][own], dashes, color=colour, label=kind)
        panel.set(xlabel="Entities on the list", ylabel="Rating")
        panel.legend()
    return figure
