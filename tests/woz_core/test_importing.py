"""Tables of transcripts, ConvLab corpora and our own JSON Lines."""

import json
import zipfile

import pytest
from hypothesis import given

import wozlab
from tests.support import corpora
from tests.support.studies import TABLE, write_study
from woz_core.acts import format_acts
from woz_core.corpus.collection import add_dialogues
from woz_core.errors import WozlabError
from woz_core.study.folder import Study

TRANSCRIPT = """\
participant,dialogue,speaker,text,acts,time,condition,success,mood
P1,1,Wizard,Hello,welcomemsg,2024-03-25 10:00:00,slow,,
,,Subject,"Thai, please",inform(Food=thai),2024-03-25 10:00:05,,,
,,Wizard,Alder?,offer(name=alder),2024-03-25 10:00:07,,,
,,Subject,NA,small talk,2024-03-25 10:00:09,,yes,fine
P2,1,Maria,007,,2024-03-26 09:00:00,fast,no,
P2,1,Maria,anyone?,,2024-03-26 09:00:02,,,
P2,1,Wizard,Yes,,2024-03-26 09:00:04,,,
"""


def said(dialogue):
    return [(side.text, side.acts and format_acts(side.acts)) for side in dialogue.sides]


@pytest.fixture
def bring(tmp_path):
    def bring(text, folder="cafes", **options):
        (tmp_path / "old.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        if not (tmp_path / folder).exists():
            write_study(tmp_path / folder)
        result = wozlab.import_corpus(tmp_path / folder, tmp_path / "old.csv", **options)
        return result, wozlab.dialogues(tmp_path / folder)

    return bring


def test_a_table_becomes_dialogues_and_says_what_it_could_not_map(bring):
    result, (first, second) = bring(TRANSCRIPT)
    assert (result.dialogues, result.turns) == (2, 3)
    assert said(first) == [
        ("Hello", "welcomemsg()"),
        ("Thai, please", "inform(food=thai)"),
        ("Alder?", "offer(name=alder)"),
        ("NA", None),
    ]
    assert said(second) == [("007\nanyone?", None), ("Yes", ())]
    assert (first.id, first.subject, first.condition, first.reported_success) == (
        "P1-1",
        "P1",
        "slow",
        True,
    )
    assert first.turns[0].user.at == 1711360805000
    assert all(word in " ".join(result.notes) for word in ("mood", "small talk (1)", "no label: 2"))
    assert bring(TRANSCRIPT)[0].dialogues == 0


@pytest.mark.parametrize(
    "saved",
    [
        ("Study 3\r\n\r\n" + TRANSCRIPT.replace(",", ";").replace("Thai;", "Thai,")).encode(
            "utf-16"
        ),
        TRANSCRIPT.replace("speaker,text", " ROLE , Utterance").replace("\n", "\n,,,,,,,,\n"),
        TRANSCRIPT.replace("2024-03-25", "25/03/2024").replace("2024-03-26", "26/03/2024"),
        TRANSCRIPT.replace("2024-03-25", "3/25/24").replace("2024-03-26", "26 March 2024"),
        TRANSCRIPT.replace("2024-03-25 10:00:05", "10:00:05"),
    ],
    ids=range(5),
)
def test_transcripts_as_people_save_them_give_the_same_dialogues(bring, saved):
    assert bring(saved, "other")[1] == bring(TRANSCRIPT)[1]


def test_a_row_may_hold_both_sides(bring):
    _, [dialogue] = bring("dialogue,turn,user,system\nd,2,Thanks,Bye\nd,1,Thai,Alder\n")
    assert [side.text for side in dialogue.sides] == ["Thai", "Alder", "Thanks", "Bye"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2024-03-25", "soon", "line 2: 'soon 10:00:00' is no time"),
        ("2024-03-2", "03/04/202", "line 2: .*day or the month"),
        ("Maria,anyone", "Max,anyone", "line 7: is the speaker 'Max'"),
        ("2024-03-25 10:00:0", "00:0", "line 2: 00:00 could be hours"),
        ("speaker,", "side,", "Name two of them"),
        (",yes,fine", "fast,yes,fine", "line 5: a second value of 'condition'"),
    ],
)
def test_an_unclear_table_is_refused_by_its_cause(bring, old, new, message):
    with pytest.raises(WozlabError, match=message):
        bring(TRANSCRIPT.replace(old, new))


def test_another_corpus_with_the_same_ids_is_neither_dropped_nor_mixed_in(bring):
    bring(TRANSCRIPT)
    other = TRANSCRIPT.replace("Thai, please", "Indian")
    with pytest.raises(WozlabError, match="--prefix"):
        bring(other)
    assert {d.subject for d in bring(other, prefix="b-")[1]} == {"P1", "P2", "b-P1", "b-P2"}


def test_a_withdrawn_subject_does_not_come_back_with_their_corpus(bring, tmp_path):
    bring(TRANSCRIPT)
    wozlab.withdraw(tmp_path / "cafes", "P1")
    assert [d.subject for d in bring(TRANSCRIPT.replace("P1,1", "P1,9"))[1]] == ["P2"]


def test_transcripts_with_no_acts_make_a_chat_or_with_a_table_a_full_study(tmp_path):
    (tmp_path / "old.csv").write_text("dialogue,speaker,text\n1,user,Thai\n1,system,Alder\n")
    (tmp_path / "cafes.csv").write_text(TABLE)
    wozlab.import_corpus(tmp_path / "chat", tmp_path / "old.csv")
    wozlab.import_corpus(tmp_path / "full", tmp_path / "old.csv", entities=tmp_path / "cafes.csv")
    assert [wozlab.check(tmp_path / name).entities for name in ("chat", "full")] == [0, 4]
    assert wozlab.fit(tmp_path / "full").labelled_turns == 0


def turn(speaker, text, *acts, **state):
    keys = ("intent", "domain", "slot", "value")
    labelled = {"dialogue_acts": {"binary": [dict(zip(keys, act, strict=False)) for act in acts]}}
    return {"speaker": speaker, "utterance": text, "state": {"cafe": state}} | (
        labelled if acts else {}
    )


@pytest.fixture
def unified(tmp_path):
    slots = {name: {"possible_values": []} for name in ("food", "price range", "phone", "name")}
    ontology = {
        "domains": {"cafe": {"slots": slots}, "taxi": {"slots": {}}, "general": {"slots": {}}},
        "state": {"cafe": {"food": "", "price range": "", "book day": ""}, "taxi": {}},
        "dialogue_acts": {"binary": ["__import__('os').abort()"]},
    }
    turns = [
        turn("user", "Swedish", ("inform", "cafe", "food", "swedish|nordic"), food="swedish"),
        turn("system", "None", ("nooffer", "cafe", ""), ("offerbook", "cafe", "")),
        turn("user", "Anything"),
        turn("system", "Alder", ("recommend", "cafe", "name", "Alder")),
        turn("user", "A taxi", ("request", "taxi", "phone")),
        turn("system", "Booked"),
        turn("user", "Thanks", ("thank", "general", ""), ("inform", "cafe", "book day", "monday")),
    ]
    entries = [
        {"dialogue_id": "x-train-0", "data_split": "train", "turns": turns},
        {"dialogue_id": "x-train-1", "domains": ["taxi"], "turns": turns[4:6]},
    ]
    table = [{"name": "The Alder", "food": "thai", "pricerange": "cheap", "phone": "0101"}]
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        for name, content in (("ontology", ontology), ("dialogues", entries), ("cafe_db", table)):
            archive.writestr(f"data/{name}.json", json.dumps(content))
    return tmp_path / "data.zip"


def test_convlab_comes_in_one_domain_at_a_time(unified, tmp_path):
    with pytest.raises(WozlabError, match="--domain: cafe, taxi"):
        wozlab.import_corpus(tmp_path / "study", unified)
    result = wozlab.import_corpus(tmp_path / "study", unified, domain="Cafe")
    [dialogue] = wozlab.dialogues(tmp_path / "study")
    assert said(dialogue) == [
        ("Swedish", "inform(food=swedish)"),
        ("None", "canthelp(food=swedish)"),
        ("Anything", None),
        ("Alder", 'offer(name="The Alder")'),
        ("Thanks", 'thankyou()&inform("book day"=monday)'),
    ]
    assert wozlab.check(tmp_path / "study").slots == {"food": ["thai"], "price range": ["cheap"]}
    for lost in ("offerbook() (1)", "book day (1)", "turns (2)", "dialogues (1)", "alternatives"):
        assert lost in " ".join(result.notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"[" * 100_000, "dialogues.json"), (bytes(30_000_000), "unpacks to")],
    ids=["deep", "vast"],
)
def test_a_deep_or_vast_archive_is_refused(tmp_path, content, message):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/ontology.json", '{"domains": {}}')
        archive.writestr("data/dialogues.json", content)
    with pytest.raises(WozlabError, match=message):
        wozlab.import_corpus(tmp_path / "study", tmp_path / "bad.zip")
    assert not (tmp_path / "study").exists()


@given(corpora.corpora)
def test_any_corpus_survives_jsonl_exactly_and_goes_out_in_every_format(tmp_path_factory, corpus):
    at = tmp_path_factory.mktemp("trip")
    add_dialogues(Study(write_study(at / "first")), corpus)
    wozlab.export(at / "first", at / "first.jsonl", verbatim=True)
    assert wozlab.import_corpus(at / "second", at / "first.jsonl").dialogues == len(corpus)
    wozlab.export(at / "second", at / "second.jsonl", verbatim=True)
    assert (at / "second.jsonl").read_bytes() == (at / "first.jsonl").read_bytes()
    assert wozlab.import_corpus(at / "second", at / "first.jsonl").dialogues == 0
    for format in ("csv", "xlsx", "parquet", "convlab"):
        assert wozlab.export(at / "first", at / format, format).dialogues == len(corpus)
    corpora.assert_unified(at / "convlab")
    assert wozlab.stats(at / "second").dialogues == len(corpus)


def test_a_bad_line_of_jsonl_is_named(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '\n{"id": "a", "subject": "s", "source": "live"}\n{"id": 1}\n'
    )
    with pytest.raises(WozlabError, match=r"a\.jsonl, line 3"):
        wozlab.import_corpus(tmp_path / "study", tmp_path / "a.jsonl")


def test_ids_and_conditions_hold_as_a_table_grows(bring):
    first = "dialogue,subject,speaker,text,condition\nbook,P1,user,hi,Noisy\n"
    bring(first)
    _, dialogues = bring(first + "ask,,system,Hello,\nask,P2,user,hi,noisy\nbook,P2,user,ho,\n")
    found = [(d.id, d.condition, len([*d.sides])) for d in dialogues]
    assert found == [("P1-book", "Noisy", 1), ("P2-ask", "Noisy", 2), ("P2-book", None, 1)]
    with pytest.raises(WozlabError, match="line 4: turn 1 comes again"):
        bring("turn,speaker,text\n1,user,a\n2,system,b\n1,user,c\n")
