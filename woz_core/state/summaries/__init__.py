"""The summary spaces, by name: a belief as features, with a mask over summary actions."""

from woz_core.state.summaries import buds, his, lists, slots
from woz_core.state.summaries.shape import Summary

SUMMARIES = {
    "slots": Summary(slots.shape, slots.summarise, "focus-deny"),
    "his": Summary(his.shape, his.summarise, "partition"),
    "buds": Summary(buds.shape, buds.summarise, "bayes"),
    "lists": Summary(lists.shape, lists.summarise, "focus-deny"),
}
