import pandas as pd
import pytest
from distributed import LocalCluster

import wozlab

SMALL = {"algorithms": ["sarsa", "monte-carlo:slots:mdp"], "dialogues": 1000, "seeds": 2}


def assert_same(one, other):
    for table in ("results", "pairs", "curves"):
        pd.testing.assert_frame_equal(getattr(one, table), getattr(other, table))


def forget(folder):
    for run in (folder / "models" / "runs").iterdir():
        run.unlink()


def test_results_are_the_same_on_one_core_on_two_and_on_a_dask_cluster(demo):
    alone = wozlab.compare(demo, jobs=1, test_dialogues=300, **SMALL)
    forget(demo)
    assert_same(alone, wozlab.compare(demo, jobs=2, test_dialogues=300, **SMALL))
    forget(demo)
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        spread = wozlab.compare(
            demo, scheduler=cluster.scheduler_address, test_dialogues=300, **SMALL
        )
        assert cluster.scheduler.n_tasks >= spread.runs == 8
    assert_same(alone, spread)
    results = alone.results.set_index(["user", "policy"])
    assert len(results) == 5 * 6
    assert results.trained_on.sum() == 6
    assert {path.name for path in alone.files} >= {"results.csv", "curves.svg"}


@pytest.mark.usefixtures("brief_tuning")
def test_an_interrupted_comparison_resumes_and_a_changed_one_does_not(folder):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    options = SMALL | {"jobs": 1, "error_rates": [0.1, 0.3], "test_dialogues": 300}
    with pytest.raises(KeyboardInterrupt):
        wozlab.compare(folder, progress=interrupt, **options)
    next((folder / "models" / "runs").iterdir()).write_bytes(b"cut short")
    resumed = wozlab.compare(folder, **options)
    assert (resumed.runs, resumed.resumed) == (16, 2)
    assert wozlab.compare(folder, **options | {"error_rates": [0.3, 0.4]}).resumed == 8
    forget(folder)
    assert_same(resumed, wozlab.compare(folder, **options))


@pytest.mark.usefixtures("brief_tuning")
def test_a_comparison_agrees_with_learn_and_evaluate(folder):
    result = wozlab.compare(
        folder, "sarsa", seeds=1, seed=4, dialogues=1000, test_dialogues=500, jobs=1
    )
    wozlab.learn(folder, dialogues=1000, seed=4)
    alone = wozlab.evaluate(folder, "sarsa", dialogues=500, seed=4)
    pair = result.pairs.set_index(["policy", "other"]).loc["sarsa", "handcrafted"]
    assert pair.lead_low < pair.lead == pytest.approx(alone.lead["handcrafted"].mean)
    assert result.curves.dialogues.tolist() == [250, 500, 1000]
