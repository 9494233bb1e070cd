"""Studies stored by released versions open whole. Their dialogues were scripted, not collected."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import wozlab
from tests.support.scripted import scripted_replies
from tests.support.server import RunningServer
from tests.support.visits import STORED, Wizard, texts
from woz_core.acts import format_acts
from woz_core.study.folder import Study

RELEASED = sorted((Path(__file__).parents[1] / "released").iterdir())


@pytest.fixture(params=RELEASED, ids=lambda path: path.name)
def old(request, tmp_path):
    folder = shutil.copytree(request.param, tmp_path / "old")
    with closing(sqlite3.connect(folder / "study.db")) as database:
        database.executescript((folder / "study.sql").read_text("utf-8"))
    return folder


def expected(old):
    return json.loads((old / "expected.json").read_text("utf-8"))


def holds(new, old):
    """Whether all that an earlier export said is still said."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old, strict=True))
    return new == old


def test_its_corpus_model_and_policy_open(old, tmp_path):
    wozlab.export(old, tmp_path / "now.jsonl", verbatim=True)
    now, then = (
        [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        for path in (tmp_path / "now.jsonl", old / "corpus.jsonl")
    )
    assert len(then) == expected(old)["dialogues"]
    assert holds(now, then)
    assert wozlab.evaluate(old, "sarsa", dialogues=10).simulator.fitted_to == len(then)
    for policy, acts in expected(old)["replies"].items():
        agent = wozlab.Agent(old, policy, seed=0)
        agent.start()
        assert format_acts(agent.hear("inform(food=indian, area=north)").acts) == acts


def test_its_policies_take_the_actions_that_they_took_when_released(old):
    recorded = expected(old)["scripted"]
    assert {policy: scripted_replies(old, policy) for policy in recorded} == recorded


def test_its_policies_understand_as_they_did_when_released(old):
    Study(old).understanding.unlink(missing_ok=True)
    for policy in expected(old)["replies"]:
        agent = wozlab.Agent(old, policy)
        agent.start()
        agent.say("siamese")
        assert agent.heard[0][0] == expected(old).get("understood", {}).get(policy, "null()")


def test_a_session_under_way_goes_on_by_its_old_links(old, database):
    with RunningServer(old, *database) as server:
        assert server.wizard_url.endswith("key=test-wizard")
        subject = server.subject(expected(old)["under_way"])
        assert subject.send("say", text="its phone") == STORED
        assert Wizard(server, subject).reply("inform:phone") == STORED
        assert len(texts(subject)) == 5
