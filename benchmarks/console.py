"""How soon the console answers, in Chromium, with a table of 3,503 rows."""

import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import print_table

SAMPLES = 40
STUDY = """\
title: Tracks
entities: {table: tracks.csv, name: title}
constraints: {artist: {}, album: {}, genre: {}}
requestable: {composer: {}, seconds: {}}
undo_seconds: 0
"""
# Notes when an element is next redrawn, by a clock that both pages share.
_WATCH = """id => { window.drawn = new Promise(resolve => new MutationObserver((_, observer) => {
    observer.disconnect();
    document.body.offsetHeight;
    resolve(performance.timeOrigin + performance.now());
}).observe(document.getElementById(id), {childList: true})) }"""
_TYPE = """([id, text]) => {
    const [box, start] = [document.getElementById(id), performance.timeOrigin + performance.now()];
    box.value = text;
    if (box.form) box.form.requestSubmit(); else box.dispatchEvent(new Event("input"));
    return start;
}"""


def _milliseconds(typist: Page, box: str, text: str, wizard: Page, watched: str) -> float:
    time.sleep(0.15)
    wizard.evaluate(_WATCH, watched)
    start = typist.evaluate(_TYPE, [box, text])
    return float(wizard.evaluate("window.drawn") - start)


def _timings(wizard: Page, subject: Page, rows: list[dict[str, str]]) -> dict[str, list[float]]:
    for name in ("Start", "I agree to take part", "Continue"):
        subject.get_by_role("button", name=name).click()
    wizard.get_by_role("button", name="Take", exact=True).click()
    subject.locator("#message").wait_for()
    searches, guesses, confirmations = [], [], []
    for number, row in enumerate(Random(0).sample(rows, SAMPLES)):
        words = row["title"][: 1 + number % 12]
        searches.append(_milliseconds(wizard, "search", words, wizard, "entities"))
        text = f"Play something by {row['artist']} from {row['album']}, please"
        guesses.append(_milliseconds(subject, "message", text, wizard, "acts"))
        time.sleep(0.15)
        wizard.evaluate(_WATCH, "entities")
        start = wizard.evaluate("() => (go.click(), performance.timeOrigin + performance.now())")
        confirmations.append(wizard.evaluate("window.drawn") - start)
        wizard.keyboard.type("p\n")
        subject.locator("#working").wait_for(state="hidden")
    return {
        "A key in the search box, to the results": searches,
        "The subject's Send, to the suggested acts": guesses,
        "Confirming them, to the matches and filled replies": confirmations,
    }


def measure(folder: Path, table: Path) -> None:
    folder.mkdir()
    shutil.copy(table, folder / "tracks.csv")
    (folder / "study.yaml").write_text(STUDY)
    with table.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    line = [sys.executable, "-m", "wozlab", "serve", str(folder), "--port", "0", "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as server, sync_playwright() as playwright:
        try:
            assert server.stdout
            links = json.loads(server.stdout.readline())
            path = os.environ.get("CHROMIUM") or shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=path)
            wizard, subject = browser.new_page(), browser.new_page()
            wizard.goto(links["wizard_url"])
            subject.goto(links["subject_url"])
            timings = _timings(wizard, subject, rows)
        finally:
            server.terminate()
    cells = [
        [what, f"{statistics.median(ms):.0f} ms", f"{max(ms):.0f} ms"]
        for what, ms in timings.items()
    ]
    print_table("The console", ["From", "Median", "Slowest"], cells)
