import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from tests.support.studies import STUDY, TABLE, small_study, write_study
from woz_core.errors import WozlabError
from woz_core.sheets.delimited import find_sheet
from woz_core.study.folder import Study

TASK = "tasks:\n  written:\n    - constraints: %s\n"
ACCENTED = TABLE.replace("Alder", "Café Zoë").replace("indian", "crêpes")


@pytest.mark.parametrize(
    "table",
    [
        ACCENTED.replace(",", ";"),
        ACCENTED.replace(",", "\t"),
        ACCENTED.replace(",", " , "),
        ACCENTED.replace("\n", "\r\n"),
        ACCENTED.replace("\n", "\n,,,\n\n"),
        ACCENTED.replace("name,food,area,phone", " NAME,Food ,AREA,Phone"),
        "Cafes, by area\n\n" + ACCENTED,
        "sep=;\n" + ACCENTED.replace(",", ";"),
        ACCENTED.encode("utf-8-sig"),
        ACCENTED.encode("utf-16"),
        ACCENTED.encode("cp1252"),
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_result(tmp_path, table):
    saved = Study(write_study(tmp_path, table=table))
    assert saved.domain.entities == small_study(table=ACCENTED).domain.entities


cells = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)


@given(st.lists(st.lists(cells, min_size=2, max_size=2), min_size=1), st.sampled_from(",;\t"))
def test_any_cells_come_back_as_they_were_written(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["the name", "the food"], *rows])
    assert [
        row for _, row in find_sheet("t", text.getvalue(), ["the name", "the food"]).rows()
    ] == rows


def test_values_stay_words_and_letter_case_does_not_split_them():
    table = TABLE.replace("Birch,thai,south", "Birch,Thai,no").replace("indian", "None")
    domain = small_study(STUDY.replace("[swedish]", "[NA, 007]"), table).domain
    assert domain.values["food"] == ("007", "NA", "None", "thai")
    assert domain.values["area"] == ("no", "north")
    assert domain.entities[0]["phone"] == "0101"


@pytest.mark.parametrize(
    ("study", "table", "message"),
    [
        (STUDY.replace("constraints", "constrants"), TABLE, "line 3: .*mean 'constraints'"),
        (STUDY.replace("area: {}", "aera: {}"), TABLE, "cafes.csv: no column 'aera'.*mean 'area'"),
        (STUDY.replace("title: Cafes\n", ""), TABLE, "title: this key is required"),
        (STUDY + "title: Again\n", TABLE, "line 1: title: this key appears again"),
        (STUDY + "tasks: {count: 0}\n", TABLE, "line 8: tasks.count"),
        (STUDY + "templates:\n  offer: Try {nme}.\n", TABLE, "line 9: .*mean 'name'"),
        (STUDY + "templates:\n  request(fod): What?\n", TABLE, "line 9: .*mean 'food'"),
        (STUDY + "  food: {}\n", TABLE, "'food' is listed twice"),
        (STUDY + "  - oops\n", TABLE, "line 8: not valid YAML"),
        (STUDY.replace("area: {}", "area: {label:x}"), TABLE, "line 5: .*mean 'label'"),
        (STUDY.replace("area: {}", "area: {size: 1}"), TABLE, "Choose from: label, cues, values"),
        (STUDY.replace("area: {}", "area: {separator: ,}"), TABLE, "line 5: .*quotes"),
        (STUDY + "rating: [{id: a, txt: b}]\n", TABLE, "line 8: .*mean 'text'"),
        (STUDY + "rating: [{use: sus}]\n", TABLE, "line 8: .*10 items' texts"),
        (STUDY + "closing: [{use: paradis}]\n", TABLE, "line 8: .*mean 'paradise'"),
        (STUDY + "rating: [{id: a, text: b, expect: Maybe}]\n", TABLE, "line 8: .*`expect`"),
        (
            STUDY + "rating: [{id: a, text: b}, {id: a, text: c}]\n",
            TABLE,
            "line 8: .*two questions",
        ),
        (STUDY + "design: withn\n", TABLE, "line 8: .*mean 'within'"),
        (STUDY + "pages: {sned: Los}\n", TABLE, "line 8: .*mean 'send'"),
        (STUDY + "conditions: {a: {reply_dealy: 1}}\n", TABLE, "line 8: .*mean 'reply_delay'"),
        (STUDY + "replies: {Say: ['It is {phon}.']}\n", TABLE, "line 8: .*mean 'phone'"),
        (STUDY + "recruitment: {address: 'javascript:x'}\n", TABLE, "line 8: recruitment.address"),
        (STUDY + TASK % "{food: swedish}", TABLE, "line 10: .*no entity fits"),
        (STUDY + TASK % "{food: indian, area: south}", TABLE, "line 10: .*no entity fits"),
        (STUDY + TASK % "{food: thia}", TABLE, "line 10: .*mean 'thai'"),
        (STUDY + "templates:\n  offer: Try {name\n", TABLE, "line 9: .*brace"),
        ("", TABLE, "title: this key is required"),
        (STUDY, "", "the table is empty"),
        (STUDY, "name,food,area,phone\n", "no rows"),
        (STUDY, TABLE + ",thai,north,1\n", "line 6: no 'name'"),
        (STUDY, TABLE + "Elm, Jr,thai,north,1\n", "line 6: 5 cells under 4 columns"),
        (STUDY, TABLE + '"Elm,thai,north,1\nFir,thai,north,2\n', "line 6: .*quotes"),
        (STUDY, b"PK\x03\x04\x00\x00\x08\x00", "not a text file"),
    ],
)
def test_a_mistake_is_reported_with_its_place(tmp_path, study, table, message):
    with pytest.raises(WozlabError, match=message):
        wozlab.check(write_study(tmp_path, study, table))


def test_deep_nesting_and_alias_expansion_are_refused():
    with pytest.raises(WozlabError, match="levels deep"):
        small_study("title: " + "[" * 100_000)
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 10)]
    with pytest.raises(WozlabError, match="aliases"):
        small_study("\n".join(["k0: &k0 x", *levels]))


def test_init_makes_a_valid_study_and_overwrites_nothing(folder, tmp_path):
    assert wozlab.check(folder).entities == 100
    assert "study.db" in (folder / ".gitignore").read_text()
    with pytest.raises(WozlabError, match="already holds a study"):
        wozlab.init(folder)
    (tmp_path / "venues.csv").write_text("mine")
    with pytest.raises(WozlabError, match="already exists"):
        wozlab.init(tmp_path)
    assert (tmp_path / "venues.csv").read_text() == "mine"
    assert not (tmp_path / "study.yaml").exists()
