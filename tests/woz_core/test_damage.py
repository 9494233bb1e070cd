"""Damage to a study's database is noticed and named, and a sound database is never refused."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

import wozlab
from tests.support.corpora import dialogue
from tests.support.files import files_with, killed
from tests.support.studies import write_study
from woz_core.corpus.collection import add_dialogues
from woz_core.store import backends
from woz_core.store.database import EventStore
from woz_core.store.events import DialogueStarted, Event, Session, SubjectSpoke
from woz_core.store.moving import move
from woz_core.study.folder import Study


@pytest.fixture
def cafes(tmp_path):
    add_dialogues(Study(folder := write_study(tmp_path / "cafes")), [dialogue("a")])
    return folder


def copy(folder, name, *without):
    return shutil.copytree(folder, folder.with_name(name), ignore=shutil.ignore_patterns(*without))


def visit(store, study, name):
    with store.writing() as writing:
        bodies = [DialogueStarted(f"{name}-1"), SubjectSpoke("quixotic"), SubjectSpoke("quixotic!")]
        session = Session(name, f"subject-{name}", "live", study.source.version, 1)
        events = [Event(name, seq, seq, body) for seq, body in enumerate(bodies, 1)]
        writing.append([session, *events], writing.position())


def test_an_emptied_file_is_refused_and_its_journal_kept(cafes, tmp_path):
    with EventStore(cafes / "study.db") as store:
        visit(store, Study(cafes), "v")
        emptied = copy(cafes, "emptied")
    (emptied / "study.db").write_bytes(b"")
    for command in (wozlab.export, wozlab.backup):
        with pytest.raises(wozlab.WozlabError, match=r"emptied/study\.db has lost its data"):
            command(emptied, tmp_path / "out")
    (emptied / "study.db").unlink()
    with pytest.raises(wozlab.WozlabError, match="has lost its data"):
        wozlab.dialogues(emptied)
    assert files_with("quixotic", emptied) == [emptied / "study.db-wal"]


def test_an_emptied_postgresql_database_is_refused(cafes, postgres):
    (cafes / "study.db.url").write_text(postgres.new_database())
    with pytest.raises(wozlab.WozlabError, match="has lost its data"):
        wozlab.dialogues(cafes)


@pytest.mark.parametrize("checkpoint_every", [0, 3600])
def test_a_copy_without_the_journal_is_refused_until_that_comes(
    cafes, monkeypatch, checkpoint_every
):
    monkeypatch.setattr(backends, "CHECKPOINT_EVERY", checkpoint_every, raising=False)
    with EventStore(cafes / "study.db") as store:
        for name in "vw":
            visit(store, Study(cafes), name)
        whole, parted = copy(cafes, "whole"), copy(cafes, "parted", "study.db?*")
    for _ in range(2):
        with pytest.raises(wozlab.WozlabError, match=r"copied without study\.db-wal"):
            wozlab.dialogues(parted)
    rescued = wozlab.backup(parted)
    assert "latest data may be missing" in rescued.problems[0]
    assert len(wozlab.dialogues(rescued.path)) == (1 if checkpoint_every else 2)
    shutil.copy(whole / "study.db-wal", parted)
    assert len(wozlab.dialogues(parted)) == len(wozlab.dialogues(whole)) == 3


def test_an_earlier_versions_copy_with_nothing_but_a_header_is_refused(tmp_path):
    folder = write_study(tmp_path / "cafes")
    with closing(sqlite3.connect(folder / "study.db")) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.executescript((Path(__file__).parents[1] / "released/0002/study.sql").read_text())
        parted = copy(folder, "parted", "study.db?*")
    with pytest.raises(wozlab.WozlabError, match=r"copy study\.db-wal with it"):
        wozlab.dialogues(parted)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_sound_database_is_never_refused(cafes, tmp_path):
    assert len(wozlab.dialogues(copy(cafes, "closed", "study.db?*"))) == 1
    with EventStore(cafes / "study.db") as store:
        visit(store, Study(cafes), "v")
        crashed = copy(cafes, "crashed")
        with closing(sqlite3.connect(cafes / "study.db")) as other:
            other.execute("PRAGMA user_version=1")
            other.execute("PRAGMA wal_checkpoint")
        in_a_checkpoint = copy(cafes, "in a checkpoint")
    with closing(sqlite3.connect(crashed / "study.db")) as other:  # which takes the journal away
        other.execute("SELECT * FROM events").fetchall()
    for folder in (crashed, in_a_checkpoint, in_a_checkpoint):
        assert len(wozlab.dialogues(folder)) == 2
    new = write_study(tmp_path / "new")
    assert killed(lambda: EventStore(new / "study.db"))
    assert add_dialogues(Study(new), [dialogue("a")])


DAMAGE = {
    "cut": ("UPDATE events SET body = substr(body, 1, 40)", 2),
    "unknown": ("UPDATE events SET body = replace(body, 'spoke', 'spoek')", 2),
    "bytes": ("UPDATE events SET body = replace(body, 'tic', 'tic' || CAST(x'ff' AS TEXT))", 2),
    "lost": ("DELETE FROM events", 1),
}


@pytest.mark.parametrize(
    ("kind", "how"), [*(("sqlite", how) for how in DAMAGE), ("postgresql", "cut")]
)
def test_a_damaged_event_is_named_and_blocks_no_backup_or_withdrawal(cafes, request, kind, how):
    study, (statement, seq) = Study(cafes), DAMAGE[how]
    if kind == "postgresql":
        move(study, request.getfixturevalue("postgres").new_database(), "owner")
    with EventStore(study.database) as store:
        visit(store, study, "v"), visit(store, study, "w")
        with store.writing() as writing:
            writing.connection.execute(sa.text(f"{statement} WHERE session = 'v' AND seq = {seq}"))
    with pytest.raises(wozlab.WozlabError, match="Event 2 of session v is damaged") as refusal:
        wozlab.dialogues(cafes)
    assert "quixotic" not in str(refusal.value)
    made = wozlab.backup(cafes)
    assert (made.sessions, made.problems) == (3, [str(refusal.value)])
    wozlab.withdraw(cafes, "subject-w"), wozlab.withdraw(cafes, "v")
    assert files_with("quixotic", cafes) == []
    assert len(wozlab.dialogues(cafes)) == len(wozlab.dialogues(made.path)) == 1
