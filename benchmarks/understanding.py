"""How often the understander finds exactly the right acts, and how long it takes."""

import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import wozlab
from benchmarks.measuring import print_table
from learning.understanding import fit_understander, is_right, labelled, labelled_kinds
from woz_core.acts import USER_ACTS, Act
from woz_core.corpus.collection import load_corpus
from woz_core.language.understanding.understander import Understander
from woz_core.study.folder import Study, StudySource

BINS = 10
SYLLABLES = [c + v for c in "bcdfghklmnprstvwz" for v in ("a", "e", "i", "o", "u", "an", "er")]


class Score(NamedTuple):
    accuracy: float  # leaving aside the kinds of act that the corpus never labels
    strict: float
    calibration_error: float  # of the best hypothesis's score


def score(study: Study, understander: Understander, split: str, channel: str) -> Score:
    turns = [*labelled(study.domain, load_corpus(study, split), channel)]
    kinds = labelled_kinds([*labelled(study.domain, load_corpus(study, "train"), channel)])
    best = [understander.nbest(turn.text, turn.system)[0] for turn in turns]
    right, strict = (
        np.array([is_right(guess, turn, judged) for guess, turn in zip(best, turns, strict=True)])
        for judged in (kinds, set(USER_ACTS.takes))
    )
    sure = np.array([guess.score for guess in best])
    gaps = np.bincount((sure * BINS).astype(int), sure - right)
    return Score(float(right.mean()), float(strict.mean()), float(abs(gaps).sum() / len(turns)))


def measure(study: Path, small: Path, camrest: Path, tables: Sequence[Path] = ()) -> None:
    """`study` is DSTC2, fitted. `small` is made from it, unless it is there already."""
    if not small.exists():
        wozlab.fit(shutil.copytree(study, small), limit=120)
    wozlab.fit(camrest)
    rows = []
    for title, folders, split, channel in (
        ("DSTC2 dev, transcriptions", (study, small), "dev", "typed"),
        ("DSTC2 dev, recogniser's lists", (study, small), "dev", "heard"),
        ("CamRest test", (camrest,), "test", "typed"),
    ):
        studies = [Study(folder) for folder in folders]
        models = {"none": Understander(studies[0].spotter, {})}
        models |= zip(("train", "120 calls"), (s.understander for s in studies), strict=False)
        for name, understander in models.items():
            got = score(studies[0], understander, split, channel)
            rows.append([title, name, f"{got[0]:.1%}", f"{got[1]:.1%}", f"{got[2]:.3f}"])
    header = ["Turns", "Fitted on", "Exactly right", "With unlabelled kinds", "Calibration error"]
    print_table("Understanding", header, rows)
    _speed([Study(folder) for folder in (study, *tables)] + [invented(50_000)])


def _speed(studies: Sequence[Study]) -> None:
    corpus, start = load_corpus(studies[0], "train"), time.process_time()
    fit_understander(Study(studies[0].folder), corpus)
    fitting, rows = time.process_time() - start, []
    for study in studies:
        start = time.process_time()
        understander = study.understander
        ready, times = time.process_time() - start, []
        for text in _mistyped_wishes(study, 1000):
            start = time.process_time()
            understander.nbest(text, [Act("request", study.domain.constraints[0])])
            times.append(1000 * (time.process_time() - start))
        spread = (f"{ms:.2f}" for ms in np.percentile(times, (50, 99)))
        rows.append([f"{len(study.domain.entities):,}", f"{ready:.2f}", *spread])
    title = f"Understanding a mistyped sentence (fitting to DSTC2 takes {fitting:.1f} CPU s)"
    print_table(title, ["Entities", "Start, CPU s", "Median, ms", "p99, ms"], rows)


def _mistyped_wishes(study: Study, count: int) -> list[str]:
    rng, domain, texts = np.random.default_rng(0), study.domain, []
    for row in rng.integers(len(domain.entities), size=count):
        first, second = (domain.entities[row][slot] for slot in domain.searchable[-2:])
        text = f"hi, im looking for something with {first}, maybe {second} if you have it"
        slips = rng.integers(len(text), size=3)
        texts.append("".join(letter for n, letter in enumerate(text) if n not in slips))
    return texts


def invented(entities: int) -> Study:
    """A table whose names, and one of whose slots, are made of words that hardly repeat."""
    rng = np.random.default_rng(0)
    words = ["".join(word) for word in rng.choice(SYLLABLES, (2 * entities, 3))]
    rows = (
        f"{words[n]} {words[-n]},{words[n % 20]},{words[entities + n % 5000]}"
        for n in range(entities)
    )
    file = "title: Invented\nentities: {table: t.csv}\nconstraints: {kind: {}, maker: {}}"
    return Study("invented", StudySource(file, "\n".join(["name,kind,maker", *rows])))
