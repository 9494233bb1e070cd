import json

import pytest

import wozlab
from tests.support.corpora import dialogue
from tests.support.studies import write_dstc, write_study
from woz_core.acts import format_acts, parse_acts
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.records import Recognition
from woz_core.errors import WozlabError
from woz_core.exporting.personal import Detector
from woz_core.exporting.redaction import Redactor
from woz_core.study.folder import Study


def test_simulated_dialogues_count_only_until_a_real_subject_has_spoken(folder):
    def counted(split=None):
        return [d.id for d in wozlab.dialogues(folder, split)]

    add_dialogues(Study(folder), [dialogue("sim", "simulated"), dialogue("silent", text=None)])
    assert counted() == ["sim"]
    add_dialogues(Study(folder), [dialogue("a"), dialogue("b", split="dev")])
    assert (counted(), counted("train"), counted("dev")) == (["a", "b"], ["a"], ["b"])


def redact(folder, made, *listed):
    cells = {cell for entity in Study(folder).domain.entities for cell in entity.values()}
    return Redactor(Detector(cells, listed=listed), [made]).redact([made])


def test_export_redacts_what_is_personal_unless_asked_not_to(folder, tmp_path):
    venue = Study(folder).domain.entities[0]["phone"]
    text = f"I am ann@example.org, on +44 7700 900123.\u2028Is yours {venue}? Table for 12."
    acts = parse_acts('confirm(phone="+44 7700 900123")')
    add_dialogues(Study(folder), [dialogue("a", text=text, acts=acts)])
    out = tmp_path / "out.jsonl"

    def exported():
        [line] = out.read_text("utf-8").splitlines()
        return json.loads(line)["turns"][0]["user"]

    assert wozlab.export(folder, out).redacted == 2
    assert exported()["text"] == f"I am [email], on [phone].\u2028Is yours {venue}? Table for 12."
    assert exported()["acts"][0]["value"] == "[phone]"
    assert wozlab.export(folder, out, verbatim=True).redacted == 0
    assert exported()["text"] == text


@pytest.mark.parametrize("name", ["study.db", "study.db-wal", "study.yaml", "venues.csv", "."])
def test_export_does_not_overwrite_the_study(folder, name):
    with pytest.raises(WozlabError, match="another --out"):
        wozlab.export(folder, folder / name)


def test_a_dstc_corpus_becomes_a_study_and_a_second_import_adds_nothing(tmp_path):
    source, folder = write_dstc(tmp_path / "dstc"), tmp_path / "study"
    imported = wozlab.import_corpus(folder, source)
    assert (imported.dialogues, imported.turns) == (2, 10)
    assert wozlab.check(folder).slots == {"food": ["swedish", "thai"], "area": ["north"]}
    first, second = wozlab.dialogues(folder)
    assert (first.split, second.split, first.ratings) == ("train", "dev", {"understood": 5})
    assert (first.task.constraints, first.task.fallback) == ({"food": "swedish"}, {"food": "thai"})
    assert format_acts(first.turns[2].user.acts) == "inform(area=dontcare)"
    assert first.turns[0].system.at == 1364913020500
    assert wozlab.import_corpus(folder, source).dialogues == 0
    assert wozlab.fit(folder).success == 1


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("data/b/log.json", "{", r"log\.json: "),
        ("data/b/log.json", "[" * 100_000, r"log\.json: "),
        ("data/b/label.json", '{"turns": []}', "task-information"),
        ("scripts/config/x_dev.flist", "missing", "No such file"),
        ("scripts/config/x_dev.flist", "../../elsewhere", "line 1: name a folder inside"),
    ],
)
def test_a_damaged_corpus_leaves_nothing_behind(tmp_path, path, text, message):
    source = write_dstc(tmp_path / "dstc")
    (source / path).write_text(text)
    with pytest.raises(WozlabError, match=message):
        wozlab.import_corpus(tmp_path / "study", source)
    assert [path.name for path in tmp_path.iterdir()] == ["dstc"]


def test_a_corpus_joins_a_study_only_if_it_is_about_the_same_entities(folder, tmp_path):
    source = write_dstc(tmp_path / "dstc")
    assert wozlab.import_corpus(write_study(tmp_path / "cafes"), source).dialogues == 2
    with pytest.raises(WozlabError, match="not in the entity table"):
        wozlab.import_corpus(folder, source)


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("07700\u2013900124 or 07700\xa0900123", "[phone] or [phone]"),
        ("(020) 7946 - 0000, 01.23.45.67.89", "[phone], [phone]"),
        ("12-03-2027 to 2027-03-15, born 12.03.1980", "12-03-2027 to 2027-03-15, born [phone]"),
    ],
)
def test_phone_numbers_go_however_they_are_spaced_and_bookings_stay(folder, text, redacted):
    typed = dialogue("a", text=text)
    redact(folder, typed)
    assert typed.user_turns[0].text == redacted


def test_an_empty_corpus_does_not_replace_an_export(folder, tmp_path):
    (tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(WozlabError, match="no dialogues"):
        wozlab.export(folder, tmp_path / "out.jsonl")
    assert wozlab.export(folder, tmp_path / "new.jsonl").dialogues == 0


def test_redaction_reaches_answers_and_a_number_that_the_channel_broke_up(folder):
    typed = dialogue("a", text="call 07700 900123")
    typed.subject_answers = {"more": "ann@example.org", "age": 30}
    typed.user_turns[0].recognised = (Recognition("call 07700 uh 900123", 0.5),)
    redact(folder, typed)
    assert typed.user_turns[0].recognised[0].text == "call [phone] uh [phone]"
    assert typed.subject_answers == {"more": "[email]", "age": 30}


@pytest.mark.parametrize(
    ("typed", "reply", "redacted"),
    [
        ("07700 900456 2 people", "Noted 07700 900456.", "Noted [phone]."),
        ("0171 2345678", "Call 0171 be? Until 2027.", "Call [phone] be? Until 2027."),
        ("'sean.o'brien@mail.example'", "sean.o'brien@mail.example", "[email]"),
        ("Mu\u0308ller", "Herr Müller, ring 01234 999888", "Herr [redacted], ring 01234 999888"),
    ],
)
def test_a_reply_that_repeats_a_subject_loosely_is_redacted_too(folder, typed, reply, redacted):
    made = dialogue("a", text=typed)
    made.turns[0].system.text = reply
    assert redact(folder, made, "Müller") == 1
    assert made.turns[0].system.text == redacted
