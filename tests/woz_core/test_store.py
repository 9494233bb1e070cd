import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.studies import small_study
from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import UserTurn
from woz_core.corpus.replay import Replay
from woz_core.store import tables
from woz_core.store.backends import StoreError
from woz_core.store.database import EventStore
from woz_core.store.events import DialogueStarted, Event, Labelled, Session, SubjectSpoke

SOURCE = small_study().source
SESSION = Session("s", "subject", "live", SOURCE.version, 0)


@pytest.fixture
def store(tmp_path, database):
    with EventStore(database[-1] if database else tmp_path / "study.db", new=True) as store:
        with store.writing() as writing:
            writing.keep_version(SOURCE)
        yield store


def append(store, entries):
    with store.writing() as writing:
        writing.append(entries, writing.position())


def test_the_migrations_build_todays_schema(store):
    with store.reading() as reading:
        context = MigrationContext.configure(reading.connection)
        assert context.get_current_revision() == tables.REVISION
        assert compare_metadata(context, tables.metadata) == []


def test_a_write_is_all_or_nothing_and_a_message_is_stored_once(store):
    twice = [Event("s", seq, 0, SubjectSpoke("hello"), "message-1") for seq in (1, 2)]
    with pytest.raises(StoreError):
        append(store, [SESSION, *twice])
    append(store, [SESSION, twice[0]])
    with store.reading() as reading:
        assert list(reading.logs()) == [(SESSION, twice[:1])]
        assert reading.version(SOURCE.version) == SOURCE


def test_news_goes_on_from_a_position_that_the_log_has_reached(store):
    log = [Event("s", seq, 0, SubjectSpoke(str(seq))) for seq in (1, 2, 3)]
    append(store, [SESSION, *log])
    with store.reading() as reading:
        assert [reading.news(after) for after in (1, 3)] == [(3, [(SESSION, log[1:])]), (3, [])]
        with pytest.raises(StoreError, match="earlier state"):
            reading.news(4)


def test_a_database_from_a_newer_version_or_none_at_all_is_refused(tmp_path):
    EventStore(tmp_path / "study.db").close()
    with closing(sqlite3.connect(tmp_path / "study.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer wozlab"):
        EventStore(tmp_path / "study.db")
    (tmp_path / "other.db").write_text("not a database, though long enough to look like one")
    with pytest.raises(StoreError, match=r"other\.db: file is not a database"):
        EventStore(tmp_path / "other.db")


def test_the_latest_label_counts_and_a_turn_that_grew_is_unlabelled_again():
    def label(target, kind):
        return Labelled(target, "said", (Hypothesis((Act(kind),)),), "wizard")

    bodies = [DialogueStarted("d"), SubjectSpoke("hi"), label(2, "ack"), label(2, "hello")]
    bodies += [SubjectSpoke("bye"), label(2, "ack")]
    log = [Event("s", seq, seq, body) for seq, body in enumerate(bodies, 1)]
    assert Replay(SESSION, log[:4]).dialogues[0].user_turns[0].acts == (Act("hello"),)
    assert Replay(SESSION, log).dialogues[0].user_turns == [UserTurn("hi\nbye", 2)]
