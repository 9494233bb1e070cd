"""What `check` says of a study in another language."""

import pytest

import wozlab
from tests.support.studies import configure
from woz_core.study.folder import Study
from woz_core.study.wording import PAGES

SCALE = ["Gar nicht", "Eher nicht", "Neutral", "Eher ja", "Ganz und gar"]
FRAGE = {"id": "gut", "text": "Es war gut."}
german = pytest.mark.study(
    template="chat",
    language="de",
    **dict.fromkeys(("title", "consent", "instructions", "debrief"), "Ein deutscher Text"),
    pages=dict.fromkeys(PAGES, "Auf Deutsch") | {"start": "Start"},
    templates=dict.fromkeys(("welcomemsg", "stall", "bye"), "Auf Deutsch"),
    replies={"Fragen": ["Wer kommt?"]},
    tasks={"written": [{"text": "Plane ein Fest."}]},
    rating=[{"use": "paradise", "wording": ["Frage"] * 5, "scale": SCALE}],
    closing=[{"use": "suspicion", "wording": ["Frage"] * 3}],
)
AGREEING = "the scale 'Strongly disagree' to 'Strongly agree' in"


@german
@pytest.mark.parametrize(
    ("keys", "english"),
    [
        ({"closing": [{"use": "suspicion"}]}, "closing.suspicion_purpose, closing.suspicion_un"),
        ({"rating": [{"use": "paradise", "scale": SCALE}]}, "rating.understood, rating.ease"),
        ({"rating": [{"use": "paradise", "wording": ["Frage"] * 5}]}, f"{AGREEING} rating."),
        ({"opening": [{"use": "sassi", "wording": ["Frage"] * 34}]}, f"{AGREEING} opening."),
        ({"turn_rating": FRAGE}, f"{AGREEING} turn_rating."),
        ({"replies": {"Fragen": ["Who will be there?"]}}, "replies.Fragen."),
    ],
)
def test_check_names_the_bundled_english_that_subjects_would_see(folder, keys, english):
    assert wozlab.check(folder).notes == []
    configure(folder, **keys)
    [note] = wozlab.check(folder).notes
    assert note.startswith(f"Subjects will see these in English: {english}")


@german
def test_each_of_the_workload_scales_can_be_translated(folder):
    scale = ["Gering", "Hoch", "Perfekt", "Misslungen"]
    configure(folder, closing=[{"use": "tlx", "wording": ["Frage"] * 6, "scale": scale}])
    ends = {question.id: [*question.scale] for question in Study(folder).file.closing}
    assert (ends["tlx_effort"], ends["tlx_performance"]) == (scale[:2], scale[2:])
