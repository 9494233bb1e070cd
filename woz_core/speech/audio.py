"""The one format that recordings have: WAV, 16 kHz, 16 bits, one channel."""

import io
import wave

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
LONGEST = 30  # seconds, which is all that the recogniser reads at once
MAX_BYTES = 2 * RATE * LONGEST + 1000  # with room for a header
FRAME = RATE // 50
AUDIBLE = 0.005  # of full scale, or -46 dB: the least level of a frame that holds speech
SHORTEST = 5  # frames of speech, or a tenth of a second

Samples = NDArray[np.int16]


def decode(data: bytes) -> Samples | None:
    """None if it is not a whole recording in our format."""
    try:
        with wave.open(io.BytesIO(data)) as sound:
            shape = sound.getnchannels(), sound.getsampwidth(), sound.getframerate()
            frames = sound.readframes(count := sound.getnframes())
    except wave.Error, EOFError, RuntimeError:  # the last is for a chunk that overruns the file
        return None
    whole = shape == (1, 2, RATE) and len(frames) == 2 * count
    return np.frombuffer(frames, np.int16) if whole else None


def encode(samples: Samples) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, RATE, len(samples), "NONE", ""))
        sound.writeframes(samples.tobytes())
    return file.getvalue()


def milliseconds(samples: Samples) -> int:
    return 1000 * len(samples) // RATE


def is_silent(samples: Samples) -> bool:
    """The click of a button is too short to count."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME) / 2**15
    return sum(frames.std(axis=1) >= AUDIBLE) < SHORTEST if len(frames) else True
