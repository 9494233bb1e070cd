"""A study collected through the server, behind the noisy channel, and then fitted."""

import pytest

import wozlab
from tests.support.visits import ANSWERS, STORED, brisk, greeted
from woz_core.acts import meaning, parse_acts

SAID = {
    "I would like thai food": "inform(food=thai)",
    "somewhere in the north please": "inform(area=north)",
    "what is their phone number": "request(phone)",
}


@brisk
@pytest.mark.study(conditions={"noisy": {"word_error_rate": 0.3}}, tasks={"count": 1})
def test_fit_recovers_the_error_rate_of_the_channel(server, folder):
    """The wizard takes the console's reading of what came through."""
    wrong = []
    for _ in range(12):
        subject, wizard = greeted(server)
        for text in [*SAID] * 2:
            assert subject.send("say", text=text) == STORED
            heard = wizard.ask("sync")["label"]["acts"]
            wrong.append(
                meaning(parse_acts("&".join(heard) or "null()")) != meaning(parse_acts(SAID[text]))
            )
            assert wizard.label() == wizard.reply("repeat") == STORED
        assert subject.send("finish") == STORED
        assert subject.send("submit", stage="rating", answers=ANSWERS) == STORED
    fitted = wozlab.fit(folder)
    assert fitted.word_error_rate == pytest.approx(0.3, abs=0.04)
    assert 0.05 < fitted.error_rate == pytest.approx(sum(wrong) / len(wrong), abs=0.02)
    assert wozlab.evaluate(folder, dialogues=10).simulator.channel == "fitted"
