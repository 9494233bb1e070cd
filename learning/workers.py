"""Spreading jobs over this machine's cores, or over a Dask cluster."""

import gc
import multiprocessing
import pickle
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack

from woz_core.errors import WozlabError, require_whole

MOST_WORKERS = 1024
PATIENCE = 10  # seconds, for a scheduler to answer


def count_workers(jobs: int | None) -> int:
    """By default, and for joblib's -1, one for each core."""
    from joblib import cpu_count

    return int(cpu_count()) if jobs in (None, -1) else require_whole("jobs", jobs, 1, MOST_WORKERS)


def _numbered[Job, Result](
    work: Callable[[Job], Result], number: int, parcel: bytes
) -> tuple[int, Result]:
    """Unpacked here, a job's arrays can be written to. numba would compile anew for others."""
    return number, work(pickle.loads(zlib.decompress(parcel)))


def spread[Job, Result](
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int, scheduler: str | None = None
) -> Iterator[tuple[int, Result]]:
    """Each job's number and result, as it ends."""
    from joblib import Parallel, delayed, parallel_config

    with ExitStack() as stack:
        if scheduler:
            _connect(stack, scheduler)
            stack.enter_context(parallel_config("dask", wait_for_workers_timeout=PATIENCE))
        count = -1 if scheduler else max(1, min(workers, len(jobs)))
        parallel = Parallel(count, return_as="generator_unordered", batch_size=1)
        try:
            parcels = (zlib.compress(pickle.dumps(job, 4), int(bool(scheduler))) for job in jobs)
            yield from parallel(delayed(_numbered)(work, *pair) for pair in enumerate(parcels))
        except TimeoutError:
            raise WozlabError(f"{scheduler}: no workers. Start one with `dask worker`.") from None


def _connect(stack: ExitStack, scheduler: str) -> None:
    try:
        from distributed import Client
    except ImportError:
        raise WozlabError('--scheduler needs Dask. Install it: pip install ".[dask]".') from None
    try:
        stack.enter_context(Client(scheduler, timeout=PATIENCE))  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise WozlabError(f"No Dask scheduler answers at {scheduler}: {error}") from None


def aside[Result](work: Callable[[], Result]) -> Callable[[], Result]:
    """Start on another core, if there is one to be had. Calling what it returns waits for it."""
    from joblib.externals.loky import ProcessPoolExecutor  # the reusable one is joblib's own

    if count_workers(None) == 1 or multiprocessing.parent_process():
        return work
    executor = ProcessPoolExecutor(1, initializer=gc.set_threshold, initargs=(100_000,))
    future = executor.submit(work)

    def wait() -> Result:
        with executor:
            result: Result = future.result()
        return result

    return wait
