"""A policy's file. It names the tracker and the summary that the policy works on."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import msgspec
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
from woz_core.state.situations import Support
from woz_core.state.space import RULED, Space, usual_space
from woz_core.state.summaries import SUMMARIES
from woz_core.state.summaries.shape import Shape
from woz_core.state.trackers import TRACKERS
from woz_core.study.domain import Domain

KIND = arrays.Kind("policy", 3)
LARGEST_WEIGHT = 1e4  # of a tracker
FORMS: dict[type, str] = {
    LinearQ: "linear",
    Softmax: "softmax",
    TableQ: "table",
    PointsQ: "points",
    Manner: "imitation",
    Handcrafted: "rules",
}


class _Header(msgspec.Struct):
    masks: bool
    most_apologies: Annotated[int, msgspec.Meta(gt=0, le=sys.maxsize)]
    heeds_refusals: bool = False  # a file from before there was the choice goes on acting alike
    support: Support = {}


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
        "most_apologies": space.most_apologies,
        "heeds_refusals": space.heeds_refusals,
        "features": shape.features,
        "actions": [*shape.actions],
        **details,
    }
    own = {"tracker": space.weights, "care": space.care}
    arrays.save(path, KIND, domain, header, policy.arrays() | own)


def open_policy(path: Path, domain: Domain) -> arrays.Saved:
    command = "fit" if path.parent.name == "wizard" else "learn"
    saved = arrays.load(path, KIND, domain, f"Run `wozlab {command}` again.")
    if saved.header["format"] == 1:  # it had one tracker, which then went by the name `focus`
        form = "imitation" if "lean" in saved.arrays else "linear"
        saved.header.update(form=form, tracker="focus-deny", masks=True)
        saved.arrays["tracker"] = Space().weights
    if saved.header["format"] < 3:  # a policy that subjects may have met must go on acting alike
        saved.header["most_apologies"] = sys.maxsize
        saved.arrays["care"] = Space().care
        if "thresholds" in saved.arrays:
            known = saved.array("thresholds", (Thresholds._fields.index("values"),))
            saved.arrays["thresholds"] = np.array(Thresholds(*known))
    return saved


def read_policy(path: Path, domain: Domain, index: Index, rng: np.random.Generator) -> Strategy:
    saved = open_policy(path, domain)
    tracker, summary = str(saved.header.get("tracker")), str(saved.header.get("summary"))
    if tracker not in TRACKERS or summary not in SUMMARIES:
        raise saved.damaged("its tracker or summary")
    weights = np.array(saved.array("tracker", (TRACKERS[tracker].weights,)), np.float32)
    care = saved.array("care", (-1,))
    if (np.abs(weights) > LARGEST_WEIGHT).any() or len(care) not in (0, index.slots):
        raise saved.damaged("its tracker's weights")
    try:
        own = msgspec.convert(saved.header, _Header)
    except msgspec.ValidationError:
        raise saved.damaged("its header") from None
    space = Space(
        tracker, summary, own.masks, weights, care, own.most_apologies, own.heeds_refusals
    )
    shape = space.shape(domain.constraints)
    if [saved.header.get("features"), saved.header.get("actions")] != [
        shape.features,
        [*shape.actions],
    ]:
        raise WozlabError(f"{path}: made with other features or actions. {saved.remedy}")
    return Strategy(restore(saved, space, shape, index, rng), space, own.support)


def restore(
    saved: arrays.Saved, space: Space, shape: Shape, index: Index, rng: np.random.Generator
) -> Policy:
    layout, form, ruled = shape.layout, saved.header.get("form"), space.summary in RULED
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
        return Handcrafted(index, Thresholds(*limits), space)
    q = LinearQ(layout, saved.array("weights", weight_shape(layout)))
    if form == "imitation" and space.summary == usual_space(index).summary:
        return Imitation(Manner(q, float(saved.array("lean", ()))), index, rng)
    return Softmax(q, rng) if form == "softmax" else q
