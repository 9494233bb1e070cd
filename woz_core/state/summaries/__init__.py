"""The summary spaces, by name: a belief as features, with a mask over summary actions."""

from woz_core.state.summaries import buds, his, lists, search, slots
from woz_core.state.summaries.shape import Summary

SUMMARIES = {
    "search": Summary(search.shape, search.summarise, "calibrated"),
    "slots": Summary(slots.shape, slots.summarise, "focus-deny"),
    "his": Summary(his.shape, his.summarise, "partition"),
    "buds": Summary(buds.shape, buds.summarise, "bayes"),
    "lists": Summary(lists.shape, lists.summarise, "calibrated"),
}
