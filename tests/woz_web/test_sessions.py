"""The session protocol, against the real server."""

import json
import re
import subprocess
import sys

import pytest

import wozlab
from tests.support.server import RunningServer
from tests.support.studies import STUDY, TABLE, configure, write_study
from tests.support.visits import ANSWERS, STORED, Wizard, brisk, greeted, texts
from woz_core.acts import format_acts

pytestmark = brisk


@pytest.fixture
def pair(server):
    return greeted(server)


def test_a_visit_logs_what_was_offered_chosen_and_labelled(pair, folder):
    subject, wizard = pair
    for number in (1, 2, 3):
        subject.send("say", number, text="thai please")
        wizard.label("inform(food=THAI)", "hello()", dialogue=number)
        wizard.reply("offer", dialogue=number)
        wizard.send("remark", number, what="mistake")
        subject.send("finish", number)
        subject.send("submit", number, stage="rating", answers=ANSWERS)
    assert "research team" in subject.ask("sync", 0)["page"]["text"]
    last = wozlab.dialogues(folder)[2]
    assert (last.ratings, last.reported_success, last.exit) == ({"liked": 4}, True, "completed")
    said, offer = last.turns[0].user, last.turns[1].system
    assert (format_acts(said.acts), said.origin) == ("inform(food=thai)&hello()", "wizard")
    assert (format_acts(said.suggested), said.heard) == ("inform(food=thai)", None)
    assert re.fullmatch(r"I suggest The .+\. It serves thai food\.", offer.text)
    [choice] = offer.choices
    assert (choice.wizard, choice.picked, choice.edited) == ("Ann", ("offer",), False)
    assert "confirm:food" in choice.offered
    assert "canthelp" not in choice.offered
    assert [(note.kind, note.turn) for note in last.notes] == [("mistake", 1)]


def test_a_resent_message_is_stored_once_even_across_a_crash(pair, server, folder):
    subject, _ = pair
    message = {"id": "message-1", "kind": "say", "dialogue": 1, "text": "once"}
    assert subject.ask("send", message) == subject.ask("send", message) == STORED
    server.kill()
    server.start()
    again = server.subject(subject.auth["token"])
    assert again.ask("send", message) == STORED
    assert texts(again)[1:] == ["once"]
    assert [turn.text for turn in wozlab.dialogues(folder)[0].user_turns] == ["once"]


def test_a_session_keeps_to_the_study_file_that_it_began_under(pair, server, folder):
    subject, _ = pair
    server.kill()
    configure(folder, tasks={"count": 1})
    server.start()
    assert server.subject(subject.auth["token"]).ask("sync", 0)["dialogues"] == 3
    assert server.subject().ask("sync", 0)["dialogues"] == 1


def test_a_late_message_stays_out_of_the_next_dialogue(pair, folder):
    subject, wizard = pair
    subject.send("say", text="hello")
    wizard.reply("bye")
    assert subject.send("say", text="crossed the goodbye") == STORED
    subject.send("submit", stage="rating", answers=ANSWERS)
    assert "error" in subject.send("say", text="too late")
    assert "error" in wizard.reply("reqmore")
    assert wizard.send("remark", what="note", text="about the first") == STORED
    assert [note.text for note in wozlab.dialogues(folder)[0].notes] == ["about the first"]
    assert len(texts(subject)) == 1
    assert [turn.text for turn in wozlab.dialogues(folder)[0].user_turns] == [
        "hello",
        "crossed the goodbye",
    ]


def test_bad_commands_are_refused_and_store_nothing(pair, server):
    subject, wizard = pair
    subject.send("say", text="hello")
    seq = wizard.ask("sync")["seq"]
    observer = Wizard(server, subject, "Bob")
    refusals = [
        subject.ask("send", None),
        subject.send("say", text=" "),
        subject.send("say", text="x" * 2001),
        subject.send("say", text="half an emoji \ud83d"),
        subject.send("submit", stage="rating", answers=ANSWERS),
        subject.send("reply", picked=["bye"], text="Thank you. Goodbye."),
        wizard.send("say", text="in the subject's name"),
        wizard.reply(),
        wizard.reply("offer"),
        wizard.send("reply", picked=["bye"], text="Not what the button says"),
        wizard.send("reply", picked=[], text="Free text", edited=True),
        wizard.send("label", target=seq - 1, acts=[]),
        wizard.label("inform(food"),
        wizard.send("remark", what="undo"),
        observer.reply("reqmore"),
        observer.send("take"),
    ]
    assert [list(refusal) for refusal in refusals] == [["error"]] * len(refusals)
    assert wizard.ask("sync")["seq"] == seq
    wizard.reply("bye")
    assert "error" in subject.send("submit", stage="rating", answers=ANSWERS | {1: 6})


@pytest.mark.study(replies={"Small talk": ["{name} is a favourite for {food} food."]})
def test_the_desk_searches_and_fills_only_what_it_can(pair):
    subject, wizard = pair

    def ready(desk):
        return {reply["id"] for reply in desk["replies"] if reply["ready"]}

    assert not ready(wizard.ask("desk")) & {"offer", "canthelp", "confirm:food", "prepared:1"}
    found = wizard.ask("desk", search="KOREAN 01632", picked=["prepared:1"])
    name = found["table"]["entities"][0]["cells"][0]
    assert found["table"]["found"] == 2
    assert found["draft"]["text"] == f"{name} is a favourite for korean food."
    subject.send("say", text="sushi")
    wizard.label(*wizard.ask("interpret", text="inform(food=sushi)")["acts"])
    desk = wizard.ask("desk", picked=["bye", "canthelp"])
    assert desk["draft"]["text"].startswith(
        "Sorry, there is no restaurant serving sushi food. Thank"
    )
    assert "offer" not in ready(desk)


def test_the_desk_remembers_which_of_two_namesakes_was_offered(tmp_path):
    study = STUDY + "undo_seconds: 0\n"
    with RunningServer(write_study(tmp_path, study, TABLE + "Alder,thai,north,0105\n")) as server:
        _, wizard = greeted(server)
        wizard.reply("offer", entity=4)
        assert wizard.ask("desk", picked=["inform:phone"])["draft"]["text"].endswith("is 0105.")
        other = wizard.ask("desk", entity=0, picked=["inform:phone"])["draft"]["text"]
        assert other == "I suggest Alder. The phone of Alder is 0101."


@pytest.mark.study(recruitment={"platform": "prolific"})
def test_secrets_and_recruitment_ids_stay_out_of_the_export(server, folder, tmp_path):
    subject, _ = greeted(server, server.subject_url + "?PROLIFIC_PID=5f00aa")
    subject.send("say", text="hi")
    wozlab.export(folder, tmp_path / "out.jsonl")
    exported = (tmp_path / "out.jsonl").read_bytes()
    stored = exported + b"".join(path.read_bytes() for path in folder.glob("study.db*"))
    secrets = [*json.loads((folder / "secrets.json").read_text()).values(), subject.auth["token"]]
    assert b'"hi"' in exported
    assert b"5f00aa" not in exported
    assert not any(secret.encode() in stored for secret in [*secrets, "127.0.0.1"])


def test_withdrawing_erases_a_subjects_words_from_the_files(pair, server, folder):
    subject, _ = pair
    subject.send("say", text="a most private confession")
    subject.send("leave")
    assert subject.send("submit", stage="debrief", choice="no") == STORED
    assert wozlab.dialogues(folder) == []
    assert not any(b"confession" in path.read_bytes() for path in folder.glob("study.db*"))
    server.kill()
    server.start()
    page = server.subject(subject.auth["token"]).ask("sync", 0)["page"]
    assert "deleted" in page["text"]
    assert page["payment"]["code"]


@pytest.mark.usefixtures("server")
def test_a_study_has_one_server_at_a_time(folder):
    command = [sys.executable, "-m", "wozlab", "serve", folder, "--port", "0"]
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert "being served already" in second.stderr
