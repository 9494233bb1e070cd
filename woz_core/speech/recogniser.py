"""A speech recogniser in a process of its own, where neither its work nor its death stops ours."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import msgspec

from woz_core.corpus.records import Recognition
from woz_core.errors import WozlabError
from woz_core.speech import whisper
from woz_core.study.folder import STUDY_FILE, Study

STUCK = 60  # seconds over one recording, after which the process is ended


class Recogniser:
    """Its calls block, and take turns. A process that has died is started again by the next."""

    def __init__(self, study: Study, model: str) -> None:
        """`model` is a folder, as seen from the study's, or else a name on the model hub."""
        self._place = f"{study.folder / STUDY_FILE}: `recogniser: {model}`"
        folder = study.folder / os.path.expanduser(model)  # noqa: PTH111 (which never raises)
        self._model = str(folder.absolute()) if folder.is_dir() else model
        self._language = study.file.language.lower().partition("-")[0]
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False

    def start(self) -> None:
        """Returns once the model is loaded."""
        if not find_spec("faster_whisper"):
            raise WozlabError(f'{self._place} needs faster-whisper. Run `pip install ".[speech]"`.')
        if Path(self._model).is_dir() and not Path(self._model, "tokenizer.json").is_file():
            raise WozlabError(
                f"{self._place} has no tokenizer.json. Give a folder that holds a model for "
                "faster-whisper, converted with `--copy_files tokenizer.json`."
            )
        self._stop()
        if self._closed:
            raise WozlabError("The server is stopping.")
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", whisper.__name__, self._model, self._language],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"},
        )
        if isinstance(problem := _exchange(self._child, b""), str):
            self._stop()
            raise WozlabError(
                f"{self._place} cannot be loaded: {problem.rstrip('.')}. Give the name of a "
                "faster-whisper model, such as base, or its folder."
            )

    def recognise(self, path: Path, words: Sequence[str]) -> tuple[Recognition, ...]:
        """Best first, and never empty. `words` are those to expect, the likeliest first."""
        if not self._child or self._child.poll() is not None:
            self.start()
        child = self._child
        assert child
        watchdog = threading.Timer(STUCK, child.kill)
        watchdog.start()
        try:
            request = msgspec.json.encode(whisper.Request(str(path), [*words]))
            answer = _exchange(child, request + b"\n")
        finally:
            watchdog.cancel()
        if isinstance(answer, str):
            self._stop()
            raise WozlabError(f"{self._place} failed: {answer}.")
        return answer

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()


def _exchange(child: subprocess.Popen[bytes], request: bytes) -> whisper.Answer:
    assert child.stdin
    assert child.stdout
    with suppress(OSError, ValueError, msgspec.DecodeError):
        child.stdin.write(request)
        child.stdin.flush()
        answer: whisper.Answer = msgspec.json.decode(child.stdout.readline(), type=whisper.Answer)
        return answer
    return "its process ended"
