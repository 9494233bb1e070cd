import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.understanding import invented
from tests.support.studies import STUDY, TABLE, small_study
from woz_core.acts import USER_ACTS, format_acts, parse_acts
from woz_core.corpus.records import Recognition
from woz_core.limits import MAX_ACTS
from woz_core.study.folder import Study

OFFER = "offer(name=Alder)"
GERMAN = """\
title: Lokale
language: de
entities: {table: cafes.csv}
constraints:
  küche: {}
  preis: {synonyms: {günstig: [billig]}}
requestable:
  telefon: {cues: [nummer]}
cues: {affirm: [ja], deny: [nicht, kein], dontcare: [egal], confirm: [ist es]}
"""
CHINESE = """\
title: 餐厅
language: zh
entities: {table: cafes.csv}
constraints: {菜系: {}, 区域: {}}
requestable: {电话: {}}
cues: {deny: [不要], dontcare: [都可以], bye: [再见]}
"""
TABLES = {
    GERMAN: "name,küche,preis,telefon\nEiche,griechisch,günstig,1\nLinde,türkisch,teuer,2\n",
    CHINESE: "name,菜系,区域,电话\n红楼,川菜,北区,1\n竹园,粤菜,南区,2\n",
}


def best(study, text, system="null()"):
    return format_acts(study.understander.nbest(text, parse_acts(system))[0].acts)


@pytest.mark.parametrize(
    ("text", "system", "acts"),
    [
        ("chinees in the nroth", "null()", "inform(food=chinese)&inform(area=north)"),
        ("anything cheaper?", OFFER, "inform(pricerange=cheap)"),
        ("adress and phone nubmer pls", OFFER, "request(address)&request(phone)"),
        ("not thai", "request(food)", "deny(food=thai)"),
        ("i dont want thai or indian", OFFER, "deny(food=thai)&deny(food=indian)"),
        ("not thai but indian", OFFER, "deny(food=thai)&inform(food=indian)"),
        ("no thai please", "request(food)", "deny(food=thai)"),
        ("no thai", "expl-conf(food=indian)", "negate()&inform(food=thai)"),
        ("im not sure maybe thai", "request(food)", "inform(food=thai)"),
        ("I do not care about the price", "request(food)", "inform(pricerange=dontcare)"),
        ("anywhere", "request(food)", "inform(area=dontcare)"),
        ("whatever", "request(food)", "inform(food=dontcare)"),
        ("is it cheap?", OFFER, "confirm(pricerange=cheap)"),
        ("is there a cheap one?", OFFER, "inform(pricerange=cheap)"),
        ("what kind of food is it", OFFER, "request(food)"),
        ("what about the address", OFFER, "request(address)"),
        ("i dont need the phone just the address", OFFER, "request(address)"),
        ("ok", "expl-conf(area=north)", "affirm()"),
        ("yesss", "expl-conf(area=north)", "affirm()"),
        ("lets start over", OFFER, "restart()"),
        ("pardon?", OFFER, "repeat()"),
        ("tell me more", OFFER, "reqmore()"),
        ("i want klingon food", "null()", "inform(food=klingon)"),
        ("something green and fresh, the best, worth it", "request(area)", "null()"),
        ("", OFFER, "null()"),
    ],
)
def test_the_study_file_alone_reads_untidy_typing(folder, text, system, acts):
    assert best(Study(folder), text, system) == acts


@pytest.mark.parametrize(
    ("file", "text", "acts"),
    [
        (GERMAN, "Ein billiges turkisches Lokal", "inform(preis=günstig)&inform(küche=türkisch)"),
        (GERMAN, "griechsich bitte nicht", "deny(küche=griechisch)"),
        (GERMAN, "Der Preis ist mir egal", "inform(preis=dontcare)"),
        (GERMAN, "Ist es teuer? Und die Nummer?", "confirm(preis=teuer)&request(telefon)"),
        (GERMAN, "no thanks", "null()"),
        (CHINESE, "我想吃北区的川菜", "inform(区域=北区)&inform(菜系=川菜)"),
        (CHINESE, "不要粤菜。区域都可以", "deny(菜系=粤菜)&inform(区域=dontcare)"),
        (CHINESE, "电话是多少。再见", "request(电话)&bye()"),
    ],
)
def test_other_languages_go_by_the_studys_own_cues(file, text, acts):
    assert best(small_study(file, TABLES[file]), text) == acts


def test_a_name_that_is_an_ordinary_word_needs_introducing():
    study = small_study(table=TABLE + "Love,thai,south,1\nMarigold,thai,south,2\n")
    assert best(study, "i love thai") == "inform(food=thai)"
    assert best(study, "the one called love") == "inform(name=Love)"
    assert best(study, "the one called marygold") == "inform(name=Marigold)"
    assert best(study, "marigold sounds right", "offer(name=Marigold)") == "null()"


def test_a_yes_or_no_slot_is_set_by_an_answer_or_by_its_name():
    file = STUDY.replace("area: {}", "garden: {}")
    study = small_study(file, "name,food,garden,phone\nAlder,thai,1,2\nBirch,thai,0,3\n")
    assert best(study, "nope", "request(garden)") == "inform(garden=0)"
    assert best(study, "thai with a garden") == "inform(food=thai)&inform(garden=1)"
    assert best(study, "does it have a garden?", OFFER) == "request(garden)"
    assert best(study, "a table for 1") == "null()"


def test_rival_values_share_the_score_and_a_slip_lowers_it():
    nbest = small_study().understander.nbest
    one, other, *_ = nbest("thai or indian", ())
    assert {one.acts[0].value, other.acts[0].value} == {"thai", "indian"}
    assert one.score == pytest.approx(other.score)
    assert nbest("indain", ())[0].score < nbest("indian", ())[0].score


@pytest.mark.parametrize("scores", [(-0.2, -2.0), (0.8, 0.1)])
def test_a_recognisers_list_is_weighed_by_logarithms_or_by_probabilities(scores):
    heard = [*map(Recognition, ("thai food", "indian food"), scores, strict=True)]
    told = [h.acts[0].value for h in small_study().understander.nbest(heard, ()) if h.acts]
    assert told == ["thai", "indian"]


def test_a_mistyped_name_is_found_among_thousands():
    study = invented(5000)
    name = study.domain.entities[77]["name"]
    assert best(study, f"i want {name[:3]}{name[4:]} please") == f'inform(name="{name}")'


WORDS = "thai indian north Alder not no any is it food area phone yes or , ? don't care 川"
TEXTS = st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=400).map(" ".join)
SYSTEMS = st.sampled_from(["null()", OFFER, "request(food)", "request(phone)", "select(area=a)"])


@given(TEXTS | st.lists(st.builds(Recognition, TEXTS, st.floats()), max_size=12), SYSTEMS)
def test_any_text_gives_a_list_that_the_tracker_can_take(text, system):
    study = small_study()
    nbest = study.understander.nbest(text, parse_acts(system))
    scores = [hypothesis.score for hypothesis in nbest]
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] > 0
    assert sum(scores) <= 1
    assert sum(len(hypothesis.acts) for hypothesis in nbest) <= MAX_ACTS
    assert all(study.domain.check(h.acts, USER_ACTS) == h.acts for h in nbest)
