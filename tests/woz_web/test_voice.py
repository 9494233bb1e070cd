"""Spoken turns at the real server: what is kept, and who hears what."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import wozlab
from benchmarks.speech import MODEL, SENTENCE, synthesise
from tests.support import eventually
from tests.support.server import RunningServer, serve_command
from tests.support.speech import Staff, last_line, recordings, tone, upload
from tests.support.studies import configure
from tests.support.visits import (
    STORED,
    Wizard,
    answered,
    brisk,
    disk_full,
    greeted,
    talking,
    waiting,
)
from woz_core.store.database import now
from woz_core.study.folder import Study
from woz_core.study.wording import PAGES
from woz_web.sessions import clock
from woz_web.sessions.lab import Lab
from woz_web.voice.rules import PATIENCE

OK = (200, STORED)
WANTED = {"inform(pricerange=cheap)", "inform(food=italian)", "inform(area=north)"}
pytestmark = brisk


def spoken(listener, **keys):
    return pytest.mark.study(conditions={"spoken": {"listener": listener, **keys}})


def first_turn(folder):
    return wozlab.dialogues(folder)[0].turns[0]


def recogniser_of(server):
    tasks = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    [pid] = [int(pid) for task in tasks for pid in task.read_text().split()]
    return pid


@spoken("wizard")
def test_a_recording_is_stored_once_and_outlives_a_crash(server, folder):
    subject, wizard = greeted(server)
    began = now()
    assert eventually(lambda: now() > began + 250)
    assert upload(server, subject, tone(0.25), "message-1", at=began) == OK
    server.kill()
    server.start()
    assert upload(server, subject, tone(2), "message-1") == OK
    [file] = recordings(folder)
    assert (file.parent.name, file.read_bytes()) == (wizard.session, tone(0.25))
    user = first_turn(folder).user
    assert (user.recording.at, user.recording.milliseconds) == (began, 250)
    assert (user.text, user.acts, user.transcribed) == ("", None, False)


@spoken("wizard")
def test_a_listening_wizard_hears_it_and_labels_what_was_said(server, folder):
    subject, wizard = greeted(server)
    upload(server, subject, tone())
    address = f"/console/recordings/{last_line(wizard)['audio']}"
    response = server.request(address, None, server.sign_in(server.wizard_url))
    assert response.headers["Content-Length"] == str(len(tone()))
    assert wizard.label("inform(food=thai)") == STORED
    user = first_turn(folder).user
    assert ([*map(str, user.acts)], user.origin) == (["inform(food=thai)"], "wizard")
    assert user.heard is None


@spoken("wizard")
def test_what_cannot_be_used_is_refused_in_words_and_leaves_no_file(server, folder):
    subject, _ = greeted(server)
    for data, keys, status, reason in (
        (tone(level=0.001), {}, 400, "silence"),
        (tone(0.04), {}, 400, "silence"),
        (tone(0), {}, 400, "silence"),
        (tone(31), {}, 413, "too_long"),
        (iter([tone(31)]), {}, 413, "too_long"),
        (b"no sound", {}, 400, "unreadable"),
        (tone()[:-100], {}, 400, "unreadable"),
        (tone(), {"id": "../../study"}, 400, "unreadable"),
        (tone(), {"dialogue": 2}, 400, "too_late"),
    ):
        assert upload(server, subject, data, **keys) == (status, {"error": PAGES[reason]})
    assert recordings(folder) == []
    assert upload(server, subject, tone(30)) == OK
    assert upload(server, subject, tone()) == (400, {"error": PAGES["not_yet"]})
    assert subject.send("say", text="and more") == {"error": PAGES["not_yet"]}
    assert len(recordings(folder)) == 1


def test_a_typed_study_takes_no_recording_and_mentions_none(server, folder):
    assert "voice" not in json.dumps(server.subject().ask("sync", 0))
    subject, _ = greeted(server)
    assert upload(server, subject, tone())[0] == 400
    assert recordings(folder) == []


@spoken("wizard")
def test_consent_mentions_recording_and_the_check_keeps_nothing(server, folder):
    subject = server.subject()
    assert PAGES["consent_voice"] in subject.ask("sync", 0)["page"]["text"]
    subject.send("submit", 0, stage="consent")
    statuses = [
        server.request(f"/chat/{subject.auth['token']}/speech", tone(0.2)).status
        for _ in range(200)
    ]
    assert (statuses[0], statuses[-1]) == (200, 429)
    assert recordings(folder) == []
    subject.send("submit", 0, stage="instructions", choice="small")
    assert subject.ask("sync", 0)["page"]["text"] == PAGES["exit_sound"]


@spoken("wizard")
def test_a_full_disk_acknowledges_nothing(server, folder):
    subject, wizard = greeted(server)
    with disk_full(server):
        assert upload(server, subject, tone(), "message-1") == (503, {"retry": True})
        assert wizard.console.hears("Nothing is being saved")
    assert upload(server, subject, tone(), "message-1") == OK
    assert [file.read_bytes() for file in recordings(folder)] == [tone()]


@spoken("wizard")
def test_a_backup_has_the_recordings_and_a_withdrawal_erases_them(server, folder, tmp_path):
    (first, _), (second, wizard) = greeted(server), greeted(server)
    for subject in (first, second):
        upload(server, subject, tone(), "message-1")
    wozlab.backup(folder, tmp_path / "copy")
    assert [file.read_bytes() for file in recordings(tmp_path / "copy")] == [tone()] * 2
    first.send("leave")
    assert first.send("submit", stage="debrief", choice="no") == STORED
    assert [file.parent.name for file in recordings(folder)] == [wizard.session]
    wozlab.withdraw(folder, wizard.session)
    assert upload(server, second, tone(), "message-1")[0] == 400
    assert [*(folder / "recordings").iterdir()] == []


@spoken("wizard", output="speech")
def test_the_times_of_a_spoken_reply_are_logged_and_cannot_be_in_the_future(server, folder):
    subject, wizard = greeted(server)
    [line] = subject.ask("sync", 0)["lines"]
    report = {"at": now() + 10**9, "milliseconds": 1200, "outcome": "interrupted"}
    assert subject.send("played", line=line["seq"], **report) == STORED
    assert "interrupted the reply after 1.2 s" in wizard.ask("sync")["delivery"]
    upload(server, subject, tone())
    [playback] = first_turn(folder).system.playbacks
    assert (playback.milliseconds, playback.outcome) == (1200, "interrupted")
    assert playback.at <= now()


@spoken("typist", word_error_rate=0.6)
def test_behind_a_typist_and_a_channel_the_wizard_gets_only_garbled_words(server, folder):
    subject, wizard = greeted(server)
    upload(server, subject, tone())
    before = wizard.ask("sync")
    assert (before["lines"][-1]["awaits"], before["label"]) == ("typist", None)
    assert "still with the typist" in wizard.reply("repeat")["error"]
    assert Staff(server).type(SENTENCE) == {"waiting": 0, "next": None}
    [line] = wizard.ask("sync", after=before["seq"])["lines"]
    assert line["text"] not in ("", SENTENCE.lower())
    address = f"/console/recordings/{wizard.session}/{line['seq']}"
    assert server.request(address, None, server.sign_in(server.wizard_url)).status == 404
    assert wizard.label("request(phone)") == STORED
    user = first_turn(folder).user
    assert (user.text, {*map(str, user.acts)}, user.origin) == (SENTENCE, WANTED, "model")
    assert (user.recognised[0].text, user.heard_origin) == (line["text"], "wizard")
    assert "Italian" not in "".join(subject.frames + wizard.console.frames)


@spoken("typist")
def test_two_typists_get_different_recordings_and_each_is_typed_once(server):
    pairs = [greeted(server) for _ in range(2)]
    for subject, _ in pairs:
        upload(server, subject, tone())
    staff = Staff(server)
    jobs = [staff.look(name)["next"] for name in ("Tim", "Tom")]
    assert [job["session"] for job in jobs] == [wizard.session for _, wizard in pairs]
    work = {"session": jobs[0]["session"], "target": jobs[0]["target"]}
    for _ in range(2):
        assert staff.look(**work, id="message-1", text="thai food")["waiting"] == 1
    assert "no longer waiting" in staff.look("Tom", **work, text="greek food")["error"]
    assert last_line(pairs[0][1])["text"] == "thai food"
    assert pairs[0][1].ask("sync")["label"]["acts"] == ["inform(food=thai)"]


@spoken("recogniser", recogniser=str(MODEL), autopilot="handcrafted", think_seconds=0)
def test_a_policy_gets_the_recognisers_list_and_an_annotator_makes_the_pair(
    speech_model, server, folder
):
    subject = talking(server)
    upload(server, subject, synthesise(SENTENCE))
    assert "italian" in answered(subject).lower()
    subject.send("leave")
    user = first_turn(folder).user
    assert {*map(str, user.heard[0].acts)} == WANTED
    assert (user.text, user.acts, user.misheard) == ("", None, None)
    staff = Staff(server)
    [[dialogue, _, reason, _]] = staff.annotate("list")["items"]
    assert "written down" in reason
    assert "Type what was said" in staff.annotate("save", dialogue=dialogue, acts=[])["error"]
    staff.annotate("save", dialogue=dialogue, text="thai food", acts=["inform(food=thai)"])
    assert first_turn(folder).user.misheard
    assert wozlab.fit(folder).errors_from_data > 0


@spoken("typist", autopilot="handcrafted")
def test_with_no_typist_a_policy_is_lost_and_nothing_is_labelled_as_said(server, folder):
    upload(server, talking(server), tone())
    with closing(Lab(Study(folder))) as lab:
        [session] = lab.sessions.values()
        assert clock.due(session, now(), 0, 0) is None
        lab.write(session, clock.due(session, now() + PATIENCE["typist"], 0, 0))
    assert eventually(lambda: len(wozlab.dialogues(folder)[0].notes) == 2)
    [dialogue] = wozlab.dialogues(folder)
    assert [note.kind for note in dialogue.notes] == ["unheard", "lost"]
    assert dialogue.user_turns[0].acts is None


def test_a_dead_recogniser_is_restarted_or_else_the_wizard_hears_the_recording(
    speech_model, folder
):
    shutil.copytree(speech_model, folder / "model", copy_function=os.symlink)
    configure(folder, conditions={"spoken": {"listener": "recogniser", "recogniser": "model"}})
    with RunningServer(folder) as server:
        subject, wizard = greeted(server)
        os.kill(pid := recogniser_of(server), signal.SIGSTOP)
        upload(server, subject, synthesise(SENTENCE))
        assert waiting(server).ask("sync", 0)["stage"] == "waiting"  # which it does not hold up
        os.kill(pid, signal.SIGKILL)
        assert last_line(wizard)["audio"]
        assert wizard.ask("sync")["notes"] == ["No words came from the recogniser"]
        assert wizard.reply("repeat") == STORED
        upload(server, subject, synthesise(SENTENCE))
        line = last_line(wizard)
        assert ("italian" in line["text"], line["audio"]) == (True, None)
    assert len(recordings(folder)) == 2


@spoken("recogniser", recogniser=str(MODEL))
def test_a_restart_recognises_what_was_waiting(speech_model, server):
    subject, _ = greeted(server)
    os.kill(pid := recogniser_of(server), signal.SIGSTOP)
    assert upload(server, subject, synthesise(SENTENCE)) == OK
    server.process.kill()
    os.kill(pid, signal.SIGKILL)
    server.kill()
    server.start()
    assert "italian" in last_line(Wizard(server, subject))["text"]


@spoken("recogniser", recogniser="empty")
def test_serve_refuses_a_model_that_it_cannot_load(folder):
    (folder / "empty").mkdir()
    (folder / "empty" / "tokenizer.json").touch()
    run = subprocess.run(serve_command(folder), capture_output=True, text=True, timeout=60)
    assert run.returncode
    assert "`recogniser: empty` cannot be loaded" in " ".join(run.stderr.split())
    assert "Traceback" not in run.stderr


@spoken("wizard")
@pytest.mark.parametrize(("scheme", "warned"), [("http", True), ("https", False)])
def test_serve_says_that_microphones_need_https(folder, scheme, warned):
    with RunningServer(folder, "--url", f"{scheme}://study.example.org") as server:
        assert ("allow no microphone" in server.log) == warned
