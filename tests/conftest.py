import os
import pickle
import shutil
import tarfile
from pathlib import Path

# Set before numba is imported: compiled code checks its indices only in the tests.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

import pytest
from filelock import FileLock
from hypothesis import settings

import wozlab
from benchmarks.services import PostgreSQL, program
from benchmarks.speech import MODEL
from learning import tuning
from tests.support import require
from tests.support.server import RunningServer
from tests.support.studies import configure

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

CORPORA = Path(__file__).parents[2] / "shared" / "corpora"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def folder(tmp_path, request):
    """A new restaurant study, changed as the test's `study` marks say."""
    keys = {
        k: v for mark in [*request.node.iter_markers("study")][::-1] for k, v in mark.kwargs.items()
    }
    wozlab.init(tmp_path / "study", keys.pop("template", "restaurants"))
    if keys:
        configure(tmp_path / "study", **keys)
    return tmp_path / "study"


@pytest.fixture(scope="session")
def demo_original(tmp_path_factory):
    """The first process of a run makes it, and each takes a copy."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    path, result = shared / "demo-original", shared / "demo.pickle"
    with FileLock(shared / "demo.lock"):
        if not result.exists():
            result.write_bytes(pickle.dumps(wozlab.demo(path)))
    return shutil.copytree(path, own / "demo"), pickle.loads(result.read_bytes())


@pytest.fixture
def brief_tuning(monkeypatch):
    """For tests in which it does not matter how good `tuned` is. It reaches no other process."""
    monkeypatch.setattr(tuning, "DIALOGUES", 200)
    monkeypatch.setattr(tuning, "GLIMPSE", 100)


@pytest.fixture
def demo(demo_original, tmp_path):
    """A copy of the demo's study, with its corpus, models and policy."""
    return shutil.copytree(demo_original[0], tmp_path / "demo")


@pytest.fixture
def server(folder):
    with RunningServer(folder) as running:
        yield running


@pytest.fixture(scope="session")
def cluster_programs():
    require(program("postgres") and program("redis-server"), "install PostgreSQL and Redis")


@pytest.fixture(scope="session")
def postgres(cluster_programs):
    with PostgreSQL() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The options that serve a study from each kind."""
    if request.param == "sqlite":
        return []
    return ["--database", request.getfixturevalue("postgres").new_database()]


@pytest.fixture(scope="session")
def speech_model():
    require(shutil.which("espeak-ng"), "install espeak-ng")
    require(
        MODEL.is_dir(),
        "run `python -m benchmarks.speech_model`, which converts a small Whisper model",
    )
    return MODEL


@pytest.fixture(scope="session")
def corpora():
    require(CORPORA.is_dir(), "put the corpora that docs/development.md lists in ../shared/corpora")
    return CORPORA


@pytest.fixture(scope="session")
def unpack(corpora, tmp_path_factory):
    def unpack(name):
        target = tmp_path_factory.mktemp(name)
        with tarfile.open(corpora / f"{name}.tar.xz") as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(target)
        return target / name

    return unpack


@pytest.fixture(scope="session")
def dstc2(unpack, corpora, tmp_path_factory):
    """DSTC2, imported and fitted: the study's folder and both results."""
    path = tmp_path_factory.mktemp("dstc2-study")
    imported = wozlab.import_corpus(
        path, unpack("dstc2"), "dstc", corpora / "cambridge_restaurants.csv"
    )
    return path, imported, wozlab.fit(path)
