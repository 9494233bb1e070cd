import pytest

from tests.support.studies import TABLE, small_study
from woz_core.acts import SYSTEM_ACTS, Act, Takes, format_acts, parse_acts
from woz_core.study.folder import Study


@pytest.mark.parametrize(
    ("acts", "known", "text"),
    [
        (
            "offer(name=Alder)&inform(food=thai)",
            False,
            "I suggest Alder. The food of Alder is thai.",
        ),
        ("offer(name=Alder)&inform(food=thai)", True, "The food of Alder is thai."),
        ('offer(name=Alder)&inform(phone="")', True, "I do not have the phone of Alder."),
        ("expl-conf(area=dontcare)", False, "You want something with any area, is that right?"),
        ("select(area=a, area=b)", False, "Do you want something with area a or with area b?"),
        ("canthelp(food=x, area=y)", False, "Sorry, I found nothing with food x, with area y."),
        ("canthelp.exception(name=Alder)", False, "Sorry, I found nothing else."),
        ('offer(name="{name} <b>")', False, "I suggest {name} <b>."),
    ],
)
def test_acts_become_sentences(acts, known, text):
    assert small_study().generator.say(parse_acts(acts), known) == text


@pytest.mark.parametrize("kind", [kind for kind in SYSTEM_ACTS.takes if kind != "matching"])
def test_every_system_act_has_default_words(kind):
    arguments = {Takes.NOTHING: (), Takes.SLOT: ("food",), Takes.VALUE: ("food", "thai")}
    text = small_study().generator.say([Act(kind, *arguments[SYSTEM_ACTS.takes[kind]])])
    assert text.endswith((".", "?"))
    assert "{" not in text


@pytest.mark.parametrize(
    ("text", "system", "acts"),
    [
        ("Cheap THAI food!", "null()", "inform(pricerange=cheap)&inform(food=thai)"),
        ("north american, downtown", "null()", 'inform(food="north american")&inform(area=centre)'),
        ("I don't care", "request(area)", "inform(area=dontcare)"),
        ("any price", "request(food)", "inform(pricerange=dontcare)"),
        ("any italian places?", "request(area)", "inform(food=italian)"),
        ("what's the phone number?", "null()", "request(phone)"),
        ("thanks, bye", "null()", "thankyou()&bye()"),
        ("some cheap food", "null()", "inform(pricerange=cheap)"),
        ("hmm", "null()", "null()"),
    ],
)
def test_the_first_guess_at_a_subjects_acts(folder, text, system, acts):
    assert format_acts(Study(folder).spotter.guess(text, parse_acts(system))) == acts


def test_a_name_made_of_everyday_words_counts_only_by_itself():
    spotter = small_study(table=TABLE + "One,thai,south,1\nI Am,thai,south,2\n").spotter
    assert spotter.guess("I am after another one", ()) == parse_acts("reqalts()")
    assert spotter.guess("One", ()) == parse_acts("inform(name=One)")


def test_a_value_of_two_slots_answers_the_question():
    spotter = small_study(table=TABLE + "Elm,north,south,1\n").spotter
    assert spotter.guess("north", parse_acts("request(area)")) == parse_acts("inform(area=north)")
    assert spotter.guess("north", parse_acts("request(food)")) == parse_acts("inform(food=north)")
