"""Erasing a subject leaves nothing of them, and names what it cannot reach."""

import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

import wozlab
from tests.support import eventually
from tests.support.corpora import dialogue
from tests.support.server import RunningServer
from tests.support.visits import STORED, brisk, greeted
from woz_core.corpus.collection import add_dialogues
from woz_core.store.database import EventStore
from woz_core.store.events import DialogueStarted, Event, Session, SubjectSpoke
from woz_core.study.folder import Study

pytestmark = brisk


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.glob("study.db*"))


def test_nothing_is_left_in_the_file_however_the_pages_were_shuffled(folder):
    study, rng, names = Study(folder), Random(0), [f"s{n}" for n in range(12)]
    with EventStore(study.database) as store:
        with store.writing() as writing:
            writing.keep_version(study.source)
            for name in names:
                session = Session(name, name, "live", study.source.version, 0)
                writing.append([session, Event(name, 1, 0, DialogueStarted(f"{name}-1"))])
        for seq in range(2, 40):
            said = {name: f"<{name}>" * rng.randrange(1, 300) for name in names}
            with store.writing() as writing:
                writing.append(
                    Event(name, seq, 0, SubjectSpoke(text)) for name, text in said.items()
                )
        for name in names[:-1]:
            assert wozlab.withdraw(folder, name).dialogues == 1
            assert f"<{name}>".encode() not in stored(folder)
    assert [d.subject for d in wozlab.dialogues(folder)] == names[-1:]


@pytest.mark.study(recruitment={"platform": "mturk"})
@pytest.mark.parametrize("way", ["command", "debrief"])
def test_recordings_go_copies_are_named_and_payment_stays_unlinked(server, folder, tmp_path, way):
    too_early = wozlab.backup(folder).path
    link = f"{server.subject_url}?workerId=WORKER123&assignmentId=A1"
    subject, wizard = greeted(server, link)
    subject.send("say", text="thai, in confidence")
    wizard.label()
    subject.send("leave")
    recording = folder / "recordings" / wizard.session / "1.webm"
    recording.parent.mkdir(parents=True)
    recording.touch()
    wozlab.fit(folder)
    wozlab.export(folder, tmp_path / "out.jsonl")
    copies = [
        str(tmp_path / "out.jsonl"),
        str(folder / "models" / "simulator.npz"),
        str(folder / "models" / "understanding.npz"),
    ]
    backup = Path(wozlab.backup(folder).path)
    copies += [str(backup / "models" / name) for name in ("simulator.npz", "understanding.npz")]
    if way == "command":
        assert wozlab.withdraw(folder, "WORKER123").earlier == copies
    else:
        assert subject.send("submit", stage="debrief", choice="no") == STORED
    assert subject.hears("have been deleted")
    assert subject.ask("sync", 0)["page"]["payment"]["fields"]["assignmentId"] == "A1"
    assert eventually(lambda: not recording.parent.exists())
    assert b"confidence" not in stored(folder)
    assert eventually(lambda: any(backup.glob("retractions/*.json")))
    assert b"confidence" not in stored(backup)
    assert not any(backup.glob("recordings/*"))
    wozlab.export(folder, tmp_path / "too_late.jsonl")
    assert wozlab.withdraw(folder, f"subject-{wizard.session}").earlier == copies
    page = server.request(
        f"/dashboard/{wizard.session}", None, server.sign_in(server.researcher_url)
    )
    assert [path in page.text for path in (*copies, f"{too_early}<")] == [True] * 5 + [False]
    with closing(sqlite3.connect(folder / "study.db")) as database:
        rows = database.execute("SELECT subject, at FROM sessions WHERE recruit NOT NULL")
        assert rows.fetchall() == [("", 0)]
    again = server.subject(server.admit(link)).ask("sync", 0)  # they are paid, and cannot retake it
    assert again["page"]["payment"]["fields"]["assignmentId"] == "A1"
    with pytest.raises(wozlab.WozlabError, match="withdrawn already"):
        wozlab.withdraw(folder, "WORKER123")


def test_an_unknown_subject_erases_nothing(folder):
    add_dialogues(Study(folder), [dialogue("a")])
    for name in ("", "%", "b"):
        with pytest.raises(wozlab.WozlabError, match="no subject"):
            wozlab.withdraw(folder, name)
    assert len(wozlab.dialogues(folder)) == 1


def test_on_postgresql_it_says_what_the_database_server_keeps(folder, postgres):
    add_dialogues(Study(folder), [dialogue("a")])
    with RunningServer(folder, "--database", postgres.new_database()):
        result = wozlab.withdraw(folder, "a")
    assert "write-ahead log" in result.notes[0]
    assert result.backups == [str(path) for path in folder.glob("backups/*")]
    assert wozlab.dialogues(folder) == []
