"""The user's view of a dialogue, driven through the replay that `fit` uses."""

import numpy as np
import pytest

from simulator.replay import replay
from simulator.users import state
from simulator.users.agenda import agenda_user
from simulator.users.moves import MOVES
from tests.support.studies import small_study
from woz_core.acts import parse_acts
from woz_core.corpus.records import Dialogue, SystemTurn, Task, Turn, UserTurn
from woz_core.state.codec import Vocabulary

CAFES = Vocabulary(small_study().domain)
THAI = Task({"food": "thai", "area": "north"}, ("phone",))
SWEDISH = Task({"food": "swedish", "area": "north"}, ("phone",))
EITHER = Task(SWEDISH.constraints, ("phone",), {"food": "thai"})
ALDER = "offer(name=Alder)&inform(food=thai, area=north, phone=0101)"


def lived(task, *exchanges):
    """Exchanges alternate between the system's acts and the user's, None for no label."""
    turns = [
        Turn(
            SystemTurn("", parse_acts(system), "corpus", 0),
            UserTurn("", 0, user and parse_acts(user)),
        )
        for system, user in zip(exchanges[::2], exchanges[1::2], strict=True)
    ]
    return replay(
        [Dialogue(id="d", subject="s", source="imported", task=task, turns=turns)], [CAFES]
    )


@pytest.mark.parametrize(
    ("task", "system", "success"),
    [
        (THAI, ALDER, True),
        (THAI, "offer(name=Alder)", False),
        (THAI, "offer(name=Birch)&inform(phone=0102)", False),
        (THAI, "canthelp(food=thai, area=north)", False),
        (SWEDISH, "canthelp(food=swedish)", True),
        (SWEDISH, "canthelp(food=swedish, area=south)", False),
        (SWEDISH, "canthelp(area=north)", False),
        (SWEDISH, ALDER, False),
        (EITHER, "canthelp(food=swedish)", False),
        (EITHER, ALDER, True),
        (Task({}, text="Find something nice."), ALDER, None),
    ],
)
def test_success_is_judged_from_the_goal(task, system, success):
    assert lived(task, system, "bye()").successes == [success]


def test_what_the_system_says_after_the_goodbye_changes_nothing():
    assert lived(THAI, ALDER, "bye()", "offer(name=Birch)", "bye()").successes == [True]


def test_only_a_true_refusal_moves_the_goal_to_its_fallback():
    def then_confirming_thai(refusal):
        evidence = lived(EITHER, refusal, "null()", "expl-conf(food=thai)", "null()")
        return evidence.turns[-1].situation.move[0]

    assert then_confirming_thai("canthelp(food=swedish)") == state.CONFIRMS_RIGHT
    assert then_confirming_thai("canthelp(food=indian)") == state.CONFIRMS_WRONG
    assert then_confirming_thai("canthelp(area=north)") == state.CONFIRMS_WRONG


def test_a_user_knows_of_an_entity_only_what_the_system_has_said():
    def need(offer):
        return lived(THAI, offer, "null()").turns[0].situation.move[1]

    assert need("offer(name=Birch)&inform(food=thai)") == state.VERIFY
    assert need("offer(name=Alder)&inform(food=thai)") == state.VERIFY
    assert need("offer(name=Birch)&inform(food=thai, area=south)") == state.CORRECT


def test_changing_later_turns_leaves_a_context_unchanged():
    start = ("welcomemsg()", "inform(food=thai)", "request(area)")
    one = lived(THAI, *start, "inform(area=north)", ALDER, "bye()")
    other = lived(THAI, *start, "inform(food=indian)", "canthelp(food=indian)", "reqalts()")
    assert [t.situation for t in one.turns[:2]] == [t.situation for t in other.turns[:2]]
    assert one.turns[2].situation != other.turns[2].situation


def test_an_unlabelled_turn_is_not_a_silent_one():
    [turn] = lived(THAI, "welcomemsg()", None, "repeat()", "null()").turns
    assert turn.situation.move[0] == state.PARDON


@pytest.mark.parametrize(
    ("system", "user", "move"),
    [
        ("request(area)", "inform(food=thai, area=north)", "inform"),
        ("request(area)", "inform(food=thai)", "aside"),
        ("expl-conf(food=indian)", "negate()&inform(food=thai)", "negate+inform"),
        ("offer(name=Alder)", "request(area)", "check"),
        ("offer(name=Alder)", "hello()&request(phone)", "request"),
        (ALDER, "bye()&thankyou()", "thankyou+bye"),
    ],
)
def test_a_real_turn_is_read_as_the_nearest_move(system, user, move):
    assert list(MOVES)[lived(THAI, system, user).turns[0].reading.move] == move


def test_the_agenda_user_has_a_move_for_every_context():
    user = agenda_user()
    for table in (user.give_up, user.move, user.size):
        np.testing.assert_allclose(table.sum(axis=-1), 1, 1e-6)
