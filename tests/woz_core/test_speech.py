"""The recogniser's scores and priming, a spoken condition's keys, and the speech export."""

import json
import math

import pytest

import wozlab
from tests.support.speech import tone
from tests.support.studies import configure, small_study
from woz_core.acts import Act
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.records import Dialogue, Recognition, Recording, Turn, UserTurn
from woz_core.speech import recordings
from woz_core.speech.priming import expected_words
from woz_core.speech.whisper import scored
from woz_core.study.folder import Study


def test_texts_that_differ_only_in_punctuation_share_one_entry():
    half, quarter = math.log(0.5), math.log(0.25)
    nbest = scored([(" Tie.", half, 1), (" Thai.", half, 1), (" thai", quarter, 1)])
    assert nbest == (Recognition("thai", 0.3), Recognition("tie", 0.2))


def test_the_recogniser_first_expects_what_the_system_named_and_asked_for():
    domain = small_study().domain
    words = expected_words(domain, [Act("offer", "name", "Cedar"), Act("request", "food")])
    assert words[0] == "Cedar"
    assert words.index("thai") < words.index("north")
    words = expected_words(domain, [Act("request", "area")])
    assert words.index("north") < words.index("thai")


@pytest.mark.parametrize(
    ("condition", "remedy"),
    [
        ({"recogniser": "base"}, "listener: recogniser"),
        ({"listener": "wizard", "word_error_rate": 0.2}, "listener: typist"),
        ({"listener": "wizard", "autopilot": "handcrafted"}, "a policy cannot listen"),
    ],
)
def test_a_way_of_hearing_that_cannot_work_is_refused(folder, condition, remedy):
    configure(folder, conditions={"spoken": condition})
    with pytest.raises(wozlab.WozlabError, match=remedy):
        wozlab.check(folder)


@pytest.fixture
def recorded(folder):
    def said(name, text, heard=None, keep=True):
        if keep:
            recordings.keep(Study(folder), name, tone())
        nbest = (Recognition(heard, 0.5),) if heard else None
        return Turn(user=UserTurn(text, 1, recognised=nbest, recording=Recording(name, 1, 1000)))

    turns = [
        said("visit/plain.wav", "Thai food, please! [noise]", "tie food"),
        said("visit/unwritten.wav", "", "a mere guess"),
        said("visit/personal.wav", "Ring 07700 900123"),
        said("../study.yaml", "Goodbye", keep=False),
        Turn(user=UserTurn("Typed words", 1)),
    ]
    add_dialogues(Study(folder), [Dialogue(id="d", subject="A b", source="imported", turns=turns)])
    return folder


def metadata(out):
    return [*map(json.loads, (out / "audio" / "metadata.jsonl").read_text().splitlines())]


def test_a_redacted_export_keeps_only_recordings_that_were_checked(recorded, tmp_path):
    result = wozlab.export(recorded, out := tmp_path / "speech", "speech")
    [row] = metadata(out)
    assert (row["transcription"], row["recognised"]) == ("Thai food, please! [noise]", "tie food")
    assert [path.name for path in out.rglob("*.wav")] == [row["file_name"]]
    kaldi = {path.name: path.read_text() for path in (out / "kaldi").iterdir()}
    assert kaldi == {
        "wav.scp": "A_b-d-001 audio/A_b-d-001.wav\n",
        "text": "A_b-d-001 thai food please [noise]\n",
        "utt2spk": "A_b-d-001 A_b\n",
        "spk2utt": "A_b A_b-d-001\n",
        "utt2dur": "A_b-d-001 1.000\n",
    }
    assert (out / "audio" / row["file_name"]).read_bytes() == tone()
    assert (out / "lm.txt").read_text() == "thai food please\ngoodbye\ntyped words\n"
    assert (result.recordings, sum("left out: 1 " in note for note in result.notes)) == (1, 3)


def test_a_verbatim_export_has_every_recording_but_takes_no_guess_for_a_transcript(
    recorded, tmp_path
):
    out = tmp_path / "speech"
    assert wozlab.export(recorded, out, "speech", verbatim=True).recordings == 3
    assert [row["transcription"] for row in metadata(out)][1:] == [None, "Ring 07700 900123"]
    assert "guess" not in (out / "lm.txt").read_text() + (out / "kaldi" / "text").read_text()
    with pytest.raises(wozlab.WozlabError, match="new or empty folder"):
        wozlab.export(recorded, out, "speech")
