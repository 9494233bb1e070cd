"""A backup opens, whatever is wrong with its study, and undoes no withdrawal or revocation."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from openpyxl import Workbook

import wozlab
from tests.support.corpora import dialogue
from tests.support.files import files_with, killed, read_only
from tests.support.studies import STUDY, TABLE, write_study
from woz_core.corpus.collection import add_dialogues
from woz_core.store.database import EventStore
from woz_core.store.moving import move
from woz_core.study.folder import Study
from woz_web.access.keys import Keys

ROWS = [*csv.reader(TABLE.splitlines())]


def collected(folder, study=STUDY):
    write_study(folder, study)
    add_dialogues(Study(folder), [dialogue("a", text="quixotic"), dialogue("b", text="zealous")])
    return folder


@pytest.fixture
def cafes(tmp_path):
    return collected(tmp_path / "cafes")


def subjects(folder):
    return [d.subject for d in wozlab.dialogues(folder)]


def wizard_key(folder):
    wozlab.dialogues(folder)
    with EventStore(Study(folder).database) as store, store.reading() as reading:
        return Keys.of(Study(folder)).in_force(reading.facts()).wizard


def write_table(path):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in ROWS:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".json":
        path.write_text(json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]))
    else:
        path.write_text(TABLE, "utf-16")


@pytest.mark.parametrize("table", ["t.xlsx", "t.json", "tables/t.csv", "../t.xlsx"])
def test_it_opens_with_any_kind_of_table(tmp_path, table):
    folder = write_study(tmp_path / "cafes", STUDY.replace("table: cafes.csv", f"Table: {table}"))
    write_table(folder / table)
    made = wozlab.backup(folder, tmp_path / "far" / "copy")
    assert Study(made.path).domain.entities == Study(folder).domain.entities
    assert made.problems == []


def test_it_finds_its_speech_models_and_keeps_its_understanders(tmp_path):
    conditions = "".join(
        f"  {name}: {{listener: recogniser, recogniser: {place}}}\n"
        for name, place in (("near", "whisper"), ("far", "../whisper"))
    )
    folder = write_study(tmp_path / "cafes", f"{STUDY}conditions:\n{conditions}")
    for name in ("whisper/model.bin", "../whisper/model.bin", "models/understanders/0a.npz"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text("weights")
    made = wozlab.backup(folder, tmp_path / "far" / "copy")
    for condition in Study(made.path).file.conditions.values():
        assert Path(made.path, condition.recogniser, "model.bin").read_text() == "weights"
    assert made.problems == ["models/understanders/0a.npz is damaged. Fit or learn it again."]


@pytest.mark.parametrize(
    ("right", "typo"),
    [("title:", "titel:"), ("{table: ", "{table "), ("area: {}", "area: {"), (".csv", ".cvs")],
)
def test_a_typo_blocks_no_backup_withdrawal_or_revocation(cafes, right, typo):
    (cafes / "study.yaml").write_text(STUDY.replace(right, typo))
    assert wozlab.withdraw(cafes, "a").dialogues == 1
    assert wozlab.revoke(cafes, "wizard")
    made = wozlab.backup(cafes)
    [problem] = made.problems
    assert "once this is mended" in problem
    assert Path(made.path, "study.yaml").read_text() == STUDY.replace(right, typo)
    Path(made.path, "study.yaml").write_text(STUDY)
    assert subjects(made.path) == ["b"]


def test_a_read_only_study_is_backed_up_with_what_its_journal_holds(cafes, tmp_path):
    with EventStore(cafes / "study.db"):
        add_dialogues(Study(cafes), [dialogue("c")])
        frozen = shutil.copytree(cafes, tmp_path / "frozen", ignore=shutil.ignore_patterns("*-shm"))
    with read_only(frozen) as run:
        assert "--out" in run("backup", frozen).stderr
        assert "neither reach nor name" in run("backup", frozen, "--out", tmp_path / "copy").stdout
    assert subjects(tmp_path / "copy") == ["a", "b", "c"]
    assert (tmp_path / "copy" / "study.yaml").stat().st_mode & 0o200


def test_on_postgresql_a_read_only_folder_blocks_no_withdrawal(cafes, postgres):
    kept = move(Study(cafes), postgres.new_database(), "owner")
    (cafes / "recordings" / "a").mkdir(parents=True)
    with read_only(cafes) as run:
        result = json.loads(run("withdraw", cafes, "a", "--json").stdout)
    assert result["earlier"] == [str(kept), str(cafes / "recordings" / "a")]
    assert subjects(cafes) == ["b"]
    assert wozlab.withdraw(cafes, "a").earlier == files_with("quixotic", cafes) == []


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_withdrawal_and_a_revocation_reach_the_backups(cafes, tmp_path, request, kind):
    if kind == "postgresql":
        move(Study(cafes), request.getfixturevalue("postgres").new_database(), "owner")
    Keys.of(Study(cafes))
    wozlab.backup(cafes), wozlab.backup(cafes, tmp_path / "stick")
    key, result = wozlab.revoke(cafes, "wizard"), wozlab.withdraw(cafes, "a")
    assert files_with("quixotic", tmp_path) == result.earlier == []
    assert result.backups == [*map(str, (*sorted(cafes.glob("backups/*")), tmp_path / "stick"))]
    shutil.rmtree(cafes)
    assert (subjects(tmp_path / "stick"), wizard_key(tmp_path / "stick")) == (["b"], key)


def test_a_withdrawal_reaches_the_backups_of_a_backup(cafes, tmp_path):
    wozlab.backup(wozlab.backup(cafes).path, tmp_path / "stick")
    wozlab.withdraw(cafes, "a")
    assert files_with("quixotic", tmp_path) == []


@pytest.mark.parametrize("restored", ["where it is", "over the original", "by a later backup"])
def test_a_backup_that_was_out_of_reach_catches_up(cafes, tmp_path, restored):
    wozlab.revoke(cafes, "wizard")
    stick, drawer = tmp_path / "stick", tmp_path / "drawer"
    wozlab.backup(cafes, stick)
    stick.rename(drawer)
    key, result = wozlab.revoke(cafes, "wizard"), wozlab.withdraw(cafes, "a")
    assert result.earlier == [str(stick)]
    assert "could not be reached" in result.notes[0]
    if restored == "over the original":
        folder = shutil.copytree(drawer, cafes, dirs_exist_ok=True)
    elif restored == "by a later backup":
        folder = drawer.rename(stick)
        wozlab.backup(cafes)
        shutil.rmtree(cafes)
    else:
        folder = drawer
    assert (subjects(folder), wizard_key(folder)) == (["b"], key)
    assert files_with("quixotic", folder) == []
    newer = wozlab.revoke(folder, "wizard")
    assert wizard_key(folder) == newer


def test_a_withdrawal_in_a_backup_names_an_original_that_still_holds_them(cafes, tmp_path):
    stick = wozlab.backup(cafes, tmp_path / "stick").path
    note = f"a backup of {cafes}, which still holds them"
    assert note in str(wozlab.withdraw(stick, "a").notes)
    wozlab.withdraw(cafes, "a")
    assert note not in str(wozlab.withdraw(stick, "a").notes)


def test_a_withdrawal_warns_against_deleting_what_a_condition_under_way_needs(cafes):
    (pinned := cafes / "models" / "understanders" / "0a.npz").parent.mkdir(parents=True)
    pinned.touch()
    result = wozlab.withdraw(cafes, "a")
    assert result.earlier == [str(pinned)]
    assert "Delete them once it has ended" in result.notes[0]


def test_a_withdrawal_in_a_copy_leaves_the_originals_backups_alone(cafes, tmp_path):
    outside, everyone = Path(wozlab.backup(cafes, tmp_path / "stick").path), subjects(cafes)
    inside = Path(wozlab.backup(cafes).path).relative_to(cafes)
    copy = shutil.copytree(cafes, tmp_path / "copy")
    result = wozlab.withdraw(copy, min(everyone))
    assert subjects(outside) == subjects(cafes / inside) == subjects(cafes) == everyone
    assert subjects(copy / inside) == subjects(copy) != everyone
    assert str(outside) in result.earlier


def test_another_study_in_the_same_place_takes_nobody_from_a_backup(cafes, tmp_path):
    key, stick = wizard_key(cafes), wozlab.backup(cafes, tmp_path / "stick").path
    shutil.rmtree(cafes)
    collected(cafes, STUDY.replace("Cafes", "Others"))
    wozlab.withdraw(cafes, "a"), wozlab.revoke(cafes, "wizard")
    assert (subjects(stick), wizard_key(stick)) == (["a", "b"], key)


@pytest.mark.parametrize("stored_by", ["this version", "an earlier one"])
def test_a_listed_name_is_left_only_in_study_files_that_are_named(tmp_path, stored_by):
    text = f"{STUDY}redact:\n  - Wilhelmina  # Wilhelmina is subject a\n"
    cafes = collected(tmp_path / "cafes", text)
    if stored_by == "an earlier one":
        with closing(sqlite3.connect(cafes / "study.db")) as database, database:
            database.execute("UPDATE study_versions SET study = ?", [text])
    backup = Path(wozlab.backup(cafes).path)
    (cafes / "study.yaml").write_text(STUDY)
    result = wozlab.withdraw(cafes, "a")
    assert files_with("Wilhelmina", cafes) == [backup / "study.yaml"]
    assert str(backup / "study.yaml") in result.notes[0]
    assert wozlab.export(cafes, tmp_path / "out.xlsx").dialogues == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_withdrawal_is_finished_by_the_next(cafes, tmp_path):
    assert killed(lambda: wozlab.export(cafes, tmp_path / "out.jsonl"))
    wozlab.backup(cafes)
    assert killed(lambda: wozlab.withdraw(cafes, "a"))
    assert len(files_with("quixotic", tmp_path)) >= 2
    wozlab.withdraw(cafes, "a")
    assert files_with("quixotic", tmp_path) == []


def test_a_report_under_way_is_named_and_a_refused_export_is_not(cafes, tmp_path):
    def withdraw_meanwhile(_):
        raise InterruptedError(wozlab.withdraw(cafes, "a").earlier)

    with pytest.raises(wozlab.WozlabError):
        wozlab.export(cafes, cafes / "study.yaml")
    with pytest.raises(InterruptedError) as stop:
        wozlab.report(cafes, tmp_path / "out.html", announce=withdraw_meanwhile)
    assert stop.value.args == ([str(tmp_path / "out.html")],)
