"""The session protocol, against the real server."""

import json
import re
import sqlite3
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import closing

import pytest
import simple_websocket

import wozlab
from tests.support.server import RunningServer
from tests.support.studies import TABLE, write_study
from woz_core.acts import format_acts

ANSWERS = {"answers": {"satisfaction": 4, "understood": 5}, "success": True}


@pytest.fixture
def pair(server):
    return greeted(server)


def greeted(server):
    """A subject who has been greeted, and a function that acts as their wizard."""
    subject, console = server.subject(), server.wizard()
    session = console.ask("queue")[0]["session"]

    def wizard(kind, dialogue=1, **fields):
        return console.send(kind, dialogue, session=session, **fields)

    wizard.ask = lambda name, **fields: console.ask(name, {"session": session, **fields})
    wizard.frames = console.frames
    wizard("greet", 0)
    return subject, wizard


def fetch(url):
    try:
        with urllib.request.urlopen(url) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


def test_a_visit_runs_through_its_tasks_to_the_debrief(pair, folder):
    subject, wizard = pair
    for number in (1, 2, 3):
        assert subject.ask("sync", 0)["closing"] == ""
        target = subject.send("say", number, text="thai please")["seq"]
        assert wizard.ask("sync")["label"]["acts"] == ["inform(food=thai)"]
        wizard("label", number, target=target, acts=["inform(food=THAI)"])
        wizard("reply", number, acts=wizard.ask("desk", replies=["offer"])["draft"]["acts"])
        subject.send("finish", number)
        subject.send("rate", number, **ANSWERS)
    assert "research team" in subject.ask("sync", 0)["closing"]
    dialogues = wozlab.dialogues(folder)
    assert [d.ratings for d in dialogues] == [ANSWERS["answers"]] * 3
    said, offer = dialogues[2].turns[0].user, dialogues[2].turns[1].system
    assert (format_acts(said.acts), said.origin, said.heard) == (
        "inform(food=thai)",
        "wizard",
        None,
    )
    assert re.fullmatch(r"I suggest The .+\. It serves thai food\.", offer.text)


def test_a_resent_message_is_stored_once_even_across_a_crash(pair, server, folder):
    subject, _ = pair
    message = {"id": "message-1", "kind": "say", "dialogue": 1, "text": "once"}
    ack = subject.ask("send", message)
    assert subject.ask("send", message) == ack
    server.kill()
    server.start()
    again = server.subject(subject.auth["token"])
    assert again.ask("send", message) == ack
    assert [line["text"] for line in again.ask("sync", ack["seq"] - 1)["lines"]] == ["once"]
    assert [turn.text for turn in wozlab.dialogues(folder)[0].user_turns] == ["once"]


def test_a_session_keeps_to_the_study_file_that_it_began_under(pair, server, folder):
    subject, _ = pair
    server.kill()
    study = folder / "study.yaml"
    study.write_text(study.read_text().replace("count: 3", "count: 1"))
    server.start()
    assert server.subject(subject.auth["token"]).ask("sync", 0)["dialogues"] == 3
    assert server.subject().ask("sync", 0)["dialogues"] == 1


def test_a_late_message_stays_out_of_the_next_dialogue(pair, folder):
    subject, wizard = pair
    wizard("reply", acts=["bye()"])
    assert "seq" in subject.send("say", text="crossed the goodbye")
    subject.send("rate", **ANSWERS)
    assert "error" in subject.send("say", text="too late")
    assert "error" in wizard("reply", acts=["reqmore()"])
    assert len(subject.ask("sync", 0)["lines"]) == 1
    assert [turn.text for turn in wozlab.dialogues(folder)[0].user_turns] == ["crossed the goodbye"]


def test_bad_commands_are_refused_and_store_nothing(pair):
    subject, wizard = pair
    target = subject.send("say", text="hello")["seq"]
    refusals = [
        subject.ask("send", None),
        subject.send("say", text=" "),
        subject.send("say", text="x" * 2001),
        subject.send("say", text="half an emoji \ud83d"),
        subject.send("rate", **ANSWERS),
        subject.send("reply", acts=["bye()"]),
        subject.send("label", target=target, acts=[]),
        wizard("say", text="in the subject's name"),
        wizard("reply", acts=[]),
        wizard("reply", acts=["request(colour)"]),
        wizard("label", target=target - 1, acts=[]),
        wizard("label", target=target, acts=["inform(food"]),
    ]
    assert [list(refusal) for refusal in refusals] == [["error"]] * len(refusals)
    assert subject.ask("sync", 0)["seq"] == target
    subject.send("finish")
    assert "error" in subject.send(
        "rate", answers={"satisfaction": 6, "understood": 1}, success=True
    )


def test_nothing_is_acknowledged_that_was_not_stored(pair, folder):
    subject, wizard = pair
    message = {"id": "message-1", "kind": "say", "dialogue": 1, "text": "keep me"}
    with closing(sqlite3.connect(folder / "study.db", isolation_level=None)) as database:
        database.execute(
            "CREATE TRIGGER t BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'disk full'); END"
        )
        assert subject.ask("send", message) == {"retry": True}
        assert len(wizard.ask("sync")["lines"]) == 1
        assert any("disk full" in frame for frame in wizard.frames)
        database.execute("DROP TRIGGER t")
    assert "seq" in subject.ask("send", message)


def test_the_desk_searches_and_fills_only_what_it_can(pair):
    subject, wizard = pair

    def ready(desk):
        return {reply["id"] for reply in desk["replies"] if reply["ready"]}

    assert not ready(wizard.ask("desk")) & {"offer", "canthelp", "confirm:food", "inform:phone"}
    found = wizard.ask("desk", search="KOREAN 01632", replies=["inform:phone"])
    assert found["found"] == 2
    assert found["entities"][0]["cells"][5] in found["draft"]["text"]
    target = subject.send("say", text="sushi")["seq"]
    wizard("label", target=target, acts=wizard.ask("interpret", text="inform(food=sushi)")["acts"])
    desk = wizard.ask("desk", replies=["canthelp"])
    assert desk["draft"]["text"] == "Sorry, there is no restaurant serving sushi food."
    assert "offer" not in ready(desk)


def test_only_the_right_key_or_link_gets_in(server):
    token = server.admit()
    forged = token[:-1] + ("0" if token[-1] != "0" else "1")
    paths = ["/console", "/console?key=wrong", "/console/desk.js", "/join/wrong", f"/chat/{forged}"]
    assert [fetch(server.address + path)[0] for path in paths] == [401, 401, 404, 404, 404]
    assert not server.connect("/console", {"token": token}).accepted
    assert not server.connect("/", {"token": forged}).accepted
    assert not server.connect("/", {"token": "é"}).accepted
    with pytest.raises(simple_websocket.ConnectionError):
        server.connect("/", {"token": token}, {"Origin": "http://other.invalid"})


def test_neither_side_is_sent_what_would_spoil_the_study(pair, server):
    subject, wizard = pair
    wizard.ask("sync")
    wizard("label", target=subject.send("say", text="hi")["seq"], acts=["hello()"])
    wizard("reply", acts=["reqmore()"])
    wizard.ask("desk")
    task = subject.ask("sync", 0)["task"]
    static = [
        "base.css",
        "chat.css",
        "chat.js",
        "dom.js",
        "outbox.js",
        "socket.js",
        "transcript.js",
    ]
    paths = [f"/chat/{subject.auth['token']}", "/missing", *(f"/static/{name}" for name in static)]
    pages = [fetch(url)[1] for url in (server.subject_url, *(server.address + p for p in paths))]
    assert not re.search(r"wizard|woz|console|hello\(\)", "".join(subject.frames + pages), re.I)
    assert task.startswith("Find")
    assert task not in "".join(wizard.frames)


def test_secrets_stay_out_of_the_database_and_the_export(pair, folder, tmp_path):
    subject, _ = pair
    subject.send("say", text="hi")
    wozlab.export(folder, tmp_path / "out.jsonl")
    stored = b"".join(p.read_bytes() for p in [*folder.glob("study.db*"), tmp_path / "out.jsonl"])
    secrets = [*json.loads((folder / "secrets.json").read_text()).values(), subject.auth["token"]]
    assert b'"hi"' in stored
    assert not any(secret.encode() in stored for secret in [*secrets, "127.0.0.1"])


@pytest.mark.usefixtures("server")
def test_a_study_has_one_server_at_a_time(folder):
    command = [sys.executable, "-m", "wozlab", "serve", folder, "--port", "0"]
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert "being served already" in second.stderr


def test_the_desk_remembers_which_of_two_namesakes_was_offered(tmp_path):
    folder = write_study(tmp_path / "cafes", table=TABLE + "Alder,thai,north,0105\n")
    with RunningServer(folder) as server:
        _, wizard = greeted(server)
        draft = wizard.ask("desk", entity=4, replies=["offer"])["draft"]
        wizard("reply", acts=draft["acts"], entity=4)
        assert wizard.ask("desk", replies=["inform:phone"])["draft"]["text"].endswith("is 0105.")
        other = wizard.ask("desk", entity=0, replies=["inform:phone"])["draft"]["text"]
        assert other == "I suggest Alder. The phone of Alder is 0101."
