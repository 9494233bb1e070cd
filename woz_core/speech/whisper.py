"""The recogniser's own process. It reads one request a line, and writes one answer a line."""

import math
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from woz_core.corpus.records import Recognition
from woz_core.language.noise import spoken
from woz_core.speech import audio

BEAM = 5
PRIMED = 160  # tokens of the domain's words; Whisper allows 223, but each costs time
TOKENS_A_SECOND = 12  # more than anyone says, which cuts short a guess that goes round in circles
NO_SPEECH, UNSURE = 0.6, -1.0  # Whisper's own test for silence: a probability, and a logarithm


class Request(msgspec.Struct):
    path: str
    words: list[str]


Answer = tuple[Recognition, ...] | str  # or what went wrong


class Whisper:
    """faster-whisper's `transcribe` gives only the best text, so this runs the beam itself."""

    def __init__(self, model: str, language: str) -> None:
        from faster_whisper.tokenizer import Tokenizer

        self._model = _load(model)
        multilingual = self._model.model.is_multilingual
        if not multilingual and language != "en":
            raise ValueError("that model knows only English")
        self._tokenizer = Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", language)

    def nbest(self, samples: audio.Samples, words: Sequence[str]) -> tuple[Recognition, ...]:
        from faster_whisper.audio import pad_or_trim

        model, tokenizer = self._model, self._tokenizer
        features = pad_or_trim(model.feature_extractor(samples.astype(np.float32) / 2**15))
        primer = tokenizer.encode(f" {', '.join(words)}")[:PRIMED] if words else []
        primer += tokenizer.encode(".") if primer else []
        prompt = model.get_prompt(tokenizer, primer, without_timestamps=True)
        room = 10 + TOKENS_A_SECOND * len(samples) // audio.RATE
        [found] = model.model.generate(
            model.encode(features),
            [prompt],
            beam_size=BEAM,
            num_hypotheses=BEAM,
            # CTranslate2 writes at most half of this, and no more than the prompt leaves.
            max_length=min(model.max_length, max(2 * room, len(prompt) + room)),
            return_scores=True,
            return_no_speech_prob=True,
        )
        if found.no_speech_prob > NO_SPEECH and found.scores[0] < UNSURE:
            return (Recognition("", round(found.no_speech_prob, 4)),)
        beam = zip(found.sequences_ids, found.scores, strict=True)
        return scored([(tokenizer.decode(ids), mean, len(ids)) for ids, mean in beam])


def scored(beam: Sequence[tuple[str, float, int]]) -> tuple[Recognition, ...]:
    """From texts, each with its tokens' mean log probability and their number.

    Texts that differ only in case and punctuation are one. They share the best mean probability
    of a token, in proportion to their own probabilities.
    """
    top = max(mean * length for _, mean, length in beam)
    weights: dict[str, float] = defaultdict(float)
    for text, mean, length in beam:
        weights[" ".join(spoken(text))] += math.exp(mean * length - top)
    share = math.exp(max(mean for _, mean, _ in beam)) / sum(weights.values())
    ranked = sorted(weights.items(), key=lambda entry: -entry[1])
    return tuple(Recognition(text, round(weight * share, 4)) for text, weight in ranked)


def _load(model: str) -> Any:
    """A model that was fetched before needs no network. One core is left to the sessions."""
    from faster_whisper import WhisperModel

    threads = min(4, max(1, (os.cpu_count() or 1) - 1))
    options = {"device": "cpu", "compute_type": "int8", "cpu_threads": threads}
    with suppress(OSError):
        return WhisperModel(model, local_files_only=True, **options)
    return WhisperModel(model, **options)


def _serve(model: str, language: str) -> None:
    with suppress(AttributeError, OSError):
        os.nice(5)
    parent = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # whatever a library prints must not be taken for an answer

    def tell(answer: Answer) -> None:
        parent.write(msgspec.json.encode(answer) + b"\n")

    try:
        whisper = Whisper(model, language)
    except Exception as error:  # the hub, the loader and the tokenizer each have their own
        tell(str(error).strip().partition("\n")[0] or type(error).__name__)
        return
    tell(())
    for line in sys.stdin.buffer:
        request = msgspec.json.decode(line, type=Request)
        samples = audio.decode(Path(request.path).read_bytes())
        tell("The file is damaged" if samples is None else whisper.nbest(samples, request.words))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):  # the server is stopping, or has gone
        _serve(*sys.argv[1:])
