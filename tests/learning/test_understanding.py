import numpy as np
import pytest

import wozlab
from benchmarks.understanding import score
from learning.understanding import fit_understander
from tests.support.slang import corpus
from tests.support.studies import STUDY, write_study
from woz_core.acts import format_acts, parse_acts
from woz_core.corpus.records import Dialogue, Turn, UserTurn
from woz_core.errors import WozlabError
from woz_core.language.understanding.model import hashed, save_readers
from woz_core.study.folder import Study


def best(folder, text):
    return format_acts(Study(folder).understander.nbest(text, ())[0].acts)


@pytest.fixture
def taught(tmp_path):
    study = Study(write_study(tmp_path))
    save_readers(study.understanding, study.domain, fit_understander(study, corpus())[0])
    return tmp_path


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("now gimme the digits please", "request(phone)"),
        ("siamese", "inform(food=thai)"),
        ("stuff swedish", "deny(food=swedish)"),  # a value that no turn held
        ("swedsih grub", "inform(food=swedish)"),
        ("yes", "affirm()"),  # acts that the corpus never labels
        ("start over", "restart()"),
        ("is it thai", "confirm(food=thai)"),
    ],
)
def test_labels_teach_new_words_and_the_rules_keep_the_rest(taught, text, acts):
    assert best(taught, text) == acts


@pytest.mark.parametrize(
    "unfit", [corpus("model"), corpus("simulator", "simulated"), corpus("wizard", "rehearsal")]
)
def test_only_peoples_labels_of_peoples_words_teach(tmp_path, unfit):
    assert fit_understander(Study(write_study(tmp_path)), unfit) == ({}, {}, {})


def test_one_subject_cannot_show_that_a_model_helps(tmp_path):
    readers, figures, _ = fit_understander(Study(write_study(tmp_path)), corpus(subjects=1))
    assert (readers, figures["typed"].fitted) == ({}, False)


def test_the_file_holds_no_ones_words(taught):
    with np.load(Study(taught).understanding) as file:
        assert [name for name in file if file[name].dtype.kind not in "uf"] == ["header"]
        assert not any(word in str(file["header"]) for word in ("gimme", "siamese", "grub"))


def test_a_word_that_only_one_subject_used_cannot_be_confirmed_from_the_file(tmp_path):
    study, said = Study(write_study(tmp_path)), "zyxwv grub and the digits not zyxwv indian"
    own = UserTurn(said, 0, parse_acts("inform(food=thai)&request(phone)"), "wizard")
    lone = Dialogue(id="lone", subject="lone", source="live", turns=[Turn(user=own)] * 5)
    readers = fit_understander(study, [*corpus(), lone])[0]
    save_readers(study.understanding, study.domain, readers)
    with np.load(study.understanding) as file:
        numbers = {n for name in file if name != "header" for n in file[name].ravel().tolist()}
    guesses = ("zyxwv", "^ zyxwv", "zyxwv grub", "after zyxwv", "opens zyxwv grub")
    assert not numbers & {*map(hashed, guesses)}
    assert hashed("grub") in numbers


def test_a_model_for_other_slots_is_passed_over_and_a_damaged_one_is_named(taught):
    write_study(taught, STUDY.replace("  area: {}\n", ""))
    assert best(taught, "siamese") == "null()"
    Study(taught).understanding.write_bytes(b"junk")
    with pytest.raises(WozlabError, match=r"understanding\.npz: damaged.*Fit the study again"):
        best(taught, "siamese")


@pytest.mark.parametrize(("channel", "target"), [("typed", 0.97), ("heard", 0.78)])
def test_dstc2_dev_is_read_exactly_right(dstc2, channel, target):
    study = Study(dstc2[0])
    assert score(study, study.understander, "dev", channel).accuracy >= target
    held_out = dstc2[2].understanding[channel]
    assert held_out.accuracy > held_out.rules_accuracy


@pytest.mark.parametrize(
    ("text", "acts"),
    [("not thai", "deny(food=thai)"), ("im after some chinees food", "inform(food=chinese)")],
)
def test_a_spoken_corpus_does_not_unteach_typing(dstc2, text, acts):
    assert best(dstc2[0], text) == acts


def test_fitting_to_camrest_helps_on_its_test_split(corpora, tmp_path):
    wozlab.import_corpus(tmp_path, corpora / "camrest_convlab.zip", "convlab")
    rules = Study(tmp_path).understander
    wozlab.fit(tmp_path)
    study = Study(tmp_path)
    before, after = (score(study, u, "test", "typed") for u in (rules, study.understander))
    assert after.accuracy > before.accuracy > 0.85
    assert best(tmp_path, "no thanks, bye") == "negate()&thankyou()&bye()"
