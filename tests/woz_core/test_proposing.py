"""From a table of things to a study."""

import csv
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import wozlab
from tests.support.studies import STUDY, small_study
from woz_core.errors import WozlabError
from woz_core.study.folder import Study

HEADER = ["id", "model", "kind", "extras", "stars", "price", "postcode", "phone"]
KINDS = ["None", "NA", "no", "vélo €"]
EXTRAS = ["bell, lamp", "lamp", "", "lamp, rack, bell", "rack", "not available"]
ROWS = [
    [
        str(n),
        f"Bike {n % 22}",
        KINDS[n % 4],
        EXTRAS[n % 6],
        ["3.5", "4", "4.5"][n % 3],
        f"{100 + 7 * n}.25",
        f"0{1000 + n}",
        f"0770090{n:04}",
    ]
    for n in range(1, 25)
]


def delimited(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def workbook():
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Bikes")
    for row in (["Our bikes"], [], HEADER):
        sheet.append(row)
    for row in ROWS:
        sheet.append([int(row[0]), *row[1:4], *map(float, row[4:7]), row[7]])
        sheet.cell(sheet.max_row, 7).number_format = "00000"
    book.save(file)
    return file.getvalue()


CLEAN = delimited([HEADER, *ROWS])
COMMAS = [[cell.replace(".", ",") for cell in row] for row in ROWS]
RECORDS = [{k: v or None for k, v in zip(HEADER, row, strict=True)} for row in ROWS]
SAVED = {
    "semicolons.csv": delimited([HEADER, *COMMAS], ";", "\r\n").encode("cp1252"),
    "quoted commas.csv": delimited([HEADER, *COMMAS]).encode("utf-8-sig"),
    "unicode.txt": delimited([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "headers.csv": delimited([[f" {name.upper()} " for name in HEADER], *ROWS]).encode(),
    "title.csv": f"Bikes, as of May\n\n{CLEAN}\n\n".encode(),
    "padded.csv": delimited(
        [["Bikes", *[""] * 7], [""] * 8, HEADER, [""] * 8, *ROWS], ";"
    ).encode(),
    "indexed.csv": delimited([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]).encode(),
    "hint.csv": b"sep=;\n" + delimited([HEADER, *ROWS], ";").encode(),
    "book.xlsx": workbook(),
    "list.json": json.dumps({"bikes": RECORDS}).encode(),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)).encode(),
}


@pytest.fixture
def start(tmp_path):
    def start(content, name="bikes.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        made = wozlab.init(tmp_path / f"study of {name}", from_=tmp_path / name, **options)
        return made, Study(tmp_path / f"study of {name}")

    return start


def test_roles_templates_and_a_task_are_proposed(start):
    made, study = start(CLEAN)
    assert (made.name_column, made.entities) == ("model", 24)
    assert made.slots == {
        "kind": ["NA", "no", "None", "vélo €"],
        "extras": ["bell", "lamp", "rack"],
        "stars": ["3.5", "4", "4.5"],
    }
    assert made.requestable == ["price", "postcode", "phone"]
    first = study.domain.entities[0]
    assert (first["postcode"], first["phone"]) == ("01001", "07700900001")
    assert study.file.templates["request(stars)"] == "Which {label} would you like: 3.5, 4 or 4.5?"
    assert study.file.tasks.written[0].wanted == ("price",)
    assert study.source.study.count("\n# ") > 8


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it_gives_the_clean_ones_study(start, name):
    (made, study), (clean, original) = start(SAVED[name], name), start(CLEAN)
    assert (made.slots, study.domain.entities) == (clean.slots, original.domain.entities)
    # It also serves as the table of a study that exists.
    (original.folder / name).write_bytes(SAVED[name])
    (original.folder / "study.yaml").write_text(original.source.study.replace("entities.csv", name))
    assert Study(original.folder).domain.entities == original.domain.entities


def test_a_study_file_may_have_capital_keys_and_decimal_commas():
    typed = small_study(STUDY.replace("title", "Title") + "undo_seconds: 0,5\n")
    assert (typed.file.title, typed.file.undo_seconds) == ("Cafes", 0.5)


def test_the_users_choices_stand(start):
    made, _ = start(CLEAN, name_column="Phone", slots=["PRICE", "model"])
    assert (made.name_column, [*made.slots]) == ("phone", ["price", "model"])


def test_measures_are_cut_into_ranges_where_little_else_can_be_searched(start):
    made, _ = start(delimited([["name", "weight"], *([f"Tent {n}", n * 10] for n in range(1, 30))]))
    assert made.slots == {"weight range": ["100 to 200", "over 200", "under 100"]}
    assert made.requestable == ["weight"]


def test_rows_with_no_name_are_left_out_and_named(start):
    made, _ = start(CLEAN + "25,,no,,4,1.5,0,0\n")
    assert made.entities == 24
    assert "line 26" in made.notes[0]


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(30_000_000))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        (delimited(ROWS), "a.csv", {}, "looks like data"),
        ("name\nAlder\nBirch\n", "a.csv", {}, "only one column"),
        ("a,A\nx,y\n", "a.csv", {}, "two columns are called"),
        (CLEAN, "a.csv", {"slots": ["knid"]}, "Did you mean 'kind'"),
        (CLEAN, "a.xlsx", {}, "not a zip file"),
        (CLEAN, "a.xls", {}, "Save it as xlsx"),
        (bomb(), "a.xlsx", {}, "unpacks to"),
        ("[" * 200_000, "a.json", {}, "levels deep"),
        ('[{"a": 1},\n{"a" 2}]', "a.json", {}, "line 2"),
        ("[1, 2]", "a.json", {}, "not a table"),
    ],
    ids=range(10),
)
def test_a_bad_table_is_refused_and_leaves_nothing(
    start, tmp_path, content, name, options, message
):
    with pytest.raises(WozlabError, match=message):
        start(content, name, **options)
    assert [path.name for path in tmp_path.iterdir()] == [name]


words = st.text(st.characters(exclude_categories=("C", "Z")), min_size=1, max_size=6)


@given(words, st.lists(words, min_size=2, max_size=4))
def test_any_words_in_a_table_make_a_valid_study(tmp_path_factory, slot, values):
    folder = tmp_path_factory.mktemp("words")
    rows = [[f"Thing {n}", f"v{values[n % len(values)]}"] for n in range(12)]
    (folder / "t.csv").write_text(delimited([["name", f"s{slot}"], *rows]), "utf-8")
    made = wozlab.init(folder / "study", from_=folder / "t.csv", name_column="name")
    assert (made.entities, [*made.slots]) == (12, [f"s{slot}".lower()])


@pytest.mark.parametrize("name", ["dishes.json", "dishes.csv"])
def test_long_lists_are_not_taken_for_columns(start, name):
    foods = ["okra", "kelp", "plum", "crab", "corn", "yam"]
    rows = [[f"Dish {n}", "ab"[n % 2], foods[: n % 6] + foods[n % 6 + 1 :]] for n in range(30)]
    text = json.dumps([dict(zip(("name", "cuisine", "with"), row, strict=True)) for row in rows])
    if name.endswith("csv"):
        text = delimited([["name", "cuisine", "with"], *([a, b, ";".join(c)] for a, b, c in rows)])
    assert start(text, name)[0].slots == {"cuisine": ["a", "b"], "with": sorted(foods)}


@pytest.mark.parametrize("spelling", ["{:,}", "${:,.2f}", "{:_}"])
def test_an_id_names_what_has_no_name_and_prices_keep_their_size(start, spelling):
    rows = (
        [f"C{n}", "ab"[n % 2], spelling.format(300 * n).replace("_", ".")] for n in range(1, 30)
    )
    made, _ = start(delimited([["car id", "colour", "price"], *rows], ";"))
    assert (made.name_column, made.slots["price range"][0]) == ("car id", "3000 to 6000")


def test_a_merged_cell_holds_for_all_its_rows(start):
    book, file = Workbook(), io.BytesIO()
    for row in (["name", "city"], ["Alder", "Leeds"], ["Birch"], ["Cedar", "York"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(file)
    cities = [entity["city"] for entity in start(file.getvalue(), "a.xlsx")[1].domain.entities]
    assert cities == ["Leeds", "Leeds", "York"]


def test_yes_and_no_in_several_spellings_are_two_values_and_replies_keep_to_one_spelling(tmp_path):
    rows = "A,Tent,Y,4,9\nB,TENT,Yes,2,8\nC,Tent,no,4,7\nD,Hut,N,2,6\n"
    (table := tmp_path / "sites.csv").write_text(
        "Name,Type,Dogs?,Stars,Price per night (£)\n" + rows, "utf-8"
    )
    checked = wozlab.init(tmp_path / "s", from_=table, slots=["type", "dogs?", "stars"])
    assert [*checked.slots["dogs?"]] == ["no", "yes"]
    agent = wozlab.Agent(tmp_path / "s", "handcrafted")
    assert "type, dogs or stars" in agent.start().text
    assert "The type of B is Tent." in agent.say("a two star tent").text
    assert agent.say("how much is it?").text.endswith("is 8.")
