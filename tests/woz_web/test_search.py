"""The wizard's search of the table."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from woz_web.sessions.search import EntitySearch


@pytest.fixture(scope="module")
def found(corpora):
    with (corpora / "chinook_tracks.csv").open(encoding="utf-8") as file:
        tracks = [{"name": row.pop("title"), **row} for row in csv.DictReader(file)]
    search = EntitySearch(tracks)
    return lambda text: [(tracks[row]["name"], tracks[row]["artist"]) for row in search.find(text)]


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("one", [("One", "Metallica"), ("One", "U2"), ("One Vision", "Queen")]),
        ("u2 ONE", [("One", "U2")]),
        ("dont stop me now", [("Don't Stop Me Now", "Queen")]),
        ("don’t stop, me n", [("Don't Stop Me Now", "Queen")]),  # noqa: RUF001
        ("acdc let there be", [("Let There Be Rock", "AC/DC")]),
        ("negocio e", [("Negócio É", "Raul Seixas")]),
        ("?", [('"?"', "Lost")]),
    ],
)
def test_the_closest_rows_come_first_whatever_the_punctuation(found, text, best):
    assert found(text)[: len(best)] == best


phrases = st.text("ab寿 ", max_size=6)


@given(st.lists(st.tuples(phrases, phrases), max_size=5), phrases)
def test_it_finds_just_the_rows_that_hold_every_word(rows, text):
    words = text.replace("寿", " 寿 ").split()
    holding = [n for n, row in enumerate(rows) if all(word in " ".join(row) for word in words)]
    search = EntitySearch([{"name": name, "note": note} for name, note in rows])
    assert sorted(search.find(text)) == holding
