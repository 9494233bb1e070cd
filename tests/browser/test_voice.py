"""Synthetic speech, played into Chromium's fake microphone.

Headless Chromium has no voices, so a stand-in for `speechSynthesis` notes what it is given.
"""

import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

import wozlab
from benchmarks.speech import MODEL, SENTENCE, synthesise
from tests.browser.conftest import launch
from tests.support import eventually, require
from tests.support.pages import button, confirm, keys, lines, take
from tests.support.speech import recordings
from tests.support.visits import brisk
from woz_core.speech import audio
from woz_core.study.wording import PAGES

pytestmark = brisk
VOICES = """
window.uttered = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => VOICES, addEventListener() {}, cancel() {},
  speak(utterance) {
    uttered.push([utterance.text, utterance.voice.name]);
    setTimeout(() => { utterance.onstart?.(); if (!window.endless) utterance.onend?.(); });
  },
}});
"""
REMOTE = {"name": "remote", "lang": "en", "default": True, "localService": False}
LOCAL = {"name": "local", "lang": "en-GB", "localService": True}
LONG = "This sentence is one of several, and it goes on for a while. " * 5 + "word " * 60 + "End."


def spoken(**keys):
    return pytest.mark.study(conditions={"spoken": keys})


@pytest.fixture(scope="module")
def browser(playwright, tmp_path_factory):
    """Its microphone says the sentence again and again."""
    require(shutil.which("espeak-ng"), "install espeak-ng")
    path = tmp_path_factory.mktemp("speech") / "said.wav"
    path.write_bytes(synthesise(SENTENCE))
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={path}"]
    with launch(playwright, *fake) as browser:
        yield browser


@pytest.fixture
def checking(visit, server):
    """A subject at the page with the sound check."""

    def checking(*voices, microphone=True):
        page = visit("about:blank")
        page.context.grant_permissions(["microphone"] if microphone else [])
        page.add_init_script(VOICES.replace("VOICES", json.dumps(voices)))
        page.goto(server.subject_url)
        button(page, "Start").click()
        button(page, "I agree to take part").click()
        expect(page.locator("#check")).to_be_visible()
        return page

    return checking


def talk(page, seconds=1.0, by="keyboard"):
    expect(page.locator("#talk")).to_be_enabled()
    page.locator("#talk").hover()
    device, key = (page.keyboard, ["Space"]) if by == "keyboard" else (page.mouse, [])
    device.down(*key)
    expect(page.locator("#voice-status")).to_have_text(PAGES["listening"])
    page.wait_for_timeout(1000 * seconds)
    device.up(*key)


def seated(subject, wizard):
    expect(button(subject, "Continue")).to_be_disabled()
    talk(subject, by="pointer")
    expect(subject.locator("#voice-status")).to_have_text(PAGES["check_passed"])
    button(subject, "Continue").click()
    take(wizard)
    return subject, wizard


def playing(page, selector):
    return eventually(lambda: page.locator(selector).evaluate("player => player.currentTime > 0"))


@spoken(listener="recogniser", recogniser=str(MODEL))
def test_the_recognisers_result_reaches_the_wizard_the_log_and_the_export(
    speech_model, checking, visit, server, folder, tmp_path
):
    subject, wizard = seated(checking(), visit(server.wizard_url))
    expect(subject.locator("#composer")).to_be_hidden()
    talk(subject, 6)  # which holds the words whole, wherever the loop is
    expect(lines(wizard).last).to_contain_text("north")
    expect(wizard.locator("#acts")).to_contain_text("inform(area=north)")
    expect(lines(subject).last).to_have_text(PAGES["recorded"])
    confirm(wizard)
    keys(wizard, "b", "Enter")
    expect(subject.get_by_role("heading", name="How did it go?")).to_be_visible()
    [user] = wozlab.dialogues(folder)[0].user_turns
    assert ("north" in user.recognised[0].text, user.text, user.acts) == (True, "", None)

    annotator = visit(server.researcher_url)
    annotator.goto(f"{server.address}/annotate")
    annotator.locator("#name").fill("Ada")
    button(annotator, "Start").click()
    expect(annotator.locator("#heard")).to_contain_text("north")
    expect(annotator.locator("#text")).to_have_value("")
    assert playing(annotator, "#recording")
    keys(annotator, "t", *"thai food", "Enter")
    expect(annotator.locator("#acts")).to_contain_text("inform(food=thai)")
    keys(annotator, "Enter")
    assert eventually(lambda: wozlab.dialogues(folder)[0].user_turns[0].misheard)

    wozlab.export(folder, tmp_path / "speech", "speech")
    row = json.loads((tmp_path / "speech" / "audio" / "metadata.jsonl").read_text())
    assert (row["transcription"], row["recognised"]) == ("thai food", user.recognised[0].text)
    samples = audio.decode((tmp_path / "speech" / "audio" / row["file_name"]).read_bytes())
    assert audio.milliseconds(samples) == user.recording.milliseconds


@spoken(listener="wizard")
def test_a_recording_waits_over_a_reload_and_the_wizard_hears_it_once(
    checking, visit, server, folder
):
    subject, wizard = seated(checking(), visit(server.wizard_url))
    subject.route("**/speech?*", lambda route: route.abort())
    talk(subject)
    expect(subject.locator("#lines .unsent")).to_have_count(1)
    subject.reload()
    expect(subject.locator("#lines .unsent")).to_have_count(1)
    expect(subject.locator("#talk")).to_be_disabled()
    assert recordings(folder) == []
    subject.route("**/speech?*", lambda route: (route.fetch(), route.abort()), times=1)
    expect(lines(wizard)).to_have_count(2)  # stored, though the page was not told
    subject.unroute("**/speech?*")
    assert playing(wizard, "#lines audio")
    keys(wizard, "Enter", "p", "Enter")
    expect(subject.locator("#talk")).to_be_enabled()
    assert (len(recordings(folder)), lines(subject).count()) == (1, 3)


@spoken(listener="typist")
def test_a_typist_hears_it_and_the_wizard_reads_it(checking, visit, server):
    subject, wizard = seated(checking(), visit(server.wizard_url))
    typist = visit(server.typist_url)
    typist.locator("#name").fill("Tim")
    button(typist, "Start").click()
    talk(subject)
    expect(lines(wizard).last).to_have_text("with the typist…")
    assert playing(typist, "#recording")
    keys(typist, *"<b>thai</b> food", "Enter")
    expect(lines(wizard).last).to_have_text("<b>thai</b> food")
    expect(typist.locator("#count")).to_have_text("Nothing is waiting.")


@spoken(listener="wizard")
def test_a_refused_microphone_silence_and_too_much_each_get_their_message(checking, visit, server):
    refusing = checking(microphone=False)
    expect(refusing.locator("#voice-status")).to_have_text(PAGES["microphone_refused"])
    check = refusing.locator("#check")
    expect(check).to_contain_text(f"press “{PAGES['talk']}”")
    expect(button(check, PAGES["check_failed"])).to_have_count(0)
    button(refusing, PAGES["check_failed"]).click()
    expect(refusing.locator("#page")).to_contain_text(PAGES["exit_sound"])

    subject, _ = seated(checking(), visit(server.wizard_url))
    for data, reason in ((44 + 2 * audio.RATE, "silence"), (2 * audio.MAX_BYTES, "too_long")):
        muted = audio.encode(np.zeros(data // 2, "int16"))
        subject.route("**/speech?*", lambda r, _, body=muted: r.continue_(post_data=body), times=1)
        talk(subject, 0.2)
        expect(subject.locator("#voice-status")).to_have_text(PAGES[reason])
        expect(lines(subject)).to_have_count(1)


@spoken(listener="wizard", output="speech", free_text=True)
def test_a_local_voice_reads_long_replies_and_can_be_interrupted(checking, visit, server, folder):
    subject = checking(REMOTE, LOCAL)
    button(subject, PAGES["check_sound"]).click()
    subject, wizard = seated(subject, visit(server.wizard_url))
    expect(lines(subject).first.locator("bdi")).to_be_hidden()
    subject.evaluate("uttered.length = 0")
    wizard.locator("#draft").click()
    wizard.locator("#draft").fill(LONG)
    button(wizard, "Send").click()
    subject.wait_for_function("() => uttered.at(-1)?.[0].endsWith('End.')")
    pieces, voices = zip(*subject.evaluate("uttered"), strict=True)
    assert " ".join(pieces).endswith(LONG)
    assert (max(map(len, pieces)) <= 161, set(voices)) == (True, {"local"})
    subject.evaluate("window.endless = true")
    keys(wizard, "m", "Enter")
    expect(lines(subject)).to_have_count(3)
    talk(subject)
    expect(wizard.locator("#presence")).to_contain_text("They interrupted the reply")
    expect(lines(wizard)).to_have_count(4)
    turn = wozlab.dialogues(folder)[0].turns[0]
    assert [p.outcome for p in turn.system.playbacks] == ["finished", "finished", "interrupted"]
    assert turn.system.playbacks[-1].at <= turn.user.recording.at


@spoken(output="speech")
def test_with_no_local_voice_the_check_fails_and_a_later_reply_is_shown(checking, visit, server):
    subject = checking(REMOTE)
    button(subject, PAGES["check_sound"]).click()
    expect(subject.locator("#voice-status")).to_have_text(PAGES["no_voice"])
    expect(button(subject, "Continue")).to_be_disabled()
    assert subject.evaluate("uttered") == []

    subject.evaluate("voice => { speechSynthesis.getVoices = () => [voice]; }", LOCAL)
    button(subject, PAGES["check_sound"]).click()
    button(subject, "Continue").click()
    expect(subject.locator("#waiting")).to_be_visible()
    subject.reload()  # which loses that voice
    take(wizard := visit(server.wizard_url))
    expect(lines(subject).first.locator("bdi")).to_be_visible()
    expect(wizard.locator("#presence")).to_contain_text("could not speak")
    assert subject.evaluate("uttered") == []
