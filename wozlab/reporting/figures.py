"""Figures for a paper: vector graphics, in colours that survive colour blindness and greyscale."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle

import matplotlib as mpl
import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import RcStyleType

# Okabe and Ito's palette.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vP<X>h*"
WIDTH = 6.8  # inches: two columns of a journal page
_STYLE: RcStyleType = {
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
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "wozlab"}):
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
