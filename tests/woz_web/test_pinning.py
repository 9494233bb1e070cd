"""A condition goes on with the policy and the understander that its first real subject met."""

import pytest

import wozlab
from tests.support.server import RunningServer
from tests.support.slang import corpus
from tests.support.studies import configure, write_study
from tests.support.visits import exchange, talking
from woz_core.acts import format_acts
from woz_core.corpus.collection import add_dialogues
from woz_core.study.folder import Study


def meet(folder, name, condition):
    """The policy that a new subject meets, and what it makes of a word that a fit teaches."""
    plain = {"opening": [], "undo_seconds": 0}
    configure(folder, conditions={name: condition | {"think_seconds": 0}}, **plain)
    with RunningServer(folder) as server:
        exchange(talking(server), "siamese")
    dialogue = wozlab.dialogues(folder)[-1]
    return dialogue.policy, format_acts(dialogue.user_turns[0].heard[0].acts)


@pytest.mark.parametrize(("policy", "version"), [("handcrafted",) * 2, ("sarsa", "sarsa@1")])
def test_a_fit_in_mid_study_and_a_new_name_change_nothing(tmp_path, policy, version):
    folder, condition = write_study(tmp_path), {"autopilot": policy}
    wozlab.learn(folder, dialogues=10)
    assert meet(folder, "first", condition) == (version, "null()")
    add_dialogues(Study(folder), corpus(source="imported"))
    wozlab.fit(folder)
    wozlab.learn(folder, dialogues=10)
    assert meet(folder, "renamed", condition) == (version, "null()")
    assert meet(folder, "other", condition | {"takeover": True})[1] == "inform(food=thai)"
