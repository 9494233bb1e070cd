"""Redaction takes out what is personal, wherever it is, and changes nothing else."""

import json
from zipfile import ZipFile, is_zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wozlab
from tests.support.corpora import dialogue
from tests.support.studies import small_study, write_study
from woz_core.acts import Act, Hypothesis
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.records import (
    Choice,
    Label,
    Note,
    Recognition,
    Recording,
    Suggestion,
    Task,
    Verdict,
)
from woz_core.corpus.replay import Replay
from woz_core.exporting.redaction import redact
from woz_core.store.database import EventStore
from woz_core.store.events import Session
from woz_core.study.folder import Study

STUDY = """\
title: Cars
entities: {table: cafes.csv}
constraints: {year: {}, price: {}, colour: {}}
requestable: {phone: {}, address: {}}
redact: [Annika Larsson, Will Green, Zoë O'Brien]
rating: [{id: budget, text: Your budget, type: number}]
"""
TABLE = """\
name,year,price,colour,phone,address
Green Arrow,2015,9000,green,01632 960236,108 Mill Lane
Comet,2018,12000,red,01632 960777,sales@comet.example
Larsson Special,1998,1234567,blue,+33 1 99 00 12 34,2 Hill Road
Dart,2021,12995,red,(415) 555-0132,3 Hill Road
"""
CARS = small_study(STUDY, TABLE)


def cars(folder):
    return write_study(folder / "cars", STUDY, TABLE)


def exported(folder, corpus, **options):
    add_dialogues(Study(folder), corpus)
    wozlab.export(folder, folder.parent / "out.jsonl", **options)
    lines = (folder.parent / "out.jsonl").read_text("utf-8").splitlines()
    return {line["id"]: line for line in map(json.loads, lines)}


def everywhere(name, text, **fields):
    """A dialogue with this text in each field that can hold words."""
    acts = (Act("inform", "name", text),)
    made = dialogue(name, text=text, acts=acts, task=Task({}, text=text), **fields)
    system, user = made.turns[0].system, made.turns[0].user
    system.text, system.acts = text, acts
    system.choices = (Choice("Wiz", 0, (), (), text, True, (Suggestion("offer", acts, text),)),)
    user.recognised, user.heard = (Recognition(text, 1),), (Hypothesis(acts),)
    user.suggested, user.earlier = acts, (Label(text, acts, "wizard"),)
    made.notes = [Note("mistake", 0, 0, text), Note("undo", 0, 0, text)]
    user.later = user.earlier
    made.ratings, made.subject_answers = {"comment": text}, {"more": text}
    return made


def contents(path):
    if path.suffix == ".parquet":
        return pd.read_parquet(path).to_csv()
    if not is_zipfile(path):
        return path.read_text("utf-8")
    with ZipFile(path) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


def spelt(groups, gaps):
    return "".join(group + gap for group, gap in zip(groups, [*gaps, ""], strict=True))


gaps = st.sampled_from(["", " ", "  -  ", ".", "/", "\u2013", "\xa0", "\n", " _ ", ") "])
groups = st.text("1346789", min_size=3, max_size=3)
phones = st.tuples(
    st.tuples(st.sampled_from(["07", "+44 7", "(415", "555"]), groups, groups.map("{}3".format)),
    st.lists(gaps, min_size=2, max_size=2),
).map(lambda parts: (spelt(*parts), parts[0][-1]))
addresses = st.builds(
    lambda at, dot: (f"quorra.flynn{at}example{dot}org", "flynn"),
    st.sampled_from(["@", " @ ", "@ ", "\uff20", " (at) ", "[at]", " at "]),
    st.sampled_from([".", " dot "]),
)
names = st.sampled_from(
    [
        ("Annika  LARSSON", "larsson"),
        ("larsson, annika", "annika"),
        ("Ms Larsson's", "larsson"),
        ("AnnikaLarsson", "larsson"),
        ("Mr. Green", "mr"),
        ("flynn@example", "flynn"),
        ("flynn@example,org", "org"),
        ("9125-7250", "7250"),
        ("31255-43215", "43215"),
        ("zoe\u0308 o\u2019brien", "brien"),
        ("oh seven seven double oh nine double oh five five five", "five"),
    ]
)
amounts = st.sampled_from(["2015", "2018", "2020", "9000", "12000", "12995", "8 500", "1234567"])
harmless = st.one_of(
    st.builds("{}{}{}".format, amounts, st.sampled_from(["-", " - ", "/", " ", "\n"]), amounts),
    st.sampled_from(
        [
            *("01632 960236 2 miles", "01632 960777. 108 Mill Lane", "+33 1 99 00 12 34"),
            *("415 555 0132", "sales@comet.example", "the Green Arrow", "the Larsson Special"),
            *("12.03.2027-15.03.2027", "2027-03-15 10:30", "10.30 - 11.45", "0900-1700"),
            *("9,000-12,000", "1,250,000", "1.250.000", "9.99-12.50", "500-1200", "green"),
            *("meet @ 7.30", "look at example.org", "1, 2, 3, 4, 5, 6, 7", "from 2015"),
            *("12345.67", "1.4 1.6 1.8 2.0", "1.234.568", "8995 - 10495", "7 250-9 125"),
        ]
    ),
)


@settings(max_examples=200)
@given(harmless, phones | addresses | names)
def test_what_is_personal_goes_from_every_field_and_the_rest_stays_as_it_was(plain, personal):
    secret, marker = personal
    innocent, guilty = corpus = everywhere("a", plain), everywhere("b", f"{plain} and {secret} ok")
    sessions = [Replay(Session(d.id, d.subject, "live", "", 0)) for d in corpus]
    for session, made in zip(sessions, corpus, strict=True):
        session.dialogues.append(made)
    assert redact(CARS, sessions, corpus)
    assert innocent == everywhere("a", plain)
    assert guilty.user_turns[0].text.startswith(f"{plain} and ")
    assert guilty.user_turns[0].text.endswith(" ok")
    assert marker in plain.lower() or marker not in repr(guilty).lower()


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet", "convlab", "speech", "html"])
def test_no_format_holds_a_secret_from_any_place(tmp_path, format):
    folder = cars(tmp_path)
    secrets = "Larsson, 07700  -  900555, quorra @ example.org, 64f1c2aa90bb and 3KQXAS7MN"
    corpus = [everywhere("a", secrets), dialogue("annika-1", subject="annika")]
    corpus += [dialogue("b", subject="+44 7700 900555", ratings={"budget": 7700900555})]
    corpus += [dialogue("c", notes=[Note("mistake", 0, 0, "write to flynn@example.org")])]
    corpus[-1].verdicts = [Verdict("flynn@example.org", True), Verdict("Bo", True)]
    add_dialogues(study := Study(folder), corpus)
    link = "PROLIFIC_PID=3KQXAS7MN&SESSION_ID=64f1c2aa90bb"
    with EventStore(study.database) as store, store.writing() as writing:
        writing.append([Session("v", "s", "live", study.source.version, 0, recruit=link)])
    out = tmp_path / "out" / "corpus"
    wozlab.report(folder, out) if format == "html" else wozlab.export(folder, out, format)
    text = "".join(contents(path) for path in out.parent.rglob("*") if path.is_file()).lower()
    text = text.replace("larsson special", "")
    markers = ("larsson", "annika", "900555", "quorra", "flynn", "64f1c2aa90bb", "3kqxas7mn")
    assert [marker for marker in markers if marker in text] == []
    assert "hello" in text


def test_the_parts_of_a_secret_go_from_its_subjects_other_turns_and_no_one_elses(tmp_path):
    gave = dialogue("a", text="I am Will Green, 07700 902015, quorra@x.org", condition="x")
    echo = "Green, will quorra on 07700 take the Green Arrow from 2015?"
    corpus = [gave, everywhere("b", echo, subject="a", condition="y")]
    corpus += [everywhere("c", echo, condition="y")]
    lines = exported(cars(tmp_path), corpus, condition="y")
    assert lines["b"]["turns"][0]["system"]["text"] == (
        "Green, [redacted] [email] on [phone] take the Green Arrow from 2015?"
    )
    assert lines["c"]["turns"][0]["system"]["text"] == echo


def test_a_number_in_a_reply_goes_if_it_may_repeat_a_recording(tmp_path):
    corpus = [dialogue("typed"), dialogue("spoken", text="?")]
    corpus[1].user_turns[0].text, corpus[1].user_turns[0].recording = "", Recording("x.wav", 0, 1)
    for made in corpus:
        made.turns[0].system.text = "Ring 01234 999888."
    lines = exported(cars(tmp_path), corpus)
    assert [lines[name]["turns"][0]["system"]["text"] for name in ("typed", "spoken")] == [
        *("Ring 01234 999888.", "Ring [phone].")
    ]


def test_a_redacted_number_is_missing_from_a_column_that_stays_numeric(tmp_path):
    answers = [7700900555, 7700900555.0, 1_250_000, 12.345678]
    corpus = [dialogue(f"P{n:08}", ratings={"budget": own}) for n, own in enumerate(answers)]
    add_dialogues(Study(folder := cars(tmp_path)), corpus)
    assert wozlab.export(folder, tmp_path / "out", "parquet").redacted == 2
    table = pd.read_parquet(tmp_path / "out" / "dialogues.parquet")
    assert [*table.rating_budget.fillna(0)] == [0, 0, *answers[2:]]
    assert [*table.subject] == [made.subject for made in corpus]
