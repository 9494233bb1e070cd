import pytest
from hypothesis import given
from hypothesis import strategies as st

from woz_core.acts import Act, format_acts, parse_acts, resolve_this
from woz_core.errors import WozlabError

types = st.sampled_from(["inform", "request", "expl-conf", "canthelp.exception"])
acts = st.one_of(
    st.builds(Act, types),
    st.builds(Act, types, st.text()),
    st.builds(Act, types, st.text(), st.text()),
)


@given(st.lists(acts, max_size=5))
def test_any_acts_survive_being_written_and_read(turn):
    assert parse_acts(format_acts(turn)) == tuple(turn)


@given(st.text(alphabet="ab()=&,\"'\\ ", max_size=30))
def test_any_text_is_either_acts_or_a_clear_error(text):
    try:
        parsed = parse_acts(text)
    except WozlabError as error:
        message = str(error)
    else:
        message = "Cannot read the acts" if parse_acts(format_acts(parsed)) == parsed else ""
    assert message.startswith("Cannot read the acts")


@pytest.mark.parametrize(
    "text",
    [
        'inform(food="north american")&request(phone)',
        " Inform( food = north american ) & request(phone) ",
        "inform(food='north american')&null()&request(phone)",
    ],
)
def test_acts_are_read_as_people_type_them(text):
    assert parse_acts(text) == (Act("inform", "food", "north american"), Act("request", "phone"))


def test_one_bracket_may_hold_several_slots():
    assert parse_acts("inform(a=1, b=2)") == parse_acts("inform(a=1)&inform(b=2)")


@pytest.mark.parametrize("text", ["", "thai", "inform(food=thai", "bye()&", "bye() bye()"])
def test_malformed_acts_are_refused(text):
    with pytest.raises(WozlabError, match="Cannot read"):
        parse_acts(text)


def test_this_takes_the_slot_that_was_asked_about():
    vague = parse_acts("inform(this=dontcare)")
    assert format_acts(resolve_this(vague, parse_acts("request(area)"))) == "inform(area=dontcare)"
    assert resolve_this(vague, parse_acts("welcomemsg()")) == vague
