"""A record keeps the meaning that it had when it was made, whatever is edited afterwards."""

import html
import json
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from tests.support.corpora import dialogue
from tests.support.server import RunningServer
from tests.support.studies import configure
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.records import Task
from woz_core.store import events
from woz_core.store.database import EventStore
from woz_core.study.folder import Study
from woz_core.study.history import Meaning, identify
from woz_core.study.questions import scores

FIVE = ["Very bad", "Bad", "Neither", "Good", "Very good"]
SEVEN = ["Very bad", "Bad", "Fairly bad", "Neither", "Fairly good", "Good", "Very good"]
NOISY = {"word_error_rate": 0.3}


def liked(scale=FIVE, **keys):
    return {"id": "liked", "text": "How was it?", "scale": scale} | keys


def visit(folder, *conditions, subjects=2, answer=5):
    """Subjects come under the study as it is, and give one answer to every question."""
    study = Study(folder)

    def form(questions):
        answers = {question.id: answer for question in questions}
        return answers | scores(questions, answers)

    with EventStore(study.database) as store, store.writing() as writing:
        writing.keep_version(study.source)
        for number in range(first := len(writing.sessions()), first + subjects):
            name, bodies = f"v{number}", [events.Passed("consent"), events.Assigned(conditions)]
            for place, condition in enumerate(conditions, 1):
                bodies += [
                    events.DialogueStarted(f"{name}-{place}", Task({}), condition),
                    events.SystemSpoke("Hello.", (), "wizard"),
                    *[events.TurnRated(answer)] * bool(study.file.turn_rating),
                    events.SubjectSpoke("hello"),
                    events.DialogueEnded("subject"),
                    events.Rated(form(study.file.rating)),
                ]
            bodies += [
                events.Passed("closing", form(study.file.closing)),
                events.Exited("completed"),
            ]
            session = events.Session(name, f"s{number}", "live", study.source.version, number)
            log = (events.Event(name, seq, number + 1, body) for seq, body in enumerate(bodies, 1))
            writing.append([session, *log])


def means(folder):
    table = wozlab.stats(folder).conditions
    return {(row.measure, row.condition): (row.mean, row.subjects) for row in table.itertuples()}


def conditions(folder):
    return [dialogue.condition for dialogue in wozlab.dialogues(folder)]


def notes(folder):
    return " ".join(wozlab.check(folder).notes)


pytestmark = pytest.mark.study(opening=[], rating=[liked()], closing=[], conditions={"clean": {}})


def test_a_changed_scale_keeps_its_earlier_answers_apart_under_their_own_labels(folder, tmp_path):
    def ask(scale):
        questions = {"rating": [liked(scale)], "closing": [liked(scale, id="overall")]}
        configure(folder, turn_rating=liked(scale), conditions={"a": {}, "b": {}}, **questions)

    ask(FIVE)
    visit(folder, "a", answer=5)
    assert notes(folder) == ""
    ask(SEVEN)
    assert "kept apart, as liked@1, overall@1, turn_rating@1." in notes(folder)
    visit(folder, "b", answer=7)
    wozlab.export(folder, tmp_path / "out", "csv")
    answers, turns, book = (
        pd.read_csv(tmp_path / "out" / f"{name}.csv") for name in ("answers", "turns", "codebook")
    )
    assert set(answers.text) == {"Very good"}
    assert {*zip(answers.question, answers.number, strict=True)} == {
        *(("liked@1", 5), ("overall@1", 5), ("liked", 7), ("overall", 7))
    }
    assert [[*turns[name].dropna()] for name in ("turn_rating@1", "turn_rating")] == [
        [5, 5],
        [7, 7],
    ]
    values = book.set_index("column")["values"]
    for name in ("rating_liked", "answer_overall", "turn_rating"):
        assert values[f"{name}@1"].endswith("5 = Very good")
        assert values[name].endswith("7 = Very good")
    assert not wozlab.stats(folder).tests.difference.any()
    assert means(folder)["liked@1", "a"] == means(folder)["turn_rating@1", "a"] == (5, 2)
    wozlab.export(folder, tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["ratings"] for line in lines[::2]] == [{"liked@1": 5}, {"liked": 7}]


@pytest.mark.parametrize(
    ("edit", "pooled", "measures"),
    [
        ({"text": "how was it"}, [], {"mood"}),
        ({"id": "enjoyed", "optional": True}, [], {"mood"}),
        ({"subscale": "joy"}, [], {"joy"}),
        ({"reverse": True}, [], {"mood", "mood@1"}),
        ({"text": "How hard was it?"}, [], {"mood", "mood@1"}),
        ({"scale": FIVE[::-1]}, [], {"mood", "mood@1"}),
        ({"text": "How was that?"}, ["liked@1"], {"mood"}),
        ({"scale": SEVEN}, ["liked@1", "mood@1"], {"mood", "mood@1"}),
    ],
)
def test_a_score_is_the_same_while_its_questions_and_their_keys_are(folder, edit, pooled, measures):
    configure(folder, rating=[liked(subscale="mood")])
    visit(folder, "clean")
    configure(folder, rating=[liked(subscale="mood") | edit], pooled=pooled)
    visit(folder, "clean")
    assert {measure for measure, _ in means(folder)} - {"turns"} == measures


def test_an_imported_answer_keeps_the_meaning_that_it_was_imported_under(folder):
    versions = {"ours": None, "theirs": "0123456789abcdef"}
    corpus = [dialogue(n, study_version=v, ratings={"liked": 5}) for n, v in versions.items()]
    add_dialogues(Study(folder), corpus)
    configure(folder, rating=[liked(SEVEN)])
    assert [dialogue.ratings for dialogue in wozlab.dialogues(folder)] == [{"liked@1": 5}] * 2


def test_the_reward_is_fitted_to_the_ratings_of_one_scale(demo):
    configure(demo, rating=[liked(SEVEN, subscale="satisfaction")])
    fitted = wozlab.fit(demo)
    assert fitted.reward is None
    assert any("before that question was changed (120)" in note for note in fitted.missing)
    assert wozlab.fit(demo, rating="satisfaction@1").reward.ratings == 120


def test_a_changed_condition_is_not_pooled_with_its_earlier_self(folder, tmp_path):
    visit(folder, "clean", answer=5)
    configure(folder, conditions={"clean": NOISY})
    assert "'clean' has changed (word_error_rate from 0 to 0.3)" in notes(folder)
    assert "apart from the 2 dialogues of 'clean@1'" in notes(folder)
    visit(folder, "clean", answer=1)
    assert (means(folder)["liked", "clean@1"], means(folder)["liked", "clean"]) == ((5, 2), (1, 2))
    assert wozlab.export(folder, tmp_path / "out.jsonl", condition="clean@1").dialogues == 2
    configure(folder, pooled=["clean@1"])
    assert (conditions(folder), notes(folder)) == (["clean"] * 4, "")
    configure(folder, pooled=[], conditions={"clean": {"free_text": False, "reply_delay": 0}})
    assert conditions(folder) == ["clean", "clean", "clean@1", "clean@1"]


def test_a_renamed_condition_is_the_same_one_unless_it_is_retired(folder):
    configure(folder, conditions={"a": {}, "b": {}})
    visit(folder, "a", subjects=1)
    visit(folder, "b", subjects=1)
    configure(folder, conditions={"c": {}, "d": {}})
    assert conditions(folder) == ["c", "d"]
    visit(folder, "d", subjects=1)
    configure(folder, conditions={"d": {}, "e": {}})
    assert conditions(folder) == ["e", "d", "d"]
    assert "'a' is now called 'e', and keeps its 1 dialogue." in notes(folder)
    configure(folder, retired=["a"])
    assert conditions(folder) == ["a", "d", "d"]
    assert "The condition 'a' has ended" in notes(folder)


def test_a_condition_that_gives_way_to_two_with_its_keys_is_neither_of_them(folder):
    visit(folder, "clean", subjects=1)
    configure(folder, conditions={"polite": {}, "terse": {}})
    assert conditions(folder) == ["clean"]
    visit(folder, "terse", subjects=1)
    configure(folder, conditions={"plain": {}})
    assert conditions(folder) == ["clean", "terse"]


@pytest.mark.parametrize("stored_by", ["today's", "an earlier wozlab"])
def test_a_withdrawal_leaves_the_earlier_selves_their_numbers(folder, stored_by):
    for delay in (1, 2, 3):
        configure(folder, conditions={"clean": {"reply_delay": delay}})
        visit(folder, "clean")
    with closing(sqlite3.connect(folder / "study.db")) as database, database:
        database.execute("UPDATE sessions SET recruit = 'PROLIFIC_PID=abc' WHERE id = 'v3'")
        database.execute("UPDATE sessions SET at = at + 1")
        if stored_by != "today's":
            database.execute("DELETE FROM facts")
    wozlab.withdraw(folder, "s3")
    assert conditions(folder) == ["clean@1", "clean@1", "clean@2", "clean", "clean"]


def test_an_import_of_older_dialogues_leaves_the_earlier_selves_their_numbers(folder):
    visit(folder, "clean", subjects=1)
    with closing(sqlite3.connect(folder / "study.db")) as database, database:
        database.execute("UPDATE sessions SET at = 9000000000000")
    configure(folder, conditions={"clean": NOISY})
    add_dialogues(Study(folder), [dialogue("old", condition="clean")])
    configure(folder, conditions={"clean": {"reply_delay": 1}})
    named = {d.id: d.condition for d in wozlab.dialogues(folder)}
    assert named == {"v0-1": "clean@1", "old": "clean@2"}


def test_a_new_design_keeps_a_condition_only_under_its_own_name(folder):
    visit(folder, "clean", subjects=1)
    configure(folder, design="within", conditions={"human": {}, "noisy": NOISY})
    assert "'clean' has ended" in notes(folder)
    configure(folder, conditions={"clean": {}, "noisy": NOISY})
    assert conditions(folder) == ["clean"]
    assert notes(folder).startswith("Changed for all conditions after 1 dialogue: `design`.")


@given(
    st.lists(
        st.dictionaries(st.sampled_from(["a", "b", "c", "a@1"]), st.integers(0, 2)), min_size=1
    )
)
def test_a_name_has_one_meaning_and_one_versions_names_stay_distinct(edits):
    versions = [{name: Meaning(None, own) for name, own in edit.items()} for edit in edits]
    named, meanings = identify(versions), {}
    assert named[-1] == {name: name for name in versions[-1]}
    for version, names in zip(versions, named, strict=True):
        assert len(set(names.values())) == len(version)
        for name, meaning in version.items():
            assert meanings.setdefault(names[name], meaning) == meaning


def test_serve_says_what_an_edit_does(folder):
    wozlab.check(folder)
    assert not Study(folder).has_database
    visit(folder, "clean")
    configure(folder, conditions={"clean": NOISY}, instructions="Be brief.")
    with (folder / "venues.csv").open("a") as table:
        table.write("The Rose Garden,thai,north,cheap,1 Road,1,never\n")
    with RunningServer(folder) as server:
        assert "'clean' has changed" in server.log
        assert "after 2 dialogues: the table, `instructions`." in server.log


def test_stats_and_the_report_say_whom_a_paired_test_left_out(folder, tmp_path):
    configure(folder, design="within", conditions={"a": {}, "b": {}})
    visit(folder, "a", "b", subjects=3)
    visit(folder, "a", subjects=1)
    test = wozlab.stats(folder).tests.set_index("measure").loc["liked"]
    assert (test.test, test.subjects, test.left_out) == ("paired t", 3, ("s3",))
    report = html.unescape(wozlab.report(folder).path.read_text("utf-8"))
    assert "Subjects whom a test left out" in report
    assert ">s3<" in report
