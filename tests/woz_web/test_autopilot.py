"""A policy in the wizard's place, through the real server."""

import csv
import shutil
import subprocess
from random import Random
from statistics import median
from types import SimpleNamespace

import pytest

import wozlab
from simulator.outcomes import successes
from simulator.reward import MAX_TURNS
from simulator.users.partner import next_acts
from tests.support import eventually
from tests.support.server import RunningServer, serve_command
from tests.support.studies import configure
from tests.support.visits import (
    ANSWERS,
    RATING,
    STORED,
    Wizard,
    answered,
    brisk,
    exchange,
    greeted,
    talking,
    texts,
    until,
    waiting,
)
from woz_core.acts import format_acts
from woz_core.corpus.collection import find_dialogue
from woz_core.state.codec import Vocabulary
from woz_core.store.database import EventStore
from woz_core.study.folder import Study
from woz_core.study.protocol import Condition
from woz_web.annotation.worklist import MODEL, REASONS, worklist
from woz_web.piloting.pacing import thinking_time
from woz_web.piloting.pilot import Mind, Pilot

AUTO = {"autopilot": "handcrafted", "think_seconds": 0}
pytestmark = [pytest.mark.study(conditions={"auto": AUTO}), brisk]


def run_by(folder, policy, **keys):
    conditions = {"auto": AUTO | {"autopilot": policy}}
    plain = {"opening": [], "closing": [], "rating": [RATING], "undo_seconds": 0}
    configure(folder, conditions=conditions, **plain, **keys)


def solve(subject, number, study, vocabulary, store):
    """The agenda user reads the card and the system's acts from the log, and types its own."""
    name = f"{subject.auth['token'].partition('-')[0]}-{number}"
    while True:
        with store.reading() as reading:
            dialogue = find_dialogue(reading, name)[2]
        if dialogue.ended_by:
            return
        acts = next_acts(vocabulary, dialogue.task, dialogue.turns, dialogue.turns[0].system.at)
        exchange(subject, study.generator.as_user(acts, study.spotter.cues), number)


def test_simulated_subjects_who_type_complete_nine_tasks_in_ten(demo):
    run_by(demo, "sarsa", tasks={"count": 25})
    study = Study(demo)
    vocabulary = Vocabulary(study.domain)
    with RunningServer(demo) as server, EventStore(study.database) as store:
        for _ in range(4):
            subject = talking(server)
            for number in range(1, 26):
                solve(subject, number, study, vocabulary, store)
                assert subject.send("submit", number, stage="rating", answers=ANSWERS) == STORED
    dialogues = wozlab.dialogues(demo)
    assert [dialogue.policy for dialogue in dialogues] == ["sarsa@1"] * 100
    assert sum(successes(study, dialogues)) >= 90


@pytest.mark.parametrize("summary", ["search", "slots", "his", "buds"])
def test_a_policy_replies_from_the_record_just_as_it_did_in_the_simulator(demo, summary):
    wozlab.learn(demo, summary=summary, dialogues=3000, name="own", jobs=1)
    study = Study(demo)
    pilot, compared = Pilot(study, Vocabulary(study.domain), "own"), 0
    for dialogue, _ in wozlab.simulate(demo, "own", dialogues=100):
        mind, turns = Mind(pilot, dialogue.id), dialogue.turns
        for number, turn in enumerate(turns[1:], 1):
            [reply] = mind.replies(turns[:number], turns[number - 1].user.heard)
            assert (reply.acts, reply.text) == (turn.system.acts, turn.system.text)
            compared += 1
    assert compared > 300


@pytest.mark.study(conditions={"auto": AUTO | {"word_error_rate": 0.3}})
def test_behind_a_channel_it_goes_by_the_logged_list_as_an_agent_would(server, folder):
    subject = talking(server)
    for text in ("I want a cheap thai restaurant", "yes", "in the north please", "phone number?"):
        exchange(subject, text)
    [dialogue], agent = wozlab.dialogues(folder), wozlab.Agent(folder, "handcrafted")
    reply, understander = agent.start(), Study(folder).understander
    for turn in dialogue.turns:
        assert (turn.system.text, turn.system.acts) == (reply.text, reply.acts)
        if user := turn.user:
            assert (user.origin, user.heard_origin) == ("model", "model")
            assert [*user.heard] == understander.nbest(user.recognised, turn.system_acts)
            reply = agent.hear([(format_acts(h.acts), h.score) for h in user.heard])


def test_its_labels_are_marked_queued_and_owned_up_to(server, folder, tmp_path):
    subject = talking(server)
    exchange(subject, "thai food please")
    exchange(subject, "goodbye")
    [dialogue], study = wozlab.dialogues(folder), Study(folder)
    assert dialogue.ended_by == "system"
    assert {(u.origin, u.confirmed, u.misheard) for u in dialogue.user_turns} == {
        ("model", False, None)
    }
    assert not any(turn.system.unassisted for turn in dialogue.turns)
    queued = worklist(folder, study.source, "Ann", False).items
    assert [item.reason for item in queued] == [REASONS[MODEL]] * 2
    assert wozlab.stats(folder).results.estimates["model_labelled"]["auto"].mean == 1
    wozlab.export(folder, tmp_path / "out", format="csv")
    [row] = csv.DictReader((tmp_path / "out/dialogues.csv").read_text("utf-8-sig").splitlines())
    assert (row["policy"], row["model_labelled"]) == ("handcrafted", "2")


def test_a_dialogue_that_gets_nowhere_still_ends(server, folder):
    subject = talking(server)
    for _ in range(MAX_TURNS):
        exchange(subject, "zzz")
    assert subject.ask("sync", 0)["stage"] == "rating"
    assert "lost" in {note.kind for note in wozlab.dialogues(folder)[0].notes}


@pytest.mark.study(conditions={"auto": AUTO | {"think_seconds": 0.3}})
def test_a_killed_server_gives_each_reply_once(server, database):
    server.kill()
    server.options = database
    server.start()
    subject = talking(server)
    for text in ("thai", "north"):
        assert subject.send("say", text=text) == STORED
        server.kill()
        server.start()
        answered(subject := server.subject(subject.auth["token"]))
    speakers = [line["speaker"] for line in subject.ask("sync", 0)["lines"]]
    assert speakers == ["system", "user", "system", "user", "system"]


def test_two_servers_give_each_reply_once(folder, postgres, tmp_path):
    with (
        RunningServer(folder, "--database", postgres.new_database()) as first,
        RunningServer(shutil.copytree(folder, tmp_path / "copy")) as second,
    ):
        token = talking(first).auth["token"]
        pages = [first.subject(token), second.subject(token)]
        for number in range(10):
            exchange(pages[number % 2], "thai food")
        assert eventually(lambda: texts(pages[0]) == texts(pages[1]))
        assert len(texts(pages[0])) == 21


@pytest.mark.study(
    design="within",
    conditions={"human": {}, "auto": AUTO},
    tasks={"count": 1},
    turn_rating=RATING,
    undo_seconds=0.05,
)
def test_a_subjects_page_gets_the_same_from_a_policy_as_from_a_wizard(server, folder):
    sent = []
    for name in ("Ann", "Bob"):  # they get opposite orders
        wizard = Wizard(server, subject := waiting(server), name)
        assert wizard.send("take", 0) == STORED
        subject.send("say", text="hello", id="the-same-id")
        if wizard.ask("sync")["autopilot"]:
            assert "A policy is running" in wizard.reply("request:food")["error"]
        else:
            assert wizard.label() == wizard.reply("request:food") == STORED
        view = until(subject, lambda view: not view["unanswered"])
        sent.append([update | {"task": ""} for _, update in [*subject.events, (None, view)]])
    assert sent[0] == sent[1]
    assert sent[0][-1]["judge"]
    assert {d.policy for d in wozlab.dialogues(folder)} == {None, "handcrafted"}


@pytest.mark.study(design="within", conditions={"human": {}, "auto": AUTO}, tasks={"count": 1})
@pytest.mark.study(debrief=None)
def test_one_subject_meets_a_wizard_and_a_policy_in_turn(server, folder):
    subject, wizard = greeted(server)
    for number in (1, 2):
        subject.send("say", number, text="goodbye")
        if not wizard.ask("sync")["autopilot"]:
            assert wizard.reply("bye", dialogue=number) == STORED
        answered(subject)
        subject.send("submit", number, stage="rating", answers=ANSWERS)
    ran = {(d.condition, d.turns[-1].system.origin, d.exit) for d in wozlab.dialogues(folder)}
    assert ran == {("human", "wizard", "completed"), ("auto", "model", "completed")}
    assert "by a program, and others by a member" in subject.ask("sync", 0)["page"]["text"]


def test_it_thinks_for_as_long_as_the_studys_wizards_do():
    session, rng = SimpleNamespace(condition=Condition(autopilot="random")), Random(0)
    for times, expected in (([], 4000), ([9000] * 200, 9000)):
        others = [SimpleNamespace(wizard_times=times)]
        drawn = [thinking_time(session, others, rng) for _ in range(500)]
        assert median(drawn) == pytest.approx(expected, rel=0.1)


@pytest.mark.study(conditions={"auto": AUTO | {"takeover": True}})
def test_a_lost_policy_calls_a_wizard_who_takes_over_and_hands_back(server, folder):
    wizard = Wizard(server, subject := talking(server))
    exchange(subject, "zzz")
    subject.send("say", text="qqq")
    assert wizard.console.hears('"lost": true')
    assert wizard.send("take-over") == STORED
    assert not wizard.ask("sync")["label"]["confirmed"]
    assert wizard.label("inform(food=thai)") == wizard.reply("request:area") == STORED
    assert wizard.send("hand-back") == STORED
    exchange(subject, "the north")
    assert "thai" in exchange(subject, "any price")
    [dialogue] = wozlab.dialogues(folder)
    origins = [turn.system.origin for turn in dialogue.turns]
    assert origins == ["script", "model", "wizard", "model", "model"]
    assert [note.kind for note in dialogue.notes] == ["lost", "takeover", "handback"]
    assert dialogue.taken_over


@pytest.mark.study(conditions={"auto": AUTO | {"takeover": True}})
def test_the_policy_goes_on_when_a_wizard_who_took_over_has_gone(server):
    wizard = Wizard(server, subject := talking(server))
    assert wizard.send("take-over") == STORED
    wizard.console.close()
    assert exchange(subject, "thai food") != "thai food"


def test_no_wizard_takes_over_unless_the_condition_allows_it(server):
    assert "no takeover" in Wizard(server, talking(server)).send("take-over")["error"]


def test_a_condition_keeps_to_the_version_that_its_first_real_subject_met(demo):
    run_by(demo, "sarsa")
    for pilot, policy in ((True, "sarsa"), (False, "sarsa"), (False, "sarsa"), (False, "sarsa@4")):
        run_by(demo, policy)
        with RunningServer(demo) as server:
            assert "/try/sarsa?key=" in server.chat_url
            wozlab.learn(demo, dialogues=10, jobs=1)
            exchange(talking(server, server.pilot_url if pilot else None), "thai")
    met = [dialogue.policy for dialogue in wozlab.dialogues(demo, include="pilot")]
    assert met == ["sarsa@1", "sarsa@2", "sarsa@2", "sarsa@4"]


@pytest.mark.study(conditions={"auto": {"autopilot": "sarsa"}})
def test_a_missing_policy_is_refused_before_any_subject_arrives(folder):
    command = serve_command(folder, "--port", "0")
    ending = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ending.returncode, ending.stdout) == (1, "")
    assert all(part in ending.stderr for part in ("conditions.auto.autopilot", "wozlab learn"))


@pytest.mark.parametrize(
    ("condition", "remedy"),
    [({"autopilot": "a", "copilot": "b"}, "not both"), ({"takeover": True}, "need `autopilot`")],
)
def test_keys_that_do_not_go_together_are_refused(folder, condition, remedy):
    configure(folder, conditions={"odd": condition})
    with pytest.raises(wozlab.WozlabError, match=remedy):
        Study(folder)


@pytest.mark.study(conditions={"auto": AUTO | {"explore": 0.5}})
def test_an_autopilot_that_explores_logs_each_draw_and_tries_twice_at_most(server, folder):
    subject = talking(server)
    for _ in range(MAX_TURNS - 1):
        exchange(subject, "zzz")
    [dialogue] = wozlab.dialogues(folder)
    draws = [turn.system.draw for turn in dialogue.turns[1:]]
    assert sum(draw.explored for draw in draws) == 2
    assert (draws[0].probability, draws[-1].probability) == (0.5, 1)
