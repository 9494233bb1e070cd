"""A policy's file. It names the tracker and the summary that the policy works on."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from learning.handcrafted import Handcrafted, Thresholds
from learning.imitation import Imitation, Manner
from learning.policy import Policy, Storable, Strategy
from learning.values.linear import LinearQ, Softmax, weight_shape
from learning.values.points import PointsQ
from learning.values.table import TableQ
from woz_core import arrays
from woz_core.errors import WozlabError
from woz_core.state.index import Index
from woz_core.state.space import RULED, Space
from woz_core.state.summaries import SUMMARIES
from woz_core.state.summaries.shape import Shape
from woz_core.state.trackers import TRACKERS
from woz_core.state.trackers.learned import check_weights
from woz_core.study.domain import Domain

KIND = arrays.Kind("policy", 2)
FORMS: dict[type, str] = {
    LinearQ: "linear",
    Softmax: "softmax",
    TableQ: "table",
    PointsQ: "points",
    Manner: "imitation",
    Handcrafted: "rules",
}


def write_policy(
    path: Path,
    domain: Domain,
    policy: Storable | Manner,
    space: Space,
    details: Mapping[str, object],
) -> None:
    shape = space.shape(domain.constraints)
    header = {
        "form": FORMS[type(policy)],
        "tracker": space.tracker,
        "summary": space.summary,
        "masks": space.masks,
        "features": shape.features,
        "actions": [*shape.actions],
        **details,
    }
    arrays.save(path, KIND, domain, header, policy.arrays() | {"tracker": space.weights})


def open_policy(path: Path, domain: Domain) -> arrays.Saved:
    command = "fit" if path.parent.name == "wizard" else "learn"
    saved = arrays.load(path, KIND, domain, f"Run `wozlab {command}` again.")
    if saved.header["format"] == 1:  # it had one tracker, which then went by the name `focus`
        form = "imitation" if "lean" in saved.arrays else "linear"
        saved.header.update(form=form, tracker="focus-deny", masks=True)
        saved.arrays["tracker"] = Space().weights
    return saved


def read_policy(path: Path, domain: Domain, index: Index, rng: np.random.Generator) -> Strategy:
    saved = open_policy(path, domain)
    tracker, summary = str(saved.header.get("tracker")), str(saved.header.get("summary"))
    if tracker not in TRACKERS or summary not in SUMMARIES:
        raise saved.damaged("its tracker or summary")
    weights = np.array(saved.array("tracker", (-1,)), np.float32)
    if tracker == "learned" and not check_weights(weights):
        raise saved.damaged("its tracker's weights")
    space = Space(tracker, summary, bool(saved.header.get("masks")), weights)
    shape = space.shape(domain.constraints)
    if [saved.header.get("features"), saved.header.get("actions")] != [
        shape.features,
        [*shape.actions],
    ]:
        raise WozlabError(f"{path}: made with other features or actions. {saved.remedy}")
    return Strategy(restore(saved, shape, index, rng), space)


def restore(saved: arrays.Saved, shape: Shape, index: Index, rng: np.random.Generator) -> Policy:
    layout, form = shape.layout, saved.header.get("form")
    ruled = saved.header.get("summary") in RULED
    if form == "table" and shape.table:
        return TableQ(shape.table, saved.array("values", (shape.table.size, layout.actions)))
    if form == "points":
        points, k = saved.array("points", (-1, layout.features)), int(saved.array("k", ()))
        if not (len(points) and 1 <= k <= 100):
            raise saved.damaged("its grid")
        values = saved.array("values", (len(points), layout.actions))
        return PointsQ(points.astype(np.float32), values, k)
    if form == "rules" and ruled:
        limits = saved.array("thresholds", (len(Thresholds._fields),))
        return Handcrafted(index, Thresholds(*map(float, limits)))
    q = LinearQ(layout, saved.array("weights", weight_shape(layout)))
    if form == "imitation" and ruled:
        return Imitation(Manner(q, float(saved.array("lean", ()))), index, rng)
    return Softmax(q, rng) if form == "softmax" else q
