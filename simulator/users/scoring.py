"""How well a user model foresees real turns, by the functions that the simulator draws with."""

from collections.abc import Sequence

import numpy as np

from simulator.folds import by_subject
from simulator.tables import normalised
from simulator.users.fitting import KINDS, fit_users
from simulator.users.model import GIVING_UP, UserModel, may_give_up, patience_context, weigh_moves
from simulator.users.moves import MOVES
from simulator.users.observations import Observed
from simulator.users.reading import MOVE_TYPES
from simulator.users.state import User, context
from woz_core.acts import USER_ACTS
from woz_core.compiled import Array, Records, entry

# The score must be finite for a turn that no move gives. So this much probability is taken from the
# model and spread over every possible set of act types.
SPREAD = 1e-3
_ANY_SET = SPREAD / 2 ** (len(USER_ACTS.takes) - 1)  # to choose counts as to affirm


def users_of(turns: Sequence[Observed]) -> Records[User]:
    users = User.many(len(turns))
    np.asarray(users).view(np.uint8)[:] = np.frombuffer(b"".join(t.user for t in turns), np.uint8)
    return users


@entry
def _chances(users: Records[User], model: UserModel, chances: Array) -> None:
    for n in range(len(users)):
        user, stays, row = users[n], 1.0, context(users[n])
        if may_give_up(user):
            risks = model.give_up[patience_context(user)]
            stays = risks[0]
            for way in range(1, len(risks)):
                chances[n, GIVING_UP[way]] = risks[way]
        weigh_moves(user, model, model.learned[row])
        trust, total = model.trust[row], user.odds.sum()
        for move in range(chances.shape[1]):
            mixed = trust * user.odds[move] / total + (1 - trust) * model.move[row][move]
            chances[n, move] += stays * mixed


def move_chances(model: UserModel, turns: Sequence[Observed]) -> Array:
    """[turns, moves]"""
    chances = np.zeros((len(turns), len(MOVES)))
    _chances(users_of(turns), model, chances)
    return chances


def losses(model: UserModel, turns: Sequence[Observed], unseen: Sequence[bool] = ()) -> Array:
    """For each turn, the log-loss in nats of its set of act types, given no `unseen` move."""
    chances = move_chances(model, turns)
    if any(unseen):
        chances = normalised(chances * ~np.array(unseen) + 1e-12)
    fitting = np.array([turn.types for turn in turns], int)[:, None] == np.array(MOVE_TYPES)
    chance = (chances * fitting).sum(axis=1)
    loss: Array = -np.log((1 - SPREAD) * chance + _ANY_SET)
    return loss


def cross_validate(turns: Sequence[Observed]) -> dict[str, float]:
    """Each kind's mean log-loss on held-out subjects. Empty if there is only one subject."""
    scored: dict[str, list[Array]] = {name: [] for name in KINDS}
    for fitted, tested in by_subject([turn.subject for turn in turns]):
        for name, model in fit_users([turns[n] for n in fitted]).items():
            scored[name].append(losses(model, [turns[n] for n in tested]))
    return {name: float(np.concatenate(parts).mean()) for name, parts in scored.items() if parts}
