import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st

from tests.support.studies import small_study
from woz_core.acts import Act, Hypothesis
from woz_core.corpus.records import Dialogue, SystemTurn, Task, Turn, UserTurn
from woz_core.corpus.replay import Replay, as_log
from woz_core.store import tables
from woz_core.store.backends import StoreError
from woz_core.store.database import EventStore
from woz_core.store.events import DialogueStarted, Event, Labelled, Session, SubjectSpoke

SOURCE = small_study().source
SESSION = Session("s", "subject", "live", SOURCE.version, 0)


@pytest.fixture
def store(tmp_path):
    with EventStore(tmp_path / "study.db") as store:
        store.keep_version(SOURCE)
        yield store


@pytest.mark.usefixtures("store")
def test_the_migrations_build_todays_schema(tmp_path):
    engine = sa.create_engine(f"sqlite:///{tmp_path / 'study.db'}", poolclass=sa.NullPool)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == tables.REVISION
        assert compare_metadata(context, tables.metadata) == []


def test_a_write_is_all_or_nothing_and_a_message_is_stored_once(store):
    twice = [Event("s", seq, 0, SubjectSpoke("hello"), "message-1") for seq in (1, 2)]
    with pytest.raises(StoreError):
        store.append([SESSION, *twice])
    assert list(store.logs()) == []
    store.append([SESSION, twice[0]])
    assert list(store.logs()) == [(SESSION, twice[:1])]
    assert store.version(SOURCE.version) == SOURCE


@pytest.mark.usefixtures("store")
def test_a_database_from_a_newer_version_or_none_at_all_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "study.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer wozlab"):
        EventStore(tmp_path / "study.db")
    (tmp_path / "other.db").write_text("not a database, though long enough to look like one")
    with pytest.raises(StoreError, match=r"other\.db: file is not a database"):
        EventStore(tmp_path / "other.db")


times = st.integers(0, 2**50)
acts = st.lists(st.builds(Act, st.just("inform"), st.text(), st.text()), max_size=2).map(tuple)
users = st.builds(UserTurn, st.text(), times) | st.builds(
    UserTurn,
    st.text(),
    times,
    acts,
    st.just("wizard"),
    st.none(),
    st.lists(st.builds(Hypothesis, acts, st.floats(0, 1)), max_size=2).map(tuple),
    st.just("model"),
)
turns = st.builds(Turn, st.builds(SystemTurn, st.text(), acts, st.just("corpus"), times), users)
dialogues = st.builds(
    Dialogue,
    id=st.uuids().map(str),
    subject=st.text(),
    source=st.just("imported"),
    study_version=st.just(SOURCE.version),
    task=st.builds(Task, st.dictionaries(st.text(), st.text(), max_size=2)),
    turns=st.lists(turns, min_size=1, max_size=3),
    ratings=st.dictionaries(st.text(), st.integers(1, 7), max_size=2),
)


@given(dialogues)
def test_any_dialogue_comes_back_from_the_store_as_it_went_in(tmp_path_factory, dialogue):
    with EventStore(tmp_path_factory.mktemp("store") / "study.db") as store:
        store.keep_version(SOURCE)
        store.append(as_log(dialogue, SOURCE.version))
        [stored] = store.logs()
    assert Replay(*stored).dialogues == [dialogue]


def test_the_latest_label_counts_and_a_turn_that_grew_is_unlabelled_again():
    def label(target, kind):
        return Labelled(target, "said", (Hypothesis((Act(kind),)),), "wizard")

    bodies = [DialogueStarted("d"), SubjectSpoke("hi"), label(2, "ack"), label(2, "hello")]
    bodies += [SubjectSpoke("bye"), label(2, "ack")]
    log = [Event("s", seq, seq, body) for seq, body in enumerate(bodies, 1)]
    assert Replay(SESSION, log[:4]).dialogues[0].user_turns[0].acts == (Act("hello"),)
    assert Replay(SESSION, log).dialogues[0].user_turns == [UserTurn("hi\nbye", 2)]
