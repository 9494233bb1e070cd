"""What leaves a study, and what must not."""

from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

import wozlab
from tests.support.corpora import dialogue
from tests.support.visits import ANSWERS, brisk, greeted, waiting
from woz_core.acts import parse_acts
from woz_core.corpus import records
from woz_core.corpus.collection import add_dialogues
from woz_core.exporting import jsonl
from woz_core.study.folder import Study

TABLES = ("subjects", "dialogues", "turns", "acts", "answers")
FORMULAS = ["=1+1", "+1", "-A1", "@SUM(A1)", " =A1", "\t=A1"]


def read(path, format):
    if format == "xlsx":
        return pd.read_excel(path, sheet_name=None, keep_default_na=False, na_values=[""])
    tables = {"codebook": pd.read_csv(path / "codebook.csv")}
    if format == "parquet":
        return tables | {name: pd.read_parquet(path / f"{name}.parquet") for name in TABLES}
    options = {"keep_default_na": False, "na_values": [""]}
    return tables | {name: pd.read_csv(path / f"{name}.csv", **options) for name in TABLES}


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_the_tables_fit_together_and_the_codebook_covers_them(demo, tmp_path, format):
    result = wozlab.export(demo, tmp_path / f"out.{format}")
    tables = read(tmp_path / f"out.{format}", format)
    book, dialogues, turns, answers = map(tables.get, ("codebook", "dialogues", "turns", "answers"))
    assert [len(tables["subjects"]), len(dialogues)] == [40, 120]
    assert (result.simulated, set(dialogues.source)) == (True, {"simulated"})
    assert (turns.speaker == "user").sum() == dialogues.turns.sum() == result.turns
    assert set(tables["acts"].dialogue) == set(dialogues.dialogue)
    assert dialogues.success.dtype == bool
    assert (dialogues.success == dialogues.reported_success).mean() > 0.97
    scores = answers[answers.kind == "score"].set_index("dialogue")
    [scale] = set(scores.question)
    assert [*scores.number[dialogues.dialogue]] == pytest.approx([*dialogues[f"rating_{scale}"]])
    for name in TABLES:
        assert [*book[book.table == name].column] == [*tables[name].columns]
    assert book.meaning.notna().all()


def test_the_jsonl_codebook_covers_every_field(demo, tmp_path):
    _, book = wozlab.export(demo, tmp_path / "out.jsonl").files
    assert "ratings.pace" in set(pd.read_csv(book).column)
    described = " ".join(f"{column.name} {column.meaning}" for column in jsonl.FIELDS)
    shapes = (records.Dialogue, records.UserTurn, records.SystemTurn, records.Task, records.Choice)
    assert [f for shape in shapes for f in shape.__struct_fields__ if f not in described] == []


def test_no_cell_becomes_a_formula_and_words_stay_words(folder, tmp_path):
    texts = [*FORMULAS, "NA", "007", 'é😀\n,"x"']
    corpus = [dialogue(f"d{n}", text=text, ratings={"=q": -1.5}) for n, text in enumerate(texts)]
    add_dialogues(Study(folder), corpus)
    for format in ("csv", "xlsx", "parquet"):
        wozlab.export(folder, tmp_path / f"out.{format}")
        tables = read(tmp_path / f"out.{format}", format)
        guarded = [f"'{text}" if format == "csv" and text in FORMULAS else text for text in texts]
        assert [*tables["turns"].text[1::2]] == guarded
        assert set(tables["answers"].number) == {-1.5}
    cells = (c for sheet in load_workbook(tmp_path / "out.xlsx") for row in sheet for c in row)
    assert "f" not in {cell.data_type for cell in cells}
    wozlab.import_corpus(tmp_path / "again", tmp_path / "out.csv" / "turns.csv")
    back = [d.user_turns[0].text for d in wozlab.dialogues(tmp_path / "again")]
    assert back == [text.strip() if text not in FORMULAS else text for text in texts]


def test_filters_choose_and_other_sources_come_only_when_asked_for(folder, tmp_path):
    corpus = [
        dialogue("a", condition="x"),
        dialogue("b", condition="y", split="dev"),
        *(dialogue(source, source) for source in ("pilot", "rehearsal", "simulated")),
    ]
    add_dialogues(Study(folder), corpus)

    def exported(**options):
        wozlab.export(folder, tmp_path / "out", "csv", **options)
        return [*pd.read_csv(tmp_path / "out" / "dialogues.csv").dialogue]

    assert exported() == ["a", "b"]
    assert exported(condition="y") == exported(split="dev") == ["b"]
    assert exported(include=["simulated", "pilot"], split="train") == ["a", "pilot", "simulated"]
    with pytest.raises(wozlab.WozlabError, match="Choose from: x, y"):
        exported(condition="z")


@pytest.mark.study(redact=["Ann Lee", "rose", "田中"])
def test_listed_words_go_wherever_they_are_echoed_but_not_from_an_entitys_name(folder, tmp_path):
    with (folder / "venues.csv").open("a") as table:
        table.write("The Rose Garden,thai,north,cheap,1 Road,1,never\n")
    first = dialogue(
        "a", text="ann  LEE, Rose and 私は田中です at the rose garden, not prose: 07700 900123"
    )
    first.user_turns[0].relabel(records.Label(first.user_turns[0].text, (), "wizard"))
    first.user_turns[0].relabel(records.Label("hello", (), "annotator"))
    second = dialogue("b", text="I am rose", acts=parse_acts("inform(name=Rose)"), subject="a")
    second.turns[0].system.text = "Hello again, Ann Lee on +44 7700900123."
    add_dialogues(Study(folder), [first, second])
    assert wozlab.export(folder, tmp_path / "out.jsonl").redacted == 5
    text = (tmp_path / "out.jsonl").read_text("utf-8")
    assert (
        "[redacted], [redacted] and 私は[redacted]です at the rose garden, not prose: [phone]"
        in text
    )
    assert "Hello again, [redacted] on [phone]." in text
    assert "Rose" not in text


@brisk
@pytest.mark.study(
    recruitment={"platform": "prolific", "codes": {"completed": "DONE"}}, tasks={"count": 1}
)
def test_recruitment_ids_are_in_the_payment_list_alone_and_outlast_a_withdrawal(
    server, folder, tmp_path
):
    link = f"{server.subject_url}?SESSION_ID=s&PROLIFIC_PID=5f00aa77"
    for ending in "ab":
        subject, wizard = greeted(server, link + ending)
        subject.send("say", text=f"my id is 5f00aa77{ending}")
        wizard.reply("bye")
        subject.send("submit", stage="rating", answers=ANSWERS)
    waiting(server, link + "c").send("leave", 0)
    server.admit(link + "d")
    wozlab.withdraw(folder, "5f00aa77b")
    made = wozlab.export(folder, tmp_path / "out", "csv")
    assert not any("5f00aa77" in Path(path).read_text("utf-8") for path in made.files)
    subjects = pd.read_csv(tmp_path / "out" / "subjects.csv")
    assert [*zip(subjects.exit, subjects.dialogues, strict=True)] == [
        ("completed", 1),
        ("left_early", 0),
    ]
    [path] = wozlab.export(folder, tmp_path / "pay.csv", "payments").files
    assert [*pd.read_csv(path).exit] == ["completed", "completed", "left_early", "unfinished"]
    assert "5f00aa77b,s,completed,DONE" in Path(path).read_text("utf-8")
    assert "subject-" not in Path(path).read_text("utf-8")
    assert (
        wozlab.import_corpus(folder, wozlab.export(folder, tmp_path / "a.jsonl").files[0]).dialogues
        == 0
    )
